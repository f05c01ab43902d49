"""The report of `sim tune --both`: its headline, tables, chart and notes."""

from collections.abc import Iterator, Sequence

from sim.batch.manifest import Manifest
from sim.loading.key_paths import value_at
from sim.loading.set_syntax import parse_path
from sim.report.document import Axis, Column, Document, Plot, Table, estimate_columns
from sim.report.numbers import EVEN, Rounded, rounded
from sim.studies.common import drawn_battles
from sim.studies.common.cells import value_text
from sim.studies.common.records import Scored, field, record_column, record_curve, scored_columns
from sim.studies.common.wording import SideName, capitalised
from sim.studies.tune.findings import BothFindings, Reply
from sim.studies.tune.report import AS_WRITTEN, in_short, set_options
from sim.studies.tune.verdict import MARGIN, MIN_TRIALS, is_small_shift, leader
from sim.words import counted, listed

_MARGIN = f"{100 * MARGIN:g} percentage points"
_UNSETTLED = {
    "stands": "The verdict stands whichever side replied last, but the tactics did not settle.",
    "changes": "The verdict does not stand: whichever side replied last, the score has moved in favour of {gainer}.",
    "depends": "The verdict depends on which side replies last.",
    "unclear": "It is not clear whether the verdict stands, and the tactics did not settle.",
}
_WHY_UNSETTLED = {
    "cycle": "The replies went round in a circle: each of the last ones has an answer.",
    "limit": "The search reached its limit of replies while gains were still being found.",
}


def document(found: BothFindings, manifest: Manifest) -> Document:
    names, side = manifest.layout.sides, manifest.options.side
    ours, theirs = SideName(names[side]), SideName(names[1 - side])
    lines = [_answer(found, ours, theirs, manifest.options.trials), *_figures(found, ours), *_cautions(found, names)]
    tables = [_summary(found, ours), _replies(found.replies, ours), _changes(found, manifest)]
    return Document("", "\n".join(lines), (), tables, [_chart(found, ours)], _notes(found, manifest.seed))


def _answer(found: BothFindings, ours: SideName, theirs: SideName, per_round: int | None) -> str:
    if per_round and per_round < MIN_TRIALS:
        return f"Too few battles to say whether the verdict stands: the searches need {MIN_TRIALS:,} or more a round."
    written, last, sides = found.written, found.replies[-1], {1: ours, -1: theirs}
    gainer = ours if found.difference > 0 else theirs
    if found.stopped != "settled":
        return _UNSETTLED[found.verdict].format(gainer=gainer)
    if not found.changes:
        return "The verdict stands: the searches found no clear gain over the tactics as written."
    tuning = "tuning both sides" if len(set(field(found.replies, "side"))) > 1 else f"tuning {SideName(last.side)}"
    if found.verdict == "unclear":
        return f"It is not clear whether the verdict stands: {tuning} may move the score by {_MARGIN} or more."
    if leader(written) * leader(last) < 0:
        close = ", though the battle is close either way" * is_small_shift(last)
        return f"The verdict does not stand: {tuning} gives the lead to {gainer}{close}."
    if found.verdict == "changes":
        gain = rounded("difference", found.difference, found.difference_low, found.difference_high)
        return f"The verdict does not stand: {tuning} gains {gainer} {gain.value.lstrip('+-')}{gain.unit}."
    if is_small_shift(last):
        return f"The verdict stands: {tuning} moves the score by less than {_MARGIN}."
    least, most = sorted(leader(written) * end for end in (last.difference_low, last.difference_high))
    size = ", and by more" if least > 0 else ", but by less" if most < 0 else ""
    return f"The verdict stands: after {tuning}, {sides[leader(written)].does('stay')} ahead{size}."


def _figures(found: BothFindings, ours: SideName) -> Iterator[str]:
    scores = [found.written, *found.replies]

    def score(scored: Scored) -> Rounded:
        return rounded("percent", scored.score, scored.low, scored.high, width=max(s.high - s.low for s in scores))

    as_written = capitalised(f"{ours.does('score')} {score(found.written)} {AS_WRITTEN}")
    lowest, highest = (score(pick(scores, key=lambda each: each.score)).value for pick in (min, max))
    spread = f"As the sides replied in turn, the score lay between {lowest} and {highest}."
    if found.stopped != "settled":
        latest = {reply.side: reply for reply in found.replies}
        ends = [f"{score(reply)} after the last reply of {SideName(side)}" for side, reply in latest.items()]
        yield f"{listed([as_written, *ends])}."
        yield f"{spread} {_WHY_UNSETTLED[found.stopped]}"
    elif found.changes:
        change = rounded("difference", found.difference, found.difference_low, found.difference_high)
        yield f"{as_written}, and {score(found.tuned)} when tuned: a change of {change}."
        yield f"{spread} In the end, no search found a further gain beyond the noise."
    else:
        yield f"{as_written}."


def _cautions(found: BothFindings, names: Sequence[str]) -> Iterator[str]:
    for name in names:
        if name not in field(found.replies, "side"):
            yield capitalised(f"{SideName(name)} had no tactics to tune, or a player that ignores them.")
    drawn = {AS_WRITTEN: found.written_drawn, "when tuned": found.tuned_drawn if found.changes else None}
    if where := drawn_battles.where_most(drawn):
        yield f"Most battles are drawn: {where}. {drawn_battles.NOT_BALANCE}"


def _summary(found: BothFindings, ours: SideName) -> Table:
    labels = [AS_WRITTEN, "tuned" if found.stopped == "settled" else "after the last reply"]
    columns = [
        Column("tactics", [AS_WRITTEN, "tuned"], "Tactics", row_formatter=labels.__getitem__),
        Column("trials", [found.trials] * 2, style="count"),
        *scored_columns([found.written, found.tuned]),
    ]
    for key in ("difference", "difference_low", "difference_high"):
        columns.append(Column(key, [0.0, getattr(found, key)], style="number"))
    return Table("summary", f"Score of {ours} in fresh battles", columns, rows=range(2 if found.changes else 1))


def _replies(replies: Sequence[Reply], ours: SideName) -> Table:
    def gain(row: int) -> str:
        figure = rounded("difference", replies[row].gain, replies[row].gain_low, replies[row].gain_high)
        return figure.value + figure.interval

    scores = (field(replies, key) for key in Scored.model_fields)
    columns = [
        Column("reply", range(1, len(replies) + 1), "Reply", "count"),
        record_column(replies, "side", "Side"),
        Column("changes", [in_short(reply.changes) for reply in replies], "Best that it found"),
        record_column(replies, "gain", "Its gain", "difference", row_formatter=gain),
        *(record_column(replies, key, style="difference") for key in ("gain_low", "gain_high")),
        record_column(replies, "adopted", "Adopted", formatter=lambda adopted: "yes" if adopted else "no"),
        *estimate_columns("percent", scores, "Score after it"),
    ]
    return Table("replies", f"The replies: each side's own gain in percentage points, and the score of {ours}", columns)


def _changes(found: BothFindings, manifest: Manifest) -> Table:
    written = [value_at(manifest.scenario, parse_path(path, "--vary")) for path in found.changes]
    columns = [
        Column("path", list(found.changes), "Setting"),
        Column("written", [None if value is None else value_text(value) for value in written], "As written"),
        Column("tuned", list(map(value_text, found.changes.values())), "After the last reply"),
    ]
    return Table("changes", "What the sides changed", columns)


def _chart(found: BothFindings, ours: SideName) -> Plot:
    rows = [
        f"{number}. {reply.side}: {in_short(reply.changes) if reply.adopted else 'no clear gain'}"
        for number, reply in enumerate(found.replies, 1)
    ]
    title = f"Score of {ours} as each side replies in turn, with 95% intervals. The line marks an even battle"
    curve = record_curve("", [found.written, *found.replies])
    return Plot("replies", title, "dots", Axis("", [AS_WRITTEN, *rows]), Axis("Score", is_share=True), [curve], EVEN)


def _notes(found: BothFindings, seed: int) -> list[str]:
    return [
        *[f"To use the changes: {set_options(found.changes)}"] * bool(found.changes),
        "A side adopts the winner of its search only if it shows a clear gain in other battles. Every score comes from "
        f"{counted(found.trials, 'further battle')} on shared dice, with seed {seed}, so the gains and the scores need "
        "not add up. A score is wins plus half the draws.",
        f"A verdict stands if the same side stays clearly above {EVEN + MARGIN:.0%}, or if the score moves by less "
        f"than {_MARGIN} and the lead does not change sides.",
        "Only these players' settings were searched, and a search can miss a gain. People may find better plans.",
    ]
