"""Warnings for what is valid but does nothing."""

from collections.abc import Collection, Iterator, Sequence

from sim.combat.no_effect_warnings import keys_with_no_effect
from sim.combat.volley_grid import VolleyGrid
from sim.engine.no_effect_warnings import idle_keys
from sim.errors import Problem, shown
from sim.games.custom_table import profile_layout as at
from sim.games.custom_table.enums import Flag
from sim.games.custom_table.scenario.attacks import carried
from sim.games.custom_table.scenario.forces import Forces, first_scoring_round, under_auras
from sim.games.custom_table.scenario.profile_tables import can_fail_morale, profile_words
from sim.games.custom_table.scenario.profiles import Profile
from sim.games.custom_table.scenario.schema import ROLL, Spec
from sim.words import first_named

_MAX_NAMED = 20


def find_warnings(forces: Forces, grids: Collection[VolleyGrid]) -> Iterator[Problem]:
    """For a scenario that has no errors."""
    spec = forces.spec

    def can_fail(name: str) -> bool:
        return can_fail_morale(profile_words(forces.profile(name), forces.most_wounds))

    yield from (Problem(path, message, True) for path, message in keys_with_no_effect(spec, grids, can_fail))
    yield from _round_keys(spec)
    yield from _table_keys(spec)
    yield from _idle_actions(forces)
    yield from _idle_names(forces)
    types = list(dict.fromkeys(troop.fielded.type for troop in forces.troops))
    for name in types:
        if spec.units[name].points is None and len(forces.troops) > 2:
            yield Problem(("units", name), "has no points, so targets and losses are weighed by its wounds", True)
    if unarmed := [name for name in types if not carried(forces.profile(name))]:
        yield Problem(("units",), f"{first_named(unarmed, _MAX_NAMED)} cannot attack, having no weapon", True)
    weapons = (each for name in types for each in carried(forces.profile(name)).items())
    if unlimited := [name for name, weapon in weapons if weapon.range is None]:
        message = "a weapon with no range shoots at any distance; give a range, or 0 for melee, to"
        yield Problem(("units",), f"{message} {first_named(unlimited, _MAX_NAMED)}", True)
    yield from _idle_auras(forces)
    if spec.rules.reserve_round > spec.rules.turns and any(troop.is_reserve for troop in forces.troops):
        yield Problem(("rules", "reserve_round"), "is after the last round, so reserves never arrive", True)


def _round_keys(spec: Spec) -> Iterator[Problem]:
    rules, reason = spec.rules, ""
    if rules.activation == "bag":
        reason = 'rules.activation = "bag"'
        yield from idle_keys(("rules",), rules, ("first",), reason)
    elif rules.first != ROLL and rules.next_round != ROLL:
        reason = "nobody rolls for who starts a round"
    if reason:
        yield from idle_keys(("rules",), rules, ("initiative_die",), reason)
        for name, side in spec.sides.items():
            yield from idle_keys(("sides", name), side, ("initiative", "rerolls"), reason)
    if not rules.morale:
        yield from idle_keys(("rules", "melee"), rules.melee, ("loser_tests",), "there is no rules.morale")
    if rules.melee.after != "locked":
        for name, action in rules.actions.items():
            if action.falls_back:
                message = 'is never taken, since it falls back and rules.melee.after is not "locked"'
                yield Problem(("rules", "actions", name), message, True)


def _idle_actions(forces: Forces) -> Iterator[Problem]:
    """What no unit of the battle can ever do, though it has the means or the need."""
    spec = forces.spec
    profiles = [
        each.whole for side in range(2) for kind in forces.kinds[side] for each in under_auras(kind, forces.auras(side))
    ]
    end = at.ACTIONS + at.ACTION_WORDS * len(spec.rules.actions)
    actions = [profile_words(profile, forces.most_wounds)[at.ACTIONS : end] for profile in profiles]
    shoots, moves, charges = (
        any(words[key :: at.ACTION_WORDS].any() for words in actions)
        for key in (at.WEAPON_SET, at.MOVE_AT, at.CHARGE_AT)
    )
    is_ranged = {weapon.range != 0 for profile in profiles for weapon in carried(profile).values()}
    if True in is_ranged and not shoots:
        yield Problem(("rules", "actions"), "none lets a unit shoot, so weapons with a range are never used", True)
    if not (moves or charges):
        if not all(troop.position for troop in forces.troops):
            yield Problem(("units",), "no unit can leave its deployment zone; give them a move", True)
    elif False in is_ranged and not charges:
        yield Problem(("rules", "actions"), "none lets a unit charge, so no melee can begin", True)


def _idle_names(forces: Forces) -> Iterator[Problem]:
    """What the rules read but the battle never sets, and the reverse."""
    spec, rules, rulebook = forces.spec, forces.spec.rules, forces.rulebook
    used = {area.type for area in spec.table.areas.values()} | {key for key, n in spec.table.random.items() if n}
    if any(kind.cover for name, kind in spec.terrain.items() if name in used) and not rulebook.reads(Flag.COVER):
        yield Problem(("rules", "attack"), 'no step reads "cover", so the cover of the terrain has no effect', True)
    if rulebook.reads(Flag.UNSEEN) and Flag.UNSEEN not in rulebook.flags:
        yield Problem(("rules", "needs_sight"), 'is true of every weapon, so no attack is ever "unseen"', True)
    morale = rules.morale
    if morale and "melee" in morale.threshold.names and not rules.melee.loser_tests:
        yield Problem(
            ("rules", "morale"), '"melee" is always false here, since rules.melee.loser_tests is not set', True
        )
    settled = rules.scout.names | rules.reserve.names
    for profile in (*forces.kinds[0], *forces.kinds[1]):
        for keyword in profile.auras:
            if f"unit.{keyword.key}" in settled:
                message = f"an aura of {shown(keyword.key)} makes no unit a scout or a reserve"
                yield Problem(("units", profile.name, "aura"), message, True)


def _idle_auras(forces: Forces) -> Iterator[Problem]:
    for kinds in forces.kinds:
        for bearer, keyword in ((kind, aura) for kind in kinds for aura in kind.auras):
            if keyword.value is not True and all(kind.given([keyword]).unit == kind.unit for kind in kinds):
                message = f"has no effect, since every unit of its side has its own {keyword.key}"
                yield Problem(("units", bearer.name, "aura"), f"{message}; a bonus such as +1 would add to that", True)
            elif unarmed := _without_weapon_for(keyword.key, kinds):
                message = f"brings no weapon, so {keyword.key} does nothing for {first_named(unarmed)}"
                yield Problem(("units", bearer.name, "aura"), message, True)


def _without_weapon_for(key: str, kinds: Sequence[Profile]) -> list[str]:
    """Where only some weapons read a keyword, as with Impact: the units that have none of those."""
    rulebook, name = kinds[0].rulebook, f"attacker.{key}"
    elsewhere = rulebook.procedure.values_read | (rulebook.read - rulebook.read_in_attacks)
    if name not in rulebook.read_by_weapons or any(each.partition(".")[2] == key for each in elsewhere):
        return []
    return [k.name for k in kinds if not any(name in w.attacks.names | w.damage.names for w in carried(k).values())]


def _table_keys(spec: Spec) -> Iterator[Problem]:
    table, rules = spec.table, spec.rules
    if not any(table.random.values()):
        yield from idle_keys(("table",), table, ("layouts", "seed"), "table.random adds nothing")
    if rules.at_limit == "objectives" and not table.objective_count:
        message = 'has no objectives, so a battle that lasts is a draw; add some, or set rules.at_limit = "losses"'
        yield Problem(("table",), message, True)
    if table.objective_count and first_scoring_round(spec) > rules.turns:
        yield Problem(("rules", "objectives", "from_round"), "is after the last round, so nobody scores", True)
    if rules.objectives.score == "end":
        yield from idle_keys(("rules", "objectives"), rules.objectives, ("from_round",), 'score = "end"')
