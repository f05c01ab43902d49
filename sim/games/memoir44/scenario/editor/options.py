"""The special rules that an editor file switches on in `game_info.options`."""

import re
from collections.abc import Iterator

from sim.engine.game import Data
from sim.engine.scenario import MAX_UNITS
from sim.games.memoir44.scenario.editor import piece_names
from sim.games.memoir44.scenario.editor.json_values import Node, UnreadableError
from sim.games.memoir44.scenario.schema import DRIFTS, SIDES

_SLOW_ARMOR = 2
_HIGH_COMMAND = {"cards": 6, "least_cards": 3}
_SWITCHES: dict[str, dict[str, Data]] = {  # what each sets, in the rules or on a side
    "blitz_rules": {"axis": {"air_strikes": True}, "allies": {"armor_move": _SLOW_ARMOR}},
    "british_commonwealth": {"allies": {"strike_back": 1}},
    "gung_ho": {"allies": {"extra_orders": 1}},
    "italy_high_command": {"axis": _HIGH_COMMAND},
    "italy_royal_army": {},  # its units' badges bring their rules
    "north_african_desert_rules": {side: {"overrun_move": True} for side in SIDES},
    "night_visibility_rules": {"rules": {"visibility": 1, "light": "dawn"}},
    "night_visibility_reverse_rule": {"rules": {"visibility": 6, "light": "dusk"}},
}
_FOR_A_SIDE: dict[str, Data] = {
    "russian_commissar_rule": {"commissar": True},
    "partial_blitz_rules": {"armor_move": _SLOW_ARMOR},
    "air_strikes_rules": {"air_strikes": True},
}
_RULE_NAMES = {  # by the key that shows each: of a type of unit, of a side, or of the rules
    "must_ignore_flag": "Japanese",
    "commissar": "commissar",
    "strike_back": "Commonwealth",
    "extra_orders": "Marine",
    "least_cards": "Italian High Command",
    "air_strikes": "air strike",
    "armor_move": "slow armor",
    "overrun_move": "desert",
    "light": "night",
    "air_power_as_bombard": "Air Power as Bombard",
    "paradrop": "paradrop",
    "air_spotters": "air spotter",
}


def special_rules(data: Data) -> list[str]:
    """The names of those that a file's options and units have put into effect."""
    keys = set[str]().union(data["rules"], *data["sides"].values(), *data["units"].values())
    return [name for key, name in _RULE_NAMES.items() if key in keys]


def apply_options(options: Node, armies: set[str], data: Data) -> Iterator[str]:
    """Write them into the scenario, and give warnings. `armies` are those of the file's units, such as "brit"."""
    if "brit" in armies and not _is_off(options["british_commonwealth"]):  # most files do not have the option
        data["sides"]["allies"] |= _SWITCHES["british_commonwealth"]["allies"]
    if "ru" in armies and not options:
        yield "it has no options, so its Soviet units have no commissar; --set sides.allies.commissar=true adds one"
    if _is_off(options["deck_reshuffling"]) and "empty_deck" not in data["rules"]:
        data["rules"]["empty_deck"] = "axis_wins"
        yield "it does not say who wins when the deck runs out, so the Axis does; rules.empty_deck changes that"
    if left := [name for name in sorted(options.table(), key=_is_dusk) if not _is_applied(name, options[name], data)]:
        yield f"the options {', '.join(left)} are not applied"


def _is_off(value: Node) -> bool:
    return str(value.value).strip().lower() in ("false", "0")


def _is_dusk(name: str) -> bool:
    """It comes last, since a file may have the usual night's option as well."""
    return name == "night_visibility_reverse_rule"


def _is_applied(name: str, value: Node, data: Data) -> bool:
    try:
        if name == "deck_reshuffling":
            return value.flag() == ("empty_deck" not in data["rules"])
        return not value or _is_off(value) or _apply(name, value, data)
    except UnreadableError:
        return False


def _sides(value: Node) -> tuple[str, ...]:
    side = (value["side"] if isinstance(value.value, dict) else value).choice(*SIDES, "all", "both")
    return (side,) if side in SIDES else SIDES


def _apply(name: str, value: Node, data: Data) -> bool:
    rules, sides = data["rules"], data["sides"]
    if name in _SWITCHES:
        for owner, values in _SWITCHES[name].items() if value.flag() else ():
            (rules if owner == "rules" else sides[owner]).update(values)
    elif name in _FOR_A_SIDE:
        for side in _sides(value):
            sides[side] |= _FOR_A_SIDE[name]
    elif name == "night_visibility_team_turn":
        rules["light_side"] = value.choice(*SIDES)
    elif name == "deck_name":
        if value.choice("standard_deck", "air_power_as_artillery_bombard_deck") != "standard_deck":
            rules["air_power_as_bombard"] = True
    elif name == "mine_deck_name":
        value.choice("terrain")  # the Terrain Pack's tokens, which are the default
    elif name == "hill317":
        hexes = map(value.__getitem__, value.value) if isinstance(value.value, dict) else value.items()
        sides["allies"]["air_spotters"] = [list(each.named_position()) for each in hexes]
    elif name == "infantry_exit_counts_2":
        for objective in data["objectives"].values():
            objective |= {"infantry_medals": 2} if objective["kind"] == "exit" and value.flag() else {}
    else:
        return name == "airdrop" and _apply_airdrop(value, sides)
    return True


def _apply_airdrop(drop: Node, sides: Data) -> bool:
    """Its `center` is only where the player is first offered to aim."""
    parts = re.fullmatch("(inf2?)[a-z]+", drop["unit"]["name"].text())
    is_usual = drop["range"].whole(DRIFTS) == DRIFTS and drop["unit"].table().keys() == {"name"}
    if not (parts and is_usual and drop.table().keys() <= {"side", "range", "nbr_units", "center", "unit"}):
        return False
    side, units = sides[drop["side"].choice(*SIDES)], drop["nbr_units"].whole()
    if not 0 < units <= MAX_UNITS - len(side["units"]):
        return False
    side["paradrop"] = {"units": units, "type": piece_names.KINDS[parts[1]]}
    return True
