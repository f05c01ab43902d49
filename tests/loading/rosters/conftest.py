import pytest

import sim
from tests.loading.rosters.support import SCENARIO


@pytest.fixture
def load(tmp_path):
    def load(content, unit="line", more="", file="units.csv", **options):
        (tmp_path / file).write_bytes(content.encode() if isinstance(content, str) else content)
        (tmp_path / "mine.toml").write_text(SCENARIO.format(file=file, unit=unit, more=more), "utf-8")
        return sim.load(tmp_path / "mine.toml", **options)

    return load
