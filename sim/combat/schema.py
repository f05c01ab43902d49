"""The part of a scenario file that describes units, weapons and dice. A game subclasses `Rules` and `Spec`."""

import math
from typing import Any, ClassVar, Literal, Self, cast

from pydantic import (
    ConfigDict,
    Field,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)

from sim.combat.expressions import Expression
from sim.combat.field_types import NO, NO_DIE, ONE, YES, ZERO, Amount, DieField, Formula, Length, Score, UserValue
from sim.engine import scenario as engine
from sim.engine.scenario import Model
from sim.errors import KeyPath, brief

MAX_MODELS = 200
MAX_WOUNDS = 100
MAX_WEAPONS = 16
MAX_STEPS = 32
MAX_SCORES = 16
MAX_DAMAGE_LINES = 8


def _unset(value: Any) -> bool:
    """Such keys are left out of stored scenarios, so that a scenario that does not use them keeps its fingerprint."""
    return not value


class RollTest(Model):
    """A roll against a number."""

    die: DieField = Field(description='Its sides, a sum such as "2d6", or a list of faces')
    at_least: Formula | None = Field(default=None, description="The roll passes at or above this")
    at_most: Formula | None = Field(default=None, description="The roll passes at or below this")

    @model_validator(mode="after")
    def _has_one_threshold(self) -> Self:
        if (self.at_least and self.at_most) or (self._needs_threshold and not self.has_threshold):
            raise ValueError("needs either at_least or at_most, and not both")
        return self

    @property
    def _needs_threshold(self) -> bool:
        return True

    @property
    def has_threshold(self) -> bool:
        return bool(self.at_least or self.at_most)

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
    dice: Amount | None = Field(default=None, exclude_if=_unset, description="How many dice it rolls")
    reroll: Formula | None = Field(default=None, exclude_if=_unset, description="Roll again if this is true of `face`")
    score: dict[str, Score] = Field(
        default_factory=dict, exclude_if=_unset, max_length=MAX_SCORES, description="A count, summed over the dice"
    )
    reported: bool = Field(default=True, exclude_if=bool, description="If false, odds do not explain the step")

    @model_validator(mode="before")
    @classmethod
    def _may_lack_a_die(cls, data: Any) -> Any:
        """A step that only names numbers rolls nothing."""
        only_scores = _table(data, "score") and data.get("die") is None
        return data | {"die": NO_DIE} if only_scores else data

    @property
    def _needs_threshold(self) -> bool:
        return not self.score

    def formulas(self) -> dict[str, Expression]:
        """By their keys, with the scores as "score.NAME"."""
        own = {key: value for key, value in self.__dict__.items() if isinstance(value, Expression)}
        return own | {f"score.{name}": formula for name, formula in self.score.items()}

    def __hash__(self) -> int:
        return hash((self.name, *self.formulas().items()))


class DamageLine(Model):
    """One kind of damage that an attack deals."""

    name: str | None = Field(default=None, min_length=1, description="What --set calls it; by default its place")
    times: Amount | None = Field(default=None, description="How often; by default for each die that got through")
    each: Amount | None = Field(default=None, description="The damage, rolled each time; by default the weapon's")
    spill: bool | None = Field(default=None, description="Whether spare damage passes on; by default as rules.spill")
    reported: bool = Field(default=True, description="If false, as for a rout, odds leave it out of the damage")


class WeaponUse(Model):
    """These read only a unit and one of its weapons."""

    choice: Formula = Field(default_factory=lambda: NO, description="The choice that a weapon belongs to, or false")
    choices: Formula = Field(default_factory=lambda: ONE, description="How many of its choices a model uses")
    first: Formula = Field(default_factory=lambda: NO, description="Whether a weapon strikes before the others")


class UnitWarning(Model):
    """A doubt about how a unit is written."""

    name: str = Field(min_length=1, description="What --set calls it")
    when: Formula = Field(description="A unit gets the warning if this is true of it, with any of its weapons")
    unless: Formula = Field(default_factory=lambda: NO, description="But not if this is, with any of its weapons")
    message: str = Field(min_length=1, description="What follows the unit's name")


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
        elif Unit.model_validate({"models": MAX_MODELS, "wounds": MAX_WOUNDS} | values).base is not None:
            raise ValueError("base cannot be a default; give it to each variant")
        return values


class Rules(engine.Rules):
    spill: bool = Field(default=True, description="Whether spare damage passes to the next model")
    conditions: list[str] = Field(default_factory=list, description="The conditions that expressions may read")
    defaults: Defaults = Field(default_factory=Defaults)
    attack: list[Step] = Field(default_factory=list, max_length=MAX_STEPS)
    morale: Morale | None = None
    pool: Literal["attack", "weapon", "unit"] = Field(
        default="attack", exclude_if=lambda pool: pool == "attack", description="What goes through the steps together"
    )
    attacks: Amount | None = Field(
        default=None, exclude_if=_unset, description="The attacks of each model with a weapon; by default the weapon's"
    )
    damage: list[DamageLine] = Field(default_factory=list, exclude_if=_unset, max_length=MAX_DAMAGE_LINES)
    left_out: list[str] = Field(default_factory=list, exclude_if=_unset, description="Stats that need no warning")
    weapon_use: WeaponUse | None = Field(default=None, exclude_if=_unset)
    unit_warnings: list[UnitWarning] = Field(default_factory=list, exclude_if=_unset)

    def unit_formulas(self) -> dict[KeyPath, Expression]:
        """Those that read only a unit and one of its weapons, by their places in the file."""
        owners: dict[KeyPath, Any] = {("unit_warnings", each.name): each for each in self.unit_warnings}
        owners["weapon_use",] = self.weapon_use or ()
        found = ((("rules", *path, key), value) for path, owner in owners.items() for key, value in owner)
        return {path: value for path, value in found if isinstance(value, Expression)}


class Weapon(Model):
    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, UserValue] = Field(init=False)

    attacks: Amount = Field(default_factory=lambda: ONE, description="Dice for each model that carries it")
    damage: Amount = Field(default_factory=lambda: ONE, description="Damage for each success")
    range: Length | None = Field(default=None, description="How far it reaches; 0 is melee, and none is unlimited")
    min_range: Length = Field(default=0, description="It cannot be used closer than this")
    count: int | None = Field(default=None, ge=0, le=MAX_MODELS, description="How many models carry it; by default all")
    lost_before: int = Field(
        default=0, ge=0, le=MAX_MODELS, exclude_if=_unset, description="How many models outlast those that carry it"
    )
    group: str | int | None = Field(default=None, description="Only the best weapon of a group is used")
    notes: str | None = Field(default=None, description="Free text, which is ignored")

    def carriers(self, models: int) -> int:
        """In a unit at its full strength."""
        return max(models - self.lost_before, 0) if self.count is None else self.count


class Unit(engine.Unit):
    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, UserValue] = Field(init=False)

    models: int = Field(ge=1, le=MAX_MODELS, description="Models in the unit")
    wounds: int = Field(default=1, ge=1, le=MAX_WOUNDS, description="Damage that it takes to remove one model")
    move: Length = Field(default=0, description="How far it moves in a turn")
    weapons: dict[str, Weapon] = Field(default_factory=dict, max_length=MAX_WEAPONS)

    @model_validator(mode="after")
    def _starts_alive(self) -> Self:
        taken, most = self.__pydantic_extra__.get("damage_taken", 0), self.models * self.wounds - 1
        if type(taken) is not int or not 0 <= taken <= most:
            raise ValueError(f"has damage_taken = {brief(taken)}, but it must be a whole number from 0 to {most:,}")
        return self


class Spec(engine.Spec):
    rules: Rules = Field(default_factory=Rules)
    units: dict[str, Unit] = Field(default_factory=dict)

    game_conditions: ClassVar[tuple[str, ...]] = ()
    """Conditions that the game itself sets, which need not be declared."""
    morale_names: ClassVar[tuple[str, ...]] = ("lost",)
    """What the morale test may read, besides the unit's values."""

    def names_read_by_game(self) -> frozenset[str]:
        """By the game's own rules, outside the attack and the morale roll."""
        return frozenset()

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

    def wounds_at_start(self, unit: engine.Fielded) -> int:
        """What its `models_left` or its `damage_taken` leave it, whichever is less."""
        profile = self.units[unit.type]
        models = (unit.placed and unit.placed.models_left) or profile.models
        if taken := profile.__pydantic_extra__.get("damage_taken"):
            return min(models * profile.wounds, profile.models * profile.wounds - cast(int, taken))
        return models * profile.wounds

    def models_at_start(self, unit: engine.Fielded) -> int:
        return math.ceil(self.wounds_at_start(unit) / self.units[unit.type].wounds)


def _table(data: Any, key: str) -> dict[str, Any]:
    table = data.get(key) if isinstance(data, dict) else None
    return table if isinstance(table, dict) else {}
