"""The types of a dice procedure's values: dice, expressions and lengths, each checked as it is read."""

import math
from dataclasses import dataclass, field
from typing import Annotated, Any

from pydantic import AfterValidator, Field, PlainSerializer, PlainValidator

from sim.combat.expressions import Expression, parse
from sim.dice.notation import Faces, faces_of
from sim.errors import brief, shown

MAX_LENGTH = 1_000_000


@dataclass(frozen=True)
class Die:
    faces: Faces
    source: Any = field(compare=False)

    def __str__(self) -> str:
        return f"d{self.source}" if isinstance(self.source, int) else shown(self.source).strip('"')


NO_DIE = Die((), None)


def _die(value: Any) -> Die:
    return value if isinstance(value, Die) else Die(faces_of(value), value)


def _user_value(value: object) -> object:
    """A value that the designer adds to a unit or a weapon, under a name of their own."""
    if not isinstance(value, bool | int | float | str) or (isinstance(value, float) and not math.isfinite(value)):
        raise ValueError(f"found {brief(value)}, but it must be a number, true, false or text")
    return value


def _with_dice(value: Any) -> Expression:
    return parse(_user_value(value))


def _without_dice(value: Any) -> Expression:
    if (expression := _with_dice(value)).has_dice:
        rolling = "attacks, damage, dice, times, each and the scores of a step with no die"
        raise ValueError(f"found dice in {brief(value)}, but only these can roll: {rolling}")
    return expression


def _amount(value: Any) -> Expression:
    if not isinstance(value, str) and (type(value) is not int or value < 0):
        raise ValueError(f'found {brief(value)}, but it must be a whole number from 0, or dice such as "d6"')
    return _with_dice(value)


_AS_WRITTEN = PlainSerializer(lambda value: value.source)
DieField = Annotated[Die, PlainValidator(_die), _AS_WRITTEN]
Formula = Annotated[Expression, PlainValidator(_without_dice), _AS_WRITTEN]
Amount = Annotated[Expression, PlainValidator(_amount), _AS_WRITTEN]
Score = Annotated[Expression, PlainValidator(_with_dice), _AS_WRITTEN]
UserValue = Annotated[Any, AfterValidator(_user_value)]
Length = Annotated[float, Field(ge=0, le=MAX_LENGTH)]

NO, YES, ZERO, ONE = parse(False), parse(True), parse(0), parse(1)
