"""The report of `sim playtests`: its headline, tables, charts and notes."""

from collections.abc import Iterator, Sequence

import numpy as np

from sim.engine.scenario import DRAW
from sim.report.document import Axis, Column, Curve, Document, Plot, Table, estimate_columns
from sim.report.numbers import ROUGH, rough_percent, rounded
from sim.studies.common.army_points import exact_points
from sim.studies.common.cells import value_text
from sim.studies.common.records import field, record_column, record_curve
from sim.studies.common.wording import SideName, capitalised
from sim.studies.playtests.findings import Effect, Findings, Game
from sim.studies.stats.goodness_of_fit import LEVEL, more_games
from sim.words import counted, first_named, spoken

_EFFECTS_NAMED, _EFFECTS_SHOWN, _GAMES_SHOWN = 3, 15, 10
_GAP_WORTH_FINDING = 0.1
_MANY_DRAWS = 0.15
_ACTUAL = ("actual", "low", "high")


def document(found: Findings, side: SideName, seed: int) -> Document:
    notes = [
        f"Each game is predicted by {counted(found.trials, 'battle')}, with seed {seed}. A score is wins plus half the "
        "draws. The p-values allow for the number of comparisons, and the intervals do not.",
        f"The Brier score, which is the mean squared error of the predictions, is {found.brier:.3f}. If the model is "
        f"right, it should be about {found.expected_brier:.3f}.",
        "The test cannot tell a strong unit from a strong player who likes it. Let players swap lists and sides.",
    ]
    tables = [_effects_table(found.effects), _games_table(found.games, side)]
    charts = [_effects_chart(found.effects[:_EFFECTS_SHOWN]), _running_total(found.games, side)]
    return Document("", "\n".join(_headline(found, side)), tables=tables, charts=charts, notes=notes)


def _headline(found: Findings, side: SideName) -> Iterator[str]:
    games, (whole, *_) = counted(len(found.games), "game"), found.effects
    flagged = [effect for effect in found.effects if effect.p_value < LEVEL]
    if flagged:
        yield f"The log of {games} differs from the model by more than chance ({_p(found.p_value)})."
    else:
        yield f"The log of {games} does not differ from the model by more than chance ({_p(found.p_value)})."
    if whole not in flagged:
        yield f"{capitalised(str(side))} scored {_against_prediction(whole)}."
    for effect in sorted(flagged, key=lambda each: each.p_value)[:_EFFECTS_NAMED]:
        how = "better" if effect.actual > effect.expected else "worse"
        who = capitalised(_subject(effect))
        yield f"{who} did {how} at the table: {_against_prediction(effect)}.{_confounded(effect)}"
    if not flagged:
        yield from _what_would_settle_it(found)
    if abs(found.drawn - found.expected_drawn) > max(_MANY_DRAWS, 1 / np.sqrt(len(found.games))):
        drawn, expected = rough_percent(found.drawn), rough_percent(found.expected_drawn)
        yield f"{drawn} of the games were drawn, and the model expects {expected}: check the rules for victory."


def _what_would_settle_it(found: Findings) -> Iterator[str]:
    suspect = min(found.effects, key=lambda effect: effect.p_value)
    if suspect.more_games:
        lead = f"The likeliest difference is for {_subject(suspect)}: {_against_prediction(suspect)}."
        settle = f"If that gap is real, about {_roughly(suspect.more_games)} more games would show it."
        yield settle if suspect.kind == "side" else f"{lead} {settle}"
    if found.detectable > _GAP_WORTH_FINDING:
        size = (
            "even a large gap"
            if found.detectable > 0.5
            else f"a gap of under {100 * found.detectable:.0f} percentage points"
        )
        needed = _roughly(more_games(len(found.games), found.detectable, _GAP_WORTH_FINDING))
        yield f"So few games can miss {size}. To find one of 10 in a side's score takes about {needed} more."


def _subject(effect: Effect) -> str:
    if effect.kind == "side":
        return str(SideName(effect.name))
    subjects = {"favourite": "the model's favourite", "faction": f"the faction {effect.name}"}
    return subjects.get(effect.kind, f"the side with more {spoken(effect.name)}")


def _against_prediction(effect: Effect) -> str:
    actual = rounded("percent", effect.actual, effect.low, effect.high, mark=effect.expected)
    expected = rounded("percent", effect.expected, width=effect.high - effect.low).value
    return f"{actual} in {counted(effect.games, 'game')}, where the model expects {expected}"


def _confounded(effect: Effect) -> str:
    others = first_named(map(spoken, effect.same_games), 3)
    return f" The cause may as well be {others}, which set the sides apart in just the same games." * bool(others)


def _p(value: float) -> str:
    return "p < 0.001" if value < 0.001 else f"p = {_p_digits(value)}"


def _p_digits(value: float) -> str:
    return "<0.001" if value < 0.001 else f"{value:.{3 if value < 2 * LEVEL else 2}f}"


def _roughly(count: int) -> str:
    return f"{float(f'{count:.2g}'):,.0f}"


def _label(effect: Effect) -> str:
    return capitalised(_subject(effect).removeprefix("the side with ").removeprefix("the "))


def _effects_table(effects: Sequence[Effect]) -> Table:
    def verdict(effect: Effect) -> str:
        return "" if effect.p_value >= LEVEL else "does better" if effect.actual > effect.expected else "does worse"

    columns = [
        record_column(effects, "kind"),
        record_column(effects, "name", "Who", row_formatter=lambda row: _label(effects[row])),
        record_column(effects, "games", "Games", "count"),
        record_column(effects, "expected", "Model", "percent", formatter=rough_percent),
        *estimate_columns("percent", (field(effects, key) for key in _ACTUAL), "Table", _ACTUAL),
        record_column(effects, "p_value", "p", "number", formatter=_p_digits),
        record_column(effects, "more_games", "More games\nto settle it", "count", formatter=_roughly),
        Column("verdict", list(map(verdict, effects)), "Beyond\nchance" if any(map(verdict, effects)) else None),
        Column("same_games", [", ".join(effect.same_games) for effect in effects]),
    ]
    return Table("summary", "Scores in the model and at the table", columns, rows_shown=_EFFECTS_SHOWN)


def _games_table(games: Sequence[Game], side: SideName) -> Table:
    """The lists are shown as they were read, unless they are the same in every game."""
    columns, keys = [Column("row", field(games, "row"), "Row")], ("predicted", "low", "high")
    for name in games[0].armies:
        lists = [", ".join(f"{count}x {unit}" for unit, count in game.armies[name].items()) for game in games]
        points, varies = [game.points[name] for game in games], len(set(lists)) > 1
        columns.append(Column(f"army.{name}", lists, capitalised(str(SideName(name))) if varies else None))
        columns.append(Column(f"points.{name}", points, "Points" if varies else None, "number", exact_points))
    for path in dict.fromkeys(path for game in games for path in game.settings):
        values = [value_text(game.settings[path]) if path in game.settings else None for game in games]
        columns.append(Column(path, values, path))
    predicted, *ends = estimate_columns("percent", (field(games, key) for key in keys), f"Predicted\nfor {side}", keys)
    columns += [predicted, *(Column(end.key, end.values, style="percent") for end in ends)]
    columns.append(record_column(games, "winner", "Winner"))
    return Table("games", "The games", columns, rows_shown=_GAMES_SHOWN)


def _effects_chart(effects: Sequence[Effect]) -> Plot:
    curves = [record_curve("At the table", effects, *_ACTUAL), record_curve("In the model", effects, "expected")]
    who, title = Axis("", list(map(_label, effects))), "Scores at the table, with 95% intervals, and in the model"
    return Plot("effects", title, "dots", who, Axis("Score", is_share=True), curves, interval_width=ROUGH)


def _running_total(games: Sequence[Game], side: SideName) -> Plot:
    actual = np.cumsum([0, *(0.5 if game.winner == DRAW else game.winner == side.key for game in games)])
    expected = np.cumsum([0, *field(games, "predicted")])
    curves = [Curve("At the table", actual.tolist()), Curve("In the model", expected.tolist())]
    played, wins = Axis("Games played", list(range(len(games) + 1))), Axis("Wins plus half the draws")
    return Plot("running_total", f"Running total for {side}", "lines", played, wins, curves)
