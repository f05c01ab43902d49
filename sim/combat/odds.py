"""The exact result of one attack, by one unit or by several together."""

import functools
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from sim.combat import damage
from sim.combat.field_types import MAX_LENGTH
from sim.combat.matchups import Matchup, Situation, matchup_of
from sim.combat.procedure import GOES_ON, HAS_HURT, RuleError, procedure_of
from sim.combat.range_bands import length_of, ticks
from sim.combat.schema import Spec
from sim.combat.shots import NEVER, Line, Shot, Volley
from sim.combat.validation import as_problem
from sim.combat.volleys import volley_in
from sim.combat.workings import workings
from sim.dice import exact
from sim.dice.exact import Chances
from sim.engine.game import Attack, Odds
from sim.errors import InputError

_NOTHING = np.zeros(0)
_ByRemoved = dict[int, Chances]
"""For each number of wounds removed, the chances of the damage so far."""


class _Attacker(NamedTuple):
    name: str
    matchup: Matchup
    once_hurt: Matchup  # if the units before it have removed a wound
    situation: Situation
    spec: Spec
    types: tuple[str, str]  # its own and its target's

    @property
    def reads_losses(self) -> bool:
        reads_state = self.matchup.reads("target.models_left") or self.matchup.reads("target.damage_taken")
        return reads_state or self.once_hurt != self.matchup

    def state_after(self, removed: int) -> tuple[Matchup, Situation]:
        """Damage is counted before it is capped, so a unit already destroyed is shot at as if it had one wound left."""
        matchup = self.once_hurt if removed else self.matchup
        models, wounds = matchup.targets, matchup.wounds
        taken = min(self.situation.damage_taken + removed, models * wounds - 1)
        damage_taken = taken if matchup.reads("target.damage_taken") else 0
        return matchup, self.situation._replace(targets=models - taken // wounds, damage_taken=damage_taken)

    def volley(self, matchup: Matchup, situation: Situation) -> Volley:
        try:
            return volley_in(matchup, situation)
        except RuleError as error:
            raise InputError(str(as_problem(error, self.spec, *self.types))) from None


def attack_odds(spec: Spec, attack: Attack, distance: float, conditions: frozenset[str]) -> Odds:
    """The game has settled the range, and added any conditions that the units bring."""
    if distance > MAX_LENGTH:
        raise InputError(f"--range: found {distance:g}, but the limit is {MAX_LENGTH:,}")
    target = attack.target
    models, wounds = spec.models_at_start(target), spec.units[target.type].wounds
    left, full = spec.wounds_at_start(target), spec.units[target.type].models * wounds
    hurt = models * wounds - left
    attackers: list[_Attacker] = []
    for place, unit in enumerate(attack.attackers, 1):
        against = functools.partial(matchup_of, spec, procedure_of(spec.rules), unit.type, target.type)
        own = conditions | {GOES_ON} if place < len(attack.attackers) else conditions
        matchups = (first := against(own)), against(own | {HAS_HURT}) if attackers else first
        situation = Situation(ticks(distance), "moved" in conditions, spec.models_at_start(unit), models, full - left)
        attackers.append(_Attacker(unit.id, *matchups, situation, spec, (unit.type, target.type)))

    volley = tuple(weapon for attacker in attackers for weapon in attacker.volley(attacker.matchup, attacker.situation))
    if any(attacker.reads_losses for attacker in attackers[1:]):
        unsaved, removed = _in_sequence(attackers, left, wounds)
    else:
        unsaved, by_hurt = damage.unsaved_damage(_as_reported(volley)), damage.wounds_removed(volley, models, wounds)
        removed = exact.capped(by_hurt[hurt % len(by_hurt)], left)
    losses = np.bincount((hurt + np.arange(len(removed))) // wounds, removed).astype(np.float64)
    lines = tuple(line for each in attackers for line in workings(each.name, each.matchup, each.situation))
    unsaved, losses, removed = map(exact.trimmed, (unsaved, losses, removed))
    in_wounds, of_a_model = (removed, wounds) if all(line.reported for line in spec.rules.damage) else (None, None)
    return Odds(unsaved, losses, models, distance, conditions, lines, in_wounds, of_a_model, *_reach(attackers, volley))


def _as_reported(volley: Volley) -> Volley:
    """With no damage from the lines that are not reported."""

    def lines(shot: Shot) -> tuple[Line, ...]:
        return tuple(line if line.reported else line._replace(each=NEVER) for line in shot.lines)

    return tuple((shot._replace(lines=lines(shot)), models) for shot, models in volley)


def _reach(attackers: list[_Attacker], volley: Volley) -> tuple[str, float | None]:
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
    has_attacks = any(shot.attacks[-1][0] for shot, _ in volley)
    obstacle = "" if has_attacks else "no weapon in range has any attacks" if volley else "no weapon is in range"
    return obstacle, float(length_of(best)) if usable(best) > usable(distance) else None


def _in_sequence(attackers: list[_Attacker], left: int, wounds: int) -> tuple[Chances, Chances]:
    """Damage and wounds removed, followed together, for attacks that depend on the losses to earlier ones."""

    def gather(into: _ByRemoved, removed: int, weight: float, chances: Chances, more_damage: int = 0) -> None:
        total, end = into.get(removed, _NOTHING), more_damage + len(chances)
        if len(total) < end:
            total = into[removed] = np.concatenate([total, np.zeros(end - len(total))])
        total[more_damage:end] += weight * chances

    def mixed(parts: Iterable[tuple[float, _ByRemoved]]) -> _ByRemoved:
        total: _ByRemoved = {}
        for chance, state in parts:
            for removed, chances in state.items():
                gather(total, removed, chance, chances)
        return total

    def dealt(line: Line, state: _ByRemoved) -> _ByRemoved:
        after: _ByRemoved = {}
        for removed, chances in state.items():
            room = left - removed if line.spill else min(left - removed, (left - removed - 1) % wounds + 1)
            for amount, share in enumerate(damage.damage_each_time(line).tolist()):
                if share:
                    gather(after, removed + min(amount, room), share, chances, amount * line.reported)
        return after

    def after_volley(volley: Volley, state: _ByRemoved) -> _ByRemoved:
        for shot, models in volley:
            times = damage.likely_times(shot, models) if shot.pool else damage.successes(shot, models)
            state = damage.after_lines(state, times, [functools.partial(dealt, line) for line in shot.lines], mixed)
        return state

    by_removed = {0: exact.certainly(0)}
    for attacker in attackers:
        by_situation: dict[tuple[Matchup, Situation], _ByRemoved] = {}
        for removed, chances in by_removed.items():
            by_situation.setdefault(attacker.state_after(removed), {})[removed] = chances
        by_removed = mixed((1.0, after_volley(attacker.volley(*key), state)) for key, state in by_situation.items())
    unsaved = exact.mix(*((1.0, chances) for chances in by_removed.values()))
    return unsaved, exact.from_pairs((removed, chances.sum()) for removed, chances in by_removed.items())
