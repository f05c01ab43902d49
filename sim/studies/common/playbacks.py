"""Battles for the page's viewer: any one of them, and a typical win for each side."""

import itertools
import warnings
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from sim import games
from sim.batch.folder import Folder
from sim.batch.interrupts import interruptibly
from sim.batch.manifest import Manifest
from sim.engine.game import Game
from sim.engine.scenario import Spec
from sim.engine.tallies import CASUALTIES, Tallies
from sim.errors import InputWarning
from sim.report.playback import FILE, Line, Playback, from_file
from sim.studies.common.repeat_command import replay_command

if TYPE_CHECKING:
    from sim.engine.match import Match, Transcript

_MOST_STEPS = 300
_FIRST_LOOK, _LAST_LOOK = 50, 10_000


def playback_of(game: Game[Any], spec: Spec, transcript: "Transcript[Any]", title: str, command: str) -> Playback:
    schema = transcript.tallies.schema
    log = [Line(int(event.turn), game.narrate(spec, schema, event).text) for event in transcript.events]
    moments: list[tuple[int, list[Line], Any]] = []
    told = 0
    for turn, state in _moments(transcript):
        logged = len(log) if state is transcript.snapshots[-1] else state.core.logged
        lines, told = log[told:logged], logged
        if not lines and len(moments) > 1 and moments[-1][0] == turn:  # a step that tells nothing joins the one before
            lines = moments.pop()[1]
        moments.append((turn, lines, state))
    return Playback.of(
        title, command, ((turn, lines, game.picture(spec, schema, state)) for turn, lines, state in moments)
    )


def turn_ends(transcript: "Transcript[Any]") -> dict[int, Any]:
    """The state at the start, as turn 0, and after the last decision of each turn."""
    return dict(_after_each_decision(transcript))


def _after_each_decision(transcript: "Transcript[Any]") -> Iterator[tuple[int, Any]]:
    """A state may already be waiting for the next turn, so it goes by the first event that led to it."""
    states, first_turn, turn = transcript.snapshots, transcript.tallies.schema.first_turn, 0
    yield 0, states[0]
    for before, after in itertools.pairwise(states):
        if after is states[-1]:
            turn = after.core.turn
        elif after.core.logged > before.core.logged:
            turn = transcript.events[before.core.logged].turn
        else:
            turn = max(turn, before.core.turn)
        yield (int(turn) if turn >= first_turn else 0), after


def _moments(transcript: "Transcript[Any]") -> list[tuple[int, Any]]:
    """Every turn's end, and between them as many of the decisions that the log tells of as there is room for."""
    decisions, ends = list(_after_each_decision(transcript)), turn_ends(transcript)
    told = [i for i in range(1, len(decisions)) if decisions[i][1].core.logged > decisions[i - 1][1].core.logged]
    chosen = set(told[:: 1 + len(told) // _MOST_STEPS])
    return [(turn, state) for i, (turn, state) in enumerate(decisions) if i in chosen or state is ends[turn]]


def kept_in(folder: Folder) -> list[Playback]:
    file = folder.path / FILE
    try:
        return from_file(file.read_bytes()) if file.exists() else []
    except (OSError, ValueError, TypeError, KeyError):
        warnings.warn(f"{file}: this is damaged. The run's own command makes it again", InputWarning, stacklevel=2)
        return []


def typical_wins(manifest: Manifest, trials: int) -> list[Playback]:
    """One for each side that wins any of the early battles of a run of so many trials."""
    game, seed = games.find(manifest.game), manifest.seed
    spec = game.spec.model_validate(manifest.scenario)
    match, playbacks = game.prepare(spec), []
    for side, trial in interruptibly(lambda: list(_ordinary_wins(match, seed, trials))):
        title = f"A typical win for {spec.side_names[side]}: battle {trial:,}"
        command = replay_command(manifest.about.command, trial, seed)
        playbacks.append(playback_of(game, spec, match.replay(seed, trial), title, command))
    return playbacks


def _ordinary_wins(match: "Match[Any]", seed: int, trials: int) -> Iterator[tuple[int, int]]:
    """Each side that wins one of a run's early battles, and the most ordinary of those wins."""
    winners = np.zeros(0, np.int8)
    most = min(trials, max(_FIRST_LOOK, trials // 10), _LAST_LOOK)  # looking must cost little beside the run itself
    while len(winners) < most and not np.isin([0, 1], winners).all():
        more = np.zeros(min(max(len(winners), _FIRST_LOOK), most - len(winners)), np.int8)
        match.play(seed, len(winners), len(winners) + len(more), winners=more)
        winners = np.concatenate([winners, more])
    for side in range(2):
        if wins := np.flatnonzero(winners == side)[: _FIRST_LOOK // 3].tolist():
            yield side, wins[most_ordinary(match.play(seed, trial, trial + 1) for trial in wins)]


def most_ordinary(battles: Iterable[Tallies]) -> int:
    """Of those with the commonest ending, the nearest to their median length and casualties."""

    def facts(battle: Tallies) -> list[int]:
        _, ending, turn = np.argwhere(battle.results)[0]
        return [ending, turn, *battle.finals(CASUALTIES).sum(axis=1).argmax(axis=1)]

    table = np.array(list(map(facts, battles)))  # one battle's tallies at a time, since they can be large
    alike = np.flatnonzero(table[:, 0] == np.bincount(table[:, 0]).argmax())
    figures = table[alike, 1:]
    distances = np.abs(figures - np.median(figures, axis=0)) / np.maximum(figures.std(axis=0), 1e-9)
    return int(alike[distances.sum(axis=1).argmin()])
