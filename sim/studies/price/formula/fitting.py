"""Fitting the formula to measured worths, by generalised least squares with a search over the forms of its keys."""

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.studies.price.formula import forms
from sim.studies.price.formula.forms import Choice
from sim.studies.price.formula.keys import Key
from sim.studies.price.formula.model import Factor, Form, Formula, Units
from sim.studies.price.formula.profiles import Profile
from sim.studies.stats.intervals import Floats

_FIRST_PASSES, _MAX_PASSES = 2, 3  # before forms are chosen, and of choosing them
_FIRST_MISFIT = 0.1
_MISFITS = (0.005, 0.01, 0.02, 0.03, 0.045, 0.065, 0.09, 0.13, 0.2, 0.3, 0.5)  # as shares of a unit's cost
_SHARED = 0.5  # the misfit of a family over that of a unit
_SMALL = 0.7  # of the usual price. A cheaper unit is allowed the misfit of one that costs this much
_DEGREES_OF_FREEDOM = 2
_DIGITS = 3


@dataclass(frozen=True)
class Sample:
    """Units and their variants, with what the battles say that each is worth."""

    profiles: Sequence[Profile]
    worth: Floats
    covariance: Floats
    families: NDArray[np.intp]  # a unit shares its number with its upgrades, and with the variants of them all

    def where(self, wanted: NDArray[np.bool_]) -> "Sample":
        profiles = list(itertools.compress(self.profiles, wanted))
        return Sample(profiles, self.worth[wanted], self.covariance[np.ix_(wanted, wanted)], self.families[wanted])


class Fit(NamedTuple):
    formula: Formula
    covariance: Floats  # of its parameters


def fit(parts: str | None, keys: Sequence[Key], sample: Sample) -> Fit:
    fitter = _Fitter(Units(parts, keys, sample.profiles), sample)
    fitter.solve()
    for _ in range(_FIRST_PASSES):
        fitter.estimate_misfit()
        fitter.solve()
    for _ in range(_MAX_PASSES):
        fitter.estimate_misfit()
        has_changed = fitter.choose_forms()
        fitter.solve()
        if not has_changed:
            break
    fitter.estimate_misfit()
    fitter.solve()
    return fitter.result()


class _Fitter:
    """A worth differs from the formula by the noise of the battles, and by what the formula misses: its misfit.

    One part of that is shared by the whole family (a random effect). Its size is tied to that of the other, since a
    free one lets the fit explain the variants at the cost of the families' levels, on which a new unit's price rests.
    The other part follows Student's t, so that a few odd variants, such as immobile swordsmen, do not bend the fit.
    """

    def __init__(self, units: Units, sample: Sample) -> None:
        self.units, self.sample = units, sample
        self.usual_price = float(np.median(abs(sample.worth))) or 1.0
        self.choices = {name: forms.first_choice(key) for name, key in units.keys.items()}
        self.forms = self._forms(self.choices)
        self.parameters = np.concatenate(
            [np.zeros(len(units.weights)), self._priors(self.forms)[0][len(units.weights) :]]
        )
        by_weight = units.evaluate(self.forms, self.parameters).by_weight
        self.parameters[: len(by_weight)] = self.usual_price / len(by_weight) / by_weight.mean(axis=1).clip(min=1e-9)
        self.inflation = np.ones(len(sample.worth))  # of the variance of each one's own misfit
        self._whiten(self._total_covariance(sample.worth, _FIRST_MISFIT))

    def _forms(self, choices: Mapping[str, Choice]) -> list[Form]:
        of_keys = (forms.forms_of(self.units.keys[name], choice, self.units) for name, choice in choices.items())
        return [*forms.fixed_forms(self.units), *itertools.chain.from_iterable(of_keys)]

    def _priors(self, chosen: Sequence[Form]) -> tuple[Floats, Floats]:
        """The mean of each parameter, and 1 over its standard deviation."""
        priors = [(0.0, 10 * self.usual_price)] * len(self.units.weights)
        means, spreads = np.array(priors + [forms.prior(form, self.units, self.usual_price) for form in chosen]).T
        return means, 1 / spreads

    def _spreads(self, costs: Floats, misfit: float) -> Floats:
        return np.asarray(misfit * costs.clip(min=_SMALL * self.usual_price))

    def _total_covariance(self, costs: Floats, misfit: float) -> Floats:
        spreads, families = self._spreads(costs, misfit), self.sample.families
        pattern = np.diag(self.inflation) + _SHARED**2 * (families[:, None] == families)
        return np.asarray(self.sample.covariance + pattern * np.outer(spreads, spreads))

    def _whiten(self, covariance: Floats) -> None:
        """Residuals that are multiplied by `whitening` are independent, and have a variance of 1."""
        from scipy.linalg import solve_triangular

        self.whitening = solve_triangular(np.linalg.cholesky(covariance), np.eye(len(covariance)), lower=True)

    def _residuals(self, parameters: Floats) -> Floats:
        means, weights = self._priors(self.forms)
        errors = self.units.evaluate(self.forms, parameters).costs - self.sample.worth
        return np.concatenate([self.whitening @ errors, weights * (parameters - means)])

    def _jacobian(self, parameters: Floats) -> Floats:
        jacobian = self.units.evaluate(self.forms, parameters).jacobian(self.forms)
        return np.vstack([self.whitening @ jacobian, np.diag(self._priors(self.forms)[1])])

    def solve(self) -> None:
        """No weight may be negative, and nor may the worth of further attacks."""
        from scipy.optimize import least_squares

        lowest = np.array([0] * len(self.units.weights) + [0 if f.place == "strikes" else -np.inf for f in self.forms])
        start = self.parameters.clip(min=lowest)
        with np.errstate(over="ignore", invalid="ignore"):  # the solver shortens a step that overflows
            self.parameters = least_squares(
                self._residuals, start, self._jacobian, (lowest, np.inf), x_scale="jac", ftol=1e-4
            ).x

    def estimate_misfit(self) -> None:
        """Its size is found by restricted maximum likelihood, with the formula taken as linear."""
        from scipy.linalg import solve_triangular

        now, (means, weights) = self.units.evaluate(self.forms, self.parameters), self._priors(self.forms)
        jacobian = now.jacobian(self.forms)
        errors = self.sample.worth - now.costs + jacobian @ (self.parameters - means)
        of_priors = (jacobian / weights) @ (jacobian / weights).T

        def deviance(misfit: float) -> float:
            lower = np.linalg.cholesky(self._total_covariance(now.costs, misfit) + of_priors)
            return float(2 * np.log(lower.diagonal()).sum() + (solve_triangular(lower, errors, lower=True) ** 2).sum())

        misfit = min(_MISFITS, key=deviance)
        self._whiten(self._total_covariance(now.costs, misfit))
        self._discount_outliers(self.sample.worth - now.costs, self._spreads(now.costs, misfit))
        self._whiten(self._total_covariance(now.costs, misfit))

    def _discount_outliers(self, errors: Floats, spreads: Floats) -> None:
        """A step of expectation-maximisation: each variance follows the expected square of its misfit."""
        precision, variances = self.whitening.T @ self.whitening, self.inflation * spreads**2
        squares = (variances * (precision @ errors)) ** 2 + variances - variances**2 * precision.diagonal()
        self.inflation = (_DEGREES_OF_FREEDOM + squares / spreads**2) / (_DEGREES_OF_FREEDOM + 1)

    def choose_forms(self) -> bool:
        """Key by key, take the form that fits best if the formula is taken as linear. True if any has changed."""
        now, count = self.units.evaluate(self.forms, self.parameters), len(self.units.weights)
        of_weights = list((self.whitening @ now.by_weight.T).T)
        target = self.whitening @ (self.sample.worth - now.costs + now.jacobian(self.forms) @ self.parameters)
        columns: dict[Form, Floats] = {}

        def linear_fit(choices: Mapping[str, Choice]) -> tuple[float, Floats]:
            chosen = self._forms(choices)
            columns.update({form: self.whitening @ now.derivative(form) for form in chosen if form not in columns})
            rows, (means, weights) = np.array([*of_weights, *map(columns.get, chosen)]), self._priors(chosen)
            found = np.linalg.solve(rows @ rows.T + np.diag(weights**2), rows @ target + weights**2 * means)
            loss = ((target - found @ rows) ** 2).sum() + ((weights * (found - means)) ** 2).sum()
            return loss + sum(forms.penalty(self.units.keys[name], each) for name, each in choices.items()), found

        before = self.choices
        for name, key in self.units.keys.items():
            options = dict.fromkeys([self.choices[name], *forms.neighbours(key, self.choices[name], self.units)])
            self.choices = min((self.choices | {name: each} for each in options), key=lambda each: linear_fit(each)[0])
        if self.choices == before:
            return False
        self.forms = self._forms(self.choices)
        self.parameters = np.concatenate([self.parameters[:count], linear_fit(self.choices)[1][count:]])
        return True

    def result(self) -> Fit:
        """Its numbers are rounded, so that the printed formula is the one that gives the prices."""
        count, jacobian = len(self.units.weights), self._jacobian(self.parameters)
        sizes = self.parameters[:count] * self.units.evaluate(self.forms, self.parameters).by_weight.max(axis=1)
        weights = np.where(sizes < self.usual_price / 10**_DIGITS, 0, self.parameters[:count])
        factors = []
        for form, coefficient in zip(self.forms, self.parameters[count:].tolist(), strict=True):
            value = _rounded(math.exp(coefficient)) if form.is_multiplier else round(coefficient, _DIGITS - 1)
            factors.append(Factor(**dict(form), value=value))
        formula = Formula(
            parts=self.units.parts_name,
            keys=list(self.units.keys.values()),
            weights=dict(zip(self.units.weights, map(_rounded, weights), strict=True)),
            factors=factors,
        )
        return Fit(formula, np.asarray(np.linalg.inv(jacobian.T @ jacobian), np.float64))


def _rounded(number: float) -> float:
    return float(f"{number:.{_DIGITS}g}")
