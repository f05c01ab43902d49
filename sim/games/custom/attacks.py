"""Step 3 of a turn: the attacks."""

from sim.dice.sampling import draw
from sim.engine.recording import count, note
from sim.engine.state import NOBODY, Tables
from sim.games.custom.player import pick_targets
from sim.games.custom.state import Battle, Purpose, Unit, close_ranks, roll
from sim.games.custom.terms import Counter, Happening
from sim.games.custom.volleys import matchup_at, table_at
from sim.jit import inline, kernel, unsigned


@inline
def models_with(wounds_left: int, wounds: int) -> int:
    """A wounded model still counts. Unsigned division needs no tests of sign."""
    return int(unsigned(wounds_left + wounds - 1) // unsigned(wounds))


@inline
def take_wounds(unit: Unit, wounds: int) -> int:
    """Damage beyond the unit's last wound is lost. Returns the wounds that it took."""
    taken = min(wounds, unit.wounds_left)
    unit.wounds_left -= taken
    unit.models_left = models_with(unit.wounds_left, unit.wounds)
    unit.hurt = unit.models_left * unit.wounds - unit.wounds_left
    return taken


@kernel
def fire(battle: Battle, tables: Tables, side: int) -> None:
    """Roll the volleys that a side's units chose, at the strength that they had then."""
    core, words, ours = battle.core, tables.words, battle.sides[side]
    attacks = dealt = killed = 0
    for place in range(ours.standing):
        index = ours.line[unsigned(place)]
        unit = battle.units[unsigned(index)]
        if unit.target == NOBODY:
            continue
        target = battle.units[unsigned(unit.target)]
        before = target.models_left
        if before == 0:
            note(core, tables, Happening.OVERKILL, side, index, unit.target, (0, 0, 0, 0))
            continue
        table = table_at(words, matchup_at(battle, words, unit, target), unit.volley, target)
        taken = take_wounds(target, draw(words, table, roll(battle, unit, Purpose.VOLLEY)))
        kills = before - target.models_left
        unit.kills += kills
        attacks, dealt, killed = attacks + 1, dealt + taken, killed + kills
        note(core, tables, Happening.ATTACK, side, index, unit.target, (taken, kills, target.models_left, target.hurt))
    battle.sides[1 - side].casualties += killed
    battle.sides[1 - side].survivors -= killed
    count(core, tables, Counter.ATTACKS, side, attacks)
    count(core, tables, Counter.WOUNDS_DEALT, side, dealt)


@inline
def attack_together(battle: Battle, tables: Tables) -> None:
    for side in range(2):
        pick_targets(battle, tables, side)
    for side in range(2):
        fire(battle, tables, side)
    for side in range(2):
        close_ranks(battle, battle.sides[side])


@kernel
def attack_in_turn(battle: Battle, tables: Tables, first: int) -> None:
    """The winner of the initiative attacks, and then the survivors answer."""
    for side in (first, 1 - first):
        pick_targets(battle, tables, side)
        fire(battle, tables, side)
        close_ranks(battle, battle.sides[1 - side])
