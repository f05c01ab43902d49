"""What a generated army may hold, and where it plays."""

import statistics
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sim.engine.scenario import PLAYERS, Army, Unit
from sim.errors import InputError, brief, hint, shown
from sim.loading.army_lists import Prices, Quota, listed_prices, quotas_of
from sim.loading.rosters.roster import error_with_causes
from sim.loading.scenario import Scenario
from sim.studies.common.unit_limits import UnitLimits
from sim.studies.lists.feasibility import LegalArmies, factions_of
from sim.words import listed


class Setting(NamedTuple):
    """A scenario with one choice of players."""

    name: str
    scenario: Scenario


@dataclass(frozen=True)
class ListRules:
    settings: Sequence[Setting]
    units: Mapping[str, Unit]  # those that armies may buy
    limits: UnitLimits
    quotas: Sequence[Quota]  # the lists of every scenario
    start: Prices  # the prices that the study starts from
    budget: float

    def __getstate__(self) -> dict[str, Any]:
        """The units are parts of a spec, which is not pickled: see `Scenario`."""
        return vars(self) | {"units": list(self.units)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        units = state["settings"][0].scenario.spec.units
        vars(self).update(state, units={name: units[name] for name in state["units"]})

    def legal_armies(self, prices: Prices) -> LegalArmies:
        return LegalArmies(self.quotas, self.limits, prices, factions_of(self.units, prices))

    def faction_names(self, units: Iterable[str]) -> list[str]:
        """Those of these units, if there are several."""
        names = list(dict.fromkeys(filter(None, (self.units[name].faction for name in units))))
        return names if len(names) > 1 else []

    def faction_of(self, army: Army) -> str | None:
        units = self.settings[0].scenario.spec.units
        return next(filter(None, (units[name].faction for name in army)), None)

    @property
    def median_price(self) -> float:
        return statistics.median(points for points in self.start.values() if points)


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


def units_for_sale(scenarios: Sequence[Scenario]) -> dict[str, Unit]:
    first = scenarios[0]
    quotas = (quota for each in scenarios for quota in quotas_of(each.game_definition, each.spec))
    banned = {name for quota in quotas if not quota.allowance.most for name in quota.units}
    units = {name: unit for name, unit in first.spec.units.items() if unit.limit != 0 and name not in banned}
    if len(units) < 2:
        allowed = "do not have limit = 0" + ", and that [lists] allows" * bool(banned)
        raise InputError(f"{first.label}: units: pricing needs two units or more that {allowed}")
    for other in scenarios[1:]:
        if other.game != first.game:
            clash = f"this is {other.game}, but {first.label} is {first.game}"
            raise InputError(f"{other.label}: {clash}; price each alone")
        if missing := [shown(name) for name in units if name not in other.spec.units]:
            message = f"{other.label}: units: lacks {listed(missing)}, which {first.label} has"
            raise error_with_causes(other.roster, str(error_with_causes(first.roster, message)))
    return units


def quotas_for_sale(scenarios: Sequence[Scenario], for_sale: Collection[str]) -> Iterator[Quota]:
    """Each entry for each side, since a game may let a side keep units that armies cannot buy, such as officers."""
    for scenario in scenarios:
        for side in range(2) if (quotas := quotas_of(scenario.game_definition, scenario.spec)) else ():
            kept = kept_by(scenario, side, for_sale)
            yield from (quota.besides(kept, listed_prices(scenario.spec)) for quota in quotas)


def kept_by(scenario: Scenario, side: int, for_sale: Collection[str]) -> Army:
    """The units that a side has, whatever army it is given."""
    musters = (scenario.game_definition.muster(scenario.spec, side, {name: 1}) for name in for_sale)
    keys = next(filter(None, musters), {})
    fielded = Counter(keys.get("army")) + Counter(unit["type"] for unit in keys.get("units", {}).values())
    return {name: count for name, count in fielded.items() if name not in for_sale}
