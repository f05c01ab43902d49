"""The choice of a position, against weighing each move in full."""

import sim
from sim.games.flames_of_war import GAME
from sim.games.flames_of_war.ai import position_choice
from sim.games.flames_of_war.ai.fire_trades import survey_enemies, trade_at
from sim.games.flames_of_war.ai.heuristic import give_order
from sim.games.flames_of_war.ai.objective_choice import give_tasks
from sim.games.flames_of_war.enums import Action
from sim.games.flames_of_war.rules.platoons import is_on_table
from sim.games.flames_of_war.state import platoon_range
from sim.simd import LANES
from sim.tabletop.geometry import INF
from tests.games.flames_of_war.position import Position, unit


def best_in_full(battle, platoon):
    moves, values = battle.ai.plan.moves, {}
    for move in range(moves.length):
        x, y, marches, allowed = position_choice._weigh_marches(battle, platoon, move - move % LANES)
        if allowed >> (lane := move % LANES) & 1:
            shot, loss, _ = trade_at(battle, platoon, x[lane], y[lane], position_choice._action_of(moves, move), INF)
            values[move] = marches[lane] + (battle.weights[platoon.side].position_shot * shot - loss)
    return max(values, key=values.get)


def test_no_move_that_is_passed_over_would_have_been_chosen(monkeypatch):
    best_move, choices = position_choice._best_move, set()

    def checked(battle, platoon):
        choice, threat = best_move(battle, platoon)
        assert choice == best_in_full(battle, platoon)
        choices.add(choice - battle.ai.plan.moves.stay)
        return choice, threat

    snapshots = GAME.prepare(sim.load("flames-of-war").spec).replay(0, 0).snapshots
    monkeypatch.setattr(position_choice, "_best_move", checked)
    for battle in snapshots[:-1]:
        give_tasks(battle, battle.core.side)
        for number in platoon_range(battle, battle.core.side):
            if is_on_table(platoon := battle.platoons[number]) and platoon.working:
                give_order(battle, platoon)
    assert {-1, 0} < choices  # its order, staying, and others


def test_a_trade_reads_nothing_that_another_platoons_survey_left():
    """Rifles in a column are just out of reach of machine-guns on their flank, but near enough by a rough measure."""
    position = Position({"a": unit("9 rifle", 10, 20)}, {"d": unit("german_hmgs", 34, 20)})
    battle, platoon, enemy = position.battle, position["a"], position["d"]
    for place, team in enumerate(position.teams("a")):
        team.x, team.y = -26.0, 2.0 * place - 12
    position.mark("a")["d"].target_value = 1e6
    survey_enemies(battle, platoon, 0.0)
    assert (battle.ai.plan.threats, battle.ai.plan.targets) == (1, 0)
    shot, loss, worst = trade_at(battle, platoon, platoon.x, platoon.y, Action.STAY, INF)
    assert (shot, loss > 0, worst) == (0, True, enemy.number)
