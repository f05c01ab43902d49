"""From a checked scenario to the state and tables that the kernels start from."""

import math
from typing import Any

from sim.combat.armies import dice_key, roll_off_chance
from sim.combat.tables import packed_grid
from sim.dice.tables import Shelf, threshold
from sim.engine.match import Match
from sim.engine.state import NOBODY
from sim.engine.weights import packed_weights
from sim.games.custom_table import state
from sim.games.custom_table.ai.estimates import Estimates
from sim.games.custom_table.enums import MAX_UNITS, Activation, AtLimit, NextRound, Tested
from sim.games.custom_table.rules.attacks import NO_ATTACK
from sim.games.custom_table.scenario.attacks import Attacks, attacks_between, flag_strides
from sim.games.custom_table.scenario.deployment import deployment_zone, starting_places
from sim.games.custom_table.scenario.forces import Forces, Troop, first_scoring_round, under_auras
from sim.games.custom_table.scenario.layouts import layout_words
from sim.games.custom_table.scenario.position import apply_position
from sim.games.custom_table.scenario.profile_tables import profile_words
from sim.games.custom_table.scenario.profiles import Profile
from sim.games.custom_table.scenario.schema import ROLL, Spec
from sim.games.custom_table.state import Battle
from sim.games.custom_table.turn import play_trials
from sim.jit import as_numpy, dtype_of, fill, new, pack, pack_ints
from sim.shapes import Point
from sim.tabletop.blocks import EPSILON
from sim.tabletop.terrain import TerrainMap

_Numbers = dict[Profile, int]
_Roles = tuple[list[Profile], list[Profile]]


def prepare(spec: Spec) -> Match[Battle]:
    return build_match(Forces(spec), Shelf())


def build_match(forces: Forces, shelf: Shelf) -> Match[Battle]:
    """The shelf may already hold the tables of other armies in the same scenario."""
    spec, start, weights = forces.spec, new(Battle), packed_weights(forces.spec)
    shelf.put([NO_ATTACK], "nothing")  # so that no table is at 0
    roles, estimates = [forces.roles(side) for side in range(2)], Estimates(forces)
    rows, columns = (_numbered([*roles[0][role], *roles[1][role]]) for role in range(2))
    places = {
        "layouts_at": _put_layouts(spec, shelf),
        "attacks_at": shelf.put(_attack_directory(roles, shelf, rows, columns)),
        "columns": len(columns),
        "estimates_at": shelf.put(estimates.words),
        "estimate_width": estimates.width,
    }
    fill(start, "settings", _settings(forces, places))
    fill(start, "terrain", pack(TerrainMap, half_width=spec.table.width / 2, half_depth=spec.table.depth / 2))
    fill(start, "sides", b"".join(_side(forces, shelf, estimates, side) for side in range(2)))
    positions = [point for side in range(2) for point in starting_places(forces, side) or ()]
    kinds, units = dict[object, dict[str, Any]](), []
    for number, troop in enumerate(forces.troops):
        if (key := (troop.side, troop.profile, troop.points)) not in kinds:
            kinds[key] = _kind(forces, estimates, troop, shelf.put(_profiles(forces, shelf, troop, rows, columns)))
        units.append(_unit(forces, number, positions[number], kinds[key]))
    fill(start, "units", b"".join(units))
    fill(start, "weights", weights)
    unused = (2 * MAX_UNITS - len(forces.troops)) * dtype_of(state.Unit).itemsize
    apply_position(spec, as_numpy(start)[0])
    return Match(play_trials, spec, forces.tally_schema(), start, shelf.words(), unused, len(weights))


def _numbered(profiles: list[Profile]) -> _Numbers:
    return {profile: number for number, profile in enumerate(dict.fromkeys(profiles))}


def _put_layouts(spec: Spec, shelf: Shelf) -> int:
    layouts = layout_words(spec)
    first, (count, length) = shelf.put(layouts.ravel(), "layouts"), layouts.shape
    return shelf.put([count, *range(first, first + count * length, length)])


def _attack_directory(roles: list[_Roles], shelf: Shelf, rows: _Numbers, columns: _Numbers) -> list[int]:
    directory = [0] * (len(rows) * len(columns))
    for (attackers, _), (_, targets) in roles, roles[::-1]:
        for attacker in attackers:
            row = rows[attacker] * len(columns)
            for target in targets:
                attacks = attacks_between(attacker, target)
                directory[row + columns[target]] = shelf.find(attacks) or _put_attacks(shelf, attacks)
    return directory


def _put_attacks(shelf: Shelf, attacks: Attacks) -> int:
    places = [*(shelf.find(grid) or shelf.put(packed_grid(grid), grid) for grid in attacks.grids), NO_ATTACK]
    return shelf.put([places[grid] for grid in attacks.index], attacks)  # NO_GRID is the last place


def _profiles(forces: Forces, shelf: Shelf, troop: Troop, rows: _Numbers, columns: _Numbers) -> list[int]:
    words: list[int] = []
    for whole, attacker, target in under_auras(troop.profile, forces.auras(troop.side)):
        words += shelf.put(profile_words(whole, forces.most_wounds), whole), rows[attacker], columns[target]
    return words


def _settings(forces: Forces, places: dict[str, int]) -> bytes:
    spec, rules = forces.spec, forces.spec.rules
    first, second = spec.sides.values()
    return pack(
        state.Settings,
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
        unit_count=len(forces.troops),
        flag_strides=pack_ints(flag_strides(forces.rulebook)),
        weapon_set_stride=1 << len(forces.rulebook.flags),
        **places,
    )


def _side(forces: Forces, shelf: Shelf, estimates: Estimates, side: int) -> bytes:
    given = list(forces.spec.sides.values())[side]
    ours = {number: troop for number, troop in enumerate(forces.troops) if troop.side == side}
    free = [number for number, troop in ours.items() if not (troop.position or troop.is_reserve)]
    deployed = estimates.in_order_of_deployment(free) if given.tactics.deployment == "best" else []
    return pack(
        state.Side,
        standing=sum(1 << number for number, troop in ours.items() if not troop.is_reserve),
        reserves=sum(1 << number for number, troop in ours.items() if troop.is_reserve),
        bearers=sum(1 << number for number, troop in ours.items() if troop.profile.auras),
        deploys_at=shelf.put([len(deployed), *deployed]),
        rerolls=given.rerolls,
        survivors=sum(forces.spec.models_at_start(troop.fielded) for troop in ours.values()),
    )


def _kind(forces: Forces, estimates: Estimates, troop: Troop, profiles_at: int) -> dict[str, Any]:
    """The fields of a unit's record that its copies in the army share."""
    profile, unit = troop.profile, troop.profile.unit
    return {
        "full_models": unit.models,
        "wounds": unit.wounds,
        "side": troop.side,
        "radius": profile.radius,
        "share_per_model": troop.points / unit.models / (forces.army_points(troop.side) or 1),
        "gives": sum(1 << forces.auras(troop.side).index(keyword) for keyword in set(profile.auras)),
        "profiles_at": profiles_at,
        "role": pack(state.Role, **estimates.role(troop)._asdict()),
    }


def _unit(forces: Forces, number: int, position: Point, kind: dict[str, Any]) -> bytes:
    spec, troop = forces.spec, forces.troops[number]
    profile, unit = troop.profile, troop.profile.unit
    models, wounds = spec.models_at_start(troop.fielded), spec.wounds_at_start(troop.fielded)
    engaged = _engaged(forces, troop)
    return pack(
        state.Unit,
        **kind,
        models_left=models,
        wounds_left=wounds,
        hurt=models * unit.wounds - wounds,
        number=number,
        dice_key=dice_key(troop.side, troop.fielded.id),
        start_models=models,
        scout=0.0 if troop.is_reserve or engaged or spec.rules.start_turn > 1 else profile.scout,
        x=position[0],
        y=position[1],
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
