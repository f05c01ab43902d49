"""What the terrain and the pieces on it allow, written slowly from the rulebook, for `referee`."""

from sim.games.memoir44.rules.terrain import names_by_hex, sites_of
from sim.games.memoir44.scenario.deployment import deployment

AROUND = [(0, 2), (0, -2), (1, 1), (1, -1), (-1, 1), (-1, -1)]
WOODED = {"forest", "town", "hedgerow", "church"}
HILLS = {"hill", "steep_hill", "bluff", "cliff", "impassable_hill"}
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
        self.arm = self.kind.arm
        self.figures = self.start = spec.figures_at_start(fielded)
        self.moves = self.moved = self.attacks = 0
        self.entered_wire = self.is_barred = False


class RefereeBoard:
    def __init__(self, spec):
        self.spec, self.start = spec, deployment(spec, sites_of(spec))
        self.names = names_by_hex(spec)
        self.garrisons = {at: unit.side for unit, at in self.start}
        self.reset()

    def reset(self):
        self.land = {
            at: set(names) - {"river"} if "bridge" in names else set(names) for at, names in self.names.items()
        }
        self.pieces = [Piece(self.spec, *unit) for unit in self.start]
        self.holder = {piece.at: piece for piece in self.pieces if piece.at}

    def put(self, piece, at):
        if piece.at:
            del self.holder[piece.at]
            self.land[piece.at].discard("sandbags")
        piece.at = at
        if at:
            assert self.holder.setdefault(at, piece) is piece

    def is_closed(self, piece, at):
        land = self.land[at]
        return bool(land & {"river", "impassable_hill"} or (piece.arm != "infantry" and land & {"bunker", "hedgehog"}))

    def may_step(self, piece, here, there):
        if there not in self.land or there in self.holder or self.is_closed(piece, there):
            return False
        for span in self.spec.board.spans:
            if here in span[1:-1] or there in span[1:-1]:
                return here in span and there in span
        return not self.is_closed(piece, here) and "bridge" not in self.land[here] & self.land[there]

    def is_sheer(self, here, there):
        both = self.land[here] | self.land[there]
        return bool(both & {"bluff", "cliff"} and both & {"beach", "ocean"})

    def costs(self, piece, end, limit, is_free):
        """Of every legal way to a hex."""

        def onward(here, spent, is_on_beach):
            if here == end:
                yield spent
            elif is_free or not (spent and self.land[here] & (WOODED | {"wire", "ocean"})):
                for there in ((here[0] + rows, here[1] + columns) for rows, columns in AROUND):
                    if spent + gap(there, end) >= limit or not self.may_step(piece, here, there):
                        continue
                    if self.is_sheer(here, there) and piece.arm != "infantry":
                        continue
                    land = self.land[there]
                    is_slow = self.is_sheer(here, there) or ("steep_hill" in land and not self.land[here] & HILLS)
                    total, sandy = spent + 1 + (is_slow and not is_free), is_on_beach or "beach" in land
                    most = 1 if "hedgerow" in self.land[piece.at] else 2 if sandy else limit
                    if is_free or (total <= min(most, limit) and not (spent and "hedgerow" in land)):
                        yield from onward(there, total, sandy)

        return list(onward(piece.at, 0, False))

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
        found, waiting = set(), [at]
        while waiting:
            if (at := waiting.pop()) not in found and self.land.get(at, set()) & HILLS:
                found.add(at)
                waiting += [(at[0] + rows, at[1] + columns) for rows, columns in AROUND]
        return found

    def sees(self, piece, end):
        start = piece.at
        plateau, rows, columns = self.plateau(start), end[0] - start[0], end[1] - start[1]
        down, right = (-1 if rows < 0 else 1), (-1 if columns < 0 else 1)

        def blocks(row, column):
            at = start[0] + down * row, start[1] + right * column
            if at not in self.land or at in self.holder or self.land[at] & (WOODED | {"bunker"}):
                return True
            if "river" in self.land[at] and piece.arm in self.spec.terrain["river"].blocks_fire:
                return True
            return self.land[at] & HILLS and not {at, end} <= plateau

        return not any(all(blocks(*at) for at in group) for group in BETWEEN.get((abs(rows), abs(columns)), []))

    def shelters(self, piece):
        """The features of its hex that work for its side."""
        land, side = set(self.land[piece.at]), self.spec.side_names[piece.side]
        is_owner = self.garrisons.get(piece.at, piece.side) == piece.side
        if not (side == "axis" if self.spec.terrain["bunker"].protects == "axis" else is_owner):
            land.discard("bunker")
        return land - {"sea_wall"} if side == "axis" else land

    def dice(self, piece, target, bonus):
        here, there, is_armor = self.land[piece.at], self.shelters(target), piece.arm == "armor"
        is_low_cover = bool(there & {"sandbags", "sea_wall"} or (there & HILLS and not here & HILLS))
        cover = 0 if piece.arm == "artillery" else 1 + is_armor if there & (WOODED | {"bunker"}) else is_low_cover
        penalty = 2 * bool(is_armor and here & {"town", "church"}) + (piece.arm == "infantry" and "wire" in here)
        return piece.kind.dice[gap(piece.at, target.at) - 1] + bonus - penalty - cover
