import pytest

from tests.support import MISPRICED, command


@pytest.fixture(scope="session")
def sweep():
    """The arguments of a sweep that takes a few seconds."""
    return ["sweep", MISPRICED, "--vary", "units.line.skill=3..8", "--vary", "units.mob.models=15..19", "-n", "1e5"]


@pytest.fixture(scope="session")
def summary(sweep, tmp_path_factory):
    """Its `summary.csv`, from one worker and no interruption."""
    folder = tmp_path_factory.mktemp("unbroken")
    command(*sweep, "-j", 1, "--out", folder)
    return (folder / "summary.csv").read_bytes()
