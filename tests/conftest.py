"""Every test runs with bounds checks on, so that a kernel that strays outside an array fails loudly."""

import os

os.environ["NUMBA_BOUNDSCHECK"] = "1"
