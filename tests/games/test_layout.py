"""Every built-in game keeps the same things in the same modules, as docs/architecture.md says."""

import importlib
from pathlib import Path

import pytest

import sim
import sim.games

FOLDER = Path(sim.games.__file__).parent
GAMES = sorted(file.parent.name for file in FOLDER.glob("*/__init__.py"))
LAYOUT = {
    "advice": ["GameAdviser"],
    "enums": ["Ending", "Counter", "EventKind"],
    "state": ["Battle"],
    "turn": ["set_up", "play", "play_trials"],
    "scenario.schema": ["Spec"],
    "scenario.validation": ["review"],
    "scenario.position": ["position_problems", "apply_position"],
    "scenario.build_state": ["prepare"],
    "rules.victory": [],
    "rules.odds": [],
    "rules.stats": ["record_turn", "finish"],
    "ai.weights": ["Weights"],
    "ai.heuristic": [],
    "ai.reactions": [],
    "ai.random_player": [],
    "ai.search_hooks": ["shortlist", "redeal", "value"],
    "view.summary": ["outline"],
    "view.narration": ["narrate"],
    "view.render": ["scene"],
    "view.replay": ["cue", "why_it_ended"],
}
each_game = pytest.mark.parametrize("game", GAMES)


@each_game
def test_each_thing_is_defined_in_its_module(game):
    for name, things in LAYOUT.items():
        module = importlib.import_module(f"sim.games.{game}.{name}")
        assert {getattr(module, thing).__module__ for thing in things} <= {module.__name__}


@each_game
def test_scenarios_and_weights_are_in_the_usual_folders(game):
    definition = importlib.import_module(f"sim.games.{game}").GAME
    assert definition.scenarios == FOLDER / game / "data" / "scenarios"
    for side in sim.load(definition.name).spec.sides.values():
        assert side.weights.folder == FOLDER / game / "data" / "weights"
        assert side.weights == side.weights.built_in(side.weights.default)


@each_game
def test_only_the_turn_and_the_reactions_ask_who_plays_at_random(game):
    asking = {file for file in (FOLDER / game).rglob("*.py") if "plays_at_random" in file.read_text("utf-8")}
    assert asking <= {FOLDER / game / "turn.py", FOLDER / game / "ai" / "reactions.py"}
