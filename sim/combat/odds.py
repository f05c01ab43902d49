"""The exact result of one attack, by one unit or by several together."""

from typing import NamedTuple

import numpy as np

from sim.combat import damage
from sim.combat.matchups import Matchup, Situation, matchup_of, volley_in
from sim.combat.procedure import RuleError, procedure_of
from sim.combat.range_bands import length_of, ticks
from sim.combat.schema import MAX_LENGTH, Spec
from sim.combat.validation import as_problem
from sim.combat.workings import workings
from sim.dice import exact
from sim.dice.exact import Chances
from sim.engine.game import Attack, Odds
from sim.errors import InputError


class _Attacker(NamedTuple):
    name: str
    matchup: Matchup
    situation: Situation

    def volley(self, targets: int) -> damage.Volley:
        return volley_in(self.matchup, self.situation._replace(targets=targets))


def attack_odds(spec: Spec, attack: Attack, distance: float, conditions: frozenset[str]) -> Odds:
    """The game has settled the range, and added any conditions that the units bring."""
    if distance > MAX_LENGTH:
        raise InputError(f"--range: found {distance:g}, but the limit is {MAX_LENGTH:,}")
    target = attack.target
    models, wounds = spec.models_at_start(target), spec.units[target.type].wounds
    attackers: list[_Attacker] = []
    for unit in attack.attackers:
        matchup = matchup_of(spec, procedure_of(spec.rules), unit.type, target.type, conditions)
        situation = Situation(ticks(distance), "moved" in conditions, spec.models_at_start(unit), models)
        attacker = _Attacker(unit.id, matchup, situation)
        try:
            for left in range(1 if attackers else models, models + 1):
                attacker.volley(left)
        except RuleError as error:
            raise InputError(str(as_problem(error, spec, unit.type, target.type))) from None
        attackers.append(attacker)

    if any(attacker.matchup.reads("target.models_left") for attacker in attackers[1:]):
        unsaved, removed = _in_sequence(attackers, models, wounds, spec.rules.spill)
    else:
        volley = tuple(weapon for attacker in attackers for weapon in attacker.volley(models))
        unsaved, removed = (
            damage.unsaved_damage(volley),
            damage.wounds_removed(volley, models, wounds, spec.rules.spill)[0],
        )
    losses = np.bincount(np.arange(len(removed)) // wounds, removed).astype(np.float64)
    lines = tuple(line for attacker in attackers for line in workings(*attacker))
    unsaved, losses, removed = map(exact.trimmed, (unsaved, losses, removed))
    return Odds(unsaved, losses, models, distance, conditions, lines, removed, wounds, *_reach(attackers))


def _reach(attackers: list[_Attacker]) -> tuple[str, float | None]:
    """Why none of them can attack, if that is so; and a better range, which is the longest for the most weapons.

    Weapons for melee count only if there are no others.
    """
    distance = attackers[0].situation.range
    weapons = [weapon for attacker in attackers for weapon in attacker.matchup.weapons if weapon.carriers]
    if not weapons:
        return "no weapon", None
    wanted = [weapon for weapon in weapons if weapon.far] or weapons

    def usable(at: int) -> int:
        return sum(weapon.near <= at <= weapon.far for weapon in wanted)

    ends = (weapon.far if weapon.far <= ticks(MAX_LENGTH) else weapon.near for weapon in wanted)
    best = max(ends, key=lambda at: (usable(at), at))
    obstacle = "" if any(weapon.near <= distance <= weapon.far for weapon in weapons) else "no weapon is in range"
    return obstacle, float(length_of(best)) if usable(best) > usable(distance) else None


def _in_sequence(attackers: list[_Attacker], models: int, wounds: int, spill: bool) -> tuple[Chances, Chances]:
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
