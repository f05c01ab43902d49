"""The battles that a run's page shows: a typical win for each side."""

import warnings
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from sim import games
from sim.batch.folder import Folder
from sim.batch.interrupts import interruptibly
from sim.batch.manifest import Manifest
from sim.engine.tallies import CASUALTIES, Tallies
from sim.errors import InputWarning
from sim.report.playback import FILE, Playback, from_file
from sim.studies.common.explanation import Explanation
from sim.studies.common.playbacks import playback_of
from sim.studies.common.repeat_command import replay_command

if TYPE_CHECKING:
    from sim.engine.match import Match

_MIN_SEARCHED, _MAX_SEARCHED = 50, 10_000
_SHARE_OF_WORK = 0.2  # of the rollouts that `sim replay` gives the chance to win


def stored_playbacks(folder: Folder) -> list[Playback]:
    file = folder.path / FILE
    try:
        return from_file(file.read_bytes()) if file.exists() else []
    except (OSError, ValueError, TypeError, LookupError):
        warnings.warn(f"{file}: this is damaged. The run's own command makes it again", InputWarning, stacklevel=2)
        return []


def typical_wins(manifest: Manifest, trials: int) -> list[Playback]:
    """One for each side that wins any of the early battles of a run of `trials` battles."""
    from sim.engine.rerun import Rerun

    game, seed = games.find(manifest.game), manifest.seed
    spec = game.spec.model_validate(manifest.scenario)
    match, playbacks = game.prepare(spec), []
    for side, trial in interruptibly(lambda: list(_typical_trials(match, seed, trials))):
        title = f"A typical win for {spec.side_names[side]}: battle {trial:,}"
        command = replay_command(manifest.about.command, trial, seed)
        explained = Explanation(game, spec, Rerun(match, seed, trial), share_of_work=_SHARE_OF_WORK)
        playbacks.append(playback_of(explained, title, command))
    return playbacks


def _typical_trials(match: "Match[Any]", seed: int, trials: int) -> Iterator[tuple[int, int]]:
    """Each side that wins one of a run's early battles, and the most typical of those wins."""
    winners = np.zeros(0, np.int8)
    most = min(trials, max(_MIN_SEARCHED, trials // 10), _MAX_SEARCHED)  # the search must be cheap next to the run
    while len(winners) < most and not np.isin([0, 1], winners).all():
        more = np.zeros(min(max(len(winners), _MIN_SEARCHED), most - len(winners)), np.int8)
        match.play(seed, len(winners), len(winners) + len(more), winners=more)
        winners = np.concatenate([winners, more])
    for side in range(2):
        if wins := np.flatnonzero(winners == side)[: _MIN_SEARCHED // 3].tolist():
            yield side, wins[most_typical(match.play(seed, trial, trial + 1) for trial in wins)]


def most_typical(battles: Iterable[Tallies]) -> int:
    """Of those with the commonest ending, the nearest to their median length and casualties."""

    def facts(battle: Tallies) -> list[int]:
        _, ending, turn = np.argwhere(battle.results)[0]
        return [ending, turn, *battle.finals(CASUALTIES).sum(axis=1).argmax(axis=1)]

    table = np.array(list(map(facts, battles)))  # one battle's tallies at a time, since they can be large
    alike = np.flatnonzero(table[:, 0] == np.bincount(table[:, 0]).argmax())
    figures = table[alike, 1:]
    distances = np.abs(figures - np.median(figures, axis=0)) / np.maximum(figures.std(axis=0), 1e-9)
    return int(alike[distances.sum(axis=1).argmin()])
