"""What an attack is worth: its wounds, and the chances that they leave the target gone or shaken. Eight at a time."""

from typing import NamedTuple

from sim.games.custom_table.ai.evaluation import TINY, rounds_after, strength, usefulness
from sim.games.custom_table.ai.roster import ones
from sim.games.custom_table.ai.weights import Weights
from sim.games.custom_table.state import Battle, Unit
from sim.jit import inline
from sim.simd import ALL_LANES, Vector, load_vector, maximum, minimum, select, splat, sqrt

_RAMP = 2.8  # standard deviations; a ramp this wide is close to the normal distribution


class Body(NamedTuple):
    """What a unit can take. The rest is as in `Role`."""

    wounds: Vector
    model_wounds: Vector
    fail_chance: Vector
    tests_at: Vector
    flees_at: Vector
    routs_at: Vector
    melee_edge: Vector


class Target(NamedTuple):
    body: Body
    wound_worth: Vector
    gone_worth: Vector  # besides its wounds
    shaken_worth: Vector


@inline
def _target(
    battle: Battle,
    weights: Weights,
    body: Body,
    full: Vector,
    worth_per_wound: Vector,
    attack: Vector,
    strength: Vector,
    activations: Vector,
) -> Target:
    """Objectives aside. A single model fights as well with one wound left, so part of its worth is in its death."""
    useful, whole = usefulness(battle, weights, activations), worth_per_wound * full + weights.threat * attack
    in_wounds = select(full <= body.model_wounds, splat(weights.lone_model), 1.0)
    wound = whole * in_wounds / full * (1 + weights.focus * (1.0 - body.wounds / full))
    shaken = weights.shaken * (battle.settings.shaken_acts == 0) * attack * strength * minimum(activations, 1.0)
    return Target(body, wound * useful, (whole * (1.0 - in_wounds) + weights.kill) * useful, shaken)


@inline
def as_target(battle: Battle, weights: Weights, unit: Unit) -> Target:
    """The unit that is being activated, in every lane."""
    role, full = unit.role, splat(unit.wounds * unit.full_models)
    body = Body(
        splat(max(unit.wounds_left, 1)),
        splat(unit.wounds),
        splat(role.fail_chance),
        splat(role.tests_at),
        splat(role.flees_at),
        splat(role.routs_at),
        splat(role.melee_edge),
    )
    worth, attack, rounds = splat(role.worth_per_wound), splat(role.attack), splat(rounds_after(battle))
    return _target(battle, weights, body, full, worth, attack, splat(strength(unit)), rounds)


@inline
def enemies_as_targets(battle: Battle, weights: Weights, first: int, waiting: int) -> Target:
    """The eight from `first`, of which the lanes `waiting` are still to act."""
    roster, prospects, rounds = battle.roster, battle.plan.prospects, rounds_after(battle)
    body = Body(
        maximum(load_vector(roster.wounds_left, first), 1.0),
        load_vector(roster.model_wounds, first),
        load_vector(roster.fail_chance, first),
        load_vector(roster.tests_at, first),
        load_vector(roster.flees_at, first),
        load_vector(roster.routs_at, first),
        load_vector(roster.melee_edge, first),
    )
    full, worth = maximum(load_vector(roster.full_wounds, first), 1.0), load_vector(roster.worth_per_wound, first)
    shaken, shaken_acts = roster.shaken >> first, ALL_LANES * (battle.settings.shaken_acts != 0)
    activations = rounds + weights.yet_to_act * ones(waiting & (~shaken | shaken_acts))
    attack, share = load_vector(roster.attack, first), load_vector(roster.strength, first)
    plain = _target(battle, weights, body, full, worth, attack, share, activations)

    # A unit that is shaken at an objective recovers in time if it is still to act. One elsewhere loses a move.
    now = load_vector(prospects.stake_now, first)
    stake = now + load_vector(prospects.stake_later, first)
    delayed = stake / maximum(rounds + ones(waiting), 1.0)
    if_shaken = select(roster.at_objective >> first, select(~waiting | shaken_acts, now, 0.0), delayed)
    return Target(
        body,
        plain.wound_worth + weights.wearing_down * stake / body.wounds,
        plain.gone_worth + weights.on_objective * stake,
        select(~shaken, plain.shaken_worth + weights.on_objective * if_shaken, 0.0),
    )


@inline
def _slope(variance: Vector) -> Vector:
    return 1.0 / (_RAMP * sqrt(variance) + TINY)


@inline
def _at_least(mean: Vector, slope: Vector, count: Vector | float) -> Vector:
    """Roughly, the chance that a whole number with this mean reaches a count."""
    return minimum(maximum((mean + 0.5 - count) * slope + 0.5, 0.0), 1.0)


@inline
def _harm(target: Target, mean: Vector, slope: Vector, tests: Vector, flees_at: Vector) -> tuple[Vector, Vector]:
    """The worth of so many wounds and of that chance of a test; and the chance that the target is shaken or gone."""
    body = target.body
    killed, weak = _at_least(mean, slope, body.wounds), _at_least(mean, slope, body.wounds - flees_at)
    flees = body.fail_chance * maximum(minimum(tests, weak) - killed, 0.0)
    shaken, wounds = body.fail_chance * maximum(tests - weak, 0.0), minimum(mean, body.wounds)
    worth = (wounds + flees * (body.wounds - wounds)) * target.wound_worth + (killed + flees) * target.gone_worth
    return worth + shaken * target.shaken_worth, killed + flees + shaken


@inline
def harm_of_losses(target: Target, mean: Vector) -> tuple[Vector, Vector]:
    """As `_harm`, where the losses themselves bring the test. The variance is taken to equal the mean."""
    body, slope = target.body, _slope(mean)
    tests = _at_least(mean, slope, maximum(body.wounds - body.tests_at, 1.0))
    return _harm(target, mean, slope, tests, body.flees_at)


@inline
def melee(
    battle: Battle, attacker: Target, defender: Target, blows: Vector, answer: Vector
) -> tuple[Vector, Vector, Vector]:
    """The harm dealt, the harm taken, and the chance that the attacker is shaken or gone.

    `answer` is what the defender would deal if none of it fell first.
    """
    ours, theirs = attacker.body, defender.body
    if not battle.settings.strike_together:
        left = maximum(theirs.wounds - blows, 0.0) / maximum(theirs.wounds - theirs.model_wounds + 1.0, 1.0)
        answer = answer * minimum(left, 1.0)
    if battle.settings.loser_tests:
        lead, slope = blows - answer + (ours.melee_edge - theirs.melee_edge), _slope(blows + answer)
        dealt = _harm(defender, blows, _slope(blows), _at_least(lead, slope, 1.0), theirs.routs_at)[0]
        taken, risk = _harm(attacker, answer, _slope(answer), _at_least(0.0 - lead, slope, 1.0), ours.routs_at)
    else:
        dealt = harm_of_losses(defender, blows)[0]
        taken, risk = harm_of_losses(attacker, answer)
    return dealt, taken, risk
