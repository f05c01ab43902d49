"""Whole battles, compiled and with bounds checks on, followed event by event by an independent referee."""

from collections import Counter

import numpy as np
import pytest

import sim
from sim.engine.state import BATTLE, Event, Trials
from sim.games.memoir44 import GAME
from sim.games.memoir44.enums import Ending, EventKind
from sim.games.memoir44.rules.hexes import POSITION_OF
from sim.jit import as_numpy, new
from tests.games.memoir44.board import Board, each
from tests.games.memoir44.files import WITH_EXPANSIONS, each_standard, official
from tests.games.memoir44.referee import DECK, Referee

PAIRS = [("random", "random"), ("random", "heuristic"), ("heuristic", "random"), ("heuristic", "heuristic")]


def everything():
    """Every terrain, unit and kind of medal on one crowded board, with the Allies on top."""
    goals = {
        "town": {"side": "both", "hexes": each("2,6")},
        "wood": {"side": "both", "hexes": each("2,14"), "kind": "permanent"},
        "ridge": {"side": "both", "hexes": each("3,9 3,11 2,10"), "kind": "majority"},
        "farm": {"side": "both", "hexes": each("1,17 2,18"), "kind": "sole_control", "turn_start": True},
        "wall": {"side": "both", "hexes": each("5,13"), "kind": "last_to_occupy"},
        "road": {"side": "axis", "hexes": each("3,23 4,24 0,12"), "kind": "exit"},
        "sea": {"side": "allies", "hexes": each("2,0 1,1"), "kind": "exit", "medals": 2},
    }
    allies = {"medals": 8, "paradrop": {"units": 3}, "air_spotters": each("2,10 3,11"), "starting_cards": 2}
    return Board(
        "0,4 1,7:armor 0,10:resistance 2,10 1,13:elite_armor 1,19:special_forces 3,17:artillery 2,22:resistance",
        "5,3:armor 6,6 5,9:special_forces 7,11 6,14:artillery 5,17:armor 5,21 8,18:resistance",
        "beach",
        {"board": {"top": "allies"}, "objectives": goals, "sides": {"allies": allies, "axis": {"medals": 8}}},
        **{"town": "2,6 1,17", "church": "2,18", "forest": "2,14 1,9", "hedgerow": "3,5 2,4 1,15", "hill": "2,10"},
        **{"bluff": "3,9 3,11", "cliff": "3,19 3,21", "steep_hill": "2,20 2,22", "impassable_hill": "0,16"},
        **{"river": "0,2 1,3 2,2 3,1", "bridge": "1,3 2,2", "bunker": "3,17 4,6", "hedgehog": "5,7 6,16"},
        **{"sea_wall": "5,13", "sandbags": "2,10 5,21", "wire": "4,12 4,14 3,15 4,8"},
    ).spec


def expansions():
    """The expansions' terrain, troops and rules on one crowded board."""
    allies = {"medals": 9, "commissar": True, "extra_orders": 1, "strike_back": 1, "overrun_move": True}
    axis = {"medals": 9, "cards": 6, "least_cards": 4, "air_strikes": True, "armor_move": 2, "overrun_move": True}
    mines = {"axis": each("4,6 4,8 4,10 3,13 4,16 3,19 3,9 2,8"), "allies": each("5,13 5,7 5,21")}
    board = {"minefields": mines, "walls": [each("3,21 4,22"), each("3,21 2,20")], "road_gaps": [each("5,11 4,12")]}
    return Board(
        "7,3:engineers 6,8:engineers 7,11:armor 6,12:cavalry 7,15:anti_tank 7,17:flame_tank 6,20:ski_troops"
        " 8,12:mobile_artillery 7,7:sniper 6,16 6,4:armor 8,14:big_guns 7,21:engineers",
        "2,4:japanese_infantry 2,10:japanese_infantry 1,11:armor 2,14:early_anti_tank 1,17:italian_artillery"
        " 2,18:italian_infantry 1,7:heavy_anti_tank 2,22:sniper 1,1:artillery 1,15:tiger 2,6:engineers",
        "country",
        {
            "rules": {"visibility": 2, "light": "dawn"},
            "board": board,
            "sides": {"allies": allies, "axis": axis},
            "objectives": {"hold": {"side": "axis", "hexes": each("2,12 3,11"), "kind": "denial"}},
        },
        **{"road": "8,10 7,11 6,10 5,11 4,12 3,11 2,12 1,11 6,12", "hill_road": "5,13", "railway": "6,14 6,18"},
        **{"frozen_river": "4,14 5,15 5,17 4,18 4,20", "stream": "4,4", "ford": "5,5", "lake": "5,1 5,3"},
        **{"marsh": "3,15 6,6", "jungle": "3,5 3,7 5,9", "oasis": "6,16", "mountain": "1,1 2,2", "hill": "3,3 2,16"},
        **{"ridge": "5,19 6,20", "escarpment": "0,20", "hill_forest": "2,16", "wadi": "3,21 3,23", "trench": "2,14"},
        **{
            "ruins": "2,18",
            "fortress": "2,4",
            "cemetery": "7,13",
            "dam": "4,2",
            "roadblock": "3,17",
            "wire": "5,9 3,7",
        },
        **{"tents": "4,10", "axis_hq": "4,12", "allies_hq": "4,14", "dragons_teeth": "5,23", "prison_camp": "7,19"},
    ).spec


def with_players(spec, players, turns):
    sides = {
        name: side.model_copy(update={"player": player})
        for (name, side), player in zip(spec.sides.items(), players, strict=True)
    }
    return spec.model_copy(update={"sides": sides, "rules": spec.rules.model_copy(update={"turns": turns})})


def battles(spec, players, trials):
    """The log and the last state of each. Random play is cut short, since it would mostly repeat itself."""
    match = GAME.prepare(with_players(spec, players, 30))
    states, tables = match.states(), match.tables(log=new(Event, 10_000))
    for trial in range(trials):
        match.entry(states, tables, Trials(11, trial, trial + 1, np.zeros(0, np.int8)))
        yield as_numpy(tables.log)[: states[BATTLE].core.logged].tolist(), as_numpy(states).view(np.ndarray)[BATTLE]


def assert_same_end(referee, battle):
    units, sides = battle["units"][: len(referee.pieces)], battle["sides"]
    assert [POSITION_OF.get(cell) for cell in units["hex"].tolist()] == [piece.at for piece in referee.pieces]
    assert units["figures"].tolist() == [piece.figures for piece in referee.pieces]
    for name, field in {"sandbags": "sandbags", "wire": "wire", "mines": "has_mines"}.items():
        marked = {POSITION_OF[cell] for cell in np.flatnonzero(battle["hexes"][field]).tolist()}
        assert marked == {at for at, land in referee.land.items() if name in land}
    piles = [battle["deck"], battle["discards"], *sides["hand"]]
    assert sum(piles).tolist() == DECK or referee.spec.rules.air_power_as_bombard
    counted = [referee.deck, referee.discards, *referee.hands]
    assert [pile.tolist() for pile in piles] == [[pile[card] for card in range(len(DECK))] for pile in counted]
    assert sides["medals"].tolist() == np.minimum(referee.earned, sides["medals_needed"]).tolist()
    winner, has_enough = battle["core"]["winner"], (sides["medals"] == sides["medals_needed"]).tolist()
    assert has_enough == [battle["core"]["ending"] == Ending.MEDALS and winner == side for side in range(2)]


def refereed(spec, trials, pairs=PAIRS):
    """How often each kind of event came."""
    referee, seen = Referee(spec), Counter()
    for players in pairs:
        for events, battle in battles(spec, players, trials):
            referee.follow(events)
            assert_same_end(referee, battle)
            seen.update(event[1] for event in events)
    return seen


def test_a_board_with_everything():
    seen = refereed(everything(), 150)
    assert [kind.name for kind in EventKind if seen[kind] < 20 and kind < EventKind.HAZARD] == []


def test_a_board_with_the_expansions():
    seen = refereed(expansions(), 60)
    assert [kind.name for kind in EventKind if seen[kind] < 3 and kind >= EventKind.HAZARD] == []
    assert refereed(expansions(), 1, [("search", "search")])[EventKind.ATTACK] > 5


def test_real_scenarios_with_the_expansions():
    for name in WITH_EXPANSIONS:
        with pytest.warns(sim.InputWarning, match="prose"):
            spec = sim.load(official(f"expansions/{name}")).spec
        assert refereed(spec, 2)[EventKind.ATTACK] > 40


@pytest.mark.parametrize("name", ["crossroads", "landing", "counterattack"])
def test_the_built_in_scenarios(name):
    assert refereed(sim.load(f"memoir44/{name}").spec, 120)[EventKind.ATTACK] > 5000


@each_standard
def test_the_standard_scenarios(name):
    assert refereed(sim.load(official(name)).spec, 8)[EventKind.ATTACK] > 200


def test_search_plays_by_the_rules_too():
    assert refereed(everything(), 3, [("search", "search")])[EventKind.ATTACK] > 30


@pytest.mark.parametrize(
    ("kind", "field", "change"),
    [(EventKind.MOVE, 1, 54), (EventKind.ATTACK, 0, 1), (EventKind.DRAW, 0, 1), (EventKind.RETREAT, 3, 1)],
)
def test_the_referee_objects_to_a_forged_log(kind, field, change):
    spec = sim.load("memoir44").spec
    referee, (events, battle) = Referee(spec), next(battles(spec, PAIRS[-1], 1))
    next(event for event in events if event[1] == kind)[5][field] += change

    def follow():
        referee.follow(events)
        assert_same_end(referee, battle)

    with pytest.raises((AssertionError, KeyError, ValueError)):
        follow()
