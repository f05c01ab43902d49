"""What the terrain and the pieces on it allow, written slowly from the rulebook, for `referee`."""

from sim.games.memoir44.rules.terrain import names_by_hex, sites_of
from sim.games.memoir44.scenario.deployment import deployment

AROUND = [(0, 2), (0, -2), (1, 1), (1, -1), (-1, 1), (-1, -1)]
TOWNS = {"town", "church", "hill_town", "prison_camp"}
WOODED = TOWNS | {"forest", "hedgerow", "ruins", "hill_forest"}
HILLS = {"hill", "steep_hill", "bluff", "cliff", "impassable_hill", "blocking_hill", "ridge", "hill_road"}
BUNKERS = {"bunker", "field_bunker", "allies_bunker", "axis_bunker"}
HALTS = WOODED | {"wire", "ocean", "mines", "ford", "marsh", "oasis", "trench", "radar_station"}
HALTS |= {"roadblock", "dragons_teeth"}
IMPASSABLE = {"river", "wide_river", "lake", "impassable_hill", "blocking_hill", "escarpment"}
FOR_INFANTRY = BUNKERS | {"hedgehog", "ruins", "fortress", "mountain", "ravine", "dam", "roadblock", "dragons_teeth"}
STRONG = WOODED | BUNKERS | {"jungle", "fortress", "radar_station"}  # cover of 1 against infantry and 2 against armor
OPAQUE = STRONG | {"oasis", "escarpment", "dam", "tents"}
STEADYING = BUNKERS | {"sandbags", "hedgehog", "sea_wall", "church", "ruins", "oasis", "ravine", "dam", "cemetery"}
STEADYING |= {"prison_camp", "radar_station", "roadblock"}
# By the offset of a target: the sets of hexes that block it, if all of one set block.
BETWEEN = {
    (0, 4): [[(0, 2)]],
    (2, 2): [[(1, 1)]],
    (1, 3): [[(0, 2), (1, 1)]],
    (2, 0): [[(1, -1), (1, 1)]],
    (0, 6): [[(0, 2)], [(0, 4)]],
    (3, 3): [[(1, 1)], [(2, 2)]],
    (1, 5): [[(0, 2)], [(1, 3)]],
    (2, 4): [[(1, 1)], [(1, 3)]],
    (3, 1): [[(1, 1)], [(2, 0)]],
}


def gap(one, other):
    rows, columns = abs(one[0] - other[0]), abs(one[1] - other[1])
    return rows + max(0, (columns - rows) // 2)


class Piece:
    def __init__(self, spec, fielded, at):
        self.side, self.kind, self.at = fielded.side, spec.units[fielded.type], at
        self.arm, self.type, self.army = self.kind.arm, fielded.type, spec.sides[spec.side_names[fielded.side]]
        self.is_japanese, self.is_sniper = "japanese" in self.type, "sniper" in self.type
        self.is_engineer, self.may_overrun = "engineers" in self.type, self.arm == "armor" or "cavalry" in self.type
        is_slow = self.arm == "armor" and self.army.armor_move
        self.speed = min(self.kind.move, self.army.armor_move) if is_slow else self.kind.move
        self.figures = self.start = spec.figures_at_start(fielded)
        self.moves = self.moved = self.attacks = 0
        self.is_halted = self.is_barred = self.is_bogged = self.has_cut = self.is_marked = False


class RefereeBoard:
    def __init__(self, spec):
        self.spec, self.start = spec, deployment(spec, sites_of(spec))
        self.names = names_by_hex(spec)
        self.garrisons = {at: unit.side for unit, at in self.start}
        self.reset()

    def reset(self):
        self.land = {at: set(names["bridge" in names :]) for at, names in self.names.items()}
        self.mined_by = {at: side for side, hexes in self.spec.board.minefields.items() for at in hexes}
        for at in self.mined_by:
            self.land[at].add("mines")
        self.pieces = [Piece(self.spec, *unit) for unit in self.start]
        self.holder = {piece.at: piece for piece in self.pieces if piece.at}

    def put(self, piece, at):
        if piece.at:
            del self.holder[piece.at]
            self.land[piece.at].discard("sandbags")
        piece.at, piece.is_marked = at, False
        if at:
            assert self.holder.setdefault(at, piece) is piece

    def is_closed(self, piece, at):
        land = self.land[at]
        is_soft = piece.arm == "artillery" and land & {"marsh", "trench"}
        return bool(land & IMPASSABLE or (piece.arm != "infantry" and land & FOR_INFANTRY) or is_soft)

    def must_stop(self, piece, at):
        land = self.land[at]
        return bool(land & (HALTS | {"jungle", "stream"})) or ("railway" in land and piece.arm != "infantry")

    def may_step(self, piece, here, there):
        if there not in self.land or there in self.holder or self.is_closed(piece, there):
            return False
        if any({here, there} == set(wall) for wall in self.spec.board.walls):
            return False
        heights = self.height(here), self.height(there)
        if 2 in heights and 0 in heights:
            return False
        for span in self.spec.board.spans:
            if here in span[1:-1] or there in span[1:-1]:
                return here in span and there in span
        return not self.is_closed(piece, here) and "bridge" not in self.land[here] & self.land[there]

    def height(self, at):
        land = self.land.get(at, set())
        return 2 if "mountain" in land else int(bool(land & HILLS))

    def road_costs(self, piece, end, limit, is_free):
        """The last hex by road is free."""
        roads, gaps = {"road", "hill_road"}, [set(pair) for pair in self.spec.board.road_gaps]
        row = {piece.at} if self.land[piece.at] & roads else set()
        for steps in range(1, limit + 2):
            row = {
                there
                for here in row
                if steps == 1 or is_free or not self.must_stop(piece, here)
                for there in ((here[0] + rows, here[1] + columns) for rows, columns in AROUND)
                if self.may_step(piece, here, there) and self.land[there] & roads and {here, there} not in gaps
            }
            if end in row:
                return [max(steps - 1, 1)]
        return []

    def is_sheer(self, here, there):
        both = self.land[here] | self.land[there]
        return bool(both & {"bluff", "cliff"} and both & {"beach", "ocean"})

    def costs(self, piece, end, limit, is_free):
        """Of every legal way to a hex."""

        def onward(here, spent, is_on_beach, has_climbed=False):
            if here == end:
                yield spent
            elif is_free or not (has_climbed or (spent and self.must_stop(piece, here))):
                for there in ((here[0] + rows, here[1] + columns) for rows, columns in AROUND):
                    if spent + gap(there, end) >= limit or not self.may_step(piece, here, there):
                        continue
                    if self.is_sheer(here, there) and piece.arm != "infantry":
                        continue
                    land = self.land[there]
                    is_slow = self.is_sheer(here, there) or ("steep_hill" in land and not self.height(here))
                    total, sandy = spent + 1 + (is_slow and not is_free), is_on_beach or "beach" in land
                    most = 1 if self.land[piece.at] & {"hedgerow", "marsh"} else 2 if sandy else limit
                    if is_free or (total <= min(most, limit) and not (spent and "hedgerow" in land)):
                        yield from onward(there, total, sandy, "ridge" in land and not self.height(here))

        return list(onward(piece.at, 0, False)) + self.road_costs(piece, end, limit, is_free)

    def retreats(self, piece, most):
        """The hexes that are 0, 1, 2... steps back."""
        back, rows = -1 if self.spec.side_names[piece.side] == self.spec.board.top else 1, [{piece.at}]
        while len(rows) <= most:
            steps = [(here, (here[0] + back, here[1] + aside)) for here in rows[-1] for aside in (-1, 1)]
            ends = {to for here, to in steps if self.may_step(piece, here, to) and "ocean" not in self.land[to]}
            if not ends:
                break
            rows.append(ends)
        return rows

    def is_engaged(self, piece):
        beside = (self.holder.get((piece.at[0] + rows, piece.at[1] + columns)) for rows, columns in AROUND)
        return any(other and other.side != piece.side for other in beside)

    def plateau(self, at):
        found, waiting, height = set(), [at], self.height(at)
        while waiting:
            if (at := waiting.pop()) not in found and 0 < self.height(at) == height:
                found.add(at)
                waiting += [(at[0] + rows, at[1] + columns) for rows, columns in AROUND]
        return found

    def sees(self, piece, end):
        start = piece.at
        plateau, rows, columns = self.plateau(start), end[0] - start[0], end[1] - start[1]
        down, right = (-1 if rows < 0 else 1), (-1 if columns < 0 else 1)

        def blocks(row, column):
            at = start[0] + down * row, start[1] + right * column
            if at not in self.land or at in self.holder or self.land[at] & OPAQUE:
                return True
            if "wide_river" in self.land[at] and piece.arm == "infantry":
                return True
            if "river" in self.land[at] and piece.arm in self.spec.terrain["river"].blocks_fire:
                return True
            return self.height(at) and not {at, end} <= plateau

        def is_lake(row, column):
            return "lake" in self.land.get((start[0] + down * row, start[1] + right * column), ())

        groups = BETWEEN.get((abs(rows), abs(columns)), [])
        lakes = sum(all(is_lake(*at) for at in group) for group in groups)
        return lakes < 2 and not any(all(blocks(*at) for at in group) for group in groups)

    def shelters(self, piece):
        """The features of its hex that work for its side."""
        land, side = set(self.land[piece.at]), self.spec.side_names[piece.side]
        is_owner = self.garrisons.get(piece.at, piece.side) == piece.side
        if not (side == "axis" if self.spec.terrain["bunker"].protects == "axis" else is_owner):
            land.discard("bunker")
        return land - ({"sea_wall", "allies_bunker"} if side == "axis" else {"axis_bunker"})

    def flags_ignored(self, piece):
        land = self.shelters(piece)
        is_steady = land & STEADYING or ("trench" in land and piece.arm == "infantry")
        return 99 if "fortress" in land else int(bool(is_steady) or piece.type == "italian_artillery")

    def cover(self, piece, target):
        here, there, is_close = self.land[piece.at], self.shelters(target), gap(piece.at, target.at) == 1
        if piece.arm == "artillery" or piece.is_sniper or (piece.is_engineer and is_close):
            return 0
        is_low = bool(there & {"sandbags", "sea_wall", "oasis", "trench", "roadblock"}) or "wadi" in there - here
        from_below = self.height(target.at) * (self.height(target.at) > self.height(piece.at))
        if "mountain" in there and target.at not in self.plateau(piece.at):
            from_below = 2
        cover = max(bool(there & STRONG) * (1 + (piece.arm == "armor")), is_low, from_below)
        return min(cover, 1) if "flame" in piece.type and is_close else cover

    def dice(self, piece, target, bonus):
        here, away = self.land[piece.at], gap(piece.at, target.at)
        by_range = piece.kind.dice + [1] * (piece.arm == "artillery" and "mountain" in here)
        penalty = 2 * bool(piece.arm == "armor" and here & (TOWNS | {"radar_station"})) + ("ford" in here)
        penalty += piece.arm == "infantry" and ("wire" in here or piece.has_cut)
        bonus += piece.is_japanese and away == 1 and piece.figures == piece.kind.models
        bonus += "big_guns" in piece.type and target.is_marked
        assert not (piece.is_sniper and target.arm == "armor")
        return by_range[away - 1] + bonus - penalty - self.cover(piece, target)
