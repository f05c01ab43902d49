"""The part of a replay's report that explains it: the chance to win, the turning points and the luck."""

from collections.abc import Iterator
from typing import Any

from sim.engine.scenario import DRAW
from sim.report import win_chart
from sim.report.document import Axis, Column, Curve, Passage, Plot, Table
from sim.shapes import NEUTRAL, SIDE_COLOURS
from sim.studies.common.explanation import Explanation
from sim.studies.common.luck import Luck

Battle = dict[str, Any]  # the result's JSON

_RARE_DRAW = 0.005
_ATTACK_KEYS = "step", "turn", "side", "unit", "target", "expected", "actual", "luck", "at_least", "at_most"


def new_chance(explained: Explanation, step: int) -> str:
    """For the end of a step's lines in the log."""
    if not (chances := explained.chances) or chances.sources[step] != step:
        return ""
    shares = (f"{name} {share:.0%}" for name, share in zip(explained.labels, chances.shown[step], strict=False))
    return f"  [{', '.join(shares)}]"


def passages(explained: Explanation, battle: Battle) -> Iterator[Passage]:
    if explained.chances:
        yield Passage("Turning points", [each["text"] for each in battle["turning_points"]] or [explained.NO_POINT])
    if luck := list(explained.luck_sentences()):
        yield Passage("Luck", luck)


def reasons(explained: Explanation, battle: Battle) -> Iterator[str]:
    if points := battle["turning_points"]:
        yield f"The largest swing came in t{max(points, key=lambda each: each['gain'])['text'][1:]}"
    yield from explained.luck_sentences()


def notes(explained: Explanation) -> Iterator[str]:
    if explained.chances:
        yield explained.method()
    if explained.results.attacks:
        yield explained.luck_method()


def tables(explained: Explanation, battle: Battle) -> Iterator[Table]:
    if explained.chances:
        yield _chance_table(explained, battle["win_chance"])
        yield _unshown(
            "turning_points", battle["turning_points"], "step", "turn", "side", "gain", "low", "high", "text"
        )
    if explained.luck:
        yield _unshown("attacks", battle["attacks"], *_ATTACK_KEYS)
        yield _unshown("luck", [{"side": side, **luck} for side, luck in battle["luck"].items()], "side", *Luck._fields)


def _unshown(name: str, rows: list[dict[str, Any]], *keys: str) -> Table:
    """A frame and a file, of what the reader is told in sentences."""
    return Table(name, name, [Column(key, [row[key] for row in rows]) for key in keys], on_terminal=False, rows=())


def _chance_table(explained: Explanation, steps: list[dict[str, Any]]) -> Table:
    """A reader sees the start, and the end of each turn."""
    assert explained.chances
    shown = iter(explained.chances.shown.T)
    columns = [Column(key, [step[key] for step in steps], key.capitalize(), "count") for key in ("turn", "step")]
    for key, name, heading in zip(("first", "second", DRAW), steps[0]["outcomes"], _headings(explained), strict=True):
        rates = [step["outcomes"][name] for step in steps]
        texts = [f"{share:.0%}" for share in next(shown)]
        columns.append(Column(key, [each["rate"] for each in rates], heading, "percent", None, texts.__getitem__))
        columns += (Column(f"{key}_{end}", [each[end] for each in rates]) for end in ("low", "high"))
    columns += (Column(key, [step[key] for step in steps]) for key in ("rollouts", "from_step"))
    rows = sorted({0, *{step["turn"]: step["step"] for step in steps}.values()})
    return Table(win_chart.NAME, "The chance to win, after each turn", columns, rows=rows)


def _headings(explained: Explanation) -> list[str | None]:
    assert explained.chances
    return [*explained.labels, "Draw" if explained.chances.shares[:, 2].max() >= _RARE_DRAW else None]


def charts(explained: Explanation, battle: Battle) -> Iterator[Plot]:
    if steps := battle["win_chance"]:
        curves = []
        for name, heading, colour in zip(
            steps[0]["outcomes"], _headings(explained), (*SIDE_COLOURS, NEUTRAL), strict=True
        ):
            rates, lows, highs = ([step["outcomes"][name][key] for step in steps] for key in ("rate", "low", "high"))
            curves += [Curve(heading, rates, lows, highs, colour)] if heading else []
        axes = Axis("Step", range(len(steps))), Axis("Chance to win", is_share=True)
        yield Plot(win_chart.NAME, "The chance to win, after each step", "lines", *axes, curves)
