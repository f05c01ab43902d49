"""The page of questions. They are asked of the saved file, so that a result's command repeats it."""

from collections.abc import Sequence

from fastapi import Request
from nicegui import ui

from sim.errors import InputError
from sim.loading.rosters.workbooks import SUFFIXES
from sim.web import layout, saving
from sim.web.ask.form import NotApplicableError
from sim.web.ask.question_view import QuestionView
from sim.web.ask.questions import ADVISE, BY_PURPOSE, COMPARE, PLAYTESTS, QUESTIONS, Question
from sim.web.ask.subject import Subject
from sim.web.checking import check
from sim.web.drafts import Draft
from sim.web.layout import in_background
from sim.web.named_files import versions
from sim.web.start.drop_zone import DropZone, stored
from sim.web.start.uploads import Files
from sim.web.workspace import Workspace


def register(workspace: Workspace) -> None:
    @layout.page("/ask")
    async def ask(request: Request, scenario: str = "", question: str = "") -> None:
        asked, query = QUESTIONS.get(question), request.query_params
        with layout.frame("Ask", asked.title if asked else "What do you want to know?", scenario):
            if not scenario:
                raise InputError("First choose a scenario, under Start.")
            answers = {key: query.getlist(key) for key in query if key not in ("scenario", "question")}
            await AskPage(Draft(workspace, scenario), asked, dict(answers)).build()


class AskPage:
    """It is built afresh whenever a file of the scenario changes, and keeps the answers."""

    def __init__(self, draft: Draft, question: Question | None, answers: dict[str, Sequence[str]]) -> None:
        self._draft, self._question, self._answers = draft, question, answers
        self._version: object = None
        self._view: QuestionView | None = None

    async def build(self) -> None:
        with ui.row().classes("items-baseline gap-y-0"):
            layout.aside(f"About {self._draft.name}")
            if self._question:
                ui.link("All questions", layout.address("/ask", scenario=self._draft.name)).classes("text-sm")
        self._content = ui.column().classes("w-full")
        await self._catch_up()
        ui.timer(1, self._catch_up)

    def _present_version(self) -> object:
        return versions(self._draft.workspace, self._draft.name), self._draft.is_unsaved

    async def _catch_up(self) -> None:
        if (version := await in_background(self._present_version)) == self._version:
            return
        self._version, draft = version, self._draft
        checked = await in_background(check, draft.workspace, draft.name)
        if self._view:
            self._view.stop()
        with self._content.clear():
            if draft.is_unsaved:
                self._offer_to_save()
            layout.messages(checked.plain_errors)
            if checked.errors:
                ui.link("Mend the scenario, under Edit", layout.address("/edit", scenario=draft.name))
            else:
                subject = Subject(draft.workspace, draft.name, checked.valid())
                await (self._one_question(subject, self._question) if self._question else self._all_questions(subject))
                layout.messages((), checked.plain_warnings)

    def _offer_to_save(self) -> None:
        def same_question(copy: str) -> str:
            return layout.address(
                "/ask", **self._answers, scenario=copy, question=self._question and self._question.name
            )

        with ui.column().classes("message warning px-4 py-3"):
            ui.label("You have changes that are not saved. Until they are, answers are about the file as it was.")
            with ui.row().classes("gap-2"):
                if self._draft.is_toml:
                    ui.button("Save", on_click=lambda: saving.save(self._draft, same_question))
                for text, afterwards in (("Save a copy", same_question), ("Save a copy and compare", _comparison)):
                    ui.button(text, on_click=lambda to=afterwards: saving.save_a_copy(self._draft, to)).props("outline")

    async def _one_question(self, subject: Subject, question: Question) -> None:
        ui.label(question.summary)
        if question is ADVISE:
            ui.link(
                "Lay out the position, under Set-up", layout.address("/edit", scenario=subject.name, section="Set-up")
            )
        if question is PLAYTESTS:
            DropZone(subject.workspace, "Drop a log of games here.", SUFFIXES, self._receive_log, most=1)
        try:
            form = await in_background(question.form, subject, self._answers)
        except NotApplicableError as error:
            ui.label(str(error)).classes("message warning px-4 py-3")
        else:
            self._view = QuestionView(question, self._answers, form)

    async def _receive_log(self, files: Files) -> None:
        if names := await stored(self._draft.workspace, files):
            ui.navigate.to(layout.address("/ask", scenario=self._draft.name, question=PLAYTESTS.name, log=names))

    async def _all_questions(self, subject: Subject) -> None:
        if original := await in_background(lambda: subject.original):
            ui.link(f"Compare this copy with its original, {original}", _comparison(subject.name))
        obstacles = await in_background(_obstacles, subject)
        for purpose, questions in BY_PURPOSE.items():
            layout.heading(purpose)
            with ui.element().classes("tiles"):
                for question in questions:
                    with ui.column().classes("tile question-tile"):
                        address = layout.address("/ask", scenario=subject.name, question=question.name)
                        ui.link(question.title, address).classes("heading-3")
                        layout.aside(obstacles.get(question.name, question.summary))


def _obstacles(subject: Subject) -> dict[str, str]:
    """Why each question that does not apply does not."""
    found = {}
    for name, question in QUESTIONS.items():
        try:
            question.form(subject, {})
        except NotApplicableError as error:
            found[name] = str(error)
    return found


def _comparison(copy: str) -> str:
    return layout.address("/ask", scenario=copy, question=COMPARE.name, compare="files")
