"""The scenarios that training plays."""

import random

from sim.engine.game import Data


def draw(rng: random.Random) -> Data | None:
    return None
