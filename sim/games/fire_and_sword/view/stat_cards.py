"""A unit's stat card, with its abilities as keywords and a line for each of its two weapons."""

from collections.abc import Mapping

from sim.engine.game import Data
from sim.engine.stat_cards import HEADING, StatCard, Traits, WeaponLine, as_keyword, as_text, plain_traits
from sim.games.fire_and_sword.scenario.schema import Spec


def stat_cards(spec: Spec, written: Mapping[str, Data]) -> dict[str, StatCard]:
    return {name: _card(spec, name) for name in spec.units}


def _card(spec: Spec, name: str) -> StatCard:
    unit, lines = spec.units[name], []
    for title, dice in ((unit.weapon, unit.shots), (unit.melee_weapon, unit.melee)):
        if title:
            weapon = spec.weapons[title]
            reach = "melee" if weapon.is_for_melee else as_text(weapon.ranges)
            stats = {"range": reach, "attacks": str(dice), "effectiveness": str(weapon.effectiveness)}
            lines.append(WeaponLine(title, unit.models, Traits(stats)))
    plain = plain_traits(unit, (*HEADING, "weapon", "shots", "melee_weapon", "melee", "abilities"))
    return StatCard(Traits(plain.stats, [*plain.keywords, *map(as_keyword, unit.abilities)]), lines)
