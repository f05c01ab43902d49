"""One unit against one, solved as a Markov chain: the tallies of a run, as exact chances.

A state is the wounds that each unit has left, held as a matrix, within a stage: the range and the re-rolls left.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sim.engine.tallies import CASUALTIES, DRAWN, FATES, KILLS, LOSSES, MODELS_LEFT, SURVIVORS, Fate, Tallies
from sim.errors import InputError
from sim.games.custom.enums import Counter, Ending
from sim.games.custom.exact_unit import ExactUnit, Matrix, close_in
from sim.games.custom.scenario.forces import Forces, initiative_chance
from sim.games.custom.scenario.schema import Spec

MAX_STATES = 1_000_000
_NEGLIGIBLE = 1e-24

Pair = tuple[int, int]


class Stage(NamedTuple):
    gap: float
    rerolls: Pair


def solve(spec: Spec) -> Tallies:
    forces = Forces(spec)
    if len(forces.units) != 2:
        raise InputError(f"--exact solves one unit against one, but there are {len(forces.units)} units")
    if forces.moving and any(side.player != "heuristic" for side in forces.sides):
        raise InputError("--exact needs the heuristic player on both sides when units can move")
    return _Chain(forces).solve()


class _Chain:
    def __init__(self, forces: Forces) -> None:
        self.forces, self.rules = forces, forces.spec.rules
        first, second = self.units = ExactUnit(forces, 0), ExactUnit(forces, 1)
        self.shape = len(first.models), len(second.models)
        self._check_size(1)
        self.stops = np.stack([first.stops_at(second), second.stops_at(first).T], axis=-1)
        self.stop_pairs = [(int(a), int(b)) for a, b in np.unique(self.stops[1:, 1:].reshape(-1, 2), axis=0)]
        schema = forces.tally_schema()
        self.tallies = Tallies(schema, np.zeros(schema.length))
        # For each side: finished battles by outcome, whether its unit fled, and its wounds left.
        self.ended = [np.zeros((3, 2, size)) for size in self.shape]

    def _check_size(self, stages: int) -> None:
        if (states := stages * (self.shape[0] - 1) * (self.shape[1] - 1)) > MAX_STATES:
            raise InputError(f"--exact solves up to {MAX_STATES:,} states, but this battle has {states:,} or more")

    def solve(self) -> Tallies:
        start = np.zeros(self.shape)
        start[self.units[0].start_wounds, self.units[1].start_wounds] = 1.0
        first, second = self.forces.sides
        live = {Stage(self.forces.far, (first.rerolls, second.rerolls)): start}
        self._tally_levels(0, start)
        for turn in range(self.rules.start_turn, self.rules.turns + 1):
            live = self._play_turn(turn, live)
            fighting = sum(live.values(), np.zeros(self.shape))
            self._tally_levels(turn, fighting)
        self._end(self.rules.turns, Ending.TURN_LIMIT, self._winners_at_the_limit(), fighting, (0, 0))
        self._tally_finals()
        return self.tallies

    def _play_turn(self, turn: int, live: dict[Stage, Matrix]) -> dict[Stage, Matrix]:
        ready: dict[tuple[Stage, int | None, tuple[bool, bool]], Matrix] = defaultdict(lambda: np.zeros(self.shape))
        for stage, chances in live.items():
            for first, rerolls, chance in self._initiative(turn, stage.rerolls, chances.sum()):
                usable = (min(left, self.rules.turns - turn) for left in rerolls)  # one a turn at most
                rerolls = next(usable), next(usable)
                for stops in self.stop_pairs:
                    gap, moved = close_in(stage.gap, (self.units[0].move, self.units[1].move), stops)
                    if (part := chance * chances * (self.stops == stops).all(axis=-1)).any():
                        ready[Stage(gap, rerolls), first, moved] += part
            self._check_size(len({stage for stage, _, _ in ready}))

        after: dict[Stage, Matrix] = defaultdict(lambda: np.zeros(self.shape))
        for (stage, first, moved), chances in ready.items():
            outcome = self._attack(chances, stage.gap, first, moved)
            for fled in np.ndindex(2, 2):
                stands = [(unit.models > 0) & (not fled[unit.side]) for unit in self.units]
                both = np.outer(*stands)
                winners = np.where(stands[0][:, None], 0, np.where(stands[1], 1, DRAWN))
                ending = Ending.ROUTED if any(fled) else Ending.WIPED_OUT
                self._end(turn, ending, winners, outcome[fled] * ~both, fled)
                after[stage] += outcome[fled] * both
        return after

    def _initiative(self, turn: int, rerolls: Pair, weight: float) -> Iterator[tuple[int | None, Pair, float]]:
        """Each way that the roll-off can go: who strikes first, the re-rolls left, and its chance."""
        if self.rules.strikes != "initiative":
            yield None, (0, 0), 1.0
            return
        if self.rules.initiative is not None and turn == self.rules.start_turn:
            given = self.forces.spec.side_names.index(self.rules.initiative)
            self.tallies.counters[Counter.INITIATIVE_WON, given] += weight
            yield given, rerolls, 1.0
            return
        odds = initiative_chance(self.forces.spec)
        waiting: list[tuple[float, frozenset[int]]] = [(1.0, frozenset())]
        while waiting:
            reached, spent = waiting.pop()
            for winner, chance in enumerate((reached * odds, reached * (1 - odds))):
                loser = 1 - winner
                if rerolls[loser] and loser not in spent:
                    self.tallies.counters[Counter.REROLLS_SPENT, loser] += weight * chance
                    waiting.append((chance, spent | {loser}))
                else:
                    self.tallies.counters[Counter.INITIATIVE_WON, winner] += weight * chance
                    yield winner, (rerolls[0] - (0 in spent), rerolls[1] - (1 in spent)), chance

    def _attack(self, chances: Matrix, gap: float, first: int | None, moved: tuple[bool, bool]) -> Matrix:
        """Both attacks and morale. The result is by whether each unit fled, then by the wounds of each."""
        ours, theirs = self.units[::-1] if first else self.units
        chances = chances.T if first else chances
        our_band, their_band = ours.band(gap), theirs.band(gap)
        outcome = np.zeros((2, 2, *chances.shape))
        for models in range(1, ours.start + 1):
            block = chances[ours.wounds_with(models)]
            if block.sum() < _NEGLIGIBLE:
                continue
            self._count_attack(ours, our_band, block.sum())
            # By whether they will flee, our wounds and theirs. With the initiative, we are not yet struck.
            struck, answered = np.zeros((2, *block.shape)), np.zeros((2, *chances.shape))
            for targets in range(1, theirs.start + 1):
                if (pair := block[:, theirs.wounds_with(targets)]).sum() < _NEGLIGIBLE:
                    continue
                blow, theirs_left = ours.strike(our_band, moved[ours.side], models, targets)
                result = self._morale(theirs, theirs.flight_after(targets, theirs_left), pair @ blow)
                if first is None:
                    self._count_attack(theirs, their_band, pair.sum())
                    answer, ours_left = theirs.strike(their_band, moved[theirs.side], targets, models)
                    answered[:, ours_left, theirs_left] += answer.T @ result
                else:
                    struck[:, :, theirs_left] += result
            answered[:, ours.wounds_with(models), 0] += struck[:, :, 0]
            for survivors in range(1, theirs.start + 1):
                if (result := struck[:, :, theirs.wounds_with(survivors)]).any():
                    self._count_attack(theirs, their_band, result.sum())
                    answer, ours_left = theirs.strike(their_band, moved[theirs.side], survivors, models)
                    answered[:, ours_left, theirs.wounds_with(survivors)] += answer.T @ result
            possible = slice(ours.wounds_with(models).stop)
            outcome[:, :, possible] += self._morale(
                ours, ours.flight_after(models, possible)[:, None], answered[:, possible]
            )
        return outcome.transpose(1, 0, 3, 2) if first else outcome

    def _count_attack(self, unit: ExactUnit, band: int, chance: float) -> None:
        if unit.grid.bands[band].volleys:
            self.tallies.counters[Counter.ATTACKS, unit.side] += chance

    def _morale(self, unit: ExactUnit, flight: Matrix, chances: Matrix) -> Matrix:
        """Split chances along a new first axis: the unit stands, or it flees."""
        tested = ~np.isnan(flight)
        self.tallies.counters[Counter.MORALE_TESTS, unit.side] += (chances * tested).sum()
        flight = np.where(tested, flight, 0.0)
        return np.stack([chances * (1 - flight), chances * flight])

    def _winners_at_the_limit(self) -> Matrix:
        first, second = self.units
        lead = np.subtract.outer(first.models * second.profile.models, second.models * first.profile.models)
        return np.where((lead == 0) | (self.rules.at_limit == "draw"), DRAWN, lead < 0)

    def _end(self, turn: int, ending: Ending, winners: Matrix, chances: Matrix, fled: tuple[int, ...]) -> None:
        for winner in range(3):
            won = chances * (winners == winner)
            self.tallies.results[winner, ending, turn] += won.sum()
            for side in range(2):
                self.ended[side][winner, fled[side]] += won.sum(axis=1 - side)

    def _levels(self, unit: ExactUnit, chances: Matrix) -> dict[int, Matrix]:
        """From chances by whether it fled and its wounds left, to chances by the level of each series."""
        width, lost = self.tallies.schema.series[CASUALTIES].most + 1, unit.start - unit.models
        return {
            CASUALTIES: np.bincount(lost, chances.sum(axis=0), width).astype(float),
            SURVIVORS: np.bincount(np.outer([1, 0], unit.models).ravel(), chances.ravel(), width).astype(float),
        }

    def _tally_levels(self, turn: int, fighting: Matrix) -> None:
        for unit in self.units:
            chances = self.ended[unit.side].sum(axis=0)
            chances[0] += fighting.sum(axis=1 - unit.side)
            for series, levels in self._levels(unit, chances).items():
                changes = self.tallies.changes(series)[unit.side]
                changes[turn] = levels - changes[:turn].sum(axis=0)
                changes[turn, 0] -= 1.0  # every series starts at 0

    def _tally_finals(self) -> None:
        for unit, ended in zip(self.units, self.ended, strict=True):
            side, models = unit.side, unit.models
            for winner in range(3):
                for series, levels in self._levels(unit, ended[winner]).items():
                    self.tallies.finals(series)[side, winner] = levels
            stood, fled = ended.sum(axis=0)
            row = self.tallies.units[side]
            row[LOSSES] = self.tallies.units[1 - side, KILLS] = (stood + fled) @ (unit.start - models)
            fates = {Fate.SURVIVED: stood * (models > 0), Fate.DESTROYED: stood * (models == 0), Fate.FLED: fled}
            for fate, chances in fates.items():
                row[FATES + fate], row[MODELS_LEFT + fate] = chances.sum(), chances @ models
            self.tallies.counters[Counter.UNITS_FLED, side] = fled.sum()
            wounds_lost = unit.start_wounds - np.arange(len(models))
            self.tallies.counters[Counter.WOUNDS_DEALT, 1 - side] = (stood + fled) @ wounds_lost
