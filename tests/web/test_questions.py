"""The questions' forms, and the commands that they give, with no browser."""

import contextlib
import shutil
import zipfile

import odfdo
import openpyxl
import pytest

import sim
from sim import cli, games
from sim.errors import InputError
from sim.loading.option_names import called_from, relabelled
from sim.report.rosters import write_new_points
from sim.studies.common import dry_run, staged
from sim.web.ask import odds_question
from sim.web.ask.form import NotApplicableError
from sim.web.ask.questions import QUESTIONS
from sim.web.ask.subject import Subject
from sim.web.checking import check
from sim.web.drafts import Draft
from sim.web.results.studies import OUT
from sim.web.workspace import Workspace
from tests.support import FIREFIGHT, ROOT

pytestmark = pytest.mark.filterwarnings("ignore::sim.errors.InputWarning")


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for module in (dry_run, staged):  # so that a dry run only checks
        monkeypatch.setattr(module, "print_time_estimate", lambda *_: None)
    (folder := Workspace(tmp_path.resolve())).private.mkdir()
    shutil.copy(FIREFIGHT, tmp_path)
    return folder


@pytest.fixture
def plug_in(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "tests" / "first-release-game")
    monkeypatch.setattr(games, "_added", lambda: {"volley": "volley:GAME"})
    yield
    games.find.cache_clear()


def form_of(workspace, question, answers=(), name="firefight.toml"):
    subject = Subject(workspace, name, check(workspace, name).valid())
    given = {key: [value] if isinstance(value, str) else value for key, value in dict(answers).items()}
    return QUESTIONS[question].form(subject, given)


def refusal_of(form):
    """What the form would show of its command's dry run."""
    from sim.cli.commands import app

    with called_from("command line"), contextlib.suppress(SystemExit):
        try:
            app([*form.arguments, "--dry-run"])
        except InputError as error:
            return form.in_its_words(error)
    return []


@pytest.mark.parametrize("game", [*games.BUILT_IN, "volley"])
def test_the_defaults_of_every_question_are_valid(workspace, plug_in, game, capsys):
    sim.new(game, "game.toml")
    (workspace.root / "log.csv").write_text("Winner\ndraw\n")
    others = [("compare", {"two": "yes"}), ("sweep", {"two": "yes"}), ("balance", {"by": "setting"})]
    others += [("tune", {"whose": "both"}), ("price", {"formula": "yes"})]
    refused = set()
    for question, answers in [*((name, {}) for name in QUESTIONS), *others]:
        try:
            form = form_of(workspace, question, answers, "game.toml")
        except NotApplicableError:
            refused.add(question)
            continue
        more = {"odds": [], "replay": ["--rollouts", "0"]}.get(question, ["--dry-run"])
        status = cli.execute([*(word.replace(OUT, "out") for word in form.arguments), *more])
        assert (status, form.mistakes) == (0, []), (form.arguments, capsys.readouterr().err)
    assert refused == ({"meta"} if game == "memoir44" else set())


def test_a_question_that_does_not_apply_says_why(workspace):
    sim.new("memoir44", "hexes.toml")
    with pytest.raises(NotApplicableError, match="these units have none"):
        form_of(workspace, "meta", name="hexes.toml")
    shutil.copytree(ROOT / "examples" / "ashfall", workspace.root, dirs_exist_ok=True)
    with pytest.raises(NotApplicableError, match="needs a log"):  # its own roster is not one
        form_of(workspace, "playtests", name="ashfall.toml")


def test_a_setting_is_chosen_by_name_and_scored_for_its_own_side(workspace):
    sim.new("custom", "skirmish.toml")
    answers = {"setting_in": "Army of rebels", "setting": "sides.rebels.army", "trials": "20,000"}
    form = form_of(workspace, "compare", answers, "skirmish.toml")
    command = "compare skirmish.toml --vary sides.rebels.army=horse,foot --side rebels --trials 20000"
    assert form.arguments == command.split()
    assert not any("sides." in text for field in form.fields for text in (field.label, *field.options.values()))
    assert form_of(workspace, "compare", form.changed_answers(), "skirmish.toml").arguments == form.arguments


def test_a_copy_is_measured_against_its_original(workspace):
    shutil.copy(FIREFIGHT, workspace.root / "another.toml")
    sim.new("memoir44", "a-different-game.toml")
    copy = Draft(workspace, "firefight.toml").save_as("mine")
    form = form_of(workspace, "compare", {}, copy)
    assert form.arguments == ["compare", "firefight.toml", "mine.toml"]
    assert list(form.fields[1].options) == ["mine.toml", "another.toml", "firefight.toml"]


@pytest.mark.parametrize("typed", ["--out", "-j", "--help", "{out}/../x", "1 --out x"])
def test_typed_text_stays_the_value_of_its_own_field(workspace, typed):
    form = form_of(workspace, "run", {"seed": typed})
    assert not any(word.startswith(OUT) for word in form.arguments)
    (message,) = refusal_of(form)
    assert message.startswith(f'Seed: found "{typed}", but it must be a whole number')


def test_only_what_is_on_offer_can_be_chosen(workspace):
    (workspace.root / "log.csv").write_text("Winner\ndraw\n")
    (workspace.root / "--out.csv").write_text("Winner\ndraw\n")
    for log in ("../log.csv", "--out.csv"):
        form = form_of(workspace, "playtests", {"log": log, "side": "--json"})
        assert form.arguments == ["playtests", "firefight.toml", "log.csv"]


def test_a_unit_may_be_named_like_an_option(workspace, capsys):
    with (workspace.root / "firefight.toml").open("a") as file:
        file.write('\n[units."--json"]\nbase = "dragoons"\n')
    form = form_of(workspace, "odds", {"attackers": "--json"})
    assert cli.execute(form.arguments) == 0
    assert " ".join(capsys.readouterr().out.split()).count(odds_question.document(form).headline) == 1


def test_two_units_of_one_kind_attack_together(workspace):
    sim.new("memoir44", "mine.toml")
    form = form_of(workspace, "odds", {"attackers": ["infantry"] * 2, "target": "armor", "with": "forest"}, "mine.toml")
    assert (
        "The chance to destroy it is 11.11%" in odds_question.document(form).headline
    )  # 3 hits or 4, of 4 dice at 1/3


def test_the_odds_begin_within_the_attackers_range(workspace):
    sim.new("custom", "skirmish.toml")  # whose armies begin 36 apart, with muskets that reach 18
    assert form_of(workspace, "odds", name="skirmish.toml").arguments[-2:] == ["--range", "18"]


def test_bad_choices_are_told_in_the_words_of_the_form(workspace):
    chosen = {"setting_in": "Unit: dragoons", "setting": "units.dragoons.models"}
    (message,) = refusal_of(form_of(workspace, "compare", chosen | {"values.units.dragoons.models": "0, 3"}))
    assert message.startswith("Values of models to try: found 0, but it must be at least 1")
    assert "units." not in message
    assert refusal_of(form_of(workspace, "run", {"trials": "lots"}))[0].startswith('Battles: found "lots"')
    for low in ("20", "1,5", "1..2"):
        assert len(form_of(workspace, "sweep", chosen | {"from.units.dragoons.models": low}).mistakes) == 1
    assert form_of(workspace, "run", {"seed": "\0"}).mistakes


def test_a_roster_in_an_open_document_gets_a_priced_sheet_of_its_kind_with_no_date(workspace):
    document, tab = odfdo.Document("spreadsheet"), odfdo.Table("Units")
    tab.set_values([["name", "base", "points"], ["guards", "dragoons", 150]])
    document.body.clear()
    document.body.append(tab)
    document.save("units.ods")
    (file := workspace.root / "firefight.toml").write_text('roster = "units.ods"\n' + file.read_text())
    assert form_of(workspace, "price").arguments[-1] == f"{OUT}/firefight-priced.ods"
    write_new_points(sheet := workspace.root / "priced.ods", sim.load(file), {"guards": 140})
    with zipfile.ZipFile(sheet) as new, zipfile.ZipFile("units.ods") as old:
        assert {member.date_time[0] for member in new.infolist()} == {1980}
        assert new.read("meta.xml").count(b"date>") == old.read("meta.xml").count(b"date>")
    assert odfdo.Document(sheet).body.tables[0].get_value("D2") == 140


def test_relabelling_leaves_quotations_alone():
    message = relabelled('--budget: found "a --budget b"; raise --budget, or add --no-grid', {"--budget": "Points"})
    assert message == 'Points: found "a --budget b"; raise "Points", or add "no grid"'


def test_the_priced_sheet_goes_in_the_result_folder_and_is_the_same_after_resuming(workspace):
    form = form_of(workspace, "price", {"trials": "200", "no-grid": "yes"})
    arguments = [*(word.replace(OUT, "out") for word in form.arguments), "--out", "out", "-j", "1"]
    sheet, written = workspace.root / "out" / "firefight-priced.xlsx", []
    for _ in range(2):
        assert cli.execute(arguments) == 0
        written.append(sheet.read_bytes())
    assert written[0] == written[1]
    with zipfile.ZipFile(sheet) as archive:
        assert {member.date_time[0] for member in archive.infolist()} == {1980}
    assert openpyxl.load_workbook(sheet).properties.modified.year == 1980
    assert form_of(workspace, "meta", {"prices": "out"}).arguments[-2:] == ["--prices", "out"]


def test_a_side_s_own_list_can_be_compared_with_one_named_army(workspace):
    scenario = sim.load(FIREFIGHT)
    side, unit = scenario.sides[0], next(iter(scenario.spec.units))
    with (workspace.root / "firefight.toml").open("a") as file:
        file.write(f'\n[armies]\n"The horde" = {{ {unit} = 9 }}\nempty = {{}}\n')
    form = form_of(workspace, "compare", {"setting_in": f"Army of {side}"})
    assert list(form.fields[2].options.values()) == ["its own list", "The horde"]
    assert form.fields[2].answer == list(form.fields[2].options)
    assert refusal_of(form) == []
