"""Checks on a whole scenario. They work out every roll that a battle can need, so that none can fail later."""

import functools
import itertools
import math
import operator
from collections.abc import Iterator

from sim.combat.armies import given_conditions
from sim.combat.keywords import AURA, KeywordError, parse
from sim.combat.matchups import Situation
from sim.combat.name_checks import name_problems, names_read, undeclared_conditions, unknown_names
from sim.combat.procedure import RuleError, TooLargeError
from sim.combat.schema import Unit, Weapon
from sim.combat.validation import as_problem, structure_errors
from sim.combat.volley_grid import TOO_LARGE, VolleyGrid
from sim.combat.volleys import volley_in
from sim.dice.tables import MAX_BYTES
from sim.errors import KeyPath, Problem, brief, dotted, hint, shown
from sim.games.custom_table.enums import MAX_AURAS, MAX_OBJECTIVES, MAX_SCORE, MAX_UNITS, MELEE
from sim.games.custom_table.scenario.attacks import attacks_between, matchup_in
from sim.games.custom_table.scenario.deployment import square, starting_places
from sim.games.custom_table.scenario.forces import Forces, Troop, most_points, under_auras
from sim.games.custom_table.scenario.layouts import NoRoomError, layouts_of
from sim.games.custom_table.scenario.position import mover_problems, position_problems
from sim.games.custom_table.scenario.profile_tables import profile_words
from sim.games.custom_table.scenario.profiles import Profile
from sim.games.custom_table.scenario.schema import DIAMETER, OBJECTIVES, ROLL, Spec
from sim.games.custom_table.scenario.warnings import find_warnings
from sim.shapes import Point
from sim.tabletop.blocks import EPSILON
from sim.tabletop.scenario import MAX_AREAS, MAX_LENGTH, MIN_LENGTH
from sim.tabletop.validation import fits_on_table, validate_areas, validate_zone

_STATES = ("shaken", "fatigued")
_FIXED = (Unit.model_fields.keys() | Weapon.model_fields.keys() | {DIAMETER, AURA, *_STATES}) - {"move"}
"""The values that no aura can change."""
_MORE_NAMES = {
    "difficult": ("move",),
    "result": ("wounds", "charged"),
    "on_fail": (*Spec.morale_names, "flee", "shaken"),
}
_BY_MODELS_LEFT = {
    ("melee", "result"),
    ("objectives", "control"),
    *(("morale", key) for key in ("at_least", "at_most", "on_fail")),
}


def review(spec: Spec) -> list[Problem]:
    """Each stage runs only on values that the earlier ones have passed."""
    errors = [*structure_errors(spec), *_unit_errors(spec), *_table_errors(spec), *_rule_errors(spec)]
    problems = [*name_problems(spec), *undeclared_conditions(spec, given_conditions(spec.sides)), *errors]
    if errors:
        return problems
    forces, grids = Forces(spec), set[VolleyGrid]()
    if errors := [*_army_errors(forces), *position_problems(spec), *_mover_errors(forces)]:
        return problems + errors
    # An unknown name has no value either, and once is enough to say so.
    said = {problem.path for problem in problems if not problem.warning}
    fielded = {troop.fielded.type for troop in forces.troops}
    spare = [forces.profile(name) for name in spec.units if name not in fielded]
    problems += [problem for cause, problem in _roll_errors(forces, grids, spare) if cause.path not in said]
    if all(problem.warning for problem in problems):
        problems += [*_placed_unit_errors(forces), *_zone_errors(forces)]
    if all(problem.warning for problem in problems):
        problems += find_warnings(forces, grids)
    return list(dict.fromkeys(problems))


def sides_are_sound(spec: Spec) -> bool:
    """For a scenario that has passed `review` with other sides: the part that reads them, but not their armies."""
    has_placed_units = any(side.units for side in spec.sides.values())
    return not (
        any(undeclared_conditions(spec, given_conditions(spec.sides)))
        or (has_placed_units and structure_errors(spec))
        or any(position_problems(spec))
    )


def armies_are_sound(forces: Forces) -> bool:
    """The part that reads the armies. Room to deploy, and their rolls, are checked as their match is built."""
    return not (any(_army_errors(forces)) or any(_mover_errors(forces)) or _placed_unit_errors(forces))


def _unit_errors(spec: Spec) -> Iterator[Problem]:
    for name, unit in spec.units.items():
        own, path = unit.__pydantic_extra__, ("units", name)
        diameter = own.get(DIAMETER, MIN_LENGTH)
        if type(diameter) not in (int, float) or not MIN_LENGTH <= diameter <= MAX_LENGTH:
            message = f"found {brief(diameter)}, but it must be a number from {MIN_LENGTH} to {MAX_LENGTH}"
            yield Problem((*path, DIAMETER), message)
        for key in filter(own.get, _STATES):
            yield Problem((*path, key), f"{shown(key)} is a state that the battle sets; choose another name")
        try:
            for keyword in parse(own.get(AURA) or ""):
                if keyword.key in _FIXED:
                    yield Problem(
                        (*path, AURA), f"an aura cannot change {keyword.key}; give a keyword that a rule reads"
                    )
        except KeywordError as error:
            yield Problem((*path, AURA), f"{error}. An aura holds only keywords: its reach is rules.aura_range")


def _table_errors(spec: Spec) -> Iterator[Problem]:
    table = spec.table
    errors = [
        *validate_areas(table, spec.terrain),
        *validate_zone(table, ("table", "zone_depth"), table.deployment_depth),
    ]
    if OBJECTIVES in spec.terrain:
        errors.append(Problem(("terrain", OBJECTIVES), "table.random has its own use for this name; choose another"))
    for name in table.random.keys() - {OBJECTIVES, *spec.terrain}:
        message = f"there is no terrain {shown(name)}; {hint(name, [*spec.terrain, OBJECTIVES])}"
        errors.append(Problem(("table", "random", name), message))
    areas = len(table.areas) + sum(count for name, count in table.random.items() if name != OBJECTIVES)
    for things, count, most in (("areas", areas, MAX_AREAS), (OBJECTIVES, table.objective_count, MAX_OBJECTIVES)):
        if count > most:
            errors.append(Problem(("table", "random"), f"this makes {count} {things} in all, but the limit is {most}"))
    for name, objective in table.objectives.items():
        if objective.position[0] > table.width or objective.position[1] > table.depth:
            message = f"{shown(objective.position)} is off the table, which is {table.width:g} by {table.depth:g}"
            errors.append(Problem(("table", OBJECTIVES, name, "position"), message))
    yield from errors
    try:
        if not errors:
            layouts_of(spec)
    except NoRoomError as error:
        message = "there is no room for so many between the deployment zones; use fewer, or a larger table"
        yield Problem(("table", "random", str(error)), message)


def _rule_errors(spec: Spec) -> Iterator[Problem]:
    rules = spec.rules
    if rules.first != ROLL and rules.first not in spec.sides:
        yield Problem(("rules", "first"), f"found {brief(rules.first)}; {hint(rules.first, [ROLL, *spec.sides])}")
    if most_points(spec) > MAX_SCORE:
        message = f"a side could score {most_points(spec):,}, but the limit is {MAX_SCORE}; use fewer rounds"
        yield Problem(("rules", OBJECTIVES, "score"), message)
    for path, formula in rules.table_formulas.items():
        if path[1:] not in (("morale", "at_least"), ("morale", "at_most")):  # those are checked with the dice
            owners = ("unit", "weapon") if path[-1] in ("shoot", "needs_sight") else ("unit",)
            for message in unknown_names(formula.names, owners, _MORE_NAMES.get(str(path[-1]), ())):
                yield Problem(path, message)
        for key in _STATES:
            if f"unit.{key}" in formula.names:
                yield Problem(path, f"{shown(key)} has a value only in an attack, as attacker.{key}")
        if "unit.models_left" in formula.names and path[1:] not in _BY_MODELS_LEFT:
            yield Problem(path, "is worked out before the battle, so it cannot read unit.models_left; use unit.models")
    if "target.fatigued" in names_read(spec):
        yield Problem(("rules", "attack"), 'only the attacker is "fatigued"; read attacker.fatigued')


def _army_errors(forces: Forces) -> Iterator[Problem]:
    for side, name in enumerate(forces.spec.sides):
        if (count := len(forces.armies[side])) > MAX_UNITS:
            yield Problem(("sides", name), f"has {count} units, but the limit is {MAX_UNITS}")
        if (count := len(forces.auras(side))) > MAX_AURAS:
            yield Problem(("sides", name), f"its auras give {count} different keywords, but the limit is {MAX_AURAS}")
        if forces.spec.rules.at_limit == "losses" and not forces.army_points(side):
            yield Problem(("sides", name), 'is worth 0 points, so at_limit = "losses" has no share to compare')


def _mover_errors(forces: Forces) -> Iterator[Problem]:
    return mover_problems(forces.spec, [troop.fielded for troop in forces.troops if not troop.is_reserve])


def _roll_errors(forces: Forces, grids: set[VolleyGrid], spare: list[Profile]) -> Iterator[tuple[RuleError, Problem]]:
    """Fills in `grids`. The `spare` units, those not fielded, get one try each, against a fielded one and from it."""
    spec, partner = forces.spec, forces.troops[0].profile
    in_battle = [
        each.whole for side in range(2) for kind in forces.kinds[side] for each in under_auras(kind, forces.auras(side))
    ]
    for profile in dict.fromkeys([*in_battle, *spare]):
        try:
            profile_words(profile, forces.most_wounds)
            _ = profile.scout, profile.is_reserve
        except RuleError as error:
            yield error, as_problem(error, spec, profile.name, None)

    tries = [pair for profile in spare for pair in ((profile, partner), (partner, profile))]
    for check, pairs in ((attacks_between, forces.pairings()), (_try_each_weapon, tries)):
        for attacker, target in pairs:
            try:
                if attacks := check(attacker, target):
                    grids.update(attacks.grids)
            except RuleError as error:
                is_own = bool(error.missing and error.missing.startswith("unit."))
                yield error, as_problem(error, spec, attacker.name, None if is_own else target.name)
                if isinstance(error, TooLargeError):
                    return
    if sum(map(operator.attrgetter("most_bytes"), grids)) > MAX_BYTES:
        yield RuleError((), TOO_LARGE), Problem(("sides",), TOO_LARGE)


@functools.lru_cache(maxsize=16_384)
def _try_each_weapon(attacker: Profile, target: Profile) -> None:
    for weapon_set in range(1 + len(attacker.rulebook.weapon_sets)):
        matchup = matchup_in(attacker, target, weapon_set, frozenset())
        for weapon in matchup.weapons:
            distance = 0 if weapon_set == MELEE else max(min(weapon.far, attacker.rulebook.longest_range), weapon.near)
            volley_in(matchup, Situation(distance, False, matchup.attackers, matchup.targets))


def _placed_unit_errors(forces: Forces) -> list[Problem]:
    spec, errors = forces.spec, []
    placed = [(troop, troop.position) for troop in forces.troops if troop.position]

    def path(troop: Troop) -> KeyPath:
        return *spec.path_of(troop.fielded), "position"

    for troop, position in placed:
        block, unit = (
            square(position, troop.profile.radius),
            f"the unit, which is {2 * troop.profile.radius:.3g} across,",
        )
        if not fits_on_table(spec.table, block):
            errors.append(
                Problem(
                    path(troop),
                    f"{unit} is not wholly on the table, which is {spec.table.width:g} by {spec.table.depth:g}",
                )
            )
        if name := next(_impassable_under(spec, position, troop.profile.radius), None):
            message = f"{unit} stands in {shown(name)}, which it cannot enter; move it clear"
            if name not in spec.table.areas:
                message = f"{unit} stands where table.random can put {shown(name)}; move it into a deployment zone"
            errors.append(Problem(path(troop), message))
    for (one, here), (other, there) in itertools.combinations(placed, 2):
        gap, name = (
            math.dist(here, there) - one.profile.radius - other.profile.radius,
            dotted(spec.path_of(one.fielded)),
        )
        if gap < -EPSILON:
            errors.append(Problem(path(other), f"the unit overlaps {name} by {-gap:.3g}; move one of them"))
        elif one.side != other.side and spec.rules.melee.after != "locked" and gap < spec.rules.spacing - EPSILON:
            message = f"the unit is {gap:.3g} from {name}, but enemies keep {spec.rules.spacing:g} apart"
            errors.append(Problem(path(other), message))
    return errors


def _zone_errors(forces: Forces) -> Iterator[Problem]:
    for side, name in enumerate(forces.spec.sides):
        if starting_places(forces, side) is None:
            message = "its units do not fit in its deployment zone; raise table.zone_depth or table.width"
            yield Problem(("sides", name), f"{message}, or lower rules.model_size")


def _impassable_under(spec: Spec, centre: Point, radius: float) -> Iterator[str]:
    """The names of the impassable areas that a disc overlaps, in any layout."""
    for table in layouts_of(spec):
        for name, block in table.impassable_areas(spec.terrain).items():
            x, y, own_radius = centre[0] - block.x, centre[1] - block.y, table.areas[name].radius
            aside = max(abs(x * block.dy - y * block.dx) - block.half_width, 0)
            ahead = max(abs(x * block.dx + y * block.dy) - block.half_depth, 0)
            if (math.hypot(x, y) - own_radius if own_radius else math.hypot(aside, ahead)) < radius - EPSILON:
                yield name
