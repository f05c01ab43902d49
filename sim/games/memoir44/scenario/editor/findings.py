"""What the reader has to say of a file's hexes: the pieces that it refuses, and the readings that it is unsure of."""

from collections.abc import Collection, Iterator

from sim.errors import Problem, brief, shown
from sim.games.memoir44.rules.hexes import Position, named
from sim.games.memoir44.scenario.editor.json_values import Node

_WITH_RULES = ("properties", "equipment")


class Findings:
    def __init__(self) -> None:
        self.faults: list[Problem] = []  # values that cannot be read
        self._refused: dict[str, list[Position]] = {}
        self.ambiguities: dict[str, list[Position]] = {}  # what may not be as the author meant, and where

    def refuse(self, position: Position, what: str, meaning: str | None = None) -> None:
        self._refused.setdefault(f"{what} ({meaning})" if meaning else what, []).append(position)

    def errors(self) -> Iterator[Problem]:
        yield from self.faults
        for what, (first, *others) in self._refused.items():
            more = f", nor at {' '.join(map(named, others))}" * bool(others)
            advice = "remove or replace it in the editor to play the rest"
            yield Problem((), f"hex {named(first)}: {what} is not supported{more}; {advice}")

    def warn(self, position: Position, ambiguity: str) -> None:
        self.ambiguities.setdefault(ambiguity, []).append(position)

    def check_keys(self, position: Position, piece: Node, known: Collection[str]) -> None:
        for key in (key for key in piece.table() if key not in known and piece[key]):
            if key in _WITH_RULES:
                name, value = shown(piece["name"].text()), brief(piece[key].value)
                self.warn(position, f"{name} is played without its {key} ({value}), which is not supported")
            else:
                self.warn(position, f"the key {shown(key)} is unknown, and is ignored")
