"""Write `docs/api.md` from the docstrings of the names in `sim.__all__`. `make docs` runs this."""

import doctest
import inspect
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import sim
from sim.studies.common.verbs import SHARED, entries

PAGE = Path(__file__).with_name("api.md")
INTRODUCTION = """# Python API

<!-- `make docs` writes this page from the docstrings. Edit those instead. -->

Each command is a function with the same name and options, except that `sim report` is `sim.read`. `help(sim.run)`
shows the same text as this page. The package is typed, so editors and type checkers know each argument and result.
Only the names and attributes on this page are public. Bad input raises [`sim.InputError`](#siminputerror)."""
FUNCTIONS = (
    "run compare sweep balance price meta tune playtests advise odds replay study read load list check new compile"
)


def sections(documented: object) -> dict[str, str]:
    """A NumPy-style docstring by heading. The text before the first heading is under "Summary"."""
    parts = re.split(r"^(\w+)\n-{3,}\n", f"Summary\n---\n{inspect.getdoc(documented)}\n", flags=re.MULTILINE)
    return dict(zip(parts[1::2], parts[2::2], strict=True))


def table(heading: str, rows: Mapping[str, str]) -> str:
    lines = [f"| {heading} | Type | Meaning |", "|---|---|---|"]
    for name, entry in rows.items():
        kind, _, meaning = entry.removeprefix(f"{name} : ").partition("\n")
        lines.append(f"| `{name}` | {kind} | {one_line(meaning)} |")
    return "\n".join(lines)


def one_line(text: str) -> str:
    return " ".join(text.split())


def link(name: str) -> str:
    return f"[`sim.{name}`](#sim{name.lower()})"


def call(name: str, function: Any) -> str:
    """Its signature without the types, which the table gives in words."""
    kept = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    return f"`{name}{inspect.Signature([each.replace(annotation=each.empty) for each in kept])}`"


def example(session: str) -> str:
    """As a script, with each value shown in a comment."""
    steps = doctest.DocTestParser().get_examples(session)
    lines = [step.source.rstrip() + f"  # {one_line(step.want)}" * bool(step.want) for step in steps]
    return "\n".join(["```python", "import sim", "", *lines, "```"])


def function_entry(name: str) -> Iterator[str]:
    parts, shared = sections(getattr(sim, name)), entries(SHARED)
    parameters = entries(parts["Parameters"])
    own = {key: entry for key, entry in parameters.items() if entry != shared.get(key)}
    yield from (f"### `sim.{name}`", call(f"sim.{name}", getattr(sim, name)), parts["Summary"])
    if own:
        yield table("Parameter", own)
    if others := [f"`{key}`" for key in parameters if key not in own]:
        yield f"[Shared parameters](#shared-parameters): {', '.join(others)}."
    kind, _, meaning = parts["Returns"].partition("\n")
    kind = re.sub(r"\w+", lambda word: link(word[0]) if word[0] in sim.__all__ else word[0], kind)
    yield from (f"Returns {kind}. {one_line(meaning)}", example(parts["Examples"]))


def class_entry(name: str) -> Iterator[str]:
    parts = sections(getattr(sim, name))
    yield from (f"### `sim.{name}`", parts["Summary"])
    if "Attributes" in parts:
        yield table("Attribute", entries(parts["Attributes"]))
    if name == "Result":
        methods = {key: each for key, each in vars(sim.Result).items() if callable(each) and key[0] != "_"}
        rows = [f"| {call(key, each)} | {one_line(each.__doc__ or '')} |" for key, each in methods.items()]
        yield "\n".join(["| Method | Meaning |", "|---|---|", *rows])


def page() -> str:
    functions = FUNCTIONS.split()
    classes = [
        "Scenario",
        "Result",
        *(f"{name.title()}Result" for name in functions[: functions.index("study")]),
        "Listing",
    ]
    classes += ["InputError", "InputWarning"]
    index = [f"| {link(name)} | {sections(getattr(sim, name))['Summary'].splitlines()[0]} |" for name in functions]
    parts = [INTRODUCTION, "\n".join(["| Function | What it does |", "|---|---|", *index])]
    parts += ["## Shared parameters", table("Parameter", entries(SHARED))]
    parts += ["## Functions", *(part for name in functions for part in function_entry(name))]
    parts += ["## Classes", *(part for name in classes for part in class_entry(name))]
    return "\n\n".join(map(str.strip, parts)) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
