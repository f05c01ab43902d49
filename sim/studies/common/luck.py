"""Each side's luck in a battle: what its attacks did, less what they would do on average."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sim.dice import exact
from sim.engine.attack_results import AttackResult


class Luck(NamedTuple):
    attacks: int
    expected: float
    actual: int
    luck: float
    spread: float  # the standard deviation of the luck of such attacks


def luck_of(attacks: Sequence[AttackResult], side: int) -> Luck:
    own = [attack for attack in attacks if attack.side == side]
    means = [exact.mean(attack.chances) for attack in own]
    variances = (
        float(attack.chances @ (np.arange(len(attack.chances)) - mean) ** 2)
        for attack, mean in zip(own, means, strict=True)
    )
    expected, actual = math.fsum(means), sum(attack.actual for attack in own)
    return Luck(len(own), expected, actual, actual - expected, math.sqrt(sum(variances)))
