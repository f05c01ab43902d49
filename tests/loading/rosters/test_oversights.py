"""What designers leave blank or put in the wrong place, under a rule set."""

import pytest

import sim
from tests.loading.rosters.support import OPR_HEADER, TANK, sheet_warnings, table, weapons_of
from tests.support import refusal

pytestmark = pytest.mark.filterwarnings("ignore::sim.InputWarning")

UNITS = "Unit | Size | T | Sv | Ld | W | Keywords\nGuards | 5 | 4 | 3+ | 6+ | {wounds} | Infantry"
WEAPONS = """Unit | Weapon | Qty | Range | A | BS/WS | S | AP | D | Group | Keywords
    Guards | Knife | 5 | Melee | 1 | 3+ | 4 | 0 | 1
    {}"""


@pytest.fixture
def guards(designed):
    def guards(weapons="| Gun | 5 | 24 | 2 | 3+ | 4 | 0 | 1", wounds=2):
        units, listed = table(UNITS.format(wounds=wounds)), table(WEAPONS.format(weapons))
        return designed(units, "warhammer-40k", Weapons=listed)

    return guards


def test_a_blank_stat_that_every_card_has(guards):
    assert sheet_warnings(guards()) == []
    said = sheet_warnings(guards("| Gun | 5 | | | 3+ | 4 | 0 | 1", wounds=""))
    assert sorted(line.partition(";")[0] for line in said) == [
        "cell Units!F2: a blank is no value, so wounds has its default, 1",
        "cell Weapons!D3: a blank range is read as melee, though other weapons say Melee",
        "cell Weapons!E3: a blank is no value, so attacks has its default, 1",
    ]


def test_a_weapon_that_lacks_a_stat_is_cited_on_its_own_tab(guards):
    assert "cell Weapons!B3" in refusal(guards, "| Gun | 5 | 24 | 2 | | 4 | 0 | 1")


def test_only_profiles_that_are_both_used_get_a_warning(guards):
    rows = "| Gun - low | 5 | {0} | 2 | 3+ | 4 | 0 | 1\n| Gun - high | 5 | {0} | 1 | 3+ | 8 | 0 | 1"
    (warning,) = sheet_warnings(guards(rows.format(24)))
    assert warning.startswith('cell Weapons!B4: "Gun - high" looks like a second profile of "Gun - low"')
    assert sheet_warnings(guards(rows.format("Melee"))) == []


def test_the_carrier_of_two_profiles_has_no_rifle_at_any_strength(guards):
    rows = """| Rifle | 4 | 24 | 1 | 4+ | 4 | 0 | 1
              | Gun - low | 1 | 24 | 10 | 4+ | 4 | 0 | 1 | gun
              | Gun - high | 1 | 24 | 2 | 4+ | 4 | 0 | 1 | gun"""
    loaded = sim.load(guards(rows), set={"sides.red.units.few": {"type": "Guards", "models_left": 2}})
    assert sim.odds(loaded, "few", "spare", range=20).mean_damage == pytest.approx((1 + 10) / 4)


def test_the_warning_about_unread_values_leads_with_a_misspelt_anti(guards):
    said = "".join(guards("| Gun | 5 | 24 | 2 | 3+ | 4 | 0 | 1 | | Anti-Infantery 4+").warnings)
    assert 'no effect: "Anti-Infantery 4+" (on a weapon of Guards, perhaps for "Anti infantry")' in said
    assert "leadership" not in said


def test_the_rolls_show_what_is_really_needed(guards):
    loaded = guards("| Gun | 5 | 24 | 2 | 3+ | 2 | 0 | 1 | | Heavy, Anti-Infantry 4+")
    said = str(sim.odds(loaded, "Guards", "Guards", range=12))
    assert "needing 4 or more" in said
    assert "has not moved" in said
    assert "melee is at range 0" in str(sim.odds(loaded, "Guards", "Guards", range=30))
    assert sim.odds(loaded, "Guards", "spare", range="melee").mean_damage == pytest.approx(5 * 4 / 6 / 2)


def test_a_weapon_among_the_effects_of_an_upgrade(designed):
    upgrades = table('Unit | Option | Gives\nTank | Upgrade with | Pod (Scouts (6"), Tough(+3), Twin Gun (12", A2))')
    loaded = designed([OPR_HEADER, TANK], Upgrades=upgrades)
    assert loaded.spec.units["Tank (Pod)"].wounds == 9
    assert weapons_of(loaded, "Tank (Pod)", "range") == {"HMG": (24,), "HMG #2": (24,), "Twin Gun": (12,)}


def test_columns_that_are_not_read(designed):
    rows = [[*OPR_HEADER, "Each", "Upgrades"], [*TANK, "=G2/B2", "Dozer blade +5"]]
    upgrades, formula = sheet_warnings(designed(Units=rows))
    assert "cell I1: a column of upgrades is not read; give each a row on a tab" in upgrades
    assert "cell H2: it has no value that can be read, and is skipped" in formula
    assert "its formula has no stored result" in refusal(designed, Units=[OPR_HEADER, [*TANK[:-1], "=1+1"]])


def test_advice_for_a_first_scenario(tmp_path):
    (file := tmp_path / "mine.toml").write_text('format = 1\ngame = "custom"\nunits."Old Guard".models = 1')
    assert 'sides.red.army."Old Guard" = 1' in refusal(sim.load, file)
    assert 'did you mean "warhammer-40k"?' in refusal(sim.new, "40k", tmp_path / "new.toml")
