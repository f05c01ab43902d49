"""The report of `sim replay`: the battle's log, its units and its pictures."""

import itertools
from operator import itemgetter
from typing import TYPE_CHECKING, Any

import numpy as np

from sim.loading.scenario import Scenario
from sim.report.document import Column, Document, Passage, Pictures, Table
from sim.studies.common.explanation import Explanation
from sim.studies.common.manifests import assumptions_of
from sim.studies.common.playbacks import NOTHING_HAPPENS, playback_of
from sim.studies.common.repeat_command import command_for
from sim.studies.common.steps import turn_ends
from sim.studies.common.wording import SideName, capitalised
from sim.studies.replay import explanation_report
from sim.words import counted, first_named, spoken

if TYPE_CHECKING:
    from sim.engine.match import Transcript

_MAX_PICTURES = 8


def document(scenario: Scenario, explained: Explanation, battle: dict[str, Any]) -> Document:
    """`battle` is the result's JSON."""
    units, trial, seed = battle["units"], battle["trial"], battle["seed"]
    rollouts = [] if explained.rollouts is None else ["--rollouts", str(explained.rollouts)]
    command = command_for("replay", scenario, "--trial", str(trial), "--seed", str(seed), *rollouts)
    return Document(
        f"{scenario.name}: battle {trial:,} of seed {seed}",
        battle["verdict"],
        [*_passages(explained, battle), *explanation_report.passages(explained, battle)],
        [units_table(units), *explanation_report.tables(explained, battle), events_table(battle["events"])],
        [_pictures(scenario, explained.battle.transcript, trial), *explanation_report.charts(explained, battle)],
        [*explanation_report.notes(explained), *assumptions_of(scenario)],
        command,
        lambda: [playback_of(explained, "Step by step", command)],
        game=scenario.game_definition.title,
        reasons=[*_reasons(units), *explanation_report.reasons(explained, battle)],
    )


def units_table(units: list[dict[str, Any]]) -> Table:
    headings = dict(zip(units[0], ("Side", "Unit", "Size", "Kills", "Losses", "Left", "Fate"), strict=True))
    columns = [
        Column(key, [unit[key] for unit in units], heading, "text" if isinstance(units[0][key], str) else "count")
        for key, heading in headings.items()
    ]
    return Table("units", "At the end", columns)


def events_table(events: list[dict[str, Any]]) -> Table:
    facts = (key for key in itertools.chain(*events) if key != "step")
    keys = dict.fromkeys(["turn", "kind", "side", "unit", "target", "text", *facts, "step"])
    return Table("events", "Events", [Column(key, [event.get(key) for event in events]) for key in keys], False)


def _reasons(units: list[dict[str, Any]]) -> list[str]:
    """What each side lost, and which of its units killed most."""
    sentences = []
    for side, group in itertools.groupby(sorted(units, key=itemgetter("side")), itemgetter("side")):
        army = list(group)
        lost, models = (sum(unit[key] for unit in army) for key in ("losses", "models"))
        text = f"{SideName(side)} lost {lost:,} of {counted(models, 'model')}"
        if fled := sum(unit["models_left"] for unit in army if unit["fate"] == "fled"):
            text += f", and {fled:,} more fled"
        if len(army) > 1 and (most := max(unit["kills"] for unit in army)):
            best = first_named((spoken(unit["id"]) for unit in army if unit["kills"] == most), 3)
            text += f". Most kills: {most:,}, by {best}"
        sentences.append(f"{capitalised(text)}.")
    return sentences


def _passages(explained: Explanation, battle: dict[str, Any]) -> list[Passage]:
    """The log, turn by turn. The first line of each step has its number, and its last has any new chance to win."""
    told: dict[int, list[str]] = {}
    width = len(str(max((event["step"] for event in battle["events"]), default=0)))
    for index, event in enumerate(battle["events"]):
        step = explained.steps[event["step"]]
        number = event["step"] if index == step.events[0] else ""
        chance = explanation_report.new_chance(explained, event["step"]) if index == step.events[-1] else ""
        told.setdefault(event["turn"], []).append(f"{number:>{width}}  {explained.line(index)}{chance}")
    passages = [Passage("Before the battle", told[0])] if 0 in told else []
    for turn in range(explained.battle.match.schema.first_turn, battle["turns"] + 1):
        passages.append(Passage(f"Turn {turn}", told.get(turn, [NOTHING_HAPPENS])))
    return [*passages, Passage("The end", [battle["verdict"]])]


def _pictures(scenario: Scenario, transcript: "Transcript[Any]", trial: int) -> Pictures:
    ends = turn_ends(transcript).items()
    frames = [(f"After turn {turn}" if turn else "At the start", state) for turn, state in ends]
    chosen = np.unique(np.linspace(0, len(frames) - 1, _MAX_PICTURES).round().astype(int))
    draw, spec = scenario.game_definition.picture, scenario.spec
    panels = [(frames[index][0], draw(spec, transcript.tallies.schema, frames[index][1])) for index in chosen]
    return Pictures("battle", f"Battle {trial:,}, turn by turn", panels)
