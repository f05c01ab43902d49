"""Nothing that a reader needs is covered or cut off, in a picture of a battle or in a figure."""

import itertools
import math

import pytest
from matplotlib.textpath import TextPath

import sim
from sim import games
from sim.report import figures
from sim.report.document import Axis, Curve, HeatMap, Pictures, Plot
from sim.scenes.compose import compose
from sim.scenes.labels import moved_aside, place_labels
from sim.scenes.scene import Key, Piece
from sim.shapes import PAPER, SIDE_COLOURS, Label, Picture, Polygon, rectangle, text_width
from sim.tabletop import render
from sim.tabletop.scenario import Tabletop


def tagged(text, side, bodies):
    return Piece((), tuple(bodies), text, side)


def bounds(corners):
    xs, ys = zip(*corners, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def overlap(one, other):
    return all(one[axis] < other[axis + 2] and other[axis] < one[axis + 2] for axis in range(2))


def tags_in(shapes):
    polygons = (shape for shape in shapes if isinstance(shape, Polygon))
    return [bounds(shape.corners) for shape in polygons if shape.fill == PAPER and shape.outline in SIDE_COLOURS]


def test_tags_of_units_heaped_in_a_corner_stay_apart_and_on_the_table():
    body = rectangle(0, 0, 4, 2)
    tags = tags_in(place_labels([tagged(f"unit {number}", 0, [body]) for number in range(8)], [], (100, 60), 2))
    assert len(tags) == 8
    assert not any(overlap(*pair) for pair in itertools.combinations(tags, 2))
    assert min(min(tag) for tag in tags) >= 0


def test_a_tag_sits_on_a_large_unit_and_beside_a_small_one():
    large, small = rectangle(10, 10, 30, 20), rectangle(70, 20, 2, 2)
    beside, on = tags_in(place_labels([tagged("foot", 0, [large]), tagged("gun", 1, [small])], [], (100, 60), 2))
    assert overlap(on, bounds(large))
    assert not overlap(beside, (70.2, 20.2, 71.8, 21.8))


def test_a_small_unit_among_large_ones_is_not_hidden():
    small = rectangle(46.8, 77.5, 7.5, 2.5)
    large = [rectangle(30, 77, 15, 3), rectangle(56, 77, 15, 3), rectangle(32, 72, 18, 2.5), rectangle(52, 72, 18, 2.5)]
    labels = [*(tagged("hussars 1: 7", 0, [body]) for body in large), tagged("small command: 3", 0, [small])]
    assert not any(overlap(tag, (47.5, 78, 53.5, 79.5)) for tag in tags_in(place_labels(labels, [], (120, 80), 1.92)))


def test_the_name_of_some_terrain_moves_out_from_under_a_unit():
    name, unit = Label((20, 20), "old wood", 2), rectangle(17, 17, 6, 6)
    (x, y), width = moved_aside(name, [tagged("", 0, [unit])], (100, 60)).centre, text_width(name.text, 2)
    assert not overlap((x - width / 2, y - 1, x + width / 2, y + 1), bounds(unit))
    assert math.dist((x, y), name.centre) <= 5
    assert moved_aside(name, [tagged("", 0, [rectangle(60, 40, 6, 6)])], (100, 60)) == name


@pytest.mark.parametrize("values", [[1, 2, 3, 7, 50], [0.25, 0.5, 1000], [1.00001, 1.00002]])
def test_a_heat_map_has_a_tick_at_each_cell_with_its_value(values):
    scores = [[0.4] * len(values), [0.6] * len(values)]
    figure = figures.draw([HeatMap("map", "", Axis("x", values), Axis("y", [3, 30]), scores, "Score")])
    axes = figure.subfigs[0].axes[0]
    edges = axes.collections[0].get_coordinates()[0, :, 0]
    assert [float(tick.get_text().replace(",", "")) for tick in axes.get_xticklabels()] == values
    assert axes.get_xticks().tolist() == ((edges[:-1] + edges[1:]) / 2).tolist()
    assert [tick.get_text() for tick in axes.get_yticklabels()] == ["3", "30"]


def test_no_tag_or_unit_covers_an_objective_s_name():
    shapes = sim.check("flames-of-war")._document.charts[0].panels[0][1].shapes
    for name in sim.load("flames-of-war").spec.objectives:
        (place,) = (at for at, shape in enumerate(shapes) if isinstance(shape, Label) and shape.text == name)
        later = [bounds(shape.corners) for shape in shapes[place:] if isinstance(shape, Polygon)]
        assert not any(overlap(box, shapes[place].centre * 2) for box in later)


@pytest.mark.parametrize(("width", "depth", "x", "y"), [(120, 80, 110, 30), (72, 48, 65, 15), (3, 2, 2.8, 0.6)])
def test_a_unit_stands_where_the_axes_give_its_position(width, depth, x, y):
    table = Tabletop(width=width, depth=depth)
    body, _ = render.unit_shapes(table, table.block((x, y), 0, (0.2, 0.2)), 0)
    rest = compose(render.table_scene(table, {}, [Piece((body,), (body.corners,))], Key())).shapes
    (unit,) = (shape for shape in rest if isinstance(shape, Polygon) and shape.fill == body.fill)
    left, top, right, bottom = bounds(unit.corners)
    numbers = [shape for shape in rest if isinstance(shape, Label)]
    below = max((each.centre for each in numbers if each.text == str(x)), key=lambda centre: centre[1])
    beside = min(each.centre for each in numbers if each.text == str(y))
    assert (below[0], beside[1]) == pytest.approx(((left + right) / 2, (top + bottom) / 2), abs=0.002)


@pytest.mark.parametrize("game", games.names())
def test_a_picture_has_a_key_to_its_sides_and_no_label_cut_off(game):
    (pictures,) = sim.replay(game, rollouts=0)._document.charts
    for _, picture in pictures.panels:
        labels = [shape for shape in picture.shapes if isinstance(shape, Label)]
        assert all(any(label.text.startswith(side) for label in labels) for side in sim.load(game).sides)
        for label in labels:
            (x, y), reach = label.centre, text_width(label.text, label.height) / 2
            assert reach - 0.01 <= x <= picture.width - reach + 0.01, label
            assert 0 < y < picture.height, label
        assert not any(overlap(*pair) for pair in itertools.combinations(tags_in(picture.shapes), 2))


def test_a_name_with_dollar_signs_is_drawn_letter_for_letter():
    picture = Picture(40, 10, (Label((20, 5), "$x$", 2),))
    (axes,) = figures.draw([Pictures("field", "", [("", picture)])]).subfigs[0].axes
    assert len(axes.patches[-1].get_path()) == sum(len(TextPath((0, 0), letter)) for letter in "$x$")


@pytest.mark.parametrize("kind", ["lines", "columns", "bars", "dots"])
def test_long_words_stay_inside_a_figure(kind):
    words = "the heavy cavalry of the guard, with its lances and its pistols "
    curves = [Curve(f"{number} {words}", [0.2, 0.5]) for number in range(1 if kind == "bars" else 3)]
    figure = figures.draw([Plot("plot", 2 * words, kind, Axis(words, [words, "foot"]), Axis(words), curves)])
    figures.png(figure)
    (panel,) = figure.subfigs
    for part in (*panel.axes, *panel.legends, *panel.texts):
        assert all(figure.bbox.padded(1).contains(*corner) for corner in part.get_tightbbox().corners()), part
