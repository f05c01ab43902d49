"""The plan's candidates. Once it is full, a further point is dropped, and a further place replaces the last."""

from typing import NamedTuple

from sim.engine.state import NOBODY
from sim.games.custom_table.player_state import MAX_CANDIDATES
from sim.games.custom_table.state import Battle
from sim.jit import inline, kernel, lowest_bit, unsigned
from sim.simd import WIDE, load_wide, reduce_max, select, splat_wide, store_vector
from sim.tabletop.geometry import INF

INSIDE = 0.05  # how far within a range or a reach a unit aims to stop
WORTH_MOVING = 0.5  # no shorter move is tried


class Move(NamedTuple):
    """An action, as far as the choice of a place depends on it."""

    action: int
    allowance: tuple[float, float]
    shoots: float  # the share of its weapons
    charges: tuple[float, float]  # the shortest and the longest charge after it
    beaten_within: float  # an earlier action that allows as much goes this far


@inline
def add_point(battle: Battle, x: float, y: float, is_wanted: bool) -> None:
    """`give_move` must follow. A point that is not wanted is written but not counted, which spares a branch."""
    plan = battle.plan
    plan.x[unsigned(plan.length)], plan.y[unsigned(plan.length)] = x, y
    plan.length = min(plan.length + is_wanted, MAX_CANDIDATES)


@kernel
def give_move(battle: Battle, move: Move, start: int) -> None:
    """Make each point from `start` on a candidate, to be moved towards."""
    plan = battle.plan
    for first in range(start, plan.length, WIDE):
        store_vector(plan.action, first, splat_wide(move.action))
        store_vector(plan.target, first, splat_wide(NOBODY))
        store_vector(plan.shoots, first, splat_wide(move.shoots))
        store_vector(plan.allowed, first, splat_wide(move.allowance[0]))
        store_vector(plan.slowed, first, splat_wide(move.allowance[1]))
        store_vector(plan.shortest_charge, first, splat_wide(move.charges[0]))
        store_vector(plan.longest_charge, first, splat_wide(move.charges[1]))
        store_vector(plan.bonus, first, splat_wide(0.0))
        store_vector(plan.risk, first, splat_wide(0.0))


@inline
def add_place(battle: Battle, move: Move, x: float, y: float) -> int:
    """A candidate that is known to end at this point. Returns its place in the plan."""
    place = min(battle.plan.length, MAX_CANDIDATES - 1)
    battle.plan.length = place
    add_point(battle, x, y, True)
    give_move(battle, Move(move.action, (0.0, 0.0), move.shoots, move.charges, 0.0), place)
    return unsigned(place)


@inline
def best_candidate(battle: Battle) -> int:
    """The place of the first with the greatest value."""
    plan, best, most = battle.plan, 0, -INF
    for first in range(0, plan.length, WIDE):
        values = select((1 << min(plan.length - first, WIDE)) - 1, load_wide(plan.value, first), -INF)
        greatest = reduce_max(values)
        best, most = first + lowest_bit(values >= greatest) if greatest > most else best, max(greatest, most)
    return best
