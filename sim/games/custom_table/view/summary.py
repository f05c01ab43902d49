"""What `sim check` says of a scenario, and what reports call its counters."""

from collections.abc import Iterator

from sim.combat.field_types import NO, YES, ZERO
from sim.combat.keywords import AURA
from sim.combat.outline import dice_in_words
from sim.combat.schema import RollTest
from sim.games.custom_table.scenario.schema import OBJECTIVES, ROLL, Action, Spec
from sim.words import counted, listed, spoken

COUNTER_LABELS = {
    "initiative_won": "Initiative rolls won",
    "rerolls_spent": "Re-rolls spent",
    "shots": "Volleys fired",
    "shots_at_cover": "Volleys fired at units in cover",
    "shooting_wounds": "Wounds inflicted by shooting",
    "charges": "Charges made",
    "failed_charges": "Charges that fell short",
    "melee_wounds": "Wounds inflicted in melee",
    "fall_backs": "Own units that fell back",
    "terrain_wounds": "Wounds taken from terrain",
    "morale_tests": "Morale tests taken",
    "second_chances": "Tests saved by a second chance",
    "units_shaken": "Own units shaken",
    "units_fled": "Own units that fled",
    "arrivals": "Reserves that arrived",
    "objectives_contested": "Objectives contested at the end of a round",
}

_ACTIVATION = {
    "alternate": "The sides take turns to activate a unit",
    "sides": "One side activates all its units, and then the other",
    "bag": "A die drawn from a bag says which side activates a unit",
}
_NEXT_ROUND = {"finished_first": "the side that finished first", "roll": "the winner of a roll", "same": "that side"}
_TESTED = {
    "end_of_round": "at the end of a round with losses",
    "after_attack": "after an attack with losses",
    "each_round": "as each round starts",
}
_AT_LIMIT = {
    "objectives": "the side with more victory points wins",
    "losses": "the side that has lost the smaller share of its points wins",
    "draw": "the battle is a draw",
}


def outline(spec: Spec) -> list[str]:
    rules = spec.rules
    order = "both strike together" if rules.melee.order == "together" else "the charger strikes first"
    after = "stay locked" if rules.melee.after == "locked" else "separate"
    lines = [
        _table(spec),
        _activation(spec),
        *(f"Action {name}: {_action(action)}." for name, action in rules.actions.items()),
        f"In melee {order}, and afterwards the units {after}.",
        *_morale(spec),
        *_objectives(spec),
        *_hooks(spec),
        f"After the last round, {_AT_LIMIT[rules.at_limit]}.",
    ]
    return [*dice_in_words(spec), *(" ".join(line.split()) for line in lines)]  # an expression may span lines


def house_rules(spec: Spec) -> list[str]:
    layouts = f" The battles take turns on {counted(spec.table.layouts, 'random layout')}."
    return [
        "House rules: a unit is a disc with no facing, and moves in straight lines. If it is in range and in sight, "
        "all its models are. A side with no unit left loses, whatever its victory points."
        f"{layouts * any(spec.table.random.values())}"
    ]


def _table(spec: Spec) -> str:
    table = spec.table
    placed = [f"{counted(len(table.areas), 'area')} placed by hand"] * bool(table.areas)
    drawn = [f"{spoken(name)} ({count})" for name, count in table.random.items() if count and name != OBJECTIVES]
    terrain = ", and ".join(placed + [f"random {listed(drawn)}"] * bool(drawn)) or "no terrain"
    size = f"{table.width:g} by {table.depth:g}, with zones {table.deployment_depth:g} deep"
    return f"The table is {size}. It has {terrain}."


def _activation(spec: Spec) -> str:
    rules = spec.rules
    first = "The winner of a roll" if rules.first == ROLL else f"The side {rules.first}"
    starts = f" {first} starts the first round, and {_NEXT_ROUND[rules.next_round]} starts each later one."
    return f"{_ACTIVATION[rules.activation]}.{starts * (rules.activation != 'bag')}"


def _action(action: Action) -> str:
    deeds = [f"{'fall back' if action.falls_back else 'move'} {action.move.text}"] * (action.move != ZERO)
    deeds += ["shoot" if action.shoot == YES else f"shoot where {action.shoot.text}"] * (action.shoot != NO)
    deeds += [f"charge {action.charge.text}"] * (action.charge != ZERO)
    return f"{', then '.join(deeds) or 'do nothing'}{f'; only if {action.when.text}' * (action.when != YES)}"


def _morale(spec: Spec) -> Iterator[str]:
    if morale := spec.rules.morale:
        melee = ", and on losing a melee" * spec.rules.melee.loser_tests
        strength = f"{'of at most' if morale.or_equal else 'under'} {float(morale.below):g}"
        yield f"Morale is tested {_TESTED[morale.tested]}, at a strength {strength}{melee}."
        yield f"The test is {_roll(morale)}. A failure gives {morale.on_fail.text}."
        if again := morale.second_chance:
            yield f"Its second chance is {_roll(again)}{f', if {again.when.text}' * (again.when != YES)}."
    else:
        yield "No unit tests its morale."


def _roll(test: RollTest) -> str:
    return f"a roll on {test.die}, of {spoken(test.threshold_key)} {test.threshold.text}"


def _hooks(spec: Spec) -> Iterator[str]:
    rules = spec.rules
    arrival = f"in round {rules.reserve_round}, beyond {rules.reserve_distance:g} from the enemy"
    for formula, usual, words in (
        (rules.ignores_terrain, NO, "A unit ignores terrain if"),
        (rules.scout, ZERO, "A unit's move before the first round is"),
        (rules.reserve, NO, f"A unit arrives from reserve {arrival}, if"),
        (rules.needs_sight, YES, "A weapon needs sight if"),
        (
            rules.shielded,
            NO,
            f"A unit cannot be shot at within {rules.shield_range:g} of a friend of several models if",
        ),
    ):
        if formula != usual:
            yield f"{words} {formula.text}."
    if any(AURA in unit.__pydantic_extra__ for unit in spec.units.values()):
        yield f"An aura reaches {rules.aura_range:g}."


def _objectives(spec: Spec) -> Iterator[str]:
    if count := spec.table.objective_count:
        rule = spec.rules.objectives
        holder = f"the side with the greater sum of {rule.control.text}" if rule.control else "the only side"
        kept = ", which keeps it when it leaves" * rule.sticky
        when = "at the end" if rule.score == "end" else f"in each round from round {rule.from_round}"
        reach = f"{holder} within {rule.radius:g}{kept}"
        yield f"The table has {counted(count, 'objective')}. Each goes to {reach}, and scores {when}."
