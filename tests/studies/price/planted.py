"""A stand-in for battles, in which each unit's worth is known."""

import math
import zlib

import numpy as np

from sim.batch.stages import Stages


class Planted(Stages):
    """The log-odds go by the ratio of the armies' worth, and by a quirk of each two armies that no price explains."""

    def __init__(self, worth, seed, quirk=0.5, slope=10):
        super().__init__("custom", seed, None, None)
        self.worth, self.quirk, self.slope, self.armies = worth, quirk, slope, []

    def begin(self, doing):
        pass

    def outcomes(self, dice, data, variants, trials, *, shared):
        pairs = [[value for path, value in variant if path[-1] == "army"] for variant in variants]
        self.armies += [army for pair in pairs for army in pair]
        odds = np.array([self._strength(one, other) - self._strength(other, one) + 0.3 for one, other in pairs])
        wins = np.random.default_rng([self.seed, zlib.crc32(dice.encode())]).binomial(trials, 1 / (1 + np.exp(-odds)))
        return np.column_stack([wins, trials - wins, 0 * wins])

    def _strength(self, army, enemy):
        luck = zlib.crc32(repr((self.seed, sorted(army.items()), sorted(enemy.items()))).encode()) / 2**32 - 0.5
        total = sum(self.worth[name] * count for name, count in army.items())
        return self.slope * math.log(max(total, 1)) + self.quirk * math.sqrt(6) * luck
