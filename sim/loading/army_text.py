"""An army as people write it: the name of one, or a list such as `2x Troopers, Tank`."""

import re
from collections import Counter

from sim.engine.scenario import MAX_UNITS, Army, Spec
from sim.errors import InputError, brief, hint
from sim.loading.rosters.cell_values import CellError
from sim.loading.rosters.name_matching import matching
from sim.loading.set_syntax import parse_value

_SEPARATOR = re.compile(r"(\s*[,;+&|\n]\s*|\s+and\s+)")
_BULLET_OR_COST = re.compile(r"^[-*\u2022]\s+|\s*[(\[]\s*[0-9]+ ?(?:pts?\.?|points?)\s*[)\]]$", re.IGNORECASE)
_COUNTED = (
    re.compile(r"(?P<count>[0-9]{1,4}) ?[x\u00d7*] ?(?P<name>.+)", re.IGNORECASE),
    re.compile(r"(?P<count>[0-9]{1,4}) (?P<name>.+)"),
    re.compile(r"(?P<name>.+?) ?\(?[x\u00d7*:=] ?(?P<count>[0-9]{1,4})\)?", re.IGNORECASE),
)
_MOST_SEPARATORS_IN_A_NAME = 4


def parse_army(text: str, spec: Spec) -> Army:
    """It raises `CellError`. Letter case, plurals and the spaces in a name need not be the scenario's."""
    if named := matching(text, spec.armies):
        return {name: count for name, count in spec.armies[named[0]].items() if count}
    army = Counter[str]()
    for name, count in _table_items(text, spec) if text.startswith("{") else _listed_items(text, spec):
        army[name] += count
    if not 0 < army.total() <= MAX_UNITS:
        raise CellError(f"{brief(text)} has {army.total():,} units, but an army has from 1 to {MAX_UNITS}")
    return dict(+army)


def _table_items(text: str, spec: Spec) -> list[tuple[str, int]]:
    try:
        table = parse_value(text, "")
    except InputError:
        raise CellError(f"cannot read {brief(text)}; check its quotes, brackets and commas") from None
    if not all(type(count) is int and count >= 0 for count in table.values()):
        raise CellError(f"in {brief(text)}, each unit needs a whole number")
    return [(_unit(name, spec) or _refuse(name, spec), count) for name, count in table.items()]


def _listed_items(text: str, spec: Spec) -> list[tuple[str, int]]:
    """A unit's name may itself hold a separator, so the longest run of pieces that names one is taken."""
    pieces, items = _SEPARATOR.split(text), []
    while pieces:
        for length in range(min(len(pieces), 2 * _MOST_SEPARATORS_IN_A_NAME + 1), 0, -2):
            if item := _item("".join(pieces[:length]), spec):
                items.append(item)
                break
        else:
            if pieces[0].strip():
                _refuse(pieces[0], spec)
        del pieces[: length + 1]
    return items


def _readings(text: str) -> list[tuple[str, int]]:
    bare = _BULLET_OR_COST.sub("", text.strip())
    matches = filter(None, (pattern.fullmatch(bare) for pattern in _COUNTED))
    return [(bare, 1), *((match["name"], int(match["count"])) for match in matches)]


def _item(text: str, spec: Spec) -> tuple[str, int] | None:
    return next(((unit, count) for name, count in _readings(text) if (unit := _unit(name, spec))), None)


def _unit(name: str, spec: Spec) -> str | None:
    found = matching(name, spec.units)
    if len(found) > 1:
        raise CellError(f"{brief(name)} may be {' or '.join(map(brief, found))}; spell it as the scenario does")
    return found[0] if found else None


def _refuse(text: str, spec: Spec) -> str:
    name = (readings := _readings(text))[min(1, len(readings) - 1)][0]
    raise CellError(f"there is no unit or army {brief(name)}; {hint(name, [*spec.units, *spec.armies])}")
