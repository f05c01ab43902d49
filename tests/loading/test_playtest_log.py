import pandas as pd
import pytest

import sim
from sim.loading.army_lists import army_of
from sim.loading.army_text import parse_army
from sim.loading.playtest_log import MAX_GAMES, read_log
from tests.support import custom, refusal, unit

UNITS = {
    "Troopers": unit(faction="Concord"),
    "Troopers (Gun, Shield)": unit(faction="Concord"),
    "88 gun": unit(1, faction="Concord"),
    "Pike and Shot": unit(faction="Rebels"),
    "war_hound": unit(5, faction="Rebels"),
}
RED, BLUE, DRAW = range(3)


@pytest.fixture(scope="module")
def scenario():
    with pytest.warns(sim.InputWarning):
        return sim.load(custom(UNITS), set={"armies": {"pack": {"war_hound": 2}}, "sides.red.effort": 2})


@pytest.fixture
def read(scenario, tmp_path):
    def read(text, encoding="utf-8"):
        (file := tmp_path / "log.csv").write_text(text, encoding)
        return read_log(file, scenario)

    return read


@pytest.mark.parametrize(
    ("text", "army"),
    [
        ("2x Troopers, 88 gun", {"Troopers": 2, "88 gun": 1}),
        ("trooper x2 + 2 88 guns;", {"Troopers": 2, "88 gun": 2}),
        ("- Troopers (100 pts)\n- Troopers [100pts]", {"Troopers": 2}),
        ("3\u00d7 Troopers (Gun, Shield), Troopers", {"Troopers (Gun, Shield)": 3, "Troopers": 1}),
        ("Pike and Shot and War Hounds: 4", {"Pike and Shot": 1, "war_hound": 4}),
        ("{ troopers = 2, war_hound = 0 }", {"Troopers": 2}),
        ("Pack", {"war_hound": 2}),
    ],
)
def test_a_list_as_people_write_it(scenario, text, army):
    assert parse_army(text, scenario.spec) == army


@pytest.mark.parametrize(
    ("text", "outcomes"),
    [
        ("Winner\nRed\nBLUE wins\ntie\nthe red\n", [RED, BLUE, DRAW, RED]),
        ("Club night\n\nDate;Won by\n1.5.;2\n2.5.;Player A\n", [BLUE, RED]),
        ("Player 1,Player2,Winner\nAnn,D,Ann\nAnn,D,D\nD,Ann,Ann\n", [RED, BLUE, BLUE]),
        ("Result,Victor,Winner\n3-1,x,Rebel\n", [BLUE]),
        ("Blue's result\nW\nlost\n0.5\n1\n0\n", [BLUE, RED, DRAW, BLUE, RED]),
        ("Opponent,My result\nBob,L\nBob,Won\n", [BLUE, RED]),
        ("Army A,Army B,Winner\npack,2x Troopers,Concord\npack,2x Troopers,pack\n", [BLUE, RED]),
    ],
)
def test_the_winner_as_people_write_it(read, text, outcomes):
    games, warnings = read(text)
    assert ([game.outcome for game in games], warnings) == (outcomes, [])


@pytest.mark.parametrize("faction", ["Red", "Reds", "The Red Army"])
def test_a_winner_is_not_taken_for_a_side_if_the_other_played_a_faction_of_that_name(read, faction):
    rows = f"pack,Troopers,{faction},red\n"
    assert "is the name of side 1, but side 2 is" in refusal(read, "List 1,List 2,Faction 2,Winner\n" + rows)
    for headings in ("List 1,List 2,Faction 1,Winner\n", "Red list,Blue list,Blue faction,Winner\n"):
        assert [game.outcome for game in read(headings + rows)[0]] == [RED]


def test_lists_and_settings_reach_their_sides(read, scenario, tmp_path):
    text = 'Blue list,List 1,rules.turns,Winner\n"Troopers\n88 gun",pack,3,red\nTroopers,Troopers,,blue\n'
    games, _ = read(text, "utf-16")
    assert [army_of(games[0].spec, side) for side in range(2)] == [{"war_hound": 2}, {"Troopers": 1, "88 gun": 1}]
    assert [game.spec.rules.turns for game in games] == [3, scenario.spec.rules.turns]
    frame = pd.read_csv(tmp_path / "log.csv", encoding="utf-16")
    frame.assign(Date=pd.Timestamp("2020-01-01")).to_excel(tmp_path / "log.xlsx", index=False)
    for same in (frame, tmp_path / "log.xlsx"):
        assert [game[1:] for game in read_log(same, scenario)[0]] == [game[1:] for game in games]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Red list,Score\npack,3\n", 'it needs a column called "Winner"'),
        ("a b c\n", "no row is a header"),
        ("Winner\n", "there are no rows"),
        ("Winner,Date\n,May\n", "no row has a winner"),
        ("Winner\nred\ngreen\n", 'cell A3: found "green", but the winner is "red", "blue" or "draw"'),
        ("Result\nW\n", 'does not say for whom; head the column "red result"'),
        ("Winner\n1\n0\n", 'cell A3: "0" does not say for whom'),
        ("Red result\n1\n0\n-1\n", 'cell A4: found "-1", so the numbers are unclear'),
        ("Red result\n2\n1\n0\n", 'cell A2: found "2", so the numbers are unclear'),
        ("My side,My list,My result\nRed,pack,W\nBlue,pack,W\n", "cell A3: this column is read as being about red"),
        ("Red,Blue,Winner\npack,pack,Rebels\n", "fits both sides"),
        ("Red,Winner\nAnn,Ann\n", 'if the column holds players, head it "Red player"'),
        ("Red list,Winner\n2x Troppers,red\n", 'cell A2: there is no unit or army "Troppers"; did you mean "Troopers"'),
        ("Red list,Winner\n,red\npack,red\n", "cell A2: it is empty"),
        ("Red list,Winner\n99 Troopers,red\n", "has 99 units"),
        ("Red list,sides.red.army.Troopers,Winner\npack,1,red\n", "both give the army of red"),
        ("sides.red.army.Troopers,Winner\n,red\n", "even if that is 0"),
        ("rules.turns,Winner\n6,red\n0,red\n", "row 3: rules.turns"),
        ("rules.turns,Winner\nsix,red\n", 'cell A2: found "six", but it must be a number'),
        ("Winner\n" + "red\n" * (MAX_GAMES + 1), "the limit is 2,000"),
    ],
    ids=lambda text: text[:30],
)
def test_what_cannot_be_read_is_refused_by_its_place(read, text, message):
    assert message in refusal(read, text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Winner,Date\nred,May\n,June\n", "row 3: there is no winner"),
        ("Winner,Red list\nred,\n", '"Red list" is empty'),
        ("First player,Winner\nblue,red\n", "changes nothing in the model"),
        ("Winner,Turns\nred,4\n", "a setting one such as rules.turns"),
        ("Red list,Winner\n10 Troopers,red\n", "10 Troopers is read as 10 units"),
        ("Red list,Blue list,Winner\npack,Troopers,red\n", "over a quarter more points"),
    ],
)
def test_what_may_be_misread_gets_a_warning(read, text, message):
    (warning,) = read(text)[1]
    assert message in warning
