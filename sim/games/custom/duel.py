"""A faster path for the plainest battle: one unit against one, standing and striking together.

It plays many battles side by side, one in each lane, so that their dice are hashed in vector registers. Their
tallies are added from a histogram by level, which is the number of wounds that a unit has left.
It rolls the same keys on the same tables as the general path, and the tests hold the two equal trial by trial.
"""

from sim.combat.combatant import models_with
from sim.combat.tables import matchup_at, table_at
from sim.dice.sampling import draw
from sim.dice.streams import derive, trial_key
from sim.engine.recording import (
    count,
    tally_change,
    tally_counter_products,
    tally_final,
    tally_kills,
    tally_lost_share,
    tally_result,
    tally_unit,
    tally_unit_square,
)
from sim.engine.state import BATTLE, START, Tables, Trials
from sim.engine.tallies import CASUALTIES, DRAWN, KILLS, LOSSES, SURVIVORS, Fate
from sim.games.custom.enums import Counter, Ending, Purpose
from sim.games.custom.rules.rolls import roll_label
from sim.games.custom.rules.victory import winner_by_losses, winner_by_survival
from sim.games.custom.rules.weapon_range import volley_against
from sim.games.custom.state import Battle
from sim.jit import Array, copy_record, inline, kernel, scratch, unsigned

# Neither is a power of two: arrays that lie a multiple of 4,096 bytes apart get in each other's way in the cache.
LANES = 416
LEVELS = 1000
"""A unit has fewer wounds than this, or takes the general path."""

# Arrays by lane hold the first side's lanes and then the second's. Arrays by wounds left do likewise.
_BOTH_LANES, _BOTH_LEVELS, _BY_OUTCOME = 2 * LANES, 2 * LEVELS, 6 * LEVELS


@kernel
def play_duels(states: Array[Battle], tables: Tables, trials: Trials) -> None:
    copy_record(states, BATTLE, states, START, states[START].core.length)
    battle, start = states[BATTLE], states[START]
    core, settings = battle.core, battle.settings
    keys, rolls, wounds, turns_fought = scratch(LANES), scratch(_BOTH_LANES), scratch(_BOTH_LANES), scratch(LANES)
    volleys, models, histogram = scratch(_BOTH_LEVELS), scratch(_BOTH_LEVELS), scratch(_BOTH_LEVELS)
    finals, bounds = scratch(_BY_OUTCOME), scratch(_BOTH_LEVELS)
    _list_volleys(battle, start, tables, volleys, models)
    _list_bounds(battle, start, models, bounds)
    for level in range(_BY_OUTCOME):
        finals[level] = 0

    for first in range(trials.first, trials.last, LANES):
        lanes = min(LANES, trials.last - first)
        for lane in range(lanes):
            keys[unsigned(lane)] = trial_key(trials.seed, first + lane)
            wounds[unsigned(lane)] = start.units[0].wounds_left
            wounds[unsigned(LANES + lane)] = start.units[1].wounds_left
            turns_fought[unsigned(lane)] = 0
        _begin_histogram(battle, start, tables, histogram, lanes)
        for turn in range(settings.first_turn, settings.last_turn + 1):
            core.turn = turn
            if not _roll(battle, tables, keys, rolls, wounds, turns_fought, lanes):
                break
            _tally_histogram(battle, start, tables, models, histogram, -1)
            _exchange_fire(tables.words, volleys, rolls, wounds, histogram, lanes)
            _tally_histogram(battle, start, tables, models, histogram, 1)
        winners = keys  # the keys are not needed again, so their array is reused
        _find_winners(bounds, wounds, winners, lanes)
        _tally_results(battle, tables, winners, wounds, turns_fought, finals, lanes)
        for lane in range(lanes if len(trials.winners) else 0):
            trials.winners[unsigned(first - trials.first + lane)] = winners[unsigned(lane)]
        if len(trials.totals):
            _tally_counter_products(battle, start, tables, wounds, turns_fought, lanes)
    _tally_finals(battle, start, tables, trials, models, finals)


@kernel
def _list_volleys(battle: Battle, start: Battle, tables: Tables, volleys: Array[int], models: Array[int]) -> None:
    """For each number of wounds that a unit can have left: its models, and the table that they fire."""
    for side in range(2):
        unit, enemy = battle.units[side], start.units[1 - side]
        matchup = matchup_at(tables.words, battle.settings.kinds, unit, enemy)
        # A destroyed unit fires the table that is stored after the directory: it always gives 0.
        volleys[side * LEVELS], models[side * LEVELS] = battle.settings.kinds**2, 0
        for left in range(1, start.units[side].wounds_left + 1):
            unit.models_left = models[side * LEVELS + left] = models_with(left, unit.wounds)
            row = volley_against(battle, tables, unit, enemy)
            volleys[side * LEVELS + left] = table_at(tables.words, matchup, row, enemy)


@kernel
def _winner(battle: Battle, models: Array[int], first: int, second: int) -> int:
    """Of a battle that ends with so many wounds left on each side."""
    if not (first and second):
        return winner_by_survival(first > 0, second > 0)
    if not battle.settings.decide_by_losses:
        return DRAWN
    ours, theirs = battle.units[0], battle.units[1]
    return winner_by_losses(
        ours.share_per_model * (ours.full_models - models[first]),
        theirs.share_per_model * (theirs.full_models - models[LEVELS + second]),
    )


@kernel
def _list_bounds(battle: Battle, start: Battle, models: Array[int], bounds: Array[int]) -> None:
    """For each number of wounds left to the first unit: how many the second needs to draw, and how many to win."""
    to_draw, to_win, most = 0, 0, start.units[1].wounds_left
    for first in range(start.units[0].wounds_left + 1):
        while to_draw <= most and _winner(battle, models, first, to_draw) == 0:
            to_draw += 1
        while to_win <= most and _winner(battle, models, first, to_win) != 1:
            to_win += 1
        bounds[first], bounds[LEVELS + first] = to_draw, to_win


@kernel
def _begin_histogram(battle: Battle, start: Battle, tables: Tables, histogram: Array[int], lanes: int) -> None:
    battle.core.turn = 0
    for side in range(2):
        unit = start.units[side]
        for left in range(unit.wounds_left):
            histogram[side * LEVELS + left] = 0
        histogram[side * LEVELS + unit.wounds_left] = lanes
        tally_change(battle.core, tables, SURVIVORS, side, 0, -lanes)
        tally_change(battle.core, tables, SURVIVORS, side, unit.start_models, lanes)


@inline
def _roll(
    battle: Battle,
    tables: Tables,
    keys: Array[int],
    rolls: Array[int],
    wounds: Array[int],
    turns_fought: Array[int],
    lanes: int,
) -> int:
    """Roll both sides' volleys in every lane. Returns how many battles are still being fought."""
    core = battle.core
    first_label = roll_label(battle.units[0], core.turn, Purpose.VOLLEY)
    second_label = roll_label(battle.units[1], core.turn, Purpose.VOLLEY)
    fighting = 0
    for lane in range(lanes):
        rolls[unsigned(lane)] = derive(keys[unsigned(lane)], first_label)
        rolls[unsigned(LANES + lane)] = derive(keys[unsigned(lane)], second_label)
        goes_on = min(wounds[unsigned(lane)], wounds[unsigned(LANES + lane)], 1)
        turns_fought[unsigned(lane)] += goes_on
        fighting += goes_on
    for side in range(2):
        count(core, tables, Counter.ATTACKS, side, fighting)
    return fighting


@inline
def _exchange_fire(
    words: Array[int], volleys: Array[int], rolls: Array[int], wounds: Array[int], histogram: Array[int], lanes: int
) -> None:
    """A finished battle needs no test: a destroyed unit deals no damage, and has no wounds to lose.

    The histogram has a loop of its own, since its stores would hold up the draws' loads.
    """
    for lane in range(lanes):
        here, there = unsigned(lane), unsigned(LANES + lane)
        first, second = wounds[here], wounds[there]
        wounds[there] = max(second - draw(words, volleys[unsigned(first)], rolls[here]), 0)
        wounds[here] = max(first - draw(words, volleys[unsigned(LEVELS + second)], rolls[there]), 0)
    for lane in range(lanes):
        histogram[unsigned(wounds[unsigned(lane)])] += 1
        histogram[unsigned(LEVELS + wounds[unsigned(LANES + lane)])] += 1


@kernel
def _tally_histogram(
    battle: Battle, start: Battle, tables: Tables, models: Array[int], histogram: Array[int], sign: int
) -> None:
    """Count the battles into their levels; or with a sign of -1 out of them, which empties the histogram."""
    for side in range(2):
        unit = start.units[side]
        for level in range(side * LEVELS, side * LEVELS + unit.wounds_left + 1):
            battles, left = histogram[unsigned(level)], models[unsigned(level)]
            tally_change(battle.core, tables, CASUALTIES, side, unit.start_models - left, sign * battles)
            tally_change(battle.core, tables, SURVIVORS, side, left, sign * battles)
            histogram[unsigned(level)] *= sign > 0


@inline
def _find_winners(bounds: Array[int], wounds: Array[int], winners: Array[int], lanes: int) -> None:
    """Arithmetic in place of branches, which the processor could not predict."""
    for lane in range(lanes):
        first, second = wounds[unsigned(lane)], wounds[unsigned(LANES + lane)]
        draws, wins = int(second >= bounds[unsigned(first)]), int(second >= bounds[unsigned(LEVELS + first)])
        winners[unsigned(lane)] = DRAWN * (draws - wins) + wins


@inline
def _tally_results(
    battle: Battle,
    tables: Tables,
    winners: Array[int],
    wounds: Array[int],
    turns_fought: Array[int],
    finals: Array[int],
    lanes: int,
) -> None:
    before = battle.settings.first_turn - 1
    for lane in range(lanes):
        first, second, winner = wounds[unsigned(lane)], wounds[unsigned(LANES + lane)], winners[unsigned(lane)]
        ending = Ending.TURN_LIMIT if min(first, second) else Ending.WIPED_OUT
        tally_result(battle.core, tables, winner, ending, before + turns_fought[unsigned(lane)])
        finals[unsigned(winner * _BOTH_LEVELS + first)] += 1
        finals[unsigned(winner * _BOTH_LEVELS + LEVELS + second)] += 1


@inline
def _tally_counter_products(
    battle: Battle, start: Battle, tables: Tables, wounds: Array[int], turns_fought: Array[int], lanes: int
) -> None:
    """The masks change no number. They tell LLVM that the cheap, narrow multiplication will do."""
    first_wounds, second_wounds = start.units[0].wounds_left, start.units[1].wounds_left
    attacks = by_first = by_second = by_both = 0
    for lane in range(lanes):
        turns = turns_fought[unsigned(lane)] & 0xFFFF
        first = (second_wounds - wounds[unsigned(LANES + lane)]) & 0xFFFF
        second = (first_wounds - wounds[unsigned(lane)]) & 0xFFFF
        attacks += turns * turns
        by_first, by_second, by_both = by_first + first * first, by_second + second * second, by_both + first * second
    tally_counter_products(battle.core, tables, Counter.ATTACKS, attacks, attacks, attacks)
    tally_counter_products(battle.core, tables, Counter.WOUNDS_DEALT, by_first, by_second, by_both)
    tables.tallies[battle.core.layout.squares_at] += lanes


@kernel
def _tally_finals(
    battle: Battle, start: Battle, tables: Tables, trials: Trials, models: Array[int], finals: Array[int]
) -> None:
    core = battle.core
    for winner in range(3):
        for side in range(2):
            unit = start.units[side]
            for wounds_left in range(unit.wounds_left + 1):
                battles = finals[winner * _BOTH_LEVELS + side * LEVELS + wounds_left]
                left = models[side * LEVELS + wounds_left]
                lost = unit.start_models - left
                tally_final(core, tables, CASUALTIES, side, winner, lost, battles)
                tally_final(core, tables, SURVIVORS, side, winner, left, battles)
                tally_unit(core, tables, side, Fate.SURVIVED if left else Fate.DESTROYED, lost, left, battles)
                tally_kills(core, tables, 1 - side, lost * battles)
                count(core, tables, Counter.WOUNDS_DEALT, 1 - side, (unit.wounds_left - wounds_left) * battles)
                if len(trials.totals):
                    tally_unit_square(core, tables, side, LOSSES, lost, battles)
                    tally_unit_square(core, tables, 1 - side, KILLS, lost, battles)
                    tally_lost_share(core, tables, side, lost * trials.shares[2 * side + side], battles)
