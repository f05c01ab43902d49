"""The scores of lists against each other. A pair is played only as often as its entry matters."""

import itertools
import zlib
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from sim.batch.job import Counts
from sim.batch.stages import Stages
from sim.studies.lists.armies import ArmySampler, Pairing
from sim.studies.lists.space import ArmyList, Mix
from sim.studies.stats import intervals
from sim.studies.stats.intervals import Estimate, Floats

_WORTH_SETTING_UP = 32  # battles
_QUIRK, _STRENGTH = 0.02, 0.1  # variances: of what is peculiar to a meeting, and of the lists' mean scores
_ENOUGH = 0.7  # of the battles wanted. Fewer calls are worth a little less precision


class Battles:
    """Plays pairs of lists on each side in turn, in every setting, so that no side's advantage enters a score."""

    def __init__(self, sampler: ArmySampler, stages: Stages, name: str) -> None:
        self._sampler, self._stages, self._name, self._calls = sampler, stages, name, itertools.count()
        self.fewest = 2 * len(sampler.data)  # that a pair can play
        self.played = self.drawn = 0
        self.rng = np.random.default_rng([stages.seed, zlib.crc32(name.encode())])
        self.refused: set[frozenset[ArmyList]] = set()

    def play(self, pairs: Sequence[tuple[ArmyList, ArmyList]], battles: float) -> Counts:
        """For each pair, the wins of each list and the draws, on new dice. They are 0 if the game refuses it."""
        settings = range(len(self._sampler.data))
        armies = [(dict(one), dict(other)) for one, other in pairs]
        pairings = [Pairing(setting, *each) for pair in armies for setting in settings for each in (pair, pair[::-1])]
        dice, each_way = f"{self._name} {next(self._calls)}", max(round(battles / self.fewest), 1)
        outcomes = self._sampler.play(self._stages, dice, pairings, each_way).reshape(len(pairs), self.fewest, 3)
        accepted = outcomes.sum(axis=2).min(axis=1) > 0
        self.played += int(outcomes.sum())
        self.drawn += int(outcomes[..., 2].sum())
        self.refused.update(map(frozenset, itertools.compress(pairs, ~accepted)))
        totals: Counts = (outcomes[:, ::2] + outcomes[:, 1::2, [1, 0, 2]]).sum(axis=1) * accepted[:, None]
        return totals


class Payoffs:
    """A list scores exactly 50% against itself. Two that have not met are judged by their scores against others."""

    def __init__(self, battles: Battles, lists: Iterable[ArmyList] = ()) -> None:
        self._battles = battles
        self.lists: list[ArmyList] = []
        self._outcomes = np.zeros((0, 0, 3))  # the row's wins, its losses and the draws
        self._is_refused = np.zeros((0, 0), np.bool_)
        self._lots = np.zeros((0, 0))  # a random number for each pair, above the diagonal
        self.add(lists)

    def add(self, lists: Iterable[ArmyList]) -> None:
        self.lists = list(dict.fromkeys([*self.lists, *lists]))
        more = (0, len(self.lists) - len(self._outcomes))
        self._outcomes = np.pad(self._outcomes, (more, more, (0, 0)))
        self._is_refused = np.pad(self._is_refused, (more, more))
        known, self._lots = self._lots, self._battles.rng.random(self._is_refused.shape)
        self._lots[: len(known), : len(known)] = known
        vars(self).pop("matrix", None)

    def weights(self, mix: Mix) -> Floats:
        return np.array([mix.get(army, 0.0) for army in self.lists])

    def mix(self, weights: Floats) -> dict[ArmyList, float]:
        """The commonest list comes first."""
        return {self.lists[i]: float(weights[i]) for i in np.argsort(-weights, kind="stable") if weights[i] > 0}

    @cached_property
    def matrix(self) -> Floats:
        """The score of the row against the column."""
        wins, losses, _ = self._outcomes.transpose(2, 0, 1)
        played = self._outcomes.sum(axis=2)
        leads, trust = (wins - losses) / (2 * played.clip(min=1)), 1 / (_QUIRK + 0.25 / played.clip(min=1e-12))
        laplacian = np.diag(trust.sum(axis=1) + 1 / _STRENGTH) - trust
        strengths = np.linalg.solve(laplacian, (trust * leads).sum(axis=1))  # by least squares
        return np.asarray(0.5 + np.where(played > 0, leads, (strengths[:, None] - strengths).clip(-0.5, 0.5)))

    def variances(self, weights: Floats) -> Floats:
        """Roughly that of each list's score against a mix."""
        played = self._outcomes.sum(axis=2)
        unmet = (played == 0) & ~np.eye(len(played), dtype=np.bool_)
        own = ((played > 0) / (4 * played.clip(min=1)) + unmet * _QUIRK) @ weights**2
        of_strength = 0.25 / played.sum(axis=1).clip(min=1) + _QUIRK / (played > 0).sum(axis=1).clip(min=1)
        return np.asarray(own + (unmet @ weights) ** 2 * of_strength)

    def resampled(self) -> Floats:
        """The matrix as other dice might have given it: a parametric bootstrap."""
        played, matrix = self._outcomes.sum(axis=2), self.matrix
        shrunk = (matrix * played + 1) / (played + 2)  # so that a few wins in a row do not pass for certainty
        variances = np.where(played > 0, shrunk * (1 - shrunk) / played.clip(min=1), _QUIRK)
        noise = np.triu(self._battles.rng.normal(0, np.sqrt(variances)), 1)
        return np.asarray(matrix + noise - noise.T)

    def sample(self, wanted: Floats) -> bool:
        """As `top_up`. But of the pairs that want very few battles, only some play, drawn by lot, and play more.

        Setting up a pair takes as long as dozens of its battles, so a large pool cannot afford them all.
        """
        wanted, least = np.maximum(wanted, wanted.T), min(len(wanted) / 3, _WORTH_SETTING_UP)
        return self.top_up(np.triu(wanted.clip(min=least) * (self._lots * least < wanted)))

    def top_up(self, wanted: Floats) -> bool:
        """Play until each pair has about as many battles as either of its entries wants. False if all had enough."""
        wanted, played = np.maximum(wanted, wanted.T), self._outcomes.sum(axis=2)
        rows, columns = np.nonzero(np.triu((played < _ENOUGH * wanted) & ~self._is_refused, 1))
        if not rows.size:
            return False
        lacking = (wanted - played)[rows, columns]
        size = max(lacking.mean(), self._battles.fewest)  # one call plays all: a pair is repeated if it needs more
        rows, columns = (
            np.repeat(each, np.ceil(lacking / size - (1 - _ENOUGH)).clip(min=1).astype(int)) for each in (rows, columns)
        )
        outcomes = self._battles.play(
            [(self.lists[i], self.lists[j]) for i, j in zip(rows, columns, strict=True)], size
        )
        np.add.at(self._outcomes, (rows, columns), outcomes)
        np.add.at(self._outcomes, (columns, rows), outcomes[:, [1, 0, 2]])
        self._is_refused[rows, columns] = self._is_refused[columns, rows] = ~outcomes.any(axis=1)
        vars(self).pop("matrix", None)
        return True

    def play(self, matches: Iterable[tuple[Mix, Mix, float]]) -> None:
        """Each is two mixes, and the battles wanted between them."""
        matches = list(matches)
        self.add(army for ours, theirs, _ in matches for army in (*ours, *theirs))
        wanted = np.zeros(self._is_refused.shape)
        for ours, theirs, battles in matches:
            wanted = np.maximum(wanted, battles * np.outer(self.weights(ours), self.weights(theirs)))
        self.top_up(wanted)

    def score(self, ours: Mix, theirs: Mix) -> Estimate:
        """Of two mixes that have been played. Each pair of lists is a stratum of the sample."""
        weights, played = np.outer(self.weights(ours), self.weights(theirs)), self._outcomes.sum(axis=2)
        matrix, counted = self.matrix, (weights > 0) & (played > 0)
        value = min(float((weights * matrix).sum()), 1.0)
        if not counted.any():
            return Estimate(*np.full(3, value))
        squares, scores, trials = weights[counted] ** 2, matrix[counted], played[counted]
        spread = scores * (1 - scores) - self._outcomes[..., 2][counted] / trials / 4
        effective = 1 / (squares / trials).sum()
        variance = effective * (squares * spread / (trials - 1)).sum()
        return intervals.bounded_mean(value, variance, effective, intervals.critical_value())
