"""Writing TOML for people to edit: a key with its value, and a file's sides with its comments kept."""

import functools
import re
import tomllib
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from sim.engine.game import Data
from sim.errors import KeyPath, dotted, shown

_WIDTH = 110
_STRINGS = (r'"{3}(?:\\.|[^\\])*?"{3,5}', r"'{3}.*?'{3,5}", r'"(?:\\.|[^"\\])*"', r"'[^']*'")
_STRING_OR_COMMENT = re.compile("|".join([*_STRINGS, r"(#[^\n]*)"]), re.DOTALL)


def entry(key: str, value: Any) -> str:
    """A long list is broken into rows."""
    line = f"{dotted((key,))} = {shown(value)}"
    if len(line) > _WIDTH and isinstance(value, list):
        rows = [""]
        for item in map(shown, value):
            if rows[-1] and len(rows[-1]) + len(item) > _WIDTH - 10:
                rows.append("")
            rows[-1] += f" {item},"
        line = "\n".join([f"{dotted((key,))} = [", *(f"   {row}" for row in rows), "]"])
    return line.replace("\x7f", "\\u007f")


class _Statement(NamedTuple):
    """A table's heading, or a key with its value."""

    path: KeyPath
    above: str  # the comments and blank lines before it
    text: str

    @property
    def is_heading(self) -> bool:
        return self.text.lstrip().startswith("[")


def with_side_keys(text: str, changes: Mapping[str, Data]) -> str:
    """The file with these keys of each side replaced. Its sides are laid out afresh, with a line for each unit.

    tomlkit would drop the comments of what it replaces, and keep a side that is written in braces on one line.
    """
    statements = list(_statements(text))
    old = [each for each in statements if each.path[:1] == ("sides",)]
    place = statements.index(next((each for each in old if each.is_heading), statements[-1]))
    before, after = (
        "".join(each.above + each.text for each in part if each.path[:1] != ("sides",))
        for part in (statements[:place], statements[place:])
    )
    own = tomllib.loads(text).get("sides", {})  # an included file may hold the rest
    sides = {name: own.get(name, {}) | changes.get(name, {}) for name in (*own, *changes)}
    written = "\n".join(_table(("sides",), sides, old))
    return "\n\n".join(part.strip("\n") for part in (before, written, after) if part.strip()) + "\n"


def without_keys(text: str, paths: Collection[KeyPath]) -> str:
    """The file without these keys. A line that held nothing else becomes a comment."""
    import tomlkit

    def is_dropped(statement: _Statement) -> bool:
        return any(statement.path[: len(path)] == path for path in paths)

    kept = "".join(
        each.above + (re.sub(r"(?m)^(?=.)", "# ", each.text) if is_dropped(each) else each.text)
        for each in _statements(text)
    )
    document: Any = tomlkit.parse(kept)
    for *owners, key in paths:  # those that share a pair of braces with others
        functools.reduce(lambda table, owner: table.get(owner, {}), owners, document).pop(key, None)
    return tomlkit.dumps(document)


def _statements(text: str) -> Iterator[_Statement]:
    """Each ends at the first line with which it parses. The last has no path, and holds the closing comments."""
    table: KeyPath = ()
    above = lines = ""
    for line in text.removesuffix("\n").split("\n"):
        lines += line + "\n"
        try:
            data = tomllib.loads(lines)
        except tomllib.TOMLDecodeError:
            continue
        if not data:
            above += lines
        else:
            statement, above = _Statement(_sole_path(data), above, lines), ""
            if statement.is_heading:
                table = statement.path
            yield statement if statement.is_heading else statement._replace(path=table + statement.path)
        lines = ""
    yield _Statement((), above, "")


def _sole_path(data: Any) -> KeyPath:
    """Down through tables, for as long as each has just one key."""
    if isinstance(data, dict) and len(data) == 1:
        ((key, value),) = data.items()
        return key, *_sole_path(value)
    return ()


def _table(path: KeyPath, table: Data, old: Sequence[_Statement]) -> Iterator[str]:
    """`old` are the statements that lay within it. Their comments go to the key that they are about."""
    about = {key: [each for each in old if each.path[: len(path) + 1] == (*path, key)] for key in table}
    own = [each for each in old if len(each.path) == len(path) or each.path[len(path)] not in table]
    yield from ["", *_commented(f"[{dotted(path)}]", own)] if len(path) > 1 else _comments(own)
    below = [key for key, value in table.items() if _is_section((*path, key), value)]
    for key, value in table.items():
        if key not in below:
            yield from _commented(entry(key, value), about[key])
    for key in below:
        yield from _table((*path, key), table[key], about[key])


def _is_section(path: KeyPath, value: Any) -> bool:
    """A side, its units, and any other table of a side that is too long for a line."""
    if not isinstance(value, dict) or len(path) > 3:
        return False
    return len(path) < 3 or (bool(value) and (path[2] == "units" or len(entry(path[2], value)) > _WIDTH))


def _commented(line: str, old: Sequence[_Statement]) -> list[str]:
    """A comment that stood at the end of the one line that this replaces stays there."""
    comments = _comments(old)
    if len(old) == 1 and comments and old[0].text.endswith(f"{comments[-1]}\n"):
        return [*comments[:-1], f"{line} {comments[-1]}"]
    return [*comments, line]


def _comments(statements: Sequence[_Statement]) -> list[str]:
    return [found for each in statements for found in comments_in(each.above + each.text)]


def comments_in(text: str) -> list[str]:
    return [found for found in _STRING_OR_COMMENT.findall(text) if found]
