"""`sim odds` for several attackers and targets. The expected figures are worked by hand."""

import csv
import io
import json
import shlex

import pytest
from rich.console import Console

import sim
from sim import games
from sim.cli import execute
from sim.report import terminal
from tests.support import FIREFIGHT, HIT_ON_4, ROOT, custom, refusal, unit

pytestmark = pytest.mark.filterwarnings("ignore::sim.InputWarning")

UNITS = {
    "rifles": unit(4, {"range": 24}, points=40, faction="Blue Star"),
    "axes": unit(2, {"range": 0, "attacks": 2}, points=20, faction="Blue Star"),
    "cannon": unit(1, {"range": 36, "damage": 5}, points=50),
    "ogre": unit(1, wounds=3, points=90),
}


def scenario(units=UNITS, **rules):
    return custom(units, attack=[HIT_ON_4], **({"distance": 30} | rules))


def pairs(*arguments, **options):
    return {(pair["attacker"], pair["target"]): pair for pair in sim.odds(*arguments, **options).to_dict()["grid"]}


def shape(*arguments):
    found = sim.odds(*arguments).to_dict()
    return found["rows"], found["columns"]


def test_a_wounded_model_counts_for_its_share_and_wasted_damage_for_nothing():
    found = pairs(scenario(), "all", "all", range=12)
    # Four dice at 1/2 score 0 to 4 hits in 1, 4, 6, 4 and 1 ways of 16, and the ogre can lose only 3 wounds.
    assert found["rifles", "ogre"] == pytest.approx(
        {"attacker": "rifles", "target": "ogre", "range": 12, "note": None}
        | {"mean_damage": 2, "mean_wounds_removed": 31 / 16, "mean_losses": 5 / 16, "destroy_chance": 5 / 16}
        | {"attacker_points": 40, "target_points": 90, "points_destroyed": 58.125, "points_per_point": 58.125 / 40}
    )
    assert found["cannon", "ogre"]["mean_damage"] == 2.5
    assert found["cannon", "ogre"]["points_per_point"] == pytest.approx(45 / 50)


def test_damage_that_does_not_spill_destroys_no_more_points():
    assert pairs(scenario(spill=False), ["cannon"], "rifles")["cannon", "rifles"]["points_destroyed"] == 5


def test_a_joint_attack_is_one_row_and_costs_both():
    found = pairs(scenario(), "rifles+cannon,rifles", "ogre", range=12)
    assert list(found) == [("rifles + cannon", "ogre"), ("rifles", "ogre")]
    assert found["rifles + cannon", "ogre"]["points_per_point"] == pytest.approx((90 + 58.125) / 2 / 90)


def test_a_unit_that_starts_with_losses_is_worth_what_it_has_left():
    remnant = {"units": {"last": {"type": "rifles", "models_left": 1}}}
    found = pairs(custom(UNITS, red=remnant, attack=[HIT_ON_4]), "last,rifles", "last,rifles")
    assert found["red.last", "rifles"]["points_per_point"] == pytest.approx(5 / 10)
    assert found["rifles", "red.last"]["points_destroyed"] == pytest.approx(10 * 15 / 16)


def test_a_wound_is_worth_the_same_in_a_unit_that_starts_hurt():
    loaded = scenario(UNITS | {"ogres": unit(2, wounds=3, points=180, damage_taken=5)})
    assert pairs(loaded, ["cannon"], "ogres")["cannon", "ogres"]["points_destroyed"] == pytest.approx(30 / 2)


def test_a_pair_that_cannot_attack_has_no_figure():
    result = sim.odds(scenario(), "all", "rifles,ogre", range=30)
    notes = dict(zip(result.grid["attacker"], result.grid["note"].fillna(""), strict=True))
    assert notes == {"cannon": "", "ogre": "no weapon"} | dict.fromkeys(("rifles", "axes"), "no weapon is in range")
    assert result.mean_damage_grid["ogre"].isna().tolist() == [True, True, False, True]
    assert "rifles and axes against every target: no weapon is in range" in str(result)


def test_a_weapon_that_has_no_attacks_here_makes_no_attack():
    loaded = scenario(UNITS | {"bows": unit(3, {"attacks": "1 if range > 0 else 0"})})
    pair = pairs(loaded, ["bows"], "ogre", range=0)["bows", "ogre"]
    assert (pair["mean_damage"], pair["note"]) == (None, "no weapon in range has any attacks")


def test_an_attack_that_cannot_succeed_is_a_true_zero():
    loaded = custom(UNITS, attack=[HIT_ON_4 | {"at_least": "4 + target.wounds"}])
    pair = pairs(loaded, ["rifles"], ["ogre"])["rifles", "ogre"]
    assert (pair["mean_damage"], pair["points_per_point"], pair["note"]) == (0, 0, "the attack can do no damage")


def test_a_grid_in_which_nothing_can_attack(tmp_path):
    result = sim.odds(scenario(), "all", "all", range=99, out=tmp_path)
    assert "None of these attacks can do any damage." in str(result)
    assert result.grid["mean_damage"].isna().all()


def test_with_no_range_each_attacker_uses_its_weapons():
    mixed = unit(1) | {"weapons": {"long": {"range": 48}, "short": {"range": 18}, "fist": {"range": 0}}}
    result = sim.odds(scenario(UNITS | {"tank": mixed}), "rifles,axes,cannon,tank", "ogre,axes")
    assert result.grid["range"].tolist()[::2] == [24, 0, 30, 18]
    assert result.mean_damage_grid["ogre"].tolist() == [2, 2, 2.5, 1]
    assert "axes (melee)" in str(result)
    assert "tank (range 18)" in str(result)


@pytest.mark.parametrize("price", [{}, {"points": 0}])
def test_a_unit_without_points_has_no_return(price):
    result = sim.odds(scenario(UNITS | {"mob": {"models": 2, "weapons": {"gun": {}}} | price}), *["mob,cannon"] * 2)
    assert result.grid["points_per_point"].isna().tolist() == [True, True, True, False]
    assert result.grid["mean_damage"].tolist() == [1, 1, 2.5, 2.5]
    assert "have no figure for each point spent: mob." in str(result)


def test_groups():
    loaded = sim.load(scenario(), set={"armies.raid": {"cannon": 2, "axes": 1, "ogre": 0}})
    assert shape(loaded, "red", "all") == (["rifles"], list(UNITS))
    assert shape(loaded, "raid", "blue star") == (["axes", "cannon"], ["rifles", "axes"])
    assert shape(loaded, ["cannon", "army:raid"], "blue, ogre") == (["cannon", "axes"], ["ogre"])


def test_a_name_with_two_meanings_is_refused():
    loaded = sim.load(scenario(), set={"armies.red": {"cannon": 1}})
    assert 'write "side:red" or "army:red"' in refusal(sim.odds, loaded, "red", "all")
    assert shape(loaded, "army:red", "side:red") == (["cannon"], ["rifles"])


def test_a_units_own_name_wins():
    loaded = scenario(UNITS | dict.fromkeys(("all", "red", "Guard, Old", "axes,ogre"), unit(2, {})))
    for name in ("all", "red", "Guard, Old", "axes,ogre"):
        assert sim.odds(loaded, name, name).mean_damage == 1
    assert shape(loaded, "cannon, Guard, Old,axes", "all,")[0] == ["cannon", "Guard, Old", "axes"]


@pytest.mark.parametrize(
    ("attacker", "target", "message"),
    [
        ("rifles,canon", "all", 'there is no unit "canon"; did you mean "cannon"?'),
        ("bleu", "all", 'did you mean "blue"?'),
        ("red+cannon", "all", "that is a group, and + joins only single units"),
        ("all", "ogre+axes", 'there is no unit "ogre+axes"'),
        ([], "all", "the list is empty"),
        (",", "all", "the list is empty"),
        ("all", [1], "a unit's name, or a list of them"),
    ],
)
def test_bad_names(attacker, target, message):
    assert message in refusal(sim.odds, scenario(), attacker, target)


def test_the_limit():
    many = scenario({f"u{number}": unit(1, {}) for number in range(101)})
    assert "found 101 targets, but the limit is 100" in refusal(sim.odds, many, "u0", "all")


def test_a_grid_has_no_single_figure():
    assert "`grid`" in refusal(getattr, sim.odds(FIREFIGHT, "all", "all"), "mean_damage")


@pytest.mark.parametrize("game", games.BUILT_IN)
def test_each_pair_is_the_single_attack(game):
    loaded = sim.load(game)
    found = pairs(loaded, *loaded.sides)
    attacks = [pair for pair in found.values() if pair["mean_damage"] is not None]
    assert len(attacks) > len(found) / 2
    assert all(pair["note"] for pair in found.values() if not pair["mean_damage"])
    for pair in attacks[::5]:
        alone = sim.odds(loaded, pair["attacker"], pair["target"], range=pair["range"])
        assert (pair["mean_damage"], pair["destroy_chance"]) == pytest.approx((alone.mean_damage, alone.destroy_chance))


@pytest.mark.parametrize(
    ("game", "name", "distance"),
    [
        ("memoir44", "infantry", 4),
        ("napoleon", "line_infantry", 17),
        ("flames-of-war", "us_sherman", 99),
        ("fire-and-sword", "musketeers", 99),
    ],
)
def test_out_of_range_in_each_game(game, name, distance):
    pair = pairs(game, [name], name, range=distance)[name, name]
    assert pair["mean_damage"] is pair["destroy_chance"] is None
    assert pair["note"]


def test_points_in_a_game_without_wounds():
    # Three dice, each hitting infantry on three faces, take 1.5 of its 4 figures.
    prices = {"units.armor.points": 60, "units.infantry.points": 40}
    pair = pairs("memoir44", ["armor"], "infantry", set=prices)["armor", "infantry"]
    assert (pair["points_destroyed"], pair["points_per_point"]) == pytest.approx((15, 0.25))


def test_a_condition_that_only_some_attackers_can_have():
    found = pairs("napoleon", "hussars,gun", "guard", conditions=["cover"])
    assert "close combat has no range and no cover" in found["hussars", "guard"]["note"]
    assert found["gun", "guard"]["mean_damage"] > 0
    assert "whole number of hexes" in refusal(sim.odds, "memoir44", "all", "all", range=1.5)


def test_an_experiment_file_writes_the_tables_the_figures_and_a_command_that_repeats_it(tmp_path, capsys):
    file = tmp_path / "duel.toml"
    file.write_text(
        'format = 1\nstudy = "odds"\nscenario = "custom/firefight"\nattacker = ["dragoons"]\ntarget = "red"'
    )
    result, folder = sim.study(file), tmp_path / "results" / "duel"
    (row,) = csv.DictReader((folder / "grid.csv").read_text("utf-8-sig").splitlines())
    assert float(row["points_per_point"]) == pytest.approx(12 * 0.5 * 0.4 / 12)
    assert (folder / "report.html").read_text("utf-8").count("<img") == len(list(folder.glob("*_grid.png"))) == 3
    assert execute([*shlex.split(result._document.command)[1:], "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == result.to_dict()


def test_a_narrow_terminal_gets_the_columns_in_blocks():
    console = Console(file=io.StringIO(), width=60)
    terminal._print(sim.odds("napoleon", "all", "all")._document, console)
    headings = [line.split()[1:] for line in console.file.getvalue().splitlines() if line.startswith(" Attacker")]
    assert [name for heading in headings for name in heading] == list(sim.load("napoleon").spec.units) * 3


def test_a_game_from_outside_needs_no_code(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "tests" / "first-release-game")
    monkeypatch.setattr(games, "_added", lambda: {"volley": "volley:GAME"})
    monkeypatch.setattr(games, "find", games.find.__wrapped__)
    loaded = sim.load("volley")
    rifles = loaded.spec.units["rifles"]
    pair = pairs(loaded, "all", "all")["rifles", "rifles"]
    assert pair["mean_damage"] == pytest.approx(rifles.models * (7 - rifles.hit) / 6)
    assert pair["points_per_point"] == pytest.approx((7 - rifles.hit) / 6)
    assert sim.check(loaded).to_dict()["cards"]["rifles"]["stats"] == {"hit": str(rifles.hit)}
