"""The core dice of nine published games, as procedures, and reference cases for them."""

import json
import tomllib
from pathlib import Path

from tests.support import custom

FOLDER = Path(__file__).parent / "procedures"
CASES = [json.loads(line) for line in (FOLDER / "cases.jsonl").read_text().splitlines()]


def under(procedure, attacker, target, red=None, blue=None, **rules):
    """A scenario in which `a` fights `b`."""
    given = tomllib.loads((FOLDER / f"{procedure}.toml").read_text())["rules"]
    return custom({"a": {"points": 100} | attacker, "b": {"points": 100} | target}, red, blue, **given | rules)
