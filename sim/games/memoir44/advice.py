"""For `sim advise`: a decision is a card, the units that it orders, where they go and whom they attack."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, cast

from sim.engine.adviser import MOVE, Action, Adviser, Choice, forcing, in_turns
from sim.engine.continuation import Logged, copied, shortlisted
from sim.engine.state import NOBODY
from sim.games.memoir44.ai.heuristic import styles_tried
from sim.games.memoir44.enums import EventKind
from sim.games.memoir44.rules.attack_dice import attack_dice_from, may_battle_from
from sim.games.memoir44.rules.cards import BARRAGE_DICE, CARD_KINDS, Card, title
from sim.games.memoir44.rules.hexes import ANYWHERE, CENTRE, LEFT, OFF_BOARD, POSITION_OF, named
from sim.games.memoir44.rules.movement import find_moves
from sim.games.memoir44.rules.orders import activate_card, card_repeated, may_order, may_strike, set_order
from sim.games.memoir44.scenario.schema import Spec
from sim.games.memoir44.state import Battle, Candidate, Unit, cell_distance, nth_unit
from sim.games.memoir44.view.render import centre_of
from sim.shapes import Point

Order = tuple[int, int, int]  # a unit, the hex that it goes to, and its target


class GameAdviser(Adviser[Spec, Battle]):
    events_per_option = 300_000
    idle = "is not ordered"

    def turn(self, state: Battle) -> int:
        return int(state.core.turn + (state.core.side == state.settings.first_side))

    def hide_given(self, start: Battle) -> None:
        """The enemy's hand goes back into the deck, so that it has no bearing on the hand that the mover is dealt."""
        theirs = start.sides[1 - (start.settings.first_side ^ start.is_turn_half_played)]
        _return_to_deck(start, theirs)
        start.deck_cards, theirs.cards = start.deck_cards + theirs.cards, 0

    def hide(self, state: Battle) -> None:
        """Only the number of the enemy's cards is left, which is all that `redeal` needs."""
        _return_to_deck(state, state.sides[1 - state.core.side])

    def known(self, state: Battle) -> Mapping[str, Sequence[str]]:
        hand = state.sides[state.core.side].hand
        known = {"hand": [title(card) for card in range(CARD_KINDS) for _ in range(hand[card])]}
        chosen = state.sides[state.core.side].commissar_card
        return known if chosen == Card.NOTHING else known | {"commissar": [title(chosen)]}

    def dealt(self, start: Battle) -> Sequence[str]:
        given = self.spec.sides[self.spec.side_names[start.core.side]].hand
        return list((Counter(self.known(start)["hand"]) - Counter(given)).elements())

    def choices(self, state: Battle) -> Iterator[Choice[Battle]]:
        """Each card as the heuristic plays it; with each order that could win a medal; and then in other ways."""
        yield Choice(state, group=self._card_of(listed := shortlisted(self.match, state)[0], 0))
        styles, ways = styles_tried(listed), range(listed.ai.candidate_count)

        def styled(way: int) -> Iterator[Choice[Battle]]:
            return (Choice(listed, way * styles + style, self._card_of(listed, way)) for style in range(1, styles))

        def forced(way: int, orders: list[Order]) -> Iterator[Choice[Battle]]:
            for unit, place, target in orders:
                yield Choice(forcing(listed, unit, 0, place, target), way * styles, self._card_of(listed, way))

        yield from (Choice(listed, way * styles, self._card_of(listed, way)) for way in ways)
        urgent, others = zip(*(_orders(copied(listed), listed.ai.candidates[way]) for way in ways), strict=True)
        yield from in_turns(map(forced, ways, urgent))
        yield from in_turns([*map(styled, ways), *map(forced, ways, others)])

    @staticmethod
    def _card_of(listed: Battle, way: int) -> int:
        return int(listed.ai.candidates[way].card)

    def actions(self, choice: Choice[Battle], events: Sequence[Logged]) -> Iterator[Action]:
        ours = [event for event in events if event.side == choice.state.core.side]
        busy = {event.unit for event in ours if event.kind != EventKind.ORDER}
        has_attacked = set[int]()
        for event in ours:
            first, second, third, fourth = event.values
            match event.kind:
                case EventKind.CARD:
                    yield Action(NOBODY, "card", self._card_words(event.side, first, second, third, fourth))
                case EventKind.STRIKE:
                    yield self.attack(event, "strike", f"strike {event.target}")
                case EventKind.ORDER if event.unit not in busy:
                    yield Action(event.unit, MOVE, "stays")
                case EventKind.MOVE:
                    verb = "then moves" if event.unit in has_attacked else "moves"
                    words = f"{verb} from {named(POSITION_OF[first])} to {named(POSITION_OF[second])}"
                    yield Action(event.unit, verb if verb != "moves" else MOVE, words, place=POSITION_OF[second])
                case EventKind.ATTACK:
                    has_attacked.add(event.unit)
                    yield self.attack(event, "attacks")
                case EventKind.EXIT:
                    yield Action(event.unit, "exit", "leaves the board")
                case EventKind.CLEAR_WIRE:
                    yield Action(event.unit, "wire", "clears the wire")
                case EventKind.LIFT_MINES:
                    yield Action(event.unit, "mines", "lifts the mines")
                case EventKind.COMMISSAR:
                    yield Action(NOBODY, "commissar", f"put {title(first)} under the commissar")
                case EventKind.DIG_IN:
                    yield Action(event.unit, "dig", "digs in")
                case EventKind.HEAL:
                    yield Action(event.unit, "heal", "rolls to regain figures")

    def _card_words(self, side: int, card: int, repeated: int, effect: int, section: int) -> str:
        words = f"play {title(card)}"
        if repeated not in (card, Card.NOTHING):
            words += f" as {title(repeated)}"
        if effect == Card.AIR_POWER != repeated:
            words += ", to call Air Power"
        if effect == Card.INFANTRY_ASSAULT:
            is_left = (section == LEFT) != (self.spec.side_names[side] == self.spec.board.top)
            words += " in the centre" if section == CENTRE else f" on the {'left' if is_left else 'right'}"
        return words

    def in_picture(self, place: Point) -> Point:
        return centre_of((int(place[0]), int(place[1])))


def _return_to_deck(battle: Any, side: Any) -> None:
    battle.deck += side.hand
    side.hand, side.commissar_card = 0, Card.NOTHING


def _orders(battle: Battle, way: Candidate) -> tuple[list[Order], list[Order]]:
    """What a card could make one unit do: first whatever could win or deny a medal, and then its other attacks."""
    side = battle.core.side
    card = card_repeated(battle, side, way.card)
    activate_card(battle, side, card, way.section if card == Card.INFANTRY_ASSAULT else ANYWHERE)
    ours, theirs = ([nth_unit(battle, s, n) for n in range(battle.sides[s].units_left)] for s in (side, 1 - side))
    to_objectives, attacks = list[Order](), list[tuple[int, Order]]()  # an attack with the dice that it has to spare
    if battle.command.card in (Card.BARRAGE, Card.AIR_POWER):
        dice = BARRAGE_DICE if card == Card.BARRAGE else battle.sides[side].air_power_dice
        attacks = [(dice - each.figures, (NOBODY, 0, each.number)) for each in theirs if may_strike(battle, each)]
    elif not way.calls_air_power:
        for unit in ours:
            if card == Card.THEIR_FINEST_HOUR or may_order(battle, unit):
                set_order(unit, battle.command.card)
                find_moves(battle, unit)
                cells = cast(Any, battle.reachable.hexes)[: battle.reachable.found].tolist()
                goals = (cell for cell in cells if cell == OFF_BOARD or battle.hexes[cell].objectives)
                to_objectives += [(unit.number, cell, NOBODY) for cell in goals]
                attacks += _attacks(battle, unit, cells, theirs)
    attacks.sort(key=lambda attack: -attack[0])
    urgent = [order for spare, order in attacks if spare >= 0]
    return [*to_objectives, *urgent], [order for spare, order in attacks if spare < 0]


def _attacks(battle: Battle, unit: Unit, cells: list[int], enemies: list[Unit]) -> Iterator[tuple[int, Order]]:
    """On each enemy, from the nearest hex that gives the most dice."""
    reach = unit.max_range + unit.order.move + 1  # a road adds a hex
    cells = [at for at in cells if at != OFF_BOARD and may_battle_from(battle, unit, at, battle.reachable.cost[at])]
    for enemy in enemies:
        if cells and cell_distance(unit.hex, enemy.hex) <= reach:
            dice = {cell: attack_dice_from(battle, unit, cell, enemy) for cell in cells}
            if dice[best := max(dice, key=dice.__getitem__)] > 0:
                yield dice[best] - enemy.figures, (unit.number, best, enemy.number)
