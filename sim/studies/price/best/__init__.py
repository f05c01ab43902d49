"""`sim price --against best`: prices at which good lists have a use for every unit."""
