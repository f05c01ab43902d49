"""What one die of a step adds to the step's counts, after any re-roll."""

import functools
from typing import Any, NamedTuple

from sim.combat.count_table import DieCounts
from sim.combat.procedure import FACE, JudgedFace, RuleError, Verdict, judged_faces, value_at, whole
from sim.combat.program import Part
from sim.combat.schema import Step
from sim.errors import KeyPath

MAX_SCORE = 1_000_000
VERDICTS = ("passed", "critical", "failed")
_COUNTED_AS = {Verdict.FAILED: (0, 0, 1), Verdict.PASSED: (1, 0, 0), Verdict.CRITICAL: (1, 1, 0)}


class CountedDie(NamedTuple):
    """Its counts are `VERDICTS` and then the step's scores."""

    outcomes: DieCounts
    means: tuple[float, ...]
    is_rolled: bool = False
    needs: float | None = None
    rerolls: bool = False


def score(value: Any, path: KeyPath) -> int:
    if abs(number := whole(value, path)) > MAX_SCORE:
        raise RuleError(path, f"gives {number:,}, but the limit is {MAX_SCORE:,}")
    return number


def not_rolled(step: Step) -> CountedDie:
    """It gets through, with no critical and no score."""
    counts = *_COUNTED_AS[Verdict.FAILED if step.save else Verdict.PASSED], *[0] * len(step.score)
    return CountedDie(((counts, 1.0),), counts)


@functools.lru_cache(maxsize=65_536)
def counted_die(part: Part, earlier: tuple[tuple[str, int], ...]) -> CountedDie:
    """`earlier` holds the counts that the step reads."""
    step, names = part.step, dict(earlier)

    def value(key: str, face: int | None = None) -> Any:
        return value_at(part.formulas[key], part.path_of(key), names if face is None else names | {FACE: face})

    if not value("when"):
        return not_rolled(step)
    if step.has_threshold:
        faces, needs = list(judged_faces(step, value)), float(value(step.threshold_key))
        criticals = [face.face for face in faces if face.verdict is Verdict.CRITICAL]  # they pass whatever is needed
        needs = (max if step.at_least is None else min)([needs, *criticals])
    else:
        faces, needs = [JudgedFace(face, chance, Verdict.PASSED, False) for face, chance in step.die.faces], None
    again = [face.again or bool(step.reroll and value("reroll", face.face)) for face in faces]
    second_roll = sum(face.chance for face, is_rolled in zip(faces, again, strict=True) if is_rolled)
    scores = [f"score.{name}" for name in step.score]

    chances: dict[tuple[int, ...], float] = {}
    for (face, chance, verdict, _), is_rolled in zip(faces, again, strict=True):
        counts = *_COUNTED_AS[verdict], *(score(value(key, face), part.path_of(key)) for key in scores)
        chances[counts] = chances.get(counts, 0.0) + chance * (second_roll + (not is_rolled))
    total = sum(chances.values())  # 1 but for rounding; dividing keeps a certainty exact
    outcomes = tuple((counts, chance / total) for counts, chance in chances.items())
    means = (sum(counts[index] * chance for counts, chance in outcomes) for index in range(len(outcomes[0][0])))
    return CountedDie(outcomes, tuple(means), True, needs, any(again))
