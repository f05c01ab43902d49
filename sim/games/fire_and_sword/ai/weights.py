"""Every preference of the heuristic and search players. Distances are in centimetres."""

from pathlib import Path

from sim.engine import weights
from sim.engine.weights import up_to


class Weights(weights.Weights):
    folder = Path(__file__).parents[1] / "data" / "weights"
    first_search_weight = "search_bids"

    # Which enemies matter. Officers, wagons and fleeing units are minor ones
    minor_enemy: float = up_to(100, "The factor on the squared distance to a minor enemy, in finding the nearest", 1)
    near_distance: float = up_to(200, "Within this, units face an enemy, unlimber, or withdraw if shaken")
    far_distance: float = up_to(200, "Within this a unit forms line, faces the enemy and goes round friends")
    cavalry_distance: float = up_to(200, "Within this, foot do not mount, and they set obstacles against horse")

    # Objectives
    objective_turn: float = up_to(10, "The victory points that a turn of marching costs")
    objective_crowding: float = up_to(10, "How fast an objective's value falls with each unit sent to it")
    objective_spare_turns: float = up_to(10, "The turns that a unit must have to spare, to fight on its way")
    objective_depth: float = up_to(20, "How far onto an objective a unit goes")
    objective_depth_share: float = up_to(1, "The share of the objective's radius that is added to that")

    # Charges
    charge_fire: float = up_to(1, "The wounds expected from each hit of defensive fire")
    charge_fire_penalty: float = up_to(9, "What the modifiers are expected to take off the Skill of that fire")
    charge_support: float = up_to(10, "What a friend who is already fighting the target adds to the lead")
    charge_minor_enemy: float = up_to(20, "The highest lead that a charge on a minor enemy counts as")
    charge_wheel: float = up_to(2, "The share of a wheel that brings a charger no nearer")
    charge_slack: float = up_to(20, "How far below the margin a charge may have fallen since it was ordered")
    charge_last_turn: float = up_to(10, "In the last turn, a holder charges only so many radii from its objective")
    charge_stand_off: float = up_to(2, "The share of its charge reach at which a unit waits to charge")
    evade_ratio: float = up_to(10, "A unit evades unless it has this many times the charger's melee dice")

    # Fire and boosts
    target_change: float = up_to(10, "How many times better than the nearest another target must be", 1)
    target_fleeing: float = up_to(2, "The factor on the value of wounding a fleeing unit")
    points_for_orders: float = up_to(20, "The order points kept back from boosting a rally, rounded down")
    points_for_morale: float = up_to(20, "The order points kept back from boosting a shot, rounded down")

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

    # Moving
    approach: float = up_to(2, "The share of its preferred distance from the enemy that a unit advances to")
    approach_unseen: float = up_to(1, "The share of the way that it goes to a near enemy whom it cannot shoot at")
    shift_margin: float = up_to(2, "How far into a nearer range band a unit shifts")
    column_moves: float = up_to(20, "A unit forms a column for a way of more than so many moves")
    officer_distance: float = up_to(50, "How far behind the middle of his units an officer keeps")
    officer_rally: float = up_to(20, "How much more a unit that needs rallying counts towards that middle")

    # Steering. A unit wheels only if it would miss its goal by more than a tolerance
    steer_enemy: float = up_to(2, "The tolerance for an enemy, as a share of the distance")
    steer_objective: float = up_to(2, "The tolerance for an objective, as a share of its radius")
    steer_facing: float = up_to(2, "The tolerance for facing the enemy after a move, as a share of the distance")
    steer_width: float = up_to(2, "The share of half the unit's width that is added to a tolerance")
    steer_short: float = up_to(1, "The share of the tolerance by which a wheel stops short of the goal")
    steer_turn: float = up_to(10, "A square unit turns for a goal so many times farther aside than ahead")
    detour_share: float = up_to(1, "A unit tries a detour if it is blocked within this share of its move")
    detour_gain: float = up_to(50, "How much farther a detour must get")
    detour_sine: float = up_to(0.95, "The sine of a detour's angle", 0.05)

    # Special manoeuvres
    low_ammunition: float = up_to(10, "A unit restocks when it is down to 1 round in so many", 1)
    second_front_distance: float = up_to(200, "Bases face a flank or the rear while an enemy there is so near")
    mount_moves: float = up_to(20, "Foot mount for a way of more than so many moves")
    limber_speed: float = up_to(50, "A gun with no target limbers if its move by hand is less than this")
    limber_moves: float = up_to(20, "It also limbers if it is more than so many moves out of range")
    limber_turns: float = up_to(20, "A gun limbers only with at least so many turns left")

    # The options that search tries
    search_bids: float = up_to(7, "How many bids it tries, and expects of the enemy, rounded down", 1)
    search_units: float = up_to(20, "For how many units it tries other orders, rounded down")
    search_margin: float = up_to(10, "What its bold and careful options change the charge margin by")
    search_priority: float = up_to(100, "The priority of an order that it tries for one unit")

    # How search values a position, in victory points
    value_discount: float = up_to(10, "Objectives are divided by 1 plus this for each turn left")
    value_army: float = up_to(20, "What a whole army is worth, on top of rules.loss_points")
    value_disorganised: float = up_to(1, "The share of a disorganised unit that counts as lost")
    value_fleeing: float = up_to(1, "The share of a fleeing unit that counts as lost")
    value_order_point: float = up_to(1, "An order point that the senior officer still has")
    value_scale: float = up_to(20, "The lead that counts as a 75% chance to win", 0.1)
