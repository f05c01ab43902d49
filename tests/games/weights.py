"""What the games' tests of weights share."""

import random


def bounds_of(weights):
    """The least and the greatest value of each field of a `Weights` class."""
    return {name: (field.metadata[0].ge, field.metadata[1].le) for name, field in weights.model_fields.items()}


def random_weights(bounds, seed):
    """Two thirds of them lie on a bound."""
    chance = random.Random(seed)
    return {name: float(chance.choice([*ends, chance.uniform(*ends)])) for name, ends in bounds.items()}


def with_weights(spec, players, weights):
    """A copy with these players and weights, given for each side in order. It is quicker than loading again."""
    sides = {
        name: side.model_copy(update={"player": player, "weights": side.weights.model_validate(own)})
        for (name, side), player, own in zip(spec.sides.items(), players, weights, strict=True)
    }
    return spec.model_copy(update={"sides": sides})
