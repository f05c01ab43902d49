"""The order of a turn, and the game's entry."""

from sim.engine.kernels import Kernels
from sim.engine.loop import battle_loop
from sim.engine.state import SNAPSHOTS, START, Tables, Trials
from sim.games.custom.attacks import attack_in_turn, attack_together
from sim.games.custom.duel import play_duels
from sim.games.custom.initiative import roll_initiative
from sim.games.custom.lookahead import redeal, shortlist, value
from sim.games.custom.morale import check_morale
from sim.games.custom.movement import move
from sim.games.custom.player import make_plan
from sim.games.custom.roll_call import finish, take_count
from sim.games.custom.state import Battle
from sim.games.custom.victory import judge
from sim.jit import Array, entry, inline, kernel


@kernel
def set_up(battle: Battle, tables: Tables) -> None:
    take_count(battle, tables)
    battle.core.turn = battle.rules.first_turn - 1


@kernel
def play_turn(battle: Battle, tables: Tables) -> None:
    rules = battle.rules
    battle.core.turn += 1
    first = roll_initiative(battle, tables) if rules.by_initiative else 0
    if rules.moving:
        move(battle, tables)
    if rules.by_initiative:
        attack_in_turn(battle, tables, first)
    else:
        attack_together(battle, tables)
    if rules.has_morale:
        for side in range(2):
            check_morale(battle, tables, side)
    take_count(battle, tables)
    judge(battle)


@inline
def play(battle: Battle, tables: Tables, option: int) -> None:
    """Each side makes its plan, and then the turn is played."""
    side = battle.core.side
    make_plan(battle, side, option)
    battle.core.side = 1 - side
    if side == 1:
        play_turn(battle, tables)


KERNELS = Kernels(set_up, shortlist, play, redeal, value, finish, rollouts=48, horizon=12)
_play_battles = battle_loop(KERNELS)


@entry
def play_trials(states: Array[Battle], tables: Tables, trials: Trials) -> None:
    if states[START].rules.is_duel and len(states) == SNAPSHOTS:  # a replay needs the general path's log
        play_duels(states, tables, trials)
    else:
        _play_battles(states, tables, trials)
