"""From a checked scenario to the state and tables that the kernels start from."""

import math
import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np

from sim.dice.tables import Shelf
from sim.engine.identity_cache import by_identity
from sim.engine.match import Match
from sim.engine.state import NOBODY
from sim.engine.tallies import Schema, Series, UnitEntry, names_of, standard_series
from sim.engine.weights import packed_weights
from sim.games.napoleon import state
from sim.games.napoleon.ai.activation_order import MOVE_ORDER
from sim.games.napoleon.ai.weights import Weights
from sim.games.napoleon.enums import MAX_RANKS, RANK, Arm, Counter, Ending, Reroll, Stance
from sim.games.napoleon.rules import pool_tables
from sim.games.napoleon.rules.odds import ranks_firing
from sim.games.napoleon.scenario.deployment import Deployer, Deployment, deployment
from sim.games.napoleon.scenario.position import apply_position
from sim.games.napoleon.scenario.schema import Spec, Tactics
from sim.games.napoleon.scenario.troops import Troop, armies_of, shares_per_man
from sim.games.napoleon.state import ALL_UNITS, Battle
from sim.games.napoleon.turn import play_trials
from sim.jit import as_numpy, dtype_of, fill, new, pack, pack_ints
from sim.tabletop.set_up_draw import set_up_table
from sim.tabletop.terrain import TerrainMap, packed_terrain

# For each value of `double_for`, a bit for each `Phase` in which the side gives orders
_PHASES_FOR = {"anything": 0b111, "charges": 0b001, "volleys": 0b010, "close_combat": 0b100, "nothing": 0}
_NAMES = names_of(Ending), names_of(Counter)
_COPIED = {"model_size", "move", "march", "range", "dice", "canister_range", "canister_dice", "always_in_cover"}
_COPIED |= {"combat_dice", "combat_bonus", "wins_ties", "flees_on"}


def prepare(spec: Spec) -> Match[Battle]:
    armies = armies_of(spec)
    deployments = [found for side in range(2) if (found := deployment(spec, armies, side))]
    return Builder(Shelf()).match(spec, armies, deployments)


_packed_terrain = by_identity(packed_terrain)


class Builder:
    """Builds the matches of scenarios that differ only in their sides. It makes each record and each table once."""

    def __init__(self, shelf: Shelf) -> None:
        self.shelf, self.deployer = shelf, Deployer()
        self._records: dict[object, bytes] = {}

    def match(self, spec: Spec, armies: Sequence[list[Troop]], deployments: Sequence[Deployment]) -> Match[Battle]:
        troops, shelf, start = [*armies[0], *armies[1]], self.shelf, new(Battle)
        sides, blocks, wards = b"", list[Any](), list[int]()
        for side, (army, deployed) in enumerate(zip(armies, deployments, strict=True)):
            first, choices = len(blocks), self.deployer.set_ups(spec, armies, side, deployed)
            blocks += map(tuple, choices[0].tolist())
            wards += [first + deployed.wards[i] if i in deployed.wards else NOBODY for i in range(len(army))]
            set_ups_at = shelf.put(set_up_table(choices)) if len(choices) > 1 else NOBODY
            sides += _side(spec, side, first, len(blocks), set_ups_at)
        ranks = list(map(_move_rank, troops))
        fill(start, "settings", _settings(spec, troops, shelf))
        fill(start, "sides", sides)
        fill(start, "standing_units", pack_ints(sorted(range(len(troops)), key=ranks.__getitem__)))
        fill(start, "terrain", _packed_terrain(spec.table, spec.terrain))
        fill(start, "units", b"".join([self._record(spec, troop) for troop in troops]))
        fill(start, "weights", weights := packed_weights(spec))
        units = as_numpy(start)["units"][0, : len(troops)]
        units["at"], units["ward"], units["number"] = blocks, wards, np.arange(len(troops))
        units["share_per_man"] = shares_per_man(armies[0]) + shares_per_man(armies[1])
        apply_position(spec, armies, as_numpy(start)[0])
        units["ai"]["man_values"] = units["share_per_man"][:, None] + [s.weights.any_man for s in spec.sides.values()]
        fixed = dtype_of(TerrainMap).itemsize + len(weights)
        unused = (ALL_UNITS - len(troops)) * dtype_of(state.Unit).itemsize
        return Match(play_trials, spec, _schema(spec, troops), start, shelf.words(), unused, fixed)

    def _record(self, spec: Spec, troop: Troop) -> bytes:
        if troop.placed:
            return _unit(spec, troop, self.shelf)
        if (key := (troop.fielded, troop.size, troop.profile.guard)) not in self._records:
            self._records[key] = _unit(spec, troop, self.shelf)
        return self._records[key]


def _move_rank(troop: Troop) -> tuple[int, int]:
    return troop.fielded.side, MOVE_ORDER.index("guard" if troop.profile.guard else troop.profile.arm)


def _schema(spec: Spec, troops: list[Troop]) -> Schema:
    units = tuple(UnitEntry(*troop.fielded[:3], troop.men) for troop in troops)
    series = *standard_series(units, "Men"), Series("points_lost", "Per cent of points lost", 100)
    return Schema(spec.side_names, spec.rules.start_turn, spec.rules.turns, *_NAMES, series, units)


def _settings(spec: Spec, troops: list[Troop], shelf: Shelf) -> bytes:
    rules, stride = spec.rules, 1 + max(troop.profile.combat_pool(troop.size) for troop in troops)
    return pack(
        state.Settings,
        tether=rules.tether,
        short_range=rules.short_range,
        break_at=rules.break_at,
        first_turn=rules.start_turn,
        last_turn=rules.turns,
        unit_count=len(troops),
        has_placed_units=any(troop.placed for troop in troops),
        ranks_firing=pack_ints(rules.ranks_firing),
        skip_costs_action=rules.skipped_go == "activation",
        second_action_is_extra=rules.second_action == "extra",
        contest_ties_stand=rules.contest_ties != "reroll",
        declarer_wins_ties=rules.contest_ties == "declarer",
        contest_costs_use=rules.contest_cost == "double_action",
        cancelled_use_is_kept=rules.cancelled_use == "kept",
        mean_pairs_at=shelf.put(pool_tables.mean_pairs_table(stride), ("combat", stride)),
        mean_pairs_stride=stride,
    )


def _side(spec: Spec, index: int, first: int, end: int, set_ups_at: int) -> bytes:
    side, rules = spec.side(index), spec.rules
    tactics = _tactics(side.tactics, side.weights)
    uses = [rules.double_actions - used for used in (side.spent.infantry, side.spent.cavalry, side.spent.artillery)]
    return pack(
        state.Side,
        first=first,
        end=end,
        first_number=first,
        end_number=end,
        set_ups_at=set_ups_at,
        command_unit=end - 1 if side.command_unit else NOBODY,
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


def _unit(spec: Spec, troop: Troop, shelf: Shelf) -> bytes:
    """Without what depends on the rest of its army: its number, place, ward and share."""
    profile, (side, unit_id, *_) = troop.profile, troop.fielded
    if troop.arm == Arm.INFANTRY:
        dice, ranks, by_ranks = profile.models, ranks_firing(spec, profile), spec.rules.rank_pools
    else:
        dice, ranks, by_ranks = max(profile.dice, profile.canister_dice), (MAX_RANKS,), False
    keeps_half = troop.arm != Arm.INFANTRY and troop.size <= RANK and spec.rules.merge_floor == "half"
    return pack(
        state.Unit,
        **profile.model_dump(include=_COPIED),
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
