"""The stages of `sim advise`, from a position to its findings."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from sim.batch.digests import Digests
from sim.batch.manifest import Manifest
from sim.batch.stages import Stages
from sim.engine.adviser import Adviser
from sim.engine.game import Data
from sim.engine.tallies import DRAWN
from sim.studies.advise.findings import Findings, RankedOption
from sim.studies.advise.options import Option, distinct_options, in_brief
from sim.studies.advise.pictures import pictures_of
from sim.studies.advise.rollouts import MAX_FINALISTS, Rollouts, differences_from, ranking, scores_of, search_rounds
from sim.studies.common.changes_in_battle import changes_in_battle
from sim.studies.common.records import score_fields
from sim.studies.common.staged import Workload

_DRAWN = 4


@dataclass(frozen=True)
class Advice:
    adviser: Adviser[Any, Any]
    state: Any
    data: Data
    manifest: Manifest
    trials: int  # for each finalist, which sets the size of the search too

    @cached_property
    def options(self) -> list[Option]:
        return distinct_options(self.adviser, self.state)

    def workload(self) -> Workload:
        """Rollouts cost about as much as the scenario's own battles, with no search."""
        count = len(self.options)
        battles = self.trials * (min(count, MAX_FINALISTS) + MAX_FINALISTS * bool(search_rounds(count)))
        heuristic = [(("sides", name, "player"), "heuristic") for name in self.adviser.schema.sides]
        return Workload(self.data, [heuristic], 1, battles, is_limit=True)

    def run_stages(self, stages: Stages) -> Findings:
        rollouts = Rollouts(stages, self.manifest, self.data, self.adviser.variant, self.options)
        finalists = rollouts.finalists(self.trials)
        paired = rollouts.confirm(finalists)
        order = ranking(paired.scores.value, paired.digests.sums()["turns"])
        scores, differences = scores_of(paired), differences_from(paired, order[0])
        shares, side = paired.digests.outcomes / paired.trials, self.manifest.options.side
        ranked, rows = [self.options[finalists[at]] for at in order], []
        for at, option in zip(order, ranked, strict=True):
            difference, low, high = map(float, differences.at(at))
            rows.append(
                RankedOption(
                    text=option.text,
                    **score_fields(scores.at(at)),
                    wins=shares[at, side],
                    draws=shares[at, DRAWN],
                    difference=difference,
                    difference_low=low,
                    difference_high=high,
                    tied=high >= 0,
                    heuristic=finalists[at] == 0,
                    brief=in_brief(self.adviser, option, ranked[0]),
                )
            )
        place = self.manifest.design.options
        scene = self.adviser.game.replay_scene(self.adviser.spec, self.adviser.schema, self.state)
        return Findings(
            turn=self.adviser.turn(self.state),
            trial=place.get("trial"),
            step=place.get("step"),
            standing=[words for words in scene.key.sides if words not in self.adviser.schema.sides],
            dealt=[] if "step" in place else list(self.adviser.dealt(self.state)),
            known={name: list(things) for name, things in self.adviser.known(self.state).items()},
            considered=len(self.options),
            trials=paired.trials,
            options=rows,
            reasons=_reasons(paired.digests, order, rows),
            pictures=[picture.as_json() for picture in pictures_of(self.adviser, scene, side, ranked[:_DRAWN])],
        )


def _reasons(digests: Digests, order: list[int], rows: list[RankedOption]) -> list[str]:
    """How the battle goes after the best option, against the first that is shown to be worse."""
    if (worse := next((place for place, row in enumerate(rows) if not row.tied), None)) is None:
        return []
    return changes_in_battle(digests, order[0], order[worse], "after option 1", f"after option {worse + 1}")
