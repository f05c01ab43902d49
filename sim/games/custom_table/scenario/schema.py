"""The scenario file. Its units, weapons and dice are those of `sim.combat`, and its table is that of `sim.tabletop`."""

import functools
from typing import Annotated, Literal

from pydantic import Field

from sim.combat import schema as combat
from sim.combat.expressions import Expression, parse
from sim.combat.field_types import NO, YES, ZERO, Formula, Score
from sim.combat.schema import RollTest
from sim.engine import scenario as engine
from sim.engine.scenario import Model
from sim.engine.weights import default_weights
from sim.errors import KeyPath
from sim.games.custom_table.ai.weights import Weights
from sim.games.custom_table.enums import MAX_ACTIONS, MAX_LAYOUTS, MAX_OBJECTIVES, MAX_SCORE
from sim.tabletop import scenario as tabletop
from sim.tabletop.scenario import MAX_AREAS, MAX_LENGTH, Length, Position, TerrainFlags

OBJECTIVES, ROLL, DIAMETER = "objectives", "roll", "diameter"
TERRAIN = {
    "woods": {"across": 8.0, "cover": True, "blocks_sight": True, "difficult": True, "colour": "#a9c79a"},
    "ruins": {"across": 6.0, "cover": True, "blocks_sight": True, "colour": "#c9c2b8"},
}
_DANGEROUS = {"die": 6, "at_least": 2}
_ACTIONS = {
    "hold": {"shoot": True},
    "advance": {"move": "unit.move", "shoot": True},
    "rush": {"move": "2 * unit.move"},
    "charge": {"charge": "2 * unit.move"},
}

Distance = Annotated[float, Field(ge=0, le=MAX_LENGTH)]


class Terrain(tabletop.Terrain):
    across: Length = Field(default=6, description="About how wide `table.random` makes an area of it")
    cover: bool = Field(default=False, description="Whether it gives cover to a unit in it or behind it")
    blocks_sight: bool = Field(default=False, description="Whether it can be seen into and out of, but not through")
    difficult: bool = Field(default=False, description="Whether `rules.difficult` shortens a move that touches it")
    dangerous: bool = Field(default=False, description="Whether a move that touches it rolls `rules.dangerous`")
    impassable: bool = Field(default=False, description="Whether units must keep out of it")

    def flags(self) -> TerrainFlags:
        return TerrainFlags(self.cover, self.blocks_sight, self.impassable)


class Objective(Model):
    position: Position = Field(description="Where its marker is, as [x, y] from the table's bottom left corner")
    holder: str | None = Field(default=None, description="The side that holds it at the start")


class Table(tabletop.Tabletop):
    width: Length = Field(default=48, description="The length of each side's own edge")
    depth: Length = Field(default=48, description="The distance between the two sides' edges")
    zone_depth: Length | None = Field(
        default=None, description="How far from its own edge a side deploys; by default a quarter of the depth"
    )
    objectives: dict[str, Objective] = Field(default={}, max_length=MAX_OBJECTIVES)
    random: dict[str, Annotated[int, Field(ge=0, le=MAX_AREAS)]] = Field(
        default={}, description="How many areas of this terrain, or `objectives`, each layout adds"
    )
    layouts: int = Field(default=32, ge=1, le=MAX_LAYOUTS, description="How many layouts `random` makes")
    seed: int = Field(default=0, ge=0, description="Another number gives other layouts")

    @property
    def deployment_depth(self) -> float:
        return self.zone_depth or self.depth / 4

    @property
    def objective_count(self) -> int:
        return len(self.objectives) + self.random.get(OBJECTIVES, 0)


class Action(Model):
    """A unit moves, then shoots, then charges, as far as its action has these."""

    when: Formula = Field(default_factory=lambda: YES, description="Whether a unit may take it")
    move: Score = Field(default_factory=lambda: ZERO, description="How far the unit may move; it may have dice")
    shoot: Formula = Field(default_factory=lambda: NO, description="Whether it may shoot, or with which weapons")
    charge: Score = Field(default_factory=lambda: ZERO, description="How far it may charge; it may have dice")
    falls_back: bool = Field(default=False, description="If true, it is the way to leave a melee, and only that")


class Melee(Model):
    order: Literal["charger", "together"] = Field(default="charger", description="Who strikes first")
    strikes_first: Formula = Field(default_factory=lambda: NO, description="Whether a unit strikes before others")
    strikes_back: Literal["always", "once"] = Field(
        default="always", description="How often a unit strikes back between two of its own activations"
    )
    after: Literal["separate", "locked"] = Field(default="separate", description="What the units do afterwards")
    result: Formula = Field(default_factory=lambda: parse("wounds"), description="The unit with the lower one loses")
    loser_tests: bool = Field(default=False, description="Whether the loser tests its morale")


class SecondChance(RollTest):
    when: Formula = Field(default_factory=lambda: YES, description="Whether a unit has this roll")


class Morale(combat.Morale):
    or_equal: bool = Field(default=False, description="Whether a unit at exactly the share `below` tests too")
    tested: Literal["end_of_round", "after_attack", "each_round"] = Field(
        default="end_of_round", description="When: after a round or an attack with losses, or as each round starts"
    )
    second_chance: SecondChance | None = None
    on_fail: Formula = Field(default_factory=lambda: parse("'flee'"), description="It gives 'flee' or 'shaken'")
    shaken_acts: bool = Field(default=False, description="If false, a shaken unit spends its activation to recover")


class Objectives(Model):
    radius: Distance = Field(default=3, description="How near a unit's edge must be to the marker")
    control: Formula | None = Field(
        default=None, description="The side with the greater sum of this holds it; by default the only side in reach"
    )
    sticky: bool = Field(default=False, description="Whether a side keeps one that no unit is in reach of")
    score: Literal["end", "each_round"] = Field(default="end", description="When each gives its holder a point")
    from_round: int = Field(default=1, ge=1, le=engine.MAX_TURNS, description='The first to score, for "each_round"')


class Rules(combat.Rules):
    morale: Morale | None = None
    at_limit: Literal["objectives", "losses", "draw"] = Field(
        default="objectives", description="What decides after the last round"
    )
    activation: Literal["alternate", "sides", "bag"] = Field(default="alternate", description="Whose unit acts next")
    first: str = Field(default=ROLL, description='Who starts the first round: "roll", or the name of a side')
    to_move: str | None = Field(default=None, description="Who activates next, in a round that has begun")
    next_round: Literal["finished_first", "roll", "same"] = Field(default="roll", description="Who starts later rounds")
    initiative_die: int = Field(default=6, ge=2, le=1000, description="The sides of the initiative die")
    actions: dict[str, Action] = Field(
        default_factory=lambda: _ACTIONS, validate_default=True, min_length=1, max_length=MAX_ACTIONS
    )
    melee: Melee = Field(default_factory=Melee)
    objectives: Objectives = Field(default_factory=Objectives)
    spacing: Distance = Field(default=1, description="How far apart enemies keep, outside a charge")
    model_size: Length = Field(default=1.25, description="A unit's diameter, over the square root of all its wounds")
    difficult: Formula = Field(
        default_factory=lambda: parse("move / 2"), description="What difficult ground leaves of a `move`"
    )
    dangerous: RollTest = Field(default_factory=lambda: _DANGEROUS, validate_default=True)
    ignores_terrain: Formula = Field(default_factory=lambda: NO, description="Whether a unit moves over any terrain")
    scout: Formula = Field(default_factory=lambda: ZERO, description="How far a unit may move before the first round")
    reserve: Formula = Field(default_factory=lambda: NO, description="Whether a unit starts off the table")
    reserve_round: int = Field(default=2, ge=1, le=engine.MAX_TURNS, description="The round in which reserves arrive")
    reserve_distance: Distance = Field(default=9, description="They arrive further than this from every enemy")
    reserve_moves: bool = Field(default=True, description="Whether they may move in the round in which they arrive")
    needs_sight: Formula = Field(default_factory=lambda: YES, description="Whether a weapon must see its target")
    shielded: Formula = Field(
        default_factory=lambda: NO, description="Whether a unit cannot be shot at beside a friend of several models"
    )
    shield_range: Distance = Field(default=2, description="How near that friend must be")
    aura_range: Distance = Field(default=6, description="How near a friend must be to get an aura's keyword")

    @functools.cached_property
    def table_formulas(self) -> dict[KeyPath, Expression]:
        """Every expression outside the attack, by its place in the file."""
        parts: dict[KeyPath, Model | None] = {("actions", name): action for name, action in self.actions.items()}
        parts |= {(): self, ("melee",): self.melee, ("objectives",): self.objectives, ("dangerous",): self.dangerous}
        parts |= {("morale",): self.morale, ("morale", "second_chance"): self.morale and self.morale.second_chance}
        found = {("rules", *path, key): value for path, part in parts.items() if part for key, value in part}
        return {path: each for path, each in found.items() if isinstance(each, Expression) and path[1] != "attacks"}


class PlacedUnit(engine.PlacedUnit):
    position: Position | None = Field(
        default=None, description="Its centre, as [x, y] from the table's bottom left corner; by default it deploys"
    )
    conditions: list[str] = Field(
        default_factory=list, description="Conditions that apply to attacks against this unit"
    )
    shaken: bool = Field(default=False, description="Whether it starts shaken")
    activated: bool = Field(default=False, description="Whether it has already acted in the first round")
    fatigued: bool = Field(default=False, description="Whether it has already struck in melee in the first round")


class Side(engine.Side):
    tactics: engine.DeploymentTactics = Field(default_factory=engine.DeploymentTactics)
    units: dict[str, PlacedUnit] = Field(default_factory=dict)
    conditions: list[str] = Field(default_factory=list, description="Conditions on attacks against this side")
    initiative: int = Field(default=0, ge=-1000, le=1000, description="Added to its roll for who starts a round")
    rerolls: int = Field(default=0, ge=0, le=1000, description="How often in a battle it may have that rolled again")
    starting_points: int = Field(default=0, ge=0, le=MAX_SCORE, description="Victory points that it has at the start")
    weights: Weights = default_weights()


class Spec(combat.Spec):
    rules: Rules = Field(default_factory=Rules)
    table: Table = Field(default_factory=Table)
    terrain: dict[str, Terrain] = Field(default_factory=dict)
    sides: dict[str, Side]

    game_conditions = ("melee", "cover", "unseen")
    morale_names = ("lost", "melee", "strength")

    def names_read_by_game(self) -> frozenset[str]:
        formulas = self.rules.table_formulas.values()
        own = (name for formula in formulas for name in formula.names if "." in name)
        return frozenset(["unit.aura", f"unit.{DIAMETER}", *own])

    def conditions_on(self, unit: engine.Fielded) -> frozenset[str]:
        """The conditions that apply to attacks against a fielded unit."""
        own = unit.placed.conditions if isinstance(unit.placed, PlacedUnit) else []
        return frozenset(self.sides[self.side_names[unit.side]].conditions + own)
