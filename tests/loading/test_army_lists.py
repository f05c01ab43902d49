"""Reading [lists]: its values, the units that a key covers, and the warnings."""

import math

import pytest
from pydantic import Field

import sim
from sim.engine.allowances import allowance_of
from sim.engine.scenario import Spec
from sim.loading.army_lists import list_problems, quotas_of
from tests.support import HIT_ON_4, custom, refusal, unit

pytestmark = pytest.mark.filterwarnings("ignore::sim.InputWarning")

UNITS = {
    "Sky Lord": unit(1, {}, tags="Hero, Aura(Fearless), Tough(3)", points=150),
    "lord on a bike": {"base": "Sky Lord", "tags": "Fast"},
    "guards": unit(5, {}, slot="Elite, Heavy Infantry", fearless=True, tough=0),
    "tank": unit(1, {}, type="Vehicle", points=250),
}


def listed(lists, army=None, attack=HIT_ON_4, **units):
    return sim.load(custom(UNITS | units, army and {"army": army}, attack=[attack]), set={"lists": lists})


def covered(scenario):
    (quota,) = quotas_of(scenario.game_definition, scenario.spec)
    return quota.units


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        ((2, "2", "2..2"), (2, 2, False)),
        ((0, "0", "0%"), (0, 0, False)),
        (("1..2", " 1 .. 2 ", "1-2"), (1, 2, False)),
        (("1..", "1+"), (1, math.inf, False)),
        (("0..35%", "..35%", "0%..35 %", "0-35%"), (0, 0.35, True)),
        (("12.5%..", "12.5..%", "12.5%+"), (0.125, math.inf, True)),
    ],
)
def test_values(texts, expected):
    assert {allowance_of(text) for text in texts} == {expected}


@pytest.mark.parametrize(
    ("value", "message"),
    [
        *((each, "must be a number of units") for each in (True, 1.5, -1, "", "..", "1 2", "two", [1, 2])),
        ("3..1", "the lower number must come first"),
        ("0..0.35", "for a share of points, add %"),
        ("0..135%", "cannot be above 100%"),
        ("35%", '"0..35%" for at most'),
    ],
)
def test_bad_values(value, message):
    found = refusal(listed, {"hero": value})
    assert "lists.hero: found" in found
    assert message in found


@pytest.mark.parametrize(
    ("key", "units"),
    [
        *((key, {"Sky Lord", "lord on a bike"}) for key in ("hero", "Hero", "tough", "Sky Lord", "sky_lord")),
        *((key, {"lord on a bike"}) for key in ("fast", "lord on a bike")),
        *((key, {"guards"}) for key in ("fearless", "elite", "Heavy Infantry")),
        ("vehicle", {"tank"}),
    ],
)
def test_the_units_that_a_key_covers(key, units):
    assert covered(listed({key: "0.."})) == units


@pytest.mark.parametrize(
    ("game", "key", "one", "other"),
    [
        ("memoir44", "armor", "elite_armor", "infantry"),
        ("napoleon", "cavalry", "hussars", "line_infantry"),
        ("fire-and-sword", "horse", "reiters", "colonel"),
        ("flames-of-war", "tank", "german_tiger", "german_pak40"),
    ],
)
def test_the_kinds_of_the_published_games(game, key, one, other):
    units = covered(scenario := sim.load(game, set={"lists": {key: "0.."}}))
    assert one in units
    assert other in scenario.spec.units.keys() - units


def test_a_key_that_covers_no_unit():
    assert 'lists.heroes: no unit has this keyword, type or name; did you mean "hero"?' in refusal(
        listed, {"heroes": 1}
    )


def test_a_written_army_that_breaks_its_lists_gets_a_warning():
    army = {"Sky Lord": 2, "lord on a bike": 1, "tank": 1}
    found = [line.split(": ", 1)[1] for line in listed({"hero": "..2", "tank": "..35%"}, army).warnings]
    assert [line for line in found if line.startswith("sides.red")] == [
        'sides.red: its army breaks hero = "..2" of [lists], with 3 such units',
        'sides.red: its army breaks tank = "..35%" of [lists], with 250 of its 700 points (35.7%) in such units',
    ]
    assert not any("sides.red" in line for line in listed({"hero": 3, "tank": "..36%"}, army).warnings)


def test_what_only_the_lists_read_counts_as_read():
    def unread(lists):
        found = sim.check(listed(lists)).to_dict()
        (warning,) = (line for line in found["warnings"] if "no rule reads" in line)
        return {word for word in ("Hero", "slot", "Fast") if word in warning}, repr(found["cards"])

    (before, old_cards), (after, new_cards) = unread({}), unread({"hero": "0..", "elite": "0.."})
    assert (before, after) == ({"Hero", "slot", "Fast"}, {"Fast"})
    assert (old_cards.count("'Hero'"), new_cards.count("'Hero'")) == (4, 2)  # two cards; as a keyword, and as unread


def test_a_type_that_the_rules_read_as_a_keyword_keeps_its_warning():
    step = HIT_ON_4 | {"at_least": "4 + target.vehicle"}
    scenario = custom(UNITS, attack=[step], defaults={"unit": {"vehicle": False}})
    warnings = sim.load(scenario, set={"lists.vehicle": "0.."}).warnings
    assert any('"Vehicle" counts only as a keyword' in line for line in warnings)


def test_a_scenario_without_lists_is_stored_as_before():
    assert "lists" not in custom(UNITS).spec.model_dump()
    assert listed({"hero": "0..2"}).spec.model_dump()["lists"] == {"hero": "0..2"}


def test_a_games_own_key_wins():
    class Own(Spec):
        lists: dict[str, list[str]] = Field(default_factory=dict)

    spec = Own.model_validate({"format": 1, "game": "own", "sides": {}, "lists": {"hero": ["any"]}})
    assert not list(list_problems(None, spec))
    assert spec.model_dump()["lists"] == {"hero": ["any"]}
