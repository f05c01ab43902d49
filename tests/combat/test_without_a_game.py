"""The package works from its own models, so that any game can build on it."""

import subprocess
import sys

import pytest

from sim.combat.combatant import Combatant
from sim.combat.directory import Directory
from sim.combat.matchups import matchup_of
from sim.combat.odds import attack_odds
from sim.combat.procedure import procedure_of
from sim.combat.range_bands import ticks
from sim.combat.schema import Spec
from sim.combat.tables import OUT_OF_RANGE, band_at, matchup_at, row_at, table_at
from sim.combat.volley_grid import volley_grid
from sim.dice import exact
from sim.dice.sampling import mean
from sim.engine.game import Attack
from sim.engine.scenario import Fielded
from sim.jit import new

SPEC = Spec.model_validate(
    {
        "format": 1,
        "game": "any",
        "rules": {"attack": [{"name": "hit", "die": 6, "at_least": "4 + (range > 6)"}]},
        "units": {"a": {"models": 6, "weapons": {"gun": {"range": 12}}}},
        "sides": {"red": {}, "blue": {}},
    }
)


@pytest.mark.parametrize(("distance", "hits"), [(6, 3), (12, 2), (13, 0)])
def test_the_odds_and_the_sampling_tables(distance, hits):
    unit = Fielded.from_roster("a")
    odds = attack_odds(SPEC, Attack((unit,), unit, None, frozenset()), distance, frozenset())
    assert exact.mean(odds.damage) == pytest.approx(hits)

    grid = volley_grid(matchup_of(SPEC, procedure_of(SPEC.rules), "a", "a", frozenset()), 0, ticks(20), False)
    directory = Directory(1)
    directory.add({directory.number("a")}, {0}, lambda *_: grid)
    words, record = directory.shelf.words(), new(Combatant)[0]
    record.full_models = record.models_left = 6
    matchup = matchup_at(words, 1, record, record)
    band = band_at(words, matchup, ticks(distance))
    assert (band == OUT_OF_RANGE) == (hits == 0)
    if hits:
        table = table_at(words, matchup, row_at(words, matchup, band, record, 0), record)
        assert mean(words, table) == pytest.approx(hits)


def test_checks_and_odds_import_no_numba():
    code = "import sys, sim; sim.odds('custom', 'gun', 'pikemen'); sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], timeout=300).returncode == 0
