"""Warnings for what is valid but does nothing: a key that can have no effect, and a unit that cannot attack."""

import functools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sim.combat.morale import can_flee
from sim.combat.name_checks import names_read
from sim.combat.no_effect_warnings import keys_with_no_effect
from sim.combat.range_bands import ticks
from sim.combat.volley_grid import VolleyGrid
from sim.errors import KeyPath, Problem, shown
from sim.games.custom.scenario.forces import Forces, Grids, UnitKind, initiative_chance
from sim.games.custom.scenario.schema import Rules
from sim.words import listed

_MAX_NAMED = 20


class _Reach(NamedTuple):
    """Of one kind of unit against another."""

    is_in_range: bool  # whether any weapon comes into range
    hurts_at: int | None  # the longest range at which one can hurt


class Warnings:
    """For alike scenarios that have no errors."""

    def __init__(self, forces: Forces) -> None:
        spec, self._forces = forces.spec, forces
        self._can_flee = functools.partial(can_flee, spec)
        self._keys = [Problem(*found, warning=True) for found in (*_rule_keys(forces), *_side_keys(forces))]
        moves = _moves(forces)
        self._can_close = [bool(moves[ours] + moves[theirs]) for ours, theirs in forces.pairings]
        self._unable: dict[tuple[_Reach, ...], list[Problem]] = {}

    def given(self, grids: Grids) -> list[Problem]:
        """Those of the scenario that has these grids."""
        in_dice = keys_with_no_effect(self._forces.spec, grids.values(), self._can_flee)
        if (reaches := tuple(map(_reach_of, grids.values(), self._can_close))) not in self._unable:
            self._unable[reaches] = [
                Problem(("units",), f"{_named(names)} cannot attack, having {reason}", warning=True)
                for reason, names in _unable_to_attack(self._forces, reaches).items()
            ]
        return [*[Problem(*found, warning=True) for found in in_dice], *self._keys, *self._unable[reaches]]


def _rule_keys(forces: Forces) -> Iterator[tuple[KeyPath, str]]:
    spec, rules = forces.spec, forces.spec.rules
    if rules.strikes != "initiative" and rules.initiative_die != Rules.model_fields["initiative_die"].default:
        yield ("rules", "initiative_die"), 'has no effect unless rules.strikes = "initiative"'
    movers = [] if rules.distance else [name for name, unit in spec.units.items() if unit.move]
    if movers and not any(name.endswith(".move") for name in names_read(spec)):
        yield ("rules", "distance"), f"is 0, so move has no effect for {_named(movers)}"


def _side_keys(forces: Forces) -> Iterator[tuple[KeyPath, str]]:
    spec = forces.spec
    for index, (name, side) in enumerate(spec.sides.items()):
        ours = [spec.units[unit.type] for unit in forces.units if unit.side == index]
        if spec.rules.strikes != "initiative":
            for key in ("initiative", "rerolls"):
                if getattr(side, key):
                    yield ("sides", name, key), 'has no effect unless rules.strikes = "initiative"'
        elif side.rerolls and initiative_chance(spec) in (0, 1):
            yield ("sides", name, "rerolls"), "has no effect, since one side wins every roll for the initiative"
        if side.tactics.stance == "advance" and not (spec.rules.distance and any(unit.move for unit in ours)):
            reason = "none of the side's units has a move" if spec.rules.distance else "rules.distance = 0"
            yield ("sides", name, "tactics", "stance"), f"has no effect, since {reason}"
        if side.tactics.target != "best" and len(forces.units) - len(ours) == 1:
            yield ("sides", name, "tactics", "target"), "has no effect, since the enemy has only one unit"


def _unable_to_attack(forces: Forces, reaches: Sequence[_Reach]) -> dict[str, list[str]]:
    """Units by the reason. Of those that are not fielded, only the weapons are judged, and bases are left out."""
    spec, obstacles = forces.spec, _obstacles(forces, reaches)
    unable, bases = defaultdict(list), {unit.base for unit in spec.units.values()} - {k.type for k in forces.kinds}
    for name, unit in spec.units.items():
        carried = [weapon for weapon in unit.weapons.values() if weapon.count != 0]
        if all(weapon.attacks.text == "0" and not spec.rules.attacks for weapon in carried):
            if name not in bases:
                unable["no attacks" if carried else "no weapon"].append(name)
        elif name in obstacles:
            unable[obstacles[name]].append(name)
    return unable


def _moves(forces: Forces) -> dict[UnitKind, int]:
    """How far each kind can move in the whole battle."""
    spec = forces.spec
    turns = spec.rules.turns - spec.rules.start_turn + 1
    return {kind: turns * ticks(spec.units[kind.type].move) * forces.may_move(kind) for kind in forces.kinds}


def _obstacles(forces: Forces, reaches: Sequence[_Reach]) -> dict[str, str]:
    """What keeps each fielded type of unit from hurting the enemy, for those that never can."""
    spec, kinds, moves = forces.spec, forces.kinds, _moves(forces)
    in_range, can_hurt, sides_in_time = set(), set(), set()
    for (ours, theirs), (is_in_range, hurts_at) in zip(forces.pairings, reaches, strict=True):
        if is_in_range:
            in_range.add(ours)
        if hurts_at is not None:
            can_hurt.add(ours)
            if hurts_at >= forces.far - moves[ours] - moves[theirs]:
                sides_in_time.add(ours.side)

    # To stay out of range is a tactic, and no fault unless it leaves nobody able to attack.
    holding = [kind for kind in kinds if forces.far and spec.units[kind.type].move and not moves[kind]]
    obstacles = {}
    for kind in kinds:
        if sides_in_time and any(other == kind or other.side != kind.side for other in holding):
            continue
        if kind not in in_range:
            obstacles[kind.type] = "no weapon that can come into range of an enemy"
        elif kind not in can_hurt:
            obstacles[kind.type] = "no weapon that can hurt any enemy"
        elif kind.side not in sides_in_time:  # one slow unit may well miss a short battle, but not a whole side
            obstacles[kind.type] = "too few turns to come into range of an enemy"
    return obstacles


@functools.lru_cache(maxsize=16_384)
def _reach_of(grid: VolleyGrid, can_close: bool) -> _Reach:
    bands = [band for band in (grid.bands if can_close else grid.bands[-1:]) if band.volleys]
    hurting = (band.far for band in bands if any(shot.can_hurt for volley in band.volleys for shot, _ in volley))
    return _Reach(bool(bands), max(hurting, default=None))


def _named(names: Sequence[str]) -> str:
    rest = len(names) - _MAX_NAMED
    return listed([*map(shown, names[:_MAX_NAMED]), *[f"{rest:,} more"] * (rest > 0)])
