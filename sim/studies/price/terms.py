"""The terms on which a roster is priced: where, with what budget, on what scale, and with how many battles."""

import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sim.engine.scenario import PLAYERS, Unit
from sim.errors import InputError, brief, hint, shown
from sim.loading import options
from sim.loading.scenario import Scenario
from sim.words import listed

Prices = Mapping[str, float]
Fix = Mapping[str, Any] | Sequence[str]
"""Units with their points, or texts of the form UNIT or UNIT=POINTS."""

TRIALS_A_UNIT = 4000
MOST_PAIRINGS = 100_000
USUAL_PRICE = 100.0
_BATTLES_A_PAIRING = 40
_FEWEST_PAIRINGS_A_UNIT = 4


class Arena(NamedTuple):
    name: str
    scenario: Scenario


class Sample(NamedTuple):
    pairings: int
    each_way: int  # battles


@dataclass(frozen=True)
class Terms:
    arenas: Sequence[Arena]
    units: Mapping[str, Unit]  # those that armies may buy
    start: Prices  # fixed, or listed, or else guessed
    fixed: Prices
    scale: Sequence[str]  # the units whose total is kept
    budget: float
    step: float | None

    @classmethod
    def read(cls, arenas: Sequence[Arena], budget: object, anchor: object, fix: Fix | None, step: object) -> "Terms":
        units = _units_for_sale([arena.scenario for arena in arenas])
        written = {name: unit.points for name, unit in units.items() if unit.points is not None}
        fixed = _fixed(fix, units)
        guess = statistics.median([points for points in (written | fixed).values() if points] or [USUAL_PRICE])
        start = dict.fromkeys(units, guess) | written | fixed
        if anchor is not None and not start[_unit_named(anchor, units, "--anchor")]:
            raise InputError(f"--anchor: {shown(anchor)} costs nothing, so it cannot set the scale; choose another")
        choices = ([] if anchor is None else [str(anchor)], list(fixed), list(written), list(units))
        scale = next((names for names in choices if any(start[name] for name in names)), None)
        if scale is None:
            raise InputError(f"{arenas[0].scenario.label}: every unit costs 0; leave points out to get first prices")
        step = None if step is None else options.positive(step, "--round")
        if step and step > guess:
            raise InputError(f"--round: found {step:g}, but that is more than a usual unit's {guess:g} points")
        return cls(arenas, units, start, fixed, scale, _budget(budget, arenas[0].scenario, start, guess), step)

    @property
    def usual_price(self) -> float:
        return statistics.median(points for points in self.start.values() if points)

    @property
    def old_prices(self) -> Prices:
        """The listed ones. Where there are none, every unit counts alike."""
        written = {name: unit.points for name, unit in self.units.items() if unit.points is not None}
        return written if any(written.values()) else dict.fromkeys(self.units, self.usual_price)

    def scale_in_words(self) -> str:
        total = sum(self.start[name] for name in self.scale)
        if len(self.scale) == 1:
            return f"{self.scale[0]} is worth {total:g}"
        if list(self.scale) == list(self.fixed):
            return f"the fixed prices keep their total of {total:,.10g}"
        if any(unit.points for unit in self.units.values()):
            return f"the roster keeps its total of {total:,.10g}"
        return f"the mean unit is worth {USUAL_PRICE:g}"

    def sample(self, battles: int) -> Sample:
        """Many pairings played a few times each tell more than a few played often."""
        fewest = _FEWEST_PAIRINGS_A_UNIT * (len(self.units) + 1) * len(self.arenas)
        pairings = min(max(battles // _BATTLES_A_PAIRING, fewest), MOST_PAIRINGS)
        return Sample(pairings, max(round(battles / pairings / 2), 1))


def arenas_of(scenarios: Sequence[Scenario], players: Sequence[str]) -> list[Arena]:
    """Each scenario with each player; or with its own, if none is named."""
    for player in players:
        if player not in PLAYERS:
            raise InputError(f"--player: found {brief(player)}; {hint(str(player), PLAYERS)}")
    arenas = []
    for number, scenario in enumerate(scenarios, 1):
        is_namesake = sum(other.name == scenario.name for other in scenarios) > 1
        name = f"{scenario.name} ({number})" if is_namesake else scenario.name
        for player in dict.fromkeys(players):
            overrides = [(("sides", side, "player"), player) for side in scenario.sides]
            arenas.append(Arena(f"{name}, {player}", scenario.varied(overrides, "--player")))
        if not players:
            arenas.append(Arena(name, scenario))
    return arenas


def _units_for_sale(scenarios: Sequence[Scenario]) -> dict[str, Unit]:
    first = scenarios[0]
    units = {name: unit for name, unit in first.spec.units.items() if unit.limit != 0}
    if len(units) < 2:
        raise InputError(f"{first.label}: units: pricing needs two units or more that do not have limit = 0")
    for other in scenarios[1:]:
        if other.game != first.game:
            raise InputError(
                f"{other.label}: this is {other.game}, but {first.label} is {first.game}; price each alone"
            )
        if missing := [shown(name) for name in units if name not in other.spec.units]:
            raise InputError(f"{other.label}: units: lacks {listed(missing)}, which {first.label} has")
    return units


def _unit_named(name: object, units: Mapping[str, Unit], option: str) -> str:
    if not isinstance(name, str) or name not in units:
        raise InputError(f"{option}: there is no unit {brief(name)} that armies may buy; {hint(str(name), units)}")
    return name


def _fixed(fix: Fix | None, units: Mapping[str, Unit]) -> dict[str, float]:
    if not isinstance(fix, Mapping):
        texts = map(str, options.as_list(fix))
        fix = dict((text, None) if text in units or "=" not in text else text.rpartition("=")[::2] for text in texts)
    fixed = {}
    for name, given in fix.items():
        points = units[_unit_named(name, units, "--fix")].points
        if given is not None:
            fixed[name] = options.length(given, f"--fix {name}")
        elif points is None:
            raise InputError(f"--fix: {shown(name)} has no points to keep; give them, as in --fix {name}=100")
        else:
            fixed[name] = points
    return fixed


def _budget(given: object, scenario: Scenario, start: Prices, guess: float) -> float:
    """By default that of the scenario's own armies, but enough for armies to differ."""
    dearest = max(start, key=start.__getitem__)
    if given is None:
        fielded = sum(start.get(unit.type, 0.0) for unit in scenario.spec.fielded()) / 2
        return float(f"{max(fielded, 6 * guess, 2 * start[dearest]):.2g}")
    if (budget := options.positive(given, "--budget")) < start[dearest]:
        remedy = "raise it, or leave the unit out with limit = 0"
        raise InputError(f"--budget: found {budget:g}, but {shown(dearest)} costs {start[dearest]:g}; {remedy}")
    return budget
