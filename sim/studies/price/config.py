"""The checked options of a price study: its scenarios, units, budget, scale and sample sizes."""

import math
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from sim.engine.scenario import PLAYERS, Unit
from sim.errors import InputError, brief, hint, shown
from sim.loading import option_values
from sim.loading.rosters.name_matching import own_spelling
from sim.loading.rosters.roster import Roster, error_with_causes
from sim.loading.scenario import Scenario
from sim.studies.common.unit_limits import UnitLimits
from sim.words import listed

Prices = Mapping[str, float]
Fix = Mapping[str, Any] | Sequence[str]
"""Units with their points, or texts of the form UNIT or UNIT=POINTS."""

TRIALS_PER_UNIT = 4000
MAX_PAIRINGS = 100_000
DEFAULT_PRICE = 100.0
_BATTLES_PER_PAIRING = 40
_MIN_PAIRINGS_PER_UNIT = 4
_MIN_STEPS = 30  # of rounding, in the median price


class Setting(NamedTuple):
    """A scenario with one choice of players."""

    name: str
    scenario: Scenario


class SampleSize(NamedTuple):
    pairings: int
    each_way: int  # battles with each army as the first side


@dataclass(frozen=True)
class PricingConfig:
    settings: Sequence[Setting]
    units: Mapping[str, Unit]  # those that armies may buy
    limits: UnitLimits
    start: Prices  # the prices of the first round: fixed, or listed, or else the median
    fixed: Prices
    scale: Sequence[str]  # the units whose total price stays the same
    budget: float
    step: float | None  # from --round

    @classmethod
    def read(cls, settings: Sequence[Setting], budget: object, anchor: object, fix: Fix | None, step: object) -> Self:
        first, units = settings[0].scenario, _units_to_price([setting.scenario for setting in settings])
        written = {name: unit.points for name, unit in units.items() if unit.points is not None}
        fixed = _fixed(fix, units, first.roster)
        guess = statistics.median([points for points in (written | fixed).values() if points] or [DEFAULT_PRICE])
        start = dict.fromkeys(units, guess) | written | fixed
        if anchor is not None and not start[_unit_named(anchor, units, "--anchor", first.roster)]:
            raise InputError(f"--anchor: {shown(anchor)} costs nothing, so it cannot set the scale; choose another")
        choices = ([] if anchor is None else [str(anchor)], list(fixed), list(written), list(units))
        scale = next((names for names in choices if any(start[name] for name in names)), None)
        if scale is None:
            raise InputError(f"{first.label}: every unit costs 0; leave points out to get first prices")
        step = None if step is None else option_values.positive(step, "--round")
        if step and step > guess:
            raise InputError(f"--round: found {step:g}, but that is more than a usual unit's {guess:g} points")
        size = _budget(budget, first, start, guess)
        return cls(settings, units, UnitLimits.of(first), start, fixed, scale, size, step)

    @property
    def median_price(self) -> float:
        return statistics.median(points for points in self.start.values() if points)

    @property
    def old_prices(self) -> Prices:
        """The listed prices. If there are none, every unit costs the same."""
        written = {name: unit.points for name, unit in self.units.items() if unit.points is not None}
        return written if any(written.values()) else dict.fromkeys(self.units, self.median_price)

    @property
    def price_step(self) -> float:
        """New points are multiples of this. Without --round it is 1, or a decimal where prices are small."""
        return self.step or min(1.0, 10.0 ** math.floor(math.log10(self.median_price / _MIN_STEPS)))

    def scale_in_words(self) -> str:
        total = sum(self.start[name] for name in self.scale)
        if len(self.scale) == 1:
            return f"{self.scale[0]} is worth {total:g}"
        if list(self.scale) == list(self.fixed):
            return f"the fixed prices keep their total of {total:,.10g}"
        if any(unit.points for unit in self.units.values()):
            return f"the roster keeps its total of {total:,.10g}"
        return f"the mean unit is worth {DEFAULT_PRICE:g}"

    def sample_size(self, battles: int) -> SampleSize:
        """Many pairings played a few times each give more information than a few played often."""
        fewest = _MIN_PAIRINGS_PER_UNIT * (len(self.units) + 1) * len(self.settings)
        pairings = min(max(battles // _BATTLES_PER_PAIRING, fewest), MAX_PAIRINGS)
        return SampleSize(pairings, max(round(battles / pairings / 2), 1))


def settings_of(scenarios: Sequence[Scenario], players: Sequence[str]) -> list[Setting]:
    """Each scenario with each named player, or with its own players if none is named."""
    for player in players:
        if player not in PLAYERS:
            raise InputError(f"--player: found {brief(player)}; {hint(str(player), PLAYERS)}")
    settings = []
    for number, scenario in enumerate(scenarios, 1):
        shares_name = sum(other.name == scenario.name for other in scenarios) > 1
        name = f"{scenario.name} ({number})" if shares_name else scenario.name
        for player in dict.fromkeys(players):
            overrides = [(("sides", side, "player"), player) for side in scenario.sides]
            settings.append(Setting(f"{name}, {player}", scenario.varied(overrides, "--player")))
        if not players:
            settings.append(Setting(name, scenario))
    return settings


def _units_to_price(scenarios: Sequence[Scenario]) -> dict[str, Unit]:
    first = scenarios[0]
    units = {name: unit for name, unit in first.spec.units.items() if unit.limit != 0}
    if len(units) < 2:
        raise InputError(f"{first.label}: units: pricing needs two units or more that do not have limit = 0")
    for other in scenarios[1:]:
        if other.game != first.game:
            clash = f"this is {other.game}, but {first.label} is {first.game}"
            raise InputError(f"{other.label}: {clash}; price each alone")
        if missing := [shown(name) for name in units if name not in other.spec.units]:
            message = f"{other.label}: units: lacks {listed(missing)}, which {first.label} has"
            raise error_with_causes(other.roster, str(error_with_causes(first.roster, message)))
    return units


def _unit_named(name: object, units: Mapping[str, Unit], option: str, roster: Roster | None) -> str:
    if not isinstance(name, str) or name not in units:
        message = f"{option}: there is no unit {brief(name)} that armies may buy; {hint(str(name), units)}"
        raise error_with_causes(roster, message)
    return name


def _fixed(fix: Fix | None, units: Mapping[str, Unit], roster: Roster | None) -> dict[str, float]:
    if not isinstance(fix, Mapping):
        texts = map(str, option_values.as_list(fix))
        fix = dict((text, None) if text in units or "=" not in text else text.rpartition("=")[::2] for text in texts)
    fixed = {}
    for typed, given in fix.items():
        name = own_spelling(str(typed), units)
        points = units[_unit_named(name, units, "--fix", roster)].points
        if given is not None:
            fixed[name] = option_values.length(given, f"--fix {name}")
        elif points is None:
            raise InputError(f"--fix: {shown(name)} has no points to keep; give them, as in --fix {name}=100")
        else:
            fixed[name] = points
    return fixed


def _budget(given: object, scenario: Scenario, start: Prices, guess: float) -> float:
    """The default is the size of the scenario's own armies, raised if needed so that random armies can differ."""
    costliest = max(start, key=start.__getitem__)
    if given is None:
        fielded = sum(start.get(unit.type, 0.0) for unit in scenario.spec.fielded()) / 2
        return float(f"{max(fielded, 6 * guess, 2 * start[costliest]):.2g}")
    if (budget := option_values.positive(given, "--budget")) < start[costliest]:
        remedy = "raise it, or leave the unit out with limit = 0"
        raise InputError(f"--budget: found {budget:g}, but {shown(costliest)} costs {start[costliest]:g}; {remedy}")
    return budget
