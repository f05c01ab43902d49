"""Setting up by role, as listed, and by hand; and the two readings of the limit on guards."""

import itertools
import random

import pytest

import sim
from sim.games.napoleon import GAME
from sim.games.napoleon.scenario.deployment import deployment, set_ups
from sim.games.napoleon.scenario.troops import armies_of
from sim.loading import pipeline
from sim.loading.key_paths import merged
from sim.tabletop.blocks import EPSILON, Block, collide, corners, read_block
from sim.tabletop.geometry import gap
from tests.games.napoleon.referee import Referee


def match_of(scenario, settings=None):
    return GAME.prepare(sim.load(scenario, set=settings or {}).spec)


def starts(match, trial, side):
    units = zip(match.schema.units, match.replay(0, trial).snapshots[0].units, strict=False)
    return {entry.id: read_block(unit.at) for entry, unit in units if entry.side == side}


@pytest.mark.parametrize(("how", "is_same"), [("best", True), ("listed", False)])
def test_the_order_of_an_armys_keys_matters_only_as_listed(how, is_same):
    army, tactics = sim.load("napoleon/mirror").spec.side(0).army, {"sides.french.tactics.deployment": how}
    one, other = (
        match_of("napoleon/mirror", tactics | {"sides.french.army": dict(keys)}).play(0, 0, 100).flat.tolist()
        for keys in (army.items(), reversed(army.items()))
    )
    assert (one == other) == is_same


def test_each_side_draws_one_of_several_set_ups_for_itself():
    match = match_of("napoleon/mirror")
    drawn = [[tuple(starts(match, trial, side).values()) for side in range(2)] for trial in range(30)]
    french, austrian = map(set, zip(*drawn, strict=True))
    assert 4 <= len(french) < len(set(map(tuple, drawn))) > len(austrian) >= 4


def test_cavalry_stands_behind_the_line_and_guns_clear_of_a_wood_ahead():
    wood = {"table.areas.wood": {"type": "woods", "position": [60, 25], "size": [16, 8]}}
    in_the_open, behind_a_wood = match_of("napoleon/mirror"), match_of("napoleon/vanguards", wood)
    for trial in range(10):
        assert abs(starts(behind_a_wood, trial, 0)["gun_1"].x) >= 8 + 2.5 - EPSILON
        blocks = starts(in_the_open, trial, 0)
        assert max(blocks["hussars_1"].y, blocks["cuirassiers_1"].y) < blocks["line_infantry_1"].y


def test_every_set_up_of_a_drawn_scenario_is_legal():
    rng = random.Random(0)
    for _ in range(12):
        spec, problems = pipeline.check(GAME, merged(GAME.defaults(), GAME.training_scenario(rng)))
        assert spec, problems
        armies = armies_of(spec)
        packed = deployment(spec, armies, 0)
        for centres in set_ups(spec, armies, 0, packed).tolist():
            blocks = [Block(*centre, *block[2:]) for centre, block in zip(centres, packed.blocks, strict=True)]
            assert not any(itertools.starmap(collide, itertools.combinations(blocks, 2)))
            assert all(gap(blocks[guard], blocks[ward]) <= 12 + EPSILON for guard, ward in packed.wards.items())
            for x, y in itertools.chain(*map(corners, blocks)):
                assert abs(x) <= spec.table.width / 2 + EPSILON
                assert -EPSILON <= y + spec.table.depth / 2 <= packed.depth + EPSILON


def test_a_set_up_that_is_written_out_is_one_that_battles_draw():
    sides = GAME.placed_sides(sim.load("napoleon").spec)
    placed = match_of("napoleon", {f"sides.{name}.{key}": sides[name][key] for name in sides for key in sides[name]})

    def places(match, trial):
        return {name: (round(at.x, 4), round(at.y, 4)) for name, at in starts(match, trial, 1).items()}

    drawing = match_of("napoleon")
    assert places(placed, 0) == places(placed, 1)
    assert any(places(drawing, trial) == places(placed, 0) for trial in range(60))


def test_a_set_up_is_not_written_out_if_the_army_pays_for_its_command():
    spec = sim.load("napoleon", set={"rules.staff_price": 65}).spec
    with pytest.raises(sim.InputError, match="--placed: french pays for its command"):
        GAME.placed_sides(spec)


@pytest.mark.parametrize(
    ("per", "listed", "guards"),
    [("side", (2, 2), [2, 2]), ("game", (2, 2), [1, 1]), ("game", (1, 2), [1, 1]), ("game", (2, 0), [2, 0])],
)
def test_two_guards_for_the_game_are_shared_and_the_rest_are_ordinary_infantry(per, listed, guards):
    counts = {"sides.french.army.guard": listed[0], "sides.austrian.army.guard": listed[1]}
    spec = sim.load("napoleon", set=counts | {"rules.guards_per": per}).spec
    match = GAME.prepare(spec)
    units = match.start[0].units
    assert [sum(unit.is_guard and unit.ward >= 0 for unit in units if unit.side == side) for side in (0, 1)] == guards
    assert sum("ordinary infantry" in line for line in GAME.outline(spec)) == sum(listed) - sum(guards)
    for trial in range(10):
        Referee(spec, match.schema).follow(match.replay(0, trial))


def test_a_surplus_guard_rolls_for_its_ranks_in_the_odds():
    """It fires one rank of its two on 2 faces of the 6, where a guard always fires both."""
    shared = sim.load("napoleon", set={"rules.guards_per": "game"})
    first, second = (
        sim.odds(shared, f"french.guard_{n}", "line_battalion", range=12).to_dict()["mean_losses"] for n in (1, 2)
    )
    assert second / first == pytest.approx((2 * 1 + 4 * 2) / (6 * 2))
