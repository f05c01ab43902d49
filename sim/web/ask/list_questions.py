"""The forms of the questions that build their own armies: what units should cost, and which lists are best."""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath

from sim.engine.scenario import Unit
from sim.errors import InputError
from sim.report.rosters import suffix_for_new_points
from sim.studies.lists.replies import DEFAULT_TRIALS
from sim.studies.lists.rules import units_for_sale
from sim.studies.price.config import TRIALS_PER_UNIT
from sim.studies.price.formula.keys import ALL, keys_of
from sim.studies.price.formula.profiles import ProfileReader
from sim.web.ask import shared_fields as fields
from sim.web.ask.form import Form, NotApplicableError, option
from sim.web.results.studies import OUT
from sim.words import spoken


def price(form: Form) -> list[str]:
    subject, units = form.subject, _for_sale(form)
    opponents = {"random": "Armies drawn at random", "best": "The lists that good players would bring"}
    meaning = "Good lists find the combinations that a price misses. They take several times as long."
    words = option("against", "best" * (form.one("against", "Fair among", opponents, meaning) == "best"))
    words += _budget(form)
    words += fields.number(form, "round", "Round prices to", "Such as 5. Left empty, they are as exact as is useful.")
    if form.switch("formula", "Find a points formula too", "What each stat and keyword is worth, to price new units."):
        words += _formula(form, units)
    with form.rare():
        scale = {"": "None: keep the total of all prices"} | {name: name for name in units}
        words += option("anchor", form.one("anchor", "The unit that sets the scale", scale))
        priced = [name for name, unit in units.items() if unit.points is not None]
        words += option("fix", *form.several("fix", "Prices not to change", priced))
        meaning = "The prices then suit them all. They must have the same units."
        others = form.several("also", "Other scenarios to play too", subject.other_scenarios, meaning)
        words += _earlier_prices(form, "since", "Show what has moved since", "Nothing")
        words += ["--no-grid"] * form.switch("no-grid", "Skip the duels of unit against unit", "That is quicker.")
    stem = re.sub(r"\W+", "-", PurePosixPath(subject.name).stem)[:40].strip("-") or "units"
    words += ["--write", f"{OUT}/{stem}-priced{suffix_for_new_points(form.scenario)}"]
    return ["price", subject.name, *others, *words, *fields.sampling(form, f"{TRIALS_PER_UNIT:,} for each unit")]


def meta(form: Form) -> list[str]:
    spec, units = form.scenario.spec, _for_sale(form)
    has_points = any(unit.points for unit in units.values())
    if not (has_points or form.subject.price_results):
        remedy = 'Give them some under Edit, or first ask "What should units cost?".'
        raise NotApplicableError(f"Lists are bought with points, and these units have none. {remedy}")
    enemies = {"": "Any good list"} | {name: f"The army of {name}" for name in spec.sides}
    enemies |= {name: f"The army called {name}" for name in spec.armies}
    words = [*_budget(form), *option("against", form.one("against", "Best against", enemies))]
    if factions := {unit.faction: unit.faction for unit in units.values() if unit.faction}:
        words += option("faction", form.one("faction", "Lists of", {"": "Any faction"} | factions))
    words += _earlier_prices(form, "prices", "Prices", "Those of the scenario" * has_points)
    return ["meta", form.subject.name, *words, *fields.sampling(form, DEFAULT_TRIALS, "Battles for each score")]


def _for_sale(form: Form) -> dict[str, Unit]:
    try:
        return units_for_sale([form.scenario])
    except InputError:
        raise NotApplicableError("This needs two kinds of unit or more that an army may buy.") from None


def _formula(form: Form, units: Iterable[str]) -> list[str]:
    reader = ProfileReader(form.scenario)
    keys = {key.name: spoken(key.name) for key in keys_of(reader, list(map(reader.profile, units))) if key.is_used}
    chosen = form.several("keys", "Stats and keywords in the formula", keys, "Left empty, it has them all.")
    form.labels["--formula"] = "Stats and keywords in the formula"
    return option("formula", ",".join(chosen) or ALL)


def _budget(form: Form) -> list[str]:
    return fields.number(form, "budget", "Points in an army", "Left empty, it follows the scenario's own armies.")


def _earlier_prices(form: Form, key: str, label: str, instead: str) -> list[str]:
    """`instead` names the choice of no result, if that is one."""
    results = {name: f"The prices of {name}" for name in form.subject.price_results}
    return option(key, form.one(key, label, ({"": instead} if instead else {}) | results)) if results else []
