"""Every preference of the heuristic and search players. Distances are in inches, and strength is in points."""

from pathlib import Path
from typing import Any, NamedTuple

from sim.engine import weights
from sim.engine.weights import coefficient, up_to


class Features(NamedTuple):
    """A position, from one side's view. `Weights` describes each, and `ai/features.py` measures them."""

    estimate: float
    attacker: float
    attack_to_move: float
    attack_wins: float
    attack_threat: float
    attack_unanswered: float
    attack_contests: float
    attack_chance: float
    attack_pressure: float
    attack_time: float
    attack_too_late: float
    attack_strength: float
    attack_firepower: float
    attack_tanks: float
    attack_morale: float
    defence_morale: float
    defence_tanks: float
    defence_thin: float
    lead_first: float
    lead_to_move: float
    lead_wins: float
    lead_threat: float
    lead_unanswered: float
    lead_contests: float
    lead_chance: float
    lead_pressure: float
    lead_strength: float
    lead_firepower: float
    lead_tanks: float
    lead_morale: float


def _difficulty(term: str) -> Any:
    """The field for one term of `ai/attack_choice.py`. A regression fits these, and self-play does not."""
    return up_to(100, f"The difficulty of an objective for: {term}", -100, trained=False)


class Weights(weights.Weights):
    folder = Path(__file__).parents[1] / "data" / "weights"
    default = "v2"
    first_search_weight = "careful_good_shot"
    features = Features

    # The value of a team
    infantry_points: float = up_to(1000, "The value of an infantry team whose unit has no points", 1, trained=False)
    gun_points: float = up_to(1000, "The value of a gun team whose unit has no points", 1, trained=False)
    tank_points: float = up_to(1000, "The value of a tank whose unit has no points", 1, trained=False)
    battery_discount: float = up_to(20, "What divides a battery's strength in a fight for an objective", 1)
    disabled_strength: float = up_to(1, "The share of its strength that a bailed-out or bogged-down team keeps")
    infantry_strength: float = up_to(
        3, "The extra share of its points that infantry is worth in a fight for an objective", -0.9
    )
    dug_in_strength: float = up_to(3, "The same for teams that are dug in")

    # Deployment
    deploy_attack_share: float = up_to(10, "No Man's Land: an own objective's share, if another's is 1", 0.1)
    deploy_defence_depth: float = up_to(100, "How much farther forward an objective gets e times the guard", 1)
    deploy_own_share: float = up_to(2, "How much of a platoon counts as assigned while it chooses", 0.01)
    deploy_infantry_ahead: float = up_to(12, "How far ahead of its objective infantry stands", -12)
    deploy_guns_ahead: float = up_to(12, "How far ahead of their objective guns stand", -12)
    deploy_tanks_ahead: float = up_to(12, "How far ahead of their objective tanks stand", -12)
    deploy_observer_ahead: float = up_to(12, "How far ahead of its objective an observer stands", -12)
    deploy_battery_behind: float = up_to(24, "How far back a battery stands, if its objective is out of the zone")
    deploy_commander_behind: float = up_to(24, "The same for the headquarters")
    deploy_guns_inwards: float = up_to(24, "How much nearer the centre than their objective guns stand")
    deploy_blocked_depth: float = up_to(24, "How far behind mines, or what blocks sight, the ground is bad")
    deploy_bad_ground: float = up_to(1000, "The cost of bad ground, in square inches from the best place")
    deploy_infantry_depth: float = up_to(20, "How much worse it is for infantry to stand back than aside")
    deploy_obstacles_ahead: float = up_to(24, "How far ahead of an objective obstacles are laid", -24)
    deploy_anti_tank: float = up_to(
        30, "The anti-tank rating above which a platoon suits an ambush of tanks", trained=False
    )
    deploy_ambush_guns: float = up_to(5, "The extra share of their points that guns are worth as an ambush", -1)
    deploy_keep_infantry: float = up_to(
        10000, "Added to the points of infantry; the least valuable platoons are the reserve"
    )
    deploy_keep_tanks: float = up_to(5, "The extra share of their points that tanks count for in that choice", -1)
    deploy_battery_ahead: float = up_to(24, "How far ahead of an objective in the zone a battery stands", -24)
    deploy_tanks_inwards: float = up_to(36, "How much nearer the centre than an objective in the zone tanks stand")
    deploy_overwatch: float = up_to(
        1, "Whether a rearguard's anti-tank guns stand where they cover all the attacker's objectives", trained=False
    )
    deploy_overwatch_behind: float = up_to(12, "How far behind the middle of those objectives that is", -12)
    deploy_cover: float = up_to(500, "The value of bulletproof cover to infantry and guns, in square inches")
    deploy_concealment: float = up_to(500, "The value of concealing terrain to tanks and guns, in square inches")
    deploy_spacing: float = up_to(12, "How far apart platoons like to stand, so that one template does not cover two")
    deploy_too_close: float = up_to(500, "The cost of standing nearer than that, in square inches")
    deploy_lasting_share: float = up_to(3, "Added to the log of the guard of an objective that is never removed", -3)
    deploy_blocked_slack: float = up_to(1, "The share of half its width by which a platoon may overlap bad ground")
    deploy_gun_depth: float = up_to(20, "How much worse it is for guns to stand ahead or back than aside", 0.1)
    deploy_by_value: float = up_to(
        1, "Whether the most valuable platoons take their places first, and not the infantry", trained=False
    )
    deploy_declines: float = up_to(
        1, "Whether it does without an ambush or obstacles that would only hinder it", trained=False
    )
    deploy_vary_shares: float = up_to(
        2, "The most by which a set-up changes the log of an objective's share of the army", trained=False
    )
    deploy_vary_places: float = up_to(
        12, "The farthest that a set-up moves a platoon's best place to either side", trained=False
    )

    # The difficulty of an objective, to the attacker of a withdrawal. A guard is measured as a share of its army
    deploy_guard_radius: float = up_to(48, "How near an objective an enemy counts as its guard", trained=False)
    deploy_attack_base: float = up_to(2000, "The points of guard that an empty objective counts as", 1, trained=False)
    deploy_attack_lasting: float = _difficulty("being the one that is never removed")
    deploy_attack_distance: float = _difficulty("each inch ahead")
    deploy_attack_rough: float = _difficulty("difficult going all the way there")
    deploy_attack_blind: float = _difficulty("terrain that blocks sight all the way, for an army of tanks")
    deploy_attack_hidden: float = _difficulty("concealing terrain all round it, for an army of tanks")
    deploy_attack_mines: float = _difficulty("minefields all the way")
    deploy_attack_points: float = _difficulty("the log of the guard's points, with deploy_attack_base")
    deploy_attack_infantry: float = _difficulty("a guard of infantry, for an army with no tanks")
    deploy_attack_infantry_tanks: float = _difficulty("the same, for an army of tanks")
    deploy_attack_guns: float = _difficulty("a guard of guns")
    deploy_attack_commander: float = _difficulty("the company commander being there")
    deploy_attack_anti_tank: float = _difficulty("anti-tank guns in range of the way in, for an army of tanks")
    deploy_attack_ambush: float = _difficulty("tanks in ambush, if it is never removed")
    deploy_attack_doubt: float = up_to(2, "An objective this much harder is attacked e times less", trained=False)

    # Choosing objectives
    pressure_falloff: float = up_to(50, "The square of the turns away at which half a platoon's strength counts", 0.1)
    pressure_in_ambush: float = up_to(2, "How much of the strength of an ambush counts at every objective")
    take_guard: float = up_to(10, "The strength that gives an even chance against each point of guard")
    take_base: float = up_to(2000, "The strength that gives an even chance against no guard", 1)
    risk_guard: float = up_to(10, "The enemy strength that each point of guard cancels")
    risk_base: float = up_to(2000, "The enemy strength that gives an even risk with no guard", 1)
    task_falloff: float = up_to(50, "The turns away at which a platoon is half as useful at an objective", 0.1)
    task_time_margin: float = up_to(5, "A platoon is in time if it needs at most this multiple of the turns left")
    task_grace: float = up_to(5, "The turns that a guard can always take without counting as late")
    task_hysteresis: float = up_to(10, "The factor on the value of a platoon's present objective")
    task_dug_in_hysteresis: float = up_to(10, "The same for a guard that is dug in")
    task_persistence: float = up_to(1, "Added to the value of his present objective, by the attacker of a withdrawal")
    task_race_urgency: float = up_to(20, "No Man's Land: the factor on guarding, for the side that moves second")
    task_late_urgency: float = up_to(2, "The factor on guarding an objective that the enemy cannot reach in time")
    task_one_is_enough: float = up_to(1, "How much a likely win at one objective lowers the value of attacking another")
    task_removal: float = up_to(
        10, "The extra discount on a platoon that would arrive after an objective may be removed"
    )
    task_lasting: float = up_to(3, "The extra share of urgency in guarding an objective that is never removed", -1)
    task_guard: float = up_to(3, "No Man's Land: the extra share of urgency in guarding, against attacking", -1)

    # Moving
    move_good_shot: float = up_to(10, "The expected kills for which a platoon stays to shoot")
    move_support_distance: float = up_to(48, "How near its objective a platoon stays, if others stand on it")
    move_observer_distance: float = up_to(48, "How near its objective an observer stops")
    move_battery_margin: float = up_to(24, "How far inside its range of the objective a battery stops")
    move_tank_caution: float = up_to(10, "The factor on the tactic double_beyond, for tanks")
    move_open_frontage: float = up_to(3, "The most that a platoon spreads out on the march, if it stays in command", 1)
    move_column_frontage: float = up_to(1, "The share of its frontage that a platoon keeps on a detour", 0.1)
    move_look_ahead: float = up_to(48, "The least distance over which a platoon looks for a clear path")
    move_goal_radius: float = up_to(24, "What lies this near the goal is not avoided")
    move_double_daring: float = up_to(
        40, "Taken off the distance from the enemy that the tactic double_beyond asks for"
    )
    move_double_hurry: float = up_to(40, "Also taken off, by a platoon that has no turn to spare")
    move_dig_in: float = up_to(3, "The log of a factor on move_good_shot, for a platoon that could dig in instead", -3)

    # Choosing a position. A risk is the cost of each point lost, and a pull is a share of the platoon's strength
    position_choice: float = up_to(
        1, "Whether platoons compare places by the fire that they would give and take there", trained=False
    )
    position_shot: float = up_to(5, "The value of each point that its volley would destroy")
    position_infantry_risk: float = up_to(5, "The risk for infantry")
    position_gun_risk: float = up_to(5, "The risk for guns")
    position_tank_risk: float = up_to(5, "The risk for tanks")
    position_guard_risk: float = up_to(
        3, "The log of a factor on those risks, for a platoon that guards an objective", -3
    )
    position_fair_risk: float = up_to(3, "Added to that log in No Man's Land", -3)
    position_morale: float = up_to(20, "How much a risk grows as the platoon and its company near half strength")
    position_sharing: float = up_to(5, "How much it falls with each friend that the enemy could fire at instead")
    position_closing: float = up_to(2, "How much of its move is added to an enemy's range")
    position_unseen: float = up_to(1, "The share of an enemy's fire that counts if he must move first")
    position_infantry_pull: float = up_to(2, "The pull on infantry of a turn's march towards its objective")
    position_gun_pull: float = up_to(2, "The same for guns")
    position_tank_pull: float = up_to(2, "The same for tanks")
    position_hurry: float = up_to(30, "How much a pull grows when there is no turn to spare")
    position_race: float = up_to(30, "No Man's Land: the same, for getting there by the first turn that can win")
    position_guard_pull: float = up_to(5, "The factor on the pull of an objective that it guards")
    position_guard_hurry: float = up_to(10, "Added to that factor, times the enemy's share of the pressure there")
    position_stand_off: float = up_to(24, "How near an objective that it is to take the pull ends")
    position_guard_stand_off: float = up_to(24, "The same for one that it guards")
    position_guard_moves: float = up_to(2, "How much of its move a guard adds to that distance")
    position_gun_stand_off: float = up_to(1, "The share of their range that guns add to those distances")
    position_seize: float = up_to(3000, "The value, in points, of being the one platoon on an objective that would win")
    position_contest: float = up_to(3000, "The same on one that the enemy is about to reach, and could win by")
    position_hold: float = up_to(1000, "The value of being its side's one platoon on any objective")
    position_margin: float = up_to(4, "How far inside the distance for holding an objective a move must end, for those")
    position_plan: float = up_to(1, "The pull of keeping to its first order")
    position_foxholes: float = up_to(1, "The pull of staying dug in")
    position_bog: float = up_to(1, "The share of its strength that it costs a vehicle or gun to enter difficult going")

    # The company commander
    commander_same_kind: float = up_to(10, "The factor on following a platoon that is armoured as he is, or is not")
    commander_infantry: float = up_to(10, "The factor on following infantry")
    commander_distance: float = up_to(48, "The distance at which a platoon is half as good to follow", 0.1)
    commander_behind: float = up_to(12, "How far behind that platoon he keeps on foot")
    commander_tank_behind: float = up_to(12, "The same in a tank")
    commander_margin: float = up_to(6, "How far inside command distance he keeps")
    commander_hold_gap: float = up_to(48, "He stays on an objective while an enemy is this near")
    commander_risk_margin: float = up_to(64, "He risks a re-roll if platoons left outnumber those lost by more")
    commander_danger: float = up_to(20, "The extra share for following a guard, times the danger to its objective")

    # Shooting
    fire_bail_out: float = up_to(1, "The value of a bail-out, in kills")
    fire_pin_points: float = up_to(200, "The value of pinning a platoon, in points")
    fire_pin_kills: float = up_to(5, "The value of pinning a platoon, in kills, when deciding whether to fire")
    fire_pin_hits: float = up_to(20, "The expected hits at which a pin is taken as certain", 1)
    fire_range_margin: float = up_to(8, "Added to the gap between two platoons, to estimate the range")
    fire_machine_gun_range: float = up_to(16, "Moving tanks use only machine-guns on exposed teams nearer than this")
    fire_pin_advancing: float = up_to(10, "The extra share of value in pinning infantry that is on the move")
    fire_hold_infantry: float = up_to(3, "The log of a factor on the tactic hold_fire, for infantry", -3)
    fire_hold_guns: float = up_to(3, "The same for guns", -3)
    fire_hold_tanks: float = up_to(3, "The same for tanks", -3)
    fire_hold_guard: float = up_to(3, "Added to those for a rearguard's platoon that stands on an objective", -3)
    target_battery: float = up_to(5, "The importance of a battery as a target, if another platoon's is 1")
    target_near_objective: float = up_to(5, "The least importance of an enemy near an objective")
    target_objective_radius: float = up_to(48, "How near an objective that is")
    target_of_charge: float = up_to(5, "Added to the importance of an enemy that is about to be charged")
    target_on_objective: float = up_to(5, "Added to the importance of an enemy that stands on an objective")
    target_tanks: float = up_to(3, "The extra share of its points that a tank is worth as a target", -1)
    target_guns: float = up_to(3, "The same for a gun", -1)
    target_break: float = up_to(500, "The value of taking a platoon below half strength, in points")
    bombard_teams: float = up_to(32, "The most teams that are expected under a template")
    bombard_pin_hits: float = up_to(10, "What divides the expected hits to give the chance of a pin", 0.1)
    bombard_pin_limit: float = up_to(1, "The highest that this chance is taken to be")
    bombard_wide: float = up_to(5, "The wider template must cover more than this multiple of the teams")
    bombard_crowd: float = up_to(1, "How far it goes by a count of the teams under the template instead")

    # Assaults
    assault_margin: float = up_to(4, "How far inside its move and charge a target must be")
    assault_detour: float = up_to(24, "The longest detour at which an enemy is in the way to the objective")
    assault_on_objective: float = up_to(5, "Added to the chance of a charge, to rank an enemy on the objective")
    assault_frontage: float = up_to(1, "The share of its frontage that a platoon keeps to charge or consolidate", 0.1)
    assault_break_off: float = up_to(24, "The farthest that a team moves when it breaks off")
    assault_infantry_daring: float = up_to(3, "The log of the power to which infantry raises the tactic assault_at", -3)
    assault_tank_daring: float = up_to(3, "The same for tanks", -3)
    assault_guard_daring: float = up_to(3, "Added to those for a platoon that guards an objective", -3)
    assault_hurry: float = up_to(5, "Added for one that has no turn to spare")
    assault_numbers: float = up_to(5, "Added, times its lead in teams as a share of both platoons' teams")
    defence_range: float = up_to(8, "The range at which defensive fire is expected")
    defence_radius: float = up_to(16, "How near the target other platoons are expected to join in")
    defence_target_share: float = up_to(2, "The share of the target's fire that is expected")
    defence_other_share: float = up_to(2, "The share of those other platoons' fire that is expected")
    defence_tank_losses: float = up_to(5, "The tanks that are expected to be stopped, for each kill")
    defence_kill_variance: float = up_to(5, "The variance of the tanks stopped, for each kill")
    defence_kill_base: float = up_to(5, "Added to that variance", 0.05)
    defence_hit_variance: float = up_to(5, "The variance of the hits on infantry, for each hit")
    defence_hit_base: float = up_to(5, "Added to that variance", 0.05)

    # Withdrawing the platoon that is least needed, and giving up the objective that is most threatened
    keep_ambush: float = up_to(5, "The value of keeping a platoon that is in ambush")
    keep_on_objective: float = up_to(5, "The factor on a platoon's use at an objective that the enemy can reach")
    keep_firing_points: float = up_to(100000, "What divides the points of a platoon that has an enemy in range", 1)
    keep_idle_points: float = up_to(100000, "What divides the points of any other platoon", 1)
    keep_health: float = up_to(5, "The value of the share of its teams that it has left")
    keep_rout_risk: float = up_to(5, "The value of the chance that it would rout as it left")
    keep_only_guard: float = up_to(20, "The value of the one platoon on an objective, times the danger there")
    keep_guard: float = up_to(10, "The same for a platoon that is not alone there")
    keep_nearby: float = up_to(1, "The share of those values for a platoon that is a move from the objective")
    keep_battery: float = up_to(2, "Added for a battery", -2)
    keep_tanks: float = up_to(2, "Added for tanks", -2)
    keep_teams: float = up_to(0.5, "Added for each working team")
    keep_far: float = up_to(2, "Taken off for each turn's march to the nearest enemy, up to the turns left")
    danger_uncontested: float = up_to(10, "The danger to an objective that only the enemy is on; 1 if both are")
    danger_base: float = up_to(2000, "Added to both sides' pressure, of which the enemy's share is a danger", 1)

    # Ambushes and reserves
    ambush_spacing: float = up_to(12, "The spacing of the grid of places that are tried round the objective")
    ambush_ahead: float = up_to(3, "How many spacings ahead of the objective its first row is", -3)
    ambush_radius: float = up_to(100, "The farthest from the objective that a place is tried")
    ambush_concealment: float = up_to(500, "The value of concealing terrain, in points")
    ambush_cover: float = up_to(500, "The value of bulletproof cover, in points")
    ambush_distance: float = up_to(50, "The cost of each inch from the objective")
    ambush_safe_distance: float = up_to(48, "How far from the enemy a place is safe")
    ambush_too_near: float = up_to(50, "The cost of each inch nearer than that")
    ambush_contest: float = up_to(2000, "The value of guarding an empty objective that the enemy can reach")
    ambush_contest_distance: float = up_to(12, "How near the objective a place must be for that")
    ambush_risk: float = up_to(5, "The cost of the losses to be expected in a place")
    ambush_bog: float = up_to(1, "The share of its strength that it costs a vehicle or gun to start in difficult going")
    ambush_patience: float = up_to(3, "The share of its own strength that its first volley must destroy, or it waits")
    ambush_last_turns: float = up_to(5, "It waits no longer once the enemy is this many turns from the objective")
    ambush_tank_last_turns: float = up_to(5, "The same for tanks, which can move to contest it", -1)
    ambush_exposure: float = up_to(5, "How much of the losses that it expects is taken off that volley")
    ambush_fallback: float = up_to(
        5, "If no place is allowed, the factor on the spacing and radius for a second try; 0 for none", trained=False
    )
    ambush_march: float = up_to(
        12, "With an objective to take, it waits no longer from this many turns before one that can win; 0 for never"
    )
    ambush_in_zone: float = up_to(
        1, "Whether the grid is moved back into the deployment zone, if the objective is beyond it", trained=False
    )
    reserve_tanks: float = up_to(10, "The factor on the strength of tanks; the strongest reserve arrives first")
    reserve_by_need: float = up_to(1, "Whether a reserve chooses its objective as it arrives", trained=False)

    # The careful option of search
    careful_good_shot: float = up_to(20, "What divides move_good_shot", 1)
    careful_hold_fire: float = up_to(20, "The factor on the tactic hold_fire")
    careful_assault: float = up_to(1, "The least that the tactic assault_at is taken to be")
    careful_risk: float = up_to(10, "The extra share of risk that it sees in a position")

    # How much search tries
    search_rollouts: float = up_to(10000, "The rollouts in each round of search, at an effort of 1", 1)
    search_horizon: float = up_to(100, "The further turns, of either side, that a rollout plays")
    search_platoons: float = up_to(
        8, "For how many of its strongest platoons it tries a stance or an objective of their own"
    )
    search_ambushes: float = up_to(1, "Whether it tries an ambush at each objective")

    # A first estimate of the chance of winning
    value_morale_holds: float = up_to(1, "The chance that a company which is below half strength lasts")
    value_morale_risk: float = up_to(1, "The chance that a company at exactly half strength breaks")
    value_time_margin: float = up_to(5, "Added to the turns that a side has to spare for reaching an objective", -5)
    value_time_turns: float = up_to(20, "What divides those turns to give the chance of being in time", 0.1)
    value_time_limit: float = up_to(1, "The highest that this chance is taken to be")
    value_defender_chance: float = up_to(1, "Withdrawal: how much the defender's chance to win early counts")
    value_chances: float = up_to(1, "No Man's Land: the value of a lead in the chance of winning")
    value_strength: float = up_to(1, "No Man's Land: the value of a lead in the share of strength")

    # The fitted value
    value_estimate: float = coefficient("the log-odds of the estimate that the weights above give")
    value_attacker: float = coefficient("being the attacker of a withdrawal, from whose view the attack_ features are")
    value_attack_to_move: float = coefficient("his turn being next")
    value_attack_wins: float = coefficient("his holding an objective as his turn begins")
    value_attack_threat: float = coefficient("his holding one as the defender's turn begins")
    value_attack_unanswered: float = coefficient("no defender being within a move of it")
    value_attack_contests: float = coefficient("his standing on an objective beside the enemy")
    value_attack_chance: float = coefficient("his estimated chance of taking an objective")
    value_attack_pressure: float = coefficient("the log of his ratio of pressure, at his best objective")
    value_attack_time: float = coefficient("the log of the turns that he has to spare")
    value_attack_too_late: float = coefficient("his having no objective in reach")
    value_attack_strength: float = coefficient("the log of his ratio of strength, while there is time")
    value_attack_firepower: float = coefficient("the log of his ratio of firepower, while there is time")
    value_attack_tanks: float = coefficient("the share of his strength in tanks, while there is time")
    value_attack_morale: float = coefficient("his company being near to breaking")
    value_defence_morale: float = coefficient("the defender's being so")
    value_defence_tanks: float = coefficient("the share of the defender's strength in tanks, while there is time")
    value_defence_thin: float = coefficient("the defender's having few platoons, while there is time")
    value_lead_first: float = coefficient("No Man's Land, as are the rest: having had the first turn")
    value_lead_to_move: float = coefficient("having the next turn")
    value_lead_wins: float = coefficient("holding an objective as its turn begins")
    value_lead_threat: float = coefficient("holding one as the enemy's turn begins")
    value_lead_unanswered: float = coefficient("no enemy being within a move of it")
    value_lead_contests: float = coefficient("standing on one beside the enemy")
    value_lead_chance: float = coefficient("the estimated chance of taking one")
    value_lead_pressure: float = coefficient("the log of the ratio of pressure, at the best objective")
    value_lead_strength: float = coefficient("the log of the ratio of strength, while there is time")
    value_lead_firepower: float = coefficient("the log of the ratio of firepower, while there is time")
    value_lead_tanks: float = coefficient("the share of its strength in tanks, while there is time")
    value_lead_morale: float = coefficient("its company being near to breaking")
