"""From a checked scenario to the state and tables that the kernels start from."""

from collections.abc import Collection

from sim.combat.armies import dice_key
from sim.combat.morale import flight_chances
from sim.combat.range_bands import ticks
from sim.combat.tables import build_tables
from sim.combat.volley_grid import VolleyGrid
from sim.dice.tables import Shelf, threshold
from sim.engine.match import Match
from sim.engine.scenario import MAX_UNITS
from sim.engine.weights import packed_weights
from sim.games.custom import duel, state
from sim.games.custom.enums import Stance, Targeting
from sim.games.custom.rules.morale import morale_table
from sim.games.custom.scenario.forces import Forces, initiative_chance
from sim.games.custom.scenario.schema import Spec
from sim.games.custom.state import Battle
from sim.games.custom.turn import play_trials
from sim.jit import dtype_of, fill, new, pack, pack_ints


def prepare(spec: Spec) -> Match[Battle]:
    forces = Forces(spec)
    number = forces.kinds.index
    grids = {(number(ours), number(theirs)): forces.grid(ours, theirs) for ours, theirs in forces.pairings()}
    shelf, start, weights = build_tables(len(forces.kinds), grids), new(Battle), packed_weights(spec)
    fill(start, "settings", _settings(forces, grids.values()))
    fill(start, "sides", _side(forces, 0) + _side(forces, 1))
    fill(start, "units", b"".join(_units(forces, shelf)))
    fill(start, "weights", weights)
    unused = (2 * MAX_UNITS - len(forces.units)) * dtype_of(state.Unit).itemsize
    return Match(play_trials, spec, forces.tally_schema(), start, shelf.words(), unused, len(weights))


def _settings(forces: Forces, grids: Collection[VolleyGrid]) -> bytes:
    rules = forces.spec.rules
    by_initiative = rules.strikes == "initiative"
    all_in_range = all(band.volleys for grid in grids for band in grid.bands)
    plain = all_in_range and not (by_initiative or rules.morale or forces.moving)
    return pack(
        state.Settings,
        first_turn=rules.start_turn,
        last_turn=rules.turns,
        decide_by_losses=rules.at_limit == "losses",
        by_initiative=by_initiative,
        initiative_threshold=threshold(initiative_chance(forces.spec)) if by_initiative else 0,
        has_morale=rules.morale is not None,
        distance=forces.far,
        moving=forces.moving,
        all_in_range=all_in_range,
        kinds=len(forces.kinds),
        unit_count=len(forces.units),
        is_duel=plain and len(forces.units) == 2 and all(map(_fits_duel_path, grids)),
    )


def _fits_duel_path(grid: VolleyGrid) -> bool:
    ignores_target = grid.shape[2] == grid.hurt_states == 1
    return ignores_target and grid.matchup.targets * grid.matchup.wounds < duel.LEVELS


def _side(forces: Forces, side: int) -> bytes:
    given = forces.sides[side]
    members = [index for index, unit in enumerate(forces.units) if unit.side == side]
    return pack(
        state.Side,
        default_stance=Stance[given.tactics.stance.upper()],
        default_targeting=Targeting[given.tactics.target.upper()],
        rerolls=given.rerolls,
        survivors=sum(forces.spec.models_at_start(forces.units[index]) for index in members),
        standing=len(members),
        standing_units=pack_ints(members),
    )


def _units(forces: Forces, shelf: Shelf) -> list[bytes]:
    spec, rows = forces.spec, []
    army_points = forces.army_points(0), forces.army_points(1)
    for fielded, kind in zip(forces.units, forces.kind_of, strict=True):
        unit, models, points = (spec.units[fielded.type], spec.models_at_start(fielded), forces.points(fielded.type))
        wounds, flight = spec.wounds_at_start(fielded), flight_chances(spec, fielded.type)
        rows.append(
            pack(
                state.Unit,
                side=fielded.side,
                kind=kind,
                dice_key=dice_key(fielded.side, fielded.id),
                full_models=unit.models,
                start_models=models,
                wounds=unit.wounds,
                morale_at=0 if flight is None else shelf.put(morale_table(flight)),
                move=ticks(unit.move),
                points_per_wound=points / (unit.models * unit.wounds),
                share_per_model=points / unit.models / (army_points[fielded.side] or 1),
                models_left=models,
                wounds_left=wounds,
                hurt=models * unit.wounds - wounds,
                models_at_turn_start=models,
            )
        )
    return rows
