"""Generated procedures whose dice interact, against Icepool."""

import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sim
from tests.combat import icepool_pools, icepool_reference
from tests.support import custom, unit

AMOUNTS = [
    "{a}",
    "{a} + {bonus}",
    "min({a}, 2) * {bonus}",
    "{a} - {b}",
    "{a} > 0",
    "min({a} + {b}, 3)",
    "d2 if {a} else 0",
    "min({a}, 1) * roll('d3') - 1",
    "{bonus} and {a}",
]


@st.composite
def a_procedure(draw):
    pool = draw(st.sampled_from(["attack", "weapon", "unit"]))
    bonus, counts = "weapons.bonus" if pool == "unit" else "weapon.bonus", ["1"]

    def written(*forms):
        latest_first = st.sampled_from(counts[::-1])
        return draw(st.sampled_from(forms)).format(a=draw(latest_first), b=draw(latest_first), bonus=f"min({bonus}, 2)")

    def sometimes(table, key, *forms):
        if draw(st.booleans()):
            table[key] = written(*forms)

    steps = []
    for name in ("one", "two", "three")[: draw(st.integers(1, 3))]:
        step = {"name": name}
        steps.append(step)
        sometimes(step, "when", "{a} != 1", "{bonus} > 0")
        kind = draw(st.sampled_from(["test", "critical", "save", "scores", "no die"]))
        if kind == "no die":
            step["score"] = {}
            for score in ("x", "y"):
                step["score"][score] = written(*AMOUNTS)
                counts.append(f"{name}.{score}")
            continue
        step["die"] = draw(st.sampled_from([4, "2d2", [0, 2, 2, 3]]))
        sometimes(step, "dice", *AMOUNTS)
        sometimes(step, "reroll", "face == 2", "face > 2 + {a}", "{bonus} and face < 3")
        if kind != "scores":
            step[draw(st.sampled_from(["at_least", "at_most"]))] = written("3", "2 + {a}", "3 - {bonus}")
            step |= draw(st.sampled_from([{}, {"reroll_failed": True}, {"always_fail": 2}, {"reroll_face": 2}]))
            step |= {"save": True} if kind == "save" else {"critical": 3} if kind == "critical" else {}
        if kind == "scores" or draw(st.booleans()):
            step["score"] = {"x": written("face == 2", "face > {a}", "min(face - 2, 1)")}
        counts += [f"{name}.{key}" for key in ("dice", "failed", "critical", "passed", *step.get("score", ()))]

    lines = []
    for _ in range(draw(st.integers(0, 3))):
        lines.append(draw(st.sampled_from([{}, {"spill": True}, {"spill": False}])).copy())
        sometimes(lines[-1], "times", *AMOUNTS)
        sometimes(lines[-1], "each", "1", "2", "d3", "{bonus}")

    rolls = [step for step in steps if "die" in step]
    takes_dice = [*("dice" not in step for step in rolls), not lines or any("times" not in line for line in lines)]
    for index, step in enumerate(rolls):
        if "critical" in step and takes_dice[index + 1]:
            step["critical_extra"] = draw(st.integers(0, 1))
            step["critical_skips"] = draw(st.integers(0, 1)) * takes_dice[min(index + 2, len(rolls))]
    if draw(st.booleans()):
        steps.append({"name": "ward", "die": 3, "at_least": 3, "save": True, "per_damage": True, "reroll": "face == 3"})
    return {"pool": pool, "spill": draw(st.booleans()), "attack": steps, "damage": lines}


a_weapon = st.fixed_dictionaries({"attacks": st.sampled_from([1, "d2"]), "bonus": st.integers(0, 2)})


@settings(max_examples=100)
@given(
    a_procedure(),
    st.lists(a_weapon, min_size=1, max_size=2),
    st.sampled_from([2, 1, "d2"]),
    st.integers(1, 3),
    st.integers(1, 3),
    st.integers(0, 2),
)
def test_generated_procedures(rules, weapons, damage, targets, wounds, hurt):
    weapons, models, hurt = [weapon | {"damage": damage} for weapon in weapons], 3 - len(weapons), hurt % wounds
    attacker = unit(models, weapons={f"w{index}": weapon for index, weapon in enumerate(weapons)})
    scenario = custom({"a": attacker, "b": unit(targets, wounds=wounds, damage_taken=hurt)}, **rules)
    found = sim.odds(scenario, "a", "b").to_dict()

    start = icepool_reference.fresh(hurt)
    total, lost = icepool_pools.after_weapons(start, rules, [(weapon, models) for weapon in weapons], wounds).marginals
    lost = lost.clip(0, targets * wounds)
    for key, expected in (("damage", total), ("losses", lost // wounds), ("wounds_removed", lost - hurt)):
        pairs = np.array(list(itertools.zip_longest(found[key], icepool_reference.as_list(expected), fillvalue=0.0)))
        assert pairs[:, 0] == pytest.approx(pairs[:, 1], abs=1e-9)
