"""The report of `sim odds`: its headline, and a table and a chart of each distribution."""

import numpy as np

from sim.dice import exact
from sim.dice.exact import Chances
from sim.engine.game import Attack, Odds
from sim.loading.scenario import Scenario
from sim.report.document import Axis, Column, Curve, Document, Passage, Plot, Table
from sim.report.numbers import exact_percent
from sim.studies.odds import roll_got
from sim.words import counted, listed

_TOO_RARE_TO_SHOW = 0.00005
_MAX_ROWS_OF_DAMAGE = 40
_NEARLY_CERTAIN = np.nextafter(1.0, 0.0)


def document(scenario: Scenario, attack: Attack, answer: Odds, command: str, got: int | None) -> Document:
    target = attack.target.id
    conditions = f", with {listed(sorted(answer.conditions))}" if answer.conditions else ""
    attackers = " + ".join(unit.id for unit in attack.attackers)
    title = f"{scenario.name}: {attackers} against {target}, at range {answer.range:g}{conditions}"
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
            Column("chance", _exactly(chances).tolist(), "Chance", "percent", exact_percent),
            Column("at_least", at_least.tolist(), "This or more", "percent", exact_percent),
        ]
        is_new = not any(_are_equal(chances, earlier) for earlier in seen)
        seen.append(chances)
        is_short = name == "losses" or len(likely) <= _MAX_ROWS_OF_DAMAGE
        tables.append(Table(name, heading, columns, on_terminal=is_short, rows=likely.tolist() if is_new else ()))
        if is_new:
            axes = Axis(heading, likely.tolist()), Axis("Chance", is_share=True)
            curves = [Curve("", chances[likely].tolist())]
            charts.append(Plot(name, f"{heading}, attacked by {attackers}", "columns", *axes, curves))
    game = scenario.game_definition
    notes = game.house_rules(scenario.spec)
    passages = [Passage("Rolls", answer.workings)] if answer.workings else []
    headline = "\n".join([*(() if got is None else roll_got.sentences(answer, got)), _headline(answer, target)])
    return Document(title, headline, passages, tables, charts, notes, command, game=game.title)


def _headline(answer: Odds, target: str) -> str:
    damage, wounds, models = _mean(answer.damage), "", answer.target_models
    if answer.wounds is not None and _mean(answer.wounds) != damage:
        wounds = f", which removes {_mean(answer.wounds)} wounds; the rest is wasted"
    chance = _at_least(answer.losses)[models] if models < len(answer.losses) else 0.0
    return (
        f"On average the attack inflicts {damage} damage{wounds}. "
        f"The target, {target}, loses {_mean(answer.losses, models)} of its {counted(models, 'model')} on average. "
        f"The chance to destroy it is {exact_percent(chance)}."
    )


def _at_least(chances: Chances) -> Chances:
    """The chance of each result or more. It is 1 only where that is certain, however the sums round."""
    at_least = np.cumsum(chances[::-1])[::-1].clip(max=_NEARLY_CERTAIN)
    at_least[: np.flatnonzero(chances)[0] + 1] = 1.0
    return at_least


def _exactly(chances: Chances) -> Chances:
    """The chance of each result, which is 1 only if there is no other."""
    return np.sign(chances) if np.count_nonzero(chances) == 1 else chances.clip(max=_NEARLY_CERTAIN)


def _mean(chances: Chances, most: int | None = None) -> str:
    """With two decimals, but shown as 0 or as `most` only if no other result is possible."""
    text = f"{exact.mean(chances):,.2f}"
    if text == "0.00" and chances[1:].any():
        return "less than 0.01"
    return f"more than {most - 0.01:,.2f}" if most and text == f"{most:,.2f}" and chances[:most].any() else text


def _are_equal(first: Chances, second: Chances) -> bool:
    return bool(np.allclose(exact.mix((1.0, first), (-1.0, second)), 0, atol=1e-12))
