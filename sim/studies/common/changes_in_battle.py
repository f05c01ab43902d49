"""What goes with a difference in score, for the reasons on a page: each side's losses and points, and the length."""

import math
from collections.abc import Iterator

from sim.batch.digests import Digests
from sim.engine.tallies import CASUALTIES
from sim.studies.common.wording import SideName
from sim.studies.stats import intervals
from sim.words import listed, spoken


def changes_in_battle(digests: Digests, row: int, baseline: int, name: str, baseline_name: str) -> list[str]:
    """A sentence on two rows, whose names are such as "with 4 cards". There is none if no change is clear."""
    changes = list(_clauses(Digests(digests.schema, digests.rows[[row, baseline]])))
    return [f"In an average battle {name}, rather than {baseline_name}, {listed(changes)}."] if changes else []


def _clauses(pair: Digests) -> Iterator[str]:
    schema, trials, sums, squares = pair.schema, pair.outcomes.sum(axis=1), pair.sums(), pair.squares()

    def change(measure: str, more: str = "more", fewer: str = "fewer") -> str:
        """Nothing, unless the two intervals are apart. Shared dice only make that test more cautious."""
        mean, low, high = intervals.count_mean(sums[measure], squares[measure], trials, pair.squared_battles)
        if not (low[0] > high[1] or high[0] < low[1]):
            return ""
        size = abs(mean[0] - mean[1])
        return f"{size:,.{max(1, -math.floor(math.log10(size)))}f} {more if mean[0] > mean[1] else fewer}"

    for side in schema.sides:
        if losses := change(f"{schema.series[CASUALTIES].name}.{side}"):
            yield f"{SideName(side).does('lose')} {losses} models"
    if schema.score_series is not None:
        score = schema.series[schema.score_series].name
        for side in schema.sides:
            if points := change(f"{score}.{side}"):
                yield f"{SideName(side).does('end')} with {points} {spoken(score)}"
    if turns := change("turns", "turns longer", "turns shorter"):
        yield f"the battle is {turns}"
