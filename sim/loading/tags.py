"""`tags`, on a unit or a weapon: each keyword becomes a key, so that `Impact(3)` is `impact = 3`."""

import contextlib
import re
from collections.abc import Iterator
from typing import Any

from sim.combat.keywords import AURA, TAGS, Keyword, KeywordError, is_dice, key_of, parse
from sim.engine.game import Data
from sim.errors import KeyPath, Problem, brief
from sim.loading.glossary import AMOUNTS, NOT_A_BONUS, Glossary, Kind
from sim.loading.key_paths import Replacement, merged, table

_MAY_REPEAT = (AURA, "immune")


def with_keywords(glossary: Glossary, name: str, unit: Any, base: Any) -> Any:
    """A unit's own values, with those of its keywords and of its weapons'. `base` is already expanded."""
    if not (glossary.reads_tags and isinstance(unit, dict)) or (glossary.is_empty and _lack_tags(unit, base)):
        return unit
    path = "units", name
    unit, weapons = _read(glossary, path, "unit", unit, base), table(unit, "weapons")
    read = type(weapons)()
    for key, weapon in weapons.items():
        inherits = not isinstance(weapons, Replacement) and not isinstance(weapon, Replacement)
        inherited = table(table(base, "weapons"), key) if inherits else None
        is_table = isinstance(weapon, dict)
        read[key] = _read(glossary, (*path, "weapons", key), "weapon", weapon, inherited) if is_table else weapon
    is_changed = any(read[key] is not weapon for key, weapon in weapons.items())
    return type(unit)(unit | {"weapons": read}) if is_changed else unit


def _lack_tags(unit: Data, base: Any) -> bool:
    """A sweep expands every unit of every cell, so those with no keywords must cost little."""
    for item in (unit, *table(unit, "weapons").values()):
        if isinstance(item, dict) and TAGS in item:
            return False
    return not isinstance(base, dict) or _lack_tags(base, None)


def completed(glossary: Glossary, unit: Any) -> Any:
    """An expanded unit, with its totals, the flags that its type names, and the weapons that its keywords bring.

    No variant inherits these.
    """
    if glossary.is_empty or not (isinstance(unit, dict) and isinstance(own := unit.get("weapons", {}), dict)):
        return unit
    for part, total in glossary.table.adds_to.items():
        if all(type(value) in (int, float) for value in (unit.get(part), unit.get(total, 0))):
            unit = {key: value for key, value in unit.items() if key != part} | {total: unit.get(total, 0) + unit[part]}
    for word in map(key_of, re.split("[,;/]", str(unit.get("type", "")))):
        unit = {word: True} | unit if glossary.default("unit", word) is False else unit
    if isinstance(aura := unit.get(AURA), str):
        unit = unit | {AURA: ", ".join(_with_alias(glossary, text) for text in aura.split(", "))}
    brought = {key: weapon for key, weapon in glossary.table.weapons.items() if unit.get(key)}
    return unit | {"weapons": own | merged(brought, own)} if brought else unit


def _with_alias(glossary: Glossary, text: str) -> str:
    """A keyword that an aura gives, under the name that the rules know it by."""
    if (key := glossary.key(text)) != text:
        return key
    with contextlib.suppress(KeywordError, ValueError):
        (keyword,) = parse(text)
        if (key := glossary.key(keyword.key)) != keyword.key:
            return f"{key}({'+' * keyword.is_bonus}{keyword.value})"
    return text


def hidden_keywords(data: Data) -> Iterator[Problem]:
    """Warnings where a file gives a keyword and also, with another value, its key. The key wins, as `--set` must."""
    glossary = Glossary(data, [])
    for name, unit in table(data, "units").items() if glossary.reads_tags else ():
        items: dict[KeyPath, Any] = {("weapons", key): weapon for key, weapon in table(unit, "weapons").items()}
        for place, item in ({(): unit} | items).items():
            if isinstance(item, dict) and TAGS in item:
                kind: Kind = "weapon" if place else "unit"
                own = glossary.stats((), kind, item)
                for keyword in _keywords(glossary, (), kind, item[TAGS]):
                    if own.get(keyword.key, keyword.value) != keyword.value:
                        message = f"{brief(keyword.text)} has no effect, since {keyword.key} is given as"
                        yield Problem(("units", name, *place, TAGS), f"{message} {brief(own[keyword.key])}", True)


def _read(glossary: Glossary, path: KeyPath, kind: Kind, item: Data, base: Any) -> Data:
    """The result's `tags` are the keywords in force: those of its base and its own, less those that a key replaces."""
    own, base = glossary.stats(path, kind, item), base if isinstance(base, dict) else {}
    if TAGS not in own and TAGS not in base:
        return own
    keywords = [each for each in _keywords(glossary, (*path, TAGS), kind, own.get(TAGS, "")) if each.key not in own]
    values: Data = {}
    replaced = set(own)
    for keyword in keywords:
        earlier = values.get(keyword.key, base.get(keyword.key))
        if (total := _added(earlier, keyword)) is not None:
            values[keyword.key] = total
        elif keyword.is_bonus and keyword.key in glossary.table.no_bonus:
            glossary.problems.append(Problem((*path, TAGS), f"{brief(keyword.text)} {NOT_A_BONUS}"))
        elif values.setdefault(keyword.key, keyword.value) == keyword.value:
            replaced.add(keyword.key)
        else:
            message = f"{brief(keyword.text)} is given twice, and was {brief(earlier)} the first time; keep one"
            glossary.problems.append(Problem((*path, TAGS), message))
    read = type(own)({key: value for key, value in own.items() if key != TAGS} | values)
    if glossary.keeps_tags:
        inherited = [each for each in _keywords(glossary, (), kind, base.get(TAGS, "")) if each.key not in replaced]
        read[TAGS] = ", ".join(dict.fromkeys(each.text for each in (*inherited, *keywords)))
    return read


def _added(earlier: Any, keyword: Keyword) -> Any:
    """`Tough(+3)` adds to a number, and `Aura(Furious)` joins an earlier aura. None if the keyword does not add."""
    if keyword.is_bonus and type(earlier) in (int, float):
        return earlier + keyword.value
    if keyword.key in _MAY_REPEAT and isinstance(earlier, str) and isinstance(keyword.value, str):
        return ", ".join(dict.fromkeys([*earlier.split(", "), keyword.value]))
    return None


def _keywords(glossary: Glossary, path: KeyPath, kind: Kind, tags: Any) -> Iterator[Keyword]:
    """Each with the key that the rules know it by. Those that cannot be read become problems."""
    try:
        keywords = parse(tags)
    except KeywordError as error:
        glossary.problems.append(Problem(path, str(error)))
        return
    for keyword in keywords:
        whole, key = glossary.key(key_of(keyword.text)), glossary.key(keyword.key)
        if isinstance(keyword.value, str) and isinstance(glossary.default(kind, whole), bool):
            yield Keyword(keyword.text, whole, True)  # Crit (2 Hits) is a flag, where the rules have crit_2_hits
            continue
        for own, value in glossary.values(kind, key, keyword.value):
            if fault := _fault(glossary, kind, keyword._replace(key=own, value=value)):
                glossary.problems.append(Problem(path, f"{brief(keyword.text)} {fault}"))
            else:
                yield keyword._replace(key=own, value=value)


def _fault(glossary: Glossary, kind: Kind, keyword: Keyword) -> str | None:
    misfit = glossary.misfit(kind, keyword.key, keyword.value)
    if misfit and keyword.key in glossary.table.choices:
        return f"has a value that {misfit}"
    if misfit and isinstance(glossary.default(kind, keyword.key), bool):
        return "takes no value; leave that out"
    is_word = isinstance(keyword.value, str) and not is_dice(keyword.value)  # as a key, it might be an expression
    if misfit or (is_word and keyword.key in AMOUNTS):
        return f"needs a number, as in {keyword.text.partition('(')[0].strip()}(3)"
    return None
