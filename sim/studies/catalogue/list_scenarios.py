"""`sim list`: the built-in scenarios and rule sets, or the units, conditions and settings of one."""

import tomllib
from collections.abc import Iterable

from sim import games
from sim.combat import rule_sets
from sim.errors import InputError, KeyPath, dotted, hint
from sim.loading.files import built_in
from sim.loading.rosters.roster import error_with_causes
from sim.loading.scenario import Scenario, ScenarioLike, load
from sim.loading.set_syntax import Overrides, int_if_whole, parse_path
from sim.loading.settings import Setting, settings
from sim.report.document import Document
from sim.report.settings_overview import overview
from sim.studies.catalogue.result import Listing, Records
from sim.studies.common.verbs import public_verb
from sim.words import listed

_MAX_SUGGESTED = 4


@public_verb
def list_(
    scenario: ScenarioLike | None = None, prefix: str | None = None, *, set: Overrides | None = None, all: bool = False
) -> Listing:
    """List the built-in scenarios, or one scenario's units, conditions and settings.

    Parameters
    ----------
    scenario : str, path or Scenario, optional
        The scenario to describe. Without one, the games, built-in scenarios and rule sets are listed.
    prefix : str, optional
        Keep only the settings whose paths start with this, such as `"units.infantry"`.
    all : bool, default False
        Print every setting, and not only the main ones. The table `settings` has them all either way.

    Returns
    -------
    Listing
        With the tables `games`, `scenarios` and `rule_sets`, or `units`, `conditions` and `settings`.

    Examples
    --------
    >>> sim.list("custom/firefight").units["name"].tolist()
    ['musketeers', 'dragoons']
    """
    if scenario is None:
        if set or prefix:
            raise InputError(f"{'--set' if set else 'prefix'} needs a scenario")
        return _built_in()
    loaded = load(scenario, set=set)
    spec, game = loaded.spec, loaded.game_definition
    units = [{"name": name, "points": int_if_whole(u.points), "base": u.base} for name, u in spec.units.items()]
    conditions = [{"name": name, "meaning": meaning} for name, meaning in game.conditions(spec).items()]
    chosen = settings(spec) if prefix is None else _settings_under(loaded, parse_path(prefix.rstrip("."), "prefix"))
    paths = [{"path": dotted(path), "value": value, "meaning": meaning} for path, value, meaning in chosen]
    facts = {"game": loaded.game, "name": loaded.name, "units": units, "conditions": conditions, "settings": paths}
    headline, notes = spec.description or game.title, ["Change any with --set PATH=VALUE."]
    if prefix or all:
        return Listing(facts, Document(loaded.name, headline, notes=notes), ("units", "conditions") if prefix else ())
    tables, left_out = overview(loaded)
    example = dotted(("units", *list(spec.units)[:1]))
    more = f"To see some, add the start of their path, such as {example}. --all shows all {len(paths):,} settings."
    return Listing(facts, Document(loaded.name, headline, tables=tables, notes=[left_out, more, *notes]), ["settings"])


def _settings_under(scenario: Scenario, prefix: KeyPath) -> list[Setting]:
    found = list(settings(scenario.spec))
    for depth, key in enumerate(prefix):
        keys = dict.fromkeys(each.path[depth] for each in found if len(each.path) > depth)
        if key not in keys:
            advice = hint(key, keys) if keys else f"{dotted(prefix[:depth])} has no keys"
            if whole := _paths_through(settings(scenario.spec), key):
                advice = f"did you mean {listed(whole[:_MAX_SUGGESTED], 'or')}?"
            message = f"{scenario.label}: no setting's path starts with {dotted(prefix[: depth + 1])}; {advice}"
            raise error_with_causes(scenario.roster, message)
        found = [each for each in found if each.path[depth : depth + 1] == (key,)]
    return found


def _paths_through(found: Iterable[Setting], key: str) -> list[str]:
    """The starts of paths that end in this key."""
    return list(dict.fromkeys(dotted(path[: path.index(key) + 1]) for path, _, _ in found if key in path))


def _built_in() -> Listing:
    scenarios: Records = []
    for game in map(games.find, games.names()):
        for name, file in built_in(game).items():
            data = tomllib.loads(file.read_text("utf-8"))
            scenarios.append({"scenario": f"{game.name}/{name}", "description": data.get("description", "")})
    titles = [{"game": g.name, "title": g.title, "default": g.default_scenario} for g in map(games.find, games.names())]
    sets: Records = []
    for name, file in rule_sets.files().items():
        data = tomllib.loads(file.read_text("utf-8"))
        sets.append({"name": name, "title": data["name"], "description": data["description"]})
    advice = (
        "`sim run SCENARIO` plays one, and `sim new SCENARIO FILE` gives you a copy to edit. "
        "`sim new RULESET FILE` starts a scenario and a sheet of units."
    )
    return Listing({"games": titles, "scenarios": scenarios, "rule_sets": sets}, Document("Built in", advice))
