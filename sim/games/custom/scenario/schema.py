"""The scenario file. Its units, weapons and dice are those of `sim.combat`."""

from typing import Literal

from pydantic import Field

from sim.combat import schema as combat
from sim.combat.field_types import Length
from sim.engine import scenario as engine
from sim.engine.weights import default_weights
from sim.games.custom.ai.weights import Weights

Stance = Literal["best_range", "hold", "advance"]
Targeting = Literal["best", "weakest", "nearest", "random"]


class _TurnRules(engine.Rules):
    at_limit: Literal["draw", "losses"] = Field(default="draw", description="What decides after the last turn")
    strikes: Literal["simultaneous", "initiative"] = Field(default="simultaneous", description="Who attacks first")
    initiative_die: int = Field(default=6, ge=2, le=1000, description="The sides of the initiative die")
    distance: Length = Field(default=0, description="How far apart the armies start")
    to_move: str | None = Field(default=None, description="The side that `sim advise` advises; by default the first")
    initiative: str | None = Field(default=None, description="The side that has won the first turn's initiative")


class Rules(combat.Rules, _TurnRules):
    """The keys of the turn come before those of the dice, in listings and in stored results."""


class PlacedUnit(engine.PlacedUnit):
    conditions: list[str] = Field(
        default_factory=list, description="Conditions that apply to attacks against this unit"
    )


class Tactics(engine.Tactics):
    stance: Stance = Field(default="best_range", description="How far units close")
    target: Targeting = Field(default="best", description="Which enemy each unit attacks")


class Side(engine.Side):
    tactics: Tactics = Field(default_factory=Tactics)
    units: dict[str, PlacedUnit] = Field(default_factory=dict)
    conditions: list[str] = Field(default_factory=list, description="Conditions on attacks against this side")
    initiative: int = Field(default=0, ge=-1000, le=1000, description='Added to its roll if strikes = "initiative"')
    rerolls: int = Field(default=0, ge=0, le=1000, description='Re-rolls a battle if strikes = "initiative"')
    weights: Weights = default_weights()


class Spec(combat.Spec):
    rules: Rules = Field(default_factory=Rules)
    sides: dict[str, Side]

    def conditions_on(self, unit: engine.Fielded) -> frozenset[str]:
        """The conditions that apply to attacks against a fielded unit."""
        own = unit.placed.conditions if isinstance(unit.placed, PlacedUnit) else []
        return frozenset(self.sides[self.side_names[unit.side]].conditions + own)
