"""A question's form, apart from how it is shown.

A question is a function that asks its `Form` for one answer after another, and gives the words of a command. It runs
again after every change. So a field may depend on the answers above it, and with no answers it gives the defaults.
"""

import contextlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from sim.errors import InputError
from sim.loading.option_names import relabelled
from sim.web.ask.subject import Subject
from sim.web.results.studies import OUT

Answers = Mapping[str, Sequence[str]]
"""By the keys of the fields, as in a page's address."""

Options = Mapping[str, str] | Iterable[str]
"""Values, perhaps with what the user sees of each."""

YES, NO = "yes", "no"
_MAX_LETTERS = 1000


class NotApplicableError(InputError):
    """Why a question cannot be asked of this scenario."""


@dataclass(frozen=True)
class Field:
    kind: Literal["text", "switch", "one", "several", "boxes", "picks"]
    key: str
    label: str
    meaning: str = field(compare=False)
    default: Sequence[str]
    options: Mapping[str, str]
    is_rare: bool
    answer: Sequence[str] = field(compare=False)


class Form:
    def __init__(self, subject: Subject, answers: Answers) -> None:
        self.subject, self.scenario, self._answers = subject, subject.scenario, answers
        self.fields: list[Field] = []
        self.labels: dict[str, str] = {}
        """What the form calls the options and the paths that a message may name."""
        self.mistakes: list[str] = []
        self.arguments: list[str] = []
        self._is_rare = False

    @contextlib.contextmanager
    def rare(self) -> Iterator[None]:
        """The fields of this block are folded away."""
        before, self._is_rare = self._is_rare, True
        yield
        self._is_rare = before

    def text(self, key: str, label: str, meaning: str = "", default: str = "") -> str:
        answer = self._answers.get(key) or [default]
        self._add("text", key, label, meaning, [default], {}, answer[:1])
        if len(answer[0]) > _MAX_LETTERS or not answer[0].isprintable():
            self.mistakes.append(f"{label}: this is too long, or has a character that cannot be shown; type it again.")
        return answer[0].strip()

    def switch(self, key: str, label: str, meaning: str = "") -> bool:
        is_on = YES in self._answers.get(key, ())
        self._add("switch", key, label, meaning, [NO], {}, [YES if is_on else NO])
        return is_on

    def one(self, key: str, label: str, options: Options, meaning: str = "", default: str | None = None) -> str:
        """An answer that is not on offer gives way to the default, which is the first unless another is named."""
        offered = _labelled(options)
        default = next(iter(offered)) if default is None else default
        answer = next((each for each in self._answers.get(key, ()) if each in offered), default)
        self._add("one", key, label, meaning, [default], offered, [answer])
        return answer

    def several(
        self, key: str, label: str, options: Options, meaning: str = "", default: Sequence[str] = ()
    ) -> list[str]:
        """With nothing on offer there is no field."""
        offered = _labelled(options)
        answer = [each for each in dict.fromkeys(self._answers.get(key, default)) if each in offered]
        if offered:
            self._add("several", key, label, meaning, default, offered, answer)
        return answer

    def picks(self, key: str, label: str, options: Options, meaning: str, default: Sequence[str]) -> list[str]:
        """Several, of which any may be chosen more than once."""
        offered = _labelled(options)
        answer = [each for each in self._answers.get(key, default) if each in offered]
        self._add("picks", key, label, meaning, default, offered, answer)
        return answer

    def amend(self, **changes: Any) -> None:
        """Change the latest field, as when its meaning depends on its answer."""
        self.fields[-1] = replace(self.fields[-1], **changes)

    def _add(self, kind: Any, key: str, label: str, meaning: str, default: Any, options: Any, answer: Any) -> None:
        self.fields.append(Field(kind, key, label, meaning, list(default), options, self._is_rare, list(answer)))
        self.labels.setdefault(f"--{key}", label)

    def changed_answers(self) -> dict[str, Sequence[str]]:
        """Those that the address must keep. An empty word stands for a choice of nothing."""
        return {each.key: each.answer or [""] for each in self.fields if each.answer != each.default}

    def in_its_words(self, error: InputError) -> list[str]:
        lines = (line.removeprefix(f"{self.subject.name}: ") for line in str(error).splitlines())
        return [relabelled(line, self.labels) for line in lines]


def _labelled(options: Options) -> dict[str, str]:
    return dict(options) if isinstance(options, Mapping) else {each: each for each in options}


def option(name: str, *values: str) -> list[str]:
    """`--name VALUE` for each value that is not empty. None can be taken for an option, or for a result's file."""
    words = []
    for value in filter(None, values):
        words += [f"--{name}={value}"] if value.startswith(("-", OUT)) else [f"--{name}", value]
    return words
