"""The hexes of an editor file, as scenario data. A piece that the game lacks is refused by name, with its hex."""

import copy
from collections import Counter

from sim.engine.game import Data
from sim.errors import brief, shown
from sim.games.memoir44.rules.hexes import Position
from sim.games.memoir44.scenario.editor import piece_names, tile_links
from sim.games.memoir44.scenario.editor.findings import Findings
from sim.games.memoir44.scenario.editor.json_values import Node, UnreadableError
from sim.games.memoir44.scenario.editor.marker_reader import MarkerReader
from sim.games.memoir44.scenario.editor.unit_reader import UnitReader
from sim.games.memoir44.scenario.schema import SIDES, defaults, expansion_pieces

LAYERS = ("terrain", "rect_terrain", "obstacle")
_OWNED = {"bunker": "bunker", "field_bunker": "bunker", "sea_wall": "sea_wall"}  # what each is if it has an owner


class BoardReader:
    """`kinds` and `year` are for `UnitReader`."""

    def __init__(self, kinds: dict[str, str], year: int | None) -> None:
        self.findings = Findings()
        self.units, self.markers = UnitReader(self.findings, kinds, year), MarkerReader(self.findings)
        self._seen: set[tuple[Position, str, int]] = set()
        self._hexes: dict[str, list[list[int]]] = {}
        self._owned: Data = {}
        self._roads: tile_links.Tiles = {}
        self._wadis: tile_links.Tiles = {}
        self._sections: list[Position] = []

    def read(self, hexagon: Node) -> None:
        """Some files list a hex twice, and that adds nothing. Two like medals in one listing are two medals."""
        position, copies = hexagon.position(), Counter[str]()
        readers = [(self.units.read, hexagon["unit"])] + [(self._terrain, hexagon[layer]) for layer in LAYERS]
        for reader, piece in readers + [(self.markers.read, tag) for tag in hexagon["tags"].items()]:
            copies[identity := repr(piece.value)] += 1
            if piece and (position, identity, copies[identity]) not in self._seen:
                self._seen.add((position, identity, copies[identity]))
                try:
                    reader(piece, position)
                except UnreadableError as error:
                    self.findings.faults.append(error.problem)
        for key in hexagon.table().keys() - {"row", "col", "unit", "tags", *LAYERS}:
            self.findings.warn(position, f"the key {shown(key)} is unknown, and is ignored")

    def terrain(self) -> Data:
        """The definitions of all that is not in the base game."""
        known = expansion_pieces()["terrain"] | self._owned
        return {name: copy.deepcopy(known[name]) for name in self._hexes if name in known}

    def board(self) -> Data:
        more = {
            "spans": list(tile_links.long_bridges(self._sections)),
            "minefields": self.markers.minefields,
            "walls": tile_links.walls(self._wadis),
            "road_gaps": tile_links.road_gaps(self._roads),
        }
        return {"hexes": self._hexes} | {key: value for key, value in more.items() if value}

    def _terrain(self, piece: Node, position: Position) -> None:
        name, what = piece["name"].text(), "obstacle" if piece.path[-1] == "obstacle" else "terrain"
        behaviour = piece["behavior"].text().upper() if piece["behavior"] else None
        if not (terrain := piece_names.TERRAIN.get(name)):
            return self.findings.refuse(position, f"the {what} {shown(name)}", piece_names.MEANINGS.get(name))
        if behaviour and behaviour != "HEADQUARTER":
            if (terrain, behaviour) not in piece_names.BEHAVIOURS:
                return self.findings.refuse(position, f"the {what} {shown(name)} with the behavior {behaviour}")
            terrain = piece_names.BEHAVIOURS[terrain, behaviour]
        self.findings.check_keys(position, piece, ("name", "behavior", "orientation", "original_owner"))
        owner = self._owner(piece["original_owner"], position)
        if owner and terrain in _OWNED:
            plain, terrain = _OWNED[terrain], f"{owner}_{_OWNED[terrain]}"
            self._owned[terrain] = defaults()["terrain"][plain] | {"protects": owner}
        if name == "ford":  # it is laid on a river
            self._lift_water(position)
        self._lay(terrain, position)
        if name in piece_names.ON_TOP:
            self._lay(piece_names.ON_TOP[name], position)
        if terrain == "tents" or behaviour == "HEADQUARTER":
            self._headquarters(position, owner or self.units.side_at.get(position))
        if terrain in ("road", "hill_road", "wadi"):
            tiles = self._wadis if terrain == "wadi" else self._roads
            tiles[position] = tile_links.ends_of(name, piece["orientation"].whole(1), position)
        if behaviour == "BRIDGE_SECTION":
            self._sections.append(position)
        return None

    def _owner(self, given: Node, position: Position) -> str | None:
        if (side := str(given.value).strip().lower()) in SIDES:
            return side
        if given:
            self.findings.warn(position, f"the original_owner {brief(given.value)} is neither side, and is ignored")
        return None

    def _lay(self, terrain: str, position: Position) -> None:
        if list(position) not in self._hexes.setdefault(terrain, []):
            self._hexes[terrain].append(list(position))

    def _lift_water(self, position: Position) -> None:
        for water in ("river", "wide_river", "frozen_river", "stream"):
            if list(position) in self._hexes.get(water, []):
                self._hexes[water].remove(list(position))

    def _headquarters(self, position: Position, owner: str | None) -> None:
        if owner:
            self._lay(f"{owner}_hq", position)
        else:
            self.findings.warn(position, "a headquarters has no owner and no unit, so taking it costs nobody a card")
