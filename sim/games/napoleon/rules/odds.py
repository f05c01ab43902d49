"""The exact result of a volley or of a round of close combat, by one unit or by several in turn."""

from collections.abc import Sequence

import numpy as np

from sim.dice import exact
from sim.dice.exact import Chances
from sim.engine.game import Attack, Odds
from sim.engine.scenario import Fielded
from sim.errors import InputError
from sim.games.napoleon.enums import GUARD_RANKS, RANK
from sim.games.napoleon.rules.dice_pools import combat_modifier, fire, kills, volley
from sim.games.napoleon.scenario.schema import PlacedUnit, Spec, Unit
from sim.games.napoleon.scenario.troops import armies_of
from sim.tabletop.shots import ASK_WITH_A_RANGE, Shot

COVER, CLOSE_COMBAT, CHARGING, CHARGED = "cover", "close_combat", "charging", "charged"
CONDITIONS = {
    COVER: "The target has cover, so that ties never kill",
    CLOSE_COMBAT: "A round of close combat in place of a volley. It is the default for an attacker that cannot shoot",
    CHARGING: "Close combat, in the round in which the attacker charged",
    CHARGED: "Close combat, in the round in which the target charged",
}


def odds(spec: Spec, attack: Attack, shots: Sequence[Shot] = ()) -> Odds:
    """`shots` has one for each attacker, if the target has a position."""
    asked, reach = attack.conditions, min(spec.units[unit.type].range for unit in attack.attackers)
    shots = shots or [Shot()] * len(attack.attackers)
    if asked - {COVER} or not (reach or attack.range) or all(shot.range == 0 for shot in shots):
        if attack.range or COVER in asked or {CHARGING, CHARGED} <= asked:
            raise InputError("close combat has no range and no cover, and only one of the two units charges")
        return _close_combat(spec, attack)
    default_range, men = reach if attack.range is None else attack.range, _men(spec, attack.target)
    has_cover = COVER in asked | shots[0].conditions or spec.units[attack.target.type].always_in_cover
    gaps = [default_range if shot.range is None else shot.range for shot in shots]
    damage, workings = exact.certainly(0), []
    near = [gap <= spec.rules.short_range and not has_cover for gap in gaps]
    for unit, shot, gap, ties_kill in zip(attack.attackers, shots, gaps, near, strict=True):
        if isinstance(unit.placed, PlacedUnit) and unit.placed.formation == "march":
            working = "is in march formation, and shoots only by a double action"
        elif shot.hindrance:
            working = f"cannot shoot, since {shot.hindrance}; {ASK_WITH_A_RANGE}"
        else:
            dead, working = _volley(spec, spec.profile_of(unit), _men(spec, unit), gap, ties_kill)
            damage = exact.add(damage, dead)
        workings.append(f"{unit.id}{f', at range {gap:g}' * (len(set(gaps)) > 1)}: {working}")
    needed = "as high" if all(near) else "higher" + f", or as high within {spec.rules.short_range:g}" * any(near)
    workings.append(f"Each die is paired with a miss die, and kills if it is {needed}")
    conditions = asked | {COVER} if has_cover else asked
    obstacle = "" if damage[1:].any() else working  # any die that is rolled can kill
    return Odds(damage, exact.capped(damage, men), men, gaps[0], conditions, tuple(workings), obstacle=obstacle)


def _men(spec: Spec, unit: Fielded) -> int:
    if not unit.is_in_battle:
        return spec.units[unit.type].models
    return next(troop.men for troop in armies_of(spec)[unit.side] if troop.fielded.id == unit.id)


def ranks_firing(spec: Spec, unit: Unit) -> tuple[int, ...]:
    """The ranks of infantry that fire, each entry being as likely as the others."""
    return (GUARD_RANKS,) if unit.guard else tuple(spec.rules.ranks_firing)


def _volley(spec: Spec, unit: Unit, men: int, gap: float, ties_kill: bool) -> tuple[Chances, str]:
    if not unit.range or gap > unit.range:
        return exact.certainly(0), "out of range" if unit.range else "cannot shoot"
    if unit.arm == "artillery":
        dice = unit.canister_dice if unit.canister_dice and gap <= unit.canister_range else unit.dice
        return fire(dice, ties_kill, False), f"one pool of {dice} dice"
    ranks, by_ranks = ranks_firing(spec, unit), spec.rules.rank_pools
    firing = [min(men, RANK * count) for count in ranks]
    rolls = ", or ".join(f"{dice} dice on {firing.count(dice)} faces of {len(ranks)}" for dice in sorted(set(firing)))
    working = f"{firing[0]} dice" if len(set(firing)) == 1 else rolls
    return volley(men, ranks, ties_kill, by_ranks), working + (", a pool a rank" if by_ranks else ", in one pool")


def _close_combat(spec: Spec, attack: Attack) -> Odds:
    """Each attacker meets the front rank that those before it have left."""
    target, men = spec.units[attack.target.type], _men(spec, attack.target)
    damage, workings = exact.certainly(0), []
    for attacker in attack.attackers:
        unit, own_men = spec.units[attacker.type], _men(spec, attacker)
        ours = unit.combat_bonus, unit.wins_ties or CHARGING in attack.conditions
        theirs = target.combat_bonus, target.wins_ties or CHARGED in attack.conditions
        dice, parts, losses = unit.combat_pool(own_men), [], 0.0
        for dead, chance in enumerate(damage):
            against = target.combat_pool(max(men - dead, 0))
            parts.append((chance, np.append(np.zeros(dead), kills(dice, against, combat_modifier(*ours, *theirs)))))
            losses += chance * exact.mean(exact.capped(kills(against, dice, combat_modifier(*theirs, *ours)), own_men))
        ties = "nobody" if ours[1] == theirs[1] else attacker.id if ours[1] else attack.target.id
        bonus = f" at +{unit.combat_bonus}" if unit.combat_bonus else ""
        workings.append(
            f"{attacker.id}: {dice} dice{bonus}, ties going to {ties}. It loses {losses:.2f} men on average"
        )
        damage = exact.mix(*parts)
    bonus = f" at +{target.combat_bonus}" if target.combat_bonus else ""
    workings.append(f"{attack.target.id}: {target.combat_pool(men)} dice{bonus} at first. Spare dice are dropped")
    return Odds(damage, exact.capped(damage, men), men, 0, attack.conditions | {CLOSE_COMBAT}, tuple(workings))
