"""The pictures of the table."""

from sim.games.flames_of_war import GAME
from sim.shapes import Label
from tests.games.flames_of_war.position import Position, unit


def test_the_pictures_name_everyone_on_the_table():
    position = Position({"a": unit("mortar, observer", 36, 2)}, {"d": unit("post", 36, 30)})
    for picture in (GAME.set_up_picture(position.spec), GAME.picture(position.spec, position.schema, position.battle)):
        assert {"a", "observer", "d", "farm"} <= {shape.text for shape in picture.shapes if isinstance(shape, Label)}
