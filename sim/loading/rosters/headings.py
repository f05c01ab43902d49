"""What a heading stands for, where it is not simply a key: `Cost` for `points`, or a rule set's `W` for `wounds`."""

import re
from collections.abc import Collection, Mapping
from typing import Any

from sim.combat import schema as combat
from sim.combat.keywords import TAGS, Keyword, key_of
from sim.combat.roster import keys_read
from sim.engine.game import Data, Game
from sim.errors import KeyPath
from sim.loading.glossary import Glossary
from sim.loading.key_paths import children, type_at, value_at
from sim.loading.rosters.name_matching import plain_name
from sim.loading.rosters.sheets import NAME_COLUMNS

NAME: KeyPath = ("name",)
WEAPON: KeyPath = ("weapon",)  # a column that names a weapon, or the start of the path of a weapon's key
WEAPONS: KeyPath = ("weapons",)  # a column that lists all of a unit's weapons
SKIPPED: KeyPath = ()

_USUAL = {
    "name": "Unit Name",
    "models": "Size, Unit Size",
    "points": "Cost, Pts, Points Cost, Price",
    "limit": "Max",
    TAGS: "Special Rules, Keywords",
    "weapon": "Weapon Name, Ranged Weapon, Melee Weapon",
    "weapons": "Ranged Weapons, Melee Weapons",
    "weapon.tags": "Weapon Rules, Weapon Abilities",
    "weapon.attacks": "A, Att, Atk",
    "weapon.damage": "Dmg",
    "weapon.range": "Rng",
}
_REPEATABLE = (NAME, WEAPON, WEAPONS, (TAGS,), (*WEAPON, TAGS))
_OF_THE_SHEET = (*NAME_COLUMNS, "unit", "weapon", "qty", "quantity", "type", TAGS)
_KEY = re.compile(r'\s*(?:"[^"\\]*"|(?:[0-9]\.(?=[0-9])|[^.])+)\s*')


def path_of(heading: str) -> KeyPath:
    """The heading read as it stands. Quotes keep a key as it is typed."""
    keys = (key.strip() for key in _KEY.findall(heading))
    return tuple(key[1:-1] if re.fullmatch(r'"[^"]*"', key) else plain_name(key) for key in keys) or (heading,)


def heading_for(path: KeyPath) -> str:
    """A heading that is read as exactly this path."""
    return ".".join(key if key == plain_name(key) and re.fullmatch(r"\w+", key) else f'"{key}"' for key in path)


class Headings:
    def __init__(self, stated: Mapping[str, str], game: Game[Any], data: Data) -> None:
        """`stated` is the scenario's `roster.columns`."""
        self.glossary = Glossary(data, [])
        self._game, self._data = game, data
        self._model: Any = game.spec
        self.has_weapons = issubclass(game.spec, combat.Spec)
        self.unit_keys, self.weapon_keys = keys_read(data) if self.has_weapons else ({}, {})
        self._stated = {plain_name(word): path_of(key) if key else SKIPPED for word, key in stated.items()}
        self._usual = {
            plain_name(word): path_of(key)
            for key, words in _USUAL.items()
            if key == "name" or self.has_weapons or self._is_read(key) or (key == TAGS and self.glossary.reads_tags)
            for word in words.split(", ")
        }

    def words_for(self, *paths: KeyPath) -> set[str]:
        """The headings that stand for these paths, in their plain form."""
        own = {*(path[0] for path in paths), *(NAME_COLUMNS if NAME in paths else ())}
        return own | {word for word, path in (self._usual | self._stated).items() if path in paths}

    def is_stated(self, heading: str) -> bool:
        return plain_name(heading) in self._stated

    def meaning(self, heading: str, others: Collection[KeyPath] = ()) -> KeyPath:
        """`others` are the sheet's headings as they stand. A key that has its own column gets no second one."""
        own = path_of(heading)
        word = plain_name(re.sub(r"(?i)\.$| ?\((?:pts|points)\.?\)$", "", heading))
        if (stated := self._stated.get(plain_name(heading), self._stated.get(word))) is not None:
            return stated if stated in _REPEATABLE or not _is_taken(stated, others) else own
        if '"' in heading or (len(own) == 1 and self._is_read(own[0])):
            return own
        if usual := self._usual.get(word):
            return usual if usual in (WEAPON, WEAPONS) or not _is_taken(usual, others) else own
        if len(own) > 1:
            return (*own[:-1], self.weapon_key(own[-1])) if self.has_weapons else own
        if "/" in heading and len(halves := {self.meaning(half) for half in heading.split("/") if half.strip()}) == 1:
            return halves.pop()
        if self.has_weapons and word.startswith("weapon_"):
            key = self.weapon_key(word.removeprefix("weapon_"))
            return (*WEAPON, key) if key == TAGS or self.owners(key)[1] else own
        return (word,) if self._is_read(word) else (self.glossary.key(own[0]),)

    def weapon_key(self, word: str) -> str:
        """What a word stands for where it can only be a weapon's: on the weapons tab, or in a weapon's brackets."""
        paths = self._stated.get(plain_name(word)), None if self.owners(word)[1] else self._usual.get(word)
        key = self.glossary.key(next((path[-1] for path in paths if path and self._is_weapons(path)), word))
        return self.weapon_keys.get(key.casefold(), key)

    def _is_weapons(self, path: KeyPath) -> bool:
        return (len(path) == 2 and path[:1] == WEAPON) or path == (TAGS,) or self.owners(path[0])[1]

    def unit_key(self, word: str) -> str:
        """What a word stands for in an upgrade."""
        path = self.meaning(word)
        key = path[0] if len(path) == 1 else self.glossary.key(key_of(word))
        return self.unit_keys.get(key.casefold(), key)

    def owners(self, key: str) -> tuple[bool, bool]:
        """Whether the rules read it of a unit, and whether of a weapon."""
        key = self.glossary.key(key)
        keys = [each.casefold() for each in (key, *self.glossary.table.pairs.get(key, ()))]
        of_units = any(each in self.unit_keys for each in keys)
        return of_units, any(each in self.weapon_keys for each in keys) or (key.startswith("anti_") and not of_units)

    def owners_of(self, keyword: Keyword) -> tuple[bool, bool]:
        """The rules may know a keyword together with its value, as they do `Crit (Mortal)`."""
        return whole if any(whole := self.owners(key_of(keyword.text))) else self.owners(keyword.key)

    def is_idle(self, path: KeyPath) -> bool:
        """Whether nothing reads a column, in a game whose units take keys freely."""
        is_own = self.has_weapons and len(path) == 1 and path[0] not in _OF_THE_SHEET
        return is_own and not (self._is_read(path[0]) or any(self.owners(path[0])))

    def is_unknown(self, path: KeyPath) -> bool:
        """Whether a column stands for nothing in the game, not even for a stat that its rules choose to leave out."""
        if self.has_weapons:
            left_out = children(value_at(self._data, ("rules", "left_out"))).values()
            return self.is_idle(path) and path[0] not in (plain_name(str(key)) for key in left_out)
        if path in (NAME, SKIPPED) or (path == (TAGS,) and self.glossary.reads_tags):
            return False
        routes = self._game.roster_paths(self._data, {NAME: "", path: "1"}).get(path, [path])
        return not all(type_at(self._model, ("units", "", *route)) for route in routes)

    def keys(self) -> list[str]:
        """All that `roster.columns` may give a heading."""
        own = [*type_at(self._model, ("units", "")).model_fields, *self.unit_keys.values()]
        own += [TAGS] * self.glossary.reads_tags
        of_weapons = [f"weapon.{key}" for key in (*self.weapon_keys.values(), TAGS)]
        return list(dict.fromkeys([*NAME, *own, *([*WEAPON, *of_weapons] if self.has_weapons else [])]))

    def _is_read(self, key: str) -> bool:
        return key in self.unit_keys or key in self.weapon_keys or bool(type_at(self._model, ("units", "", key)))


def _is_taken(path: KeyPath, others: Collection[KeyPath]) -> bool:
    if path == NAME:
        return any((key,) in others for key in NAME_COLUMNS)
    return path in others or (path[-1:] in others and path[-1] != TAGS)
