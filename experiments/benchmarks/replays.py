"""Checks what a replay explains, over many battles of each game: `python replays.py [BATTLES [SCENARIO ...]]`.

Luck must average 0. The chance to win must be calibrated, and must sharpen as a battle goes on.
A scenario may be followed by settings, as in `custom,sides.crown.player=search`.
"""

import sys
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

import sim
from sim import games
from sim.engine.rerun import Rerun
from sim.studies.common.explanation import Explanation

SEED = 2024
SHARE_OF_WORK = 0.02  # of a replay's rollouts. It plays on from fewer steps, and so has time for more battles
BANDS = 5


def explained_battles(scenario: str, battles: int) -> Iterator[Explanation]:
    name, *settings = scenario.split(",")
    loaded = sim.load(name, set=dict(setting.split("=") for setting in settings))
    game, spec = loaded.game_definition, loaded.spec
    match = game.prepare(spec)
    for trial in range(battles):
        yield Explanation(game, spec, Rerun(match, SEED, trial), share_of_work=SHARE_OF_WORK)


def forecasts(battle: Explanation) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Before the battle is over: each side's chance to win after each step, and whether it did."""
    assert battle.chances
    shares = battle.chances.shares
    chances = shares[: battle.chances.decided_from, :2]
    return chances, np.broadcast_to(shares[-1, :2], chances.shape)


def report(scenario: str, battles: int) -> None:
    lucks, bands, briers = [], [], []
    for battle in explained_battles(scenario, battles):
        lucks.append([(luck.luck, luck.expected) for luck in battle.luck])
        chances, wins = forecasts(battle)
        band = np.minimum(chances * BANDS, BANDS - 1).astype(int).ravel()
        figures = np.ones_like(wins), chances, wins, np.sqrt(chances * (1 - chances))
        bands.append([np.bincount(band, each.ravel(), BANDS) for each in figures])
        errors = ((chances - wins) ** 2).mean(axis=1)
        briers.append(errors[np.linspace(0, len(errors) - 1, 5).round().astype(int)][:4])
    luck, expected = np.transpose(lucks, (2, 0, 1))
    margins = 1.96 * luck.std(axis=0, ddof=1) / np.sqrt(battles)
    print(f"{scenario}, {battles:,} battles")
    for side in range(2):
        print(f"  luck {luck[:, side].mean():+.2f} ± {margins[side]:.2f}, of {expected[:, side].mean():.1f} expected")
    steps, said, won, spreads = np.transpose(bands, (1, 0, 2))
    totals = np.maximum(steps.sum(axis=0), 1)
    margins = 1.96 * np.sqrt((spreads**2).sum(axis=0)) / totals  # at most: as if a battle's steps all erred together
    for forecast, outcome, margin in zip(said.sum(axis=0) / totals, won.sum(axis=0) / totals, margins, strict=True):
        print(f"  said {forecast:.1%}, won {outcome:.1%} ± {margin:.1%}")
    print("  Brier score at the start, and after each quarter:", np.mean(briers, axis=0).round(3), flush=True)


if __name__ == "__main__":
    for each in sys.argv[2:] or games.names():
        report(each, int(sys.argv[1]) if sys.argv[1:] else 300)
