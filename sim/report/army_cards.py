"""Army cards: a page to print for playtesters, with a card for each unit and its upgrades."""

from collections.abc import Mapping

from sim.engine.game import Data
from sim.report.page import TEMPLATES
from sim.words import spoken

FILE = "cards.html"


def as_page(title: str, rules: str, cards: Mapping[str, Data]) -> str:
    """`cards` are those of `profiles.cards_of`, with the points to print. Each faction starts a new sheet."""
    cards = {name: card | {"stats": _with_models(card)} for name, card in cards.items()}
    owners = {name: _owner(name, cards) for name in cards}
    factions: dict[str | None, list[Data]] = {}
    for name, card in cards.items():
        if owners[name] == name:
            own = (other for other, owner in owners.items() if owner == name != other)
            upgrades = [_upgrade(other.removeprefix(name), cards[other], card) for other in own]
            factions.setdefault(card["faction"], []).append(card | {"name": name, "upgrades": upgrades})
    template = TEMPLATES.get_template(FILE)
    return template.render(title=title, rules=rules, factions=factions, spoken=spoken, with_count=_with_count)


def _with_models(card: Data) -> dict[str, str]:
    return {**({"models": str(card["models"])} if card["models"] else {}), **card["stats"]}


def _owner(name: str, cards: Mapping[str, Data]) -> str:
    """A variant such as `Troopers (LMG)` goes on its base's card. One with another name or faction has its own."""
    base = cards[name]["base"]
    is_upgrade = base in cards and name.startswith(f"{base} (") and cards[name]["faction"] == cards[base]["faction"]
    return _owner(base, cards) if is_upgrade else name


def _upgrade(brackets: str, card: Data, base: Data) -> Data:
    """What it has that its base lacks, and what it gives up."""
    ours, theirs = ({weapon["name"]: weapon for weapon in each["weapons"]} for each in (card, base))
    gives_up = [word for word in base["keywords"] if word not in card["keywords"]]
    gives_up += [f"{spoken(key)} {text}" for key, text in base["stats"].items() if key not in card["stats"]]
    weapons = [weapon for name, weapon in ours.items() if name not in theirs]
    for name, old in theirs.items():
        new = ours.get(name, old | {"count": 0})
        if (lost := (old["count"] or 0) - (new["count"] or 0)) > 0 or name not in ours:
            gives_up.append(_with_count(old | {"count": lost}))
        if lost < 0 or new | {"count": old["count"]} != old:
            weapons.append(new)
    return {
        "name": brackets.strip()[1:].removesuffix(")").replace(") (", ", "),
        "points": round(card["points"] - base["points"], 9),
        "stats": {key: text for key, text in card["stats"].items() if base["stats"].get(key) != text},
        "keywords": [word for word in card["keywords"] if word not in base["keywords"]],
        "weapons": weapons,
        "gives_up": gives_up,
    }


def _with_count(weapon: Data) -> str:
    return f"{weapon['count']}x {spoken(weapon['name'])}" if weapon["count"] else spoken(weapon["name"])
