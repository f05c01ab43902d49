"""What `sim check` says of a scenario, and what reports call its counters."""

from sim.combat.outline import dice_in_words
from sim.games.custom_table.scenario.schema import Spec
from sim.words import listed

COUNTER_LABELS = {
    "initiative_won": "Initiative rolls won",
    "rerolls_spent": "Re-rolls spent",
    "shots": "Volleys fired",
    "shots_at_cover": "Volleys fired at units in cover",
    "shooting_wounds": "Wounds inflicted by shooting",
    "charges": "Charges made",
    "melee_wounds": "Wounds inflicted in melee",
    "fall_backs": "Own units that fell back",
    "terrain_wounds": "Wounds taken from terrain",
    "morale_tests": "Morale tests taken",
    "second_chances": "Tests saved by a second chance",
    "units_shaken": "Own units shaken",
    "units_fled": "Own units that fled",
    "arrivals": "Reserves that arrived",
}


def outline(spec: Spec) -> list[str]:
    rules = spec.rules
    return [*dice_in_words(spec), f'Activation is "{rules.activation}". The actions are {listed(list(rules.actions))}.']


def house_rules(spec: Spec) -> list[str]:
    return ["A unit is a disc with no facing. If it is in range and in sight, all its models are."]
