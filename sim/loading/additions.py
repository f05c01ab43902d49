"""A variant's values of the form `{ add = 10 }`, which follow its base's when `--set` or a sweep changes those."""

from typing import Any

from sim.engine.game import Data
from sim.loading.key_paths import table

ADD = "add"


def is_addition(value: Any) -> bool:
    return isinstance(value, dict) and len(value) == 1 and type(value.get(ADD)) in (int, float)


def with_sums(own: Data, base: Data) -> Data:
    """An addition to points that the base lacks gives none. Any other with nothing to add to is left to be refused."""
    sums: Data = {}
    for key, value in own.items():
        if not isinstance(value, dict):
            continue
        if not is_addition(value):
            if (inherited := table(base, key)) and (inner := with_sums(value, inherited)) is not value:
                sums[key] = inner
        elif type(base.get(key)) in (int, float):
            sums[key] = round(base[key] + value[ADD], 9)
        elif key == "points" and base.get(key) is None:
            sums[key] = None
    return type(own)(own | sums) if sums else own
