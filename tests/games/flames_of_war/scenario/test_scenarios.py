"""The roster, setting up, and what is refused."""

import warnings

import pytest

import sim
from sim.games.flames_of_war import GAME
from sim.games.flames_of_war.enums import Role, Status
from sim.games.flames_of_war.scenario.deployment import deploy
from sim.tabletop.blocks import collide, corners
from tests.support import refusal

FW, NML = "flames-of-war", "flames-of-war/no-mans-land"
ROSTER = """
german_hq 2 45; german_panzergrenadiers 7 205; german_hmgs 5 145; german_mortars 7 150; german_pak40 4 170;
german_artillery 8 220; german_panzer_iv 4 380; german_stug 3 285; german_panther 3 560; german_tiger 2 430;
us_hq 2 15; us_rifles 11 155; us_hmgs 5 100; us_mortars 7 140; us_57mm 4 80; us_artillery 7 145; us_sherman 5 345;
us_sherman_76 5 445; soviet_hq 3 25; soviet_motor_rifles 15 215; soviet_hmgs 7 150; soviet_mortars 7 135;
soviet_zis2 5 160; soviet_artillery 6 140; soviet_t34 10 480; soviet_is2 3 495; canadian_hq 2 25;
canadian_rifles 9 145; british_hmgs 5 110; british_6_pdr 5 120; british_artillery 8 165; british_sherman 4 280
"""


def test_the_roster_has_the_catalogues_teams_and_points():
    units = sim.load(FW).spec.units
    for name, teams, points in map(str.split, ROSTER.split(";")):
        found = sum(units[name].teams.values()) + bool(units[name].leader), units[name].points
        assert found == (int(teams), int(points)), name


def test_every_unit_can_take_the_field():
    names = list(GAME.defaults()["units"])
    platoons = {name: 1 for name in names if not name.endswith("_hq")}
    for player in ("heuristic", "random"):
        settings = {"sides.red.army": platoons, "sides.blue.army": platoons, "sides.red.player": player}
        assert sim.run(f"{FW}/mirror", set=settings, trials=20, jobs=1).to_dict()["casualties"]["blue"][-1] > 0


def test_no_mans_land_is_labelled_a_reconstruction():
    assert "reconstruction" in sim.load(NML).spec.name
    assert any("reconstruction" in line for line in GAME.house_rules(sim.load(f"{FW}/mirror").spec))


@pytest.mark.parametrize("name", ["fighting-withdrawal", "tank-attack", "no-mans-land", "mirror", "tank-duel"])
def test_armies_are_deployed_apart_in_their_zones(name):
    spec = sim.load(f"{FW}/{name}").spec
    armies, pieces = deploy(spec)
    blocks = [piece.at for piece in pieces]
    for side, groups in enumerate(armies):
        for group in (group for group in groups if group.status == Status.ON_TABLE):
            for x, y in corners(group.at):
                assert abs(x) <= 36 + 1e-9
                assert -1e-9 <= 24 + (1 - 2 * side) * y <= spec.side(side).deployment_depth + 1e-9
            assert not any(collide(group.at, other) for other in blocks)
            blocks.append(group.at)


@pytest.mark.parametrize(("platoons", "is_crowded"), [(3, False), (18, True)])
def test_an_army_that_overflows_its_zone_stays_inside_it_and_is_reported(platoons, is_crowded):
    spec = sim.load(FW, set={"sides.attacker.army.us_rifles": platoons}).spec
    assert all(y <= -16 + 1e-9 for group in deploy(spec)[0][0] for _, y in corners(group.at))
    for lines in (GAME.outline(spec), GAME.house_rules(spec)):
        assert sum("attacker does not fit" in line for line in lines) == is_crowded


def test_two_platoons_on_one_spot_get_a_warning():
    def load(x):
        units = {name: {"type": "us_sherman", "position": [at, 5]} for name, at in (("a", 20), ("b", x))}
        return sim.load(FW, set={"sides.attacker.units": units})

    with pytest.warns(sim.InputWarning, match="stands on top of sides.attacker.units.a"):
        load(20)
    with warnings.catch_warnings(action="error"):
        load(32)


def test_equal_armies_stand_exactly_opposite():
    (red, blue), pieces = deploy(sim.load(f"{FW}/mirror", set={"sides.red.wire": 2, "sides.blue.wire": 2}).spec)
    for ours, theirs in zip([*red, *pieces[:2]], [*blue, *pieces[2:]], strict=True):
        assert (ours.at.x, ours.at.y) == (-theirs.at.x, -theirs.at.y)


@pytest.mark.parametrize(("reserves", "waiting"), [("none", 0), ("half", 4), ("patrol", 5)])
def test_who_starts_in_reserve(reserves, waiting):
    groups = deploy(sim.load(NML, set={"sides.us.reserves": reserves}).spec)[0][0]
    assert sum(group.role == Role.PLATOON and group.status == Status.IN_RESERVE for group in groups) == waiting


class TestOverTheWire:
    @staticmethod
    def laid(settings, trials):
        """How far into the enemy's half each obstacle's near edge is, and its far edge."""
        with pytest.warns(sim.InputWarning):  # one turn is too short for the reserves and the objectives
            loaded = sim.load(NML, set=settings | {"rules.turns": 1, "rules.win_from": 1})
        match = loaded.game_definition.prepare(loaded.spec)
        for trial in range(trials):
            state = match.replay(0, trial).snapshots[0]
            pieces = state.obstacles[: state.settings.obstacle_count]
            assert len(pieces) == sum(side.wire + side.minefields for side in loaded.spec.sides.values())
            for piece in pieces:
                assert abs(piece.at.x) <= 32
                yield (1 - 2 * piece.side) * piece.at.y - 1, (1 - 2 * piece.side) * piece.at.y + 1

    @pytest.mark.parametrize("distance", [8, 13.5])
    @pytest.mark.parametrize(
        ("player", "tactic"),
        [("random", "deny"), ("search", "deny"), *(("heuristic", t) for t in ("deny", "delay", "spread"))],
    )
    def test_no_obstacle_is_laid_against_it(self, player, tactic, distance):
        settings = {"rules.wire_distance": distance, "sides.us.wire": 12, "sides.us.minefields": 4}
        for side in ("us", "german"):
            settings |= {f"sides.{side}.player": player, f"sides.{side}.tactics.obstacles": tactic}
        for near, far in self.laid(settings, 100 if player == "random" else 1):
            assert distance <= near < far <= 24

    @pytest.mark.parametrize("player", ["heuristic", "random"])
    def test_without_it_they_stay_in_their_own_half(self, player):
        for near, far in self.laid({"rules.over_the_wire": False, "sides.us.player": player}, 20):
            assert -24 <= near < far <= 0

    @pytest.mark.parametrize(
        ("side", "kind", "legal", "illegal"),
        [
            ("us", "wire", 33, 32.9),
            ("german", "minefield", 15, 15.1),
            ("us", "wire", 47, 8),
            ("us", "trench", 11, 11.1),
        ],
    )
    def test_a_file_cannot_break_it(self, side, kind, legal, illegal):
        def load(y):
            return sim.load(NML, set={f"sides.{side}.fortifications.piece": {"type": kind, "position": [10, y]}})

        assert load(legal).spec.sides[side].fortifications
        assert ("own deployment area" if kind == "trench" else "Over the Wire") in refusal(load, illegal)


@pytest.mark.parametrize(
    ("scenario", "settings", "words"),
    [
        (FW, {"objectives": {}}, "at least one objective"),
        (FW, {"objectives.farm.placed_by": "atacker"}, "attacker"),
        (FW, {"objectives.farm.position": [80, 10]}, "off the table"),
        (NML, {"rules.mission": "fighting_withdrawal"}, '"attacker" and "defender"'),
        (NML, {"rules.withdraw_at": 6}, "has no meaning"),
        (NML, {"rules.first": "soviet"}, "there is no side"),
        (NML, {"rules.wire_distance": 23}, "no room"),
        (NML, {"sides.us.wire": 16}, "limit is 16"),
        (FW, {"rules.withdraw_at": 0}, "withdraw_at"),
        (FW, {"rules.allocation": ["near"]}, "must name each"),
        (FW, {"teams.rifle.shield": True}, "only for kind"),
        (FW, {"teams.rifle.kind": "tank"}, "armour"),
        (FW, {"teams.mg.moving_rof": 4}, "cannot be above rof"),
        (FW, {"units.us_rifles.teams.rifel": 1}, "rifle"),
        (FW, {"units.us_rifles.teams.rifle": 32}, "1 to 32"),
        (FW, {"units.us_rifles.teams.sherman": 1}, "all tanks"),
        (FW, {"units.us_rifles.teams.observer": 1}, "can bombard"),
        (FW, {"units.us_mortars.teams.m2a1": 1}, "different bombardments"),
        (FW, {"sides.attacker.army.us_rifles": 30}, "limit is 320"),
        (FW, {"sides.attacker.army.us_artillery": 32}, "limit is 64"),
        (FW, {"sides.defender.deployment_depth": 25}, "centre line"),
        (FW, {"sides.defender.tactics.objective": "bridge"}, "can give up"),
        (FW, {"sides.defender.tactics.withdraw_first": ["german_hq"]}, "has no platoon"),
        (FW, {"sides.attacker.units.x": {"type": "us_hmgs", "starts": "ambush"}}, "start in ambush"),
        (FW, {"sides.attacker.units.x": {"type": "us_hmgs", "models_left": 6}}, "has 5 teams"),
        (FW, {"sides.attacker.units.x": {"type": "us_sherman", "dug_in": True}}, "infantry and guns"),
        (FW, {"sides.attacker.units.x": {"type": "us_hmgs", "facing": 90}}, "needs a position"),
    ],
)
def test_what_is_refused(scenario, settings, words):
    assert words in refusal(sim.load, scenario, set=settings)


def test_a_tactic_that_can_do_nothing_is_a_warning():
    with pytest.warns(sim.InputWarning, match="has no effect"):
        sim.load(FW, set={"sides.attacker.tactics.withdraw": "weakest"})


def test_the_largest_armies_on_the_most_terrain_fit():
    areas = {
        f"a{n}": {"type": "woods", "position": [4 + 9 * (n % 8), 4 + 8 * (n // 8)], "radius": 2} for n in range(48)
    }
    settings = {"table.areas": areas, "units.us_rifles.teams.rifle": 30, "units.us_57mm.teams.gun_57mm": 2}
    for side in ("red", "blue"):
        settings |= {f"sides.{side}.army": {"us_rifles": 4, "us_57mm": 59, "soviet_motor_rifles": 1}}
        settings |= {f"sides.{side}.wire": 8, f"sides.{side}.minefields": 8}
    run = sim.run(f"{FW}/mirror", set=settings | {"sides.red.player": "random"}, trials=10, jobs=1).to_dict()
    assert run["casualties"]["red"][-1] > 0


def test_a_mustered_side_keeps_its_headquarters_and_its_tactics():
    tactics = {"withdraw": "safest", "withdraw_first": ["german_stug"]}
    spec = sim.load(FW, set={"sides.defender.tactics": tactics}).spec
    mustered = {"army": {"german_hq": 1, "german_tiger": 2}, "units": {}, "tactics": {"withdraw": "safest"}}
    assert GAME.muster(spec, 1, {"german_tiger": 2}) == mustered


def test_tuning_tries_only_what_can_matter():
    spec = sim.load(FW).spec
    attacker, defender = (GAME.tactics_to_try(spec, side) for side in range(2))
    assert (attacker["objective"], defender["objective"]) == (["farm", "depot", "bridge"], ["farm", "depot"])
    assert attacker["withdraw"] == defender["go_for"] == []
    assert "withdraw" not in defender


def test_a_spreadsheet_has_a_column_for_each_team(tmp_path):
    rows = "Name,Points,Skill,Motivation,Leader,Rifle,Bazooka\nrangers,150,veteran,fearless,smg,6,1\n"
    (tmp_path / "units.csv").write_text(rows)
    text = (GAME.scenarios / "mirror.toml").read_text("utf-8").replace("format = 1", 'format = 1\nroster = "units.csv"')
    (tmp_path / "mine.toml").write_text(text)
    rangers = sim.load(tmp_path / "mine.toml").spec.units["rangers"]
    assert (rangers.leader, rangers.teams) == ("smg", {"rifle": 6, "bazooka": 1})
