"""A battle explained: the chance to win, the turning points and each side's luck, as facts and in words."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

from sim.dice import exact
from sim.engine.attack_results import AttackResult, AttackResults
from sim.engine.game import Game
from sim.engine.scenario import DRAW, Spec
from sim.report.win_chart import TurningPoint, WinChart
from sim.studies.common.luck import Luck, luck_of
from sim.studies.common.rarity import rarity_of
from sim.studies.common.steps import steps_of
from sim.studies.common.win_chances import LEAST_SWING, Swing, WinChances, win_chances
from sim.studies.common.wording import SideName, capitalised
from sim.studies.stats import intervals
from sim.words import counted

if TYPE_CHECKING:
    from sim.engine.rerun import Rerun

_MOST_LINES_TOLD = 4


class Explanation:
    """Each part is worked out when it is first needed. With 0 `rollouts` there is no chance to win."""

    NO_POINT = f"There is no turning point: no step clearly moved the chance by {100 * LEAST_SWING:.0f} points."

    def __init__(
        self, game: Game[Any], spec: Spec, battle: "Rerun[Any]", rollouts: int | None = None, share_of_work: float = 1.0
    ) -> None:
        self.game, self.spec, self.battle = game, spec, battle
        self.rollouts, self._share_of_work, self._schema = rollouts, share_of_work, battle.match.schema
        self.steps = steps_of(game, spec, battle.transcript)
        self.names = [SideName(side) for side in self._schema.sides]
        self.labels = [capitalised(str(name).removeprefix("the ")) for name in self.names]

    @cached_property
    def chances(self) -> WinChances | None:
        if self.rollouts == 0:
            return None
        redeals = not self.game._replay_shows_secrets
        return win_chances(self.battle, self.steps, redeals, self.rollouts, self._share_of_work * self.game._speed)

    @cached_property
    def results(self) -> AttackResults:
        return self.game._attack_results(self.battle)

    @cached_property
    def luck(self) -> list[Luck]:
        """By side. It is empty in a game that does not say what its attacks could have done."""
        return [luck_of(self.results.attacks, side) for side in range(2)] if self.results.measure else []

    @cached_property
    def _attacks_by_event(self) -> dict[int, list[AttackResult]]:
        found = defaultdict(list)
        for attack in self.results.attacks:
            found[attack.event].append(attack)
        return dict(found)

    def line(self, event: int) -> str:
        """An event in words. An attack ends in what it was expected to do, and what it did."""
        text = self.game.narrate(self.spec, self._schema, self.battle.events[event]).text
        attacks, parts = self._attacks_by_event.get(event, ()), []
        for attack in attacks:
            whose = f"{self.names[attack.side]} " * (len(attacks) > 1)
            amounts = f"{exact.mean(attack.chances):.1f} {self.results.measure}s, got {attack.actual:,}{attack.remark}"
            parts.append(f"{whose}expected {amounts}")
        return f"{text} ({capitalised('; '.join(parts))}.)" if parts else text

    def attack_facts(self) -> Iterator[dict[str, Any]]:
        ids = {number: unit.id for number, unit in enumerate(self._schema.units)}
        numbers = [number for number, step in enumerate(self.steps) for _ in step.events]
        for attack in self.results.attacks:
            event, expected = self.battle.events[attack.event], exact.mean(attack.chances)
            unit, target = (event.unit, event.target) if attack.side == event.side else (event.target, event.unit)
            rarity = rarity_of(attack.chances, attack.actual)
            yield {
                "step": numbers[attack.event],
                "turn": int(event.turn),
                "side": self._schema.sides[attack.side],
                "unit": ids.get(unit),
                "target": ids.get(target),
                "expected": expected,
                "actual": attack.actual,
                "luck": attack.actual - expected,
                "at_least": rarity.at_least,
                "at_most": rarity.at_most,
            }

    def chance_facts(self) -> Iterator[dict[str, Any]]:
        if not (chances := self.chances):
            return
        totals = chances.outcomes.sum(axis=1, keepdims=True)
        rates = intervals.rate(chances.outcomes, totals)
        for number, step in enumerate(self.steps):
            is_over = number >= chances.decided_from
            values, lows, highs = (part[number].tolist() for part in ([rates.value] * 3 if is_over else rates))
            outcomes = zip((*self._schema.sides, DRAW), values, lows, highs, strict=True)
            yield {
                "step": number,
                "turn": step.turn,
                "outcomes": {name: {"rate": rate, "low": low, "high": high} for name, rate, low, high in outcomes},
                "rollouts": 0 if is_over else int(totals[number, 0]),
                "from_step": chances.sources[number],
            }

    def turning_point_facts(self) -> Iterator[dict[str, Any]]:
        for swing in self.chances.turning_points if self.chances else ():
            size, margin = abs(swing.change), intervals.critical_value() * swing.error
            yield {
                "step": swing.after,
                "turn": self.steps[swing.after].turn,
                "side": self._schema.sides[swing.change < 0],
                "gain": size,
                "low": size - margin,
                "high": min(size + margin, 1.0),
                "text": self._turning_point(swing),
            }

    def _turning_point(self, swing: Swing) -> str:
        assert self.chances
        before, after = self.chances.shown[[swing.before, swing.after]]
        side = int(swing.change < 0)
        if before[1 - side] - after[1 - side] > 2 * (after[side] - before[side]):  # it was mostly a draw that gained
            side = 1 - side
        first = swing.before + 1 if self.chances.is_thinned else swing.after
        when = f"step {first:,}" if first == swing.after else f"steps {first:,} to {swing.after:,}"
        verb = "rises" if after[side] > before[side] else "falls"
        change = f"the chance that {self.names[side].does('win')} {verb} from {before[side]:.0%} to {after[side]:.0%}"
        deeds = self._deeds(range(self.steps[first].events.start, self.steps[swing.after].events.stop), swing)
        return f"Turn {self.steps[swing.after].turn}, {when}: {change}. {deeds}".strip()

    def _deeds(self, events: range, swing: Swing) -> str:
        """The attack whose luck did most for the side that gained, or else how the last step began."""

        def gain(attack: AttackResult) -> float:
            return (attack.actual - exact.mean(attack.chances)) * (1 - 2 * attack.side) * swing.change

        last = self.steps[swing.after].events
        attacks = [attack for attack in self.results.attacks if attack.event in events and gain(attack) > 0]
        if attacks and (best := max(attacks, key=gain).event) not in last:
            return f"Among them: {self._on_its_own(best)}"
        return " ".join([*map(self._on_its_own, last[:1]), *map(self.line, last[1:_MOST_LINES_TOLD])])

    def _on_its_own(self, event: int) -> str:
        """In the log, "It" is the unit of the line before."""
        line = self.line(event)
        return self._schema.name_of(self.battle.events[event].unit) + line[2:] if line.startswith("It ") else line

    def luck_sentences(self) -> Iterator[str]:
        for name, luck in zip(self.names, self.luck, strict=False):
            if luck.attacks:
                errors = luck.luck / luck.spread if luck.spread else 0.0
                kind = "good" if errors > 0 else "bad"
                verdict = "ordinary" if abs(errors) < 1 else f"{'very ' * (abs(errors) >= 2)}{kind}"
                got = f"{counted(luck.actual, self.results.measure)} from {counted(luck.attacks, 'attack')}"
                against = (
                    f"against {luck.expected:,.1f} expected ({luck.luck:+,.1f}, where ±{luck.spread:,.1f} is usual)"
                )
                yield capitalised(f"{name} had {verdict} luck: {got}, {against}.")

    def method(self) -> str:
        """How the chance to win was found, and how exact it is."""
        assert self.chances
        count = self.chances.rollouts
        margin = float(intervals.rate(count / 2, count).half_width)
        after = "some of the steps" if self.chances.is_thinned else "each step that can change it"
        secrets = "" if self.game._replay_shows_secrets else ", and a new guess at whatever the side to move cannot see"
        text = (
            f"The chance to win comes from playing the battle to its end {counted(count, 'time')} after {after}, "
            f"with new dice{secrets}. It is good to about ±{100 * margin:.0f} percentage "
            "points, 19 times in 20."
        )
        if any(side.player == "search" for side in self.spec.sides.values()):
            text += (
                " Search is too slow for that, so the heuristic player takes its place: the chart is the chance if it "
                "took over, and is likely to understate a side that searches against one that does not."
            )
        return text

    def luck_method(self) -> str:
        samples = self.results.samples
        how = f"the mean of {samples:,} other rolls of the same attack" if samples else "exact"
        return (
            f"An attack's expected result is {how}, as things stood when its dice were rolled. Luck is what a side's "
            "attacks did, less that. It leaves out other chance, such as morale, initiative and cards."
        )

    def chart(self) -> WinChart | None:
        if not self.chances:
            return None
        points = [TurningPoint(each["step"], each["text"]) for each in self.turning_point_facts()]
        remarks = [self.NO_POINT] * (not points) + list(self.luck_sentences())
        return WinChart(self.labels, self.chances.shown[:, :2].round(3).tolist(), points, remarks, self.method())
