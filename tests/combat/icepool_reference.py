"""The dice procedure in Icepool, written from the rules. It shares no code with the product."""

import functools

import icepool

STOPS, GOES_ON, CRITICAL = range(3)


def die_of(die):
    if isinstance(die, str):
        count, sides = die.split("d")
        return int(count or 1) @ icepool.d(int(sides))
    return icepool.d(die) if isinstance(die, int) else icepool.Die(die)


def shows(step, key, face):
    return step.get(key, False) is not False and step[key] == face


def reaches(step, face, number):
    return face >= number if step.get("at_least") is not None else face <= number


def is_critical(step, face):
    has_criticals = step.get("critical", False) is not False
    return has_criticals and not shows(step, "always_fail", face) and reaches(step, face, step["critical"])


def passes(step, face):
    if shows(step, "always_fail", face):
        return False
    needed = step["at_most"] if step.get("at_least") is None else step["at_least"]
    return is_critical(step, face) or shows(step, "always_pass", face) or reaches(step, face, needed)


def is_rolled_again(step, face):
    return not passes(step, face) and (step.get("reroll_failed") or shows(step, "reroll_face", face))


def effect(step, face):
    if step.get("save"):
        return STOPS if passes(step, face) else GOES_ON
    return CRITICAL if is_critical(step, face) else GOES_ON if passes(step, face) else STOPS


def effects(step):
    """Steps here hold plain values, not expressions."""
    if not step.get("when", True):
        return icepool.Die([GOES_ON])
    die = die_of(step["die"])
    return die.map(lambda face: die if is_rolled_again(step, face) else face).map(lambda face: effect(step, face))


def successes_of_a_die(steps):
    if not steps:
        return icepool.Die([1])
    step, ordinary = steps[0], successes_of_a_die(steps[1:])
    critical = successes_of_a_die(steps[1 + step.get("critical_skips", 0) :]) + step.get("critical_extra", 0) @ ordinary
    return effects(step).map({STOPS: 0, GOES_ON: ordinary, CRITICAL: critical}).simplify()


def after_a_weapon(state, steps, attacks, damage, carriers, wounds, spill):
    """`state` is a die of (unsaved damage, wounds removed from a unit that never runs out of models)."""
    for step in steps:
        if step.get("per_damage"):
            damage = (damage @ effects(step)).simplify()
    per_model = attacks @ successes_of_a_die([step for step in steps if not step.get("per_damage")])

    def one_success(total, removed):
        room = float("inf") if spill else wounds - removed % wounds
        return damage.map(lambda amount: (total + amount, removed + min(amount, room)))

    @functools.cache
    def after(successes):
        return after(successes - 1).map(one_success, star=True).simplify() if successes else state

    return (carriers @ per_model).map(after, star=False).simplify()


def fresh(hurt=0):
    return icepool.Die([(0, hurt)])


def as_list(die):
    return [float(die.probability(value)) for value in range(die.max_outcome() + 1)]
