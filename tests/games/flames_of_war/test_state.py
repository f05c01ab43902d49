"""The copy that leaves out the unused platoons."""

import numpy as np

import sim
from sim.engine.state import BATTLE, START
from sim.games.flames_of_war import GAME
from sim.games.flames_of_war.state import copy_battle


def test_it_copies_all_that_a_battle_has_changed():
    match = GAME.prepare(sim.load("flames-of-war").spec)
    states, end = match.states(), match.replay(0, 0).snapshots[-1]
    states[BATTLE] = end
    assert states[BATTLE].tobytes() != states[START].tobytes()
    copy_battle(states, BATTLE, START)
    assert states[BATTLE].tobytes() == states[START].tobytes()


def test_a_battle_is_the_same_after_others_as_alone():
    match = GAME.prepare(sim.load("flames-of-war").spec)
    assert np.array_equal(match.play(0, 0, 50).flat, sum(match.play(0, trial, trial + 1).flat for trial in range(50)))
