"""One attack under a built-in rule set."""

import warnings
from pathlib import Path

import sim

BARE = Path(__file__).with_name("bare.toml")


def duel(rule_set, attacker, target):
    """A scenario in which `a` stands against `b`."""
    units = {"a": {"points": 100} | attacker, "b": {"points": 100} | target}
    sides = {"red": {"army": {"a": 1}}, "blue": {"army": {"b": 1}}}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", sim.InputWarning)
        return sim.load(BARE, set={"include": [rule_set], "units": units, "sides": sides})


def odds(rule_set, attacker, target, distance, *conditions):
    return sim.odds(duel(rule_set, attacker, target), "a", "b", range=distance, conditions=list(conditions)).to_dict()
