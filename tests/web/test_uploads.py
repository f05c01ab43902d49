"""Which dropped files are kept, where they go, and what the folder's files are taken for."""

import pytest

from sim.web.start import built_in, uploads
from sim.web.start.contents import contents_of
from sim.web.workspace import REPLACED, NameTakenError, Workspace

SCENARIO = b'game = "custom"\ninclude = ["one-page-rules", "house.toml"]\nroster = "data\\\\Units.csv"\n[sides.red]\n'


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path.resolve())


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("units.numbers", b"x", "only .csv, .xlsx, .ods, .xls, .toml and .m44 files"),
        ("units.csv", b"", "it is empty"),
        ("big.toml", b"#" * 3_000_000, "the limit of 2 MB"),
        ("~$units.xlsx", b"x", "cannot begin with ~"),
        ("../units.csv", b"x", "outside the folder"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_is_refused_with_the_cause_and_the_others_are_kept(workspace, name, content, cause):
    kept, refusals = uploads.sorted_out(workspace, [(name, content), ("GOOD.CSV", b"x")], uploads.all_suffixes())
    assert kept == {"GOOD.CSV": b"x"}
    assert [cause in line for line in refusals] == [True]


def test_too_many_files_are_refused(workspace):
    kept, refusals = uploads.sorted_out(workspace, [(f"{number}.csv", b"x") for number in range(21)], [".csv"])
    assert (kept, refusals) == ({}, ["Nothing was added: drop at most 20 files at a time."])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_goes_where_its_scenario_looks_for_it_whether_it_comes_with_it_or_later(workspace, encoding):
    files = {"mine.toml": SCENARIO.decode().encode(encoding), "units.csv": b"x", "house.toml": b"#"}
    assert list(uploads.placed(workspace, files)) == ["mine.toml", "data/Units.csv", "house.toml"]
    workspace.create("mine.toml", files["mine.toml"])
    assert list(uploads.placed(workspace, {"units.csv": b"x"})) == ["data/Units.csv"]


def test_a_name_that_is_taken_loses_nothing(workspace):
    uploads.store(workspace, {"a.toml": b"old", "b.csv": b"same"})
    files = {"a.toml": b"new", "b.csv": b"same"}
    assert uploads.taken(workspace, files) == ["a.toml"]
    with pytest.raises(NameTakenError):
        uploads.store(workspace, files)
    assert list(uploads.under_free_names(workspace, files)) == ["a/a.toml", "a/b.csv"]
    assert list(uploads.under_free_names(workspace, {"b.csv": b"new"})) == ["b-2.csv"]
    uploads.store(workspace, files, ["a.toml"])
    assert workspace.path("a.toml").read_bytes() == b"new"
    assert (workspace.root / REPLACED / "a.toml").read_bytes() == b"old"


def test_scenarios_are_told_from_other_files(workspace):
    files = {
        "mine.toml": SCENARIO,
        "house.toml": b'game = "custom"',
        "data/Units.csv": b"x",
        "new.xlsx": b"x",
        "broken.toml": b"= 1",
        "beach.m44": b"{}",
        "prices.toml": b'study = "price"',
        "bold.weights.toml": b"risk = 1",
        "notes.txt": b"x",
    }
    uploads.store(workspace, files)
    found = contents_of(workspace)
    assert [entry.name for entry in found.scenarios] == ["beach.m44", "broken.toml", "mine.toml"]
    assert found.unused_sheets == ["new.xlsx"]
    assert [entry.name for entry in found.others] == [
        "bold.weights.toml",
        "data/Units.csv",
        "house.toml",
        "prices.toml",
    ]


def test_a_built_in_start_uses_an_unchanged_copy_again_and_never_a_changed_one(workspace):
    assert [built_in.starter_of(workspace, "warcry", False) for _ in range(2)] == ["warcry.toml"] * 2
    workspace.path("warcry.csv").write_text("mine")
    assert built_in.starter_of(workspace, "warcry", False) == "warcry-2.toml"
    assert workspace.path("warcry.csv").read_text() == "mine"
