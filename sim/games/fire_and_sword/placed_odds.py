"""What units placed by hand bring to `sim odds`: range, arc, sight and cover, as the battle's rules find them."""

from sim.engine.game import Attack
from sim.engine.scenario import Fielded
from sim.engine.state import NOBODY, START
from sim.games.fire_and_sword.enums import FireMode, Modifier, Step
from sim.games.fire_and_sword.rules.arcs_and_targets import aim_at
from sim.games.fire_and_sword.rules.fire_modifiers import cover_of, volley_of
from sim.games.fire_and_sword.scenario.build_state import prepare
from sim.games.fire_and_sword.scenario.schema import Spec
from sim.tabletop.geometry import INF, block_of, gap, touch
from sim.tabletop.shots import Shot, is_measured
from sim.tabletop.terrain import areas_at

_FROM_THE_TABLE = Modifier.COVER, Modifier.WORKS, Modifier.POOR_VISIBILITY


def shots(spec: Spec, attack: Attack) -> list[Shot]:
    battle, fielded = prepare(spec).states()[START], list(spec.fielded())
    target = battle.units[fielded.index(attack.target)]
    x, y = target.at.x, target.at.y
    at_the_target = cover_of(battle, target, x, y)
    at_the_target |= Modifier.POOR_VISIBILITY * bool(areas_at(battle.terrain, battle.settings.smoke, x, y))

    def shot(attacker: Fielded) -> Shot:
        if not is_measured(attack, attacker):
            return Shot(None, _names(at_the_target))
        unit = battle.units[fielded.index(attacker)]
        ours, theirs = block_of(unit.at), block_of(target.at)
        if touch(ours, theirs):
            return Shot(0.0)
        if (aim := aim_at(battle, unit, target, INF)).target == NOBODY:
            return Shot(round(gap(ours, theirs), 4), _names(at_the_target), "the target is out of its arc or its sight")
        volley = volley_of(battle, unit, aim, FireMode.ONE_RANK, Step.STANDING_FIRE)
        return Shot(round(float(aim.range), 4), _names(volley.modifiers))

    return list(map(shot, attack.attackers))


def _names(modifiers: int) -> frozenset[str]:
    return frozenset(each.name.lower() for each in _FROM_THE_TABLE if modifiers & each)
