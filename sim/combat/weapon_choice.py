"""Which weapons each model uses, where `rules.weapon_use` makes it choose: a pistol or a rifle, a sword or an axe."""

import functools
from collections import Counter
from collections.abc import Callable, Sequence

from sim.combat.matchups import BoundWeapon


def as_chosen(weapons: Sequence[BoundWeapon], models: int, worth: Callable[[BoundWeapon], float]) -> list[BoundWeapon]:
    """Those that any model uses, each with its users as its carriers. `worth` is that of one model's weapon."""
    users = Counter[int]()
    for carried, number in _loadouts(tuple(weapon.carried_by(models) for weapon in weapons), models):
        options: dict[str, list[int]] = {}
        for index in carried:
            if choice := weapons[index].choice:
                options.setdefault(choice, []).append(index)
            else:
                users[index] += number
        best, most = list(options.values()), weapons[0].choices
        if len(best) > most:
            best.sort(key=lambda option: -sum(worth(weapons[index]) for index in option))
        users.update({index: number for option in best[:most] for index in option})
    return [weapons[index]._replace(carriers=users[index], lost_before=0) for index in sorted(users)]


@functools.lru_cache(maxsize=4096)
def _loadouts(carriers: tuple[int, ...], models: int) -> list[tuple[tuple[int, ...], int]]:
    """Each set of weapons, with the number of models that have it. Weapons are dealt to the models in turn."""
    carried: list[list[int]] = [[] for _ in range(models)]
    dealt = (index for index, number in enumerate(carriers) for _ in range(number))
    for place, index in enumerate(dealt):
        carried[place % models].append(index)
    return list(Counter(map(tuple, carried)).items())
