"""For `sim odds`: the range, cover and line of fire of units placed by hand, as the rules find them at the start."""

from sim.engine.game import Attack
from sim.engine.scenario import Fielded
from sim.engine.state import NOBODY, START
from sim.games.napoleon.rules.line_of_sight import blocker_between, is_open_to_fire
from sim.games.napoleon.rules.odds import COVER
from sim.games.napoleon.scenario.build_state import prepare
from sim.games.napoleon.scenario.schema import Spec
from sim.games.napoleon.turn import set_up
from sim.tabletop.geometry import block_of, gap, in_arc
from sim.tabletop.shots import Shot, is_measured


def shots(spec: Spec, attack: Attack) -> list[Shot]:
    match, fielded = prepare(spec), list(spec.fielded())
    battle = match.states()[START]
    battle.sides[0].set_ups_at = battle.sides[1].set_ups_at = NOBODY  # the first, which `sim check` draws
    set_up(battle, match.tables())
    target = battle.units[fielded.index(attack.target)]
    conditions = frozenset({COVER} if target.has_cover else ())

    def shot(attacker: Fielded) -> Shot:
        if not is_measured(attack, attacker):
            return Shot(None, conditions)
        unit, hindrance = battle.units[fielded.index(attacker)], ""
        if unit.combats or target.combats:
            hindrance = "it or the target is in close combat"
        elif not in_arc(block_of(unit.at), block_of(target.at)):
            hindrance = "the target is not in its front arc"
        elif not is_open_to_fire(battle, unit, target):
            hindrance = "terrain hides the target"
        elif (blocker := blocker_between(battle, unit, target)) != NOBODY:
            hindrance = f"{fielded[blocker].id} is in the way"
        return Shot(round(gap(block_of(unit.at), block_of(target.at)), 4), conditions, hindrance)

    return list(map(shot, attack.attackers))
