"""A scenario's `[keywords]` table: the words that its game's players use, and how they write their stats."""

import functools
from collections.abc import Iterator
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, ValidationError

from sim import games
from sim.combat import schema as combat
from sim.combat.keywords import NOTHING, TAGS, is_dice, key_of, value_of
from sim.engine.game import Data
from sim.engine.scenario import Model
from sim.errors import KeyPath, Problem, brief, shown
from sim.loading.error_messages import translated
from sim.loading.key_paths import is_model, table, type_at
from sim.words import listed

KEYWORDS = "keywords"
AMOUNTS = ("attacks", "damage")
NOT_A_BONUS = "looks like a bonus, but these rules add it to nothing; write the whole value"
Kind = Literal["unit", "weapon"]

_NOT_STATS = ("base", "faction", "notes", "group", "weapons", TAGS)


class KeywordsTable(Model):
    aliases: dict[str, str] = Field(default_factory=dict, description="The key that another word stands for")
    weapons: dict[str, Data] = Field(default_factory=dict, description="The weapon that a keyword gives a unit")
    as_printed: bool = Field(default=False, description='Whether stats may be written as on a card, such as "3+"')
    pairs: dict[str, Annotated[list[str], Field(min_length=2, max_length=2)]] = Field(
        default_factory=dict, description='The two keys that a value such as "3/4" gives'
    )
    choices: dict[str, list[str]] = Field(default_factory=dict, description="The words that a key may hold")
    numbers: list[str] = Field(default_factory=list, description="The keys that have no default, and take a number")
    never_blank: list[str] = Field(default_factory=list, description="The keys whose blank cells get a warning")
    no_bonus: list[str] = Field(default_factory=list, description='The keys that refuse a value such as "+1"')
    adds_to: dict[str, str] = Field(default_factory=dict, description="The key of a unit to which this one is added")


class Glossary:
    """Reads the keys and values of one scenario's units. Its faults are gathered in `problems`."""

    def __init__(self, data: Data, problems: list[Problem]) -> None:
        self.problems, self.table = problems, _no_table()
        self.reads_tags, self.keeps_tags, self.reads_table = _uses(str(data.get("game")))
        if self.reads_table and KEYWORDS in data:
            try:
                self.table = KeywordsTable.model_validate(data[KEYWORDS])
            except ValidationError as error:
                found = translated(error, KeywordsTable, data[KEYWORDS])
                problems += [Problem((KEYWORDS, *problem.path), problem.message) for problem in found]
        self._aliases = {key_of(word): key for word, key in self.table.aliases.items()}
        self._defaults = table(table(data, "rules"), "defaults")

    @property
    def is_empty(self) -> bool:
        return self.table is _no_table()

    def key(self, word: str) -> str:
        """The key that a word stands for."""
        return self._aliases.get(key_of(word), word)

    def default(self, kind: Kind, key: str) -> Any:
        return table(self._defaults, kind).get(key)

    def renamed(self, path: KeyPath, item: Data) -> Data:
        """A unit or a weapon, with each alias replaced by its key."""
        if not self._aliases:
            return item
        renamed, words = type(item)(), dict[str, str]()
        for word, value in item.items():
            key = self.key(word)
            if renamed.setdefault(key, value) != value and key in words:
                message = f"found {brief(value)}, but {words[key]} is the same stat, and is {brief(renamed[key])}"
                self.problems.append(Problem((*path, word), f"{message}; give only one of them"))
            words.setdefault(key, word)
        return renamed

    def stats(self, path: KeyPath, kind: Kind, item: Data) -> Data:
        """A unit or a weapon, with its keys and values as the rules read them."""
        item = self.renamed(path, item)
        if not (self.table.as_printed or self.table.pairs or self.table.no_bonus):
            return item
        read = type(item)()
        for word, written in item.items():
            for key, value in self.values(kind, word, written):
                if self.is_refused_bonus(key, written):
                    self.problems.append(Problem((*path, word), f"{brief(written)} {NOT_A_BONUS}"))
                elif self.table.as_printed and (fault := self.misfit(kind, key, value)):
                    self.problems.append(Problem((*path, word), f"found {brief(written)}, but it {fault}"))
                elif key == word or key not in item:
                    read[key] = value
        return read

    def is_refused_bonus(self, key: str, written: Any) -> bool:
        return isinstance(written, str) and written.startswith("+") and self.key(key) in self.table.no_bonus

    def values(self, kind: Kind, key: str, written: Any) -> Iterator[tuple[str, Any]]:
        """What one written value gives: two keys for a pair, and the default, if there is one, for a dash."""
        if key in _NOT_STATS or not isinstance(written, str):
            yield key, written
        elif key in self.table.pairs and written.count("/") == 1 and written.casefold() not in NOTHING:
            for own, half in zip(self.table.pairs[key], written.split("/"), strict=True):
                yield from self._printed(kind, own, half)
        else:
            yield from self._printed(kind, key, written) if self.table.as_printed else [(key, written)]

    def _printed(self, kind: Kind, key: str, text: str) -> Iterator[tuple[str, Any]]:
        value = value_of(text)
        if key == "range" and str(value).casefold() == "melee":
            yield key, 0
        elif str(value).casefold() not in NOTHING:
            yield key, next((word for word in self.table.choices.get(key, ()) if key_of(word) == key_of(text)), value)
        elif (default := self.default(kind, key)) is not None:
            yield key, default

    def misfit(self, kind: Kind, key: str, value: Any) -> str | None:
        """What a value must be, if it is of another kind than its default. Rules would read true as the number 1."""
        default = self.default(kind, key)
        if (choices := self.table.choices.get(key)) and value not in choices and value != default:
            return f"must be {listed([*map(shown, choices)], 'or')}"
        if key in self.table.numbers and isinstance(value, str | bool):
            return "must be a number"
        if isinstance(default, bool):
            return None if value in (True, False) else "must be true or false"
        is_number = isinstance(default, int | float) or key in ("wounds", "models", *AMOUNTS)
        is_word = isinstance(value, str) and not is_dice(value) and key not in AMOUNTS
        return "must be a number" if is_number and (isinstance(value, bool) or is_word) else None


def with_own_keys(data: Data) -> Data:
    """The scenario with its units' aliases replaced, so that a sheet and `--set` meet the same keys.

    A unit that gives one stat twice stays as it is, for the expand step to report.
    """
    glossary = Glossary(data, problems := list[Problem]())
    if not glossary.table.aliases or not (units := table(data, "units")):
        return data

    def renamed(item: Any) -> Any:
        if not isinstance(item, dict):
            return item
        problems.clear()
        own = glossary.renamed((), item)
        own = item if problems else own
        weapons = table(own, "weapons")
        return own | {"weapons": {name: renamed(weapon) for name, weapon in weapons.items()}} if weapons else own

    return data | {"units": {name: renamed(unit) for name, unit in units.items()}}


@functools.cache
def _no_table() -> KeywordsTable:
    return KeywordsTable()


@functools.cache
def _uses(game: str) -> tuple[bool, bool, bool]:
    """Whether `tags` are keywords, whether their text stays in the unit, and whether `[keywords]` is ours.

    A game from outside may give these names a meaning of its own, as may any whose units take keys freely.
    """
    if not games.exists(game):
        return False, False, False
    spec: type[BaseModel] = games.find(game).spec
    unit = type_at(spec, ("units", ""))
    if not is_model(unit) or TAGS in unit.model_fields:
        return False, False, False
    is_combat = issubclass(unit, combat.Unit)
    reads_tags = is_combat or unit.model_config.get("extra") != "allow"
    return reads_tags, is_combat, reads_tags and KEYWORDS not in spec.model_fields
