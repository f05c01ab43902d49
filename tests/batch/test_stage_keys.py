"""A stage's key is the one that stored results have, however it is worked out."""

import hashlib
import json

import pytest

from sim.batch.stage_keys import StageKey


@pytest.mark.parametrize("count", [1, 2000, 4001])
@pytest.mark.parametrize("steps", [0, 2, 9])
@pytest.mark.parametrize("starts", [[], [b"one", b"other"]])
def test_a_key_is_the_hash_of_the_whole_json(count, steps, starts):
    facts = [7, "outcomes", False, {"name": "Église]]"}]
    cells = [[[(("sides", "red", "army"), {"line": number})]] for number in range(count)]
    whole = json.dumps([*facts, cells, *(hashlib.sha256(start).hexdigest() for start in starts)])
    key = StageKey(facts, cells, starts)
    for _ in range(steps):
        key.step()
    assert key.finished() == key.finished() == hashlib.sha256(whole.encode()).hexdigest()[:20]
