"""A unit as an attack sees it, and the kernels that wound it."""

from sim.jit import Int, Record, inline, unsigned


class Combatant(Record):
    """A game's record of a unit subclasses this."""

    kind: Int  # units of one kind share their sampling tables
    full_models: Int
    wounds: Int  # of one model
    models_left: Int
    wounds_left: Int
    hurt: Int  # wounds that its first model has lost


@inline
def models_with(wounds_left: int, wounds: int) -> int:
    """A wounded model still counts. Unsigned division needs no tests of sign."""
    return int(unsigned(wounds_left + wounds - 1) // unsigned(wounds))


@inline
def take_wounds(unit: Combatant, wounds: int) -> int:
    """Damage beyond the unit's last wound is lost. Returns the wounds that it took."""
    taken = min(wounds, unit.wounds_left)
    unit.wounds_left -= taken
    unit.models_left = models_with(unit.wounds_left, unit.wounds)
    unit.hurt = unit.models_left * unit.wounds - unit.wounds_left
    return taken
