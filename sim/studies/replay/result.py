"""The result object of `sim replay`."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from sim.engine.scenario import DRAW
from sim.engine.tallies import CASUALTIES, FATES, KILLS, LOSSES, MODELS_LEFT, Fate
from sim.loading.scenario import Scenario
from sim.report.document import Document
from sim.studies.common.explanation import Explanation
from sim.studies.common.input_warnings import warnings_of
from sim.studies.common.result import Result
from sim.studies.common.steps import verdict_of
from sim.studies.replay import report

if TYPE_CHECKING:
    import pandas as pd


class ReplayResult(Result):
    """The result of `sim.replay`.

    Attributes
    ----------
    winner : str
        The winning side, or `"draw"`.
    ending : str
        How the battle ended. Each game's page lists its endings.
    turns : int
        The turn in which it ended.
    events : DataFrame
        The battle's log, with a row for each event.
    units : DataFrame
        Each unit's kills, losses and fate.
    win_chance : DataFrame
        A row for each step: the chance after it that each side wins, as `first` and `second`, and of a `draw`.
    turning_points : DataFrame
        The steps that changed that chance most, if any stands out from the noise.
    attacks : DataFrame
        Each attack's `expected` and `actual` result.
    luck : DataFrame
        The same, summed for each side.
    """

    events: "pd.DataFrame"
    units: "pd.DataFrame"
    win_chance: "pd.DataFrame"
    turning_points: "pd.DataFrame"
    attacks: "pd.DataFrame"
    luck: "pd.DataFrame"

    def __init__(self, scenario: Scenario, explained: Explanation) -> None:
        transcript = explained.battle.transcript
        self._scenario, self._explained, self._transcript = scenario, explained, transcript
        self._input_warnings = warnings_of(scenario)
        self._schema = transcript.tallies.schema
        winner, ending, turns = np.argwhere(transcript.tallies.results)[0].tolist()
        self.winner: str = (*self._schema.sides, DRAW)[winner]
        self.ending: str = self._schema.endings[ending]
        self.turns: int = turns

    if not TYPE_CHECKING:  # these two tables need not wait for the rollouts

        @cached_property
        def events(self) -> "pd.DataFrame":
            return report.events_table(self._events()).frame()

        @cached_property
        def units(self) -> "pd.DataFrame":
            return report.units_table(self._units()).frame()

    @cached_property
    def tables(self) -> dict[str, "pd.DataFrame"]:
        return super().tables | {"events": self.events, "units": self.units}

    def _events(self) -> list[dict[str, Any]]:
        schema, events = self._schema, []
        numbers = (number for number, step in enumerate(self._explained.steps) for _ in step.events)
        for event, step in zip(self._transcript.events, numbers, strict=True):
            narrated = self._scenario.game_definition.narrate(self._scenario.spec, schema, event)
            who = {
                "side": schema.sides[event.side] if event.side >= 0 else None,
                "unit": schema.units[event.unit].id if event.unit >= 0 else None,
                "target": schema.units[event.target].id if event.target >= 0 else None,
            }
            when_and_what = {"turn": int(event.turn), "kind": narrated.kind}
            events.append({**when_and_what, **who, **narrated.facts, "text": narrated.text, "step": step})
        return events

    def _units(self) -> list[dict[str, Any]]:
        schema = self._schema
        return [
            {
                "side": schema.sides[unit.side],
                "id": unit.id,
                "models": unit.models,
                "kills": row[KILLS],
                "losses": row[LOSSES],
                "models_left": sum(row[MODELS_LEFT:]),
                "fate": Fate(row[FATES:MODELS_LEFT].index(1)).name.lower(),
            }
            for unit, row in zip(schema.units, self._transcript.tallies.units.tolist(), strict=True)
            if 1 in row[FATES:MODELS_LEFT]
        ]

    def to_dict(self) -> dict[str, Any]:
        tallies, explained = self._transcript.tallies, self._explained
        casualties = tallies.levels(CASUALTIES).argmax(axis=-1)[:, 1 : self.turns + 1].tolist()
        return {
            "seed": explained.battle.seed,
            "trial": explained.battle.trial,
            "winner": self.winner,
            "ending": self.ending,
            "turns": self.turns,
            "verdict": verdict_of(self._scenario.game_definition, self._scenario.spec, self._transcript),
            "casualties": dict(zip(self._schema.sides, casualties, strict=True)),
            "counters": dict(zip(self._schema.counters, tallies.counters.sum(axis=1).tolist(), strict=True)),
            "units": self._units(),
            "events": self._events(),
            "win_chance": list(explained.chance_facts()),
            "win_chance_method": explained.method() if explained.chances else None,
            "turning_points": list(explained.turning_point_facts()),
            "attacks": list(explained.attack_facts()),
            "luck": {side: luck._asdict() for side, luck in zip(self._schema.sides, explained.luck, strict=False)},
            "luck_measure": explained.results.measure or None,
        }

    def _build_document(self) -> Document:
        return report.document(self._scenario, self._explained, self.to_dict())
