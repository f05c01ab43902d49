"""The spreadsheet formulas of a unit's row."""

from collections.abc import Iterator

from openpyxl.utils import get_column_letter

from sim.studies.price.formula.keys import MODELS, Key, Place
from sim.studies.price.formula.model import Factor
from sim.studies.price.formula.profiles import WEAPONS, Profile
from sim.studies.price.formula.workbook.layout import (
    CHECK,
    COST,
    DEFENCE,
    MELEE,
    NAME,
    NO,
    OFFENCE,
    UNREADABLE,
    UNTRIED,
    Column,
    Layout,
    row_of,
    row_of_words,
)


def _typed(cell: str) -> str:
    """Its number, which may be typed as 4+ or as 12"."""
    return f'IF(ISNUMBER({cell}),{cell},VALUE(SUBSTITUTE(SUBSTITUTE({cell},"+",""),CHAR(34),"")))'


def _is_outside(cell: str, key: Key) -> str:
    """Not if it is blank or a word, nor if it is a range of 0."""
    low, high = key.bounds
    number = (
        f'SUBSTITUTE(SUBSTITUTE({cell},"+",""),CHAR(34),"")' if key.is_range or key.kind == "roll" else f'{cell}&""'
    )
    test = f"(ABS(VALUE({number})-({(low + high) / 2}))>{(high - low) / 2 + 1e-9})" + f"*({cell}<>0)" * key.is_range
    return f"IFERROR({test},0)"


class Row:
    """The formulas of one row. They hold none of the user's text, but refer to it on the tab `Formula`."""

    def __init__(self, layout: Layout, row: int) -> None:
        self.layout, self.formula, self.row = layout, layout.formula, row

    def cell(self, column: Column) -> str:
        return f"${get_column_letter(self.layout.places[column] + 1)}{self.row}"

    def formulas(self) -> Iterator[tuple[Column, str]]:
        for column, content in self._contents():
            yield column, f'IF({self.cell(Column(0, NAME))}="","",{content})'

    def _contents(self) -> Iterator[tuple[Column, str]]:
        values = [self.cell(Column(slot, "Value")) for slot in self.layout.slots]
        yield from ((Column(slot, "Value"), self._part(slot)) for slot in self.layout.slots)
        offence, defence = f"SUM({','.join(values)})", ""
        if self.formula.parts == WEAPONS:
            yield Column(0, OFFENCE), f"{offence}*{self._product('offence')}{self._added('strikes')}"
            yield Column(0, DEFENCE), self._product("defence")
            offence, defence = (self.cell(Column(0, name)) for name in (OFFENCE, DEFENCE))
        weighed = {"constant": "1", "offence": offence, "defence": defence, "both": f"SQRT({offence}*{defence})"}
        total = "+".join(f"Formula!$D${row}*{weighed[name]}" for row, name in enumerate(self.formula.weights, 2))
        yield Column(0, COST), f"MAX(0,({total})*{self._product('unit')}{self._added('points')})"
        yield Column(0, CHECK), self._check()

    def _part(self, slot: int) -> str:
        """With no number, every model has the weapon."""
        typed = [self.cell(each) for each in self.layout.columns if each.slot == slot and each != Column(slot, "Value")]
        number = self.cell(Column(slot, "Number"))
        value = f'IF({number}="",{self._models()},{number})*{self._product("part", slot)}'
        if self.formula.has_both_kinds:
            value += f"*IF({self._is_melee(slot)},{self._product('melee')},{self._product('ranged')})"
        return f"IF(COUNTA({typed[0]}:{typed[-1]}),{value},0)"

    def _models(self) -> str:
        return self._number(models, 0) if (models := self.layout.keys.get(MODELS)) else "1"

    def _is_melee(self, slot: int) -> str:
        cell = self.cell(self.layout.range_column(slot))
        return f'OR({cell}="",{cell}=0,{cell}="-",LOWER({cell})="{MELEE}")'

    def _product(self, place: Place, slot: int = 0) -> str:
        return "*".join(self._factor(each, slot) for each in self.formula.factors_in(place)) or "1"

    def _added(self, place: Place) -> str:
        return "".join(f"+{self._factor(each, 0)}" for each in self.formula.factors_in(place))

    def _cell_of(self, key: Key, slot: int) -> str:
        return self.cell(Column(slot if key.of_parts else 0, key.name, key))

    def _lacks(self, keyword: str, slot: int) -> str:
        cell = self._cell_of(self.layout.keys[keyword], slot)
        return f'OR({cell}=FALSE,ISNUMBER(FIND("|"&LOWER(TRIM({cell}))&"|","||0|-|n|{NO}|none|false|")))'

    def _longest(self, key: Key) -> str:
        """Of the unit's ranges, or 0 if it has only melee weapons."""
        return f"MAX({','.join(f'IFERROR({_typed(self._cell_of(key, slot))},0)' for slot in self.layout.slots)})"

    def _number(self, key: Key, slot: int) -> str:
        """A blank cell has the roster's commonest value. A dash is for none, as for a save that a unit lacks."""
        cell, none = self._cell_of(key, slot), key.value_in(Profile(values={}, parts=[]))
        none = none if key.kind == "roll" else min(max(float(none), key.bounds[0]), key.bounds[1])
        value = f'IF({cell}="",{key.usual},IF({cell}="-",{none},{_typed(cell)}))'
        return (
            f"IF({self._is_melee(slot)},{key.usual},{value})" if key.is_range and self.formula.has_both_kinds else value
        )

    def _factor(self, factor: Factor, slot: int) -> str:
        plain = self._plain_factor(factor, slot)
        if factor.when is not None:
            return f"IF({self._lacks(factor.when, slot)},1,{plain})"
        return plain if factor.unless is None else f"IF({self._lacks(factor.unless, slot)},{plain},1)"

    def _plain_factor(self, factor: Factor, slot: int) -> str:
        row = row_of(self.formula, factor)
        value, neutral = f"Formula!$D${row}", int(factor.place != "points")
        if factor.key is None:
            return value
        key = self.layout.keys[factor.key]
        if factor.word is not None:
            return f"IF(LOWER({self._cell_of(key, slot)})=LOWER(Formula!$C${row}),{value},{neutral})"
        if factor.reference is None:
            return f"IF({self._lacks(factor.key, slot)},{neutral},{value})"
        number = self._longest(key) if key.of_parts and not slot else self._number(key, slot)
        if factor.place == "strikes":
            return f"{value}*{self._models()}*{number}"
        if factor.pivot is None:
            return f"{value}^({number}-({factor.reference}))"
        return f"(({number}-({factor.pivot}))/({factor.reference - factor.pivot}))^{value}"

    def _check(self) -> str:
        """Whether a word is one that the formula does not know, or a number is outside those that were played."""
        faults = ["0"]
        for key in self.formula.keys:
            cells = [self.cell(Column(slot, key.name, key)) for slot in (self.layout.slots if key.of_parts else [0])]
            if key.kind == "choice":
                first = row_of_words(self.formula, key)
                words = f"Formula!$G${first}:$G${first + len(key.levels) - 1}"
                faults += (f'AND({cell}<>"",SUMPRODUCT(--(LOWER({words})=LOWER({cell})))=0)' for cell in cells)
            elif key.kind != "flag":
                faults += (_is_outside(cell, key) for cell in cells)
        any_fault = "+".join(faults)
        return f'IF(ISERROR({self.cell(Column(0, COST))}),"{UNREADABLE}",IF({any_fault},"{UNTRIED}",""))'
