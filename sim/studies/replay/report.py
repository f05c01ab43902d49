"""The report of `sim replay`: the battle's log, its units and its pictures."""

import itertools
from typing import TYPE_CHECKING, Any

import numpy as np

from sim.engine.scenario import DRAW
from sim.loading.scenario import Scenario
from sim.report.document import Column, Document, Passage, Pictures, Table
from sim.studies.common.manifests import assumptions_of
from sim.studies.common.playbacks import playback_of, turn_ends
from sim.studies.common.repeat_command import command_for
from sim.words import spoken

if TYPE_CHECKING:
    from sim.engine.match import Transcript

_MAX_PICTURES = 8


def document(scenario: Scenario, transcript: "Transcript[Any]", battle: dict[str, Any]) -> Document:
    """`battle` is the result's JSON."""
    events, units, trial, seed = battle["events"], battle["units"], battle["trial"], battle["seed"]
    winner, ending, turns = battle["winner"], battle["ending"], battle["turns"]
    narrated = {turn: [e["text"] for e in group] for turn, group in itertools.groupby(events, lambda e: e["turn"])}
    passages = [Passage("Before the battle", narrated[0])] if 0 in narrated else []
    for turn in range(transcript.tallies.schema.first_turn, turns + 1):
        passages.append(Passage(f"Turn {turn}", narrated.get(turn, ["Nothing happens."])))
    headings = dict(zip(units[0], ("Side", "Unit", "Size", "Kills", "Losses", "Left", "Fate"), strict=True))
    columns = [
        Column(key, [unit[key] for unit in units], heading, "text" if isinstance(units[0][key], str) else "count")
        for key, heading in headings.items()
    ]
    keys = dict.fromkeys(["turn", "kind", "side", "unit", "target", "text", *itertools.chain(*events)])
    log = [Column(key, [event.get(key) for event in events]) for key in keys]
    outcome = "The battle is drawn" if winner == DRAW else f"{winner} wins"
    command = command_for("replay", scenario, "--trial", str(trial), "--seed", str(seed))
    return Document(
        f"{scenario.name}: battle {trial:,} of seed {seed}",
        f"{outcome} in turn {turns} ({spoken(ending)}).",
        passages,
        [Table("units", "At the end", columns), Table("events", "Events", log, on_terminal=False)],
        [_pictures(scenario, transcript, trial)],
        assumptions_of(scenario),
        command,
        lambda: [playback_of(scenario.game_definition, scenario.spec, transcript, "Step by step", command)],
    )


def _pictures(scenario: Scenario, transcript: "Transcript[Any]", trial: int) -> Pictures:
    ends = turn_ends(transcript).items()
    frames = [(f"After turn {turn}" if turn else "At the start", state) for turn, state in ends]
    chosen = np.unique(np.linspace(0, len(frames) - 1, _MAX_PICTURES).round().astype(int))
    draw, spec = scenario.game_definition.picture, scenario.spec
    panels = [(frames[index][0], draw(spec, transcript.tallies.schema, frames[index][1])) for index in chosen]
    return Pictures("battle", f"Battle {trial:,}, turn by turn", panels)
