"""The scores to hit, to save and to pass a test. `sim odds` calls these functions, and `rolls` compiles them."""

from sim.games.flames_of_war.enums import Effect

SKILL_TEST = {"conscript": 5, "trained": 4, "veteran": 3}
HIT_ON = {"conscript": 2, "trained": 3, "veteran": 4}
MOTIVATION_TEST = {"reluctant": 5, "confident": 4, "fearless": 3}

NO_SAVE = 7
TANKS_TO_STOP = 2  # a charge by tanks is thrown back by this many losses
SCHUERZEN_SAVE, SCHUERZEN_FIREPOWER = 4, 5


def chance_of(needed: int) -> float:
    """That a die shows `needed` or more. A score of 7 cannot be rolled in this edition."""
    return min(max(7 - needed, 0), 6) * (1 / 6)


def score_to_hit(hit_on: int, is_far: bool, is_concealed: bool, is_gone_to_ground: bool, has_rof_penalty: bool) -> int:
    """Going to ground helps only the concealed. The ROF penalty is for ROF 1, after a move or when pinned."""
    return hit_on + int(is_far) + int(is_concealed) + int(is_concealed and is_gone_to_ground) + int(has_rof_penalty)


def score_to_save(is_gun: bool, is_gone_to_ground: bool, by_breakthrough_gun: bool) -> int:
    if by_breakthrough_gun:
        return NO_SAVE
    return 5 if is_gun and not is_gone_to_ground else 3


def armour_effect(total: int, anti_tank: int, passes_firepower: bool) -> Effect:
    """`total` is the die, plus the armour, plus 1 at long range."""
    if total < anti_tank:
        return Effect.DESTROYED if passes_firepower else Effect.BAILED_OUT
    return Effect.BAILED_OUT if total == anti_tank and passes_firepower else Effect.NONE
