"""What the players prefer, as named weights. The built-in sets are in `data/weights`."""

from pathlib import Path

from sim.engine import weights
from sim.engine.weights import up_to

TIE_RATIO = 1 + 1e-9
"""A mean damage has to be this many times another to beat it. A smaller lead is rounding, and a tie."""


class Weights(weights.Weights):
    folder = Path(__file__).parents[1] / "data" / "weights"
    first_search_weight = "own_strength"

    # Moving
    gain_to_close: float = up_to(100, "The extra damage that makes a shorter range better: 0.5 asks for 50% more")
    # Picking a target
    overkill_avoidance: float = up_to(10, "How much of its friends' mean damage a unit counts as already dealt")
    # Search
    own_strength: float = up_to(100, "What search values its own army's strength at, where the enemy's counts 1", 0.01)
