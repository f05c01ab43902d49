"""A form's field for one key of a scenario. Its kind comes from the game's models, so any game gets its forms."""

from collections.abc import Callable, Sequence
from typing import Any, Literal, get_args, get_origin

from nicegui import ui
from nicegui.elements.mixins.value_element import ValueElement

from sim.errors import InputError, shown
from sim.loading.set_syntax import int_if_whole, parse_value, typed
from sim.studies.common.wording import capitalised
from sim.web import layout
from sim.web.plain_words import plain
from sim.words import spoken


def label_of(key: str) -> str:
    return capitalised(spoken(key))


class Field(ui.column):
    """`kind` is the key's type, as `type_at` gives it. `on_change` gets the new value, or None for an emptied field."""

    def __init__(self, label: str, kind: Any, value: Any, meaning: str, on_change: Callable[[Any], object]) -> None:
        super().__init__()
        self._kind, self._on_change, self._value = kind, on_change, value
        with self.classes("gap-1"):
            self.control = self._control(label).classes("w-full")
            self._error = ui.label().classes("text-negative text-sm empty:hidden").props("role=alert")
            about = layout.aside(plain(meaning).replace("`", '"')).classes("empty:hidden")
            self.control.props["aria-describedby"] = f"{self._error.html_id} {about.html_id}"

    def show_errors(self, errors: Sequence[str]) -> None:
        self._error.text = "\n".join(errors)
        if not isinstance(self.control, ui.checkbox):
            self.control.props.update({"error": bool(errors), "hide-bottom-space": True})

    def show(self, value: Any) -> None:
        """Put in a value, and do not report it as a change."""
        self._value = value
        self.control.value = as_text(value, self._kind) if isinstance(self.control, ui.input) else value

    def _control(self, label: str) -> ValueElement[Any]:
        kind, value = self._kind, self._value
        if kind is bool and isinstance(value, bool | None):
            return ui.checkbox(label, value=bool(value), on_change=lambda event: self._changed(event.value))
        is_list = get_origin(kind) is list and isinstance(value, list)
        if get_origin(item := get_args(kind)[0] if is_list else kind) is Literal:
            choices = {choice: spoken(str(choice)) for choice in get_args(item)}
            if all(each is None or each in get_args(item) for each in (value if is_list else [value])):
                select = ui.select(choices, label=label, value=value, multiple=is_list, clearable=value is None)
                return select.on_value_change(lambda event: self._changed(event.value))
        box = ui.input(label, value=as_text(value, kind))
        return box.on("blur", self._typed).on("keydown.enter", self._typed)

    def _typed(self) -> object:
        if self.control.value == as_text(self._value, self._kind):
            return None
        return self._changed(from_text(self.control.value, self._kind))

    def _changed(self, value: Any) -> object:
        if value == self._value:
            return None
        self._value = value
        return self._on_change(value)


def as_text(value: Any, kind: Any) -> str:
    """A list has no brackets round it."""
    if isinstance(value, list) and _is_list(kind):
        return ", ".join(typed(int_if_whole(item)) for item in value)
    return "" if value is None else value if isinstance(value, str) else shown(int_if_whole(value))


def from_text(text: str, kind: Any) -> Any:
    """What cannot be read stays text, and the scenario's check then says what is wrong with it."""
    if not (text := text.strip()):
        return [] if get_origin(kind) is list else None
    if kind is str:
        return text
    try:
        return parse_value(f"[{text}]" if _is_list(kind) else text, "")
    except InputError:
        return [each.strip(' "') for each in text.split(",") if each.strip()] if _is_list(kind) else text


def _is_list(kind: Any) -> bool:
    return get_origin(kind) in (list, tuple)
