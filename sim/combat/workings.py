"""An attack's rolls in words: what each step needs, and how often it passes."""

from collections.abc import Iterator

from sim.combat.expressions import Names
from sim.combat.matchups import Matchup, Situation, names_in
from sim.combat.procedure import Procedure, path_of, target_number
from sim.combat.schema import Step
from sim.combat.shots import NOT_ROLLED, Amounts, Line, PoolMeans, Roll, Shot, StepMeans
from sim.combat.volleys import weapons_used
from sim.words import counted, listed


def workings(name: str, matchup: Matchup, situation: Situation) -> Iterator[str]:
    """A line for each weapon that the unit uses. If dice interact, one follows for each step and kind of damage."""
    used, procedure = weapons_used(matchup, situation), matchup.procedure
    has_melee = procedure.dice_interact and situation.range and any(not weapon.far for weapon in matchup.weapons)
    advice = "; melee is at range 0" if has_melee else ""
    if not used:
        yield f"{name}: no weapon is in range{advice}"
    elif not any(shot.attacks[-1][0] for _, shot, _ in used) and procedure.dice_interact:
        yield f"{name}: no weapon in range has any attacks{advice}"
    elif procedure.dice_interact and not situation.moved and any("moved" in use.weapon.situational for use in used):
        yield f"{name} has not moved, which matters to these rolls; the condition moved says that it has"
    for weapon, shot, models in used:
        if not shot.pool:
            yield f"{name}, {weapon.name}: {_of_lone_dice(procedure, shot, models, names_in(weapon, situation))}"
        elif shot.attacks[-1][0]:
            attacks = _attacks(shot.pool.means.attacks, models) + ", rolled together" * (procedure.pool != "attack")
            yield f"{name}, {weapon.name}: {attacks}. On average:"
            pools = models * sum(number * chance for number, chance in shot.attacks)
            yield from (f"- {line}" for line in _of_a_pool(procedure, shot.pool.means, pools))


def _of_lone_dice(procedure: Procedure, shot: Shot, models: int, names: Names) -> str:
    parts, (line,) = [], shot.lines
    for step, roll in zip(procedure.steps, shot.rolls + line.rolls, strict=True):
        if roll is not NOT_ROLLED:
            number = float(target_number(step, path_of(step), names))
            each = " for each point of damage" * step.per_damage
            parts.append(f"{step.name} on {step.die}{each}, {number:g} {_bound(step)} ({_chances(step, roll, names)})")
    return "; ".join([_attacks(shot.attacks, models), *parts, f"damage {_span(line.each, 1)}"])


def _of_a_pool(procedure: Procedure, means: PoolMeans, pools: float) -> Iterator[str]:
    for step, of_step in zip(procedure.steps, means.steps, strict=False):  # the per_damage steps are left over
        if step.reported and (words := _step_in_words(step, of_step, pools)):
            yield f"{step.name}: {words}"
    for index, times, line in means.lines:
        name = procedure.damage[index].name if procedure.damage else None
        yield f"{name or 'damage'}: {_mean(times * pools)} times {_line_in_words(procedure, line)}"
    if not means.lines:
        yield "no damage can get through"


def _step_in_words(step: Step, means: StepMeans, pools: float) -> str:
    """Nothing for a step that rolls no dice and scores nothing."""
    mean = {key: _mean(value * pools) for key, value in means.counts.items()}
    scores = ", ".join(f"{name} {mean[name]}" for name in step.score if means.counts[name])
    if not step.die.faces:
        return scores
    dice = "1 die" if mean["dice"] == "1" else f"{mean['dice']} dice"
    if not means.is_rolled:
        return f"not rolled, which lets {dice} through" if means.counts["dice"] and step.dice else ""
    roll, results = f"{dice} of {step.die}", []
    if means.needs:
        low, high = min(means.needs), max(means.needs)
        roll += f", needing {low:g} {_bound(step)}" if low == high else ", needing a number that the earlier dice set"
        critical = f" ({mean['critical']} of them critical)" if means.counts["critical"] else ""
        results.append(f"{mean['passed']} {'save' if step.save else 'pass'}{critical} and {mean['failed']} fail")
    return "; ".join([roll + ", with re-rolls" * means.rerolls, *results, *[f"they score {scores}"] * bool(scores)])


def _line_in_words(procedure: Procedure, line: Line) -> str:
    words = [
        f"{_span(line.each, 1)} {'damage' if line.reported else 'wounds removed'}"
        + ", each on one model" * line.can_waste
    ]
    for step, roll in zip((step for step in procedure.steps if step.per_damage), line.rolls, strict=True):
        if roll is not NOT_ROLLED and roll.stops:
            words.append(f"{step.name} on {step.die} stops {_percent(roll.stops, roll.goes_on)} of the points")
    return "; ".join(words)


def _mean(value: float) -> str:
    return "<0.01" if 0 < value < 0.005 else f"{value:.2f}".removesuffix(".00")


def _bound(step: Step) -> str:
    return "or less" if step.at_least is None else "or more"


def _attacks(amounts: Amounts, models: int) -> str:
    dice = _span(amounts, models)
    return f"{dice} attack{'' if dice == '1' else 's'}"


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


def _span(amounts: Amounts, times: int) -> str:
    low, high = amounts[0][0] * times, amounts[-1][0] * times
    return str(low) if low == high else f"{low} to {high}"
