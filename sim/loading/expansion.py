"""The expand step: `tags` become keys, each unit inherits from its `base`, and each side gets its named army.

This runs on data that is not yet checked, so that its problems are reported with all the others.
A value of the wrong type is passed over, and left for the models to report.
"""

from typing import Any

from sim.engine.game import Data
from sim.errors import KeyPath, Problem, hint, shown
from sim.loading.additions import with_sums
from sim.loading.glossary import KEYWORDS, Glossary
from sim.loading.key_paths import merged, table
from sim.loading.tags import completed, with_keywords
from sim.loading.weights_files import VARIED_FILES


def expand(data: Data) -> tuple[Data, list[Problem]]:
    problems: list[Problem] = []
    data = dict(data)
    data.pop(VARIED_FILES, None)
    glossary = Glossary(data, problems)
    if glossary.reads_table:
        data.pop(KEYWORDS, None)
    if units := table(data, "units"):
        data["units"] = _with_bases(units, glossary, problems)
    if sides := table(data, "sides"):
        armies = table(data, "armies")
        data["sides"] = {name: _with_army(name, side, armies, problems) for name, side in sides.items()}
    return data, problems


def _with_bases(units: Data, glossary: Glossary, problems: list[Problem]) -> Data:
    """Each unit is merged with its base once, however many others inherit from it. A loop's units are not reused."""
    expanded, reusable = dict[str, Any](), dict[Any, Any]()
    for name in units:
        chain: dict[str, None] = {}
        base: Any = name
        while isinstance(base, str) and base in units and base not in chain and base not in reusable:
            chain[base] = None
            base = units[base].get("base") if isinstance(units[base], dict) else None
        base = base if isinstance(base, str) else None
        if is_loop := base in chain:
            message = f"these units are based on each other: {' -> '.join([*chain, base])}"
            problems.append(Problem(("units", name, "base"), message))
        elif base is not None and base not in units:
            problems.append(unknown_unit(("units", list(chain)[-1], "base"), base, units))
        unit = reusable.get(base)
        for link in reversed(chain):
            own = with_keywords(glossary, link, units[link], unit)
            unit = merged(unit, with_sums(own, unit)) if isinstance(unit, dict) and isinstance(own, dict) else own
            if not is_loop:
                reusable[link] = unit
        expanded[name] = completed(glossary, unit)
    return expanded


def _with_army(name: str, side: Any, armies: Data, problems: list[Problem]) -> Any:
    if not (isinstance(side, dict) and isinstance(army := side.get("army"), str)):
        return side
    if army not in armies:
        advice = hint(army, armies) if armies else "name it under [armies], or give a table of counts"
        problems.append(Problem(("sides", name, "army"), f"there is no army called {shown(army)}; {advice}"))
        return side
    return side | {"army": armies[army]}


def unknown_unit(path: KeyPath, name: str, units: Data) -> Problem:
    advice = hint(name, units) if units else "define it under [units], or name a roster that has it"
    return Problem(path, f"there is no unit called {shown(name)}; {advice}")
