"""Warnings about a scenario that can be played, but probably not as its author meant."""

from collections.abc import Iterator, Mapping, Sequence

from sim.engine.no_effect_warnings import idle_deployment, idle_keys
from sim.engine.scenario import Fielded
from sim.errors import KeyPath, Problem
from sim.games.fire_and_sword.rules.constants import MORTAR_MINIMUM, SMALL_SHIFT
from sim.games.fire_and_sword.scenario.schema import Spec, Unit
from sim.tabletop.blocks import Block
from sim.tabletop.reachability import Mover, OpenGround, validate_contact
from sim.words import listed


def find_warnings(spec: Spec, deployments: Sequence[Mapping[str, Block]]) -> Iterator[Problem]:
    armies = [[unit for unit in spec.fielded() if unit.side == side] for side in range(2)]
    for name in dict.fromkeys(unit.type for army in armies for unit in army):
        yield from _unit_warnings(spec, ("units", name), spec.units[name])
    yield from _unused_settings(spec, armies)
    movers = [{unit.id: _mover(spec, unit, deployments[unit.side][unit.id]) for unit in army} for army in armies]
    if spec.objectives:
        holders = [
            [movers[unit.side][unit.id] for unit in army if spec.fights(spec.units[unit.type])] for army in armies
        ]
        yield from _objective_warnings(spec, holders)
    else:
        yield from validate_contact(*(list(each.values()) for each in movers))


def _unit_warnings(spec: Spec, path: KeyPath, unit: Unit) -> Iterator[Problem]:
    arms, weapon = {spec.arm_of(unit), spec.arm_of(unit, mounted=True)}, spec.weapons.get(unit.weapon or "")
    if spec.fights(unit) and not weapon and ("gun" in arms or not unit.melee):
        reason = "a gun cannot charge" if "gun" in arms else "melee is 0"
        yield Problem(path, f"can never attack: it has no weapon, and {reason}", warning=True)
    if weapon and weapon.kind == "mortar" and weapon.ranges[-1] < MORTAR_MINIMUM:
        message = f"can never fire: a mortar's least range is {MORTAR_MINIMUM:g}, and it reaches {weapon.ranges[-1]:g}"
        yield Problem((*path, "weapon"), message, warning=True)
    if "horse" not in arms and unit.impetus:
        yield from idle_keys(path, unit, ["impetus"], "the unit has no horses")
    for ability in unit.abilities:
        if ability == "salvo" and unit.ammunition in range(1, spec.rules.salvo_rounds):
            message = f"a salvo uses {spec.rules.salvo_rounds} rounds, and the unit carries {unit.ammunition}"
            yield Problem((*path, "abilities"), f'"salvo" has no effect, since {message}', warning=True)
        elif ability in ("caracole", "countermarch") and unit.models == 1:
            yield Problem((*path, "abilities"), f'"{ability}" has no effect, since it needs two ranks', warning=True)


def _unused_settings(spec: Spec, armies: Sequence[Sequence[Fielded]]) -> Iterator[Problem]:
    abilities = [{ability for unit in army for ability in spec.units[unit.type].abilities} for army in armies]
    for (name, side), known in zip(spec.sides.items(), abilities, strict=True):
        path, drill = ("sides", name, "tactics"), side.tactics.drill
        if not known & {"salvo", "countermarch"}:
            yield from idle_keys(path, side.tactics, ["drill"], "no unit of the side has salvo or countermarch")
        elif drill in ("salvo", "countermarch") and drill not in known:
            yield Problem((*path, "drill"), f"no unit of the side has {drill}, so none can fire so", warning=True)
        if not any(side.army.values()):
            yield from idle_deployment(name, side)
        if "caracole" not in known:
            yield from idle_keys(path, side.tactics, ["caracole"], "no unit of the side has caracole")
    if not any("salvo" in known for known in abilities):
        yield from idle_keys(("rules",), spec.rules, ["salvo_ranks", "salvo_rounds"], "no unit has salvo")
    if not any("saddle_shot" in known for known in abilities):
        yield from idle_keys(("rules",), spec.rules, ["saddle_shot"], "no unit has saddle_shot")
    if all(side.zone or not any(side.army.values()) for side in spec.sides.values()):
        yield from idle_keys(("rules",), spec.rules, ["deployment_depth"], "no army deploys along its own edge")
    for name in dict.fromkeys(area.type for area in spec.table.areas.values()):
        if spec.terrain[name].impassable:
            yield from idle_keys(("terrain", name), spec.terrain[name], ["cover"], "no unit can enter it")


def _mover(spec: Spec, fielded: Fielded, block: Block) -> Mover:
    unit, rules = spec.units[fielded.type], spec.rules
    speeds = (spec.speeds[name] for name in (unit.speed, unit.rides) if name)
    pace = max(max(speed.move + max(speed.extra, speed.march), speed.towed, SMALL_SHIFT) for speed in speeds)
    longest = spec.bases_at_start(fielded) * rules.base_size  # it may re-form into one rank or one file
    reach = spec.weapons[unit.weapon].ranges[-1] if unit.weapon else 0.0
    return Mover(block, pace * (rules.turns - rules.start_turn + 1) + longest, reach)


def _objective_warnings(spec: Spec, holders: Sequence[Sequence[Mover]]) -> Iterator[Problem]:
    closed = [area for area in spec.table.areas.values() if spec.terrain[area.type].impassable]
    ground = OpenGround(spec.table, closed, spec.rules.base_size) if closed else None
    for name, objective in spec.objectives.items():
        path, centre = ("objectives", name), spec.table.centred(objective.position)
        if ground:
            parts = ground.parts_near(centre, objective.radius)
            linked = (any(parts & ground.parts_near(unit.at[:2], 0) for unit in army) for army in holders)
            if cut_off := [side for side, is_linked in zip(spec.side_names, linked, strict=True) if not is_linked]:
                yield Problem(path, f"impassable terrain keeps {listed(cut_off)} from ever holding it", warning=True)
        if min(unit.shortfall(centre) for army in holders for unit in army) > objective.radius:
            message = "no unit can reach it by the last turn; move it nearer, or raise rules.turns"
            yield Problem(path, message, warning=True)
