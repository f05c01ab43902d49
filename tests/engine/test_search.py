"""The search player, on a game of one decision whose best option is known."""

from collections import Counter
from dataclasses import replace

from sim.dice.streams import derive, pick
from sim.engine.kernels import Kernels
from sim.engine.search import searcher
from sim.engine.state import BATTLE, HEURISTIC, SEARCH, SNAPSHOTS, UNDECIDED, State
from sim.jit import Int, as_numpy, dtype_of, new


class Gamble(State):
    option: Int
    secret: Int
    progress: Int


def search(worth, options, rollouts=24, policy_key=0, dice=1, secret=0, has_twins=False, effort=1, **hooks):
    """The option chosen, and the option of each rollout. `worth` values a state."""
    tried = []

    def play(state, _, option):
        assert state.core.in_rollout
        assert list(state.core.players) == [HEURISTIC] * 2
        state.option = option
        tried.append(option)

    def redeal(state, *_):
        state.secret = pick(derive(state.core.dice, 7), options)

    states = new(Gamble, SNAPSHOTS)
    core, states[BATTLE].secret = states[BATTLE].core, secret
    core.effort = effort, 1
    core.winner, core.length, core.policy_key, core.dice = UNDECIDED, dtype_of(Gamble).itemsize, policy_key, dice
    core.players = SEARCH
    game = Kernels(None, lambda *_: options, play, redeal, lambda state, *_: worth(state), None, rollouts, 0, has_twins)
    choice = searcher(replace(game, **hooks))(states, None)
    core.policy_key = policy_key
    assert (core.dice, core.in_rollout, as_numpy(states)["secret"][BATTLE]) == (dice, 0, secret)
    return choice, tried


def test_it_finds_the_best_option_wherever_it_stands():
    for best in range(7):
        assert search(lambda state, best=best: 1 - abs(state.option - best) / 10, 7)[0] == best


def test_the_heuristic_choice_wins_a_tie():
    assert search(lambda _: 0.3, 9)[0] == 0


def test_a_single_option_needs_no_rollout():
    assert search(lambda _: 0.5, 1) == (0, [])


def test_each_round_shares_its_rollouts_among_the_better_half():
    _, tried = search(lambda state: state.option / 10, 8)
    assert Counter(tried) == {0: 3, 1: 3, 2: 3, 3: 3, 4: 3 + 6, 5: 3 + 6, 6: 3 + 6 + 12, 7: 3 + 6 + 12}


def test_effort_multiplies_the_rollouts():
    usual, doubled = (search(lambda state: state.option / 10, 8, effort=effort)[1] for effort in (1, 2))
    assert Counter(doubled) == Counter(usual * 2)


def test_a_sides_own_budget_replaces_the_games():
    _, tried = search(lambda state: state.option / 10, 2, search_budget=lambda _, side: (4, 3))
    assert Counter(tried) == {0: 2 + 4 * 3, 1: 2}  # a rollout's later decisions are option 0


def test_the_start_of_an_option_is_played_once_a_round_and_every_rollout_goes_on_from_it():
    begun = []

    def begin(state, _, option):
        state.progress += 1 + option
        begun.append(option)

    def worth(state):
        assert state.progress == 1 + state.option
        return state.option / 10

    choice, tried = search(worth, 4, begin=begin)
    assert (choice, begun, len(tried)) == (3, [0, 1, 2, 3, 3, 2], 48)


def test_options_that_come_to_the_same_are_tried_as_one():
    choice, tried = search(lambda state: 0.1 + state.option // 2 / 10, 8, has_twins=True)
    assert (choice, Counter(tried)) == (6, dict.fromkeys(range(8), 3) | {4: 3 + 12, 6: 3 + 12})


def test_options_that_have_only_won_so_far_are_kept_apart():
    assert Counter(search(lambda _: 1.0, 4, rollouts=4, has_twins=True)[1]) == {0: 3, 1: 3, 2: 1, 3: 1}


def test_options_share_their_luck_so_that_a_small_edge_shows():
    def worth(state):
        return pick(state.core.dice, 900) / 1000 + 0.001 * (state.option == 2)

    assert {search(worth, 4, rollouts=4, policy_key=policy_key)[0] for policy_key in range(20)} == {2}


def test_it_profits_from_neither_the_secret_nor_the_real_dice():
    def worth(state):
        return (state.option == state.secret) / 2 + (state.option == pick(state.core.dice, 4)) / 2

    assert len({search(worth, 4, dice=key, secret=key % 4)[0] for key in range(12)}) == 1
    assert len({search(worth, 4, policy_key=key)[0] for key in range(12)}) > 1
