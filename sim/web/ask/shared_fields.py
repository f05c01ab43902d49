"""Fields that several questions have. Each function gives its words of the command."""

import re
from collections.abc import Sequence
from typing import Any

from sim.errors import dotted
from sim.loading.set_syntax import typed
from sim.web.ask.form import Form, NotApplicableError, option
from sim.web.ask.variables import Variable
from sim.words import spoken

FROM_THE_FIRST = "The others are measured against the first."


def number(form: Form, key: str, label: str, meaning: str, default: str = "") -> list[str]:
    """The study checks it. Thousands may be written as in 10,000."""
    text = form.text(key, label, meaning, default)
    return option(key, text.replace(",", "") if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+", text) else text)


def sampling(form: Form, usual: int | str, label: str = "Battles") -> list[str]:
    with form.rare():
        form.labels["-n"] = label
        count = f"{usual:,}" if isinstance(usual, int) else usual
        meaning = f"Fewer are quicker, and more are more precise. Left empty, it is {count}."
        return [*number(form, "trials", label, meaning), *seed(form)]


def seed(form: Form) -> list[str]:
    with form.rare():
        return number(form, "seed", "Seed", "Another number gives other dice. Left empty, it is 0.")


def side(form: Form, label: str, meaning: str = "", default: str | None = None) -> list[str]:
    chosen = form.one("side", label, form.scenario.sides, meaning, default)
    return option("side", chosen) if chosen != form.scenario.sides[0] else []


def variable(form: Form, key: str, only_numbers: bool = False, besides: Variable | None = None) -> Variable:
    """First a part of the scenario, and then one of its values. `besides` is a first one, if this is the second."""
    parts = {
        title: kept
        for title, found in form.subject.variables.parts.items()
        if (kept := [each for each in found if (each.is_number or not only_numbers) and each != besides])
    }
    if not parts:
        raise NotApplicableError("This scenario has no value that could be varied.")
    others = [title for title in parts if parts[title][0].side not in (None, besides and besides.side)] or list(parts)
    usual = next((title for title in others if not (only_numbers and "tactics" in parts[title][0].path)), others[0])
    second = "second " * bool(besides)
    title = form.one(f"{key}_in", f"Where the {second}setting is", list(parts), default=usual)
    found = {dotted(each.path): each for each in parts[title]}
    names = {path: f"{each.name} (now {_in_words(each.value)})" for path, each in found.items()}
    default = next((path for path, each in found.items() if each.path[-1] != "deployment"), None)
    chosen = found[form.one(key, f"{second}setting".capitalize(), names, default=default)]
    form.amend(meaning=chosen.meaning)
    form.labels[dotted(chosen.path)] = chosen.name
    return chosen


def values_to_compare(form: Form, chosen: Variable) -> list[str]:
    path, usual = dotted(chosen.path), list(map(typed, form.subject.variables.to_compare(chosen)))
    key, label = f"values.{path}", f"Values of {chosen.name[:1].lower()}{chosen.name[1:]} to try"
    if chosen.choices:
        options = {typed(each): _in_words(each) for each in chosen.choices}
        values = ",".join(form.several(key, label, options, FROM_THE_FIRST, usual))
    else:
        meaning = f"With commas between them. {FROM_THE_FIRST}"
        values = form.text(key, label, meaning, ", ".join(usual)).strip(", ")
    if "," not in values and ".." not in values:
        form.mistakes.append(f"{label}: give two or more.")
    return _vary(form, path, values, label)


def values_in_a_range(form: Form, chosen: Variable, has_step: bool) -> list[str]:
    path, (low, high) = dotted(chosen.path), form.subject.variables.range_of(chosen)
    ends = [
        form.text(f"from.{path}", f"{chosen.name}: from", default=str(low)),
        form.text(f"to.{path}", f"{chosen.name}: to", default=str(high)),
    ]
    meaning = "Left empty, it is 1 between whole numbers, and otherwise a tenth of the range."
    step = form.text(f"step.{path}", f"{chosen.name}: in steps of", meaning) if has_step else ""
    if not _are_numbers([*ends, step or "1"]):
        form.mistakes.append(f"{chosen.name}: the range needs numbers, written as 4 or 0.5.")
    elif float(ends[0]) >= float(ends[1]):
        form.mistakes.append(f"{chosen.name}: the range must run from a lower number to a higher one.")
    return _vary(form, path, "..".join(ends) + f":{step}" * bool(step), chosen.name)


def _vary(form: Form, path: str, values: str, label: str) -> list[str]:
    form.labels |= {f"--vary {path}": label, "--vary": "The values to try"}
    return option("vary", f"{path}={values}")


def _are_numbers(texts: Sequence[str]) -> bool:
    return all(re.fullmatch(r"[-+]?[0-9]+(\.[0-9]+)?", text) for text in texts)


def _in_words(value: Any) -> str:
    if isinstance(value, dict):
        return "its own list"
    if value is None or isinstance(value, bool):
        return {None: "not set", True: "yes", False: "no"}[value]
    text = f"{value:g}" if isinstance(value, float) else spoken(str(value)) if str(value).isidentifier() else str(value)
    return text if len(text) <= 30 else f"{text[:27]}..."
