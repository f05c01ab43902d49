"""The exact result of an attack, by one unit or by several in turn. Units placed on the board bring their hexes."""

import math

import numpy as np

from sim.dice import exact
from sim.dice.exact import Chances
from sim.engine.game import Attack, Odds
from sim.engine.scenario import Fielded
from sim.errors import InputError
from sim.games.memoir44.enums import DIE, Level
from sim.games.memoir44.rules import card_odds
from sim.games.memoir44.rules.card_odds import Order
from sim.games.memoir44.rules.hexes import FARTHEST
from sim.games.memoir44.rules.opening_position import OpeningPosition
from sim.games.memoir44.rules.roll_odds import figures_lost
from sim.games.memoir44.rules.terrain import ALL_FLAGS, MOVABLE, Site, lasting_names, names_by_hex, sites_of
from sim.games.memoir44.scenario.fixed_places import placed_at
from sim.games.memoir44.scenario.piece_schema import ByArm, Unit
from sim.games.memoir44.scenario.schema import DAYLIGHT, Spec
from sim.games.memoir44.scenario.unit_kinds import kind_of
from sim.words import counted, listed, spoken

CORNERED, FROM = "cornered", "from_"


def conditions(spec: Spec) -> dict[str, str]:
    targets = {name: f"The target's hex has {spoken(name)}" for name in spec.terrain}
    attackers = {FROM + name: f"The attacker's hex has {spoken(name)}" for name in spec.terrain if _hinders(spec, name)}
    cards = {name: meaning for name, meaning in card_odds.CONDITIONS.items() if name not in targets}
    return targets | attackers | {CORNERED: "The target cannot retreat, so flags kill"} | cards


def _hinders(spec: Spec, name: str) -> bool:
    """Whether a terrain changes the dice of a unit that attacks from it. Open ground can replace one that does."""
    terrain = spec.terrain[name]
    bans_some = not terrain.battle or terrain.no_battle
    return bool(terrain.hill or terrain.sunken or bans_some) or terrain.penalty != ByArm() or name == "open"


def odds(spec: Spec, attack: Attack) -> Odds:
    if (given := attack.range) is not None and (given != int(given) or not 1 <= given <= FARTHEST):
        raise InputError(f"--range: found {given:g}, but it must be a whole number of hexes from 1 to {FARTHEST}")
    board, target, figures = OpeningPosition(spec), spec.units[attack.target.type], spec.figures_at_start(attack.target)
    found, there = _hex_of(spec, attack.target, attack.conditions, "")
    room = 0 if CORNERED in attack.conditions else board.room_to_retreat(attack.target)
    card, cornered = card_odds.card_played(spec, attack), {CORNERED} if room == 0 else set()
    if card in card_odds.STRIKES:
        return _strike(spec, attack, card, room, attack.conditions | cornered)
    order, harmless_flags = card_odds.ORDERS.get(card or "", Order()), room + _flags_ignored(target, there)
    damage, gaps, workings, obstacles, have_stars = exact.certainly(0), [], [], [], []
    for attacker in attack.attackers:
        names, here = _hex_of(spec, attacker, attack.conditions, FROM)
        gap, ban = (int(given), "") if given else board.line_of_fire(attacker, attack.target)
        if order.close_bonus is None and not (given or (placed_at(attacker) and placed_at(attack.target))):
            gap = 2
        unit = kind_of(spec, sites_of(spec), attacker)
        is_full = spec.figures_at_start(attacker) == unit.models
        bar = _bar(spec, unit, target, gap, here, there)
        is_other_range = here.level == Level.MOUNTAIN and board.are_on_separate_heights(attacker, attack.target)
        cover = there.cover("either", unit.arm, Level.HILL if is_other_range else here.level)
        dice, working = (0, bar) if bar else _dice(unit, is_full, gap, ban, here, cover, order)
        hit = _with_stars(target) if target.arm in unit.stars_hit else target
        damage = exact.add(damage, _shots(dice, order.shots, unit.ranging_dice, hit, harmless_flags))
        if dice and hit is not target:
            working += ", and its stars hit too" + " if it has not moved" * (not unit.stars_after_move)
        found |= names
        gaps.append(gap)
        obstacles.append("" if dice else working)
        workings.append(f"{attacker.id}: {working}{', twice' * (dice > 0 and order.shots > 1)}")
        have_stars.append(hit is not target)
    workings.append(_faces(attack.target, _with_stars(target) if all(have_stars) else target, harmless_flags))
    damage, applied = exact.trimmed(damage), attack.conditions | found | cornered
    obstacle = obstacles[0] if all(obstacles) else ""
    return Odds(damage, exact.capped(damage, figures), figures, gaps[0], applied, tuple(workings), obstacle=obstacle)


def _strike(spec: Spec, attack: Attack, card: str, room: float, applied: frozenset[str]) -> Odds:
    """Barrage or Air Power. No unit attacks, so range, sight and cover play no part, and no flag is ignored."""
    dice, name = card_odds.strike_dice(spec, attack, card)
    target, figures = spec.units[attack.target.type], spec.figures_at_start(attack.target)
    if card != card_odds.BARRAGE:
        target = _with_stars(target)
    damage = exact.trimmed(_damage(dice, target, room))
    rolled = f"{name}: {_so_many(dice)} in place of any unit's attack, whatever the range and the cover"
    workings = rolled, _faces(attack.target, target, room)
    return Odds(damage, exact.capped(damage, figures), figures, attack.range or 1, applied, workings)


def _hex_of(spec: Spec, unit: Fielded, asked: frozenset[str], prefix: str) -> tuple[set[str], Site]:
    """The conditions that a unit's own hex brings, and its terrain with those that were asked for.

    A ground that is asked for replaces the unit's own, and a bridge replaces any ground.
    """
    given = [name for name in spec.terrain if prefix + name in asked]
    if len(grounds := [prefix + name for name in given if spec.terrain[name].layer == "ground"]) > 1:
        raise InputError(f"--with: found {listed(grounds)}, but a hex has one ground")
    own = []
    if position := placed_at(unit):
        names, owners = names_by_hex(spec)[position], ("both", "garrison", spec.side_names[unit.side])
        own = [*lasting_names(spec, names), *(name for name in names if name in MOVABLE)]
        own = [name for name in own if (_hinders(spec, name) if prefix else spec.terrain[name].protects in owners)]
        own = [name for name in own if not grounds or spec.terrain[name].layer == "feature"]
    layers = [spec.terrain[name] for name in dict.fromkeys([*own, *given])]
    is_bridged = any(terrain.layer == "bridge" for terrain in layers)
    lasting = (terrain for terrain in layers if not (is_bridged and terrain.layer == "ground"))
    site = Site(tuple(terrain.model_copy(update={"protects": "both"}) for terrain in lasting))
    return {prefix + name for name in own if name != "open"}, site


def _with_stars(target: Unit) -> Unit:
    return target.model_copy(update={"hit_by": list(dict.fromkeys([*target.hit_by, "star"]))})


def _flags_ignored(target: Unit, there: Site) -> float:
    flags = max(there.flags_ignored("either", target.arm), target.ignore_flag)
    return math.inf if flags == ALL_FLAGS else flags + target.must_ignore_flag


def _bar(spec: Spec, unit: Unit, target: Unit, gap: int, here: Site, there: Site) -> str:
    """What in the expansions' rules forbids an attack, even with a clear shot."""
    if target.arm in unit.cannot_attack:
        return f"cannot attack {target.arm}"
    if gap > spec.rules.visibility < DAYLIGHT:
        return f"it is too dark, with a visibility of {spec.rules.visibility}"
    if gap > 1 and unit.arm != "artillery" and (here.level == Level.SUNKEN) != (there.level == Level.SUNKEN):
        return "cannot fire into sunken ground, or out of it, at range"
    return ""


def _dice(unit: Unit, is_full: bool, gap: int, ban: str, here: Site, cover: int, order: Order) -> tuple[int, str]:
    if gap > len(unit.dice) or not unit.dice[gap - 1]:
        return 0, f"out of range, at range {gap}"
    if not here.allows_battle(unit.arm):
        return 0, "cannot battle from there"
    if (bonus := order.close_bonus if gap == 1 else order.far_bonus) is None:
        return 0, f"{order.title} allows no attack at range {gap}"
    if ban:
        return 0, f"{ban} (--range {gap} gives the odds of a clear shot)"
    penalty = here.penalty(unit.arm)
    cover, strength = min(cover, unit.cover_limits[gap > 1]), unit.full_strength_dice * (is_full and gap == 1)
    dice = max(unit.dice[gap - 1] + bonus + strength - penalty - cover, 0)
    less = [f", less {lost} for {cause}" for lost, cause in ((penalty, "its own hex"), (cover, "cover")) if lost]
    more = f", plus {bonus} for {order.title}" * (bonus > 0) + f", plus {strength} at full strength" * (strength > 0)
    return dice, f"{_so_many(dice)} ({unit.dice[gap - 1]} at range {gap}{more}{''.join(less)})"


def _so_many(dice: int) -> str:
    return "no battle" if not dice else "1 die" if dice == 1 else f"{dice} dice"


def _damage(dice: int, target: Unit, harmless_flags: float) -> Chances:
    return figures_lost(dice, target.hit_faces * target.share_of_hits, _lost_to_flags(dice, harmless_flags))


def _lost_to_flags(dice: int, harmless_flags: float) -> list[int]:
    return [int(max(flags - harmless_flags, 0)) for flags in range(dice + 1)]


def _shots(dice: int, shots: int, ranging_dice: int, target: Unit, harmless_flags: float) -> Chances:
    """One shot or two. A big gun's second has more dice if the first has hit."""
    first = _damage(dice, target, harmless_flags)
    if shots == 1 or not (dice and ranging_dice):
        return exact.repeat(first, shots)
    misses = np.zeros_like(first)
    for flags, lost in enumerate(_lost_to_flags(dice, harmless_flags)):
        blanks = len(DIE) - 1 - target.hit_faces * target.share_of_hits
        misses[lost] += math.comb(dice, flags) * blanks ** (dice - flags) / len(DIE) ** dice
    ranged, plain = (
        np.convolve(first - misses, _damage(dice + ranging_dice, target, harmless_flags)),
        np.convolve(misses, first),
    )
    return np.asarray(ranged + np.pad(plain, (0, len(ranged) - len(plain))))


def _faces(fielded: Fielded, target: Unit, harmless_flags: float) -> str:
    faces = counted(target.hit_faces, "face")
    after = " after the first" * (harmless_flags > 0) + f" {harmless_flags}" * (harmless_flags > 1)
    again = ", if a second die shows a grenade" * target.rerolls_hits
    flags = "flags cost it nothing" if harmless_flags == math.inf else f"each flag kills{after}"
    return (
        f"{fielded.id} is hit by {listed(target.hit_by, 'or') or 'nothing'} ({faces} of {len(DIE)}){again}, and {flags}"
    )
