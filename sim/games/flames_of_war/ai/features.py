"""The facts about a position to which its value is fitted: see `weights.Features`."""

import math
from typing import NamedTuple

from sim.engine.state import Tables
from sim.games.flames_of_war.ai.evaluation import chance_to_take, deadlines, evaluate_objectives, is_fair_fight
from sim.games.flames_of_war.ai.target_choice import Posture, volley_at
from sim.games.flames_of_war.ai.weights import Features, Weights
from sim.games.flames_of_war.enums import Role, Status
from sim.games.flames_of_war.rules.platoons import morale_margin, platoons_on_table
from sim.games.flames_of_war.rules.victory import can_take, holds
from sim.games.flames_of_war.state import Battle, platoon_at, platoon_range, team_count
from sim.games.flames_of_war.troop_state import Platoon
from sim.jit import inline, kernel

# These only set the features' scales, which their coefficients take up.
_CERTAIN = 1e-6  # how near a chance may come to 0 or 1
_FEW_POINTS = 50.0  # added to each side of a ratio
_USUAL_RANGE = 12.0
_SLOWEST_KILLS = 0.3  # teams a turn, by assaults and shelling
_AMPLE_TURNS = 6


class Prospects(NamedTuple):
    """One side's hopes of winning by an objective. The first four are 0 or 1."""

    wins: int
    threat: int
    unanswered: int
    contests: int
    chance: float
    pressure: float
    spare_turns: float  # 0 if no objective is in reach


@kernel
def _prospects(battle: Battle, weights: Weights, side: int) -> Prospects:
    next_turn = battle.core.turn + int(side == battle.first_side or side != battle.core.side)
    may_win = battle.settings.win_from <= next_turn <= battle.settings.last_turn
    wins = threat = unanswered = contests = False
    fails, ratio, most_spare = 1.0, 0.0, 0.0
    for index in range(battle.settings.objective_count):
        objective = battle.objectives[index]
        if can_take(objective, side):
            spare = deadlines(battle, side, objective)[1] - next_turn + 1 - objective.nearest[side]
            time = min(max(spare + weights.value_time_margin, 0.0) / weights.value_time_turns, weights.value_time_limit)
            ours, theirs = objective.pressure[side], objective.pressure[1 - side]
            fails *= 1 - time * chance_to_take(weights, ours, theirs)
            is_held = holds(battle, side, objective)
            wins |= is_held and may_win and side == battle.core.side
            if spare >= 0:
                ratio, most_spare = max(ratio, ours / (theirs + _FEW_POINTS)), max(most_spare, spare + 1)
                contests |= objective.is_occupied[side] != 0 and not is_held
                threat |= is_held and may_win
                unanswered |= is_held and may_win and objective.nearest[1 - side] > 1
    pressure = math.log(1 + ratio)
    return Prospects(int(wins), int(threat), int(unanswered), int(contests), 1 - fails, pressure, most_spare)


@inline
def _is_in_play(platoon: Platoon) -> bool:
    return (platoon.status <= Status.IN_RESERVE) & (platoon.role != Role.OBSERVER)


@kernel
def _strength(battle: Battle, side: int) -> tuple[float, float]:
    """Of all that is still in play, and of the tanks in it."""
    total = tanks = 0.0
    for number in platoon_range(battle, side):
        platoon = platoon_at(battle, number)
        total += platoon.strength * _is_in_play(platoon)
        tanks += platoon.strength * (_is_in_play(platoon) & platoon.is_armoured)
    return total, tanks


@kernel
def _turns_to_destroy(battle: Battle, weights: Weights, side: int) -> float:
    """How long a side would last, if the whole enemy fired at each of its platoons in turn."""
    turns, posture = 1.0, Posture(True, False, False, False, False)
    for number in platoon_range(battle, side):
        target, kills = platoon_at(battle, number), _SLOWEST_KILLS
        if _is_in_play(target):
            for other in platoon_range(battle, 1 - side):
                enemy = platoon_at(battle, other)
                if _is_in_play(enemy):
                    kills += volley_at(battle, weights, enemy, target, _USUAL_RANGE, False, False, posture)[1]
            turns += team_count(target) / kills
    return turns


@kernel
def _win_chance(battle: Battle, weights: Weights, side: int, prospects: Prospects) -> float:
    """An estimate of the chance that a side wins before time runs out: by an objective, or by breaking the enemy."""
    margin = morale_margin(battle, 1 - side)
    lasts = weights.value_morale_holds if margin < 0 else 1 - weights.value_morale_risk / (1 + margin)
    return 1.0 if prospects.wins else 1 - lasts * (1 - prospects.chance)


@kernel
def _estimate(battle: Battle, side: int, ours: Prospects, theirs: Prospects, lead: float) -> float:
    """The log-odds of winning by a rule of thumb, which is the whole of the value in `v1`."""
    weights = battle.weights[side]
    win, loss = _win_chance(battle, weights, side, ours), _win_chance(battle, weights, 1 - side, theirs)
    if side == battle.settings.defender:
        chance = 1 - loss * (1 - win * weights.value_defender_chance)
    elif not is_fair_fight(battle):
        chance = win * (1 - loss * weights.value_defender_chance)
    else:
        chance = 0.5 + weights.value_chances * (win - loss) + weights.value_strength * lead
    chance = min(max(chance, _CERTAIN), 1 - _CERTAIN)
    return math.log(chance / (1 - chance))


@kernel
def _wavering(battle: Battle, side: int) -> float:
    """1 for a company that must test its morale, and less with each platoon that it can lose before that."""
    return 1 / (2 + max(morale_margin(battle, side), -1)) ** 2


@kernel
def features(battle: Battle, tables: Tables, side: int) -> Features:
    """They are measured for the side with the first turn, and change their sign for the other."""
    evaluate_objectives(battle, side)
    weights, first, second = battle.weights[side], battle.first_side, 1 - battle.first_side
    ours, theirs = _prospects(battle, weights, first), _prospects(battle, weights, second)
    (our_strength, our_tanks), (their_strength, their_tanks) = _strength(battle, first), _strength(battle, second)
    sign, lead = 1.0 if side == first else -1.0, (our_strength - their_strength) / (our_strength + their_strength + 1)
    estimate = _estimate(
        battle, side, ours if side == first else theirs, theirs if side == first else ours, sign * lead
    )
    attack, fair = (0.0, sign) if is_fair_fight(battle) else (sign, 0.0)
    time = math.sqrt(min((battle.settings.last_turn - battle.core.turn) / _AMPLE_TURNS, 1.0))
    strength = time * math.log((our_strength + _FEW_POINTS) / (their_strength + _FEW_POINTS))
    firepower = time * math.log(_turns_to_destroy(battle, weights, first) / _turns_to_destroy(battle, weights, second))
    our_tanks, their_tanks = time * our_tanks / (our_strength + 1), time * their_tanks / (their_strength + 1)
    our_morale, their_morale, is_next = _wavering(battle, first), _wavering(battle, second), battle.core.side == first
    return Features(
        estimate=estimate,
        attacker=attack,
        attack_to_move=attack * is_next,
        attack_wins=attack * ours.wins,
        attack_threat=attack * ours.threat,
        attack_unanswered=attack * ours.unanswered,
        attack_contests=attack * ours.contests,
        attack_chance=attack * ours.chance,
        attack_pressure=attack * ours.pressure,
        attack_time=attack * math.log(1 + ours.spare_turns),
        attack_too_late=attack * (ours.spare_turns == 0),
        attack_strength=attack * strength,
        attack_firepower=attack * firepower,
        attack_tanks=attack * our_tanks,
        attack_morale=attack * our_morale,
        defence_morale=attack * their_morale,
        defence_tanks=attack * their_tanks,
        defence_thin=attack * time / (1 + platoons_on_table(battle, second)),
        lead_first=fair * time,
        lead_to_move=fair * time * (2 * is_next - 1),
        lead_wins=fair * (ours.wins - theirs.wins),
        lead_threat=fair * (ours.threat - theirs.threat),
        lead_unanswered=fair * (ours.unanswered - theirs.unanswered),
        lead_contests=fair * (ours.contests - theirs.contests),
        lead_chance=fair * (ours.chance - theirs.chance),
        lead_pressure=fair * (ours.pressure - theirs.pressure),
        lead_strength=fair * strength,
        lead_firepower=fair * firepower,
        lead_tanks=fair * (our_tanks - their_tanks),
        lead_morale=fair * (our_morale - their_morale),
    )
