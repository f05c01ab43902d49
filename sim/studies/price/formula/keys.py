"""The stats and keywords that a formula can read, and which of them `--formula` names."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal

from sim.combat import schema as combat
from sim.combat.roll_stats import roll_stats
from sim.errors import InputError, brief, near_miss, shown
from sim.loading.glossary import Glossary
from sim.loading.rosters.name_matching import plain_name
from sim.loading.scenario import Scenario
from sim.studies.common.records import Record
from sim.studies.price.formula.profiles import Part, Profile, ProfileReader, Value

ALL = "all"
MODELS, RANGE = "models", "range"
AMOUNTS = (MODELS, "wounds", "attacks", "damage")
NO_ROLL = 7.0  # stands for a roll, such as a ward save, that a unit lacks
_BEST_ROLL, _WORST_ROLL = 2, 6
_STEP_SHARE = 0.25  # of a large number, such as a range
_LARGE = 10

Kind = Literal["number", "roll", "flag", "choice"]
Place = Literal["part", "ranged", "melee", "offence", "strikes", "defence", "unit", "points"]
"""What a factor multiplies: one weapon or team, some or all of the weapons, defence, or the whole unit. One in
"points" is instead added at the end. One in "strikes" gives attacks of its own, which are added to offence."""


class Key(Record):
    name: str
    path: str  # within a unit, or within a part
    kind: Kind
    place: Place  # the likeliest, by how the rules read it
    levels: tuple[Value, ...] = ()  # the roster's values, in order
    usual: Value = 0.0  # the commonest of them
    absent: Value = 0.0  # for a unit or a part that gives none
    only: Literal["melee", "ranged"] | None = None  # if only such weapons have it
    is_size: bool = False  # whether it counts the unit's models or teams
    unless: str | None = None  # a keyword with which the rules make no use of it
    stops_moving: bool = False  # whether it is such a keyword for a unit's move

    def value_in(self, item: Profile | Part) -> Value:
        value = item.values.get(self.path, self.absent)
        if self.kind in ("flag", "choice"):
            return bool(value) if self.kind == "flag" else str(value)
        return NO_ROLL if self.kind == "roll" and not value else float(value)

    def holders(self, profile: Profile) -> Sequence[Profile | Part]:
        """The unit, or those of its parts that could have it."""
        if not self.of_parts:
            return [profile]
        return [part for part in profile.parts if self.only in (None, "melee" if part.is_melee else "ranged")]

    @property
    def of_parts(self) -> bool:
        return self.place == "part"

    @property
    def is_amount(self) -> bool:
        """Whether twice as much is roughly twice as good."""
        return self.is_size or (self.kind == "number" and self.path in AMOUNTS)

    @property
    def is_negative(self) -> bool:
        """Whether it counts down from 0, as AP does in some games."""
        return self.kind == "number" and float(self.levels[0]) < 0 >= float(self.levels[-1])

    @property
    def is_range(self) -> bool:
        return self.path == RANGE and self.only == "ranged"

    @property
    def is_used(self) -> bool:
        """Whether the roster makes any use of it."""
        return len(self.levels) > 1 or (self.kind == "number" and self.usual != 0) or self.kind == "roll"

    @property
    def other_words(self) -> list[str]:
        return [str(word) for word in self.levels if word != self.usual]

    @property
    def bounds(self) -> tuple[float, float]:
        """Variants go a step beyond the roster's values, but not past 0, nor down to 0 if no unit does."""
        least, most = float(self.levels[0]), float(self.levels[-1])
        if self.kind == "roll":
            return max(least - 1, min(least, _BEST_ROLL)), max(most, min(most + 1, _WORST_ROLL))
        lowest, highest = least - self.step_from(least), most + self.step_from(most)
        if self.is_negative:
            return lowest, min(highest, 0)
        return lowest if lowest > 0 or least < 0 else least, highest

    def step_from(self, value: float) -> float:
        """By how much a variant changes it: by 1, or by a quarter of a large or fractional number."""
        size, most = abs(value or float(self.usual) or float(self.levels[-1])), float(self.levels[-1])
        if self.kind == "number" and not self.is_amount and any(float(level) % 1 for level in self.levels):
            return float(f"{_STEP_SHARE * size:.1g}")
        return max(round(_STEP_SHARE * size), 1) if self.kind == "number" and (self.is_amount or most > _LARGE) else 1


def keys_of(reader: ProfileReader, profiles: Sequence[Profile]) -> list[Key]:
    """Those of units, and then those of parts. If both have `move`, the second is called `weapon.move`."""
    spec, parts = reader.spec, [part for profile in profiles for part in profile.parts]
    rolls = roll_stats(spec.rules, spec.units.values()) if isinstance(spec, combat.Spec) else set()
    keys, of_units = [], _paths(profiles)
    for path in of_units:
        key = Key(name=path, path=path, kind=_kind(path, profiles, ("unit", path) in rolls), place=_place(reader, path))
        if key.place == "strikes" and key.kind != "number":
            key = key.model_copy(update={"place": "offence"})
        keys.append(_with_levels(key.model_copy(update={"is_size": path in (MODELS, reader.parts_key)}), profiles))
    for path in _paths(parts):
        name = f"{part_noun(reader.parts_key)}.{path}" if path in of_units else path
        is_roll = ("weapon", path) in rolls or (reader.has_weapons and path.startswith("anti_"))
        key = Key(name=name, path=path, kind=_kind(path, parts, is_roll), place="part")
        keys += _of_weapons(key, parts) if reader.has_weapons else [_with_levels(key, parts)]
    return [key for key in keys if key.kind != "choice" or key.other_words]


def part_noun(parts_key: str | None) -> str:
    return (parts_key or "").removesuffix("s")


def _paths(items: Sequence[Profile | Part]) -> list[str]:
    return list(dict.fromkeys(path for item in items for path in item.values))


def _kind(path: str, items: Sequence[Profile | Part], is_roll: bool) -> Kind:
    types = {type(item.values[path]) for item in items if path in item.values}
    return "choice" if str in types else "flag" if types == {bool} else "roll" if is_roll else "number"


def _place(reader: ProfileReader, path: str) -> Place:
    if path in reader.keywords_that_strike:
        return "strikes"
    if reader.has_weapons and (path in AMOUNTS or f"target.{path}" in reader.names_read):
        return "defence"
    return "offence" if f"attacker.{path}" in reader.names_read else "unit"


def _with_levels(key: Key, items: Sequence[Profile | Part]) -> Key:
    key = key.model_copy(update={"absent": "" if key.kind == "choice" else float(key.is_amount)})
    counts = Counter(map(key.value_in, items))
    usual = False if key.kind == "flag" else max(counts, key=counts.__getitem__)
    return key.model_copy(update={"levels": tuple(sorted(counts)), "usual": usual})


def _of_weapons(key: Key, weapons: Sequence[Part]) -> Iterator[Key]:
    """Only ranged weapons have a range, and one with no limit counts as one of the longest."""
    if key.path != RANGE:
        key = _with_levels(key, weapons)
        lacking = NO_ROLL if key.kind == "roll" else key.levels[-1 if key.is_negative else 0]
        kinds = {"melee" if each.is_melee else "ranged" for each in weapons if key.value_in(each) != lacking}
        is_special = len(kinds) == 1 and key.usual == lacking and not key.is_amount
        yield key.model_copy(update={"only": kinds.pop()}) if is_special else key
    elif limited := [weapon for weapon in weapons if weapon.values.get(RANGE)]:
        key = _with_levels(key, limited)
        yield key.model_copy(update={"only": "ranged", "absent": key.levels[-1]})


def named_keys(typed: Sequence[str], keys: Sequence[Key], scenario: Scenario, noun: str) -> list[Key]:
    """Each of `typed` is a key, or several with commas between them. `noun` is what a part is called."""
    words = [word.strip() for text in typed for word in text.split(",") if word.strip()]
    spellings: dict[str, list[Key]] = {ALL: [key for key in keys if key.is_used]}
    for key in keys:
        for spelling in set(map(plain_name, _spellings(key, noun))):
            spellings.setdefault(spelling, []).append(key)
    spellings |= {plain_name(key.name): [key] for key in keys}
    glossary, named = Glossary(scenario.data, []), dict[str, Key]()
    for word in words or [""]:
        if not (found := spellings.get(plain_name(word)) or spellings.get(plain_name(glossary.key(word)))):
            raise InputError(_unknown(word, [key.name for key in keys]))
        named |= {key.name: key for key in found}
    return list(named.values())


def _spellings(key: Key, noun: str) -> Iterator[str]:
    """`abilities` names every ability, and `caracole` one of them."""
    yield from key.path.split(".")
    for owner in (noun, f"{noun}s") if key.of_parts else ("unit", "attacker", "target"):
        yield f"{owner}.{key.path}"


def _unknown(word: str, names: Sequence[str]) -> str:
    fault = f"{brief(word)} is no stat or keyword that the rules read of these units" if word else "found no key"
    guess = f"; did you mean {shown(meant)}?" if (meant := near_miss(word, names)) else "."
    return f"--formula: {fault}{guess} The keys are {', '.join(names)}; or write {shown(ALL)} for all that are in use"
