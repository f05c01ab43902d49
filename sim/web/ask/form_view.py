"""A form's fields on the page."""

from collections.abc import Callable, Sequence

from nicegui import ui

from sim.web import layout
from sim.web.ask.form import NO, YES, Field
from sim.web.picks import Picks

_MOST_WITHOUT_SEARCH = 12
_MOST_BOXES = 12


class FormView:
    """Only the fields that have changed are built again, so the one in use keeps the focus."""

    def __init__(self, on_answer: Callable[[str, Sequence[str]], object]) -> None:
        self._on_answer = on_answer
        self._usual = ui.column().classes("w-full")
        with ui.expansion("More options").classes("more-options").props("dense") as self._fold:
            self._rare = ui.column().classes("w-full")
        self._shown: dict[str, tuple[Field, ui.element, ui.label]] = {}

    def show(self, fields: Sequence[Field]) -> None:
        if not self._shown:
            self._fold.value = any(each.is_rare and each.answer != each.default for each in fields)
        self._fold.visible = any(each.is_rare for each in fields)
        for key in [key for key, (old, _, _) in self._shown.items() if old not in fields]:
            self._shown.pop(key)[1].delete()
        for place, is_rare in ((self._usual, False), (self._rare, True)):
            for index, field in enumerate(each for each in fields if each.is_rare == is_rare):
                if field.key not in self._shown:
                    with place, ui.column().classes("w-full gap-1") as element:
                        self._control(field)
                        self._shown[field.key] = field, element, layout.aside().classes("empty:hidden")
                    element.move(place, index)
                self._shown[field.key][2].text = field.meaning

    def _control(self, field: Field) -> None:
        def tell(*answer: str) -> object:
            return self._on_answer(field.key, answer)

        if field.kind == "text":
            ui.input(field.label, value=field.answer[0], on_change=lambda event: tell(event.value)).classes("w-full")
        elif field.kind == "switch":
            ui.switch(field.label, value=YES in field.answer, on_change=lambda event: tell(YES if event.value else NO))
        elif field.kind == "picks":
            Picks(field.label, field.options, field.answer, "", lambda picked: tell(*picked)).classes("w-full")
        elif field.kind == "boxes" and len(field.options) <= _MOST_BOXES:
            self._boxes(field, tell)
        else:
            is_one, is_long = field.kind == "one", len(field.options) > _MOST_WITHOUT_SEARCH
            value = field.answer[0] if is_one else list(field.answer)
            select = ui.select(
                dict(field.options), label=field.label, value=value, multiple=not is_one, with_input=is_long
            )
            select.on_value_change(lambda event: tell(event.value) if is_one else tell(*event.value))
            if is_long and not is_one:  # or else the letters that found one choice would hide the others
                select.on_value_change(lambda: select.run_method("updateInputValue", ""))
            select.classes("w-full").props("behavior=menu" if is_one else "behavior=menu use-chips")

    def _boxes(self, field: Field, tell: Callable[..., object]) -> None:
        with layout.named(ui.column().classes("gap-2").props("role=group"), field.label):
            ui.label(field.label).classes("heading-3")
            boxes = {key: ui.checkbox(text, value=key in field.answer) for key, text in field.options.items()}
        for box in boxes.values():
            box.props("dense").on_value_change(lambda: tell(*(key for key in boxes if boxes[key].value)))
