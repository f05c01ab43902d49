"""From a checked scenario to the state and tables that the kernels start from."""

import functools
import itertools
from typing import NamedTuple, cast

from sim.combat.armies import dice_key, points_of
from sim.combat.directory import Directory, is_always_in_range
from sim.combat.matchup_cache import shared_matchup
from sim.combat.morale import flight_chances
from sim.combat.range_bands import ticks
from sim.combat.volley_grid import VolleyGrid, volley_grid
from sim.dice.tables import threshold
from sim.engine.fielding import Pairing, Troops
from sim.engine.match import Match
from sim.engine.packing import Packer, packer, state_of
from sim.engine.scenario import MAX_UNITS, Fielded
from sim.engine.tallies import UnitEntry
from sim.engine.weights import packed_weights
from sim.games.custom import duel, state
from sim.games.custom.enums import Stance, Targeting
from sim.games.custom.rules.morale import morale_table
from sim.games.custom.scenario.alike import shared_if_alike
from sim.games.custom.scenario.forces import initiative_chance, is_holding, is_moving, tally_schema
from sim.games.custom.scenario.position import apply_position
from sim.games.custom.scenario.schema import Spec
from sim.games.custom.state import Battle
from sim.games.custom.turn import play_trials
from sim.jit import Array, as_numpy, dtype_of, pack, pack_ints

_UNIT_BYTES = dtype_of(state.Unit).itemsize


class Kind(NamedTuple):
    """All that a unit's tables depend on, under one scenario's rules."""

    type: str
    conditions: frozenset[str]
    range_changes: bool
    moves: bool


class _Troop(NamedTuple):
    """A fielded unit, as far as it does not depend on the rest of its army."""

    record: bytes  # without its `share_per_model`
    entry: UnitEntry
    kind: int
    points: float
    points_per_model: float


Armies = tuple[list[_Troop], list[_Troop]]


def prepare(spec: Spec) -> Match[Battle]:
    return _template_of(spec).match(spec)


class _Template:
    """The match of alike scenarios, all but the tables of their volleys."""

    def __init__(self, spec: Spec) -> None:
        kinds = sum([sum(map(bool, side.army.values())) + len(side.units) for side in spec.sides.values()])
        self._directory = Directory[Kind](kinds)
        builder = Builder(spec, self._directory, is_moving(spec))
        first, second = _kinds(armies := builder.armies(Pairing.of(spec)))
        self._pairs = [*itertools.product(first, second), *itertools.product(second, first)]
        self._match = functools.cache(functools.partial(builder.match_of, armies))

    def match(self, spec: Spec) -> Match[Battle]:
        kinds = self._directory.kinds
        grids = {(ours, theirs): _grid(spec, kinds[ours], kinds[theirs]) for ours, theirs in self._pairs}
        in_range, fits_duel = all(map(is_always_in_range, grids.values())), all(map(_fits_duel_path, grids.values()))
        return self._match(in_range, fits_duel).with_words(self._directory.words_with(grids))


_template_of = shared_if_alike(_Template)


class Builder:
    """Builds the matches of scenarios that differ only in their armies. It makes each record and each table once."""

    def __init__(self, spec: Spec, directory: Directory[Kind], moving: bool) -> None:
        self._spec, self._directory, self._moving = spec, directory, moving
        self._troops: Troops[_Troop | None] = Troops()
        self._weights = packed_weights(spec)
        self._grid = functools.partial(_grid, spec)
        self._settings = _settings(spec, directory.size, moving)
        self._sides = [_side(side.tactics.stance, side.tactics.target, side.rerolls) for side in spec.sides.values()]
        self._may_be_duel = not (spec.rules.strikes == "initiative" or spec.rules.morale or moving)
        self._alike: dict[tuple[int, int], Match[Battle]] = {}  # by the units, and the most models of an army

    def match(self, pairing: Pairing[Spec]) -> Match[Battle]:
        """Raises `RuleError` if a rule has no answer for two of its units.

        It shares a schema, with room to spare, with those of as many units.
        """
        directory, armies = self._directory, self.armies(pairing)
        first, second = _kinds(armies)
        directory.add(first, second, self._grid)
        pairs = [(*first, *second), (*second, *first)] if len(first) == len(second) == 1 else None
        fits_duel = pairs is not None and all(_fits_duel_path(directory.grids[ours][theirs]) for ours, theirs in pairs)
        models, count = _models(armies), len(armies[0]) + len(armies[1])
        start = self._start(armies, models, directory.all_in_range(first, second), fits_duel)
        most = 1 << max(models).bit_length()
        if (alike := self._alike.get((count, most))) is None:
            units = (UnitEntry(0, "", "", most), *[UnitEntry(1, "", "", 0)] * (count - 1))
            alike = self._alike[count, most] = self._match(start, units)
        return alike.with_start(start, directory.shelf.words())

    def armies(self, pairing: Pairing[Spec]) -> Armies:
        """The worth of a unit with no points depends on all the others, so it is never kept."""
        first, second = armies = self._troops.of(pairing.template, self._priced_troop, pairing.armies)
        if all(first) and all(second):
            return cast(Armies, armies)
        fielded = list(pairing.spec().fielded())
        troops = [self._troop(unit, points_of(self._spec, unit.type, fielded)) for unit in fielded]
        return troops[: len(first)], troops[len(first) :]

    def match_of(self, armies: Armies, in_range: bool, fits_duel: bool) -> Match[Battle]:
        """For alike scenarios to share, so its start is read-only. The flags are all that it needs of the volleys."""
        units = tuple([troop.entry for army in armies for troop in army])
        match = self._match(self._start(armies, _models(armies), in_range, fits_duel), units)
        as_numpy(match.start).flags.writeable = match.start_bytes.flags.writeable = False
        return match

    def _match(self, start: Array[Battle], units: tuple[UnitEntry, ...]) -> Match[Battle]:
        unused, words = (2 * MAX_UNITS - len(units)) * _UNIT_BYTES, self._directory.shelf.words()
        return Match(play_trials, self._spec, tally_schema(self._spec, units), start, words, unused, len(self._weights))

    def _start(self, armies: Armies, models: list[int], in_range: bool, fits_duel: bool) -> Array[Battle]:
        records = [troop.record for army in armies for troop in army]
        split, count = len(armies[0]), len(records)
        start = state_of(
            Battle,
            settings=self._settings(count, in_range, count == 2 and in_range and self._may_be_duel and fits_duel),
            sides=self._side(0, 0, split, models[0]) + self._side(1, split, count - split, models[1]),
            units=b"".join(records),
            weights=self._weights,
        )
        as_numpy(start)["units"]["share_per_model"][0, :count] = _shares(armies[0]) + _shares(armies[1])
        apply_position(self._spec, start)
        return start

    def _side(self, index: int, first: int, units: int, models: int) -> bytes:
        return self._sides[index](models, units, _numbers(first, units))

    def _priced_troop(self, fielded: Fielded) -> _Troop | None:
        points = self._spec.units[fielded.type].points
        return None if points is None else self._troop(fielded, points)

    def _troop(self, fielded: Fielded, points: float) -> _Troop:
        spec, directory, moving = self._spec, self._directory, self._moving
        unit, models, wounds = spec.units[fielded.type], spec.models_at_start(fielded), spec.wounds_at_start(fielded)
        moves = moving and unit.move > 0 and not is_holding(spec.sides[spec.side_names[fielded.side]])
        kind = directory.number(Kind(fielded.type, spec.conditions_on(fielded), moving, moves))
        flight = flight_chances(spec, fielded.type)
        morale_at = 0 if flight is None else directory.shelf.put(morale_table(flight))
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
        models_left=entry.models,
        wounds_left=wounds_left,
        hurt=entry.models * wounds - wounds_left,
        models_at_turn_start=entry.models,
    )
    return _Troop(record, entry, kind, points, points / models)


def _grid(spec: Spec, attacker: Kind, target: Kind) -> VolleyGrid:
    matchup = shared_matchup(spec, attacker.type, target.type, target.conditions)
    far = ticks(spec.rules.distance)
    return volley_grid(matchup, 0 if attacker.range_changes else far, far, attacker.moves)


def _settings(spec: Spec, kinds: int, moving: bool) -> Packer:
    rules = spec.rules
    by_initiative = rules.strikes == "initiative"
    return packer(
        state.Settings,
        ("unit_count", "all_in_range", "is_duel"),
        first_turn=rules.start_turn,
        last_turn=rules.turns,
        decide_by_losses=rules.at_limit == "losses",
        by_initiative=by_initiative,
        initiative_threshold=threshold(initiative_chance(spec)) if by_initiative else 0,
        has_morale=rules.morale is not None,
        distance=ticks(rules.distance),
        moving=moving,
        kinds=kinds,
    )


def _models(armies: Armies) -> list[int]:
    return [sum([troop.entry.models for troop in army]) for army in armies]


def _shares(army: list[_Troop]) -> list[float]:
    """Of the army's points, for one model of each unit."""
    total = sum([troop.points for troop in army]) or 1.0
    return [troop.points_per_model / total for troop in army]


def _kinds(armies: Armies) -> tuple[set[int], set[int]]:
    return {troop.kind for troop in armies[0]}, {troop.kind for troop in armies[1]}


def _fits_duel_path(grid: VolleyGrid) -> bool:
    return grid.shape[2] == grid.hurt_states == 1 and grid.matchup.targets * grid.matchup.wounds < duel.LEVELS


@functools.lru_cache(maxsize=256)
def _side(stance: str, targeting: str, rerolls: int) -> Packer:
    return packer(
        state.Side,
        ("survivors", "standing", "standing_units"),
        default_stance=Stance[stance.upper()],
        default_targeting=Targeting[targeting.upper()],
        rerolls=rerolls,
    )


@functools.cache
def _numbers(first: int, count: int) -> bytes:
    return pack_ints(range(first, first + count))
