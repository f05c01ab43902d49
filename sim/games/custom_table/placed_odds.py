"""What the rules find as a battle starts on the first layout: where units stand, and their range, sight and cover."""

from sim.engine.game import Attack, Data
from sim.engine.scenario import Fielded
from sim.engine.state import START
from sim.games.custom_table.enums import Flag
from sim.games.custom_table.rules.auras import is_shielded
from sim.games.custom_table.rules.terrain import can_see, has_cover
from sim.games.custom_table.scenario.attacks import as_attacker
from sim.games.custom_table.scenario.build_state import prepare
from sim.games.custom_table.scenario.forces import Forces
from sim.games.custom_table.scenario.schema import Spec
from sim.games.custom_table.state import Battle, gap, is_standing
from sim.games.custom_table.turn import deploy
from sim.tabletop.shots import Shot, is_measured


def deployed(spec: Spec) -> Battle:
    """Before the scouts move. It runs as plain Python, so nothing is compiled."""
    match = prepare(spec)
    battle = match.states()[START]
    deploy(battle, match.tables())
    return battle


def shots(spec: Spec, attack: Attack) -> list[Shot]:
    battle, fielded = deployed(spec), list(spec.fielded())
    target = battle.units[fielded.index(attack.target)]

    def shot(attacker: Fielded) -> Shot:
        if not is_measured(attack, attacker):
            return Shot(None, frozenset({"cover"} if target.in_cover else ()))
        unit = battle.units[fielded.index(attacker)]
        if unit.engaged >> target.number & 1:
            return Shot(0.0, frozenset({"cover"} if target.in_cover else ()))
        holds = {"cover": has_cover(battle, target, unit), "unseen": not can_see(battle, unit, target)}
        hindrance = "it cannot see the target" if holds["unseen"] and _needs_sight(spec, attacker) else ""
        hindrance = "the target is shielded by a friend" if is_shielded(battle, target) else hindrance
        hindrance = "it or the target is in melee" if unit.engaged or target.engaged else hindrance
        return Shot(round(float(gap(unit, target)), 4), frozenset(filter(holds.__getitem__, holds)), hindrance)

    return list(map(shot, attack.attackers))


def _needs_sight(spec: Spec, attacker: Fielded) -> bool:
    """Whether it has no weapon that any action lets it fire at a target that it cannot see."""
    profile = Forces(spec).profile(attacker.type)
    weapon_sets = range(1, 1 + len(profile.rulebook.weapon_sets))
    return not any(as_attacker(profile, each, frozenset({Flag.UNSEEN})).weapons for each in weapon_sets)


def placed_sides(spec: Spec) -> dict[str, Data]:
    """A reserve gets no position, and so stays a reserve."""
    battle, sides = deployed(spec), {name: {"army": {}, "units": dict[str, Data]()} for name in spec.sides}
    for number, fielded in enumerate(spec.fielded()):
        unit = battle.units[number]
        keys: Data = fielded.placed.model_dump(exclude_defaults=True) if fielded.placed else {"type": fielded.type}
        if is_standing(battle, unit):
            keys.setdefault("position", [round(length, 7) for length in spec.table.position(unit.x, unit.y)])
        sides[spec.side_names[fielded.side]]["units"][fielded.id] = keys
    return dict(sides)
