"""The outline that every game's scenario file shares. A game subclasses these models."""

import functools
import itertools
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Annotated, Any, Literal, NamedTuple, Self, cast, get_args

from pydantic import BaseModel, ConfigDict, Field, ValidationInfo, model_validator

from sim.engine.allowances import WrittenAllowance
from sim.errors import KeyPath

FORMAT = 1
MAX_TURNS = 200
MAX_UNITS = 64
MOST_TURNS, MOST_UNITS = MAX_TURNS, MAX_UNITS  # this module is public, so plug-in games may use these names
DRAW = "draw"

Player = Literal["heuristic", "random", "search"]
PLAYERS: tuple[Player, ...] = get_args(Player)

Army = dict[str, Annotated[int, Field(ge=0, le=MAX_UNITS)]]


Memo = dict[tuple[type, int], tuple[Any, "Model"]]
_MAX_REMEMBERED = 1000


class Model(BaseModel):
    """A table of a scenario file. Unknown keys are errors, and nothing is converted silently."""

    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, allow_inf_nan=False, defer_build=True)

    @model_validator(mode="wrap")
    @classmethod
    def _reuse(cls, data: Any, validate: Callable[[Any], Self], info: ValidationInfo) -> Self:
        """The variants of a scenario share most of its tables. Given a `Memo` as context, each is checked once."""
        memo: Memo | None = info.context
        if memo is None:
            return validate(data)
        if (known := memo.get((cls, id(data)))) is None:
            if len(memo) > _MAX_REMEMBERED:
                memo.clear()
            known = memo[cls, id(data)] = data, validate(data)  # holding the table keeps its id its own
        return cast(Self, known[1])


class Rules(Model):
    turns: int = Field(default=6, ge=1, le=MAX_TURNS, description="The last turn of a battle")
    start_turn: int = Field(default=1, ge=1, le=MAX_TURNS, description="The first turn, to start in mid-game")


class Unit(Model):
    base: str | None = Field(default=None, description="A unit from which this one takes the values that it lacks")
    points: float | None = Field(default=None, ge=0, le=1e9, description="What one such unit costs")
    faction: str | None = Field(default=None, description="The faction that may field it")
    limit: int | None = Field(default=None, ge=0, description="The most copies that a generated army may hold")
    notes: str | None = Field(default=None, description="Free text, which is ignored")


class PlacedUnit(Model):
    type: str = Field(description="Which of the scenario's units it is")
    models_left: int | None = Field(default=None, ge=1, description="Its models at the start; by default all")


class Tactics(Model):
    """How the heuristic player plays. A game adds the fields."""


class DeploymentTactics(Tactics):
    """The tactics of a game whose player sets up its own army."""

    deployment: Literal["best", "listed"] = Field(
        default="best", description="How the army sets up: by its units' roles and the terrain, or in the order listed"
    )


class Side(Model):
    army: Army = Field(default_factory=dict, description="How many of this unit the side has")
    player: Player = Field(default="heuristic", description="Who makes the side's decisions")
    effort: float = Field(
        default=1.0, gt=0, le=1000, description="How hard `search` thinks: 2 plays twice the rollouts"
    )
    tactics: Tactics = Field(default_factory=Tactics)
    units: Mapping[str, PlacedUnit] = {}

    def _in_order(self, army: Army) -> Iterable[tuple[str, int]]:
        chooses_places = _has_deployment(type(self.tactics)) and cast(Any, self.tactics).deployment == "best"
        return sorted(army.items()) if chooses_places else army.items()

    @property
    def search_effort(self) -> float:
        """1 in a game from outside whose sides have an `effort` with a meaning of their own."""
        return 1.0 if _redefines(type(self), Side, "effort") else self.effort


@functools.cache  # pydantic makes `isinstance` slow
def _has_deployment(tactics: type[Tactics]) -> bool:
    return issubclass(tactics, DeploymentTactics)


@functools.cache
def _redefines(model: type[Model], outline: type[Model], key: str) -> bool:
    return model.model_fields[key].description != outline.model_fields[key].description


class Fielded(NamedTuple):
    """A unit as it takes the field. `placed` is None for one that came from the side's army."""

    side: int
    id: str
    type: str
    placed: PlacedUnit | None

    @classmethod
    def from_roster(cls, name: str) -> "Fielded":
        """A fresh unit that belongs to no side, as `sim odds` takes one."""
        return cls(-1, name, name, None)

    @property
    def is_in_battle(self) -> bool:
        return self.side >= 0


@functools.lru_cache(maxsize=16_384)
def fielded_copies(side: int, kind: str, count: int, taken: frozenset[str]) -> tuple[Fielded, ...]:
    """The units of one kind in an army, numbered from 1 but for the ids that are `taken`."""
    ids = (name for number in itertools.count(1) if (name := f"{kind}_{number}") not in taken)
    return tuple(Fielded(side, name, kind, None) for name in itertools.islice(ids, count))


class Spec(Model):
    """A whole scenario, with named armies and variants already written out in full."""

    format: Literal[1] = Field(description="The version of the file format")
    game: str = Field(description="The game whose rules apply")
    name: str = Field(default="", description="The title of reports")
    description: str = Field(default="", description="What the scenario is about, in a line")
    roster: str | None = Field(default=None, exclude=True, description="A sheet of units: CSV, xlsx, ods or xls")
    rules: Rules = Field(default_factory=Rules)
    units: Mapping[str, Unit] = {}
    armies: dict[str, Army] = Field(default_factory=dict, description="How many of this unit the named army has")
    sides: Mapping[str, Side]
    lists: dict[str, WrittenAllowance] = Field(
        default_factory=dict,
        exclude_if=operator.not_,
        description='The units with this keyword that an army may hold: a number, as "1..2", or a share, as "0..35%"',
    )

    @property
    def army_lists(self) -> Mapping[str, int | str]:
        """`lists`, but empty in a game from outside that gives that key a meaning of its own."""
        return {} if _redefines(type(self), Spec, "lists") else self.lists

    @property
    def side_names(self) -> tuple[str, str]:
        first, second = self.sides
        return first, second

    def fielded(self) -> Iterator[Fielded]:
        """Every unit in the battle, in the file's order: a side's army, then the units placed by hand.

        An army whose player chooses its places is sorted by name, so that the order of its keys means nothing.
        """
        for index, side in enumerate(self.sides.values()):
            taken = frozenset(side.units)
            for kind, count in side._in_order(side.army):
                yield from fielded_copies(index, kind, count, taken)
            for name, placed in side.units.items():
                yield Fielded(index, name, placed.type, placed)

    def full_strength(self, kind: str) -> int | None:
        """The models of a fresh unit of this type, if the game says."""
        models = getattr(self.units[kind], "models", None)
        return models if type(models) is int else None

    def path_of(self, unit: Fielded) -> KeyPath:
        """Where in the file a unit was fielded."""
        place = ("units", unit.id) if unit.placed else ("army", unit.type)
        return "sides", self.side_names[unit.side], *place
