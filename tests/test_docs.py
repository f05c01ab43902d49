"""The manual's commands and examples work as they are written."""

import re
import shlex

import pytest

import sim
from sim.cli import execute
from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


@each_page
def test_commands_and_python(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for block in blocks(page, "console"):
        for line, shown in re.findall(r"^\$ sim (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
            assert execute(shlex.split(line, comments=True)) == 0, line
            printed = capsys.readouterr().out.splitlines()
            assert [row for row in shown.splitlines() if row not in (*printed, "...")] == []
    if page.stem != "adding-a-game":  # its blocks are the files of a package, which has a test of its own
        for block in blocks(page, "python"):
            exec(block, {})


@pytest.mark.parametrize("page", [*PAGES, ROOT / "results" / "README.md"], ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.filterwarnings("ignore::sim.InputWarning")
def test_the_files_shown(tmp_path):
    for page in ("scenarios", "studies"):
        (tmp_path / f"{page}.toml").write_text(blocks(ROOT / "docs" / f"{page}.md", "toml")[0])
    assert sim.load(tmp_path / "scenarios.toml").sides == ("french", "austrian")
    assert sim.study(tmp_path / "studies.toml", trials=10).complete
