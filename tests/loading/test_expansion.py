from sim.loading import expansion
from sim.loading.expansion import expand
from sim.loading.key_paths import Replacement, merged


def test_the_nearest_base_that_has_a_value_gives_it():
    units = {"c": {"base": "b", "w": {"y": 3}}, "b": {"base": "a", "v": 2}, "a": {"v": 1, "w": {"x": 1, "y": 1}}}
    assert expand({"units": units})[0]["units"]["c"] == {"base": "b", "v": 2, "w": {"x": 1, "y": 3}}


def test_a_table_that_a_base_replaced_stays_replaced_in_its_variants():
    units = {"a": {"w": {"x": 1}}, "b": {"base": "a", "w": Replacement(y=2)}, "c": {"base": "b", "w": {"z": 3}}}
    assert expand({"units": units})[0]["units"]["c"]["w"] == {"y": 2, "z": 3}


def test_a_deep_chain_takes_one_merge_a_unit(monkeypatch):
    merges = []
    monkeypatch.setattr(expansion, "merged", lambda *tables: merges.append(1) or merged(*tables))
    chain = {f"u{n}": {"base": f"u{n - 1}"} for n in range(2000, 0, -1)} | {"u0": {"models": 7}}
    for units in (chain, dict(reversed(chain.items()))):
        merges.clear()
        assert [unit["models"] for unit in expand({"units": units})[0]["units"].values()] == [7] * 2001
        assert len(merges) == 2000


def test_loops_and_unknown_bases_are_named():
    bases = {"a": "b", "b": "c", "c": "b", "d": "e", "e": "ee"}
    _, problems = expand({"units": {name: {"base": base} for name, base in bases.items()}})
    assert list(map(str, problems)) == [
        "units.a.base: these units are based on each other: a -> b -> c -> b",
        "units.b.base: these units are based on each other: b -> c -> b",
        "units.c.base: these units are based on each other: c -> b -> c",
        'units.e.base: there is no unit called "ee"; did you mean "e"?',
    ]
