"""The wheel holds all that the package needs."""

import os
import subprocess
import sys

import pytest

from sim import games
from sim.combat import rule_sets
from tests.support import ROOT, command
from tests.web.support import Server, Visitor


def installed(source, folder, *options):
    """pip builds the wheel, and installs that."""
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-index", "--no-deps", "--no-build-isolation"]
    subprocess.run([*pip, *options, "--target", folder, source], check=True)
    return folder


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return installed(ROOT, tmp_path_factory.mktemp("site"))


def test_it_is_the_package_under_test(site, tmp_path):
    code = [sys.executable, "-c", "import sim; print(sim.__file__)"]
    found = subprocess.check_output(code, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(site)}, text=True)
    assert found.startswith(str(site))
    assert (site / "sim" / "py.typed").is_file()


@pytest.mark.parametrize("game", games.BUILT_IN)
def test_every_game_runs_from_an_empty_folder(site, tmp_path, game):
    command("replay", game, "--out", "battle", cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(site)})
    assert "<svg" in (tmp_path / "battle" / "report.html").read_text("utf-8")


def test_it_holds_the_rule_sets_and_their_starters(site):
    folder = site / "sim" / "combat" / "rule_sets"
    assert {file.stem for file in folder.glob("*.toml")} == set(rule_sets.files())
    assert {file.stem for file in folder.glob("starters/*.csv")} == set(rule_sets.files())


@pytest.mark.browser
def test_the_web_app_starts_in_an_empty_folder(site, tmp_path, browser):
    (folder := tmp_path / "empty").mkdir()
    server = Server(folder, cwd=folder, env=os.environ | {"PYTHONPATH": str(site)})
    with server, Visitor(browser, server) as visitor:
        page = visitor.open("/")
        assert "Memoir" in page.content()
        assert page.get_by_role("navigation").evaluate("it => getComputedStyle(it).display") == "flex"


def test_a_git_url_installs_the_same_files(site, tmp_path):
    """The repository is made here, so that it holds the files as they are now."""
    repository = tmp_path / "project.git"
    subprocess.run(["git", "init", "--quiet", "--bare", repository], check=True)
    git = ["git", "--git-dir", repository, "--work-tree", ROOT, "-c", "user.name=test", "-c", "user.email=test@invalid"]
    for arguments in (
        ["add", "sim", "pyproject.toml", "README.md", "LICENSE"],
        ["commit", "--no-gpg-sign", "-qm", "."],
    ):
        subprocess.run([*git, *arguments], check=True, cwd=ROOT)
    from_git = installed(f"git+{repository.as_uri()}", tmp_path / "site", "--no-compile")
    assert package_in(from_git) == package_in(site)


def package_in(site):
    files = (file for file in (site / "sim").rglob("*") if file.is_file() and file.parent.name != "__pycache__")
    return {file.relative_to(site): file.read_bytes() for file in files}
