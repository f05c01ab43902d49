"""What pictures, stat cards and odds show of the expansions."""

from sim.engine.game import Attack
from sim.games.memoir44 import GAME
from sim.shapes import INK, SIDE_COLOURS, Label
from tests.games.memoir44.board import Board, each


def labels(more):
    shapes = GAME.set_up_picture(Board("8,24", "0,24", "country", more).spec).shapes
    return [shape for shape in shapes if isinstance(shape, Label)]


def test_mines_have_the_colour_of_their_owner():
    mines = {"allies": each("6,12"), "axis": each("2,12"), "neutral": each("4,12")}
    found = labels({"board": {"minefields": mines}})
    assert [label.colour for label in found if label.text == "mines"] == [*SIDE_COLOURS[:2], INK]


def test_an_exit_arrow_points_off_the_board():
    found = labels({"objectives": {"out": {"side": "axis", "kind": "exit", "hexes": each("0,4 8,4 3,1 4,24")}}})
    assert "".join(label.text for label in found if label.text in "⇑⇓⇐⇒") == "⇑⇓⇐⇒"


def test_a_card_speaks_of_stars_only_if_they_hit():
    cards = GAME.stat_cards(Board("8,0:sniper").spec, {})
    assert ["Stars after move" in cards[name].traits.keywords for name in ("sniper", "infantry")] == [True, False]


def test_odds_count_the_star_among_the_faces_that_hit():
    spec = Board("4,0:sniper", "4,6:sniper").spec
    attacker, target = spec.fielded()
    assert (
        "grenade or star (2 faces of 6)" in GAME.odds(spec, Attack((attacker,), target, None, frozenset())).workings[-1]
    )
