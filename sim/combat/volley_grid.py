"""A matchup's volleys over every range, strength and other situation that a battle can bring."""

import functools
import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from sim.combat.damage import can_waste
from sim.combat.matchup_bands import ends_of_bands
from sim.combat.matchups import Matchup, Situation
from sim.combat.procedure import RuleError
from sim.combat.range_bands import MAX_BANDS
from sim.combat.shots import Volley
from sim.combat.volleys import volley_in
from sim.dice.tables import MAX_BYTES, table_bytes

MAX_SITUATIONS = 500_000
TOO_LARGE = (
    f"the sampling tables would take more than {MAX_BYTES >> 20} MB. Use fewer kinds of unit, fewer "
    "models or wounds, or fewer expressions that read models_left and range"
)


class Band(NamedTuple):
    """The volleys at ranges up to `far`: by moved, attackers (most first), targets and hurt. Empty if out of range."""

    far: int
    volleys: tuple[Volley, ...]


@dataclass(frozen=True, eq=False)
class VolleyGrid:
    """A matchup's volleys in every situation that a battle can bring. An axis that nothing reads has length 1."""

    matchup: Matchup
    shape: tuple[int, int, int, int]  # moved, attackers, targets, and wounds that the first target has lost
    bands: tuple[Band, ...]
    hurt_states: int  # the tables that a volley needs: one for each wound of a model, if damage can be wasted
    most_bytes: int

    def volley(self, band: int, moved: bool, attackers: int, targets: int, hurt: int = 0) -> Volley:
        volleys, (moves, most_attackers, columns, hurts) = self.bands[band].volleys, self.shape
        row = (moved and moves > 1) * most_attackers + most_attackers - attackers
        return volleys[(row * columns + min(targets, columns) - 1) * hurts + hurt % hurts] if volleys else ()

    def situations(self) -> Iterator[Situation]:
        """One for each volley."""
        return (each for band in self.bands if band.volleys for each in _situations(self.matchup, self.shape, band.far))


def _situations(matchup: Matchup, shape: tuple[int, int, int, int], distance: int) -> Iterator[Situation]:
    """In the order of a band's volleys."""
    (moves, attackers, columns, hurts), most = shape, matchup.targets
    axes = (False, True)[:moves], range(attackers, 0, -1), range(most + 1 - columns, most + 1), range(hurts)
    for moved, strength, models, hurt in itertools.product(*axes):
        yield Situation(distance, moved, strength, models, (most - models) * matchup.wounds + hurt)


@functools.lru_cache(maxsize=16_384)
def volley_grid(matchup: Matchup, near: int, far: int, may_move: bool) -> VolleyGrid:
    """For ranges from `near` to `far`, in ticks. Raises `RuleError` if a rule has no answer anywhere in it."""
    moves = (False, True) if may_move and matchup.reads("moved") else (False,)
    attackers = range(1, matchup.attackers + 1)
    hurts = matchup.wounds if (reads_damage := matchup.reads("target.damage_taken")) else 1
    targets = range(1 if reads_damage or matchup.reads("target.models_left") else matchup.targets, matchup.targets + 1)
    shape = len(moves), len(attackers), len(targets), hurts
    if math.prod(shape) > MAX_SITUATIONS:
        raise RuleError((), TOO_LARGE)
    ends = sorted(ends_of_bands(matchup, near, far, moves, attackers, targets, range(len(targets) * hurts)))
    if len(ends) > MAX_BANDS or len(ends) * math.prod(shape) > MAX_SITUATIONS:
        raise RuleError((), TOO_LARGE)

    bands: list[Band] = []
    distinct: set[Volley] = set()
    most_bytes, hurt_states = 0, hurts
    for end in ends:
        volleys = []
        for situation in _situations(matchup, shape, end):
            if (volley := volley_in(matchup, situation)) and volley not in distinct:
                distinct.add(volley)
                tables = matchup.wounds if can_waste(volley) else 1
                hurt_states = max(hurt_states, tables)
                most_damage = sum(shot.most_damage * carriers for shot, carriers in volley)
                most_bytes += tables * table_bytes(1 + min(most_damage, matchup.targets * matchup.wounds))
                if most_bytes > MAX_BYTES:
                    raise RuleError((), TOO_LARGE)
            volleys.append(volley)
        band = Band(end, tuple(volleys) if volleys[0] else ())
        if bands and bands[-1].volleys == band.volleys:
            bands.pop()
        bands.append(band)
    most_bytes += 8 * (hurt_states // hurts) * sum(len(band.volleys) for band in bands)
    return VolleyGrid(matchup, shape, tuple(bands), hurt_states, most_bytes)
