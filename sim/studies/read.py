"""`sim.read` and `sim report`: a result folder, opened without playing a battle or loading its game."""

import os
from typing import get_args

from sim.batch.folder import MANIFEST, Folder
from sim.errors import InputError, brief
from sim.loading.argument_checks import public
from sim.studies.advise import AdviseResult
from sim.studies.balance import BalanceResult
from sim.studies.compare import CompareResult
from sim.studies.meta import MetaResult
from sim.studies.playtests import PlaytestsResult
from sim.studies.price import PriceResult
from sim.studies.run import RunResult
from sim.studies.sweep import SweepResult
from sim.studies.tune import TuneResult

FolderResult = (
    RunResult
    | CompareResult
    | SweepResult
    | BalanceResult
    | PriceResult
    | MetaResult
    | TuneResult
    | AdviseResult
    | PlaytestsResult
)
_RESULTS: dict[str, type[FolderResult]] = {c.__name__.removesuffix("Result").lower(): c for c in get_args(FolderResult)}


@public
def read(folder: str | os.PathLike[str], *, rebuild: bool = False) -> FolderResult:
    """Open a result folder, and merge its shards. It plays no battles.

    Parameters
    ----------
    folder : str or path
        A folder that a study stored its result in, with `out` or `save`.
    rebuild : bool, default False
        Write its tables, charts and page again, as `sim report` does.

    Returns
    -------
    Result
        Of its study's class, such as `RunResult`. Its `complete` is false if any battles are missing.
        For a type checker, narrow it with `isinstance`.

    Examples
    --------
    >>> folder = sim.run("custom/firefight", trials=1000).save("firefight")
    >>> sim.read(folder).complete
    True
    """
    place = Folder(folder)
    if not (manifest := place.manifest()):
        raise InputError(f"{folder}: this is not a result folder: it has no {MANIFEST}")
    if manifest.study not in _RESULTS:
        raise InputError(f"{folder}: this version has no study called {brief(manifest.study)}; upgrade wargame-sim")
    result = _RESULTS[manifest.study]._from_folder(manifest, place)
    if rebuild and os.access(place.path, os.W_OK):
        result._try_to_write_files(place)
    elif rebuild:
        result._status_line = f"{folder} is read-only, so its files were left as they are."
    return result
