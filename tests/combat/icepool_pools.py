"""Dice that interact, in Icepool, written from the rules. Python evaluates the expressions; no count is dropped."""

import functools
from types import SimpleNamespace

import icepool

from tests.combat import icepool_reference as reference

NAMES = {"d2": icepool.d(2), "d3": icepool.d(3), "min": min, "max": max}
NAMES["roll"] = lambda value: eval(value, dict(NAMES)) if isinstance(value, str) else value


def value(expression, counts, **names):
    """A number or a die. `counts` is a tuple of (step, count, number)."""
    for step, count, number in counts:
        setattr(names.setdefault(step, SimpleNamespace()), count, number)
    return eval(expression, NAMES | names) if isinstance(expression, str) else expression


def amount(expression, counts, **names):
    return icepool.Die([value(expression, counts, **names)]).map(lambda number: max(int(number), 0))


def one_die(step, counts, names):
    """A die of (passed, critical, failed, *scores)."""
    scores = step.get("score", {})
    if not value(step.get("when", True), counts, **names):
        return icepool.Die(
            [icepool.Vector([int(not step.get("save")), 0, int(step.get("save", 0)), *[0] * len(scores)])]
        )
    plain = {key: value(step[key], counts, **names) for key in step.keys() - {"name", "die", "dice", "score", "reroll"}}
    has_threshold = "at_least" in step or "at_most" in step

    def is_rolled_again(face):
        asked = value(step.get("reroll", False), counts, face=face, **names)
        return asked or (has_threshold and reference.is_rolled_again(plain, face))

    def counted(face):
        passed = not has_threshold or reference.passes(plain, face)
        scored = (int(value(score, counts, face=face, **names)) for score in scores.values())
        return icepool.Vector([int(passed), int(reference.is_critical(plain, face)), int(not passed), *scored])

    die = reference.die_of(step["die"])
    return die.map(lambda face: die if is_rolled_again(face) else face).map(counted)


def after_a_step(pool, step, names):
    """`pool` is a die of (the dice that come to each later step with a die, the counts)."""
    name = step["name"]

    def scored(score, arriving, counts):
        is_on = value(step.get("when", True), counts, **names)
        result = icepool.Die([value(step["score"][score], counts, **names) if is_on else 0])
        return result.map(lambda number: (arriving, (*counts, (name, score, int(number)))))

    def rolled(arriving, counts, dice):
        counts = (*counts, (name, "dice", dice))
        keys = "passed", "critical", "failed", *step.get("score", {})

        def moved_on(totals):
            later, skips = list(arriving[1:]), step.get("critical_skips", 0)
            later[0] += totals[2 if step.get("save") else 0] + totals[1] * (step.get("critical_extra", 0) - 1)
            later[min(skips, len(later) - 1)] += totals[1]
            return tuple(later), (*counts, *((name, key, total) for key, total in zip(keys, totals, strict=True)))

        return (dice @ one_die(step, counts, names)).map(moved_on, star=False) if dice else moved_on([0] * len(keys))

    def with_dice(arriving, counts):
        return amount(step.get("dice", arriving[0]), counts, **names).map(lambda dice: rolled(arriving, counts, dice))

    if "die" in step:
        return pool.map(with_dice, star=True).simplify()
    for score in step["score"]:
        pool = pool.map(functools.partial(scored, score), star=True)
    return pool


def times_of_a_pool(dice, steps, lines, names):
    rolls = [step for step in steps if not step.get("per_damage")]
    pool = dice.map(lambda number: ((number, *(0 for step in rolls if "die" in step)), ()))
    for step in rolls:
        pool = after_a_step(pool, step, names)

    def times(arriving, counts):
        return icepool.vectorize(*(amount(line.get("times", arriving[0]), counts, **names) for line in lines))

    return pool.map(times, star=True).simplify()


def after_weapons(state, rules, weapons, wounds):
    """`state` is a die of (unsaved damage, wounds removed from an endless unit). `weapons` holds (weapon, carriers)."""
    steps, lines = rules["attack"], rules.get("damage") or [{}]
    attacks = [carriers @ amount(weapon["attacks"], ()) for weapon, carriers in weapons]
    if rules["pool"] == "unit":
        totals = SimpleNamespace(bonus=sum(weapon["bonus"] * carriers for weapon, carriers in weapons))
        pools = [(sum(attacks), {"weapons": totals}, weapons[0][0])]
    else:
        pools = [(dice, {"weapon": SimpleNamespace(**w)}, w) for dice, (w, _) in zip(attacks, weapons, strict=True)]
    nothing = icepool.Vector([0] * len(lines))

    for dice, names, weapon in pools:
        if rules["pool"] == "attack":
            of_one = times_of_a_pool(icepool.Die([1]), steps, lines, names)
            times = dice.map(lambda number, of_one=of_one: number @ of_one if number else nothing, star=False)
        else:
            times = times_of_a_pool(dice, steps, lines, names)
        eaches = [amount(line.get("each", weapon["damage"]), (), **names) for line in lines]
        for step in steps:
            if step.get("per_damage"):
                through = one_die(step, (), names).marginals[2 if step.get("save") else 0]
                eaches = [(each @ through).simplify() for each in eaches]
        spills = [line.get("spill", rules["spill"]) for line in lines]
        state = after_damage(state, times, eaches, spills, wounds)
    return state


def after_damage(state, times, eaches, spills, wounds):
    @functools.cache
    def after(counts):
        if not any(counts):
            return state
        last = max(index for index, count in enumerate(counts) if count)

        def once(total, removed):
            room = float("inf") if spills[last] else wounds - removed % wounds
            return eaches[last].map(lambda damage: (total + damage, removed + min(damage, room)))

        return after((*counts[:last], counts[last] - 1, *counts[last + 1 :])).map(once, star=True).simplify()

    return times.map(lambda counts: after(tuple(counts)), star=False).simplify()
