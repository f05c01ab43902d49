"""Decisions: how far each unit closes, and whom it attacks. A side's plan for a turn names a way to do each."""

from sim.dice.sampling import capped_mean, mean
from sim.dice.streams import pick
from sim.engine.players import pick_any, plays_at_random
from sim.engine.state import NOBODY, Tables
from sim.games.custom import volleys
from sim.games.custom.ranges import UNLIMITED
from sim.games.custom.state import Battle, Purpose, Side, Stance, Targeting, Unit, gap, roll
from sim.games.custom.terms import CLEARLY_MORE
from sim.games.custom.volleys import OUT_OF_RANGE, band_at, matchup_at, row_at, table_at
from sim.jit import inline, kernel, unsigned

WAYS = 3  # stances, and ways of targeting, that search tries


@inline
def stances_to_try(battle: Battle) -> int:
    return WAYS if battle.rules.moving else 1


@inline
def make_plan(battle: Battle, side: int, option: int) -> None:
    ours = battle.sides[side]
    ours.stance, ours.targeting = ours.usual_stance, ours.usual_targeting
    if plays_at_random(battle.core, side):
        ours.stance, ours.targeting = Stance.ANY, Targeting.RANDOM
    elif option:
        stances = stances_to_try(battle)
        ours.stance, ours.targeting = (option - 1) % stances, (option - 1) // stances  # type: ignore[assignment]


@kernel
def best_range(battle: Battle, tables: Tables, unit: Unit, enemy: Unit) -> int:
    """The longest range that gives the most mean damage, for a unit that stands and attacks."""
    words = tables.words
    matchup = matchup_at(battle, words, unit, enemy)
    best, most = UNLIMITED, 0.0
    for band in range(words[matchup + volleys.BANDS] - 1, -1, -1):
        entry = matchup + volleys.FIRST_BAND + band * volleys.BAND_WORDS
        index = words[entry + volleys.INDEX]
        if index != OUT_OF_RANGE:
            damage = mean(words, table_at(words, matchup, row_at(words, matchup, index, unit, 0), enemy))
            if damage > most * CLEARLY_MORE:
                best, most = words[entry + volleys.FAR], damage
    return best


@kernel
def range_to_stop_at(battle: Battle, tables: Tables, unit: Unit, nearest: Unit) -> int:
    stance: int = battle.sides[unit.side].stance
    if stance == Stance.ANY:
        stance = pick_any(battle.core, WAYS)
    if stance == Stance.BEST_RANGE:
        return best_range(battle, tables, unit, nearest)
    return 0 if stance == Stance.ADVANCE else UNLIMITED


@inline
def volley_against(battle: Battle, tables: Tables, unit: Unit, enemy: Unit) -> int:
    """The row of tables that a unit would use against an enemy, or `OUT_OF_RANGE`."""
    matchup = matchup_at(battle, tables.words, unit, enemy)
    band = band_at(tables.words, matchup, gap(battle, unit, enemy))
    return OUT_OF_RANGE if band == OUT_OF_RANGE else row_at(tables.words, matchup, band, unit, unit.moved)


@kernel
def pick_targets(battle: Battle, tables: Tables, side: int) -> None:
    """Each unit, in the file's order, picks a target and notes the volley that it will fire."""
    ours, theirs = battle.sides[side], battle.sides[1 - side]
    if ours.targeting == Targeting.BEST:
        for place in range(theirs.standing):
            battle.units[theirs.line[place]].claimed = 0.0
    for place in range(ours.standing):
        unit = battle.units[unsigned(ours.line[unsigned(place)])]
        if ours.targeting == Targeting.RANDOM and battle.rules.all_in_range:
            unit.target = theirs.line[unsigned(pick(roll(battle, unit, Purpose.TARGET), theirs.standing))]
        elif ours.targeting == Targeting.RANDOM:
            unit.target = _random_target(battle, tables, unit, theirs)
        else:
            unit.target = _preferred_target(battle, tables, unit, theirs, ours.targeting)
        if unit.target != NOBODY:
            unit.volley = volley_against(battle, tables, unit, battle.units[unsigned(unit.target)])


@kernel
def _random_target(battle: Battle, tables: Tables, unit: Unit, theirs: Side) -> int:
    in_range = 0
    for place in range(theirs.standing):
        in_range += volley_against(battle, tables, unit, battle.units[theirs.line[place]]) != OUT_OF_RANGE
    to_pass = pick(roll(battle, unit, Purpose.TARGET), in_range)
    for place in range(theirs.standing):
        if volley_against(battle, tables, unit, battle.units[theirs.line[place]]) != OUT_OF_RANGE:
            if to_pass == 0:
                return theirs.line[place]
            to_pass -= 1
    return NOBODY


@inline
def _preferred_target(battle: Battle, tables: Tables, unit: Unit, theirs: Side, targeting: Targeting) -> int:
    """Ties go to the file's order."""
    words = tables.words
    choice, to_beat, its_table = NOBODY, 0.0, 0
    for place in range(theirs.standing):
        index = theirs.line[unsigned(place)]
        enemy = battle.units[unsigned(index)]
        row = volley_against(battle, tables, unit, enemy)
        if row == OUT_OF_RANGE:
            continue
        table = table_at(words, matchup_at(battle, words, unit, enemy), row, enemy)
        if targeting == Targeting.BEST:
            unclaimed = max(enemy.wounds_left - enemy.claimed, 0.0)
            appeal = capped_mean(words, table, unclaimed) * enemy.points_a_wound
            margin = (appeal + enemy.points_a_wound) * (CLEARLY_MORE - 1)
        else:
            appeal = -float(enemy.wounds_left if targeting == Targeting.WEAKEST else gap(battle, unit, enemy))
            margin = 0.0
        if choice == NOBODY or appeal > to_beat + margin:
            choice, to_beat, its_table = index, appeal, table
    if choice != NOBODY:
        battle.units[unsigned(choice)].claimed += mean(words, its_table)
    return choice
