"""Sums on a unit's profile. They import no Numba, so that checks and odds share them with the kernels."""

from sim.games.napoleon.enums import COLUMN, RANK, Arm


def size_of(arm: int, men: int, model_size: float, is_marching: bool) -> tuple[float, float]:
    """The width and depth of a footprint. A gun's does not change with its crew."""
    if arm == Arm.ARTILLERY:
        return model_size, model_size
    abreast = min(men, COLUMN if is_marching else RANK) if arm == Arm.INFANTRY else men
    return abreast * model_size, (men + abreast - 1) // abreast * model_size


def combat_pool(arm: int, men: int, dice_a_man: int) -> int:
    """The close-combat dice of a front rank."""
    return dice_a_man * (min(men, RANK) if arm == Arm.INFANTRY else men)


def combat_edge(bonus: int, claims_ties: bool, their_bonus: int, they_claim_ties: bool) -> int:
    """What a pool adds to its dice. Ties go to a side only if the other has no claim to them."""
    return bonus - their_bonus + int(claims_ties > they_claim_ties)
