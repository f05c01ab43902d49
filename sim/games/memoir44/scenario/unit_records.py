"""The records of the units on one board, and the shelf of the tables that they point to."""

import functools

from sim.dice.tables import Words
from sim.engine.growing_shelf import GrowingShelf
from sim.engine.identity_cache import by_identity
from sim.engine.packing import Packer, packer
from sim.engine.state import NOBODY
from sim.games.memoir44 import state
from sim.games.memoir44.ai.precomputed import best_range, loss_table
from sim.games.memoir44.ai.weights import Weights
from sim.games.memoir44.enums import DIE, Arm, Face
from sim.games.memoir44.rules.hexes import OFF_BOARD, cell
from sim.games.memoir44.rules.terrain import ARMS, Sites
from sim.games.memoir44.scenario.build_board import BoardTables
from sim.games.memoir44.scenario.deployment import Deployment
from sim.games.memoir44.scenario.piece_schema import MAX_DICE, Unit
from sim.games.memoir44.scenario.schema import Spec, Tactics
from sim.games.memoir44.scenario.unit_kinds import kind_of
from sim.jit import pack_ints

_COPIED = {
    *("move", "move_and_battle", "needs_sight", "takes_ground", "overruns", "battles_on_entry", "retreat", "medals"),
    *("moves_or_battles", "charge", "full_strength_dice", "stars_after_move", "ignore_flag", "must_ignore_flag"),
    *("cuts_wire", "lifts_mines", "ranging_dice", "rerolls_hits"),
}
"""The keys of a unit that its record holds as they are."""
_NOT_IN_QUICK_EVAL = "stars_hit", "cannot_attack", "charge", "full_strength_dice", "moves_or_battles", "ranging_dice"


class BoardShelf(GrowingShelf):
    def __init__(self) -> None:
        super().__init__()
        self._tables: dict[int, Words] = {}  # holding these keeps their ids their own

    def place_of(self, table: Words) -> int:
        """Of one of the board's tables, which are too long to compare."""
        self._tables[id(table)] = table
        return self.put(table, id(table))


class UnitRecords:
    """`is_plain` tells whether the tables of `ai.quick_eval` know all that the board does to a move and an attack."""

    def __init__(self, board: BoardTables, is_plain: bool) -> None:
        self.shelf = BoardShelf()
        self._packer = by_identity(functools.partial(_packer, board, is_plain, self.shelf))

    def packed(self, spec: Spec, sites: Sites, units: Deployment) -> bytes:
        first, second = spec.sides.values()
        records, players = [], (first.weights, second.weights, first.tactics, second.tactics)
        for number, (unit, at) in enumerate(units):
            record, figures = self._packer(kind_of(spec, sites, unit), unit.side, *players), spec.figures_at_start(unit)
            records.append(record(number, cell(at) if at else OFF_BOARD, figures, figures, spec.most_figures(unit)))
        return b"".join(records)


def _packer(
    board: BoardTables,
    is_plain: bool,
    shelf: BoardShelf,
    unit: Unit,
    side: int,
    first: Weights,
    second: Weights,
    *tactics: Tactics,
) -> Packer:
    chance, weights = unit.hit_faces * unit.share_of_hits / len(DIE), (first, second)
    tables = board.unit_tables(unit, side, weights[side], weights[1 - side])
    losses = [
        loss_table(unit.models, chance, unit.medals, its.focus, view.figures_over_kill, view.target_medals)
        for view, its in zip(weights, tactics, strict=True)
    ]
    is_special = any(getattr(unit, key) for key in _NOT_IN_QUICK_EVAL) or min(unit.cover_limits) < MAX_DICE
    moves = tables.moves if is_plain and not is_special else None
    return packer(
        state.Unit,
        ("number", "hex", "figures", "start_figures", "most_figures"),
        **unit.model_dump(include=_COPIED),
        side=side,
        arm=Arm[unit.arm.upper()],
        max_range=len(unit.dice),
        dice=bytes([0, *unit.dice]),
        hit_by=sum({1 << Face[face.upper()] for face in unit.hit_by}),
        cover_limit=bytes(unit.cover_limits),
        stars_hit=sum(1 << arm for arm in Arm if ARMS[arm] in unit.stars_hit),
        may_attack=bytes(arm not in unit.cannot_attack for arm in ARMS),
        full_figures=unit.models,
        dice_at=8 * shelf.place_of(tables.dice),
        threat_at=8 * shelf.place_of(tables.threat),
        reach_at=8 * shelf.place_of(tables.reach),
        moves_at=NOBODY if moves is None else shelf.place_of(moves),
        best_range=best_range(unit, weights[side]),
        threat_range=unit.attack_move + len(unit.dice),
        hit_chance=chance,
        losses_at=pack_ints([shelf.put(table) for table in losses]),
    )
