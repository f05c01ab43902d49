"""The measured table that miniatures games share: footprints, distances, arcs, terrain, sight and deployment.

Files measure from the table's bottom left corner. Everything else measures from its centre, so that the other side's
view of a position is a change of sign, which floating point does exactly: rounding cannot favour a side.

`geometry`, `boxes`, `chart`, `terrain` and `atlas` hold the kernels. The other modules import no Numba.
"""
