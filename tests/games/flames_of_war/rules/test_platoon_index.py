"""The index finds the platoons that measuring to each one would."""

import random

from sim.games.flames_of_war.enums import Status
from sim.games.flames_of_war.rules.casualties import remove_platoon
from sim.games.flames_of_war.rules.platoon_index import enemies_near, nearest_enemy, size_of
from sim.games.flames_of_war.rules.platoons import place_platoon
from sim.tabletop.aabb import box_gap
from tests.games.flames_of_war.position import Position, unit


def test_as_platoons_move_and_leave():
    rng, names = random.Random(0), [f"d{number}" for number in range(19)]
    enemies = {name: unit("2 post", 3 + 3.5 * number, 30 + number % 3 * 4) for number, name in enumerate(names)}
    position = Position({"a": unit("3 walker", 36, 10)}, enemies)
    battle, ours, left = position.battle, position["a"], [position[name] for name in names]
    while left:
        for platoon in (ours, rng.choice(left)):
            place_platoon(battle, platoon, rng.uniform(-30, 30), rng.uniform(-20, 20))
        gaps = [box_gap(ours.box, platoon.box) for platoon in left]
        near = [platoon.place for platoon, gap in zip(left, gaps, strict=True) if gap <= 20]
        assert enemies_near(battle, ours, 20.0) == sum(1 << place for place in near)
        assert size_of(enemies_near(battle, ours, 20.0)) == len(near)
        assert nearest_enemy(battle, ours) == (left[gaps.index(min(gaps))].number, min(gaps))
        remove_platoon(battle, left.pop(rng.randrange(len(left))), Status.WIPED_OUT)
    assert nearest_enemy(battle, ours)[0] == -1
