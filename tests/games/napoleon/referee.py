"""Follows the log of a compiled battle with its own records, and fails on whatever the rules do not allow."""

import collections
import math
from dataclasses import dataclass

from sim.engine.tallies import DRAWN
from sim.games.napoleon.enums import LOG_SCALE, Counter, EventKind
from sim.games.napoleon.scenario.schema import Unit


@dataclass(eq=False)
class UnitRecord:
    side: int
    profile: Unit
    men: int
    is_marching: bool
    has_fled: bool = False

    @property
    def stands(self):
        return self.men > 0 and not self.has_fled


class Referee:
    def __init__(self, spec, schema):
        self.rules, self.commands = spec.rules, [side.command for side in spec.sides.values()]
        self.units = [
            UnitRecord(
                entry.side, spec.profile_of(unit), entry.models, getattr(unit.placed, "formation", "") == "march"
            )
            for entry, unit in zip(schema.units, spec.fielded(), strict=True)
        ]
        self.combats, self.used, self.counters = set(), collections.Counter(), collections.Counter()
        self.begin_round()

    def follow(self, transcript):
        events, turn = [event.item()[:6] for event in transcript.events], self.rules.start_turn
        for number, kind, side, unit, target, values in events:
            if number > turn:
                assert self.end_round(turn) is None
                self.begin_round()
                turn = number
            unit, target = (self.units[index] if index >= 0 else None for index in (unit, target))
            getattr(self, EventKind(kind).name.lower())(side, unit, target, *values.tolist())
        assert self.end_round(turn) == transcript.tallies.outcomes.argmax()
        for counter in set(Counter) - {Counter.REROLLS_WON, Counter.INITIATIVE_WON}:
            assert transcript.tallies.counters[counter].tolist() == [self.counters[counter, side] for side in (0, 1)]

    def begin_round(self):
        self.now, self.hurt, self.tested, self.order = collections.Counter(), set(), set(), None

    def end_round(self, turn):
        assert self.tested == {unit for unit in self.hurt if 0 < 2 * unit.men < unit.profile.models}
        assert all(self.now[combat] for combat in self.combats)
        lost = []
        for side in 0, 1:
            ours = [unit for unit in self.units if unit.side == side]
            left = sum(unit.profile.points * unit.men / unit.profile.models for unit in ours if unit.stands)
            lost.append(round(1 - left / sum(unit.profile.points for unit in ours), 9))
        if max(lost) < round(2 / 3, 9) and turn < self.rules.turns:
            return None
        return DRAWN if lost[0] == lost[1] else int(lost[0] > lost[1])

    def has(self, side, ability):
        is_alive = any(unit.stands for unit in self.units if (unit.side, unit.profile.arm) == (side, "command"))
        return is_alive and self.commands[side] in ("staff", ability)

    def is_engaged(self, unit):
        return any(unit in combat for combat in self.combats)

    def use(self, side, what, allowance):
        self.used[side, what] += 1
        assert self.used[side, what] <= allowance

    def initiative(self, side, unit, target, high, low, *_):
        self.now["rolls"] += 1
        assert 6 >= high > low >= 1
        assert self.now["rolls"] == 1 + self.now["reroll", 0] + self.now["reroll", 1]

    def reroll(self, side, *_):
        assert self.has(side, "rerolls")
        assert not self.now["reroll", side]
        self.now["reroll", side] += 1
        self.use(side, "rerolls", self.rules.rerolls)
        self.counters[Counter.REROLLS_SPENT, side] += 1

    def double_action(self, side, unit, *_):
        assert self.has(side, "double_actions")
        assert unit.profile.arm != "command"
        self.use(side, unit.profile.arm, self.rules.double_actions)
        self.counters[Counter.DOUBLE_ACTIONS_MADE, side] += 1
        self.order = unit

    def contest(self, side, _, unit, theirs, ours, stands, __):
        assert self.has(side, "double_actions")
        assert ours != theirs or self.rules.contest_ties != "reroll"
        assert stands == (ours > theirs or (ours == theirs and self.rules.contest_ties == "declarer"))
        if self.rules.contest_cost == "double_action":
            self.use(side, unit.profile.arm, self.rules.double_actions)
        if not stands:
            self.used[unit.side, unit.profile.arm] -= self.rules.cancelled_use == "kept"
            self.counters[Counter.DOUBLE_ACTIONS_MADE, unit.side] -= 1
            self.counters[Counter.DOUBLE_ACTIONS_CANCELLED, unit.side] += 1
            self.order = None

    def forfeit(self, side, unit, *_):
        assert self.rules.skipped_go == "activation"
        assert unit.stands
        assert side != self.order.side

    def act(self, unit, phase):
        """Once a phase, and once more by an order. It says whether this one may have been by an order."""
        is_ordered = self.order is unit
        self.order = None if is_ordered else self.order
        self.now[unit, phase] += 1
        self.now[unit, phase, "orders"] += is_ordered
        assert unit.stands
        assert self.now[unit, phase] <= 1 + min(self.now[unit, phase, "orders"], 1)
        return is_ordered

    def move(self, side, unit, target, run, *_):
        assert not self.is_engaged(unit)
        assert run / LOG_SCALE <= (unit.profile.march if unit.is_marching else unit.profile.move)
        return self.act(unit, "moves")

    def formation(self, side, unit, *facts):
        self.move(side, unit, *facts)
        assert unit.profile.march
        unit.is_marching = not unit.is_marching

    def charge(self, side, unit, target, *facts):
        assert self.move(side, unit, target, *facts) or not unit.is_marching
        assert unit.profile.arm in ("infantry", "cavalry")
        assert (target.side, target.stands) == (1 - side, True)
        self.combats.add(frozenset((unit, target)))
        self.counters[Counter.CHARGES, side] += 1

    def merge(self, side, giver, receiver, men, *after):
        assert self.has(side, "merging")
        assert giver is not receiver
        for unit in giver, receiver:
            assert (unit.side, unit.profile.arm, unit.stands) == (side, giver.profile.arm, True)
            assert not self.is_engaged(unit)
        giver.men, receiver.men = giver.men - men, receiver.men + men
        keeps_half = giver.profile.arm != "infantry" and self.rules.merge_floor == "half"
        assert (giver.men, receiver.men) == after[:2]
        assert men > 0
        assert giver.men >= (math.ceil(giver.profile.models / 2) if keeps_half else 10)
        assert receiver.men <= receiver.profile.models
        self.counters[Counter.MERGES, side] += 1
        self.counters[Counter.MEN_TRANSFERRED, side] += men

    def volley(self, side, unit, target, dice, distance, dead, left):
        is_gun = unit.profile.arm == "artillery"
        assert self.act(unit, "volleys") or not (unit.is_marching or (is_gun and self.now[unit, "moves"]))
        assert (target.side, target.stands) == (1 - side, True)
        assert not self.is_engaged(unit)
        assert not self.is_engaged(target)
        assert distance / LOG_SCALE <= unit.profile.range > 0
        if is_gun:
            assert dice == (6 if distance < 16 * LOG_SCALE else 3) or distance == 16 * LOG_SCALE
        else:
            assert dice == unit.men or (dice < unit.men and dice in (10, 20, 30) and not unit.profile.guard)
        assert dead <= dice
        self.lose(target, dead, left)
        self.counters[Counter.VOLLEYS, side] += 1

    def close_combat(self, side, unit, target, dead, left, lost, own_left):
        combat = frozenset((unit, target))
        assert combat in self.combats
        self.now[combat] += 1
        self.now[combat, "orders"] += self.order is unit
        self.order = None
        assert self.now[combat] <= 1 + self.now[combat, "orders"]
        self.lose(target, dead, left)
        self.lose(unit, lost, own_left)

    def lose(self, unit, dead, left):
        unit.men -= dead
        assert unit.men == left >= 0
        self.hurt |= {unit} if dead else set()
        self.combats = {combat for combat in self.combats if unit not in combat or unit.stands}

    def stand(self, side, unit, target, roll, *_):
        assert roll > unit.profile.flees_on
        assert unit not in self.tested
        self.tested.add(unit)

    def flee(self, side, unit, target, roll, *_):
        assert roll <= unit.profile.flees_on
        self.tested.add(unit)
        unit.has_fled = True
        self.lose(unit, 0, unit.men)
        self.counters[Counter.UNITS_FLED, side] += 1

    def command_lost(self, side, unit, *_):
        assert not unit.stands
        self.counters[Counter.COMMAND_UNITS_LOST, side] += 1

    def new_ward(self, side, guard, ward, *_):
        assert guard.profile.guard
        assert ward is None or (ward.side == side and ward.profile.arm in ("artillery", "command"))
