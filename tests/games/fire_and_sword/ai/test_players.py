"""Whole battles: fairness, the players' strength, what they use, and what must hold on the table."""

import itertools
import math

import numpy as np
import pytest

import sim
from sim.engine.state import BATTLE, NOBODY
from sim.games.fire_and_sword import GAME, turn
from sim.games.fire_and_sword.enums import Counter, Order
from sim.games.fire_and_sword.rules import arcs_and_range
from sim.games.fire_and_sword.state import Stage, is_steady
from sim.jit import as_numpy
from sim.loading.files import built_in
from sim.tabletop.blocks import EPSILON, Block, collide, to_world
from sim.tabletop.geometry import INF, block_of, crosses
from sim.tabletop.terrain import line_of_sight
from sim.tabletop.validation import fits_on_table, overlaps_area
from tests.support import SIGMAS, assert_rate

SCENARIOS = list(built_in(GAME))


def loaded(name, *players, **settings):
    scenario = sim.load(f"fire-and-sword/{name}", set=settings)
    return sim.load(scenario, set={f"sides.{s}.player": p for s, p in zip(scenario.sides, players, strict=False)})


def match_of(name, *players, **settings):
    return GAME.prepare(loaded(name, *players, **settings).spec)


def score(player, opponent, trials):
    """In the default scenario, with half the battles on each side."""
    first = match_of("take-and-hold", player, opponent).play(0, 0, trials // 2).outcomes
    second = match_of("take-and-hold", opponent, player).play(1, 0, trials // 2).outcomes
    return (first[0] + second[1] + (first[2] + second[2]) / 2) / trials


@pytest.mark.parametrize(
    ("name", "player", "trials"),
    [("mirror", "heuristic", 40_000), ("mirror", "random", 20_000), ("firefight", "heuristic", 200_000)],
)
def test_equal_armies_are_even(name, player, trials):
    red, blue, _ = match_of(name, player, player).play(0, 0, trials).outcomes
    assert red + blue > trials / 10
    assert_rate(red, red + blue, 0.5)


def test_the_heuristic_player_beats_random():
    assert score("heuristic", "random", 2000) >= 0.9


def test_search_beats_the_heuristic_player():
    assert score("search", "heuristic", 200) >= 0.5 + SIGMAS * math.sqrt(0.25 / 200)


def test_the_heuristic_player_uses_every_order_manoeuvre_and_way_to_fire():
    used = np.max([match_of(name).play(0, 0, 2000).counters.sum(axis=1) for name in SCENARIOS], axis=0)
    assert [counter.name for counter in Counter if used[counter] < 20] == []


@pytest.mark.parametrize(
    ("name", "tactic", "value", "counter"),
    [
        ("firefight", "bid", 2, "points_bid"),
        ("firefight", "drill", "stand", "standing_volleys"),
        ("firefight", "drill", "salvo", "salvos"),
        ("firefight", "close_to", "short", "salvos"),
        ("firefight", "open_fire", "short", "salvos"),
        ("mirror", "caracole", "always", "caracoles"),
        ("mirror", "reserve", 2, "tests_boosted"),
    ],
)
def test_each_tactic_does_more_of_what_it_names(name, tactic, value, counter):
    usual, changed = (
        match_of(name, **settings).play(0, 0, 1000).counters[Counter[counter.upper()], 0]
        for settings in ({}, {f"sides.red.tactics.{tactic}": value})
    )
    assert changed > 1.15 * usual + 20


def test_tactics_that_forbid():
    tactics = {"pursue": False, "caracole": "never", "drill": "stand", "keep_for": "nothing"}
    counters = match_of("mirror", **{"sides.red.tactics": tactics}).play(0, 0, 1000).counters
    rows = counters[[Counter.PURSUITS, Counter.CARACOLES, Counter.COUNTERMARCHES, Counter.TESTS_BOOSTED]]
    assert not rows[:, 0].any()
    assert rows[:, 1].all()


def test_a_higher_margin_means_fewer_charges():
    wary, usual = (
        match_of("mirror", **{"sides.red.tactics.charge_margin": 6}).play(0, 0, 1000).counters[Counter.CHARGES]
    )
    assert 0 < 2 * wary < usual


def test_spare_points_go_on_targets_only_if_they_are_kept_for_fire():
    kept = {"sides.red.tactics.keep_for": "fire", "sides.blue.tactics.keep_for": "morale"}
    counters = match_of("mirror", **kept, **{"units.commander.order_points": 10}).play(0, 0, 1000).counters
    assert (counters[Counter.TARGETS_CHANGED] > 0).tolist() == [True, False]


def states_of(name, player, trials):
    """At the end of each turn."""
    scenario = loaded(name, player, player)
    match = GAME.prepare(scenario.spec)
    for trial in range(trials):
        for battle in match.replay(7, trial).snapshots[::4]:
            units = [unit for unit in battle.units[: battle.rules.unit_count] if unit.is_present]
            yield scenario.spec, battle, units


@pytest.mark.parametrize("player", ["heuristic", "random"])
@pytest.mark.parametrize(("name", "trials"), [("take-and-hold", 50), ("ambush", 50), ("battle", 15)])
def test_units_never_overlap_or_leave_the_table(name, player, trials):
    for spec, battle, units in states_of(name, player, trials):
        blocks = [Block(*unit.at.item()) for unit in units]
        close = (pair for pair in itertools.combinations(blocks, 2) if math.dist(pair[0][:2], pair[1][:2]) < 26)
        assert not any(collide(*pair) for pair in close)
        assert all(fits_on_table(spec.table, block) for block in blocks)
        assert not any(
            overlaps_area(spec.table, block, area)
            for block in blocks
            for area in spec.table.impassable_areas(spec.terrain)
        )
        indexed = np.array([getattr(battle.unit_index, name) for name in Block._fields]).T[
            battle.unit_index.half_width > 0
        ]
        assert np.array_equal(indexed, np.array(blocks, np.float32).reshape(-1, 6))
        assert all(battle.in_action[unit.number] == (unit.fights and is_steady(unit)) for unit in units)
        assert all(unit.ammunition >= 0 for unit in units)


@pytest.mark.parametrize("name", ["take-and-hold", "ambush", "battle"])
def test_the_quick_search_for_a_target_finds_what_trying_every_enemy_does(name):
    found = 0
    for _, battle, units in states_of(name, "heuristic", 1 if name == "battle" else 3):
        for unit in (unit for unit in units if unit.ammunition and arcs_and_range.charger_of(battle, unit) == NOBODY):
            reach = unit.weapon.maximum
            aims = [arcs_and_range.aim_at(battle, unit, enemy, reach) for enemy in units if enemy.side != unit.side]
            assert arcs_and_range.nearest_aim(battle, unit, reach).range == pytest.approx(
                min(a.range for a in aims), abs=3 * EPSILON
            )
            found += any(aim.target != NOBODY for aim in aims)
            front = block_of(unit.at)._replace(half_depth=0.0)
            for enemy in units:
                assert arcs_and_range._range_from(front, block_of(enemy.at)) == pytest.approx(
                    arcs_and_range.gap(front, block_of(enemy.at)), abs=EPSILON
                )
    assert found > 20


def test_sight_is_what_trying_each_line_on_everything_gives():
    answers = []
    for spec, battle, units in states_of("take-and-hold", "random", 3):
        half = spec.rules.base_size / 2
        for unit, target in itertools.permutations(units[::2], 2):
            eye, at = to_world(block_of(unit.at), 0.0, unit.at.half_depth), block_of(target.at)
            offsets = itertools.product(*((half - size, size - half) for size in at[4:]))
            screens = [
                block_of(u.at) for u in units if u.number not in (unit.number, target.number) and not u.is_officer
            ]
            shows = any(
                line_of_sight(battle.terrain, battle.terrain.blocks_sight, *eye, *end, INF)
                and not any(crosses(screen, *eye, *end) for screen in screens)
                for end in (to_world(at, *offset) for offset in ((0.0, 0.0), *offsets))
            )
            assert arcs_and_range.can_see(battle, unit, target, *eye, False) == shows
            answers.append(shows)
    assert 0.2 < np.mean(answers) < 0.8


@pytest.mark.parametrize("stage", [Stage.SECOND_BID, Stage.SECOND_ORDERS])
def test_a_guess_at_the_enemys_bid_or_orders_does_not_depend_on_the_truth(stage):
    match, guesses, truths = match_of("mirror"), set(), set()
    before = match.replay(0, 0).snapshots[8 + stage - 1]
    for option in range(3 if stage == Stage.SECOND_BID else 12):
        states = match.states()
        as_numpy(states)[BATTLE] = before
        battle = states[BATTLE]
        theirs = battle.sides[battle.core.side]

        def secrets(theirs=theirs, battle=battle):
            orders = (Order(battle.units[number].order) for number in range(theirs.first, theirs.end))
            return theirs.bid, theirs.officers[0].points, *orders

        turn.play(battle, match.tables(), option)
        truths.add(secrets())
        turn.KERNELS.redeal(battle, match.tables(), battle.core.side)
        guesses.add(secrets())
    assert (len(truths) > 1, len(guesses)) == (True, 1)


def test_every_state_has_the_terrain_though_the_loop_does_not_copy_it():
    match = match_of("take-and-hold", "search")
    states = [*as_numpy(match.states()), *match.replay(0, 0).snapshots]
    assert {state["terrain"].tobytes() for state in states} == {as_numpy(match.start)["terrain"].tobytes()}


def test_the_largest_armies_fit_and_fight():
    army = {"musketeers": 30, "reiters": 20, "light_gun": 6, "colonel": 7, "general": 1}
    settings = {"armies.mixed": army, "table.width": 400, "rules.deployment_depth": 30}
    for player in "heuristic", "random":
        assert match_of("mirror", player, player, **settings).play(0, 0, 20).counters[Counter.WOUNDS].all()


def test_a_wagon_that_reaches_its_customer_by_opening_out_stays():
    foot = {"type": "musketeers", "ammunition": 1, "order": "defence"}
    train = {"type": "train", "position": [60, 80], "frontage": 1, "order": "move"}
    settings = {
        "table": {"width": 100, "depth": 100},
        "units.train": {"base": "wagon", "models": 2, "frontage": 2},
        "sides.red": {"units": {"foot": {**foot, "position": [50, 50]}}},
        "sides.blue": {"units": {"train": train, "foot": {**foot, "position": [50, 80]}}},
        "rules.turns": 1,
    }
    wagon = GAME.prepare(sim.load("fire-and-sword/firefight", set=settings).spec).replay(0, 0).snapshots[-1].units[1]
    assert (wagon.frontage, wagon.at.x, wagon.at.dy) == (2, 10, -1)  # from the centre of the table


def test_where_nobody_can_reach_anybody_it_is_a_draw_at_the_limit():
    settings = {"table.depth": 1000, "sides.horse.army": {"pikemen": 1}}
    run = sim.run("fire-and-sword/caracole", set=settings, trials=50).to_dict()
    assert (run["endings"]["turn_limit"], run["outcomes"]["draw"]["count"]) == (50, 50)
