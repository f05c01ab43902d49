"""The scenario file of Flames of War. Lengths are in inches."""

import functools
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from pydantic import Field

from sim.engine import scenario as engine
from sim.engine.scenario import MAX_TURNS, MAX_UNITS, Fielded, Model
from sim.engine.weights import default_weights
from sim.games.flames_of_war.ai.weights import Weights
from sim.games.flames_of_war.rules.distances import PIECE_SIZE
from sim.games.flames_of_war.scenario.roster import Inches, Rating, Score, Team, Unit, team_names
from sim.shapes import Point
from sim.tabletop import scenario as tabletop
from sim.tabletop.scenario import Facing, Position, TerrainFlags

DATA = Path(__file__).parents[1] / "data"

MAX_TEAMS = 320  # a side
MAX_GROUPS = 64  # a side: its units, and their observers
MAX_PROFILES = 64  # kinds of team in one battle
MAX_OBJECTIVES = 8
MAX_OBSTACLES = 16  # a side
SET_UPS = 4  # of each army, from which a battle draws one

ATTACKER, DEFENDER = "attacker", "defender"

Turn = Annotated[int, Field(ge=1, le=MAX_TURNS)]
Priority = Literal["named", "working", "near", "exposed", "weak"]
WithdrawalOrder = Literal["least_needed", "weakest", "farthest", "safest", "least_valuable"]
GivingUp = Literal["threatened", "least_guarded", "nearest"]
PRIORITIES: tuple[Priority, ...] = get_args(Priority)


@functools.cache
def defaults() -> dict[str, Any]:
    """The teams, units and terrain that every scenario starts from."""
    files = (DATA / f"{name}.toml" for name in ("teams", "units", "terrain"))
    return {key: table for file in files for key, table in tomllib.loads(file.read_text("utf-8")).items()}


class Rules(engine.Rules):
    mission: Literal["fighting_withdrawal", "no_mans_land"] = Field(
        default="fighting_withdrawal", description="An attack on a rearguard, or a fair fight for objectives"
    )
    turns: Turn = Field(default=8, description="The last turn. A withdrawal ends as the defender begins it")
    win_from: Turn = Field(default=1, description="The first turn on which holding an objective wins")
    to_move: str | None = Field(default=None, description="Whose turn begins in a position; by default the first's")
    # Fighting Withdrawal
    withdraw_from: Turn = Field(default=3, description="The first turn on which the defender counts his platoons")
    withdraw_at: int = Field(default=5, ge=1, le=300, description="The count, with delay counters, at which one goes")
    delay_counters: int = Field(default=0, ge=0, le=MAX_TURNS, description="The defender's counters at the start")
    rout_distance: Inches = Field(default=8, description="A depleted platoon this near the enemy tests to withdraw")
    remove_objectives_on: list[Turn] = Field(
        default=[6, 7], max_length=MAX_OBJECTIVES, description="The turns on which an attacker's objective is removed"
    )
    # No Man's Land
    first: str | None = Field(default=None, description="The side with the first turn; by default a roll-off")
    win_by: Literal["own", "either"] = Field(default="own", description="Whose objectives a side can win by holding")
    # Special rules
    over_the_wire: bool = Field(default=False, description="Whether obstacles go in the enemy's half, not one's own")
    wire_distance: Inches = Field(default=8, description="How far from the centre line Over the Wire keeps them")
    prepared_positions: bool = Field(default=True, description="Whether infantry and guns start dug in")
    reserves_from: Turn = Field(default=1, description="The first turn on which reserves are rolled for")
    patrol: int = Field(default=2, ge=0, le=MAX_UNITS, description="The platoons on the table in a side's patrol")
    light: Literal["day", "night", "dawn"] = Field(default="day", description="Dawn is night that may end from turn 3")
    # Rules whose reading is uncertain
    ambush_dug_in: bool = Field(default=False, description="Whether infantry and guns appear from ambush dug in")
    fire_after_digging: bool = Field(default=False, description="Whether a platoon that tried to dig in may shoot")
    allocation: list[Priority] = Field(default=list(PRIORITIES), description="Which teams take hits first, in order")
    danger_close: Inches = Field(default=4, description="How far from friends a bombardment's template must be")
    tank_terror: bool = Field(default=True, description="Whether infantry needs a motivation test to charge tanks")
    assault_reach: float = Field(default=2, ge=1, le=4, description="How near an enemy a team must be to strike")
    wire_bog: Score = Field(default=2, description="The score that a tank needs to cross wire")
    mine_anti_tank: Rating = Field(default=5, description="A minefield's rating against top armour")
    night_move: Inches = Field(default=8, description="The longest move at night")
    night_sight: Inches = Field(default=4, description="How far a platoon sees at night, for each pip of a die")


class Terrain(tabletop.Terrain):
    going: Literal["open", "slow", "difficult", "very_difficult"] = Field(
        default="open", description="Rough going slows tanks, and the last two kinds can bog them down"
    )
    conceals: bool = Field(default=False, description="Whether it conceals teams in it or behind it")
    bulletproof: bool = Field(default=False, description="Whether infantry and guns in it have bulletproof cover")
    blocks_sight: bool = Field(default=False, description="Whether sight reaches only 6 inches into it, never through")

    def flags(self) -> TerrainFlags:
        return TerrainFlags(cover=self.bulletproof, blocks_sight=self.blocks_sight)


class Tabletop(tabletop.Tabletop):
    width: float = Field(default=72, ge=24, le=240, description="The length of each side's own edge")
    depth: float = Field(default=48, ge=24, le=240, description="The distance between the two sides' edges")


class Objective(Model):
    position: Position = Field(description="Its centre, as [x, y] from the table's bottom left corner")
    placed_by: str = Field(description="The side that placed it")


class Fortification(Model):
    type: Literal["wire", "minefield", "trench"] = Field(description="What it is; each is 8 wide and 2 deep")
    position: Position = Field(description="Its centre, as [x, y] from the table's bottom left corner")


class PlacedUnit(engine.PlacedUnit):
    models_left: int | None = Field(default=None, ge=1, description="Its teams at the start; the rest are destroyed")
    position: Position | None = Field(default=None, description="Its centre, as [x, y]; by default it is deployed")
    facing: Facing | None = Field(default=None, description="Degrees clockwise from straight up the table")
    starts: Literal["table", "ambush", "reserve"] = Field(default="table", description="Where it is at the start")
    dug_in: bool | None = Field(default=None, description="Whether it starts dug in; by default as the mission says")
    pinned: bool = Field(default=False, description="Whether it starts pinned down")
    bailed_out: int = Field(default=0, ge=0, description="How many of its tanks start bailed out")
    bogged_down: int = Field(default=0, ge=0, description="How many more of its tanks start bogged down")
    last_turn: list[Literal["moved", "doubled", "fired"]] = Field(
        default=[], description="What it did in its last turn; with none of these it has gone to ground"
    )


class Tactics(engine.DeploymentTactics):
    withdraw: WithdrawalOrder = Field(default="least_needed", description="Which platoon the defender pulls out")
    withdraw_first: list[str] = Field(default=[], description="Ids or types of platoons to pull out before any others")
    give_up: GivingUp = Field(default="threatened", description="Which objective the defender removes")
    go_for: Literal["weakest", "nearest", "lasting", "spread"] = Field(
        default="weakest", description="Which objective the attacker goes for"
    )
    objective: str | None = Field(
        default=None, description="An objective by name, for the attacker to go for or the defender to give up first"
    )
    ambush_at: float = Field(
        default=24, ge=0, le=48, description="An ambush waits at least until the enemy is this near an objective"
    )
    assault_at: float = Field(
        default=0.3,
        ge=0,
        le=1,
        description="The least chance of passing defensive fire for a charge; weights bend it between 0 and 1",
    )
    hold_fire: float = Field(
        default=0.25,
        ge=0,
        le=3,
        description="The expected kills for which hidden teams fire, times a factor from the weights",
    )
    double_beyond: float = Field(
        default=18,
        ge=8,
        le=48,
        description="How far from the enemy the double must leave troops, less what the weights dare",
    )
    obstacles: Literal["deny", "delay", "spread"] = Field(
        default="deny", description="Across the enemy's way to his objectives, across his way to ours, or evenly"
    )


class Side(engine.Side):
    deployment_depth: float = Field(default=12, ge=4, le=120, description="How far from its own edge it may deploy")
    ambushes: int = Field(default=0, ge=0, le=MAX_UNITS, description="How many of its platoons may start in ambush")
    reserves: Literal["none", "half", "patrol"] = Field(
        default="none", description="Who starts off the table: nobody, half the platoons, or all but a patrol"
    )
    wire: int = Field(default=0, ge=0, le=MAX_OBSTACLES, description="Pieces of barbed wire that its player lays")
    minefields: int = Field(default=0, ge=0, le=MAX_OBSTACLES, description="Minefields that its player lays")
    fortifications: dict[str, Fortification] = Field(default={}, max_length=2 * MAX_OBSTACLES)
    platoons_destroyed: int = Field(default=0, ge=0, le=MAX_UNITS, description="Platoons lost before a mid-game start")
    tactics: Tactics = Field(default_factory=Tactics)
    weights: Weights = default_weights()
    units: dict[str, PlacedUnit] = Field(default_factory=dict)


class Spec(engine.Spec):
    rules: Rules = Field(default_factory=Rules)
    teams: dict[str, Team] = Field(default_factory=dict)
    units: dict[str, Unit] = Field(default_factory=dict)
    terrain: dict[str, Terrain] = Field(default_factory=dict)
    table: Tabletop = Field(default_factory=Tabletop)
    objectives: dict[str, Objective] = Field(default={}, max_length=MAX_OBJECTIVES)
    sides: dict[str, Side]

    @property
    def is_withdrawal(self) -> bool:
        return self.rules.mission == "fighting_withdrawal"

    def side(self, index: int) -> Side:
        return self.sides[self.side_names[index]]

    def teams_of(self, unit: Fielded) -> tuple[list[str], list[str]]:
        """The platoon's own teams at the start, and its observers."""
        return team_names(self.units[unit.type], self.teams, unit.placed.models_left if unit.placed else None)

    def main_team(self, unit: Fielded) -> Team:
        """Its commonest team."""
        return self.teams[self.teams_of(unit)[0][-1]]

    def plays(self, side: int, role: str) -> bool:
        """Whether a side is the `ATTACKER`, or the `DEFENDER`, of a fighting withdrawal."""
        return self.is_withdrawal and self.side_names[side] == role

    def seen_by(self, side: int, objective: Objective) -> Point:
        """How far an objective is to the right of the table's centre, and ahead of it, as a side sees the table."""
        (x, y), forward = self.table.centred(objective.position), 1.0 - 2 * side
        return forward * x, forward * y

    def starts_dug_in(self, unit: Fielded) -> bool:
        """If it starts on the table, and is not a tank."""
        placed = placement(unit)
        has_stayed = not {"moved", "doubled"} & set(placed.last_turn)
        return self.rules.prepared_positions and has_stayed if placed.dug_in is None else placed.dug_in

    def full_strength(self, kind: str) -> int:
        return sum(map(len, team_names(self.units[kind], self.teams, None)))

    def can_take(self, side: int, objective: Objective) -> bool:
        name = self.side_names[side]
        if self.is_withdrawal:
            return name == ATTACKER
        return self.rules.win_by == "either" or objective.placed_by == name

    def ground(self) -> Tabletop:
        """The table, with the sides' trenches among its areas."""
        trenches = {
            f"{name} {key}": tabletop.Area(type="trench", position=piece.position, size=PIECE_SIZE)
            for name, side in self.sides.items()
            for key, piece in side.fortifications.items()
            if piece.type == "trench"
        }
        return self.table.model_copy(update={"areas": self.table.areas | trenches})


def placement(unit: Fielded) -> PlacedUnit:
    """What the file says of a unit. One from an army has the defaults."""
    return unit.placed if isinstance(unit.placed, PlacedUnit) else _unplaced(unit.type)


@functools.lru_cache(maxsize=1024)
def _unplaced(kind: str) -> PlacedUnit:
    return PlacedUnit(type=kind)
