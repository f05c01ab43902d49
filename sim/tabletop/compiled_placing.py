"""The entries that compile `placing`, `plans` and `followers`."""

import inspect
from typing import Any

from sim.jit import entry, kernel
from sim.tabletop import followers, geometry, placing, plans  # noqa: F401 - `geometry` makes `to_world` a kernel
from sim.tabletop.blocks import Block

for _module in placing, plans, followers:
    for _, _function in inspect.getmembers(_module, inspect.isfunction):
        if _function.__module__ == _module.__name__:
            kernel(_function)


@entry
def pack_blocks(frame: Block, taken: Any, sizes: Any, gap: float, boxes: Any, from_left: Any, centres: Any) -> bool:
    return placing.pack_blocks(frame, taken, sizes, gap, boxes, from_left, centres)


@entry
def choose_plans(frame: Block, taken: Any, army: plans.Army, room: plans.Room, chosen: Any) -> int:
    return plans.choose_plans(frame, taken, army, room, chosen)
