"""What a game tells the viewer about an event of its log."""

from dataclasses import dataclass
from enum import Enum, auto


class Role(Enum):
    """How an event is grouped into the steps of a replay. A decision always begins a step."""

    ACTION = auto()  # begins a step
    LEAD = auto()  # begins a step, which the same unit's next action joins: "It activates"
    TOGETHER = auto()  # begins a step, which the next events of its kind join: simultaneous moves
    RESULT = auto()  # joins the step before


@dataclass(frozen=True)
class Cue:
    """Losses, and where a unit goes, are found by comparing the scenes. Units are `Piece.number`s."""

    role: Role = Role.RESULT
    unit: int | None = None
    attacks: int | None = None  # its target
    remark: str = ""  # a word beside the unit, such as "flees"
    effect: str = "no loss"  # a word beside the target, if that loses no model
    moves: bool = False  # whether it is a move, so that even a short one is drawn
    is_early: bool = False  # whether the event is logged before it changes the state
    leaves: bool = False  # whether an early event takes the unit off the field
