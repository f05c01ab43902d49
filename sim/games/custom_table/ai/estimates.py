"""What the players expect of each attack, worked out before the battle: mean wounds at full strength, with no aura."""

import functools
import itertools
import operator
import statistics
from array import array
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.combat.damage import mean_damage
from sim.combat.keywords import Keyword
from sim.combat.range_bands import TICKS
from sim.combat.volley_grid import VolleyGrid
from sim.dice.tables import CERTAIN, Words
from sim.games.custom_table import profile_layout as at
from sim.games.custom_table.enums import MELEE, Flag
from sim.games.custom_table.scenario.attacks import attacks_between, weapons_in
from sim.games.custom_table.scenario.forces import Forces, Troop, under_auras
from sim.games.custom_table.scenario.profile_tables import profile_words
from sim.games.custom_table.scenario.profiles import Profile
from sim.simd import LANES

# One unit's attacks on another. Shooting is taken as two steps: its best, and the rest beyond that.
LEAST, NEAR, FAR, NEAR_WOUNDS, FAR_WOUNDS, COVER_SHARE, UNSEEN_SHARE, MOVED_SHARE = range(8)
CHARGE_WOUNDS, TIRED_CHARGE_WOUNDS, STRIKE_WOUNDS, TIRED_STRIKE_WOUNDS, THEIRS = range(8, 13)
KEYS = 2 * THEIRS
"""A unit has these for each enemy: its own attacks, and from THEIRS on the enemy's. A key holds eight enemies."""

_AS_GOOD = 0.9  # a longer range counts as the best if it deals this share of the most
_LEAST_WORTH = 0.01  # so that a unit which costs nothing is still a target
_LEAST_WOUNDS = 0.01
_UNSEEN_GAIN = 0.1  # what an aura is taken to add besides wounds dealt and spared, such as morale or a longer move


class Role(NamedTuple):
    """As `state.Role`."""

    worth_per_wound: float
    pace: float
    advance: float
    charge_reach: float
    firepower: float
    attack: float
    assault: float
    longest_range: float
    wounds_taken: float
    aura_gain: float
    fail_chance: float
    tests_at: float
    flees_at: float
    routs_at: float
    melee_edge: float


class Estimates:
    """`words` has the keys of each unit for each enemy, and `roles` has, by side, the role of each kind."""

    def __init__(self, forces: Forces) -> None:
        first, second = forces.profiles
        attacks = _attacks(first, second), _attacks(second, first)
        self.width = LANES * -(-max(len(first), len(second)) // LANES)
        table = np.zeros((len(forces.troops), self.width, KEYS), np.float32)
        blocks = table[: len(first), : len(second)], table[len(first) :, : len(first)]
        for side, block in enumerate(blocks):
            block[..., :THEIRS], block[..., THEIRS:] = attacks[side], attacks[1 - side].swapaxes(0, 1)
        self.words: Words = table.reshape(-1, LANES, KEYS).swapaxes(1, 2).ravel().view(np.int64)
        usual = statistics.fmean([troop.points for troop in forces.troops]) or 1.0
        worths = [[_worth_per_wound(troop, usual) for troop in army] for army in forces.armies]
        self.roles = [_roles(forces, side, attacks, worths) for side in range(2)]


def _attacks(ours: list[Profile], theirs: list[Profile]) -> NDArray[np.float64]:
    """By attacker, target and key."""
    numbers = b"".join(itertools.starmap(_estimate, itertools.product(ours, theirs)))
    return np.frombuffer(numbers).reshape(len(ours), len(theirs), THEIRS)


def _worth_per_wound(troop: Troop, usual_points: float) -> float:
    unit = troop.profile.unit
    return max(troop.points / usual_points, _LEAST_WORTH) / (unit.models * unit.wounds)


def _roles(
    forces: Forces, side: int, attacks: Sequence[NDArray[np.float64]], worths: list[list[float]]
) -> dict[Profile, Role]:
    ours, theirs, roles = attacks[side], attacks[1 - side], {}
    shares = np.array(worths[1 - side]) / len(theirs)
    wounds_taken = np.maximum(theirs[..., NEAR_WOUNDS], theirs[..., CHARGE_WOUNDS]).sum(axis=0) / len(theirs)
    facts = ours[..., NEAR_WOUNDS] @ shares, ours[..., CHARGE_WOUNDS] @ shares, ours[..., FAR].max(axis=1), wounds_taken
    by_unit = zip(worths[side], *[each.tolist() for each in facts], strict=True)
    by_kind = dict(zip(forces.profiles[side], by_unit, strict=True))
    for profile, (worth, shot, blow, longest_range, taken) in by_kind.items():
        mobility, morale = _mobility(profile, forces.most_wounds), _morale(profile, forces.most_wounds)
        blow *= mobility[2] > 0
        fighting = shot, max(shot, blow), blow and blow / (blow + shot), longest_range, max(taken, _LEAST_WOUNDS)
        aura_gain = _aura_gain(profile, forces.auras(side), forces.kinds[1 - side])
        roles[profile] = Role(worth, *mobility, *fighting, aura_gain, *morale)
    return roles


def _aura_gain(plain: Profile, auras: tuple[Keyword, ...], enemies: list[Profile]) -> float:
    if not auras or (helped := under_auras(plain, auras)[-1]).whole is plain:
        return 0.0
    dealt, taken = _wounds([plain], enemies), _wounds(enemies, [plain])
    gain = _wounds([helped.attacker], enemies) / dealt + taken / _wounds(enemies, [helped.target]) - 2
    return min(max(gain, 0.0) + _UNSEEN_GAIN, 1.0)


@functools.lru_cache(maxsize=4096)
def deployment_rank(troop: Troop, most_wounds: int) -> tuple[bool, float, float]:
    """The largest choose their places first, and those that support others choose last."""
    is_shielded = profile_words(troop.profile, most_wounds)[at.SHIELDED]
    return bool(troop.profile.auras or is_shielded), -troop.profile.radius, -troop.points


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


@functools.lru_cache(maxsize=4096)
def _morale(profile: Profile, most_wounds: int) -> tuple[float, float, float, float, float]:
    """Its `fail_chance`, `tests_at`, `flees_at`, `routs_at` and `melee_edge`. It is taken to have just lost one."""
    words, unit = profile_words(profile, most_wounds).tolist(), profile.unit

    def entry(grid: int, *cell: int) -> int:
        strides = words[words[grid] : words[grid] + at.GRID_ENTRIES]
        return int(words[words[grid] + at.GRID_ENTRIES + sum(map(operator.mul, cell, strides))])

    edge = entry(at.RESULT_AT, False, unit.models, 0) / TICKS
    levels, wounds = (unit.models, unit.wounds) if unit.models > 1 else (unit.wounds, 1)
    cases = itertools.product((False, True), range(1, levels + 1)) if words[at.MORALE_AT] else ()
    entries = {(melee, left * wounds): entry(at.MORALE_AT, melee, left, left < levels) for melee, left in cases}
    tests = {case: failing for case, failing in entries.items() if failing > 0}
    chance = statistics.fmean(tests.values() or [0]) / CERTAIN * (1 - words[at.SECOND_CHANCE] / CERTAIN)
    tested = [left for melee, left in tests if not melee]
    flees, routs = ([left for (melee, left), test in tests.items() if melee == lost and test & 1] for lost in (0, 1))
    return chance, max(tested, default=0), max(flees, default=0), max(routs, default=0), edge


def _wounds(attackers: list[Profile], targets: list[Profile]) -> float:
    """Of a shot and a charge by each at each."""
    return sum(itertools.starmap(_shot_and_charge, itertools.product(attackers, targets))) + _LEAST_WOUNDS


@functools.lru_cache(maxsize=65_536)
def _shot_and_charge(attacker: Profile, target: Profile) -> float:
    numbers = _estimate(attacker, target)
    return numbers[NEAR_WOUNDS] + numbers[CHARGE_WOUNDS]


def _mean(grid: VolleyGrid | None, distance: int, moved: bool = False) -> float:
    if grid is None:
        return 0.0
    band = next(number for number, band in enumerate(grid.bands) if band.far >= distance)
    volley = grid.volley(band, moved, grid.matchup.attackers, grid.matchup.targets)
    return mean_damage(volley, grid.matchup.wounds)[0] if volley else 0.0


@functools.lru_cache(maxsize=65_536)
def _estimate(attacker: Profile, target: Profile) -> "array[float]":
    attacks, numbers = attacks_between(attacker, target), array("d", [0.0] * THEIRS)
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
    return numbers
