"""`sim replay`: one battle of a run, told turn by turn."""

import itertools
import os
from typing import TYPE_CHECKING, Any

import numpy as np

from sim.batch.interrupts import interruptibly
from sim.engine.scenario import DRAW
from sim.engine.tallies import CASUALTIES, FATES, KILLS, LOSSES, MODELS_LEFT, Fate
from sim.loading import option_values
from sim.loading.argument_checks import public
from sim.loading.scenario import Scenario, ScenarioLike, load
from sim.loading.set_syntax import Overrides
from sim.report.document import Column, Document, Passage, Pictures, Table
from sim.studies.common.playbacks import playback_of, turn_ends
from sim.studies.common.repeat_command import command_for
from sim.studies.common.result import Result
from sim.studies.common.runner import Number, assumptions_of
from sim.words import spoken

if TYPE_CHECKING:
    from sim.engine.match import Transcript

_MOST_PICTURES = 8


class ReplayResult(Result):
    """Its tables: `events` and `units`. It also has `winner`, `ending` and `turns`."""

    def __init__(self, scenario: Scenario, seed: int, trial: int, transcript: "Transcript[Any]") -> None:
        self._scenario, self._seed, self._trial, self._transcript = scenario, seed, trial, transcript
        self._schema = transcript.tallies.schema
        winner, ending, turns = np.argwhere(transcript.tallies.results)[0].tolist()
        self.winner: str = (*self._schema.sides, DRAW)[winner]
        self.ending: str = self._schema.endings[ending]
        self.turns: int = turns

    def _events(self) -> list[dict[str, Any]]:
        schema, events = self._schema, []
        for event in self._transcript.events:
            told = self._scenario.game_definition.narrate(self._scenario.spec, schema, event)
            who = {
                "side": schema.sides[event.side] if event.side >= 0 else None,
                "unit": schema.units[event.unit].id if event.unit >= 0 else None,
                "target": schema.units[event.target].id if event.target >= 0 else None,
            }
            events.append({"turn": int(event.turn), "kind": told.kind, **who, **told.facts, "text": told.text})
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
        tallies = self._transcript.tallies
        casualties = tallies.levels(CASUALTIES).argmax(axis=-1)[:, 1 : self.turns + 1].tolist()
        return {
            "seed": self._seed,
            "trial": self._trial,
            "winner": self.winner,
            "ending": self.ending,
            "turns": self.turns,
            "casualties": dict(zip(self._schema.sides, casualties, strict=True)),
            "counters": dict(zip(self._schema.counters, tallies.counters.sum(axis=1).tolist(), strict=True)),
            "units": self._units(),
            "events": self._events(),
        }

    def _describe(self) -> Document:
        scenario, events, units = self._scenario, self._events(), self._units()
        told = {turn: [e["text"] for e in group] for turn, group in itertools.groupby(events, lambda e: e["turn"])}
        passages = [Passage("Before the battle", told[0])] if 0 in told else []
        for turn in range(self._schema.first_turn, self.turns + 1):
            passages.append(Passage(f"Turn {turn}", told.get(turn, ["Nothing happens."])))
        headings = dict(zip(units[0], ("Side", "Unit", "Size", "Kills", "Losses", "Left", "Fate"), strict=True))
        columns = [
            Column(key, [unit[key] for unit in units], heading, "text" if isinstance(units[0][key], str) else "count")
            for key, heading in headings.items()
        ]
        keys = dict.fromkeys(["turn", "kind", "side", "unit", "target", "text", *itertools.chain(*events)])
        log = [Column(key, [event.get(key) for event in events]) for key in keys]
        outcome = "The battle is drawn" if self.winner == DRAW else f"{self.winner} wins"
        command = command_for("replay", scenario, "--trial", str(self._trial), "--seed", str(self._seed))
        return Document(
            f"{scenario.name}: battle {self._trial:,} of seed {self._seed}",
            f"{outcome} in turn {self.turns} ({spoken(self.ending)}).",
            passages,
            [Table("units", "At the end", columns), Table("events", "Events", log, on_terminal=False)],
            [self._pictures()],
            assumptions_of(scenario),
            command,
            lambda: [playback_of(scenario.game_definition, scenario.spec, self._transcript, "Step by step", command)],
        )

    def _pictures(self) -> Pictures:
        ends = turn_ends(self._transcript).items()
        moments = [(f"After turn {turn}" if turn else "At the start", state) for turn, state in ends]
        chosen = np.unique(np.linspace(0, len(moments) - 1, _MOST_PICTURES).round().astype(int))
        draw, spec = self._scenario.game_definition.picture, self._scenario.spec
        panels = [(moments[index][0], draw(spec, self._schema, moments[index][1])) for index in chosen]
        return Pictures("battle", f"Battle {self._trial:,}, turn by turn", panels)


@public
def replay(
    scenario: ScenarioLike,
    *,
    trial: Number = 0,
    seed: Number = 0,
    set: Overrides | None = None,
    out: str | os.PathLike[str] | None = None,
) -> ReplayResult:
    """Battle number `trial`, from 0, of the run with this seed. The page in `out` steps through it."""
    loaded = load(scenario, set=set)
    number = option_values.whole(trial, "--trial", 0, option_values.MOST_TRIALS - 1)
    dice = option_values.whole(seed, "--seed", 0, option_values.MOST_SEED)
    match = loaded.game_definition.prepare(loaded.spec)
    return ReplayResult(loaded, dice, number, interruptibly(lambda: match.replay(dice, number)))._saved_in(out)
