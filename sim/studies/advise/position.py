"""The position to advise on, as the side to move knows it: the start of a scenario, or a step of a replay."""

from typing import Any

from sim.engine.adviser import Adviser
from sim.engine.continuation import copied, first_snapshots, packed
from sim.engine.state import HEURISTIC, REDEAL, SEARCH, UNDECIDED
from sim.errors import InputError
from sim.studies.common.steps import steps_of

_MOST_SILENT_DECISIONS = 4


def at_start(adviser: Adviser[Any, Any], seed: int, side: int | None) -> Any:
    """Set up as in trial 0. Decisions that log nothing are secret, so another side's may be passed over."""
    start = copied(adviser.match.start[0])
    _without_search(start)
    adviser.hide_given(start)
    states = first_snapshots(adviser.match.resumed(packed(start)), seed, 1 + _MOST_SILENT_DECISIONS)
    if states[0].core.winner != UNDECIDED:
        raise InputError("the battle is over before anyone moves, so there is nothing to advise on")
    wanted = next(each for each in (side, adviser.to_move, states[0].core.side) if each is not None)
    for state in states:
        if state.core.side == wanted and state.core.logged == states[0].core.logged:
            return _as_known(adviser, copied(state))
    mover, other = adviser.schema.sides[1 - wanted], adviser.schema.sides[wanted]
    remedy = "set rules.to_move, or " * hasattr(adviser.spec.rules, "to_move")
    raise InputError(f"--side: it is {mover} to move here, and not {other}; {remedy}choose a --trial and --step")


def at_step(adviser: Adviser[Any, Any], seed: int, trial: int, step: int, side: int | None) -> Any:
    """Before the decision that led to a step, or before the latest of `side`'s."""
    transcript = adviser.match.replay(seed, trial)
    steps = steps_of(adviser.game, adviser.spec, transcript)
    if step >= len(steps):
        raise InputError(f"--step: found {step:,}, but battle {trial:,} has steps 0 to {len(steps) - 1:,}")
    if len(transcript.snapshots) < 2:
        raise InputError("the battle is over before anyone moves, so there is nothing to advise on")
    chosen = steps[max(step, 1)]  # setting up is no decision, so step 0 stands for the first
    if (state := adviser.at_step(transcript, chosen.decisions, chosen.events.start, side)) is None:
        raise InputError(f"--side: {adviser.schema.sides[side or 0]} has had no decision by step {step:,}")
    return _as_known(adviser, state)


def _without_search(state: Any) -> None:
    for side in range(2):
        if state.core.players[side] == SEARCH:
            state.core.players[side] = HEURISTIC


def _as_known(adviser: Adviser[Any, Any], state: Any) -> Any:
    """Each rollout then has its own dice, and its own guess at what is hidden."""
    _without_search(state)
    core = state.core
    core.players[core.side], core.opening, core.dice, core.policy_key = HEURISTIC, REDEAL, 0, 0
    adviser.hide(state)
    return state
