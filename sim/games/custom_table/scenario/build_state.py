"""From a checked scenario to the state and tables that the kernels start from."""

import functools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sim.combat.armies import dice_key, roll_off_chance
from sim.dice.tables import Shelf, threshold
from sim.engine.match import Match
from sim.engine.packing import Packer, packer, state_of
from sim.engine.state import NOBODY
from sim.engine.weights import packed_weights
from sim.games.custom_table import state
from sim.games.custom_table.ai.estimates import Estimates, Role, deployment_rank
from sim.games.custom_table.enums import MAX_UNITS, Activation, AtLimit, NextRound, Tested
from sim.games.custom_table.scenario.attacks import flag_strides
from sim.games.custom_table.scenario.deployment import deployment_zone, starting_places
from sim.games.custom_table.scenario.directory import Directory, Kinds
from sim.games.custom_table.scenario.forces import Forces, Troop, first_scoring_round
from sim.games.custom_table.scenario.layouts import layout_words
from sim.games.custom_table.scenario.position import apply_position
from sim.games.custom_table.scenario.profiles import rulebook_of
from sim.games.custom_table.scenario.schema import ROLL, Spec
from sim.games.custom_table.state import Battle
from sim.games.custom_table.turn import play_trials
from sim.jit import as_numpy, dtype_of, pack, pack_ints
from sim.shapes import Point
from sim.tabletop.blocks import EPSILON
from sim.tabletop.terrain import TerrainMap

_UNIT_BYTES = dtype_of(state.Unit).itemsize
_packed_role = packer(state.Role, Role._fields)


class Parts(NamedTuple):
    """What a match is built from."""

    forces: Forces
    places: list[Point]  # for each troop
    kinds: Sequence[Kinds]  # by side
    estimates: Estimates


def prepare(spec: Spec) -> Match[Battle]:
    forces, directory = Forces(spec), Directory()
    places = [point for side in range(2) for point in starting_places(forces, side) or ()]
    return Builder(spec, directory).match(Parts(forces, places, directory.add(forces), Estimates(forces)))


class Builder:
    """Builds the matches of scenarios that differ only in their armies."""

    def __init__(self, spec: Spec, directory: Directory) -> None:
        self._directory, self._weights = directory, packed_weights(spec)
        self._settings = _settings(spec, _put_layouts(spec, directory.shelf))
        self._terrain = pack(TerrainMap, half_width=spec.table.width / 2, half_depth=spec.table.depth / 2)
        self._unit = functools.lru_cache(maxsize=4096)(functools.partial(_unit, spec))

    def match(self, parts: Parts) -> Match[Battle]:
        forces, directory, estimates = parts.forces, self._directory, parts.estimates
        first, second = _deployment_order(forces, 0), _deployment_order(forces, 1)
        words, at = directory.shelf.lend(np.concatenate([estimates.words, [len(first), *first, len(second), *second]]))
        count, orders_at = len(forces.troops), at + len(estimates.words)
        start = state_of(
            Battle,
            settings=self._settings(count, directory.attacks_at, directory.columns, at, estimates.width),
            terrain=self._terrain,
            sides=_side(forces, 0, orders_at) + _side(forces, 1, orders_at + 1 + len(first)),
            units=b"".join(self._units(parts, 0) + self._units(parts, 1)),
            weights=self._weights,
        )
        apply_position(forces.spec, as_numpy(start)[0])
        unused = (2 * MAX_UNITS - count) * _UNIT_BYTES
        return Match(play_trials, forces.spec, forces.tally_schema(), start, words, unused, len(self._weights))

    def _units(self, parts: Parts, side: int) -> list[bytes]:
        forces, places, kinds = parts.forces, parts.places, parts.kinds[side]
        roles = {profile: _packed_role(*role) for profile, role in parts.estimates.roles[side].items()}
        units, points = [], forces.army_points(side) or 1
        for number, troop in _numbered(forces, side):
            profile, engaged = troop.profile, _engaged(forces, troop) if troop.position else 0
            share, kind = troop.points / profile.unit.models / points, kinds[profile]
            unit = self._unit(troop, engaged)
            units.append(unit(number, *places[number], share, kind.gives, kind.profiles_at, roles[profile]))
        return units


def _numbered(forces: Forces, side: int) -> "enumerate[Troop]":
    return enumerate(forces.armies[side], side * len(forces.armies[0]))


def _put_layouts(spec: Spec, shelf: Shelf) -> int:
    layouts = layout_words(spec)
    first, (count, length) = shelf.put(layouts.ravel(), "layouts"), layouts.shape
    return shelf.put([count, *range(first, first + count * length, length)])


def _settings(spec: Spec, layouts_at: int) -> Packer:
    rules, rulebook = spec.rules, rulebook_of(spec)
    first, second = spec.sides.values()
    return packer(
        state.Settings,
        ("unit_count", "attacks_at", "columns", "estimates_at", "estimate_width"),
        first_turn=rules.start_turn,
        last_turn=rules.turns,
        at_limit=AtLimit[rules.at_limit.upper()],
        activation=Activation[rules.activation.upper()],
        first_side=NOBODY if rules.first == ROLL else spec.side_names.index(rules.first),
        next_round=NextRound[rules.next_round.upper()],
        initiative_threshold=threshold(roll_off_chance(rules.initiative_die, first.initiative - second.initiative)),
        actions=len(rules.actions),
        spacing=rules.spacing,
        zone_depth=2 * deployment_zone(spec, 0).half_depth,
        strike_together=rules.melee.order == "together",
        strikes_back_once=rules.melee.strikes_back == "once",
        locks=rules.melee.after == "locked",
        loser_tests=bool(rules.morale and rules.melee.loser_tests),
        tested=Tested[rules.morale.tested.upper()] if rules.morale else Tested.NEVER,
        shaken_acts=bool(rules.morale and rules.morale.shaken_acts),
        objective_count=spec.table.objective_count,
        objective_radius=rules.objectives.radius,
        has_control=rules.objectives.control is not None,
        sticky=rules.objectives.sticky,
        first_scoring_round=first_scoring_round(spec),
        reserve_round=rules.reserve_round,
        reserve_distance=rules.reserve_distance,
        reserve_moves=rules.reserve_moves,
        shield_range=rules.shield_range,
        aura_range=rules.aura_range,
        layouts_at=layouts_at,
        flag_strides=pack_ints(flag_strides(rulebook)),
        weapon_set_stride=1 << len(rulebook.flags),
    )


def _deployment_order(forces: Forces, side: int) -> list[int]:
    """The numbers of the units that the side's player finds places for."""
    if tuple(forces.spec.sides.values())[side].tactics.deployment != "best":
        return []
    free = {number: troop for number, troop in _numbered(forces, side) if not (troop.position or troop.is_reserve)}
    return sorted(free, key=lambda number: deployment_rank(free[number], forces.most_wounds))


def _side(forces: Forces, side: int, deploys_at: int) -> bytes:
    everyone = reserves = bearers = models = 0
    for number, troop in _numbered(forces, side):
        everyone, models = everyone | 1 << number, models + troop.entry.models
        reserves |= troop.is_reserve << number
        bearers |= bool(troop.profile.auras) << number
    return pack(
        state.Side,
        standing=everyone & ~reserves,
        reserves=reserves,
        bearers=bearers,
        deploys_at=deploys_at,
        rerolls=tuple(forces.spec.sides.values())[side].rerolls,
        survivors=models,
    )


def _unit(spec: Spec, troop: Troop, engaged: int) -> Packer:
    profile, unit = troop.profile, troop.profile.unit
    models, wounds = spec.models_at_start(troop.fielded), spec.wounds_at_start(troop.fielded)
    return packer(
        state.Unit,
        ("number", "x", "y", "share_per_model", "gives", "profiles_at", "role"),
        full_models=unit.models,
        wounds=unit.wounds,
        side=troop.side,
        radius=profile.radius,
        models_left=models,
        wounds_left=wounds,
        hurt=models * unit.wounds - wounds,
        dice_key=dice_key(troop.side, troop.fielded.id),
        start_models=models,
        scout=0.0 if troop.is_reserve or engaged or spec.rules.start_turn > 1 else profile.scout,
        engaged=engaged,
        level_at_last_test=models if unit.models > 1 else wounds,
        goal=NOBODY,
    )


def _engaged(forces: Forces, troop: Troop) -> int:
    """Enemies that are placed by hand within the spacing start locked in melee."""
    rules, engaged = forces.spec.rules, 0
    for number, other in enumerate(forces.troops if troop.position and rules.melee.after == "locked" else ()):
        if troop.position and other.position and other.side != troop.side:
            gap = math.dist(troop.position, other.position) - troop.profile.radius - other.profile.radius
            engaged |= (gap < max(rules.spacing - EPSILON, EPSILON)) << number
    return engaged
