"""Scenario files. The publisher's are not ours to ship, so tests that need them skip where they are absent."""

import pytest

from tests.support import ROOT

BRIDGE = ROOT / "tests" / "games" / "memoir44" / "ai" / "bridge-to-block.toml"
FOLDER = ROOT.parent / "shared" / "data" / "m44"
STANDARD = [
    *("pegasus-bridge", "sainte-mere-eglise", "sword-beach", "pointe-du-hoc", "omaha-beach", "mont-mouchet"),
    *("vassieux", "operation-cobra", "operation-luttich", "toulon", "liberation-of-paris", "montelimar"),
    *("arnhem-bridge", "arracourt", "st-vith", "saverne-gap"),
]
WITH_EXPANSIONS = [
    *("12449-RzhevTheMeatGrinder", "12508-Tenaru", "1346-Knightsbridge", "1407-RedBarricadesFactory"),
    *("1422-SchwammenauelDam", "1434-BreakoutToLisyanka", "4089-NightWithdrawal", "4245-HellfirePass"),
]
each_standard = pytest.mark.parametrize("name", STANDARD)


def official(name):
    if not (file := FOLDER / f"{name}.m44").is_file():
        pytest.skip("the publisher's scenario files are not here")
    return file
