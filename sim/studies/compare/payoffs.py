"""A comparison in which both sides choose: the payoff table, each choice's mean, and the equilibrium."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from sim.report.document import Axis, Column, HeatMap, Table, estimate_columns
from sim.report.numbers import EVEN, percent, rough_percent, rounded
from sim.studies.common.cells import Cells, value_text
from sim.studies.common.records import score_fields
from sim.studies.common.wording import SideName, capitalised, settings_in_words, short_name
from sim.studies.compare.variant_grid import VariantGrid
from sim.studies.stats.equilibrium import equilibrium, game_value
from sim.studies.stats.intervals import Estimate, Floats, to_python
from sim.studies.stats.paired_differences import PairedScores
from sim.words import listed

_ROUNDING = 1e-9  # the floating-point error between equal scores
_MAX_NAMED = 4


class Payoffs:
    """A zero-sum matrix game. A mix is a mixed strategy: the share of battles in which a side makes each choice.

    Lists hold the reported side's entry, then its opponent's. Every score is the reported side's.
    """

    def __init__(self, cells: Cells, grid: VariantGrid, paired: PairedScores, sides: tuple[str, str]) -> None:
        self._paired, self._grid = paired, grid
        self.sides = [sides[paired.side], sides[1 - paired.side]]
        self._side_names = list(map(SideName, self.sides))
        self.scores = paired.scores.value[grid.table]
        self._groups = [grid.table, grid.table.T]
        self._paths = [grid.our_paths, grid.their_paths]
        self.choices = [
            [{path: cells.settings(group[0])[path] for path in paths} for group in groups]
            for groups, paths in zip(self._groups, self._paths, strict=True)
        ]
        self.labels = [[", ".join(map(value_text, choice.values())) for choice in each] for each in self.choices]

    @cached_property
    def means(self) -> list[Estimate]:
        """Of each choice, over the other side's choices."""
        return [self._paired.mean(self._grid.masks(groups) / groups.shape[1]) for groups in self._groups]

    @cached_property
    def mixes(self) -> tuple[Floats, Floats]:
        return equilibrium(self.scores)

    @cached_property
    def value(self) -> Estimate:
        """The score when both play their mixes.

        The mixes were fitted to these same battles, so their own interval would be biased. But a game's value
        rises with its payoffs, so it lies between the values of a table of lower bounds and one of upper bounds.
        """
        payoffs = self._paired.mean(np.eye(self.scores.size), together=True)
        return Estimate(*(np.asarray(game_value(values[self._grid.table])) for values in payoffs))

    def _named(self, who: int) -> list[str]:
        return [settings_in_words(choice, self.sides[who]) for choice in self.choices[who]]

    def _ties(self, who: int) -> list[str]:
        """The single choices that are not shown to do worse than a side's mix.

        One outside the mix is tested against the other side's mix. One within it scores the same against that by
        construction, so it is tested against each of the other side's choices, for one that would exploit it.
        """
        groups, mix, theirs = self._groups[who], self.mixes[who], self.mixes[1 - who]
        cells, sign = np.eye(self.scores.size)[groups], -1 if who else 1
        against_mix = np.tensordot(theirs, cells, (0, 1))
        at_equilibrium = mix @ against_mix
        is_worse = self._paired.contrast(sign * (against_mix - at_equilibrium)).high < 0
        each = self._paired.contrast(sign * (cells - at_equilibrium).reshape(groups.size, -1))
        is_exploitable = (each.high < 0).reshape(groups.shape).any(axis=1)
        is_tied = np.where(mix > 0, ~is_exploitable & (mix < 1), ~is_worse)
        return [name for name, tied in zip(self._named(who), is_tied, strict=True) if tied]

    def _replies(self) -> dict[str, list[str]]:
        """The reported side's best replies that are shown to beat its mix, each with the choices that it answers."""
        table, replies = self._grid.table, defaultdict(list)
        cells = np.eye(self.scores.size)[table]
        weights = cells - np.tensordot(self.mixes[0], cells, 1)
        is_better = self._paired.contrast(weights.reshape(table.size, -1)).low.reshape(table.shape) > _ROUNDING
        for column, (theirs, best) in enumerate(zip(self._named(1), self.scores.argmax(axis=0), strict=True)):
            if is_better[best, column]:
                replies[self._named(0)[best]].append(theirs)
        return replies

    def _rows(self) -> list[dict[str, Any]]:
        keys = "settings", "mean", "low", "high", "mix"
        return [
            {"side": side} | dict(zip(keys, row, strict=True))
            for side, choices, means, mix in zip(self.sides, self.choices, self.means, self.mixes, strict=True)
            for row in zip(choices, *map(to_python, means), to_python(mix), strict=True)
        ]

    def as_json(self) -> dict[str, Any]:
        balance = score_fields(self.value)
        mixes = dict(zip(self.sides, map(to_python, self.mixes), strict=True))
        return {"payoffs": to_python(self.scores), "choices": self._rows(), "equilibrium": balance | {"mix": mixes}}

    def sentences(self) -> Iterator[str]:
        ours, theirs = self._side_names
        even = ": too close to call" * bool(self.value.low <= EVEN <= self.value.high)
        score = f"{ours.does('score')} {percent(*self.value)} at the equilibrium{even}"
        yield f"If each side picks from these choices without knowing the other's, {score}."
        yield from map(self._advice, range(2))
        if replies := [f"with {reply} against {listed(met, 'or')}" for reply, met in self._replies().items()]:
            yield f"Knowing the choice of {theirs}, {ours.does('do')} better {'; '.join(replies)}."

    def _advice(self, who: int) -> str:
        used = [(name, share) for name, share in zip(self._named(who), self.mixes[who], strict=True) if share > 0]
        shares = [f"{name} (about {rough_percent(share)})" for name, share in used]
        side, strategy = self._side_names[who], used[0][0] if len(used) == 1 else f"a mix of {listed(shares)}"
        if len(set(self._named(who))) == 1:
            return f"{capitalised(side.does('play'))} with {strategy} throughout."
        if ties := [name for name in dict.fromkeys(self._ties(who)) if name != strategy]:
            rivals = listed(ties, "or") if len(ties) <= _MAX_NAMED else f"any of {len(ties)} choices"
            joined = ", and always choosing" if len(used) > 1 else " and"
            return f"For {side} it is too close to call between {strategy}{joined} {rivals}."
        return f"{capitalised(side.does('do'))} best with {strategy}."

    @property
    def _interval_width(self) -> float:
        """The widest of any payoff."""
        return float((self._paired.scores.high - self._paired.scores.low).max())

    def tables(self) -> list[Table]:
        (ours, theirs), score = self.sides, f"score of {self._side_names[0]}"
        columns = [Column("choice", self.labels[0], f"{ours} \\ {theirs}")]

        def payoff(value: float) -> str:
            return rounded("percent", value, width=self._interval_width).value

        for place, (label, scores) in enumerate(zip(self.labels[1], self.scores.T, strict=True), 1):
            key = label if [*self.labels[1], "choice"].count(label) == 1 else f"{label} ({place})"
            columns.append(Column(key, to_python(scores), label, "percent", payoff))
        rows, keys = self._rows(), ("mean", "low", "high")
        choices = [
            Column("side", [row["side"] for row in rows], "Side"),
            Column("choice", self.labels[0] + self.labels[1], "Choice"),
            *estimate_columns("percent", ([row[key] for row in rows] for key in keys), f"Mean {score}", keys),
            Column("mix", [row["mix"] for row in rows], "Share in the equilibrium", "percent", rough_percent),
        ]
        return [
            Table("payoffs", f"Payoffs: the {score}", columns),
            Table("choices", "Each choice, averaged over the other side's choices", choices),
        ]

    def chart(self) -> HeatMap:
        y, x = (Axis(", ".join(map(short_name, self._paths[who])), self.labels[who]) for who in range(2))
        score = f"Score of {self._side_names[0]}"
        title = f"{score}, for each pair of choices"
        return HeatMap("payoffs", title, x, y, to_python(self.scores), score, self._interval_width)
