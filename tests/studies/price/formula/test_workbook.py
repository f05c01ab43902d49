"""The workbook, recalculated by LibreOffice, against the formula in Python."""

import io
import shutil
import subprocess
from random import Random

import openpyxl
import pytest

from sim.studies.price.formula import forms, workbook
from sim.studies.price.formula.findings import FormulaUnit
from sim.studies.price.formula.model import Factor, Formula, Units
from sim.studies.price.formula.profiles import Part, Profile
from tests.studies.price.formula.support import ASHFALL, config_of, variants_of
from tests.support import MISPRICED

ROSTERS = {
    "ashfall": ASHFALL.with_name("ashfall.toml"),
    "mispriced": MISPRICED,
    "teams": "flames-of-war",
    "words": "fire-and-sword",
}
EXCELS_LONGEST_FORMULA = 8192
HOSTILE = '=1+1"'
NEW_ROW = {
    "Unit": "New",
    "models": 4,
    "quality": "3+",
    "defense": 4,
    "stealth": "Yes",
    "immobile": "y",
    "furious": "N ",
} | {
    "Weapon 1": "Gun",
    "range 1": 30,
    "ap 1": 2,
    "Weapon 2": "Claw",
    "Number 2": 1,
    "attacks 2": 3,
}
CHANGES = [{}, {"models": 99}, {"ap 1": "lots"}, {"range 1": '30"', "ap 2": "-", "range 2": "-"}, {"range 1": '4"'}]


def formula_for(config):
    """With every key in a form drawn at random, so that all forms occur."""
    rng, units = Random(0), Units(config.reader.parts_key, config.keys, list(config.profiles.values()))
    chosen = forms.fixed_forms(units)
    for key in config.keys:
        first = forms.first_choice(key)
        chosen += forms.forms_of(key, rng.choice([first, *forms.neighbours(key, first, units)]), units)
    factors = [Factor(**dict(form), value=rng.uniform(0.8, 1.2)) for form in chosen]
    weights = {name: rng.uniform(1, 5) for name in units.weights}
    return Formula(parts=units.parts_name, keys=config.keys, weights=weights, factors=factors)


def rows_of(tab):
    headings, *rows = tab.values
    return [dict(zip(headings, row, strict=True)) for row in rows]


@pytest.fixture(scope="module")
def books(tmp_path_factory):
    """By roster: the formula, the profiles of its units and of some variants, and the recalculated rows."""
    if not shutil.which("soffice"):
        pytest.skip("LibreOffice is not on the PATH")
    folder, made = tmp_path_factory.mktemp("books"), {}
    for name, scenario in ROSTERS.items():
        config = config_of(scenario)
        profiles = config.profiles | {HOSTILE + v.name: profile for v, profile in variants_of(config, 10)}
        units = [FormulaUnit(name=n, formula=0, held_out=None, error=None, profile=p) for n, p in profiles.items()]
        made[name] = formula_for(config), profiles
        book = openpyxl.load_workbook(io.BytesIO(workbook.as_file(made[name][0], units, dict.fromkeys(profiles))))
        if name == "ashfall":
            for row, typed in enumerate((NEW_ROW | changes for changes in CHANGES), len(units) + 2):
                for heading in book["Units"][1]:
                    if heading.value in typed:
                        book["Units"].cell(row, heading.column, typed[heading.value])
        assert max(len(str(cell.value)) for cell in book["Units"][2]) <= EXCELS_LONGEST_FORMULA
        book.save(folder / f"{name}.xlsx")
    own_settings = f"-env:UserInstallation={(folder / 'settings').as_uri()}"
    command = ["soffice", own_settings, "--headless", "--convert-to", "xlsx", "--outdir", folder / "done"]
    subprocess.run([*command, *folder.glob("*.xlsx")], check=True, capture_output=True, timeout=600)
    done = {name: openpyxl.load_workbook(folder / "done" / f"{name}.xlsx", data_only=True) for name in made}
    return {name: (*made[name], rows_of(done[name]["Units"])) for name in made}


@pytest.mark.parametrize("name", ROSTERS)
def test_it_gives_the_same_costs_and_names_stay_text(books, name):
    formula, profiles, rows = books[name]
    assert [row["Unit"] for row in rows[: len(profiles)]] == list(profiles)
    assert [row["Cost"] for row in rows[: len(profiles)]] == pytest.approx(formula.costs(list(profiles.values())))
    assert not any(row["Check"] for row in rows[: len(profiles)])
    assert not rows[-1]["Cost"]


def test_a_new_row_gets_its_cost(books):
    formula, profiles, rows = books["ashfall"]
    new, too_large, misspelt, as_printed, too_short = rows[len(profiles) :][: len(CHANGES)]
    usual = {"attacks": 1, "damage": 1, "blast": 1}
    gun = Part(name="Gun", number=4, values=usual | {"range": 30, "ap": 2})
    claw = Part(name="Claw", number=1, values=usual | {"attacks": 3}, is_melee=True)
    own = {"models": 4, "wounds": 1, "move": 6, "quality": 3, "defense": 4, "stealth": True, "immobile": True}
    assert new["Cost"] == pytest.approx(formula.costs([Profile(values=own, parts=[gun, claw])])[0])
    assert (new["Check"] or "", too_large["Check"]) == ("", "beyond the values tried")
    assert (misspelt["Cost"], misspelt["Check"]) == ("#VALUE!", "a number cannot be read")
    assert (as_printed["Cost"], as_printed["Check"] or "") == (pytest.approx(new["Cost"]), "")
    assert too_short["Check"] == too_large["Check"]
