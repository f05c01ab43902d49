"""Each volley and close combat of a replay: the chances of the models that it kills, and how many it did."""

from collections.abc import Iterator

from sim.dice import exact
from sim.dice.exact import Chances
from sim.dice.table_chances import chances_at
from sim.dice.tables import Words
from sim.engine.attack_results import AttackResult, AttackResults
from sim.engine.rerun import Rerun
from sim.games.napoleon.enums import FACES, GUARD_RANKS, RANK, Arm, EventKind
from sim.games.napoleon.rules.close_combat import combat_dice_of, is_charging, modifiers_of
from sim.games.napoleon.rules.dice_pools import kills
from sim.games.napoleon.rules.shooting import most_dice, range_to, ties_kill
from sim.games.napoleon.state import Battle, Unit, unit_at


def attack_results(battle: Rerun[Battle]) -> AttackResults:
    return AttackResults(list(_attacks(battle)), "model")


def _attacks(battle: Rerun[Battle]) -> Iterator[AttackResult]:
    """Both kinds of event are logged before anyone dies. A close combat is an attack by each side."""
    fights = [at for at, event in enumerate(battle.events) if event.kind in (EventKind.VOLLEY, EventKind.CLOSE_COMBAT)]
    for index, state in battle.states_at(fights).items():
        event = battle.events[index]
        unit, enemy, side = unit_at(state, event.unit), unit_at(state, event.target), int(event.side)
        if event.kind == EventKind.VOLLEY:
            yield AttackResult(index, side, _volley(state, battle.match.words, unit, enemy), int(event.values[2]))
        else:
            yield AttackResult(index, side, _close_combat(state, unit, enemy), int(event.values[0]))
            yield AttackResult(index, 1 - side, _close_combat(state, enemy, unit), int(event.values[2]))


def _volley(state: Battle, words: Words, unit: Unit, target: Unit) -> Chances:
    """Before the roll for the ranks that fire, which is part of its luck."""
    distance = range_to(state, unit, target)
    pools, ties = [most_dice(unit, distance)], int(ties_kill(state, target, distance))
    if unit.is_guard:
        pools = [min(pools[0], RANK * GUARD_RANKS)]
    elif unit.arm == Arm.INFANTRY:
        pools = [min(pools[0], RANK * state.settings.ranks_firing[face]) for face in range(FACES)]
    tables = (unit.volleys_at + words[unit.volleys_at + 2 * dice + ties] for dice in pools)
    return exact.capped(exact.mix(*((1 / len(pools), chances_at(words, table)) for table in tables)), target.men)


def _close_combat(state: Battle, unit: Unit, enemy: Unit) -> Chances:
    combats = (state.combats[index] for index in range(state.combat_count))
    combat = next(each for each in combats if {each.attacker, each.defender} == {unit.number, enemy.number})
    modifier, _ = modifiers_of(unit, enemy, is_charging(unit, combat), is_charging(enemy, combat))
    return exact.capped(kills(int(combat_dice_of(unit)), int(combat_dice_of(enemy)), int(modifier)), enemy.men)
