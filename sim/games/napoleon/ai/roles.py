"""Where each kind of unit wants to stand when its player sets up the army. It imports no Numba."""

from collections.abc import Mapping

from sim.engine.identity_cache import by_identity
from sim.games.napoleon.scenario.schema import Terrain, Unit
from sim.tabletop.set_ups import Role, likes

BATTERY = 2  # guns
_SIGHT = 30.0  # how far ahead terrain matters


@by_identity
def role_of(unit: Unit, terrain: Mapping[str, Terrain], faces_battery: bool) -> Role:
    """Guns and infantry mix in the front line. Cavalry is on its wings, or behind it if the enemy has a battery."""
    obstacles = likes(terrain, lambda kind: -10.0 * kind.impassable)
    cover = likes(terrain, lambda kind: 4.0 * (kind.cover and not unit.always_in_cover))
    if unit.guard:
        return Role(back=1.0, priority=0.3, on=cover)
    if unit.arm == "infantry":
        return Role(wing=0.2, scatter=0.6, on=cover, ahead=obstacles, reach=_SIGHT)
    if unit.arm == "artillery":
        blinds = likes(terrain, lambda kind: -20.0 * kind.blocks_sight)
        return Role(wing=0.0, scatter=0.25, priority=2.0, on=cover, ahead=blinds, reach=_SIGHT)
    if unit.arm == "cavalry":
        screens = likes(terrain, lambda kind: 4.0 * kind.blocks_sight - 10.0 * kind.impassable)
        if not faces_battery:
            return Role(wing=0.5, scatter=0.5, priority=0.5, ahead=screens, reach=_SIGHT)
        return Role(wing=0.5, scatter=0.5, back=0.55, ahead=screens, reach=_SIGHT)
    return Role(back=1.0)
