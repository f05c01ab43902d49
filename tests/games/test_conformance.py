"""What must hold in every registered game, for each of its built-in scenarios."""

import dataclasses
import hashlib
import inspect
import json
import os
import sys
from pathlib import Path

import numpy as np
import pytest

import sim
from sim import games
from sim.dice.streams import derive
from sim.engine.players import uncover
from sim.engine.scenario import PLAYERS
from sim.engine.search import searcher
from sim.engine.state import BATTLE, Event
from sim.engine.tallies import CASUALTIES, FATES, KILLS, LOSSES, MODELS_LEFT, SURVIVORS, Fate, Schema
from sim.jit import as_numpy, new
from sim.loading.files import built_in

SCENARIOS = [f"{game}/{name}" for game in games.names() for name in built_in(games.find(game))]
PLAYTHROUGHS = Path(__file__).parent / "playthroughs"
STOPS_FOR_SEARCH = {"napoleon"}
"""Games in which search decides at points that a battle between other players passes over."""
TABLES_BY_PLAYER = {"custom"}
"""Games whose states fit only the tables that were made for the same players."""

each_game = pytest.mark.parametrize("game", games.names())
each_scenario = pytest.mark.parametrize("scenario", SCENARIOS)


def match_of(scenario, *players):
    loaded = sim.load(scenario)
    settings = {f"sides.{side}.player": player for side, player in zip(loaded.sides, players, strict=True)}
    return loaded.game_definition.prepare(sim.load(loaded, set=settings).spec)


def test_bounds_checks_are_on():
    import numba

    assert numba.config.BOUNDSCHECK


@each_scenario
@pytest.mark.parametrize(
    ("players", "trials"), [(("random", "random"), 2000), (("heuristic", "random"), 500), (("search", "heuristic"), 10)]
)
def test_every_battle_and_every_model_is_accounted_for(scenario, players, trials):
    tallies = match_of(scenario, *players).play(1, 0, trials)
    schema, units = tallies.schema, tallies.units
    assert tallies.results.sum() == tallies.results[:, :, schema.first_turn :].sum() == trials
    assert (units[:, FATES:MODELS_LEFT].sum(axis=1) == trials).all()
    assert (units[:, LOSSES] + units[:, MODELS_LEFT:].sum(axis=1)).tolist() == [trials * u.models for u in schema.units]
    assert not units[:, MODELS_LEFT + Fate.DESTROYED].any()
    assert (units[:, [KILLS, LOSSES]] >= 0).all()
    for index in range(len(schema.series)):
        assert (tallies.levels(index) >= 0).all()
        assert (tallies.levels(index)[:, -1] == tallies.finals(index).sum(axis=1)).all()
    for side in range(2):
        ours = units[[unit.side == side for unit in schema.units]]
        for series, column in ((CASUALTIES, LOSSES), (SURVIVORS, MODELS_LEFT + Fate.SURVIVED)):
            finals = tallies.finals(series)[side].sum(axis=0)
            assert finals @ np.arange(len(finals)) == ours[:, column].sum()


@each_scenario
@pytest.mark.parametrize("player", PLAYERS)
def test_replays_add_up_to_the_run(scenario, player):
    match, trials = match_of(scenario, player, "heuristic"), 3 if player == "search" else 25
    winners = np.zeros(trials, np.int8)
    run = match.play(5, 0, trials, winners=winners)
    replays = [match.replay(5, trial).tallies for trial in range(trials)]
    assert (sum(replay.flat for replay in replays) == run.flat).all()
    assert [replay.outcomes.argmax() for replay in replays] == winners.tolist()


@each_scenario
def test_a_resolved_scenario_and_its_schema_can_be_stored(scenario):
    loaded = sim.load(scenario)
    stored = json.loads(json.dumps(loaded.spec.model_dump(mode="json", by_alias=True)))
    assert loaded.game_definition.spec.model_validate(stored) == loaded.spec
    schema = loaded.game_definition.prepare(loaded.spec).schema
    assert Schema.from_json(json.loads(json.dumps(schema.as_json()))) == schema


def look_alikes(game, player):
    """Pairs of states that differ only in the dice to come and in what the decider cannot see.

    They come from a real battle: its first three decisions, where bids and deployments are, and some later ones.
    """
    match = match_of(game, player, player)
    kernels = inspect.getmodule(match.entry.py_func).KERNELS
    needs_its_own = game in TABLES_BY_PLAYER or (player == "search" and game in STOPS_FOR_SEARCH)
    source = match if needs_its_own else match_of(game, "heuristic", "heuristic")
    snapshots = source.replay(2, 0).snapshots[:-1]
    third = len(snapshots) // 3
    for index in sorted({0, 1, 2, third, third + 1} & set(range(len(snapshots)))):
        pair = match.states(), match.states()
        for states in pair:
            as_numpy(states)[BATTLE] = snapshots[index]
            states[BATTLE].core.players = match.start[0].core.players
        other = pair[1][BATTLE]
        other.core.dice = derive(other.core.dice, 99)
        kernels.redeal(other, match.tables(), other.core.side)
        yield match, kernels, pair


def as_seen_by(side, match, kernels, states):
    """A digest of the state, with the dice and all that is hidden from a side dealt in one fixed way."""
    states[BATTLE].core.dice = 0
    kernels.redeal(states[BATTLE], match.tables(), side)
    return hashlib.sha256(as_numpy(states)[BATTLE].tobytes()).hexdigest()


def searched(match, kernels, states):
    """A short search, since it runs as plain Python: the value of each rollout, the choice, and the notes made."""
    values = []

    def value(*arguments):
        values.append(kernels.value(*arguments))
        return values[-1]

    def shortlist(*arguments):
        return min(kernels.shortlist(*arguments), 2)

    quick = dataclasses.replace(kernels, value=value, shortlist=shortlist, rollouts=1, horizon=1, search_budget=None)
    choice = searcher(quick)(states, match.tables())
    return values, choice, as_seen_by(states[BATTLE].core.side, match, kernels, states)


@each_game
def test_search_sees_neither_hidden_things_nor_the_dice_to_come(game):
    values = set()
    for match, kernels, pair in look_alikes(game, "search"):
        one, other = (searched(match, kernels, states) for states in pair)
        assert one == other
        values.update(one[0])
    assert len(values) > 1


class DecidedError(Exception):
    pass


def decided(match, kernels, states):
    """The log and the state, once a decision first rolls dice, calls `uncover`, or passes to the other side."""
    battle, tables = states[BATTLE], match.tables(log=new(Event, 1000))
    core = battle.core
    side, dice, core.logged = core.side, core.dice, 0

    def watch(frame, event, _):
        if event == "call" and frame.f_globals["__name__"].startswith("sim."):
            is_roll = frame.f_code is derive.__code__ and frame.f_locals["key"] == dice
            if is_roll or frame.f_code is uncover.__code__ or core.side != side:
                raise DecidedError

    sys.setprofile(watch)
    try:
        kernels.play(battle, tables, 0)
    except DecidedError:
        pass
    finally:
        sys.setprofile(None)
    return as_numpy(tables.log)[: core.logged].tobytes(), as_seen_by(side, match, kernels, states)


@each_game
@pytest.mark.parametrize("player", ["heuristic", "random"])
def test_other_players_see_neither(game, player):
    has_acted = False
    for match, kernels, pair in look_alikes(game, player):
        untouched = as_numpy(pair[0]).copy()
        untouched[BATTLE].core.logged = 0
        before = as_seen_by(untouched[BATTLE].core.side, match, kernels, untouched)
        one, other = (decided(match, kernels, states) for states in pair)
        assert one == other
        has_acted |= one[1] != before
    assert has_acted


@each_game
def test_the_playthrough_is_unchanged(game):
    """After a change of rules or play, raise `rules_version` and run this with UPDATE_PLAYTHROUGHS=1."""
    replay = sim.replay(game).to_dict()
    lines = [f"{game}, rules version {games.find(game).rules_version}: battle 0 of seed 0"]
    lines += [f"{event['turn']:3}  {event['text']}" for event in replay["events"]]
    text = "\n".join([*lines, f"Winner: {replay['winner']} ({replay['ending']})", ""])
    file = PLAYTHROUGHS / f"{game}.txt"
    if os.environ.get("UPDATE_PLAYTHROUGHS"):
        file.write_text(text, "utf-8")
    assert file.read_text("utf-8") == text
