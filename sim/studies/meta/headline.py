"""The sentences at the top of a meta study's report."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from sim.report.numbers import rough_percent
from sim.studies.common import drawn_battles
from sim.studies.common.army_points import exact_points
from sim.studies.common.records import rounded_score
from sim.studies.lists import factions
from sim.studies.lists.armies import army_in_words
from sim.studies.lists.double_oracle import NEAR_BEST
from sim.studies.lists.findings import Metagame, MixedList, ScoredList, UnitUse
from sim.words import counted, first_named, listed

_MAX_DETAILED, _MAX_NAMED = 3, 8
_HOPELESS = 0.97  # a score at which lists can no longer be told apart


def sentences(found: Metagame) -> Iterator[str]:
    yield from _reply_to_enemy(found) if found.enemy_given else _mix(found)
    yield from _units(found)
    if found.factions:
        yield f"With good lists, {factions.verdict(found.factions)}."
    if not found.enemy_given:
        yield _gain(found)
    if drawn_battles.is_most(found.drawn):
        meaning = "A draw counts as even, so weak lists may look as good as strong ones."
        yield f"Most battles are drawn: {rough_percent(found.drawn)}. {meaning} {drawn_battles.REMEDY}"


def _named(each: MixedList | ScoredList) -> str:
    return army_in_words(each.army) + f" ({each.faction})" * bool(each.faction)


def _mix(found: Metagame) -> Iterator[str]:
    first, budget = found.lists[0], f"At {exact_points(found.budget)} points"
    if len(found.lists) == 1:
        others = len(found.near_best) - 1
        also = f" Against it, {_as_well(others)}." if others else ""
        yield f"{budget}, good players all bring one list: {_named(first)}.{also}"
    else:
        commonest = f"The commonest, at {rough_percent(first.share)}, is {_named(first)}"
        yield f"{budget}, good players bring a mix of {len(found.lists)} lists. {commonest}."


def _reply_to_enemy(found: Metagame) -> Iterator[str]:
    enemy, reply = found.lists[0], found.reply
    enemies = f"{army_in_words(enemy.army)} ({exact_points(enemy.points)} points)"
    yield f"Against {enemies if len(found.lists) == 1 else f'these {len(found.lists)} lists'}, bring {_named(reply)}."
    yield f"It costs {exact_points(reply.points)} points, and scores {rounded_score(reply)} in fresh battles."
    if reply.high < 1 - _HOPELESS:
        yield "No list found stands a chance, so the choice among them means little."
    elif others := len(found.near_best) - 1:
        yield f"{_as_well(others)}." + " A smaller --budget would tell them apart." * (reply.score > _HOPELESS)


def _as_well(others: int) -> str:
    return f"{counted(others, 'other list')} {'does' if others == 1 else 'do'} about as well"


def _units(found: Metagame) -> Iterator[str]:
    brought = {each.faction for each in found.near_best}
    absent = [each for each in found.best_lists if each.faction not in brought]
    if absent:
        scores = [f"{each.faction} (its best list scores {rounded_score(each).value})" for each in absent]
        yield f"No near-best list is of {listed(scores, 'or')}."
    units = [unit for unit in found.units if unit.faction is None or unit.faction not in {a.faction for a in absent}]
    never, rarely, always = ([unit for unit in units if unit.taken == use] for use in ("never", "rarely", "always"))
    if never:
        nobody = "No near-best reply takes" if found.enemy_given else "Nobody takes"
        yield f"{nobody} {_with_alternatives(never, 'with', 'or')}."
    if rarely:
        yield f"Rarely taken: {first_named(unit.name for unit in rarely)}."
    if not (never or rarely or absent or found.enemy_given):
        yield "Every unit has a use."
    musts = defaultdict[str, list[UnitUse]](list)
    for unit in always:
        musts[f" of {unit.faction}" if unit.faction and found.best_lists else ""].append(unit)
    for whose, own in musts.items():
        yield f"Every near-best list{whose} takes {_with_alternatives(own, 'without', 'and')}."


def _with_alternatives(units: Sequence[UnitUse], relation: str, word: str) -> str:
    """With the score of the best list that does otherwise, if there are few enough units to give it."""
    names = [unit.name for unit in units[:_MAX_NAMED]] + [f"{len(units) - _MAX_NAMED} more"] * (len(units) > _MAX_NAMED)
    for index, unit in enumerate(units if len(units) <= _MAX_DETAILED else ()):
        if unit.alternative:
            names[index] += f" (the best list {relation} it scores {rounded_score(unit.alternative).value})"
    return listed(names, word)


def _gain(found: Metagame) -> str:
    reply = found.reply
    if len(found.lists) == 1 and reply.army == found.lists[0].army:
        return f"The search tried {found.lists_tried:,} lists. None of the best of them beats it in fresh battles."
    result = f"The best reply found scores {rounded_score(reply)} against {'them' if found.lists[1:] else 'it'}"
    if reply.low > 0.5 and reply.score > 0.5 + NEAR_BEST:
        doubt = "So the search has not finished, and the shares may move: play more battles (-n)."
        return f"{result}, in fresh battles. {doubt}"
    if reply.high > 0.5 + 2 * NEAR_BEST:
        return f"{result}, in fresh battles. Raise -n to tell whether it gains."
    return f"{result}, in fresh battles, so it gains {'little' if reply.low > 0.5 else 'little or nothing'}."
