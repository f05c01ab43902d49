"""The set-ups from which a battle draws, and the first release's."""

import itertools
import math
import random
from statistics import fmean

import pytest

import sim
from sim.games.flames_of_war import GAME
from sim.games.flames_of_war.ai.attack_choice import guard_terms
from sim.games.flames_of_war.ai.table_view import view_of
from sim.games.flames_of_war.enums import Duty, Role, Status
from sim.games.flames_of_war.scenario.deployment import deploy, set_ups
from sim.tabletop.blocks import collide, corners
from sim.training.scenarios import require_playable_draws
from tests.games.flames_of_war.position import area

FW = "flames-of-war"
OFF_TIES = 1e-6  # so that two ways of working out one place round alike


def spec_of(scenario=FW, **settings):
    return sim.load(scenario, set={key.replace("__", "."): value for key, value in settings.items()}).spec


def places(groups):
    return [(group.fielded.id, group.at and (round(group.at.x, 1), round(group.at.y, 1))) for group in groups]


def both(key, value):
    return {f"sides__{side}__{key}": value for side in ("attacker", "defender")}


def test_listed_and_v1_play_as_the_first_release_did():
    """That release gave the attacker 808 of these battles, with this army."""
    army = {
        f"sides__attacker__army__us_{name}": n
        for name, n in (("sherman", 0), ("sherman_76", 1), ("hmgs", 1), ("mortars", 1))
    }
    spec = spec_of(**army, **both("weights", "v1"), **both("tactics__deployment", "listed"))
    assert list(GAME.prepare(spec).play(0, 0, 2000).outcomes) == [808, 1192, 0]


def test_listed_is_one_set_up_whichever_the_weights():
    listed = both("tactics__deployment", "listed")
    (new,), (old,) = (set_ups(spec_of(**listed, **both("weights", name)))[0] for name in ("v2", "v1"))
    assert list(map(places, new)) == list(map(places, old))


@pytest.mark.parametrize("name", ["fighting-withdrawal", "no-mans-land"])
def test_battles_draw_every_set_up_and_each_is_legal(name):
    spec = spec_of(f"{FW}/{name}", **({"sides__attacker__tactics__objective": "farm"} if "with" in name else {}))
    (layouts, pieces, _), match = set_ups(spec), GAME.prepare(spec)
    starts = [match.replay(0, trial).snapshots[0] for trial in range(60)]
    for side in range(2):
        wanted = set()
        for groups in (armies[side] for armies in layouts):
            blocks = [group.at for group in groups if group.at]
            assert not any(collide(*pair) for pair in itertools.combinations(blocks + [p.at for p in pieces], 2))
            depths = [24 + (1 - 2 * side) * y for block in blocks for _, y in corners(block)]
            assert -1e-9 <= min(depths) <= max(depths) <= spec.side(side).deployment_depth + 1e-9
            wanted.add(tuple(round(block.x + OFF_TIES, 3) for block in blocks))
        platoons = (state.platoons[state.sides[side].first : state.sides[side].end] for state in starts)
        drawn = {tuple(round(each.box.x + OFF_TIES, 3) for each in own if each.status == 0) for own in platoons}
        assert drawn == wanted
        assert len(drawn) > 2


def test_the_order_of_an_army_means_nothing():
    usual = spec_of()
    backwards = spec_of(**{f"sides__{name}__army": dict(reversed(s.army.items())) for name, s in usual.sides.items()})
    assert (GAME.prepare(usual).play(0, 0, 50).flat == GAME.prepare(backwards).play(0, 0, 50).flat).all()


def two_objectives(areas=None, depth=32, **settings):
    """West and east, with equal guards and no other defender."""
    places = {"west": [16, 32], "east": [56, depth]}
    guards = {name: {"type": "german_panzergrenadiers", "position": at} for name, at in places.items()}
    objectives = {name: {"position": at, "placed_by": "attacker"} for name, at in places.items()}
    defender = {"deployment_depth": 24, "units": guards}
    return spec_of(
        f"{FW}/tank-attack", objectives=objectives, sides__defender=defender, table={"areas": areas or {}}, **settings
    )


def chance_of_east(spec):
    layouts, _, replies = set_ups(spec)
    return fmean(
        sum(chance * armies[0][0].task for chance, armies in zip(row, layouts, strict=True)) for row in replies
    )


def test_the_attacker_turns_from_an_objective_by_degrees_as_it_gets_farther():
    chances = [chance_of_east(two_objectives(depth=32 + inches / 2)) for inches in range(21)]
    assert chances[0] == pytest.approx(0.5)
    assert chances[-1] == 0
    assert all(0 <= before - after < 0.1 for before, after in itertools.pairwise(chances))


def test_battles_attack_each_objective_as_often_as_its_chance_says():
    spec, battles = two_objectives(depth=34), 200
    match, chance = GAME.prepare(spec), chance_of_east(spec)
    share = fmean(match.replay(0, trial).snapshots[0].platoons[0].task for trial in range(battles))
    assert 0.1 < chance < 0.35
    assert share == pytest.approx(chance, abs=3 * math.sqrt(chance * (1 - chance) / battles))


@pytest.mark.parametrize(
    ("areas", "settings"),
    [
        (area("village", 16, 20, 16, 12), {}),
        ({}, {"sides__defender__units__extra": {"type": "german_pak40", "position": [16, 36]}}),
        ({}, {"sides__defender__units__extra": {"type": "german_hq", "position": [16, 36]}}),
        ({}, {"sides__defender__fortifications__belt": {"type": "minefield", "position": [16, 26]}}),
    ],
)
def test_tanks_keep_away_from_villages_guns_the_commander_and_mines(areas, settings):
    assert chance_of_east(two_objectives(areas, **settings)) > 0.9


def test_guns_that_cannot_see_the_way_in_count_for_less():
    def anti_tank(areas):
        spec = two_objectives(areas, sides__defender__units__guns={"type": "german_pak40", "position": [32, 32]})
        return guard_terms(spec, view_of(spec, 0, []), 0, 1.0, deploy(spec)[0][1])["deploy_attack_anti_tank"]

    assert anti_tank({}) > 0 == anti_tank(area("hill", 25, 28, 4, 20))


def test_where_tanks_lead_more_infantry_does_not_move_them():
    def tanks(rifles):
        keys = {"sides__attacker__army__us_rifles": rifles, "sides__attacker__tactics__objective": "farm"}
        layouts = set_ups(spec_of(f"{FW}/tank-attack", **keys)).layouts[:2]
        return [places(group for group in attackers if group.duty == Duty.ARMOUR) for attackers, _ in layouts]

    assert tanks(0) == tanks(1) == tanks(3)


@pytest.mark.parametrize(
    ("name", "side", "allowed", "settings", "hidden"),
    [
        ("tank-attack", "defender", 3, {}, ["german_stug"]),
        ("tank-attack", "defender", 3, {"sides__defender__army__german_stug": 0}, ["german_pak40"]),
        ("tank-attack", "defender", 2, {"rules__ambush_dug_in": True}, ["german_pak40", "german_stug"]),
        ("tank-attack", "defender", 2, {"sides__defender__weights": "v1"}, ["german_pak40", "german_stug"]),
        ("tank-attack", "attacker", 1, {}, []),
        ("mirror", "red", 1, {}, ["us_sherman"]),
        ("no-mans-land", "us", 1, {}, []),
    ],
)
def test_a_side_uses_only_the_ambushes_that_help_it_and_says_so(name, side, allowed, settings, hidden):
    spec = spec_of(f"{FW}/{name}", **{f"sides__{side}__ambushes": allowed}, **settings)
    groups = deploy(spec)[0][spec.side_names.index(side)]
    assert [group.fielded.type for group in groups if group.status == Status.IN_AMBUSH] == hidden
    notes = [line for line in GAME.house_rules(spec) if f"{side} does without {allowed - len(hidden)} of" in line]
    assert len(notes) == (len(hidden) < allowed)


@pytest.mark.parametrize(("tactic", "laid"), [("deny", 0), ("delay", 3)])
def test_an_attacker_lays_no_wire_in_his_own_way_unless_told_to(tactic, laid):
    spec = spec_of(sides__attacker__wire=3, sides__attacker__tactics__obstacles=tactic)
    assert len(deploy(spec)[1]) == laid
    assert any("attacker does without its wire" in line for line in GAME.outline(spec)) == (not laid)


@pytest.mark.parametrize(("areas", "is_central"), [({}, True), (area("hill", 26, 32, 6, 12), False)])
def test_anti_tank_guns_stand_between_the_objectives_if_they_can_see_both(areas, is_central):
    spec = spec_of(table={"areas": areas}, sides__defender__weights={"deploy_lasting_share": -3})  # none for the bridge
    (guns,) = (group for group in deploy(spec)[0][1] if group.fielded.type == "german_pak40")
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
