"""What a scenario is refused for, and what it is warned of."""

import pytest

from tests.games.custom_table.position import FAILS, PASSES, area, areas, at, problems

RED, BLUE = {"a": at(24, 10)}, {"z": at(24, 40)}
FLAGS = {"unit": dict.fromkeys(["p", "q", "r", "s", "t"], False)}


def table(**keys):
    return {"more": {"table": keys}}


def hits_on(number):
    return {"attack": [{"name": "hit", "die": 6, "at_least": number}]}


def found(changes):
    changes = dict(changes)
    return problems(changes.pop("red", RED), changes.pop("blue", BLUE), changes.pop("more", None), **changes)


ERRORS = {
    'table.random.wood: there is no terrain "wood"; did you mean "woods"?': table(random={"wood": 2}),
    "this makes 49 areas in all, but the limit is 48": table(random={"woods": 48, "ruins": 1}),
    "this makes 13 objectives in all, but the limit is 12": table(random={"objectives": 13}),
    "table.random.rock: there is no room": table(random={"rock": 40}),
    "table.random.objectives: there is no room": table(
        random={"objectives": 1}, objectives={"hill": {"position": [24, 24]}}
    ),
    "table.objectives.hill.position: [49.0, 2.0] is off the table": table(objectives={"hill": {"position": [49, 2]}}),
    "table.zone_depth: found 25, but the centre line is 24": table(zone_depth=25),
    "terrain.objectives: table.random has its own use": {"more": {"terrain": {"objectives": {}}}},
    'rules.first: found "read"; did you mean "red"?': {"first": "read"},
    "a side could score 600, but the limit is 500": {"turns": 100, "objectives": {"score": "each_round"}}
    | table(random={"objectives": 6}),
    'rules.actions.fire.shoot: there is no name "range" here': {"actions": {"fire": {"shoot": "range < 3"}}},
    'has no value "pace", which rules.actions.run.move needs': {"actions": {"run": {"move": "unit.pace"}}},
    "rules.actions.run.when: is worked out before the battle": {"actions": {"run": {"when": "unit.models_left > 3"}}},
    '"wounds / (wounds - 1)" divides by zero': {"melee": {"result": "wounds / (wounds - 1)"}},
    "gives \"run\", but it must give 'flee' or 'shaken'": {"morale": FAILS | {"on_fail": "'run'"}},
    '"shaken" has a value only in an attack': {"morale": {"die": 6, "at_least": "3 + unit.shaken"}},
    'only the attacker is "fatigued"': hits_on("4 - target.fatigued"),
    'units.a.shaken: "shaken" is a state that the battle sets': {"red": {"a": at(24, 10, shaken=True)}},
    'units.a.diameter: found "wide"': {"red": {"a": at(24, 10, diameter="wide")}},
    "an aura cannot change wounds": {"red": {"a": at(24, 10, aura="Wounds(+1)")}},
    "its auras give 5 different keywords, but the limit is 4": {
        "red": {"a": at(24, 10, aura="P, Q, R, S, T")},
        "defaults": FLAGS,
        "shielded": "unit.p or unit.q or unit.r or unit.s or unit.t",
    },
    "sides.red: has 31 units, but the limit is 30": {"more": {"sides": {"red": {"army": {"a": 30}}}}},
    "sides.red: is worth 0 points": {"red": {"a": at(24, 10, points=0)}, "at_limit": "losses"},
    "sides.red: its units do not fit in its deployment zone": {"red": {"a": at(None, None, diameter=13)}},
    "the unit, which is 2 across, is not wholly on the table": {"red": {"a": at(0.9, 10)}},
    "the unit overlaps sides.red.units.a by 0.5": {"blue": {"z": at(24, 11.5)}},
    "the unit is 0.5 from sides.red.units.a, but enemies keep 1 apart": {"blue": {"z": at(24, 12.5)}},
    'stands in "area_0", which it cannot enter': {"more": areas(area("rock", 24, 12, size=[4, 2.2]))},
    "stands where table.random can put": {"red": {"a": at(12, 24)}} | table(random={"rock": 4}),
}
WARNINGS = {
    "table: has no objectives, so a battle that lasts is a draw": {"at_limit": "objectives"},
    "table.seed: has no effect, since table.random adds nothing": table(seed=3),
    'rules.first: has no effect, since rules.activation = "bag"': {"activation": "bag"},
    "sides.red.rerolls: has no effect, since nobody rolls": {"more": {"sides": {"red": {"rerolls": 1}}}},
    "rules.melee.loser_tests: has no effect": {"melee": {"loser_tests": True}},
    "rules.morale: has no effect": {"morale": PASSES},
    'rules.morale: "melee" is always false here': {"morale": {"die": 6, "at_least": "3 + melee"}},
    "rules.actions.go: is never taken": {
        "actions": {"all": {"shoot": True, "charge": 6}, "go": {"move": 6, "falls_back": True}}
    },
    "none lets a unit shoot": {"actions": {"charge": {"charge": 6}}},
    "none lets a unit charge": {"actions": {"advance": {"move": 6, "shoot": True}}},
    "no unit can leave its deployment zone": {"red": {"a": at(None, None, move=0)}, "blue": {"z": at(24, 40, move=0)}},
    "so reserves never arrive": {"red": {"a": at(None, None)}, "reserve": True, "reserve_round": 5},
    "so nobody scores": {"objectives": {"score": "each_round", "from_round": 5}} | table(random={"objectives": 1}),
    'no step reads "cover"': table(random={"woods": 2}),
    'no attack is ever "unseen"': hits_on("4 + unseen"),
    'no rule reads this, so it has no effect: "Aura(Zeal)"': {"red": {"a": at(24, 10, aura="Zeal")}},
    'an aura of "scout" makes no unit a scout': {
        "red": {"a": at(24, 10, aura="Scout")},
        "scout": "6 * unit.scout",
        "defaults": {"unit": {"scout": False}},
    },
    "cannot attack, having no weapon": {"red": {"a": at(24, 10, weapons={})}},
}


@pytest.mark.parametrize("message", ERRORS)
def test_errors(message):
    errors, _ = found(ERRORS[message])
    assert any(message in error for error in errors), errors


@pytest.mark.parametrize("message", WARNINGS)
def test_warnings(message):
    errors, warnings = found(WARNINGS[message])
    assert (errors, [message in warning for warning in warnings]) == ([], [True]), warnings


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"more": areas(area("rock", 26.2, 12.2, 2))},
        {"blue": {"z": at(24, 12)}, "melee": {"after": "locked"}},
        hits_on("4 + cover") | table(random={"woods": 2, "rock": 2}),
    ],
    ids=["plain", "just clear of a rock", "in melee", "random terrain"],
)
def test_a_sound_scenario_has_neither(changes):
    assert found(changes) == ([], [])
