"""The scenario editor's files: what is read, what is refused, and what `sim new` keeps."""

import copy
import json
import warnings

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sim
from sim.games.memoir44 import GAME
from sim.games.memoir44.rules.hexes import neighbours
from sim.games.memoir44.rules.terrain import names_by_hex, sites_of
from sim.games.memoir44.scenario.deployment import deployment
from sim.games.memoir44.scenario.editor import reader
from tests.games.memoir44.board import each
from tests.games.memoir44.files import each_standard, official
from tests.support import refusal

pytestmark = pytest.mark.filterwarnings("ignore::sim.InputWarning")

INFO = {"starting": "PLAYER2", "side_player1": "AXIS", "side_player2": "ALLIES"}
INFO |= {"cards_player1": 4, "cards_player2": 6, "victory_player1": 3, "victory_player2": 5}


def hexagon(row, col, **pieces):
    return {"row": row, "col": col} | {key: {"name": v} if isinstance(v, str) else v for key, v in pieces.items()}


def document(*hexagons, info=None, **board):
    units = [hexagon(0, 0, unit="infger"), hexagon(8, 24, unit="tankus")]
    return {
        "game_info": INFO | (info or {}),
        "board": {"type": "STANDARD", "face": "COUNTRY", "hexagons": [*units, *hexagons]} | board,
        "text": {"fr": {"name": "Le gué"}, "en": {"name": "The ford", "rules": "The hills are steep."}},
    }


@pytest.fixture
def saved(tmp_path):
    def save(content, encoding="utf-8"):
        (tmp_path / "ford.m44").write_text(json.dumps(content, ensure_ascii=False), encoding)
        return tmp_path / "ford.m44"

    return save


def loaded_with_warnings(file):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", sim.InputWarning)
        return sim.load(file).spec, "\n".join(str(warning.message) for warning in caught)


def hexes(text):
    return sorted(map(tuple, each(text)))


def test_a_file_is_read_with_a_warning_about_its_prose(saved):
    medal = {"name": "medal1", "group": ["k4", "A1"], "medal": {"permanent": True, "nbr_hex": 2, "counts_for": 3}}
    bridge = hexagon(4, 12, terrain="river", rect_terrain="bridge", obstacle="sand", tags=[medal])
    spec, said = loaded_with_warnings(saved(document(bridge, hexagon(7, 1, unit={"name": "inf2us", "nbr_units": 2}))))
    assert (spec.name, spec.rules.first, spec.board.top) == ("The ford", "allies", "axis")
    assert [(side.cards, side.medals) for side in spec.sides.values()] == [(6, 5), (4, 3)]
    assert names_by_hex(spec)[4, 12] == ["river", "bridge", "sandbags"]
    (goal,) = spec.objectives.values()
    assert (goal.side, goal.kind, goal.hold, goal.medals) == ("allies", "permanent", 2, 3)
    assert goal.hexes == [(4, 12), (5, 21), (8, 0)]
    rangers = spec.units[spec.sides["allies"].units["special_forces_1"].type]
    assert (rangers.models, rangers.move_and_battle) == (2, 2)
    assert all(words in said for words in ("not applied", "The hills are steep", "sim new"))


def test_the_allies_may_be_on_top(saved):
    spec = sim.load(saved(document(info={"side_player1": "ALLIES", "side_player2": "AXIS"}))).spec
    assert (spec.board.top, spec.rules.first, spec.sides["allies"].cards) == ("allies", "axis", 4)


def test_a_file_that_does_not_say_who_starts_is_played_with_a_warning(saved):
    spec, said = loaded_with_warnings(saved(document(info={"starting": None})))
    assert (spec.rules.first, "rules.first" in said) == ("allies", True)


def test_a_placeholder_is_not_taken_for_a_title(saved):
    assert (
        sim.load(saved(document() | {"text": {"en": {"name": "My title"}, "fr": {"name": "Le gué"}}})).name == "Le gué"
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_other_spellings_give_the_same_scenario(saved, encoding):
    wood = hexagon(3, 3, terrain="woods", unit={"name": "infus", "nbr_units": 3})
    plain = sim.load(saved(document(wood))).spec
    again = {"row": "3", "col": "3", "terrain": {"name": "woods"}, "unit": {"name": "infus", "nbr_units": "3"}}
    other = document(again, again, {"row": 5, "col": 5, "tags": []}, info={"cards_player1": "4"}, type="standard")
    other["board"]["hexagons"] = {"item": other["board"]["hexagons"][::-1]}
    assert sim.load(saved(other, encoding)).spec == plain


@pytest.mark.parametrize(
    ("name", "terrain"),
    [("wforest", "forest"), ("palmtrees", "forest"), ("bled", "town"), ("dhill", "hill"), ("church", "church")],
)
def test_expansion_pieces_that_are_only_data(saved, name, terrain):
    spec = sim.load(saved(document(hexagon(4, 12, terrain=name, unit="infru"), face="WINTER"))).spec
    assert (spec.board.hexes, spec.sides["allies"].units["infantry_1"].position) == ({terrain: [(4, 12)]}, (4, 12))


@pytest.mark.parametrize(
    ("name", "cover"), [("bunker", 0), ("casemate", 1), ("wbunker", 1), ("dbunker", 1), ("pbunker", 1)]
)
def test_a_field_bunker_shelters_the_side_that_takes_it(saved, name, cover):
    spec = sim.load(saved(document(hexagon(4, 12, rect_terrain=name, unit="gunger")))).spec
    site = sites_of(spec, deployment(spec, sites_of(spec)))[4, 12]
    assert [site.cover(side, "infantry") for side in ("axis", "allies")] == [1, cover]


def test_two_like_medals_on_a_hex_are_two_but_a_hex_listed_twice_is_one(saved):
    town = hexagon(4, 12, terrain="buildings", tags=[{"name": "medal1"}] * 2)
    assert [goal.hexes for goal in sim.load(saved(document(town, town))).spec.objectives.values()] == [[(4, 12)]] * 2


def test_an_exit_is_worth_what_its_marker_says(saved):
    marker = {"name": "tag4", "behavior": "EXIT_MARKER", "side": "ALLIES", "medal": {"counts_for": 2}}
    (goal,) = sim.load(saved(document(hexagon(0, 12, tags=[marker])))).spec.objectives.values()
    assert (goal.kind, goal.side, goal.medals) == ("exit", "allies", 2)


def test_every_piece_that_the_game_lacks_is_named_with_its_hex(saved):
    lacking = {
        "cave": hexagon(1, 1, terrain="pcave"),
        "loco": hexagon(2, 2, rect_terrain="loco"),
        "abatis": hexagon(3, 3, obstacle="abatis"),
        "vehus": hexagon(4, 4, unit="vehus"),
        "mortars": hexagon(5, 5, unit={"name": "infus", "badge": "badge41"}),
        "CANNOT_EXIT": hexagon(6, 6, unit={"name": "tank2ger", "behavior": "CANNOT_EXIT"}),
        "camouflage": hexagon(7, 7, tags=[{"name": "tag14"}]),
    }
    lines = refusal(sim.load, saved(document(*lacking.values()))).splitlines()
    for number, (word, line) in enumerate(zip(lacking, lines, strict=True), 1):
        assert (word in line, f"hex {number},{number}" in line) == (True, True)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (document(type="BRKTHRU"), "BRKTHRU"),
        (document(hexagon(4, 13, terrain="woods")), "row 4, col 13"),
        (document(hexagon(0, 0, unit="tankger")), "already holds"),
        (document(hexagon(4, 12, terrain="river", unit="infus")), "cannot stand on hex 4,12"),
        (document(info={"cards_player1": "many"}), "cards_player1"),
        (document(info={"side_player2": "AXIS"}), "side_player2"),
        (document(info={"cards_player1": float("nan")}), "cards_player1: found nan"),
        ([1, 2], "not an editor file"),
    ],
)
def test_a_faulty_file_is_refused(saved, content, words):
    assert words in refusal(sim.load, saved(content))


def places(value, path=()):
    yield path
    children = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, child in children:
        yield from places(child, (*path, key))


TAG = {"name": "medal1", "group": ["k4"], "side": "ALLIES", "medal": {"nbr_hex": 1, "permanent": True}}
OPTIONS = {"airdrop": {"side": "ALLIES", "nbr_units": 2, "unit": {"name": "infus"}}, "hill317": ["G5"], "gung_ho": True}
RICH = document(
    hexagon(5, 5, terrain={"name": "wadi", "orientation": 2}, tags=[{"name": "tag3", "side": "AXIS"}]),
    hexagon(
        4, 12, terrain={"name": "hills", "behavior": "CLIFF"}, unit={"name": "infus", "badge": "badge1"}, tags=[TAG]
    ),
    info={"victory": {"condition": [{"group_sudden_death": {"side": "AXIS", "number": 1, "group": ["G5"]}}]}}
    | {"options": OPTIONS, "date_begin": "1942-01-01"},
    labels=[{"row": 1, "col": 1, "text": ["Here"]}],
) | {"meta_data": {"scenario_id": "2"}}


@given(st.sampled_from(list(places(RICH))[1:]), st.sampled_from([None, True, -1, 1.5, 10**30, "", "x", [[]], {"a": 1}]))
def test_no_damage_to_a_file_crashes_the_reader(path, value):
    content = node = copy.deepcopy(RICH)
    for key in path[:-1]:
        node = node[key]
    node[path[-1]] = value
    data, problems = reader.read(json.dumps(content).encode())
    assert problems
    if all(problem.warning for problem in problems):
        assert data["sides"].keys() == {"allies", "axis"}
        assert reader.commentary(json.dumps(content).encode())


def test_new_keeps_awkward_text_as_text(saved, tmp_path):
    text = 'a "quote"\\ \x00\x7f\u2028\r[sides.axis]\ncards = 1 ☃'
    source = saved(
        document(labels=[{"row": 1, "col": 1, "text": [text]}]) | {"text": {"en": {"name": text, "x": text}}}
    )
    assert sim.load(sim.new(source, tmp_path / "mine.toml")).spec == sim.load(source).spec


@each_standard
def test_a_standard_scenario_is_recognised_and_converts_without_loss(name, tmp_path):
    spec, said = loaded_with_warnings(file := official(name))
    converted = sim.new(file, tmp_path / "mine.toml")
    assert (said, sim.load(converted).spec) == ("", spec)
    original = json.loads(file.read_text("utf-8"))
    assert sum(len(side.units) for side in spec.sides.values()) == sum(
        "unit" in h for h in original["board"]["hexagons"]
    )
    words = set(converted.read_text("utf-8").replace("-\n#   ", "-").split())
    for texts in original["text"].values():
        assert {word for text in texts.values() for word in str(text).split() if word.isalpha()} <= words


@each_standard
def test_a_standard_scenario_plays_to_its_end(name):
    assert GAME.prepare(sim.load(official(name)).spec).play(0, 0, 200).outcomes[2] <= 1


@pytest.mark.parametrize("added", [hexagon(8, 24, obstacle="wire"), hexagon(2, 6, tags=[{"name": "medal1"}] * 2)])
def test_a_changed_standard_scenario_loses_its_prose_rules_and_says_so(saved, added):
    content = json.loads(official("pegasus-bridge").read_text("utf-8"))
    content["board"]["hexagons"].append(added)
    spec, said = loaded_with_warnings(saved(content))
    assert (spec.sides["axis"].starting_cards, "Pegasus Bridge, but another layout" in said) == (None, True)


@pytest.mark.parametrize(
    ("name", "words"), [("omaha-beach-overlord", "OVERLORD"), ("expansions/1302-NijmegenBridges", "hex 7,1")]
)
def test_real_files_with_what_the_game_lacks_are_refused(name, words):
    assert words in refusal(sim.load, official(name))


def standard(name):
    return sim.load(official(name)).spec


def test_a_copy_that_gives_the_starting_hand_equals_the_editors_own_file():
    assert standard("expansions/2-PegasusBridge") == standard("pegasus-bridge")


def test_a_standard_scenario_keeps_a_hand_that_its_user_changed(saved):
    content = json.loads(official("pegasus-bridge").read_text("utf-8"))
    content["game_info"]["cards_player1"] = 5
    axis = sim.load(saved(content)).spec.sides["axis"]
    assert (axis.starting_cards, axis.cards) == (2, 5)


def test_the_edition_with_a_church_has_the_paradrop_that_its_option_gives(saved):
    spec, said = loaded_with_warnings(file := official("expansions/3-SainteMereEglise"))
    assert (spec.sides, spec.board.hexes["church"], said) == (standard("sainte-mere-eglise").sides, [(4, 12)], "")
    content = json.loads(file.read_text("utf-8"))
    content["game_info"]["options"]["airdrop"]["nbr_units"] = 6
    assert sim.load(saved(content)).spec.sides["allies"].paradrop.units == 6


def kinds(spec, side):
    return [spec.units[unit.type] for unit in spec.sides[side].units.values()]


@pytest.mark.parametrize(
    ("name", "terrain", "where"),
    [
        ("omaha-beach", "bluff", "3,3 3,5 3,9 3,11 3,13 3,17 3,19 3,21 4,0 4,24"),
        ("omaha-beach", "sea_wall", "5,19 5,21"),
        ("pointe-du-hoc", "hill", "4,20"),
        ("operation-luttich", "hill", ""),
        ("saverne-gap", "hill", ""),
        ("montelimar", "impassable_hill", "2,20 3,19 4,18 4,20 5,19 6,20"),
        ("st-vith", "impassable_hill", "6,6 6,8 6,10 6,12 6,14 6,16"),
    ],
)
def test_terrain_that_only_the_prose_tells_of(name, terrain, where):
    assert sorted(standard(name).board.hexes.get(terrain, [])) == hexes(where)


def test_every_cliff_of_the_pointe_rises_from_the_shore():
    names = names_by_hex(spec := standard("pointe-du-hoc"))
    for cliff in spec.board.hexes["cliff"]:
        assert {"beach", "ocean"} & {names[beside][0] for _, beside in neighbours(cliff)}


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("pegasus-bridge", ["allies temporary 1"] * 2),
        ("sword-beach", ["allies temporary 1"] * 3),
        ("pointe-du-hoc", ["allies permanent 1"] * 2),
        ("omaha-beach", ["allies temporary 1"] * 5),
        ("operation-cobra", ["allies temporary 1"] * 2),
        ("operation-luttich", ["axis temporary 1"]),
        ("toulon", ["allies sudden_death 4"]),
        ("liberation-of-paris", ["allies permanent 1"] * 3),
        ("montelimar", ["allies temporary 8", "axis temporary 1", "axis temporary 1"]),
        ("saverne-gap", ["allies sudden_death 3"]),
        ("arracourt", []),
    ],
)
def test_the_medals_of_the_standard_scenarios(name, expected):
    goals = standard(name).objectives.values()
    assert sorted(f"{goal.side} {goal.kind} {len(goal.hexes)}" for goal in goals) == expected


def test_the_other_rules_that_only_the_prose_holds():
    assert (axis := standard("pegasus-bridge").sides["axis"]).starting_cards == axis.cards - 2 == 2
    assert standard("sainte-mere-eglise").sides["allies"].paradrop.units == 4
    assert standard("vassieux").rules.empty_deck == "axis_wins"
    assert standard("operation-luttich").sides["allies"].air_spotters == hexes("4,22 5,21")
    assert standard("arnhem-bridge").board.spans == [hexes("2,16 3,15 4,14 5,13 6,12")]
    for name in ("vassieux", "mont-mouchet"):
        assert {(unit.models, unit.retreat) for unit in kinds(standard(name), "allies")} == {(3, 3)}
    assert {(unit.arm, unit.medals) for unit in kinds(standard("mont-mouchet"), "axis")} == {
        ("armor", 2),
        ("infantry", 1),
    }
    assert {unit.models for unit in kinds(standard("montelimar"), "axis") if unit.move_and_battle == 1} == {3}
