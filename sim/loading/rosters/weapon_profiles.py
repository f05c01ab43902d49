"""Weapons whose names make them look like a choice: `Plasma Gun - standard` and `Plasma Gun - overcharged`."""

import re
from collections.abc import Iterator

from sim.combat import schema as combat
from sim.combat.matchups import value_for
from sim.engine.scenario import Spec
from sim.errors import brief
from sim.loading.rosters.roster import Roster


def profile_warnings(roster: Roster, spec: Spec) -> Iterator[str]:
    first = dict[tuple[str, str], str]()
    for (unit, weapon), at in roster.weapon_names.items():
        stem, *profile = re.split(r" - | \(|: ", weapon)
        other = first.setdefault((unit, stem), weapon) if profile else weapon
        if other != weapon and isinstance(spec, combat.Spec) and _are_both_used(spec, unit, other, weapon):
            doubt = f"{brief(weapon)} looks like a second profile of {brief(other)}, but both are used"
            yield f"cell {at}: {doubt}; to use only the better one, give both the same Group"


def _are_both_used(spec: combat.Spec, name: str, *titles: str) -> bool:
    """A group is taken to be meant, whichever it is."""
    unit, use = spec.units.get(name), spec.rules.weapon_use or combat.WeaponUse()
    if not unit or any(title not in unit.weapons or unit.weapons[title].group is not None for title in titles):
        return False
    one, other = (value_for(use.choice, unit, name, title) for title in titles)
    return not (one and other) or one == other or value_for(use.choices, unit, name, titles[0]) > 1
