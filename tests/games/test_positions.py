"""Positions: what a scenario says of a battle under way holds in every battle, and contradictions are refused."""

import pytest

import sim
from tests.support import ROOT, assert_rate, refusal

pytestmark = pytest.mark.filterwarnings("ignore::sim.InputWarning")


def load(game, settings=None):
    return sim.load(ROOT / "examples" / "positions" / f"{game}.toml", set=settings)


def events(game, settings=None, trial=0):
    return sim.replay(load(game, settings), trial=trial).to_dict()["events"]


def start(game, settings=None, trial=0):
    loaded = load(game, settings)
    return loaded.game_definition.prepare(loaded.spec).replay(0, trial).snapshots[0]


def test_memoir_deals_the_rest_from_what_is_left():
    from sim.games.memoir44.rules.cards import COPIES, Card

    settings = {"sides.axis.hand": ["ambush", "PROBE CENTER"], "sides.allies.last_card": "Barrage"}
    holders = 0
    for trial in range(200):
        state = start("memoir44", settings, trial)
        allies, axis = state.sides["hand"]
        assert (allies.sum(), axis.sum(), state.deck_cards) == (6, 4, 48)
        assert (allies + axis + state.deck + state.discards == COPIES).all()
        assert (axis[Card.AMBUSH], state.discards[Card.BARRAGE], state.discards.sum()) == (1, 1, 2)
        holders += allies[Card.DIG_IN]
    assert_rate(holders, 200, 6 / 56)


def test_memoir_starts_with_the_second_side_and_repeats_the_last_card():
    settings = {"rules.first": "allies", "rules.to_move": "axis", "sides.axis.cards": 1}
    settings |= {"sides.axis.hand": ["Counter-Attack"], "sides.allies.last_card": "Probe Left"}
    first, second = [event for event in events("memoir44", settings) if event["kind"] == "card"][:2]
    assert (first["side"], first["turn"], first["effect"]) == ("axis", 7, "probe_right")
    assert (second["side"], second["turn"]) == ("allies", 8)


@pytest.mark.parametrize(("turn", "most"), [(1, 1), (7, 4)])
def test_medics_restore_the_losses_of_a_position_but_do_not_enlarge_a_small_unit(turn, most):
    settings = {"rules.start_turn": turn, "sides.axis.hand": ["Medics & Mechanics"], "sides.axis.cards": 1}
    settings["sides.axis.units"] = {"x": {"type": "infantry", "position": [0, 20], "models_left": 1}}
    scenario = load("memoir44", settings)
    match = scenario.game_definition.prepare(scenario.spec)
    axis = [match.replay(0, trial).snapshots[1].sides[1] for trial in range(60)]
    healed = sum(side.survivors > 1 for side in axis)
    assert {side.casualties for side in axis} == {0}
    assert max(side.survivors for side in axis) <= most <= match.schema.series[1].most
    assert_rate(healed, 60, 0.5 * (most > 1))  # one die, with two infantry faces and a star


def test_a_given_initiative_holds_for_one_turn_of_custom():
    duel = {"sides.blue.army": {"assassin": 1}, "units.assassin.weapons.rifle.attacks": 1, "units.gun.models": 1}
    duel |= {"units.gun.weapons.cannon.attacks": 1, "rules.start_turn": 5}
    hit, miss = 5 / 6, 1 / 6
    wins = hit + miss * miss * (hit + miss * hit) / 2
    assert sim.run(load("custom", duel), exact=True).to_dict()["outcomes"]["red"]["rate"] == pytest.approx(wins)
    assert_rate(sim.run(load("custom", duel), trials=50_000).to_dict()["outcomes"]["red"]["count"], 50_000, wins)


def test_custom_table_takes_up_the_round():
    log = events("custom-table", {"sides.blue.starting_points": 2})
    assert [event["unit"] for event in log if event["kind"] == "activate"] == ["scouts"]
    assert [event["points"] for event in log if event["kind"] == "score"] == [2, 3]
    state = start("custom-table", {"table.objectives.ford.holder": "blue", "sides.red.units.guards.fatigued": True})
    assert state.objectives["holder"][:3].tolist() == [-1, 1, -1]
    assert (state.units["shaken"][:4].tolist(), state.units["strikes"][:4].tolist()) == ([0, 0, 0, 1], [1, 0, 0, 0])


def test_custom_table_by_sides_starts_on_the_second_armys_turn():
    units = {"red": {"a": [8, 8]}, "blue": {"b": [40, 40], "c": [30, 40]}}
    settings = {"rules.activation": "sides", "rules.first": "red", "rules.to_move": "blue"}
    for side, places in units.items():
        settings[f"sides.{side}.units"] = {name: {"type": "rifles", "position": at} for name, at in places.items()}
    assert {event["unit"] for event in events("custom-table", settings) if event["kind"] == "activate"} == {"b", "c"}


def test_napoleon_keeps_the_roll_unless_the_loser_rerolls():
    def won(settings):
        return sim.run(load("napoleon", settings), trials=2000).to_dict()["counters_by_side"]["austrian"][
            "initiative_won"
        ]

    assert won({"sides.french.spent.rerolls": 3}) == 1
    assert won({"rules.to_move": "austrian", "sides.french.tactics.reroll": "always"}) == 1
    assert_rate(won({"sides.french.tactics.reroll": "always"}) * 2000, 2000, 0.5)
    assert start("napoleon").sides[1].share_lost == pytest.approx(50 / (50 + 65))


def test_fire_and_sword_starts_at_the_orders_with_the_bid_paid():
    state = start("fire-and-sword")
    assert (state.core.side, state.core.turn, state.sides[0].officers[0].points) == (0, 6, 1)
    assert state.sides["victory_points"].tolist() == [0, 1]
    assert "initiative" not in {event["kind"] for event in events("fire-and-sword")}


def test_flames_of_war_starts_on_the_defenders_turn():
    turns = [(event["turn"], event["side"]) for event in events("flames-of-war") if event["kind"] == "turn"]
    assert turns[:2] == [(6, "defender"), (7, "attacker")]
    state = start("flames-of-war", {"sides.attacker.units.shermans.bogged_down": 2})
    (tanks,) = (platoon for platoon in state.platoons[: state.sides[0].end] if platoon.unit == 1)
    teams = state.teams[tanks.first : tanks.end]
    assert (teams["is_bailed_out"].sum(), teams["is_bogged"].sum(), tanks.working) == (1, 2, len(teams) - 3)
    assert teams["has_fired"].all()


def test_odds_allow_for_the_states_of_a_position():
    def hits(settings):
        return sim.odds(load("flames-of-war", settings), "shermans", "grenadiers", range=8).to_dict()["mean_damage"]

    key = "sides.attacker.units.shermans.bailed_out"
    assert hits({key: 0}) > hits({key: 2}) > 0
    tired = load("custom-table", {"sides.red.units.guards.fatigued": True})
    fresh, weary = (sim.odds(each, "guards", "sentries", range=0).to_dict() for each in (load("custom-table"), tired))
    assert "fatigued" in weary["conditions"]
    assert weary["mean_damage"] == pytest.approx(fresh["mean_damage"] / 3)  # it hits on a 6, and not on 4 or more


@pytest.mark.parametrize(
    ("game", "settings", "message"),
    [
        ("memoir44", {"sides.axis.hand": ["Barage"]}, 'no card called "Barage"; did you mean "Barrage"?'),
        ("memoir44", {"sides.axis.hand": ["Barrage"]}, "sides.axis.hand: that makes 2 of Barrage"),
        ("memoir44", {"sides.axis.starting_cards": 3}, "has 4 cards, but starting_cards is 3"),
        ("memoir44", {"sides.axis.last_card": "Infantry Assault"}, "last_section: give it if"),
        ("memoir44", {"sides.axis.last_card": "Counter-Attack"}, "give the card that the Counter-Attack repeated"),
        (
            "memoir44",
            {"sides.axis.cards": 20, "sides.allies.cards": 20}
            | {
                "rules.discards": ["Probe Left", "Probe Right", "Probe Centre", "Attack Left", "Attack Right"] * 3
                + ["Recon in Force", "Recon Left"] * 2
                + ["Barrage"]
            },
            "leave no card in the deck",
        ),
        ("custom", {"rules.to_move": "rde"}, 'rules.to_move: there is no side "rde"'),
        ("custom", {"rules.strikes": "simultaneous"}, "rules.initiative: nobody rolls for it"),
        ("custom-table", {"sides.red.units.scouts.activated": True}, "red has no unit on the table that is still to"),
        ("custom-table", {"rules": {"turns": 4}}, "say who acts next with rules.to_move"),
        ("custom-table", {"rules.activation": "sides", "rules.first": "red"}, "yet sentries has acted"),
        ("custom-table", {"table.objectives.ford.holder": "green"}, 'holder: there is no side "green"'),
        ("custom-table", {"rules.at_limit": "draw", "sides.red.starting_points": 1}, "victory points count only"),
        ("napoleon", {"sides.austrian.points_lost": 500}, "has then lost 88% of its points, and is broken at 67%"),
        ("napoleon", {"rules.initiative": "prussian"}, 'rules.initiative: there is no side "prussian"'),
        ("fire-and-sword", {"sides.poles.bid": 4}, "found 4, but its commander has 3 order points"),
        ("fire-and-sword", {"rules": {"turns": 6}}, "so it needs rules.initiative"),
        ("flames-of-war", {"sides.defender.units.grenadiers.bailed_out": 1}, "the platoon has 0 tanks"),
        ("flames-of-war", {"sides.attacker.units.shermans.last_turn": ["doubled", "fired"]}, "cannot fire"),
    ],
)
def test_contradictions(game, settings, message):
    assert message in refusal(load, game, settings)
