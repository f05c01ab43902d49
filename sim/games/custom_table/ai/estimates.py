"""What the players expect of each attack, worked out before the battle: mean wounds at full strength, with no aura."""

import functools
import statistics
from typing import NamedTuple

import numpy as np

from sim.combat.damage import mean_damage
from sim.combat.range_bands import TICKS
from sim.combat.volley_grid import VolleyGrid
from sim.dice.tables import Words
from sim.games.custom_table import profile_layout as at
from sim.games.custom_table.enums import MELEE, Flag
from sim.games.custom_table.scenario.attacks import attacks_between, weapons_in
from sim.games.custom_table.scenario.forces import Forces, Troop
from sim.games.custom_table.scenario.profile_tables import profile_words
from sim.games.custom_table.scenario.profiles import Profile

# The words of one kind against another, in ticks. Shooting is taken as two steps: its best, and the rest beyond that.
LEAST, NEAR, FAR, NEAR_WOUNDS, FAR_WOUNDS, COVER_SHARE, UNSEEN_SHARE, MOVED_SHARE = range(8)
CHARGE_WOUNDS, TIRED_CHARGE_WOUNDS, STRIKE_WOUNDS, TIRED_STRIKE_WOUNDS, ESTIMATE_WORDS = range(8, 13)

_AS_GOOD = 0.9  # a longer range counts as the best if it deals this share of the most
_LEAST_WORTH = 0.01  # so that a unit which costs nothing is still a target


class Role(NamedTuple):
    """As `state.Role`."""

    worth_per_wound: float
    pace: float
    advance: float
    charge_reach: float
    firepower: float
    assault: float
    best_range: float


class Estimates:
    def __init__(self, forces: Forces) -> None:
        self._forces = forces
        self.kinds = {kind: number for number, kind in enumerate(dict.fromkeys([*forces.kinds[0], *forces.kinds[1]]))}
        table = np.zeros((len(self.kinds), len(self.kinds), ESTIMATE_WORDS), np.int64)
        for side in range(2):
            ours, theirs = forces.kinds[side], forces.kinds[1 - side]
            places = np.ix_([self.kinds[kind] for kind in ours], [self.kinds[kind] for kind in theirs])
            table[places] = [[_estimate(attacker, target) for target in theirs] for attacker in ours]
        self.words: Words = table.ravel()
        self._table, self._usual = table / TICKS, statistics.fmean(troop.points for troop in forces.troops) or 1.0
        self._enemies = [[self.kinds[troop.profile] for troop in forces.armies[1 - side]] for side in range(2)]
        self._worths = [np.array(list(map(self._worth_per_wound, forces.armies[1 - side]))) for side in range(2)]

    def _worth_per_wound(self, troop: Troop) -> float:
        return max(troop.points / self._usual, _LEAST_WORTH) / (troop.profile.unit.models * troop.profile.unit.wounds)

    def role(self, troop: Troop) -> Role:
        rows, worths = self._table[self.kinds[troop.profile], self._enemies[troop.side]], self._worths[troop.side]
        totals = (worths @ rows / len(worths)).tolist()
        shot, blow = totals[NEAR_WOUNDS], totals[CHARGE_WOUNDS]
        mobility = _mobility(troop.profile, self._forces.most_wounds)
        assault = blow / (blow + shot) if blow and mobility[2] else 0.0
        return Role(self._worth_per_wound(troop), *mobility, shot, assault, float(rows[:, NEAR].max()))

    def in_order_of_deployment(self, numbers: list[int]) -> list[int]:
        """The largest choose first, and those that support others choose last."""

        def rank(number: int) -> tuple[bool, float, float]:
            troop = self._forces.troops[number]
            is_shielded = profile_words(troop.profile, self._forces.most_wounds)[at.SHIELDED]
            return bool(troop.profile.auras or is_shielded), -troop.profile.radius, -troop.points

        return sorted(numbers, key=rank)


@functools.lru_cache(maxsize=4096)
def _mobility(profile: Profile, most_wounds: int) -> tuple[float, float, float]:
    """Its `pace`, `advance` and `charge_reach`."""
    words, pace, advance, reach = profile_words(profile, most_wounds).tolist(), 0.0, 0.0, 0.0
    for number in range(len(profile.rulebook.rules.actions)):
        action = words[at.ACTIONS + number * at.ACTION_WORDS :]
        if action[at.ALLOWED] and not action[at.FALLS_BACK]:
            move, charge = (
                action[key] and words[action[key] + at.MEAN_OPEN] / TICKS for key in (at.MOVE_AT, at.CHARGE_AT)
            )
            pace, advance = max(pace, move), max(advance, move if action[at.WEAPON_SET] else 0.0)
            reach = max(reach, move + charge if charge else 0.0)
    return pace, advance, reach


def _mean(grid: VolleyGrid | None, distance: int, moved: bool = False) -> float:
    if grid is None:
        return 0.0
    band = next(number for number, band in enumerate(grid.bands) if band.far >= distance)
    volley = grid.volley(band, moved, grid.matchup.attackers, grid.matchup.targets)
    return mean_damage(volley, grid.matchup.wounds)[0] if volley else 0.0


@functools.lru_cache(maxsize=16_384)
def _estimate(attacker: Profile, target: Profile) -> list[int]:
    attacks, numbers = attacks_between(attacker, target), [0.0] * ESTIMATE_WORDS
    for place, charged in ((CHARGE_WOUNDS, [Flag.CHARGED]), (STRIKE_WOUNDS, [])):
        numbers[place] = _mean(attacks.grid(MELEE, *charged), 0, bool(charged))
        numbers[place + 1] = _mean(attacks.grid(MELEE, *charged, Flag.ATTACKER_FATIGUED), 0, bool(charged))

    sets = range(1, 1 + len(attacker.rulebook.weapon_sets))
    weapon_set = max(sets, key=lambda each: len(weapons_in(attacker, each)), default=None)
    grid = attacks.grid(weapon_set) if weapon_set else None
    means = {band.far: _mean(grid, band.far) for band in grid.bands} if grid else {}
    if weapon_set and (useful := [far for far, mean in means.items() if mean]):
        near = max(far for far in useful if means[far] >= _AS_GOOD * max(means.values()))
        best, beyond = means[near], [means[far] for far in useful if far > near]
        numbers[LEAST] = max((far for far in means if far < useful[0]), default=0) / TICKS
        numbers[NEAR], numbers[FAR] = near / TICKS, useful[-1] / TICKS
        numbers[NEAR_WOUNDS], numbers[FAR_WOUNDS] = best, statistics.fmean(beyond or [0.0])
        numbers[COVER_SHARE] = _mean(attacks.grid(weapon_set, Flag.COVER), near) / best
        numbers[MOVED_SHARE] = _mean(grid, near, True) / best
        if Flag.UNSEEN in attacker.rulebook.flags:
            numbers[UNSEEN_SHARE] = _mean(attacks.grid(weapon_set, Flag.UNSEEN), near) / best
    return [round(number * TICKS) for number in numbers]
