"""The section Text: the file itself, for what no form reaches, such as a line that is not valid TOML."""

from nicegui import ui

from sim.web import layout
from sim.web.edit.editor import Editor


async def show(editor: Editor) -> None:
    known = await layout.in_background(editor.draft.text)

    def write(typed: str) -> None:
        nonlocal known
        editor.draft.edit(lambda present: typed if present == known else _both(present, typed))
        known = typed

    async def keep() -> None:
        typed = box.value
        await editor.change(lambda _: write(typed))

    layout.aside("This is the scenario's file. The other sections write it for you, so you seldom need this one.")
    box = ui.textarea("The file's text", value=known, on_change=keep).classes("w-full")
    box.props("autogrow debounce=400 spellcheck=false input-class=font-mono")


def _both(present: str, typed: str) -> str:
    """Another tab changed the draft just now. Its lines are kept, as comments."""
    theirs = [f"# {line}" for line in present.splitlines() if line not in typed.splitlines()]
    return "\n".join([typed.rstrip("\n"), "", "# These lines were changed elsewhere while you typed:", *theirs, ""])
