"""The keys of a type of unit and of a terrain, in a scenario file."""

from typing import Annotated, Literal

from pydantic import Field

from sim.engine import scenario as outline
from sim.engine.scenario import Model
from sim.games.memoir44.enums import DIE, Face

MAX_FIGURES = 12
MAX_MOVE = 8
MAX_RANGE = 10
MAX_DICE = 10
MAX_MEDALS = 40

SideName = Literal["allies", "axis"]
ArmName = Literal["infantry", "armor", "artillery"]
Dice = Annotated[int, Field(ge=0, le=MAX_DICE)]


class Unit(outline.Unit):
    arm: ArmName = Field(description="What it counts as for cards and terrain")
    models: int = Field(ge=1, le=MAX_FIGURES, description="Figures in the unit")
    move: int = Field(ge=0, le=MAX_MOVE, description="Hexes that it may move")
    move_and_battle: int = Field(ge=0, le=MAX_MOVE, description="The longest move after which it may battle")
    dice: list[Dice] = Field(max_length=MAX_RANGE, description="Its dice at range 1, 2 and so on")
    hit_by: list[Literal["infantry", "armor", "grenade", "star"]] = Field(description="The faces that hit it")
    needs_sight: bool = Field(default=True, description="Whether it must see its target")
    takes_ground: bool = Field(default=True, description="Whether it may advance after winning a close assault")
    overruns: bool = Field(default=False, description="Whether it may battle again after taking ground")
    battles_on_entry: bool = Field(default=False, description="Whether it may battle on entering any terrain")
    retreat: int = Field(default=1, ge=1, le=8, description="The most hexes that it may go back for each flag")
    medals: int = Field(default=1, ge=0, le=MAX_MEDALS, description="What the enemy gains by destroying it")
    # From the expansions
    moves_or_battles: bool = Field(default=False, description="Whether no card lets it battle after moving")
    charge: int = Field(default=0, ge=0, le=MAX_MOVE, description="The longest move that may end in a close assault")
    full_strength_dice: Dice = Field(default=0, description="Added to its close assaults while it has every figure")
    close_cover_limit: Dice | None = Field(default=None, description="The most dice that cover costs it at range 1")
    far_cover_limit: Dice | None = Field(default=None, description="The most dice that cover costs it at longer range")
    stars_hit: list[ArmName] = Field(default=[], description="The arms that its stars hit")
    stars_after_move: bool = Field(default=True, description="Whether its stars still hit them after it has moved")
    cannot_attack: list[ArmName] = Field(default=[], description="The arms that it may not attack")
    ignore_flag: bool = Field(default=False, description="Whether it may ignore one flag on any terrain")
    must_ignore_flag: bool = Field(default=False, description="Whether it must ignore a flag, and any that it may")
    ranging_dice: Dice = Field(default=0, description="Added against a unit that such a gun has hit, until that moves")
    rerolls_hits: bool = Field(
        default=False, description="Whether a hit on it stands only if a second die is a grenade"
    )
    cuts_wire: bool = Field(default=False, description="Whether it clears the wire that it attacks from")
    lifts_mines: bool = Field(default=False, description="Whether it lifts enemy mines in place of a battle")

    @property
    def hit_faces(self) -> int:
        """How many faces of the die hit it."""
        return sum(face.name.lower() in self.hit_by for face in DIE)

    @property
    def share_of_hits(self) -> float:
        """That stand, once any second dice are rolled."""
        return DIE.count(Face.GRENADE) / len(DIE) if self.rerolls_hits else 1

    @property
    def attack_move(self) -> int:
        """The longest move of a plain order that may end in an attack."""
        may_move = self.move_and_battle and not self.moves_or_battles
        return min(self.move, max(self.move_and_battle, self.charge)) if may_move else 0

    @property
    def cover_limits(self) -> list[int]:
        """At range 1, and beyond it."""
        return [MAX_DICE if limit is None else limit for limit in (self.close_cover_limit, self.far_cover_limit)]


class ByArm(Model):
    infantry: Dice = Field(default=0, description="Dice that attacking infantry loses")
    armor: Dice = Field(default=0, description="Dice that attacking armor loses")
    artillery: Dice = Field(default=0, description="Dice that attacking artillery loses")


class Terrain(Model):
    layer: Literal["ground", "feature", "bridge"] = Field(
        default="ground", description="A hex has one ground. A feature adds to it, and a bridge replaces it"
    )
    closed_to: list[ArmName] = Field(default=[], description="Who may not enter")
    emplacement: bool = Field(default=False, description="Whether artillery may be set up in it, never to leave")
    stop: bool = Field(default=False, description="Whether a unit that enters must stop")
    first_step_only: bool = Field(default=False, description="Whether it can be entered only as a move's first step")
    slow_exit: bool = Field(default=False, description="Whether a move out of it is one hex at most")
    longest_move: int | None = Field(default=None, ge=1, le=MAX_MOVE, description="The limit on a move that enters it")
    retreat: bool = Field(default=True, description="Whether a unit may retreat into it")
    battle: bool = Field(default=True, description="Whether a unit in it may battle")
    battle_on_entry: bool = Field(default=True, description="Whether a unit may battle in the turn that it enters")
    cover: ByArm = Field(default_factory=ByArm)
    penalty: ByArm = Field(default_factory=ByArm)
    ignore_flag: bool = Field(default=False, description="Whether a unit in it may ignore one flag")
    protects: Literal["both", "allies", "axis", "garrison"] = Field(
        default="both", description="Who has its cover and its flag; the garrison is the side that starts in it"
    )
    blocks_sight: bool = Field(default=False, description="Whether it blocks a line of sight")
    blocks_fire: list[ArmName] = Field(default=[], description="Who may not fire across it, sight or no sight")
    hill: Literal["plain", "steep", "bluff", "cliff", "mountain"] | None = Field(
        default=None, description="Its kind of hill"
    )
    shore: bool = Field(default=False, description="Whether it is what bluffs and cliffs rise from")
    colour: str = Field(default="#b9a7c9", pattern="^#[0-9a-fA-F]{6}$", description="Its colour in pictures")
    # From the expansions
    stops: list[ArmName] = Field(default=[], description="Who must stop in it, where `stop` is false")
    stops_climbers: bool = Field(default=False, description="Whether a unit that enters it from below must stop")
    advance_after_stop: bool = Field(default=False, description="Whether a unit that it stopped may take ground")
    battle_after_step: bool = Field(default=False, description="Whether a move of one hex into it allows a battle")
    no_battle: list[ArmName] = Field(default=[], description="Who may not battle in it, where `battle` is true")
    bogs: list[ArmName] = Field(default=[], description="Who may not battle in a turn of entering or leaving it")
    dig_in: bool = Field(default=True, description="Whether Dig-In may put sandbags on it")
    ignore_all_flags: bool = Field(default=False, description="Whether a unit in it may ignore every flag")
    no_flag_for: list[ArmName] = Field(default=[], description="Who may ignore no flag for it after all")
    half_blocks_sight: bool = Field(default=False, description="Whether two hexes of it block a line of sight")
    sunken: bool = Field(default=False, description="Whether only artillery fires into it, or out of it, at range")
    road: bool = Field(default=False, description="Whether a move that starts on it and stays on it is a hex longer")
    hazard_dice: Dice = Field(default=0, description="Dice rolled at a unit that enters it; each star costs a figure")
    emplacement_range: int = Field(default=0, ge=0, le=MAX_RANGE, description="Added to an emplaced gun's range")
    headquarters: SideName | None = Field(
        default=None, description="Who holds a card less while the enemy has taken it"
    )
