"""What holds after every turn of any battle."""

import pytest

import sim
from sim.games.flames_of_war import GAME
from sim.games.flames_of_war.enums import Role, Status
from sim.games.flames_of_war.rules.platoons import platoons_destroyed, platoons_on_table


def assert_consistent(state):
    for side, ours in enumerate(state.sides):
        statuses = [each.status for each in state.platoons[ours.first : ours.end] if each.role == Role.PLATOON]
        assert platoons_on_table(state, side) == statuses.count(Status.ON_TABLE) + statuses.count(Status.IN_AMBUSH)
        assert platoons_destroyed(state, side) == sum(
            map(statuses.count, (Status.ROUTED, Status.FLED, Status.WIPED_OUT))
        )
    for platoon in state.platoons[: state.sides[1].end]:
        teams = state.teams[platoon.first : platoon.end]
        assert not any([*teams["is_destroyed"], platoon.is_engaged, platoon.must_test])
        if platoon.status == Status.ON_TABLE:
            assert len(teams) == platoon.start_teams - platoon.destroyed > 0
            assert (abs(teams["x"]) <= 36).all()
            assert (abs(teams["y"]) <= 24).all()
            assert platoon.working == (~teams["is_bailed_out"] & ~teams["is_bogged"]).sum()
            assert not (platoon.is_armoured and any([platoon.is_pinned, *teams["is_dug_in"]]))


@pytest.mark.parametrize("name", ["fighting-withdrawal", "tank-attack", "no-mans-land"])
@pytest.mark.parametrize("player", ["heuristic", "random"])
def test_what_holds_after_every_turn(name, player):
    scenario = sim.load(f"flames-of-war/{name}")
    match = GAME.prepare(sim.load(scenario, set={f"sides.{side}.player": player for side in scenario.sides}).spec)
    for trial in range(5):
        for state in match.replay(0, trial).snapshots:
            assert_consistent(state)
