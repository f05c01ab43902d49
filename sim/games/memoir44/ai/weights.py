"""Every preference of the heuristic and search players. Values and costs are in medals."""

from pathlib import Path

from sim.engine import weights
from sim.engine.weights import up_to


class Weights(weights.Weights):
    folder = Path(__file__).parents[1] / "data" / "weights"
    first_search_weight = "search_cards"

    # Saving cards for a better moment
    keep_recon: float = up_to(2, "The value of keeping a Recon")
    keep_probe: float = up_to(2, "The value of keeping a Probe")
    keep_attack: float = up_to(2, "The value of keeping an Attack")
    keep_assault: float = up_to(2, "The value of keeping an Assault")
    keep_wide: float = up_to(2, "The value of keeping Pincer Move, General Advance or Direct from HQ")
    keep_support: float = up_to(2, "The value of keeping Medics & Mechanics or Artillery Bombard")
    keep_dig_in: float = up_to(2, "The value of keeping Dig-In")
    keep_other: float = up_to(2, "The value of keeping any other card")
    keep_ambush: float = up_to(2, "The least gain for which Ambush is played")
    discard_base: float = up_to(2, "After a Recon: added to the value of keeping each card drawn")
    discard_units: float = up_to(10, "After a Recon: the units that a section card needs for its full value", 1)
    discard_one_unit: float = up_to(2, "After a Recon: the value of a card for an arm that the side lacks")

    # Estimating a tactic card from a plain order
    healing: float = up_to(3, "Medics & Mechanics: the factor on the order's gain and the figures restored")
    extra_die: float = up_to(3, "The share that one more die adds to an attack's value")
    finest_hour_orders: float = up_to(1, "Their Finest Hour: the orders expected for each die")
    infantry_assault: float = up_to(5, "Infantry Assault: the factor on each order's gain")
    infantry_assault_base: float = up_to(2, "Infantry Assault: added for each order")
    behind_lines: float = up_to(5, "Behind Enemy Lines: the factor on the order's gain")
    behind_lines_base: float = up_to(2, "Behind Enemy Lines: added to the order's gain")

    # Choosing targets
    figures_over_kill: float = up_to(10, "What a unit's figures count for, against `focus` for the last one", 0.01)
    target_medals: float = up_to(10, "What each of a target's medals counts for, against 1 for the unit itself")
    winning_kill: float = up_to(5, "The share added to an attack's value if a kill would win the battle")
    cornered_target: float = up_to(5, "The share added to an attack's value if the target cannot retreat")
    target_on_objective: float = up_to(5, "The share added to an attack's value if the target is on an objective")
    clear_wire: float = up_to(2, "The value of clearing wire in place of an attack")

    # Advancing
    approach: float = up_to(1, "The value of each hex nearer to the goal, for a unit at full strength")
    approach_objective: float = up_to(1, "Added to that if the goal is an objective")
    impatience: float = up_to(0.1, "Added to that for each card played since a figure was last lost")
    hexes_per_figure: float = up_to(4, "How many hexes farther an enemy seems for each of its figures")
    objective_detour: float = up_to(20, "The hexes by which an objective may be farther than the nearest enemy")
    stop_hexes: float = up_to(5, "The hexes that terrain which stops a unit adds to a route, rounded down")
    no_route_hexes: float = up_to(100, "The hexes added to the distance where there is no route, rounded down")
    standoff_dice: float = up_to(10, "The dice that a unit which cannot move and battle gives up to stay back")

    # Objectives
    hold_objective: float = up_to(2, "The value of each medal of an objective that can be lost again")
    deny_objective: float = up_to(2, "The value of standing on the enemy's objective")
    victory: float = up_to(20, "The value of a move that wins the battle")
    exit_cost: float = up_to(2, "The cost of a full unit's leaving the board")

    # Threats
    threat: float = up_to(2, "Of the dice that enemies could roll at a unit, the share that it expects")
    threat_dice: float = up_to(10, "A die's cost is averaged over an attack of this many dice, rounded down", 1)
    threat_move: float = up_to(4, "The dice taken off a threat for each hex that the enemy must move first")
    threat_cornered: float = up_to(0.5, "The share added to the threat on a hex with no retreat")
    threat_last_medal: float = up_to(5, "The share added to the threat to a unit whose loss would end the battle")
    sandbags: float = up_to(2, "The value of being behind sandbags")
    sandbags_threat: float = up_to(1, "The share of the threat that sandbags take off")

    # Terrain to stand on
    terrain: float = up_to(0.2, "The value of one step on the scale of the terrain weights")
    terrain_cover: float = up_to(20, "The steps gained for each die of cover against infantry")
    terrain_most_cover: float = up_to(10, "The most dice of cover that count")
    terrain_flag: float = up_to(20, "The steps gained where a flag may be ignored")
    terrain_shore: float = up_to(20, "The steps lost on a beach or at sea")
    terrain_cornered: float = up_to(20, "The steps lost where there is no retreat")
    terrain_no_battle: float = up_to(20, "The steps lost where a unit cannot battle")

    # Aiming a paradrop
    drop_friend_hex: float = up_to(1, "The share of a landing's value that is lost for each hex to the nearest friend")
    drop_near_enemy: float = up_to(1, "The share of a landing's value that is lost for each enemy nearby")
    drop_enemy_range: float = up_to(10, "The hexes within which an enemy is nearby")

    # The options that search tries
    search_cards: float = up_to(10, "How many of the best cards search tries", 1)
    bold_caution: float = up_to(10, "The factor on `caution` in the bold style")
    cautious_caution: float = up_to(10, "The factor on `caution` in the cautious style")
    noisy_bold_caution: float = up_to(10, "The factor on `caution` in the noisy bold style")
    noise_dice: float = up_to(10, "The most dice of threat that a noisy style adds to a hex")

    # How search values a position
    value_figures: float = up_to(1, "The share of a unit's medals that is lost with its figures, one by one")
    value_last_figure: float = up_to(1, "The further share that is lost when one figure is left")
    value_withdrawn: float = up_to(1, "The share of a unit's losses that each hex to the nearest enemy makes good")
    value_safe_range: float = up_to(16, "The most hexes that count for that")
    value_lagging: float = up_to(1, "The cost of each hex that a full unit has still to go")
    value_sandbags: float = up_to(2, "The share of the value of sandbags that counts")
    value_objective_risk: float = up_to(1, "Taken off each medal from an objective")
    value_cards: float = up_to(5, "The share of the value of keeping each card in hand that counts")
    value_slope: float = up_to(10, "The slope of the logistic curve from a lead in medals to a chance of winning")
