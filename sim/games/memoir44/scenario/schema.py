"""The scenario file of Memoir '44."""

import functools
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, PlainSerializer, PlainValidator

from sim.engine import scenario as outline
from sim.engine.scenario import MAX_TURNS, Fielded, Model
from sim.engine.weights import default_weights
from sim.errors import brief, hint
from sim.games.memoir44.ai.weights import Weights
from sim.games.memoir44.rules.cards import CARD_KINDS, card_called, title
from sim.games.memoir44.rules.hexes import Position, is_on_board
from sim.games.memoir44.scenario.piece_schema import MAX_MEDALS, MAX_MOVE, Dice, SideName, Terrain, Unit

DATA = Path(__file__).parents[1] / "data"

MAX_CARDS = 20
MAX_OBJECTIVES = 48
DAYLIGHT = 6  # the visibility at which nothing limits a range
DRIFTS = 4  # the random steps that a paratrooper takes from the hex aimed at

EXPANSIONS = "memoir44/expansions"
SIDES = ("allies", "axis")


@functools.cache
def defaults() -> dict[str, Any]:
    """The units and terrain that every scenario starts from."""
    return tomllib.loads((DATA / "pieces.toml").read_text("utf-8"))


@functools.cache
def expansion_pieces() -> dict[str, Any]:
    """The units and terrain that a scenario gets by including `EXPANSIONS`."""
    return tomllib.loads((DATA / "includes" / "expansions.toml").read_text("utf-8"))


def _position(value: Any) -> Position:
    if not (isinstance(value, list | tuple) and len(value) == 2 and all(type(part) is int for part in value)):
        raise ValueError(f"found {brief(value)}, but a hex is [row, column], such as [4, 12]")
    if not is_on_board(position := (value[0], value[1])):
        rule = "rows run from 0 to 8 and columns from 0 to 24, and the two are both even or both odd"
        raise ValueError(f"{brief(value)} is not a hex of the board: {rule}")
    return position


def _card(value: Any) -> str:
    if not isinstance(value, str):
        raise ValueError(f'found {brief(value)}, but a card is given by its name, such as "Probe Left"')
    if (card := card_called(value)) is None:
        raise ValueError(f"there is no card called {brief(value)}; {hint(value, map(title, range(CARD_KINDS)))}")
    return title(card)


CardName = Annotated[str, PlainValidator(_card)]
Hex = Annotated[Position, PlainValidator(_position), PlainSerializer(list)]
HexPair = Annotated[list[Hex], Field(min_length=2, max_length=2)]
Factor = Annotated[float, Field(ge=0, le=10)]


class Rules(outline.Rules):
    turns: int = Field(default=MAX_TURNS, ge=1, le=MAX_TURNS, description="The last turn; then it is a draw")
    first: SideName = Field(default="allies", description="Who plays the first card")
    empty_deck: Literal["reshuffle", "allies_win", "axis_wins"] = Field(
        default="reshuffle", description="What happens when the last card is drawn"
    )
    sandbags: int = Field(default=12, ge=0, le=113, description="Dig-In stops when so many sandbags are on the board")
    to_move: SideName | None = Field(default=None, description="Who plays next in a position; by default `first`")
    discards: list[CardName] = Field(default=[], description="The cards in the discard pile, by name")
    # From the expansions
    visibility: int = Field(default=DAYLIGHT, ge=1, le=DAYLIGHT, description="The longest range at night; 6 is day")
    light: Literal["steady", "dawn", "dusk"] = Field(
        default="steady", description="Whether each star of four dice a turn raises the visibility, or lowers it"
    )
    light_side: SideName = Field(default="allies", description="Who rolls those dice, as its turn begins")
    air_power_as_bombard: bool = Field(default=False, description="Whether Artillery Bombard replaces that card")
    mines: list[Dice] = Field(
        default=[0, 0, 0, 1, 1, 2, 2, 3, 4],
        min_length=1,
        max_length=200,
        description="The strengths of the mine tokens",
    )


class Label(Model):
    position: Hex = Field(description="The hex that it is written on")
    text: str = Field(description="What it says")


class Board(Model):
    face: Literal["country", "beach", "winter", "desert"] = Field(default="country", description="The printed side")
    top: SideName = Field(default="axis", description="Whose edge is row 0")
    hexes: dict[str, list[Hex]] = Field(default={}, description="The hexes that have this terrain")
    spans: list[list[Hex]] = Field(
        default=[], description="Long bridges, each from bank to bank: units get on and off only at the ends"
    )
    labels: list[Label] = Field(default=[], description="Captions, for pictures")
    # From the expansions
    minefields: dict[Literal["allies", "axis", "neutral"], list[Hex]] = Field(
        default={}, description="The hexes that this side has mined; neutral mines hit both sides"
    )
    walls: list[HexPair] = Field(default=[], description="Pairs of neighbours between which no unit can step")
    road_gaps: list[HexPair] = Field(default=[], description="Pairs of road hexes that touch, but are not joined")


class Objective(Model):
    side: Literal["allies", "axis", "both"] = Field(description="Who can score it")
    hexes: list[Hex] = Field(description="Where it is")
    kind: Literal[
        "temporary", "permanent", "majority", "sole_control", "last_to_occupy", "sudden_death", "exit", "denial"
    ] = Field(default="temporary", description="How it is won and kept")
    hold: int = Field(default=1, ge=1, description="How many of its hexes must be held")
    medals: int = Field(default=1, ge=0, le=MAX_MEDALS, description="What it is worth")
    turn_start: bool = Field(default=False, description="Whether it is tested only as the scorer's turn begins")
    infantry_medals: int | None = Field(
        default=None, ge=0, le=MAX_MEDALS, description="What an exit is worth for infantry, if that differs"
    )

    def is_for(self, side: str) -> bool:
        return self.side in (side, "both")


class PlacedUnit(outline.PlacedUnit):
    models_left: int | None = Field(default=None, ge=0, description="Its figures at the start; 0 leaves it out")
    position: Hex = Field(description="Its hex, as [row, column]")


class Paradrop(Model):
    units: int = Field(default=0, ge=0, le=outline.MAX_UNITS, description="Units dropped before the first turn")
    type: str = Field(default="infantry", description="Which of the scenario's units they are")
    aim: Hex | None = Field(default=None, description="The hex aimed at; by default the player chooses")


class Tactics(outline.DeploymentTactics):
    advance: Factor = Field(default=1.0, description="How keen units are to close with the enemy")
    caution: Factor = Field(default=1.0, description="How much they mind being shot at: cover, and pulling back")
    focus: Factor = Field(default=1.0, description="How much finishing a unit counts, against hurting several")
    objectives: Factor = Field(default=1.0, description="How strongly objectives draw them")
    thrift: Factor = Field(default=1.0, description="How readily a strong card is saved for a better moment")


class Side(outline.Side):
    cards: int = Field(default=5, ge=1, le=MAX_CARDS, description="The size of its hand")
    starting_cards: int | None = Field(
        default=None, ge=1, le=MAX_CARDS, description="A smaller first hand, which grows by one a turn"
    )
    medals: int = Field(default=5, ge=1, le=MAX_MEDALS, description="The medals that it needs to win")
    starting_medals: int = Field(default=0, ge=0, le=MAX_MEDALS, description="Medals that it has at the start")
    hand: list[CardName] = Field(default=[], description="Cards that it holds, by name; the rest are dealt at random")
    last_card: CardName | None = Field(default=None, description="The card that it has just played")
    last_section: Literal["left", "centre", "right"] | None = Field(
        default=None, description="Where it played that, as it sees the board, if that was Infantry Assault"
    )
    air_spotters: list[Hex] = Field(default=[], description="While it holds one of these, Recon may be Air Power")
    # From the expansions
    air_strikes: bool = Field(default=False, description="Whether it may always play a Recon as Air Power")
    commissar: bool = Field(default=False, description="Whether it must choose its card a turn ahead")
    commissar_card: CardName | None = Field(default=None, description="The card of its `hand` that it has so chosen")
    extra_orders: int = Field(default=0, ge=0, le=4, description="Added to every card that orders a number of units")
    least_cards: int | None = Field(
        default=None, ge=1, le=MAX_CARDS, description="Each unit lost costs it a card, until its hand is this small"
    )
    armor_move: int | None = Field(default=None, ge=0, le=MAX_MOVE, description="The most hexes that its armor moves")
    overrun_move: bool = Field(default=False, description="Whether its units may move one more hex before an overrun")
    strike_back: Dice = Field(default=0, description="Dice of a unit that a close assault leaves with one figure")
    paradrop: Paradrop = Field(default_factory=Paradrop)
    tactics: Tactics = Field(default_factory=Tactics)
    weights: Weights = default_weights()
    units: dict[str, PlacedUnit] = Field(default_factory=dict)


class Dropped(outline.PlacedUnit):
    """Stands for a unit that comes by parachute."""


class Spec(outline.Spec):
    rules: Rules = Field(default_factory=Rules)
    units: dict[str, Unit] = Field(default_factory=dict)
    terrain: dict[str, Terrain] = Field(default_factory=dict)
    board: Board = Field(default_factory=Board)
    objectives: dict[str, Objective] = Field(default={}, max_length=MAX_OBJECTIVES)
    sides: dict[str, Side]

    def fielded(self) -> Iterator[Fielded]:
        """Paratroops come last."""
        yield from (unit for unit in super().fielded() if not (unit.placed and unit.placed.models_left == 0))
        for index, side in enumerate(self.sides.values()):
            for number in range(1, side.paradrop.units + 1):
                yield Fielded(index, f"paratroops_{number}", side.paradrop.type, Dropped(type=side.paradrop.type))

    def figures_at_start(self, unit: Fielded) -> int:
        return (unit.placed and unit.placed.models_left) or self.units[unit.type].models

    def most_figures(self, unit: Fielded) -> int:
        """In a position, `models_left` tells of losses. At the start of a battle, it is a smaller unit."""
        is_position = self.rules.start_turn > 1 or self.rules.to_move is not None
        return self.units[unit.type].models if is_position else self.figures_at_start(unit)
