"""From the options of `sim odds` to its result."""

import os
from collections.abc import Iterable, Sequence

from sim.engine.game import Attack
from sim.errors import InputError, hint, shown
from sim.loading import option_values
from sim.loading.includes import advice_to_include
from sim.loading.scenario import ScenarioLike, load
from sim.loading.set_syntax import Overrides
from sim.studies.common.options import Number
from sim.studies.common.repeat_command import command_for
from sim.studies.common.verbs import public_verb
from sim.studies.odds.grid import grid_of
from sim.studies.odds.result import OddsResult
from sim.studies.odds.unit_names import UnitNames


@public_verb
def odds(
    scenario: ScenarioLike,
    attacker: str | Sequence[str],
    target: str | Sequence[str],
    *,
    range: float | str | None = None,
    conditions: Iterable[str] = (),
    got: Number | None = None,
    set: Overrides | None = None,
    out: str | os.PathLike[str] | None = None,
) -> OddsResult:
    """Compute the exact result of one attack, or a grid of several attackers against several targets.

    Parameters
    ----------
    attacker : str or list of str
        A unit, or `"a+b"` for several that attack together. For a grid: a list, or `"a,b"`, or a group of units, which
        is `"all"` or the name of a side, an army or a faction.
    target : str or list of str
        A unit, or a list or a group. The id of a placed unit includes the losses that it starts with.
    range : float, optional
        The distance of the attack, or `"melee"` for 0. Each game has its own default.
    conditions : list of str, optional
        Conditions that hold, such as cover. `sim.list(scenario)` names them.
    got : int, optional
        The damage that a real roll did, to be told how unusual that was. Not for a grid.
    out : str or path, optional
        A folder for the tables, the charts and the page.

    Returns
    -------
    OddsResult
        The distributions of damage and of losses. For a list or a group, the table `grid` in their place.

    Examples
    --------
    >>> result = sim.odds("custom/firefight", "dragoons", "musketeers")
    >>> round(result.mean_losses, 2)
    2.4
    >>> sim.odds("custom/firefight", "all", "all").grid["points_per_point"].round(2).tolist()
    [0.2, 0.24, 0.2, 0.25]
    """
    loaded = load(scenario, set=set)
    offered = loaded.game_definition.conditions(loaded.spec)
    asked = option_values.as_list(conditions)
    for condition in asked:
        if condition not in offered:
            advice = hint(condition, offered) if offered else "this scenario has no conditions, so leave it out"
            advice = advice_to_include(loaded.game_definition, str(condition).removeprefix("from_")) or advice
            advice = "give --with once for each condition" if "," in str(condition) else advice
            raise InputError(f"--with: there is no condition {shown(condition)}; {advice}")
    distance = None if range is None else option_values.attack_range(range, "--range")
    words = [] if distance is None else ["--range", f"{distance:.15g}"]
    words += [word for condition in asked for word in ("--with", condition)]
    rolled = None if got is None else option_values.whole(got, "--got", 0, option_values.MAX_DAMAGE)
    words += [] if rolled is None else ["--got", str(rolled)]
    command = command_for("odds", loaded, _as_typed(attacker), _as_typed(target), *words)
    names = UnitNames(loaded)
    if not (names.is_one(attacker, may_join=True) and names.is_one(target, may_join=False)):
        if rolled is not None:
            raise InputError("--got: it is the result of one attack, so name one attacker and one target")
        grid = grid_of(loaded, attacker, target, distance, frozenset(asked))
        return OddsResult(loaded, grid, command)._save_if_asked(out)
    (defender,) = names.party(target, may_join=False)
    attack = Attack(names.party(attacker, may_join=True), defender, distance, frozenset(asked))
    answer = loaded.game_definition.odds(loaded.spec, attack)
    return OddsResult(loaded, (attack, answer), command, rolled)._save_if_asked(out)


def _as_typed(names: str | Sequence[str]) -> str:
    """On the command line, a list of one ends in a comma."""
    return names if isinstance(names, str) else ",".join(names) + "," * (len(names) == 1)
