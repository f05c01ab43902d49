"""The manifest of a study, and the assumptions that its report states."""

from collections.abc import Mapping, Sequence

from sim.batch.manifest import About, Design, Manifest, Versions
from sim.engine.model_points import points_per_model
from sim.engine.scenario import Side
from sim.engine.tallies import Schema
from sim.engine.weights import Weights
from sim.errors import KeyPath
from sim.loading.scenario import Scenario
from sim.studies.common.input_warnings import warnings_of
from sim.studies.common.options import SamplingOptions
from sim.studies.common.repeat_command import command_for
from sim.version import __version__
from sim.words import listed

VARIED = "varied"
_MAX_NAMED = 4


def players_of(written: Mapping[str, str], varied: Sequence[KeyPath]) -> dict[str, str]:
    """By side. A player is varied by its own path, or by that of a table that holds it."""
    return {
        side: VARIED if any(path == ("sides", side, "player")[: len(path)] for path in varied) else player
        for side, player in written.items()
    }


def assumptions_of(scenario: Scenario, varied: Sequence[KeyPath] = ()) -> list[str]:
    players = players_of({name: side.player for name, side in scenario.spec.sides.items()}, varied)
    described = (f"{name} {players[name]}{_own_settings(side)}" for name, side in scenario.spec.sides.items())
    return [f"Players: {', '.join(described)}.", *scenario.game_definition.house_rules(scenario.spec)]


def _own_settings(side: Side) -> str:
    """Such as " (effort 3; weights changed from v1: threat 0.9)"."""
    parts = [f"effort {side.search_effort:g}"] * (side.search_effort != 1)
    if isinstance(weights := getattr(side, "weights", None), Weights):
        if changes := [f"{name} {value:g}" for name, value in weights.changes.items()]:
            rest = [f"{len(changes) - _MAX_NAMED} more"] * (len(changes) > _MAX_NAMED)
            parts.append(f"weights changed from {weights.nearest_set}: {listed([*changes[:_MAX_NAMED], *rest])}")
        elif weights.nearest_set != weights.default:
            parts.append(f"weights {weights.nearest_set}")
    return f" ({'; '.join(parts)})" if parts else ""


def manifest_for(
    study: str,
    scenario: Scenario,
    sampling: SamplingOptions,
    design: Design,
    arguments: Sequence[str],
    question: str,
    schema: Schema | None = None,
) -> Manifest:
    """`arguments` are the study's own options in the command that repeats it. `schema` may be given if it is known."""
    game, chosen = scenario.game_definition, sampling.options
    schema = schema or (game.solve if design.exact else game.prepare)(scenario.spec).schema
    amount = ["-n", str(chosen.trials)] if chosen.trials else ["--precision", str(chosen.precision)]
    words = [*arguments, *([] if design.exact else [*amount, "--seed", str(sampling.seed)])]
    words += ["--side", scenario.sides[chosen.side]] if chosen.side else []
    assumptions = [*assumptions_of(scenario, design.paths), *warnings_of(scenario)]
    return Manifest(
        study=study,
        game=scenario.game,
        versions=Versions(package=__version__, rules=game.rules_version),
        seed=sampling.seed,
        options=chosen,
        about=About(
            title=scenario.name,
            assumptions=assumptions,
            command=command_for(study, scenario, *words),
            question=question,
            game_title=game.title,
            counter_labels=dict(scenario.game_definition.counter_labels),
        ),
        scenario=scenario.spec.model_dump(mode="json", by_alias=True),
        design=design,
        tallies=schema.as_json(),
        points_per_model=points_per_model(scenario.spec, schema),
    ).fingerprinted()
