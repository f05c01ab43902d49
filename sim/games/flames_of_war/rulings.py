"""Rulings that take numbers and give numbers. `sim odds` calls them as they are, and `rolls` makes kernels of them."""

from sim.games.flames_of_war.terms import Effect

SKILL_TEST = {"conscript": 5, "trained": 4, "veteran": 3}
HIT_ON = {"conscript": 2, "trained": 3, "veteran": 4}
MOTIVATION_TEST = {"reluctant": 5, "confident": 4, "fearless": 3}
COMMAND_DISTANCE = {"conscript": 2.0, "trained": 4.0, "veteran": 6.0}
TANK_COMMAND_BONUS = 2.0

LONG_RANGE = 16.0
NO_SAVE = 7
SCHUERZEN_SAVE, SCHUERZEN_FIREPOWER = 4, 5

MARKER = 2.5, 2.0  # the width and depth of an objective
PIECE = 8.0, 2.0  # of wire, a minefield or a trench
HOLDING_DISTANCE = 4.0
CHARGE = 4.0
DEFENDING = 8.0  # how near the chargers a team must be to take part in the defence


def chance_of(needed: int) -> float:
    """That a die shows so much or more. A score of 7 cannot be rolled in this edition."""
    return min(max(7 - needed, 0), 6) * (1 / 6)


def score_to_hit(hit_on: int, is_far: bool, is_concealed: bool, is_gone_to_ground: bool, is_hasty: bool) -> int:
    """Going to ground helps only the concealed. A hasty shot is one of ROF 1 by a team that moved or is pinned."""
    return hit_on + int(is_far) + int(is_concealed) + int(is_concealed and is_gone_to_ground) + int(is_hasty)


def score_to_save(is_gun: bool, is_gone_to_ground: bool, by_breakthrough_gun: bool) -> int:
    if by_breakthrough_gun:
        return NO_SAVE
    return 5 if is_gun and not is_gone_to_ground else 3


def armour_effect(total: int, anti_tank: int, passes_firepower: bool) -> Effect:
    """`total` is the die, plus the armour, plus 1 at long range."""
    if total < anti_tank:
        return Effect.DESTROYED if passes_firepower else Effect.BAILED_OUT
    return Effect.BAILED_OUT if total == anti_tank and passes_firepower else Effect.NONE


def assault_effect(total: int, tank_assault: int) -> Effect:
    """`total` is the die plus the top armour."""
    if total < tank_assault:
        return Effect.DESTROYED
    return Effect.BAILED_OUT if total == tank_assault else Effect.NONE


def is_below_half(destroyed: int, fighting: int) -> bool:
    """For the teams of a platoon, and for the platoons of a company. Exactly half is not below."""
    return destroyed > fighting


def losers_points(winners_losses: int, winners_platoons: int) -> int:
    """From 1 to 3; the winner has the rest of 7. A large force ignores its first loss."""
    return 1 + min(max(winners_losses - int(winners_platoons >= 9), 0), 2)
