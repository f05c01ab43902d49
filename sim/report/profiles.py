"""Each unit as it was read, for `sim check`: its stat card as text and as data, and all its values."""

from collections.abc import Iterator, Mapping

from sim.engine.game import Data
from sim.engine.scenario import Spec
from sim.engine.stat_cards import Traits
from sim.loading.expansion import expand
from sim.loading.glossary import KEYWORDS
from sim.loading.key_paths import table
from sim.loading.scenario import Scenario
from sim.loading.set_syntax import int_if_whole
from sim.report.document import Column, Table
from sim.words import counted, spoken

MAX_SHOWN = 50
_UNREAD = "*"
_RANGES = {"range melee": "melee", "range any": "any range"}


def profiles_of(spec: Spec) -> dict[str, Data]:
    """By unit, with what it takes from its base and from the defaults."""
    return {name: unit.model_dump(mode="json", by_alias=True) for name, unit in spec.units.items()}


def cards_of(scenario: Scenario) -> dict[str, Data]:
    """By unit, as `--json` gives them. A weapon that only carries out a keyword, such as `Impact(3)`, has no line."""
    spec, written, cards = scenario.spec, table(expand(scenario.data)[0], "units"), {}
    of_keywords = table(table(scenario.data, KEYWORDS), "weapons")
    for name, card in scenario.game_definition.stat_cards(spec, written).items():
        unit, own = spec.units[name], table(table(written, name), "weapons")
        hidden = {key for key, weapon in of_keywords.items() if own.get(key) == weapon}
        lines = [line for line in card.weapons if line.name not in hidden]
        heading = {"base": unit.base, "faction": unit.faction, "models": spec.full_strength(name)}
        weapons = [{"name": line.name, "count": line.count, **_as_data(line.traits)} for line in lines]
        cost = {"points": int_if_whole(unit.points), "limit": unit.limit}
        cards[name] = heading | cost | _as_data(card.traits) | {"weapons": weapons}
    return cards


def _as_data(traits: Traits) -> Data:
    return {"stats": dict(traits.stats), "keywords": list(traits.keywords), "unread": list(traits.unread)}


def card_table(scenario: Scenario, cards: Mapping[str, Data]) -> tuple[Table, list[str]]:
    """The table, and notes on how to read it and on the units that it does not show.

    It shows all the fielded units, and those that the scenario or its roster adds to the game's, or changes.
    """
    fielded = dict.fromkeys(unit.type for unit in scenario.spec.fielded())
    built_in, written = table(scenario.game_definition.defaults(), "units"), table(scenario.data, "units")
    in_sheet = scenario.roster.rows if scenario.roster else {}
    own = dict.fromkeys(name for name in cards if name in in_sheet or written.get(name) != built_in.get(name))
    chosen = set(list(fielded | own)[: max(MAX_SHOWN, len(fielded))])
    texts = ["\n".join(_lines(card)) for card in cards.values()]
    columns = [Column("name", list(cards), "Unit"), Column("profile", texts, "As it was read")]
    notes = []
    if any(item["unread"] for name in chosen for item in (cards[name], *cards[name]["weapons"])):
        notes.append(f"{_UNREAD} marks what no rule reads.")
    if rest := len(cards) - len(chosen):
        notes.append(f"--json also gives the cards of {counted(rest, 'more unit')}, not fielded.")
    rows = [row for row, name in enumerate(cards) if name in chosen]
    return Table("profiles", "Stat cards", columns, rows=rows), notes


def _lines(card: Data) -> Iterator[str]:
    """Its heading, its stats and keywords, and a line for each weapon."""
    models, points, limit = card["models"], card["points"], card["limit"]
    heading = [
        models and counted(models, "model"),
        "no points" if points is None else f"{points:,.15g} point{'s' * (points != 1)}",
        None if limit is None else f"limit {limit}",
        card["faction"] and f"faction {card['faction']}",
        card["base"] and f"a variant of {card['base']}",
    ]
    yield ", ".join(filter(None, heading))
    if traits := _in_words(card):
        yield f"  {traits}"
    for weapon in card["weapons"]:
        count = "" if weapon["count"] is None else f"{weapon['count']}x "
        yield f"  {count}{weapon['name']}: {_in_words(weapon)}"


def _in_words(item: Data) -> str:
    def mark(label: str) -> str:
        return _UNREAD * (label in item["unread"])

    stats = (f"{spoken(key)} {text}{mark(key)}" for key, text in item["stats"].items())
    stats = (_RANGES.get(stat, stat) for stat in stats)
    keywords = (keyword + mark(keyword) for keyword in item["keywords"])
    return "; ".join(filter(None, map(", ".join, (stats, keywords))))
