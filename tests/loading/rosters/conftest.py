import pytest

import sim
from tests.loading.rosters.support import SCENARIO, as_csv, workbook

_SPARE = {
    "one-page-rules": "models = 20, points = 1, quality = 4, defense = 4",
    "warhammer-40k": "models = 20, points = 1, toughness = 4, save = 7",
    "age-of-sigmar": "models = 20, points = 1, save = 7",
    "kings-of-war": "points = 1, defence = 4, rout = 60, att = 1",
}


@pytest.fixture
def load(tmp_path):
    def load(content, unit="line", more="", file="units.csv", **options):
        (tmp_path / file).write_bytes(content.encode() if isinstance(content, str) else content)
        (tmp_path / "mine.toml").write_text(SCENARIO.format(file=file, unit=unit, more=more), "utf-8")
        return sim.load(tmp_path / "mine.toml", **options)

    return load


@pytest.fixture
def designed(tmp_path):
    """Loads rows as a CSV file, or tabs as a workbook, under a rule set. Both sides field one spare unit."""

    def designed(rows=None, rule_set="one-page-rules", more="", **tabs):
        file = tmp_path / ("units.xlsx" if tabs else "units.csv")
        file.write_bytes(workbook(*[("Units", rows)] * bool(rows), *tabs.items()) if tabs else as_csv(rows))
        sides = "".join(f"sides.{side}.army.spare = 1\n" for side in ("red", "blue"))
        roster = "" if "roster" in more else f'roster = "{file.name}"'
        spare = f"units.spare = {{ {_SPARE.get(rule_set, 'models = 1')} }}"
        text = f'format = 1\ngame = "custom"\ninclude = ["{rule_set}"]\n{roster}\n{spare}\n{sides}{more}'
        (tmp_path / "mine.toml").write_text(text, "utf-8")
        return sim.load(tmp_path / "mine.toml")

    return designed
