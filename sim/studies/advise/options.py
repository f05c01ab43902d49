"""From a game's choices to distinct options in words. Each is played a few times, to see what it does."""

import itertools
import math
import statistics
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from sim.engine.adviser import Action, Adviser, Choice
from sim.engine.continuation import copied, first_events, packed
from sim.engine.state import NOBODY
from sim.studies.common.wording import capitalised
from sim.words import listed

MAX_OPTIONS = 48
_MAX_TRIED = 200
_SAMPLES = 11

Clauses = dict[tuple[int, str], str]
"""The words for each thing that the side does, by its part; and for all that each unit does, by the unit."""


@dataclass(frozen=True)
class Option:
    start: bytes  # the state from which its rollouts begin
    group: Hashable
    actions: Sequence[Action]
    clauses: Clauses
    text: str


def distinct_options(adviser: Adviser[Any, Any], state: Any) -> list[Option]:
    """The heuristic player's own comes first. Of choices that read the same, the first stands for all."""
    options: dict[str, Option] = {}
    for choice in itertools.islice(adviser.choices(state), _MAX_TRIED):
        option = _option_of(adviser, choice)
        options.setdefault(option.text, option)
        if len(options) == MAX_OPTIONS:
            break
    return list(options.values())


def _option_of(adviser: Adviser[Any, Any], choice: Choice[Any]) -> Option:
    state = copied(choice.state)
    state.core.option = choice.option
    start, turn = packed(state), adviser.turn(state) if adviser.plans_whole_turn else None
    samples = first_events(adviser.match.resumed(start), _SAMPLES, turn)
    actions = [*choice.stated, *usual_actions([adviser.actions(choice, events) for events in samples])]
    clauses = _clauses(adviser, actions)
    return Option(start, choice.group, actions, clauses, _sentences(clauses) or f"Every unit {adviser.idle}.")


def usual_actions(samples: Sequence[Iterable[Action]]) -> list[Action]:
    """For each part of a unit's turn that most samples have, the commonest action, at its most central place."""
    parts: dict[tuple[int, str], list[tuple[int, Action]]] = defaultdict(list)
    for actions in samples:
        firsts: dict[tuple[int, str], tuple[int, Action]] = {}
        for order, action in enumerate(actions):
            firsts.setdefault((action.unit, action.part), (order, action))
        for part, ordered in firsts.items():
            parts[part].append(ordered)
    usual = []
    for (unit, _), seen in parts.items():
        if 2 * len(seen) > len(samples):
            words = statistics.mode(action.words for _, action in seen)
            alike = [action for _, action in seen if action.words == words]
            usual.append((unit, statistics.fmean(order for order, _ in seen), _most_central(alike)))
    return [action for *_, action in sorted(usual, key=lambda each: each[:2])]


def _most_central(actions: list[Action]) -> Action:
    places = [action.place for action in actions if action.place]
    return min(actions, key=lambda action: sum(math.dist(action.place, each) for each in places) if action.place else 0)


def _clauses(adviser: Adviser[Any, Any], actions: Sequence[Action]) -> Clauses:
    def words(action: Action) -> str:
        return action.words + (" [{:.0f}, {:.0f}]".format(*action.place) if action.place and action.says_place else "")

    clauses = {(NOBODY, action.part): words(action) for action in actions if action.unit == NOBODY}
    for unit, its in itertools.groupby((each for each in actions if each.unit != NOBODY), lambda each: each.unit):
        clauses[unit, ""] = f"{adviser.name(unit)} {listed(list(map(words, its)))}"
    return clauses


def _sentences(clauses: Clauses) -> str:
    """Such as "Play Probe Left: tank_1 attacks gun_2; tank_2 stays."."""
    of_side = capitalised(listed([words for (unit, _), words in clauses.items() if unit == NOBODY]))
    of_units = "; ".join(words for (unit, _), words in clauses.items() if unit != NOBODY)
    return ": ".join(filter(None, [of_side, of_units])) + "." * bool(clauses)


def in_brief(adviser: Adviser[Any, Any], option: Option, best: Option) -> str:
    """How an option differs from the best, where that is much shorter than all of it."""
    changed = [
        words + ", and does no more" * best.clauses.get(part, "").startswith((f"{words} and ", f"{words}, "))
        for part, words in option.clauses.items()
        if best.clauses.get(part) != words
    ]
    for (unit, _), words in ((part, words) for part, words in best.clauses.items() if part not in option.clauses):
        changed.append(f"do not {words}" if unit == NOBODY else f"{adviser.name(unit)} {adviser.idle}")
    brief = f"As 1, but {'; '.join(changed)}."
    return brief if changed and len(brief) < 0.75 * len(option.text) else option.text
