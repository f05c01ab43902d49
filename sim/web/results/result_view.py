"""One result: its progress while it is played, and then its page, its files and its command."""

import time

from nicegui import ui

from sim.batch.background import State
from sim.loading.option_names import relabelled
from sim.web import layout
from sim.web.results.downloads import file_address
from sim.web.results.history import PAGE, Entry
from sim.web.results.studies import Study, errors_in

_KEPT = "The battles that were stored are kept, and it can go on from them."
ENDINGS: dict[State, str] = {
    "running": "Under way",
    "stopped": f"It was stopped. {_KEPT}",
    "killed": f"Its process was ended from outside, perhaps as the computer shut down. {_KEPT}",
    "failed": "It could not be finished.",
}


class ResultView:
    def __init__(self, entry: Entry) -> None:
        self._entry = entry
        self._content = ui.column().classes("w-full min-w-0")
        self._build()
        ui.timer(0.5, self._update)

    def _build(self) -> None:
        entry = self._entry
        self._state = entry.state
        with self._content.clear():
            if self._state == "running" and entry.study:
                self._progress(entry.study)
            elif self._state == "done":
                self._finished()
            else:
                self._unfinished(entry.study)
            if entry.study and entry.study.request.form:
                ui.link("Ask again, with other choices", entry.study.request.form)
            if entry.command:
                layout.aside("This command repeats it in a terminal, from the same folder and files:")
                ui.label(entry.command).classes("command")

    def _update(self) -> None:
        if self._entry.state != self._state:
            self._build()
        elif self._state == "running" and self._entry.study:
            self._show_progress(self._entry.study)

    def _progress(self, study: Study) -> None:
        self._step = ui.label().classes("text-lg")
        self._bar = layout.named(ui.linear_progress(show_value=False, size="12px"), "Progress of this step")
        self._bar.props("instant-feedback")
        self._clock = layout.aside()
        stop = ui.button("Stop", on_click=study.process.stop, color="negative").props("outline")
        stop.on_click(stop.disable)
        layout.aside(
            "It goes on if you close this page, and even if you stop wargame-sim. Find it again under Results."
        )
        self._show_progress(study)

    def _show_progress(self, study: Study) -> None:
        report, log = study.process.report(), study.process.log()
        is_counting = 0 < report.done < report.total
        self._bar.value = report.done / report.total if is_counting else 0
        self._bar.props["indeterminate"] = not is_counting
        if log and "ompiling" in log[-1] and not report.done:
            self._step.text = "Getting this game ready. That happens only once, and takes up to a minute."
        elif report.stage:
            step = f"Step {report.stage}: " if report.stage > 1 else ""
            self._step.text = f"{step}{report.label}{f', {self._bar.value:.0%} done' if is_counting else ''}"
        else:
            self._step.text = "Starting"
        minutes, seconds = divmod(round(time.time() - report.started), 60)
        expected = f" The estimate for the whole was {study.request.estimate}." if study.request.estimate else ""
        self._clock.text = f"It has run for {minutes}:{seconds:02}.{expected}"

    def _unfinished(self, study: Study | None) -> None:
        ui.label(ENDINGS[self._state]).props("role=status")
        if study:
            errors = errors_in(study.process.log()) if self._state == "failed" else ()
            layout.messages([relabelled(line, study.request.labels) for line in errors])
            ui.button("Try again" if self._state == "failed" else "Go on", on_click=lambda: self._resume(study))

    def _resume(self, study: Study) -> None:
        with layout.mistakes_shown():
            study.resume()
        self._update()

    def _finished(self) -> None:
        entry = self._entry
        with ui.row().classes("items-center gap-2"):
            if entry.priced_sheet:
                self._download("Download the priced sheet", entry.priced_sheet)
            self._download("Download the page", PAGE).props("outline")
            with ui.dropdown_button("Tables and figures", auto_close=True).props("outline no-caps"), ui.list():
                for name in entry.downloads:
                    if name not in (PAGE, entry.priced_sheet):
                        ui.item(name).props["href"] = file_address(f"{entry.name}/{name}", download=True)
            ui.link("Open the page alone", file_address(f"{entry.name}/{PAGE}"), new_tab=True)
        frame = ui.element("iframe").classes("result")
        frame.props.update(src=file_address(f"{entry.name}/{PAGE}"), title=f"The result in {entry.name}")

    def _download(self, text: str, name: str) -> ui.button:
        button = ui.button(text, icon="download")
        button.props.update(href=file_address(f"{self._entry.name}/{name}", download=True), download=name)
        return button
