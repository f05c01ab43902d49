"""Every preference of the heuristic and search players. Values and costs are in medals."""

from pathlib import Path
from typing import Any, NamedTuple

from sim.engine import weights
from sim.engine.weights import coefficient, up_to


class Features(NamedTuple):
    """What `value` is fitted to. `Weights` describes each, and `ai.features` measures them."""

    lead: float
    material: float
    objectives_held: float
    objectives_near: float
    terrain: float
    threat: float
    to_move: float
    first_shots: float
    return_shots: float
    best_kill: float
    winning_kill: float
    winning_move: float
    winning_reply: float
    hand: float
    hand_size: float
    units: float
    armor: float
    artillery: float
    toughness: float
    speed: float


def _signed(most: float, description: str) -> Any:
    return up_to(most, description, -most)


class Weights(weights.Weights):
    folder = Path(__file__).parents[1] / "data" / "weights"
    default = "v2"
    first_search_weight = "search_cards"
    features = Features

    # Saving cards for a better moment
    keep_recon: float = up_to(2, "The value of keeping a Recon")
    keep_probe: float = up_to(2, "The value of keeping a Probe")
    keep_attack: float = up_to(2, "The value of keeping an Attack")
    keep_assault: float = up_to(2, "The value of keeping an Assault")
    keep_wide: float = up_to(2, "The value of keeping Pincer Move, General Advance or Direct from HQ")
    keep_support: float = up_to(2, "The value of keeping Medics & Mechanics or Artillery Bombard")
    keep_dig_in: float = up_to(2, "The value of keeping Dig-In")
    keep_other: float = up_to(2, "The value of keeping any other card")
    keep_strike: float = _signed(0.6, "Added to `keep_other` for Air Power and Barrage")
    keep_finest_hour: float = _signed(0.6, "Added to `keep_other` for Their Finest Hour")
    keep_standing: float = _signed(0.6, "Added to `keep_other` for Close Assault and Firefight")
    keep_counter: float = _signed(0.6, "Added to `keep_other` for Counter-Attack")
    keep_armor: float = _signed(0.6, "Added to `keep_other` for Armor Assault")
    keep_infantry: float = _signed(0.6, "Added to `keep_other` for Move Out, Infantry Assault and Behind Enemy Lines")
    keep_order: float = up_to(0.3, "Added to the value of keeping a card for each unit that it could order")
    keep_no_arm: float = up_to(1, "The share of that value which a card loses if the side lacks its arm")
    keep_late: float = up_to(1, "The share that every card loses, divided by the fewest medals that a side still needs")
    keep_pressure: float = _signed(1.5, "The shift in the value of keeping any card, for the enemy's best shots")
    keep_spare: float = _signed(0.06, "Added for a card of one section, for each spare order in hand for that section")
    keep_ambush: float = up_to(2, "The least gain for which Ambush is played")
    discard_base: float = up_to(2, "After a Recon: added to the value of keeping each card drawn")
    discard_units: float = up_to(10, "After a Recon: the units that a section card needs for its full value", 1)
    discard_one_unit: float = up_to(2, "After a Recon: the value of a card for an arm that the side lacks")

    # Estimating an order, and a tactic card from a plain order
    order_attack: float = _signed(1, "The share added to an attack's value when cards and units are chosen")
    healing: float = up_to(3, "Medics & Mechanics: the factor on the order's gain and the figures restored")
    extra_die: float = up_to(3, "The share that one more die adds to an attack's value")
    finest_hour_orders: float = up_to(1, "Their Finest Hour: the orders expected for each die")
    infantry_assault: float = up_to(5, "Infantry Assault: the factor on each order's gain")
    infantry_assault_base: float = up_to(2, "Infantry Assault: added for each order")
    behind_lines: float = up_to(5, "Behind Enemy Lines: the factor on the order's gain")
    behind_lines_base: float = up_to(2, "Behind Enemy Lines: added to the order's gain")
    behind_lines_escape: float = up_to(
        1, "Behind Enemy Lines: the share of an attack hex's faults that the second move mends"
    )

    # Choosing targets
    figures_over_kill: float = up_to(10, "What a unit's figures count for, against `focus` for the last one", 0.01)
    target_medals: float = up_to(10, "What each of a target's medals counts for, against 1 for the unit itself")
    winning_kill: float = up_to(5, "The share added to an attack's value if a kill would win the battle")
    cornered_target: float = up_to(5, "The share added to an attack's value if the target cannot retreat")
    target_on_objective: float = up_to(5, "The share added to an attack's value if the target is on an objective")
    target_armor: float = _signed(1, "The share added if it is armor")
    target_artillery: float = _signed(2, "The share added if it is artillery")
    target_threat: float = up_to(5, "The share added for each medal's worth of harm that it could do next")
    target_late: float = up_to(6, "The share added for its losses, divided by the medals that the attacker needs")
    target_exposed: float = _signed(2, "The share added for its exposure: the chance that all units in reach kill it")
    target_blocked: float = up_to(2, "The share added if other units block its retreat")
    target_winner: float = up_to(5, "The share added if it could win the battle with its next move")
    overrun: float = up_to(2, "The share added to a close assault by a unit that could overrun")
    overrun_last: float = up_to(
        3, "The hexes by which such a unit counts as nearer, and so attacks later", trained=False
    )
    clear_wire: float = up_to(2, "The value of clearing wire in place of an attack")

    # Advancing
    approach: float = up_to(1, "The value of each hex nearer to the goal, for a unit at full strength")
    approach_objective: float = up_to(1, "Added to that if the goal is an objective")
    impatience: float = up_to(0.1, "Added to that for each card played since a figure was last lost", trained=False)
    impatience_weak: float = up_to(0.9, "The share of that which a unit loses, times the share of its figures lost")
    withdraw: float = up_to(0.1, "Taken off `approach`, times the square of the share of its figures lost")
    come_ashore: float = up_to(0.2, "Added to `approach` for a unit that cannot battle where it stands, as at sea")
    next_shot: float = up_to(0.2, "The value of each die that a full unit could roll at its goal after a further move")
    next_shot_artillery: float = up_to(5, "The share added to that for artillery")
    section_orders: float = up_to(
        0.1, "The value of each spare order in hand for the section that a full unit stands in"
    )
    hexes_per_figure: float = up_to(4, "How many hexes farther an enemy seems for each of its figures")
    hexes_per_cover: float = up_to(4, "The same for each die of its cover, and for a flag that it may ignore")
    objective_detour: float = up_to(20, "The hexes by which an objective may be farther than the nearest enemy")
    stop_hexes: float = up_to(
        5, "The hexes that terrain which stops a unit adds to a route, rounded down", trained=False
    )
    no_route_hexes: float = up_to(100, "The hexes added where there is no route, rounded down", trained=False)
    standoff_dice: float = up_to(10, "The dice that a unit which cannot move and battle gives up to stay back")

    # Shifts, which follow the position. Their sum x multiplies `approach`, or the cost of threats, by about exp(x)
    approach_armor: float = _signed(3, "The shift in `approach` for armor")
    approach_artillery: float = _signed(3, "The shift in `approach` for artillery")
    approach_far: float = _signed(0.6, "The shift in `approach` for each hex to the nearest enemy")
    approach_orders: float = _signed(1, "The shift in `approach` for each spare order in hand for the unit's section")
    approach_cards: float = _signed(1.5, "The shift in `approach` for each card more than the enemy holds")
    approach_force: float = _signed(8, "The shift in `approach` for the lead in figures, as a share of all figures")
    approach_guns: float = _signed(2, "The shift in `approach` for each unit of artillery more than the enemy has")
    approach_tanks: float = _signed(4, "The shift in `approach` for the lead in armor, as a share of each side's units")
    approach_medals: float = _signed(1.5, "The shift in `approach` for each medal nearer to victory than the enemy")
    approach_late: float = _signed(3, "The shift in `approach` for 1 divided by the medals that the enemy needs")
    caution_armor: float = _signed(2, "The shift in caution for armor")
    caution_artillery: float = _signed(2, "The shift in caution for artillery")
    caution_orders: float = _signed(0.6, "The shift in caution for each spare order in hand for the unit's section")
    caution_cards: float = _signed(0.5, "The shift in caution for each card more than the enemy holds")
    caution_force: float = _signed(4, "The shift in caution for the lead in figures, as a share of all figures")
    caution_guns: float = _signed(1, "The shift in caution for each unit of artillery more than the enemy has")
    caution_tanks: float = _signed(3, "The shift in caution for the lead in armor, as a share of each side's units")
    caution_medals: float = _signed(1, "The shift in caution for each medal nearer to victory than the enemy")
    caution_weak: float = _signed(3, "The shift in caution for the share of its figures that the unit has lost")
    caution_exposed: float = _signed(2, "The shift in caution for the exposure of the nearest enemy")
    caution_reach: float = _signed(1.5, "The shift in caution for the exposure of all enemies")

    # Objectives
    hold_objective: float = up_to(2, "The value of each medal of an objective that can be lost again")
    hold_late: float = up_to(4, "Added to that, divided by the medals that the side needs besides")
    deny_objective: float = up_to(2, "The value of standing on the enemy's objective")
    deny_near: float = up_to(2, "Added to that for each of its medals, if an enemy could move there")
    deny_victory: float = up_to(10, "Added to that if the move would win the battle", trained=False)
    deny_slack: float = up_to(1, "The factor on those two for each hex that the enemy is short")
    deny_spare: float = up_to(1, "The value of guarding the enemy's objectives, for each unit that a side can spare")
    victory_detour: float = up_to(20, "Added to `objective_detour`, times the share of the medals needed that it gives")
    victory_approach: float = up_to(1, "Added to `approach_objective`, times that share")
    lasting_urgency: float = up_to(1, "The least share of those two for a permanent objective or an exit")
    victory: float = up_to(20, "The value of a move that wins the battle", trained=False)
    exit_cost: float = up_to(2, "The cost of a full unit's leaving the board")

    # Threats
    threat: float = up_to(2, "Of the dice that enemies could roll at a unit, the share that it expects")
    threat_dice: float = up_to(10, "A die's cost is averaged over an attack of this many dice, rounded down", 1)
    threat_overkill: float = up_to(4, "How fast more dice cost less, once they would be enough to destroy the unit")
    drawn_fire: float = up_to(4, "Added to `threat` for the dice that have no better target than the unit")
    drawn_fire_rival: float = up_to(3, "The factor on the worth of the enemy's other targets, in that comparison")
    drawn_fire_company: float = up_to(3, "`drawn_fire` is divided by 1 plus this for each ordered unit yet to move")
    drawn_fire_idle: float = up_to(
        1, "The share taken off for an enemy that has just let a shot pass, so may lack a card"
    )
    drawn_fire_doomed: float = up_to(1, "The share taken off for an enemy that the planned attacks should destroy")
    drawn_fire_weak: float = _signed(3, "The shift in an enemy's drawn fire for the share of its figures lost")
    drawn_fire_artillery: float = _signed(2, "The shift in an enemy's drawn fire if it is artillery")
    threat_move: float = up_to(
        4, "The dice taken off a threat for each hex that the enemy must move first", trained=False
    )
    threat_cornered: float = up_to(0.5, "The share added to the threat on a hex with no retreat", trained=False)
    threat_last_medal: float = up_to(5, "The share added to the threat to a unit whose loss would end the battle")
    sandbags: float = up_to(2, "The value of being behind sandbags")
    sandbags_threat: float = up_to(1, "The share of the threat that sandbags take off")

    # Getting in the way
    blocked_retreat: float = up_to(3, "The share added to a threat if units block the retreat")
    blocking_retreat: float = up_to(3, "The share of the threat to a friend that it costs to block its last retreat")
    blocking_shot: float = up_to(2, "The share of a friend's planned attack that it costs to block its sight")

    # Terrain to stand on
    terrain: float = up_to(0.2, "The value of one step on the scale of the terrain weights")
    terrain_cover: float = up_to(20, "The steps gained for each die of cover against infantry")
    terrain_most_cover: float = up_to(10, "The most dice of cover that count")
    terrain_flag: float = up_to(20, "The steps gained where a flag may be ignored")
    terrain_shore: float = up_to(20, "The steps lost on a beach or at sea")
    terrain_cornered: float = up_to(20, "The steps lost where there is no retreat")
    terrain_no_battle: float = up_to(20, "The steps lost where a unit cannot battle")
    terrain_two_sections: float = up_to(20, "The steps gained where the cards of two sections can order a unit")

    # The expansions' rules. Without those, these do nothing
    mines: float = up_to(4, "The factor on the loss that a unit expects from entering a minefield")
    hazard: float = up_to(4, "The factor on the loss that it expects from a hazard, such as ice")
    lift_mines: float = up_to(1, "The value of lifting mines in place of an attack")
    headquarters: float = up_to(2, "The value of taking the enemy's headquarters, or of taking its own back")
    caution_night: float = _signed(4, "The shift in caution in full darkness")
    approach_night: float = _signed(4, "The shift in `approach` in full darkness")
    commit_play: float = _signed(1, "The value of playing the commissar's card, and not one from the hand")
    commit_follow_up: float = _signed(1, "Choosing the commissar's card: added for a section that is being played")
    commit_free_card: float = up_to(2, "Choosing the commissar's card: taken off one that needs no commissar")

    # Setting up an army, with `deployment = "best"`. These are in hexes
    deploy_goal: float = up_to(10, "The cost of each hex to the nearest placed enemy or objective", trained=False)
    deploy_forward: float = up_to(10, "The value of each row forward", trained=False)
    deploy_cover: float = up_to(10, "The value of each die of cover, less each die lost in attack", trained=False)
    deploy_two_sections: float = up_to(10, "The value of a hex that lies in two sections", trained=False)
    deploy_crowd: float = up_to(10, "The cost of each friend that is already in the section", trained=False)
    deploy_blocked: float = up_to(10, "The cost of each friend just in front or just behind", trained=False)
    deploy_centre: float = up_to(10, "The cost of each hex from the centre line", trained=False)
    deploy_gun_centre: float = up_to(10, "Added to that for artillery", trained=False)
    deploy_noise: float = up_to(10, "The most that chance adds to a hex, in all set-ups but the first", trained=False)

    # Aiming a paradrop
    drop_friend_hex: float = up_to(1, "The share of a landing's value that is lost for each hex to the nearest friend")
    drop_near_enemy: float = up_to(1, "The share of a landing's value that is lost for each enemy nearby")
    drop_enemy_range: float = up_to(10, "The hexes within which an enemy is nearby")

    # The options that search tries
    search_cards: float = up_to(10, "How many of the best cards search tries", 1)
    search_styles: float = up_to(8, "In how many styles it tries each", 1)
    search_rollouts: float = up_to(256, "The rollouts that the options share in each round; `effort` multiplies it", 1)
    search_least_rollouts: float = up_to(32, "It tries no more options than can have this many of those each")
    search_horizon: float = up_to(4, "How many further cards a rollout plays, the enemy's first")
    bold_caution: float = up_to(10, "The factor on `caution` in the bold style")
    cautious_caution: float = up_to(10, "The factor on `caution` in the two cautious styles")
    noisy_bold_caution: float = up_to(10, "The factor on `caution` in the noisy bold style")
    noise_dice: float = up_to(40, "The most dice of threat that a noisy style adds to a hex")
    noise_targets: float = up_to(3, "The greatest shift that it gives the priority of a target")
    noise_orders: float = up_to(2, "The most that it adds to the gain from ordering a unit")

    # How search judges a lead
    value_figures: float = up_to(1, "The share of a unit's medals that is lost with its figures, one by one")
    value_last_figure: float = up_to(1, "The further share that is lost when one figure is left")
    value_withdrawn: float = up_to(1, "The share of a unit's losses that each hex to the nearest enemy makes good")
    value_safe_range: float = up_to(16, "The most hexes that count for that")
    value_lagging: float = up_to(1, "The cost of each hex that a full unit has still to go")
    value_sandbags: float = up_to(2, "The share of the value of sandbags that counts")
    value_objective_risk: float = up_to(1, "Taken off each medal from an objective")
    value_cards: float = up_to(5, "The share of the value of keeping each card in hand that counts")

    # The fitted value. Each feature is the side's own less the enemy's; `ai.features` says how they are scaled
    value_lead: float = coefficient("the lead in medals, as the weights above judge it")
    value_material: float = coefficient("medals, with damage to units as parts of a medal")
    value_objectives_held: float = coefficient("medals from objectives")
    value_objectives_near: float = coefficient("medals of objectives still to win, each divided by 1 plus its distance")
    value_terrain: float = coefficient("the value of the terrain and sandbags under the units")
    value_threat: float = coefficient("the harm that all enemy units together could do to each unit")
    value_to_move: float = coefficient("playing the next card")
    value_first_shots: float = coefficient("the best shots of the side that plays next")
    value_return_shots: float = coefficient("the best shots of the other side")
    value_best_kill: float = coefficient("the best prospect of a kill for the side that plays next")
    value_winning_kill: float = coefficient("its best prospect of a kill that would win")
    value_winning_move: float = coefficient("a move that would win, for the side that plays next")
    value_winning_reply: float = coefficient("a move that would win, for the other side")
    value_hand: float = coefficient("the value of keeping the cards in hand")
    value_hand_size: float = coefficient("the logarithm of the size of the hand")
    value_units: float = coefficient("the logarithm of the number of units")
    value_armor: float = coefficient("units of armor, as a share of the side's units")
    value_artillery: float = coefficient("units of artillery, as a share of the side's units")
    value_toughness: float = coefficient("the logarithm of the figures that its units have when full, on average")
    value_speed: float = coefficient("the hexes that its units can move and still battle, on average")
