"""For `sim advise`: a decision is which unit activates, its action, where it goes, and whom it shoots or charges."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, cast

from sim.combat.range_bands import TICKS
from sim.engine.adviser import Action, Choice, forcing, in_turns
from sim.engine.continuation import Logged, copied
from sim.engine.state import NOBODY
from sim.games.custom_table import profile_layout as at
from sim.games.custom_table.ai.activation_order import next_unit
from sim.games.custom_table.ai.heuristic import order_for
from sim.games.custom_table.ai.roster import note_units
from sim.games.custom_table.enums import NO_ACTION, EventKind
from sim.games.custom_table.rules.lookup import length_at, may_take, of_action
from sim.games.custom_table.rules.morale import must_recover
from sim.games.custom_table.scenario.schema import Spec
from sim.games.custom_table.state import Battle, Unit, gap
from sim.shapes import Point
from sim.tabletop.adviser import TabletopAdviser
from sim.words import spoken

_NEAREST = 4  # how many enemies, and how many objectives, each unit considers


class GameAdviser(TabletopAdviser[Spec, Battle]):
    events_per_option = 400_000
    idle = "waits"

    def choices(self, state: Battle) -> Iterator[Choice[Battle]]:
        waiting, numbers = int(state.sides[state.core.side].waiting), []
        scratch, tables = copied(state), self.match.tables()
        note_units(scratch, tables)
        while waiting:
            numbers.append(int(next_unit(scratch, tables, waiting).number))
            waiting &= ~(1 << numbers[-1])
        yield Choice(state, group=numbers[0])
        yield from in_turns(self._choices_for(state, number) for number in numbers)

    def _choices_for(self, state: Battle, number: int) -> Iterator[Choice[Battle]]:
        """The heuristic's order for the unit; then its charges, its shots, and its moves to objectives, in turn."""
        tables, unit = self.match.tables(), state.units[number]
        scratch = copied(state)
        best = order_for(scratch, tables, scratch.units[number])
        enemies, here = _nearest(state, unit), (unit.x, unit.y)
        actions = [action for action in range(state.settings.actions) if may_take(tables, unit, action)]

        def order(action: int, to: Point, charged: int = NOBODY, shot: int = NOBODY) -> Choice[Battle]:
            start = copied(state) if shot == NOBODY else forcing(state, number, target=shot)
            given = start.options[0]
            given.unit, given.action, (given.x, given.y), given.target, given.goal = (
                number,
                action,
                to,
                charged,
                best.goal,
            )
            return Choice(start, 1, number)

        def longest(action: int, key: int) -> float:
            distances = of_action(tables, unit, action, key)
            return length_at(tables, unit, distances + at.LONGEST) if distances else 0.0

        yield order(best.action, (best.x, best.y), best.target)
        if must_recover(state, unit):
            return
        charges, shots, moves = list[Choice[Battle]](), list[Choice[Battle]](), list[Choice[Battle]]()
        for action in actions:
            move, charge = longest(action, at.MOVE_AT), longest(action, at.CHARGE_AT)
            for enemy in enemies:
                towards = (enemy.x, enemy.y) if move else here
                if charge and gap(unit, enemy) <= move + charge:
                    charges.append(order(action, towards, enemy.number))
                if of_action(tables, unit, action, at.WEAPON_SET):
                    shots.append(
                        order(action, (best.x, best.y) if action == best.action else towards, shot=enemy.number)
                    )
            if move:
                markers = ((each.x, each.y) for each in cast(Any, state.objectives)[: state.settings.objective_count])
                moves += (order(action, to) for to in sorted(markers, key=lambda to: math.dist(here, to))[:_NEAREST])
        yield from in_turns([charges, shots, moves])

    def actions(self, choice: Choice[Battle], events: Sequence[Logged]) -> Iterator[Action]:
        acting = events[0].unit
        kinds = {event.kind for event in events if event.unit == acting and event.turn == events[0].turn}
        charges = bool(kinds & {EventKind.CHARGE, EventKind.FAILED_CHARGE})
        for event in events:
            if event.unit == acting and event.turn == events[0].turn:
                match event.kind:
                    case EventKind.ACTIVATE if event.values[0] != NO_ACTION:
                        action = spoken(list(self.spec.rules.actions)[event.values[0]])
                        may_move = of_action(
                            self.match.tables(), choice.state.units[acting], event.values[0], at.MOVE_AT
                        )
                        stays = " without moving" * bool(may_move and not charges and EventKind.MOVE not in kinds)
                        if not (charges and action == "charge"):
                            yield Action(acting, "action", f"takes the {action} action{stays}")
                    case EventKind.ACTIVATE:
                        yield Action(acting, "action", "activates")
                    case EventKind.RECOVER:
                        yield Action(acting, "recovery", "recovers")
                    case EventKind.MOVE:
                        yield self.move(acting, "moves to", event.values[1] / TICKS, event.values[2] / TICKS)
                    case EventKind.SHOOT:
                        yield self.attack(event, "shoots at")
                    case EventKind.CHARGE | EventKind.FAILED_CHARGE:
                        yield self.attack(event, "charges", "melee")
                    case EventKind.STRIKE:
                        yield self.attack(event, "fights", "melee")


def _nearest(state: Battle, unit: Unit) -> list[Unit]:
    standing = state.sides[1 - unit.side].standing
    enemies = (state.units[number] for number in range(state.settings.unit_count) if standing >> number & 1)
    return sorted(enemies, key=lambda enemy: gap(unit, enemy))[:_NEAREST]
