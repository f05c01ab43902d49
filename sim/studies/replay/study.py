"""From the options of `sim replay` to its result."""

import os

from sim.batch.interrupts import interruptibly
from sim.loading import option_values
from sim.loading.scenario import ScenarioLike, load
from sim.loading.set_syntax import Overrides
from sim.studies.common.explanation import Explanation
from sim.studies.common.options import Number
from sim.studies.common.verbs import public_verb
from sim.studies.replay.result import ReplayResult


@public_verb
def replay(
    scenario: ScenarioLike,
    *,
    trial: Number = 0,
    seed: Number = 0,
    rollouts: Number | None = None,
    set: Overrides | None = None,
    out: str | os.PathLike[str] | None = None,
) -> ReplayResult:
    """Play one battle of a run again, and tell it turn by turn.

    Parameters
    ----------
    trial : int, default 0
        Which battle of the run with this `seed`, counting from 0.
    rollouts : int, optional
        How often to play on from each step, for the chance to win. 0 leaves that out. By default it is as many as
        take a second or two.
    out : str or path, optional
        A folder for the tables, the pictures and a page that steps through the battle.

    Returns
    -------
    ReplayResult
        The winner, every event, the chance to win after each step, and each side's luck.

    Examples
    --------
    >>> battle = sim.replay("custom/firefight", trial=7)
    >>> battle.winner, battle.turns
    ('red', 6)
    >>> battle.units["id"].tolist()
    ['musketeers_1', 'dragoons_1']
    """
    from sim.engine.rerun import Rerun

    loaded = load(scenario, set=set)
    number = option_values.whole(trial, "--trial", 0, option_values.MAX_TRIALS - 1)
    dice = option_values.whole(seed, "--seed", 0, option_values.MAX_SEED)
    count = None if rollouts is None else option_values.whole(rollouts, "--rollouts", 0, option_values.MAX_ROLLOUTS)
    match = loaded.game_definition.prepare(loaded.spec)
    battle = interruptibly(lambda: Rerun(match, dice, number))
    return ReplayResult(loaded, Explanation(loaded.game_definition, loaded.spec, battle, count))._save_if_asked(out)
