"""The `search` player, written once for every game."""

from collections.abc import Callable

from sim.dice.streams import derive
from sim.engine.kernels import Kernels, S
from sim.engine.players import next_whim
from sim.engine.state import BATTLE, HEURISTIC, REHEARSAL, UNDECIDED, Tables
from sim.engine.tallies import DRAWN
from sim.jit import Array, copy_record, kernel


def searcher(game: Kernels[S]) -> Callable[[Array[S], Tables], int]:
    """A kernel that picks the option of `states[BATTLE]` that does best in short rollouts."""
    shortlist, play, redeal, value = game.shortlist, game.play, game.redeal, game.value
    rollouts, horizon = game.rollouts, game.horizon

    @kernel
    def rehearse(states: Array[S], tables: Tables, option: int, key: int) -> float:
        copy_record(states, REHEARSAL, states, BATTLE, states[BATTLE].core.length)
        copy = states[REHEARSAL]
        core = copy.core
        side = core.side
        core.dice, core.whim = derive(key, 0), derive(key, 1)  # never the battle's own: that is the future
        core.rehearsal = True
        core.players[0] = core.players[1] = HEURISTIC
        redeal(copy, tables, side)
        for decision in range(1 + horizon):
            play(copy, tables, 0 if decision else option)
            if core.winner != UNDECIDED:
                return 0.5 if core.winner == DRAWN else 1.0 if core.winner == side else 0.0
        return value(copy, tables, side)

    @kernel
    def search(states: Array[S], tables: Tables) -> int:
        options = shortlist(states[BATTLE], tables)
        if options < 2:
            return 0
        key = next_whim(states[BATTLE].core)
        best, best_total = 0, -1.0
        for option in range(options):
            total = 0.0
            for rollout in range(rollouts):  # every option meets the same dice, so luck cancels out
                total += rehearse(states, tables, option, derive(key, rollout))
            if total > best_total:
                best, best_total = option, total
        return best

    return search
