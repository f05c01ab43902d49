"""The exact damage of a volley. `sim odds`, the sampling tables and `--exact` all come from here."""

import functools

import numpy as np
from numpy.typing import NDArray

from sim.combat.procedure import Roll, Shot
from sim.dice import exact
from sim.dice.exact import NO_CAP, Chances

Volley = tuple[tuple[Shot, int], ...]
"""One unit's attack: each weapon that it uses, in order, with the number of models that use it."""

_NEGLIGIBLE = 1e-20
_cached = functools.lru_cache(maxsize=16_384)


@_cached
def _successes_of_a_die(rolls: tuple[Roll, ...]) -> Chances:
    if not rolls:
        return exact.certainly(1)
    roll, later = rolls[0], rolls[1:]
    ordinary = _successes_of_a_die(later)
    critical = exact.add(_successes_of_a_die(later[roll.skips :]), exact.repeat(ordinary, roll.extra))
    return exact.mix((roll.stops, exact.certainly(0)), (roll.goes_on, ordinary), (roll.critical, critical))


@_cached
def successes(shot: Shot, models: int) -> Chances:
    if models > 1:
        return exact.add(successes(shot, models // 2), successes(shot, models - models // 2))
    if shot.attacks[-1][0] == 0:
        return exact.certainly(0)
    return exact.compound(exact.from_pairs(shot.attacks), _successes_of_a_die(shot.rolls))


@_cached
def damage_of_a_success(shot: Shot) -> Chances:
    damage = exact.from_pairs(shot.damage)
    for roll in shot.damage_rolls:
        damage = exact.compound(damage, exact.trimmed(np.array([roll.stops, roll.goes_on])))
    return damage


@_cached
def _weapon_damage(shot: Shot, models: int, cap: int) -> Chances:
    if models > 1:
        return exact.add(_weapon_damage(shot, models // 2, cap), _weapon_damage(shot, (models + 1) // 2, cap), cap)
    return exact.compound(successes(shot, 1), damage_of_a_success(shot), cap)


def unsaved_damage(volley: Volley, cap: int = NO_CAP) -> Chances:
    """All the damage that gets through, before it is shared out among models."""
    total = exact.certainly(0)
    for shot, models in volley:
        total = exact.add(total, _weapon_damage(shot, models, cap), cap)
    return total


def can_waste(volley: Volley, spill: bool) -> bool:
    """Whether damage can be lost on a model, which makes it matter how hurt that model already is."""
    return not spill and any(shot.most_damage > 1 for shot, _ in volley)


@_cached
def wounds_removed(volley: Volley, models: int, wounds: int, spill: bool) -> tuple[Chances, ...]:
    """What a volley takes from a unit. If damage can be wasted, entry h is for a first model h wounds down."""
    if not can_waste(volley, spill):
        return (unsaved_damage(volley, models * wounds),)
    lost = np.eye(wounds, models * wounds + 1)  # by how hurt the first model was, the wounds gone in all
    for shot, carriers in volley:
        on_a_model = _on_a_model(shot, wounds)
        after = np.zeros_like(lost)
        for chance in _likely_successes(shot, carriers):
            after += chance * lost
            lost = _one_success(lost, on_a_model)
        lost = after
    return tuple(exact.trimmed(lost[hurt, hurt:]) for hurt in range(wounds))


@_cached
def mean_damage(volley: Volley, wounds: int, spill: bool) -> tuple[float, ...]:
    """The mean wounds removed from a unit that never runs out of models. Indexed as `wounds_removed` is."""
    if not can_waste(volley, spill):
        each = (n * exact.mean(successes(shot, 1)) * exact.mean(damage_of_a_success(shot)) for shot, n in volley)
        return (sum(each, 0.0),)
    hurt, means = np.eye(wounds), np.zeros(wounds)
    for shot, carriers in volley:
        on_a_model = _on_a_model(shot, wounds)
        gain = on_a_model @ np.arange(wounds + 1) - np.arange(wounds)
        step = on_a_model[:, :wounds].copy()
        step[:, 0] += on_a_model[:, wounds]
        after, gained = np.zeros_like(hurt), np.zeros(wounds)
        for chance in _likely_successes(shot, carriers):
            after += chance * hurt
            means += chance * gained
            gained, hurt = gained + hurt @ gain, hurt @ step
        hurt = after
    return tuple(np.maximum(means, 0.0).tolist())


def _likely_successes(shot: Shot, models: int) -> Chances:
    chances = successes(shot, models)
    return chances[: np.flatnonzero(chances > _NEGLIGIBLE)[-1] + 1]


@_cached
def _on_a_model(shot: Shot, wounds: int) -> NDArray[np.float64]:
    """Entry [a, b] is the chance that one success takes a model from a wounds down to b."""
    matrix = np.zeros((wounds, wounds + 1))
    for hurt in range(wounds):
        taken = exact.capped(damage_of_a_success(shot), wounds - hurt)
        matrix[hurt, hurt : hurt + len(taken)] = taken
    return matrix


def _one_success(lost: NDArray[np.float64], on_a_model: NDArray[np.float64]) -> NDArray[np.float64]:
    wounds = len(on_a_model)
    moved = (lost[:, :-1].reshape(-1, wounds) @ on_a_model).reshape(len(lost), -1, wounds + 1)
    after = np.empty_like(lost)
    after[:, :-1], after[:, -1] = moved[:, :, :wounds].reshape(len(lost), -1), lost[:, -1]
    after[:, wounds::wounds] += moved[:, :, wounds]
    return after
