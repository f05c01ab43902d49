"""Every built-in game keeps the same things in the same modules, as docs/architecture.md says."""

import importlib
from pathlib import Path

import pytest

import sim.games

GAMES = sorted(file.parent.name for file in Path(sim.games.__file__).parent.glob("*/__init__.py"))
SHAPE = {
    "scenario": ["Spec"],
    "terms": ["Ending", "Counter", "Happening"],
    "review": ["review"],
    "briefing": ["outline"],
    "odds": ["odds"],
    "fielding": ["prepare"],
    "state": ["Battle"],
    "turn": ["set_up", "play", "play_trials"],
    "victory": [],
    "roll_call": ["take_count", "finish"],
    "player": [],
    "lookahead": ["shortlist", "redeal", "value"],
    "narration": ["narrate"],
    "picture": ["picture"],
}


@pytest.mark.parametrize("game", GAMES)
def test_each_thing_is_defined_in_its_module(game):
    for name, things in SHAPE.items():
        module = importlib.import_module(f"sim.games.{game}.{name}")
        assert {getattr(module, thing).__module__ for thing in things} <= {module.__name__}


@pytest.mark.parametrize("game", GAMES)
def test_scenarios_are_in_the_usual_folder(game):
    module = importlib.import_module(f"sim.games.{game}")
    assert module.GAME.scenarios == Path(module.__file__).parent / "data" / "scenarios"
