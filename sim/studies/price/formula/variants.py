"""Variants of the roster's units, each with two or three stats or keywords changed at random."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from random import Random
from typing import NamedTuple

from sim.engine.game import Data
from sim.loading.key_paths import merged
from sim.loading.pipeline import accepted
from sim.loading.scenario import Scenario
from sim.loading.set_syntax import Override, int_if_whole
from sim.studies.price.formula.keys import Key
from sim.studies.price.formula.profiles import WEAPONS, Part, Profile, ProfileReader, Value

_CHANGES = (2, 3)
_MAX_PASSES = 6
_MIN_WORDS = 3


class UnitVariant(NamedTuple):
    name: str
    parent: str
    changes: Data  # the keys of its table, besides its base and its points
    new_teams: Sequence[Override] = ()

    def overrides(self, points: float) -> list[Override]:
        return [*self.new_teams, (("units", self.name), {"base": self.parent, "points": points} | self.changes)]


def pack_of(keys: Sequence[Key]) -> list[Key]:
    """Each key once for each number that the fit must find for it."""
    return [key for key in keys for _ in (key.other_words if key.kind == "choice" else [key])]


class VariantSampler:
    """Keys are dealt from a shuffled pack, so that each is changed about as often."""

    def __init__(self, reader: ProfileReader, profiles: Mapping[str, Profile], keys: Sequence[Key], seed: int) -> None:
        self._reader, self._profiles, self._keys = reader, profiles, keys
        self._rng, self._pack = Random(f"{seed} variants"), list[Key]()
        self._names = (name for n in itertools.count(1) if (name := f"variant {n}") not in reader.spec.units)

    def draw(self, count: int, scenarios: Sequence[Scenario]) -> list[UnitVariant]:
        """One of each unit in turn. Those that the game refuses are drawn again, a few times."""
        order, kept = self._rng.sample(list(self._profiles), len(self._profiles)), dict[int, UnitVariant]()
        for _ in range(_MAX_PASSES):
            drawn = {at: self._variant_of(order[at % len(order)]) for at in range(count) if at not in kept}
            valid = _accepted([variant for variant in drawn.values() if variant.changes], scenarios)
            kept |= {at: variant for at, variant in drawn.items() if variant in valid}
        return [kept[at] for at in sorted(kept)]

    def _variant_of(self, parent: str) -> UnitVariant:
        profile, name = self._profiles[parent], next(self._names)
        unit = self._reader.spec.units[parent].model_dump(mode="json", by_alias=True)
        changes, of_parts = dict[str, Data](), dict[str, Data]()
        for key in self._deal(profile):
            holder = self._rng.choice(_changeable(key, profile))
            if not (values := self._other_values(key, holder)):
                continue
            if isinstance(holder, Part):
                of_parts = merged(of_parts, {holder.name: _nested(key.path, self._rng.choice(values))})
            else:
                changes = merged(changes, self._written(key.path, self._rng.choice(values), merged(unit, changes)))
        if self._reader.has_weapons or not of_parts:
            return UnitVariant(name, parent, changes | ({WEAPONS: of_parts} if of_parts else {}))
        table, new_teams = str(self._reader.parts_key), list[Override]()
        for team, own in of_parts.items():
            new_teams.append(((table, new := f"{team} of {name}"), merged(self._reader.team(team), own)))
            changes = merged(changes, {table: {team: 0, new: merged(unit, changes)[table][team]}})
        return UnitVariant(name, parent, changes, new_teams)

    def _deal(self, profile: Profile) -> Iterator[Key]:
        """Different keys that the unit can have. The others stay in the pack for the next unit."""
        wanted = [key for key in self._keys if _changeable(key, profile)]
        for _ in range(min(self._rng.choice(_CHANGES), math.ceil(len(wanted) / 2))):
            if not any(key in wanted for key in self._pack):
                self._pack += self._rng.sample(whole := pack_of(self._keys), len(whole))
            self._pack.remove(key := next(each for each in self._pack if each in wanted))
            wanted.remove(key)
            yield key

    def _other_values(self, key: Key, holder: Profile | Part) -> Sequence[Value]:
        value = key.value_in(holder)
        if isinstance(value, bool):
            return [not value]
        if isinstance(value, str):
            return self._other_words(key, holder)
        (low, high), step = key.bounds, key.step_from(value)
        steps = (1, 2) if value == low and key.kind == "number" and not key.is_amount else (-1, 1)
        start = round(value) if key.is_amount else value  # it may be the mean of dice
        return [new for each in steps if low <= (new := round(start + each * step, 9)) <= high]

    def _other_words(self, key: Key, holder: Profile | Part) -> list[str]:
        """Those of the units that are most like it, so that a horseman gets a bow and not a siege gun."""
        others = [each for profile in self._profiles.values() for each in key.holders(profile)]
        others.sort(key=lambda other: len(other.values.items() ^ holder.values.items()))
        words = [
            str(word) for word in dict.fromkeys(map(key.value_in, others)) if word and word != key.value_in(holder)
        ]
        return words[: max(len(words) // 2, _MIN_WORDS)]

    def _written(self, path: str, value: Value, unit: Data) -> Data:
        """The keys that give a unit this value. A total is reached by changing one of the numbers in it."""
        key, _, word = path.partition(".")
        old = unit.get(key)
        if isinstance(old, list) and word:
            return {key: [each for each in old if each != word] + [word] * bool(value)}
        if isinstance(old, list) and old:
            at = self._rng.randrange(len(old))
            return {key: [*old[:at], int_if_whole(old[at] + value - sum(old)), *old[at + 1 :]]}
        if isinstance(old, dict) and not word:
            commonest = max(old, key=old.__getitem__)
            return {key: {commonest: int_if_whole(old[commonest] + value - sum(old.values()))}}
        return _nested(path, value)


def _changeable(key: Key, profile: Profile) -> list[Profile | Part]:
    """A part cannot get one value of a table that it lacks, such as `armour`, nor a step in attacks that vary."""
    needs_a_value = key.of_parts and ("." in key.path or key.is_amount)
    return [each for each in key.holders(profile) if key.path in each.values or not needs_a_value]


def _nested(path: str, value: Value) -> Data:
    key, _, rest = path.partition(".")
    return {key: _nested(rest, value) if rest else int_if_whole(value)}


def _accepted(variants: list[UnitVariant], scenarios: Sequence[Scenario]) -> list[UnitVariant]:
    """They are checked together, and in halves if that fails."""
    overrides = [override for variant in variants for override in variant.overrides(1)]
    if not variants or all(accepted(each.game_definition, each.data, overrides, {}) for each in scenarios):
        return variants
    half = len(variants) // 2
    return _accepted(variants[:half], scenarios) + _accepted(variants[half:], scenarios) if half else []
