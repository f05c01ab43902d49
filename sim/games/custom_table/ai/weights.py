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

    # What a unit is worth, besides its points
    lasting: float = up_to(4, "What its worth counts for with no activation left, where one activation counts 1")
    lasting_for_losses: float = up_to(16, "The same if objectives do not decide the battle")
    horizon: float = up_to(8, "The most that all its later activations add to the first")
    yet_to_act: float = up_to(4, "What an enemy's activation in this round counts for, where a later one counts 1")
    threat: float = up_to(16, "How many of its attacks are added to its points")
    focus: float = up_to(8, "How much more a wound counts, times the share of its wounds that the unit has lost")
    lone_model: float = up_to(1, "The share of a single model's worth that is in its wounds, and not in its death")
    kill: float = up_to(4, "What any unit adds by being there, which is lost only when all of it is gone")
    shaken: float = up_to(8, "How many of its attacks a unit is taken to lose by being shaken")
    on_objective: float = up_to(4, "What an enemy's hold on objectives counts for, if an attack would end it")
    wearing_down: float = up_to(4, "The same for the share of that enemy's wounds that the attack takes")
    # Melee
    melee_gain: float = up_to(8, "What the harm that a charge does counts for, where a shot's counts 1")
    melee_loss: float = up_to(8, "What the harm that it takes in return counts for")
    melee_risk: float = up_to(2, "What it counts for that a charger which is shaken or gone holds no objective")
    tie_up: float = up_to(8, "The rounds of shooting that being locked in melee is taken to cost each unit")
    # The next round
    next_shot: float = up_to(4, "What a shot in the next round counts for")
    own_advance: float = up_to(1, "The share of its move that it counts on to bring that enemy into range")
    next_unseen: float = up_to(1, "The share of that which is left if the enemy is out of sight")
    next_charge: float = up_to(4, "What a charge counts for that will be in reach in the next round")
    closing: float = up_to(8, "What being near an enemy that it wants to charge counts for")
    closing_for_losses: float = up_to(8, "The same if objectives do not decide the battle")
    distance_decay: float = up_to(8, "How fast those fall with each move of distance")
    # Danger
    caution: float = up_to(8, "What the enemy's shots count for")
    charge_caution: float = up_to(8, "The same for its charges")
    scout_caution: float = up_to(16, "What both count for in a scout's head start, where they count 1 in a round")
    deterrence: float = up_to(4, "How much the harm that it would deal in return lowers the threat of a charge")
    charged_threat: float = up_to(1, "The share of an enemy's threat that is left after a charge at it")
    assault_courage: float = up_to(16, "How much less a unit minds shots if it fights only in melee")
    other_targets: float = up_to(8, "How much the friends that an enemy could attack instead lower its threat")
    later_threat: float = up_to(1, "The share of a threat that is left if that enemy has acted in this round")
    enemy_advance: float = up_to(2, "The share of its move by which an enemy is expected to close before it shoots")
    hidden_threat: float = up_to(1, "The share of a threat that is left if that enemy must move to see")
    shielded_threat: float = up_to(1, "The share of the shots that is left for a shielded unit")
    exposure: float = up_to(16, "How much the threats to a place lower the worth of the objective that it serves")
    cover: float = up_to(1, "What standing in cover is worth in itself, as a share of the unit's worth")
    danger: float = up_to(8, "What the wounds from dangerous ground count for", trained=False)
    # Objectives
    objective: float = up_to(8, "What one is worth when it scores, times a side's units over all the points to be had")
    early_objective: float = up_to(2, "The share of that for seizing a sticky one before it scores")
    in_time: float = up_to(2, "The share for being near enough to get there by the last round")
    time_to_spare: float = up_to(1, "The share of its moves that it must have to spare, to count on that in full")
    next_scoring: float = up_to(4, "The share for being within a move of it, if it scores in several rounds to come")
    at_ease: float = up_to(2, "The further share for being near enough to get there while shooting")
    approach: float = up_to(4, "The share for being near, which falls to 0 at the most that the unit can still move")
    attrition: float = up_to(16, "The attacks that a unit must outlast in each round to come, to be there at the end")
    last_attrition: float = up_to(16, "The same for the rest of this round, if every enemy is still to act")
    friend_to_act: float = up_to(
        1, "The chance that a friend which is still to act goes to the objective that it chose"
    )
    enemy_stays: float = up_to(1, "The chance that an enemy at an objective stays there")
    enemy_comes: float = up_to(1, "The chance that an enemy which is near comes to it")
    enemy_distance: float = up_to(1, "The share of that chance which is lost at the most that the enemy can still move")
    control_doubt: float = up_to(4, "The lead in `control` that counts as half a win, as a share of both sides' sum")
    secure: float = up_to(1, "The chance that a sticky objective stays as it is if nobody is there at the end")
    # Friends
    aura_given: float = up_to(4, "What a friend within its aura is worth to the bearer, times what that friend gains")
    aura_received: float = up_to(4, "What being within an aura is worth, times what the unit gains")
    guard: float = up_to(4, "What being the only shield of a friend still to act is worth, as a share of that friend")
    escort: float = up_to(4, "What having a shield is worth, as a share of the unit that needs it")
    screening: float = up_to(4, "What standing in the way of a charge at the best gun is worth, times that charge")
    # Which unit acts next
    first_attack: float = up_to(16, "Priority for the best attack that it has in reach")
    first_in_peril: float = up_to(
        16, "More priority for that attack, times the share of the unit that it may lose first"
    )
    first_to_charge: float = up_to(8, "Priority for an assault unit with an enemy in reach")
    first_shaken: float = up_to(2, "Priority for a unit that can only recover", -2)
    first_unshielded: float = up_to(8, "Priority for a unit that needs a shield and has none")
    last_support: float = up_to(8, "Delay for a unit that gives an aura or needs a shield")
    last_to_run: float = up_to(16, "Delay for a fast unit in a round that scores")
    last_to_attack: float = up_to(16, "Delay for a unit with an attack in reach, in a round that scores")
    last_to_recover: float = up_to(8, "Delay for a shaken unit at an objective, in a round that scores")
    last_to_arrive: float = up_to(8, "Delay for a unit that is at no objective, in a round that scores")
    # Deployment
    deploy_spread: float = up_to(8, "The moves further that a unit will go, to have an objective with one friend fewer")
    deploy_cover: float = up_to(8, "The moves that a shooter will give up to start in cover")
    deploy_sight: float = up_to(
        8, "The moves that a shooter will give up to see all the objectives, or the table's centre"
    )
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
