"""The `search` player, written once for every game."""

from collections.abc import Callable

from sim.dice.streams import derive
from sim.engine.kernels import MAX_OPTIONS, Kernels, S
from sim.engine.players import next_policy_key
from sim.engine.state import BATTLE, HEURISTIC, ROLLOUT, ROLLOUT_START, UNDECIDED, Tables
from sim.engine.tallies import DRAWN
from sim.jit import Array, copy_record, kernel, scratch

_WON = 1 << 40  # totals are whole numbers, so that equal ones tie exactly


def searcher(game: Kernels[S]) -> Callable[[Array[S], Tables], int]:
    """A kernel that picks the option of `states[BATTLE]` that does best in short rollouts.

    It works in rounds with equal budgets, and drops the worse half of the options after each (sequential halving).
    """
    shortlist, play, redeal, value = game.shortlist, game.play, game.redeal, game.value
    rollouts, horizon, has_twins, copy_state = game.rollouts, game.horizon, game.has_twins, game.copy

    @kernel
    def fixed_budget(state: S, side: int) -> tuple[int, int]:
        return rollouts, horizon

    @kernel
    def begin_nothing(state: S, tables: Tables, option: int) -> None:
        return

    budget_of, begin = game.search_budget or fixed_budget, game.begin or begin_nothing

    @kernel
    def begin_rollouts(states: Array[S], tables: Tables, option: int) -> None:
        """Play what all the rollouts of an option have in common."""
        copy_record(states, ROLLOUT_START, states, BATTLE, states[BATTLE].core.length)
        core = states[ROLLOUT_START].core
        core.in_rollout = True
        core.players[0] = core.players[1] = HEURISTIC
        begin(states[ROLLOUT_START], tables, option)

    @kernel
    def roll_out(states: Array[S], tables: Tables, option: int, key: int, depth: int) -> float:
        copy_state(states, ROLLOUT, ROLLOUT_START)
        copy = states[ROLLOUT]
        core = copy.core
        side = core.side
        core.dice, core.policy_key = derive(key, 0), derive(key, 1)  # never the battle's own: that is the future
        redeal(copy, tables, side)
        for decision in range(1 + depth):
            play(copy, tables, 0 if decision else option)
            if core.winner != UNDECIDED:
                return 0.5 if core.winner == DRAWN else 1.0 if core.winner == side else 0.0
        return value(copy, tables, side)

    @kernel
    def search(states: Array[S], tables: Tables) -> int:
        contenders = min(shortlist(states[BATTLE], tables), MAX_OPTIONS)
        if contenders < 2:
            return 0
        core = states[BATTLE].core
        usual, depth = budget_of(states[BATTLE], core.side)
        key, played, budget = next_policy_key(core), 0, int(usual * core.effort[core.side])
        options, totals = scratch(MAX_OPTIONS), scratch(MAX_OPTIONS)
        for option in range(contenders):
            options[option], totals[option] = option, 0
        while contenders > 1:
            tries = max(budget // contenders, 1)
            for place in range(contenders):
                option = options[place]
                begin_rollouts(states, tables, option)
                for rollout in range(played, played + tries):  # every option meets the same dice, so luck cancels out
                    totals[option] += int(_WON * roll_out(states, tables, option, derive(key, rollout), depth))
            played += tries
            _rank(options, totals, contenders)
            contenders = ((_drop_duplicates(options, totals, contenders) if has_twins else contenders) + 1) // 2
        return options[0]

    return search


@kernel
def _rank(options: Array[int], totals: Array[int], count: int) -> None:
    """The best first. Equals keep their order, so the heuristic's choice gives way only to a better one."""
    for place in range(1, count):
        option = options[place]
        while place and totals[options[place - 1]] < totals[option]:
            options[place] = options[place - 1]
            place -= 1
        options[place] = option


@kernel
def _drop_duplicates(options: Array[int], totals: Array[int], count: int) -> int:
    """Ranked options with the very same total are the same play, listed twice. Returns how many are left.

    That does not follow where every rollout may have ended in a win, a loss or a draw.
    """
    kept = 1
    for place in range(1, count):
        total = totals[options[place]]
        if total != totals[options[kept - 1]] or total % (_WON // 2) == 0:
            options[kept] = options[place]
            kept += 1
    return kept
