"""One result: its progress while it is played, and then its page, its files and its command."""

import asyncio
import time

from nicegui import ui

from sim.batch.background import State
from sim.errors import InputError
from sim.loading.option_names import relabelled
from sim.web import layout
from sim.web.results import history
from sim.web.results.downloads import file_address
from sim.web.results.history import PAGE, Entry
from sim.web.results.studies import Study, errors_in
from sim.web.workspace import Workspace
from sim.words import listed

_KEPT = "The battles that were stored are kept, and it can go on from them."
ENDINGS: dict[State, str] = {
    "running": "Under way",
    "stopped": f"It was stopped. {_KEPT}",
    "killed": f"Its process was ended from outside, perhaps as the computer shut down. {_KEPT}",
    "failed": "It could not be finished.",
}


def show_origin(entry: Entry) -> None:
    when = time.strftime("%Y-%m-%d at %H:%M", time.localtime(entry.time))
    if not entry.study:
        layout.aside(f"Made elsewhere, on {when}.")
        return
    layout.aside(f"Asked of {entry.study.request.scenario} on {when}, and kept in {entry.name}.")
    if entry.changed_files:
        layout.aside(f"This may be out of date: {listed(entry.changed_files)} changed afterwards.").classes("font-bold")


class ResultView:
    def __init__(self, workspace: Workspace, entry: Entry) -> None:
        self._workspace, self._entry = workspace, entry
        self._content = ui.column().classes("w-full min-w-0")
        self._build()
        self._timer = ui.timer(0.5, self._update)

    async def _update(self) -> None:
        try:
            entry = await asyncio.to_thread(history.find, self._workspace, self._entry.name)
        except (InputError, OSError):
            self._timer.cancel()
            with self._content.clear():
                layout.messages([f"{self._entry.name} has been moved or deleted."])
            return
        if entry != self._entry:
            self._entry = entry
            self._build()
        elif entry.state == "running" and entry.study:
            self._show_progress(entry.study)

    def _build(self) -> None:
        entry = self._entry
        with self._content.clear():
            show_origin(entry)
            if entry.state == "running" and entry.study:
                self._progress(entry.study)
            elif entry.state == "done":
                self._finished()
            else:
                self._unfinished(entry.study)
            if entry.study and entry.state == "done":
                for text, address in entry.study.request.sequels.items():
                    ui.link(text, address)
            if entry.study and entry.study.request.form:
                ui.link("Ask again, with other choices", entry.study.request.form)
            if entry.command:
                layout.aside("This command repeats it in a terminal, from the same folder and files:")
                ui.label(entry.command).classes("command")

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
        ui.label(ENDINGS[self._entry.state]).props("role=status")
        if study:
            has_failed = self._entry.state == "failed"
            errors = errors_in(study.process.log()) if has_failed else ()
            layout.messages([relabelled(line, study.request.labels) for line in errors])
            ui.button("Try again" if has_failed else "Go on", on_click=lambda: self._resume(study))

    async def _resume(self, study: Study) -> None:
        with layout.mistakes_shown():
            await layout.in_background(study.resume)
        await self._update()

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
        if entry.priced_sheet:
            layout.aside('To play with these prices, go to Edit, and choose "Use new prices" above the units.')
        frame = ui.element("iframe").classes("result")
        frame.props.update(src=file_address(f"{entry.name}/{PAGE}"), title=f"The result in {entry.name}")

    def _download(self, text: str, name: str) -> ui.button:
        button = ui.button(text, icon="download")
        button.props.update(href=file_address(f"{self._entry.name}/{name}", download=True), download=name)
        return button
