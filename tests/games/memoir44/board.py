"""A position set up by hand, on which the kernels run as plain Python with dice and choices handed in.

Hexes are written "row,column". The Allies are at the bottom, and it is their turn.
"""

import contextlib
from collections import deque
from unittest import mock

from sim.dice.rolls import FACE_BITS
from sim.engine.state import NOBODY, START, UNDECIDED, Event
from sim.games.memoir44 import GAME, turn
from sim.games.memoir44.ai import barrage_and_air_power, heuristic, move_choice, order_choice, reactions
from sim.games.memoir44.enums import Ending, Face
from sim.games.memoir44.rules import (
    combat,
    hazards,
    hexes,
    minefields,
    movement,
    night,
    orders,
    retreat,
    strike_back,
    tactic_cards,
    tigers,
)
from sim.games.memoir44.rules.attack_dice import attack_dice, may_battle
from sim.games.memoir44.rules.cards import Card
from sim.games.memoir44.rules.hits_and_flags import apply_roll
from sim.games.memoir44.rules.line_of_sight import has_line_of_sight
from sim.games.memoir44.scenario.schema import expansion_pieces
from sim.games.memoir44.state import CLEAR_WIRE, Candidate
from sim.jit import new
from sim.loading import pipeline
from sim.loading.key_paths import merged


def at(text):
    return [int(part) for part in text.split(",")]


def each(text):
    return [at(word) for word in text.split()]


def cell(text):
    return hexes.OFF_BOARD if text == "exit" else hexes.cell(at(text))


def name(number):
    return "exit" if number == hexes.OFF_BOARD else hexes.named(hexes.POSITION_OF[number])


def roll_of(faces):
    return sum(1 << FACE_BITS * Face[face.upper()] for face in faces.split())


def placed(text):
    """From words such as "4,12", "4,12:armor" and "4,12:armor:1"."""
    units = {}
    for word in text.split():
        where, kind, figures = [*word.split(":"), "", ""][:3]
        units[where] = {"type": kind or "infantry", "position": at(where)}
        units[where] |= {"models_left": int(figures)} if figures else {}
    return {"units": units}


def scenario(allies="8,24", axis="0,24", face="country", more=None, **terrain):
    data = {
        "format": 1,
        "game": "memoir44",
        "board": {"face": face, "hexes": {key: each(text) for key, text in terrain.items()}},
        "sides": {"allies": placed(allies), "axis": placed(axis)},
    }
    types = {unit["type"] for side in data["sides"].values() for unit in side["units"].values()}
    for key, names in (("terrain", terrain), ("units", types)):
        data[key] = {name: each for name, each in expansion_pieces()[key].items() if name in names}
    return merged(merged(GAME.defaults(), data), more or {})


@contextlib.contextmanager
def dice_from(roll_dice):
    with contextlib.ExitStack() as stack:
        for module in (turn, combat, tactic_cards, hazards, minefields, night, strike_back, tigers):
            stack.enter_context(mock.patch.object(module, "roll_dice", roll_dice))
        yield


class Board:
    def __init__(self, *arguments, **terrain):
        self.spec, problems = pipeline.check(GAME, scenario(*arguments, **terrain))
        assert self.spec, problems
        self.match = GAME.prepare(self.spec)
        self.battle, self.tables = self.match.states()[START], self.match.tables(log=new(Event, 2000))
        self.battle.core.side = 0
        self.rolled = []  # the number of dice in each roll
        self.offers = []  # each chance to take ground
        for index in range(self.battle.settings.unit_count):
            orders.set_order(self.battle.units[index], Card.ANY_ONE_UNIT)

    def unit(self, where):
        """The unit that started there."""
        return self.battle.units[[unit.id for unit in self.match.schema.units].index(where)]

    def stands(self, where):
        """Where it is now, and its figures."""
        unit = self.unit(where)
        return (name(unit.hex) if unit.hex else None), unit.figures

    def hex(self, where):
        return self.battle.hexes[cell(where)]

    @property
    def medals(self):
        return self.battle.sides[0].medals, self.battle.sides[1].medals

    @property
    def result(self):
        core = self.battle.core
        return None if core.winner == UNDECIDED else (("allies", "axis", "draw")[core.winner], Ending(core.ending))

    def told(self, *kinds):
        events = (self.tables.log[index] for index in range(self.battle.core.logged))
        return [told for event in events if (told := GAME.narrate(self.spec, self.match.schema, event)).kind in kinds]

    def _reach(self):
        reach = self.battle.reachable
        return {name(reach.hexes[place]): reach.cost[reach.hexes[place]] for place in range(reach.found)}

    def moves(self, where, card=Card.ANY_ONE_UNIT):
        """The cost of each hex that it can reach."""
        orders.set_order(self.unit(where), card)
        movement.find_moves(self.battle, self.unit(where))
        return self._reach()

    def move(self, where, to, card=Card.ANY_ONE_UNIT):
        assert to in self.moves(where, card)
        movement.move(self.battle, self.tables, self.unit(where), cell(to))
        return self

    def retreats(self, where, flags):
        """The hexes that its owner may pick, and the figures lost."""
        steps, lost = retreat.find_retreats(self.battle, self.unit(where), flags, True)
        return {where for where, cost in self._reach().items() if cost >= steps}, lost

    def sees(self, start, end):
        return has_line_of_sight(self.battle, self.battle.units[0], cell(start), cell(end))

    def targets(self, where, card=None):
        """The dice against each enemy that it may attack."""
        unit = self.unit(where)
        if card:
            orders.set_order(unit, card)
        enemies = [self.battle.units[i] for i in range(self.battle.settings.unit_count)]
        enemies = [enemy for enemy in enemies if enemy.side != unit.side and enemy.hex]
        dice = {name(enemy.hex): attack_dice(self.battle, unit, enemy) for enemy in enemies}
        return {where: count for where, count in dice.items() if count and may_battle(self.battle, unit)}

    def orderable(self, card, side=0, section=hexes.ANYWHERE, given=""):
        """The units that a card could order next, after those given."""
        battle = self.battle
        orders.activate_card(battle, side, card, section)
        for where in given.split():
            assert orders.may_order(battle, self.unit(where))
            orders.use_orders(battle.command, orders.pools_for(battle, self.unit(where)), 1)
        units = (battle.units[battle.sides[side].on_board[place]] for place in range(battle.sides[side].units_left))
        return {name(unit.hex) for unit in units if orders.may_order(battle, unit)} - set(given.split())

    def give(self, side, *cards):
        for card in cards:
            self.battle.deck[card] -= 1
            self.battle.deck_cards -= 1
            self.battle.sides[side].hand[card] += 1
            self.battle.sides[side].cards += 1
        return self

    def play(self, card, order="", moves="", attacks="", rolls=(), advance=False, section=0, air=False, strike=None):
        """A whole turn of the side to play. Units are named by where they started; "-" is no attack."""
        battle, side = self.battle, self.battle.core.side
        self.give(side, card)
        choice = new(Candidate)[0]
        choice.card, choice.section, choice.calls_air_power = card, section, air
        script = [deque(text.split()) for text in (order, moves, attacks)] + [deque(rolls)]
        to_order, to_move, to_attack, to_roll = script

        def choose_unit(*_):
            assert not to_order or orders.may_order(battle, self.unit(to_order[0]))
            return self.unit(to_order.popleft()).number if to_order else NOBODY

        def choose_move(_, __, unit):
            assert not to_move or to_move[0] in self._reach()
            return cell(to_move.popleft()) if to_move else unit.hex

        def choose_target(_, __, unit, may_clear_wire):
            wanted = to_attack.popleft() if to_attack else "-"
            if wanted == "wire":
                assert may_clear_wire
                return CLEAR_WIRE
            assert wanted == "-" or attack_dice(battle, unit, self.unit(wanted))
            return NOBODY if wanted == "-" else self.unit(wanted).number

        def takes_ground(_, __, unit, ground, may_overrun):
            self.offers.append((name(ground), bool(may_overrun)))
            return advance

        def choose_strike(*_):
            for where in strike.split():
                assert orders.may_strike(battle, self.unit(where))
                orders.select_unit(battle.command, self.unit(where))

        def roll_dice(_, dice):
            self.rolled.append(dice)
            faces = to_roll.popleft() if to_roll else "star " * dice
            assert len(faces.split()) == dice
            return roll_of(faces)

        with (
            mock.patch.multiple(reactions, choose_target=choose_target, takes_ground=takes_ground),
            mock.patch.object(reactions, "plays_ambush", return_value=True),
            mock.patch.object(heuristic, "choose_card", return_value=choice),
            mock.patch.object(order_choice, "choose_unit", choose_unit),
            mock.patch.object(move_choice, "choose_move", choose_move),
            mock.patch.object(barrage_and_air_power, "choose_strike", choose_strike),
            mock.patch.object(reactions, "choose_overrun_move", lambda battle, _, unit: choose_move(battle, _, unit)),
            dice_from(roll_dice),
        ):
            turn.play(battle, self.tables, 0)
        self.unused = [item for queue in script for item in queue]
        return self

    def skip(self):
        """A turn in which nothing is ordered."""
        cards = (Card.PROBE_CENTRE, Card.PROBE_LEFT, Card.PROBE_RIGHT)
        return self.play(next(card for card in cards if self.battle.deck[card]))

    def flag(self, where, flags):
        apply_roll(self.battle, self.tables, self.unit(where), roll_of("flag " * flags), 0, Card.NOTHING)
        return self.stands(where)
