"""The exact result of one attack, by one unit or by several together."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sim.dice import exact
from sim.dice.exact import Chances
from sim.engine.game import Attack, Odds
from sim.errors import InputError
from sim.games.custom import damage
from sim.games.custom.expressions import Names
from sim.games.custom.matchups import Matchup, Situation, matchup_of, names_in, volley_in, weapons_used
from sim.games.custom.procedure import NOT_ROLLED, Roll, RuleError, needed, path_of, procedure_of
from sim.games.custom.ranges import ticks
from sim.games.custom.review import explained
from sim.games.custom.scenario import MOST_LENGTH, Spec, Step
from sim.words import counted, listed


class _Attacker(NamedTuple):
    name: str
    matchup: Matchup
    situation: Situation

    def volley(self, targets: int) -> damage.Volley:
        return volley_in(self.matchup, self.situation._replace(targets=targets))


def odds(spec: Spec, attack: Attack) -> Odds:
    distance = spec.rules.distance if attack.range is None else attack.range
    if distance > MOST_LENGTH:
        raise InputError(f"--range: found {distance:g}, but the limit is {MOST_LENGTH:,}")
    target = attack.target
    models, wounds = spec.models_at_start(target), spec.units[target.type].wounds
    conditions = attack.conditions | (spec.conditions_on(target) if target.is_in_battle else set())
    attackers: list[_Attacker] = []
    for unit in attack.attackers:
        matchup = matchup_of(spec, procedure_of(spec.rules), unit.type, target.type, conditions)
        situation = Situation(ticks(distance), "moved" in conditions, spec.models_at_start(unit), models)
        attacker = _Attacker(unit.id, matchup, situation)
        try:
            for left in range(1 if attackers else models, models + 1):
                attacker.volley(left)
        except RuleError as error:
            raise InputError(str(explained(error, spec, unit.type, target.type))) from None
        attackers.append(attacker)

    if any(attacker.matchup.reads("target.models_left") for attacker in attackers[1:]):
        unsaved, removed = _one_after_another(attackers, models, wounds, spec.rules.spill)
    else:
        volley = tuple(weapon for attacker in attackers for weapon in attacker.volley(models))
        unsaved, removed = (
            damage.unsaved_damage(volley),
            damage.wounds_removed(volley, models, wounds, spec.rules.spill)[0],
        )
    losses = np.bincount(np.arange(len(removed)) // wounds, removed).astype(np.float64)
    workings = tuple(line for attacker in attackers for line in _workings(attacker))
    return Odds(
        exact.trimmed(unsaved), exact.trimmed(losses), models, distance, conditions, workings, exact.trimmed(removed)
    )


def _one_after_another(attackers: list[_Attacker], models: int, wounds: int, spill: bool) -> tuple[Chances, Chances]:
    """Damage and wounds removed, followed together, for attacks that depend on the losses to earlier ones."""
    total = models * wounds
    by_removed: dict[int, Chances] = {0: exact.certainly(0)}  # each holds the chances of the damage so far

    def gather(into: dict[int, Chances], removed: int, weight: float, chances: Chances) -> None:
        into[removed] = exact.mix((1.0, into.get(removed, np.zeros(1))), (weight, chances))

    def apply(volley: damage.Volley, state: dict[int, Chances]) -> dict[int, Chances]:
        for shot, carriers in volley:
            after: dict[int, Chances] = {}
            for chance in damage.successes(shot, carriers):
                hit_again: dict[int, Chances] = {}
                for removed, chances in state.items():
                    gather(after, removed, chance, chances)
                    room = total - removed if spill else min(total - removed, wounds - removed % wounds)
                    for amount, share in enumerate(damage.damage_of_a_success(shot)):
                        if share:
                            gather(hit_again, removed + min(amount, room), share, np.pad(chances, (amount, 0)))
                state = hit_again
            state = after
        return state

    for attacker in attackers:
        by_models: dict[int, dict[int, Chances]] = {}
        for removed, chances in by_removed.items():
            # Damage is counted before it is capped, so a unit already destroyed is shot at as its last model.
            by_models.setdefault(max(models - removed // wounds, 1), {})[removed] = chances
        by_removed = {}
        for left, state in by_models.items():
            for removed, chances in apply(attacker.volley(left), state).items():
                gather(by_removed, removed, 1.0, chances)
    unsaved = exact.mix(*((1.0, chances) for chances in by_removed.values()))
    return unsaved, exact.from_pairs((removed, chances.sum()) for removed, chances in by_removed.items())


def _workings(attacker: _Attacker) -> Iterator[str]:
    used = weapons_used(attacker.matchup, attacker.situation)
    if not used:
        yield f"{attacker.name}: no weapon is in range"
    for arm, shot, carriers in used:
        parts, names = [], names_in(arm, attacker.situation)
        for step, roll in zip(attacker.matchup.procedure.steps, shot.rolls + shot.damage_rolls, strict=True):
            if roll is not NOT_ROLLED:
                number = float(needed(step, path_of(step), names))
                bound = "or less" if step.at_least is None else "or more"
                each = " for each point of damage" * step.per_damage
                parts.append(f"{step.name} on {step.die}{each}, {number:g} {bound} ({_chances(step, roll, names)})")
        dice, each = _spread(shot.attacks, carriers), _spread(shot.damage, 1)
        attacks = f"{dice} attack{'' if dice == '1' else 's'}"
        yield f"{attacker.name}, {arm.name}: {'; '.join([attacks, *parts, f'damage {each}'])}"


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


def _spread(amounts: tuple[tuple[int, float], ...], times: int) -> str:
    low, high = amounts[0][0] * times, amounts[-1][0] * times
    return str(low) if low == high else f"{low} to {high}"
