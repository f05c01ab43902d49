"""Scenarios drawn at random, for the trainer: meetings, attacks on prepared positions, and landings."""

import random
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import TypeVar

from sim.engine.game import Data
from sim.engine.scenario import FORMAT
from sim.games.memoir44.ai.training_expansions import add_expansions
from sim.games.memoir44.rules.hexes import COLUMNS, POSITIONS, ROWS, Position, distance, neighbours

T = TypeVar("T")

# How often each is drawn
_BATTLES = {"meeting": 2, "attack": 6, "landing": 2}
_GROUNDS = {"forest": 8, "town": 5, "hill": 5, "hedgerow": 3, "steep_hill": 1, "impassable_hill": 1, "church": 0.3}
_BEACH_OBSTACLES = {"wire": 6, "hedgehog": 3, "sea_wall": 1}
_OBJECTIVES = {
    "temporary": 12,
    "permanent": 3,
    "majority": 2,
    "sudden_death": 1.5,
    "exit": 1.5,
    "sole_control": 0.5,
    "last_to_occupy": 0.5,
    "denial": 0.5,
}
_STRENGTHS = {
    "infantry": 1,
    "special_forces": 1.15,
    "resistance": 1,
    "armor": 1.45,
    "elite_armor": 1.75,
    "artillery": 1.4,
}
"""Roughly, to make the two sides about even."""
_CARD_STRENGTH = 1.1  # the factor for each card in hand
_ATTACKERS_EDGE = {"meeting": 1.0, "attack": 1.25, "landing": 1.8}
_WITH_EXPANSIONS = 0.35  # the share of scenarios
_MAX_GUNS = 3
_MAX_UNITS = 16
_INFANTRY = ("infantry", "special_forces", "resistance")
_SHORE = 4  # the first row of sand


def draw(rng: random.Random) -> Data:
    """The attacker is at the bottom."""
    kind = _one_of(rng, _BATTLES)
    attacker, defender = rng.sample(["allies", "axis"], 2)
    board = _Board(rng, kind == "landing")
    cards = rng.choice([4, 4, 5, 5, 6, 6]), rng.choice([3, 4, 4, 4, 5, 5, 6, 6])
    strength = rng.uniform(6, 11) if kind == "landing" else rng.uniform(6, 17)
    edge = _ATTACKERS_EDGE[kind] * _CARD_STRENGTH ** (cards[1] - cards[0]) * rng.uniform(0.8, 1.4)
    armies = _army(rng, strength * edge, 0.3), _army(rng, strength, 0.6)
    objectives = _objectives(rng, board, attacker, defender, kind == "meeting")
    prizes = [tuple(at) for each in objectives.values() if each["side"] == attacker for at in each["hexes"]]
    front = 7 if kind == "landing" else rng.choice([5, 6, 7, 7])
    depth = rng.randint(2 if kind == "meeting" else 4, 5 if kind == "landing" else 6)
    sides = {
        defender: board.placed(armies[1], range(min(depth, front - 1)), kind != "meeting", prizes),
        attacker: board.placed(armies[0], range(front, ROWS), False, []),
    }
    medals = min(rng.randint(4, 6), *map(len, armies))
    for name, army, hand in zip((attacker, defender), armies, cards, strict=True):
        if kind == "meeting" and rng.random() < 0.25:
            sides[name] = {"army": {unit: army.count(unit) for unit in army}}
        sides[name] |= {"cards": hand, "medals": medals}
    if kind == "attack" and rng.random() < 0.1:
        sides[attacker]["paradrop"] = {"units": rng.randint(2, 4)}
    if kind == "attack" and rng.random() < 0.1:
        sides[defender]["starting_cards"] = rng.randint(1, cards[1])
    data: Data = {
        "format": FORMAT,
        "game": "memoir44",
        "rules": {"first": attacker if rng.random() < 0.75 else defender},
        "board": {"face": "beach" if kind == "landing" else "country", "top": defender, "hexes": board.hexes()},
        "objectives": objectives,
        "sides": {name: sides[name] for name in ("allies", "axis")},
    }
    return add_expansions(rng, data) if rng.random() < _WITH_EXPANSIONS else data


def _one_of(rng: random.Random, frequencies: Mapping[T, float]) -> T:
    return rng.choices(list(frequencies), list(frequencies.values()))[0]


def _army(rng: random.Random, strength: float, chance_of_guns: float) -> list[str]:
    tanks, army = rng.choice([0, 0, 1.5, 3, 5, 10]), list[str]()
    mix = {"infantry": 8.0, "armor": tanks, "artillery": rng.uniform(1, 3) * (rng.random() < chance_of_guns)}
    if rng.random() < 0.4:
        mix[rng.choice(["special_forces", "resistance", "elite_armor"])] = rng.choice([1, 3, 12])
    while strength > 0.5 and len(army) < _MAX_UNITS:
        army.append(_one_of(rng, mix))
        strength -= _STRENGTHS[army[-1]]
        mix["artillery"] *= army.count("artillery") < _MAX_GUNS
    return army


def _in_rows(rows: Iterable[int]) -> list[Position]:
    wanted = set(rows)
    return [at for at in POSITIONS if at[0] in wanted]


class _Board:
    def __init__(self, rng: random.Random, is_beach: bool) -> None:
        self._rng, self._is_beach = rng, is_beach
        self.ground: dict[Position, str] = {}
        self._features: dict[Position, str] = {}
        self._taken: set[Position] = set()
        land = _in_rows(range(_SHORE if is_beach else ROWS))
        if is_beach:
            self._add_shore()
        elif rng.random() < 0.35:
            self._add_river()
        mix = {name: frequency * rng.random() ** 2 for name, frequency in _GROUNDS.items()}
        for _ in range(round(len(land) * rng.uniform(0.07, 0.26))):
            name, at = _one_of(rng, mix), rng.choice(land)
            for _ in range(rng.randint(1, 4)):
                self.ground.setdefault(at, name)
                at = rng.choice([beside for _, beside in neighbours(at) if beside in land])

    def _add_shore(self) -> None:
        rng, height = self._rng, self._rng.choice(["bluff", "cliff", "hill"])
        for at in rng.sample(_in_rows([_SHORE - 1]), rng.randint(0, 12)):
            self.ground[at] = height
        for at in rng.sample(_in_rows(range(_SHORE, _SHORE + 3)), rng.randint(5, 18)):
            self._features[at] = _one_of(rng, _BEACH_OBSTACLES) if at[0] < _SHORE + 2 else "hedgehog"

    def _add_river(self) -> None:
        """Across the board, or from top to bottom, with bridges that do not touch."""
        rng, is_across = self._rng, self._rng.random() < 0.5
        row = rng.randint(3, 5) if is_across else 0
        course = [(row, row % 2 if is_across else 2 * rng.randint(2, 10))]
        while course[-1][1] < COLUMNS - 2 if is_across else course[-1][0] < ROWS - 1:
            row, column = here = course[-1]
            onward = [
                at for _, at in neighbours(here) if (at[1] > column and 2 <= at[0] <= 6 if is_across else at[0] > row)
            ]
            course.append(rng.choice(onward))
        self.ground |= dict.fromkeys(course, "river")
        for at in rng.sample(course, rng.randint(2, 5)):
            if all(distance(at, bridge) > 1 for bridge in self._features):
                self._features[at] = "bridge"

    def is_passable(self, at: Position) -> bool:
        return self.ground.get(at) not in ("river", "impassable_hill") or self._features.get(at) == "bridge"

    def placed(self, army: list[str], rows: range, is_dug_in: bool, to_guard: Collection[Position]) -> Data:
        """An army stands in a few groups, or is spread out. One that is dug in favours cover, and has defences."""
        rng, units = self._rng, {}
        centres, tightness = rng.sample(_in_rows(rows), rng.randint(2, 4)), rng.choice([1, 2, 4])
        pull = {at: tightness ** -min(distance(at, centre) for centre in centres) for at in _in_rows(rows)}
        pull |= {at: 1.0 for at in to_guard if at in pull}
        sandbags, bunkers = (rng.uniform(0, 0.7), rng.choice([0, 0.2 + 0.2 * self._is_beach])) if is_dug_in else (0, 0)
        for number, kind in enumerate(army, 1):
            free = [at for at in _in_rows(rows) if self.is_passable(at) and at not in self._taken]
            likes_cover = is_dug_in and kind in _INFANTRY
            at = _one_of(rng, {at: pull[at] * (1 + 4 * (likes_cover and at in self.ground)) for at in free})
            self._taken.add(at)
            units[f"{kind}_{number}"] = {"type": kind, "position": list(at)}
            if "armor" not in kind and rng.random() < sandbags + bunkers:
                self._features.setdefault(at, rng.choices(["sandbags", "bunker"], [sandbags, bunkers])[0])
                ahead = rng.choice([beside for _, beside in neighbours(at) if beside[0] > at[0]])
                if rng.random() < 0.3 and ahead not in self.ground and ahead not in self._taken:
                    self._features.setdefault(ahead, "wire")
        return {"units": units}

    def hexes(self) -> Data:
        hexes = defaultdict(list)
        for at, name in (*self.ground.items(), *self._features.items()):
            hexes[name].append(list(at))
        return dict(hexes)


def _objectives(rng: random.Random, board: _Board, attacker: str, defender: str, is_meeting: bool) -> Data:
    objectives = {}
    for number in range(1, rng.choice([0, 0, 1, 1, 2, 2, 3, 5]) + 1):
        kind = _one_of(rng, _OBJECTIVES)
        side = "both" if is_meeting else attacker
        rows = range(3, 6) if is_meeting else range(rng.choice([1, 2, 3, 5]))
        if kind in ("exit", "sudden_death"):
            side, rows = attacker, range(1 if kind == "exit" else 3)
        elif kind == "denial":
            side, rows = defender, range(4)
        elif rng.random() < 0.1:
            side, rows = defender, range(4, ROWS)
        open_hexes = [at for at in _in_rows(rows) if board.is_passable(at)]
        first = _one_of(rng, {at: 1 + 8 * (at in board.ground) for at in open_hexes})
        size = 1 if kind in ("temporary", "permanent", "last_to_occupy") else rng.randint(3, 4)
        hexes = sorted(open_hexes, key=lambda at: distance(at, first))[:size]
        hold = {"hold": size - 1} if kind == "sudden_death" else {}
        objectives[f"objective_{number}"] = {"side": side, "kind": kind, "hexes": [list(at) for at in hexes], **hold}
    return objectives
