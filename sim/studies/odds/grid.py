"""The odds of each of several attackers against each of several targets."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from sim.dice import exact
from sim.engine.game import Attack, Odds
from sim.engine.scenario import Fielded, Spec
from sim.errors import InputError
from sim.loading.scenario import Scenario
from sim.studies.odds.unit_names import Party, UnitNames

MAX_SIDE = 100
"""The most attackers, and the most targets."""

NO_DAMAGE = "the attack can do no damage"


@dataclass(frozen=True)
class Pair:
    """One cell of the grid. Where no attack can be made, it has no figures, and its note says why."""

    attacker: str
    target: str
    range: float | None = None
    mean_damage: float | None = None
    mean_wounds_removed: float | None = None
    mean_losses: float | None = None
    destroy_chance: float | None = None
    attacker_points: float | None = None
    target_points: float | None = None
    points_destroyed: float | None = None
    points_per_point: float | None = None
    note: str | None = None


@dataclass(frozen=True)
class Grid:
    title: str
    rows: Sequence[Sequence[Pair]]  # a row for each attacker
    range: float | None  # as it was asked for
    conditions: frozenset[str]
    counts_wounds: bool  # whether a wounded model adds to the points destroyed

    @property
    def attackers(self) -> list[str]:
        return [row[0].attacker for row in self.rows]

    @property
    def targets(self) -> list[str]:
        return [pair.target for pair in self.rows[0]]

    @property
    def pairs(self) -> list[Pair]:
        return [pair for row in self.rows for pair in row]


def grid_of(
    scenario: Scenario,
    attacker: str | Sequence[str],
    target: str | Sequence[str],
    distance: float | None,
    conditions: frozenset[str],
) -> Grid:
    names = UnitNames(scenario)
    attackers, targets = names.parties(attacker, may_join=True), names.parties(target, may_join=False)
    _check_size(attackers, "attacker")
    _check_size(targets, "target")
    rows, refusals, counts_wounds = [], [], False
    for party in attackers:
        rows.append(row := list[Pair]())
        for (unit,) in targets:
            attack = Attack(party, unit, distance, conditions)
            pair = Pair(" + ".join(map(names.label, party)), names.label(unit))
            try:
                answer = _odds_within_reach(scenario, attack)
            except InputError as error:  # such as a condition that this attacker cannot have
                refusals.append(error)
                row.append(replace(pair, note=str(error).removeprefix("--with: ")))
            else:
                row.append(_with_figures(pair, scenario.spec, attack, answer))
                counts_wounds |= answer.wounds_each is not None
    if len(refusals) == len(attackers) * len(targets):
        raise refusals[0]
    title = f"{_title(attacker, attackers, 'attackers')} against {_title(target, targets, 'targets')}"
    return Grid(title, rows, distance, conditions, counts_wounds)


def _destroy_chance(answer: Odds) -> float:
    """It is 1 only where that is certain, however the sum rounds."""
    if not answer.losses[: answer.target_models].any():
        return 1.0
    return min(float(answer.losses[answer.target_models :].sum()), math.nextafter(1.0, 0.0))


def _check_size(parties: Sequence[Party], noun: str) -> None:
    if not parties:
        raise InputError(f"{noun}: the list is empty; name at least one unit")
    if len(parties) > MAX_SIDE:
        remedy = "name a side, an army, a faction or a list of units"
        raise InputError(f"found {len(parties):,} {noun}s, but the limit is {MAX_SIDE}; {remedy}")


def _title(given: str | Sequence[str], parties: Sequence[Party], noun: str) -> str:
    text = given.strip(", ") if isinstance(given, str) else ", ".join(given)
    return text if len(text) <= 50 or len(parties) == 1 else f"{len(parties)} {noun}"


def _odds_within_reach(scenario: Scenario, attack: Attack) -> Odds:
    """With no range given, an attacker whose weapons do not suit the default range attacks from one that they do."""
    answer = scenario.game_definition.odds(scenario.spec, attack)
    if attack.range is None and answer.better_range is not None:
        return scenario.game_definition.odds(scenario.spec, replace(attack, range=answer.better_range))
    return answer


def _with_figures(pair: Pair, spec: Spec, attack: Attack, answer: Odds) -> Pair:
    if answer.obstacle:
        return replace(pair, note=answer.obstacle)
    prices = [_points(spec, unit, _models_left(unit)) for unit in attack.attackers]
    spent = None if None in prices else sum(filter(None, prices), 0.0)
    may_start_hurt = answer.wounds_each and spec.full_strength(attack.target.type)
    worth = _points(spec, attack.target, answer.target_models if may_start_hurt else _models_left(attack.target))
    destroyed = None if worth is None else worth * _share_destroyed(answer)
    return replace(
        pair,
        range=answer.range,
        mean_damage=exact.mean(answer.damage),
        mean_wounds_removed=None if answer.wounds is None else exact.mean(answer.wounds),
        mean_losses=exact.mean(answer.losses),
        destroy_chance=_destroy_chance(answer),
        attacker_points=spent,
        target_points=worth,
        points_destroyed=destroyed,
        points_per_point=destroyed / spent if destroyed is not None and worth and spent else None,
        note=None if answer.damage[1:].any() else NO_DAMAGE,
    )


def _models_left(unit: Fielded) -> int | None:
    return unit.placed.models_left if unit.placed else None


def _points(spec: Spec, unit: Fielded, models_left: int | None) -> float | None:
    """A unit that starts with losses is worth the share of its models that it still has."""
    points = spec.units[unit.type].points
    if points is None or not models_left:
        return points
    full_strength = spec.full_strength(unit.type)
    return points * models_left / full_strength if full_strength else None


def _share_destroyed(answer: Odds) -> float:
    """Of the target's wounds, or of its models in a game that does not count wounds."""
    if answer.wounds is None or answer.wounds_each is None:
        return exact.mean(answer.losses) / answer.target_models
    return exact.mean(answer.wounds) / (answer.target_models * answer.wounds_each)
