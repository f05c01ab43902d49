"""From a checked scenario to the state that the kernels start from."""

import functools
import itertools
from collections.abc import Callable

from sim.dice.tables import Shelf
from sim.engine.match import Match
from sim.engine.packing import Packer, packer, state_of
from sim.engine.state import NOBODY
from sim.engine.tallies import Schema, Series, UnitEntry, names_of, standard_series
from sim.engine.weights import packed_weights
from sim.games.flames_of_war import enums, player_state, state, troop_state
from sim.games.flames_of_war.ai.attack_choice import chosen_objective
from sim.games.flames_of_war.ai.table_view import Piece
from sim.games.flames_of_war.enums import Counter, Ending, GiveUp, Role, Withdraw
from sim.games.flames_of_war.rules.distances import OBJECTIVE_SIZE
from sim.games.flames_of_war.rules.obstacle_zones import obstacle_zone
from sim.games.flames_of_war.scenario.deployment import Armies, Deployer, armies_of
from sim.games.flames_of_war.scenario.forces import Group
from sim.games.flames_of_war.scenario.group_records import (
    GroupRecord,
    group_record,
    numbered_platoon,
    packed_profile,
    placed_teams,
    same_fields,
)
from sim.games.flames_of_war.scenario.position import apply_position
from sim.games.flames_of_war.scenario.roster import MAX_ARMOUR
from sim.games.flames_of_war.scenario.schema import ATTACKER, DEFENDER, MAX_TEAMS, Objective, Spec, Terrain
from sim.games.flames_of_war.state import Battle
from sim.games.flames_of_war.turn import play_trials
from sim.jit import as_numpy, dtype_of, pack, pack_ints
from sim.tabletop.geometry import packed_footprint
from sim.tabletop.terrain import area_set, packed_terrain

_MAX_VICTORY_POINTS = 6
_NAMES = names_of(Ending), names_of(Counter)
_TEAM_BYTES = dtype_of(troop_state.Team).itemsize
_FIXED_BYTES = sum(dtype_of(Battle)[name].itemsize for name in ("terrain", "profiles", "set_ups", "weights"))

_start = packer(player_state.Start, ("shift_x", "shift_y", "task"))


def prepare(spec: Spec) -> Match[Battle]:
    return Builder(spec).match(armies_of(spec))


class Builder:
    """Builds the matches of a scenario with any armies; its own are not read. It makes each record once."""

    def __init__(self, spec: Spec) -> None:
        self._spec, self._deployer = spec, Deployer(spec)
        self._sides = _side(spec, 0), _side(spec, 1)
        self._profile = functools.cache(lambda name: packed_profile(name, spec.teams[name]))
        self._records: dict[object, GroupRecord] = {}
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
        set_ups = [ours + theirs for ours, theirs in layouts]
        groups = set_ups[0]
        kinds = {name: at for at, name in enumerate(dict.fromkeys(name for group in groups for name in group.names))}
        sides, platoons, teams = list[bytes](), list[bytes](), list[bytes]()
        for army, side, given in zip(layouts[0], self._sides, spec.sides.values(), strict=True):
            first = len(platoons)
            commander = next((n for n, group in enumerate(army, first) if group.role == Role.HEADQUARTERS), NOBODY)
            count = sum(group.role == Role.PLATOON for group in army) + given.platoons_destroyed
            sides.append(side(first, first + len(army), count, commander))
            for number, group in enumerate(army, first):
                record = self._record(group)
                platoons.append(numbered_platoon(record, group, number, number - first, len(teams), kinds))
                teams += placed_teams(spec, record, group, kinds, number == commander)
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

    def _record(self, group: Group) -> GroupRecord:
        if group.key not in self._records:
            self._records[group.key] = group_record(self._spec, group)
        return self._records[group.key]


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
        **same_fields(rules, state.Settings),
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
            **same_fields(tactics, player_state.Tactics, "withdraw", "give_up"),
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
