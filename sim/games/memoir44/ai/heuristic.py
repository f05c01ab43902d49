"""The `heuristic` player's turn: it takes a card and a style, and forgets its plans at the end.

Each of its other choices has a module of its own, and `reactions` holds those in the middle of a rule.
"""

from sim.engine.state import NOBODY, Tables
from sim.games.memoir44.ai.assessment import count_spare_orders
from sim.games.memoir44.ai.card_choice import rank_cards
from sim.games.memoir44.ai.noise import add_target_noise, add_threat_noise
from sim.games.memoir44.ai.order_choice import rank_units
from sim.games.memoir44.state import Battle, Candidate, Style, nth_unit
from sim.jit import inline, kernel


@inline
def styles_tried(battle: Battle) -> int:
    return int(battle.weights[battle.core.side].search_styles)


@kernel
def choose_card(battle: Battle, tables: Tables, option: int) -> Candidate:
    """An option stands for a card and a style. Option 0 is the best card, in the normal style."""
    ai = battle.ai
    if ai.candidate_count == 0:
        rank_cards(battle, tables)
    ai.style = option % styles_tried(battle)
    add_threat_noise(battle, 1)
    add_target_noise(battle)
    return ai.candidates[option // styles_tried(battle)]


@kernel
def survey_hand(battle: Battle, tables: Tables) -> None:
    """Before the first turn: score the cards for `commissar_choice`, and leave no plans behind."""
    rank_cards(battle, tables)
    _forget_plans(battle)
    battle.ai.candidate_count = 0


@kernel
def prepare_orders(battle: Battle, tables: Tables, side: int) -> None:
    """The cards were ranked in the normal style, so another style must estimate its orders again."""
    count_spare_orders(battle, side)  # without the card that is being played
    if battle.ai.style != Style.NORMAL:
        _forget_plans(battle)
    rank_units(battle, tables, side)


@kernel
def _forget_plans(battle: Battle) -> None:
    battle.ai.is_threat_current = False
    for index in range(battle.settings.unit_count):
        plan = battle.units[index].plan
        plan.target, plan.incoming_dice, plan.is_estimated = NOBODY, 0, False


@inline
def _remember_orders(battle: Battle) -> None:
    side, command = battle.core.side, battle.command
    for place in range(battle.sides[side].units_left):
        nth_unit(battle, side, place).plan.was_ordered = False
    for place in range(command.selected):
        unit = battle.units[command.units[place]]
        unit.plan.was_ordered |= unit.side == side  # the enemy's are selected for a strike


@kernel
def end_turn(battle: Battle) -> None:
    _remember_orders(battle)
    _forget_plans(battle)
    add_threat_noise(battle, -1)
    battle.ai.candidate_count, battle.ai.style = 0, Style.NORMAL
    battle.ai.quiet_turns += 1
