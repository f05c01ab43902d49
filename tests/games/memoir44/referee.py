"""A slow referee, written from the rulebook and sharing no rule with the kernels. It follows a log, and objects."""

import itertools
from collections import Counter

from sim.games.memoir44.enums import EventKind
from sim.games.memoir44.rules.cards import Card
from sim.games.memoir44.rules.hexes import POSITION_OF
from tests.games.memoir44.referee_board import HALTS, WOODED, gap
from tests.games.memoir44.referee_expansions import ExpansionReferee, faces

DECK = [2, 2, 2, 4, 5, 4, 3, 4, 3, 2, 2, 2, 3, 1, 1, 2, 2, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1]
SECTION_CARDS = {"RECON": 1, "PROBE": 2, "ATTACK": 3, "ASSAULT": 99}
WIDE_CARDS = {"RECON_IN_FORCE": (1, 1, 1), "PINCER_MOVE": (2, 0, 2), "GENERAL_ADVANCE": (2, 2, 2)}
ONE_ARM = dict.fromkeys(("MOVE_OUT", "INFANTRY_ASSAULT", "BEHIND_ENEMY_LINES", "DIG_IN"), "infantry")
ONE_ARM |= {"ARMOR_ASSAULT": "armor", "ARTILLERY_BOMBARD": "artillery"}
MAX_ORDERS = dict.fromkeys(("DIRECT_FROM_HQ", "MOVE_OUT", "ARMOR_ASSAULT", "FIREFIGHT", "DIG_IN"), 4)
MAX_ORDERS |= dict.fromkeys(("INFANTRY_ASSAULT", "ARTILLERY_BOMBARD", "CLOSE_ASSAULT"), 99)
MAX_ORDERS |= dict.fromkeys(("BEHIND_ENEMY_LINES", "MEDICS_AND_MECHANICS", "ANY_ONE_UNIT"), 1)


def sections(at):
    return [index for index, is_in in enumerate((at[1] <= 7, 7 <= at[1] <= 17, at[1] >= 17)) if is_in]


def can_share_out(choices, orders, spare=0):
    """Whether each unit can take its order from one of its choices, with so many more for any that has orders."""
    picks = (pick for pick in itertools.product(*choices) if all(orders[key] for key in pick))
    return any(sum(max(pick.count(key) - orders[key], 0) for key in set(pick)) <= spare for pick in picks)


class Referee(ExpansionReferee):
    """Each `on_` method hears the event of that name."""

    def follow(self, events):
        self.reset()
        self.deck, self.discards, self.hands = Counter(dict(enumerate(DECK))), Counter(), [Counter(), Counter()]
        if self.spec.rules.air_power_as_bombard:
            self.deck[Card.AIR_POWER], self.deck[Card.ARTILLERY_BOMBARD] = 0, 2
        self.turns, self.last, self.earned = [0, 0], [None, None], [0, 0]
        self.side, self.flags, self.ordered, self.advanced = None, 0, [], None
        for _, kind, side, unit, target, values, *_ in events:
            kind = EventKind(kind)
            assert not self.flags or kind in (EventKind.RETREAT, EventKind.REROLL)
            self.check_debts(kind)
            pieces = [self.pieces[index] for index in (unit, target) if index >= 0]
            getattr(self, f"on_{kind.name.lower()}")(side, *pieces, *map(int, values))
        assert not self.flags
        assert all(piece.figures > 0 for piece in self.holder.values())

    def on_draw(self, side, card, *_):
        assert self.deck[card] > 0
        self.deck[card] -= 1
        self.hands[side][card] += 1

    def on_discard(self, side, card, *_):
        assert self.hands[side][card] > 0
        self.hands[side][card] -= 1
        self.discards[card] += 1

    def on_shuffle(self, *_):
        assert self.deck.total() == 0 or self.card == "THEIR_FINEST_HOUR"
        self.deck, self.discards = self.deck + self.discards, Counter()

    def on_paradrop(self, side, piece, cell, is_safe, *_):
        if is_safe:
            assert not self.is_closed(piece, POSITION_OF[cell])
            self.put(piece, POSITION_OF[cell])

    def on_card(self, side, card, repeated, effect, section):
        given = self.spec.sides[self.spec.side_names[side]]
        self.hand = self.hands[side].total()
        assert side != self.side
        assert self.hand == min((given.starting_cards or given.cards) + self.turns[side], given.cards) - self.lost[
            side
        ] or (given.starting_cards and self.has_lost[side])
        self.check_card(side, card)
        self.on_discard(side, card)
        name, self.card = Card(card).name, Card(effect).name
        if name == "COUNTER_ATTACK":
            flanks = {"LEFT": "RIGHT", "RIGHT": "LEFT"}
            name = "_".join(flanks.get(word, word) for word in (self.last[1 - side] or "NOTHING").split("_"))
        assert name == Card(repeated).name
        ours = [piece for piece in self.holder.values() if piece.side == side]
        if name.startswith("RECON") and self.card == "AIR_POWER":
            assert self.visibility == 6
            assert given.air_strikes or any(piece.at in given.air_spotters for piece in ours)
        else:
            lacks_arm = name in ONE_ARM and all(piece.arm != ONE_ARM[name] for piece in ours)
            is_grounded = name in ("AIR_POWER", "BARRAGE") and self.visibility < 6
            assert self.card == ("ANY_ONE_UNIT" if lacks_arm or is_grounded else name)
        self.turns[side] += 1
        self.side, self.last[side], self.section = side, name, section.bit_length() - 1
        self.ordered, self.struck, self.phase, self.ground = [], [], "orders", None
        self.before = {piece: piece.at for piece in self.pieces}
        for piece in ours:
            piece.moves = piece.moved = piece.attacks = 0
            piece.is_halted = piece.is_barred = piece.is_bogged = False
        for piece in self.pieces:
            piece.has_cut = False

    def on_finest_hour(self, side, roll, *_):
        self.finest_hour = faces(roll)
        assert self.finest_hour.total() == self.hand

    def on_order(self, side, piece, cell, *_):
        assert (side, piece.side, self.phase, piece.at) == (self.side, self.side, "orders", POSITION_OF[cell])
        assert piece not in self.ordered
        self.ordered.append(piece)
        card, (stem, _, where) = self.card, self.card.partition("_")
        if card in WIDE_CARDS or stem in SECTION_CARDS:
            orders = WIDE_CARDS.get(card) or [SECTION_CARDS[stem] * (where == at) for at in ("LEFT", "CENTRE", "RIGHT")]
            orders = orders[::-1] if self.spec.side_names[side] == self.spec.board.top else orders
            assert can_share_out([sections(each.at) for each in self.ordered], orders, piece.army.extra_orders)
        elif card == "THEIR_FINEST_HOUR":
            assert can_share_out([(each.arm, "star") for each in self.ordered], self.finest_hour)
        else:
            assert len(self.ordered) <= MAX_ORDERS[card] + piece.army.extra_orders
            assert piece.arm == ONE_ARM.get(card, piece.arm)
            assert card != "INFANTRY_ASSAULT" or self.section in sections(piece.at)
            assert card != "CLOSE_ASSAULT" or (self.is_engaged(piece) and piece.arm != "artillery")
            assert card != "FIREFIGHT" or not self.is_engaged(piece)

    def on_dig_in(self, side, piece, *_):
        assert self.card == "DIG_IN"
        assert piece in self.ordered
        assert not self.land[piece.at] & {"sandbags", "ocean", "ford"}
        assert sum("sandbags" in land for land in self.land.values()) < 12
        self.land[piece.at].add("sandbags")
        piece.is_barred = True

    def on_heal(self, side, piece, roll, restored, *_):
        roll = faces(roll)
        assert (self.card, piece in self.ordered, roll.total()) == (
            "MEDICS_AND_MECHANICS",
            True,
            self.hands[side].total() + 1,
        )
        assert piece.figures < piece.start
        assert restored == min(roll[piece.arm] + roll["star"], piece.start - piece.figures)
        piece.figures, piece.is_barred = piece.figures + restored, not restored

    def on_move(self, side, piece, start, end, *_):
        is_raid = self.card == "BEHIND_ENEMY_LINES"
        assert piece in self.ordered
        assert piece.at == POSITION_OF[start]
        assert not piece.is_barred
        assert self.card not in ("CLOSE_ASSAULT", "FIREFIGHT")
        assert piece.moves < 1 + is_raid
        assert is_raid or self.phase != "battles"
        is_long = self.card in ("INFANTRY_ASSAULT", "ARTILLERY_BOMBARD", "BEHIND_ENEMY_LINES")
        piece.moved = min(self.costs(piece, POSITION_OF[end], 3 if is_long else piece.speed, is_raid))
        piece.moves, self.phase = piece.moves + 1, "moves"
        piece.is_bogged = piece.arm == "armor" and "marsh" in self.land[piece.at] | self.land[POSITION_OF[end]]
        self.put(piece, POSITION_OF[end])
        piece.is_halted = bool(self.land[piece.at] & HALTS) and not is_raid
        self.arrive(piece, is_raid, piece.moves == 1 and self.may_battle(piece))

    def on_exit(self, side, piece, cell, medals, *_):
        exits = [goal for goal in self.spec.objectives.values() if goal.kind == "exit" and piece.at in goal.hexes]
        ours = [goal for goal in exits if goal.is_for(self.spec.side_names[side])]
        assert medals in [(piece.arm == "infantry" and goal.infantry_medals) or goal.medals for goal in ours]
        assert piece in self.ordered
        self.earned[side] += medals
        self.put(piece, None)

    def may_battle(self, piece):
        land, is_overrun = self.land[piece.at], piece.may_overrun and piece.attacks == 1 and piece is self.advanced
        usual = piece.kind.move_and_battle
        longest = {"INFANTRY_ASSAULT": max(usual, 2), "BEHIND_ENEMY_LINES": 3, "ARTILLERY_BOMBARD": 0}.get(
            self.card, usual
        )
        longest = 0 if "early" in piece.type else max(longest, 2 * (piece.is_japanese and self.is_engaged(piece)))
        is_unready = (piece.moved and land & WOODED) or (piece.moved > 1 and "jungle" in land and not is_overrun)
        return (
            piece in self.ordered
            and not (piece.is_barred or piece.is_bogged)
            and (is_overrun or (piece.moved <= longest and piece.attacks < 1 + (self.card == "ARTILLERY_BOMBARD")))
            and not ("ocean" in land or ("trench" in land and piece.arm == "armor"))
            and (not is_unready or piece.kind.battles_on_entry)
        )

    def on_clear_wire(self, side, piece, *_):
        self.land[piece.at].remove("wire")
        if piece.is_engineer:  # it may still attack
            piece.has_cut = True
        elif piece.arm != "armor":
            assert piece.arm == "infantry"
            assert self.may_battle(piece)
            piece.attacks, self.phase = piece.attacks + 1, "battles"

    def on_attack(self, side, piece, target, roll, hits, *_):
        assert self.may_battle(piece)
        is_close, card = gap(piece.at, target.at) == 1, self.card
        is_plain = card == "CLOSE_ASSAULT" and piece.attacks
        assert is_close or not self.is_engaged(piece)
        assert is_plain or card != ("FIREFIGHT" if is_close else "CLOSE_ASSAULT")
        assert not piece.kind.needs_sight or self.sees(piece, target.at)
        assert not ((piece.arm == "armor" or piece.is_engineer) and "wire" in self.land[piece.at])
        self.check_attack(piece, target)
        bonus = card in ("FIREFIGHT", "BEHIND_ENEMY_LINES", "THEIR_FINEST_HOUR")
        bonus |= is_close and card in ("ARMOR_ASSAULT", "CLOSE_ASSAULT") and not is_plain
        piece.attacks, self.phase, self.advanced = piece.attacks + 1, "battles", None
        self.ground = (piece, target.at) if is_close else None
        self.hit(side, target, roll, hits, self.dice(piece, target, bonus), self.has_stars(piece, target, piece.moved))
        target.is_marked |= "big_guns" in piece.type and hits > 0
        self.owe_strike_back(piece, target)

    def on_ambush(self, side, piece, target, roll, hits, *_):
        assert (side, gap(piece.at, target.at)) == (1 - self.side, 1)
        assert "ocean" not in self.land[piece.at]
        assert self.may_battle(target)
        self.on_discard(side, int(Card.AMBUSH))
        assert self.chosen[side] != Card.AMBUSH
        self.hit(side, target, roll, hits, self.dice(piece, target, 0), self.has_stars(piece, target, 0))
        target.is_marked |= "big_guns" in piece.type and hits > 0

    def on_strike(self, side, target, roll, hits, *_):
        is_air, at = self.card == "AIR_POWER", self.before[target]
        assert is_air or self.card == "BARRAGE"
        assert at not in self.struck
        assert not self.struck or (is_air and len(self.struck) < 4 and any(gap(at, each) == 1 for each in self.struck))
        self.struck.append(at)
        self.hit(side, target, roll, hits, 4 if not is_air else 2 if self.spec.side_names[side] == "allies" else 1)

    def hit(self, side, target, roll, hits, dice, has_stars=False):
        roll = faces(roll)
        stars = roll["star"] * (self.card == "AIR_POWER" or has_stars)
        assert (target.side, roll.total()) == (1 - side, dice)
        assert dice > 0
        self.check_hits(target, self.hits_on(target, roll) + stars, hits)
        target.figures -= hits
        self.flags = roll["flag"] if target.figures else 0

    def on_retreat(self, side, piece, start, end, flags, lost):
        assert (piece.at, flags) == (POSITION_OF[start], self.flags)
        owed = flags if self.struck else max(flags - self.flags_ignored(piece) - piece.is_japanese, 0)
        rows = self.retreats(piece, (owed if piece.is_japanese else flags) * piece.kind.retreat)
        assert any(POSITION_OF[end] in row for row in rows[min(owed, len(rows) - 1) :])
        assert lost == min(max(owed - (len(rows) - 1), 0), piece.figures)
        piece.figures, self.flags = piece.figures - lost, 0
        self.blocked = lost
        if start != end:
            self.put(piece, POSITION_OF[end])
            self.cross(piece)
        if start != end or piece.figures != 1:
            self.strikes_back = None

    def on_destroyed(self, side, piece, cell, *_):
        assert (piece.figures, piece.at) == (0, POSITION_OF[cell])
        self.earned[1 - side] += piece.kind.medals
        self.owe_card(side, piece.army.least_cards)
        self.put(piece, None)

    def on_take_ground(self, side, piece, start, end, *_):
        here, there, is_raid = piece.at, POSITION_OF[end], self.card == "BEHIND_ENEMY_LINES"
        assert (piece, there) == self.ground
        assert piece.arm != "artillery"
        assert "anti_tank" not in piece.type
        assert self.may_step(piece, here, there)
        assert not piece.is_halted
        assert is_raid or not (piece.moved and ("hedgerow" in self.land[there] or self.land[here] & WOODED))
        assert not self.is_sheer(here, there) or (
            piece.arm == "infantry" and (is_raid or "cliff" not in self.land[there])
        )
        self.advance(piece, there)
        self.ground, self.advanced = None, piece

    def on_objective(self, side, index, change, *_):
        assert abs(change) == list(self.spec.objectives.values())[index].medals
        self.earned[side] += change
