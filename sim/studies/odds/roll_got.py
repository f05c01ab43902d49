"""`sim odds --got N`: how unusual a roll was."""

from collections.abc import Iterator
from typing import Any

from sim.dice import exact
from sim.dice.exact import Chances
from sim.engine.game import Odds
from sim.report.numbers import exact_percent
from sim.studies.common.rarity import Rarity, rarity_of
from sim.words import counted

_UNUSUAL, _VERY_UNUSUAL, _RAREST_TOLD = 0.2, 0.05, 1_000_000


def facts(answer: Odds, got: int) -> dict[str, Any]:
    as_losses = rarity_of(answer.losses, got)._asdict()
    return {"amount": got, **rarity_of(answer.damage, got)._asdict(), "as_losses": as_losses}


def sentences(answer: Odds, got: int) -> Iterator[str]:
    """Of the damage; and of the wounds or models lost, which the user may have meant, if those have other answers."""
    damage, losses = _verdict(answer.damage, got), _verdict(answer.losses, got)
    yield f"A result of {got:,} damage {damage}."
    removed = answer.damage if answer.wounds is None else answer.wounds
    if rarity_of(removed, got).chance and (wounds := _verdict(removed, got)) not in (damage, losses):
        yield f"A loss of {counted(got, 'wound')} {wounds}."
    if losses != damage and got <= answer.target_models:
        yield f"A loss of {counted(got, 'model')} {losses}."


def _verdict(chances: Chances, got: int) -> str:
    rarity = rarity_of(chances, got)
    if not rarity.chance:
        return "cannot come from this attack"
    if rarity.chance == 1:
        return "is certain"
    is_high = got > exact.mean(chances)
    tail = rarity.at_least if is_high else rarity.at_most
    if tail > _UNUSUAL:
        return f"is an ordinary roll: {_both_tails(rarity)}"
    how_often = f"about 1 roll in {1 / tail:,.0f}" if tail * _RAREST_TOLD >= 1 else "less than 1 roll in a million"
    luck = "very " * (tail <= _VERY_UNUSUAL) + ("lucky" if is_high else "unlucky")
    extreme = "high" if is_high else "low"
    return f"is {luck} for the attacker: {how_often} is as {extreme}, a chance of {exact_percent(tail)}"


def _both_tails(rarity: Rarity) -> str:
    more, less = exact_percent(rarity.at_least), exact_percent(rarity.at_most)
    if 1 in (rarity.at_least, rarity.at_most):
        end = "lowest" if rarity.at_least == 1 else "highest"
        return f"it is the {end}, with a chance of {exact_percent(rarity.chance)}"
    return f"the chance of that or more is {more}, and of that or less {less}"
