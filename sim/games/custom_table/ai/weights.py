"""Every preference of the heuristic and search players. Worth is in units of the mean points of the battle's units."""

from pathlib import Path
from typing import NamedTuple

from sim.engine import weights
from sim.engine.weights import coefficient, up_to


class Features(NamedTuple):
    """What search's value is fitted to. Each is described with its coefficient, below."""

    strength: float
    losses: float
    strength_to_use: float
    units: float
    points: float
    held: float
    influence: float
    late_influence: float
    waiting: float
    shaken: float


class Weights(weights.Weights):
    folder = Path(__file__).parents[1] / "data" / "weights"
    first_search_weight = "search_rollouts"
    features = Features

    # What an enemy is worth, besides its points
    focus: float = up_to(8, "How much more a wound counts, times the share of its wounds that the unit has lost")
    on_objective: float = up_to(8, "What a unit in reach of an objective adds, as a share of that objective's worth")
    yet_to_act: float = up_to(4, "How much more a unit counts if it is still to act in this round")
    # Melee
    melee_gain: float = up_to(8, "What the wounds that a charge deals count for, where a shot's count 1")
    melee_loss: float = up_to(8, "What the wounds that it takes in return count for")
    melee_morale: float = up_to(4, "The share of the loser's worth that a clear win counts for, if losers test")
    tie_up: float = up_to(8, "The rounds of shooting that being locked in melee is taken to cost each unit")
    # The next round
    next_shot: float = up_to(4, "What a shot in the next round counts for")
    own_advance: float = up_to(1, "The share of its move that it counts on to bring that enemy into range")
    next_unseen: float = up_to(1, "The share of that which is left if the enemy is out of sight")
    next_charge: float = up_to(4, "What a charge counts for that will be in reach in the next round")
    closing: float = up_to(8, "What being near an enemy that it wants to charge counts for")
    distance_decay: float = up_to(8, "How fast those fall with each move of distance")
    # Danger
    caution: float = up_to(8, "What the enemy's shots count for")
    charge_caution: float = up_to(8, "The same for its charges")
    assault_courage: float = up_to(16, "How much less a unit minds shots if it fights only in melee")
    other_targets: float = up_to(8, "How much each friend that an enemy could attack instead lowers its threat")
    later_threat: float = up_to(1, "The share of a threat that is left if that enemy has acted in this round")
    enemy_advance: float = up_to(2, "The share of its move by which an enemy is expected to close before it shoots")
    hidden_threat: float = up_to(1, "The share of a threat that is left if that enemy must move to see")
    shielded_threat: float = up_to(1, "The share of the shots that is left for a shielded unit")
    cover: float = up_to(1, "What standing in cover is worth in itself, as a share of the unit's worth")
    danger: float = up_to(8, "What the wounds from dangerous ground count for", trained=False)
    # Objectives
    objective: float = up_to(8, "What one is worth when it scores, times a side's units over all the points to be had")
    early_objective: float = up_to(2, "The share of that for being in reach in a round that does not score")
    in_time: float = up_to(2, "The share for being near enough to get there by the last round")
    at_ease: float = up_to(2, "The further share for being near enough to get there while shooting")
    approach: float = up_to(4, "The share for being near, which falls to 0 at the most that the unit can still move")
    crowding: float = up_to(30, "How much each friend that is making for it lowers its worth")
    attrition: float = up_to(8, "How much each round that is left undoes that, since the friend may fall")
    friend_to_act: float = up_to(1, "In the last round, what a friend there counts for that is still to act")
    reinforcing: float = up_to(8, "How much each enemy that can reach it undoes the crowding")
    contested: float = up_to(2, "Its share of that worth if an enemy is in reach of it")
    outnumbered: float = up_to(1, "Its share if the greater `control` holds it, and that would still be the enemy's")
    secure: float = up_to(1, "Its share if it is sticky and ours, and no enemy is near")
    # Friends
    aura_given: float = up_to(1, "What a friend within its aura is worth to the bearer, as a share of that friend")
    aura_received: float = up_to(1, "What being within an aura is worth, as a share of the unit's worth")
    escort: float = up_to(4, "What being beside a friend that shields it is worth, as a share of its worth")
    screening: float = up_to(4, "What standing in the way of a charge at the best gun is worth, times that charge")
    # Which unit acts next
    first_near: float = up_to(8, "Priority for being near the enemy")
    first_to_charge: float = up_to(8, "Priority for an assault unit with an enemy in reach")
    first_firepower: float = up_to(16, "Priority for firepower, if an enemy is in range")
    first_shaken: float = up_to(8, "Priority for a unit that can only recover")
    last_support: float = up_to(8, "Delay for a unit that gives an aura or needs a shield")
    last_to_run: float = up_to(8, "Delay for a fast unit in a round that scores")
    # Deployment
    deploy_spread: float = up_to(8, "The moves further that a unit will go, to have an objective with one friend fewer")
    deploy_cover: float = up_to(8, "The moves that a shooter will give up to start in cover")
    deploy_sight: float = up_to(8, "The moves that a shooter will give up to see the middle of the table")
    deploy_escort: float = up_to(8, "The moves that a supporting unit will give up to start beside its troops")
    # Search
    search_rollouts: float = up_to(1000, "The rollouts that the options share in each round of a search", 1)
    search_horizon: float = up_to(100, "The further activations that a rollout plays")
    search_orders: float = up_to(12, "How many other orders it tries for the unit that the heuristic would activate")
    search_units: float = up_to(12, "How many other units it tries, each with its best order")
    value_strength: float = coefficient("the lead in the share of the army left")
    value_losses: float = coefficient("that lead if losses decide, scaled up as the end nears")
    value_strength_to_use: float = coefficient("the lead in worth if objectives decide, for the time left")
    value_units: float = coefficient("more units, if objectives decide")
    value_points: float = coefficient("the lead in victory points, against those still to be had")
    value_held: float = coefficient("the lead in objectives if the round ended now, scaled up as the end nears")
    value_influence: float = coefficient("the lead in the strength that can reach each objective")
    value_late_influence: float = coefficient("that lead, scaled up as the end nears")
    value_waiting: float = coefficient("more worth that is still to act in this round")
    value_shaken: float = coefficient("more worth in shaken units")
