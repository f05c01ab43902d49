import shutil
from pathlib import Path

import pytest

import sim
from sim import games
from sim.engine import scenario as engine
from sim.loading.includes import MAX_DEPTH
from tests.support import refusal

RULES = """
[rules]
turns = 3
conditions = ["cover"]
attack = [
    { name = "hit", die = 6, at_least = "attacker.skill" },
    { name = "save", die = 6, at_least = "5 - cover", save = true },
    { name = "ward", die = 6, at_least = 6, save = true, per_damage = true },
]
"""
UNITS = 'include = ["rules.toml"]\nunits.a = { points = 10, models = 6, skill = 4, weapons.gun = {} }\n'
HEAD = 'format = 1\ngame = "custom"\n'
SIDES = "sides = { red.army.a = 1, blue.army.a = 1 }\n"


def write(name, text):
    (file := Path(name)).parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, "utf-8")
    return name


@pytest.fixture(autouse=True)
def _library(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("game/parts/rules.toml", RULES)
    write("game/parts/units.toml", UNITS)


def mine(text="", include='["parts/units.toml"]'):
    return write("game/mine.toml", f"{HEAD}include = {include}\n{SIDES}{text}")


def steps(text):
    return {step.name: step for step in sim.load(mine(text)).spec.rules.attack}


def test_files_merge_in_order_and_own_values_win():
    write("game/long.toml", "rules.turns = 9\nunits.a = { skill = 3, models = 7 }")
    scenario = sim.load(mine("units.a.models = 8", '["parts/units.toml", "long.toml"]'))
    unit = scenario.spec.units["a"]
    assert (scenario.spec.rules.turns, unit.points, unit.skill, unit.models) == (9, 10, 3, 8)


def test_the_same_as_one_file():
    whole = write("whole.toml", HEAD + SIDES + UNITS.partition("\n")[2] + RULES)
    assert sim.load(mine()).data == sim.load(whole).data


def test_a_file_is_included_once():
    write("game/long.toml", 'include = "parts/rules.toml"\nrules.turns = 9')
    assert sim.load(mine(include='["long.toml", "parts/units.toml"]')).spec.rules.turns == 9


def test_conditions_add_up_and_an_army_is_replaced():
    write("game/more.toml", 'units.b.base = "a"\nsides.red.army.b = 2')
    text = 'rules.conditions = ["night"]\nrules.attack = [{ name = "hit", at_least = "attacker.skill + night" }]'
    spec = sim.load(mine(text, '["parts/units.toml", "more.toml"]')).spec
    assert (spec.rules.conditions, spec.sides["red"].army) == (["cover", "night"], {"a": 1})


def test_changing_one_step():
    changed = steps('rules.attack = [{ name = "ward", at_most = 2 }, { name = "hit", reroll_failed = true }]')
    assert list(changed) == ["hit", "save", "ward"]
    assert (changed["hit"].at_least.text, changed["hit"].reroll_failed.source) == ("attacker.skill", True)
    assert (changed["ward"].at_least, changed["ward"].at_most.source) == (None, 2)


@pytest.mark.parametrize(
    ("more", "order"),
    [
        ("}", "hit save new ward"),
        (', after = "hit" }', "hit new save ward"),
        (', before = "hit" }', "new hit save ward"),
        ('}, { name = "save" }', "hit new save ward"),
        (", per_damage = true }", "hit save ward new"),
    ],
)
def test_adding_a_step(more, order):
    assert list(steps(f'rules.attack = [{{ name = "new", die = 6, at_least = 2 {more}]')) == order.split()


def test_values_for_one_game():
    write("game/both.toml", "games.custom.rules.turns = 7\ngames.memoir44.rules.turns = 30")
    assert sim.load(mine(include='["parts/units.toml", "both.toml"]')).spec.rules.turns == 7


def test_in_a_game_with_rules_of_its_own():
    sim.new("memoir44", "game/parts/beach.toml")
    changed = sim.load(write("game/mine.toml", 'include = ["parts/beach.toml"]\nrules.turns = 77'))
    assert changed.spec == sim.load("memoir44", set={"rules.turns": 77}).spec
    message = refusal(sim.load, "memoir44", set={"include": ["one-page-rules"]})
    assert "memoir44 has rules of its own" in message


def test_an_included_file_names_files_beside_itself():
    write("game/parts/units.csv", "name,points,models,skill,attacks\na,10,5,4,1\n")
    sim.new("custom", "game/parts/my.weights.toml")
    write("game/parts/all.toml", f'roster = "units.csv"\nsides.red.weights = "my.weights.toml"\n{RULES}')
    assert sim.load(mine(include='["parts/all.toml"]')).spec.units["a"].models == 5
    assert sim.load(sim.new("game/mine.toml", "far/away/copy.toml")).data == sim.load("game/mine.toml").data


def test_set():
    write("short.toml", "rules.turns = 1")
    changes = {"include": ["game/parts/units.toml", "short.toml"], "rules.attack.ward.at_least": 5}
    rules = sim.load(mine(), set=changes).spec.rules
    assert (rules.turns, rules.attack[2].at_least.source) == (1, 5)
    assert "cannot be varied" in refusal(sim.load, sim.load(mine()), set={"include": []})


def test_a_stored_study_holds_what_was_included():
    first = sim.run(mine(), trials=20, jobs=1, out="out").to_dict()
    assert sim.run("game/mine.toml", trials=20, jobs=1, out="out").to_dict() == first
    write("game/parts/rules.toml", RULES.replace("turns = 3", "turns = 4"))
    assert "rules.turns as 3" in refusal(sim.run, "game/mine.toml", trials=20, jobs=1, out="out")
    shutil.rmtree("game")
    assert sim.read("out").to_dict() == first


@pytest.mark.parametrize(
    ("include", "message"),
    [
        ('["one-page-rule"]', 'mine.toml: include: there is no rule set or file "one-page-rule"; did you mean "one-'),
        ('["parts/unit.toml"]', 'did you mean "units.toml"?'),
        ('["parts"]', "there is no rule set or file"),
        ('["units.xlsx"]', 'name it as roster = "units.xlsx"'),
        ("[3]", "must be a list of rule sets and files"),
        ('[""]', "must be a list of rule sets and files"),
        ('["warcry", "legion"]', "rules of different games"),
        ('["mine.toml"]', "include each other"),
    ],
)
def test_a_bad_include(include, message):
    assert message in refusal(sim.load, mine(include=include))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('include = ["units.toml"]', "include: these files include each other"),
        (RULES.replace("turns = 3", "turns = 0"), "rules.turns: found 0"),
        (RULES.replace('"5 - cover"', '"5 - covr"'), 'rules.attack.save.at_least: there is no name "covr"'),
        ("turns = ", "not valid TOML"),
        ("format = 2", "upgrade wargame-sim"),
        ('game = "memoir44"', 'game: found "memoir44"'),
        ("games.custon.rules.turns = 2", 'did you mean "custom"?'),
    ],
)
def test_an_error_names_the_file_at_fault(text, message):
    write("game/parts/rules.toml", text)
    error = refusal(sim.load, mine())
    assert error.startswith(f"{Path('game/parts/rules.toml')}: ")
    assert message in error


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("rules.turns = 0", "rules.turns: found 0"),
        ("rules.attack = [{ die = 6, at_least = 2 }]", "needs a name"),
        ('rules.attack = [{ name = "hti", at_least = 2 }]', "rules.attack.hti"),
        ('rules.attack = [{ name = "hit" }, { name = "hit" }]', "two items have the name"),
        ('rules.attack = [{ name = "new", after = "hti" }]', 'rules.attack.new.after: there is no "hti"'),
    ],
)
def test_an_error_in_the_including_file(text, message):
    error = refusal(sim.load, mine(text))
    assert error.startswith("game/mine.toml: ")
    assert message in error


def test_the_limit_on_depth():
    for depth in range(MAX_DEPTH - 1):
        below = f"{depth - 1}.toml" if depth else "parts/units.toml"
        write(f"game/{depth}.toml", f'include = ["{below}"]')
    assert sim.load(mine(include=f'["{MAX_DEPTH - 3}.toml"]')).spec.rules.turns == 3
    assert f"more than {MAX_DEPTH} deep" in refusal(sim.load, mine(include=f'["{MAX_DEPTH - 2}.toml"]'))


class OwnUnit(engine.Unit):
    tags: list[str]


class OwnSpec(engine.Spec):
    include: str
    keywords: dict[str, int]
    units: dict[str, OwnUnit]
    sides: dict[str, engine.Side]


def test_a_game_from_outside_keeps_its_own_meaning_of_the_names(monkeypatch):
    game = type("Own", (type(games.find("custom")),), {"name": "own", "spec": OwnSpec, "review": lambda *_: []})()
    monkeypatch.setattr(games, "exists", lambda name: name == "own")
    monkeypatch.setattr(games, "find", lambda _: game)
    text = 'format = 1\ngame = "own"\ninclude = "all"\nkeywords.fast = 2\nunits.a.tags = ["Fast(", "x"]\n'
    spec = sim.load(write("own.toml", text + SIDES), set={"include": "some", "keywords.fast": 3}).spec
    assert (spec.include, spec.keywords, spec.units["a"].tags) == ("some", {"fast": 3}, ["Fast(", "x"])


@pytest.mark.filterwarnings("ignore::sim.InputWarning")
def test_an_experiment_sweeps_keywords_and_resumes():
    step = '{ name = "hit", at_least = "attacker.skill + target.stealth" }'
    write("game/stealth.toml", f"rules.defaults.unit.stealth = false\nrules.attack = [{step}]")
    mine('units.b.base = "a"')
    lines = ['format = 1\nstudy = "sweep"\nscenario = "mine.toml"', 'vary."units.b.tags" = ["Stealth", "-"]']
    lines += ['set.include = ["parts/units.toml", "stealth.toml"]', 'set."sides.blue.army" = { b = 1, a = 0 }']
    study = write("game/study.toml", "\n".join(lines))
    sim.study(study, trials=200, jobs=1, out="out")
    resumed, fresh = (sim.study(study, trials=400, jobs=1, out=out).to_dict() for out in ("out", "fresh"))
    assert resumed == fresh
    hidden, plain = (cell["score"] for cell in resumed["cells"])
    assert hidden < plain - 0.1
