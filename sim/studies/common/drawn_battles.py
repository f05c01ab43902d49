"""Saying so when most battles are drawn. A draw scores a half, so such battles look even whoever is the stronger."""

from collections.abc import Mapping
from typing import Any

from numpy.typing import NDArray

from sim.engine.tallies import DRAWN
from sim.report.numbers import rough_percent
from sim.words import counted, listed

NOT_BALANCE = "A draw counts as even, so an even score here does not show balance."
REMEDY = "Try more turns, or a rule that decides a battle at the turn limit."


def share_drawn(outcomes: NDArray[Any]) -> float:
    """Of all these battles. The last axis is the outcome."""
    return float(outcomes[..., DRAWN].sum() / (outcomes.sum() or 1))


def is_most(share: float | None) -> bool:
    """None is a share that was not stored."""
    return share is not None and share > 0.5


def where_most(shares: Mapping[str, float | None]) -> str:
    """Of these shares of draws, by where they were measured, those that are most of the battles: "80% as written"."""
    return listed([f"{rough_percent(share)} {where}" for where, share in shares.items() if is_most(share)])


def sentences_for_rows(outcomes: NDArray[Any], noun: str) -> list[str]:
    """For a study with a row of outcomes for each cell or variant. Nothing, unless some row is mostly draws."""
    battles = outcomes.sum(axis=1)
    shares = outcomes[battles > 0, DRAWN] / battles[battles > 0]
    if not (count := sum(map(is_most, shares.tolist()))):
        return []
    where = f" in {count:,} of the {counted(len(shares), noun)}, up to" if len(shares) > 1 else ":"
    return [f"Most battles are drawn{where} {rough_percent(shares.max())}. {NOT_BALANCE}"]
