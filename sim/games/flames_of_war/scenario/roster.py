"""Teams, and the platoons that are made of them."""

from collections.abc import Mapping
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from sim.engine import scenario as engine
from sim.engine.scenario import Model

MAX_TEAMS_IN_UNIT = 32
MAX_ARMOUR = 30
MASSED_TEAMS = 15  # the infantry teams that a massed company needs

Inches = Annotated[float, Field(ge=0, le=200)]
Rate = Annotated[int, Field(ge=0, le=12)]
Rating = Annotated[int, Field(ge=0, le=MAX_ARMOUR)]
Score = Annotated[int, Field(ge=1, le=6)]


class Armour(Model):
    front: Rating = Field(description="Against shots from ahead")
    side: Rating = Field(description="Against other shots, and defensive fire")
    top: Rating = Field(description="Against artillery, mines and assaults")


class Bombardment(Model):
    range: Inches = Field(gt=0, description="How far it bombards")
    anti_tank: Rating = Field(description="Its anti-tank rating against top armour")
    firepower: Score = Field(description="The score that its firepower test needs")
    mortar: bool = Field(default=False, description="Whether it re-rolls a failed first try to range in")


class Team(Model):
    kind: Literal["infantry", "gun", "tank"] = Field(description="What it is to the rules")
    move: Inches = Field(default=6, description="Its move in the open; 0 is immobile")
    rough_move: Inches | None = Field(default=None, description="Its move in rough going; by default at most 8")
    double_move: Inches | None = Field(default=None, description="Its move at the double; by default twice its move")
    range: Inches = Field(default=0, description="The range of its main weapon; 0 if it has no direct fire")
    rof: Rate = Field(default=1, ge=1, description="Its dice when it has not moved")
    moving_rof: Rate | None = Field(default=None, description="Its dice after a move; by default half, and at least 1")
    pinned_rof: Rate | None = Field(
        default=None, description="Its dice when pinned; by default as after a move, or half if that is none"
    )
    anti_tank: Rating = Field(default=2, description="Its anti-tank rating")
    firepower: Score = Field(default=6, description="The score that its firepower test needs")
    tank_assault: Rating = Field(default=2, description="Its rating against top armour in an assault")
    bombardment: Bombardment | None = None
    armour: Armour | None = None
    machine_guns: int = Field(default=0, ge=0, le=6, description="A tank's machine-guns")
    heavy_machine_guns: int = Field(default=0, ge=0, le=6, description="A tank's .50 cal machine-guns")
    no_he: bool = Field(default=False, description="Whether its main weapon can hurt only tanks")
    breakthrough: bool = Field(default=False, description="Whether its main weapon allows infantry and guns no save")
    man_packed: bool = Field(default=False, description="Whether a gun crosses ground and wire as infantry does")
    shield: bool = Field(default=False, description="Whether a gun has bulletproof cover from the front")
    hull_gun: bool = Field(default=False, description="Whether a tank can fire only ahead")
    protected_ammo: bool = Field(default=False, description="Whether a tank's crew re-rolls its motivation tests")
    schuerzen: bool = Field(default=False, description="Whether a tank has a 4+ save against light hits on its side")
    wide_tracks: bool = Field(default=False, description="Whether a tank escapes bogging down on 4+")
    pioneer: bool = Field(default=False, description="Whether infantry can gap minefields and lift obstacles")
    staff: bool = Field(default=False, description="Whether it lets its battery repeat a bombardment")
    observer: bool = Field(default=False, description="Whether it stands apart from its battery, and spots for it")


class Unit(engine.Unit):
    skill: Literal["conscript", "trained", "veteran"] = Field(description="Its skill rating")
    motivation: Literal["reluctant", "confident", "fearless"] = Field(description="Its motivation rating")
    leader: str | None = Field(default=None, description="A team that leads it, besides its other teams")
    teams: dict[str, Annotated[int, Field(ge=0, le=MAX_TEAMS_IN_UNIT)]] = Field(
        description="How many of this team it has"
    )
    headquarters: bool = Field(default=False, description="Whether it is the company's Warriors, and no platoon")
    massed: bool = Field(default=False, description="Whether it takes ten hits to pin while it has 15 infantry teams")


def team_names(unit: Unit, teams: Mapping[str, Team], left: int | None = None) -> tuple[list[str], list[str]]:
    """The platoon's own teams, and its observers. The leader is first, and the commonest team last.

    If only some are `left`, the observers were lost first, and then teams from the end.
    """
    names = [unit.leader] if unit.leader else []
    kinds = sorted((name for name, count in unit.teams.items() if count), key=unit.teams.__getitem__)
    names += [name for name in kinds for _ in range(unit.teams[name])]
    names = sorted(names, key=lambda name: teams[name].observer)[:left]
    return [name for name in names if not teams[name].observer], [name for name in names if teams[name].observer]


class Weapon(NamedTuple):
    """A tank's machine-guns of one calibre are one weapon."""

    name: str
    reach: float
    halted: int  # its dice
    moving: int
    pinned: int
    alone: int  # a machine-gun's dice when the main gun is silent
    anti_tank: int
    firepower: int
    has_rof_1: bool = False  # whether it is harder to hit with after a move, or when pinned
    no_he: bool = False
    breakthrough: bool = False


def armament(name: str, team: Team) -> tuple[Weapon, Weapon, Weapon]:
    """The main weapon, the machine-guns and the .50 cals. One that the team lacks has no dice."""
    rof = team.rof if team.range else 0
    half = min(max(rof // 2, 1), rof)
    moving = half if team.moving_rof is None else min(team.moving_rof, rof)
    pinned = (moving or half) if team.pinned_rof is None else min(team.pinned_rof, rof)
    ratings = team.anti_tank, team.firepower, rof == 1, team.no_he, team.breakthrough
    light, heavy = team.machine_guns, team.heavy_machine_guns
    return (
        Weapon(name, team.range, rof, moving, pinned, 0, *ratings),
        Weapon("machine-guns", 16.0, light, light, light, light + 2 * (light > 0 and not heavy), 2, 6),
        Weapon(".50 cal", 16.0, heavy, heavy, heavy, heavy + 2 * (heavy > 0), 4, 5),
    )
