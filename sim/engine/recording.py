"""Kernels with which a game reports what happens. In search's rollouts they count and log nothing."""

from sim.engine.players import first_policy_key
from sim.engine.state import BRANCH, Core, Tables, Trials
from sim.engine.tallies import FATES, KILLS, LOSSES, MODELS_LEFT, SHARE_BITS, SQUARED_SHARE_BITS, UNIT_COLUMNS, Fate
from sim.jit import Array, copy_to_address, inline, kernel, unsigned

_MODELS_FLED = MODELS_LEFT + Fate.FLED.value


@inline
def count(core: Core, tables: Tables, counter: int, side: int, times: int) -> None:
    """Add to one of the game's counters."""
    if not core.in_rollout:
        tables.tallies[unsigned(core.layout.counters_at + 2 * counter + side)] += times


@inline
def count_at(core: Core, tables: Tables, counter: int, side: int, place: int) -> None:
    """Add one to a counter of the game's ground."""
    if not core.in_rollout:
        tables.tallies[unsigned(core.layout.places_at + (2 * counter + side) * core.layout.places + place)] += 1


@inline
def track(core: Core, tables: Tables, series: int, side: int, level: int) -> None:
    """Say that a series now stands at `level`. It starts at 0, and stays where it was last put."""
    if not core.in_rollout:
        levels = core.layout.series[series].levels
        tally_change(core, tables, series, side, levels[side], -1)
        tally_change(core, tables, series, side, level, 1)
        levels[side] = level


@inline
def note(
    core: Core, tables: Tables, kind: int, side: int, unit: int, target: int, values: tuple[int, int, int, int]
) -> None:
    """Log an event, if this is a replay."""
    if len(tables.log) and not core.in_rollout:
        if core.logged < len(tables.log):
            event = tables.log[core.logged]
            event.turn, event.kind, event.side, event.unit, event.target = core.turn, kind, side, unit, target
            event.values[0], event.values[1], event.values[2], event.values[3] = values
            copy_to_address(event.state_address, core, core.length)  # a state begins with its core
        core.logged += 1  # counts on past the end, so that the replay can try again with more room
        if core.logged == core.branch_at:
            take_branch(core)


@kernel
def take_branch(core: Core) -> None:
    """From here on the battle has other dice than it had. So no key may be kept from one event to the next."""
    core.dice = core.branch_dice
    if core.opening == BRANCH:
        core.policy_key = first_policy_key(core.dice)


@inline
def note_odds(core: Core, tables: Tables, first: int, second: int) -> None:
    """Give the next event its `odds`."""
    if core.logged < len(tables.log) and not core.in_rollout:
        odds = tables.log[core.logged].odds
        odds[0], odds[1] = first, second


@inline
def end_battle(core: Core, winner: int, ending: int) -> None:
    core.winner, core.ending = winner, ending


@inline
def tally_kills(core: Core, tables: Tables, unit: int, kills: int) -> None:
    """Credit a unit with enemy models."""
    if not core.in_rollout:
        tables.tallies[unsigned(core.layout.units_at + unit * UNIT_COLUMNS + KILLS)] += kills


@inline
def tally_unit(core: Core, tables: Tables, unit: int, fate: int, losses: int, left: int, times: int) -> None:
    """Count how a unit ended `times` battles: the models that it lost, and those that it had left."""
    row = core.layout.units_at + unit * UNIT_COLUMNS
    tables.tallies[unsigned(row + LOSSES)] += losses * times
    tables.tallies[unsigned(row + FATES + fate)] += times
    tables.tallies[unsigned(row + MODELS_LEFT + fate)] += left * times


# The rest is for the battle loop, and for a fast path that plays many battles side by side.


@inline
def tally_change(core: Core, tables: Tables, series: int, side: int, level: int, times: int) -> None:
    state = core.layout.series[series]
    row = side * core.layout.turns + core.turn
    tables.tallies[unsigned(state.changes_at + row * state.width + level)] += times


@inline
def tally_final(core: Core, tables: Tables, series: int, side: int, winner: int, level: int, times: int) -> None:
    state = core.layout.series[series]
    tables.tallies[unsigned(state.finals_at + (3 * side + winner) * state.width + level)] += times


@inline
def tally_result(core: Core, tables: Tables, winner: int, ending: int, turn: int) -> None:
    tables.tallies[unsigned((winner * core.layout.endings + ending) * core.layout.turns + turn)] += 1


@kernel
def tally_battle(core: Core, tables: Tables) -> None:
    tally_result(core, tables, core.winner, core.ending, core.turn)
    for series in range(core.layout.series_count):
        for side in range(2):
            tally_final(core, tables, series, side, core.winner, core.layout.series[series].levels[side], 1)
    if core.layout.score_series >= 0:
        score = core.layout.series[core.layout.score_series]
        row = core.winner * score.width + score.levels[0]
        tables.tallies[unsigned(core.layout.scores_at + row * score.width + score.levels[1])] += 1


@inline
def tally_counter_products(core: Core, tables: Tables, counter: int, first: int, second: int, both: int) -> None:
    row = core.layout.counter_products_at + 3 * counter
    tables.tallies[unsigned(row)] += first
    tables.tallies[unsigned(row + 1)] += second
    tables.tallies[unsigned(row + 2)] += both


@inline
def tally_unit_square(core: Core, tables: Tables, unit: int, column: int, amount: int, times: int) -> None:
    """`column` is `KILLS` or `LOSSES`."""
    tables.tallies[unsigned(core.layout.unit_squares_at + 2 * unit + column)] += amount * amount * times


@inline
def tally_lost_share(core: Core, tables: Tables, side: int, share: int, times: int) -> None:
    rounded = ((share >> SHARE_BITS - SQUARED_SHARE_BITS - 1) + 1) >> 1
    tables.tallies[unsigned(core.layout.squares_at + 1 + 2 * side)] += rounded * times
    tables.tallies[unsigned(core.layout.squares_at + 2 + 2 * side)] += rounded * rounded * times


@inline
def _this_battle(tallies: Array[int], totals: Array[int], start: int, offset: int) -> int:
    """What the battle that has just ended added to a tally. `totals` holds those from `start` on, as they were."""
    total = tallies[unsigned(start + offset)]
    added, totals[unsigned(offset)] = total - totals[unsigned(offset)], total
    return added


@kernel
def tally_squares(core: Core, tables: Tables, trials: Trials) -> None:
    """The sums of squares from which means get their intervals. Offsets are read once, which is measurably faster."""
    layout, tallies, totals, shares = core.layout, tables.tallies, trials.totals, trials.shares
    start, unit_squares, products = layout.counters_at, layout.unit_squares_at, layout.counter_products_at
    units = layout.units_at - start
    tallies[unsigned(layout.squares_at)] += 1
    for counter in range(units >> 1):
        first = _this_battle(tallies, totals, start, 2 * counter)
        second = _this_battle(tallies, totals, start, 2 * counter + 1)
        tallies[unsigned(products + 3 * counter)] += first * first
        tallies[unsigned(products + 3 * counter + 1)] += second * second
        tallies[unsigned(products + 3 * counter + 2)] += first * second
    first = second = 0
    for unit in range(len(shares) >> 1):
        row = units + unit * UNIT_COLUMNS
        kills, losses = (
            _this_battle(tallies, totals, start, row + KILLS),
            _this_battle(tallies, totals, start, row + LOSSES),
        )
        tallies[unsigned(unit_squares + 2 * unit + KILLS)] += kills * kills
        tallies[unsigned(unit_squares + 2 * unit + LOSSES)] += losses * losses
        losses += _this_battle(tallies, totals, start, row + _MODELS_FLED)
        first += losses * shares[unsigned(2 * unit)]
        second += losses * shares[unsigned(2 * unit + 1)]
    tally_lost_share(core, tables, 0, first, 1)
    tally_lost_share(core, tables, 1, second, 1)
