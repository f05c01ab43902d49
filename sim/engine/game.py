"""The interface that a game implements in Python."""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Literal, TypeVar

from sim.dice.exact import Chances
from sim.engine.attack_results import AttackResults
from sim.engine.fielding import Pairing
from sim.engine.scenario import Army, Fielded, Spec
from sim.engine.stat_cards import StatCard, plain_card
from sim.engine.tallies import Schema, Tallies
from sim.errors import InputError, KeyPath, Problem
from sim.scenes.cue import Cue
from sim.scenes.scene import Scene
from sim.shapes import Picture

if TYPE_CHECKING:
    from sim.engine.adviser import Adviser
    from sim.engine.match import Match
    from sim.engine.rerun import Rerun
    from sim.engine.state import Event

SpecT = TypeVar("SpecT", bound=Spec)

Data = dict[str, Any]
"""A scenario as it was read from TOML, not yet checked."""

ManyPairings = Callable[[Sequence[Pairing[SpecT]]], list["Match[Any] | None"]]


@dataclass(frozen=True)
class Attack:
    """A question for `Game.odds`. Its conditions are among those that the game offers."""

    attackers: tuple[Fielded, ...]
    target: Fielded
    range: float | None
    conditions: frozenset[str]


@dataclass(frozen=True)
class Odds:
    damage: Chances  # unsaved damage, before it is capped or shared out
    losses: Chances  # models removed
    target_models: int
    range: float
    conditions: frozenset[str]  # those asked for, and those that the units brought
    workings: tuple[str, ...]  # what was rolled and what was needed, a line each
    wounds: Chances | None = None  # wounds really removed, in a game whose models can have several
    wounds_each: int | None = None  # those of one of the target's models, in such a game
    obstacle: str = ""  # why no attack can be made at all, such as "out of range"
    better_range: float | None = None  # one at which more of the attackers' weapons can be used, if there is one


@dataclass(frozen=True)
class Narration:
    """An event of the log, in words and as facts for programs."""

    kind: str
    text: str
    facts: Mapping[str, Any]


class Game(ABC, Generic[SpecT]):
    """A game's module holds an instance named `GAME`.

    Importing it must not import Numba: the methods that need kernels import them when called.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    rules_version: ClassVar[int]
    """Rises whenever a scenario and a seed may give another result than before."""
    spec: type[SpecT]
    scenarios: ClassVar[Path]
    """The folder of built-in scenarios."""
    default_scenario: ClassVar[str]
    readers: ClassVar[Mapping[str, Callable[[bytes], tuple[Data, list[Problem]]]]] = {}
    """Readers for the game's own kinds of file, by suffix. Each gives scenario data and its problems."""
    lengths: ClassVar[Literal["cm", "inches"] | None] = None
    """What the game measures in, if it says. A spreadsheet's cell in another measure is refused."""
    counter_labels: ClassVar[Mapping[str, str]] = {}
    """What reports call a counter, where its name does not say whose it is: "Enemy units destroyed"."""
    _replay_shows_secrets: ClassVar[bool] = False  # and the state holds nothing of the future, such as a shuffled deck
    _speed: ClassVar[float] = 1  # about how many million events its battles play in a second

    def defaults(self) -> Data:
        """Tables that every scenario starts from and may change, such as the game's `units`."""
        return {}

    @abstractmethod
    def review(self, spec: SpecT) -> Iterable[Problem]:
        """Validation: the faults of a scenario whose values are each fine. What passes must be safe to play."""

    @abstractmethod
    def conditions(self, spec: SpecT) -> Mapping[str, str]:
        """What `sim odds --with` takes, and what each means."""

    @abstractmethod
    def odds(self, spec: SpecT, attack: Attack) -> Odds:
        """The exact result of an attack."""

    @abstractmethod
    def prepare(self, spec: SpecT) -> "Match[Any]":
        """Build the starting state and the lookup tables."""

    @abstractmethod
    def narrate(self, spec: SpecT, schema: Schema, event: "Event") -> Narration:
        """Put an event of the log into words."""

    @abstractmethod
    def picture(self, spec: SpecT, schema: Schema, state: Any) -> Picture:
        """A snapshot as plain shapes."""

    def step_picture(self, spec: SpecT, schema: Schema, before: Any, after: Any, events: Sequence["Event"]) -> Picture:
        """A step of the viewer, in a game with no `replay_scene`. It may draw the events between two snapshots."""
        return self.picture(spec, schema, after)

    def replay_scene(self, spec: SpecT, schema: Schema, state: Any) -> Scene:
        """The picture in parts. If it has the units as pieces, the viewer draws their moves and losses."""
        return Scene.of_picture(self.picture(spec, schema, state))

    def replay_cue(self, spec: SpecT, event: "Event") -> Cue:
        """Whether an event begins a step of the viewer, and who attacks whom. Otherwise a step is a whole decision."""
        return Cue()

    def why_it_ended(self, spec: SpecT, schema: Schema, state: Any) -> str:
        """What follows "Red wins in turn 5," or "The battle is drawn in turn 5,", such as "by 4 medals to 2"."""
        return ""

    def option_text(self, spec: SpecT, schema: Schema, state: Any, option: int) -> str | None:
        """For `sim advise`: an option in a player's words, given the state as `shortlist` left it.

        Options with the same words count as one. With None, the option is told by its number and its events.
        """
        return None

    def _adviser(self, spec: SpecT) -> "Adviser[SpecT, Any]":
        from sim.engine.adviser import Adviser

        return Adviser(self, spec, self.prepare(spec))

    def _attack_results(self, battle: "Rerun[Any]") -> AttackResults:
        return AttackResults()

    def solve(self, spec: SpecT) -> Tallies:
        """The tallies of one battle as exact chances, where that can be done."""
        raise InputError(f"--exact cannot solve {self.title}; leave it out to play battles instead")

    def outline(self, spec: SpecT) -> Sequence[str]:
        """What `sim check` says of how the rules were read, a sentence each."""
        return ()

    def stat_cards(self, spec: SpecT, written: Mapping[str, Data]) -> Mapping[str, StatCard]:
        """Each unit as `sim check` shows it. `written` has the values that the user gave it, or gave its base."""
        return {name: plain_card(unit) for name, unit in spec.units.items()}

    def set_up_picture(self, spec: SpecT) -> Picture | None:
        """The field before the battle, for `sim check`, in a game that has one to show."""
        return None

    def commentary(self, content: bytes) -> Sequence[str]:
        """What a file of the game's own kind holds beyond its scenario data. `sim new` keeps it as comments."""
        return ()

    def house_rules(self, spec: SpecT) -> Sequence[str]:
        """The assumptions behind a result that its reader should know, a sentence each."""
        return ()

    def muster(self, spec: SpecT, side: int, army: Army) -> Data | None:
        """Army building: the keys to replace in a side's table, so that it fields a generated army and not its own.

        None means that the army is not legal. `sim price` asks about thousands of armies, so this must be quick;
        those that it plays go through `review` as well. The army's order is random, and its counts are above 0.
        """
        return {"army": army, "units": {}}

    def prepare_pairings(self, spec: SpecT) -> "Callable[[SpecT], Match[Any] | None] | None":
        """A quick stand-in for `review` and `prepare`, for the many scenarios that differ from `spec` in their sides.

        It gives the match, or None for a scenario with an error. `spec` has passed `review`. Each scenario is a
        `model_copy` of it whose new values are each valid, so validators of a whole side or scenario have not seen it.
        One thread calls it at a time.
        """
        return None

    def _prepare_many_pairings(self, spec: SpecT) -> "ManyPairings[SpecT] | None":
        """As `prepare_pairings`, for several at once. Only the winners are wanted of these matches' battles."""
        prepare = self.prepare_pairings(spec)
        return None if prepare is None else lambda pairings: [prepare(each.spec()) for each in pairings]

    def unit_kinds(self, spec: SpecT, name: str) -> Iterable[str]:
        """Further keywords of a unit for `[lists]`, where its own values do not say what kind of unit it is."""
        return ()

    def tactics_to_try(self, spec: SpecT, side: int) -> Mapping[str, Sequence[Any]]:
        """The values that `sim tune` tries, for tactics whose type does not say. No values leave a tactic alone.

        Unasked, it tries every choice of a `Literal` or a flag, and a spread of a number that has both bounds.
        """
        return {}

    def placed_sides(self, spec: SpecT) -> Mapping[str, Data] | None:
        """For `sim new --placed`: by side, the keys to replace so that each unit stands where deployment puts it."""
        return None

    def training_scenario(self, rng: random.Random) -> Data | None:
        """A whole scenario, drawn at random, for the trainer to play. It skips those that `review` refuses."""
        return None

    def roster_paths(self, data: Data, row: Mapping[KeyPath, str]) -> Mapping[KeyPath, Sequence[KeyPath]]:
        """Where the cells of a spreadsheet's row go in a unit's table, for columns that do not spell out their path.

        `row` holds the text of each filled cell by its column, as ("musket", "range") for `Musket.Range`.
        A cell that is sent to a table only names it. `data` is the scenario, not yet checked.
        """
        return {}
