"""What a battle reports to the engine: its series after every turn, and each unit's fate at the end."""

from sim.engine.recording import tally_kills, tally_unit, track
from sim.engine.state import Tables
from sim.engine.tallies import CASUALTIES, SURVIVORS, Fate
from sim.games.flames_of_war import enums
from sim.games.flames_of_war.enums import Role, Status
from sim.games.flames_of_war.rules.platoons import platoons_destroyed, platoons_on_table
from sim.games.flames_of_war.state import Battle, platoon_at, platoon_range, team_count
from sim.jit import kernel, scratch

_SERIES = enums.VICTORY_POINTS + 1


@kernel
def record_turn(battle: Battle, tables: Tables) -> None:
    """A platoon is in one of four series: on the table, withdrawn, routed while withdrawing, or otherwise destroyed."""
    levels = scratch(_SERIES)
    for side in range(2):
        for series in range(_SERIES):
            levels[series] = 0
        for number in platoon_range(battle, side):
            platoon = platoon_at(battle, number)
            teams, is_platoon = team_count(platoon), platoon.role == Role.PLATOON
            levels[CASUALTIES] += platoon.start_teams - teams
            levels[SURVIVORS] += teams if platoon.status <= Status.IN_RESERVE else 0
            levels[enums.WITHDRAWN] += is_platoon & (platoon.status == Status.WITHDRAWN)
            levels[enums.ROUTED] += is_platoon & (platoon.status == Status.ROUTED)
        levels[enums.ON_TABLE] = platoons_on_table(battle, side)
        levels[enums.DESTROYED] = platoons_destroyed(battle, side) - levels[enums.ROUTED]
        levels[enums.VICTORY_POINTS] = battle.sides[side].victory_points
        if side == battle.settings.defender:
            levels[enums.DELAY_COUNTERS] = battle.delay_counters
            for index in range(battle.settings.objective_count):
                levels[enums.OBJECTIVES_LEFT] += battle.objectives[index].is_present
        for series in range(_SERIES):
            if levels[series] != battle.core.layout.series[series].levels[side]:
                track(battle.core, tables, series, side, levels[series])


@kernel
def finish(battle: Battle, tables: Tables) -> None:
    """A battery's observers are part of its unit. If they outlive it, the unit has fled."""
    losses = left = 0
    for number in range(battle.sides[1].end - 1, -1, -1):  # observers come after their battery
        platoon = platoon_at(battle, number)
        teams = team_count(platoon)
        losses, left = losses + platoon.start_teams - teams, left + teams
        tally_kills(battle.core, tables, platoon.unit, platoon.kills)
        if platoon.role != Role.OBSERVER:
            fate = Fate.FLED if left else Fate.DESTROYED
            if platoon.status <= Status.WITHDRAWN:
                fate = Fate.WITHDRAWN if platoon.status == Status.WITHDRAWN else Fate.SURVIVED
            tally_unit(battle.core, tables, platoon.unit, fate.value, losses, left, 1)
            losses = left = 0
