"""The expansions in the editor's files, and in a scenario that includes them."""

import json

import pytest

import sim
from sim.games.memoir44 import GAME
from sim.games.memoir44.rules.terrain import names_by_hex
from sim.games.memoir44.scenario.editor import piece_names
from sim.games.memoir44.view.summary import outline
from tests.games.memoir44.board import each
from tests.games.memoir44.files import FOLDER, official
from tests.games.memoir44.scenario.test_editor import document, hexagon, hexes, loaded_with_warnings
from tests.support import refusal

pytestmark = pytest.mark.filterwarnings("ignore::sim.InputWarning")


@pytest.fixture
def load(tmp_path):
    def load(*hexagons, **info):
        (tmp_path / "mine.m44").write_text(json.dumps(document(*hexagons, info=info)), "utf-8")
        return loaded_with_warnings(tmp_path / "mine.m44")

    return load


def tile(row, col, name, orientation):
    return hexagon(row, col, terrain={"name": name, "orientation": orientation})


def test_every_name_is_of_a_terrain_that_exists(load):
    for terrain, name in {terrain: name for name, terrain in piece_names.TERRAIN.items()}.items():
        assert terrain in names_by_hex(load(hexagon(4, 12, terrain=name))[0])[4, 12]
    for (plain, behaviour), terrain in piece_names.BEHAVIOURS.items():
        name = next(name for name, meaning in piece_names.TERRAIN.items() if meaning == plain)
        assert terrain in names_by_hex(load(hexagon(4, 12, terrain={"name": name, "behavior": behaviour}))[0])[4, 12]


@pytest.mark.parametrize(
    ("pieces", "names"),
    [
        ({"terrain": "river", "rect_terrain": "ford"}, ["ford"]),
        ({"terrain": "whillforest"}, ["hill", "hill_forest"]),
        ({"terrain": {"name": "dcamp", "original_owner": "ALLIES"}}, ["tents", "allies_hq"]),
        ({"terrain": {"name": "buildings", "behavior": "HEADQUARTER"}, "unit": "infger"}, ["town", "axis_hq"]),
    ],
)
def test_pieces_that_make_up_a_hex_together(load, pieces, names):
    assert names_by_hex(load(hexagon(4, 12, **pieces))[0])[4, 12] == names


@pytest.mark.parametrize(
    ("unit", "year", "name", "values"),
    [
        ({"name": "infger", "badge": "badge37"}, "1942-12-31", "early_anti_tank", {"move_and_battle": 0}),
        ({"name": "infger", "badge": "badge37"}, "1943-01-01", "anti_tank", {"move_and_battle": 1}),
        ({"name": "inf2jp", "badge": "badge31"}, "", "japanese_engineers", {"charge": 2, "lifts_mines": True}),
        ({"name": "infjp", "badge": "badge26", "nbr_units": 1}, "", "sniper", {"charge": 0}),
        ({"name": "tank2ger", "nbr_units": 1}, "", "tiger", {"models": 1, "rerolls_hits": True}),
        ({"name": "gunger", "badge": "badge38"}, "", "italian_artillery", {"retreat": 3, "ignore_flag": True}),
        ({"name": "tank2ger", "behavior": "ELITE_ARMOR_MOVE_TWO"}, "", "slow_elite_armor", {"move": 2, "models": 4}),
        ({"name": "inf2ger", "badge": "badge30", "nbr_units": 2}, "", "ski_troops_of_2", {"move": 3, "models": 2}),
    ],
)
def test_badges_nations_and_behaviors_give_a_unit_its_type(load, unit, year, name, values):
    spec, _ = load(hexagon(4, 12, unit=unit), date_begin=year)
    assert [each.type for each in spec.fielded() if each.placed.position == (4, 12)] == [name]
    assert spec.units[name].model_dump(include=set(values)) == values


def test_roads_are_joined_only_where_both_tiles_lead(load):
    spec, _ = load(tile(4, 10, "road", 1), tile(4, 12, "roadcurve", 3), tile(3, 13, "road", 2), tile(3, 11, "road", 1))
    assert spec.board.road_gaps == [hexes(pair) for pair in ("3,11 3,13", "3,11 4,10", "3,11 4,12")]


def test_a_wadi_has_walls_but_at_its_ends(load):
    walls = load(tile(4, 12, "wadi", 2))[0].board.walls
    assert sorted({at for wall in walls for at in wall} - {(4, 12)}) == hexes("3,11 4,10 4,14 5,13")


def test_mines_belong_to_the_side_that_laid_them(load):
    mine = {"name": "tag3", "behavior": "MINE_FIELD", "side": "AXIS", "group": []}
    assert load(hexagon(4, 12, tags=[mine]))[0].board.minefields == {"axis": [(4, 12)]}


def test_mines_that_name_no_side_are_neutral(load):
    spec, said = load(hexagon(4, 12, tags=[{"name": "tag3"}]))
    assert (spec.board.minefields, "hit both: at 4,12" in said) == ({"neutral": [(4, 12)]}, True)
    assert "Mines that hit both sides are at 4,12." in outline(spec)


@pytest.mark.parametrize(
    ("layer", "plain", "more", "words"),
    [
        ("unit", {"name": "infus"}, {"equipment": "boat"}, "boat"),
        ("unit", {"name": "tankus"}, {"badge": "badge3"}, "not a badge of armor"),
        ("unit", {"name": "inf2us", "badge": "badge3"}, {"behavior": "CANNOT_EXIT"}, "CANNOT_EXIT"),
        ("terrain", {"name": "woods"}, {"properties": {"isImpassable": True}}, "properties"),
        ("terrain", {"name": "woods"}, {"original_owner": "NONE"}, "neither side"),
        ("rect_terrain", {"name": "pbunker"}, {"original_owner": "BOTH"}, "neither side"),
        ("tags", {"name": "medal1"}, {"turns": 3}, "turns"),
    ],
)
def test_a_known_piece_is_played_without_a_detail_that_is_not_supported(load, layer, plain, more, words):
    spec, said = load(hexagon(4, 12, **{layer: plain | more}))
    assert spec == load(hexagon(4, 12, **{layer: plain}))[0]
    assert any(words in line and line.endswith("at 4,12") for line in said.splitlines())


def test_the_warning_about_prose_names_the_rules_that_are_applied(load):
    said = load(hexagon(4, 12, unit="infjp"), options={"gung_ho": True})[1]
    assert "the Japanese and Marine rules are applied, but" in said
    assert "are applied" not in load()[1]


def test_like_pieces_are_refused_together(load):
    said = refusal(load, hexagon(1, 1, terrain="pcave"), hexagon(2, 2, terrain="pcave"))
    assert 'hex 1,1: the terrain "pcave" (a cave) is not supported, nor at 2,2; remove' in said


def test_victory_conditions_that_are_not_read_are_named(load):
    assert "the victory_conditions" not in load(victory_conditions=[{"standard": {}}])[1]
    assert "victory_conditions turn_limit are" in load(victory_conditions=[{"standard": {}}, {"turn_limit": 9}])[1]


@pytest.mark.parametrize(("options", "dice"), [({}, 1), ({"british_commonwealth": False}, 0)])
def test_british_units_strike_back_unless_the_file_says_not(load, options, dice):
    assert load(hexagon(4, 12, unit="infbrit"), options=options)[0].sides["allies"].strike_back == dice


def test_an_airdrop_that_is_too_large_is_left_out(load):
    spec, said = load(options={"airdrop": {"side": "ALLIES", "nbr_units": 64, "unit": {"name": "infus"}}})
    assert (spec.sides["allies"].paradrop.units, "the options airdrop are not applied" in said) == (0, True)


def test_two_bare_arrows_on_an_edge_are_the_ends_of_an_exit_for_the_enemy(load):
    spec, said = load(*(hexagon(8, col, tags=[{"name": "tag5"}]) for col in (4, 10)))
    assert [(each.side, each.hexes) for each in spec.objectives.values()] == [("axis", hexes("8,4 8,6 8,8 8,10"))]
    assert "taken as an exit for axis" in said


def test_a_bare_arrow_on_a_stated_exit_is_only_a_picture(load):
    marker = {"name": "tag5", "behavior": "EXIT_MARKER", "side": "AXIS", "group": ["D1", "E1"]}
    spec, said = load(hexagon(8, 4, tags=[marker]), hexagon(8, 8, tags=[{"name": "tag5"}]))
    assert (len(spec.objectives), "arrows" in said) == (1, False)


@pytest.mark.parametrize(
    ("options", "values"),
    [
        ({"blitz_rules": True}, {"axis.air_strikes": True, "allies.armor_move": 2, "axis.armor_move": None}),
        ({"blitz_rules": False}, {"axis.air_strikes": False}),
        ({"partial_blitz_rules": "all"}, {"axis.armor_move": 2, "allies.armor_move": 2}),
        ({"air_strikes_rules": "ALLIES"}, {"allies.air_strikes": True, "axis.air_strikes": False}),
        ({"russian_commissar_rule": "ALLIES"}, {"allies.commissar": True, "axis.commissar": False}),
        ({"gung_ho": "true", "british_commonwealth": 1}, {"allies.extra_orders": 1, "allies.strike_back": 1}),
        ({"italy_high_command": True}, {"axis.cards": 6, "axis.least_cards": 3}),
        ({"north_african_desert_rules": True}, {"axis.overrun_move": True, "allies.overrun_move": True}),
        ({"night_visibility_rules": True}, {"rules.visibility": 1, "rules.light": "dawn"}),
        ({"night_visibility_reverse_rule": True, "night_visibility_rules": True}, {"rules.light": "dusk"}),
        ({"deck_name": "AIR_POWER_AS_ARTILLERY_BOMBARD_DECK"}, {"rules.air_power_as_bombard": True}),
        ({"deck_reshuffling": False}, {"rules.empty_deck": "axis_wins"}),
        ({"deck_reshuffling": "False", "smoke_screen": 0}, {"rules.empty_deck": "axis_wins"}),
        ({"hill317": ["G5", "k4"]}, {"allies.air_spotters": [(4, 12), (5, 21)]}),
    ],
)
def test_options(load, options, values):
    spec, said = load(options=options)
    owners = {"rules": spec.rules, **spec.sides}
    assert {path: getattr(owners[path.split(".")[0]], path.split(".")[1]) for path in values} == values
    assert "the options" not in said


@pytest.mark.parametrize(
    "options",
    [{"smoke_screen": {"side": "ALLIES"}}, {"deck_name": "OTHER"}, {"gung_ho": "perhaps"}, {"airdrop": {"range": 2}}],
)
def test_an_option_that_is_not_applied_is_named(load, options):
    assert f"the options {next(iter(options))} are not applied" in load(options=options)[1]


@pytest.mark.parametrize(
    ("copy", "original"),
    [
        *(("2-PegasusBridge", "pegasus-bridge"), ("5-MontMouchet", "mont-mouchet"), ("20-StVith", "st-vith")),
        *(("25-ArnhemBridge", "arnhem-bridge"), ("29-SaverneGap", "saverne-gap")),
    ],
)
def test_a_copy_of_a_standard_scenario_plays_as_the_editors_own_file(copy, original):
    (one, said), (other, _) = (loaded_with_warnings(official(name)) for name in (f"expansions/{copy}", original))
    assert said == ""
    assert list(GAME.prepare(one).play(0, 0, 200).outcomes) == list(GAME.prepare(other).play(0, 0, 200).outcomes)


def test_four_in_five_real_files_load_with_nothing_ignored():
    official("expansions/2-PegasusBridge")
    files, whole = list((FOLDER / "expansions").glob("*.m44")), 0
    for file in files:
        _, problems = GAME.readers[".m44"](file.read_bytes())
        whole += all("only in its prose" in str(problem) for problem in problems)
    assert whole >= 0.8 * len(files)


@pytest.mark.parametrize("name", ["12449-RzhevTheMeatGrinder", "1346-Knightsbridge", "4245-HellfirePass"])
def test_a_file_converts_without_loss(name, tmp_path):
    file = official(f"expansions/{name}")
    assert sim.load(sim.new(file, tmp_path / "mine.toml")).spec == sim.load(file).spec


def test_a_scenario_gets_the_pieces_by_including_them():
    changes = {"board.hexes.jungle": each("8,0"), "terrain.jungle.cover.armor": 1, "sides.allies.army.engineers": 1}
    spec = sim.load("memoir44", set={"include": "memoir44/expansions"} | changes).spec
    assert (spec.terrain["jungle"].stop, spec.terrain["jungle"].cover.armor) == (True, 1)
    assert 'include = "memoir44/expansions"' in refusal(sim.load, "memoir44", set={"board.hexes.jungle": each("8,0")})


@pytest.mark.parametrize(("attacker", "conditions"), [("sniper", []), ("armor", ["jungle"]), ("armor", ["from_ford"])])
def test_odds_say_what_to_include(attacker, conditions):
    said = refusal(sim.odds, "memoir44", attacker, "infantry", conditions=conditions)
    assert "include=memoir44/expansions" in said


def test_a_sunken_hill_is_a_warning():
    with pytest.warns(sim.InputWarning, match="sunken: has no effect"):
        sim.load("memoir44", set={"terrain.hill.sunken": True})


def test_a_scenarios_own_terrain_of_the_same_name_stays_its_own():
    marsh = sim.load("memoir44", set={"terrain.marsh": {"stop": True}, "board.hexes.marsh": each("8,0")}).spec.terrain[
        "marsh"
    ]
    assert (marsh.stop, marsh.bogs, marsh.closed_to) == (True, [], [])


@pytest.mark.parametrize(
    ("key", "value", "words"),
    [
        ("board.walls", [each("4,12 4,16")], "not neighbours"),
        ("board.minefields", {"axis": each("4,12"), "allies": each("4,12")}, "listed twice"),
        ("sides.axis.commissar_card", "Barrage", "one of the `hand`"),
    ],
)
def test_faults_are_named(key, value, words):
    assert words in refusal(sim.load, "memoir44", set={key: value})
