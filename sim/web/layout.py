"""What every page shares: its frame, its links, and how it reports a mistake.

Users' text goes only into elements that show text as text, such as `ui.label`. It never goes into `ui.html`,
`ui.markdown` or the text of `.props()`.
"""

import asyncio
import contextlib
import functools
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, ParamSpec, TypeVar
from urllib.parse import urlencode

from nicegui import ui

from sim.errors import InputError
from sim.words import counted

P = ParamSpec("P")
T = TypeVar("T")
ElementT = TypeVar("ElementT", bound=ui.element)

_STYLE = Path(__file__).with_name("style.css")
_LOADER = ThreadPoolExecutor(1, "loader")

ui.button.default_props("no-caps unelevated")
for field in (ui.input, ui.number, ui.select, ui.textarea):
    field.default_props("outlined dense")


async def in_background(function: Callable[P, T], *arguments: P.args, **keywords: P.kwargs) -> T:
    """For whatever reads or writes the user's files. One thread does it all, so edits from two tabs never overlap."""
    return await asyncio.wrap_future(_LOADER.submit(functools.partial(function, *arguments, **keywords)))


def address(page: str, **query: Any) -> str:
    given = {key: value for key, value in query.items() if value}
    return f"{page}?{urlencode(given, doseq=True)}" if given else page


def page(path: str) -> ui.page:
    """A game's first import can take longer than NiceGUI would wait."""
    return ui.page(path, response_timeout=120)


@contextlib.contextmanager
def frame(step: str, title: str, scenario: str = "") -> Iterator[None]:
    """`step` is Start, Edit, Ask or Results. A mistake in the block is shown in place of the rest of the page."""
    ui.page_title(f"{title} - wargame-sim")
    ui.colors(primary="#0067a3", negative="#b3261e", positive="#00704f")
    ui.add_css(_STYLE)
    steps = {"Start": "/", "Edit": "/edit", "Ask": "/ask", "Results": "/results"}
    with ui.element("nav").classes("steps"):
        ui.label("wargame-sim").classes("product")
        for name, path in steps.items():
            if scenario or name in ("Start", "Results"):
                link = ui.link(name, address(path, scenario=scenario))
                link.props["aria-current"] = "page" if name == step else "false"
    with ui.column().classes("page") as content:
        heading(title, 1)
        try:
            yield
        except (InputError, OSError) as error:
            messages(_in_words(error).splitlines())
    ui.skip_link("Skip to the content", target=content)


def heading(text: str, level: int = 2) -> ui.label:
    return ui.label(text).classes(f"heading-{level}").props(f"role=heading aria-level={level}")


def aside(text: str = "") -> ui.label:
    return ui.label(text).classes("aside")


def named(element: ElementT, name: str) -> ElementT:
    """For a screen reader, where the element shows no label of its own."""
    element.props["aria-label"] = name
    return element


def messages(errors: Sequence[str], warnings: Sequence[str] = (), is_open: bool = False) -> None:
    if errors:
        with ui.column().classes("message error").props("role=alert"):
            for line in errors:
                ui.label(line)
    if warnings:
        with ui.expansion(counted(len(warnings), "warning"), value=is_open).props("dense").classes("message warning"):
            for line in warnings:
                ui.label(line)


@contextlib.contextmanager
def mistakes_shown() -> Iterator[None]:
    """For a button's handler: bad input, or a file that cannot be written, ends the block and is told to the user."""
    with ui.context.client:  # the button may be gone by the end, if its section is built afresh
        try:
            yield
        except (InputError, OSError) as error:
            ui.notify(_in_words(error), type="negative", multi_line=True, close_button="Close", timeout=15_000)


def _in_words(error: InputError | OSError) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{Path(error.filename).name}: {error.strerror}"
    return str(error)


async def choice(question: str, *answers: str) -> str | None:
    """Ask in a dialog. None if the user cancels."""
    with ui.context.client.content, ui.dialog() as dialog, ui.card():
        ui.label(question)
        with ui.row():
            for answer in answers:
                button = ui.button(answer, on_click=functools.partial(dialog.submit, answer))
                button.props("autofocus" if answer == answers[0] else "outline")
            ui.button("Cancel", on_click=dialog.close).props("flat")
    chosen: str | None = await dialog
    dialog.delete()
    return chosen
