"""The values of a scenario that a study can vary, by their plain names, with some values to try for each."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, get_args, get_origin

from sim.errors import InputError, KeyPath
from sim.loading.key_paths import type_at, value_at
from sim.loading.scenario import Scenario
from sim.loading.set_syntax import int_if_whole
from sim.loading.settings import Setting, general_settings, settings
from sim.studies.common.tactics import tactics_to_try
from sim.web.plain_words import plain
from sim.words import spoken

_NOT_ABOUT_BATTLES = ("base", "notes", "tags", "limit", "faction")  # of a unit or a weapon
_WHEN_UNSET = (1, 2, 3, 4)


@dataclass(frozen=True)
class Variable:
    path: KeyPath
    name: str
    meaning: str
    value: Any  # None where it is not set
    choices: Sequence[Any] = ()  # all that it can be, where those are few
    is_number: bool = False
    side: str | None = None  # the one that it belongs to


class Variables:
    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self._allowed: dict[tuple[KeyPath, str], bool] = {}
        self._tactics = {path: values for side in range(2) for path, values in tactics_to_try(scenario, side)}
        self._fielded = [{unit.type for unit in scenario.spec.fielded() if unit.side == side} for side in range(2)]
        self.parts: dict[str, list[Variable]] = {}
        """By the part of the scenario that they are in, such as "Tactics of red"."""
        for part, variable in self._all():
            self.parts.setdefault(part, []).append(variable)

    def to_compare(self, variable: Variable) -> list[Any]:
        """Its own value first, and then others that the scenario takes."""
        own = variable.value
        if variable.choices:
            others, most = variable.choices, 3
        elif variable.path in self._tactics:
            others, most = self._tactics[variable.path], 3
        elif variable.is_number:
            others, most = (_WHEN_UNSET if own is None else [_stepped(own, 1), _stepped(own, -1)]), 2
        else:
            others, most = [], 0
        allowed = [value for value in others if value != own and self._allows(variable, value)]
        return [own] * (own is not None) + list(map(int_if_whole, allowed[:most]))

    def range_of(self, variable: Variable) -> tuple[float, float]:
        """Up to three steps each way from its own value, as far as the scenario allows."""
        own = _WHEN_UNSET[0] if variable.value is None else variable.value
        ends = ((_stepped(own, way * steps) for steps in (3, 2, 1)) for way in (-1, 1))
        low, high = (next((value for value in end if self._allows(variable, value)), own) for end in ends)
        return low, high

    def _allows(self, variable: Variable, value: Any) -> bool:
        if (key := (variable.path, repr(value))) not in self._allowed:
            try:
                self._scenario.varied([(variable.path, value)])
                self._allowed[key] = True
            except InputError:
                self._allowed[key] = False
        return self._allowed[key]

    def _all(self) -> Iterator[tuple[str, Variable]]:
        spec = self._scenario.spec
        general, every = list(general_settings(spec, self._scenario.data)), list(settings(spec))
        for side, written in spec.sides.items():
            own = [each for each in general if each.path[:2] == ("sides", side)]
            unused = ("army", "tactics", "weights", *["effort"] * (written.player != "search"))
            yield from self._part(f"Tactics of {side}", (each for each in own if each.path[2] == "tactics"), 3, side)
            yield from ((f"Army of {side}", variable) for variable in self._army(side))
            yield from self._part(f"Settings of {side}", (each for each in own if each.path[2] not in unused), 2, side)
        for table in dict.fromkeys(each.path[0] for each in every if len(each.path) > 1):
            if table not in ("units", "armies", "sides", "lists"):
                inside = (each for each in every if each.path[0] == table)
                yield from self._part(spoken(table).capitalize(), inside, 1)
        stats: dict[str, list[Setting]] = {}
        for each in every:
            if each.path[0] == "units" and each.path[-1] not in _NOT_ABOUT_BATTLES:
                stats.setdefault(each.path[1], []).append(each)
        for unit in sorted(stats, key=lambda unit: not self._owners(unit)):
            owners = self._owners(unit)
            title = f"Unit: {unit}{'' if owners else ' (in neither army)'}"
            points_last = sorted(stats[unit], key=lambda each: each.path[2:] == ("points",))
            yield from self._part(title, points_last, 2, owners[0] if len(owners) == 1 else None)

    def _owners(self, unit: str) -> list[str]:
        return [side for side, types in zip(self._scenario.sides, self._fielded, strict=True) if unit in types]

    def _army(self, side: str) -> Iterator[Variable]:
        spec, path = self._scenario.spec, ("sides", side, "army")
        if not (army := spec.sides[side].army):
            return  # its units are placed by hand
        written = value_at(self._scenario.data, path)
        own = written if isinstance(written, str) else dict(army)
        if others := [name for name, its in spec.armies.items() if name != own and any(its.values())]:
            meaning = "Which list the side fields. You can add others under Edit, in Armies"
            yield Variable(path, "Whole army", meaning, own, [own, *others], side=side)
        for unit in dict.fromkeys([*sorted(army, key=lambda unit: -army[unit]), *spec.units]):
            meaning = "How many of this unit the side has"
            yield Variable((*path, unit), f"Number of {unit}", meaning, army.get(unit, 0), is_number=True, side=side)

    def _part(
        self, title: str, found: Iterable[Setting], depth: int, side: str | None = None
    ) -> Iterator[tuple[str, Variable]]:
        """`depth` is the number of a path's keys that the title stands for."""
        for path, value, meaning in found:
            kind = type_at(type(self._scenario.spec), path)
            choices = get_args(kind) if get_origin(kind) is Literal else ()
            if kind is bool or (type(value) is bool and kind is None):
                choices = False, True
            is_number = not choices and (type(value) in (int, float) or (value is None and kind in (int, float)))
            if choices or is_number or isinstance(value, str):
                name = ": ".join(map(spoken, path[depth:]))
                yield (
                    title,
                    Variable(path, name[:1].upper() + name[1:], plain(meaning), value, choices, is_number, side),
                )


def _stepped(value: float, steps: int) -> Any:
    """A step is a sixth of the value. For a whole number it is whole too."""
    if isinstance(value, int):
        return value + steps * max(round(abs(value) / 6), 1)
    return int_if_whole(float(f"{value * (1 + steps / 6):.2g}"))
