"""The loader's messages and the settings' meanings, for a reader who sees forms and no command line."""

import re

from sim.errors import InputError, KeyPath
from sim.loading.set_syntax import QUOTED, parse_path
from sim.studies.common.wording import capitalised
from sim.words import spoken

_KEY = rf"(?:[\w-]+|{QUOTED})"
_NOT_A_FILE = r"(?![^:]*\.(?:csv|xlsx?|ods|toml|m44):)"
_AT_A_PATH = re.compile(rf"(.+?: (?:cell|row) .+?: )?{_NOT_A_FILE}({_KEY}(?:\.{_KEY})*): (.*)")
_UNKNOWN_NAME = re.compile(rf"there is no name ({QUOTED}) here; choose from [^;]*")
_WORDING = {
    "`sim advise`": '"What should I do here?"',
    "`sim price`": '"What should units cost?"',
    "`sim list` shows what is built in": "Start shows what is built in",
    "`sim new FILE.m44 mine.toml` converts": '"Save a copy" converts',
    "--set rules.first=axis changes that": "Settings can change that",
    "--set sides.allies.commissar=true adds one": "Settings can add one",
    "logs and --set call": "logs call",
    "--set calls": "messages call",
}


def plain(text: str) -> str:
    """It names the app's own pages in place of commands."""
    for theirs, ours in _WORDING.items():
        text = text.replace(theirs, ours)
    return text


def plain_message(message: str, scenario: str) -> str:
    """Without the name of the scenario that is being shown, and with the value's path in words."""
    text = message.removeprefix(f"{scenario}: ")
    if (found := _AT_A_PATH.fullmatch(text)) and (found[1] or text != message):
        try:
            place = path_in_words(parse_path(found[2], ""))
        except InputError:
            return plain(text)
        return f"{found[1] or ''}{place}: {of_a_cell(found[3]) if found[1] else plain(found[3])}"
    return plain(text)


def of_a_cell(message: str) -> str:
    """A cell may hold an expression, but an unknown word there is more likely a number that is spelt out."""
    return plain(_UNKNOWN_NAME.sub(r"found \1, but it must be a number, or dice such as D6+1", message))


def path_in_words(path: KeyPath) -> str:
    """`units.Guard.weapons.Axe.min_range` is "Guard, Axe, min range"."""
    if path[0] == "units" and path[1:]:
        is_of_a_weapon = path[2:3] == ("weapons",) and path[3:]
        names, keys = ((path[1], path[3]), path[4:]) if is_of_a_weapon else (path[1:2], path[2:])
        return ", ".join([*names, *map(spoken, keys)])
    if path[0] == "sides" and path[1:]:
        return ", ".join([f"Side {path[1]}", *map(spoken, path[2:])])
    return capitalised(", ".join(map(spoken, path)))
