"""Checks on the keys by which dice interact: what each step has, and which counts each expression may read."""

import re
from collections.abc import Iterator

from sim.combat.procedure import COUNTS, FACE, OWNERS, TOTALS, Procedure, counts_of, path_of
from sim.combat.schema import Step
from sim.errors import KeyPath, Problem, hint, shown

_NEED_A_THRESHOLD = {"always_pass", "always_fail", "reroll_failed", "reroll_face", "save", "per_damage"}
_NEED_A_THRESHOLD |= {"critical", "critical_extra", "critical_skips"}


def count_errors(procedure: Procedure, conditions: tuple[str, ...]) -> Iterator[Problem]:
    for step in procedure.steps:
        yield from (Problem(path_of(step, key), message) for key, message in _key_errors(step, procedure))
    paths = [procedure.path_of_line(index) for index in range(len(procedure.damage))]
    for path in dict.fromkeys(path for path in paths if paths.count(path) > 1):
        yield Problem(path, "two lines have this name; each needs its own")
    if procedure.reads_face and FACE in conditions:
        message = f"{shown(FACE)} is the face of the die in reroll and score; give the condition another name"
        yield Problem(("rules", "conditions"), message)
    yield from _misread_counts(procedure)


def _misread_counts(procedure: Procedure) -> Iterator[Problem]:
    counted: set[str] = set()
    for step in procedure.steps:
        if not step.dice:
            counted.add(f"{step.name}.dice")
        for key, formula in sorted(step.formulas().items(), key=lambda item: item[0] != "dice"):
            for name in sorted(formula.names & procedure.counts):
                if fault := _reading_error(procedure, step, key, name, counted):
                    yield Problem(path_of(step, key), fault)
            if key == "dice" or (key.startswith("score.") and not step.die.faces):
                counted.add(f"{step.name}.{key.removeprefix('score.')}")
        counted.update(counts_of(step))
    for path, formula in procedure.formulas.items():
        for name in sorted(formula.names & procedure.counts) if path[1] != "attack" else ():
            if fault := _damage_error(procedure, path, name):
                yield Problem(path, fault)


def idle_steps(procedure: Procedure) -> Iterator[Problem]:
    """Warnings for steps and scores that change nothing, since nothing after them reads them."""
    steps = [step for step in procedure.steps if not step.per_damage]
    is_followed = not procedure.damage or any(line.times is None for line in procedure.damage)
    for step in reversed(steps):
        unread = [name for name in step.score if f"{step.name}.{name}" not in procedure.names]
        for name in unread:
            yield Problem(path_of(step, f"score.{name}"), "has no effect, since nothing reads it", warning=True)
        if step.die.faces:
            if not (is_followed or unread or procedure.names.intersection(counts_of(step))):
                message = "has no effect, since nothing reads its counts, and what follows has its own dice or times"
                yield Problem(path_of(step), message, warning=True)
            is_followed = step.dice is None


def unknown_count(procedure: Procedure, name: str) -> str | None:
    """What is wrong with a name that looks like a count or a total and is none."""
    owner, _, key = name.rpartition(".")
    if name == FACE:
        return f"{shown(FACE)} has a value only in the reroll and the scores of a step with a die"
    for step in procedure.steps:
        if step.name == owner and owner not in OWNERS:
            kind = "" if step.die.faces else "has no die, and "
            return f"the step {shown(owner)} {kind}has no count {shown(key)}; {hint(name, counts_of(step))}"
    if owner == TOTALS and procedure.pool != "unit":
        return f'{name} is a total over the unit, which needs rules.pool = "unit"; did you mean weapon.{key}?'
    if owner == "weapon" and procedure.pool == "unit":
        return f'with rules.pool = "unit" the dice are of no one weapon; {TOTALS}.{key} is the total over all'
    return None


def _key_errors(step: Step, procedure: Procedure) -> Iterator[tuple[str, str]]:
    given = [key for key in step.model_fields_set if getattr(step, key) != _default(key)]
    if not step.die.faces:
        for key in sorted(set(given) - {"name", "die", "when", "score", "reported"}):
            yield key, "needs a die; a step with none only works out its scores"
    elif not step.has_threshold:
        for key in sorted(set(given).intersection(_NEED_A_THRESHOLD)):
            yield key, "needs at_least or at_most, to say which faces pass"
    if step.per_damage and step.has_threshold:
        for key in sorted({"dice", "score"}.intersection(given)):
            yield key, "a per_damage step rolls one die for each point of damage, and counts nothing"
    for name, formula in step.score.items():
        if name in COUNTS:
            yield f"score.{name}", f"every step counts {shown(name)} already; choose another name"
        elif not re.fullmatch(r"\w+", name):
            yield f"score.{name}", "the name of a score is one word of letters, digits and underscores"
        elif formula.has_dice and step.die.faces:
            yield f"score.{name}", "is summed over the faces, and cannot roll; roll in an earlier step with no die"
    is_read = any(f"{step.name}.{key}" in procedure.names for key in COUNTS)
    if (step.name in OWNERS and (step.score or is_read)) or (step.name == TOTALS and procedure.pool == "unit"):
        yield "name", f"{step.name}.X is a value of the {step.name}, not a count of this step; choose another name"
    elif step.score and not re.fullmatch(r"(?!\d)\w+", step.name):
        yield "name", "must be one word of letters, digits and underscores, so that expressions can read its scores"


def _default(key: str) -> object:
    return Step.model_fields[key].get_default(call_default_factory=True)


def _reading_error(procedure: Procedure, step: Step, key: str, name: str, counted: set[str]) -> str | None:
    if message := _per_damage_error(procedure, name):
        return message
    if step.per_damage:
        return f"reads {name}, but a per_damage step is the same for all damage, and can read no count"
    if key in ("critical_extra", "critical_skips"):
        return f"reads {name}, but it can read no count; write the rule in the dice of a later step"
    if name not in counted:
        return f"reads {name} before it is counted; an expression can read only the steps and scores before it"
    return None


def _damage_error(procedure: Procedure, path: KeyPath, name: str) -> str | None:
    if path[-1] == "attacks":
        return f"reads {name}, but the attacks come before every step"
    if path[-1] == "each":
        return f"reads {name}, but each can read no count; give that damage a line of its own, and read it in times"
    return _per_damage_error(procedure, name)


def _per_damage_error(procedure: Procedure, name: str) -> str | None:
    if any(step.per_damage and name in counts_of(step) for step in procedure.steps):
        return f"reads {name}, but a per_damage step comes after the damage, and its counts cannot be read"
    return None
