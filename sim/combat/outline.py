"""The dice procedure in words, for `sim check`."""

from sim.combat.expressions import Expression
from sim.combat.schema import DamageLine, Spec, Step
from sim.combat.stat_cards import defaults_in_words
from sim.words import listed, spoken

_TOGETHER = {
    "weapon": "The attacks of each weapon are rolled together.",
    "unit": "A unit's attacks are rolled together.",
}


def dice_in_words(spec: Spec) -> list[str]:
    rules = spec.rules
    steps = (f"Step {number} of an attack, {_in_words(step)}." for number, step in enumerate(rules.attack, 1))
    together = [_TOGETHER[rules.pool]] if rules.pool != "attack" else []
    lines = (f"Damage {line.name or number}: {_damage_in_words(line)}." for number, line in enumerate(rules.damage, 1))
    return [*defaults_in_words(spec), *together, *steps, *lines]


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
    if step.when.source is not True:
        words.append(f"only if {_on_one_line(step.when)}")
    return f"{step.name}: {', '.join(words)}"
