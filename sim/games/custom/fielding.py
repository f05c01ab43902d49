"""From a checked scenario to the state and tables that the kernels start from."""

import functools
import hashlib

import numpy as np

from sim.dice import exact
from sim.dice.tables import Shelf, sampling_table, threshold
from sim.engine.match import Match
from sim.engine.scenario import MOST_UNITS
from sim.games.custom import duel, state
from sim.games.custom.forces import Forces, flight_chances, initiative_chance
from sim.games.custom.morale import morale_table
from sim.games.custom.ranges import ticks
from sim.games.custom.scenario import Spec
from sim.games.custom.schedules import Schedule
from sim.games.custom.state import Battle, Stance, Targeting
from sim.games.custom.terms import schema_of
from sim.games.custom.turn import play_trials
from sim.games.custom.volleys import packed
from sim.jit import dtype_of, fill, new, pack, pack_ints

_NO_DAMAGE = sampling_table(exact.certainly(0), 0.0)


def prepare(spec: Spec) -> Match[Battle]:
    forces, shelf = Forces(spec), Shelf()
    kinds = len(forces.kinds)
    directory = np.zeros((kinds, kinds), np.int64)
    shelf.put(directory.ravel(), "directory")
    shelf.put(_NO_DAMAGE, "no damage")
    schedules = []
    for attacker, target in forces.pairings():
        schedules.append(schedule := forces.schedule(attacker, target))
        directory[forces.kinds.index(attacker), forces.kinds.index(target)] = shelf.put(packed(schedule), schedule)

    start = new(Battle)
    fill(start, "rules", _rules(forces, schedules))
    fill(start, "sides", _side(forces, 0) + _side(forces, 1))
    fill(start, "units", b"".join(_units(forces, shelf)))
    unused = (2 * MOST_UNITS - len(forces.units)) * dtype_of(state.Unit).itemsize
    return Match(play_trials, spec, schema_of(forces), start, shelf.words(), unused)


def _rules(forces: Forces, schedules: list[Schedule]) -> bytes:
    rules = forces.spec.rules
    by_initiative = rules.strikes == "initiative"
    all_in_range = all(band.volleys for schedule in schedules for band in schedule.bands)
    plain = all_in_range and not (by_initiative or rules.morale or forces.moving)
    return pack(
        state.Rules,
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
        is_duel=plain and len(forces.units) == 2 and all(map(_suits_a_duel, schedules)),
    )


def _suits_a_duel(schedule: Schedule) -> bool:
    ignores_target = schedule.shape[2] == schedule.hurt_states == 1
    return ignores_target and schedule.matchup.targets * schedule.matchup.wounds < duel.LEVELS


def _side(forces: Forces, side: int) -> bytes:
    given = forces.sides[side]
    members = [index for index, unit in enumerate(forces.units) if unit.side == side]
    return pack(
        state.Side,
        usual_stance=Stance[given.tactics.stance.upper()],
        usual_targeting=Targeting[given.tactics.target.upper()],
        rerolls=given.rerolls,
        survivors=sum(forces.spec.models_at_start(forces.units[index]) for index in members),
        standing=len(members),
        line=pack_ints(members),
    )


def _units(forces: Forces, shelf: Shelf) -> list[bytes]:
    spec, rows = forces.spec, []
    army_points = forces.army_points(0), forces.army_points(1)
    for fielded, kind in zip(forces.units, forces.kind_of, strict=True):
        unit, models, points = (spec.units[fielded.type], spec.models_at_start(fielded), forces.points(fielded.type))
        flight = flight_chances(spec, fielded.type)
        rows.append(
            pack(
                state.Unit,
                side=fielded.side,
                kind=kind,
                salt=_salt(fielded.side, fielded.id),
                full_models=unit.models,
                start_models=models,
                wounds=unit.wounds,
                morale_at=0 if flight is None else shelf.put(morale_table(flight)),
                move=ticks(unit.move),
                points_a_wound=points / (unit.models * unit.wounds),
                share_a_model=points / unit.models / (army_points[fielded.side] or 1),
                models_left=models,
                wounds_left=models * unit.wounds,
                models_at_dawn=models,
            )
        )
    return rows


@functools.lru_cache(maxsize=4096)
def _salt(side: int, unit_id: str) -> int:
    """Its low 16 bits are free for the turn and the purpose, and it is never 0, which the initiative uses."""
    digest = hashlib.sha256(f"{side}/{unit_id}".encode()).digest()
    return (int.from_bytes(digest[:6]) >> 2 | 1) << 16
