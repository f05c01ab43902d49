"""What `sim check` says of a scenario, and what reports call its counters."""

from sim.combat.expressions import Expression
from sim.combat.schema import DamageLine, Step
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
_TOGETHER = {
    "weapon": "The attacks of each weapon are rolled together.",
    "unit": "A unit's attacks are rolled together.",
}


def outline(spec: Spec) -> list[str]:
    rules = spec.rules
    order = "strike by initiative" if rules.strikes == "initiative" else "strike together"
    morale = "Units test morale." if rules.morale else "There is no morale."
    steps = (f"Step {number} of an attack, {_in_words(step)}." for number, step in enumerate(rules.attack, 1))
    together = [_TOGETHER[rules.pool]] if rules.pool != "attack" else []
    lines = (f"Damage {line.name or number}: {_damage_in_words(line)}." for number, line in enumerate(rules.damage, 1))
    return [
        *defaults_in_words(spec),
        *together,
        *steps,
        *lines,
        f"The armies start {rules.distance:g} apart and {order}. {morale}",
    ]


def _damage_in_words(line: DamageLine) -> str:
    each = _on_one_line(line.each) if line.each else "the weapon's damage"
    return f"{each}, for each {f'of {_on_one_line(line.times)}' if line.times else 'die that gets through'}"


def _on_one_line(expression: Expression) -> str:
    return " ".join(expression.text.split())


def _in_words(step: Step) -> str:
    if step.when.source is False:
        return f"{step.name}: never rolled"
    words = []
    if step.die.faces:
        words.append(
            f"{'a save' if step.save else 'a roll'} on {step.die}{' for each point of damage' * step.per_damage}"
        )
    if step.has_threshold:
        words.append(f"of {spoken(step.threshold_key)} {_on_one_line(step.threshold)}")
    if step.dice:
        words.append(f"with dice = {_on_one_line(step.dice)}")
    if step.score:
        words.append(f"{'which' if words else 'no roll, but it'} counts {listed(list(step.score))}")
    return f"{step.name}: {', '.join(words)}"
