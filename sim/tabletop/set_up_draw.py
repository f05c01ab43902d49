"""A side's set-ups as a table for kernels, and the draw of one of them for a battle."""

import numpy as np
from numpy.typing import ArrayLike

from sim.dice.streams import derive, pick
from sim.dice.tables import Words
from sim.engine.state import Core, Tables
from sim.jit import inline
from sim.tabletop.blocks import Block

_SCALE = float(1 << 40)  # positions are kept in fixed point
_DRAW = 2  # a label that `next_policy_key` does not use


def set_up_table(set_ups: ArrayLike) -> Words:
    """For a `Shelf`: the number of set-ups, the words in each, and then the centres of their units.

    A set-up has a block, or just a centre, for each unit.
    """
    centres = np.asarray(set_ups)[..., :2]
    table = np.empty(2 + centres.size, np.int64)
    table[0], table[1], table[2:] = len(centres), centres[0].size, np.rint(centres.ravel() * _SCALE)
    return table


@inline
def draw_set_up(core: Core, tables: Tables, table_at: int, side: int) -> int:
    """Where this battle's set-up is in the tables. The sides draw independently, and no other roll changes."""
    choice = pick(derive(derive(core.policy_key, _DRAW), side), tables.words[table_at])
    return table_at + 2 + choice * tables.words[table_at + 1]


@inline
def placed(tables: Tables, set_up_at: int, index: int, block: Block) -> Block:
    """The block of a set-up's unit number `index`, moved to where that set-up has it."""
    x, y = tables.words[set_up_at + 2 * index] / _SCALE, tables.words[set_up_at + 2 * index + 1] / _SCALE
    return Block(x, y, block.dx, block.dy, block.half_width, block.half_depth)
