"""A unit's values in a battle: those of its type, as its side and its emplacement change them."""

from sim.engine.identity_cache import by_identity
from sim.engine.scenario import Fielded
from sim.games.memoir44.rules.terrain import Sites
from sim.games.memoir44.scenario.fixed_places import placed_at
from sim.games.memoir44.scenario.piece_schema import MAX_RANGE, Unit
from sim.games.memoir44.scenario.schema import Spec


def kind_of(spec: Spec, sites: Sites, unit: Fielded) -> Unit:
    kind = spec.units[unit.type]
    if kind.arm == "armor" and unit.is_in_battle:
        if (most := spec.sides[spec.side_names[unit.side]].armor_move) is not None:
            return _slowed(kind, most)
    elif (at := placed_at(unit)) and kind.arm in sites[at].closed_to:
        return _emplaced(kind, max(layer.emplacement_range for layer in sites[at].layers))
    return kind


@by_identity  # so that units that are changed alike share a record
def _slowed(kind: Unit, most: int) -> Unit:
    return kind.model_copy(update={key: min(getattr(kind, key), most) for key in ("move", "move_and_battle")})


@by_identity
def _emplaced(kind: Unit, farther: int) -> Unit:
    return kind.model_copy(update={"dice": (kind.dice + kind.dice[-1:] * farther)[:MAX_RANGE]})
