"""The units of an editor file. A badge, a nation or a behavior gives a unit another type."""

import re
from collections import Counter

from sim.engine.game import Data
from sim.errors import shown
from sim.games.memoir44.rules.hexes import Position
from sim.games.memoir44.scenario.editor import piece_names
from sim.games.memoir44.scenario.editor.findings import Findings
from sim.games.memoir44.scenario.editor.json_values import Node
from sim.games.memoir44.scenario.schema import SIDES, defaults, expansion_pieces

_LAST_EARLY_YEAR = 1942
_NAME = re.compile(f"({'|'.join(piece_names.KINDS)})({'|'.join(piece_names.ARMIES)})")
_SLOW = "slow", {"move": 2, "move_and_battle": 2}
_BEHAVIOURS: dict[str, tuple[str, Data]] = {
    "ARMOR_MOVE_TWO": _SLOW,
    "ELITE_ARMOR_MOVE_TWO": _SLOW,
    "GERMAN_2VICTANK": ("prized", {"medals": 2}),
    "CAN_IGNORE_ONE_FLAG": ("steady", {"ignore_flag": True}),
}


def _value(kind: str, key: str) -> str | int:
    """Of a named type, or else of its base."""
    values = (defaults()["units"] | expansion_pieces()["units"])[kind]
    return values[key] if key in values else _value(values["base"], key)


def _nation(nation: str, arm: str) -> tuple[str, Data]:
    return nation, {
        key: value for key, value in expansion_pieces()["units"][f"{nation}_{arm}"].items() if key != "base"
    }


class UnitReader:
    """`kinds` says what a unit is where the file cannot, by its name there. `year` is when the battle began."""

    def __init__(self, findings: Findings, kinds: dict[str, str], year: int | None) -> None:
        self._findings, self._kinds, self._year = findings, kinds, year
        self._numbers = Counter[tuple[str, str]]()
        self.types: Data = {}
        self.units: dict[str, Data] = {side: {} for side in SIDES}
        self.armies: set[str] = set()
        self.side_at: dict[Position, str] = {}

    def read(self, piece: Node, position: Position) -> None:
        name, badge = piece["name"].text(), piece["badge"].text() if piece["badge"] else None
        behaviour = piece["behavior"].text().upper() if piece["behavior"] else None
        if behaviour == "FRENCH_RESISTANCE":
            badge, behaviour = "badge3", None
        if not (parts := _NAME.fullmatch(name)):
            return self._findings.refuse(position, f"the unit {shown(name)}")
        plain = self._kinds.get(name, piece_names.KINDS[parts[1]])
        kind, arm = piece_names.BADGES.get(badge or "", plain), str(_value(plain, "arm"))
        if meaning := piece_names.LACKING_BADGES.get(badge or ""):
            return self._findings.refuse(position, f"the unit {shown(name)} with {badge}", meaning)
        if _value(kind, "arm") != arm:
            self._findings.warn(position, f"{shown(badge)} is not a badge of {arm}, so it is taken as decoration")
            kind = plain
        if behaviour and behaviour not in _BEHAVIOURS:
            if kind != "resistance":
                return self._findings.refuse(position, f"the unit {shown(name)} with the behavior {behaviour}")
            self._findings.warn(position, f"Resistance is played without the behavior {behaviour}")
        figures, side = piece["nbr_units"].whole(int(_value(kind, "models"))), piece_names.ARMIES[parts[2]]
        if (name, figures, kind) == ("tank2ger", 1, plain):
            kind = "tiger"
        self._findings.check_keys(position, piece, ("name", "badge", "behavior", "nbr_units", "orientation"))
        if doubt := self._doubt(side, kind, badge, figures):
            self._findings.warn(position, doubt)
        if kind == "anti_tank" and self._year and self._year <= _LAST_EARLY_YEAR:
            kind = "early_anti_tank"
        traits = [_BEHAVIOURS[behaviour]] if behaviour in _BEHAVIOURS else []
        if badge == piece_names.ITALIAN_BADGE:
            traits.append(_nation("italian", arm))
        if (parts[2], arm) == ("jp", "infantry") and kind != "sniper":
            traits.append(_nation("japanese", arm))
        self._numbers[side, kind] += 1
        placed = {"type": self._type(kind, traits, figures), "position": list(position)}
        self.units[side][f"{kind}_{self._numbers[side, kind]}"], self.side_at[position] = placed, side
        self.armies.add(parts[2])
        return None

    def _doubt(self, side: str, kind: str, badge: str | None, figures: int) -> str | None:
        if badge and badge not in (*piece_names.PLAIN_BADGES, *piece_names.BADGES, piece_names.ITALIAN_BADGE):
            return f"{shown(badge)} is taken as decoration"
        if (side, kind, figures, badge) == ("allies", "special_forces", 3, None):
            return "special forces of 3 figures may be meant as Resistance, but are not taken as that"
        if kind == "anti_tank" and not self._year:
            return "the file has no date_begin, so anti-tank guns are taken as those of 1943 and later"
        return None

    def _type(self, kind: str, traits: list[tuple[str, Data]], figures: int) -> str:
        """Define a type such as "japanese_engineers_of_3", and each one that it is based on."""
        name = kind
        if kind in expansion_pieces()["units"]:
            self.types[kind] = dict(expansion_pieces()["units"][kind])
        for word, values in traits:
            self.types[f"{word}_{name}"] = {"base": name} | values
            name = f"{word}_{name}"
        if figures != _value(kind, "models"):
            self.types[f"{name}_of_{figures}"] = {"base": name, "models": figures}
            name = f"{name}_of_{figures}"
        return name
