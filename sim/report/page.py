"""A document as one HTML page that needs no other file."""

import base64
from collections.abc import Mapping, Sequence
from numbers import Real

import jinja2

from sim.report.document import Document
from sim.report.playback import Playback
from sim.report.table_blocks import blocks_of, needs_two_names

_MAX_ROWS, _MAX_ROWS_IN_A_NOTEBOOK = 1000, 60
_FIRST_FIGURES = 4
_LETTERS_ON_PAPER = 100

TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("sim.report"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
TEMPLATES.tests["quantity"] = lambda value: isinstance(value, Real) and not isinstance(value, bool)
TEMPLATES.tests["named_by_two"] = needs_two_names
TEMPLATES.filters["printed_blocks"] = lambda table: list(blocks_of(table, _LETTERS_ON_PAPER))
TEMPLATES.filters["base64"] = lambda content: base64.b64encode(content).decode()


def as_page(document: Document, images: Mapping[str, bytes], playbacks: Sequence[Playback]) -> str:
    """`images` holds a PNG for each chart to show, by its name."""
    template = TEMPLATES.get_template("page.html")
    return template.render(
        document=document, images=images, playbacks=playbacks, most_rows=_MAX_ROWS, first_figures=_FIRST_FIGURES
    )


def as_notebook_output(document: Document, images: Mapping[str, bytes]) -> str:
    """With no script or style sheet, which a notebook would drop or apply to itself."""
    template = TEMPLATES.get_template("notebook.html")
    return template.render(document=document, images=images, most_rows=_MAX_ROWS_IN_A_NOTEBOOK)
