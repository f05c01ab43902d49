"""Every preference of the heuristic and search players. Distances are in inches, and strength is in points."""

from pathlib import Path

from sim.engine import weights
from sim.engine.weights import up_to


class Weights(weights.Weights):
    folder = Path(__file__).parents[1] / "data" / "weights"
    first_search_weight = "careful_good_shot"

    # The value of a team
    infantry_points: float = up_to(1000, "The value of an infantry team whose unit has no points", 1)
    gun_points: float = up_to(1000, "The value of a gun team whose unit has no points", 1)
    tank_points: float = up_to(1000, "The value of a tank whose unit has no points", 1)
    battery_discount: float = up_to(20, "What divides a battery's strength in a fight for an objective", 1)
    disabled_strength: float = up_to(1, "The share of its strength that a bailed-out or bogged-down team keeps")

    # Deployment
    deploy_attack_share: float = up_to(10, "No Man's Land: an own objective's share, if another's is 1", 0.1)
    deploy_defence_depth: float = up_to(100, "How much farther forward an objective gets e times the guard", 1)
    deploy_attack_depth: float = up_to(100, "How much farther off an objective seems e times as hard", 1)
    deploy_attack_base: float = up_to(2000, "The difficulty of an objective that has no guard, in points", 1)
    deploy_guard_radius: float = up_to(48, "How near an objective an enemy counts as its guard")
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
    deploy_anti_tank: float = up_to(30, "The anti-tank rating above which a platoon suits an ambush of tanks")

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
    task_race_urgency: float = up_to(20, "No Man's Land: the factor on guarding, for the side that moves second")
    task_late_urgency: float = up_to(2, "The factor on guarding an objective that the enemy cannot reach in time")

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

    # The company commander
    commander_same_kind: float = up_to(10, "The factor on following a platoon that is armoured as he is, or is not")
    commander_infantry: float = up_to(10, "The factor on following infantry")
    commander_distance: float = up_to(48, "The distance at which a platoon is half as good to follow", 0.1)
    commander_behind: float = up_to(12, "How far behind that platoon he keeps on foot")
    commander_tank_behind: float = up_to(12, "The same in a tank")
    commander_margin: float = up_to(6, "How far inside command distance he keeps")
    commander_hold_gap: float = up_to(48, "He stays on an objective while an enemy is this near")
    commander_risk_margin: float = up_to(64, "He risks a re-roll if platoons left outnumber those lost by more")

    # Shooting
    fire_bail_out: float = up_to(1, "The value of a bail-out, in kills")
    fire_pin_points: float = up_to(200, "The value of pinning a platoon, in points")
    fire_pin_kills: float = up_to(5, "The value of pinning a platoon, in kills, when deciding whether to fire")
    fire_pin_hits: float = up_to(20, "The expected hits at which a pin is taken as certain", 1)
    fire_range_margin: float = up_to(8, "Added to the gap between two platoons, to estimate the range")
    fire_machine_gun_range: float = up_to(16, "Moving tanks use only machine-guns on exposed teams nearer than this")
    target_battery: float = up_to(5, "The importance of a battery as a target, if another platoon's is 1")
    target_near_objective: float = up_to(5, "The least importance of an enemy near an objective")
    target_objective_radius: float = up_to(48, "How near an objective that is")
    target_of_charge: float = up_to(5, "Added to the importance of an enemy that is about to be charged")
    bombard_teams: float = up_to(32, "The most teams that are expected under a template")
    bombard_pin_hits: float = up_to(10, "What divides the expected hits to give the chance of a pin", 0.1)
    bombard_pin_limit: float = up_to(1, "The highest that this chance is taken to be")
    bombard_wide: float = up_to(5, "The wider template must cover more than this multiple of the teams")

    # Assaults
    assault_margin: float = up_to(4, "How far inside its move and charge a target must be")
    assault_detour: float = up_to(24, "The longest detour at which an enemy is in the way to the objective")
    assault_on_objective: float = up_to(5, "Added to the chance of a charge, to rank an enemy on the objective")
    assault_frontage: float = up_to(1, "The share of its frontage that a platoon keeps to charge or consolidate", 0.1)
    assault_break_off: float = up_to(24, "The farthest that a team moves when it breaks off")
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
    reserve_tanks: float = up_to(10, "The factor on the strength of tanks; the strongest reserve arrives first")

    # The careful option of search
    careful_good_shot: float = up_to(20, "What divides move_good_shot", 1)
    careful_hold_fire: float = up_to(20, "The factor on the tactic hold_fire")
    careful_assault: float = up_to(1, "The least that the tactic assault_at is taken to be")

    # How search values a position
    value_morale_holds: float = up_to(1, "The chance that a company which is below half strength lasts")
    value_morale_risk: float = up_to(1, "The chance that a company at exactly half strength breaks")
    value_time_margin: float = up_to(5, "Added to the turns that a side has to spare for reaching an objective", -5)
    value_time_turns: float = up_to(20, "What divides those turns to give the chance of being in time", 0.1)
    value_time_limit: float = up_to(1, "The highest that this chance is taken to be")
    value_defender_chance: float = up_to(1, "Withdrawal: how much the defender's chance to win early counts")
    value_chances: float = up_to(1, "No Man's Land: the value of a lead in the chance of winning")
    value_strength: float = up_to(1, "No Man's Land: the value of a lead in the share of strength")
