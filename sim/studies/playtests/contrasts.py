"""The ways in which a log can differ from the model: by side, for the favourite, by faction and by unit."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from sim.engine.scenario import Spec
from sim.loading.army_lists import army_of
from sim.studies.playtests.findings import Kind
from sim.studies.stats.intervals import Floats

_SHARE_OF_LEVEL: dict[Kind, float] = {"side": 0.3, "favourite": 0.1, "faction": 0.3, "unit": 0.3}
_CLEAR_FAVOURITE = 0.05


class Contrast(NamedTuple):
    kind: Kind
    name: str
    signs: Floats  # for each game: 1 if it picks the first side, -1 if the second, and 0 if neither
    same_games: list[str]


def contrasts_of(specs: Sequence[Spec], predicted: Floats, side: int) -> list[Contrast]:
    """The reported side comes first. One that repeats an earlier one, or is just its opposite, is only named in it."""
    kept: dict[bytes, Contrast] = {}
    for kind, name, signs in _every_contrast(specs, predicted, side):
        if signs.any():
            pattern = (signs * signs[signs != 0][0]).astype(np.int8).tobytes()
            if pattern not in kept:
                kept[pattern] = Contrast(kind, name, signs, [])
            elif kind != "favourite":
                kept[pattern].same_games.append(name)
    return list(kept.values())


def weights_of(contrasts: Sequence[Contrast]) -> Floats:
    """A long roster must not drown out the side and the factions, so each kind has its own share of the level."""
    counts = Counter(contrast.kind for contrast in contrasts)
    return np.array([_SHARE_OF_LEVEL[contrast.kind] / counts[contrast.kind] for contrast in contrasts])


def _every_contrast(specs: Sequence[Spec], predicted: Floats, side: int) -> Iterator[tuple[Kind, str, Floats]]:
    yield "side", specs[0].side_names[side], np.full(len(specs), 1.0 - 2 * side)
    units = [[army_of(spec, each) for each in range(2)] for spec in specs]
    factions = [[_factions(spec, army) for army in armies] for spec, armies in zip(specs, units, strict=True)]
    yield from _held_by_one_side("faction", factions)
    yield "favourite", "favourite", np.sign(predicted - 0.5) * (np.abs(predicted - 0.5) >= _CLEAR_FAVOURITE)
    yield from _held_by_one_side("unit", units)


def _factions(spec: Spec, army: Counter[str]) -> Counter[str]:
    return Counter({faction for name in army if (faction := spec.units[name].faction)})


def _held_by_one_side(kind: Kind, games: Sequence[Sequence[Counter[str]]]) -> Iterator[tuple[Kind, str, Floats]]:
    for name in sorted({name for sides in games for held in sides for name in held}):
        yield kind, name, np.sign([float(first[name] - second[name]) for first, second in games])
