"""A step's fire, and what follows from it."""

from sim.engine.recording import count
from sim.engine.state import NOBODY, Tables
from sim.games.fire_and_sword.ai import fire_choice
from sim.games.fire_and_sword.enums import MILLS, Counter, Happening, Mode, Order, Spirit, Step
from sim.games.fire_and_sword.rules.arcs_and_range import Aim, charger_of, nearest_aim
from sim.games.fire_and_sword.rules.casualties import wound
from sim.games.fire_and_sword.rules.charges import stop_charge
from sim.games.fire_and_sword.rules.command import buy_boost, spend
from sim.games.fire_and_sword.rules.events import report, report_deed, tally, together
from sim.games.fire_and_sword.rules.fire_modes import may_fire, range_in, reach_of, to_hit, volley_of
from sim.games.fire_and_sword.rules.morale import take_morale_test
from sim.games.fire_and_sword.rules.rolls import Purpose, attack, key_for
from sim.games.fire_and_sword.state import Battle, Unit, in_turn, is_steady, unit_at
from sim.jit import inline, kernel


@inline
def _kind_of_volley(unit: Unit, mode: int, step: Step) -> int:
    """The counter that it goes under."""
    if mode != Mode.ONE_RANK:
        return Counter.SALVOS.value + mode - Mode.SALVO.value
    if step == Step.MELEE:
        return Counter.CHARGING_VOLLEYS.value if unit.doings.is_charging else Counter.DEFENSIVE_VOLLEYS.value
    return Counter.STANDING_VOLLEYS.value if unit.order == Order.DEFENCE else Counter.MOVING_VOLLEYS.value


@inline
def fire(battle: Battle, tables: Tables, unit: Unit, aim: Aim, mode: int, step: Step) -> None:
    target, kind = unit_at(battle, aim.target), _kind_of_volley(unit, mode, step)
    volley = volley_of(battle, unit, aim, mode, step)
    boost = (
        buy_boost(battle, tables, unit, fire_choice.shot_boost(battle, unit, step)) if battle.rules.boost_shots else 0
    )
    needed, first_needed = to_hit(battle, volley.skill), to_hit(battle, volley.skill + boost)
    key = key_for(battle, unit, Purpose.FIRE.value)
    hits, wounds = attack(tables.words, key, volley.dice, needed, first_needed, volley.save)
    lost = wound(battle, unit, target, wounds)
    target.doings.lost_a_base |= lost > 0
    unit.doings.has_fired = True
    unit.ammunition -= battle.rules.salvo_rounds if mode == Mode.SALVO else 1
    count(battle.core, tables, kind, unit.side, 1)
    count(battle.core, tables, Counter.HITS.value, unit.side, hits)
    count(battle.core, tables, Counter.WOUNDS.value, unit.side, wounds)
    if len(tables.log):
        how, rolled = together(kind, volley.modifiers, boost, 0), together(volley.dice, needed, hits, wounds)
        values = how, rolled, together(lost, target.standing, 0, 0), int(max(range_in(unit, aim, mode), 0.0) * MILLS)
        report(battle, tables, Happening.FIRE, unit, aim.target, values)


@kernel
def put_off(battle: Battle, tables: Tables, unit: Unit) -> bool:
    """Keep a shot for a later step. That costs a point, unless the unit is holding it for its charger."""
    is_free = battle.rules.free_held_fire and charger_of(battle, unit) != NOBODY
    if not (is_free or spend(battle, unit, 1)):
        return False
    unit.doings.waits = True
    if not is_free:
        tally(battle, tables, unit, Counter.SHOTS_PUT_OFF)
    report_deed(battle, tables, Happening.PUT_OFF, unit, 1 - is_free)
    return True


@kernel
def take_shot(battle: Battle, tables: Tables, unit: Unit, step: Step) -> None:
    """A unit with nothing to shoot at keeps its shot. One that declines a target has passed up its chance."""
    nearest = nearest_aim(
        battle, unit, reach_of(unit) if step == Step.STANDING_FIRE else fire_choice.limit(battle, unit)
    )
    unit.doings.found_no_target = nearest.target == NOBODY
    if nearest.target == NOBODY:
        unit.doings.waits = True
        return
    if step == Step.STANDING_FIRE and fire_choice.would_wait(battle, unit, nearest) and put_off(battle, tables, unit):
        return
    aim = nearest
    if charger_of(battle, unit) == NOBODY:
        aim = fire_choice.choose_target(battle, unit, nearest, step)
    mode = fire_choice.choose_mode(battle, unit, aim, step)
    if mode == fire_choice.HOLD_FIRE:
        return
    if aim.target != nearest.target:
        if not spend(battle, unit, 1):
            return
        tally(battle, tables, unit, Counter.TARGETS_CHANGED)
    fire(battle, tables, unit, aim, mode, step)


@inline
def _test_for_losses(battle: Battle, tables: Tables, step: Step) -> None:
    """A charger that fails is stopped."""
    for place in range(battle.rules.unit_count):
        unit = in_turn(battle, place)
        if unit.doings.lost_a_base:
            unit.doings.lost_a_base = False
            was_charging = step != Step.MOVING_FIRE and (unit.doings.is_charging or unit.doings.target != NOBODY)
            if unit.standing and is_steady(unit) and not take_morale_test(battle, tables, unit, 0) and was_charging:
                stop_charge(battle, tables, unit, unit.spirit != Spirit.FLEEING)


@inline
def exchange_fire(battle: Battle, tables: Tables, step: Step) -> None:
    """All fire before anyone tests Morale."""
    for place in range(battle.rules.unit_count):
        unit = in_turn(battle, place)
        if may_fire(battle, unit, step):
            take_shot(battle, tables, unit, step)
        elif step == Step.STANDING_FIRE:
            unit.doings.waits = True  # one that a charger has already reached had no chance to fire
    if battle.has_losses:
        _test_for_losses(battle, tables, step)
