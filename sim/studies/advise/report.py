"""The report of `sim advise`: its headline, options, pictures and notes."""

import textwrap
from collections.abc import Sequence

from sim.batch.manifest import Manifest
from sim.report.document import Axis, Chart, Column, Document, Passage, Pictures, Plot, Table, estimate_columns
from sim.report.numbers import Rounded, rough_percent, rounded
from sim.shapes import Picture
from sim.studies.advise.findings import Findings, RankedOption
from sim.studies.common.records import field, record_column, record_curve
from sim.studies.common.wording import SideName, capitalised
from sim.words import counted, listed, spoken

_DIFFERENCE = "difference", "difference_low", "difference_high"
_LONGEST_IN_TABLE, _LONGEST_TITLE = 48, 180
_RARE_DRAW = 0.005


def document(found: Findings, side: SideName, manifest: Manifest) -> Document:
    options = found.options
    names = [f"Option {number}" for number in range(1, len(options) + 1)]
    width = max(option.high - option.low for option in options)
    titles = [f"{name} ({_chance(option, width).value})" for name, option in zip(names, options, strict=True)]
    fits = all(len(option.brief) <= _LONGEST_IN_TABLE for option in options)
    passages = [Passage("As it stands", ["; ".join(found.standing)])] if found.standing else []
    for name, things in found.known.items():
        passages.append(Passage(f"{capitalised(spoken(name))} of {side}", [", ".join(things)]))
    if found.dealt:
        passages.append(Passage("Dealt at random, since the file does not give them", [", ".join(found.dealt)]))
    if not fits and len(options) > 1:
        passages.append(
            Passage("Options", [f"{title}: {each.brief}" for title, each in zip(titles, options, strict=True)])
        )
    captions = {"position": "The position"}
    for number, (title, option) in enumerate(zip(titles, options, strict=True), 1):
        captions[f"option_{number}"] = textwrap.shorten(f"{title}: {option.brief}", _LONGEST_TITLE, placeholder="...")
    charts: list[Chart] = [
        Pictures(name, caption, [("", Picture.from_json(picture))])
        for (name, caption), picture in zip(captions.items(), found.pictures, strict=False)
    ]
    axes, title = (Axis("", names), Axis(_measure(options), is_share=True)), f"{_measure(options)}, with 95% intervals"
    charts.append(Plot("chances", title, "dots", *axes, [record_curve("", options)]))
    tables, notes = [_table(options, fits)], _notes(found, manifest)
    return Document("", _headline(found, side), passages, tables, charts, notes, reasons=found.reasons)


def _has_draws(options: Sequence[RankedOption]) -> bool:
    return any(option.draws >= _RARE_DRAW for option in options)


def _measure(options: Sequence[RankedOption]) -> str:
    return "Score" if _has_draws(options) else "Chance of winning"


def _chance(option: RankedOption, width: float | None = None) -> Rounded:
    return rounded("percent", option.score, option.low, option.high, width=width)


def _headline(found: Findings, side: SideName) -> str:
    best, *others = found.options
    where = "" if found.step is None else f" (battle {found.trial:,}, step {found.step:,})"
    lines = [f"{capitalised(str(side))} to move in turn {found.turn}{where}."]
    chance = f"{_measure(found.options)}: {_chance(best)}"
    if _has_draws(found.options):
        chance += f", from {rough_percent(best.wins)} wins and {rough_percent(best.draws)} draws"
    if not others:
        return f"{lines[0]} There is only one thing to do: {best.text}\n{chance}."
    tied = [str(number) for number, option in enumerate(found.options, 1) if option.tied]
    lines.append(f"{'Best' if len(tied) == 1 else 'Tied for best'}: {best.text}")
    if len(tied) == 1:
        second = others[0]
        lead = rounded("difference", -second.difference, -second.difference_high, -second.difference_low)
        lines.append(f"{chance}. Its lead over option 2 is {lead}.")
    else:
        lines.append(f"{chance}. Options {listed(tied)} are tied: too close to call.")
    return "\n".join(lines)


def _table(options: Sequence[RankedOption], with_text: bool) -> Table:
    def verdict(row: int) -> str:
        is_tie = sum(option.tied for option in options) > 1
        return ("tied" if is_tie else "best") if options[row].tied else "worse"

    drawn = _has_draws(options)
    columns = [
        Column("option", range(1, len(options) + 1), "Option", "count"),
        record_column(options, "text", "" if with_text else None, row_formatter=lambda row: options[row].brief),
        *estimate_columns(
            "percent", (field(options, key) for key in ("score", "low", "high")), "Score" if drawn else "Chance"
        ),
        *(
            record_column(options, key, key.title() if drawn else None, "percent", formatter=rough_percent)
            for key in ("wins", "draws")
        ),
        *estimate_columns("difference", (field(options, key) for key in _DIFFERENCE), "Against 1", _DIFFERENCE),
        record_column(options, "tied", "Verdict", row_formatter=verdict),
        record_column(options, "heuristic"),
    ]
    return Table("summary", f"{_measure(options)} after each option", columns)


def _notes(found: Findings, manifest: Manifest) -> list[str]:
    own = next(number for number, option in enumerate(found.options, 1) if option.heuristic)
    sample = f"{counted(found.trials, 'rollout')} each, on shared dice, with seed {manifest.seed}"
    if found.considered > len(found.options):
        sample = f"A search of {found.considered} options picked these, which then played fresh battles: {sample}"
    return [
        f"{sample}. A draw counts as half a win. Differences are in percentage points.",
        f"The heuristic player would choose option {own}. After the option, it plays this side to the end of the "
        "battle, and any side that would search.",
        *(
            f"The enemy's {spoken(name)} is hidden. Each rollout guesses it, even if the file gives it."
            for name in found.known
        ),
        "Where an action depends on the dice or on the enemy, the words give the usual one. In the pictures a black "
        "arrow is an attack, and a coloured one a move.",
    ]
