"""Which of its set-ups each side takes in a battle."""

from sim.engine.players import pick_any
from sim.games.flames_of_war.player_state import CHANCE_STEPS, SetUp
from sim.games.flames_of_war.state import Battle, platoon_at, platoon_range, team_at, team_range
from sim.jit import kernel


@kernel
def _take_places(battle: Battle, side: int, set_up: SetUp) -> None:
    for number in platoon_range(battle, side):
        platoon, start = platoon_at(battle, number), set_up.starts[number]
        platoon.task = start.task
        for index in team_range(platoon):
            team_at(battle, index).x += start.shift_x
            team_at(battle, index).y += start.shift_y


@kernel
def draw_set_ups(battle: Battle) -> None:
    count, first = battle.settings.set_up_count, max(battle.settings.defender, 0)
    if count > 1:
        drawn, reply = battle.set_ups[pick_any(battle.core, count)], 0
        chance = pick_any(battle.core, CHANCE_STEPS)
        for index in range(count - 1):
            reply += chance >= drawn.replies[index]
        _take_places(battle, first, drawn)
        _take_places(battle, 1 - first, battle.set_ups[reply])
