"""Merging a file's values over those of the files that it includes."""

from typing import Any

from sim.engine.game import Data
from sim.errors import InputError, KeyPath, brief, dotted, hint
from sim.loading.key_paths import is_army

_PLACES = ("before", "after")
_THRESHOLDS = {"at_least", "at_most"}


def merged_layer(under: Data, over: Data, label: str) -> Data:
    """Tables merge key by key, and lists of named items by name. `label` is the file that `over` comes from."""
    merged: Data = _merged(under, over, (), label)
    return merged


def _merged(under: Any, over: Any, path: KeyPath, label: str) -> Any:
    if path == ("roster",) and under is not None:
        under, over = (each if isinstance(each, dict) else {"file": each} for each in (under, over))
    if isinstance(under, dict) and isinstance(over, dict) and not is_army(path):
        if over.keys() & _THRESHOLDS and path[:1] == ("rules",):  # a roll has only one of them
            under = {key: value for key, value in under.items() if key not in _THRESHOLDS - over.keys()}
        return under | {key: _merged(under.get(key), value, (*path, key), label) for key, value in over.items()}
    if isinstance(under, list) and isinstance(over, list):
        if path == ("rules", "conditions"):
            return under + [name for name in over if name not in under]
        if path[:1] == ("rules",) and under and over and all(map(_name_of, under)):
            return _merged_by_name(under, over, path, label)
    return over


def _name_of(item: Any) -> str | None:
    return item["name"] if isinstance(item, dict) and isinstance(item.get("name"), str) else None


def _merged_by_name(under: list[Data], over: list[Any], path: KeyPath, label: str) -> list[Data]:
    """An item changes the one of its name, or is new. `before` and `after` say where it goes."""
    items, where = list(under), f"{label}: {dotted(path)}"
    given = [_name_of(item) for item in over]
    for place, (name, item) in enumerate(zip(given, over, strict=True)):
        names = [each["name"] for each in items]
        if not name:
            advice = f"a new one, or one of those to change: {', '.join(names)}"
            raise InputError(f"{where}: {brief(item)} needs a name, since it joins an included list; give it {advice}")
        if name in given[:place]:
            raise InputError(f"{where}: two items have the name {brief(name)}; each needs its own")
        own = {key: value for key, value in item.items() if key not in _PLACES}
        if name in names:
            at = names.index(name)
            own = _merged(items.pop(at), own, (*path, name), label)
            names.remove(name)
        else:
            at = _usual_place(items, own, given[place:])
        if all(key in item for key in _PLACES):
            raise InputError(f"{label}: {dotted((*path, name))}: give either before or after, and not both")
        for key in item.keys() & _PLACES:
            if item[key] not in names:
                found = f"there is no {brief(item[key])} to put it {key}; {hint(str(item[key]), names)}"
                raise InputError(f"{label}: {dotted((*path, name, key))}: {found}")
            at = names.index(item[key]) + (key == "after")
        items.insert(at, own)
    return items


def _usual_place(items: list[Data], new: Data, following: list[str | None]) -> int:
    """Before the next item that its own file names, or else last. But `per_damage` steps stay at the end."""
    names = [item["name"] for item in items]
    place = next((names.index(name) for name in following if name in names), len(items))
    ordinary = sum(not item.get("per_damage") for item in items)
    return max(place, ordinary) if new.get("per_damage") else min(place, ordinary)
