"""Bombardments: spotting, ranging in, and the template."""

from sim.engine.bits import pop_lowest
from sim.engine.state import NOBODY, Tables
from sim.games.flames_of_war.enums import Counter, EventKind, Role
from sim.games.flames_of_war.rules.casualties import (
    apply_effect,
    armour_save,
    count_losses,
    remove_losses,
    unarmoured_save,
)
from sim.games.flames_of_war.rules.events import log_event, tally
from sim.games.flames_of_war.rules.line_of_sight import is_concealed, is_gone_to_ground, is_in_sight, is_screened
from sim.games.flames_of_war.rules.platoon_index import enemy_at, platoon_in, platoons_near
from sim.games.flames_of_war.rules.platoons import is_on_table, is_working
from sim.games.flames_of_war.rules.rolls import passes, score_to_hit
from sim.games.flames_of_war.state import Battle, platoon_at, profile_of, team_at, team_range
from sim.games.flames_of_war.troop_state import Platoon, Team
from sim.jit import inline, kernel
from sim.tabletop.blocks import EPSILON, Block
from sim.tabletop.geometry import length

UNSEEN = 99  # in place of a score to range in
REPEAT = 4  # in the log, in place of the try on which a battery ranged in
_TRIES = 3
_SAME_POINT = 1.5  # how near the last aiming point a team must be for a repeat


@kernel
def guns_ready(battle: Battle, platoon: Platoon) -> int:
    guns = 0
    if platoon.battery.reach and not platoon.is_pinned:
        for index in team_range(platoon):
            team = team_at(battle, index)
            guns += profile_of(battle, team).bombards & is_working(team) & (not team.has_moved)
    return guns


@inline
def may_widen(guns: int) -> bool:
    """Whether a battery may give up its re-roll for a wider template."""
    return 6 <= guns <= 13


@kernel
def template(guns: int, is_wide: bool, x: float, y: float) -> tuple[Block, int]:
    """The template, square to the table; and 1 if misses are re-rolled, or -1 if hits are."""
    size = int(guns >= 9) + int(guns >= 14) + int(is_wide and may_widen(guns))
    reroll = -1 if guns <= 2 else int(guns >= 14 or (guns >= 6 and not is_wide))
    return Block(x, y, 0.0, 1.0, 6.0 if size >= 1 else 3.0, 6.0 if size >= 2 else 3.0), reroll


@kernel
def teams_near(battle: Battle, side: int, area: Block, distance: float) -> int:
    found, platoons = 0, platoons_near(battle, side, area, distance)
    while platoons:
        place, platoons = pop_lowest(platoons)
        for index in team_range(platoon_in(battle, side, place)):
            across = max(abs(team_at(battle, index).x - area.x) - area.half_width, 0.0)
            along = max(abs(team_at(battle, index).y - area.y) - area.half_depth, 0.0)
            found += across * across + along * along <= (distance + EPSILON) * (distance + EPSILON)
    return found


@kernel
def score_to_range_in(battle: Battle, platoon: Platoon, target: Platoon, aim: Team) -> int:
    """By the best spotter who has not moved and sees the team: the leader, an observer or the company commander."""
    side, best = battle.sides[platoon.side], UNSEEN
    for number in range(platoon.number, side.end):
        group = platoon_at(battle, number)
        if (group.unit == platoon.unit or number == side.headquarters) and is_on_table(group):
            spotter = team_at(battle, group.first)
            is_ready = not (spotter.has_moved or spotter.is_bailed_out)
            if is_ready and is_in_sight(battle, spotter.x, spotter.y, aim.x, aim.y):
                is_hidden = is_concealed(battle, aim) or is_screened(battle, battle.settings.concealing, spotter, aim)
                needed = score_to_hit(target.hit_on, False, is_hidden, is_gone_to_ground(aim), False)
                best = min(best, needed + int(group.role == Role.HEADQUARTERS) + int(battle.is_dark))
    return best


@kernel
def may_repeat(battle: Battle, platoon: Platoon, aim: Team) -> bool:
    """Whether a staff team can put the last turn's bombardment down again, on or beside this team."""
    battery = platoon.battery
    if battery.turn == battle.core.turn - 1 and length(aim.x - battery.x, aim.y - battery.y) <= _SAME_POINT:
        for index in team_range(platoon):
            if profile_of(battle, team_at(battle, index)).staff:
                return True
    return False


@kernel
def _range_in(battle: Battle, platoon: Platoon, needed: int) -> int:
    """The try that succeeds, from 1, or else 0."""
    for attempt in range(1, _TRIES + 1):
        has_reroll = attempt == 1 and platoon.battery.is_mortar
        if passes(battle, platoon, needed) or (has_reroll and passes(battle, platoon, needed)):
            return attempt
    return 0


@kernel
def bombard(battle: Battle, tables: Tables, platoon: Platoon, target: Platoon, aim: Team, is_wide: bool) -> None:
    """Under a repeat, the template falls where it did before."""
    battery, guns, is_repeat = platoon.battery, guns_ready(battle, platoon), may_repeat(battle, platoon, aim)
    attempt = 1 if is_repeat else _range_in(battle, platoon, score_to_range_in(battle, platoon, target, aim))
    if not attempt:
        log_event(battle, tables, EventKind.BOMBARD, platoon, target, (0, 0, 0, 0))
        return
    if not is_repeat:
        battery.x, battery.y = aim.x, aim.y
    battery.turn, platoon.fired_at, platoon.fired_in_full = battle.core.turn, NOBODY, True
    for index in team_range(platoon):
        team_at(battle, index).has_fired |= profile_of(battle, team_at(battle, index)).bombards
    area, reroll = template(guns, is_wide, battery.x, battery.y)
    under, hits = _shell(battle, tables, platoon, area, platoon.skill + attempt - 1 + int(guns == 1), reroll)
    kills = count_losses(battle, target.side)
    values = REPEAT if is_repeat else attempt, under, hits, kills
    log_event(battle, tables, EventKind.BOMBARD, platoon, target, values)
    tally(battle, tables, Counter.BOMBARDMENTS, platoon.side, 1)
    tally(battle, tables, Counter.HITS, platoon.side, hits)
    platoon.kills += kills
    remove_losses(battle, tables, target.side)


@kernel
def _shell(battle: Battle, tables: Tables, platoon: Platoon, area: Block, needed: int, reroll: int) -> tuple[int, int]:
    """Roll for each enemy team under the template, of whatever platoon. Gives their number, and the hits."""
    battery, under, hits = platoon.battery, 0, 0
    enemies = platoons_near(battle, 1 - platoon.side, area, EPSILON)
    while enemies:
        place, enemies = pop_lowest(enemies)
        target = enemy_at(battle, platoon, place)
        for index in team_range(target):
            team = team_at(battle, index)
            if abs(team.x - area.x) > area.half_width + EPSILON or abs(team.y - area.y) > area.half_depth + EPSILON:
                continue
            under += 1
            is_hit = passes(battle, platoon, needed)
            if reroll == (-1 if is_hit else 1):
                is_hit = passes(battle, platoon, needed)
            if is_hit:
                hits, target.is_shelled = hits + 1, True
                if target.is_armoured:
                    top = profile_of(battle, team).top
                    effect = armour_save(battle, target, top, battery.anti_tank, battery.firepower)
                else:
                    effect = unarmoured_save(
                        battle, target, team, team.is_dug_in or team.in_cover, battery.firepower, False
                    )
                apply_effect(battle, tables, target, team, effect)
    return under, hits


@kernel
def may_aim(battle: Battle, platoon: Platoon, target: Platoon, aim: Team, guns: int, is_wide: bool) -> bool:
    """Whether the team is in range and can be ranged in on, with no friends too near the template."""
    battery, is_repeat = platoon.battery, may_repeat(battle, platoon, aim)
    x, y = (battery.x, battery.y) if is_repeat else (aim.x, aim.y)
    is_too_far = length(x - platoon.x, y - platoon.y) > battery.reach + EPSILON
    if is_too_far or teams_near(battle, platoon.side, template(guns, is_wide, x, y)[0], battle.settings.danger_close):
        return False
    needed = score_to_range_in(battle, platoon, target, aim)
    return needed < UNSEEN if is_repeat else needed <= 6
