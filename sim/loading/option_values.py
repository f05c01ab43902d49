"""Reading the numbers that commands take, whether typed as text or passed from Python."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal, InvalidOperation
from numbers import Number
from typing import TYPE_CHECKING, Any

from sim.errors import InputError, brief
from sim.loading.set_syntax import parse_value, plain

if TYPE_CHECKING:
    import pandas as pd
    from typing_extensions import TypeIs

MAX_TRIALS = 10**12
MAX_DAMAGE, MAX_ROLLOUTS = 1_000_000, 100_000
MAX_SEED = 2**63 - 1
MAX_JOBS = 4096
_SMALLEST, _TOO_LARGE = Decimal("0.000001"), 10**9


def found(value: Any) -> str:
    """What a message says was found: a plain value itself, and anything else by its type."""
    if is_frame(value) or not isinstance(value := plain(value), str | Number | Mapping | list | os.PathLike | None):
        return f"{'an' if (kind := type(value).__name__)[0].lower() in 'aeiou' else 'a'} {kind}"
    return " ".join(brief(value).splitlines())


def refusal(value: object, option: str, wanted: str) -> InputError:
    return InputError(f"{option}: found {found(value)}, but it must be {wanted}")


def is_frame(value: object) -> "TypeIs[pd.DataFrame]":
    """Without importing pandas, which is slow. A frame gives only its headings when it is taken as a list."""
    return hasattr(value, "columns")


def is_sequence(value: object) -> bool:
    """Whether it can stand for a list, as an array, a series or a generator can."""
    is_single = isinstance(value, str | bytes | Mapping) or is_frame(value) or getattr(value, "ndim", 1) == 0
    return isinstance(value, Iterable) and not is_single


def _decimal(value: object) -> Decimal | None:
    try:
        number = Decimal(str(value).strip())
    except InvalidOperation:
        return None
    return number if number.is_finite() else None


def whole(value: object, option: str, least: int, most: int) -> int:
    """`1e6` and `1_000_000` are whole numbers too."""
    number = _decimal(value)
    if number is None or not least <= number <= most or number != number.to_integral_value():
        raise refusal(value, option, f"a whole number from {least} to {most:,}")
    return int(number)


def share(value: object, option: str) -> float:
    """`0.001` or `0.1%`."""
    text = str(value).strip()
    number = _decimal(text.removesuffix("%"))
    if number is not None and abs(number) < 1000 and text.endswith("%"):
        number /= 100
    if number is None or not 0 < float(number) < 1:
        raise refusal(value, option, "between 0 and 1, such as 0.001 or 0.1%")
    return float(number)


def length(value: object, option: str) -> float:
    number = _decimal(value)
    if number is None or number < 0:
        raise refusal(value, option, "a number from 0")
    if number >= _TOO_LARGE:
        raise refusal(value, option, f"below {_TOO_LARGE:,}")
    return float(number)


def attack_range(value: object, option: str) -> float:
    return 0.0 if isinstance(value, str) and value.casefold() == "melee" else length(value, option)


def positive(value: object, option: str) -> float:
    number = _decimal(value)
    if number is None or number <= 0:
        raise refusal(value, option, "a number above 0")
    if number < _SMALLEST:
        raise refusal(value, option, f"at least {_SMALLEST}")
    return length(value, option)


def shard(value: object, option: str = "--shard") -> tuple[int, int]:
    """`I/N`, or a pair."""
    text = "/".join(map(str, value)) if isinstance(value := plain(value), list) else str(value)
    match = re.fullmatch(r"\s*([0-9]{1,9})\s*/\s*([0-9]{1,9})\s*", text)
    if not match or not int(match[1]) < int(match[2]) <= 1_000_000:
        raise InputError(f"{option}: found {found(value)}, but it takes I/N with I from 0 to N - 1, such as 0/8")
    return int(match[1]), int(match[2])


def keywords(given: Mapping[str, Any] | Sequence[str], option: str) -> dict[str, Any]:
    """A mapping, or texts of the form KEY=VALUE. A key that is repeated gets a list of all its values."""
    if isinstance(given, Mapping):
        return dict(plain(given))
    pairs: dict[str, Any] = {}
    for text in as_list(given):
        key, _, value = str(text).partition("=")
        if not key.strip() or not value.strip():
            raise InputError(f"{option}: found {found(text)}, but it takes KEY=VALUE")
        key, read = key.strip(), parse_value(value, option)
        pairs[key] = [*as_list(pairs[key]), *as_list(read)] if key in pairs else read
    return pairs


def as_list(value: Any) -> list[Any]:
    """One value, several or none."""
    return list(value) if is_sequence(value) else [] if value is None else [value]
