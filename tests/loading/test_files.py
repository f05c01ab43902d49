from pathlib import Path

import pytest

import sim
from tests.support import FIREFIGHT, refusal

TEXT = Path(FIREFIGHT).read_text()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_file_reads_the_same_however_it_was_saved(write, encoding, newline):
    assert sim.load(write(TEXT.replace("\n", newline).encode(encoding))).spec == sim.load(FIREFIGHT).spec


def test_files_that_are_not_scenarios(write, tmp_path):
    assert "limit of 2 MB" in refusal(sim.load, write(TEXT + "#" * 2**21))
    assert "line 4 is not UTF-8" in refusal(sim.load, write(TEXT.replace("Firefight", "Přestřelka").encode("cp1250")))
    assert "game: is missing" in refusal(sim.load, write(""))
    assert "nested too deeply" in refusal(sim.load, write("a = " + "[" * 5000))
    assert "a folder" in refusal(sim.load, tmp_path)
    assert 'mine.toml"?' in refusal(sim.load, tmp_path / "mien.toml")
    assert 'did you mean "firefight"' in refusal(sim.load, "custom/firefite")
