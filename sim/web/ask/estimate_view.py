"""How long a study will take, or what is wrong with its choices."""

import asyncio

from nicegui import ui

from sim.errors import InputError
from sim.web import layout
from sim.web.ask.form import Form
from sim.web.ask.latest import Latest
from sim.web.results import studies

_SECONDS_TO_SETTLE, _SECONDS_OF_PATIENCE = 0.6, 8
_ONE_AT_A_TIME = asyncio.Lock()  # among all tabs


class EstimateView:
    """A process that is under way is left to finish, since it may be compiling the game."""

    def __init__(self, fixed: str) -> None:
        self._fixed, self._latest = fixed, Latest(self._estimate)
        self._status = ui.label().props("role=status").classes("empty:hidden")
        self._messages = ui.column().classes("w-full empty:hidden")
        self.time = fixed
        self.has_mistakes = False

    def show(self, form: Form) -> None:
        self._form = form
        self._tell(self._fixed, form.mistakes)
        if not self._fixed:
            self._latest.ask()

    def stop(self) -> None:
        self._latest.stop()

    def _tell(self, time: str, mistakes: list[str]) -> None:
        self.time, self.has_mistakes = time, bool(mistakes)
        waiting = "Working out how long it will take. You need not wait for that."
        more = "" if self._fixed else ", and a few seconds more to draw its page"
        self._status.text = "" if mistakes else f"It will take {time}{more}." if time else waiting
        with self._messages.clear():
            layout.messages(mistakes)

    def _explain_the_wait(self) -> None:
        if not (self.time or self.has_mistakes):
            self._status.text = (
                "Still working out how long it will take. The first time that a game is played here, "
                "its rules are compiled, which takes up to a minute. You need not wait for that."
            )

    async def _estimate(self) -> None:
        await asyncio.sleep(_SECONDS_TO_SETTLE)
        reminder = asyncio.get_running_loop().call_later(_SECONDS_OF_PATIENCE, self._explain_the_wait)
        try:
            async with _ONE_AT_A_TIME:
                if self._latest.is_outdated or (form := self._form).mistakes:
                    return
                time, mistakes = await studies.estimate(form.arguments), []
        except InputError as error:
            time, mistakes = "", form.in_its_words(error)
        finally:
            reminder.cancel()
        if not self._latest.is_outdated:
            self._tell(time, mistakes)
