"""The form of the odds of an attack, which are worked out as it changes."""

import contextlib
from collections import Counter
from dataclasses import dataclass
from typing import Any

from sim.engine import game
from sim.errors import InputError
from sim.loading.option_names import called_from
from sim.report.document import Document
from sim.studies.odds import odds as odds_study
from sim.studies.odds.unit_names import ALL, UnitNames
from sim.web.ask.form import Form, option
from sim.web.results.studies import OUT
from sim.words import spoken


@dataclass(frozen=True)
class _Choices:
    attacker: str
    target: str
    range: str
    conditions: list[str]
    got: str


def odds(form: Form) -> list[str]:
    attack = _attack(form)
    # A space keeps a name from being taken for an option, and names are matched without their spaces.
    names = [" " * name.startswith(("-", OUT)) + name for name in (attack.attacker, attack.target)]
    words = [*option("range", attack.range), *option("with", *attack.conditions), *option("got", attack.got)]
    return ["odds", form.subject.name, *names, *words]


def document(form: Form) -> Document:
    """What the form's command would show, without loading the scenario again."""
    attack = _attack(Form(form.subject, form.changed_answers()))
    options: dict[str, Any] = {
        "range": attack.range or None,
        "conditions": attack.conditions,
        "got": attack.got or None,
    }
    with called_from("command line"):
        return odds_study(form.scenario, attack.attacker, attack.target, **options)._document


def _attack(form: Form) -> _Choices:
    scenario = form.scenario
    spec, names = scenario.spec, UnitNames(scenario)
    if is_grid := form.switch("grid", "A grid of all against all"):
        groups = {name: _group_in_words(name) for name, units in names.groups.items() if units}
        attacker, target = form.one("rows", "Attackers", groups), form.one("columns", "Targets", groups)
    else:
        units = {name: name for name in spec.units}
        units |= {names.label(each): f"{each.id}, as {scenario.sides[each.side]} fields it" for each in spec.fielded()}
        counts = (Counter(each.type for each in spec.fielded() if each.side == side) for side in range(2))
        first, second = (max(count, key=count.__getitem__, default=next(iter(units))) for count in counts)
        meaning = "They attack together. Add a unit twice for two of it."
        attacker = "+".join(form.picks("attackers", "Attackers", units, meaning, [first]))
        target = form.one("target", "Target", units, default=second)
        if not attacker:
            form.mistakes.append("Attackers: choose one or more.")
    usual = "" if is_grid else _range_within_reach(form, names, attacker, target)
    lengths = f"In {scenario.game_definition.lengths}. " if scenario.game_definition.lengths else ""
    distance = form.text("range", "Range", f"{lengths}Left empty, the game chooses one.", usual)
    conditions = {name: f"{spoken(name)}: {text}" for name, text in scenario.game_definition.conditions(spec).items()}
    chosen = form.several("with", "Conditions", conditions)
    if conditions:
        form.amend(kind="boxes")
    with form.rare():
        got = "" if is_grid else form.text("got", "Damage that I rolled", "To learn how lucky or unlucky that was.")
    return _Choices(attacker, target, distance, chosen, got)


def _range_within_reach(form: Form, names: UnitNames, attacker: str, target: str) -> str:
    """Empty if the usual range suits the attackers' weapons."""
    with contextlib.suppress(InputError):
        attack = game.Attack(names.party(attacker, True), names.party(target, False)[0], None, frozenset())
        if (better := form.scenario.game_definition.odds(form.scenario.spec, attack).better_range) is not None:
            return f"{better:g}"
    return ""


def _group_in_words(group: str) -> str:
    kind, _, name = group.partition(":")
    return "All units" if group == ALL else f"The {kind} {name}"
