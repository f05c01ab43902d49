"""From a checked scenario to the state and tables that the kernels start from."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

from sim.combat.armies import dice_key, points_of
from sim.combat.directory import Directory
from sim.combat.matchup_cache import shared_matchup
from sim.combat.morale import flight_chances
from sim.combat.range_bands import ticks
from sim.combat.volley_grid import VolleyGrid, volley_grid
from sim.dice.tables import threshold
from sim.engine.match import Match
from sim.engine.scenario import MAX_UNITS, Fielded
from sim.engine.tallies import UnitEntry
from sim.engine.weights import packed_weights
from sim.games.custom import duel, state
from sim.games.custom.enums import Stance, Targeting
from sim.games.custom.rules.morale import morale_table
from sim.games.custom.scenario.forces import initiative_chance, is_holding, is_moving, tally_schema
from sim.games.custom.scenario.position import apply_position
from sim.games.custom.scenario.schema import Side, Spec
from sim.games.custom.state import Battle
from sim.games.custom.turn import play_trials
from sim.jit import as_numpy, dtype_of, fill, new, pack, pack_ints


class Kind(NamedTuple):
    """All that a unit's tables depend on, under one scenario's rules."""

    type: str
    conditions: frozenset[str]
    range_changes: bool
    moves: bool


class _Troop(NamedTuple):
    """A fielded unit, as far as it does not depend on the rest of its army."""

    record: bytes  # its `share_per_model` is still in points
    entry: UnitEntry
    kind: int
    points: float


def prepare(spec: Spec) -> Match[Battle]:
    kinds = sum([sum(map(bool, side.army.values())) + len(side.units) for side in spec.sides.values()])
    return Builder(Directory(kinds)).match(spec)


class Builder:
    """Builds the matches of scenarios that differ only in their sides. It makes each record and each table once."""

    def __init__(self, directory: Directory[Kind]) -> None:
        self.directory = directory
        self._troops: dict[object, dict[Fielded, _Troop]] = {}

    def match(self, spec: Spec) -> Match[Battle]:
        """Raises `RuleError` if a rule has no answer for two of its units."""
        directory, sides, moving = self.directory, list(spec.sides.values()), is_moving(spec)
        first, second = self._armies(spec, sides, moving)
        records, entries, kinds, points = zip(*first, *second, strict=True)
        split, start, weights = len(first), new(Battle), packed_weights(spec)
        opposed = set(kinds[:split]), set(kinds[split:])
        directory.add(*opposed, functools.partial(_grid, spec))
        models = [entry.models for entry in entries]
        fill(start, "settings", _settings(spec, directory, kinds, moving, directory.all_in_range(*opposed)))
        fill(start, "sides", _side(sides[0], 0, models[:split]) + _side(sides[1], split, models[split:]))
        fill(start, "units", b"".join(records))
        fill(start, "weights", weights)
        totals = [sum(points[:split]) or 1.0] * split + [sum(points[split:]) or 1.0] * (len(kinds) - split)
        as_numpy(start)["units"]["share_per_model"][0, : len(kinds)] /= totals
        unused = (2 * MAX_UNITS - len(kinds)) * dtype_of(state.Unit).itemsize
        schema = tally_schema(spec, entries)
        apply_position(spec, start)
        return Match(play_trials, spec, schema, start, directory.shelf.words(), unused, len(weights))

    def _armies(self, spec: Spec, sides: Sequence[Side], moving: bool) -> tuple[list[_Troop], list[_Troop]]:
        known = self._troops.setdefault((moving, *[(is_holding(side), *side.conditions) for side in sides]), {})
        fielded, armies = list(spec.fielded()), (list[_Troop](), list[_Troop]())
        for unit in fielded:
            if unit.placed or (troop := known.get(unit)) is None:
                troop = self._troop(spec, unit, points_of(spec, unit.type, fielded), moving)
                if not unit.placed and spec.units[unit.type].points is not None:
                    known[unit] = troop
            armies[unit.side].append(troop)
        return armies

    def _troop(self, spec: Spec, fielded: Fielded, points: float, moving: bool) -> _Troop:
        unit, models, wounds = spec.units[fielded.type], spec.models_at_start(fielded), spec.wounds_at_start(fielded)
        moves = moving and unit.move > 0 and not is_holding(spec.sides[spec.side_names[fielded.side]])
        kind = self.directory.number(Kind(fielded.type, spec.conditions_on(fielded), moving, moves))
        flight = flight_chances(spec, fielded.type)
        morale_at = 0 if flight is None else self.directory.shelf.put(morale_table(flight))
        entry = UnitEntry(fielded.side, fielded.id, fielded.type, models)
        return _packed_troop(entry, kind, points, wounds, unit.models, unit.wounds, unit.move, morale_at)


@functools.lru_cache(maxsize=4096)
def _packed_troop(
    entry: UnitEntry, kind: int, points: float, wounds_left: int, models: int, wounds: int, move: float, morale_at: int
) -> _Troop:
    """`models` are those of a fresh unit, and `wounds` those of each."""
    record = pack(
        state.Unit,
        side=entry.side,
        kind=kind,
        dice_key=dice_key(entry.side, entry.id),
        full_models=models,
        start_models=entry.models,
        wounds=wounds,
        morale_at=morale_at,
        move=ticks(move),
        points_per_wound=points / (models * wounds),
        share_per_model=points / models,
        models_left=entry.models,
        wounds_left=wounds_left,
        hurt=entry.models * wounds - wounds_left,
        models_at_turn_start=entry.models,
    )
    return _Troop(record, entry, kind, points)


def _grid(spec: Spec, attacker: Kind, target: Kind) -> VolleyGrid:
    matchup = shared_matchup(spec, attacker.type, target.type, target.conditions)
    far = ticks(spec.rules.distance)
    return volley_grid(matchup, 0 if attacker.range_changes else far, far, attacker.moves)


def _settings(spec: Spec, directory: Directory[Kind], kinds: Sequence[int], moving: bool, all_in_range: bool) -> bytes:
    rules, grids = spec.rules, directory.grids
    by_initiative = rules.strikes == "initiative"
    is_plain = all_in_range and len(kinds) == 2 and not (by_initiative or rules.morale or moving)
    return pack(
        state.Settings,
        first_turn=rules.start_turn,
        last_turn=rules.turns,
        decide_by_losses=rules.at_limit == "losses",
        by_initiative=by_initiative,
        initiative_threshold=threshold(initiative_chance(spec)) if by_initiative else 0,
        has_morale=rules.morale is not None,
        distance=ticks(rules.distance),
        moving=moving,
        all_in_range=all_in_range,
        kinds=directory.size,
        unit_count=len(kinds),
        is_duel=is_plain and _fits_duel_path(grids[kinds[0]][kinds[1]]) and _fits_duel_path(grids[kinds[1]][kinds[0]]),
    )


def _fits_duel_path(grid: VolleyGrid) -> bool:
    ignores_target = grid.shape[2] == grid.hurt_states == 1
    return ignores_target and grid.matchup.targets * grid.matchup.wounds < duel.LEVELS


def _side(given: Side, first: int, models: Sequence[int]) -> bytes:
    return _packed_side(given.tactics.stance, given.tactics.target, given.rerolls, first, len(models), sum(models))


@functools.lru_cache(maxsize=4096)
def _packed_side(stance: str, targeting: str, rerolls: int, first: int, units: int, models: int) -> bytes:
    return pack(
        state.Side,
        default_stance=Stance[stance.upper()],
        default_targeting=Targeting[targeting.upper()],
        rerolls=rerolls,
        survivors=models,
        standing=units,
        standing_units=pack_ints(range(first, first + units)),
    )
