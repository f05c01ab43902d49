"""The battle loop, written once. A closure binds it to a game's kernels."""

from collections.abc import Callable

from sim.dice.streams import trial_key
from sim.engine.kernels import Kernels, S, copy_state
from sim.engine.players import first_policy_key
from sim.engine.recording import take_branch, tally_battle, tally_squares
from sim.engine.search import searcher
from sim.engine.state import (
    BATTLE,
    BRANCH,
    DECIDE,
    LIST_OPTIONS,
    NOBODY,
    REDEAL,
    ROLLOUT,
    SAMPLE,
    SEARCH,
    SET_UP,
    SNAPSHOTS,
    START,
    UNDECIDED,
    Core,
    Tables,
    Trials,
)
from sim.jit import Array, copy_record, inline, kernel


@inline
def take_snapshot(states: Array[S]) -> None:
    core = states[BATTLE].core
    if len(states) > SNAPSHOTS:
        if SNAPSHOTS + core.snapshots < len(states):
            copy_record(states, SNAPSHOTS + core.snapshots, states, BATTLE, core.length)
        core.snapshots += 1


@kernel
def keep_sample(core: Core, tables: Tables, place: int) -> None:
    """Copy the first event after the branch to an earlier place in the log. If there was none, its kind is NOBODY."""
    tables.log[place] = tables.log[core.branch_at]
    if core.logged <= core.branch_at:
        tables.log[place].kind = NOBODY


def battle_loop(game: Kernels[S]) -> Callable[[Array[S], Tables, Trials], None]:
    """A kernel that plays trials from `states[START]`, and adds them to the tallies."""
    set_up, play, finish, features = game.set_up, game.play, game.finish, game.features
    shortlist, redeal, copy, search = game.shortlist, game.redeal, game.copy, searcher(game)

    @kernel
    def record_position(states: Array[S], tables: Tables, positions: Array[float], trial: int) -> None:
        """A row for each side: the trial, the side and the features. It counts on past the end of `positions`."""
        for side in range(2):
            copy_record(states, ROLLOUT, states, BATTLE, states[BATTLE].core.length)  # `features` may write to a state
            states[ROLLOUT].core.in_rollout = True
            facts = features(states[ROLLOUT], tables, side)
            row = 1 + int(positions[0])
            positions[0] += 2 + len(facts)
            if positions[0] < len(positions):
                positions[row], positions[row + 1] = trial, side
                for index in range(len(facts)):
                    positions[row + 2 + index] = facts[index]

    @kernel
    def play_trials(states: Array[S], tables: Tables, trials: Trials) -> None:
        battle = states[BATTLE]
        core = battle.core
        for trial in range(trials.first, trials.last):
            if trial == trials.first:
                copy_state(states, BATTLE, START)  # so that no byte of a snapshot is undefined
            else:
                copy(states, BATTLE, START)
            dice = trial_key(trials.seed, trial)
            if core.opening < DECIDE:
                core.dice, core.policy_key = dice, first_policy_key(dice)
            elif core.opening != DECIDE:
                core.branch_dice = dice
                if core.logged == core.branch_at:
                    take_branch(core)
            if core.opening == SET_UP:
                set_up(battle, tables)
            elif core.opening == REDEAL:
                redeal(battle, tables, core.side)
            elif core.opening == LIST_OPTIONS:
                core.option = shortlist(battle, tables)
                return
            take_snapshot(states)
            while core.winner == UNDECIDED:
                if len(trials.positions):
                    record_position(states, tables, trials.positions, trial)
                if core.players[core.side] == SEARCH and core.opening < BRANCH:
                    core.option = search(states, tables)
                if core.opening == DECIDE:
                    return
                play(battle, tables, core.option)
                core.option = 0
                take_snapshot(states)
                if core.opening == SAMPLE:
                    break
            if core.opening == SAMPLE:
                keep_sample(core, tables, trial - trials.first)
                continue
            finish(battle, tables)
            tally_battle(core, tables)
            if len(trials.totals):
                tally_squares(core, tables, trials)
            if len(trials.winners):
                trials.winners[trial - trials.first] = core.winner

    return play_trials
