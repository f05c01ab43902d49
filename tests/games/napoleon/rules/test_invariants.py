"""What must hold in every battle, whoever plays it and under every reading."""

import contextlib
import itertools
import math
from unittest import mock

import numpy as np
import pytest

import sim
from sim.engine.state import NOBODY
from sim.engine.tallies import Fate
from sim.games.napoleon import turn
from sim.games.napoleon.ai import guard_return
from sim.games.napoleon.enums import ActionKind, Counter, Phase
from sim.games.napoleon.rules import line_of_sight
from sim.games.napoleon.rules.collision import free_travel
from sim.jit import entry
from sim.tabletop.blocks import EPSILON, Block, collide, corners, heading
from sim.tabletop.geometry import block_of, distance_to, faced, gap, in_arc, moved, sweep_distance, touch
from tests.games.napoleon.referee import Referee

CROWDED = {
    "table": {"width": 100, "depth": 44, "areas": {"pond": {"type": "lake", "position": [70, 22], "radius": 3}}},
    "rules.deployment_depth": 18,
}
"""So narrow that even random players meet, with enough losses to merge."""
OTHER_READINGS = {
    "rules.skipped_go": "activation",
    "rules.second_action": "extra",
    "rules.contest_ties": "declarer",
    "rules.contest_cost": "double_action",
    "rules.cancelled_use": "kept",
    "rules.merge_floor": "ten",
    "rules.rank_pools": False,
}
each_player = pytest.mark.parametrize("player", ["random", "heuristic"])


def prepared(player, settings, scenario="napoleon"):
    loaded = sim.load(scenario, set=settings | {"sides.french.player": player, "sides.austrian.player": player})
    return loaded.spec, loaded.game_definition.prepare(loaded.spec)


@each_player
@pytest.mark.parametrize("settings", [{}, CROWDED, CROWDED | OTHER_READINGS], ids=["meeting", "crowded", "readings"])
def test_no_allowance_is_exceeded_no_man_is_created_and_every_action_is_legal(player, settings):
    (spec, match), seen = prepared(player, settings), 0
    for trial in range(400):
        transcript = match.replay(3, trial)
        Referee(spec, match.schema).follow(transcript)
        seen += transcript.tallies.counters.sum(axis=1)
    assert [counter.name for counter in Counter if not seen[counter]] == [] or not settings


@each_player
@pytest.mark.parametrize("command", ["none", "rerolls", "double_actions", "merging"])
def test_a_small_command_uses_its_own_ability_and_no_other(player, command):
    spec, match = prepared(player, CROWDED | {"sides.french.command": command}, "napoleon/vanguards")
    for trial in range(100):
        Referee(spec, match.schema).follow(match.replay(3, trial))
    used = match.play(3, 0, 2000).counters[[Counter.REROLLS_SPENT, Counter.DOUBLE_ACTIONS_MADE, Counter.MERGES], 0]
    assert (used > 0).tolist() == [command == ability for ability in ("rerolls", "double_actions", "merging")]


def standing(battle):
    return [unit for unit in battle.units[: battle.settings.unit_count] if unit.fate == Fate.SURVIVED]


@each_player
def test_units_stay_on_the_table_and_clear_of_each_other(player):
    _, match = prepared(player, CROWDED)
    for trial in range(25):
        for battle in match.replay(4, trial).snapshots[::2]:
            blocks = [Block(*unit.at.item()) for unit in standing(battle)]
            assert (np.abs([corners(block) for block in blocks]) <= (50 + 2 * EPSILON, 22 + 2 * EPSILON)).all()
            for one, other in itertools.combinations(blocks, 2):
                assert math.dist(one[:2], other[:2]) > 20 or not collide(one, other)


def way_back(battle, guard, start, reach):
    """A legal move that ends within the tether, with half a centimetre to spare all round. None if there is none."""
    ward = Block(*battle.units[guard.ward].at.item())
    grown = start._replace(half_width=start.half_width + 0.5, half_depth=start.half_depth + 0.5)
    for (ux, uy), run in itertools.product(map(heading, range(3, 360, 17)), np.linspace(0, reach, 7)[:-1] + 0.7):
        if distance_to(ward, start.x + ux * run, start.y + uy * run) < 12 + guard.radius:
            for block in (faced(grown, *heading(facing)) for facing in range(7, 180, 37)):
                is_near = gap(moved(block, ux, uy, run), ward) < 11
                if is_near and free_travel(battle, guard, block, ux, uy, run, NOBODY) == run:
                    return block, ux, uy, run
    return None


SLOWEST = {(guard_return, "_search_all_moves"), (line_of_sight, "blocker_between")}
COMPILED = {(module, name): entry(getattr(module, name)) for module, name in SLOWEST}
"""As entries, which keep their kernels to themselves. Plain `njit` may link to the game's own, rewritten copies."""


def watched(match, trials, watch):
    """Battles as plain Python, with each action passing through `watch`. They must equal the compiled ones."""
    tallies = match.no_tallies()
    with mock.patch.object(turn, "apply_action", watch), contextlib.ExitStack() as stack:
        for (module, name), kernel in COMPILED.items():
            stack.enter_context(mock.patch.object(module, name, kernel))
        turn.play_trials.py_func(match.states(), match.tables(tallies), match.trials(0, 0, trials, tallies))
    assert (tallies.flat == match.play(0, 0, trials).flat).all()


@pytest.mark.parametrize(("player", "trials"), [("random", 12), ("heuristic", 20)])
def test_moves_and_shots_are_measured_fairly_and_no_guard_ends_off_its_tether_if_it_can_keep_to_it(player, trials):
    apply_action, returned = turn.apply_action, []

    def watch(battle, tables, unit, is_extra):
        action, start, reach = battle.action, block_of(unit.at), unit.march if unit.is_marching else unit.move
        if action.kind == ActionKind.SHOOT:
            target = battle.units[action.target]
            distance = math.dist(start[:2], (target.at.x, target.at.y))
            ux, uy = (target.at.x - start.x) / distance, (target.at.y - start.y) / distance
            others = [other for other in standing(battle) if other.number not in (unit.number, target.number)]
            ray = Block(start.x, start.y, ux, uy, 0.0, 0.0)
            assert all(sweep_distance(ray, ux, uy, block_of(other.at)) >= distance for other in others)
            assert in_arc(start, block_of(target.at))
        is_only_a_move = battle.phase == Phase.MOVEMENT and action.partner == NOBODY
        apply_action(battle, tables, unit, is_extra)
        if is_only_a_move and action.kind != ActionKind.CHANGE_FORMATION:
            assert math.dist(start[:2], (unit.at.x, unit.at.y)) <= reach + EPSILON
        if action.kind == ActionKind.CHARGE:
            assert touch(block_of(unit.at), block_of(battle.units[action.target].at))
        if battle.phase == Phase.MOVEMENT and unit.ward != NOBODY:
            before, after = (gap(at, block_of(battle.units[unit.ward].at)) for at in (start, block_of(unit.at)))
            returned.append(before > 12 >= after)
            if after > 12 + EPSILON:
                assert before >= after
                assert way_back(battle, unit, start, reach) is None

    watched(prepared(player, CROWDED | {"armies.vanguard.guard": 2}, "napoleon/vanguards")[1], trials, watch)
    assert any(returned)
