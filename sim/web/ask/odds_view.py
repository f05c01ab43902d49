"""The odds of an attack, shown as the choices change. The browser draws the charts, since matplotlib is too slow."""

from pathlib import Path

from nicegui import ui

from sim.errors import InputError
from sim.report.document import Document, Plot
from sim.report.page import TEMPLATES
from sim.web import layout
from sim.web.ask import odds_question
from sim.web.ask.form import Form
from sim.web.ask.latest import Latest
from sim.web.layout import in_background

_DETAILS = TEMPLATES.from_string(Path(__file__).with_name("odds.html").read_text("utf-8"))  # it escapes users' text


class OddsView:
    def __init__(self) -> None:
        self._latest = Latest(self._work_out)
        with ui.column().classes("answer") as self._answer:
            self._title = layout.aside().classes("empty:hidden")
            self._headline = ui.label().props("role=status")
            self._messages = ui.column().classes("w-full empty:hidden")
        self._details = ui.column().classes("w-full gap-2")
        self.time = "a few seconds"
        self.has_mistakes = False

    def show(self, form: Form) -> None:
        self._form, self.has_mistakes = form, bool(form.mistakes)
        for element in (self._answer, self._details):
            element.classes("outdated")
        self._latest.ask()

    def stop(self) -> None:
        self._latest.stop()

    async def _work_out(self) -> None:
        form, document = self._form, Document("", "")
        if not (mistakes := form.mistakes):
            try:
                document = await in_background(odds_question.document, form)
            except InputError as error:
                mistakes = form.in_its_words(error)
        if self._latest.is_outdated:
            return
        self.has_mistakes = bool(mistakes)
        self._title.text, (self._headline.text, _, more) = document.title, document.headline.partition("\n")
        with self._messages.clear():
            layout.messages(mistakes)
        with self._details.clear():
            _details(document, more)
        for element in (self._answer, self._details):
            element.classes(remove="outdated")


def _details(document: Document, more: str) -> None:
    """A grid's tables are shaded, and so stand for its heat maps."""
    for line in more.splitlines():
        ui.label(line)
    with ui.element().classes("tiles empty:hidden"):
        for chart in document.charts:
            if isinstance(chart, Plot) and len(chart.x.values) > 1:
                _columns(chart)
    ui.html(_DETAILS.render(document=document), sanitize=False).classes("document")
    if document.notes:
        with ui.expansion("Assumptions").classes("more-options").props("dense"):
            for note in document.notes:
                ui.label(note)


def _columns(plot: Plot) -> None:
    options = {
        "animation": False,
        "grid": {"left": 44, "right": 4, "top": 10, "bottom": 24},
        "xAxis": {"type": "category", "data": list(plot.x.values)},
        "yAxis": {"axisLabel": {"formatter": "{value}%"}},
        "series": [
            {
                "type": "bar",
                "barMaxWidth": 60,
                "color": "#0072b2",
                "data": [100 * share for share in plot.curves[0].values],
            }
        ],
    }
    with ui.column().classes("gap-0 min-w-0"):
        ui.label(plot.title).classes("aside")
        layout.named(ui.echart(options, renderer="svg").classes("w-full h-48").props("role=img"), plot.title)
