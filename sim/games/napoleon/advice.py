"""For `sim advise`: a decision is whether to re-roll the initiative, or what each unit does in a round."""

from collections.abc import Iterator, Sequence

from sim.engine.adviser import Action, Choice, forcing, in_turns
from sim.engine.continuation import Logged, copied, shortlisted
from sim.engine.match import Transcript
from sim.engine.state import NOBODY
from sim.games.napoleon.ai.search_hooks import Plan
from sim.games.napoleon.enums import LOG_SCALE, ActionKind, Decision, EventKind
from sim.games.napoleon.rules.movement import may_charge
from sim.games.napoleon.scenario.position import take_initiative
from sim.games.napoleon.scenario.schema import Spec
from sim.games.napoleon.state import Battle, Unit, centres_apart, may_be_within, nth_unit
from sim.games.napoleon.turn import begin_round
from sim.tabletop.adviser import TabletopAdviser

_OF_THE_ROLL = EventKind.INITIATIVE, EventKind.REROLL


class GameAdviser(TabletopAdviser[Spec, Battle]):
    plans_whole_turn = True

    def turn(self, state: Battle) -> int:
        return int(state.core.turn + (state.decision == Decision.PLAN))

    def at_step(self, transcript: Transcript[Battle], decisions: range, event: int, side: int | None) -> Battle | None:
        """A player at the table has seen the roll, though the computer may have planned the round before it."""
        earlier = (state for state in transcript.snapshots[decisions[-1] :: -1] if state.decision == Decision.PLAN)
        if (planned := next(earlier, None)) is None:
            return super().at_step(transcript, decisions, event, side)
        state = copied(planned)
        begin_round(state)
        rolls = [each for each in transcript.events if each.turn == state.core.turn and each.kind in _OF_THE_ROLL]
        actor = transcript.events[min(event, len(transcript.events) - 1)]
        take_initiative(state, rolls[0].side, is_settled=actor.kind not in _OF_THE_ROLL or side == rolls[0].side)
        if state.decision == Decision.REROLL:
            state.core.side = 1 - rolls[0].side
            return state
        for roll in rolls:
            state.sides[roll.side].rerolls -= roll.kind == EventKind.REROLL
        state.initiative, state.core.side = rolls[-1].side, actor.side if side is None else side
        return state

    def choices(self, state: Battle) -> Iterator[Choice[Battle]]:
        """The army's plans; then one unit's charge, volley or halt; then plans in which each unit has its caution."""
        if state.decision == Decision.REROLL:
            yield from (Choice(state, option) for option in range(2))
            return
        count, side = max(shortlisted(self.match, state)[1], len(Plan)), state.core.side
        ours, theirs = (
            [nth_unit(state, place) for place in range(state.sides[whose].first, state.sides[whose].end)]
            for whose in (side, 1 - side)
        )
        yield from (Choice(state, option) for option in range(len(Plan)))
        yield from in_turns(_orders(state, unit, theirs) for unit in ours if not unit.combats)
        yield from (Choice(state, option) for option in range(len(Plan), count))

    def actions(self, choice: Choice[Battle], events: Sequence[Logged]) -> Iterator[Action]:
        side = choice.state.core.side
        if choice.state.decision == Decision.REROLL:
            rerolls = events and events[0].kind == EventKind.REROLL and events[0].side == side
            yield Action(NOBODY, "roll", "re-roll the initiative" if rerolls else "keep the roll, and save the re-roll")
            return
        for event in events:
            if event.side == side:
                distance, x, y, is_marching = event.values
                match event.kind:
                    case EventKind.MOVE if distance:
                        verb = "marches to" if is_marching else "moves to"
                        yield self.move(event.unit, verb, x / LOG_SCALE, y / LOG_SCALE)
                    case EventKind.MOVE:
                        yield Action(event.unit, "move", "turns")
                    case EventKind.FORMATION:
                        yield Action(event.unit, "move", f"forms {'a march column' if is_marching else 'line'}")
                    case EventKind.CHARGE:
                        yield self.attack(event, "charges", "charge")
                    case EventKind.MERGE:
                        yield Action(event.unit, "merge", f"gives men to {self.name(event.target)}")
                    case EventKind.VOLLEY:
                        yield self.attack(event, "fires at")
                    case EventKind.DOUBLE_ACTION:
                        yield Action(event.unit, "order", "is given a double action")


def _orders(state: Battle, unit: Unit, enemies: list[Unit]) -> Iterator[Choice[Battle]]:
    """Against the nearest enemies first."""
    for enemy in sorted(enemies, key=lambda enemy: centres_apart(unit, enemy)):
        if may_charge(unit, False) and may_be_within(unit, enemy, unit.move):
            yield Choice(forcing(state, unit.number, ActionKind.CHARGE, target=enemy.number))
        if unit.range and may_be_within(unit, enemy, unit.range):
            yield Choice(forcing(state, unit.number, ActionKind.SHOOT, target=enemy.number))
    yield Choice(forcing(state, unit.number, ActionKind.NOTHING))
