"""The exact damage of a volley. `sim odds`, the sampling tables and `--exact` all come from here."""

import functools
import itertools
import threading
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

import numpy as np
from cachetools import LRUCache, cached

from sim.combat.blows import Blow, Matrix
from sim.combat.shots import Line, Roll, Shot, Volley
from sim.dice import exact
from sim.dice.exact import NO_CAP, Chances

State = TypeVar("State")

_NEGLIGIBLE = 1e-20
_CACHED_BYTES = 64 << 20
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
    """The chance of each number of times that a shot's only line is dealt."""
    if models > 1:
        return exact.add(successes(shot, models // 2), successes(shot, models - models // 2))
    if shot.attacks[-1][0] == 0:
        return exact.certainly(0)
    of_an_attack = shot.pool.times if shot.pool else _successes_of_a_die(shot.rolls)
    return exact.compound(exact.from_pairs(shot.attacks), of_an_attack)


@cached(LRUCache(_CACHED_BYTES, getsizeof=lambda times: times.nbytes + 1024), lock=threading.Lock())
def likely_times(shot: Shot, models: int) -> Chances:
    """The chance of each tuple of times that the lines are dealt, with an axis for each line."""
    if not shot.pool or len(shot.lines) == 1:
        return _without_tails(successes(shot, models))
    total, attacks = np.zeros((1,) * len(shot.lines)), exact.repeat(exact.from_pairs(shot.attacks), models)
    for chance in attacks[::-1]:  # Horner's scheme
        total = _without_tails(exact.add_jointly(total, shot.pool.times))
        total.flat[0] += chance
    return total


def _without_tails(times: Chances) -> Chances:
    likely = np.nonzero(times > _NEGLIGIBLE)
    return times[tuple(slice(places.max(initial=0) + 1) for places in likely)]


@_cached
def damage_each_time(line: Line) -> Chances:
    damage = exact.from_pairs(line.each)
    for roll in line.rolls:
        damage = exact.compound(damage, exact.trimmed(np.array([roll.stops, roll.goes_on])))
    return damage


@_cached
def _weapon_damage(shot: Shot, models: int, cap: int) -> Chances:
    if models > 1:
        return exact.add(_weapon_damage(shot, models // 2, cap), _weapon_damage(shot, (models + 1) // 2, cap), cap)
    if not shot.pool or len(shot.lines) == 1:
        return exact.compound(successes(shot, 1), damage_each_time(shot.lines[0]), cap)
    dealers = [functools.partial(exact.add, damage_each_time(line), cap=cap) for line in shot.lines]
    of_a_pool = after_lines(exact.certainly(0), shot.pool.times, dealers, lambda parts: exact.mix(*parts))
    return exact.compound(exact.from_pairs(shot.attacks), of_a_pool, cap)


def unsaved_damage(volley: Volley, cap: int = NO_CAP) -> Chances:
    """All the damage that gets through, before it is shared out among models."""
    total = exact.certainly(0)
    for shot, models in volley:
        total = exact.add(total, _weapon_damage(shot, models, cap), cap)
    return total


def can_waste(volley: Volley) -> bool:
    return any(shot.can_waste for shot, _ in volley)


def after_lines(
    state: State,
    times: Chances,
    dealers: Sequence[Callable[[State], State]],
    mixed: Callable[[Iterable[tuple[float, State]]], State],
) -> State:
    """A state after each line has been dealt, in order, as often as `times` has it. A dealer deals its line once."""
    after_first: Iterable[State] = itertools.accumulate(times[1:], lambda now, _: dealers[0](now), initial=state)
    if times.ndim > 1:
        after_first = list(after_first)

    def dealt(times: Chances) -> State:
        if times.ndim == 1:
            return mixed(zip(times, after_first, strict=True))
        total = dealt(times[..., -1])
        for fewer in reversed(range(times.shape[-1] - 1)):  # Horner's scheme
            total = mixed([(1.0, dealers[times.ndim - 1](total)), (1.0, dealt(times[..., fewer]))])
        return total

    return dealt(times)


def _weighted_sum(parts: Iterable[tuple[float, Matrix]]) -> Matrix:
    return functools.reduce(np.add, (chance * part for chance, part in parts))


def _in_order(shot: Shot, models: int, cap: int) -> tuple[Chances, Sequence[Blow]]:
    """The times and the blows to deal. If a shot's lines all spill, only their total matters."""
    if all(line.spill for line in shot.lines):
        return exact.certainly(1), [_all_at_once(shot, models, cap)]
    return likely_times(shot, models), list(map(_blow, shot.lines))


@_cached
def _all_at_once(shot: Shot, models: int, cap: int) -> Blow:
    return Blow(_weapon_damage(shot, models, cap), True)


@_cached
def _blow(line: Line) -> Blow:
    return Blow(damage_each_time(line), line.spill)


@_cached
def wounds_removed(volley: Volley, models: int, wounds: int) -> tuple[Chances, ...]:
    """What a volley takes from a unit. If damage can be wasted, entry h is for a first model h wounds down."""
    if not can_waste(volley):
        return (unsaved_damage(volley, models * wounds),)
    lost = np.eye(wounds, models * wounds + 1)  # by how hurt the first model was, the wounds gone in all
    for shot, carriers in volley:
        times, blows = _in_order(shot, carriers, models * wounds)
        dealers = [blow.on_a_unit for blow in blows]
        lost = after_lines(lost, times, dealers, _weighted_sum)
    return tuple(exact.trimmed(lost[hurt, hurt:]) for hurt in range(wounds))


@_cached
def mean_damage(volley: Volley, wounds: int) -> tuple[float, ...]:
    """The mean wounds removed from a unit that never runs out of models. Indexed as `wounds_removed` is."""
    if not can_waste(volley):
        return (sum((models * _mean_of_a_model(shot) for shot, models in volley), 0.0),)
    state = np.eye(wounds, wounds + 1)  # by how hurt the first model was: how hurt it is, and last the mean removed
    for shot, carriers in volley:
        times, blows = _in_order(shot, carriers, NO_CAP)
        dealers = [blow.on_an_endless_unit for blow in blows]
        state = after_lines(state, times, dealers, _weighted_sum)
    return tuple(np.maximum(state[:, wounds], 0.0).tolist())


@_cached
def _mean_of_a_model(shot: Shot) -> float:
    if len(shot.lines) > 1:
        return exact.mean(_weapon_damage(shot, 1, NO_CAP))
    return exact.mean(successes(shot, 1)) * exact.mean(damage_each_time(shot.lines[0]))
