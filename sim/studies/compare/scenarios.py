"""A comparison whose variants are whole scenarios, in place of values of one."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from sim.batch.job import CheckedVariant, Variant
from sim.batch.manifest import Design, Manifest, Varied
from sim.errors import InputError, dotted
from sim.loading.scenario import Scenario
from sim.studies.common.input_warnings import warnings_of
from sim.studies.common.manifests import assumptions_of, manifest_for
from sim.studies.common.options import SamplingOptions
from sim.studies.common.repeat_command import relative_path
from sim.words import listed

_COLUMN = "scenario"


def check_comparable(scenarios: Sequence[Scenario]) -> None:
    first, *others = scenarios
    for other in others:
        if other.game != first.game:
            games = f"its game is {other.game}, but that of {first.label} is {first.game}"
            raise InputError(f"{other.label}: {games}; only scenarios of one game can be compared")
        if other.sides != first.sides:
            sides = f"its sides are {_sides(other)}, but those of {first.label} are {_sides(first)}"
            raise InputError(f"{other.label}: {sides}; to be compared, they need the same names in the same order")
    counted = _what_is_counted(first)
    if odd := next((other for other in others if _what_is_counted(other) != counted), None):
        raise InputError(f"{odd.label}: its battles have other endings or tallies than those of {first.label}")


def _sides(scenario: Scenario) -> str:
    return listed([dotted((side,)) for side in scenario.sides])


def _what_is_counted(scenario: Scenario) -> object:
    schema = scenario.game_definition.prepare(scenario.spec).schema
    return schema.endings, schema.counters, [series.name for series in schema.series]


def as_variants(scenarios: Sequence[Scenario]) -> list[Variant]:
    """The empty path stands for the whole scenario."""
    return [CheckedVariant([((), each.data)], each.spec) for each in scenarios]


def manifest_of(scenarios: Sequence[Scenario], sampling: SamplingOptions, question: str) -> Manifest:
    (first, *others), names = scenarios, _names(scenarios)
    resolved = [other.spec.model_dump(mode="json", by_alias=True) for other in others]
    design = Design(vary=[Varied(path=_COLUMN, values=names)], others=resolved)
    manifest = manifest_for("compare", first, sampling, design, [other.label for other in others], question)
    titles = list(dict.fromkeys(each.name for each in scenarios))
    assumptions = [*_assumptions(scenarios, names), *dict.fromkeys(w for each in scenarios for w in warnings_of(each))]
    about = {"title": listed(titles) if len(titles) < 3 else f"{first.name}, and {len(others)} more"}
    if any(other.overrides != first.overrides for other in others):
        about["command"] = ""  # a command's --set applies to all its scenarios
    return manifest.model_copy(update={"about": manifest.about.model_copy(update=about | {"assumptions": assumptions})})


def _names(scenarios: Sequence[Scenario]) -> list[str]:
    """As short as tells them apart: a file's name, then its path, and then its place in the list."""
    names = [Path(each.label).name if Path(each.label).suffix else each.label for each in scenarios]
    uses = Counter(names)
    names = [
        name if uses[name] == 1 else relative_path(each.label) for name, each in zip(names, scenarios, strict=True)
    ]
    uses = Counter(names)
    return [name if uses[name] == 1 else f"{name} ({place})" for place, name in enumerate(names, 1)]


def _assumptions(scenarios: Sequence[Scenario], names: Sequence[str]) -> Iterator[str]:
    """One that does not hold in all of them says where it does."""
    each = list(map(assumptions_of, scenarios))
    for line in dict.fromkeys(line for lines in each for line in lines):
        where = [name for name, lines in zip(names, each, strict=True) if line in lines]
        yield line if len(where) == len(names) else f"In {listed(where)}: {line}"
