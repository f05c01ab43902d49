"""`sim price --formula`: its keys, its variants, its fit, and the whole study against Lanchester's law."""

import json
import math
from collections import Counter
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

import sim
from sim import games
from sim.cli import execute
from sim.studies.price.formula import fitting, report, steps, study, text
from tests.studies.price.formula.support import ASHFALL, config_of, planted, variants_of
from tests.support import FIREFIGHT, MISPRICED, custom, refusal, unit

STEPS = [
    {"name": "hit", "die": 20, "at_most": "attacker.skill"},
    {"name": "armour", "die": 10, "at_most": "target.armour", "save": True},
]


def lines_of_battle():
    stats = {"a": (10, 5, 4), "b": (12, 4, 4), "c": (9, 5, 5), "d": (10, 6, 3)}
    units = {name: unit(n, {}, skill=skill, armour=save, move=5) for name, (n, skill, save) in stats.items()}
    at_random = {"tactics": {"target": "random"}}
    return custom(units, at_random, at_random, attack=STEPS, turns=100)


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("formula")
    return sim.price(lines_of_battle(), formula="models,skill,armour,move", trials=8000, jobs=1, out=folder), folder


def test_steps_follow_lanchesters_square_law(stored):
    """Worth goes as numbers times the square root of quality, which is the chance to hit over that to fail a save."""
    found, units = stored[0].to_dict(), lines_of_battle().spec.units.values()

    def law(models=0, skill=0, armour=0, move=0):
        return np.array([(u.models + models) * math.sqrt((u.skill + skill) / (10 - u.armour - armour)) for u in units])

    assert [term["key"] for term in found["formula"]["terms"]] == ["models", "skill", "armour", "move"]
    for term in found["formula"]["terms"]:
        share = law(**{term["key"]: 1}).mean() / law().mean() - 1
        assert term["share"] == pytest.approx(share, abs=0.025), term["key"]
        assert term["low"] < term["effect"] < term["high"] < term["effect"] + 3
    assert [each["formula"] for each in found["units"]] == pytest.approx(100 * law() / law().mean(), rel=0.05)
    assert found["formula"]["median_error"] < 0.05


def test_it_is_stored_and_resumes(stored, tmp_path):
    result, folder = stored
    again = sim.price(lines_of_battle(), formula=["models", "Skill, armour", "move"], trials=8000, out=folder)
    assert again.to_dict() == result.to_dict() == sim.read(folder).to_dict()
    assert again._status_line.startswith("Played 0 battles")
    copy = sim.read(folder).save(tmp_path / "copy")
    assert {"formula.xlsx", "formula.csv", "terms.csv", "steps.csv", "terms.png"} <= {f.name for f in copy.iterdir()}
    assert "points = " in (copy / "report.html").read_text("utf-8")
    assert result.formula["error"].abs().median() == pytest.approx(result.to_dict()["formula"]["median_error"])


def test_a_dry_run_counts_the_variants_battles(stored):
    said = repr(sim.price(lines_of_battle(), formula="all", trials=8000, dry_run=True))
    played = stored[0]._status_line.split()[1]
    assert int(said.split("about ")[1].split()[0].replace(",", "")) == pytest.approx(int(played.replace(",", "")), 0.3)


def test_a_misspelt_key_is_refused_with_the_keys(capsys, tmp_path):
    assert execute(["price", str(FIREFIGHT), "--formula", "skill,armuor"]) == 2
    assert 'did you mean "armour"? The keys are models, wounds, move, skill, armour, ' in capsys.readouterr().err
    assert "found no key" in refusal(sim.price, FIREFIGHT, formula=[])
    assert "a list of stats" in refusal(sim.price, FIREFIGHT, formula=3)
    (file := tmp_path / "e.toml").write_text(
        f'format = 1\nstudy = "price"\nscenario = {json.dumps(str(FIREFIGHT))}\nformula = ["skil"]', "utf-8"
    )
    assert 'e.toml: formula: "skil" is no stat' in refusal(sim.study, file)


def test_keys_go_by_the_words_of_the_game():
    config = config_of(ASHFALL, "Tough, weapon.AP, Ignores Cover, shred")
    assert [key.name for key in config.named] == ["wounds", "ap", "ignores_cover", "shred"]
    assert {key.name for key in config.keys} - {key.name for key in config.named} == {
        "models",
        "attacks",
        "damage",
        "range",
    }
    assert "quality" in [key.name for key in config.left_out]
    assert "transport" in refusal(config_of, ASHFALL, "transport")  # no rule reads it
    assert [key.name for key in config_of("fire-and-sword", "caracole").named] == ["abilities.caracole"]


@pytest.mark.parametrize("game", games.names())
def test_every_game_has_variants_that_differ_in_a_few_keys(game):
    config, changed = config_of(game), Counter()
    for variant, profile in variants_of(config, 40):
        parent = config.profiles[variant.parent]

        def values(key, of):
            return sorted(map(key.value_in, key.holders(of)))

        keys = [key.name for key in config.keys if values(key, profile) != values(key, parent)]
        assert 1 <= len(keys) <= 3, variant
        changed.update(keys)
    assert len(changed) >= 0.7 * len(config.keys)


def planted_worth(profile):
    """Armour stops its tenths of the hits, and skill gives its tenths."""
    own = profile.values
    offence = sum(w.number * w.values["attacks"] * 1.1 ** w.values["power"] for w in profile.parts) * own["skill"] / 10
    return 10 + 12 * math.sqrt(offence * own["models"] * own["wounds"] / (1 - own["armour"] / 10))


@pytest.fixture(scope="module")
def mispriced():
    config = config_of(MISPRICED, "skill,armour,power")
    return config, variants_of(config, 64)


def test_the_intervals_hold_a_planted_effect(mispriced):
    config, variants = mispriced
    roster, (skill, *_), held = list(config.profiles.values()), config.named, 0
    better = [each.model_copy(update={"values": each.values | {"skill": each.values["skill"] + 1}}) for each in roster]
    true = np.mean(list(map(planted_worth, better))) - np.mean(list(map(planted_worth, roster)))
    for seed in range(20):
        found = fitting.fit("weapons", config.keys, planted(config, variants, planted_worth, seed))
        (term,) = steps.terms_of(skill, found, roster)
        held += term.low < true < term.high
        assert term.high - term.low < 0.3 * true
    assert held >= 17


def test_the_printed_formula_gives_the_prices(mispriced):
    config, variants = mispriced
    formula = fitting.fit("weapons", config.keys, planted(config, variants, planted_worth)).formula
    lines = (line.replace("\N{MULTIPLICATION SIGN}", "*").replace("^", "**") for line in text.lines(formula))
    rules = dict(line.replace("the sum of its ", "").split(" = ") for line in lines)
    for profile in config.profiles.values():
        known = profile.values | {"sqrt": math.sqrt}
        known["weapons"] = sum(eval(rules["a weapon"], part.values | {"number": part.number}) for part in profile.parts)
        known |= {name: eval(rules[name], known) for name in ("offence", "defence", "factors") if name in rules}
        assert eval(rules["points"], known) == pytest.approx(formula.costs([profile])[0])
        assert eval(rules["points"], known) == pytest.approx(planted_worth(profile), rel=0.04)


def test_a_held_out_price_owes_nothing_to_the_units_family(mispriced):
    config, variants = mispriced
    sample = planted(config, variants, planted_worth)
    doubled = replace(sample, worth=sample.worth * np.where(sample.families == 2, 2, 1))
    before, after = (study._held_out_costs(config, each) for each in (sample, doubled))
    assert (before == after).tolist() == [family == 2 for family in range(8)]


@pytest.fixture(scope="module")
def on_a_table():
    return config_of(ASHFALL.with_name("ashfall.toml"), "move,quality,impact,immobile,reliable,stealth,bane")


def test_the_rules_say_which_keyword_replaces_a_stat(on_a_table):
    assert {key.name: key.unless for key in on_a_table.keys if key.unless} == {
        "move": "immobile",
        "quality": "reliable",
    }
    assert [key.name for key in on_a_table.keys if key.stops_moving] == ["immobile"]
    assert not any(key.unless for key in config_of(ASHFALL, "quality,move").keys)


def test_keywords_that_replace_a_stat_or_strike_are_fitted_for_every_unit(on_a_table):
    """Reliable hits on 2+, Impact is so many more attacks, and an Immobile unit is as good as its reach."""

    def worth(profile):
        own, reach = profile.values, max((w.values["range"] or 0 for w in profile.parts), default=0)
        hits = (w.number * (5 if w.values["reliable"] else 7 - own["quality"]) / 6 for w in profile.parts)
        offence = sum(hits) + 0.3 * own["models"] * own["impact"]
        mobility = (reach + 12) / 60 if own["immobile"] else ((own["move"] + 6) / 12) ** 0.5
        return (20 + 20 * math.sqrt(offence * own["models"] * own["wounds"])) * mobility

    sample = planted(on_a_table, variants_of(on_a_table, 93), worth, noise=0.01)
    formula = fitting.fit("weapons", on_a_table.keys, sample).formula
    assert formula.costs(sample.profiles) == pytest.approx(list(map(worth, sample.profiles)), rel=0.04)
    printed = " ".join(text.lines(formula))
    assert all(words in printed for words in ("unless reliable)", "unless immobile)", "longest range", "\xd7 impact"))


@pytest.mark.parametrize(
    ("error", "families", "words"),
    [(0.2, 9, "rough guide"), (0.28, 9, "would be off by 25%. So do not price"), (1.5, 3, "Only 3 of the units")],
)
def test_a_poor_formula_says_so(error, families, words):
    assert words in report._warning(error, families, [SimpleNamespace(fair=fair) for fair in (80, 100, 200)])


def test_upgrades_are_held_out_with_their_unit():
    units = config_of(ASHFALL).reader.spec.units
    assert Counter(study._root(name, units) for name in units).most_common(1) == [("Troopers", 4)]


def test_a_number_that_counts_down_from_0_is_never_made_positive():
    """Rules that read abs(weapon.ap) would take 1 for -1."""
    units = {"a": unit(10, {"ap": 0}), "b": unit(10, {"ap": -1})}
    config = config_of(custom(units, attack=[{"name": "save", "die": 6, "at_least": "3 + abs(weapon.ap)"}]), "ap")
    variants = variants_of(config, 20)
    assert {profile.parts[0].values["ap"] for _, profile in variants} == {-2, -1, 0}
    found = fitting.fit("weapons", config.keys, planted(config, variants, lambda p: 100 - 20 * p.parts[0].values["ap"]))
    (term,) = steps.terms_of(config.named[0], found, list(config.profiles.values()))
    assert (term.step, term.effect) == ("-1", pytest.approx(20, abs=3))
