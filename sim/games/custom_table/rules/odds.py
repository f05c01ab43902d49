"""The exact result of one attack."""

import dataclasses
from collections.abc import Sequence

from sim.combat.name_checks import names_read
from sim.combat.odds import attack_odds
from sim.combat.schema import Unit
from sim.engine.game import Attack, Odds
from sim.errors import InputError
from sim.games.custom_table.enums import MELEE, Flag
from sim.games.custom_table.scenario.attacks import as_attacker, carried, weapons_in
from sim.games.custom_table.scenario.profiles import Profile, profile_of, rulebook_of
from sim.games.custom_table.scenario.schema import Spec
from sim.tabletop.shots import ASK_WITH_A_RANGE, Shot

_ALWAYS = {"moved": "The attacker moved this round", "melee": "It is a melee, as at range 0"}
_IF_READ = {
    "cover": ("cover", "The target is in cover"),
    "charged": ("charged", "The attacker charged, so it is a melee unless a range is given"),
    "shaken": ("attacker.shaken", "The attacker is shaken"),
    "target_shaken": ("target.shaken", "The target is shaken"),
    "fatigued": ("attacker.fatigued", "The attacker has already struck in this round"),
}
_FLAGS = {"unseen": Flag.UNSEEN, "shaken": Flag.ATTACKER_SHAKEN, "fatigued": Flag.ATTACKER_FATIGUED}


def conditions(spec: Spec) -> dict[str, str]:
    read = names_read(spec)
    offered = _ALWAYS | {name: meaning for name, (full, meaning) in _IF_READ.items() if full in read}
    offered |= {"unseen": "The attacker cannot see the target"} if Flag.UNSEEN in rulebook_of(spec).flags else {}
    return offered | {name: "Declared in rules.conditions" for name in spec.rules.conditions if name not in offered}


def odds(spec: Spec, attack: Attack, shots: Sequence[Shot] = ()) -> Odds:
    """With no range given or measured, it is the longest at which all the attackers' ranged weapons can be used."""
    rulebook, given = rulebook_of(spec), attack.conditions
    if measured := {shot for shot in shots if shot.range is not None}:
        if len(set(shots)) > 1:
            raise InputError(
                f"the attackers differ in range, sight or cover; ask for each alone, or {ASK_WITH_A_RANGE}"
            )
        if (shot := measured.pop()).hindrance and not given & {"melee", "charged"}:
            raise InputError(f"{attack.attackers[0].id} cannot shoot, since {shot.hindrance}; {ASK_WITH_A_RANGE}")
    given |= {name for shot in shots for name in shot.conditions}
    given |= spec.conditions_on(attack.target) if attack.target.is_in_battle else frozenset()
    given |= _placed_states(attack) & conditions(spec).keys()
    profiles = [profile_of(rulebook, each.type, spec.units[each.type], frozenset()) for each in attack.attackers]

    distance = attack.range
    if distance is None:
        distance = 0.0 if given & {"melee", "charged"} else shots[0].range if shots else None
    if distance is None:
        ranges = (w.range for profile in profiles for w in carried(profile).values() if w.range != 0)
        distance = min((spec.table.depth / 2 if each is None else each for each in ranges), default=0.0)
    if distance and "melee" in given:
        raise InputError(f"--range: found {distance:g}, but a melee is at range 0")
    given = (given - {"unseen"}) | {"melee"} if distance == 0 else given

    flags = frozenset(flag for name, flag in _FLAGS.items() if name in given)
    units = {profile.name: _armed(profile, distance == 0, flags) for profile in profiles}
    target = spec.units[attack.target.type].model_copy(update={"shaken": "target_shaken" in given})
    name = attack.target.type
    while name in units:  # it attacks its own kind, which is in another state
        name += " "
    armed = spec.model_copy(update={"units": spec.units | units | {name: target}})
    return attack_odds(armed, dataclasses.replace(attack, target=attack.target._replace(type=name)), distance, given)


def _placed_states(attack: Attack) -> set[str]:
    """Those of a position that the target is in, or all the attackers."""
    states = {"shaken": attack.attackers, "fatigued": attack.attackers, "target_shaken": (attack.target,)}
    return {
        name
        for name, units in states.items()
        if all(getattr(unit.placed, name.removeprefix("target_"), False) for unit in units)
    }


def _armed(profile: Profile, is_melee: bool, flags: frozenset[Flag]) -> Unit:
    """For shooting, with the weapons of the action that lets it use the most."""
    sets = range(1, 1 + len(profile.rulebook.weapon_sets))
    if not (is_melee or sets):
        return profile.unit.model_copy(update={"weapons": {}})
    return as_attacker(
        profile, MELEE if is_melee else max(sets, key=lambda each: len(weapons_in(profile, each))), flags
    )
