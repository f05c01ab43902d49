"""The choices that the rules ask for in the middle of a turn. This is the only module of `ai` that they import."""

from sim.engine.players import pick_any, plays_at_random
from sim.engine.state import NOBODY
from sim.games.fire_and_sword.ai.estimates import melee_wounds
from sim.games.fire_and_sword.ai.evaluation import first_move_value, strength_of
from sim.games.fire_and_sword.ai.fire_mode_choice import best_mode, has_salvo
from sim.games.fire_and_sword.ai.point_spending import paying_officer as paying_officer
from sim.games.fire_and_sword.ai.point_spending import spare_points
from sim.games.fire_and_sword.ai.random_reactions import flip_coin, random_boost, random_mode, random_target
from sim.games.fire_and_sword.ai.target_choice import best_target, open_fire_range
from sim.games.fire_and_sword.enums import HOLD_FIRE, Arm, MoraleState, Step
from sim.games.fire_and_sword.rules.arcs_and_targets import Aim, charger_of
from sim.games.fire_and_sword.rules.constants import MAX_NEEDED
from sim.games.fire_and_sword.rules.fire_modes import range_in, reach_of
from sim.games.fire_and_sword.rules.fire_modifiers import volley_of
from sim.games.fire_and_sword.state import Battle, Unit, side_at, side_of, turns_left, unit_at, weights_of
from sim.jit import inline
from sim.tabletop.blocks import EPSILON
from sim.tabletop.geometry import INF


@inline
def is_random(battle: Battle, unit: Unit) -> bool:
    return plays_at_random(battle.core, unit.side)


@inline
def would_rally(battle: Battle, unit: Unit) -> bool:
    """A try costs as much as an order, so a weak unit is left disorganised."""
    if is_random(battle, unit):
        return flip_coin(battle)
    return unit.morale_state == MoraleState.FLEEING or strength_of(unit) >= weights_of(battle, unit).rally_strength


@inline
def target_search_range(battle: Battle, unit: Unit) -> float:
    """Beyond this a unit would hold its fire, so it need not look for a target."""
    return reach_of(unit) - (0.0 if is_random(battle, unit) else unit.weapon.maximum - open_fire_range(battle, unit))


@inline
def would_wait(battle: Battle, unit: Unit, aim: Aim) -> bool:
    """Whether to put a shot off, until a charger comes close or a melee breaks up."""
    if is_random(battle, unit):
        return flip_coin(battle)
    tactics, target = side_of(battle, unit).tactics, unit_at(battle, aim.target)
    if charger_of(battle, unit) != NOBODY:
        wanted = min(unit.weapon.short if has_salvo(battle, unit) else unit.weapon.long, unit.tactics.open_fire)
        return aim.range > wanted and (battle.settings.free_held_fire or tactics.spends_on_fire)
    return target.foe != NOBODY and tactics.spends_on_fire and spare_points(battle, unit) > 0


@inline
def choose_target(battle: Battle, unit: Unit, nearest: Aim, step: Step) -> Aim:
    return random_target(battle, unit, nearest) if is_random(battle, unit) else best_target(battle, unit, nearest, step)


@inline
def choose_mode(battle: Battle, unit: Unit, aim: Aim, step: Step) -> int:
    """A legal way to fire, or `HOLD_FIRE`."""
    if is_random(battle, unit):
        return random_mode(battle, unit, aim, step)
    mode = best_mode(battle, unit, aim, step)
    if range_in(unit, aim, mode) > open_fire_range(battle, unit) + EPSILON:
        return HOLD_FIRE
    return mode if battle.settings.ones_always_hit or volley_of(battle, unit, aim, mode, step).skill > 0 else HOLD_FIRE


@inline
def shot_boost(battle: Battle, unit: Unit, step: Step) -> int:
    """A side that also boosts Morale tests boosts shots only in the last step, and keeps some points back."""
    if is_random(battle, unit):
        return random_boost(battle, unit)
    tactics = side_of(battle, unit).tactics
    if not tactics.spends_on_fire or (tactics.boosts_morale and step != Step.MOVING_FIRE):
        return 0
    return max(spare_points(battle, unit) - int(weights_of(battle, unit).points_for_morale) * tactics.boosts_morale, 0)


@inline
def morale_boost(battle: Battle, unit: Unit, needed: int, is_rally: bool) -> int:
    if is_random(battle, unit):
        return random_boost(battle, unit)
    if not side_of(battle, unit).tactics.boosts_morale:
        return 0
    kept = int(weights_of(battle, unit).points_for_orders) * is_rally
    return max(min(spare_points(battle, unit) - kept, MAX_NEEDED - needed), 0)


@inline
def melee_boost(battle: Battle, unit: Unit) -> int:
    """A point does more for the Morale test that may follow, so the heuristic player never boosts a blow."""
    return random_boost(battle, unit) if is_random(battle, unit) else 0


@inline
def would_evade(battle: Battle, unit: Unit, charger: Unit) -> bool:
    """Light horse stand only against an enemy with far fewer dice."""
    if is_random(battle, unit):
        return flip_coin(battle)
    return weights_of(battle, unit).evade_ratio * charger.bases * charger.melee > unit.bases * unit.melee


@inline
def would_pursue(battle: Battle, unit: Unit) -> bool:
    """Foot do not leave an objective to pursue. In the last turn, nor do horse. Nobody follows a far better fighter."""
    if is_random(battle, unit):
        return flip_coin(battle)
    is_holding = unit.ai.objective != NOBODY and unit.ai.to_go == 0
    is_needed = is_holding and (unit.speed.arm != Arm.HORSE or turns_left(battle) == 0)
    foe, caution = unit_at(battle, unit.last_foe), weights_of(battle, unit).pursuit_caution
    is_outmatched = caution * melee_wounds(battle, foe, unit, False) > melee_wounds(battle, unit, foe, False)
    return side_of(battle, unit).tactics.pursue and not (is_needed or is_outmatched)


@inline
def would_move_second(battle: Battle) -> bool:
    """Asked of the winner of the initiative, if the rules give it the choice."""
    if plays_at_random(battle.core, battle.initiative):
        return flip_coin(battle)
    return first_move_value(battle, battle.initiative, -INF) < 0


@inline
def first_to_order(battle: Battle) -> int:
    """The side that gives orders first. The winner of the initiative prefers to see the enemy's rallies first."""
    is_winner = plays_at_random(battle.core, battle.initiative) and flip_coin(battle)
    return battle.initiative if is_winner else 1 - battle.initiative


@inline
def first_to_resolve(battle: Battle) -> int:
    """The unit that starts each step of combat. The winner of the initiative picks its own first unit."""
    if plays_at_random(battle.core, battle.initiative):
        return pick_any(battle.core, battle.settings.unit_count)
    return side_at(battle, battle.initiative).first
