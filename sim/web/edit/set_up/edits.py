"""The units of a set-up, and what each edit makes of the scenario's text. The game judges an edit before it is made."""

import itertools
import math
import re
import statistics
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from sim.engine.set_up_view import SetUpView
from sim.errors import InputError, KeyPath, dotted
from sim.loading.commented_copy import with_units_placed, without_units_placed
from sim.loading.key_paths import value_at
from sim.loading.scenario import Scenario
from sim.loading.set_syntax import int_if_whole
from sim.loading.setting_edits import with_setting
from sim.loading.toml_editing import with_value
from sim.scenes.scene import Piece
from sim.shapes import Point
from sim.web.checking import by_path
from sim.words import spoken

POSITION, FACING = "position", "facing"
_LATTICE, _MAX_TRIES = 14, 25  # of places for a new unit
_MAX_REASONS = 2

Edit = Callable[["SetUp", str], str]
UnitEdit = Callable[["SetUp", str, "Unit"], str]


@dataclass(frozen=True)
class Unit:
    side: str
    id: str
    type: str
    piece: Piece | None
    """None for one that is not on the field, such as a reserve."""
    side_key: str | None = None
    """The key of its side that holds its position, if it has no table of its own."""

    @property
    def key(self) -> str:
        return dotted((self.side, self.id))

    @property
    def name(self) -> str:
        return f"{spoken(self.side)} {spoken(self.id)}"

    @property
    def table(self) -> KeyPath:
        return "sides", self.side, "units", self.id

    def path_of(self, key: str) -> KeyPath:
        return ("sides", self.side, self.side_key) if self.side_key else (*self.table, key)


class SetUp:
    """Each edit takes the text that gave `scenario`, and gives a new text or raises `InputError`."""

    def __init__(self, scenario: Scenario, view: SetUpView) -> None:
        self.scenario, self.view = scenario, view
        self.units = {unit.key: unit for unit in self._units()}

    def _units(self) -> Iterator[Unit]:
        """Without those that the rules bring on themselves, such as paratroops."""
        fielded = list(self.scenario.spec.fielded())
        pieces = {(unit.side, unit.id): self.view.scene.piece(number) for number, unit in enumerate(fielded)}
        for index, (name, side) in enumerate(self.scenario.spec.sides.items()):
            for unit in fielded:
                side_key = self.view.side_keys.get(unit.id)
                if unit.side == index and unit.id not in side.units and (side_key or not unit.placed):
                    yield Unit(name, unit.id, unit.type, pieces[index, unit.id], side_key)
            for unit_id, placed in side.units.items():
                yield Unit(name, unit_id, placed.type, pieces.get((index, unit_id)))

    @cached_property
    def _values(self) -> dict[str, Any]:
        return _values_of(self.scenario)

    def unit(self, key: str) -> Unit:
        if key not in self.units:
            raise InputError("it is no longer in the scenario")
        return self.units[key]

    def value(self, unit: Unit, key: str) -> Any:
        """None for a unit of an army, which has no values of its own yet."""
        return value_at(self._values, unit.path_of(key))

    def deploys_itself(self, unit: Unit) -> bool:
        is_in_the_army = not unit.side_key and value_at(self._values, unit.table) is None
        return is_in_the_army or (unit.piece is not None and self.value(unit, POSITION) is None)

    @property
    def is_automatic(self) -> bool:
        """Whether any unit of the picture may stand elsewhere in another battle."""
        return any(unit.piece and self.deploys_itself(unit) for unit in self.units.values())

    @property
    def layouts(self) -> int:
        """Of the terrain."""
        path = self.view.layouts_at
        return int(value_at(self.scenario.spec.model_dump(include={path[0]}), path)) if path else 1

    def all_placed(self, text: str) -> str:
        return with_units_placed(text, self.scenario)[0]

    def deploying_itself(self, text: str, side: str) -> str:
        own = [unit for unit in self.units.values() if unit.side == side]
        for unit in own:
            if not unit.side_key and value_at(self._values, unit.table):
                self._require_written(unit)
        text, scenario = without_units_placed(text, self.scenario, side)
        for unit in own:
            text = _with(text, scenario, unit.path_of(POSITION), None) if unit.side_key else text
        return text

    def with_one_layout(self, text: str) -> str:
        return _with(text, self.scenario, self.view.layouts_at, 1) if self.view.layouts_at else text

    def with_value(self, text: str, unit: Unit, key: str, value: Any) -> str:
        """A unit that has a table but no position needs none for its other values, and a reserve must have none."""
        if key in (POSITION, FACING) or value_at(self._values, unit.table) is None:
            return _with(*self._ready(text, unit), unit.path_of(key), value)
        return _with(text, self.scenario, unit.path_of(key), value)

    def with_setting(self, text: str, path: KeyPath, value: Any) -> str:
        """None gives the default back."""
        if value is not None or value_at(self.scenario.data, path) is not None:
            self.scenario.varied([(path, value)])
        return with_setting(text, self.scenario, path, value)

    def put_at(self, text: str, unit: Unit, point: Point) -> str:
        return self.with_value(text, unit, POSITION, self.view.coordinates.position_at(point))

    def dragged(self, text: str, unit: Unit, by: Point) -> str:
        def moved(position: list[Any]) -> list[Any]:
            x, y = self.view.coordinates.point_of(position)
            return self.view.coordinates.position_at((x + by[0], y + by[1]))

        return self._moved(text, unit, moved)

    def stepped(self, text: str, unit: Unit, right: int, down: int) -> str:
        return self._moved(text, unit, lambda position: self.view.coordinates.beside(position, right, down))

    def turned(self, text: str, unit: Unit, degrees: float) -> str:
        """Until it is turned, a unit faces away from its side's edge."""
        facing = self.value(unit, FACING)
        facing = 180 * self.scenario.sides.index(unit.side) if facing is None else facing
        return self.with_value(text, unit, FACING, int_if_whole(round((facing + degrees) % 360, 6)))

    def without(self, text: str, unit: Unit) -> str:
        self._require_written(unit)
        return _with(*self._ready(text, unit), unit.table, None)

    def new_unit(self, side: str, kind: str) -> Unit:
        units = (Unit(side, f"{kind}_{number}", kind, None) for number in itertools.count(1))
        return next(unit for unit in units if unit.key not in self.units)

    def with_unit(self, text: str, unit: Unit) -> str:
        """At the free place nearest to the middle of its side that the game accepts."""
        refusals = Counter[str]()
        for point in itertools.islice(self._free_points(unit.side), _MAX_TRIES):
            keys = {"type": unit.type, POSITION: _tidy(self.view.coordinates.position_at(point))}
            try:
                return _with(text, self.scenario, unit.table, keys)
            except InputError as error:
                refusals[str(error)] += 1
        raise InputError(max(refusals, key=refusals.__getitem__, default="there is no room for another unit"))

    def in_words(self, refusal: InputError, edited: Unit | None) -> str:
        """The game's reasons, with units' names in place of their paths, and without the options of commands."""
        names = {dotted(unit.table): unit.name for unit in self.units.values()}
        paths = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
        files, reasons = [layer.source.label for layer in self.scenario.layers], []
        for line in re.sub(r"--placed:? |, or leave this option out", "", str(refusal)).splitlines():
            file = next((label for label in files if line.startswith(f"{label}: ")), self.scenario.label)
            path, text = next(iter(by_path(file, [line])), ((), line.removeprefix(f"{file}: ")))
            is_own = edited and (path[:4] == edited.table or path == edited.path_of(POSITION))
            about = [] if is_own else [key for key in path[:4] if key not in ("sides", "units", "army")]
            text = re.sub(paths, lambda found: names[found[0]], text) if names else text
            reasons.append(f"{spoken(' '.join(about))}: " * bool(about) + text.removesuffix("; move one of them"))
        return "; ".join(reasons[:_MAX_REASONS])

    def _free_points(self, side: str) -> list[Point]:
        scene = self.view.scene
        taken = [unit.piece for unit in self.units.values() if unit.piece]
        own = [unit.piece.centre for unit in self.units.values() if unit.piece and unit.side == side]
        middle = tuple(map(statistics.fmean, zip(*own, strict=True))) or (scene.width / 2, scene.height / 2)
        shares = [step / _LATTICE for step in range(1, _LATTICE)]
        points = [(across * scene.width, down * scene.height) for across in shares for down in shares]
        free = [at for at in points if all(math.dist(at, piece.centre) > 2.5 * piece.radius for piece in taken)]
        return sorted(free, key=lambda at: math.dist(at, middle))

    def _moved(self, text: str, unit: Unit, move: Callable[[list[Any]], list[Any]]) -> str:
        """A unit that ends where it began leaves the text as it was."""
        placed, scenario = self._ready(text, unit)
        if (position := value_at(_values_of(scenario), unit.path_of(POSITION))) is None:
            raise InputError("it is not on the field; tap a place for it, or type its position")
        return text if (new := move(position)) == position else _with(placed, scenario, unit.path_of(POSITION), new)

    def _ready(self, text: str, unit: Unit) -> tuple[str, Scenario]:
        return with_units_placed(text, self.scenario) if self.deploys_itself(unit) else (text, self.scenario)

    def _require_written(self, unit: Unit) -> None:
        """A file can change what an included one gives, but cannot take it away."""
        if any(value_at(layer.data, unit.table) for layer in self.scenario.layers[:-1]):
            raise InputError(f"{unit.name} is placed by a file that this one includes, so take it out there")


def _with(text: str, scenario: Scenario, path: KeyPath, value: Any) -> str:
    scenario.varied([(path, value := _tidy(value))])
    return with_value(text, path, value)


def _tidy(value: Any) -> Any:
    return list(map(int_if_whole, value)) if isinstance(value, list) else value


def _values_of(scenario: Scenario) -> dict[str, Any]:
    return scenario.spec.model_dump(mode="json", by_alias=True, include={"sides"})
