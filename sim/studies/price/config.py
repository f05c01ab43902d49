"""The checked options of a price study: its scenarios, units, budget, scale and sample sizes."""

import math
import statistics
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

from sim.engine.scenario import Unit
from sim.errors import InputError, brief, hint, shown
from sim.loading import option_values
from sim.loading.army_lists import Prices
from sim.loading.rosters.name_matching import own_spelling
from sim.loading.rosters.roster import Roster, error_with_causes
from sim.loading.scenario import Scenario
from sim.studies.common.unit_limits import UnitLimits
from sim.studies.lists.feasibility import LegalArmies, factions_of
from sim.studies.lists.metagame import refuse_a_large_roster
from sim.studies.lists.rules import ListRules, Setting, quotas_for_sale, units_for_sale
from sim.words import listed

Fix = Mapping[str, Any] | Sequence[str]
"""Units with their points, or texts of the form UNIT or UNIT=POINTS."""

TRIALS_PER_UNIT = 4000
MAX_PAIRINGS = 100_000
DEFAULT_PRICE = 100.0
_OPPONENTS = ("random", "best")
_BATTLES_PER_PAIRING = 40
_MIN_PAIRINGS_PER_UNIT = 4
_MIN_STEPS = 30  # of rounding, in the median price


class SampleSize(NamedTuple):
    pairings: int
    each_way: int  # battles with each army as the first side


class ConstantGroup(NamedTuple):
    """Units of which every army has the same number. Battles show only how they differ from each other."""

    entry: str  # of [lists]
    units: Sequence[str]
    anchors: Sequence[str]  # those whose total price stays the same


@dataclass(frozen=True)
class PricingConfig(ListRules):
    """The prices of the first round are the fixed ones, or the listed, or else the median."""

    fixed: Prices
    scale: Sequence[str]  # the units whose total price stays the same
    step: float | None  # from --round
    constant_groups: Sequence[ConstantGroup]
    against_best: bool = False

    @classmethod
    def read(cls, settings: Sequence[Setting], budget: object, anchor: object, fix: Fix | None, step: object) -> Self:
        scenarios = [setting.scenario for setting in settings]
        first, units = scenarios[0], units_for_sale(scenarios)
        written = {name: unit.points for name, unit in units.items() if unit.points is not None}
        fixed = _fixed(fix, units, first.roster)
        guess = statistics.median([points for points in (written | fixed).values() if points] or [DEFAULT_PRICE])
        start = dict.fromkeys(units, guess) | written | fixed
        if anchor is not None and not start[_unit_named(anchor, units, "--anchor", first.roster)]:
            raise InputError(f"--anchor: {shown(anchor)} costs nothing, so it cannot set the scale; choose another")
        limits, quotas = UnitLimits.of(first), list(dict.fromkeys(quotas_for_sale(scenarios, units)))
        legal = LegalArmies(quotas, limits, start, factions_of(units, units))
        legal.refuse_conflicts(first.label)
        groups = _constant_groups(legal, fixed, anchor, first.label)
        varying = [name for name in units if not any(name in group.units for group in groups)]
        wanted = ([] if anchor is None else [str(anchor)], fixed, written, units)
        choices = ([name for name in names if name in varying] for names in wanted)
        scale = next((names for names in choices if any(start[name] for name in names)), None)
        if scale is None:
            raise InputError(f"{first.label}: every unit costs 0; leave points out to get first prices")
        step = None if step is None else option_values.positive(step, "--round")
        if step and step > guess:
            raise InputError(f"--round: found {step:g}, but that is more than a usual unit's {guess:g} points")
        size = _budget(budget, first, start, guess)
        return cls(settings, units, limits, quotas, start, size, fixed, scale, step, groups)

    def against(self, opponents: str) -> Self:
        if opponents not in _OPPONENTS:
            raise InputError(f"--against: found {brief(opponents)}; {hint(opponents, _OPPONENTS)}")
        if opponents == "best":
            remedy = "leave some out with limit = 0, or price them against random armies"
            refuse_a_large_roster(len(self.units), self.settings[0].scenario.label, remedy)
        return replace(self, against_best=opponents == "best")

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
        if self.fixed.keys() >= set(self.scale):
            return f"the fixed prices keep their total of {total:,.10g}"
        if self.constant_groups:
            return f"the units whose number can vary keep their total of {total:,.10g}"
        if any(unit.points for unit in self.units.values()):
            return f"the roster keeps its total of {total:,.10g}"
        return f"the mean unit is worth {DEFAULT_PRICE:g}"

    def unmeasured_in_words(self) -> Iterator[str]:
        for entry, units, anchors in self.constant_groups:
            total = f"{sum(self.start[name] for name in anchors):,.10g}"
            held = (
                f"{anchors[0]} stays at {total}" if len(anchors) == 1 else f"{listed(anchors)} keep a total of {total}"
            )
            yield (
                f"under {entry} of [lists], every army has the same number of these units, so battles cannot price "
                f"them against the rest: {held}{', and only their differences are measured' * (len(units) > 1)}"
            )

    def sample_size(self, battles: int) -> SampleSize:
        """Many pairings played a few times each give more information than a few played often."""
        fewest = _MIN_PAIRINGS_PER_UNIT * (len(self.units) + 1) * len(self.settings)
        pairings = min(max(battles // _BATTLES_PER_PAIRING, fewest), MAX_PAIRINGS)
        return SampleSize(pairings, max(round(battles / pairings / 2), 1))


def _constant_groups(legal: LegalArmies, fixed: Prices, anchor: object, label: str) -> list[ConstantGroup]:
    groups = {}
    for quota in legal.constant_counts():
        units = tuple(name for name in legal.prices if name in quota.units)
        groups[units] = ConstantGroup(str(quota), units, [name for name in units if name in fixed] or units)
        if anchor in units:
            found = f"under {quota} of [lists], every army has the same number of units such as {shown(anchor)}"
            raise InputError(f"--anchor: {found}, so it cannot set the scale; choose another")
    if all(any(name in units for units in groups) for name in legal.prices):
        found = "every army has the same number of each kind of unit, so battles cannot show what a point buys"
        raise InputError(f'{label}: lists: {found}; give one entry a range, such as "1..3"')
    return list(groups.values())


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
