"""One profile's attacks on another: a grid of volleys for each set of weapons and each set of flags."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass

from sim.combat.expressions import Expression
from sim.combat.matchups import Matchup, matchup_between
from sim.combat.procedure import RuleError, value_at
from sim.combat.schema import Unit, Weapon
from sim.combat.volley_grid import VolleyGrid, volley_grid
from sim.errors import KeyPath
from sim.games.custom_table.enums import FLAG_NAMES, MELEE, Flag
from sim.games.custom_table.scenario.profiles import Profile, Rulebook

NO_GRID = -1
_CONDITIONS = Flag.COVER, Flag.UNSEEN, Flag.CHARGED


@dataclass(frozen=True, eq=False)
class Attacks:
    grids: tuple[VolleyGrid, ...]  # those that differ
    index: tuple[int, ...]  # by set of weapons and then by flags, as `flag_strides` has it: a grid, or NO_GRID
    rulebook: Rulebook

    def grid(self, weapon_set: int, *flags: Flag) -> VolleyGrid | None:
        strides = flag_strides(self.rulebook)
        number = self.index[(weapon_set << len(self.rulebook.flags)) + sum(strides[flag] for flag in flags)]
        return None if number == NO_GRID else self.grids[number]


def flag_strides(rulebook: Rulebook) -> list[int]:
    """What each flag adds to a place in `Attacks.index`. One that nothing reads adds 0."""
    return [1 << rulebook.flags.index(flag) if flag in rulebook.flags else 0 for flag in Flag]


@functools.lru_cache(maxsize=65_536)
def attacks_between(attacker: Profile, target: Profile) -> Attacks:
    """Raises `RuleError` if a rule has no answer in any of them."""
    rulebook = attacker.rulebook

    @functools.cache
    def grid_for(weapon_set: int, flags: frozenset[Flag]) -> VolleyGrid | None:
        matchup = matchup_in(attacker, target, weapon_set, flags)
        ranges = (0, 0) if weapon_set == MELEE else (1, rulebook.longest_range)
        return volley_grid(matchup, *ranges, True) if matchup.weapons else None

    every = [grid_for(*situation) for situation in _situations(rulebook)]
    grids = tuple(dict.fromkeys(filter(None, every)))
    return Attacks(grids, tuple(grids.index(grid) if grid else NO_GRID for grid in every), rulebook)


def _situations(rulebook: Rulebook) -> Iterator[tuple[int, frozenset[Flag]]]:
    """In the order of `Attacks.index`. No shot has charged, and no blow is unseen."""
    for weapon_set in range(1 + len(rulebook.weapon_sets)):
        impossible = Flag.UNSEEN if weapon_set == MELEE else Flag.CHARGED
        for bits in range(1 << len(rulebook.flags)):
            yield weapon_set, frozenset(flag for at, flag in enumerate(rulebook.flags) if bits >> at & 1) - {impossible}


def matchup_in(attacker: Profile, target: Profile, weapon_set: int, flags: frozenset[Flag]) -> Matchup:
    ours = as_attacker(attacker, weapon_set, flags - {Flag.COVER, Flag.CHARGED, Flag.TARGET_SHAKEN})
    theirs = as_target(target, Flag.TARGET_SHAKEN in flags)
    conditions = target.conditions.union(FLAG_NAMES[flag] for flag in _CONDITIONS if flag in flags)
    conditions |= {"melee"} if weapon_set == MELEE else set()
    return matchup_between(attacker.rulebook.procedure, (ours, attacker.name), (theirs, target.name), conditions)


@functools.lru_cache(maxsize=16_384)
def as_attacker(profile: Profile, weapon_set: int, flags: frozenset[Flag]) -> Unit:
    """The unit with just the weapons that it may use, and with its state as values that expressions can read."""
    names = weapons_in(profile, weapon_set)
    if Flag.UNSEEN in flags:
        needs_sight = profile.rulebook.rules.needs_sight
        names = [name for name in names if not _holds(profile, name, needs_sight, ("rules", "needs_sight"))]
    state = {"shaken": Flag.ATTACKER_SHAKEN in flags, "fatigued": Flag.ATTACKER_FATIGUED in flags}
    return profile.unit.model_copy(update={"weapons": {name: profile.unit.weapons[name] for name in names}, **state})


@functools.lru_cache(maxsize=4096)
def as_target(profile: Profile, is_shaken: bool) -> Unit:
    return profile.unit.model_copy(update={"shaken": is_shaken})


def carried(profile: Profile) -> dict[str, Weapon]:
    return {name: weapon for name, weapon in profile.unit.weapons.items() if weapon.carriers(profile.unit.models)}


def weapons_in(profile: Profile, weapon_set: int) -> list[str]:
    if weapon_set == MELEE:
        return [name for name, weapon in carried(profile).items() if weapon.range == 0]
    shoot, action = list(profile.rulebook.weapon_sets.items())[weapon_set - 1]
    ranged = (name for name, weapon in carried(profile).items() if weapon.range != 0)
    return [name for name in ranged if _holds(profile, name, shoot, ("rules", "actions", action, "shoot"))]


def _holds(profile: Profile, weapon: str, formula: Expression, path: KeyPath) -> bool:
    try:
        return bool(value_at(formula, path, profile.names(formula, weapon)))
    except RuleError as error:
        error.weapon = weapon
        raise
