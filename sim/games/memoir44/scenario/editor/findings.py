"""What the reader has to say of a file's hexes: the pieces that it refuses, and the readings that it is unsure of."""

from collections.abc import Collection

from sim.errors import Problem, shown
from sim.games.memoir44.rules.hexes import Position, named
from sim.games.memoir44.scenario.editor.json_values import Node

_WITH_RULES = ("properties", "equipment")


class Findings:
    def __init__(self) -> None:
        self.problems: list[Problem] = []
        self.ambiguities: dict[str, list[Position]] = {}  # what may not be as the author meant, and where

    def refuse(self, position: Position, what: str, meaning: str | None = None) -> None:
        described = f"{what} ({meaning})" if meaning else what
        self.problems.append(Problem((), f"hex {named(position)}: {described} is not supported"))

    def warn(self, position: Position, ambiguity: str) -> None:
        self.ambiguities.setdefault(ambiguity, []).append(position)

    def check_keys(self, position: Position, piece: Node, known: Collection[str]) -> None:
        for key in (key for key in piece.table() if key not in known and piece[key]):
            if key in _WITH_RULES:
                self.refuse(position, f"{shown(piece['name'].text())} with {shown(key)}")
            else:
                self.warn(position, f"the key {shown(key)} is unknown, and is ignored")
