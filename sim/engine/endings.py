"""Words for the ends of battles that several games share."""

from collections.abc import Sequence


def winner_first(winner: int) -> tuple[int, int]:
    """The two sides. After a draw they are in their own order."""
    return (1, 0) if winner == 1 else (0, 1)


def by_survival(is_drawn: bool) -> str:
    return f"as every {'unit of both sides' if is_drawn else 'enemy unit'} is destroyed or has fled"


def by_losses(winner: int, shares: Sequence[float]) -> str:
    """From the share of its points that each side has lost. Shares that differ get enough digits to show it."""
    ours, theirs = (shares[side] for side in winner_first(winner))
    if winner not in (0, 1):
        return f"with equal losses of {ours:.0%}, by points"
    digits = next((digits for digits in range(4) if f"{ours:.{digits}%}" != f"{theirs:.{digits}%}"), 4)
    return f"with losses of {ours:.{digits}%} against the enemy's {theirs:.{digits}%}, by points"
