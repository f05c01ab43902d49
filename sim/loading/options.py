"""Reading the numbers that commands take, whether typed as text or passed from Python."""

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal, InvalidOperation
from typing import Any

from sim.errors import InputError, brief
from sim.loading.overrides import parse_value

MOST_TRIALS = 10**12
MOST_SEED = 2**63 - 1
MOST_JOBS = 4096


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
        raise InputError(f"{option}: found {brief(value)}, but it must be a whole number from {least} to {most:,}")
    return int(number)


def share(value: object, option: str) -> float:
    """`0.001` or `0.1%`."""
    text = str(value).strip()
    number = _decimal(text.removesuffix("%"))
    if number is not None and abs(number) < 1000 and text.endswith("%"):
        number /= 100
    if number is None or not 0 < number < 1:
        raise InputError(f"{option}: found {brief(value)}, but it must be between 0 and 1, such as 0.001 or 0.1%")
    return float(number)


def length(value: object, option: str) -> float:
    number = _decimal(value)
    if number is None or not 0 <= number < 10**9:
        raise InputError(f"{option}: found {brief(value)}, but it must be a number from 0")
    return float(number)


def positive(value: object, option: str) -> float:
    number = _decimal(value)
    if number is None or not 1e-6 <= number < 10**9:
        raise InputError(f"{option}: found {brief(value)}, but it must be a number above 0")
    return float(number)


def shard(value: object) -> tuple[int, int]:
    """`I/N`, or a pair."""
    text = "/".join(map(str, value)) if isinstance(value, tuple | list) else str(value)
    match = re.fullmatch(r"\s*([0-9]{1,9})\s*/\s*([0-9]{1,9})\s*", text)
    if not match or not int(match[1]) < int(match[2]) <= 1_000_000:
        raise InputError(f"--shard: found {brief(text)}, but it takes I/N with I from 0 to N - 1, such as 0/8")
    return int(match[1]), int(match[2])


def keywords(given: Mapping[str, Any] | Sequence[str], option: str) -> dict[str, Any]:
    """A mapping, or texts of the form KEY=VALUE. A key that is repeated gets a list of all its values."""
    if isinstance(given, Mapping):
        return dict(given)
    found: dict[str, Any] = {}
    for text in [given] if isinstance(given, str) else given:
        key, _, value = str(text).partition("=")
        if not key.strip() or not value.strip():
            raise InputError(f"{option}: found {brief(text)}, but it takes KEY=VALUE")
        key, read = key.strip(), parse_value(value, option)
        found[key] = [*as_list(found[key]), *as_list(read)] if key in found else read
    return found


def as_list(value: Any) -> list[Any]:
    """One value, several or none."""
    return list(value) if isinstance(value, list | tuple) else [] if value is None else [value]
