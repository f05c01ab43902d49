"""The checked options of a meta study: the prices, the units that lists may buy, and the enemy's lists."""

import json
import os
import statistics
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from sim.batch.folder import Folder
from sim.engine.scenario import MAX_UNITS, Army
from sim.errors import InputError, brief, hint
from sim.loading import option_values
from sim.loading.army_lists import army_of, cost_of, listed_prices
from sim.loading.army_text import parse_army
from sim.loading.files import user_path
from sim.loading.rosters.cell_values import CellError
from sim.loading.rosters.columns import NEW_POINTS
from sim.loading.rosters.name_matching import own_spelling
from sim.loading.scenario import Scenario
from sim.studies.common.staged import FINDINGS
from sim.studies.common.unit_limits import UnitLimits
from sim.studies.lists.metagame import refuse_a_large_roster
from sim.studies.lists.rules import ListRules, Setting, kept_by, quotas_for_sale, units_for_sale
from sim.words import first_named

NewPrices = Mapping[str, Any] | str | os.PathLike[str]
Enemy = Mapping[str, Any] | str

_USUAL_UNITS = 6  # in an army, if the scenario's own armies have no points


def with_prices(scenario: Scenario, prices: NewPrices) -> Scenario:
    units, overrides = scenario.spec.units, []
    for typed, points in (prices if isinstance(prices, Mapping) else new_prices_in(prices)).items():
        if (name := own_spelling(str(typed), units)) not in units:
            raise InputError(f"--prices: {scenario.label} has no unit {brief(typed)}; {hint(name, units)}")
        overrides.append((("units", name, "points"), option_values.length(points, f"--prices {name}")))
    return scenario.varied(overrides, "--prices")


def new_prices_in(place: str | os.PathLike[str]) -> dict[str, float]:
    if user_path(place).is_file():
        sheet = f"copy its {NEW_POINTS} over the roster's points, and leave --prices out"
        remedy = f"give the folder that `sim price --out` made. To use a sheet that --write made, {sheet}"
        raise InputError(f"--prices: {place} is a file; {remedy}")
    if not (manifest := (folder := Folder(place)).manifest()) or manifest.study != "price":
        raise InputError(f"--prices: {place} is not the result folder of a price study")
    try:
        units = json.loads((folder.path / FINDINGS).read_bytes())["findings"]["units"]
        return {unit["name"]: unit["new"] for unit in units}
    except (OSError, ValueError, TypeError, KeyError):
        raise InputError(f"--prices: the study in {place} is incomplete; finish it first") from None


def enemy_of(scenario: Scenario, given: Enemy) -> Army:
    """A named army, a side's army, or units with their counts."""
    spec = scenario.spec
    if isinstance(given, Mapping):
        counts = {name: option_values.whole(count, f"--against {name}", 0, MAX_UNITS) for name, count in given.items()}
        given = ", ".join(f"{count}x {name}" for name, count in counts.items())
    elif given in spec.sides and given not in spec.armies:
        side = scenario.sides.index(given)
        return dict(army_of(spec, side) - Counter(kept_by(scenario, side, units_for_sale([scenario]))))
    try:
        return parse_army(given, spec)
    except CellError as error:
        raise InputError(f"--against: {error}") from None


def faction_named(scenario: Scenario, typed: str) -> str:
    known = list(dict.fromkeys(filter(None, (unit.faction for unit in units_for_sale([scenario]).values()))))
    if (faction := own_spelling(typed, known)) not in known:
        raise InputError(f"--faction: found {brief(typed)}; {hint(typed, known) if known else 'no unit has a faction'}")
    return faction


def read_rules(
    settings: Sequence[Setting], budget: object, faction: str | None, enemies: Sequence[Army]
) -> tuple[ListRules, list[str]]:
    """With a sentence for each reason why some units are left out."""
    scenarios = [setting.scenario for setting in settings]
    first, on_offer = scenarios[0], units_for_sale(scenarios)
    units = {name: unit for name, unit in on_offer.items() if faction is None or (unit.faction or faction) == faction}
    prices = {name: unit.points for name, unit in units.items() if unit.points is not None}
    if not any(prices.values()):
        raise InputError(f"{first.label}: units: none has points; `sim price` finds some, and --prices takes them")
    refuse_a_large_roster(len(prices), first.label, "choose a --faction, or leave some out with limit = 0")
    quotas = list(dict.fromkeys(quotas_for_sale(scenarios, on_offer)))
    size = _budget(budget, first, enemies, statistics.median(filter(None, prices.values())))
    rules = ListRules(settings, units, UnitLimits.of(first), quotas, prices, size)
    legal = rules.legal_armies(prices)
    if not legal.find():
        legal.refuse_conflicts(first.label)
    too_dear = {*legal.left_out(size), *(name for name in prices if prices[name] > size)}
    kept = {name: points for name, points in prices.items() if name not in too_dear}
    if not any(kept.values()):
        raise InputError(f"--budget: it is {size:g}, but that buys no legal army; raise it")
    reasons = {"they have no points": units.keys() - prices, f"no legal army of {size:g} points holds them": too_dear}
    notes = [
        f"Units left out, because {reason}: {first_named(name for name in units if name in names)}."
        for reason, names in reasons.items()
        if names
    ]
    return replace(rules, units={name: units[name] for name in kept}, start=kept), notes


def _budget(given: object, scenario: Scenario, enemies: Sequence[Army], usual_price: float) -> float:
    """The default is the cost of the dearest enemy, or the size of the scenario's own armies."""
    if given is not None:
        return option_values.positive(given, "--budget")
    prices = listed_prices(scenario.spec)
    own = sum(prices[unit.type] for unit in scenario.spec.fielded()) / 2
    enemy = round(max((cost_of(army, prices) for army in enemies), default=0), 6)
    return enemy or float(f"{own or _USUAL_UNITS * usual_price:.2g}")
