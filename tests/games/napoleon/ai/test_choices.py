"""What the default player sees in a position. Where `v1` does not, the test shows that too."""

import pytest

from sim.engine.state import NOBODY
from sim.games.napoleon import turn
from sim.games.napoleon.ai import heuristic, reroll_choice
from sim.games.napoleon.enums import Decision
from sim.games.napoleon.rules.close_combat import engage
from sim.games.napoleon.rules.initiative import roll_initiative
from sim.games.napoleon.rules.line_of_sight import can_hit
from tests.games.napoleon.position import AUSTRIAN, FRENCH, MOVEMENT, Position, at, side

each_player = pytest.mark.parametrize(("weights", "sees"), [("v2", True), ("v1", False)])


def moved(position, *names):
    """The player moves these French units, once every Austrian has stayed where it is."""
    battle = position.battle
    battle.phase = MOVEMENT
    for unit in battle.units[: battle.settings.unit_count]:
        unit.has_acted = unit.side == AUSTRIAN
    position.call(heuristic.begin_phase)
    for name in names:
        battle.action.kind, battle.action.partner = 0, NOBODY
        position.call(heuristic.choose_move, name)
        position.call(turn.apply_action, name, False)
    return position


@each_player
def test_cavalry_gets_behind_its_infantry_from_a_gun(weights, sees):
    french = side(c=at("cuirassiers", 118, 88), a=at("line", 100, 100)) | {"weights": weights}
    position = Position(french, side(g=at("gun", 100, 145)))
    assert can_hit(position.battle, position["g"], position["c"])
    moved(position, "c")
    assert can_hit(position.battle, position["g"], position["c"]) != sees


def test_infantry_stops_in_cover_to_trade_volleys_at_short_range():
    orchard = {"table": {"areas": {"trees": {"type": "orchard", "position": [105, 106], "radius": 2}}}}
    position = moved(Position(side(a=at("line", 100, 100)), side(x=at("line", 104, 115)), orchard), "a")
    assert position["a"].has_cover
    assert position.gap("a", "x") <= 8


def test_cavalry_charges_into_a_close_combat_though_no_other_enemy_is_near():
    french = side(c=at("cuirassiers", 100, 125, facing=180), a=at("line", 100, 100))
    position = Position(french, side(x=at("hussars", 100, 103), y=at("line", 20, 190)))
    engage(position.battle, position["x"], position["a"])
    assert moved(position, "c")["c"].has_charged


@each_player
def test_hussars_fill_the_ranks_of_cuirassiers(weights, sees):
    """A cuirassier counts for more than twice a hussar, and the hussars must keep four."""
    french = side("merging", c=at("cuirassiers", 100, 100, 5), h=at("hussars", 100, 92)) | {"weights": weights}
    position = moved(Position(french, side(x=at("line", 100, 170))), "h", "c")
    assert position.men("c", "h") == ([7, 5] if sees else [5, 7])


def rerolls(weights, winner, french, austrian):
    position = Position(side("rerolls", **french) | {"weights": weights}, side(**austrian))
    position.battle.initiative = winner
    return position.call(reroll_choice.prefers_reroll, FRENCH)


def test_a_lost_initiative_is_rerolled_when_the_first_to_charge_wins():
    facing = {"h": at("hussars", 100, 100)}, {"x": at("hussars", 100, 120)}
    assert [rerolls("v2", winner, *facing) for winner in (AUSTRIAN, FRENCH)] == [True, False]


def test_a_reroll_is_saved_while_only_infantry_is_in_reach():
    assert not rerolls("v2", AUSTRIAN, {"a": at("line", 100, 100)}, {"x": at("line", 100, 125)})


def test_a_won_initiative_is_rerolled_when_moving_first_costs_more_than_it_gains():
    """Nothing is in reach, so the winner only has to show his moves first."""
    weights, apart = {"first_move": -0.01, "reroll_cost": 0.02}, ({}, {"x": at("line", 100, 190)})
    assert [rerolls(weights, winner, *apart) for winner in (AUSTRIAN, FRENCH)] == [False, True]
    assert not rerolls(weights | {"reroll_cost": 0.04}, FRENCH, *apart)
    assert not rerolls("v1", FRENCH, *apart)


@pytest.mark.parametrize(("option", "spent"), [(0, 0), (1, 1)])
def test_search_is_asked_about_a_reroll_and_then_plans_with_the_result_known(option, spent):
    french = side("rerolls") | {"player": "search"}
    position = Position(french, side())
    battle = position.battle
    position.call(roll_initiative, dice="1 2")
    assert position.call(turn.settle_initiative) == FRENCH
    battle.decision = Decision.REROLL
    assert position.call(turn.shortlist) == 2
    position.call(turn.play, option, dice="2 1" * spent)
    assert position.counted("rerolls_spent") == [spent, 0]
    assert (battle.decision, battle.core.side) == (Decision.LATE_PLAN, FRENCH)
    assert battle.initiative == (FRENCH if spent else AUSTRIAN)


@pytest.mark.parametrize("reroll", ["always", "never"])
def test_search_keeps_to_a_fixed_rule_for_rerolls(reroll):
    position = Position(side("rerolls") | {"player": "search", "tactics": {"reroll": reroll}}, side())
    position.battle.decision = Decision.REROLL
    assert position.call(turn.shortlist) == 1


@pytest.mark.parametrize(("merge_at", "men"), [(0.7, [5, 7]), (0.72, [7, 5])])
def test_a_merge_at_that_is_written_is_exact(merge_at, men):
    french = side("merging", c=at("cuirassiers", 100, 100, 5), h=at("hussars", 100, 92))
    position = Position(french | {"tactics": {"merge_at": merge_at}}, side(x=at("line", 100, 170)))
    assert moved(position, "h", "c").men("c", "h") == men


def test_a_side_that_leads_presses_less_than_one_that_trails():
    position = Position(side(a=at("line", 100, 50)), side(x=at("line", 100, 150, 12)))
    leader, trailer = moved(position).battle.sides
    assert leader.aggression < 1 < trailer.aggression
    assert leader.tactics.caution > 1 > trailer.tactics.caution
