"""The validate step: the checks that all games share, of the header, the sides, the armies and each value."""

from collections.abc import Iterator, Sequence
from typing import Any

from pydantic import ValidationError

from sim import games
from sim.engine.game import Data, Game
from sim.engine.identity_cache import by_identity
from sim.engine.scenario import DRAW, FORMAT, MAX_UNITS, Memo, Side, Spec
from sim.engine.weights import Weights
from sim.errors import KeyPath, Problem, brief, dotted, hint, shown
from sim.loading.error_messages import translated
from sim.loading.expansion import unknown_unit
from sim.loading.key_paths import is_within, table
from sim.words import listed

_MAX_UNUSED = 3


def format_problems(data: Data) -> list[Problem]:
    found = data.get("format", FORMAT)
    if type(found) is int and found > FORMAT:
        return [Problem(("format",), f"found {found}, but this version reads format {FORMAT}; upgrade wargame-sim")]
    if type(found) is not int or found != FORMAT:
        return [Problem(("format",), f"found {brief(found)}, but it must be {FORMAT}")]
    return []


def header_problems(data: Data) -> list[Problem]:
    """Nothing else can be checked until the format and the game are known."""
    problems, game = format_problems(data), data.get("game")
    if "study" in data and game is None:
        problems.append(Problem((), "this is an experiment file; run it with `sim study`"))
    elif game is None:
        problems.append(Problem(("game",), f"is missing; {hint('', games.names())}"))
    elif not (isinstance(game, str) and games.exists(game)):
        problems.append(Problem(("game",), f"there is no game {brief(game)}; {hint(str(game), games.names())}"))
    return problems


def validate(game: Game[Any], data: Data, known: list[Problem], memo: Memo | None) -> tuple[Spec | None, list[Problem]]:
    """The expanded data as a `Spec`, if each value is valid by itself. `known` are the problems of earlier steps."""
    problems = [*known, *_outline_problems(data)]
    try:
        spec = as_spec(game, data, memo)
    except ValidationError as error:
        said = {problem.path for problem in problems}
        return None, problems + [p for p in translated(error, game.spec, data) if p.path not in said]
    if spec.rules.start_turn > spec.rules.turns:
        message = f"found {spec.rules.start_turn}, but the last turn is {spec.rules.turns}"
        problems.append(Problem(("rules", "start_turn"), message))
    return (None if problems else spec), problems


def as_spec(game: Game[Any], data: Data, memo: Memo | None) -> Spec:
    """Raises pydantic's `ValidationError`."""
    spec: Spec = game.spec.model_validate(data, context=memo)
    if memo:  # no other variant has the same whole, and it would crowd out the tables that they share
        memo.pop((game.spec, id(data)), None)
    return spec


def _outline_problems(data: Data) -> Iterator[Problem]:
    """What is wrong with the sides and armies of a scenario that has been expanded."""
    units, sides, armies = table(data, "units"), table(data, "sides"), table(data, "armies")
    has_units = isinstance(data.get("units", units), dict)  # or else that is the error, and not each name
    lists: list[tuple[KeyPath, Data]] = [(("armies", name), table(armies, name)) for name in armies]
    if "sides" not in data and units:
        red, blue = (f"{dotted(('sides', side, 'army', next(iter(units))))} = 1" for side in ("red", "blue"))
        yield Problem(("sides",), f"is missing; add two armies of any units, such as the lines {red} and {blue}")
    if isinstance(data.get("sides"), dict) and len(sides) != 2:
        found = listed(list(map(shown, sides))) or "none"
        yield Problem(("sides",), f"there must be two sides, but found {found}")
    for name, side in sides.items():
        if name.lower() == DRAW or not name.strip():
            yield Problem(("sides", name), f"a side cannot be called {shown(name)}; choose another name")
        army, placed = table(side, "army"), table(side, "units")
        if not any(army is named for _, named in lists):
            lists.append((("sides", name, "army"), army))
        for unit_id, unit in placed.items() if has_units else ():
            if isinstance(unit, dict) and isinstance(kind := unit.get("type"), str) and kind not in units:
                yield unknown_unit(("sides", name, "units", unit_id, "type"), kind, units)
        readable = isinstance(side, dict) and isinstance(side.get("army", army), dict)
        if readable and all(type(count) is int and 0 <= count <= MAX_UNITS for count in army.values()):
            if (size := sum(army.values()) + len(placed)) > MAX_UNITS:
                yield Problem(("sides", name), f"has {size} units, but the limit is {MAX_UNITS}")
            elif not size:
                yield Problem(("sides", name, "army"), "the army is empty, but a side needs at least one unit")
    for path, army in lists if has_units else ():
        yield from (unknown_unit((*path, kind), kind, units) for kind in army if kind not in units)


def unused_search_settings(spec: Spec, varied: Sequence[KeyPath]) -> Iterator[Problem]:
    """Only `search` reads a side's `effort`, and some of its weights. A side whose player is varied may get it."""
    for name, side in spec.sides.items():
        if (keys := _idle_search_keys(side)) and not is_within(("sides", name, "player"), varied):
            for key in keys[:_MAX_UNUSED]:
                reason = f'only the player "search" uses it, and this side has {shown(side.player)}'
                yield Problem(("sides", name, *key), f"has no effect, since {reason}", warning=True)


@by_identity
def _idle_search_keys(side: Side) -> list[KeyPath]:
    keys: list[KeyPath] = [("effort",)] * (side.search_effort != 1)
    if isinstance(weights := getattr(side, "weights", None), Weights):
        keys += [("weights", key) for key in weights.changes_for_search()]
    return [] if side.player == "search" else keys
