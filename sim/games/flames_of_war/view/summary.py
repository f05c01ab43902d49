"""What `sim check` says of a scenario, and the assumptions that go with its results."""

import itertools

from sim.games.flames_of_war.ai.obstacle_choice import kinds_to_lay
from sim.games.flames_of_war.enums import Role, Status
from sim.games.flames_of_war.scenario.deployment import deploy
from sim.games.flames_of_war.scenario.forces import Group
from sim.games.flames_of_war.scenario.schema import Spec, placement
from sim.tabletop.blocks import collide
from sim.words import counted, listed, spoken

COUNTER_LABELS = {
    "wins_snatched": "Enemy wins prevented by removing an objective",
    "wins_snatched_for_good": "Enemy wins prevented, and the battle then won",
    "withdrawal_tests": "Withdrawal tests taken",
    "volleys": "Volleys fired",
    "bombardments": "Bombardments fired",
    "hits": "Hits inflicted",
    "bail_outs": "Bail-outs suffered",
    "bog_downs": "Bog-downs suffered",
    "platoons_pinned": "Own platoons pinned",
    "platoons_broken": "Own platoons broken",
    "assaults": "Assaults launched",
    "assaults_thrown_back": "Own assaults thrown back",
    "assaults_won": "Own assaults won",
    "company_morale_tests": "Company morale tests taken",
    "teams_stopped_by_obstacles": "Own teams stopped by obstacles",
    "mine_hits": "Mine hits suffered",
    "gaps_made": "Gaps made in obstacles",
}


def outline(spec: Spec) -> list[str]:
    rules, (armies, pieces) = spec.rules, deploy(spec)
    if spec.is_withdrawal:
        lines = [
            f"From turn {rules.withdraw_from} the defender withdraws a platoon when his platoons and delay counters "
            f"come to {rules.withdraw_at}. He wins if he lasts until he begins turn {rules.turns}."
        ]
        if turns := [str(turn) for turn in sorted(rules.remove_objectives_on)]:
            lines.append(f"He removes one of the attacker's objectives on turn {listed(turns, 'and on turn')}.")
    else:
        whose = "an objective that it placed" if rules.win_by == "own" else "any objective"
        lines = [f"From turn {rules.win_from} a side wins by holding {whose}. After turn {rules.turns} it is a draw."]
    for name, objective in spec.objectives.items():
        x, y = objective.position
        lines.append(f"Objective {name} is at [{x:g}, {y:g}], placed by {objective.placed_by}.")
    for side, (name, groups) in enumerate(zip(spec.side_names, armies, strict=True)):
        platoons = [group for group in groups if group.role == Role.PLATOON]
        teams = sum(len(group.teams) for group in groups)
        lines.append(f"{name} has {counted(len(platoons), 'platoon')} and {counted(teams, 'team')}.")
        if not any(group.role == Role.HEADQUARTERS for group in groups):
            lines.append(f"{name} has no headquarters, so it fails any company morale test.")
        for status in (Status.IN_AMBUSH, Status.IN_RESERVE):
            if ids := [group.fielded.id for group in platoons if group.status == status]:
                lines.append(f"{name} keeps {listed(ids)} {spoken(status.name.lower())}.")
        if laid := sum(piece.side == side for piece in pieces):
            half = "the enemy's half" if rules.over_the_wire else "its own half"
            lines.append(f"{name} lays {counted(laid, 'obstacle')} in {half}.")
    return lines + _unused(spec, armies) + _crowding(spec, armies)


def _unused(spec: Spec, armies: list[list[Group]]) -> list[str]:
    """The ambushes and obstacles that a side is allowed, but does without."""
    lines = []
    for side, (name, given) in enumerate(spec.sides.items()):
        platoons = [group for group in armies[side] if group.role == Role.PLATOON]
        unused = given.ambushes - sum(group.status == Status.IN_AMBUSH for group in platoons)
        if unused and any(group.at and not group.fielded.placed for group in platoons):
            reason = 'no other platoon would gain by one. Give a unit starts = "ambush" to insist'
            lines.append(f"{name} does without {unused} of the ambushes that it is allowed: {reason}.")
        if given.wire + given.minefields and not kinds_to_lay(spec, side):
            reason = 'they would hinder only itself. Set its tactics.obstacles to "delay" or "spread" to insist'
            lines.append(f"{name} does without its wire and minefields: {reason}.")
    return lines


def _crowding(spec: Spec, armies: list[list[Group]]) -> list[str]:
    """Units that overlap are shelled together, so say if automatic deployment has made them overlap."""
    lines = []
    for name, groups in zip(spec.side_names, armies, strict=True):
        blocks = [group.at for group in groups if group.at and not placement(group.fielded).position]
        if any(collide(one, other) for one, other in itertools.combinations(blocks, 2)):
            lines.append(f"The army of {name} does not fit its deployment zone, so some units start on top of others.")
    return lines


def house_rules(spec: Spec) -> list[str]:
    lines = [
        "Teams are points, and many combat rules are unverified. Aircraft, transports and national rules are left out."
    ]
    if not spec.is_withdrawal:
        lines.append(
            "The No Man's Land mission is a reconstruction: its set-up and victory conditions are house rules."
        )
    armies = deploy(spec)[0]
    return lines + _unused(spec, armies) + _crowding(spec, armies)
