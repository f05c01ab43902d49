"""For `sim advise`: a decision is a side's turn, from what it withdraws to where each platoon goes and fires."""

import math
from collections.abc import Iterator, Sequence

from sim.engine.adviser import Action, Choice, forcing, in_turns
from sim.engine.continuation import Logged, shortlisted
from sim.engine.state import NOBODY
from sim.games.flames_of_war import enums
from sim.games.flames_of_war.enums import IN_PLACE, TENTHS, Change, Duty, EventKind, Role, split_kind
from sim.games.flames_of_war.player_state import Candidate
from sim.games.flames_of_war.rules.distances import CHARGE, HOLDING_DISTANCE
from sim.games.flames_of_war.rules.platoons import is_on_table, objective_distance
from sim.games.flames_of_war.scenario.schema import Spec
from sim.games.flames_of_war.state import Battle, platoon_range
from sim.games.flames_of_war.troop_state import Platoon
from sim.games.flames_of_war.view.render import piece_number
from sim.tabletop.aabb import box_gap
from sim.tabletop.adviser import TabletopAdviser

_ATTACKS = {EventKind.SHOOT: "fires at", EventKind.BOMBARD: "bombards", EventKind.CHARGE: "assaults"}
_PLACES = {EventKind.AMBUSH: "springs its ambush at", EventKind.ARRIVE: "arrives at"}


class GameAdviser(TabletopAdviser[Spec, Battle]):
    events_per_option = 300_000

    def turn(self, state: Battle) -> int:
        return int(state.core.turn + (state.core.side == state.first_side))

    def hide(self, state: Battle) -> None:
        """The enemy's tasks are guessed from what can be seen, unless the scenario itself has fixed them."""
        enemy, start = 1 - state.core.side, self.match.start[0]
        is_as_written = state.settings.set_up_count == 1 and state.core.turn == self._turn_at_start(state)
        present = [index for index in range(state.settings.objective_count) if state.objectives[index].is_present]
        state.sides[enemy].focus = start.sides[enemy].focus
        for number in platoon_range(state, enemy):
            platoon = state.platoons[number]
            platoon.task, platoon.sent_to = start.platoons[number].task, NOBODY
            if is_on_table(platoon) and present and not is_as_written:
                ranges = {n: math.dist((platoon.x, platoon.y), _place_of(state, n)) for n in present}
                platoon.task = min(ranges, key=ranges.__getitem__)

    @staticmethod
    def _turn_at_start(state: Battle) -> int:
        return state.settings.first_turn - (not state.is_turn_half_played)

    def choices(self, state: Battle) -> Iterator[Choice[Battle]]:
        """Search's changes to the whole turn; then one platoon's other orders; then the rest of search's."""
        yield Choice(state)
        listed, count = shortlisted(self.match, state)
        changes = [(listed.ai.candidates[option], option) for option in range(1, count)]

        def taken(change: Candidate, option: int) -> Choice[Battle]:
            is_group = change.change in (Change.WITHDRAW, Change.GIVE_UP, Change.WAIT)
            return Choice(listed, option, option if is_group else None, list(self._lasting(listed, change)))

        yield from (taken(*each) for each in changes if each[0].platoon == NOBODY or each[0].change == Change.WITHDRAW)
        ours = (state.platoons[number] for number in platoon_range(state, state.core.side))
        orders = (_orders(state, each) for each in ours if is_on_table(each) and each.role != Role.OBSERVER)
        yield from in_turns([*orders, (taken(*each) for each in changes if each[0].platoon != NOBODY)])

    def _lasting(self, state: Battle, change: Candidate) -> Iterator[Action]:
        """Some changes hold for the later turns too."""
        if change.change in (Change.FOCUS, Change.SEND):
            who = "the whole force" if change.platoon == NOBODY else self.name(state.platoons[change.platoon].unit)
            if change.objective == NOBODY:
                yield Action(NOBODY, "aim", f"let {who} make for any objective")
            else:
                yield Action(NOBODY, "aim", f"commit {who} to {list(self.spec.objectives)[change.objective]}")

    def actions(self, choice: Choice[Battle], events: Sequence[Logged]) -> Iterator[Action]:
        for event in events:
            kind, by_observer, at_observer = split_kind(event.kind)
            if event.side == choice.state.core.side and not by_observer:
                first, second, third, _ = event.values
                if kind == EventKind.WITHDRAW:
                    yield Action(NOBODY, "withdrawal", f"withdraw {self.name(event.unit)}")
                elif kind == EventKind.REMOVE_OBJECTIVE:
                    yield Action(
                        NOBODY, f"removal {first}", f"remove the objective {list(self.spec.objectives)[first]}"
                    )
                elif kind in _PLACES:
                    yield self.move(event.unit, _PLACES[kind], first / TENTHS, second / TENTHS, "arrival")
                elif kind == EventKind.MOVE and not third & IN_PLACE:
                    verb = "moves at the double to" if third else "moves to"
                    yield self.move(event.unit, verb, first / TENTHS, second / TENTHS)
                elif kind in (EventKind.DIG_IN, EventKind.PIVOT):
                    yield Action(event.unit, "move", "digs in" if kind == EventKind.DIG_IN else "turns")
                elif kind in _ATTACKS:
                    verb = _ATTACKS[kind] + " an observer of" * bool(at_observer)
                    attack = self.attack(event, verb, "assault" if kind == EventKind.CHARGE else "fire")
                    yield attack._replace(target=piece_number(event.target, at_observer))


def _place_of(state: Battle, objective: int) -> tuple[float, float]:
    return state.objectives[objective].at.x, state.objectives[objective].at.y


def _orders(state: Battle, platoon: Platoon) -> Iterator[Choice[Battle]]:
    """To an objective that it can reach; to assault; to stand and fire, at the nearest enemies first; to dig in."""

    def order(action: enums.Action, place: int = 0, target: int = NOBODY) -> Choice[Battle]:
        return Choice(forcing(state, platoon.number, action, place, target))

    for index in range(state.settings.objective_count):
        way = objective_distance(state, platoon, state.objectives[index]) - HOLDING_DISTANCE
        if state.objectives[index].is_present and 0 < way <= 2 * platoon.max_move:
            yield order(enums.Action.MOVE if way <= platoon.min_move else enums.Action.DOUBLE, index)
    enemies = (state.platoons[number] for number in platoon_range(state, 1 - platoon.side))
    for gap, enemy in sorted((box_gap(platoon.box, each.box), each.number) for each in enemies if is_on_table(each)):
        if platoon.duty in (Duty.INFANTRY, Duty.ARMOUR) and gap < platoon.min_move + CHARGE:
            yield order(enums.Action.MOVE, target=enemy)
        if gap <= platoon.reach:
            yield order(enums.Action.STAY, target=enemy)
    yield order(enums.Action.STAY)
    if not platoon.is_armoured:
        yield order(enums.Action.DIG_IN)
