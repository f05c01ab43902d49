"""The army cards of a price study, which show the new prices and nothing of how they were found."""

import math
from collections.abc import Sequence

from sim.engine.allowances import allowance_of
from sim.report.profiles import cards_of
from sim.studies.common.army_points import exact_points
from sim.studies.price.config import PricingConfig
from sim.studies.price.findings import ArmyCards, UnitPrice
from sim.words import spoken


def army_cards(config: PricingConfig, units: Sequence[UnitPrice]) -> ArmyCards:
    scenario = config.settings[0].scenario
    rules = [f"Priced for armies of {exact_points(config.budget)} points."]
    rules += (_in_words(keyword, written) for keyword, written in scenario.spec.army_lists.items())
    cards = cards_of(scenario)
    return ArmyCards(
        rules=" ".join(rules), units={unit.name: cards[unit.name] | {"points": unit.new} for unit in units}
    )


def _in_words(keyword: str, written: int | str) -> str:
    least, most, is_share = allowance_of(written)
    ends = [f"{100 * end:g}%" if is_share else f"{end:g}" for end in dict.fromkeys((least, most))]
    amount = " to ".join(ends) if most < math.inf else f"at least {ends[0]}"
    return f"{spoken(keyword).capitalize()}: {amount}{' of the points' * is_share}."
