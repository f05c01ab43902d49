"""What alike scenarios share is what each would have got alone."""

import pytest

import sim
from sim.engine.state import SEARCH
from sim.games.custom.scenario import build_state, validation
from sim.games.custom.scenario.alike import shared_if_alike
from sim.loading.pipeline import spec_of
from tests.support import BOARDING, FIREFIGHT, HIT_ON_4, custom, unit

pytestmark = pytest.mark.filterwarnings("ignore::sim.InputWarning")


def variants(scenario, paths, values):
    """As a sweep makes them, but not yet reviewed."""
    memo, changes = {}, [[(path, value)] for path in paths for value in values]
    return [spec_of(scenario.game_definition, scenario.data, each, memo) for each in [[], *changes]]


def own_numbers(spec):
    for name, each in spec.units.items():
        weapons = {("units", name, "weapons", title): weapon for title, weapon in each.weapons.items()}
        for path, item in ({("units", name): each} | weapons).items():
            yield from ((*path, key) for key, value in item.model_extra.items() if type(value) in (int, float))


def with_every_use():
    """Numbers that the steps read, and that morale, a warning, a keyword or the starting state reads too."""
    needed = "attacker.skill + 1 / (target.size - 9) + attacker.nerve + attacker.rank + weapon.heat + target.fly"
    step = HIT_ON_4 | {"at_least": f"min(anti.roll, 9) + {needed} + target.damage_taken - 16"}
    values = {"skill": 4, "size": 1, "nerve": 3, "rank": 1, "fly": 1, "damage_taken": 1}
    units = {name: unit(3, {"heat": 1, "anti_fly": 9}, wounds=4, **values) for name in ("first", "spare", "last")}
    warning = {"name": "high", "when": "attacker.rank > 2 or weapon.heat > 2", "message": "is high"}
    return custom(units, attack=[step], morale={"die": 6, "at_most": "unit.nerve"}, unit_warnings=[warning])


@pytest.mark.parametrize("name", [FIREFIGHT, BOARDING, None])
def test_a_cell_gets_the_review_and_the_match_that_it_would_alone(name):
    scenario, reviews = sim.load(name) if name else with_every_use(), set()
    for spec in variants(scenario, list(own_numbers(scenario.spec)), [0, 2, 9]):
        found = validation.review(spec)
        assert found == validation._Review(spec).with_rolls(spec)
        reviews.add(tuple(found))
        if all(problem.warning for problem in found):
            shared, alone = build_state.prepare(spec), build_state._Template(spec).match(spec)
            assert shared.start_bytes.tobytes() == alone.start_bytes.tobytes()
            assert shared.words.tobytes() == alone.words.tobytes()
    assert name or len(reviews) > 8


def test_advice_to_a_side_that_holds_changes_no_later_match():
    """The adviser prepares the scenario in which that side searches, and then gives it another player."""
    scenario = sim.load("custom", set={"rules.distance": 30, "sides.crown.tactics.stance": "hold"})
    game, spec = scenario.game_definition, scenario.spec
    sides = spec.sides | {"crown": spec.sides["crown"].model_copy(update={"player": "search"})}
    game._adviser(spec)
    assert game.prepare(spec.model_copy(update={"sides": sides})).start[0].core.players[0] == SEARCH


def test_only_dice_numbers_are_ignored():
    calls = []
    function, scenario = shared_if_alike(calls.append), sim.load(FIREFIGHT)
    paths = [("units", "dragoons", "skill"), ("units", "dragoons", "weapons", "carbine", "power")]
    for spec in variants(scenario, paths, [1, 2.5, 7]):
        function(spec)
    assert len(calls) == 1
    others = [("units", "dragoons", "models"), ("units", "dragoons", "colour"), ("sides", "red", "rerolls")]
    for spec in variants(scenario, [*others, ("rules", "turns")], [1, 2]):
        function(spec)
    assert len(calls) == 1 + 9


def test_a_sweep_is_refused_for_a_number_that_only_one_cell_has():
    vary = {"units.dragoons.skill": [5, 4, 3], "units.musketeers.armour": [1, 2]}
    rule = {"rules.attack.hit.at_most": "attacker.skill + 1 / (attacker.skill + target.armour - 4)"}
    with pytest.raises(sim.InputError, match=r"with units.dragoons.skill = 3, units.musketeers.armour = 1\)"):
        sim.sweep(FIREFIGHT, vary, set=rule, trials=1)
