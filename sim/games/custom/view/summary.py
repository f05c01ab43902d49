"""What `sim check` says of a scenario, and what reports call its counters."""

from sim.combat.outline import dice_in_words
from sim.games.custom.scenario.schema import Spec

COUNTER_LABELS = {
    "attacks": "Attacks made",
    "wounds_dealt": "Wounds inflicted",
    "morale_tests": "Morale tests taken",
    "units_fled": "Own units that fled",
    "initiative_won": "Initiative rolls won",
    "rerolls_spent": "Re-rolls spent",
}


def outline(spec: Spec) -> list[str]:
    rules = spec.rules
    order = "strike by initiative" if rules.strikes == "initiative" else "strike together"
    morale = "Units test morale." if rules.morale else "There is no morale."
    return [
        *dice_in_words(spec),
        f"The armies start {rules.distance:g} apart and {order}. {morale}",
    ]
