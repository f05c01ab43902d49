"""The scenarios that training plays: drawn at random by the game, so that the built-in ones can judge the result."""

import itertools
import random
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from sim.batch.job import Variant
from sim.engine.game import Data, Game
from sim.engine.scenario import FORMAT
from sim.errors import InputError
from sim.loading.key_paths import merged
from sim.loading.pipeline import check, overridden

_CHECKED_DRAWS = 30

Values = dict[str, float]
"""A player's weights, by name."""


class Drawn(NamedTuple):
    """A scenario, as overrides of `base_data`. So one job can play many."""

    overrides: Variant
    sides: Sequence[str]

    def played_with(self, first: Values, second: Values) -> Variant:
        weights = ((("sides", side, "weights"), own) for side, own in zip(self.sides, (first, second), strict=True))
        return [*self.overrides, *weights]


def base_data(game: Game[Any]) -> Data:
    return {"format": FORMAT, "game": game.name} | game.defaults()


def drawn_scenarios(game: Game[Any], seed: int, purpose: str) -> Iterator[Drawn]:
    """An endless series. Each purpose has its own, so that what confirms a fit was no part of it."""
    rng, base = random.Random(f"{seed} {purpose}"), base_data(game)
    while True:
        if (data := game.training_scenario(rng)) is None:
            raise InputError(f"{game.title} draws no scenarios to train on")
        whole = merged(base, data)
        yield Drawn([((key,), whole[key]) for key in data if key not in ("format", "game")], list(data["sides"]))


def require_playable_draws(game: Game[Any]) -> None:
    """Training skips a scenario that the game refuses. If that is most of them, the drawing has a fault."""
    drawn = itertools.islice(drawn_scenarios(game, 0, "check"), _CHECKED_DRAWS)
    checked = (check(game, overridden(game, base_data(game), each.overrides)) for each in drawn)
    refused = [next(p for p in problems if not p.warning) for spec, problems in checked if spec is None]
    if len(refused) > _CHECKED_DRAWS / 2:
        share = f"{len(refused)} of {_CHECKED_DRAWS}"
        raise InputError(f"{game.title} refuses {share} scenarios that it drew for training, as in: {refused[0]}")
