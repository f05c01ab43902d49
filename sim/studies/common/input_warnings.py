"""Warnings about the input, on a result's page. Its reader may never have seen the terminal."""

from collections.abc import Sequence
from dataclasses import replace

from sim.errors import shown
from sim.loading.scenario import Scenario
from sim.report.document import Document
from sim.studies.common.repeat_command import relative_path
from sim.words import counted

PREFIX = "Warning: "
"""It marks a warning among the assumptions of a manifest."""

_MAX_IN_THE_HEADLINE = 3


def warnings_of(scenario: Scenario) -> list[str]:
    """With no absolute path. A scenario that was changed after loading still has its roster's warnings."""
    lines, files = [*scenario.warnings], [scenario.label]
    if roster := scenario.roster:
        lines, files = (
            [*roster.labelled(roster.warnings), *lines],
            [*files, roster.origin.source.label, roster.origin.name],
        )
    for file in sorted(files, key=len, reverse=True):
        short = relative_path(file)
        lines = [line.replace(shown(file), shown(short)).replace(file, short) for line in lines]
    return [PREFIX + line for line in dict.fromkeys(lines)]


def with_warnings(document: Document, warnings: Sequence[str]) -> Document:
    if len(warnings) <= _MAX_IN_THE_HEADLINE:
        return replace(document, headline="\n".join([document.headline, *warnings]))
    pointer = f"The input has {counted(len(warnings), 'warning')}, which are listed under Assumptions."
    return replace(document, headline=f"{document.headline}\n{pointer}", notes=[*warnings, *document.notes])
