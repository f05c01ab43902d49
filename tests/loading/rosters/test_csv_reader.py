"""CSV files: a guessed encoding gets one warning, `roster.encoding` settles it, and stray quotes are reported."""

import pytest

import sim
from sim.report.rosters import write_new_points
from tests.loading.rosters.support import HEADER, SCENARIO, SEMICOLONS, UNITS, only_warning
from tests.support import refusal

pytestmark = pytest.mark.filterwarnings("ignore::sim.InputWarning")

GUESSED_RIGHTLY = [
    ("Windows-1250", ["Mušketýři", "Těžká jízda"]),
    ("Windows-1250", ["Piechota łanowa", "Chorągiew"]),
    ("Windows-1250", ["Střelci"]),
    ("Windows-1251", ["Стрельцы", "Казаки"]),
    ("Windows-1252", ["Jäger", "Füsiliere"]),
    ("Windows-1252", ["Légère"]),
    ("Windows-1254", ["Akıncı"]),  # noqa: RUF001
    ("Windows-1257", ["Šauliai"]),
]
OTHERS = [
    ("Windows-1252", ["Légère", "Chasseurs à cheval", "Cañón"]),
    ("Windows-1252", ["Støelci"]),
    *((encoding, ["Стрельцы"]) for encoding in ("koi8-r", "cp866", "shift_jis")),
]


def roster(encoding, names):
    return (SEMICOLONS + "".join(f"{name};90;10;4;foot;musket;12;1\n" for name in names)).encode(encoding)


@pytest.mark.parametrize(("encoding", "names"), GUESSED_RIGHTLY)
def test_names_in_a_code_page(load, encoding, names):
    assert list(load(roster(encoding, names)).spec.units)[2:] == names


@pytest.mark.parametrize(("encoding", "names"), GUESSED_RIGHTLY + OTHERS)
def test_a_guess_gets_one_warning_which_shows_a_name_as_it_was_read(load, encoding, names):
    loaded = load(roster(encoding, names))
    (warning,) = loaded.warnings
    guess = warning.split("guess: ")[1].split(",")[0]
    assert f'cell A4 "{names[0].encode(encoding).decode(guess)}"' in warning
    assert f'roster = {{ file = "units.csv", encoding = "{guess}" }}' in warning


@pytest.mark.parametrize(("encoding", "names"), GUESSED_RIGHTLY + OTHERS)
def test_a_stated_encoding_is_used_without_a_warning(load, encoding, names):
    loaded = load(roster(encoding, names), set={"roster.encoding": encoding})
    assert (list(loaded.spec.units)[2:], loaded.warnings) == (names, ())


@pytest.mark.parametrize(
    ("encoding", "stated"),
    [
        *((encoding, None) for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32")),
        *(("utf-8", "UTF8"), ("utf-8-sig", "utf-8"), ("utf-8-sig", "Windows-1250"), ("utf-16", "Windows-1250")),
    ],
)
def test_unicode_needs_no_warning_and_its_mark_overrules_a_stated_code_page(load, encoding, stated):
    names = ["Стрельцы", "Těžká jízda", "Légère"]
    loaded = load(roster(encoding, names), set={"roster.encoding": stated})
    assert (list(loaded.spec.units)[2:], loaded.warnings) == (names, ())


def test_a_stated_code_page_holds_even_for_bytes_that_look_like_utf_8(load):
    loaded = load(roster("utf-8", ["Légère"]), set={"roster.encoding": "Windows-1252"})
    assert "LÃ©gÃ¨re" in loaded.spec.units
    assert "looks like UTF-8" in loaded.warnings[0]


def test_a_title_in_a_code_page_changes_no_unit(load):
    assert load(("Střelci\n" + SEMICOLONS).encode("cp1250")).data["units"] == UNITS


def test_an_accent_at_the_end_of_a_long_file_is_seen(load):
    comments = (b"\n#" + b"x" * 50_000) * 5
    content = roster("cp1252", []) + comments + "\nJäger;90;10;4;foot;musket;12;1\n".encode("cp1252")
    assert "its encoding is a guess" in load(content).warnings[0]


def test_an_unknown_unit_comes_with_the_step_that_mends_it(load, tmp_path, monkeypatch):
    content = roster("koi8-r", ["Стрельцы"])
    said = refusal(load, content, unit="Стрельцы")
    assert "there is no unit called" in said
    assert 'roster = { file = "units.csv", encoding = ' in said
    assert "encoding = " in refusal(load, content, set={'units."Стрельцы".points': 5})

    text = SCENARIO.format(file="units.csv", unit="Стрельцы", more="")
    (tmp_path / "short.toml").write_text(text, "utf-8")
    long_form = text.replace('"units.csv"', '{ file = "units.csv", encoding = "koi8-r" }')
    (tmp_path / "long.toml").write_text(long_form, "utf-8")
    assert sim.load(sim.new(tmp_path / "long.toml", tmp_path / "deeper" / "copy.toml")).warnings == ()
    monkeypatch.chdir(tmp_path)
    assert sim.load("short.toml", set=["roster={file=units.csv, encoding=koi8-r}"]).warnings == ()
    for setting in ('roster.encoding = "koi8-r"', 'roster = { file = "units.csv", encoding = "koi8-r" }'):
        study = 'format = 1\nstudy = "odds"\nscenario = "short.toml"\nattacker = "Стрельцы"\ntarget = "line"\nrange = 1'
        (tmp_path / "study.toml").write_text(f"{study}\n[set]\n{setting}\n", "utf-8")
        assert "Стрельцы" in repr(sim.study("study.toml", dry_run=True))


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ({"roster.encoding": "klingon"}, 'roster.encoding: found "klingon", but it must be the name of an encoding'),
        ({"roster.encoding": "hex"}, "the name of an encoding"),
        ({"roster.encoding": 1250}, "the name of an encoding"),
        ({"roster.encoding": "utf-8"}, "units.csv: this is not text in utf-8"),
        ({"roster.encodng": "cp1250"}, 'unknown key; did you mean "encoding"'),
        ({"roster": {"encoding": "cp1250"}}, "found no file"),
        ({"prefer_roster": "yes"}, "true or false"),
    ],
)
def test_bad_settings(load, setting, message):
    assert message in refusal(load, roster("cp1250", ["Střelci"]), set=setting)


@pytest.mark.parametrize(("encoding", "names"), GUESSED_RIGHTLY + OTHERS)
def test_new_points_keep_the_names_even_after_a_wrong_guess(load, tmp_path, encoding, names):
    loaded = load(content := roster(encoding, names))
    write_new_points(tmp_path / "new.csv", loaded, dict.fromkeys(loaded.spec.units, 7))
    header, *rows = content.decode(encoding).splitlines()
    expected = [f"{header};new_points", *(f"{row};7" for row in rows)]
    assert (tmp_path / "new.csv").read_text(encoding).splitlines() == expected


@pytest.mark.parametrize(
    "ask",
    [
        lambda file: sim.odds(file, "Стрельцы", "line"),
        lambda file: sim.odds(file, "line", "Стрельцы"),
        lambda file: sim.price(file, anchor="Стрельцы"),
        lambda file: sim.price(file, fix=["Стрельцы=90"]),
        lambda file: sim.list(file, "units.Стрельцы"),
        lambda file: sim.run(file, set=["sides.red.army.Стрельцы=1"]),
        lambda file: sim.run(sim.load(file), set=["units.line.base=Стрельцы"]),
        lambda file: sim.compare(file, "units.Стрельцы.models=4,5"),
        lambda file: sim.sweep(file, "sides.red.army.Стрельцы=1..20"),
        lambda file: sim.balance(file, "units.Стрельцы.models=4..9"),
        lambda file: sim.tune(file, "sides.red.army.Стрельцы=1,2"),
    ],
)
def test_every_error_about_an_unknown_unit_gives_that_step(load, tmp_path, ask):
    load(roster("koi8-r", ["Стрельцы"]))
    assert refusal(ask, tmp_path / "mine.toml").count('roster = { file = "units.csv", encoding = ') == 1


def test_ditto_marks_that_swallow_a_row(load):
    rows = HEADER.replace("\n", ",notes\n") + 'line,1,5,4,foot,gun,12,1,"\nlost,1,5,4,foot,gun,12,1,"\n'
    assert "cell I2: a quotation mark" in only_warning(load(rows))
    assert "cell I2: a quotation mark" in refusal(load, rows, unit="lost")
    assert load(rows.replace('"\nlost,1,5,4,foot,gun,12,1,"', '"Two lines,\nwith commas, too"')).warnings == ()
