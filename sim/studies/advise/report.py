"""The report of `sim advise`: its headline, options, pictures and notes."""

from collections.abc import Sequence

from sim.batch.manifest import Manifest
from sim.report.document import Axis, Chart, Column, Document, Passage, Pictures, Plot, Table, estimate_columns
from sim.report.numbers import Rounded, rounded
from sim.shapes import Picture
from sim.studies.advise.findings import Findings, RankedOption
from sim.studies.common.records import field, record_column, record_curve
from sim.studies.common.wording import SideName, capitalised
from sim.words import counted, listed

_DIFFERENCE = "difference", "difference_low", "difference_high"
_LONGEST_IN_TABLE = 48


def document(found: Findings, side: SideName, manifest: Manifest) -> Document:
    options = found.options
    names = [f"Option {number}" for number in range(1, len(options) + 1)]
    width = max(option.high - option.low for option in options)
    titles = [f"{name} ({_chance(option, width).value})" for name, option in zip(names, options, strict=True)]
    fits = all(len(option.brief) <= _LONGEST_IN_TABLE for option in options)
    passages = [Passage(f"Its {name}", [", ".join(things)]) for name, things in found.known.items()]
    if not fits and len(options) > 1:
        passages.append(
            Passage("Options", [f"{title}: {each.brief}" for title, each in zip(titles, options, strict=True)])
        )
    charts: list[Chart] = [
        Pictures(f"option_{at + 1}", titles[at] + _gist(options[at]), [("", Picture.from_json(picture))])
        for at, picture in enumerate(found.pictures)
    ]
    axes, title = (Axis("", names), Axis("Chance of winning", is_share=True)), "Chance of winning, with 95% intervals"
    charts.append(Plot("chances", title, "dots", *axes, [record_curve("", options)]))
    tables, notes = [_table(options, fits)], _notes(found, manifest)
    return Document("", _headline(found, side), passages, tables, charts, notes, reasons=found.reasons)


def _gist(option: RankedOption) -> str:
    """What the side itself does, which no arrow shows, if that is short enough for a title."""
    start = option.text.removesuffix(".").partition(": ")[0]
    return f": {start}" if len(start) <= _LONGEST_IN_TABLE else ""


def _chance(option: RankedOption, width: float | None = None) -> Rounded:
    return rounded("percent", option.score, option.low, option.high, width=width)


def _headline(found: Findings, side: SideName) -> str:
    best, *others = found.options
    where = "" if found.step is None else f" (battle {found.trial:,}, step {found.step:,})"
    lines = [f"{capitalised(str(side))} to move in turn {found.turn}{where}."]
    if not others:
        return f"{lines[0]} There is only one thing to do: {best.text}\nChance of winning: {_chance(best)}."
    tied = [str(number) for number, option in enumerate(found.options, 1) if option.tied]
    lines.append(f"{'Best' if len(tied) == 1 else 'Tied for best'}: {best.text}")
    if len(tied) == 1:
        second = others[0]
        lead = rounded("difference", -second.difference, -second.difference_high, -second.difference_low)
        lines.append(f"Chance of winning: {_chance(best)}. Its lead over option 2 is {lead}.")
    else:
        lines.append(f"Chance of winning: {_chance(best)}. Options {listed(tied)} are tied: too close to call.")
    return "\n".join(lines)


def _table(options: Sequence[RankedOption], with_text: bool) -> Table:
    def verdict(row: int) -> str:
        is_tie = sum(option.tied for option in options) > 1
        return ("tied" if is_tie else "best") if options[row].tied else "worse"

    columns = [
        Column("option", range(1, len(options) + 1), "Option", "count"),
        record_column(options, "text", "" if with_text else None, row_formatter=lambda row: options[row].brief),
        *estimate_columns("percent", (field(options, key) for key in ("score", "low", "high")), "Chance"),
        *estimate_columns("difference", (field(options, key) for key in _DIFFERENCE), "Against 1", _DIFFERENCE),
        record_column(options, "tied", "Verdict", row_formatter=verdict),
        record_column(options, "heuristic"),
    ]
    return Table("options", "Chance of winning after each option", columns)


def _notes(found: Findings, manifest: Manifest) -> list[str]:
    own = next(number for number, option in enumerate(found.options, 1) if option.heuristic)
    sample = f"{counted(found.trials, 'rollout')} each, on shared dice, with seed {manifest.seed}"
    if found.considered > len(found.options):
        sample = f"A search of {found.considered} options picked these, which then played fresh battles: {sample}"
    return [
        f"{sample}. A draw counts as half a win. Differences are in percentage points.",
        f"The heuristic player would choose option {own}. After the option, it plays this side to the end of the "
        "battle, and any side that would search.",
        *(f"The enemy's {name} is hidden. Each rollout guesses it, even if the file gives it." for name in found.known),
        "Where an action depends on the dice or on the enemy, the words give the usual one. In the pictures a black "
        "arrow is a move, and a coloured one an attack.",
    ]
