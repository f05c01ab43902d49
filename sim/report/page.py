"""A document as one HTML page that needs no other file."""

import base64
from collections.abc import Mapping

import jinja2

from sim.report.document import Document

MOST_ROWS = 200

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("sim.report"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def as_html(document: Document, images: Mapping[str, bytes], whole_page: bool = True) -> str:
    """`images` holds a PNG for each chart to show, by its name. A notebook takes only the page's body."""
    encoded = {name: base64.b64encode(image).decode() for name, image in images.items()}
    template = _TEMPLATES.get_template("page.html" if whole_page else "body.html")
    return template.render(document=document, images=encoded, most_rows=MOST_ROWS)
