"""`sim odds`: the exact result of one attack."""

import os
from collections.abc import Iterable
from typing import Any

import numpy as np

from sim.dice import exact
from sim.dice.exact import Chances
from sim.engine.game import Attack, Odds
from sim.engine.scenario import Fielded
from sim.errors import InputError, hint, near_miss, shown
from sim.loading import option_values
from sim.loading.argument_checks import public
from sim.loading.scenario import Scenario, ScenarioLike, load
from sim.loading.set_syntax import Overrides
from sim.report.document import Axis, Column, Curve, Document, Passage, Plot, Table
from sim.report.numbers import percent
from sim.studies.common.repeat_command import command_for
from sim.studies.common.result import Result
from sim.words import counted, listed

_TOO_RARE_TO_SHOW = 0.00005
_MOST_ROWS_OF_DAMAGE = 40
_NEARLY_CERTAIN = np.nextafter(1.0, 0.0)


class OddsResult(Result):
    """The exact result of one attack.

    Its tables are `losses`, the models that the target loses; `damage`, unsaved and before it is capped or shared
    out; and, in a game that counts wounds, `wounds_removed`.
    """

    def __init__(self, scenario: Scenario, attack: Attack, answer: Odds, command: str) -> None:
        self._scenario, self._attack, self._answer, self._command = scenario, attack, answer, command

    @property
    def mean_damage(self) -> float:
        return exact.mean(self._answer.damage)

    @property
    def mean_losses(self) -> float:
        return exact.mean(self._answer.losses)

    @property
    def mean_wounds_removed(self) -> float | None:
        """The damage that is not wasted. None in a game that does not count wounds."""
        return None if self._answer.wounds is None else exact.mean(self._answer.wounds)

    @property
    def destroy_chance(self) -> float:
        return min(float(self._answer.losses[self._answer.target_models :].sum()), 1.0)

    def to_dict(self) -> dict[str, Any]:
        return {
            "attackers": [unit.id for unit in self._attack.attackers],
            "target": self._attack.target.id,
            "range": self._answer.range,
            "conditions": sorted(self._answer.conditions),
            "damage": self._answer.damage.tolist(),
            "losses": self._answer.losses.tolist(),
            "mean_damage": self.mean_damage,
            "mean_losses": self.mean_losses,
            "wounds_removed": None if self._answer.wounds is None else self._answer.wounds.tolist(),
            "mean_wounds_removed": self.mean_wounds_removed,
            "destroy_chance": self.destroy_chance,
            "workings": list(self._answer.workings),
        }

    def _describe(self) -> Document:
        answer, target = self._answer, self._attack.target.id
        conditions = f", with {listed(sorted(answer.conditions))}" if answer.conditions else ""
        attackers = " + ".join(unit.id for unit in self._attack.attackers)
        title = f"{self._scenario.name}: {attackers} against {target}, at range {answer.range:g}{conditions}"
        distributions = {"losses": (f"Models lost by {target}", answer.losses)}
        if answer.wounds is not None:
            distributions["wounds_removed"] = f"Wounds lost by {target}", answer.wounds
        distributions["damage"] = f"Damage inflicted on {target}", answer.damage
        tables, charts = [], []
        seen: list[Chances] = []
        for name, (heading, chances) in distributions.items():
            at_least = _at_least(chances)
            likely = np.flatnonzero((at_least >= _TOO_RARE_TO_SHOW) & (np.cumsum(chances) >= _TOO_RARE_TO_SHOW))
            columns = [
                Column(name, range(len(chances)), heading.split()[0], "count"),
                Column("chance", _exactly(chances).tolist(), "Chance", "percent", _percent),
                Column("at_least", at_least.tolist(), "This or more", "percent", _percent),
            ]
            is_new = not any(_are_equal(chances, earlier) for earlier in seen)
            seen.append(chances)
            is_short = name == "losses" or len(likely) <= _MOST_ROWS_OF_DAMAGE
            tables.append(Table(name, heading, columns, on_terminal=is_short, rows=likely.tolist() if is_new else ()))
            if is_new:
                axes = Axis(heading, likely.tolist()), Axis("Chance", is_share=True)
                curves = [Curve("", chances[likely].tolist())]
                charts.append(Plot(name, f"{heading}, attacked by {attackers}", "columns", *axes, curves))
        notes = self._scenario.game_definition.house_rules(self._scenario.spec)
        passages = [Passage("Rolls", answer.workings)] if answer.workings else []
        return Document(title, self._headline(), passages, tables, charts, notes, self._command)

    def _headline(self) -> str:
        answer, target = self._answer, self._attack.target.id
        damage, wounds, models = _mean(answer.damage), "", answer.target_models
        if answer.wounds is not None and _mean(answer.wounds) != damage:
            wounds = f", which removes {_mean(answer.wounds)} wounds; the rest is wasted"
        chance = _at_least(answer.losses)[models] if models < len(answer.losses) else 0.0
        return (
            f"On average the attack inflicts {damage} damage{wounds}. "
            f"The target, {target}, loses {_mean(answer.losses, models)} of its {counted(models, 'model')} on average. "
            f"The chance to destroy it is {_percent(chance)}."
        )


def _at_least(chances: Chances) -> Chances:
    """The chance of each result or more. It is 1 only where that is certain, however the sums round."""
    at_least = np.cumsum(chances[::-1])[::-1].clip(max=_NEARLY_CERTAIN)
    at_least[: np.flatnonzero(chances)[0] + 1] = 1.0
    return at_least


def _exactly(chances: Chances) -> Chances:
    """The chance of each result, which is 1 only if there is no other."""
    return np.sign(chances) if np.count_nonzero(chances) == 1 else chances.clip(max=_NEARLY_CERTAIN)


def _percent(chance: float) -> str:
    """A chance in a billion billion is not rounding error here, and is not shown as 0%."""
    return percent(chance if chance in (0, 1) else min(max(chance, 1e-6), 1 - 1e-6))


def _mean(chances: Chances, most: int | None = None) -> str:
    """With two decimals, but shown as 0 or as `most` only if no other result is possible."""
    text = f"{exact.mean(chances):,.2f}"
    if text == "0.00" and chances[1:].any():
        return "less than 0.01"
    return f"more than {most - 0.01:,.2f}" if most and text == f"{most:,.2f}" and chances[:most].any() else text


def _are_equal(first: Chances, second: Chances) -> bool:
    return bool(np.allclose(exact.mix((1.0, first), (-1.0, second)), 0, atol=1e-12))


@public
def odds(
    scenario: ScenarioLike,
    attacker: str,
    target: str,
    *,
    range: float | str | None = None,
    conditions: Iterable[str] = (),
    set: Overrides | None = None,
    out: str | os.PathLike[str] | None = None,
) -> OddsResult:
    """The exact result of one attack. `"a+b"` attack together, and a fielded unit's id brings its losses."""
    loaded = load(scenario, set=set)
    offered = loaded.game_definition.conditions(loaded.spec)
    asked = [conditions] if isinstance(conditions, str) else list(conditions)
    for condition in asked:
        if condition not in offered:
            advice = hint(condition, offered) if offered else "this scenario has no conditions, so leave it out"
            raise InputError(f"--with: there is no condition {shown(condition)}; {advice}")
    units = _units_by_name(loaded)
    names = [attacker] if attacker in units else [name.strip() for name in str(attacker).split("+")]
    attackers = tuple(_unit(loaded, units, name) for name in names)
    distance = None if range is None else option_values.length(range, "--range")
    attack = Attack(attackers, _unit(loaded, units, target), distance, frozenset(asked))
    words = [] if distance is None else ["--range", f"{distance:.15g}"]
    words += [word for condition in asked for word in ("--with", condition)]
    command = command_for("odds", loaded, attacker, target, *words)
    return OddsResult(loaded, attack, loaded.game_definition.odds(loaded.spec, attack), command)._saved_in(out)


def _units_by_name(scenario: Scenario) -> dict[str, list[Fielded]]:
    """Types, then ids, which may be given as SIDE.ID. A unit placed by hand hides a type of its name."""
    spec = scenario.spec
    by_id: dict[str, list[Fielded]] = {}
    for unit in spec.fielded():
        by_id[f"{spec.side_names[unit.side]}.{unit.id}"] = [unit]
        if unit.placed or unit.id not in spec.units:
            by_id.setdefault(unit.id, []).append(unit)
    return {name: [Fielded.from_roster(name)] for name in spec.units} | by_id


def _unit(scenario: Scenario, units: dict[str, list[Fielded]], name: str) -> Fielded:
    if name not in units:
        advice = hint(str(name), units if near_miss(str(name), units) else scenario.spec.units)
        raise InputError(f"{scenario.label}: there is no unit {shown(name)}; {advice}")
    if len(units[name]) > 1:
        choices = listed([f"{side}.{name}" for side in scenario.sides], "or")
        raise InputError(f"{scenario.label}: both sides have a unit {shown(name)}; write {choices}")
    return units[name][0]
