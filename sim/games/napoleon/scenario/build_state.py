"""From a checked scenario to the state and tables that the kernels start from."""

import functools
import math
import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.dice.tables import Shelf
from sim.engine.growing_shelf import GrowingShelf
from sim.engine.identity_cache import by_identity
from sim.engine.match import Match
from sim.engine.packing import Packer, packer, state_of
from sim.engine.state import NOBODY
from sim.engine.tallies import Schema, Series, UnitEntry, names_of, standard_series
from sim.engine.weights import packed_weights
from sim.games.napoleon import state
from sim.games.napoleon.ai.activation_order import MOVE_ORDER
from sim.games.napoleon.ai.weights import Weights
from sim.games.napoleon.enums import MAX_RANKS, RANK, Arm, Counter, Ending, Reroll, Stance
from sim.games.napoleon.rules import pool_tables
from sim.games.napoleon.rules.odds import ranks_firing
from sim.games.napoleon.scenario.deployment import (
    DeployedArmy,
    deployed_armies,
    deployment,
    placed_block,
    placed_troops,
)
from sim.games.napoleon.scenario.position import apply_position, shares_of_whole
from sim.games.napoleon.scenario.schema import Rules, Side, Spec, Tactics
from sim.games.napoleon.scenario.troops import Troop, armies_of
from sim.games.napoleon.state import ALL_UNITS, Battle
from sim.games.napoleon.turn import play_trials
from sim.jit import as_numpy, dtype_of, pack, pack_ints
from sim.tabletop.geometry import Footprint
from sim.tabletop.set_up_draw import set_up_table
from sim.tabletop.terrain import TerrainMap, packed_terrain

# For each value of `double_for`, a bit for each `Phase` in which the side gives orders
_PHASES_FOR = {"anything": 0b111, "charges": 0b001, "volleys": 0b010, "close_combat": 0b100, "nothing": 0}
_NAMES = names_of(Ending), names_of(Counter)
_POINTS_LOST = Series("points_lost", "Per cent of points lost", 100)
_UNIT_BYTES, _TERRAIN_BYTES = dtype_of(state.Unit).itemsize, dtype_of(TerrainMap).itemsize
_COPIED = {"model_size", "move", "march", "range", "dice", "canister_range", "canister_dice", "always_in_cover"}
_COPIED |= {"combat_dice", "combat_bonus", "wins_ties", "flees_on"}


class _Record(NamedTuple):
    """What the state takes from a troop, as far as that does not depend on the rest of its army."""

    unit: bytes
    entry: UnitEntry
    move_rank: tuple[int, int]
    combat_pool: int


class _Sides(NamedTuple):
    """What the state takes from a scenario, apart from its armies."""

    settings: Packer
    sides: list[Packer]
    weights: bytes
    any_man: NDArray[np.float64]


def prepare(spec: Spec) -> Match[Battle]:
    armies = armies_of(spec)
    deployments = [found for side in range(2) if (found := deployment(spec, armies, side))]
    return Builder(spec).match(spec, deployed_armies(spec, armies, deployments))


_packed_terrain = by_identity(packed_terrain)


class Builder:
    """Builds the matches of scenarios that differ only in their sides. It makes each record and each table once."""

    def __init__(self, spec: Spec) -> None:
        self._shelf, self._terrain = GrowingShelf(), _packed_terrain(spec.table, spec.terrain)
        self._record = functools.lru_cache(maxsize=4096)(functools.partial(_record, spec, self._shelf))

    def match(self, spec: Spec, armies: Sequence[DeployedArmy]) -> Match[Battle]:
        """The scenario's own armies are not read."""
        given, troops = _sides(spec), armies[0].troops + armies[1].troops
        records, entries, move_ranks, combat_pools = zip(*map(self._record, troops), strict=True)
        count, stride = len(troops), 1 + max(combat_pools)
        mean_pairs_at = self._shelf.put(pool_tables.mean_pairs_table(stride), ("combat", stride))
        tables = [set_up_table(army.set_ups) for army in armies]
        words, table_at = self._shelf.lend(np.concatenate(tables))

        sides, wards, shares, first = b"", [NOBODY] * count, [], 0
        for side, (army, own) in enumerate(zip(armies, spec.sides.values(), strict=True)):
            end, set_ups_at = first + len(army.troops), table_at if len(army.set_ups) > 1 else NOBODY
            sides += given.sides[side](first, end, first, end, end - 1 if own.command_unit else NOBODY, set_ups_at)
            for guard, ward in army.wards.items():
                wards[first + guard] = first + ward
            shares += shares_of_whole(spec, side, army.troops)
            first, table_at = end, table_at + len(tables[side])

        start = state_of(
            Battle,
            settings=given.settings(count, bool(placed_troops([troops])), mean_pairs_at, stride),
            sides=sides,
            standing_units=pack_ints(sorted(range(count), key=move_ranks.__getitem__)),
            units=b"".join(records),
            terrain=self._terrain,
            weights=given.weights,
        )
        units = as_numpy(start)["units"][0, :count]
        units["at"]["x"], units["at"]["y"] = np.concatenate([army.set_ups[0] for army in armies]).T
        units["ward"], units["number"], units["share_per_man"] = wards, np.arange(count), shares
        units["ai"]["man_values"] = units["share_per_man"][:, None] + given.any_man
        apply_position(spec, as_numpy(start))
        unused, fixed = (ALL_UNITS - count) * _UNIT_BYTES, _TERRAIN_BYTES + len(given.weights)
        return Match(play_trials, spec, _schema(spec, entries), start, words, unused, fixed)


def _schema(spec: Spec, units: tuple[UnitEntry, ...]) -> Schema:
    series = *standard_series(units, "Men"), _POINTS_LOST
    return Schema(spec.side_names, spec.rules.start_turn, spec.rules.turns, *_NAMES, series, units)


@by_identity
def _sides(spec: Spec) -> _Sides:
    sides = spec.sides.values()
    any_man = np.array([side.weights.any_man for side in sides])
    return _Sides(_settings(spec.rules), [_side(side, spec.rules) for side in sides], packed_weights(spec), any_man)


def _settings(rules: Rules) -> Packer:
    return packer(
        state.Settings,
        ("unit_count", "has_placed_units", "mean_pairs_at", "mean_pairs_stride"),
        tether=rules.tether,
        short_range=rules.short_range,
        break_at=rules.break_at,
        first_turn=rules.start_turn,
        last_turn=rules.turns,
        ranks_firing=pack_ints(rules.ranks_firing),
        skip_costs_action=rules.skipped_go == "activation",
        second_action_is_extra=rules.second_action == "extra",
        contest_ties_stand=rules.contest_ties != "reroll",
        declarer_wins_ties=rules.contest_ties == "declarer",
        contest_costs_use=rules.contest_cost == "double_action",
        cancelled_use_is_kept=rules.cancelled_use == "kept",
    )


def _side(side: Side, rules: Rules) -> Packer:
    tactics = _tactics(side.tactics, side.weights)
    uses = [rules.double_actions - used for used in (side.spent.infantry, side.spent.cavalry, side.spent.artillery)]
    return packer(
        state.Side,
        ("first", "end", "first_number", "end_number", "command_unit", "set_ups_at"),
        rerolls=(rules.rerolls - side.spent.rerolls) * side.has("rerolls"),
        has_double_actions=side.has("double_actions"),
        double_actions=pack_ints(uses if side.has("double_actions") else []),
        has_merging=side.has("merging"),
        tactics=tactics,
        default_tactics=tactics,
    )


@by_identity
def _tactics(tactics: Tactics, weights: Weights) -> bytes:
    return pack(
        state.Tactics,
        **tactics.model_dump(include={"caution", "thrift"}),
        merge_at=weights.merge_share if tactics.merge_at is None else tactics.merge_at,
        stance=Stance[tactics.stance.upper()],
        reroll=Reroll[tactics.reroll.upper()],
        double_phases=_PHASES_FOR[tactics.double_for],
    )


def _dice_key(side: int, unit_id: str) -> int:
    """Its low bits are left for the round and the purpose."""
    return (zlib.crc32(unit_id.encode()) << 2 | side << 1 | 1) << 16


def _record(spec: Spec, shelf: Shelf, troop: Troop) -> _Record:
    profile, (side, unit_id, kind, _) = troop.profile, troop.fielded
    entry, rank = UnitEntry(side, unit_id, kind, troop.men), MOVE_ORDER.index("guard" if profile.guard else profile.arm)
    return _Record(_unit(spec, troop, shelf), entry, (side, rank), profile.combat_pool(troop.size))


def _footprint(spec: Spec, troop: Troop) -> bytes:
    """Apart from its centre."""
    zone, (width, depth) = spec.table.zone(troop.fielded.side, 0), troop.footprint
    block = placed_block(spec, troop) or zone._replace(half_width=width / 2, half_depth=depth / 2)
    return pack(Footprint, **block._asdict())


def _unit(spec: Spec, troop: Troop, shelf: Shelf) -> bytes:
    """Without what depends on the rest of its army: its number, centre, ward and share."""
    profile, (side, unit_id, *_) = troop.profile, troop.fielded
    if troop.arm == Arm.INFANTRY:
        dice, ranks, by_ranks = profile.models, ranks_firing(spec, profile), spec.rules.rank_pools
    else:
        dice, ranks, by_ranks = max(profile.dice, profile.canister_dice), (MAX_RANKS,), False
    keeps_half = troop.arm != Arm.INFANTRY and troop.size <= RANK and spec.rules.merge_floor == "half"
    return pack(
        state.Unit,
        **profile.model_dump(include=_COPIED),
        at=_footprint(spec, troop),
        men=troop.men,
        is_marching=troop.is_marching,
        side=side,
        arm=troop.arm,
        dice_key=_dice_key(side, unit_id),
        full_men=troop.size,
        start_men=troop.men,
        merge_floor=math.ceil(troop.size / 2) if keeps_half else RANK,
        ai=pack(state.AiScratch, target=NOBODY, had_target=troop.placed is None),
        is_guard=profile.guard,
        volleys_at=shelf.put(pool_tables.volley_tables(dice, by_ranks), (dice, by_ranks)),
        mean_dead_at=shelf.put(pool_tables.mean_dead_table(dice, ranks, by_ranks), (dice, ranks, by_ranks)),
    )
