"""The whole of training: self-play, its confirmation, the value, and the file that records them."""

import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from sim.batch.stages import Stages
from sim.engine.game import Game
from sim.engine.weights import Weights
from sim.errors import InputError, hint, shown
from sim.files import write_atomically
from sim.report.numbers import percent
from sim.studies.stats.intervals import Estimate
from sim.training import self_play, value_fit
from sim.training.parameter_space import ParameterSpace
from sim.training.scenarios import Values

FIRST_RELEASE = "v1"
SELF_PLAY, VALUE = "Self-play", "Value"
"""The labels of the paragraphs that give a file's method."""

_CONFIRMING_SCENARIOS = 200, 2000  # at least, and at most
_VALUE_SCENARIOS = 100, 2000
_BATTLES_A_CHECK = 10_000  # a longer fit gets a scenario more for its checks with each this many battles


def train_heuristic(
    game: Game[Any], stages: Stages, start: Weights, names: Sequence[str], battles: int
) -> tuple[Weights, str]:
    """The weights and their method. They are the start's again unless the fit beats it on fresh scenarios."""
    model, trainable = type(start), start.trained_names()
    if unknown := [name for name in names if name not in trainable]:
        raise InputError(f"--only: self-play fits no weight called {shown(unknown[0])}; {hint(unknown[0], trainable)}")
    names, pool = names or trainable, [model.built_in(name).model_dump() for name in model.names()]
    scenarios = _within(battles // _BATTLES_A_CHECK, _CONFIRMING_SCENARIOS)
    fitted = self_play.fit_weights(game, stages, ParameterSpace(start, names), pool, battles)
    played = stages.played
    stages.begin("Confirming")
    gain = self_play.score_against(game, stages, fitted, start.model_dump(), scenarios)
    kept = fitted if gain.value > 0.5 else start.model_dump()
    method = (
        f"SPSA on {len(names)} weights, in {played:,} battles of randomly drawn scenarios, with seed {stages.seed}. "
        f"On {scenarios:,} further draws, the fit scored {_shown(gain)} against the weights that it started from"
        f"{'' if kept is fitted else ', which were kept'}."
    )
    if model.default != FIRST_RELEASE:  # a game with one set has no earlier player
        lead = self_play.score_against(game, stages, kept, model.built_in(FIRST_RELEASE).model_dump(), scenarios)
        method += f" These score {_shown(lead)} against {FIRST_RELEASE} there."
    return model.model_validate(kept), method


def train_value(game: Game[Any], player: Weights, battles: int, seed: int) -> tuple[Weights, str]:
    model, values = type(player), player.model_dump()
    scenarios = _within(battles // value_fit.TRIALS, _VALUE_SCENARIOS)

    def sample(purpose: str, count: int) -> value_fit.Sample:
        specs = value_fit.drawn_specs(game, values, seed, purpose, count)
        return value_fit.sample_positions(game, model, specs, value_fit.TRIALS, seed + count)

    training, fresh = sample("value", scenarios), sample("calibration", scenarios // 4)
    fitted = model.model_validate(values | value_fit.fit_value(model, training))
    after, before = (value_fit.calibration(weights, fresh) for weights in (fitted, model.built_in(FIRST_RELEASE)))
    earlier = f" ({FIRST_RELEASE}: {before.brier:.4f})" * (model.default != FIRST_RELEASE)
    return fitted, (
        f"Logistic regression on {len(training.scores):,} positions from {scenarios:,} drawn scenarios, with seed "
        f"{seed}. On {scenarios // 4:,} further draws, its Brier score is {after.brier:.4f}{earlier}, and in each "
        f"tenth of its range it is within {100 * after.worst_gap:.1f} points of the mean score."
    )


def _within(count: int, limits: tuple[int, int]) -> int:
    return min(max(count, limits[0]), limits[1])


def _shown(score: Estimate) -> str:
    return percent(*map(float, score))


def read_methods(file: Path) -> dict[str, str]:
    """The paragraphs at the top of a file that `write_weights` wrote, by label."""
    header = " ".join(line[2:] for line in file.read_text("utf-8").splitlines() if line.startswith("#"))
    paragraphs = (paragraph.partition(": ") for paragraph in header.split("  "))
    return {label: text for label, _, text in paragraphs if label in (SELF_PLAY, VALUE)}


def write_weights(file: Path, values: Values, methods: dict[str, str]) -> None:
    paragraphs = ["`make train` wrote this file. Meanings and bounds are in ai/weights.py."]
    paragraphs += [f"{label}: {text}" for label, text in methods.items()]
    header = "\n#\n".join(
        textwrap.fill(text, 120, initial_indent="# ", subsequent_indent="# ", break_on_hyphens=False)
        for text in paragraphs
    )
    lines = (f"{name} = {value!r}" for name, value in values.items())
    write_atomically(file, "\n".join([header, "", *lines, ""]).encode())
