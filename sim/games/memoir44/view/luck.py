"""Each attack of a replay: the chances of the figures that its hits and flags remove, and how many they did."""

from sim.dice import exact
from sim.engine.attack_results import AttackResult, AttackResults
from sim.engine.rerun import Rerun
from sim.games.memoir44.enums import DIE, EventKind
from sim.games.memoir44.rules.retreat import find_retreats
from sim.games.memoir44.rules.roll_odds import figures_lost
from sim.games.memoir44.rules.rolls import showing_any
from sim.games.memoir44.state import Battle

_ATTACKS = EventKind.ATTACK, EventKind.AMBUSH, EventKind.STRIKE, EventKind.STRIKE_BACK


def attack_results(battle: Rerun[Battle]) -> AttackResults:
    """An attack is logged before its hits are taken. Its odds are the faces that hit, and if a flag may be ignored."""
    events, attacks = battle.events, []
    for index, state in battle.states_at([at for at, event in enumerate(events) if event.kind in _ATTACKS]).items():
        event = events[index]
        target, dice = state.units[event.target], int(showing_any(event.values[0], -1))
        hit_faces, may_ignore = sum(int(event.odds[0]) >> face & 1 for face in DIE), bool(event.odds[1])
        standing = hit_faces / len(DIE) if target.rerolls_hits else hit_faces
        blocked = [int(find_retreats(state, target, flags, may_ignore)[1]) for flags in range(1, dice + 1)]
        chances = exact.capped(figures_lost(dice, standing, [0, *blocked]), int(target.figures))
        following = [each for each in events[index + 1 : index + 3] if each.kind != EventKind.REROLL]
        retreats = (each for each in following[:1] if each.kind == EventKind.RETREAT)
        lost = event.values[1] + sum(each.values[3] for each in retreats)
        remark = " with the flags" * bool(lost > event.values[1])
        attacks.append(AttackResult(index, int(event.side), chances, int(lost), remark))
    return AttackResults(attacks, "figure")
