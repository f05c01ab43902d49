"""What a result says of itself, when its armies play several scenarios or players, and on both sides."""

from collections.abc import Iterable, Sequence
from typing import Any

from sim.batch.manifest import Manifest
from sim.loading.scenario import Scenario
from sim.studies.common.input_warnings import warnings_of
from sim.studies.common.manifests import VARIED, assumptions_of
from sim.studies.lists.rules import ListRules


def about_all(manifest: Manifest, scenarios: Sequence[Scenario], rules: ListRules, more: Iterable[str]) -> Manifest:
    """With a title and assumptions that cover every scenario and player, and then `more` assumptions."""
    first, *others = scenarios
    assumptions = list(dict.fromkeys(line for setting in rules.settings for line in assumptions_of(setting.scenario)))
    assumptions += dict.fromkeys(line for scenario in scenarios for line in warnings_of(scenario))
    title = f"{first.name}, and {len(others)} more" if others else first.name
    about = manifest.about.model_copy(update={"assumptions": [*assumptions, *more], "title": title})
    return manifest.model_copy(update={"about": about})


def on_both_sides(whole: dict[str, Any], manifest: Manifest) -> dict[str, Any]:
    """A result's JSON without a side to report, and with the players of all its settings."""
    design = manifest.design
    for index, (side, own) in enumerate(whole["players"].items()):
        others = (list(scenario["sides"].values())[index]["player"] for scenario in design.others)
        players = set(design.options.get("player") or [own, *others])
        whole["players"][side] = players.pop() if len(players) == 1 else VARIED
    return {key: value for key, value in whole.items() if key != "side"}
