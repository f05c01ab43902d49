"""From the options of `sim odds` to its result."""

import os
from collections.abc import Iterable

from sim.engine.game import Attack
from sim.engine.scenario import Fielded
from sim.errors import InputError, hint, near_miss, shown
from sim.loading import option_values
from sim.loading.rosters.name_matching import own_spelling
from sim.loading.rosters.roster import error_with_causes
from sim.loading.scenario import Scenario, ScenarioLike, load
from sim.loading.set_syntax import Overrides
from sim.studies.common.repeat_command import command_for
from sim.studies.common.verbs import public_verb
from sim.studies.odds.result import OddsResult
from sim.words import listed


@public_verb
def odds(
    scenario: ScenarioLike,
    attacker: str,
    target: str,
    *,
    range: float | str | None = None,
    conditions: Iterable[str] = (),
    set: Overrides | None = None,
    out: str | os.PathLike[str] | None = None,
) -> OddsResult:
    """Compute the exact result of one attack.

    Parameters
    ----------
    attacker : str
        A unit, or `"a+b"` for several that attack together.
    target : str
        A unit. The id of a placed unit includes the losses that it starts with.
    range : float, optional
        The distance of the attack. Each game has its own default.
    conditions : list of str, optional
        Conditions that hold, such as cover. `sim.list(scenario)` names them.
    out : str or path, optional
        A folder for the tables, the charts and the page.

    Returns
    -------
    OddsResult
        The distributions of damage and of losses.

    Examples
    --------
    >>> result = sim.odds("custom/firefight", "dragoons", "musketeers")
    >>> round(result.mean_losses, 2)
    2.4
    """
    loaded = load(scenario, set=set)
    offered = loaded.game_definition.conditions(loaded.spec)
    asked = option_values.as_list(conditions)
    for condition in asked:
        if condition not in offered:
            advice = hint(condition, offered) if offered else "this scenario has no conditions, so leave it out"
            raise InputError(f"--with: there is no condition {shown(condition)}; {advice}")
    units = _units_by_name(loaded)
    names = [attacker] if own_spelling(attacker, units) in units else [name.strip() for name in attacker.split("+")]
    attackers = tuple(_unit(loaded, units, name) for name in names)
    distance = None if range is None else option_values.length(range, "--range")
    attack = Attack(attackers, _unit(loaded, units, target), distance, frozenset(asked))
    words = [] if distance is None else ["--range", f"{distance:.15g}"]
    words += [word for condition in asked for word in ("--with", condition)]
    command = command_for("odds", loaded, attacker, target, *words)
    return OddsResult(loaded, attack, loaded.game_definition.odds(loaded.spec, attack), command)._save_if_asked(out)


def _units_by_name(scenario: Scenario) -> dict[str, list[Fielded]]:
    """Types, then ids, which may be given as SIDE.ID. A unit placed by hand hides a type of its name."""
    spec = scenario.spec
    by_id: dict[str, list[Fielded]] = {}
    for unit in spec.fielded():
        by_id[f"{spec.side_names[unit.side]}.{unit.id}"] = [unit]
        if unit.placed or unit.id not in spec.units:
            by_id.setdefault(unit.id, []).append(unit)
    return {name: [Fielded.from_roster(name)] for name in spec.units} | by_id


def _unit(scenario: Scenario, units: dict[str, list[Fielded]], name: str) -> Fielded:
    if (name := own_spelling(name, units)) not in units:
        advice = hint(str(name), units if near_miss(str(name), units) else scenario.spec.units)
        raise error_with_causes(scenario.roster, f"{scenario.label}: there is no unit {shown(name)}; {advice}")
    if len(units[name]) > 1:
        choices = listed([f"{side}.{name}" for side in scenario.sides], "or")
        raise InputError(f"{scenario.label}: both sides have a unit {shown(name)}; write {choices}")
    return units[name][0]
