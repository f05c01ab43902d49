"""The records of a group: its platoon, its teams and their profiles."""

import functools
import zlib
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from sim.engine.packing import Packer, packer
from sim.engine.scenario import Model
from sim.engine.state import NOBODY
from sim.games.flames_of_war import troop_state
from sim.games.flames_of_war.enums import Kind, Role
from sim.games.flames_of_war.rules import target_numbers
from sim.games.flames_of_war.scenario.forces import Group
from sim.games.flames_of_war.scenario.roster import Team, armament
from sim.games.flames_of_war.scenario.schema import MAX_PROFILES, Spec, placement
from sim.jit import pack
from sim.tabletop.blocks import Block, to_world

_ROUGH_MOVE = 8.0  # the default limit on a move in rough going

_Kinds = dict[str, int]  # the place of each kind of team among the profiles


class GroupRecord(NamedTuple):
    """What the state takes from a group, as far as that does not depend on the rest of the armies."""

    platoon: Packer
    teams: list[Packer]
    best_gun: str  # the name of its best team against tanks
    is_dug_in: bool  # if it starts on the table


def same_fields(model: Model, record: type, *converted: str) -> dict[str, Any]:
    """The values that a record takes unchanged from the keys of the same names."""
    return model.model_dump(include=set(record.__annotations__).difference(converted))


@functools.lru_cache(maxsize=4 * MAX_PROFILES)
def packed_profile(name: str, team: Team) -> bytes:
    weapons = armament(name, team)
    fields = [dict(zip(weapon._fields[1:], weapon[1:], strict=True)) for weapon in weapons]  # all but the name
    return pack(
        troop_state.Profile,
        **same_fields(team, troop_state.Profile, "kind", "rough_move", "double_move"),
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


def group_record(spec: Spec, group: Group) -> GroupRecord:
    teams, forward = dict(zip(group.names, group.teams, strict=True)), 1.0 - 2 * group.fielded.side
    return GroupRecord(
        _platoon(spec, group, teams),
        [_team(forward, right, ahead) for right, ahead in group.slots],
        best_gun=max(reversed(teams), key=lambda name: teams[name].anti_tank * bool(teams[name].range)),
        is_dug_in=group.main.kind != "tank" and spec.starts_dug_in(group.fielded),
    )


def numbered_platoon(record: GroupRecord, group: Group, number: int, place: int, first: int, kinds: _Kinds) -> bytes:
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


def placed_teams(spec: Spec, record: GroupRecord, group: Group, kinds: _Kinds, has_commander: bool) -> Iterator[bytes]:
    at = group.at or Block(0.0, 0.0, 0.0, 1.0 - 2 * group.fielded.side, 0.0, 0.0)
    half_width, half_depth, dx, dy = spec.table.width / 2, spec.table.depth / 2, at.dx, at.dy
    is_dug_in = record.is_dug_in and group.at is not None
    for place, (team, name, slot) in enumerate(zip(record.teams, group.names, group.slots, strict=True)):
        x, y = to_world(at, *slot)
        if abs(x) > half_width or abs(y) > half_depth:
            x, y = min(max(x, -half_width), half_width), min(max(y, -half_depth), half_depth)
        yield team(x, y, dx, dy, dx, dy, kinds[name], has_commander and place == 0, is_dug_in)
