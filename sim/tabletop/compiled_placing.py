"""The entries that compile `placing` and `plans`."""

import inspect
from typing import Any

from sim.jit import entry, kernel
from sim.tabletop import placing, plans

for _module in placing, plans:
    for _, _function in inspect.getmembers(_module, inspect.isfunction):
        if _function.__module__ == _module.__name__:
            kernel(_function)


@entry
def pack_rows(zone: placing.Zone, taken: Any, sizes: Any, anchor: float, places: Any) -> bool:
    return placing.pack_rows(zone, taken, sizes, anchor, places)


@entry
def try_plans(
    zone: placing.Zone, taken: Any, army: plans.Army, shifts: bool, wishes: Any, values: Any, centres: Any
) -> None:
    plans.try_plans(zone, taken, army, shifts, wishes, values, centres)
