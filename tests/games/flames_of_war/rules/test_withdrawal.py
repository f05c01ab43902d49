"""Strategic Withdrawal, the clock of the mission, and what is reported of them."""

import pytest

import sim
from sim.games.flames_of_war.enums import Status
from tests.games.flames_of_war.position import ATTACKER, DEFENDER, OBJECTIVES, Position, scenario, unit
from tests.support import assert_rate

FAR = {"far": unit("post", 36, 1)}
HQ = {"hq": unit("post", 36, 30, headquarters=True)}

# Starting platoons: the turns on which one leaves, and how many are left after turn 7.
SCHEDULES = {
    5: {
        2: ([6], 1),
        3: ([5], 2),
        4: ([4, 7], 2),
        5: ([3, 5], 3),
        6: ([3, 4, 6], 3),
        7: ([3, 4, 5, 7], 3),
        8: ([3, 4, 5, 6], 4),
        9: ([3, 4, 5, 6, 7], 4),
        10: ([3, 4, 5, 6, 7], 5),
    },
    6: {
        2: ([7], 1),
        3: ([6], 2),
        4: ([5], 3),
        5: ([4, 7], 3),
        6: ([3, 5], 4),
        7: ([3, 4, 6], 4),
        8: ([3, 4, 5, 7], 4),
        9: ([3, 4, 5, 6], 5),
        10: ([3, 4, 5, 6, 7], 5),
    },
}


def rearguard(count):
    """Platoons that stand clear of the objectives, and of their commander."""
    return {f"p{number}": unit("post", 2 + 7 * number, 20) for number in range(count)} | HQ


def turns_of(kind, loaded):
    return [event["turn"] for event in sim.replay(loaded).to_dict()["events"] if event["kind"] == kind]


def timeline(loaded, trials=1):
    return sim.run(loaded, trials=trials, jobs=1).tables["timeline"]


@pytest.mark.parametrize(("threshold", "platoons"), [(at, count) for at in SCHEDULES for count in SCHEDULES[at]])
def test_the_schedules(threshold, platoons):
    loaded = scenario(FAR, rearguard(platoons), {"withdraw_at": threshold})
    turns, left = SCHEDULES[threshold][platoons]
    assert turns_of("withdraw", loaded) == turns
    assert turns_of("delay", loaded) == [turn for turn in range(3, 8) if turn not in turns]
    assert timeline(loaded)["platoons_on_table.defender"].tolist()[7:] == [left, left]


def test_the_timeline_of_a_quiet_battle():
    frame = timeline(scenario(FAR, rearguard(4)), trials=3)
    assert frame["platoons_on_table.defender"].tolist() == [4, 4, 4, 4, 3, 3, 3, 2, 2]
    assert frame["platoons_withdrawn.defender"].tolist() == [0, 0, 0, 0, 1, 1, 1, 2, 2]
    assert frame["delay_counters.defender"].tolist() == [0, 0, 0, 1, 0, 1, 2, 0, 0]
    assert frame["objectives_left.defender"].tolist() == [3, 3, 3, 3, 3, 3, 2, 1, 1]
    assert frame["won.defender"].tolist() == [0] * 8 + [1]
    assert not frame[["platoons_routed.defender", "platoons_destroyed.defender", "won.attacker"]].any(axis=None)


def test_every_number_of_the_clock_is_a_setting():
    rules = {"withdraw_from": 2, "withdraw_at": 7, "delay_counters": 1, "remove_objectives_on": [4, 3], "turns": 10}
    loaded = scenario(FAR, rearguard(5), rules)
    assert turns_of("withdraw", loaded) == [3, 7]
    assert turns_of("remove_objective", loaded) == [3, 4]
    assert sim.replay(loaded).to_dict()["turns"] == 10


def test_a_turn_limit_of_one_ends_it_before_anyone_leaves():
    run = sim.run(scenario(FAR, rearguard(6), {"turns": 1, "withdraw_from": 1}), trials=5).to_dict()
    assert (run["turns"]["mean"], run["endings"]["turn_limit"], run["casualties"]["defender"]) == (1, 5, [0])


def test_a_platoon_in_ambush_counts_and_may_leave():
    hidden = {"hidden": {"type": "post", "starts": "ambush"}}
    tactics = {"ambush_at": 0, "withdraw_first": ["hidden"]}
    position = Position(FAR, rearguard(4) | hidden, sides__defender__ambushes=1, sides__defender__tactics=tactics)
    assert position.start(DEFENDER, 3).status("hidden") == Status.WITHDRAWN


def holding(*names):
    """The attacker stands on these objectives."""
    return {name: unit("post", *OBJECTIVES[name]) for name in names}


class TestTiming:
    @pytest.mark.parametrize("turn", range(1, 7))
    @pytest.mark.parametrize("objective", OBJECTIVES)
    def test_up_to_turn_6_any_objective_wins(self, turn, objective):
        replay = sim.replay(scenario(holding(objective), rearguard(2), {"start_turn": turn})).to_dict()
        assert (replay["winner"], replay["ending"], replay["turns"]) == ("attacker", "objective", turn)

    @pytest.mark.parametrize(("turn", "leaving", "objectives"), [(2, 0, 3), (3, 1, 3), (4, 1, 3), (5, 1, 3), (6, 1, 2)])
    def test_the_defenders_turns(self, turn, leaving, objectives):
        position = Position(FAR, rearguard(5)).start(DEFENDER, turn)
        assert len(position.facts("withdraw")) == leaving
        assert position.battle.objectives["is_present"].sum() == objectives

    def test_the_attackers_objectives_go_on_turns_6_and_7_before_the_withdrawal(self):
        events = sim.replay(scenario(FAR, rearguard(10))).to_dict()["events"]
        late = [(e["turn"], e["kind"]) for e in events if e["kind"] in ("remove_objective", "withdraw")][3:]
        assert late == [(6, "remove_objective"), (6, "withdraw"), (7, "remove_objective"), (7, "withdraw")]
        assert {e["objective"] for e in events if e["kind"] == "remove_objective"} == {"farm", "depot"}

    @pytest.mark.parametrize(("objective", "wins"), [("farm", False), ("depot", True), ("bridge", True)])
    def test_on_turn_7_two_objectives_count(self, objective, wins):
        position = Position(holding(objective), rearguard(2), sides__defender__tactics__objective="farm")
        assert position.start(DEFENDER, 6).start(ATTACKER, 7).result == ((ATTACKER, "objective") if wins else None)

    @pytest.mark.parametrize(("objective", "wins"), [("farm", False), ("depot", False), ("bridge", True)])
    def test_on_turn_8_only_the_defenders_own_counts(self, objective, wins):
        position = Position(holding(objective), rearguard(2)).start(DEFENDER, 6).start(DEFENDER, 7)
        assert position.start(ATTACKER, 8).result == ((ATTACKER, "objective") if wins else None)

    def test_it_ends_as_the_defender_begins_turn_8_with_no_withdrawal_and_no_draw(self):
        position = Position(holding("bridge"), rearguard(9)).start(DEFENDER, 8)
        assert (position.result, position.facts("withdraw")) == ((DEFENDER, "turn_limit"), [])

    @pytest.mark.parametrize(("die", "result"), [("4", (DEFENDER, "turn_limit")), ("3", (ATTACKER, "company_morale"))])
    def test_company_morale_is_tested_on_turn_8(self, die, result):
        position = Position(FAR, rearguard(2), sides__defender__platoons_destroyed=3)
        assert position.start(DEFENDER, 8, die).result == result

    def test_a_lone_survivor_on_turn_8_can_bring_that_test_on(self):
        last = {"last": unit("3 post", 60, 10, models_left=1)}
        position = Position(FAR, rearguard(1) | last, sides__defender__platoons_destroyed=1)
        assert position.start(DEFENDER, 8, "3 3").result == (ATTACKER, "company_morale")


class TestLeaving:
    @staticmethod
    def leave(left, gap, dice, of=4, enemy="post", rules=None, **more):
        """A platoon is withdrawn with its middle team so far from the enemy."""
        going = {"going": unit(f"{of} post", 36, 2 + gap, models_left=left, motivation="fearless")}
        others = {f"p{number}": unit("post", 20 + number, 30) for number in range(4)}
        more |= {"sides__defender__tactics__withdraw_first": ["going"]}
        position = Position({"enemy": unit(enemy, 36, 2)}, going | others | HQ, rules, **more)
        for team in position.teams("going"):
            team.x = 0
        return position.mark("going").start(DEFENDER, 3, dice)

    @pytest.mark.parametrize(("die", "status"), [("4", Status.WITHDRAWN), ("3", Status.ROUTED)])
    def test_a_depleted_platoon_near_the_enemy_takes_a_skill_test(self, die, status):
        position = self.leave(2, 5, die, of=5)
        assert (position.status("going"), position.counter("withdrawal_tests", DEFENDER)) == (status, 1)

    def test_exactly_half_lost_takes_none(self):
        assert self.leave(2, 5, "").status("going") == Status.WITHDRAWN

    def test_exactly_8_inches_is_near(self):
        assert self.leave(2, 8, "1", of=5).status("going") == Status.ROUTED
        assert self.leave(2, 8.01, "", of=5).status("going") == Status.WITHDRAWN
        assert self.leave(2, 9, "1", of=5, rules={"rout_distance": 9}).status("going") == Status.ROUTED

    def test_a_safe_platoon_is_neither_on_the_table_nor_destroyed(self):
        """Four are left on the table."""
        assert self.leave(2, 5, "4", 5, sides__defender__platoons_destroyed=4).start(DEFENDER, 4).result is None
        position = self.leave(2, 5, "4", 5, sides__defender__platoons_destroyed=5)
        assert position.start(DEFENDER, 4, "3").result == (ATTACKER, "company_morale")

    def test_a_routed_platoon_is_destroyed(self):
        position = self.leave(2, 5, "3", 5, sides__defender__platoons_destroyed=4)
        assert position.start(DEFENDER, 4, "3").result == (ATTACKER, "company_morale")

    def test_the_timeline_tells_routs_from_withdrawals(self):
        going = {"going": unit("5 post", 36, 6, models_left=2, skill="veteran")}
        loaded = scenario(FAR, going | rearguard(4), sides__defender__tactics__withdraw_first=["going"])
        third = timeline(loaded, 3000).iloc[3]
        assert_rate(3000 * third["platoons_routed.defender"], 3000, 1 / 3)
        assert third["platoons_routed.defender"] + third["platoons_withdrawn.defender"] == pytest.approx(1)
        assert third["platoons_destroyed.defender"] == 0


class TestPreventedWins:
    @staticmethod
    def arriving(on_turn, **others):
        """A team walks up to the farm, and gets within 4 inches of it in this turn."""
        walker = {"walker": unit("walker", 10, 35.5 - 6 * on_turn + 12)}
        settings = {"sides__attacker__tactics": {"objective": "farm", "double_beyond": 48}}
        defenders = {"far": unit("post", 30, 47)}
        return sim.run(scenario(walker | others, defenders, {"start_turn": 3}, **settings), trials=4).to_dict()

    def test_an_objective_that_is_held_as_it_is_removed_wins_nothing(self):
        run = self.arriving(6)
        assert run["outcomes"]["defender"]["count"] == 4
        assert run["counters"]["wins_snatched"] == run["counters"]["wins_snatched_for_good"] == 1

    def test_a_turn_sooner_it_wins(self):
        run = self.arriving(5)
        assert (run["outcomes"]["attacker"]["count"], run["turns"]["mean"]) == (4, 6)
        assert run["counters"]["wins_snatched"] == 0

    def test_no_win_is_prevented_if_he_wins_by_another_or_it_was_contested(self):
        position = Position(holding("farm", "depot"), rearguard(2)).start(DEFENDER, 6).start(ATTACKER, 7)
        assert (position.result, position.counter("wins_snatched", DEFENDER)) == ((ATTACKER, "objective"), 0)
        position = Position(holding("farm"), {"guard": unit("post", 13, 40)}).start(DEFENDER, 6).start(ATTACKER, 7)
        assert position.facts("remove_objective") == [{"objective": "farm"}]
        assert position.counter("wins_snatched", DEFENDER) == 0


class TestHolding:
    @pytest.mark.parametrize(
        ("x", "y", "wins"), [(10, 35, True), (10, 34.99, False), (15.25, 40, True), (15.26, 40, False)]
    )
    def test_4_inches_are_measured_from_the_markers_edge(self, x, y, wins):
        assert bool(Position({"a": unit("post", x, y)}, rearguard(1)).start(ATTACKER, 1).result) == wins

    @pytest.mark.parametrize("keys", [{"pinned": True}, {"headquarters": True}])
    def test_pinned_teams_and_warriors_take_and_contest(self, keys):
        assert Position({"a": unit("post", 10, 40, **keys)}, rearguard(1)).start(ATTACKER, 1).result
        assert not Position(holding("farm"), {"d": unit("post", 10, 45, **keys)}).start(ATTACKER, 1).result

    @pytest.mark.parametrize("flag", ["is_bailed_out", "is_bogged"])
    def test_tanks_that_are_not_working_do_neither(self, flag):
        position = Position({"a": unit("hulk", 10, 40)}, rearguard(1)).mark("a", **{flag: True})
        assert not position.start(ATTACKER, 1, "1").result
        assert (
            Position(holding("farm"), {"d": unit("hulk", 10, 43)}).mark("d", **{flag: True}).start(ATTACKER, 1).result
        )

    def test_an_observer_does_not_contest(self):
        position = Position(holding("farm"), {"d": unit("mortar, observer", 10, 20)})
        assert position.mark("d'", x=-26, y=18).start(ATTACKER, 1).result


@pytest.mark.parametrize(
    ("lost", "standing", "points"),
    [(0, 5, [1, 6]), (1, 5, [2, 5]), (2, 5, [3, 4]), (3, 5, [3, 4]), (1, 7, [2, 5]), (1, 8, [1, 6]), (2, 7, [2, 5])],
)
def test_victory_points_go_by_the_winners_losses(lost, standing, points):
    position = Position(FAR, rearguard(standing), sides__defender__platoons_destroyed=lost).start(DEFENDER, 3)
    assert position.start(DEFENDER, 8).battle.sides["victory_points"].tolist() == points
