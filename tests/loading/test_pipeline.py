"""Whatever two values of a scenario are set, loading, checking and fielding it succeed or raise `InputError`.

ANY_VALUES_ROUNDS=5000 makes it a long search.
"""

import os
import random
import typing
import warnings

import pytest

import sim
from sim import games
from sim.errors import dotted
from sim.loading.files import built_in
from sim.loading.key_paths import children, is_collection, is_model, type_at, value_at
from sim.loading.settings import settings
from tests.support import refusal

ROUNDS = int(os.environ.get("ANY_VALUES_ROUNDS", "200"))
NUMBERS = [0, 1, 2, 3, 7, 20, 40, 64, 200, 1000, -1, 0.0, 0.1, 0.5, 1e-300, 2.5, 1e9, 10**30, float("nan")]
OTHERS = [True, False, None, "", " ", "x", "1/0", "d6", "1000d6", [], {}, [0], [0, 0], [1, 1], ["x"], [{}], {"x": 1}]


class Chooser:
    """Paths and values for one scenario. Most values are of the right type, since those get past the first checks."""

    def __init__(self, label, dice):
        self.label, self.dice, self.scenario = label, dice, sim.load(label)
        spec = self.scenario.spec
        self.model, self.data = type(spec), spec.model_dump(mode="json", by_alias=True)
        every = {setting.path[:depth] for setting in settings(spec) for depth in range(1, len(setting.path) + 1)}
        fielded = {unit.type for unit in spec.fielded()}
        self.paths = sorted(path for path in every if path[0] != "units" or set(path[1:2]) <= fielded)
        self.names = sorted({key for path in every for key in path[1:2]} | {unit.id for unit in spec.fielded()})
        self.by_key, self.values = {}, {}
        for path in self.paths:
            self.by_key.setdefault(self.kind(path), []).append(path)
        for path in sorted(every):
            self.values.setdefault(self.kind(path), []).append(value_at(self.data, path))

    def kind(self, path):
        """A key of the models counts once, however many units have it."""
        return tuple("" if is_collection(type_at(self.model, path[:at])) else key for at, key in enumerate(path))

    def path(self, near=None):
        if near and self.dice.random() < 0.5:
            return self.dice.choice([path for path in self.paths if path[: len(near) - 1] == near[:-1]] or self.paths)
        path = self.dice.choice(self.dice.choice(list(self.by_key.values())))
        is_open = is_collection(type_at(self.model, path)) and self.dice.random() < 0.5
        return (*path, self.dice.choice(self.names)) if is_open else path

    def value(self, path):
        kind, now, choose = type_at(self.model, path), value_at(self.data, path), self.dice.choice
        if (luck := self.dice.random()) < 0.08:
            return choose(NUMBERS + OTHERS + self.names)
        if luck < 0.3:
            return choose(self.values.get(self.kind(path), OTHERS))
        if typing.get_origin(kind) is typing.Literal:
            return choose(typing.get_args(kind))
        if kind is bool:
            return not now
        if kind is str:
            return choose(self.names)
        if is_model(kind):
            fields = kind.model_fields
            keys = [key for key, field in fields.items() if field.is_required() or self.dice.random() < 2 / len(fields)]
            return {key: children(now).get(key) or self.value((*path, key)) for key in keys}
        if isinstance(now, list) or path[-1].endswith("position"):
            return [choose([*(now or ()), *NUMBERS[:8]]) for _ in range(choose([len(now or "xy"), 0, 1, 2]))]
        return choose(self.limits(path) or NUMBERS) if luck < 0.7 else choose(NUMBERS + OTHERS[:9])

    def limits(self, path):
        field = getattr(type_at(self.model, path[:-1]), "model_fields", {}).get(path[-1])
        return [
            getattr(rule, end)
            for rule in (field.metadata if field else ())
            for end in ("ge", "le")
            if hasattr(rule, end)
        ]


@pytest.mark.parametrize("game", games.names())
def test_no_two_values_give_a_traceback(game):
    dice, failures, accepted = random.Random(f"{game} {ROUNDS}"), {}, 0
    choosers = [Chooser(f"{game}/{name}", dice) for name in built_in(games.find(game))]
    for _ in range(ROUNDS):
        chooser = dice.choice(choosers)
        first = chooser.path()
        chosen = {dotted(path): chooser.value(path) for path in (first, chooser.path(first))}
        try:
            with warnings.catch_warnings(action="ignore", category=sim.InputWarning):
                loaded = sim.load(chooser.scenario, set=chosen)
                sim.check(loaded).to_dict()
            loaded.game_definition.prepare(loaded.spec)
            accepted += 1
        except sim.InputError as error:
            if "none to choose from" in str(error):
                failures.setdefault(str(error).split(": ")[-1][:20], (chooser.label, chosen, str(error)))
        except Exception as error:
            failures.setdefault(repr(error)[:40], (chooser.label, chosen))
    assert not failures, "\n".join(f"{key}: {case}" for key, case in failures.items())
    assert ROUNDS / 10 < accepted < ROUNDS * 0.9


@pytest.mark.parametrize(
    ("scenario", "chosen"),
    [
        ("napoleon", {"units.guard.arm": "cavalry"}),
        ("custom/hit-wound-save", {"rules.attack.wound.save": True, "units.walker.weapons.shell.attacks": 1000}),
    ],
)
def test_later_checks_do_not_run_on_values_found_bad(scenario, chosen):
    with pytest.raises(sim.InputError):
        sim.check(scenario, set=chosen)


@pytest.mark.parametrize("table", ["units", "terrain"])
def test_a_table_of_the_wrong_type_is_one_error(table):
    assert refusal(sim.load, "napoleon", set={table: 5}) == f"napoleon: set {table}: found 5, but it must be a table"
