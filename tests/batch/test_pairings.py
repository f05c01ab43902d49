"""A pairing that is fielded quickly, and played among others, is the scenario that a user would load and run."""

import random
from pathlib import Path

import numpy as np
import pytest

import sim
from sim import games
from sim.batch.digests import digest
from sim.batch.job import Span
from sim.batch.pairings import GeneratedVariants
from sim.batch.tasks import Task, run_task
from sim.games.custom.scenario import pairings as custom_pairings
from sim.loading.set_syntax import parse_overrides

EXAMPLES = Path(__file__).parents[2] / "examples"
SEED = 5
pytestmark = pytest.mark.filterwarnings("ignore::sim.InputWarning")
MOVING = {"rules.distance": 30, "rules.at_limit": "losses", "sides.crown.tactics.stance": "hold"}
SCENARIOS = [(name, {}) for name in games.names()]
SCENARIOS += [(EXAMPLES / "ashfall" / "ashfall.toml", {}), (EXAMPLES / "mispriced.toml", {}), ("custom", MOVING)]
LAKE = {"type": "lake", "position": [55, 6], "size": [8, 6], "facing": 20}
PAID = {"rules.staff_price": 65, "rules.small_command_price": 20, "rules.guards_per": "game", "rules.tether": 5}
SCENARIOS += [("napoleon", PAID | {"table.areas.pond": LAKE})]
SCENARIOS += [("napoleon", {f"sides.{side}.tactics.deployment": "listed" for side in ("french", "austrian")})]


def random_pairings(scenario, count):
    """Each two armies come twice, and change sides."""
    game, spec, rng, variants = scenario.game_definition, scenario.spec, random.Random(1), []
    names = [name for name, unit in spec.units.items() if unit.points != 0 and unit.limit != 0]
    while len(variants) < count:
        sizes = (rng.randint(1, min(len(names), 7 if scenario.game == "napoleon" else 4)) for _ in range(2))
        armies = [{name: rng.randint(1, 2) for name in rng.sample(names, size)} for size in sizes]
        for both in armies, armies[::-1]:
            keys = [game.muster(spec, side, army) for side, army in enumerate(both)]
            if None not in keys:
                sides = zip(scenario.sides, keys, strict=True)
                variants.append([(("sides", side, key), value) for side, own in sides for key, value in own.items()])
    return variants


def loaded_in_full(scenario, variant):
    try:
        return scenario.game_definition.prepare(scenario.varied(variant).spec)
    except sim.InputError:
        return None


def assert_same_battles(quick, slow, first=0, last=5):
    """A pairing's schema may have room to spare. So its state is played under the other's too, for every tally."""
    expected, own = slow.play(SEED, first, last), quick.play(SEED, first, last)
    assert digest(own).tolist() == digest(expected).tolist()
    assert own.units.tolist() == expected.units.tolist()
    start = np.frombuffer(bytearray(quick.start_bytes), quick.start.dtype)
    assert np.array_equal(slow.with_start(start, quick.words).play(SEED, first, last).flat, expected.flat)


def played_together(scenario, variants, measure, spans):
    task = Task(str(random.random()), scenario.game, scenario.data, SEED, measure, spans, [[v] for v in variants], 1e9)
    result = run_task(task)
    assert result.rows.spans.tolist() == list(map(list, spans))
    return result.rows.vectors


@pytest.mark.parametrize(("name", "settings"), SCENARIOS, ids=lambda value: getattr(value, "stem", str(value)[:14]))
def test_a_pairing_plays_as_its_scenario_does(name, settings):
    scenario = sim.load(name, set=settings)
    variants, generated = random_pairings(scenario, 8), GeneratedVariants(scenario.game, scenario.data)
    spans = [Span(cell, 7 * cell, 7 * cell + 2 + cell % 3) for cell in range(len(variants))]
    quick = generated.matches(variants[:3]) + generated.matches(variants[3:])  # all before any is played
    outcomes, legal = played_together(scenario, variants, "outcomes", spans), []
    for variant, span, match, its_outcomes in zip(variants, spans, quick, outcomes, strict=True):
        if (slow := loaded_in_full(scenario, variant)) is None:
            assert match is None
            assert not its_outcomes.any()
            continue
        expected = slow.play(SEED, span.first, span.last)
        assert_same_battles(match, slow, span.first, span.last)
        assert its_outcomes.tolist() == expected.outcomes.tolist()
        legal.append((variant, span, digest(expected).tolist()))
    assert len(legal) >= 4
    variants, spans, digests = zip(*legal, strict=True)
    assert played_together(scenario, variants, "digest", spans).tolist() == list(digests)


@pytest.mark.parametrize("game", games.names())
def test_a_pairing_is_refused_if_its_scenario_is(game):
    scenario = sim.load(game)
    side, generated = scenario.sides[0], GeneratedVariants(game, scenario.data)
    one, other, *_ = (name for name, unit in scenario.spec.units.items() if unit.points != 0)
    armies = [
        {},
        {one: 0},
        {one: -1},
        {one: 1.5},
        {one: 1.0},
        {one: True},
        [one],
        {"nobody": 1},
        {one: 65},
        {one: 40, other: 40},
    ]
    changes = [{"army": army, "units": {}} for army in armies]
    changes += [{"army": {one: 1}, "colour": 1}, {"army": {one: 1}, "conditions": ["unheard_of"]}]
    changes += [{"army": {}, "units": {"a": {"type": one, "models_left": 999}}}]
    variants = [[(("sides", side, key), value) for key, value in keys.items()] for keys in changes]
    assert not any(loaded_in_full(scenario, variant) for variant in variants)
    legal = next(filter(lambda variant: loaded_in_full(scenario, variant), random_pairings(scenario, 8)))
    *refused, last = generated.matches([*variants, legal])
    assert refused == [None] * len(variants)
    assert_same_battles(last, loaded_in_full(scenario, legal))


@pytest.mark.parametrize("game", ["custom", "custom-table", "napoleon"])
def test_pairings_that_change_more_than_their_armies_share_only_what_is_the_same(game):
    scenario = sim.load(game)
    side, kind = scenario.sides[0], next(iter(scenario.spec.sides[scenario.sides[0]].army))
    place = {} if game == "custom" else {"position": [scenario.spec.table.width / 2, 7]}
    changes = [{}, {"player": "random"}, {"units": {f"{kind}_1": {"type": kind, "models_left": 1, **place}}}, {}]
    changes += [{"tactics": {"stance": "hold"} if game == "custom" else {"deployment": "listed"}}, {"weights": "v1"}]
    plain = {"army": {kind: 2}} | ({"command": "none"} if game == "napoleon" else {})
    variants = [[(("sides", side, key), value) for key, value in (plain | keys).items()] for keys in changes]
    for variant, match in zip(variants, GeneratedVariants(game, scenario.data).matches(variants), strict=True):
        assert_same_battles(match, loaded_in_full(scenario, variant))


@pytest.mark.parametrize(
    ("game", "place", "others"),
    [
        ("flames-of-war", [30, 4], [{"deployment_depth": 6}, {"reserves": "half"}, {"wire": 2}, {"ambushes": 1}]),
        ("fire-and-sword", [30, 7], [{"tactics": {"open_fire": "short"}}, {"surprised": True}]),
        ("memoir44", [8, 12], [{"tactics": {"focus": 0.1}}, {"armor_move": 1}, {"air_spotters": [[4, 4]]}]),
    ],
)
def test_kept_records_follow_the_changes_to_a_side(game, place, others):
    scenario = sim.load(game)
    side, kinds = scenario.sides[0], sorted({unit.type for unit in scenario.spec.fielded() if unit.side == 0})
    kind = next(name for name in kinds if scenario.spec.full_strength(name) > 2)
    placed = {"units": {f"{kind}_1": {"type": kind, "models_left": 1, "position": place}}}
    changes = [{}, placed, {"weights": "v1"}, {"tactics": {"deployment": "listed"}}, *others, {}]
    plain = {"army": dict.fromkeys(kinds, 1), "units": {}}
    variants = [[(("sides", side, key), value) for key, value in (plain | keys).items()] for keys in changes]
    for variant, match in zip(variants, GeneratedVariants(game, scenario.data).matches(variants), strict=True):
        assert_same_battles(match, loaded_in_full(scenario, variant), last=2)


def test_a_bunker_belongs_to_a_side_only_in_the_pairings_in_which_it_starts_there():
    second = list(sim.load("memoir44").spec.sides["allies"].units.values())[1].position
    scenario = sim.load("memoir44", set={"board.hexes.bunker": [list(second)]})
    musters = (scenario.game_definition.muster(scenario.spec, 0, {"infantry": count}) for count in (1, 2, 1))
    variants = [[(("sides", "allies", key), value) for key, value in keys.items()] for keys in musters]
    matches = GeneratedVariants("memoir44", scenario.data).matches(variants)
    empty, held, empty_again = (match.start["hexes"]["protection"].tobytes() for match in matches)
    assert empty == empty_again != held
    for variant, match in zip(variants, matches, strict=True):
        assert_same_battles(match, loaded_in_full(scenario, variant))


def versus(red, blue):
    return parse_overrides({"sides.red.army": red, "sides.blue.army": blue})


def test_a_rule_that_fails_between_two_units_refuses_only_their_pairings():
    odd = {"units.mob.weapons.stones.attacks": "1 + 0 / (target.armour - 6)"}
    scenario = sim.load(EXAMPLES / "mispriced.toml", set=odd)
    generated = GeneratedVariants("custom", scenario.data)
    for _ in range(2):
        matches = generated.matches([versus({"mob": 1}, {"line": 1, "reiters": 1}), versus({"mob": 1}, {"line": 1})])
        assert [match is None for match in matches] == [True, False]


def test_on_a_table_too_such_a_rule_refuses_only_their_pairings():
    plain = {"models": 2, "points": 10, "weapons": {"gun": {"range": 12}}, "odd": 0}
    units = {"plain": plain, "wary": plain | {"odd": 1}}
    units["picky"] = plain | {"weapons": {"gun": {"range": 12, "attacks": "1 + 0 / (target.odd - 1)"}}}
    sides = {side: {"army": {"plain": 1}} for side in ("red", "blue")}
    rules = {"attack": [{"name": "hit", "die": 6, "at_least": 4}]}
    data = {"format": 1, "game": "custom-table", "rules": rules, "units": units, "sides": sides}
    variants = [versus({"picky": 1}, {"plain": 1, "wary": 1}), versus({"picky": 1}, {"plain": 1})] * 2
    matches = GeneratedVariants("custom-table", data).matches(variants)
    assert [match is None for match in matches] == [True, False] * 2


def test_price_lists_share_no_tables_if_a_rule_reads_the_points():
    outcomes = []
    for points in (2, 9):
        settings = {"rules.attack.hit.at_most": "attacker.points", "units.line.points": points, "units.levy.points": 5}
        scenario, variant = sim.load(EXAMPLES / "mispriced.toml", set=settings), versus({"line": 1}, {"levy": 1})
        (match,) = GeneratedVariants("custom", scenario.data).matches([variant])
        outcomes.append(match.play(SEED, 0, 50).outcomes.tolist())
        assert outcomes[-1] == loaded_in_full(scenario, variant).play(SEED, 0, 50).outcomes.tolist()
    assert outcomes[0][0] < 10 < 40 < outcomes[1][0]


def test_a_full_directory_is_replaced(monkeypatch):
    monkeypatch.setattr(custom_pairings, "_MAX_KINDS", 2 * custom_pairings.MAX_UNITS + 3)
    scenario = sim.load(EXAMPLES / "mispriced.toml", set={"rules.turns": 29})
    variants, generated = random_pairings(scenario, 6), GeneratedVariants("custom", scenario.data)
    matches = [match for variant in variants for match in generated.matches([variant])]
    assert len({match.words.ctypes.data for match in matches}) > 2
    for variant, match in zip(variants, matches, strict=True):
        assert_same_battles(match, loaded_in_full(scenario, variant))
