"""The exact result of one volley of direct fire. It uses the same scores as the battles."""

import itertools
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from sim.dice import exact
from sim.dice.exact import Chances
from sim.engine.game import Attack, Odds
from sim.engine.scenario import Fielded
from sim.errors import InputError
from sim.games.flames_of_war.enums import Effect
from sim.games.flames_of_war.rules import target_numbers
from sim.games.flames_of_war.rules.distances import LONG_RANGE
from sim.games.flames_of_war.rules.target_numbers import chance_of
from sim.games.flames_of_war.scenario.roster import Team, Weapon, armament
from sim.games.flames_of_war.scenario.schema import Spec, placement
from sim.tabletop.shots import ASK_WITH_A_RANGE

CONDITIONS = {
    "moved": "The attacker has moved",
    "pinned": "The attacker is pinned down",
    "concealed": "The target is concealed, as infantry is that has not moved",
    "gone_to_ground": "The target has neither moved nor fired",
    "dug_in": "The target has bulletproof cover. A foxhole also conceals, so name that too",
    "side_armour": "The shots come from the side, where gun shields do not help either",
}
_MAX_CASES = 2_000_000


class Volley(NamedTuple):
    """What the table adds to one attacker's fire. The default is that of units that are not on it."""

    conditions: frozenset[str] = frozenset()
    range: float | None = None  # between the nearest teams, if it was measured
    ranges: tuple[float, ...] = ()  # from each team to its nearest valid target; infinite if it has none
    targets: int = 0  # how many of the target's teams are valid


class _WeaponDice(NamedTuple):
    """The dice of one type of weapon."""

    attacker: str
    weapon: Weapon
    dice: int
    needed: int
    is_far: bool
    conditions: frozenset[str]


def odds(spec: Spec, attack: Attack, volleys: Sequence[Volley] = ()) -> Odds:
    """Platoons that attack together make one volley, whose hits are dealt round the target's teams in turn.

    `volleys` has one for each attacker, if the target has a position.
    """
    usual = _default_range(spec, attack) if attack.range is None else attack.range
    given = attack.conditions | ({"dug_in", "concealed"} if _is_dug_in(spec, attack.target) else set())
    volleys = volleys or [Volley()] * len(attack.attackers)
    fire = [
        each
        for unit, volley in zip(attack.attackers, volleys, strict=True)
        for each in _fire_of(spec, unit, attack.target, volley.ranges or usual, given | volley.conditions)
    ]
    asked = given.union(*(volley.conditions for volley in volleys))
    names = _in_order_of_hits(spec, attack.target, asked)
    teams = [spec.teams[name] for name in names]
    if math.prod(each.dice + 1 for each in fire) * len(teams) > _MAX_CASES:
        raise InputError("these are too many kinds of weapon to work out at once; name fewer attackers")
    hits = [exact.repeat(np.array([1 - chance_of(each.needed), chance_of(each.needed)]), each.dice) for each in fire]
    kills = [np.array([_kill_chance(each, team) for team in teams]) for each in fire]
    workings = [_explanation(each, names, chances) for each, chances in zip(fire, kills, strict=True)]
    for unit, volley in zip(attack.attackers, volleys, strict=True):
        workings += _remarks(unit.id, volley, len(teams), any(each.attacker == unit.id for each in fire))
    gap = usual if volleys[0].range is None else volleys[0].range
    damage, losses = _damage(hits, kills, len(teams)), _losses(hits, kills, len(teams))
    obstacle = "" if fire else "no direct fire that can reach and hurt the target"
    return Odds(damage, losses, len(teams), gap, frozenset(asked), tuple(workings), obstacle=obstacle)


def _is_dug_in(spec: Spec, unit: Fielded) -> bool:
    is_on_table = bool(unit.placed) and placement(unit).starts == "table"
    return is_on_table and spec.main_team(unit).kind != "tank" and spec.starts_dug_in(unit)


def _remarks(name: str, volley: Volley, teams: int, fires: bool) -> Iterator[str]:
    if volley.ranges and not volley.targets:
        yield f"{name}: no team has the target in range and in sight; {ASK_WITH_A_RANGE}"
    elif not fires:
        yield f"{name}: has no direct fire that can hurt the target at this range"
    elif volley.ranges:
        able = [gap for gap in volley.ranges if gap < math.inf]
        span = " to ".join(dict.fromkeys(f"{gap:.1f}" for gap in (min(able), max(able))))
        yield f"{name}: teams with a target, {len(able)} of {len(volley.ranges)}, at range {span}"
        if volley.targets < teams:
            yield f"Hits go round all {teams} teams here, but in a battle only the {volley.targets} in range and sight"


def _default_range(spec: Spec, attack: Attack) -> float:
    """The longest short range at which every team with a weapon can fire."""
    names = (name for unit in attack.attackers for name in spec.teams_of(unit)[0])
    return min([LONG_RANGE, *(spec.teams[name].range for name in names if spec.teams[name].range)])


def _has_cover(team: Team, asked: frozenset[str]) -> bool:
    return team.kind != "tank" and ("dug_in" in asked or (team.shield and "side_armour" not in asked))


def _in_order_of_hits(spec: Spec, target: Fielded, asked: frozenset[str]) -> list[str]:
    def rank(name: str) -> list[int]:
        team = spec.teams[name]
        keys = {
            "named": team.kind != "gun",
            "exposed": _has_cover(team, asked),
            "weak": team.armour and team.armour.front,
        }
        return [keys.get(priority) or 0 for priority in spec.rules.allocation]

    leader_last = spec.teams_of(target)[0][::-1]
    return sorted(leader_last, key=rank)


def _fire_of(
    spec: Spec, unit: Fielded, target: Fielded, gaps: float | tuple[float, ...], asked: frozenset[str]
) -> Iterator[_WeaponDice]:
    """`gaps` is the range, or that of each team."""
    armour = spec.main_team(target).armour
    hit_on, dice = (
        target_numbers.HIT_ON[spec.units[target.type].skill],
        [Counter[tuple[Weapon, bool]]() for _ in range(3)],
    )
    names = spec.teams_of(unit)[0]
    working = names[: len(names) - placement(unit).bailed_out - placement(unit).bogged_down]
    has_moved = "moved" in asked
    is_pinned = ("pinned" in asked or placement(unit).pinned) and spec.teams[names[-1]].kind != "tank"
    for name, gap in zip(working, gaps if isinstance(gaps, tuple) else itertools.repeat(gaps), strict=False):
        fires_main, is_far = False, gap > LONG_RANGE
        for slot, weapon in enumerate(armament(name, spec.teams[name])):
            can_hurt = weapon.anti_tank > min(armour.side, armour.front) if armour else not weapon.no_he
            rolled = min(weapon.moving if has_moved else weapon.halted, weapon.pinned if is_pinned else weapon.halted)
            if gap <= weapon.reach and can_hurt:
                if slot:
                    calibre = weapon._replace(halted=0, moving=0, pinned=0, alone=0)
                    dice[slot][calibre, is_far] += rolled if fires_main else weapon.alone
                else:
                    dice[slot][weapon, is_far] += rolled
                    fires_main = rolled > 0
    for (weapon, is_far), count in itertools.chain(*(each.items() for each in dice)):
        has_rof_penalty = weapon.has_rof_1 and (has_moved or is_pinned)
        needed = target_numbers.score_to_hit(
            hit_on, is_far, "concealed" in asked, "gone_to_ground" in asked, has_rof_penalty
        )
        if count:
            rolled = 2 * count if "doubled" in placement(target).last_turn else count
            yield _WeaponDice(unit.id, weapon, rolled, needed, is_far, asked)


def _kill_chance(fire: _WeaponDice, team: Team) -> float:
    """That one hit destroys a team."""
    weapon, asked = fire.weapon, fire.conditions
    firepower, on_side = chance_of(weapon.firepower), "side_armour" in asked
    if team.armour is None:
        save = target_numbers.score_to_save(team.kind == "gun", "gone_to_ground" in asked, weapon.breakthrough)
        return (1 - chance_of(save)) * (firepower if _has_cover(team, asked) else 1.0)
    armour = (team.armour.side if on_side else team.armour.front) + fire.is_far
    faces = sum(
        target_numbers.armour_effect(die + armour, weapon.anti_tank, True) == Effect.DESTROYED for die in range(1, 7)
    )
    has_schuerzen = on_side and team.schuerzen and weapon.firepower >= target_numbers.SCHUERZEN_FIREPOWER
    return faces / 6 * firepower * (1 - chance_of(target_numbers.SCHUERZEN_SAVE) * has_schuerzen)


def _explanation(fire: _WeaponDice, names: list[str], kills: Chances) -> str:
    rolled = f"{fire.attacker}, {fire.weapon.name}: {'1 die' if fire.dice == 1 else f'{fire.dice} dice'}"
    if fire.needed > 6:
        return f"{rolled}, which would need {fire.needed} and so cannot hit"
    each = ", ".join(f"{name} {chance:.1%}" for name, chance in dict(zip(names, kills, strict=True)).items())
    return f"{rolled} at {fire.needed}+; the chance that a hit destroys its team: {each}"


def _damage(hits: list[Chances], kills: list[Chances], teams: int) -> Chances:
    """Destroyed results, however many fall on one team. The state is which team takes the next hit."""
    by_next = {0: exact.certainly(0)}
    for counts, chances in zip(hits, kills, strict=True):
        parts: dict[int, list[tuple[float, Chances]]] = {}
        for start, damage in by_next.items():
            for count, weight in enumerate(counts):
                team = (start + count) % teams
                parts.setdefault(team, []).append((weight, damage))
                damage = exact.add(damage, np.array([1 - chances[team], chances[team]]))
        by_next = {team: exact.mix(*each) for team, each in parts.items()}
    return exact.mix(*((1.0, damage) for damage in by_next.values()))


def _losses(hits: list[Chances], kills: list[Chances], teams: int) -> Chances:
    """Teams destroyed. Given each weapon's number of hits, the teams survive independently."""
    weights, dealt, survival = np.ones(1), np.zeros(1, np.int64), np.ones((1, teams))
    for counts, chances in zip(hits, kills, strict=True):
        before, added = np.repeat(dealt, len(counts)), np.tile(np.arange(len(counts)), len(dealt))
        wait = (np.arange(teams) - before[:, np.newaxis]) % teams
        taken = (added[:, np.newaxis] - wait + teams - 1) // teams
        survival = np.repeat(survival, len(counts), axis=0) * (1 - chances) ** taken
        weights, dealt = np.outer(weights, counts).ravel(), before + added
    losses = np.zeros((len(weights), teams + 1))
    losses[:, 0] = weights
    for survives in survival.T[:, :, np.newaxis]:
        losses = losses * survives + np.roll(losses, 1, axis=1) * (1 - survives)
    return exact.trimmed(losses.sum(axis=0))
