"""The hexes of an editor file, as scenario data. A piece that the game lacks is refused by name, with its hex."""

import re
from collections import Counter

from sim.engine.game import Data
from sim.errors import Problem, shown
from sim.games.memoir44.rules.hexes import Position, named
from sim.games.memoir44.scenario.editor import piece_names
from sim.games.memoir44.scenario.editor.json_values import Node, UnreadableError
from sim.games.memoir44.scenario.schema import SIDES, defaults
from sim.words import spoken

LAYERS = ("terrain", "rect_terrain", "obstacle")
_MEDAL_KINDS = ("permanent", "majority", "sole_control", "last_to_occupy")


class BoardReader:
    """`kinds` says what a unit is where the file cannot, by its name there."""

    def __init__(self, kinds: dict[str, str]) -> None:
        self._kinds, self._numbers = kinds, Counter[tuple[str, str]]()
        self._seen: set[tuple[Position, str, int]] = set()
        self.hexes: dict[str, list[list[int]]] = {}
        self.terrain: Data = {}
        self.variants: Data = {}
        self.units: dict[str, Data] = {side: {} for side in SIDES}
        self.objectives: Data = {}
        self.problems: list[Problem] = []
        self.ambiguities: dict[str, list[Position]] = {}  # what may not be as the author meant, and where

    def read(self, hexagon: Node) -> None:
        """Some files list a hex twice, and that adds nothing. Two like medals in one listing are two medals."""
        position, copies = hexagon.position(), Counter[str]()
        readers = [(self._terrain, hexagon[layer]) for layer in LAYERS] + [(self._unit, hexagon["unit"])]
        for reader, piece in readers + [(self._tag, tag) for tag in hexagon["tags"].items()]:
            copies[identity := repr(piece.value)] += 1
            if piece and (position, identity, copies[identity]) not in self._seen:
                self._seen.add((position, identity, copies[identity]))
                try:
                    reader(piece, position)
                except UnreadableError as error:
                    self.problems.append(error.problem)
        for key in hexagon.table().keys() - {"row", "col", "unit", "tags", *LAYERS}:
            self._warn(position, f"the key {shown(key)} is unknown, and is ignored")

    def _refuse(self, position: Position, what: str, meaning: str | None = None) -> None:
        described = f"{what} ({meaning})" if meaning else what
        self.problems.append(Problem((), f"hex {named(position)}: {described} is not part of the base game"))

    def _warn(self, position: Position, ambiguity: str) -> None:
        self.ambiguities.setdefault(ambiguity, []).append(position)

    def _terrain(self, piece: Node, position: Position) -> None:
        name, what = piece["name"].text(), "obstacle" if piece.path[-1] == "obstacle" else "terrain"
        if not (terrain := piece_names.TERRAIN.get(name)):
            return self._refuse(position, f"the {what} {shown(name)}", piece_names.MEANINGS.get(name))
        if behaviour := piece["behavior"] and piece["behavior"].text().upper():
            if (terrain, behaviour) not in piece_names.BEHAVIOURS:
                return self._refuse(position, f"the {what} {shown(name)} with the behavior {behaviour}")
            terrain = piece_names.BEHAVIOURS[terrain, behaviour]
        if terrain == "field_bunker":
            self.terrain[terrain] = defaults()["terrain"]["bunker"] | {"protects": "both"}
        elif piece["original_owner"] and terrain in ("bunker", "sea_wall"):
            owner = piece["original_owner"].choice(*SIDES)
            self.terrain[f"{owner}_{terrain}"] = defaults()["terrain"][terrain] | {"protects": owner}
            terrain = f"{owner}_{terrain}"
        if list(position) not in self.hexes.setdefault(terrain, []):
            self.hexes[terrain].append(list(position))
        return None

    def _unit(self, piece: Node, position: Position) -> None:
        name, badge = piece["name"].text(), piece["badge"].text() if piece["badge"] else None
        parts = re.fullmatch(f"({'|'.join(piece_names.KINDS)})({'|'.join(piece_names.ARMIES)})", name)
        if not parts:
            return self._refuse(position, f"the unit {shown(name)}")
        if badge in piece_names.BADGES_WITH_RULES:
            return self._refuse(position, f"the unit {shown(name)} with {badge}", piece_names.BADGES_WITH_RULES[badge])
        kind, side = self._kinds.get(name, piece_names.KINDS[parts[1]]), piece_names.ARMIES[parts[2]]
        behaviour = piece["behavior"].text().upper() if piece["behavior"] else None
        if name.startswith("inf") and (badge == piece_names.RESISTANCE_BADGE or behaviour == "FRENCH_RESISTANCE"):
            kind = "resistance"
        elif behaviour:
            return self._refuse(position, f"the unit {shown(name)} with the behavior {behaviour}")
        elif badge and badge not in piece_names.PLAIN_BADGES:
            self._warn(position, f"{shown(badge)} is taken as decoration")
        full = (defaults()["units"]["infantry"] | defaults()["units"][kind])["models"]
        figures = piece["nbr_units"].whole(full)
        if (name, figures) == ("tank2ger", 1):
            return self._refuse(position, f"the unit {shown(name)} with one figure", "a Tiger")
        if (side, kind, figures, badge) == ("allies", "special_forces", 3, None):
            self._warn(position, "special forces of 3 figures may be meant as Resistance, but are not taken as that")
        if nation := piece_names.NATIONAL_RULES.get(parts[2]):
            self._warn(position, f"{nation} units are taken as plain ones, without their nation's rules")
        self._numbers[side, kind] += 1
        unit_id = f"{kind}_{self._numbers[side, kind]}"
        if figures != full:
            self.variants[f"{kind}_of_{figures}"] = {"base": kind, "models": figures}
            kind = f"{kind}_of_{figures}"
        self.units[side][unit_id] = {"type": kind, "position": list(position)}
        return None

    def _tag(self, tag: Node, position: Position) -> None:
        name, medal = tag["name"].text(), tag["medal"]
        behaviour = tag["behavior"].text().upper() if tag["behavior"] else None
        group = dict.fromkeys([position, *(item.named_position() for item in tag["group"].items())])
        objective: Data = {"side": piece_names.MEDALS.get(name), "hexes": [list(at) for at in group]}
        if behaviour == "EXIT_MARKER":
            objective |= {"side": tag["side"].choice(*SIDES), "kind": "exit", "medals": medal["counts_for"].whole(1)}
        elif behaviour or name not in piece_names.MEDALS:
            return self._refuse(position, f"the marker {shown(name)}", piece_names.MEANINGS.get(name, behaviour))
        else:
            known = {"counts_for", "nbr_hex", "turn_start", "side", *_MEDAL_KINDS}
            kinds = [kind for kind in _MEDAL_KINDS if medal[kind].flag()]
            others = [key for key in medal.table() if key not in known and medal[key].value not in (False, None)]
            if others or len(kinds) > 1:
                return self._refuse(position, f"a medal that is {' and '.join(map(spoken, kinds + others))}")
            if side := medal["side"] or tag["side"]:
                objective["side"] = side.choice(*SIDES, "both")
            objective |= {
                "kind": kinds[0] if kinds else "temporary",
                "hold": medal["nbr_hex"].whole(1),
                "medals": medal["counts_for"].whole(1),
            } | ({"turn_start": True} if medal["turn_start"].flag() else {})
        stem = f"{'exit' if behaviour else 'medal'}_{position[0]}_{position[1]}"
        self.objectives[f"{stem}_{len(self.objectives)}" if stem in self.objectives else stem] = objective
        return None
