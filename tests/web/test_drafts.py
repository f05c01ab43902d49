"""Edits wait in a draft, and the user's file changes only when it is saved."""

import shutil
import stat

import pytest

from sim.web.drafts import ChangedOutsideError, Draft
from sim.web.named_files import changed
from sim.web.workspace import REPLACED, NameTakenError, Workspace
from tests.support import FIREFIGHT, refusal

TURNS = ("rules", "turns")


@pytest.fixture
def draft(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".sim-serve").mkdir()
    shutil.copy(FIREFIGHT, tmp_path / "my [1].toml")
    return Draft(Workspace(tmp_path.resolve()), "my [1].toml")


def test_the_file_changes_only_on_saving(draft):
    before = draft.file.read_bytes()
    draft.set(TURNS, 17)
    assert draft.file.read_bytes() == before
    assert Draft(draft.workspace, draft.name).check().valid().spec.rules.turns == 17
    assert draft.workspace.files() == [draft.name]
    draft.save()
    assert "turns = 17" in draft.file.read_text()
    assert list(draft.file.parent.glob("*.toml")) == [draft.file]


def test_a_file_from_windows_keeps_its_line_ends(draft):
    draft.file.write_bytes(draft.file.read_text().replace("\n", "\r\n").encode("utf-8-sig"))
    draft.set(TURNS, 17)
    draft.save()
    assert draft.file.read_bytes().count(b"\n") == draft.file.read_bytes().count(b"\r\n") > 10


def test_undo_and_discard(draft):
    draft.set(TURNS, 17)
    draft.set(TURNS, 18)
    draft.discard()
    assert not draft.is_unsaved
    for turns in (18, 17):
        draft.undo()
        assert draft.check().valid().spec.rules.turns == turns
    draft.undo()
    assert not draft.is_unsaved
    assert not draft.can_undo


def test_a_change_from_outside_is_replaced_only_when_asked(draft):
    draft.set(TURNS, 17)
    draft.file.write_text(outside := f"{draft.file.read_text()}# from an editor\n")
    with pytest.raises(ChangedOutsideError):
        draft.save()
    assert draft.file.read_text() == outside
    draft.save(over_changes=True)
    assert "turns = 17" in draft.file.read_text()
    assert (draft.workspace.root / REPLACED / draft.name).read_text() == outside


def test_undo_knows_what_its_text_began_from(draft):
    draft.set(TURNS, 17)
    draft.save()
    draft.undo()
    draft.save()  # the only change to the file was its own
    draft.set(TURNS, 18)
    draft.file.write_text(f"{draft.file.read_text()}# from an editor\n")
    draft.discard()
    draft.undo()
    with pytest.raises(ChangedOutsideError):
        draft.save()


def test_saving_keeps_permissions_and_spares_a_read_only_file(draft):
    draft.set(TURNS, 17)
    draft.file.chmod(0o400)
    assert "read-only" in refusal(draft.save)
    assert draft.is_unsaved
    draft.file.chmod(0o600)
    draft.save()
    assert stat.S_IMODE(draft.file.stat().st_mode) == 0o600


def test_the_draft_of_a_file_that_has_vanished_is_kept(draft):
    shutil.copy(FIREFIGHT, "other.toml")
    draft.set(TURNS, 17)
    draft.file.unlink()
    assert "has unsaved changes" in refusal(Draft(draft.workspace, "other.toml").save_as, draft.name)
    draft.save(over_changes=True)
    assert "turns = 17" in draft.file.read_text()


def test_only_its_own_files_count_as_a_change_wherever_they_are(draft):
    (deep := draft.workspace.root / "a/b/c/d").mkdir(parents=True)
    (deep / "more.toml").write_text('roster = "units.csv"\n')
    draft.set(("include",), ["a/b/c/d/more.toml"])
    before = draft.versions()
    draft.save()
    shutil.copy(FIREFIGHT, "other.toml")
    assert changed(before, draft.versions()) == set()
    (deep / "units.csv").write_text("name\n")
    assert changed(before, draft.versions()) == {"a/b/c/d/units.csv"}


def test_a_copy_replaces_nothing(draft):
    before = draft.file.read_bytes()
    draft.set(TURNS, 17)
    with pytest.raises(NameTakenError):
        draft.save_as(draft.name)
    assert "cannot have a /" in refusal(draft.save_as, "../copy")
    assert draft.save_as("copy") == "copy.toml"
    assert "turns = 17" in (draft.file.parent / "copy.toml").read_text()
    assert draft.file.read_bytes() == before
    assert not draft.is_unsaved


def test_mistakes_are_found_at_their_keys_and_the_rest_can_still_be_shown(draft):
    draft.set(TURNS, "six")
    draft.set(("sides", "red", "tactics", "stance"), "sulk")
    checked = draft.check()
    assert checked.errors_at(TURNS) == ['found "six", but it must be a whole number']
    assert [line[:20] for line in checked.errors_at(("sides", "red", "tactics"))] == ['stance: found "sulk"']
    assert checked.errors_at(("sides", "blue")) == []
    assert checked.scenario.sides == ("red", "blue")
    assert refusal(checked.valid).startswith("my [1].toml: ")
