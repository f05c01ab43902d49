"""For `sim advise`: a decision is a bid for the initiative, or a turn's orders and what the units do with them."""

from collections.abc import Iterator, Sequence
from typing import Any, cast

from sim.engine.adviser import Action, Choice
from sim.engine.continuation import Logged
from sim.engine.state import NOBODY, PLAY_ON
from sim.games.fire_and_sword.ai.heuristic import choose_bid
from sim.games.fire_and_sword.ai.order_choice import ARMY_OPTIONS, CHANGES
from sim.games.fire_and_sword.enums import IN_PLACE, LOG_SCALE, EventKind, Manoeuvre, Order
from sim.games.fire_and_sword.rules.initiative import highest_bid
from sim.games.fire_and_sword.scenario.schema import Spec
from sim.games.fire_and_sword.state import Battle, Stage
from sim.tabletop.adviser import TabletopAdviser
from sim.words import counted

_MANOEUVRES = {
    Manoeuvre.TURN: "turns",
    Manoeuvre.TURN_PART: "turns some bases",
    Manoeuvre.CHANGE_FRONTAGE: "changes its frontage",
    Manoeuvre.REFORM: "re-forms",
    Manoeuvre.MOUNT: "mounts",
    Manoeuvre.DISMOUNT: "dismounts",
    Manoeuvre.LIMBER: "limbers up",
    Manoeuvre.UNLIMBER: "unlimbers",
    Manoeuvre.SET_OBSTACLES: "sets its obstacles",
    Manoeuvre.CLEAR_OBSTACLES: "clears its obstacles",
}


class GameAdviser(TabletopAdviser[Spec, Battle]):
    plans_whole_turn = True
    idle = "gets no new order"

    def turn(self, state: Battle) -> int:
        return int(state.core.turn + (state.stage == Stage.FIRST_BID))

    def hide(self, state: Battle) -> None:
        """The enemy's plans for his units are forgotten. He bids as the heuristic would, not at random as in search."""
        enemy = 1 - state.core.side
        theirs = slice(state.sides[enemy].first, state.sides[enemy].end)
        cast(Any, state.units)["ai"][theirs] = cast(Any, self.match.start[0].units)["ai"][theirs]
        if state.stage <= Stage.SECOND_BID:
            state.core.opening = PLAY_ON
        if state.stage == Stage.SECOND_BID:
            state.core.turn -= 1  # as it was when he bid
            state.sides[enemy].bid = choose_bid(state, enemy, 0)
            state.core.turn += 1

    def choices(self, state: Battle) -> Iterator[Choice[Battle]]:
        """Every bid. Or the army's ways to give orders, and each other order for each unit."""
        side, ours = state.core.side, state.sides[state.core.side]
        if state.stage <= Stage.SECOND_BID:
            for option in range(highest_bid(state, ours) + 1):
                words = f"bid {counted(int(choose_bid(state, side, option)), 'order point')}"
                yield Choice(state, option, option, [Action(NOBODY, "bid", words)])
            return
        yield from (Choice(state, option) for option in range(ARMY_OPTIONS + CHANGES * (ours.end - ours.first)))

    def actions(self, choice: Choice[Battle], events: Sequence[Logged]) -> Iterator[Action]:
        if choice.stated:
            return
        for event in events:
            if event.side == choice.state.core.side:
                first, second = event.values[:2]
                match event.kind % IN_PLACE:
                    case EventKind.RALLY:
                        yield Action(event.unit, "rally", "tries to rally")
                    case EventKind.HAND_OVER:
                        words = f"hands {counted(first, 'order point')} to {self.name(event.target)}"
                        yield Action(event.unit, "points", words)
                    case EventKind.ORDER:
                        yield Action(event.unit, "order", f"is given {Order(first).name.capitalize()}")
                    case EventKind.MANOEUVRE if first in _MANOEUVRES:
                        yield Action(event.unit, "manoeuvre", _MANOEUVRES[Manoeuvre(first)])
                    case EventKind.MOVE if event.kind & IN_PLACE:
                        yield Action(event.unit, "move", "turns")
                    case EventKind.MOVE:
                        yield self.move(event.unit, "moves to", first / LOG_SCALE, second / LOG_SCALE)
                    case EventKind.CHARGE:
                        yield self.attack(event, "charges", "charge")
                    case EventKind.FIRE:
                        yield self.attack(event, "fires at")
