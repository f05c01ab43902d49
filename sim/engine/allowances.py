"""The values of `[lists]`: a number of units, such as "1..2", or a share of points, such as "0..35%"."""

import functools
import math
import re
from typing import Annotated, Any, NamedTuple

from pydantic import BeforeValidator

from sim.errors import brief

_NUMBER = r"[0-9]{1,9}(?:\.[0-9]{1,9})?"
_RANGE = re.compile(rf"(?:(?P<least>{_NUMBER}) ?%?)? ?(?P<to>\.\.|(?<=.)[-\u2013](?=.)|\+$)? ?(?P<most>{_NUMBER})? ?%?")


class Allowance(NamedTuple):
    least: float
    most: float  # infinite if there is no limit
    is_share: bool  # whether they are fractions of the army's points, and not numbers of units


@functools.lru_cache(maxsize=256, typed=True)
def allowance_of(written: int | str) -> Allowance:
    text = str(written).strip()
    match, is_share = _RANGE.fullmatch(text), "%" in text
    if not match or not (match["least"] or match["most"]) or (match["most"] and not match["to"]):
        raise _unreadable(written)
    least = float(match["least"] or 0)
    most = float(match["most"] or math.inf) if match["to"] else least
    bounds, found = [bound for bound in (least, most) if bound < math.inf], f"found {brief(written)}, but"
    if least > most:
        raise ValueError(f"{found} the lower number must come first")
    if not is_share:
        if not all(bound.is_integer() for bound in bounds):
            raise ValueError(f"{found} a number of units must be whole; for a share of points, add %")
        return Allowance(least, most, False)
    if max(bounds) > 100:
        raise ValueError(f"{found} a share cannot be above 100%")
    if 0 < least == most < 100:
        raise ValueError(f'{found} a share needs a range: "0..{most:g}%" for at most, or "{least:g}%.." for at least')
    return Allowance(least / 100, most / 100, most > 0)


def _unreadable(written: object) -> ValueError:
    wanted = 'a number of units, such as 2, "1..2" or "1..", or a share of points, such as "0..35%"'
    return ValueError(f"found {brief(written)}, but it must be {wanted}")


def _checked(written: Any) -> Any:
    if type(written) not in (int, str):
        raise _unreadable(written)
    allowance_of(written)
    return written


WrittenAllowance = Annotated[int | str, BeforeValidator(_checked)]
