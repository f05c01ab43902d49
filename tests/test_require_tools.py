"""Under `--require-tools`, as in CI, no test can pass by being skipped."""

import shutil
import subprocess
import sys

from tests.support import ROOT

TESTS = """
import pytest

def test_plain(): pass
def test_skips_itself(): pytest.skip("a file is absent")
@pytest.mark.skipif(True, reason="a tool is absent")
def test_is_marked(): pass
@pytest.mark.xfail
def test_is_expected_to_fail(): assert False
@pytest.mark.parametrize("file", [])
def test_has_no_cases(file): pass
"""


def test_every_kind_of_skip_fails(tmp_path):
    shutil.copy(ROOT / "tests" / "conftest.py", tmp_path)
    (tmp_path / "test_some.py").write_text(TESTS)
    (tmp_path / "test_module.py").write_text("import pytest; pytest.importorskip('no_such_library')")

    def outcome(*options):
        words = [sys.executable, "-m", "pytest", "-q", "--continue-on-collection-errors", *options]
        done = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True)
        return done.returncode, done.stdout.splitlines()[-1].partition(" in ")[0]

    assert outcome() == (0, "1 passed, 4 skipped, 1 xfailed")
    assert outcome("--require-tools") == (1, "2 failed, 1 passed, 3 errors")
