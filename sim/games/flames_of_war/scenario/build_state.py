"""From a checked scenario to the state that the kernels start from."""

import functools
import itertools
import zlib
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from sim.dice.tables import Shelf
from sim.engine.match import Match
from sim.engine.scenario import Model
from sim.engine.state import NOBODY
from sim.engine.tallies import Schema, Series, UnitEntry, names_of, standard_series
from sim.engine.weights import packed_weights
from sim.games.flames_of_war import enums, player_state, state, troop_state
from sim.games.flames_of_war.ai.attack_choice import chosen_objective
from sim.games.flames_of_war.ai.table_view import Piece
from sim.games.flames_of_war.enums import Counter, Ending, GiveUp, Kind, Role, Withdraw
from sim.games.flames_of_war.rules import target_numbers
from sim.games.flames_of_war.rules.distances import OBJECTIVE_SIZE
from sim.games.flames_of_war.rules.obstacle_zones import obstacle_zone
from sim.games.flames_of_war.scenario.deployment import set_ups
from sim.games.flames_of_war.scenario.forces import Group
from sim.games.flames_of_war.scenario.position import apply_position
from sim.games.flames_of_war.scenario.roster import MAX_ARMOUR, Team, armament
from sim.games.flames_of_war.scenario.schema import (
    ATTACKER,
    DEFENDER,
    MAX_PROFILES,
    MAX_TEAMS,
    Objective,
    Spec,
    Terrain,
    placement,
)
from sim.games.flames_of_war.state import Battle
from sim.games.flames_of_war.turn import play_trials
from sim.jit import as_numpy, dtype_of, fill, new, pack, pack_ints
from sim.tabletop.blocks import Block, to_world
from sim.tabletop.geometry import packed_footprint
from sim.tabletop.terrain import area_set, packed_terrain

_ROUGH_MOVE = 8.0  # the default limit on a move in rough going
_MAX_VICTORY_POINTS = 6


def prepare(spec: Spec) -> Match[Battle]:
    layouts, pieces, replies = set_ups(spec)
    ours, theirs = layouts[0]
    groups, start = ours + theirs, new(Battle)
    kinds = list(dict.fromkeys(name for group in groups for name in group.names))
    firsts = np.cumsum([0, *(len(group.teams) for group in groups)]).tolist()
    commanders = [next((n for n, g in enumerate(groups) if _commands(g, side)), NOBODY) for side in range(2)]
    fill(start, "weights", packed_weights(spec))
    fill(start, "settings", _settings(spec, len(pieces), len(layouts)))
    drawn = (_set_up(groups, [*one, *other], chances) for (one, other), chances in zip(layouts, replies, strict=True))
    fill(start, "set_ups", b"".join(drawn))
    fill(start, "sides", _side(spec, 0, 0, ours, commanders[0]) + _side(spec, 1, len(ours), theirs, commanders[1]))
    fill(start, "terrain", packed_terrain(spec.ground(), spec.terrain))
    fill(start, "objectives", b"".join(_objective(spec, objective) for objective in spec.objectives.values()))
    fill(start, "obstacles", b"".join(map(_obstacle, pieces)))
    fill(start, "profiles", b"".join(_profile(name, spec.teams[name]) for name in kinds))
    places = [*range(len(ours)), *range(len(theirs))]
    platoons = (_platoon(spec, n, places[n], group, firsts[n], kinds) for n, group in enumerate(groups))
    fill(start, "platoons", b"".join(platoons))
    teams = (team for n, group in enumerate(groups) for team in _teams(spec, group, kinds, n in commanders))
    fill(start, "teams", b"".join(teams))
    battle, first = as_numpy(start)[0], ATTACKER if spec.is_withdrawal else spec.rules.first
    battle["first_side"] = NOBODY if first is None else spec.side_names.index(first)
    battle["delay_counters"], battle["is_dark"] = spec.rules.delay_counters, spec.rules.light != "day"
    unused = (2 * MAX_TEAMS - firsts[-1]) * dtype_of(troop_state.Team).itemsize
    fixed = sum(battle[name].nbytes for name in ("terrain", "profiles", "set_ups", "weights"))
    apply_position(spec, groups, as_numpy(start)[0])
    return Match(play_trials, spec, _schema(spec, [ours, theirs]), start, Shelf().words(), unused, fixed)


def _same_fields(model: Model, record: type, *converted: str) -> dict[str, Any]:
    """The values that a record takes unchanged from the keys of the same names."""
    return model.model_dump(include=set(record.__annotations__).difference(converted))


def _commands(group: Group, side: int) -> bool:
    return group.role == Role.HEADQUARTERS and group.fielded.side == side


def _schema(spec: Spec, armies: list[list[Group]]) -> Schema:
    units = tuple(
        UnitEntry(unit.side, unit.id, unit.type, sum(map(len, spec.teams_of(unit)))) for unit in spec.fielded()
    )
    platoons = max(sum(group.role == Role.PLATOON for group in army) for army in armies)
    rules, lost = spec.rules, max(side.platoons_destroyed for side in spec.sides.values())
    leaving = platoons if spec.is_withdrawal else 0
    series = (
        *standard_series(units, "Teams"),
        Series("platoons_on_table", "Platoons on the table", platoons),
        Series("platoons_withdrawn", "Platoons withdrawn", leaving),
        Series("platoons_routed", "Routed while withdrawing", leaving),
        Series("platoons_destroyed", "Platoons destroyed", platoons + lost),
        Series("delay_counters", "Delay counters", (rules.delay_counters + rules.turns) * spec.is_withdrawal),
        Series("objectives_left", "Objectives left", len(spec.objectives)),
        Series("victory_points", "Victory points", _MAX_VICTORY_POINTS),
    )
    endings, counters = names_of(Ending), names_of(Counter)
    return Schema(
        spec.side_names, rules.start_turn, rules.turns, endings, counters, series, units, enums.VICTORY_POINTS
    )


def _settings(spec: Spec, obstacle_count: int, set_up_count: int) -> bytes:
    rules, ground = spec.rules, spec.ground()
    removals = sorted(rules.remove_objectives_on) if spec.is_withdrawal else []
    priorities = {priority: (MAX_ARMOUR + 1) ** place for place, priority in enumerate(rules.allocation[::-1])}
    obstacles_from, obstacles_to = obstacle_zone(spec, 0, "wire")

    def areas(holds: Callable[[Terrain], bool]) -> int:
        return area_set(ground, spec.terrain, holds)

    return pack(
        state.Settings,
        **_same_fields(rules, state.Settings),
        **priorities,
        first_turn=rules.start_turn,
        last_turn=rules.turns,
        defender=spec.side_names.index(DEFENDER) if spec.is_withdrawal else NOBODY,
        removals=pack_ints(removals),
        removal_count=len(removals),
        obstacles_from=obstacles_from,
        obstacles_to=obstacles_to,
        rough=areas(lambda terrain: terrain.going != "open"),
        difficult=areas(lambda terrain: terrain.going in ("difficult", "very_difficult")),
        very_difficult=areas(lambda terrain: terrain.going == "very_difficult"),
        concealing=areas(lambda terrain: terrain.conceals),
        objective_count=len(spec.objectives),
        obstacle_count=obstacle_count,
        set_up_count=set_up_count,
        has_dawn=rules.light == "dawn",
        weights_differ=spec.side(0).weights.packed != spec.side(1).weights.packed,
    )


def _side(spec: Spec, side: int, first: int, groups: list[Group], headquarters: int) -> bytes:
    given, tactics, focus = spec.side(side), spec.side(side).tactics, chosen_objective(spec, side)
    return pack(
        state.Side,
        first=first,
        end=first + len(groups),
        forward=1.0 - 2 * side,
        deployment_line=given.deployment_depth - spec.table.depth / 2,
        platoon_count=sum(group.role == Role.PLATOON for group in groups) + given.platoons_destroyed,
        lost_before=given.platoons_destroyed,
        headquarters=headquarters,
        focus=NOBODY if focus is None else focus,
        tactics=pack(
            player_state.Tactics,
            **_same_fields(tactics, player_state.Tactics, "withdraw", "give_up"),
            withdraw=Withdraw[tactics.withdraw.upper()],
            give_up=GiveUp[tactics.give_up.upper()],
            give_up_first=NOBODY if tactics.objective is None else list(spec.objectives).index(tactics.objective),
            keeps_tasks=tactics.go_for == "spread" and spec.plays(side, ATTACKER),
        ),
    )


def _set_up(first: list[Group], groups: list[Group], replies: list[float]) -> bytes:
    starts = b""
    for usual, group in zip(first, groups, strict=True):
        x, y = (group.at.x - usual.at.x, group.at.y - usual.at.y) if group.at and usual.at else (0.0, 0.0)
        starts += pack(player_state.Start, shift_x=x, shift_y=y, task=group.task)
    limits = [round(chance * player_state.CHANCE_STEPS) for chance in itertools.accumulate(replies)]
    return pack(player_state.SetUp, replies=pack_ints(limits), starts=starts)


def _objective(spec: Spec, objective: Objective) -> bytes:
    return pack(
        state.Objective,
        at=packed_footprint(spec.table.block(objective.position, 0, OBJECTIVE_SIZE)),
        takers=sum(spec.can_take(side, objective) << side for side in range(2)),
        is_present=True,
        is_removable=spec.is_withdrawal and objective.placed_by == ATTACKER,
    )


def _obstacle(piece: Piece) -> bytes:
    at, is_minefield = packed_footprint(piece.at), piece.type == "minefield"
    return pack(state.Obstacle, at=at, side=piece.side, is_minefield=is_minefield, is_fixed=piece.is_fixed)


@functools.lru_cache(maxsize=4 * MAX_PROFILES)
def _profile(name: str, team: Team) -> bytes:
    weapons = armament(name, team)
    fields = [dict(zip(weapon._fields[1:], weapon[1:], strict=True)) for weapon in weapons]  # all but the name
    return pack(
        troop_state.Profile,
        **_same_fields(team, troop_state.Profile, "kind", "rough_move", "double_move"),
        **(team.armour.model_dump() if team.armour else {}),
        kind=Kind[team.kind.upper()],
        rough_move=min(team.move, _ROUGH_MOVE) if team.rough_move is None else team.rough_move,
        double_move=2 * team.move if team.double_move is None else team.double_move,
        reach=_reach(name, team),
        weapons=b"".join(pack(troop_state.Weapon, **weapon) for weapon in fields),
        weapon_count=max((slot + 1 for slot, weapon in enumerate(weapons) if weapon.halted), default=0),
        bombards=team.bombardment is not None,
        is_on_foot=team.kind == "infantry" or team.man_packed,
    )


def _reach(name: str, team: Team) -> float:
    return max((weapon.reach for weapon in armament(name, team) if weapon.halted), default=0.0)


def _platoon(spec: Spec, number: int, place: int, group: Group, first: int, kinds: list[str]) -> bytes:
    unit, fielded, teams = group.unit, group.fielded, dict(zip(group.names, group.teams, strict=True))
    best_gun = max(reversed(teams), key=lambda name: teams[name].anti_tank * bool(teams[name].range))
    is_gun_tank = group.main.kind == "tank" and best_gun != group.names[-1]
    order = spec.side(fielded.side).tactics.withdraw_first if spec.side(fielded.side).player != "random" else []
    identity = f"{fielded.side} {fielded.id}" + f" observer {number}" * (group.role == Role.OBSERVER)
    return pack(
        troop_state.Platoon,
        number=number,
        place=place,
        side=fielded.side,
        unit=group.number,
        dice_key=zlib.crc32(identity.encode()),
        role=group.role,
        status=group.status,
        first=first,
        end=first + len(group.teams),
        start_teams=len(group.teams),
        destroyed=group.lost,
        skill=target_numbers.SKILL_TEST[unit.skill],
        hit_on=target_numbers.HIT_ON[unit.skill],
        motivation=target_numbers.MOTIVATION_TEST[unit.motivation],
        command_distance=group.command_distance,
        battery=pack(troop_state.Battery, turn=NOBODY, **_battery(group)),
        gun_tank=kinds.index(best_gun) if is_gun_tank else NOBODY,
        fired_at=NOBODY,
        duty=group.duty,
        main_profile=kinds.index(group.names[-1]),
        anti_tank_profile=kinds.index(best_gun),
        team_value=np.array(group.team_value).tobytes(),
        reach=max(_reach(name, team) for name, team in teams.items()),
        min_move=min(team.move for team in group.teams),
        max_move=max(team.move for team in group.teams),
        max_spread=group.max_spread,
        withdraw_rank=next((at for at, name in enumerate(order) if name in (fielded.id, fielded.type)), len(order)),
        task=group.task,
        sent_to=NOBODY,
        importance=1.0,
        order=pack(troop_state.Order, charge_target=NOBODY, spread=1.0),
        is_armoured=group.main.kind == "tank",
        is_massed=unit.massed,
        is_pinned=placement(fielded).pinned and group.role != Role.OBSERVER,
    )


def _battery(group: Group) -> dict[str, Any]:
    for guns in filter(None, (team.bombardment for team in group.teams)):
        return {"reach": guns.range, "anti_tank": guns.anti_tank, "firepower": guns.firepower, "is_mortar": guns.mortar}
    return {}


def _teams(spec: Spec, group: Group, kinds: list[str], has_commander: bool) -> Iterator[bytes]:
    forward = 1.0 - 2 * group.fielded.side
    at = group.at or Block(0.0, 0.0, 0.0, forward, 0.0, 0.0)
    half_width, half_depth = spec.table.width / 2, spec.table.depth / 2
    is_dug_in = group.at is not None and group.main.kind != "tank" and spec.starts_dug_in(group.fielded)
    for place, (name, (right, ahead)) in enumerate(zip(group.names, group.slots, strict=True)):
        x, y = to_world(at, right, ahead)
        yield pack(
            troop_state.Team,
            x=min(max(x, -half_width), half_width),
            y=min(max(y, -half_depth), half_depth),
            dx=at.dx,
            dy=at.dy,
            turret_x=at.dx,
            turret_y=at.dy,
            slot_x=forward * right,
            slot_y=forward * ahead,
            profile=kinds.index(name),
            is_commander=has_commander and place == 0,
            is_dug_in=is_dug_in,
        )
