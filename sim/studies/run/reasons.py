"""What lies behind the verdict of a run, in a few sentences: how battles end, who loses more, and who kills most."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from sim.studies.common.wording import SideName, capitalised
from sim.studies.run.statistics import RunStatistics
from sim.words import counted, spoken

_FEWEST_WINS = 20  # fewer say little of how a side wins


def reasons(run: RunStatistics) -> list[str]:
    return [capitalised(sentence) for sentence in (*_endings(run), *_losses(run), *_deadliest(run))]


def _sides(run: RunStatistics) -> list[tuple[int, SideName]]:
    """The stronger first."""
    order = sorted(range(2), key=lambda side: -run.tallies.outcomes[side])
    return [(side, SideName(run.tallies.schema.sides[side])) for side in order]


def _share(share: float) -> str:
    return "over 99%" if 0.995 <= share < 1 else "under 1%" if 0 < share < 0.005 else f"{share:.0%}"


def _endings(run: RunStatistics) -> Iterator[str]:
    """One sentence for both sides, if they win in the same way."""
    ways = {}
    for side, name in _sides(run):
        wins = run.tallies.results[side].sum(axis=1)
        if wins.sum() > 0 and (run.exact or wins.sum() >= _FEWEST_WINS):
            ending, share = spoken(run.tallies.schema.endings[wins.argmax()]), wins.max() / wins.sum()
            how_often = "every case" if share == 1 else f"{_share(share)} of cases"
            ways[f"when {name.does('win')}"] = f'the ending is "{ending}" in {how_often}'
    if len(ways) == 2 and len(set(ways.values())) == 1:
        ways = {"whoever wins": ways.popitem()[1]}
    yield from (f"{when}, {way}." for when, way in ways.items())


def _losses(run: RunStatistics) -> Iterator[str]:
    units, parts = run.units(), []
    for _, name in _sides(run):
        rows = [row for row, owner in enumerate(units["side"]) if owner == name.key]
        lost, models = (sum(units[key][row] for row in rows) for key in ("losses", "models"))
        if models:
            parts.append(f"{name.does('lose')} {lost:,.1f} of {models:,} models")
    if parts:
        yield f"in an average battle {', and '.join(parts)}."


def _deadliest(run: RunStatistics) -> Iterator[str]:
    """The type that kills most for each unit of it, in an army of several types."""
    units = run.units()
    for _, name in _sides(run):
        kills, counts = defaultdict[str, float](float), Counter[str]()
        for owner, kind, killed in zip(units["side"], units["type"], units["kills"], strict=True):
            if owner == name.key:
                kills[kind] += killed
                counts[kind] += 1
        if len(kills) > 1 and (total := sum(kills.values())):
            kind = max(kills, key=lambda kind: kills[kind] / counts[kind])
            how_many = f"{counts[kind]} of {counted(counts.total(), 'unit')}"
            share = _share(kills[kind] / total)
            yield f"for {name}, the deadliest is {spoken(kind)}: {how_many}, with {share} of the units' kills."
