"""Iterated best response: each side in turn replies to the other's tactics, until neither gains."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from sim.studies.stats.intervals import Estimate
from sim.studies.tune.choices import Configuration
from sim.studies.tune.findings import Stop

MAX_REPLIES = 4  # for each side

Profile = tuple[Configuration, ...]
"""Both sides' tactics."""


class Step(NamedTuple):
    """One side's reply. Its `gain` is None if the search ended on the tactics that the side had."""

    side: int
    before: Profile
    proposed: Profile
    gain: Estimate | None

    @property
    def adopted(self) -> bool:
        return self.gain is not None and bool(self.gain.low > 0)

    @property
    def after(self) -> Profile:
        return self.proposed if self.adopted else self.before


class Path(NamedTuple):
    """`ends` are the profiles that a verdict must hold for: the last one, those of a cycle, or each side's last."""

    steps: list[Step]
    stopped: Stop
    ends: list[Profile]


def iterate(start: Profile, sides: Sequence[int], reply: Callable[[int, int, Profile], Step]) -> Path:
    """`reply` is given its number from 1, the side, and the profile to improve on."""
    steps, visited = list[Step](), [start]
    for number, side in enumerate([*sides] * MAX_REPLIES, 1):
        steps.append(step := reply(number, side, visited[-1]))
        if step.adopted:
            if step.after in visited:
                return Path(steps, "cycle", visited[visited.index(step.after) :])
            visited.append(step.after)
        elif number >= len(sides) and not any(each.adopted for each in steps[-len(sides) :]):
            return Path(steps, "settled", visited[-1:])
    return Path(steps, "limit", [step.after for step in steps[-len(sides) :]])


def moved(profile: Profile, side: int, config: Configuration) -> Profile:
    """The profile with a candidate of a search in which index 0 stands for the side's present value of each path."""
    own = tuple(
        held if place == 0 else 0 if place == held else place for held, place in zip(profile[side], config, strict=True)
    )
    return *profile[:side], own, *profile[side + 1 :]
