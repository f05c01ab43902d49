"""What the miniatures games share: a measured table with units and terrain on it.

Scenario files measure from the table's bottom left corner. The code measures from its centre. The other side's view of
a position is then only a change of sign, which is exact in floating point, so rounding cannot favour a side.

`aabb`, `collision`, `geometry`, `steering`, `terrain`, `terrain_index` and `unit_index` hold kernels. The other modules
do not import Numba.
"""
