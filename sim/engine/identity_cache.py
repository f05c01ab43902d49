"""Caches for what is worked out from a scenario's tables, which its variants share as the very same objects."""

import functools
import operator
from collections.abc import Callable
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])

_MAX_RESULTS = 1024


def by_identity(function: F) -> F:
    """As `functools.cache`, but arguments count as equal only if they are identical. Hashing a model is slow."""
    return _cached(function, lambda arguments: arguments)


def by_tables(*fields: str) -> Callable[[F], F]:
    """`by_identity`, for a function whose first argument is a scenario, of which it reads only these fields."""
    tables_of = operator.attrgetter("game", *fields)  # with one name, it would not give a tuple
    return lambda function: _cached(function, lambda arguments: tables_of(arguments[0])[1:] + arguments[1:])


def _cached(function: F, inputs_of: Callable[[tuple[Any, ...]], tuple[Any, ...]]) -> F:
    results: dict[tuple[int, ...], tuple[Any, Any]] = {}

    @functools.wraps(function)
    def cached(*arguments: Any) -> Any:
        inputs = inputs_of(arguments)
        if (known := results.get(key := tuple(map(id, inputs)))) is None:
            if len(results) >= _MAX_RESULTS:
                results.clear()
            known = results[key] = function(*arguments), inputs  # holding these keeps their ids their own
        return known[0]

    return cast(F, cached)
