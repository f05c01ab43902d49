"""Reports say whose losses a counter holds."""

from collections import Counter

import sim
from sim.games.memoir44 import GAME


def test_every_label_is_for_a_counter_of_the_game():
    schema = GAME.prepare(sim.load("memoir44").spec).schema
    assert GAME.counter_labels.keys() <= {*schema.counters, *schema.ground.counters}


def test_the_units_destroyed_are_the_enemys_as_the_label_says():
    lost = Counter(
        event["side"] for event in sim.replay("memoir44").to_dict()["events"] if event["kind"] == "destroyed"
    )
    counters = sim.run("memoir44", trials=1, jobs=1).to_dict()["counters_by_side"]
    assert lost["allies"] != lost["axis"]
    assert [counters[side]["units_destroyed"] for side in ("allies", "axis")] == [lost["axis"], lost["allies"]]
    assert GAME.counter_labels["units_destroyed"].startswith("Enemy")
