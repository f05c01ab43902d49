"""What `sim check` says of a scenario, and the house rules that go with its results."""

from sim.games.memoir44.rules.hexes import named
from sim.games.memoir44.scenario.schema import DAYLIGHT, Spec
from sim.words import counted, listed, spoken

COUNTER_LABELS = {
    "orders": "Orders given",
    "attacks": "Attacks made",
    "hits": "Enemy figures removed by hits",
    "retreats_forced": "Enemy retreats forced",
    "flag_kills": "Enemy figures removed by flags",
    "units_destroyed": "Enemy units destroyed",
    "ground_taken": "Times that it took ground",
    "overruns": "Overrun attacks made",
    "ambushes": "Ambush cards played",
    "figures_restored": "Own figures restored",
    "objective_medals": "Medals won from objectives and exits",
    "units_landed": "Own paratroop units landed",
    "units_lost": "Own units lost",
}


def outline(spec: Spec) -> list[str]:
    lines = [f"{spec.rules.first} plays first, and {spec.board.top} has the top edge of a {spec.board.face} board."]
    for name, side in spec.sides.items():
        start = f" ({side.starting_cards} at first)" if side.starting_cards else ""
        lines.append(f"{name} holds {counted(side.cards, 'card')}{start}, and needs {counted(side.medals, 'medal')}.")
        if side.paradrop.units:
            lines.append(f"{name} drops {counted(side.paradrop.units, 'unit')} before the first turn.")
        if side.air_spotters:
            hexes = listed([named(position) for position in side.air_spotters], "or")
            lines.append(f"{name} may play a Recon as Air Power while it holds {hexes}.")
        lines += (f"{name} {words}." for words in _expansion_rules(spec, name))
    if terrain := [f"{spoken(name)} {len(positions)}" for name, positions in spec.board.hexes.items() if positions]:
        lines.append(f"Hexes of terrain: {listed(terrain)}.")
    if mined := spec.board.minefields.get("neutral"):
        lines.append(f"Mines that hit both sides are at {' '.join(map(named, mined))}.")
    for name, objective in spec.objectives.items():
        hexes = " ".join(map(named, objective.hexes))
        where = hexes if len(objective.hexes) == 1 else f"{objective.hold} of {hexes}"
        prize = "the battle" if objective.kind == "sudden_death" else counted(objective.medals, "medal")
        lines.append(f"Objective {name} ({spoken(objective.kind)}): {prize} for {objective.side}, at {where}.")
    if (rules := spec.rules).visibility < DAYLIGHT or rules.light == "dusk":
        change = {
            "steady": "",
            "dawn": f", and {rules.light_side} rolls for dawn",
            "dusk": f", and {rules.light_side} rolls for dusk",
        }
        lines.append(f"The visibility starts at {rules.visibility}{change[rules.light]}.")
    if rules.air_power_as_bombard:
        lines.append("A second Artillery Bombard replaces Air Power.")
    if spec.rules.empty_deck != "reshuffle":
        lines.append(f"When the last card is drawn, {spoken(spec.rules.empty_deck)}.")
    return lines


def _expansion_rules(spec: Spec, name: str) -> list[str]:
    side, mined = spec.sides[name], next((at for owner, at in spec.board.minefields.items() if owner == name), [])
    rules = {
        "may play a Recon as Air Power": side.air_strikes,
        "has a commissar, and so chooses its card a turn ahead": side.commissar,
        f"orders {side.extra_orders} more with each card that orders a number of units": side.extra_orders,
        f"loses a card with each unit, until it has {side.least_cards}": side.least_cards,
        f"moves its armor {side.armor_move} at most": side.armor_move is not None,
        "may move one more hex before an overrun": side.overrun_move,
        "strikes back with a unit that a close assault leaves with one figure": side.strike_back,
        f"has mines at {' '.join(map(named, mined))}": mined,
    }
    return [words for words, applies in rules.items() if applies]


def house_rules(spec: Spec) -> list[str]:
    lines = [f"A turn is a card from each side. A battle still open after turn {spec.rules.turns} is a draw."]
    if any(side.paradrop.units for side in spec.sides.values()):
        lines.append("The paradrop is a model: each figure drifts four random steps from the hex aimed at.")
    return lines
