"""What the attacks of a replay could have done, and what they did."""

from collections.abc import Sequence
from typing import NamedTuple

from sim.dice.exact import Chances


class AttackResult(NamedTuple):
    event: int  # its index in the log
    side: int  # whose dice they were
    chances: Chances  # of each result, as things stood just before the dice were rolled
    actual: int
    remark: str = ""  # follows the result, if the event's own line does not tell all of it


class AttackResults(NamedTuple):
    attacks: Sequence[AttackResult] = ()
    measure: str = ""  # what a result counts, in the singular, such as "wound"
    samples: int = 0  # how often each attack was rolled to find its chances, or 0 if they are exact
