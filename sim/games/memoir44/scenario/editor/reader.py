"""Reading the files that the official scenario editor saves."""

import json
import re
from collections.abc import Iterator

from sim.engine.game import Data
from sim.errors import Problem, brief
from sim.games.memoir44.rules.hexes import named
from sim.games.memoir44.scenario.editor.board_reader import LAYERS, BoardReader
from sim.games.memoir44.scenario.editor.json_values import Node, UnreadableError, parse
from sim.games.memoir44.scenario.editor.options import apply_options, special_rules
from sim.games.memoir44.scenario.editor.standard_scenarios import name_by_id, recognise
from sim.games.memoir44.scenario.schema import SIDES
from sim.words import listed

_PLACEHOLDERS = ("my title", "my rules", "my victory conditions", "my description", "my historical background", "none")
_CONVERT = "`sim new FILE.m44 mine.toml` converts it to a scenario where they can be added"


def read(content: bytes) -> tuple[Data, list[Problem]]:
    try:
        return _read(parse(content))
    except UnreadableError as error:
        return {}, [error.problem]


def _read(file: Node) -> tuple[Data, list[Problem]]:
    board, info = file["board"], file["game_info"]
    if (size := board["type"].text()).lower() != "standard":
        return {}, [Problem(board["type"].path, f"the board is {brief(size)}, but only the STANDARD one is supported")]
    known = recognise(file)
    reader = BoardReader(known.kinds if known else {}, _year(info))
    for hexagon in sorted(board["hexagons"].items(), key=Node.position):
        reader.read(hexagon)
    players = {player: info[f"side_{player}"].choice(*SIDES) for player in ("player1", "player2")}
    if players["player1"] == players["player2"]:
        raise info["side_player2"].wrong("the other side than side_player1")
    reader.markers.resolve_arrows(players["player1"])
    data: Data = {
        "format": 1,
        "game": "memoir44",
        "name": _prose(file, "name"),
        "rules": {"first": players[info["starting"].choice(*players)] if info["starting"] else "allies"},
        "units": reader.units.types,
        "terrain": reader.terrain(),
        "board": {
            "face": board["face"].choice("country", "beach", "winter", "desert"),
            "top": players["player1"],
            "labels": list(_labels(board)),
            **reader.board(),
        },
        "objectives": reader.markers.objectives | dict(_sudden_deaths(info)),
        "sides": {side: {} for side in SIDES},
    }
    for player, side in players.items():
        cards, medals = info[f"cards_{player}"].whole(), info[f"victory_{player}"].whole()
        data["sides"][side] = {"cards": cards, "medals": medals, "units": reader.units.units[side]}
    errors = list(reader.findings.errors())
    if known and not errors:
        data = known.completed(data)
    warnings = [*apply_options(info["options"], reader.units.armies, data), *_other_warnings(info, reader)]
    if not known:
        warnings.insert(0, _prose_warning(file, special_rules(data)))
    return data, [*errors, *(Problem((), text, warning=True) for text in warnings)]


def _year(info: Node) -> int | None:
    return int(year[0]) if (year := re.search(r"\b[0-9]{4}\b", str(info["date_begin"].value))) else None


def _texts(file: Node) -> dict[str, Data]:
    """By language, English first."""
    languages = sorted(file["text"].table(), key=lambda language: language != "en")
    return {language: file["text"][language].table() for language in languages}


def _prose(file: Node, key: str) -> str:
    """In English if there is any, and without the editor's placeholders."""
    for texts in _texts(file).values():
        value = texts.get(key)
        if isinstance(value, str) and value.strip() and value.strip().lower() not in _PLACEHOLDERS:
            return " ".join(value.split())
    return ""


def _labels(board: Node) -> Iterator[Data]:
    """A caption that is not on a hex has no bearing on play, so it is left to the commentary."""
    for label in board["labels"].items():
        try:
            text = " ".join(str(line.value).strip() for line in label["text"].items() if line)
            yield {"position": list(label.position()), "text": text}
        except UnreadableError:
            continue


def _sudden_deaths(info: Node) -> Iterator[tuple[str, Data]]:
    for number, condition in enumerate(info["victory"]["condition"].items(), 1):
        if others := condition.table().keys() - {"standard", "group_sudden_death"}:
            raise UnreadableError(condition.path, f"the condition {brief(min(others))} is not supported")
        if rule := condition["group_sudden_death"]:
            hexes = [list(name.named_position()) for name in rule["group"].items()]
            objective = {"side": rule["side"].choice(*SIDES), "hexes": hexes, "hold": rule["number"].whole()}
            yield f"sudden_death_{number}", objective | {"kind": "sudden_death"}


def _other_warnings(info: Node, reader: BoardReader) -> Iterator[str]:
    if not info["starting"]:
        yield "it does not say who starts, so the Allies do; --set rules.first=axis changes that"
    conditions = (each.value for each in info["victory_conditions"].items() if isinstance(each.value, dict))
    if unread := sorted({name for condition in conditions for name in condition} - {"standard"}):
        yield f"the victory_conditions {', '.join(unread)} are not applied"
    for ambiguity, positions in reader.findings.ambiguities.items():
        yield f"{ambiguity}: at {' '.join(map(named, positions))}"


def _prose_warning(file: Node, applied: list[str]) -> str:
    changed = f"it has the id of {name}, but another layout, so " if (name := name_by_id(file)) else ""
    rules = f" (the prose begins {brief(prose)})" if (prose := _prose(file, "rules")) else ""
    unread = f"{changed}rules and victory conditions that stand only in its prose are not applied{rules}; {_CONVERT}"
    return f"the {listed(applied)} rules are applied, but {unread}" if applied else unread


def commentary(content: bytes) -> list[str]:
    """All that the file holds which play does not use: its prose in every language, its details and its artwork."""
    file = parse(content)
    lines = []
    for language, texts in _texts(file).items():
        lines += [f"{key} ({language}): {text}" for key, text in texts.items() if text]
    rest = {key: value for key, value in file.table().items() if key != "text"}
    rest["board"] = {key: value for key, value in file["board"].table().items() if key != "hexagons"}
    lines += [f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in rest.items()]
    pieces: dict[str, list[str]] = {}
    for hexagon in file["board"]["hexagons"].items():
        for piece in filter(None, [*(hexagon[key] for key in (*LAYERS, "unit")), *hexagon["tags"].items()]):
            details = (f", {key} {piece[key].value}" for key in ("orientation", "badge") if piece[key])
            pieces.setdefault(f"{piece['name'].text()}{''.join(details)}", []).append(named(hexagon.position()))
    return lines + [f"{piece}: {' '.join(positions)}" for piece, positions in sorted(pieces.items())]
