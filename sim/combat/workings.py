"""An attack's rolls in words: what each step needs, and how often it passes."""

from collections.abc import Iterator

from sim.combat.expressions import Names
from sim.combat.matchups import Matchup, Situation, names_in, weapons_used
from sim.combat.procedure import NOT_ROLLED, Roll, path_of, target_number
from sim.combat.schema import Step
from sim.words import counted, listed


def workings(name: str, matchup: Matchup, situation: Situation) -> Iterator[str]:
    """A line for each weapon that the unit uses."""
    used = weapons_used(matchup, situation)
    if not used:
        yield f"{name}: no weapon is in range"
    for weapon, shot, carriers in used:
        parts, names = [], names_in(weapon, situation)
        for step, roll in zip(matchup.procedure.steps, shot.rolls + shot.damage_rolls, strict=True):
            if roll is not NOT_ROLLED:
                number = float(target_number(step, path_of(step), names))
                bound = "or less" if step.at_least is None else "or more"
                each = " for each point of damage" * step.per_damage
                parts.append(f"{step.name} on {step.die}{each}, {number:g} {bound} ({_chances(step, roll, names)})")
        dice, each = _span(shot.attacks, carriers), _span(shot.damage, 1)
        attacks = f"{dice} attack{'' if dice == '1' else 's'}"
        yield f"{name}, {weapon.name}: {'; '.join([attacks, *parts, f'damage {each}'])}"


def _chances(step: Step, roll: Roll, names: Names) -> str:
    """Such as "passes 75.0% with re-rolls". A critical is mentioned only if it does something."""
    passing = roll.stops if step.save else roll.goes_on + roll.critical
    failing = roll.goes_on if step.save else roll.stops
    rerolls = step.reroll_failed.evaluate(names) or step.reroll_face.evaluate(names) is not False
    words = f"{'saves' if step.save else 'passes'} {_percent(passing, failing)}{' with re-rolls' if rerolls else ''}"
    effects = [f"adds {roll.extra}"] * bool(roll.extra) + [f"skips {counted(roll.skips, 'step')}"] * bool(roll.skips)
    if not effects:
        return words
    return f"{words}; {_percent(roll.critical, roll.stops + roll.goes_on)} are critical, and each {listed(effects)}"


def _percent(chance: float, otherwise: float) -> str:
    return "<0.1%" if 0 < chance < 0.0005 else ">99.9%" if 0 < otherwise <= 0.0005 else f"{chance:.1%}"


def _span(amounts: tuple[tuple[int, float], ...], times: int) -> str:
    low, high = amounts[0][0] * times, amounts[-1][0] * times
    return str(low) if low == high else f"{low} to {high}"
