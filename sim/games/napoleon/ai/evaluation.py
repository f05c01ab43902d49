"""What the heuristic player expects of an attack, in shares of an army's points."""

from sim.engine.state import Tables
from sim.games.napoleon.enums import Arm, Phase
from sim.games.napoleon.rules.close_combat import edges_of, pool_of
from sim.games.napoleon.rules.pool_tables import mean_dead, mean_pairs_won
from sim.games.napoleon.rules.shooting import is_in_range, most_dice, ties_kill
from sim.games.napoleon.state import Battle, Unit, in_line, side_at
from sim.jit import inline, kernel
from sim.tabletop.geometry import INF, block_of, direction, extent

_LOADED = 1.5  # how much better it is to shoot at muskets that have yet to answer
_SILENCED = 0.8  # the share of a man's fire that is lost if he falls before he shoots
_PINNED = 1.4  # how much more a charge's kills are worth, since its target can neither shoot nor move
_DOOMED = 0.3  # the share of a beaten target's survivors that later bouts are counted on to kill
_PROBABLY = 0.8  # the chance that an enemy makes a charge that suits it


@inline
def towards(unit: Unit, other: Unit) -> tuple[float, float, float]:
    """The direction of another unit, and the gap to it along that direction, which never exceeds the true gap."""
    ux, uy, distance = direction(other.at.x - unit.at.x, other.at.y - unit.at.y)
    return ux, uy, distance - extent(block_of(unit.at), ux, uy) - extent(block_of(other.at), ux, uy)


@inline
def volley_dead(battle: Battle, tables: Tables, unit: Unit, target: Unit, distance: float) -> float:
    return mean_dead(tables, unit, most_dice(unit, distance), ties_kill(battle, target, distance), target.men)


@inline
def prize_of(target: Unit, distance: float) -> float:
    is_loaded = (target.arm == Arm.INFANTRY) & (target.has_acted == 0) & (distance <= target.range)
    return target.aim.prize * (_LOADED if is_loaded else 1.0)


@inline
def volley_worth(battle: Battle, tables: Tables, unit: Unit, target: Unit, distance: float) -> float:
    return volley_dead(battle, tables, unit, target, distance) * prize_of(target, distance)


@kernel
def bout_worth(battle: Battle, tables: Tables, unit: Unit, enemy: Unit, is_charging: bool, is_charged: bool) -> float:
    """The balance of a bout of close combat. For a charge that it has yet to make, what follows from it counts too."""
    ours, theirs = pool_of(unit), pool_of(enemy)
    edge, their_edge = edges_of(unit, enemy, is_charging, is_charged)
    dead = min(mean_pairs_won(battle, tables, ours, theirs, edge), enemy.men)
    lost = min(mean_pairs_won(battle, tables, theirs, ours, their_edge), unit.men)
    if battle.phase == Phase.MOVEMENT and is_charging:
        dead = _PINNED * dead + (_DOOMED * (enemy.men - dead) if dead > lost else 0.0)
    return dead * enemy.aim.prize - side_at(battle, unit.side).tactics.caution * lost * unit.aim.prize


@inline
def _dead_at(battle: Battle, tables: Tables, unit: Unit, target: Unit, distance: float) -> float:
    """A unit with no range has no volleys in the tables, not even for an enemy that it touches."""
    can_fire = unit.range > 0 and is_in_range(unit, distance)
    return volley_dead(battle, tables, unit, target, distance) if can_fire else 0.0


@kernel
def exchange_worth(battle: Battle, tables: Tables, unit: Unit, enemy: Unit, distance: float) -> float:
    """The balance of a volley each at this distance. The side with the initiative thins the other's.

    Infantry that has yet to move, and is near enough, will probably charge instead if that suits it better.
    """
    dead, lost = _dead_at(battle, tables, unit, enemy, distance), _dead_at(battle, tables, enemy, unit, distance)
    if battle.initiative == unit.side:
        lost *= 1 - _SILENCED * dead / enemy.men
    else:
        dead *= 1 - _SILENCED * lost / unit.men
    worth = dead * enemy.aim.prize - side_at(battle, unit.side).tactics.caution * lost * unit.aim.prize
    if enemy.arm == Arm.INFANTRY and distance <= enemy.move and not enemy.has_acted:
        worth += _PROBABLY * min(bout_worth(battle, tables, unit, enemy, False, True) - worth, 0.0)
    return worth


@kernel
def nearest_enemy(battle: Battle, unit: Unit) -> Unit:
    """By their centres. One in close combat counts only if there is no other."""
    enemies = side_at(battle, 1 - unit.side)
    nearest, least = enemies.first, 2 * INF
    for place in range(enemies.first, enemies.last):
        enemy = in_line(battle, place)
        x, y = enemy.at.x - unit.at.x, enemy.at.y - unit.at.y
        square = x * x + y * y + (INF if enemy.combats else 0.0)
        nearest, least = (place if square < least else nearest), min(square, least)
    return in_line(battle, nearest)
