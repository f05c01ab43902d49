"""The exact result of one volley of direct fire. It shares its rulings with the battles."""

import itertools
import math
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sim.dice import exact
from sim.dice.exact import Chances
from sim.engine.game import Attack, Odds
from sim.engine.scenario import Fielded
from sim.errors import InputError
from sim.games.flames_of_war import rulings
from sim.games.flames_of_war.roster import Team, Weapon, armament
from sim.games.flames_of_war.rulings import LONG_RANGE, chance_of
from sim.games.flames_of_war.scenario import Spec, placement
from sim.games.flames_of_war.terms import Effect

CONDITIONS = {
    "moved": "The attacker has moved",
    "pinned": "The attacker is pinned down",
    "concealed": "The target is concealed, as infantry is that has not moved",
    "gone_to_ground": "The target has neither moved nor fired",
    "dug_in": "The target has bulletproof cover. A foxhole also conceals, so name that too",
    "side_armour": "The shots come from the side, where gun shields do not help either",
}
_MOST_CASES = 2_000_000


class _Fire(NamedTuple):
    """The dice of one type of weapon."""

    attacker: str
    weapon: Weapon
    dice: int
    needed: int


def odds(spec: Spec, attack: Attack) -> Odds:
    """Platoons that attack together make one volley, whose hits are dealt round the target's teams in turn."""
    asked = attack.conditions | ({"dug_in", "concealed"} if placement(attack.target).dug_in else set())
    gap = _usual_range(spec, attack) if attack.range is None else attack.range
    names = _in_order_of_hits(spec, attack.target, asked)
    teams = [spec.teams[name] for name in names]
    fire = [each for unit in attack.attackers for each in _fire_of(spec, unit, attack.target, gap, asked)]
    if math.prod(each.dice + 1 for each in fire) * len(teams) > _MOST_CASES:
        raise InputError("these are too many kinds of weapon to work out at once; name fewer attackers")
    hits = [exact.repeat(np.array([1 - chance_of(each.needed), chance_of(each.needed)]), each.dice) for each in fire]
    kills = [np.array([_kill_chance(each.weapon, team, gap, asked) for team in teams]) for each in fire]
    workings = [_working(each, names, chances) for each, chances in zip(fire, kills, strict=True)]
    silent = [unit.id for unit in attack.attackers if all(each.attacker != unit.id for each in fire)]
    workings += [f"{name}: has no direct fire that can hurt the target at this range" for name in silent]
    damage, losses = _damage(hits, kills, len(teams)), _losses(hits, kills, len(teams))
    return Odds(damage, losses, len(teams), gap, frozenset(asked), tuple(workings))


def _usual_range(spec: Spec, attack: Attack) -> float:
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


def _fire_of(spec: Spec, unit: Fielded, target: Fielded, gap: float, asked: frozenset[str]) -> Iterator[_Fire]:
    armour = spec.teams[spec.teams_of(target)[0][-1]].armour
    hit_on, dice = rulings.HIT_ON[spec.units[target.type].skill], [Counter[Weapon]() for _ in range(3)]
    names = spec.teams_of(unit)[0]
    has_moved = "moved" in asked
    is_pinned = ("pinned" in asked or placement(unit).pinned) and spec.teams[names[-1]].kind != "tank"
    for name in names:
        fires_main = False
        for slot, weapon in enumerate(armament(name, spec.teams[name])):
            can_hurt = weapon.anti_tank > min(armour.side, armour.front) if armour else not weapon.no_he
            rolled = min(weapon.moving if has_moved else weapon.halted, weapon.pinned if is_pinned else weapon.halted)
            if gap <= weapon.reach and can_hurt:
                if slot:
                    calibre = weapon._replace(halted=0, moving=0, pinned=0, alone=0)
                    dice[slot][calibre] += rolled if fires_main else weapon.alone
                else:
                    dice[slot][weapon], fires_main = dice[slot][weapon] + rolled, rolled > 0
    for weapon, count in itertools.chain(*(each.items() for each in dice)):
        is_hasty = weapon.is_slow and (has_moved or is_pinned)
        needed = rulings.score_to_hit(
            hit_on, gap > LONG_RANGE, "concealed" in asked, "gone_to_ground" in asked, is_hasty
        )
        if count:
            yield _Fire(unit.id, weapon, count, needed)


def _kill_chance(weapon: Weapon, team: Team, gap: float, asked: frozenset[str]) -> float:
    """That one hit destroys a team."""
    firepower, on_side = chance_of(weapon.firepower), "side_armour" in asked
    if team.armour is None:
        save = rulings.score_to_save(team.kind == "gun", "gone_to_ground" in asked, weapon.breakthrough)
        return (1 - chance_of(save)) * (firepower if _has_cover(team, asked) else 1.0)
    armour = (team.armour.side if on_side else team.armour.front) + (gap > LONG_RANGE)
    faces = sum(rulings.armour_effect(die + armour, weapon.anti_tank, True) == Effect.DESTROYED for die in range(1, 7))
    has_skirts = on_side and team.schuerzen and weapon.firepower >= rulings.SCHUERZEN_FIREPOWER
    return faces / 6 * firepower * (1 - chance_of(rulings.SCHUERZEN_SAVE) * has_skirts)


def _working(fire: _Fire, names: list[str], kills: Chances) -> str:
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
    """Teams destroyed. Given each weapon's number of hits, they live or die independently."""
    weights, dealt, lives = np.ones(1), np.zeros(1, np.int64), np.ones((1, teams))
    for counts, chances in zip(hits, kills, strict=True):
        before, added = np.repeat(dealt, len(counts)), np.tile(np.arange(len(counts)), len(dealt))
        wait = (np.arange(teams) - before[:, np.newaxis]) % teams
        taken = (added[:, np.newaxis] - wait + teams - 1) // teams
        lives = np.repeat(lives, len(counts), axis=0) * (1 - chances) ** taken
        weights, dealt = np.outer(weights, counts).ravel(), before + added
    losses = np.zeros((len(weights), teams + 1))
    losses[:, 0] = weights
    for life in lives.T[:, :, np.newaxis]:
        losses = losses * life + np.roll(losses, 1, axis=1) * (1 - life)
    return exact.trimmed(losses.sum(axis=0))
