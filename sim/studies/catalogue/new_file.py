"""`sim new`: a copy of a scenario, its units or its weights, to edit; or a start from a rule set."""

import os
import warnings
from collections.abc import Mapping
from pathlib import Path

from sim.combat import rule_sets
from sim.errors import InputError, InputWarning
from sim.loading.argument_checks import public
from sim.loading.commented_copy import commented_copy, commented_weights, copy_on_table
from sim.loading.files import is_blocked, user_path
from sim.loading.scenario import Scenario, load, warn
from sim.loading.weights_files import WEIGHTS_SUFFIX
from sim.report import rosters
from sim.studies.catalogue.starters import starter_files


@public
def new(
    scenario: str | os.PathLike[str], file: str | os.PathLike[str], *, placed: bool = False, on_table: bool = False
) -> Path:
    """Write a commented copy of a scenario, to edit. No file is ever overwritten.

    Parameters
    ----------
    scenario : str or path
        A scenario file, a built-in `GAME/NAME`, or a bare `GAME` for its default scenario. Or a built-in rule
        set, such as `"one-page-rules"`: the new scenario then gets a sheet of invented units, a .csv file beside it.
    file : str or path
        The new .toml file. A .csv or .xlsx file gets the scenario's units instead, and a name that ends in
        `.weights.toml` gets its first side's weights.
    placed : bool, default False
        In a game whose armies deploy on a table: write every unit with the position that deployment gives it.
    on_table : bool, default False
        Write a scenario of `custom-table`, from one of `custom` or from a rule set with table rules. An
        `InputWarning` names each key that is dropped.

    Returns
    -------
    Path
        The file that was written.

    Examples
    --------
    >>> file = sim.new("custom/firefight", "mine.toml")
    >>> sim.load(file).sides
    ('red', 'blue')
    """
    path = user_path(file)
    if (suffix := path.suffix.lower()) not in (".toml", *rosters.SUFFIXES):
        raise InputError(f"{file}: a scenario file's name ends in .toml, and a roster's in .csv or .xlsx")
    if isinstance(scenario, Scenario):
        raise InputError("new copies a file or a built-in scenario, not one that is already loaded")
    is_weights = path.name.lower().endswith(WEIGHTS_SUFFIX)
    if (placed or on_table) and (is_weights or suffix != ".toml"):
        option = "--placed" if placed else "--on-table"
        raise InputError(f"{file}: {option} needs a scenario file to write, and this name is for a roster or weights")
    if (
        isinstance(scenario, str | os.PathLike)
        and os.fspath(scenario) in rule_sets.files()
        and not user_path(scenario).is_file()
    ):
        if placed or is_weights:
            raise InputError(f"{scenario}: this is a rule set, which has no sides; name a scenario instead")
        _write(starter_files(os.fspath(scenario), path, on_table))
        return path
    if on_table:
        with warnings.catch_warnings(action="ignore", category=InputWarning):  # `sim check` gives the new file's
            text, remarks = copy_on_table(load(scenario), path.parent, placed)
        _write({path: text.encode()})
        warn([f"{file}: {remark}" for remark in remarks])
        return path
    loaded = load(scenario)
    if is_weights:
        content = commented_weights(loaded).encode()
    elif suffix == ".toml":
        content = commented_copy(loaded, path.parent, placed).encode()
    else:
        content = rosters.starter(loaded, suffix)
    _write({path: content})
    return path


def _write(files: Mapping[Path, bytes]) -> None:
    """None is written if any is in the way."""
    for path in files:
        if os.path.lexists(path) or is_blocked(path.parent):
            raise InputError(f"{path}: this already exists, or a file is in its way; choose another name")
    for path, content in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as stream:
            stream.write(content)
