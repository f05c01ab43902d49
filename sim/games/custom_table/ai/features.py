"""The facts about a position from which search's value is worked out. Each changes its sign with the side."""

import math

from sim.engine.bits import pop_lowest
from sim.engine.state import NOBODY, Tables
from sim.games.custom_table.ai.evaluation import is_waiting, objectives_decide, rounds_after, worth_left
from sim.games.custom_table.ai.weights import Features
from sim.games.custom_table.enums import AtLimit
from sim.games.custom_table.rules.morale import must_recover
from sim.games.custom_table.rules.objectives import claim_on, holder_after
from sim.games.custom_table.state import Battle, side_at, size_of, unit_at
from sim.jit import inline, kernel
from sim.tabletop.geometry import length

_LAST_LUCK = 0.25  # what is still open at the very end, in rounds
_PRESENCE = 0.3  # what any unit counts for at an objective, besides its worth


@kernel
def _army(battle: Battle, side: int) -> tuple[float, float, float, float]:
    """The share of it that is left; and the worth that is left, that is still to act, and that is shaken."""
    units = side_at(battle, side).standing | side_at(battle, side).reserves
    share = worth = waiting = shaken = 0.0
    while units:
        number, units = pop_lowest(units)
        unit = unit_at(battle, number)
        share, worth = share + unit.share_per_model * unit.wounds_left / unit.wounds, worth + worth_left(unit)
        waiting, shaken = waiting + worth_left(unit) * is_waiting(battle, unit), shaken + worth_left(unit) * unit.shaken
    return share, worth, waiting, shaken


@kernel
def _influence(battle: Battle, number: int, side: int) -> float:
    """The strength that can be at an objective by the end. A unit counts for less, the more of its moves that takes."""
    objective, units, total = battle.objectives[number], side_at(battle, side).standing, 0.0
    while units:
        other, units = pop_lowest(units)
        unit = unit_at(battle, other)
        turns = rounds_after(battle) + is_waiting(battle, unit) - must_recover(battle, unit)
        beyond = length(unit.x - objective.x, unit.y - objective.y) - unit.radius - battle.settings.objective_radius
        if turns >= 0 and beyond <= turns * unit.role.pace:
            total += (_PRESENCE + worth_left(unit)) / (1 + (2 * beyond / unit.role.pace if beyond > 0 else 0.0)) ** 2
    return total


@inline
def _objective_leads(battle: Battle, tables: Tables, side: int) -> tuple[float, float]:
    held = influence = 0.0
    for number in range(battle.settings.objective_count):
        holder = holder_after(battle, number, claim_on(battle, tables, number, 0), claim_on(battle, tables, number, 1))
        ours, theirs = _influence(battle, number, side), _influence(battle, number, 1 - side)
        lead = 0.0 if holder == NOBODY else 1.0 if holder == side else -1.0
        held, influence = (
            held + lead,
            influence + (ours - theirs + _PRESENCE / 2 * lead) / (ours + theirs + _PRESENCE / 2),
        )
    return held, influence


@kernel
def features(battle: Battle, tables: Tables, side: int) -> Features:
    settings, ours, theirs = battle.settings, side_at(battle, side), side_at(battle, 1 - side)
    own, other = _army(battle, side), _army(battle, 1 - side)
    left = rounds_after(battle) + size_of(ours.waiting | theirs.waiting) / max(
        size_of(ours.standing | theirs.standing), 1
    )
    certainty, size = 1 / math.sqrt(left + _LAST_LUCK), math.sqrt(1 + own[1] + other[1])
    by_objectives = objectives_decide(battle)
    held, influence = _objective_leads(battle, tables, side) if by_objectives else (0.0, 0.0)
    scorings = max(settings.last_turn - max(settings.first_scoring_round, battle.core.turn) + 1, 1)
    scale = by_objectives / math.sqrt(max(settings.objective_count, 1))
    return Features(
        own[0] - other[0],
        (own[0] - other[0]) * certainty * size * (settings.at_limit == AtLimit.LOSSES),
        (own[1] - other[1]) / size * math.sqrt(left) * by_objectives,
        (size_of(ours.standing | ours.reserves) - size_of(theirs.standing | theirs.reserves)) / size * by_objectives,
        (ours.points - theirs.points) * scale / scorings * (1 + certainty),
        held * scale * certainty * certainty,
        influence * scale,
        influence * scale * certainty,
        (own[2] - other[2]) / size * certainty,
        (own[3] - other[3]) / size * certainty,
    )
