"""From a checked scenario to the state and tables that the kernels start from."""

import math
import zlib

from sim.dice.tables import Shelf
from sim.engine.match import Match
from sim.engine.state import NOBODY
from sim.engine.tallies import Schema, Series, UnitEntry, names_of, standard_series
from sim.games.napoleon import state
from sim.games.napoleon.enums import MOST_RANKS, RANK, Arm, Counter, Ending, Phase
from sim.games.napoleon.rules import pool_tables
from sim.games.napoleon.rules.odds import ranks_firing
from sim.games.napoleon.rules.profiles import combat_pool
from sim.games.napoleon.scenario.deployment import deployment
from sim.games.napoleon.scenario.schema import Spec, Tactics
from sim.games.napoleon.scenario.troops import Troop, shares_a_man, troops_of
from sim.games.napoleon.state import ALL_UNITS, Battle, Reroll, Stance, Ties
from sim.games.napoleon.turn import play_trials
from sim.jit import dtype_of, fill, new, pack, pack_ints
from sim.tabletop.blocks import Block
from sim.tabletop.geometry import packed_footprint
from sim.tabletop.terrain import TerrainMap, packed_terrain

_PHASES_FOR = {
    "anything": tuple(Phase),
    "charges": (Phase.MOVEMENT,),
    "volleys": (Phase.SHOOTING,),
    "close_combat": (Phase.CLOSE_COMBAT,),
    "nothing": (),
}
_MARCHING_ORDER = ("command", "artillery", "guard", "infantry", "cavalry")
_ANY_MAN = 1e-6  # so that even a man with no points is worth a shot
_COPIED = {"model_size", "move", "march", "range", "dice", "canister_range", "canister_dice", "always_in_cover"}
_COPIED |= {"combat_dice", "combat_bonus", "wins_ties", "flees_on"}


def prepare(spec: Spec) -> Match[Battle]:
    armies, shelf, start = [troops_of(spec, side)[0] for side in range(2)], Shelf(), new(Battle)
    troops, units, sides = [*armies[0], *armies[1]], list[bytes](), b""
    for side, army in enumerate(armies):
        first, drawn_up = len(units), deployment(spec, armies, side)
        assert drawn_up, "the review refuses an army that has no room"
        for index, (troop, block, worth) in enumerate(zip(army, drawn_up.blocks, shares_a_man(army), strict=True)):
            ward = first + drawn_up.wards[index] if index in drawn_up.wards else NOBODY
            units.append(_unit(spec, troop, first + index, block, worth, ward, shelf))
        sides += _side(spec, side, first, len(units))
    fill(start, "rules", _rules(spec, troops, shelf))
    fill(start, "sides", sides)
    fill(start, "line", pack_ints(sorted(range(len(troops)), key=lambda number: _place_in_line(troops[number]))))
    fill(start, "terrain", packed_terrain(spec.table, spec.terrain))
    fill(start, "units", b"".join(units))
    unused = (ALL_UNITS - len(units)) * dtype_of(state.Unit).itemsize
    return Match(play_trials, spec, _schema(spec, troops), start, shelf.words(), unused, dtype_of(TerrainMap).itemsize)


def _place_in_line(troop: Troop) -> tuple[int, int]:
    """The heuristic moves in this order. Those with little to decide go first, and a guard goes after its ward."""
    return troop.fielded.side, _MARCHING_ORDER.index("guard" if troop.profile.guard else troop.profile.arm)


def _schema(spec: Spec, troops: list[Troop]) -> Schema:
    units = tuple(UnitEntry(*troop.fielded[:3], troop.men) for troop in troops)
    endings, counters = names_of(Ending), names_of(Counter)
    series = *standard_series(units, "Men"), Series("points_lost", "Per cent of points lost", 100)
    return Schema(spec.side_names, spec.rules.start_turn, spec.rules.turns, endings, counters, series, units)


def _rules(spec: Spec, troops: list[Troop], shelf: Shelf) -> bytes:
    rules = spec.rules
    stride = 1 + max(combat_pool(troop.arm, troop.size, troop.profile.combat_dice) for troop in troops)
    return pack(
        state.Rules,
        first_turn=rules.start_turn,
        last_turn=rules.turns,
        unit_count=len(troops),
        has_placed_units=any(troop.placed for troop in troops),
        tether=rules.tether,
        short_range=rules.short_range,
        ranks_firing=pack_ints(rules.ranks_firing),
        break_at=rules.break_at,
        skip_costs_action=rules.skipped_go == "activation",
        second_action_is_extra=rules.second_action == "extra",
        contest_ties=Ties[rules.contest_ties.upper()],
        contest_costs_use=rules.contest_cost == "double_action",
        cancelled_use_is_kept=rules.cancelled_use == "kept",
        combat_at=shelf.put(pool_tables.combat_table(stride), "combat"),
        combat_stride=stride,
    )


def _side(spec: Spec, index: int, first: int, last: int) -> bytes:
    side, rules = spec.side(index), spec.rules
    uses = [rules.double_actions - used for used in (side.spent.infantry, side.spent.cavalry, side.spent.artillery)]
    return pack(
        state.Side,
        first=first,
        last=last,
        command_unit=last - 1 if side.command_unit else NOBODY,
        rerolls=(rules.rerolls - side.spent.rerolls) * side.has("rerolls"),
        has_double_actions=side.has("double_actions"),
        double_actions=pack_ints(uses if side.has("double_actions") else []),
        has_merging=side.has("merging"),
        tactics=_tactics(side.tactics),
        usual=_tactics(side.tactics),
    )


def _tactics(tactics: Tactics) -> bytes:
    return pack(
        state.Tactics,
        **tactics.model_dump(include={"caution", "thrift", "merge_at"}),
        stance=Stance[tactics.stance.upper()],
        reroll=Reroll[tactics.reroll.upper()],
        double_phases=sum(1 << phase for phase in _PHASES_FOR[tactics.double_for]),
    )


def _salt(side: int, unit_id: str) -> int:
    """Its low bits are left for the round and the purpose."""
    return (zlib.crc32(unit_id.encode()) << 2 | side << 1 | 1) << 16


def _unit(spec: Spec, troop: Troop, number: int, block: Block, worth: float, ward: int, shelf: Shelf) -> bytes:
    profile, (side, unit_id, *_) = troop.profile, troop.fielded
    if troop.arm == Arm.INFANTRY:
        dice, ranks, by_ranks = troop.profile.models, ranks_firing(spec, profile), spec.rules.rank_pools
    else:
        dice, ranks, by_ranks = max(profile.dice, profile.canister_dice), (MOST_RANKS,), False
    keeps_half = troop.arm != Arm.INFANTRY and troop.size <= RANK and spec.rules.merge_floor == "half"
    return pack(
        state.Unit,
        **profile.model_dump(include=_COPIED),
        at=packed_footprint(block),
        men=troop.men,
        is_marching=troop.is_marching,
        ward=ward,
        number=number,
        side=side,
        arm=troop.arm,
        salt=_salt(side, unit_id),
        full_men=troop.size,
        start_men=troop.men,
        floor=math.ceil(troop.size / 2) if keeps_half else RANK,
        worth_a_man=worth,
        aim=pack(state.Aim, prize=worth + _ANY_MAN, had_target=troop.placed is None),
        is_guard=profile.guard,
        fire_at=shelf.put(pool_tables.fire_tables(dice, by_ranks), (dice, by_ranks)),
        harm_at=shelf.put(pool_tables.harm_table(dice, ranks, by_ranks), (dice, ranks, by_ranks)),
    )
