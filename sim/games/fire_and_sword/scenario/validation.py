"""Checks of a scenario as a whole, once each of its values is valid by itself."""

from collections.abc import Collection, Iterator, Sequence

from sim.engine.scenario import Fielded
from sim.errors import KeyPath, Problem, hint, shown
from sim.games.fire_and_sword.scenario.deployment import Deployment, deployment, hand_placed, impassable_areas
from sim.games.fire_and_sword.scenario.position import position_problems
from sim.games.fire_and_sword.scenario.schema import MAX_OFFICERS, SIDEARM, Spec, Speed, Unit
from sim.games.fire_and_sword.scenario.troops import Armies, Troop, armies_of, officers_among, officers_of
from sim.games.fire_and_sword.scenario.warnings import find_warnings
from sim.tabletop.validation import fits_on_table, validate_areas, validate_placements, validate_zone

_NEED_A_WEAPON = "caracole", "countermarch", "overhead", "saddle_shot", "salvo"


def review(spec: Spec) -> Iterator[Problem]:
    """The later checks run only if every name is known, and the warnings only if there is no error."""
    problems = [*_piece_problems(spec), *_table_problems(spec)]
    if names := [*validate_areas(spec.table, spec.terrain), *_name_problems(spec)]:
        yield from (*problems, *names)
        return
    for name, unit in spec.units.items():
        problems += _unit_problems(spec, ("units", name), unit)
    deployments = deployment(spec)
    problems += _army_problems(spec, armies_of(spec), deployments)
    yield from problems or find_warnings(spec, [found.blocks for found in deployments if found])


def can_be_fielded(spec: Spec, armies: Armies, deployments: Sequence[Deployment | None]) -> bool:
    """The part of `review` that depends on the sides, for a scenario that has passed it with other sides."""
    return not (any(_table_problems(spec)) or any(_army_problems(spec, armies, deployments)))


def _army_problems(spec: Spec, armies: Armies, deployments: Sequence[Deployment | None]) -> Iterator[Problem]:
    yield from position_problems(spec)
    placed = [troop.fielded for troops in armies for troop in troops if troop.fielded.placed]
    for fielded in placed:
        yield from _placed_problems(spec, fielded)
    blocks = [hand_placed(spec, troops) for troops in armies]
    footprints = {spec.path_of(unit): blocks[unit.side][unit.id] for unit in placed}
    yield from validate_placements(spec.table, footprints, impassable_areas(spec.table, spec.terrain))
    for side, found in enumerate(deployments):
        yield from _side_problems(spec, side, armies[side], found is not None)


def _unknown(path: KeyPath, name: str | None, noun: str, known: Collection[str]) -> Iterator[Problem]:
    if name is not None and name not in known:
        advice = hint(name, known) if known else f"define it under [{noun.split()[-1]}s]"
        yield Problem(path, f"there is no {noun} called {shown(name)}; {advice}")


def _name_problems(spec: Spec) -> Iterator[Problem]:
    for_melee = [name for name, weapon in spec.weapons.items() if weapon.is_for_melee]
    missiles = [name for name in spec.weapons if name not in for_melee]
    if SIDEARM not in for_melee:
        yield Problem(("weapons", SIDEARM), 'every scenario needs it, with kind = "blade"')
    for name, unit in spec.units.items():
        yield from _unknown(("units", name, "speed"), unit.speed, "speed", spec.speeds)
        yield from _unknown(("units", name, "rides"), unit.rides, "speed", spec.speeds)
        yield from _unknown(("units", name, "weapon"), unit.weapon, "missile weapon", missiles)
        yield from _unknown(("units", name, "melee_weapon"), unit.melee_weapon, "melee weapon", for_melee)
        yield from _unknown(("units", name, "obstacles"), unit.obstacles, "obstacle", spec.obstacles)


def _piece_problems(spec: Spec) -> Iterator[Problem]:
    for name, weapon in spec.weapons.items():
        path = "weapons", name, "ranges"
        if weapon.is_for_melee and weapon.ranges:
            yield Problem(path, f"a {weapon.kind} has no range; leave this out, or give it another kind")
        elif not weapon.is_for_melee and (not weapon.ranges or weapon.ranges != sorted(set(weapon.ranges))):
            yield Problem(path, f"found {shown(weapon.ranges)}, but it needs one to three, rising: [10, 20, 40]")
    for name, speed in spec.speeds.items():
        unused = ("towed", "limbering") if speed.arm != "gun" else ("extra", "march")
        for key in (*unused, *("extra",) * (speed.arm == "wagon")):
            if getattr(speed, key) != Speed.model_fields[key].default:
                yield Problem(("speeds", name, key), f"has no effect with arm = {shown(speed.arm)}; leave it out")


def _table_problems(spec: Spec) -> Iterator[Problem]:
    table, size = spec.table, f"{spec.table.width:g} by {spec.table.depth:g}"
    for name, objective in spec.objectives.items():
        if objective.position[0] > table.width or objective.position[1] > table.depth:
            yield Problem(("objectives", name, "position"), f"is off the table, which is {size}")
    yield from validate_zone(table, ("rules", "deployment_depth"), spec.rules.deployment_depth)
    for name, side in spec.sides.items():
        if side.zone and not fits_on_table(table, table.block(side.zone.position, 0, side.zone.size)):
            yield Problem(("sides", name, "zone"), f"is not wholly on the table, which is {size}")


def _unit_problems(spec: Spec, path: KeyPath, unit: Unit) -> Iterator[Problem]:
    arm, seat = spec.arm_of(unit), spec.arm_of(unit, mounted=True)
    if unit.rides and (arm != "foot" or seat not in ("horse", "wagon")):
        yield Problem((*path, "rides"), "only foot can ride, and only at a speed whose arm is horse or wagon")
    if unit.weapon and not unit.shots:
        yield Problem((*path, "shots"), "a unit with a weapon needs at least 1; to disarm it, set ammunition = 0")
    elif not unit.weapon and (unit.shots or unit.ammunition):
        yield Problem((*path, "weapon"), "is missing, but the unit has shots or ammunition")
    if unit.weapon and "ammunition" not in unit.model_fields_set:
        yield Problem((*path, "ammunition"), "is missing, so the unit would never fire; built-in foot carry 6, horse 3")
    for ability in unit.abilities:
        if ability in _NEED_A_WEAPON and not unit.weapon:
            yield Problem((*path, "abilities"), f"{shown(ability)} has no effect on a unit with no weapon")
        elif ability in ("caracole", "saddle_shot") and "horse" not in (arm, seat):
            yield Problem((*path, "abilities"), f"{shown(ability)} has no effect on a unit with no horses")
    if unit.order_points and not unit.rank:
        yield Problem((*path, "order_points"), "only an officer has them; give the unit a rank")
    if unit.rank and (unit.rides or unit.obstacles or arm == "gun"):
        yield Problem((*path, "rank"), "an officer takes no orders, so cannot be a gun, mount or set obstacles")


def _placed_problems(spec: Spec, fielded: Fielded) -> Iterator[Problem]:
    path, unit, placed = spec.path_of(fielded), spec.units[fielded.type], spec.as_placed(fielded)
    limits = {"models_left": unit.models, "frontage": spec.bases_at_start(fielded), "ammunition": unit.ammunition}
    for key, most in limits.items():
        if (getattr(placed, key) or 0) > most:
            yield Problem((*path, key), f"found {getattr(placed, key)}, but for this unit it must be at most {most}")
    if placed.mounted and not (unit.rides or spec.speeds[unit.speed].towed):
        yield Problem((*path, "mounted"), "only a gun with a team, or foot that ride, can start so; leave it out")
    if placed.order != "none" and (unit.rank or placed.state == "fleeing"):
        yield Problem((*path, "order"), "officers and fleeing units have no orders; leave it out")
    officers = [officer.id for officer in officers_of(spec, fielded.side)] if placed.commander else []
    if placed.commander and unit.rank:
        yield Problem((*path, "commander"), "an officer is in no regiment; leave it out")
    elif placed.commander and not officers:
        yield Problem((*path, "commander"), "the side has no officer; leave it out, or add one to the army")
    else:
        yield from _unknown((*path, "commander"), placed.commander, "officer of this side", officers)


def _side_problems(spec: Spec, index: int, troops: list[Troop], fits: bool) -> Iterator[Problem]:
    name = spec.side_names[index]
    side, path, officers = spec.sides[name], ("sides", name), officers_among(troops)
    units = {troop.fielded.type: troop.unit for troop in troops}
    if not fits:
        yield Problem((*path, "army"), "there is no room to deploy it; field less, or enlarge the table or the zone")
    if not any(troop.fights for troop in troops):
        yield Problem((*path, "army"), "a side needs at least one unit that is neither an officer nor a wagon")
    if len(officers) > MAX_OFFICERS:
        yield Problem(path, f"has {len(officers)} officers, but the limit is {MAX_OFFICERS}")
    if sum(officer.unit.rank == "general" for officer in officers) > 1:
        yield Problem(path, "has more than one general; make the others colonels or commanders")
    if officers and side.order_points is not None:
        yield Problem(
            (*path, "order_points"), f"has no effect beside officers; set units.{officers[0].fielded.type}.order_points"
        )
    if side.surprised and spec.rules.start_turn > 1:
        yield Problem((*path, "surprised"), "has no effect on a battle that starts after turn 1; leave it out")
    if any(unit.points is not None for unit in units.values()):
        for kind in (kind for kind, unit in units.items() if unit.points is None):
            yield Problem(("units", kind, "points"), "is missing, and victory goes by the share of points lost")
