"""The scenario file of Napoleon."""

import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from sim.engine import scenario as engine
from sim.engine.scenario import MAX_TURNS, Fielded, Model
from sim.engine.weights import default_weights
from sim.games.napoleon.ai.weights import Weights
from sim.games.napoleon.enums import FACES, MAX_BONUS, MAX_GUARDS, MAX_MEN, MAX_RANKS, Arm
from sim.games.napoleon.rules.dice_pools import combat_pool
from sim.shapes import Point
from sim.tabletop import scenario as tabletop
from sim.tabletop.scenario import MAX_LENGTH, Length, Position, TerrainFlags

DATA = Path(__file__).parents[1] / "data"
STAFF, SMALL_COMMAND = "general_staff", "small_command"

ArmName = Literal["infantry", "cavalry", "artillery", "command"]
Command = Literal["none", "staff", "rerolls", "double_actions", "merging"]

Distance = Annotated[float, Field(ge=0, le=MAX_LENGTH)]
Uses = Annotated[int, Field(ge=0, le=MAX_TURNS)]
Price = Annotated[float, Field(ge=0, le=1e9)]
GunDice = Annotated[int, Field(ge=0, le=20)]


BASE = tomllib.loads((DATA / "base.toml").read_text("utf-8"))
"""The house rules' figures, and the units and terrain that every scenario starts from."""
_RULES, _TABLE = BASE["rules"], BASE["table"]


class Rules(engine.Rules):
    turns: int = Field(default=_RULES["turns"], ge=1, le=MAX_TURNS, description="The last round of a battle")
    rerolls: Uses = Field(default=3, description="Initiative re-rolls that a side may ask for in a battle")
    double_actions: Uses = Field(default=2, description="Double actions in a battle for each arm of a side")
    tether: Length = Field(default=12, description="How near a guard keeps to the unit that it protects")
    short_range: Distance = Field(default=8, description="The range within which a tie kills")
    staff_price: Price = Field(default=0, description="What a general staff costs, paid in infantrymen; 0 is free")
    small_command_price: Price = Field(default=0, description="What a small command costs, paid likewise")
    skipped_go: Literal["place", "activation"] = Field(
        default="place", description="What a double action costs the enemy, his place in the order or a unit's action"
    )
    second_action: Literal["own", "extra"] = Field(
        default="own", description="Whether a second unit in a double action spends its own action"
    )
    contest_ties: Literal["reroll", "declarer", "contester"] = Field(
        default="reroll", description="Who wins a tied contest of a double action"
    )
    contest_cost: Literal["free", "double_action"] = Field(
        default="free", description="What contesting costs, nothing or a double action of the same arm"
    )
    cancelled_use: Literal["spent", "kept"] = Field(default="spent", description="What becomes of a cancelled use")
    merge_floor: Literal["half", "ten"] = Field(
        default="half", description="What cavalry and gun crews of 10 or fewer must keep when they give men"
    )
    guards_per: Literal["side", "game"] = Field(
        default="side", description="Whether two guards are the limit for each side, or for both together"
    )
    rank_pools: bool = Field(default=True, description="Whether each rank that fires is a pool of its own")
    ranks_firing: list[Annotated[int, Field(ge=0, le=MAX_RANKS)]] = Field(
        default=_RULES["ranks_firing"], max_length=FACES, description="The ranks that fire on a roll of 1 to 6"
    )
    deployment_depth: Length = Field(default=_RULES["deployment_depth"], description="How deep a side's zone is")
    break_at: float = Field(
        default=_RULES["break_at"], ge=0.01, le=1, description="The share of its points whose loss defeats a side"
    )
    to_move: str | None = Field(default=None, description="The side whose decision comes first in a position")
    initiative: str | None = Field(default=None, description="The side that has just won the first round's roll")


class Unit(engine.Unit):
    arm: ArmName = Field(description="What it counts as for command, merging and formations")
    models: int = Field(ge=1, le=MAX_MEN, description="Its men: soldiers, riders or gunners")
    model_size: float = Field(ge=0.1, le=20, description="The side of a man's square, or of the whole gun's")
    move: Distance = Field(description="How far it moves")
    march: Distance = Field(default=0, description="How far infantry moves in march formation; 0 if it has none")
    range: Distance = Field(default=0, description="How far infantry or a gun shoots")
    dice: GunDice = Field(default=0, description="A gun's dice")
    canister_range: Distance = Field(default=0, description="The range within which a gun fires canister")
    canister_dice: GunDice = Field(default=0, description="A gun's dice with canister")
    guard: bool = Field(default=False, description="Whether it is a guard detachment")
    always_in_cover: bool = Field(default=False, description="Whether it has cover wherever it stands")
    combat_dice: int = Field(default=1, ge=1, le=4, description="Close-combat dice for each man in its front rank")
    combat_bonus: int = Field(default=0, ge=0, le=MAX_BONUS, description="Added to each of its close-combat dice")
    wins_ties: bool = Field(default=False, description="Whether it wins ties in close combat, as a charger does")
    flees_on: int = Field(default=2, ge=0, le=FACES, description="It fails a morale test on this or less")

    def combat_pool(self, men: int) -> int:
        return combat_pool(Arm[self.arm.upper()], men, self.combat_dice)


class Terrain(tabletop.Terrain):
    cover: bool = Field(default=False, description="Whether a unit whose centre is in it has cover")
    blocks_sight: bool = Field(default=False, description="Whether it stops fire through it, though not in or out")
    impassable: bool = Field(default=False, description="Whether units must go round it")

    def flags(self) -> TerrainFlags:
        return TerrainFlags(self.cover, self.blocks_sight, self.impassable)


class Tabletop(tabletop.Tabletop):
    width: Length = Field(default=_TABLE["width"], description="The length of each side's own edge")
    depth: Length = Field(default=_TABLE["depth"], description="The distance between the two sides' edges")


class PlacedUnit(tabletop.PlacedUnit):
    formation: Literal["line", "march"] = Field(default="line", description="The formation in which it starts")


class Tactics(engine.DeploymentTactics):
    stance: Literal["advance", "hold", "withdraw"] = Field(
        default="advance", description="What units do when they have no good attack to make"
    )
    caution: float = Field(
        default=1.0, ge=0, le=3, description="Multiplies how much its own losses count against the enemy's"
    )
    reroll: Literal["always", "never", "in_reach"] = Field(
        default="in_reach",
        description="When the initiative is rolled again: at every loss, never, or when enough is at stake",
    )
    double_for: Literal["anything", "charges", "volleys", "close_combat", "nothing"] = Field(
        default="anything", description="What double actions are saved for"
    )
    thrift: float = Field(default=1.0, ge=0, le=4, description="How good a double action must be to be worth a use")
    merge_at: float | None = Field(
        default=None,
        ge=0,
        le=1,
        description="A unit down to this share of its men may get more; 0 is never. By default the weights decide",
    )


class Spent(Model):
    rerolls: Uses = Field(default=0, description="Initiative re-rolls that it has already used")
    infantry: Uses = Field(default=0, description="Double actions that its infantry has already used")
    cavalry: Uses = Field(default=0, description="Double actions that its cavalry has already used")
    artillery: Uses = Field(default=0, description="Double actions that its guns have already used")


class Side(engine.Side):
    command: Command = Field(default="none", description="A general staff, or the one ability of a small command")
    command_position: Position | None = Field(
        default=None, description="Where its command unit starts; by default behind the middle of its zone"
    )
    points_lost: Price = Field(default=0, description="The points of its units that are already gone from the table")
    spent: Spent = Field(default_factory=Spent)
    tactics: Tactics = Field(default_factory=Tactics)
    weights: Weights = default_weights()
    units: dict[str, PlacedUnit] = Field(default_factory=dict)

    @property
    def command_unit(self) -> str | None:
        return None if self.command == "none" else STAFF if self.command == "staff" else SMALL_COMMAND

    def has(self, ability: Command) -> bool:
        return self.command in ("staff", ability)


def fielded_command(side: int, kind: str, position: Point | None) -> Fielded:
    return Fielded(side, kind, kind, PlacedUnit(type=kind, position=position) if position else None)


class Spec(engine.Spec):
    rules: Rules = Field(default_factory=Rules)
    table: Tabletop = Field(default_factory=Tabletop)
    terrain: dict[str, Terrain] = Field(default_factory=dict)
    units: dict[str, Unit] = Field(default_factory=dict)
    sides: dict[str, Side]

    def fielded(self) -> Iterator[Fielded]:
        """Each side's command unit follows its other units."""
        others = list(super().fielded())
        for index, side in enumerate(self.sides.values()):
            yield from (unit for unit in others if unit.side == index)
            if kind := side.command_unit:
                yield fielded_command(index, kind, side.command_position)

    def surplus_guards(self) -> list[Fielded]:
        """Those that fight as ordinary infantry. If the sides share the limit and exceed it, each keeps its first."""
        if self.rules.guards_per == "side":
            return []
        guards = [unit for unit in self.fielded() if self.units[unit.type].guard]
        by_side = [[unit for unit in guards if unit.side == side] for side in range(2)]
        return [unit for own in by_side for unit in own[MAX_GUARDS // 2 :]] if len(guards) > MAX_GUARDS else []

    def profile_of(self, unit: Fielded) -> Unit:
        profile = self.units[unit.type]
        is_surplus = profile.guard and unit in self.surplus_guards()
        return profile.model_copy(update={"guard": False}) if is_surplus else profile

    def side(self, index: int) -> Side:
        return tuple(self.sides.values())[index]
