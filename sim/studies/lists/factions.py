"""Faction against faction: the sentence, table and chart."""

import math
import statistics
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from sim.report.document import Axis, HeatMap, Table
from sim.studies.common.records import Scored, record_column, rounded_score, score_fields, scored_columns
from sim.studies.lists.findings import FactionScore
from sim.words import listed

EVEN_WITHIN = 0.05
NOTE = (
    "With good lists, the factions' intervals cover the dice, and roughly the luck of the search for lists. "
    "In a large roster, one list that it missed can move a score by 10 points or more, so try another --seed."
)


def both_ways(estimates: Mapping[tuple[str, str], Iterable[Any]]) -> list[FactionScore]:
    """From the first faction's score and its interval, for each two."""
    scores = []
    for (one, other), estimate in estimates.items():
        scores.append(first := FactionScore(faction=one, against=other, **score_fields(estimate)))
        reverse = score_fields((1 - first.score, 1 - first.high, 1 - first.low))
        scores.append(FactionScore(faction=other, against=one, **reverse))
    return scores


def standings(scores: Sequence[FactionScore]) -> dict[str, Scored]:
    """Each faction's mean score against the others, the strongest first."""
    means = {}
    for faction in dict.fromkeys(each.faction for each in scores):
        own = [each for each in scores if each.faction == faction]
        mean = statistics.fmean(each.score for each in own)
        below = math.hypot(*(each.score - each.low for each in own)) / len(own)
        above = math.hypot(*(each.high - each.score for each in own)) / len(own)
        means[faction] = Scored(score=mean, low=mean - below, high=mean + above)
    return dict(sorted(means.items(), key=lambda each: -each[1].score))


def verdict(scores: Sequence[FactionScore]) -> str:
    """A clause. A faction is named if it is more than `EVEN_WITHIN` from even, and its interval excludes even."""
    means = standings(scores)
    others = "the others" if len(means) > 2 else "the other"
    uneven = {faction: mean for faction, mean in means.items() if _is_uneven(mean)}
    strong = [faction for faction, mean in uneven.items() if mean.score > 0.5]
    if named := strong or list(uneven):  # beside a strong faction, the others are bound to look weak
        how = f"{'is' if len(named) == 1 else 'are'} too {'strong' if strong else 'weak'}"
        return (
            f"{listed(named)} {how}, at {listed([str(rounded_score(means[each])) for each in named])} against {others}"
        )
    widest = max(scores, key=lambda each: each.score)
    meeting = f"{widest.faction} against {widest.against}, at {rounded_score(widest)}"
    if _is_uneven(widest):
        return f"no faction is too strong overall, but some meetings are uneven, above all {meeting}"
    if widest.score > 0.5 + EVEN_WITHIN or max(each.high - each.score for each in scores) > EVEN_WITHIN:
        return f"it is too close to call whether the factions are even; the widest gap is {meeting}"
    band = f"{0.5 - EVEN_WITHIN:.0%} to {0.5 + EVEN_WITHIN:.0%}"
    return f"the factions all score {band} against each other; the widest gap is {meeting}"


def are_uneven(scores: Sequence[FactionScore]) -> bool:
    """Whether the verdict names a faction as too strong or too weak."""
    return any(map(_is_uneven, standings(scores).values()))


def _is_uneven(scored: Scored) -> bool:
    return abs(scored.score - 0.5) > EVEN_WITHIN and not scored.low <= 0.5 <= scored.high


def table(scores: Sequence[FactionScore], title: str, name: str = "factions") -> Table:
    """Its frame has each meeting both ways round. A reader sees it once, from the winner's side."""
    columns = [record_column(scores, "faction", "Faction"), record_column(scores, "against", "Against")]
    winners = [row + (scores[row].score < 0.5) for row in range(0, len(scores), 2)]
    return Table(name, title, [*columns, *scored_columns(scores)], rows=winners)


def chart(scores: Sequence[FactionScore], title: str, name: str = "factions") -> HeatMap:
    names, by_pair = list(standings(scores)), {(each.faction, each.against): each.score for each in scores}
    grid = [[by_pair.get((ours, theirs), math.nan) for theirs in names] for ours in names]
    x, y, widest = Axis("Against", names), Axis("", names), max(each.high - each.low for each in scores)
    return HeatMap(name, title, x, y, grid, "Score of the row's faction", interval_width=widest)
