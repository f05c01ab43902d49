"""Platoons that come on during the battle: ambushes and reserves."""

from sim.engine.state import Tables
from sim.games.flames_of_war.platoons import between, is_on_table, set_down
from sim.games.flames_of_war.reports import report_deed, tenths
from sim.games.flames_of_war.rolls import Purpose, company_roll
from sim.games.flames_of_war.sight import is_concealed, is_in_sight, is_screened
from sim.games.flames_of_war.state import Battle, Platoon, Team, platoon_at, team_at
from sim.games.flames_of_war.terms import Happening, Status
from sim.jit import kernel
from sim.tabletop.aabb import boxes_within
from sim.tabletop.blocks import EPSILON

AMBUSH_CLEAR, AMBUSH_HIDDEN = 4.0, 16.0
_ARRIVES, _DICE_FOR_CERTAINTY = 5, 3


@kernel
def _is_exposed(battle: Battle, team: Team, enemy: Platoon) -> bool:
    for index in range(enemy.first, enemy.last):
        viewer = team_at(battle, index)
        distance = between(team, viewer)
        if distance <= AMBUSH_CLEAR + EPSILON:
            return True
        if distance <= AMBUSH_HIDDEN + EPSILON and not is_concealed(battle, team):
            is_seen = is_in_sight(battle, viewer.x, viewer.y, team.x, team.y)
            if is_seen and not is_screened(battle, battle.rules.concealing, viewer, team):
                return True
    return False


@kernel
def may_ambush_at(battle: Battle, platoon: Platoon, x: float, y: float) -> bool:
    """In its own zone, over 4 inches from every enemy, and concealed or unseen within 16. It is left standing there."""
    side, enemy = battle.sides[platoon.side], battle.sides[1 - platoon.side]
    set_down(battle, platoon, x, y)
    if side.forward * platoon.box.y + platoon.box.half_depth > side.deployment_line + EPSILON:
        return False
    for number in range(enemy.first, enemy.last):
        other = platoon_at(battle, number)
        if is_on_table(other) and boxes_within(platoon.box, other.box, AMBUSH_HIDDEN):
            is_beside = boxes_within(platoon.box, other.box, AMBUSH_CLEAR)
            for index in range(platoon.first, platoon.last):
                team = team_at(battle, index)
                if (is_beside or not is_concealed(battle, team)) and _is_exposed(battle, team, other):
                    return False
    return True


@kernel
def spring_ambush(battle: Battle, tables: Tables, platoon: Platoon, x: float, y: float) -> None:
    set_down(battle, platoon, x, y)
    platoon.status = Status.ON_TABLE
    for index in range(platoon.first, platoon.last):
        team_at(battle, index).is_dug_in = battle.rules.ambush_dug_in and not platoon.is_armoured
    report_deed(battle, tables, Happening.AMBUSH, platoon, tenths(platoon.x), tenths(platoon.y))


@kernel
def reserves_due(battle: Battle) -> int:
    """One die on the first turn that they are rolled for, and one more on each turn after."""
    dice, due = battle.core.turn - battle.rules.reserves_from + 1, 0
    for index in range(dice):
        due += company_roll(battle, Purpose.RESERVES, index) >= _ARRIVES
    return max(due, int(dice >= _DICE_FOR_CERTAINTY))


@kernel
def arrive(battle: Battle, tables: Tables, platoon: Platoon, x: float) -> None:
    """It stands on its own edge with its observers, to move on from there. It counts as having moved."""
    side = battle.sides[platoon.side]
    edge = -side.forward * battle.terrain.half_depth
    widest = max(battle.terrain.half_width - platoon.box.half_width, 0.0)
    for number in range(platoon.number, side.last):
        group = platoon_at(battle, number)
        if group.unit == platoon.unit:
            set_down(battle, group, min(max(x, -widest), widest), 2 * edge)  # each team is held back to the edge
            group.status = Status.ON_TABLE
            for index in range(group.first, group.last):
                team_at(battle, index).has_moved = True
    report_deed(battle, tables, Happening.ARRIVE, platoon, tenths(platoon.x), tenths(platoon.y))
