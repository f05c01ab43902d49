"""The part of a scenario file that describes units, weapons and dice. A game subclasses `Rules` and `Spec`."""

import math
from dataclasses import dataclass, field
from typing import Annotated, Any, Self, cast

from pydantic import (
    AfterValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    PlainValidator,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)

from sim.combat.expressions import Expression, parse
from sim.dice.notation import Faces, faces_of
from sim.engine import scenario as engine
from sim.engine.scenario import Model
from sim.errors import brief, shown

MAX_MODELS = 200
MAX_WOUNDS = 100
MAX_WEAPONS = 16
MAX_STEPS = 32
MAX_LENGTH = 1_000_000


@dataclass(frozen=True)
class Die:
    faces: Faces
    source: Any = field(compare=False)

    def __str__(self) -> str:
        return f"d{self.source}" if isinstance(self.source, int) else shown(self.source).strip('"')


def _user_value(value: object) -> object:
    """A value that the designer adds to a unit or a weapon, under a name of their own."""
    if not isinstance(value, bool | int | float | str) or (isinstance(value, float) and not math.isfinite(value)):
        raise ValueError(f"found {brief(value)}, but it must be a number, true, false or text")
    return value


def _with_dice(value: Any) -> Expression:
    return parse(_user_value(value))


def _without_dice(value: Any) -> Expression:
    if (expression := _with_dice(value)).has_dice:
        raise ValueError(f"found dice in {brief(value)}, but only a weapon's attacks and damage can roll")
    return expression


def _amount(value: Any) -> Expression:
    if not isinstance(value, str) and (type(value) is not int or value < 0):
        raise ValueError(f'found {brief(value)}, but it must be a whole number from 0, or dice such as "d6"')
    return _with_dice(value)


_AS_WRITTEN = PlainSerializer(lambda value: value.source)
DieField = Annotated[Die, PlainValidator(lambda value: Die(faces_of(value), value)), _AS_WRITTEN]
Formula = Annotated[Expression, PlainValidator(_without_dice), _AS_WRITTEN]
Amount = Annotated[Expression, PlainValidator(_amount), _AS_WRITTEN]
UserValue = Annotated[Any, AfterValidator(_user_value)]
Length = Annotated[float, Field(ge=0, le=MAX_LENGTH)]

NO, YES, ZERO, ONE = parse(False), parse(True), parse(0), parse(1)


class RollTest(Model):
    """A roll against a number."""

    die: DieField = Field(description='Its sides, a sum such as "2d6", or a list of faces')
    at_least: Formula | None = Field(default=None, description="The roll passes at or above this")
    at_most: Formula | None = Field(default=None, description="The roll passes at or below this")

    @model_validator(mode="after")
    def _has_one_threshold(self) -> Self:
        if (self.at_least is None) == (self.at_most is None):
            raise ValueError("needs either at_least or at_most, and not both")
        return self

    @property
    def threshold_key(self) -> str:
        return "at_most" if self.at_least is None else "at_least"

    @property
    def threshold(self) -> Expression:
        return cast(Expression, self.at_least or self.at_most)


class Step(RollTest):
    """One roll of an attack, such as to hit or to save."""

    name: str = Field(min_length=1, description="What logs and --set call the step")
    save: bool = Field(default=False, description="If true, a pass stops the attack and a failure lets it on")
    when: Formula = Field(default_factory=lambda: YES, description="If false, the step is not rolled")
    always_pass: Formula = Field(default_factory=lambda: NO, description="A face that always passes")
    always_fail: Formula = Field(default_factory=lambda: NO, description="A face that always fails")
    reroll_failed: Formula = Field(default_factory=lambda: NO, description="Roll again if it did not pass")
    reroll_face: Formula = Field(default_factory=lambda: NO, description="Roll again if it failed on this face")
    critical: Formula = Field(default_factory=lambda: NO, description="This face or better is a critical pass")
    critical_extra: Formula = Field(default_factory=lambda: ZERO, description="Successes that a critical adds")
    critical_skips: Formula = Field(default_factory=lambda: ZERO, description="Steps that a critical skips")
    per_damage: bool = Field(default=False, description="If true, it is rolled for each point of damage")

    def formulas(self) -> dict[str, Expression]:
        return {key: value for key, value in self.__dict__.items() if isinstance(value, Expression)}


class Morale(RollTest):
    below: float = Field(default=0.5, ge=0, le=1, description="A unit tests when under this share of its models")


class Defaults(Model):
    unit: dict[str, UserValue] = Field(default_factory=dict, description="The value for units that lack their own")
    weapon: dict[str, UserValue] = Field(default_factory=dict, description="The value for weapons that lack their own")

    @field_validator("unit", "weapon")
    @classmethod
    def _are_valid_values(cls, values: dict[str, Any], info: ValidationInfo) -> dict[str, Any]:
        if info.field_name == "weapon":
            Weapon.model_validate(values)
        elif Unit.model_validate({"models": 1} | values).base is not None:
            raise ValueError("base cannot be a default; give it to each variant")
        return values


class Rules(engine.Rules):
    spill: bool = Field(default=True, description="Whether spare damage passes to the next model")
    conditions: list[str] = Field(default_factory=list, description="The conditions that expressions may read")
    defaults: Defaults = Field(default_factory=Defaults)
    attack: list[Step] = Field(default_factory=list, max_length=MAX_STEPS)
    morale: Morale | None = None


class Weapon(Model):
    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, UserValue] = Field(init=False)

    attacks: Amount = Field(default_factory=lambda: ONE, description="Dice for each model that carries it")
    damage: Amount = Field(default_factory=lambda: ONE, description="Damage for each success")
    range: Length | None = Field(default=None, description="How far it reaches; 0 is melee, and none is unlimited")
    min_range: Length = Field(default=0, description="It cannot be used closer than this")
    count: int | None = Field(default=None, ge=0, le=MAX_MODELS, description="How many models carry it; by default all")
    group: str | int | None = Field(default=None, description="Only the best weapon of a group is used")
    notes: str | None = Field(default=None, description="Free text, which is ignored")


class Unit(engine.Unit):
    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, UserValue] = Field(init=False)

    models: int = Field(ge=1, le=MAX_MODELS, description="Models in the unit")
    wounds: int = Field(default=1, ge=1, le=MAX_WOUNDS, description="Damage that it takes to remove one model")
    move: Length = Field(default=0, description="How far it moves in a turn")
    weapons: dict[str, Weapon] = Field(default_factory=dict, max_length=MAX_WEAPONS)


class Spec(engine.Spec):
    rules: Rules = Field(default_factory=Rules)
    units: dict[str, Unit] = Field(default_factory=dict)

    @model_validator(mode="before")
    @classmethod
    def _fill_in_defaults(cls, data: Any) -> Any:
        """Give units and weapons what they lack from `rules.defaults`. Bad tables are left to be reported."""
        defaults = _table(_table(data, "rules"), "defaults")
        if not defaults or not (units := _table(data, "units")):
            return data

        try:
            Defaults.model_validate(defaults)
        except ValidationError as error:  # said once, at the default, and not again for each unit
            bad = {fault["loc"] for fault in error.errors()}
            defaults = {
                kind: {key: value for key, value in _table(defaults, kind).items() if (kind, key) not in bad}
                for kind in defaults
            }

        def filled(item: Any, kind: str) -> Any:
            if not isinstance(item, dict):
                return item
            item = item | {key: value for key, value in _table(defaults, kind).items() if key not in item}
            if weapons := _table(item, "weapons"):
                item["weapons"] = {name: filled(weapon, "weapon") for name, weapon in weapons.items()}
            return item

        return data | {"units": {name: filled(unit, "unit") for name, unit in units.items()}}

    def models_at_start(self, unit: engine.Fielded) -> int:
        return (unit.placed and unit.placed.models_left) or self.units[unit.type].models


def _table(data: Any, key: str) -> dict[str, Any]:
    table = data.get(key) if isinstance(data, dict) else None
    return table if isinstance(table, dict) else {}
