"""Tables on a narrow terminal."""

import io

import pytest
from rich.console import Console

from sim.report import terminal
from sim.report.document import Column, Document, Table

FIGURES = [[f"{row}{column},234.5 (1,230.{row} to 1,239.{column})" for row in (1, 2)] for column in range(6)]
TABLE = Table(
    "units",
    "Units",
    [
        Column("side", ["crown", "crown"], "Side"),
        Column("id", ["old guard of the emperor", "gunners"], "Unit"),
        *(Column(f"c{index}", texts, "Losses suffered in all", "number", str) for index, texts in enumerate(FIGURES)),
    ],
)


def printed(width):
    console = Console(file=io.StringIO(), width=width)
    terminal._print(Document("Title", "Headline.", tables=[TABLE]), console)
    return console.file.getvalue().splitlines()


@pytest.mark.parametrize("width", [56, 80, 120, 220])
def test_a_figure_stays_on_one_line_with_the_name_of_its_row(width):
    lines = printed(width)
    for figures in FIGURES:
        for figure, name in zip(figures, ("old guard", "gunners"), strict=True):
            (line,) = (line for line in lines if figure in line)
            assert name in line
    assert max(map(len, lines)) <= width


def test_no_number_is_cut_even_where_a_figure_does_not_fit():
    words = {word for figures in FIGURES for figure in figures for word in figure.split()}
    assert words <= set(" ".join(printed(30)).split())
