"""The odds of an attack, shown as the choices change."""

import asyncio
import base64

from nicegui import ui

from sim.errors import InputError
from sim.report.document import Chart, Document, Plot
from sim.report.page import TEMPLATES
from sim.web import layout
from sim.web.ask import odds_question
from sim.web.ask.form import Form
from sim.web.ask.latest import Latest
from sim.web.layout import in_background

_MAX_ROWS = 100
_SECONDS_TO_SETTLE = 0.5


class OddsView:
    def __init__(self) -> None:
        self._latest = Latest(self._work_out)
        self._title = layout.aside().classes("empty:hidden")
        self._headline = ui.label().classes("answer").props("role=status")
        self._details = ui.column().classes("w-full")
        self.time = "a few seconds"
        self.has_mistakes = False

    def show(self, form: Form) -> None:
        self._form, self.has_mistakes = form, bool(form.mistakes)
        for element in (self._headline, self._details):
            element.classes("outdated")
        self._latest.ask()

    def stop(self) -> None:
        self._latest.stop()

    async def _work_out(self) -> None:
        form, document = self._form, None
        try:
            document = None if (mistakes := form.mistakes) else await in_background(odds_question.document, form)
        except InputError as error:
            mistakes = form.in_its_words(error)
        if self._latest.is_outdated:
            return
        self.has_mistakes = bool(mistakes)
        self._title.text, self._headline.text = (document.title, document.headline) if document else ("", "")
        self._headline.classes(remove="outdated")
        with self._details.classes(remove="outdated").clear():
            layout.messages(mistakes)
            slow_charts = _details(document) if document else []
        for chart, place in slow_charts:
            await asyncio.sleep(_SECONDS_TO_SETTLE)
            if not self._latest.is_outdated:
                source = await in_background(_drawn, chart)
                with place.clear():
                    ui.element("img").classes("w-full").props.update(src=source, alt=chart.title)


def _details(document: Document) -> list[tuple[Chart, ui.element]]:
    """The browser draws columns at once. Other charts need matplotlib, which is slow: they get a place to come to."""
    slow_charts: list[tuple[Chart, ui.element]] = []
    with ui.element().classes("tiles"):
        for chart in document.charts:
            if isinstance(chart, Plot) and chart.kind == "columns":
                _columns(chart)
            else:
                with ui.element().classes("col-span-full max-w-3xl") as place:
                    layout.aside("Drawing a chart...")
                slow_charts.append((chart, place))
    parts = TEMPLATES.get_template("parts.html").module  # which escapes users' text
    html = parts.passages(document.passages), parts.tables(document.tables, _MAX_ROWS)  # type: ignore[attr-defined]
    ui.html(str(html[0]), sanitize=False).classes("document")
    ui.html(str(html[1]), sanitize=False).classes("document tables")
    if document.notes:
        with ui.expansion("Assumptions").classes("more-options").props("dense"):
            for note in document.notes:
                ui.label(note)
    return slow_charts


def _columns(plot: Plot) -> None:
    options = {
        "animation": False,
        "grid": {"left": 44, "right": 4, "top": 10, "bottom": 24},
        "xAxis": {"type": "category", "data": list(plot.x.values)},
        "yAxis": {"axisLabel": {"formatter": "{value}%"}},
        "series": [{"type": "bar", "color": "#0072b2", "data": [100 * share for share in plot.curves[0].values]}],
    }
    with ui.column().classes("gap-0 min-w-0"):
        ui.label(plot.title).classes("aside")
        layout.named(ui.echart(options, renderer="svg").classes("w-full h-48").props("role=img"), plot.title)


def _drawn(chart: Chart) -> str:
    from sim.report import figures

    return f"data:image/png;base64,{base64.b64encode(figures.png(figures.draw([chart]))).decode()}"
