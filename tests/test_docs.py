"""The manual's examples work as they are written, and the names that it gives exist. No page goes unchecked."""

import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import typer

import sim
from sim import games
from sim.cli import execute
from sim.cli.commands import app
from sim.loading.files import built_in
from tests.support import FIREFIGHT, ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
TUTORIALS = sorted((ROOT / "docs" / "tutorials").glob("*.md"))
FENCE = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)
COMMANDS = typer.main.get_command(app).commands
HAS_ITS_OWN_TEST = {*TUTORIALS, ROOT / "docs" / "adding-a-game.md"}  # test_adding_a_game.py installs and runs its game
FRAGMENT_BASES = {  # what a page's excerpt of a scenario leaves out
    "tabletop": 'game = "fire-and-sword"\nsides.blue.army.musketeers = 1',
    "flames-of-war": """game = "flames-of-war"
        sides.attacker.army.us_rifles = 1
        objectives.hill = { position = [9, 40], placed_by = "attacker" }""",
}


def text_of(page):
    return page.read_text("utf-8")


def blocks(page, *languages):
    return [block for language, block in FENCE.findall(text_of(page)) if language in languages]


def code_in(text):
    """What stands between backticks, outside fenced blocks."""
    return re.findall(r"`([^`]+)`", FENCE.sub("", text))


def table(page, *headings):
    """The rows, as lists of cells, of every table whose first heading is one of these."""
    tables = re.findall(rf"^\| (?:{'|'.join(headings)}) \|.*\n.*\n((?:\|.*\n)+)", text_of(page), re.MULTILINE)
    assert tables, f"{page.name} has no table headed {headings}"
    return [row.split("|")[1:-1] for row in "".join(tables).splitlines()]


def shell_lines(page):
    """The commands that are shown but not run, since they need a cluster, a reader's own file or minutes of play."""
    script = "".join(blocks(page, "text", "sh", "bash")).replace("\\\n", " ")
    lines = re.findall(r"^(?:\$ |exec )?((?:sim|make|python) .*)", script, re.MULTILINE)
    return [shlex.split(line, comments=True) for line in lines]


def name_of(page):
    return f"tutorial-{page.stem}" if page in TUTORIALS else page.stem


def steps_in(session):
    """Each command of a `console` block, with the output that is shown for it."""
    assert session.startswith("$ ")
    return re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", session, re.MULTILINE)


def each_page(wanted):
    return pytest.mark.parametrize("page", list(filter(wanted, PAGES)), ids=name_of)


def has_sessions(page):
    return page not in HAS_ITS_OWN_TEST and blocks(page, "console", "python")


def has_files(page):
    return page not in HAS_ITS_OWN_TEST and blocks(page, "toml", "csv")


@each_page(lambda page: True)
def test_every_page_has_something_that_is_checked(page):
    has_table_test = f"test_the_tables_of_{page.stem.replace('-', '_')}" in globals()
    assert has_sessions(page) or has_files(page) or shell_lines(page) or has_table_test or page in TUTORIALS
    languages = {language for language, _ in FENCE.findall(text_of(page))}
    assert languages <= {"console", "python", "toml", "csv", "text", "sh", "bash"}, "no test reads such a block"


def output_of(line, capsys):
    """Run a command, and return its standard output followed by its standard error."""
    program, *arguments = shlex.split(line, comments=True)
    if program == "sim":
        assert execute(arguments) == 0, line
        return "".join(capsys.readouterr())
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    done = subprocess.run(line, shell=True, capture_output=True, encoding="utf-8", env=os.environ | {"PATH": path})
    assert done.returncode == 0, done.stderr
    return done.stdout + done.stderr


def assert_shown(shown, printed):
    """The page must show all that was printed, in order, except where it has `...`."""
    printed = re.sub(r" +$", "", printed, flags=re.MULTILINE)
    pattern = re.sub(r"^\.\.\.\n", "...", shown, flags=re.MULTILINE)  # such a line may stand for no lines
    matches = doctest.OutputChecker().check_output(pattern, printed, doctest.ELLIPSIS)
    assert matches, f"the page shows:\n{shown}\nbut the output is:\n{printed}"


@pytest.mark.parametrize("page", TUTORIALS, ids=name_of)
def test_a_tutorial_from_top_to_bottom(page, tmp_path, monkeypatch, capsys):
    """The words before a block say what it is: a file to save or add to, one that was written, or Python's output."""
    monkeypatch.chdir(tmp_path)
    for example in re.findall(r"Copy `(examples/[^`]+)`", text_of(page)):
        shutil.copy(ROOT / example, tmp_path)
    parts = FENCE.split(text_of(page))
    for before, language, block in zip(parts[::3], parts[1::3], parts[2::3], strict=False):
        words = " ".join(before.split())
        if file := re.search(r"Save this as `([^`]+)`:$", words):
            Path(file[1]).write_text(block, "utf-8")
        elif file := re.search(r"Add this to the end of `([^`]+)`:$", words):
            Path(file[1]).write_text(f"{Path(file[1]).read_text('utf-8')}\n{block}", "utf-8")
        elif file := re.search(r"`([^`]+)` now holds:$", words):
            assert_shown(block, Path(file[1]).read_text("utf-8-sig"))
        elif words == "It prints:":
            assert_shown(block, capsys.readouterr().out)
        elif language == "python":
            exec(block, {})
        elif language == "console":
            for line, shown in steps_in(block):
                assert_shown(shown, output_of(line, capsys))
        else:
            assert language in ("sh", "text"), f"nothing says what this block is:\n{block}"
    for report in re.findall(r"`([\w/]+\.(?:html|png))`", text_of(page)):
        assert list(tmp_path.rglob(report)), report


@each_page(has_sessions)
def test_commands_and_python(page, tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    for block in blocks(page, "console"):
        for line, shown in steps_in(block):
            printed = output_of(line, capsys).splitlines()
            assert [row for row in shown.splitlines() if row not in (*printed, "...")] == []
    for block in blocks(page, "python"):
        exec(block, {})


@each_page(has_files)
@pytest.mark.filterwarnings("ignore::sim.InputWarning")
def test_the_files_shown(page, tmp_path):
    """A CSV block is the roster of the page's scenario."""
    sheets, file = blocks(page, "csv"), tmp_path / "shown.toml"
    for block in blocks(page, "toml"):
        data = tomllib.loads(block)
        file.write_text(block if "format" in data else f"format = 1\n{FRAGMENT_BASES[page.stem]}\n{block}", "utf-8")
        if "roster" in data:
            (tmp_path / data["roster"]).write_text(sheets.pop(0), "utf-8")
        if "study" in data:
            assert sim.study(file, trials=10).complete
        else:
            assert sim.check(file).to_dict()["valid"]
    assert sheets == []


@each_page(shell_lines)
def test_commands_that_are_not_run_are_well_formed(page):
    for program, first, *rest in shell_lines(page):
        if program == "sim":
            COMMANDS[first].make_context(first, rest)  # raises on an unknown option or a missing argument
        elif program == "make":
            assert f"\n{first}:" in text_of(ROOT / "Makefile")
        else:
            assert (ROOT / first).is_file()


@each_page(lambda page: True)
def test_the_commands_options_and_files_named_in_sentences_exist(page):
    options = {name: {flag for each in command.params for flag in each.opts} for name, command in COMMANDS.items()}
    sources = [file.as_posix() for folder in ("sim", "tests", "experiments") for file in (ROOT / folder).rglob("*.py")]
    for code in code_in(text_of(page)):
        if command := re.match(r"sim ([a-z]+)", code):
            assert set(re.findall(r" (--?[a-z][a-z-]*)", code)) <= options[command[1]] | {"--help"}, code
        elif re.fullmatch(r"(sim|tests|examples|experiments|docs)/[a-z\d_/.-]*", code):
            assert (ROOT / code).exists(), code
        elif re.fullmatch(r"[a-z_/]+\.py", code) and page not in HAS_ITS_OWN_TEST:
            assert any(source.endswith(f"/{code}") for source in sources), code


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", text_of(page)), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "results" / "README.md"], ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", FENCE.sub("", text_of(page))):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors_of(target), f"{path}#{anchor}"


def test_the_readme_links_to_every_page():
    readme, *manual = PAGES
    assert [page for page in manual if f"]({page.relative_to(ROOT).as_posix()})" not in text_of(readme)] == []


def test_the_tables_of_architecture():
    """It lists every package, in the order that import-linter enforces."""
    rows = table(ROOT / "docs" / "architecture.md", "In `sim/`")
    shown = [re.sub(r"/$|\.py$", "", name) for row in rows for name in code_in(row[0])]
    layers = tomllib.loads(text_of(ROOT / "pyproject.toml"))["tool"]["importlinter"]["contracts"][0]["layers"]
    depths = {name: depth for depth, layer in enumerate(layers) for name in layer.split(" | ")}
    assert shown == sorted(shown, key=depths.__getitem__)
    assert {file.parent.name for file in (ROOT / "sim").glob("*/__init__.py")} <= set(shown)


def test_the_tables_of_performance():
    """The scenarios that were timed exist."""
    game, found = None, set()
    for first, second, *_ in table(ROOT / "docs" / "performance.md", "Game"):
        (game,) = code_in(first) or [game]
        for name in code_in(second):
            assert sim.load(ROOT / name if name.endswith(".toml") else f"{game}/{name}").game == game
            found.add(game)
    assert found == set(games.BUILT_IN)


def keys_in(value):
    """At any depth."""
    if isinstance(value, dict):
        return set(value).union(*map(keys_in, value.values()))
    return set().union(*map(keys_in, value)) if isinstance(value, list) else set()


def test_the_tables_of_json():
    """It gives every top-level key of each study. Each key that it gives is in the result, or in its stored record."""
    stored = ROOT / "tests" / "batch" / "format-1"
    both_sides = {"sides.red.army.musketeers": "1,2", "sides.blue.army.dragoons": "1,2"}
    results = {folder.name: sim.read(folder) for folder in stored.iterdir() if folder.is_dir()} | {
        "check": sim.check(FIREFIGHT),
        "odds": sim.odds(FIREFIGHT, "dragoons", "musketeers", got=1),
        "odds, for a grid": sim.odds(FIREFIGHT, "all", "all"),
        "run": sim.run(FIREFIGHT, trials=100),
        "replay": sim.replay(FIREFIGHT, rollouts=500),
        "advise": sim.advise(FIREFIGHT, trials=10),
        "compare": sim.compare(FIREFIGHT, both_sides, trials=100),
        "meta": sim.meta(FIREFIGHT, trials=10),
        "tune --both": sim.tune(FIREFIGHT, both=True, trials=10),
    }
    parts = re.split(r"^## (.*)", text_of(ROOT / "docs" / "json.md"), flags=re.MULTILINE)
    sections = dict(zip(parts[1::2], parts[2::2], strict=True))
    for name, result in results.items():
        record = hasattr(result, "_record") and result._record_for(result._manifest)
        known = keys_in(result.to_dict()) | keys_in(record and record.model_json_schema())
        rows = "\n".join(line for line in sections[name].splitlines() if line.startswith("|"))
        spans = [code for code in code_in(rows) if re.fullmatch(r"[a-z]\w*|\{.*\}", code)]
        given = set(re.findall(r"\w+", " ".join(spans)))
        assert given - known <= {"null", "true", "false"}, name
        assert set(result.to_dict()) <= given | set(code_in(sections["Common keys"])), name


def test_the_tables_of_custom():
    """It lists the built-in scenarios and the endings, and every key that it gives is one that the game reads."""
    page, game = ROOT / "docs" / "games" / "custom.md", games.find("custom")

    def names(*headings):
        return {name for row in table(page, *headings) for name in code_in(row[0])}

    assert names("Scenario") == {f"custom/{name}" for name in built_in(game)}
    assert names("Ending") == set(sim.run(FIREFIGHT, trials=1).to_dict()["endings"])
    keys = {part for name in names(r"Key of an? \w+", "Setting") for part in name.split(".")}
    assert keys - keys_in(game.spec.model_json_schema()) == {"NAME", "damage_taken"}  # a value outside the schema


def test_the_tables_of_custom_table():
    """It lists the built-in scenarios, the endings and the counters, and names every key that `custom` lacks."""
    page, game = ROOT / "docs" / "games" / "custom-table.md", games.find("custom-table")
    schema = game.prepare(sim.load("custom-table").spec).schema

    def names(*headings):
        return {name for row in table(page, *headings) for name in code_in(row[0])}

    def keys_of(game):
        models = game.spec.model_json_schema()["$defs"]
        shared = ("Weights", "Area")  # these have pages or tables of their own
        return {key for name, model in models.items() if name not in shared for key in model.get("properties", ())}

    assert names("Scenario") == {f"custom-table/{name}" for name in built_in(game)}
    assert names("Ending") == set(schema.endings)
    assert names("Counter") == set(schema.counters)
    assert keys_of(game) - keys_of(games.find("custom")) <= set(re.findall(r"\w+", " ".join(code_in(text_of(page)))))
