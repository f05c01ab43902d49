"""From a checked scenario to the state that the kernels start from."""

import functools
import itertools
import zlib
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from sim.dice.tables import Shelf
from sim.engine.match import Match
from sim.engine.packing import Packer, packer, state_of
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
from sim.games.flames_of_war.scenario.deployment import Armies, Deployer, armies_of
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
from sim.jit import as_numpy, dtype_of, pack, pack_ints
from sim.tabletop.blocks import Block, to_world
from sim.tabletop.geometry import packed_footprint
from sim.tabletop.terrain import area_set, packed_terrain

_ROUGH_MOVE = 8.0  # the default limit on a move in rough going
_MAX_VICTORY_POINTS = 6
_NAMES = names_of(Ending), names_of(Counter)
_TEAM_BYTES = dtype_of(troop_state.Team).itemsize
_FIXED_BYTES = sum(dtype_of(Battle)[name].itemsize for name in ("terrain", "profiles", "set_ups", "weights"))

_Kinds = dict[str, int]  # the place of each kind of team among the profiles

_start = packer(player_state.Start, ("shift_x", "shift_y", "task"))


class _Record(NamedTuple):
    """What the state takes from a group, as far as that does not depend on the rest of the armies."""

    platoon: Packer
    teams: list[Packer]
    best_gun: str  # the name of its best team against tanks
    is_dug_in: bool  # if it starts on the table


def prepare(spec: Spec) -> Match[Battle]:
    return Builder(spec).match(armies_of(spec))


class Builder:
    """Builds the matches of a scenario with any armies; its own are not read. It makes each record once."""

    def __init__(self, spec: Spec) -> None:
        self._spec, self._deployer = spec, Deployer(spec)
        self._sides = _side(spec, 0), _side(spec, 1)
        self._profile = functools.cache(lambda name: _profile(name, spec.teams[name]))
        self._records: dict[object, _Record] = {}
        first = ATTACKER if spec.is_withdrawal else spec.rules.first
        self._state = functools.partial(
            state_of,
            Battle,
            weights=packed_weights(spec),
            settings=_settings(spec, len(self._deployer.pieces), self._deployer.count),
            terrain=packed_terrain(spec.ground(), spec.terrain),
            objectives=b"".join(_objective(spec, objective) for objective in spec.objectives.values()),
            obstacles=b"".join(map(_obstacle, self._deployer.pieces)),
            first_side=NOBODY if first is None else spec.side_names.index(first),
            delay_counters=spec.rules.delay_counters,
            is_dark=spec.rules.light != "day",
        )

    def match(self, armies: Armies) -> Match[Battle]:
        spec, (layouts, _, replies) = self._spec, self._deployer.set_ups(armies)
        groups, *_ = set_ups = [ours + theirs for ours, theirs in layouts]
        kinds = {name: at for at, name in enumerate(dict.fromkeys(name for group in groups for name in group.names))}
        sides, platoons, teams = list[bytes](), list[bytes](), list[bytes]()
        for army, side, given in zip(layouts[0], self._sides, spec.sides.values(), strict=True):
            first = len(platoons)
            commander = next((n for n, group in enumerate(army, first) if group.role == Role.HEADQUARTERS), NOBODY)
            count = sum(group.role == Role.PLATOON for group in army) + given.platoons_destroyed
            sides.append(side(first, first + len(army), count, commander))
            for number, group in enumerate(army, first):
                record = self._record(group)
                platoons.append(_numbered_platoon(record, group, number, number - first, len(teams), kinds))
                teams += _placed_teams(spec, record, group, kinds, number == commander)
        start = self._state(
            set_ups=b"".join(_set_up(groups, *drawn) for drawn in zip(set_ups, replies, strict=True)),
            sides=b"".join(sides),
            profiles=b"".join(map(self._profile, kinds)),
            platoons=b"".join(platoons),
            teams=b"".join(teams),
        )
        apply_position(spec, groups, as_numpy(start)[0])
        unused = (2 * MAX_TEAMS - len(teams)) * _TEAM_BYTES
        return Match(play_trials, spec, _schema(spec, armies), start, Shelf().words(), unused, _FIXED_BYTES)

    def _record(self, group: Group) -> _Record:
        if group.key not in self._records:
            self._records[group.key] = _record(self._spec, group)
        return self._records[group.key]


def _same_fields(model: Model, record: type, *converted: str) -> dict[str, Any]:
    """The values that a record takes unchanged from the keys of the same names."""
    return model.model_dump(include=set(record.__annotations__).difference(converted))


def _unit_entries(armies: Armies) -> tuple[UnitEntry, ...]:
    """A battery's includes its observers."""
    entries: dict[int, UnitEntry] = {}
    for group in itertools.chain(*armies):
        before = entries[group.number].models if group.role == Role.OBSERVER else 0
        entries[group.number] = UnitEntry(*group.fielded[:3], before + len(group.teams))
    return tuple(entries[number] for number in range(len(entries)))


def _schema(spec: Spec, armies: Armies) -> Schema:
    units = _unit_entries(armies)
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
    return Schema(spec.side_names, rules.start_turn, rules.turns, *_NAMES, series, units, enums.VICTORY_POINTS)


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


def _side(spec: Spec, side: int) -> Packer:
    given, tactics, focus = spec.side(side), spec.side(side).tactics, chosen_objective(spec, side)
    return packer(
        state.Side,
        ("first", "end", "platoon_count", "headquarters"),
        forward=1.0 - 2 * side,
        deployment_line=given.deployment_depth - spec.table.depth / 2,
        lost_before=given.platoons_destroyed,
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
        starts += _start(x, y, group.task)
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


def _record(spec: Spec, group: Group) -> _Record:
    teams, forward = dict(zip(group.names, group.teams, strict=True)), 1.0 - 2 * group.fielded.side
    return _Record(
        _platoon(spec, group, teams),
        [_team(forward, right, ahead) for right, ahead in group.slots],
        best_gun=max(reversed(teams), key=lambda name: teams[name].anti_tank * bool(teams[name].range)),
        is_dug_in=group.main.kind != "tank" and spec.starts_dug_in(group.fielded),
    )


def _numbered_platoon(record: _Record, group: Group, number: int, place: int, first: int, kinds: _Kinds) -> bytes:
    identity = f"{group.fielded.side} {group.fielded.id}" + f" observer {number}" * (group.role == Role.OBSERVER)
    main, best_gun = kinds[group.names[-1]], kinds[record.best_gun]
    gun_tank = best_gun if group.main.kind == "tank" and best_gun != main else NOBODY
    numbers = number, place, group.number, zlib.crc32(identity.encode()), first, first + len(group.teams)
    return record.platoon(*numbers, group.status, group.task, main, best_gun, gun_tank)


def _platoon(spec: Spec, group: Group, teams: dict[str, Team]) -> Packer:
    unit, fielded = group.unit, group.fielded
    order = spec.side(fielded.side).tactics.withdraw_first if spec.side(fielded.side).player != "random" else []
    numbers = "number", "place", "unit", "dice_key", "first", "end"
    return packer(
        troop_state.Platoon,
        (*numbers, "status", "task", "main_profile", "anti_tank_profile", "gun_tank"),
        side=fielded.side,
        role=group.role,
        start_teams=len(group.teams),
        destroyed=group.lost,
        skill=target_numbers.SKILL_TEST[unit.skill],
        hit_on=target_numbers.HIT_ON[unit.skill],
        motivation=target_numbers.MOTIVATION_TEST[unit.motivation],
        command_distance=group.command_distance,
        battery=pack(troop_state.Battery, turn=NOBODY, **_battery(group)),
        fired_at=NOBODY,
        duty=group.duty,
        team_value=np.array(group.team_value).tobytes(),
        reach=max(_reach(name, team) for name, team in teams.items()),
        min_move=min(team.move for team in group.teams),
        max_move=max(team.move for team in group.teams),
        max_spread=group.max_spread,
        withdraw_rank=next((at for at, name in enumerate(order) if name in (fielded.id, fielded.type)), len(order)),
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


@functools.cache
def _team(forward: float, right: float, ahead: float) -> Packer:
    later = "x", "y", "dx", "dy", "turret_x", "turret_y", "profile", "is_commander", "is_dug_in"
    return packer(troop_state.Team, later, slot_x=forward * right, slot_y=forward * ahead)


def _placed_teams(spec: Spec, record: _Record, group: Group, kinds: _Kinds, has_commander: bool) -> Iterator[bytes]:
    at = group.at or Block(0.0, 0.0, 0.0, 1.0 - 2 * group.fielded.side, 0.0, 0.0)
    half_width, half_depth, dx, dy = spec.table.width / 2, spec.table.depth / 2, at.dx, at.dy
    is_dug_in = record.is_dug_in and group.at is not None
    for place, (team, name, slot) in enumerate(zip(record.teams, group.names, group.slots, strict=True)):
        x, y = to_world(at, *slot)
        if abs(x) > half_width or abs(y) > half_depth:
            x, y = min(max(x, -half_width), half_width), min(max(y, -half_depth), half_depth)
        yield team(x, y, dx, dy, dx, dy, kinds[name], has_commander and place == 0, is_dug_in)
