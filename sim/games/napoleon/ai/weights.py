"""Every preference of the heuristic and search players. Values are shares of an army's points, and lengths are cm."""

from pathlib import Path

from sim.engine import weights
from sim.engine.weights import up_to


class Weights(weights.Weights):
    folder = Path(__file__).parents[1] / "data" / "weights"
    first_search_weight = "search_bold_caution"

    # What a man is worth, besides his points
    any_man: float = up_to(0.01, "Added to the value of every man, so that one with no points is still a target")
    command_per_order: float = up_to(0.02, "The value of a command unit's man for each double action left")
    command_rerolls: float = up_to(20, "How many re-rolls left count as one double action left", 1)
    command_base: float = up_to(6, "How many double actions a command unit counts as when it has nothing left")
    # Shooting
    loaded_target: float = up_to(4, "Multiplies the value of shooting at infantry that can still fire back", 1)
    silenced_fire: float = up_to(1, "The share of a man's fire that is expected to be lost if he is shot first")
    retarget_at: float = up_to(1, "A unit picks a new target when its target is down to this share of its men")
    # Charging
    charge_kills: float = up_to(5, "Multiplies a charge's kills, since its target can then neither shoot nor move")
    charge_follow_up: float = up_to(1, "The share of a beaten target's survivors that later rounds should kill")
    charge_distance_cost: float = up_to(0.001, "The share of a charge's value that each centimetre takes off")
    charge_offset: float = up_to(1, "How far aside a blocked charge aims, as a share of the two half widths")
    enemy_charge_chance: float = up_to(1, "The chance that enemy infantry makes a charge that suits it")
    # Moving
    range_margin: float = up_to(5, "How far inside its own range, or outside an enemy's, a unit aims to stop")
    least_step: float = up_to(10, "A unit does not make a move shorter than this")
    detour_divisor: float = up_to(20, "A unit tries another direction if it is blocked within its move over this", 1)
    facing_cosine: float = up_to(1, "A unit that stays turns only by more than the angle with this cosine")
    march_enemy_moves: float = up_to(10, "How many enemy moves away, besides its own reach, a column forms line")
    cavalry_standoff: float = up_to(2, "How far from the enemy advancing cavalry waits, as a share of its move")
    cavalry_most_caution: float = up_to(3, "The highest `caution` by which cavalry scales the reach of a threat")
    cavalry_threat_cosine: float = up_to(1, "Cavalry ignores threats off its path by the angle with this cosine", 0.01)
    cavalry_alert: float = up_to(20, "Cavalry moves first within enemy cavalry's move plus this many riders' widths")
    cavalry_withdraw_to: float = up_to(200, "The distance from the enemy at which withdrawing cavalry stops")
    command_retreat_at: float = up_to(200, "A command unit retreats when an enemy's centre is nearer than this")
    command_retreat_step: float = up_to(50, "How far a command unit retreats in a move. Its guard has to keep up")
    # Merging
    merge_value_ratio: float = up_to(10, "Two units' men count as equal if their values differ by less than this", 1)
    merge_distance_cost: float = up_to(1, "The men that a unit gives up to merge with a friend 1 cm nearer")
    # Re-rolls and double actions
    reroll_enemy_advance: float = up_to(2, "For `in_reach`: the share of its move that an enemy should come nearer")
    order_charge: float = up_to(2, "What an ordered charge must gain, as a share of the unit's own points")
    order_volley: float = up_to(2, "What an ordered volley must gain, as a share of the unit's own points")
    order_fight: float = up_to(2, "What an ordered close combat must gain, as a share of the unit's own points")
    order_last_rounds: float = up_to(20, "Over this many last rounds, what an order must gain falls to nothing", 1)
    # Search
    search_bold_caution: float = up_to(3, "The `caution` of search's plan to press the attack")
    search_careful_caution: float = up_to(3, "The `caution` of search's plan to advance with care")
    search_spending_thrift: float = up_to(4, "The `thrift` of search's plan to spend its orders")
    value_slope: float = up_to(50, "Turns a lead in share lost into log-odds of winning: at 9, a tenth gives 71%")
