"""What must hold in whole battles: fairness, legal positions, and quick searches that agree with slow ones."""

import itertools

import numpy as np
import pytest

import sim
from sim.engine.state import NOBODY
from sim.games.fire_and_sword.enums import Counter
from sim.games.fire_and_sword.rules import arcs_and_targets
from sim.games.fire_and_sword.rules.line_of_sight import can_see
from sim.jit import as_numpy
from sim.tabletop.blocks import EPSILON
from sim.tabletop.geometry import INF, block_of, crosses, to_world
from sim.tabletop.terrain import line_of_sight
from tests.games.fire_and_sword.battles import assert_legal, match_of, states_of
from tests.support import assert_rate


@pytest.mark.parametrize(
    ("name", "player", "trials"),
    [("mirror", "heuristic", 40_000), ("mirror", "random", 20_000), ("firefight", "heuristic", 200_000)],
)
def test_equal_armies_are_even(name, player, trials):
    red, blue, _ = match_of(name, player, player).play(0, 0, trials).outcomes
    assert red + blue > trials / 10
    assert_rate(red, red + blue, 0.5)


@pytest.mark.parametrize("player", ["heuristic", "random"])
@pytest.mark.parametrize(("name", "trials"), [("take-and-hold", 50), ("ambush", 50), ("battle", 15)])
def test_units_never_overlap_or_leave_the_table(name, player, trials):
    for spec, battle, units in states_of(name, player, trials):
        assert_legal(spec, battle, units)


@pytest.mark.parametrize("name", ["take-and-hold", "ambush", "battle"])
def test_the_quick_search_for_a_target_finds_what_trying_every_enemy_does(name):
    found = 0
    for _, battle, units in states_of(name, "heuristic", 1 if name == "battle" else 3):
        for unit in (unit for unit in units if unit.ammunition and arcs_and_targets.charger_of(battle, unit) == NOBODY):
            reach = unit.weapon.maximum
            aims = [arcs_and_targets.aim_at(battle, unit, enemy, reach) for enemy in units if enemy.side != unit.side]
            assert arcs_and_targets.nearest_aim(battle, unit, reach).range == pytest.approx(
                min(a.range for a in aims), abs=3 * EPSILON
            )
            found += any(aim.target != NOBODY for aim in aims)
            front = block_of(unit.at)._replace(half_depth=0.0)
            for enemy in units:
                assert arcs_and_targets._range_from(front, block_of(enemy.at)) == pytest.approx(
                    arcs_and_targets.gap(front, block_of(enemy.at)), abs=EPSILON
                )
    assert found > 20


def test_sight_is_what_trying_each_line_on_everything_gives():
    answers = []
    for spec, battle, units in states_of("take-and-hold", "random", 3):
        half = spec.rules.base_size / 2
        for unit, target in itertools.permutations(units[::2], 2):
            eye, at = to_world(block_of(unit.at), 0.0, unit.at.half_depth), block_of(target.at)
            offsets = itertools.product(*((half - size, size - half) for size in at[4:]))
            screens = [
                block_of(u.at) for u in units if u.number not in (unit.number, target.number) and not u.is_officer
            ]
            shows = any(
                line_of_sight(battle.terrain, battle.terrain.blocks_sight, *eye, *end, INF)
                and not any(crosses(screen, *eye, *end) for screen in screens)
                for end in (to_world(at, *offset) for offset in ((0.0, 0.0), *offsets))
            )
            assert can_see(battle, unit, target, *eye, False) == shows
            answers.append(shows)
    assert 0.2 < np.mean(answers) < 0.8


@pytest.mark.parametrize("part", ["terrain", "weights"])
def test_every_state_has_the_parts_that_the_loop_does_not_copy(part):
    match = match_of("take-and-hold", "search")
    states = [*as_numpy(match.states()), *match.replay(0, 0).snapshots]
    assert {state[part].tobytes() for state in states} == {as_numpy(match.start)[part].tobytes()}


def test_the_largest_armies_fit_and_fight():
    army = {"musketeers": 30, "reiters": 20, "light_gun": 6, "colonel": 7, "general": 1}
    settings = {"armies.mixed": army, "table.width": 400, "rules.deployment_depth": 30}
    for player in "heuristic", "random":
        assert match_of("mirror", player, player, **settings).play(0, 0, 20).counters[Counter.WOUNDS].all()


def test_where_nobody_can_reach_anybody_it_is_a_draw_at_the_limit():
    settings = {"table.depth": 1000, "sides.horse.army": {"pikemen": 1}}
    with pytest.warns(sim.InputWarning):
        run = sim.run("fire-and-sword/caracole", set=settings, trials=50).to_dict()
    assert (run["endings"]["turn_limit"], run["outcomes"]["draw"]["count"]) == (50, 50)
