"""The built-in rule sets: files that a scenario names in `include`."""

from pathlib import Path

FOLDER = Path(__file__).parent


def files() -> dict[str, Path]:
    """By name, in alphabetical order."""
    return {file.stem: file for file in sorted(FOLDER.glob("*.toml"))}
