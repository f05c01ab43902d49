"""What `sim check` says of a scenario, and what reports call its counters."""

from sim.combat.schema import Step
from sim.combat.stat_cards import defaults_in_words
from sim.games.custom.scenario.schema import Spec
from sim.words import listed, spoken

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
    steps = (f"Step {number} of an attack, {_in_words(step)}." for number, step in enumerate(rules.attack, 1))
    return [*defaults_in_words(spec), *steps, f"The armies start {rules.distance:g} apart and {order}. {morale}"]


def _in_words(step: Step) -> str:
    words = []
    if step.die.faces:
        words.append(
            f"{'a save' if step.save else 'a roll'} on {step.die}{' for each point of damage' * step.per_damage}"
        )
    if step.has_threshold:
        words.append(f"of {spoken(step.threshold_key)} {' '.join(step.threshold.text.split())}")
    if step.dice:
        words.append(f"with dice = {' '.join(step.dice.text.split())}")
    if step.score:
        words.append(f"{'which' if words else 'no roll, but it'} counts {listed(list(step.score))}")
    return f"{step.name}: {', '.join(words)}"
