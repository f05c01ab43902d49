"""The order of a turn, and the game's entry."""

from sim.engine.kernels import Kernels
from sim.engine.loop import battle_loop
from sim.engine.players import plays_at_random
from sim.engine.queue_entry import queue_entry
from sim.engine.state import SNAPSHOTS, START, Tables, Trials
from sim.games.custom.ai.heuristic import make_plan
from sim.games.custom.ai.random_player import plan_at_random
from sim.games.custom.ai.search_hooks import redeal, shortlist, value
from sim.games.custom.duel import play_duels
from sim.games.custom.rules.attacks import attack_in_turn, attack_together
from sim.games.custom.rules.initiative import roll_initiative
from sim.games.custom.rules.morale import check_morale
from sim.games.custom.rules.movement import move
from sim.games.custom.rules.stats import finish, record_turn
from sim.games.custom.rules.victory import check_victory
from sim.games.custom.state import Battle
from sim.jit import Array, inline, kernel


@kernel
def set_up(battle: Battle, tables: Tables) -> None:
    record_turn(battle, tables)
    battle.settings.is_duel = False  # that path cannot play on from a snapshot
    battle.core.turn = battle.settings.first_turn - 1


@kernel
def play_turn(battle: Battle, tables: Tables) -> None:
    settings = battle.settings
    battle.core.turn += 1
    first = roll_initiative(battle, tables) if settings.by_initiative else 0
    if settings.moving:
        move(battle, tables)
    if settings.by_initiative:
        attack_in_turn(battle, tables, first)
    else:
        attack_together(battle, tables)
    if settings.has_morale:
        for side in range(2):
            check_morale(battle, tables, side)
    record_turn(battle, tables)
    check_victory(battle)
    battle.forced.is_set = False


@inline
def play(battle: Battle, tables: Tables, option: int) -> None:
    """Each side makes its plan, and then the turn is played."""
    side = battle.core.side
    if plays_at_random(battle.core, side):
        plan_at_random(battle.sides[side])
    else:
        make_plan(battle, side, option)
    battle.core.side = 1 - side
    if side == 1:
        play_turn(battle, tables)


KERNELS = Kernels(set_up, shortlist, play, redeal, value, finish, rollouts=48, horizon=12)
_play_battles = battle_loop(KERNELS)


@queue_entry
def play_trials(states: Array[Battle], tables: Tables, trials: Trials) -> None:
    if states[START].settings.is_duel and len(states) == SNAPSHOTS:  # a replay needs the general path's log
        play_duels(states, tables, trials)
    else:
        _play_battles(states, tables, trials)
