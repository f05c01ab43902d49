"""The scenarios that training draws."""

import typing
from collections import Counter

from sim.games.memoir44 import GAME
from sim.games.memoir44.scenario.schema import Objective, defaults
from sim.training.value_fit import drawn_specs
from tests.games.memoir44.rules.test_invariants import refereed


def test_they_are_playable_and_hold_every_unit_and_kind_of_objective():
    specs = list(drawn_specs(GAME, {}, 0, "test", 100))
    assert len(specs) >= 95
    assert {unit.type for spec in specs for unit in spec.fielded()} > {*defaults()["units"], "engineers"}
    kinds = {objective.kind for spec in specs for objective in spec.objectives.values()}
    assert kinds == set(typing.get_args(Objective.model_fields["kind"].annotation))
    assert {(spec.board.face, spec.board.top) for spec in specs} == {
        (face, top) for face in ("country", "beach") for top in ("allies", "axis")
    }


def test_they_are_played_by_the_rules():
    placed = [spec for spec in drawn_specs(GAME, {}, 0, "test", 8) if not any(s.army for s in spec.sides.values())]
    assert all(refereed(spec, 2, [("heuristic", "heuristic")]) for spec in placed)
    assert placed


def test_they_hold_large_armies_batteries_and_masses_of_armor():
    sides = [(spec, side) for spec in drawn_specs(GAME, {}, 0, "test", 100) for side in spec.sides.values()]
    armies = [Counter(spec.units[unit.type].arm for unit in side.units.values()) for spec, side in sides]
    assert sum(army.total() >= 13 for army in armies) > 20
    assert any(army["artillery"] == 3 for army in armies)
    assert any(army["armor"] >= 7 for army in armies)
