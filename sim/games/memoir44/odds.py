"""The exact result of an attack, by one unit or by several in turn."""

import numpy as np

from sim.dice import exact
from sim.dice.exact import Chances
from sim.engine.game import Attack, Odds
from sim.engine.scenario import Fielded
from sim.errors import InputError
from sim.games.memoir44.hexes import FARTHEST
from sim.games.memoir44.scenario import Spec, Terrain, Unit
from sim.games.memoir44.terms import DIE, Face
from sim.games.memoir44.terrain import Site
from sim.words import counted, listed, spoken

CORNERED, FROM = "cornered", "from_"


def conditions(spec: Spec) -> dict[str, str]:
    targets = {name: f"The target's hex has {spoken(name)}" for name in spec.terrain}
    attackers = {FROM + name: f"The attacker's hex has {spoken(name)}" for name in spec.terrain if _hinders(spec, name)}
    return targets | attackers | {CORNERED: "The target cannot retreat, so flags kill; otherwise they cost nothing"}


def _hinders(spec: Spec, name: str) -> bool:
    """Whether a terrain changes the dice of a unit that attacks from it."""
    terrain = spec.terrain[name]
    return bool(terrain.hill) or not terrain.battle or terrain.penalty != Terrain().penalty


def odds(spec: Spec, attack: Attack) -> Odds:
    gap = 1 if attack.range is None else attack.range
    if gap != int(gap) or not 1 <= gap <= FARTHEST:
        raise InputError(f"--range: found {gap:g}, but it must be a whole number of hexes from 1 to {FARTHEST}")
    target, figures = spec.units[attack.target.type], spec.figures_at_start(attack.target)
    here, there = (_site(spec, attack.conditions, prefix) for prefix in (FROM, ""))
    damage, workings = exact.certainly(0), []
    for attacker in attack.attackers:
        dice, working = _dice(spec.units[attacker.type], int(gap), here, there)
        damage = exact.add(damage, _damage(dice, target, CORNERED in attack.conditions, there.ignores_flag("either")))
        workings.append(f"{attacker.id}: {working}")
    workings.append(_faces(attack.target, target, CORNERED in attack.conditions, there.ignores_flag("either")))
    damage = exact.trimmed(damage)
    return Odds(damage, exact.capped(damage, figures), figures, int(gap), attack.conditions, tuple(workings))


def _site(spec: Spec, asked: frozenset[str], prefix: str) -> Site:
    """The target owns whatever it stands in. A bridge replaces the ground under it."""
    layers = {prefix + name: terrain for name, terrain in spec.terrain.items() if prefix + name in asked}
    if len(grounds := [name for name, terrain in layers.items() if terrain.layer == "ground"]) > 1:
        raise InputError(f"--with: found {listed(grounds)}, but a hex has one ground")
    is_bridged = any(terrain.layer == "bridge" for terrain in layers.values())
    lasting = (terrain for terrain in layers.values() if not (is_bridged and terrain.layer == "ground"))
    return Site(tuple(terrain.model_copy(update={"protects": "both"}) for terrain in lasting))


def _dice(unit: Unit, gap: int, here: Site, there: Site) -> tuple[int, str]:
    if gap > len(unit.dice) or not unit.dice[gap - 1]:
        return 0, "out of range"
    if not here.all("battle"):
        return 0, "cannot battle from there"
    penalty, cover = here.penalty(unit.arm), there.cover("either", unit.arm, from_hill=here.hill is not None)
    dice = max(unit.dice[gap - 1] - penalty - cover, 0)
    less = [f", less {lost} for {cause}" for lost, cause in ((penalty, "its own hex"), (cover, "cover")) if lost]
    result = "no battle" if not dice else "1 die" if dice == 1 else f"{dice} dice"
    return dice, f"{result} ({unit.dice[gap - 1]} at range {gap}{''.join(less)})"


def _damage(dice: int, target: Unit, is_cornered: bool, ignores_flag: bool) -> Chances:
    """Figures lost to one roll, if the target had no end of them."""
    hit = sum(face.name.lower() in target.hit_by for face in DIE) / len(DIE)
    flag = DIE.count(Face.FLAG) / len(DIE) * is_cornered
    chances = exact.repeat(np.array([1 - hit - flag, hit + flag]).clip(min=0), dice)
    if is_cornered and ignores_flag:  # every roll with a flag in it costs one figure less
        flagless = exact.repeat(np.array([1 - hit - flag, hit]).clip(min=0), dice)
        chances = flagless + np.append((chances - flagless)[1:].clip(min=0), 0)
    return chances


def _faces(fielded: Fielded, target: Unit, is_cornered: bool, ignores_flag: bool) -> str:
    faces = counted(sum(face.name.lower() in target.hit_by for face in DIE), "face")
    flags = "each flag kills" + " after the first" * ignores_flag if is_cornered else "flags cost it nothing"
    return f"{fielded.id} is hit by {listed(target.hit_by, 'or') or 'nothing'} ({faces} of {len(DIE)}), and {flags}"
