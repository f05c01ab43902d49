"""Kernels with which a game reports what happens. In search's rehearsals they count and log nothing."""

from sim.engine.state import Core, Tables
from sim.engine.tallies import FATES, KILLS, LOSSES, MODELS_LEFT, UNIT_COLUMNS
from sim.jit import inline, kernel, unsigned


@inline
def count(core: Core, tables: Tables, counter: int, side: int, times: int) -> None:
    """Add to one of the game's counters."""
    if not core.rehearsal:
        tables.tallies[unsigned(core.layout.counters_at + 2 * counter + side)] += times


@inline
def count_at(core: Core, tables: Tables, counter: int, side: int, place: int) -> None:
    """Add one to a counter of the game's ground."""
    if not core.rehearsal:
        tables.tallies[unsigned(core.layout.places_at + (2 * counter + side) * core.layout.places + place)] += 1


@inline
def track(core: Core, tables: Tables, series: int, side: int, level: int) -> None:
    """Say that a series now stands at `level`. It starts at 0, and stays where it was last put."""
    if not core.rehearsal:
        levels = core.layout.series[series].levels
        tally_change(core, tables, series, side, levels[side], -1)
        tally_change(core, tables, series, side, level, 1)
        levels[side] = level


@inline
def note(
    core: Core, tables: Tables, kind: int, side: int, unit: int, target: int, values: tuple[int, int, int, int]
) -> None:
    """Write a line in the log, if this is a replay."""
    if len(tables.log) and not core.rehearsal:
        if core.logged < len(tables.log):
            event = tables.log[core.logged]
            event.turn, event.kind, event.side, event.unit, event.target = core.turn, kind, side, unit, target
            event.values[0], event.values[1], event.values[2], event.values[3] = values
        core.logged += 1  # counts on past the end, so that the replay can try again with more room


@inline
def end_battle(core: Core, winner: int, ending: int) -> None:
    core.winner, core.ending = winner, ending


@inline
def tally_kills(core: Core, tables: Tables, unit: int, kills: int) -> None:
    """Credit a unit with enemy models."""
    if not core.rehearsal:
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
