"""The fire of one combat step: taking a shot, putting it off, and Morale tests for losses."""

from sim.engine.recording import count, note_odds
from sim.engine.state import NOBODY, Tables
from sim.games.fire_and_sword.ai import reactions
from sim.games.fire_and_sword.enums import HOLD_FIRE, LOG_SCALE, Counter, EventKind, FireMode, MoraleState, Order, Step
from sim.games.fire_and_sword.rules.arcs_and_targets import Aim, charger_of, nearest_aim
from sim.games.fire_and_sword.rules.casualties import apply_wounds
from sim.games.fire_and_sword.rules.charges import stop_charge
from sim.games.fire_and_sword.rules.events import log_event, log_value, pack_fields, tally
from sim.games.fire_and_sword.rules.fire_modes import may_fire, range_in, reach_of
from sim.games.fire_and_sword.rules.fire_modifiers import to_hit, volley_of
from sim.games.fire_and_sword.rules.morale import take_morale_test
from sim.games.fire_and_sword.rules.order_points import buy_boost, spend
from sim.games.fire_and_sword.rules.rolls import Purpose, roll_attack, roll_key
from sim.games.fire_and_sword.state import Battle, Unit, is_active, unit_at, unit_in_order
from sim.jit import inline, kernel


@inline
def _kind_of_volley(unit: Unit, mode: int, step: Step) -> int:
    """The `Counter` that a volley adds to."""
    if mode != FireMode.ONE_RANK:
        return Counter.SALVOS.value + mode - FireMode.SALVO.value
    if step == Step.MELEE:
        return Counter.CHARGING_VOLLEYS.value if unit.turn_flags.is_charging else Counter.DEFENSIVE_VOLLEYS.value
    return Counter.STANDING_VOLLEYS.value if unit.order == Order.DEFENCE else Counter.MOVING_VOLLEYS.value


@inline
def fire(battle: Battle, tables: Tables, unit: Unit, aim: Aim, mode: int, step: Step) -> None:
    target, kind = unit_at(battle, aim.target), _kind_of_volley(unit, mode, step)
    volley = volley_of(battle, unit, aim, mode, step)
    asked = reactions.shot_boost(battle, unit, step) if battle.settings.boost_shots else 0
    boost = buy_boost(battle, tables, unit, asked)
    needed, first_needed = to_hit(battle, volley.skill), to_hit(battle, volley.skill + boost)
    key = roll_key(battle, unit, Purpose.FIRE.value)
    hits, wounds = roll_attack(tables.words, key, volley.dice, needed, first_needed, volley.save)
    lost = apply_wounds(battle, tables, unit, target, hits, wounds)
    target.turn_flags.lost_a_base |= lost > 0
    unit.turn_flags.has_fired = True
    unit.ammunition -= battle.settings.salvo_rounds if mode == FireMode.SALVO else 1
    count(battle.core, tables, kind, unit.side, 1)
    if len(tables.log):
        how = pack_fields(kind, volley.modifiers, boost, int(unit.turn_flags.travelled > 0))
        rolled = pack_fields(volley.dice, needed, hits, wounds)
        distance = int(max(range_in(unit, aim, mode), 0.0) * LOG_SCALE)
        values = how, rolled, pack_fields(lost, target.bases_left, 0, 0), distance
        note_odds(battle.core, tables, first_needed, volley.save)
        log_event(battle, tables, EventKind.FIRE, unit, aim.target, values)


@kernel
def put_off(battle: Battle, tables: Tables, unit: Unit) -> bool:
    """Keep a shot for a later step. That costs a point, unless the unit is holding it for its charger."""
    is_free = battle.settings.free_held_fire and charger_of(battle, unit) != NOBODY
    if not (is_free or spend(battle, unit, 1)):
        return False
    unit.turn_flags.waits = True
    if not is_free:
        tally(battle, tables, unit, Counter.SHOTS_PUT_OFF)
    log_value(battle, tables, EventKind.PUT_OFF, unit, 1 - is_free)
    return True


@kernel
def take_shot(battle: Battle, tables: Tables, unit: Unit, step: Step) -> None:
    """A unit with no target keeps its shot for a later step. One that declines a target does not."""
    reach = reach_of(unit) if step == Step.STANDING_FIRE else reactions.target_search_range(battle, unit)
    nearest = nearest_aim(battle, unit, reach)
    unit.turn_flags.found_no_target = nearest.target == NOBODY
    if nearest.target == NOBODY:
        unit.turn_flags.waits = True
        return
    if step == Step.STANDING_FIRE and reactions.would_wait(battle, unit, nearest) and put_off(battle, tables, unit):
        return
    aim = nearest
    if charger_of(battle, unit) == NOBODY:
        aim = reactions.choose_target(battle, unit, nearest, step)
    mode = reactions.choose_mode(battle, unit, aim, step)
    if mode == HOLD_FIRE:
        return
    if aim.target != nearest.target:
        if not spend(battle, unit, 1):
            return
        tally(battle, tables, unit, Counter.TARGETS_CHANGED)
    fire(battle, tables, unit, aim, mode, step)


@inline
def _test_for_losses(battle: Battle, tables: Tables, step: Step) -> None:
    """Each unit that lost a base tests Morale. A charger that fails is stopped."""
    for place in range(battle.settings.unit_count):
        unit = unit_in_order(battle, place)
        flags = unit.turn_flags
        if flags.lost_a_base:
            flags.lost_a_base = False
            was_charging = step != Step.MOVING_FIRE and (flags.is_charging or flags.target != NOBODY)
            if unit.bases_left and is_active(unit) and not take_morale_test(battle, tables, unit, 0) and was_charging:
                stop_charge(battle, tables, unit, unit.morale_state != MoraleState.FLEEING)


@inline
def exchange_fire(battle: Battle, tables: Tables, step: Step) -> None:
    """All units fire before any tests Morale."""
    for place in range(battle.settings.unit_count):
        unit = unit_in_order(battle, place)
        if may_fire(battle, unit, step):
            take_shot(battle, tables, unit, step)
        elif step == Step.STANDING_FIRE:
            unit.turn_flags.waits = True  # one that a charger has already reached had no chance to fire
    if battle.has_losses:
        _test_for_losses(battle, tables, step)
