"""Every preference of the heuristic and search players. Distances are in centimetres."""

from pathlib import Path
from typing import NamedTuple

from sim.engine import weights
from sim.engine.weights import coefficient, up_to


class Features(NamedTuple):
    """The facts about a position to which its value is fitted. Their coefficients, below, say what they mean."""

    lead: float
    score: float
    losses: float
    losses_late: float
    flight: float
    flight_late: float
    flight_small: float
    held: float
    held_late: float
    control: float
    control_late: float
    reach: float
    strength: float
    numbers: float
    share: float
    wounds: float
    disorder: float
    horse: float
    shot: float
    pikes: float
    guns: float
    orders: float
    stranded: float
    fire: float
    charge: float
    charge_now: float
    flanks: float
    surprise: float
    command: float
    points: float
    shortage: float


class Weights(weights.Weights):
    folder = Path(__file__).parents[1] / "data" / "weights"
    default = "v2"
    features = Features
    first_search_weight = "search_bids"

    # Which enemies matter. Officers, wagons and fleeing units are minor ones
    minor_enemy: float = up_to(100, "The factor on the squared distance to a minor enemy, in finding the nearest", 1)
    near_distance: float = up_to(200, "Within this, units face an enemy, unlimber, or withdraw if shaken")
    far_distance: float = up_to(200, "Within this a unit forms line, faces the enemy and goes round friends")
    cavalry_distance: float = up_to(200, "Within this, foot do not mount, and they set obstacles against horse")

    # The bid
    first_move_contact: float = up_to(2, "What moving first is worth for each unit within a move of the enemy", -2)
    first_move_near: float = up_to(2, "The same for each other unit within far_distance", -2)
    first_move_last: float = up_to(5, "The same in the last turn, if there are objectives", -5)
    bid_stakes: float = up_to(3, "The points bid for each unit of that worth; with 0, none", trained=False)
    bid_spare: float = up_to(1, "Added for each point beyond the side's needs, or taken off", trained=False)

    # Objectives
    objective_turn: float = up_to(10, "The victory points that a turn of marching costs")
    objective_crowding: float = up_to(10, "How fast an objective's value falls with each unit sent to it")
    objective_spare_turns: float = up_to(10, "The turns that a unit must have to spare, to fight on its way")
    objective_depth: float = up_to(20, "How far onto an objective a unit goes")
    objective_depth_share: float = up_to(1, "The share of the objective's radius that is added to that")
    objective_kept: float = up_to(3, "The victory points added for the objective of the last turn")
    objective_claim: float = up_to(10, "Added for each victory point, for the unit that is best placed to hold it")
    objective_spare_unit: float = up_to(60, "In finding that unit, the distance that each point of strength adds")
    objective_strength: float = up_to(1, "How far the units sent count by their strength, and not one each")
    objective_late: float = up_to(10, "How much faster its value falls as the end nears")
    objective_haste: float = up_to(20, "How much less a turn of marching costs as the end nears")

    # Charges
    charge_fire: float = up_to(1, "The wounds expected from each hit of defensive fire")
    charge_fire_penalty: float = up_to(9, "What the modifiers are expected to take off the Skill of that fire")
    charge_support: float = up_to(10, "What a friend who is already fighting the target adds to the lead")
    charge_minor_enemy: float = up_to(20, "The highest lead that a charge on a minor enemy counts as")
    charge_wheel: float = up_to(2, "The share of a wheel that brings a charger no nearer")
    charge_slack: float = up_to(20, "How far below the margin a charge may have fallen since it was ordered")
    charge_last_turn: float = up_to(10, "In the last turn, a holder charges only so many radii from its objective")
    charge_stand_off: float = up_to(2, "The share of its charge reach at which a unit waits to charge")
    charge_looks_ahead: float = up_to(
        2, "With 1, the very path ahead is checked; with 2, after a wheel too", trained=False
    )
    charge_first: float = up_to(1, "With 1, chargers move before friends can get in their way", trained=False)
    charge_bias: float = up_to(5, "Added to the lead of every charge", -5)
    charge_long: float = up_to(5, "Taken off the lead if the charge needs its extra move")
    charge_behind: float = up_to(5, "Added to the lead if the side is losing near the end, and taken off if winning")
    charge_threat: float = up_to(2, "Added for each point by which the target's own charge would win")
    charge_under_fire: float = up_to(2, "Added for each wound that the target's fire would otherwise deal")
    charge_own_fire: float = up_to(3, "Taken off for each wound that the unit's fire would otherwise deal")
    charge_morale: float = up_to(2, "Added for each point by which the unit's Morale is better")
    charge_shaken: float = up_to(5, "Added if the target is disorganised, and taken off if the unit is")
    charge_strength: float = up_to(3, "Added for the target's strength, which is about 1 for a whole unit")
    charge_together: float = up_to(6, "Added if a friend is to charge the same target")
    charge_objective: float = up_to(3, "Added for each victory point of its objective, if the target is there")
    charge_astray: float = up_to(5, "Taken off for each, if the target is elsewhere")
    pursuit_caution: float = up_to(2, "A unit pursues only if it deals this many times its foe's wounds")
    evade_ratio: float = up_to(10, "A unit evades unless it has this many times the charger's melee dice")

    # Fire and boosts
    target_change: float = up_to(10, "How many times better than the nearest another target must be", 1)
    target_fleeing: float = up_to(2, "The factor on the value of wounding a fleeing unit")
    points_for_orders: float = up_to(20, "The order points kept back from boosting a rally, rounded down")
    points_for_morale: float = up_to(20, "The order points kept back from boosting a shot, rounded down")
    rally_strength: float = up_to(1.5, "The least strength at which a disorganised unit is rallied")
    fire_stand_off: float = up_to(2, "Shooters stop beyond close_to, by this share of its excess over short range")
    fire_close_in: float = up_to(1, "With objectives, they go nearer instead, by this share of that excess")
    fire_halt: float = up_to(2, "Foot halt on their way to fire within short range and this share of long")
    gun_stand_off: float = up_to(0.95, "The share of its long range within which a gun does not advance")
    line_width: float = up_to(1, "The share of their rear bases that standing foot bring into the front rank")
    line_countermarch: float = up_to(1, "The same for foot that could countermarch instead")
    line_distance: float = up_to(100, "They do so with an enemy within this")

    # How far a unit goes into danger. Harm and chances are in wounds
    caution: float = up_to(5, "The moves of progress that a wound is worth; with 0, danger is ignored")
    caution_ahead: float = up_to(1, "The share by which that rises if the side is winning, and falls if losing")
    danger_distance: float = up_to(50, "Enemies beyond this are left out, to save time", trained=False)
    danger_approach: float = up_to(1.5, "The share of its move by which an enemy closes before it fires")
    danger_slope: float = up_to(0.03, "The share of the harm from fire that each centimetre of distance takes off")
    danger_charge: float = up_to(3, "The harm of each point by which the enemies' charges would win")
    danger_caught: float = up_to(20, "Added to that for horse that would be charged before they could caracole")
    danger_reach: float = up_to(1.5, "The share of a charge's extra move that counts towards its reach")
    danger_screened: float = up_to(1, "The share of the harm that counts if a friend is nearer to that enemy")
    danger_last_base: float = up_to(30, "The factor on harm to a last base, or to a gun", 1, trained=False)
    chance_fire: float = up_to(5, "What each wound of the unit's own fire makes up for")
    chance_moving: float = up_to(1, "The share of that which is left if it moves too far to countermarch")
    chance_charge: float = up_to(3, "What each point by which its own charge would win makes up for")
    late_pace: float = up_to(1, "The share of its move that a unit expects to make towards its objective")
    late_cost: float = up_to(10, "The cost of being late, in moves for each victory point")

    # Which orders are paid for first
    priority_charge: float = up_to(20, "A charge, before its expected lead is added", 0.01)
    priority_manoeuvre: float = up_to(20, "Defence, for a special manoeuvre")
    priority_fire: float = up_to(20, "The order under which a unit fires best")
    priority_facing: float = up_to(20, "Move, to face the enemy")
    priority_move: float = up_to(20, "Move, other than to an objective")
    priority_objective: float = up_to(20, "Move, to an objective")
    priority_points: float = up_to(20, "Added to that for each victory point, divided by the units sent so far")
    priority_horse: float = up_to(20, "Added to Move for horse that have somewhere to go")
    priority_gun: float = up_to(5, "The factor on any order to a gun")
    priority_lead: float = up_to(5, "Added to a charge for each point of its lead")
    priority_volley: float = up_to(5, "Added to the order for firing, for each wound expected")
    priority_withdraw: float = up_to(20, "Move, to take a last base out of danger")
    priority_spare: float = up_to(2, "How fast Move to an objective falls with each turn to spare")
    priority_strength: float = up_to(1, "How far every priority follows the unit's strength")
    priority_cost: float = up_to(3, "How fast it falls with each further point that the order costs")

    # Moving
    approach: float = up_to(2, "The share of its preferred distance that a unit advances to", trained=False)
    approach_caracole: float = up_to(1, "The share of that which a caracole leaves out, to be sure of its range")
    approach_unseen: float = up_to(1, "The share of the way that it goes to a near enemy whom it cannot shoot at")
    shift_margin: float = up_to(2, "How far into a nearer range band a unit shifts")
    column_moves: float = up_to(20, "A unit forms a column for a way of more than so many moves")
    officer_distance: float = up_to(50, "How far behind the middle of his units an officer keeps")
    officer_rally: float = up_to(20, "How much more a unit that needs rallying counts towards that middle")
    officer_idle: float = up_to(10, "How much more a unit that will need an order counts")

    # Steering. A unit wheels only if it would miss its goal by more than a tolerance
    steer_enemy: float = up_to(2, "The tolerance for an enemy, as a share of the distance")
    steer_objective: float = up_to(2, "The tolerance for an objective, as a share of its radius")
    steer_facing: float = up_to(2, "The tolerance for facing the enemy after a move, as a share of the distance")
    steer_onward: float = up_to(1, "The share of far_distance within which it does so on its way to an objective")
    steer_width: float = up_to(2, "The share of half the unit's width that is added to a tolerance")
    steer_short: float = up_to(1, "The share of the tolerance by which a wheel stops short of the goal")
    steer_turn: float = up_to(10, "A square unit turns for a goal so many times farther aside than ahead")
    detour_share: float = up_to(1, "A unit tries a detour if it is blocked within this share of its move")
    detour_gain: float = up_to(50, "How much farther a detour must get")
    detour_terrain: float = up_to(100, "How far ahead a unit looks for impassable terrain, to steer round it")
    detour_sine: float = up_to(0.95, "The sine of a detour's angle", 0.05)

    # Special manoeuvres
    low_ammunition: float = up_to(10, "A unit restocks when it is down to 1 round in so many", 1)
    second_front_distance: float = up_to(200, "Bases face a flank or the rear while an enemy there is so near")
    reform_distance: float = up_to(60, "A unit does not re-form to face aside while it has a target so near in front")
    mount_moves: float = up_to(20, "Foot mount for a way of more than so many moves")
    limber_speed: float = up_to(50, "A gun with no target limbers if its move by hand is less than this")
    limber_moves: float = up_to(20, "It also limbers if it is more than so many moves out of range")
    limber_turns: float = up_to(20, "A gun limbers only with at least so many turns left")

    # The options that search tries
    search_bids: float = up_to(7, "How many bids it tries, and expects of the enemy, rounded down", 1)
    search_units: float = up_to(20, "For how many units it tries other orders, rounded down")
    search_margin: float = up_to(10, "What its bold and careful options change the charge margin by")
    search_priority: float = up_to(100, "The priority of an order that it tries for one unit")
    search_rollouts: float = up_to(1000, "The rollouts that the options share in each round, rounded down", 1)
    search_horizon: float = up_to(100, "The decisions that a rollout plays, rounded down; a turn has four")

    # A rule of thumb for a position, in victory points. It is the feature `lead`
    value_discount: float = up_to(10, "Objectives are divided by 1 plus this for each turn left")
    value_army: float = up_to(20, "What a whole army is worth, on top of rules.loss_points")
    value_disorganised: float = up_to(1, "The share of a disorganised unit that counts as lost")
    value_fleeing: float = up_to(1, "The share of a fleeing unit that counts as lost")
    value_order_point: float = up_to(1, "An order point that the senior officer still has")
    value_scale: float = up_to(20, "The lead that counts as a 75% chance to win", 0.1)

    # How search values a position. Each feature is the side's lead over the enemy
    value_lead: float = coefficient("the rule of thumb above, as log-odds")
    value_score: float = coefficient("the lead if the battle ended now, as the end nears")
    value_losses: float = coefficient("the share of the army that is left")
    value_losses_late: float = coefficient("the same, as the end nears")
    value_flight: float = coefficient("the share of the army in flight")
    value_flight_late: float = coefficient("the same, as the end nears")
    value_flight_small: float = coefficient("the same, in a small battle")
    value_held: float = coefficient("the objectives held")
    value_held_late: float = coefficient("the same, as the end nears")
    value_control: float = coefficient("the objectives, by the strength that can reach them")
    value_control_late: float = coefficient("the same, as the end nears")
    value_reach: float = coefficient("the objectives that any unit can reach, as the end nears")
    value_strength: float = coefficient("the log of the ratio of strengths")
    value_numbers: float = coefficient("the same, in a large battle")
    value_share: float = coefficient("the share of all the strength on the table")
    value_wounds: float = coefficient("the log of the ratio of wounds left")
    value_disorder: float = coefficient("the strength that is disorganised")
    value_horse: float = coefficient("the strength on horseback")
    value_shot: float = coefficient("the strength in foot that can shoot")
    value_pikes: float = coefficient("the strength in pikes")
    value_guns: float = coefficient("the strength in guns")
    value_orders: float = coefficient("the strength that has an order")
    value_stranded: float = coefficient("the strength with no order, by the extra cost of one")
    value_fire: float = coefficient("the fire on the nearest enemies")
    value_charge: float = coefficient("the charges on the nearest enemies")
    value_charge_now: float = coefficient("those of them that are within reach")
    value_flanks: float = coefficient("the strength that could charge a flank")
    value_surprise: float = coefficient("being surprised, in the first turn")
    value_command: float = coefficient("order points for each unit")
    value_points: float = coefficient("order points, against the strength on the table")
    value_shortage: float = coefficient("the orders and rallies for which there are no points")
