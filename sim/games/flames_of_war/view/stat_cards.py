"""A platoon's stat card, with a line for each kind of team."""

from collections import Counter
from collections.abc import Mapping

from sim.engine.game import Data
from sim.engine.stat_cards import HEADING, StatCard, Traits, WeaponLine, as_text, plain_traits
from sim.games.flames_of_war.scenario.roster import Team, team_names
from sim.games.flames_of_war.scenario.schema import Spec

_OF_DIRECT_FIRE = "rof", "moving_rof", "pinned_rof", "anti_tank", "firepower"


def stat_cards(spec: Spec, written: Mapping[str, Data]) -> dict[str, StatCard]:
    return {name: _card(spec, name) for name in spec.units}


def _card(spec: Spec, name: str) -> StatCard:
    unit = spec.units[name]
    teams = Counter(team for names in team_names(unit, spec.teams) for team in names)
    lines = [WeaponLine(team, count, _traits(spec.teams[team])) for team, count in teams.items()]
    return StatCard(plain_traits(unit, (*HEADING, "teams", "leader")), lines)


def _traits(team: Team) -> Traits:
    plain = plain_traits(team, ("armour", "bombardment", *(() if team.range else _OF_DIRECT_FIRE)), ["firepower"])
    stats = dict(plain.stats)
    if armour := team.armour:
        stats["armour"] = as_text([armour.front, armour.side, armour.top])
    if barrage := team.bombardment:
        ratings = f"range {barrage.range:g}, anti tank {barrage.anti_tank}, firepower {barrage.firepower}+"
        stats["bombardment"] = f"({ratings}{', mortar' * barrage.mortar})"
    return Traits(stats, plain.keywords)
