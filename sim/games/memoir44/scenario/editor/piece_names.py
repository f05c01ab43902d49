"""The editor's names for the pieces that this game has, and plain words for some that it has not."""


def _names(meanings: dict[str, str]) -> dict[str, str]:
    return {name: meaning for meaning, names in meanings.items() for name in names.split()}


_ROADS = [face + "road" + shape for face in ("", "d", "w") for shape in ("", "curve", "FL", "FR", "X", "Y")]

TERRAIN = _names(
    {
        "open": "airfield airfieldX cairfield dairfield dairfieldX pairfield pairfieldX wairfield highground",
        "beach": "pbeach coast coastcurve",
        "forest": "woods wforest palmtrees",
        "hedgerow": "hedgerow",
        "town": "buildings wvillage bled pvillage factory wfactory barracks lighthouse powerplant station",
        "church": "church wchurch",
        "hill": "hills whill dhill whillforest whillvillage",
        "river": "river curve riverFL riverFR riverY pond pmouth",
        "bridge": "bridge wbridge pbridge railbridge wrailbridge pontoon wpontoon",
        "bunker": "bunker",
        "field_bunker": "casemate wbunker dbunker pbunker",
        "hedgehog": "hedgehog",
        "sandbags": "sand",
        "wire": "wire",
        "road": " ".join(_ROADS),
        "hill_road": "hillroad hillcurve",
        "railway": "rail railcurve railFL railFR railX wrail wrailcurve wrailFR",
        "frozen_river": "wriver wcurved wriverFR",
        "ford": "ford",
        "lake": "lakeA lakeB lakeC",
        "marsh": "marshes wmarshes price",
        "jungle": "pjungle",
        "oasis": "oasis",
        "mountain": "mountain",
        "ridge": "dridge",
        "escarpment": "descarpment",
        "wadi": "wadi wcurve",
        "ravine": "ravine cravine wravine",
        "dam": "dam",
        "trench": "ptrenches wtrenches",
        "ruins": "wruins",
        "fortress": "fortress",
        "cemetery": "cemetery",
        "prison_camp": "camp",
        "radar_station": "radar",
        "tents": "dcamp pheadquarter",
        "roadblock": "roadblock droadblock wroadblock",
        "dragons_teeth": "dragonteeth",
    }
)
ON_TOP = {"whillforest": "hill_forest", "whillvillage": "hill_town"}  # tiles that are a ground and a feature

# A piece's `behavior` makes it another terrain.
BEHAVIOURS = {
    ("hill", "HILL"): "hill",
    ("hill", "BLUFF"): "bluff",
    ("hill", "CLIFF"): "cliff",
    ("hill", "STEEP_HILL"): "steep_hill",
    ("mountain", "MOUNTAIN"): "mountain",
    **{(high, "IMPASSABLE_HILL"): "impassable_hill" for high in ("hill", "mountain")},
    **{(high, "IMPASSABLE_BLOCKING_HILL"): "blocking_hill" for high in ("hill", "mountain")},
    ("sandbags", "SEAWALL"): "sea_wall",
    ("river", "WIDE_RIVER"): "wide_river",
    **{(water, "FORD"): "ford" for water in ("river", "frozen_river", "ford")},
    **{(water, "FORDABLE_STREAM"): "stream" for water in ("river", "frozen_river")},
    ("bridge", "BRIDGE_SECTION"): "bridge",
}

KINDS = {"inf": "infantry", "inf2": "special_forces", "tank": "armor", "tank2": "elite_armor", "gun": "artillery"}
ARMIES = _names({"allies": "us brit ru", "axis": "ger jp"})

ITALIAN_BADGE = "badge38"
PLAIN_BADGES = ("badge1", "badge2", "badge4", "badge9", "badge10", "badge22", "badge24", "badge25")
BADGES = _names(
    {
        "resistance": "badge3",
        "big_guns": "badge5",
        "engineers": "badge6 badge8 badge12 badge28 badge31",
        "sniper": "badge26 badge27",
        "cavalry": "badge29",
        "ski_troops": "badge30",
        "flame_tank": "badge33",
        "mobile_artillery": "badge35",
        "anti_tank": "badge37",
        "heavy_anti_tank": "badge46",
    }
)
LACKING_BADGES = {"badge41": "mortars", "badge45": "machine guns"}

MEDALS = _names({"allies": "medal1 medal4 medal6", "axis": "medal2 medal5 medal7", "both": "medal0"})
EXIT_ARROWS = ("tag4", "tag5")
MEANINGS = _names(
    {
        "a battle star": "tag1",
        "camouflage": "tag14 tag15",
        "an exit that names no side, and is on neither side's edge": "tag4 tag5",
        "a cave": "pcave pmcave",
        "a hospital": "phospital",
        "a train": "loco wagon",
        "a ship": "pdestroyer pcarrier barge",
    }
)
