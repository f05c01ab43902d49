"""A cache for what is worked out from a scenario's tables, which its variants share as the very same objects."""

import functools
from collections.abc import Callable
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])

_MAX_RESULTS = 1024


def by_identity(function: F) -> F:
    """As `functools.cache`, but arguments count as equal only if they are identical. Hashing a model is slow."""
    results: dict[tuple[int, ...], tuple[Any, Any]] = {}

    @functools.wraps(function)
    def cached(*arguments: Any) -> Any:
        if (known := results.get(key := tuple(map(id, arguments)))) is None:
            if len(results) >= _MAX_RESULTS:
                results.clear()
            known = results[key] = function(*arguments), arguments  # holding these keeps their ids their own
        return known[0]

    return cast(F, cached)
