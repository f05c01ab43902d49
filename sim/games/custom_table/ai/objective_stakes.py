"""What a unit would add by being at each objective, and what each enemy's being there takes away.

Every unit has a chance to be at an objective when it scores. That depends on where it is, its moves left, and how many
attacks it can outlast. The chances give the objective's expected result. A unit's stake is the change that it makes.
"""

from typing import NamedTuple

from sim.engine.state import NOBODY, Tables
from sim.games.custom_table.ai.evaluation import MARGIN, TINY, objectives_decide, rounds_after, scores_now, weights_of
from sim.games.custom_table.ai.roster import edges_from, ones
from sim.games.custom_table.enums import Tested
from sim.games.custom_table.rules.objectives import steady_control
from sim.games.custom_table.state import Battle, Unit, side_at, size_of
from sim.jit import Array, inline, kernel, unsigned
from sim.simd import LANES, Vector, load_vector, maximum, reduce_sum, select, splat, store_vector

_SURE = 1.02  # keeps the odds of a certainty finite


class Claim(NamedTuple):
    """A side's, or one unit's part of it."""

    odds: Vector  # that it is there
    control: Vector  # expected


@inline
def _claim(chances: Vector, control: Vector) -> Claim:
    return Claim(chances / (_SURE - chances), chances * control)


@inline
def _result(battle: Battle, ours: Claim, theirs: Claim, held: float, doubt: float) -> Vector:
    """From -1 to 1. `held` is the result if nobody is there."""
    we_miss, they_miss = 1.0 / (1.0 + ours.odds), 1.0 / (1.0 + theirs.odds)
    result = they_miss - we_miss + we_miss * they_miss * held
    if battle.settings.has_control:
        lead = ours.control - theirs.control
        spread = abs(lead) + doubt * abs(ours.control + theirs.control) + TINY
        result = result + (1.0 - we_miss) * (1.0 - they_miss) * lead / spread
    return result


@inline
def _attacks_to_come(battle: Battle, viewer: int, side: int, rounds: int) -> float:
    """On each unit of a side."""
    weights, waiting = weights_of(battle, viewer), size_of(side_at(battle, 1 - side).waiting)
    army = side_at(battle, side)
    return weights.attrition * rounds + weights.last_attrition * waiting / (army.end - army.first)


@inline
def _chances(battle: Battle, unit: Unit, is_ours: bool, first: int, number: int, rounds: int, attacks: float) -> Vector:
    """That each of eight units is at an objective after so many more rounds. A side knows only its own units' goals."""
    roster, settings, weights = battle.roster, battle.settings, weights_of(battle, unit.side)
    army, objective = side_at(battle, unit.side if is_ours else 1 - unit.side), battle.objectives[unsigned(number)]
    stays_shaken = rounds == 0 and settings.shaken_acts != 0 and settings.tested == Tested.EACH_ROUND
    idle = roster.shaken * (settings.shaken_acts == 0)
    absent = roster.shaken & (~army.waiting * (rounds == 0) | -int(stays_shaken)) | 1 << unit.number
    moves = maximum(rounds + ones(army.waiting >> first) - ones(idle >> first), 0.0)
    can_go = moves * load_vector(roster.pace, first) + MARGIN
    beyond = edges_from(battle, first, objective.x, objective.y) - settings.objective_radius
    if is_ours:
        chosen = abs(load_vector(roster.goal, first) - number) < 0.5
        goes = select(chosen, splat(1.0 if rounds else weights.friend_to_act), 0.0)
    else:
        comes = weights.enemy_comes * (1.0 - weights.enemy_distance * beyond / can_go)
        goes = select(beyond > MARGIN, comes, weights.enemy_stays)
    wounds = load_vector(roster.wounds_left, first)
    lasts = wounds / (wounds + attacks * load_vector(roster.wounds_taken, first) + TINY)
    counts = (army.standing & ~absent) >> first & (beyond <= can_go) & (load_vector(roster.control, first) > 0.0)
    return select(counts, select(can_go > MARGIN, goes, 1.0) * lasts, 0.0)


@inline
def _side_claim(battle: Battle, unit: Unit, is_ours: bool, number: int, rounds: int, attacks: float) -> Claim:
    """Without the unit itself. Each unit's chance is left in the prospects' `presence`."""
    army, odds, control = side_at(battle, unit.side if is_ours else 1 - unit.side), splat(0.0), splat(0.0)
    for first in range(army.first, army.end, LANES):
        chances = _chances(battle, unit, is_ours, first, number, rounds, attacks)
        store_vector(battle.plan.prospects.presence, first, chances)
        claim = _claim(chances, load_vector(battle.roster.control, first))
        odds, control = odds + claim.odds, control + claim.control
    return Claim(splat(reduce_sum(odds)), splat(reduce_sum(control)) if battle.settings.has_control else control)


@kernel
def _weigh(
    battle: Battle, tables: Tables, unit: Unit, rounds: int, worth: float, needs: Array[float], stakes: Array[float]
) -> None:
    """For a scoring of that `worth`, after so many more rounds."""
    settings, weights, enemies = battle.settings, weights_of(battle, unit.side), side_at(battle, 1 - unit.side)
    on_us = _attacks_to_come(battle, unit.side, unit.side, rounds)
    on_them = _attacks_to_come(battle, unit.side, 1 - unit.side, rounds)
    control, doubt = steady_control(battle, tables, unit), weights.control_doubt
    lasts = (control > 0) * unit.wounds_left / (unit.wounds_left + on_us * unit.role.wounds_taken + TINY)
    own, keeps = _claim(splat(lasts), splat(control)), settings.sticky * (weights.secure if rounds else 1.0)
    for number in range(settings.objective_count):
        holder = battle.objectives[unsigned(number)].holder
        held = keeps * (holder != NOBODY) * (1 - 2 * (holder != unit.side))
        friends = _side_claim(battle, unit, True, number, rounds, on_us)
        theirs = _side_claim(battle, unit, False, number, rounds, on_them)
        joins = select(0b01, splat(1.0), 0.0)  # the first lane has the unit there, and the second does not
        ours = Claim(friends.odds + joins * own.odds, friends.control + joins * own.control)
        results = _result(battle, ours, theirs, held, doubt)
        needs[unsigned(number)] = worth * (results[0] - results[1])

        lane = int(unit.goal != number)
        ours = Claim(splat(ours.odds[lane]), splat(ours.control[lane]))
        for first in range(enemies.first, enemies.end, LANES):
            each = _claim(load_vector(battle.plan.prospects.presence, first), load_vector(battle.roster.control, first))
            rest = Claim(maximum(theirs.odds - each.odds, 0.0), theirs.control - each.control)
            gain = maximum(_result(battle, ours, rest, held, doubt) - results[lane], 0.0)
            store_vector(stakes, first, load_vector(stakes, first) + worth * gain)


@inline
def weigh_objectives(battle: Battle, tables: Tables, unit: Unit) -> None:
    """Fill in the plan's needs, and the enemies' stakes."""
    settings, plan, enemies = battle.settings, battle.plan, side_at(battle, 1 - unit.side)
    for number in range(settings.objective_count):
        plan.needs_now[unsigned(number)] = plan.needs_later[unsigned(number)] = 0.0
    for first in range(enemies.first, enemies.end, LANES):
        store_vector(plan.prospects.stake_now, first, splat(0.0))
        store_vector(plan.prospects.stake_later, first, splat(0.0))
    if objectives_decide(battle):
        scorings = max(settings.last_turn - settings.first_scoring_round + 1, 1)
        worth = (
            weights_of(battle, unit.side).objective * settings.unit_count / (2 * settings.objective_count * scorings)
        )
        if scores_now(battle):
            _weigh(battle, tables, unit, 0, worth, plan.needs_now, plan.prospects.stake_now)
        rounds = rounds_after(battle)
        if rounds:
            worth *= min(rounds, scorings)
            _weigh(battle, tables, unit, rounds, worth, plan.needs_later, plan.prospects.stake_later)
