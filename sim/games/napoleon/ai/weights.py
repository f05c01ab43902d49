"""Every preference of the heuristic and search players. Values are shares of an army's points, and lengths are cm."""

from pathlib import Path
from typing import NamedTuple

from sim.engine import weights
from sim.engine.weights import coefficient, up_to


class Features(NamedTuple):
    """What search's value is fitted to. Each is described with its coefficient, below."""

    lead: float
    late_lead: float
    large_lead: float
    last_lead: float
    infantry: float
    cavalry: float
    guns: float
    wavering: float
    close_combat: float
    double_actions: float
    contests: float
    rerolls: float


class Weights(weights.Weights):
    folder = Path(__file__).parents[1] / "data" / "weights"
    default = "v2"
    first_search_weight = "search_rollouts"
    features = Features

    # What a man is worth, besides his points
    any_man: float = up_to(0.01, "Added for every man, so that one with no points is a target", trained=False)
    infantry_worth: float = up_to(8, "What infantry could yet do, as a share of an army over the units of both")
    cavalry_worth: float = up_to(8, "The same for a unit of cavalry")
    gun_worth: float = up_to(8, "The same for a gun, which is shared among the gunners that it has left")
    worth_last_rounds: float = up_to(20, "Over this many last rounds, those three fall to nothing", 1)
    wavering_value: float = up_to(8, "How much more a man counts for his unit's losses, times its chance to flee")
    command_per_order: float = up_to(0.02, "The value of a command unit's man for each double action left")
    command_rerolls: float = up_to(20, "How many re-rolls left count as one double action left", 1)
    command_base: float = up_to(6, "How many double actions a command unit counts as when it has nothing left")
    # How hard to press
    gun_lead: float = up_to(1, "The lead that a gun more should bring each round, times the units of both sides")
    clear_lead: float = up_to(1, "The lead in share lost at which the next two have half their effect", 0.001)
    lead_caution: float = up_to(1, "The most that a lead raises `caution` by, and that trailing lowers it by")
    lead_patience: float = up_to(8, "The most that a lead lowers aggression from 1, or trailing raises it")
    late_aggression: float = up_to(10, "What the end of the battle adds to aggression, for a side that is not ahead")
    late_rounds: float = up_to(20, "Over how many last rounds that is added", 1)
    gun_odds: float = up_to(2, "How many units a gun counts as, in the odds of cavalry against all the rest")
    bold_odds: float = up_to(3, "The odds above which cavalry starts to ignore guns and to advance")
    boldness: float = up_to(20, "How fast it does so as the odds rise")
    # Shooting
    loaded_target: float = up_to(4, "Multiplies the value of shooting at infantry that can still fire back", 1)
    silenced_fire: float = up_to(1, "The share of a man's fire that is expected to be lost if he is shot first")
    retarget_at: float = up_to(1, "A unit picks a new target when its target is down to this share of its men")
    # Charging
    charge_kills: float = up_to(10, "Multiplies a charge's kills, since its target can then neither shoot nor move")
    infantry_charge_kills: float = up_to(10, "The same for a charge by infantry")
    charge_follow_up: float = up_to(1, "The share of a beaten target's survivors that later rounds should kill")
    charge_second_round: float = up_to(4, "How much the second round of a charge's close combat counts")
    charge_engaged: float = up_to(2, "Multiplies a charge's kills if its target is already in close combat")
    least_cavalry_charge: float = up_to(0.1, "Cavalry charges, and weighs no spots, if that gains more than this", -0.1)
    least_infantry_charge: float = up_to(0.1, "The same for infantry", -0.1)
    charge_distance_cost: float = up_to(0.001, "The share of a charge's value lost with each cm", trained=False)
    charge_offset: float = up_to(1, "How far aside a blocked charge aims, as a share of the two half widths")
    urgent_charge: float = up_to(10, "The best charge comes first if it gains more than this", trained=False)
    cavalry_alert: float = up_to(20, "Cavalry moves first within enemy cavalry's move plus this many riders' widths")
    # Which spots a unit weighs
    infantry_spots_within: float = up_to(200, "Infantry weighs spots this near to an enemy", trained=False)
    rider_spots_within: float = up_to(200, "The same for cavalry, and a hurt command unit", trained=False)
    infantry_alert: float = up_to(100, "Infantry weighs the enemies that may be within this distance", trained=False)
    rider_alert: float = up_to(100, "The same for riders", trained=False)
    spot_margin: float = up_to(4, "How far inside its own range, or outside an enemy's reach, a spot is")
    side_step: float = up_to(1, "The length of a step aslant, as a share of the unit's move")
    cavalry_approach: float = up_to(2, "How far from the enemy cavalry's forward spot is, as a share of its move")
    shelter_gap: float = up_to(15, "How far behind friendly infantry a spot for riders is")
    least_of_move: float = up_to(1, "A spot is given up if the unit is blocked within this share of the way")
    # What a spot is worth
    infantry_advance: float = up_to(8, "The share of its own value that infantry gains by coming 100 cm nearer")
    cavalry_advance: float = up_to(4, "The same for cavalry")
    bold_advance: float = up_to(4, "What that adds for cavalry that is wholly bold")
    near_enough: float = up_to(60, "The distance between centres within which coming nearer gains nothing")
    unmoved_target: float = up_to(2, "Multiplies a volley at an enemy that has yet to move")
    infantry_caution: float = up_to(4, "Multiplies all the danger to infantry")
    rider_caution: float = up_to(4, "Multiplies all the danger to cavalry and the command unit")
    guns_on_riders: float = up_to(3, "How much the fire of each gun that sees it counts for riders")
    moved_fire: float = up_to(3, "How much the volley of enemy infantry that has moved counts")
    unmoved_fire: float = up_to(2, "How much the volley counts that infantry could fire after moving in this round")
    later_fire: float = up_to(1, "The same for the next round")
    unmoved_charge: float = up_to(6, "How much a charge counts that an enemy could still make in this round")
    later_charge: float = up_to(2, "The same for the next round")
    charger_losses: float = up_to(3, "How much the losses of an enemy that charges make up for a unit's own")
    most_danger: float = up_to(4, "The most that all dangers count, as a share of the unit's value")
    # Guns, columns and turning
    range_margin: float = up_to(5, "How far inside its range a gun or a scripted unit stops", trained=False)
    least_step: float = up_to(10, "A gun or a scripted unit makes no move shorter than this", trained=False)
    detour_divisor: float = up_to(20, "They go round if blocked within their move over this", 1, trained=False)
    facing_cosine: float = up_to(1, "A unit that stays turns only by more than the angle with this cosine")
    march_enemy_moves: float = up_to(10, "How many enemy moves away, besides its own reach, a column forms line")
    march_enemy_advance: float = up_to(1, "The share of its move that an enemy should come towards a column")
    march_gain: float = up_to(100, "The moves that a march must gain. The two changes cost two", trained=False)
    # Merging
    merge_share: float = up_to(1, "The `merge_at` of a side whose tactics leave that out")
    merge_value_ratio: float = up_to(10, "Two units' men count as equal if their points differ by less than this", 1)
    merge_points: float = up_to(4, "How much the points count that men gain by joining a dearer unit")
    merge_need: float = up_to(4, "How much it counts that men go from a fuller unit to a thinner one")
    # Re-rolls and double actions
    weighs_initiative: float = up_to(1, "At 0, `in_reach` re-rolls any loss within reach", trained=False)
    reroll_enemy_advance: float = up_to(2, "The share of its move that an enemy adds to a reach", trained=False)
    first_charge: float = up_to(8, "The value of acting first, for what each side's best cavalry charge gains", -8)
    first_move: float = up_to(0.05, "The value of acting first, apart from that", -0.05)
    reroll_cost: float = up_to(0.5, "What a side's last re-roll must gain early in a battle")
    order_charge: float = up_to(2, "What an ordered charge must gain, as a share of the unit's own points")
    order_volley: float = up_to(2, "The same for an ordered volley by infantry")
    order_gun: float = up_to(2, "The same for an ordered shot by a gun")
    order_fight: float = up_to(2, "The same for an ordered close combat")
    order_last_rounds: float = up_to(20, "Over this many last rounds, what orders and re-rolls cost falls to 0", 1)
    # The script, which a unit follows where it does not weigh spots
    enemy_charge_chance: float = up_to(1, "The chance that enemy infantry makes a charge that suits it", trained=False)
    cavalry_standoff: float = up_to(2, "How far off cavalry waits, as a share of its move", trained=False)
    cavalry_most_caution: float = up_to(3, "The most that `caution` scales a threat's reach by", trained=False)
    cavalry_threat_cosine: float = up_to(1, "The cosine beyond which threats are ignored", 0.01, trained=False)
    cavalry_withdraw_to: float = up_to(200, "How far from the enemy withdrawing cavalry stops", trained=False)
    command_retreat_at: float = up_to(200, "A command unit retreats from an enemy this near", trained=False)
    command_retreat_step: float = up_to(50, "How far it retreats. Its guard has to keep up", trained=False)
    merge_distance_cost: float = up_to(1, "The men given up to merge with a friend 1 cm nearer", trained=False)
    # Search
    search_rollouts: float = up_to(1000, "The rollouts that the options share in each round of a search", 1)
    search_horizon: float = up_to(40, "The further decisions that a rollout plays. A round of the battle has two")
    search_after_roll: float = up_to(1, "Above 0, it decides on re-rolls, and plans once the roll is known")
    search_variations: float = up_to(50, "How many more plans it tries, in which each unit is bold, careful or neither")
    search_bold_caution: float = up_to(3, "The `caution` of search's plan to press the attack")
    search_careful_caution: float = up_to(3, "The `caution` of search's plan to advance with care")
    search_spending_thrift: float = up_to(4, "The `thrift` of search's plan to spend its orders")
    value_lead: float = coefficient("the lead in the share of points lost")
    value_late_lead: float = coefficient("that lead, scaled up as the end nears")
    value_large_lead: float = coefficient("the same, scaled up with the size of the battle")
    value_last_lead: float = coefficient("that lead over the rounds left")
    value_infantry: float = coefficient("more infantry, for the time left")
    value_cavalry: float = coefficient("more cavalry, for the time left")
    value_guns: float = coefficient("more guns, for the time left")
    value_wavering: float = coefficient("more points in units below half strength")
    value_close_combat: float = coefficient("the lead that the close combats should bring")
    value_double_actions: float = coefficient("more double actions left")
    value_contests: float = coefficient("being the only side with double actions, or to contest them")
    value_rerolls: float = coefficient("more re-rolls left")
