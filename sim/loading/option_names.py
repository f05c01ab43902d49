"""Options in the caller's own words.

Every message is written with the command line's options. On its way out it is respelled for whoever asked: `-j` is
`jobs` to Python and to an experiment file.
"""

import contextlib
import re
from collections.abc import Collection, Iterator, Mapping
from contextvars import ContextVar
from typing import Literal

from sim.errors import shown

Caller = Literal["command line", "python", "experiment"]

_CALLER: ContextVar[Caller | None] = ContextVar("caller", default=None)
_SAME_NAMES = (
    "all anchor both budget cells design draw exact fix formula out placed player precision range round sample "
    "scheduler seed set shard side since slurm step target trial vary write no_grid sample_seed against faction prices "
    "got rollouts"
)
OPTIONS = {"trials": "-n", "jobs": "-j", "conditions": "--with", "dry_run": "--dry-run", "on_table": "--on-table"}
"""What messages call each argument that has an option."""
OPTIONS |= {name: f"--{name.replace('_', '-')}" for name in _SAME_NAMES.split()}
_ARGUMENTS = {option: argument for argument, option in OPTIONS.items()}
_OPTION = re.compile(
    r"""(?P<quotation>"(?:[^"\\\n]|\\.)*"|`[^`\n]*`)"""
    rf"|(?<![^\s(])(?P<option>{'|'.join(_ARGUMENTS)})(?![\w=/-]|\.\w)"
    r"""(?:(?P<heading>(?: (?:[\w.-]|"[^"\n]*")+)?:)| (?P<value>[\w.]+=[^\s;)]*[^\s;),]|\d+(?:\.\d+)?|lhs|sobol))?"""
)


@contextlib.contextmanager
def called_from(caller: Caller) -> Iterator[bool]:
    """It gives whether this is the outermost call. One verb that calls another is not a caller from Python."""
    outer = _CALLER.get()
    token = _CALLER.set(outer if outer and caller == "python" else caller)
    try:
        yield outer is None
    finally:
        _CALLER.reset(token)


def respelled(message: str, caller: Caller | None = None, kept: Collection[str] = ()) -> str:
    """By default for the present caller. Quotations are left alone, and so are the options of the `kept` arguments."""
    if (caller := caller or _CALLER.get()) in ("command line", None):
        return message

    def spelled(match: re.Match[str]) -> str:
        if match["quotation"] or (name := _ARGUMENTS[match["option"]]) in kept:
            return match[0]
        if caller == "experiment" and name == "conditions":
            name = "with"
        if heading := match["heading"]:
            return name + (heading.replace(" ", ".", 1) if caller == "experiment" else heading)
        return f"`{_example(name, match['value'], caller == 'python') if match['value'] else name}`"

    return _OPTION.sub(spelled, message)


def relabelled(message: str, labels: Mapping[str, str]) -> str:
    """For a form. `labels` has its words for options, for paths, and for an option with its path. Quotations stay."""
    names = "|".join(map(re.escape, sorted({*labels, *_ARGUMENTS}, key=len, reverse=True)))
    pattern = rf"""(?<![^\s(])({names})(?![\w/-]|\.\w)(:?)|"(?:[^"\\\n]|\\.)*"|`[^`\n]*`"""

    def labelled(match: re.Match[str]) -> str:
        if not (name := match[1]):
            return match[0]
        label = labels.get(name) or _ARGUMENTS[name].replace("_", " ")
        return label + match[2] if match[2] or not name.startswith("-") else shown(label)

    return re.sub(pattern, labelled, message)


def _example(name: str, value: str, is_python: bool) -> str:
    key, _, rest = value.partition("=")
    if rest and not is_python:
        name, value = f"{name}.{key}", rest
    return f"{name}{'=' if is_python else ' = '}{value if re.fullmatch(r'[0-9.]+', value) else shown(value)}"
