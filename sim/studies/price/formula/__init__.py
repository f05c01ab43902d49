"""`sim price --formula`: a points formula, fitted to the worth of the roster's units and of variants of them."""
