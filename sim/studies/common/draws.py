"""Saying so when most battles are drawn. A draw scores a half, so such battles look even whoever is the stronger."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.engine.tallies import DRAWN
from sim.report.numbers import ROUGH, rounded
from sim.words import counted

NOT_BALANCE = "A draw counts as even, so an even score here does not show balance."
REMEDY = "Try more turns, or a rule that decides a battle at the turn limit."


def share_drawn(outcomes: NDArray[Any]) -> float:
    """Of all these battles. The last axis is the outcome."""
    return float(outcomes[..., DRAWN].sum() / (outcomes.sum() or 1))


def is_most(share: float | None) -> bool:
    """None is a share that was not stored."""
    return share is not None and share > 0.5


def in_words(share: float | None) -> str:
    return rounded("percent", share, width=ROUGH).value


def sentences_for_rows(outcomes: NDArray[Any], noun: str) -> list[str]:
    """For a study with a row of outcomes for each cell or variant. Nothing, unless some row is mostly draws."""
    battles = outcomes.sum(axis=1)
    shares = outcomes[battles > 0, DRAWN] / battles[battles > 0]
    if not (count := sum(map(is_most, shares.tolist()))):
        return []
    where = f" in {count:,} of the {counted(len(shares), noun)}, up to" if len(shares) > 1 else ":"
    return [f"Most battles are drawn{where} {in_words(float(np.max(shares)))}. {NOT_BALANCE}"]
