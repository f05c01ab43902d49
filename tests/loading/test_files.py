from pathlib import Path

import pytest

import sim
from tests.support import FIREFIGHT, refusal

TEXT = Path(FIREFIGHT).read_text()


@pytest.fixture
def write(tmp_path):
    def written(content):
        file = tmp_path / "mine.toml"
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return file

    return written


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_file_reads_the_same_however_it_was_saved(write, encoding, newline):
    assert sim.load(write(TEXT.replace("\n", newline).encode(encoding))).spec == sim.load(FIREFIGHT).spec


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"Firefight"', "\u201cFirefight\u201d", "line 4: not valid TOML (Invalid value)"),
        ('"Firefight"', "\u201cFirefight\u201d", "curly quotes"),
        ("points = 100", "points = 99,5", "decimal point"),
        ("save = true", "save = True", "lower case"),
        ("die = 10", "die = 2d6", "need quotes"),
        ("[units.dragoons]", "[units.dragouni_česká]", "needs quotes"),
        ("turns = 6", "turns = 6\nturns = 7", "given twice"),
        ("format = 1", "format = 2", "upgrade wargame-sim"),
        ("format = 1", "", "format: is missing"),
        ('game = "custom"', 'game = "costum"', 'did you mean "custom"'),
        ("turns = 6", "turn = 6", 'rules.turn: unknown key; did you mean "turns"'),
        ("turns = 6", "turns = 6\ndistance = nan", "a finite number"),
        ("models = 12", "modles = 12", 'is "modles" meant to be it'),
        (
            "musketeers = 1",
            "musketers = 1",
            'sides.red.army.musketers: there is no unit called "musketers"; did you mean',
        ),
        ("musketeers = 1", "musketeers = 0", "the army is empty"),
        ("musketeers = 1", "musketeers = -1", "found -1, but it must be at least 0"),
        ("musketeers = 1", "musketeers = 1000000000000", "at most 64"),
        ("musketeers = 1", "musketeers = 40, dragoons = 25", "has 65 units, but the limit is 64"),
        ("{ musketeers = 1 }", '"foot"', 'there is no army called "foot"'),
        ("{ musketeers = 1 }", "[1]", "found [1], but it must be a table"),
        ("[sides.blue]", "[sides.draw]", 'cannot be called "draw"'),
        ("[sides.blue]", "[sides.green]\n[sides.blue]", "there must be two sides"),
        ("skill = 4", 'base = "musketeers"', "based on each other"),
        ("skill = 4", 'base = "dragons"', 'did you mean "dragoons"'),
    ],
)
def test_a_fault_is_named_with_its_place(write, old, new, message):
    found = refusal(sim.load, write(TEXT.replace(old, new, 1)))
    assert message in found
    assert all("mine.toml: " in line for line in found.splitlines())


def test_all_errors_come_at_once(write):
    text = TEXT.replace("turns = 6", 'turns = "six"').replace("at_limit", "at_limt")
    text = text.replace("dragoons = 1", "dragoons = 1, lancers = 2").replace("skill = 5", "skill = 5\nwound = 2")
    lines = refusal(sim.load, write(text.replace('"attacker.skill"', '"attacker.skill / 0"'))).splitlines()
    places = {
        "rules.turns",
        "rules.at_limt",
        "sides.blue.army.lancers",
        "units.dragoons.wound",
        "rules.attack.hit.at_most",
    }
    assert {line.split(": ")[1] for line in lines} == places


def test_files_that_are_not_scenarios(write, tmp_path):
    assert "limit of 2 MB" in refusal(sim.load, write(TEXT + "#" * 2**21))
    assert "line 4 is not UTF-8" in refusal(sim.load, write(TEXT.replace("Firefight", "Přestřelka").encode("cp1250")))
    assert "game: is missing" in refusal(sim.load, write(""))
    assert "nested too deeply" in refusal(sim.load, write("a = " + "[" * 5000))
    assert "a folder" in refusal(sim.load, tmp_path)
    assert 'mine.toml"?' in refusal(sim.load, tmp_path / "mien.toml")
    assert 'did you mean "firefight"' in refusal(sim.load, "custom/firefite")


def test_units_are_numbered_in_the_file_s_order():
    red = {"army": {"dragoons": 2, "musketeers": 0}, "units": {"dragoons_1": {"type": "musketeers"}}}
    units = sim.check(FIREFIGHT, set={"sides.red": red}).units
    assert list(units["id"]) == ["dragoons_2", "dragoons_3", "dragoons_1", "dragoons_1"]


@pytest.mark.parametrize("more", [{"rules.attack.hit.at_most": "attacker.skil"}, {"units.dragoons.models": "ten"}])
def test_bad_values_hide_neither_each_other_nor_a_rule_that_does_not_need_them(more):
    values = {"rules.turns": 0, "sides.blue.player": "nobody", "sides.red.tactics.aim": 1} | more
    said = refusal(sim.load, FIREFIGHT, set=values)
    assert [path for path in values if path not in said] == []
