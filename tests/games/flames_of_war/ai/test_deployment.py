"""The set-ups from which a battle draws, and the first release's."""

import itertools
import random

import pytest

import sim
from sim.games.flames_of_war import GAME
from sim.games.flames_of_war.enums import Role
from sim.games.flames_of_war.scenario.deployment import deploy, set_ups
from sim.tabletop.blocks import collide, corners
from sim.training.scenarios import require_playable_draws
from tests.games.flames_of_war.position import area

FW = "flames-of-war"


def spec_of(scenario=FW, **settings):
    return sim.load(scenario, set={key.replace("__", "."): value for key, value in settings.items()}).spec


def places(groups):
    return [(group.fielded.id, group.at and (round(group.at.x, 1), round(group.at.y, 1))) for group in groups]


def both(key, value):
    return {f"sides__{side}__{key}": value for side in ("attacker", "defender")}


def test_listed_and_v1_play_as_the_first_release_did():
    """That release gave the attacker 808 of these battles, with this army."""
    spec = spec_of(
        sides__attacker__army__us_sherman=0, **both("weights", "v1"), **both("tactics__deployment", "listed")
    )
    assert list(GAME.prepare(spec).play(0, 0, 2000).outcomes) == [808, 1192, 0]


def test_listed_is_one_set_up_whichever_the_weights():
    listed = both("tactics__deployment", "listed")
    (new,), (old,) = (set_ups(spec_of(**listed, **both("weights", name)))[0] for name in ("v2", "v1"))
    assert list(map(places, new)) == list(map(places, old))


@pytest.mark.parametrize("name", ["fighting-withdrawal", "no-mans-land"])
def test_battles_draw_every_set_up_and_each_is_legal(name):
    spec = spec_of(f"{FW}/{name}")
    (layouts, pieces), match = set_ups(spec), GAME.prepare(spec)
    starts = [match.replay(0, trial).snapshots[0] for trial in range(30)]
    for side in range(2):
        wanted = set()
        for groups in (armies[side] for armies in layouts):
            blocks = [group.at for group in groups if group.at]
            assert not any(collide(*pair) for pair in itertools.combinations(blocks + [p.at for p in pieces], 2))
            depths = [24 + (1 - 2 * side) * y for block in blocks for _, y in corners(block)]
            assert -1e-9 <= min(depths) <= max(depths) <= spec.side(side).deployment_depth + 1e-9
            wanted.add(tuple(round(block.x, 3) for block in blocks))
        platoons = (state.platoons[state.sides[side].first : state.sides[side].end] for state in starts)
        drawn = {tuple(round(each.box.x, 3) for each in own if each.status == 0) for own in platoons}
        assert drawn == wanted
        assert len(drawn) > 2


def test_the_order_of_an_army_means_nothing():
    usual = spec_of()
    backwards = spec_of(**{f"sides__{name}__army": dict(reversed(s.army.items())) for name, s in usual.sides.items()})
    assert (GAME.prepare(usual).play(0, 0, 50).flat == GAME.prepare(backwards).play(0, 0, 50).flat).all()


def attacked(**settings):
    return {armies[0][0].task for armies in set_ups(spec_of(**settings))[0]}


def test_the_attacker_takes_turns_at_equal_objectives_and_keeps_his_tanks_out_of_forest():
    bare = {"sides__defender__army": {"german_panzergrenadiers": 2}, "sides__defender__ambushes": 0}
    bare |= {"objectives": {name: {"position": [x, 32], "placed_by": "attacker"} for name, x in (("a", 16), ("b", 56))}}
    bare |= {"sides__attacker__weights": {"deploy_attack_rough": 2}}
    assert attacked(**bare, table={"areas": {}}) == {0, 1}
    assert attacked(**bare, table={"areas": area("forest", 16, 20, 16, 12)}) == {1}


@pytest.mark.parametrize(("areas", "is_central"), [({}, True), (area("hill", 26, 32, 6, 12), False)])
def test_anti_tank_guns_stand_between_the_objectives_if_they_can_see_both(areas, is_central):
    (guns,) = (group for group in deploy(spec_of(table={"areas": areas}))[0][1] if group.fielded.type == "german_pak40")
    assert (abs(guns.at.x) < 4) == is_central


@pytest.mark.parametrize("name", ["fighting-withdrawal", "no-mans-land"])
def test_a_set_up_that_is_written_out_stands_the_same(name):
    spec = spec_of(f"{FW}/{name}")
    keys = {f"sides__{side}__{key}": each for side, own in GAME.placed_sides(spec).items() for key, each in own.items()}
    for before, after in zip(deploy(spec)[0], deploy(spec_of(f"{FW}/{name}", **keys))[0], strict=True):
        for old, new in zip(before, after, strict=True):
            assert (old.fielded.id, old.status) == (new.fielded.id, new.status)
            if old.at and old.role != Role.OBSERVER:
                assert new.fielded.placed.position
                assert new.at == pytest.approx(old.at, abs=0.01)


def test_training_draws_both_missions_and_can_play_them():
    require_playable_draws(GAME)
    missions = {GAME.training_scenario(random.Random(seed))["rules"]["mission"] for seed in range(10)}
    assert missions == {"fighting_withdrawal", "no_mans_land"}
