"""A scenario's `[lists]`: the units that each entry covers, and whether an army obeys it."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from sim.combat import schema as combat
from sim.combat.keywords import TAGS, key_of, keys_of
from sim.combat.list_keywords import keywords_from
from sim.engine.allowances import Allowance, allowance_of
from sim.engine.game import Game
from sim.engine.scenario import Army, Spec
from sim.errors import Problem, dotted, hint, shown
from sim.words import counted

Prices = Mapping[str, float]

_ROUNDING = 1e-9


@dataclass(frozen=True)
class Quota:
    """One entry of `[lists]`."""

    key: str
    written: int | str
    allowance: Allowance
    units: frozenset[str]  # those that have the keyword
    kept_held: float = 0  # what a side holds besides the army that it is given, such as its officers
    kept_points: float = 0

    def __str__(self) -> str:
        return f"{dotted((self.key,))} = {shown(self.written)}"

    def besides(self, kept: Army, prices: Prices) -> Self:
        """For a side that keeps these units, whatever army it is given."""
        return replace(self, kept_held=self.held(kept, prices), kept_points=cost_of(kept, prices))

    def held_in(self, name: str, prices: Prices) -> float:
        """What one unit adds: 1 if it has the keyword, or for a share its points."""
        return (prices[name] if self.allowance.is_share else 1) if name in self.units else 0

    def held(self, army: Army, prices: Prices) -> float:
        return self.kept_held + sum(self.held_in(name, prices) * count for name, count in army.items())

    def amount(self, army: Army, prices: Prices) -> float:
        """What the allowance bounds: a number of units, or a fraction of the army's points."""
        whole = self.kept_points + cost_of(army, prices) if self.allowance.is_share else 1
        return self.held(army, prices) / whole if whole else 0.0

    def excess(self, army: Army, prices: Prices) -> float:
        """0 for an army that obeys it, and negative for one that has too little."""
        amount = self.amount(army, prices)
        beyond = amount - min(max(amount, self.allowance.least), self.allowance.most)
        return beyond if abs(beyond) > _ROUNDING else 0.0


def cost_of(army: Army, prices: Prices) -> float:
    return sum(prices[name] * count for name, count in army.items())


def listed_prices(spec: Spec) -> dict[str, float]:
    return {name: unit.points or 0.0 for name, unit in spec.units.items()}


def army_of(spec: Spec, side: int) -> Counter[str]:
    """With the units that are placed by hand."""
    return Counter(unit.type for unit in spec.fielded() if unit.side == side)


def quotas_of(game: Game[Any], spec: Spec) -> list[Quota]:
    keywords = {name: _keywords(game, spec, name) for name in spec.units} if spec.army_lists else {}
    return [
        Quota(key, written, allowance_of(written), frozenset(n for n, own in keywords.items() if key_of(key) in own))
        for key, written in spec.army_lists.items()
    ]


def list_problems(game: Game[Any], spec: Spec) -> Iterator[Problem]:
    """An error for an entry that covers no unit, and a warning for each that a side's own army breaks."""
    for quota in quotas_of(game, spec):
        if quota.units:
            yield from _breaches(spec, quota)
        else:
            known = sorted({word for name in spec.units for word in _keywords(game, spec, name)})
            message = f"no unit has this keyword, type or name; {hint(key_of(quota.key), known)}"
            yield Problem(("lists", quota.key), message)


def _breaches(spec: Spec, quota: Quota) -> Iterator[Problem]:
    prices, is_share = listed_prices(spec), quota.allowance.is_share
    for index, side in enumerate(spec.sides):
        army = army_of(spec, index)
        if is_share and any(spec.units[name].points is None for name in army):
            continue
        if quota.excess(army, prices):
            held, total = quota.held(army, prices), cost_of(army, prices)
            share = f"{held:,.10g} of its {total:,.10g} points ({quota.amount(army, prices):.1%}) in such units"
            found = share if is_share else counted(int(held), "such unit")
            yield Problem(("sides", side), f"its army breaks {quota} of [lists], with {found}", warning=True)


def _keywords(game: Game[Any], spec: Spec, name: str) -> set[str]:
    """Those of a unit's values, the kinds that its game gives it, and its own name and those of its bases."""
    values, from_tags = dict(unit := spec.units[name]), {}
    if isinstance(unit, combat.Unit):  # its `tags` are already among its values
        from_tags = keys_of(values)
        values.pop(TAGS, None)
    names = [name]
    while base := spec.units[names[-1]].base:
        names.append(base)
    own = (keywords_from(key, value, key in from_tags) for key, value in values.items())
    return {key_of(word) for word in (*names, *game.unit_kinds(spec, name))}.union(*own)
