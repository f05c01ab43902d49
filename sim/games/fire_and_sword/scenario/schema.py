"""The scenario file of By Fire and Sword. Lengths are in centimetres."""

import functools
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field

from sim.engine import scenario as engine
from sim.engine.scenario import Fielded, Model
from sim.engine.weights import default_weights
from sim.games.fire_and_sword.ai.weights import Weights
from sim.tabletop import scenario as tabletop
from sim.tabletop.scenario import Length, Position, Size, Tabletop, TerrainFlags

DATA = Path(__file__).parents[1] / "data"

MAX_BASES = 24
MAX_OFFICERS = 8
MAX_OBJECTIVES = 8
MAX_ORDER_POINTS = 20
DEFAULT_ORDER_POINTS = 3  # the order points of a side that says nothing of its command

Rating = Annotated[int, Field(ge=1, le=10)]
Small = Annotated[int, Field(ge=0, le=10)]
Distance = Annotated[float, Field(ge=0, le=200)]
Bases = Annotated[int, Field(ge=1, le=MAX_BASES)]
Rounds = Annotated[int, Field(ge=0, le=200)]
OrderPoints = Annotated[int, Field(ge=0, le=MAX_ORDER_POINTS)]
Cover = Literal["none", "cover", "works"]
Band = Literal["short", "long", "maximum"]
Ability = Literal["caracole", "countermarch", "evade", "overhead", "saddle_shot", "salvo", "skirmishers", "supplies"]

SIDEARM = "sabre"  # what a lancer fights with once his lance is gone


@functools.cache
def defaults() -> dict[str, Any]:
    """The units, weapons, speeds, obstacles and terrain that every scenario starts from."""
    return tomllib.loads((DATA / "pieces.toml").read_text("utf-8"))


class Rules(engine.Rules):
    poor_visibility: bool = Field(default=False, description="Whether fog or rain takes 1 off every shot")
    bid_from: Literal["new_pool", "leftovers"] = Field(
        default="new_pool", description="Whether a bid is paid from this turn's order points or from last turn's"
    )
    first_move: Literal["winner", "choice"] = Field(
        default="winner", description="Whether the winner of the initiative moves first, or chooses who does"
    )
    saddle_shot: bool = Field(default=True, description="Whether that ability lifts the penalty for firing mounted")
    orders_last: bool = Field(default=True, description="Whether Move and Defence last until they are replaced")
    boost_shots: bool = Field(default=True, description="Whether order points can boost one die of a volley")
    ones_always_hit: bool = Field(default=True, description="Whether a shot that needs less than 1 still hits on a 1")
    free_held_fire: bool = Field(default=True, description="Whether holding fire for a charger costs no order point")
    salvo_ranks: int = Field(default=3, ge=1, le=10, description="The most ranks that fire in a salvo")
    salvo_rounds: int = Field(default=2, ge=1, le=10, description="The ammunition that a salvo uses")
    base_size: float = Field(default=4, ge=1, le=10, description="The side of a base")
    deployment_depth: Length = Field(default=20, description="The depth of a deployment zone")
    rout_margin: Rating = Field(default=5, description="Failing a Morale test by so much means flight")
    disorder_penalty: Small = Field(default=1, description="What being disorganised takes off Skill")
    half_strength_penalty: Small = Field(default=1, description="What half strength or less takes off Morale")
    charge_bonus: Small = Field(default=1, description="What a charge adds to Skill in its first round")
    numbers_bonus: Small = Field(default=1, description="What having more bases adds to a melee's result")
    flank_bonus: Small = Field(default=2, description="What a flank or rear attack adds to a melee's result")
    defeat_penalty: Small = Field(default=3, description="The most that losing a melee takes off Morale")
    loss_points: int = Field(default=4, ge=0, le=20, description="Victory points for all of the enemy's army")
    to_move: str | None = Field(default=None, description="The side whose decision comes first in a position")
    initiative: str | None = Field(default=None, description="The side that has won the first turn's initiative")


class Speed(Model):
    arm: Literal["foot", "horse", "gun", "wagon"] = Field(description="What a unit of this speed counts as")
    move: Distance = Field(description="Its normal move; for a gun, by hand")
    extra: Distance = Field(default=0, description="What a charge adds, in the melee step")
    march: Distance = Field(default=0, description="What a march column adds")
    towed: Distance = Field(default=0, description="A gun's move behind its team")
    limbering: int = Field(default=2, ge=1, le=2, description="The special manoeuvres that a gun takes to limber")
    turns_about: bool = Field(default=True, description="Whether it may turn more than 90 degrees in a turn")


class Weapon(Model):
    kind: Literal["blade", "pike", "lance", "bow", "firearm", "matchlock", "cannon", "mortar"] = Field(
        description="Which special rules it follows; the first three are for melee"
    )
    ranges: list[Length] = Field(default=[], max_length=3, description="Its short, long and maximum range")
    effectiveness: int = Field(default=0, ge=-10, le=10, description="What it takes off the target's Resistance")

    @property
    def is_for_melee(self) -> bool:
        return self.kind in ("blade", "pike", "lance")


class Obstacle(Model):
    manoeuvres: int = Field(ge=1, le=2, description="The special manoeuvres that it takes to set, or to clear")
    cover: Cover = Field(default="none", description="What it gives against fire from the front")


class Terrain(tabletop.Terrain):
    cover: Cover = Field(default="none", description="What it gives a unit whose centre is in it")
    height: Distance = Field(default=0, description="Above 0 it blocks sight, and has a dead zone so deep for mortars")
    impassable: bool = Field(default=False, description="Whether no unit may enter it")
    poor_visibility: bool = Field(default=False, description="Whether a shot into, out of or across it takes -1")

    def flags(self) -> TerrainFlags:
        return TerrainFlags(cover=self.cover != "none", blocks_sight=self.height > 0, impassable=self.impassable)


class Objective(Model):
    position: Position = Field(description="Its centre, as [x, y]")
    radius: Length = Field(description="A unit is on it if any part is so near the centre")
    victory_points: int = Field(default=1, ge=1, le=20, description="What it is worth to the only side on it")


class Unit(engine.Unit):
    speed: str = Field(description="Which of the speeds it has")
    rides: str | None = Field(default=None, description="Its speed once it has got on its horses or wagons")
    models: Bases = Field(description="Bases in the unit")
    frontage: Bases = Field(description="Bases in its front rank, as it deploys")
    wounds: Rating = Field(default=3, description="Wounds that remove a base")
    skill: Rating = Field(description="It hits on this or less")
    morale: Rating = Field(description="It passes a Morale test on this or less")
    resistance: Rating = Field(description="It saves on this or less, after Effectiveness is taken off")
    melee: Small = Field(description="Dice for each base in a melee")
    shots: Small = Field(default=0, description="Dice for each base that fires")
    weapon: str | None = Field(default=None, description="What it shoots with")
    ammunition: Rounds = Field(default=0, description="The volleys that it carries")
    melee_weapon: str = Field(default=SIDEARM, description="What it fights with")
    impetus: Small = Field(default=1, description="What its charge on horseback adds to a melee's result")
    drill: Literal["military", "drilled", "undrilled"] = Field(
        default="drilled", description="A turn or a change of frontage costs 1/5, 1/3 or 1/2 of its move"
    )
    abilities: list[Ability] = Field(default=[], description="Its special rules")
    obstacles: str | None = Field(default=None, description="Which obstacles it carries")
    rank: Literal["general", "commander", "colonel"] | None = Field(default=None, description="Makes it an officer")
    order_points: OrderPoints = Field(default=0, description="An officer's order points for each turn")


class PlacedUnit(tabletop.PlacedUnit):
    frontage: Bases | None = Field(default=None, description="Bases in its front rank; 1 is a march column")
    mounted: bool = Field(default=False, description="Whether it starts on its horses or wagons; a gun, limbered")
    order: Literal["none", "move", "defence"] = Field(default="none", description="The order that it starts with")
    state: Literal["good_order", "disorganised", "fleeing"] = Field(default="good_order", description="Its morale")
    ammunition: Rounds | None = Field(default=None, description="The volleys that it has left; by default all")
    commander: str | None = Field(default=None, description="The id of its officer; by default the nearest colonel")


class Zone(Model):
    position: Position = Field(description="Its centre, as [x, y]")
    size: Size = Field(description="Its [width, depth]")


class Tactics(engine.DeploymentTactics):
    bid: int | None = Field(
        default=None, ge=0, le=6, description="Order points bid in every turn; by default the bid follows the position"
    )
    drill: Literal["best", "stand", "countermarch", "salvo"] = Field(
        default="best", description="How foot fire: as suits the moment, or always in one way if they can"
    )
    caracole: Literal["best", "always", "never"] = Field(
        default="best", description="Whether horse caracole when a charge looks poor, in place of charging, or never"
    )
    open_fire: Band = Field(default="maximum", description="The longest range at which units fire")
    close_to: Band = Field(
        default="long", description="Where shooters stop advancing; the weights fire_* move any range beyond short"
    )
    charge_margin: float = Field(
        default=0.5,
        ge=-10,
        le=10,
        description="Units charge if the melee's expected result, with the weights charge_*, is so much",
    )
    pursue: bool = Field(default=True, description="Whether the winners of a melee may follow up")
    reserve: int = Field(default=0, ge=0, le=4, description="Order points that each officer keeps back from orders")
    keep_for: Literal["both", "morale", "fire", "nothing"] = Field(
        default="both", description="What spare order points go on: Morale tests, or targets, delays and boosted shots"
    )


class Side(engine.Side):
    order_points: OrderPoints | None = Field(
        default=None, description="For a side with no officers: those of an unseen one, always in range; by default 3"
    )
    surprised: bool = Field(default=False, description="On turn 1 a unit panics, and matchlocks and guns cannot fire")
    bid: int = Field(default=0, ge=0, le=100, description="What it bid for `rules.initiative`, and has now to pay")
    starting_points: int = Field(
        default=0, ge=0, le=100, description="Victory points that it has earned from the enemy's earlier losses"
    )
    zone: Zone | None = Field(default=None, description="Where its army deploys; by default along its own edge")
    tactics: Tactics = Field(default_factory=Tactics)
    weights: Weights = default_weights()
    units: dict[str, PlacedUnit] = Field(default_factory=dict)


class Spec(engine.Spec):
    rules: Rules = Field(default_factory=Rules)
    table: Tabletop = Field(default_factory=Tabletop)
    terrain: dict[str, Terrain] = Field(default_factory=dict)
    objectives: dict[str, Objective] = Field(default={}, max_length=MAX_OBJECTIVES)
    speeds: dict[str, Speed] = Field(default_factory=dict)
    weapons: dict[str, Weapon] = Field(default_factory=dict)
    obstacles: dict[str, Obstacle] = Field(default_factory=dict)
    units: dict[str, Unit] = Field(default_factory=dict)
    sides: dict[str, Side]

    def as_placed(self, unit: Fielded) -> PlacedUnit:
        """How a unit starts. One that was not placed by hand is fresh, and its position here means nothing."""
        return unit.placed if isinstance(unit.placed, PlacedUnit) else _fresh()

    def bases_at_start(self, unit: Fielded) -> int:
        return self.as_placed(unit).models_left or self.units[unit.type].models

    def frontage_at_start(self, unit: Fielded) -> int:
        return min(self.as_placed(unit).frontage or self.units[unit.type].frontage, self.bases_at_start(unit))

    def arm_of(self, unit: Unit, mounted: bool = False) -> str:
        return self.speeds[unit.rides if mounted and unit.rides else unit.speed].arm

    def has_saddle_shot(self, unit: Unit) -> bool:
        return self.rules.saddle_shot and "saddle_shot" in unit.abilities

    def fights(self, unit: Unit) -> bool:
        """Officers and wagons neither hold ground nor keep a side in the battle."""
        return unit.rank is None and self.arm_of(unit) != "wagon"


@functools.cache
def _fresh() -> PlacedUnit:
    return PlacedUnit(type="", position=(0, 0))
