"""A comparison in which both sides choose: the payoff table, each choice's mean, and the equilibrium."""

from collections import defaultdict
from functools import cached_property
from typing import Any

import numpy as np

from sim.report.document import Axis, Column, HeatMap, Table
from sim.report.numbers import percent
from sim.studies.cells import Cells, as_text
from sim.studies.intervals import Estimate, Floats, plain
from sim.studies.pairing import Contest, Paired, equilibrium, game_value
from sim.studies.wording import short_name
from sim.words import listed

_ROUNDING = 1e-9  # what a mix's shares leave between equal scores


class Payoffs:
    """Lists hold the reported side's entry, then its opponent's. Every score is the reported side's."""

    def __init__(self, cells: Cells, contest: Contest, paired: Paired, sides: tuple[str, str]) -> None:
        self._paired, self._contest = paired, contest
        self.sides = [sides[paired.side], sides[1 - paired.side]]
        self.scores = paired.scores.value[contest.table]
        self._groups = [contest.table, contest.table.T]
        self._paths = [contest.our_paths, contest.their_paths]
        self.choices = [
            [{path: cells.settings(group[0])[path] for path in paths} for group in groups]
            for groups, paths in zip(self._groups, self._paths, strict=True)
        ]
        self.labels = [[", ".join(map(as_text, choice.values())) for choice in each] for each in self.choices]

    @cached_property
    def means(self) -> list[Estimate]:
        """Of each choice, over the other side's choices."""
        return [self._paired.mean(self._contest.members(groups) / groups.shape[1]) for groups in self._groups]

    @cached_property
    def mixes(self) -> tuple[Floats, Floats]:
        return equilibrium(self.scores)

    @cached_property
    def value(self) -> Estimate:
        """The score when both play their mixes.

        The mixes were picked on these very battles, so their own interval would flatter them. But a game's value
        rises with its payoffs, so it lies between the values of a table of lower bounds and one of upper bounds.
        """
        payoffs = self._paired.mean(np.eye(self.scores.size), together=True)
        return Estimate(*(np.asarray(game_value(values[self._contest.table])) for values in payoffs))

    def _named(self, who: int) -> list[str]:
        """A side's choices for a sentence. Numbers and flags say what they are of."""

        def named(path: str, value: Any) -> str:
            return value if isinstance(value, str) else f"{short_name(path, self.sides[who])} = {as_text(value)}"

        return [", ".join(named(*setting) for setting in choice.items()) for choice in self.choices[who]]

    def _as_good(self, who: int) -> list[str]:
        """The choices outside a side's mix that are not shown to do worse than it against the other's mix."""
        groups, mix, theirs = self._groups[who], self.mixes[who], self.mixes[1 - who]
        weights = np.zeros((len(groups), self.scores.size))
        np.put_along_axis(weights, groups, theirs, axis=1)
        gain = self._paired.contrast((weights - mix @ weights) * (-1 if who else 1))
        rows = zip(self._named(who), mix, gain.high, strict=True)
        return [label for label, share, high in rows if high >= 0 and not share]

    def _replies(self) -> dict[str, list[str]]:
        """The reported side's best replies that are shown to beat its mix, each with the choices that it answers."""
        table, replies = self._contest.table, defaultdict(list)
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
            for row in zip(choices, *map(plain, means), plain(mix), strict=True)
        ]

    def as_json(self) -> dict[str, Any]:
        balance = dict(zip(("score", "low", "high"), map(plain, self.value), strict=True))
        mixes = dict(zip(self.sides, map(plain, self.mixes), strict=True))
        return {"payoffs": plain(self.scores), "choices": self._rows(), "equilibrium": balance | {"mix": mixes}}

    def headline(self) -> str:
        def play(labels: list[str], mix: Floats) -> str:
            used = [(label, share) for label, share in zip(labels, mix, strict=True) if share > 0]
            if len(used) == 1:
                return f"chooses {used[0][0]}"
            return f"mixes {listed([f'{label} ({share:.0%})' for label, share in used])}"

        plays = [f"{self.sides[who]} {play(self._named(who), self.mixes[who])}" for who in range(2)]
        score, low, high = (percent(float(value)) for value in self.value)
        lines = [
            f"If both choose as well as they can, {plays[0]}, and {plays[1]}.",
            f"At that equilibrium, {self.sides[0]} scores {score} ({low} to {high}).",
        ]
        for who, side in enumerate(self.sides):
            if others := self._as_good(who):
                lines.append(f"Within the noise, {side} does as well with {listed(others, 'or')}.")
        if replies := [f"with {ours} against {listed(theirs)}" for ours, theirs in self._replies().items()]:
            lines.append(
                f"If it knows the choice of {self.sides[1]}, {self.sides[0]} does better {'; '.join(replies)}."
            )
        return "\n".join(lines)

    def tables(self) -> list[Table]:
        ours, theirs = self.sides
        columns = [Column("choice", self.labels[0], f"{ours} \\ {theirs}")]
        for place, (label, scores) in enumerate(zip(self.labels[1], self.scores.T, strict=True), 1):
            is_unique = [*self.labels[1], "choice"].count(label) == 1
            columns.append(Column(label if is_unique else f"{label} ({place})", plain(scores), label, "percent"))
        rows = self._rows()
        headings = {"mean": f"Mean score of {ours}", "low": "95% from", "high": "to", "mix": "In equilibrium"}
        choices = [
            Column("side", [row["side"] for row in rows], "Side"),
            Column("choice", self.labels[0] + self.labels[1], "Choice"),
            *(Column(key, [row[key] for row in rows], heading, "percent") for key, heading in headings.items()),
        ]
        return [Table("payoffs", f"Payoffs: the score of {ours}", columns), Table("choices", "Choices", choices)]

    def chart(self) -> HeatMap:
        y, x = (Axis(", ".join(map(short_name, self._paths[who])), self.labels[who]) for who in range(2))
        score = f"Score of {self.sides[0]}"
        return HeatMap("payoffs", f"{score}, for each pair of choices", x, y, plain(self.scores), score)
