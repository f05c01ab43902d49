"""The size of a unit in line and in march formation. It imports no Numba, so that checks can share it."""

from sim.games.napoleon.enums import COLUMN, RANK, Arm


def size_of(arm: int, men: int, model_size: float, is_marching: int) -> tuple[float, float]:
    """The width and depth of a footprint. A gun's does not change with its crew."""
    if arm == Arm.ARTILLERY:
        return model_size, model_size
    abreast = min(men, COLUMN if is_marching else RANK) if arm == Arm.INFANTRY else men
    return abreast * model_size, (men + abreast - 1) // abreast * model_size
