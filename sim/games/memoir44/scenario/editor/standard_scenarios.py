"""The base game's standard scenarios, whose files hold some of their rules only as prose."""

import functools
import hashlib
import tomllib
from collections import Counter
from dataclasses import dataclass
from typing import Any

from sim.engine.game import Data
from sim.games.memoir44.scenario.editor.board_reader import LAYERS
from sim.games.memoir44.scenario.editor.json_values import Node
from sim.games.memoir44.scenario.schema import DATA

_BLANK: dict[str, Any] = {"copies": [], "full_hands": {}, "kinds": {}, "replace": [], "medals": None, "add": {}}


@dataclass(frozen=True)
class Standard:
    """An entry of `data/standard.toml`, which explains the fields."""

    name: str
    layouts: list[str]
    copies: list[str]
    full_hands: dict[str, int]
    kinds: dict[str, str]
    replace: list[Data]
    medals: str | None
    add: Data

    def completed(self, data: Data) -> Data:
        hexes = data["board"]["hexes"]
        for change in self.replace:
            chosen = [at for at in change.get("only", hexes[change["old"]]) if at not in change.get("but", [])]
            hexes[change["old"]] = [at for at in hexes[change["old"]] if at not in chosen]
            hexes[change["new"]] = chosen
        data["board"]["hexes"] = {name: positions for name, positions in hexes.items() if positions}
        for objective in data["objectives"].values():
            objective["kind"] = self.medals or objective["kind"]
        data = _merged(data, self.add)
        for name, cards in self.full_hands.items():
            if (side := data["sides"][name])["cards"] == side["starting_cards"]:
                side["cards"] = cards
        return data


def _merged(under: Data, over: Data) -> Data:
    both = (key for key in over if isinstance(under.get(key), dict))
    return under | over | {key: _merged(under[key], over[key]) for key in both}


@functools.cache
def _by_id() -> dict[str, Standard]:
    entries = tomllib.loads((DATA / "standard.toml").read_text("utf-8"))
    return {key: Standard(**_BLANK | entry) for key, entry in entries.items()}


def _with_same_id(file: Node) -> Standard | None:
    return _by_id().get(str(file["meta_data"]["scenario_id"].value).strip())


def name_by_id(file: Node) -> str | None:
    return known.name if (known := _with_same_id(file)) else None


def layout_of(file: Node) -> str:
    """A hash of what stands where, however the file is spelt or sorted."""
    facts = {f"{file['board']['face'].text()} {file['game_info']['side_player1'].text()}".lower()}
    for hexagon in file["board"]["hexagons"].items():
        copies = Counter[str]()
        for piece in filter(None, [*(hexagon[key] for key in (*LAYERS, "unit")), *hexagon["tags"].items()]):
            rules = [key for key in ("behavior", "medal", "group", "original_owner") if piece[key]]
            details = piece["name"].text(), piece["nbr_units"].whole(0), str(piece["badge"].value or "").strip(), rules
            fact = f"{hexagon.position()} {details}"
            facts.add(fact + " again" * copies[fact])
            copies[fact] += 1
    return hashlib.sha256("\n".join(sorted(facts)).encode()).hexdigest()[:16]


def recognise(file: Node) -> Standard | None:
    known = _with_same_id(file)
    if known and layout_of(file) in known.copies:
        return Standard(known.name, known.layouts, **_BLANK)
    return known if known and layout_of(file) in known.layouts else None
