"""`sim check`: whether a scenario is valid, and what was read from it."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from sim.errors import InputError, shown
from sim.files import write_atomically
from sim.loading import key_paths
from sim.loading.files import user_path
from sim.loading.scenario import Scenario, ScenarioLike, load
from sim.loading.set_syntax import Overrides, int_if_whole
from sim.report import profiles
from sim.report.document import Chart, Document, Pictures
from sim.studies.catalogue.result import Listing, Records
from sim.studies.common.manifests import assumptions_of
from sim.studies.common.unit_limits import UnitLimits
from sim.studies.common.verbs import public_verb
from sim.words import counted


@public_verb
def check(
    scenario: ScenarioLike, *, set: Overrides | None = None, draw: str | os.PathLike[str] | None = None
) -> Listing:
    """Check a scenario, and show what was read from it. An invalid one raises `InputError`.

    Parameters
    ----------
    draw : str or path, optional
        A .png file to draw the board in, in a game that has one. The result's `plot()` shows the same picture.

    Returns
    -------
    Listing
        With the tables `sides`, `units` and `profiles`, which holds the stat cards.

    Examples
    --------
    >>> sim.check("custom/firefight").sides["points"].tolist()
    [100, 100]
    """
    loaded = load(scenario, set=set)
    spec = loaded.spec
    prices = {name: int_if_whole(unit.points) for name, unit in spec.units.items()}
    units: Records = [
        {"side": loaded.sides[unit.side], "id": unit.id, "type": unit.type, "points": prices[unit.type]}
        for unit in spec.fielded()
    ]
    sides = []
    for name, side in spec.sides.items():
        points = [unit["points"] for unit in units if unit["side"] == name]
        tactics = ", ".join(f"{key} = {value}" for key, value in side.tactics.model_dump().items())
        total = None if None in points else int_if_whole(round(sum(points), 6))
        sides.append({"side": name, "units": len(points), "points": total, "tactics": tactics})
    facts = {"valid": True, "game": loaded.game, "name": loaded.name, "sides": sides, "units": units}
    headline = f"It is valid: a scenario of {loaded.game}, which ends after turn {spec.rules.turns}."
    if loaded.warnings:
        headline += f" It has {counted(len(loaded.warnings), 'warning')}."
    over_limit = list(_over_limit(loaded))
    for each in over_limit:
        fielded = f"{each['count']} units of {each['unit']}, counting any variants"
        headline += f"\nThe side {each['side']} has {fielded}, which is over the limit of {each['limit']}."
    headline += " A limit binds only the armies that a study makes up." * bool(over_limit)
    warnings = [warning.removeprefix(f"{loaded.label}: ") for warning in loaded.warnings]
    cards = profiles.cards_of(loaded)
    facts |= {"over_limit": over_limit, "cards": cards, "profiles": profiles.profiles_of(spec), "warnings": warnings}
    table, notes = profiles.card_table(loaded, cards)
    if loaded.roster:
        notes.append(f"Its roster has {counted(len(loaded.roster.rows), 'unit')}.")
    notes += [*loaded.game_definition.outline(spec), *assumptions_of(loaded)]
    board = loaded.game_definition.set_up_picture(spec)
    charts = [Pictures("board", loaded.name, [("", board)])] if board else []
    if draw is not None:
        _draw(charts, loaded.game, draw)
    return Listing(facts, Document(loaded.name, headline, tables=[table], charts=charts, notes=notes), ["over_limit"])


def _over_limit(scenario: Scenario) -> Iterator[dict[str, Any]]:
    """The user's own limits that a side exceeds. The game's limits, and a limit of 0, only guide generated armies."""
    limits, built_in = UnitLimits.of(scenario), key_paths.table(scenario.game_definition.defaults(), "units")
    stated = {
        name: limit
        for name, unit in key_paths.table(scenario.data, "units").items()
        if (limit := unit.get("limit")) and limit != key_paths.table(built_in, name).get("limit")
    }
    for index, side in enumerate(scenario.sides):
        army = Counter(unit.type for unit in scenario.spec.fielded() if unit.side == index)
        for name, limit in stated.items():
            if (count := sum(army[each] for each in limits.shared_with[name])) > limit:
                yield {"side": side, "unit": name, "count": count, "limit": limit}


def _draw(charts: Sequence[Chart], game: str, file: str | os.PathLike[str]) -> None:
    path = user_path(file)
    if not charts:
        raise InputError(f"--draw: {game} has no board to draw")
    if path.suffix.lower() != ".png":
        raise InputError(f"--draw: found {shown(os.fspath(file))}, but the picture's name must end in .png")
    from sim.report import figures

    image = figures.png(figures.draw(charts))
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, image)
    except OSError as error:
        raise InputError(f"--draw: {file} cannot be written: {error.strerror}") from None
