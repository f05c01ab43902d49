"""The markers of an editor file: medals, exits and minefields."""

from sim.engine.game import Data
from sim.errors import shown
from sim.games.memoir44.rules.hexes import ROWS, Position
from sim.games.memoir44.scenario.editor import piece_names
from sim.games.memoir44.scenario.editor.findings import Findings
from sim.games.memoir44.scenario.editor.json_values import Node
from sim.games.memoir44.scenario.schema import SIDES
from sim.words import spoken

_MEDAL_KINDS = ("permanent", "majority", "sole_control", "last_to_occupy")
_MEDAL_KEYS = {"counts_for", "nbr_hex", "turn_start", "side", "any_hex", *_MEDAL_KINDS}


def _other(side: str) -> str:
    return SIDES[1 - SIDES.index(side)]


class MarkerReader:
    def __init__(self, findings: Findings) -> None:
        self._findings, self._arrows = findings, dict[Position, str]()
        self.objectives: Data = {}
        self.minefields: dict[str, list[list[int]]] = {}

    def read(self, tag: Node, position: Position) -> None:
        name, behaviour = tag["name"].text(), tag["behavior"].text().upper() if tag["behavior"] else None
        group = dict.fromkeys([position, *(item.named_position() for item in tag["group"].items())])
        hexes = [list(at) for at in group]
        self._findings.check_keys(position, tag, ("name", "behavior", "side", "group", "medal", "orientation"))
        if tag["side"] and (behaviour == "EXIT_MARKER" or (name in piece_names.EXIT_ARROWS and not behaviour)):
            side, medals = tag["side"].choice(*SIDES), tag["medal"]["counts_for"].whole(1)
            self._add("exit", {"side": side, "hexes": hexes, "kind": "exit", "medals": medals})
        elif behaviour == "MINE_FIELD" or (name == "tag3" and not behaviour):
            if not tag["side"]:
                self._findings.warn(position, "mines that name no side are board.minefields.neutral, and hit both")
            mined = self.minefields.setdefault(tag["side"].choice(*SIDES) if tag["side"] else "neutral", [])
            mined += [at for at in hexes if at not in mined]
        elif name in piece_names.EXIT_ARROWS and behaviour in (None, "EXIT_MARKER"):
            self._arrows |= dict.fromkeys(group, name)
        elif behaviour or name not in piece_names.MEDALS:
            self._findings.refuse(position, f"the marker {shown(name)}", piece_names.MEANINGS.get(name, behaviour))
        else:
            self._medal(tag, position, hexes)

    def _add(self, word: str, objective: Data) -> None:
        stem = "{}_{}_{}".format(word, *objective["hexes"][0])
        self.objectives[f"{stem}_{len(self.objectives)}" if stem in self.objectives else stem] = objective

    def _medal(self, tag: Node, position: Position, hexes: list[list[int]]) -> None:
        medal, owner = tag["medal"], piece_names.MEDALS[tag["name"].text()]
        kinds = [kind for kind in _MEDAL_KINDS if medal[kind].flag()]
        others = [key for key in medal.table() if key not in _MEDAL_KEYS and medal[key].value not in (False, None)]
        side = given.choice(*SIDES, "both") if (given := medal["side"] or tag["side"]) else owner
        if is_contested := medal["any_hex"].flag():  # the other side has it for as long as this one has not
            others += ["any_hex"] * (bool(kinds) or side == "both")
        if others or len(kinds) > 1:
            return self._findings.refuse(position, f"a medal that is {' and '.join(map(spoken, kinds + others))}")
        objective = {
            "side": side,
            "hexes": hexes,
            "kind": kinds[0] if kinds else "temporary",
            "hold": medal["nbr_hex"].whole(1),
            "medals": medal["counts_for"].whole(1),
        } | ({"turn_start": True} if medal["turn_start"].flag() else {})
        self._add("medal", objective)
        if is_contested and owner == "both":
            self._add("medal", objective | {"side": _other(side), "kind": "denial"})
        return None

    def resolve_arrows(self, top: str) -> None:
        """An arrow with no side is only a picture if it is on a stated exit. On a side's edge it is for the enemy."""
        stated = [
            at for objective in self.objectives.values() if objective["kind"] == "exit" for at in objective["hexes"]
        ]
        bare = [at for at in self._arrows if list(at) not in stated]
        for row, side in ((0, _other(top)), (ROWS - 1, top)):
            if columns := sorted(column for at_row, column in bare if at_row == row):
                stretch = range(columns[0], columns[1] + 1, 2) if len(columns) == 2 else columns
                self._add("exit", {"side": side, "hexes": [[row, column] for column in stretch], "kind": "exit"})
                between = ", with the hexes between them" * (len(columns) == 2)
                for column in columns:
                    self._findings.warn(
                        (row, column), f"arrows that name no side are taken as an exit for {side}{between}"
                    )
        for position in (at for at in bare if 0 < at[0] < ROWS - 1):
            name = self._arrows[position]
            self._findings.refuse(position, f"the marker {shown(name)}", piece_names.MEANINGS[name])
