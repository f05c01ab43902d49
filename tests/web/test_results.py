"""Studies run outside the server, and outlive it. Their results are ordinary folders."""

import os
import shutil

import pytest
from playwright.sync_api import expect

import sim
from sim.batch.background import BackgroundCommand
from sim.web.results import history, studies
from sim.web.workspace import Workspace
from tests.support import FIREFIGHT, command, wait_until
from tests.web.support import PHONE, Server, Visitor, fits_the_width, ready, stop_studies

ENDLESS = ["-n", "1e11", "-j", "1"]


def started(folder, *arguments):
    shutil.copy(FIREFIGHT, folder / (name := "firefight.toml"))
    request = studies.Request(question="Who wins?", scenario=name, arguments=["run", name, *arguments])
    return studies.start(Workspace(folder), request)


def test_a_process_that_is_killed_is_told_from_one_that_runs(tmp_path):
    study = BackgroundCommand(tmp_path)
    with study.start(["run", FIREFIGHT, *ENDLESS]) as process:
        try:
            wait_until(lambda: study.report().done)
            assert (study.state(), study.report().total) == ("running", 10**11)
        finally:
            process.kill()
    assert study.state() == "killed"


def test_a_failure_is_kept_with_its_cause(tmp_path):
    study = BackgroundCommand(tmp_path)
    study.start(["run", FIREFIGHT, "-n", "many"]).wait()
    assert study.state() == "failed"
    assert studies.errors_in(study.log())[0].startswith('-n: found "many"')


def test_a_record_is_only_of_the_folder_that_it_made(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    workspace, study = Workspace(tmp_path), started(tmp_path, *ENDLESS)
    moved = BackgroundCommand(tmp_path / "moved")
    try:
        wait_until(lambda: study.process.report().done)
        assert history.find(workspace, study.name).changed_files == []
        (tmp_path / "firefight.toml").write_text("")
        assert history.find(workspace, study.name).changed_files == ["firefight.toml"]
    finally:
        study.process.folder.rename(moved.folder)  # as if it were deleted, but its lock can still be seen
    wait_until(lambda: moved.state() == "killed")

    assert history.find(workspace, study.name).study is None
    moved.folder.rename(study.process.folder)
    (study.process.folder / "report.json").write_text("damaged")
    assert history.find(workspace, study.name).state == "killed"
    (page := tmp_path / study.name / history.PAGE).write_text("as if its command had been run in a terminal")
    os.utime(page, (later := study.process.last_sign_of_life() + 1, later))
    entry = history.find(workspace, study.name)
    assert (entry.study, entry.state) == (None, "done")


@pytest.mark.browser
def test_a_stopped_study_and_a_killed_server_lose_nothing(browser, tmp_path, monkeypatch):
    (folder := tmp_path / "served").mkdir()
    monkeypatch.chdir(folder)
    try:
        with Server(folder) as server, Visitor(browser, server) as visitor:
            page = visitor.open("/edit", scenario=server.add(FIREFIGHT), section="Settings")
            page.get_by_label("Turns", exact=True).fill("11")
            page.keyboard.press("Tab")
            expect(page.get_by_text("kept as a draft")).to_be_visible()

            study = started(folder, *ENDLESS)
            page = visitor.open("/result", name=study.name)
            expect(page.get_by_text("% done")).to_be_visible()
            page.get_by_role("button", name="Stop").click()
            expect(page.get_by_text("It was stopped.")).to_be_visible()
            stored = sim.read(study.name).to_dict()["trials"]
            assert stored > 0

            page.get_by_role("button", name="Go on").click()  # so this process is the server's child
            expect(page.get_by_text("% done")).to_be_visible()
            assert study.process.report().total == 10**11 - stored
            assert visitor.faults == []
            server.kill()
            expect(page.get_by_text("Connection lost")).to_be_visible()
            page.close()
            visitor.faults.clear()  # the browser logs each attempt to connect again

        with Server(folder) as server, Visitor(browser, server) as visitor:
            page = visitor.open("/results")
            expect(page.get_by_text("Under way")).to_be_visible()
            page.get_by_role("link", name="Who wins?").click()
            ready(page, "/result").get_by_role("button", name="Stop").click()
            expect(page.get_by_text("It was stopped.")).to_be_visible()
            assert sim.read(study.name).to_dict()["trials"] > stored
            page = visitor.open("/edit", scenario="firefight.toml", section="Settings")
            expect(page.get_by_label("Turns", exact=True)).to_have_value("11")
    finally:
        stop_studies(folder)


@pytest.mark.browser
def test_results_from_anywhere_are_listed_set_side_by_side_and_downloaded(browser, server, monkeypatch):
    monkeypatch.chdir(server.folder)
    study = started(server.folder, "-n", "1000")
    printed = command("run", "firefight.toml", "-n", "500", "--seed", "1", "--out", "by hand #1").stdout
    with Visitor(browser, server, PHONE) as visitor:
        page = visitor.open("/results")
        expect(page.get_by_text("Red scores")).to_have_count(2)
        assert page.get_by_text("Red scores").first.inner_text()[:40] in " ".join(printed.split())
        for name in (study.name, "by hand #1"):
            page.get_by_role("checkbox", name=f"Choose {name}").press("Space")
        page.get_by_role("button", name="Set side by side").click()
        ready(page, "/result")
        for frame in page.locator("iframe").all():
            expect(frame.content_frame.get_by_role("heading", name="Firefight")).to_be_visible()
        expect(page.locator(".command")).to_have_text(
            [f"sim run firefight.toml -n 1000 --out {study.name}", "sim run firefight.toml -n 500 --seed 1"]
        )
        assert fits_the_width(page)
        with page.expect_download() as download:
            page.get_by_role("link", name="Download the page").last.click()
        assert download.value.path().read_bytes() == (server.folder / "by hand #1" / "report.html").read_bytes()
        page.get_by_role("button", name="Tables and figures").first.click()
        with page.expect_download() as download:
            page.get_by_text("summary.csv").click()
        assert download.value.path().read_bytes() == (server.folder / study.name / "summary.csv").read_bytes()
