"""The editor's names for the pieces that this game has, and plain words for some that it has not."""


def _names(meanings: dict[str, str]) -> dict[str, str]:
    return {name: meaning for meaning, names in meanings.items() for name in names.split()}


TERRAIN = _names(
    {
        "open": "airfield airfieldX cairfield dairfield dairfieldX pairfield pairfieldX wairfield",
        "beach": "pbeach",
        "forest": "woods wforest palmtrees",
        "hedgerow": "hedgerow",
        "town": "buildings wvillage bled pvillage factory wfactory barracks lighthouse powerplant station",
        "church": "church wchurch",
        "hill": "hills whill dhill",
        "river": "river curve riverFL riverFR riverY pond",
        "bridge": "bridge wbridge pbridge",
        "bunker": "bunker",
        "field_bunker": "casemate wbunker dbunker pbunker",
        "hedgehog": "hedgehog",
        "sandbags": "sand",
        "wire": "wire",
    }
)

# A piece's `behavior` makes it another terrain.
BEHAVIOURS = {
    ("hill", "HILL"): "hill",
    ("hill", "BLUFF"): "bluff",
    ("hill", "CLIFF"): "cliff",
    ("hill", "STEEP_HILL"): "steep_hill",
    ("hill", "IMPASSABLE_HILL"): "impassable_hill",
    ("sandbags", "SEAWALL"): "sea_wall",
}

KINDS = {"inf": "infantry", "inf2": "special_forces", "tank": "armor", "tank2": "elite_armor", "gun": "artillery"}
ARMIES = _names({"allies": "us brit ru", "axis": "ger jp"})
NATIONAL_RULES = {"ru": "Soviet", "jp": "Japanese", "brit": "Commonwealth"}

RESISTANCE_BADGE = "badge3"
PLAIN_BADGES = ("badge1", "badge2", "badge4")
BADGES_WITH_RULES = _names(
    {
        "big guns": "badge5",
        "engineers": "badge6 badge8 badge12 badge28 badge31",
        "snipers": "badge26 badge27",
        "cavalry": "badge29",
        "ski troops": "badge30",
        "flame tanks": "badge33",
        "mobile artillery": "badge35",
        "anti-tank weapons": "badge37 badge46",
        "the Italian army": "badge38",
        "mortars": "badge41",
        "machine guns": "badge45",
    }
)

MEDALS = _names({"allies": "medal1 medal4 medal6", "axis": "medal2 medal5 medal7", "both": "medal0"})
MEANINGS = _names(
    {
        "a minefield": "tag3",
        "a battle star": "tag1",
        "camouflage": "tag14 tag15",
        "an exit that names no side": "tag4 tag5",
        "a frozen river": "wriver wcurved wriverFR",
    }
)
