"""The attacks of a replay, in a game that draws the wounds of each from one sampling table."""

from collections.abc import Collection
from typing import Any

from sim.dice import exact
from sim.dice.table_chances import chances_at
from sim.engine.attack_results import AttackResult, AttackResults
from sim.engine.rerun import Rerun


def wounds_removed(battle: Rerun[Any], kinds: Collection[int]) -> AttackResults:
    """An event of these kinds has the wounds as its first value. Its odds are the table, and the target's wounds."""
    attacks = []
    for index, event in enumerate(battle.events):
        if event.kind in kinds:
            chances = exact.capped(chances_at(battle.match.words, event.odds[0]), event.odds[1])
            attacks.append(AttackResult(index, int(event.side), chances, int(event.values[0])))
    return AttackResults(attacks, "wound")
