"""Writing a scenario out in full: variants take their base's values, and sides their named armies.

This runs on data that is not yet checked, so that its problems are reported with all the others.
A value of the wrong type is passed over, and left for the models to report.
"""

from collections.abc import Iterator
from typing import Any

from sim.engine.game import Data
from sim.engine.scenario import DRAW, MOST_UNITS
from sim.errors import KeyPath, Problem, hint, shown
from sim.loading.key_paths import merged, table
from sim.words import listed


def expand(data: Data) -> tuple[Data, list[Problem]]:
    problems: list[Problem] = []
    data = dict(data)
    if units := table(data, "units"):
        data["units"] = {name: _with_bases(name, units, problems) for name in units}
    if sides := table(data, "sides"):
        armies = table(data, "armies")
        data["sides"] = {name: _with_army(name, side, armies, problems) for name, side in sides.items()}
    return data, problems


def _with_bases(name: str, units: Data, problems: list[Problem]) -> Any:
    unit = ancestor = units[name]
    line = [name]
    while isinstance(ancestor, dict) and isinstance(base := ancestor.get("base"), str):
        if base in line:
            message = f"these units are based on each other: {' -> '.join([*line, base])}"
            problems.append(Problem(("units", name, "base"), message))
            break
        if base not in units:
            problems.append(_unknown_unit(("units", line[-1], "base"), base, units))
            break
        line.append(base)
        ancestor = units[base]
        unit = merged(ancestor, unit) if isinstance(ancestor, dict) else unit
    return unit


def _with_army(name: str, side: Any, armies: Data, problems: list[Problem]) -> Any:
    if not (isinstance(side, dict) and isinstance(army := side.get("army"), str)):
        return side
    if army not in armies:
        advice = hint(army, armies) if armies else "name it under [armies], or give a table of counts"
        problems.append(Problem(("sides", name, "army"), f"there is no army called {shown(army)}; {advice}"))
        return side
    return side | {"army": armies[army]}


def _unknown_unit(path: KeyPath, name: str, units: Data) -> Problem:
    advice = hint(name, units) if units else "define it under [units], or name a roster that has it"
    return Problem(path, f"there is no unit called {shown(name)}; {advice}")


def outline_problems(data: Data) -> Iterator[Problem]:
    """What is wrong with the sides and armies of a scenario that has been written out."""
    units, sides, armies = table(data, "units"), table(data, "sides"), table(data, "armies")
    has_units = isinstance(data.get("units", units), dict)  # or else that is the error, and not each name
    lists: list[tuple[KeyPath, Data]] = [(("armies", name), table(armies, name)) for name in armies]
    if isinstance(data.get("sides"), dict) and len(sides) != 2:
        found = listed(list(map(shown, sides))) or "none"
        yield Problem(("sides",), f"there must be two sides, but found {found}")
    for name, side in sides.items():
        if name.lower() == DRAW or not name.strip():
            yield Problem(("sides", name), f"a side cannot be called {shown(name)}; choose another name")
        army, placed = table(side, "army"), table(side, "units")
        if not any(army is named for _, named in lists):
            lists.append((("sides", name, "army"), army))
        for unit_id, unit in placed.items() if has_units else ():
            if isinstance(unit, dict) and isinstance(kind := unit.get("type"), str) and kind not in units:
                yield _unknown_unit(("sides", name, "units", unit_id, "type"), kind, units)
        readable = isinstance(side, dict) and isinstance(side.get("army", army), dict)
        if readable and all(type(count) is int and 0 <= count <= MOST_UNITS for count in army.values()):
            if (size := sum(army.values()) + len(placed)) > MOST_UNITS:
                yield Problem(("sides", name), f"has {size} units, but the limit is {MOST_UNITS}")
            elif not size:
                yield Problem(("sides", name, "army"), "the army is empty, but a side needs at least one unit")
    for path, army in lists if has_units else ():
        yield from (_unknown_unit((*path, kind), kind, units) for kind in army if kind not in units)
