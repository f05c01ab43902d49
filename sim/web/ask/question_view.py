"""One question: its form, what is known of the answer so far, and the button that starts it."""

from collections.abc import Sequence

from nicegui import ui

from sim.errors import InputError
from sim.web import layout
from sim.web.ask.estimate_view import EstimateView
from sim.web.ask.form import Form
from sim.web.ask.form_view import FormView
from sim.web.ask.odds_view import OddsView
from sim.web.ask.questions import ADVISE, ODDS, REPLAY, Question
from sim.web.layout import in_background
from sim.web.results import studies


class QuestionView:
    def __init__(self, question: Question, answers: dict[str, Sequence[str]], form: Form) -> None:
        self._question, self._answers, self._subject = question, answers, form.subject
        self._preview: OddsView | EstimateView
        with ui.element().classes("question"):
            with ui.column():
                self._fields = FormView(self._on_answer)
                if question is not ODDS:
                    self._preview = EstimateView(question.fixed_estimate)
                self._start = ui.button("Keep as a result" if question is ODDS else "Start", on_click=self._on_start)
            if question is ODDS:
                with ui.column().classes("odds gap-2"):
                    self._preview = OddsView()
        self._show(form)

    def stop(self) -> None:
        self._preview.stop()

    def _show(self, form: Form) -> None:
        self._fields.show(form.fields)
        self._preview.show(form)

    async def _form(self) -> Form:
        return await in_background(self._question.form, self._subject, dict(self._answers))

    async def _on_answer(self, key: str, answer: Sequence[str]) -> None:
        self._answers[key] = answer
        form = await self._form()
        if not self._start.is_deleted:
            with self._start.client:
                self._show(form)
                ui.navigate.history.replace(self._address(form))

    def _address(self, form: Form) -> str:
        query = {"scenario": self._subject.name, "question": self._question.name, **form.changed_answers()}
        return layout.address("/ask", **query)

    def _sequels(self, form: Form) -> dict[str, str]:
        if self._question is not REPLAY:
            return {}
        query = {"scenario": self._subject.name, "question": ADVISE.name, "at": "step", **form.changed_answers()}
        return {"Ask what to do at a step of this battle": layout.address("/ask", **query)}

    async def _on_start(self) -> None:
        """The button stays off while the browser leaves, so that a double click starts one study."""
        self._start.disable()
        with layout.mistakes_shown():
            form, name = await self._form(), self._subject.name
            if form.mistakes or self._preview.has_mistakes:
                raise InputError("First mend the choice that the message in red names.")
            request = studies.Request(
                question=self._question.title,
                scenario=name,
                arguments=form.arguments,
                estimate=self._preview.time,
                form=self._address(form),
                sequels=self._sequels(form),
                labels=form.labels,
            )
            study = await in_background(studies.start, self._subject.workspace, request)
            self.stop()
            ui.navigate.to(layout.address("/result", name=study.name, scenario=name))
            return
        self._start.enable()
