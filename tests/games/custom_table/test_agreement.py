"""Two units that cannot move, on an empty table, fight the battle that `custom` solves exactly."""

import numpy as np
import pytest

from sim.engine.tallies import CASUALTIES, SURVIVORS
from sim.games.custom_table import GAME
from sim.loading import pipeline
from tests.games.custom_table.position import at, scenario
from tests.support import HIT_ON_4, assert_rate, custom

TRIALS = 100_000
BY_RANGE = {"name": "hit", "die": 6, "at_least": "4 + (range > 9) + moved - (attacker.models_left > 4)"}
SAVE = {"name": "save", "die": 6, "at_least": 5, "save": True}
MORALE = {"die": "2d6", "at_most": "8 - lost + unit.models_left // 3", "below": 0.7}
LINE = {"models": 9, "weapons": {"musket": {"range": 20}}}
OGRES = {"models": 3, "wounds": 3, "weapons": {"cannon": {"range": 12, "attacks": 2, "damage": "d3"}}}

CASES = {
    "to the death": (LINE, LINE | {"models": 10}, 10, {"attack": [HIT_ON_4], "turns": 12}, {}),
    "morale": (LINE, OGRES, 9, {"attack": [BY_RANGE, SAVE], "morale": MORALE, "spill": False}, {}),
    "losses": (LINE, OGRES, 9.5, {"attack": [BY_RANGE, SAVE], "at_limit": "losses", "turns": 3, "morale": MORALE}, {}),
    "re-rolls": (LINE, LINE, 20, {"attack": [HIT_ON_4]}, {"initiative": -2, "rerolls": 2}),
    "out of range": (LINE, OGRES, 12.5, {"attack": [BY_RANGE, SAVE], "start_turn": 4}, {}),
}


@pytest.mark.parametrize("case", CASES)
def test_the_outcomes_and_the_losses_of_every_round_agree(case):
    red, blue, distance, rules, side = CASES[case]
    rules = {"turns": 6, "at_limit": "draw"} | rules
    units = {"a": red | {"points": 100}, "z": blue | {"points": 100}}
    line = custom(units, side, strikes="initiative", distance=distance, **rules)
    exact = line.game_definition.solve(line.spec)

    placed = {"a": at(24, 10, move=0, **red)}, {"z": at(24, 12 + distance, move=0, **blue)}
    data = scenario(*placed, {"sides": {"red": side}}, activation="sides", first="roll", next_round="roll", **rules)
    sampled = GAME.prepare(pipeline.check(GAME, data)[0]).play(0, 0, TRIALS)

    for part in (lambda each: each.results, *(lambda each, s=s: each.levels(s) for s in (CASUALTIES, SURVIVORS))):
        assert part(sampled).shape == part(exact).shape
        for count, chance in zip(part(sampled).ravel(), part(exact).round(12).ravel(), strict=True):
            assert_rate(count, TRIALS, np.clip(chance, 0, 1))
