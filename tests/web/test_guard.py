"""The server answers only the browser that it opened, and only with what is in its folder."""

import http.client
import os
import signal
import subprocess
import sys
from urllib.parse import urlsplit

import pytest

from sim.batch.background import BackgroundCommand
from sim.loading.confinement import confine
from sim.web.checking import check
from sim.web.server import _listen
from sim.web.workspace import MAX_UPLOAD_BYTES, Workspace
from tests.support import FIREFIGHT, ROOT, command, default_signals, wait_until
from tests.web.support import Server

SOCKET = "/_nicegui_ws/socket.io/?EIO=4&transport=websocket"
UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "A" * 22 + "==",
}


def ask(server, path, method="GET", **headers):
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=120)
    connection.request(method, path, headers=headers)
    answer = connection.getresponse()
    answer.text = answer.read().decode()
    connection.close()
    return answer


@pytest.fixture(scope="module")
def cookie(server):
    welcome = ask(server, f"/?{urlsplit(server.link).query}")
    assert (welcome.status, welcome.headers["Location"]) == (303, "/")
    assert "HttpOnly" in welcome.headers["Set-Cookie"]
    (server.folder / "mine.csv").write_text("mine")
    (server.folder.parent / "secret.csv").write_text("secret")
    (server.folder / "link.csv").symlink_to(server.folder.parent / "secret.csv")
    return welcome.headers["Set-Cookie"].partition(";")[0]


def test_its_own_browser_is_answered(server, cookie):
    assert ask(server, "/files/mine.csv", Cookie=cookie, Origin=server.origin).text == "mine"
    assert ask(server, SOCKET, Cookie=cookie, Origin=server.origin, **UPGRADE).status == 101


@pytest.mark.parametrize(("path", "more"), [("/", {}), ("/files/mine.csv", {}), (SOCKET, UPGRADE)])
def test_no_other_is(server, cookie, path, more):
    wrong = cookie[:-1] + ("a" if cookie[-1] != "a" else "b")
    for headers in (
        {},
        {"Cookie": wrong},
        {"Cookie": cookie, "Host": f"other.invalid:{server.port}"},
        {"Cookie": cookie, "Origin": "http://other.invalid"},
        {"Cookie": cookie, "Origin": f"http://127.0.0.1:{server.port + 1}"},
        {"Cookie": cookie, "Origin": "null"},
    ):
        assert ask(server, path, **headers, **more).status == 403, headers
    assert ask(server, "/?token=wrong").status == 403


@pytest.mark.parametrize(
    "name", ["../secret.csv", "%2e%2e%2fsecret.csv", "..%5csecret.csv", "link.csv", "/OUTSIDE", ".sim-serve/.gitignore"]
)
def test_a_path_outside_the_folder_is_refused(server, cookie, name):
    name = name.replace("/OUTSIDE", str(server.folder.parent / "secret.csv"))
    assert ask(server, f"/files/{name}", Cookie=cookie).status == 403
    for page in ("/edit?section=Text&scenario=", "/ask?scenario=", "/result?name="):
        text = ask(server, page + name, Cookie=cookie).text
        assert "is outside the folder" in text or "cannot be the name" in text


def test_the_browser_gets_an_address_that_works_once_and_ctrl_c_ends_the_server(tmp_path):
    environment = os.environ | {"BROWSER": f"sh -c 'echo $0 > {tmp_path}/opened' %s"}
    with Server(tmp_path / "served", (), env=environment, preexec_fn=default_signals) as server:
        wait_until(lambda: (tmp_path / "opened").exists() and (tmp_path / "opened").read_text())
        path = (tmp_path / "opened").read_text().strip().removeprefix(server.origin)
        assert [ask(server, path).status for _ in range(2)] == [303, 403]
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait() == 0
        server.kill()


def test_a_page_from_the_folder_cannot_act_as_the_app(server, cookie):
    (server.folder / "page.html").write_text("<script>fetch('/files/mine.csv')</script>")
    policy = ask(server, "/files/page.html", Cookie=cookie).headers["Content-Security-Policy"]
    assert policy.startswith("sandbox allow-scripts; default-src 'none';")


def test_a_large_upload_is_refused_before_it_is_read(server, cookie):
    for size in ({"Content-Length": str(2 * MAX_UPLOAD_BYTES)}, {"Transfer-Encoding": "chunked"}):
        assert ask(server, "/", "POST", Cookie=cookie, **size).status == 413


def test_a_name_in_the_address_stays_text(server, cookie):
    assert "<img src=x>" not in ask(server, "/edit?scenario=%3C/title%3E%3Cimg%20src=x%3E", Cookie=cookie).text


def test_it_listens_on_one_loopback_address():
    with _listen("0") as listener:
        assert listener.getsockname()[0] == "127.0.0.1"


@pytest.mark.parametrize("line", ['roster = "../units.csv"', 'include = ["../more.toml"]', 'roster = "link.csv"'])
def test_a_scenario_cannot_name_a_file_outside(tmp_path, monkeypatch, line):
    (folder := tmp_path / "served").mkdir()
    monkeypatch.chdir(folder)
    (tmp_path / "units.csv").write_text("name,points,models,armour\nsecret,1,1,1\n")
    (tmp_path / "more.toml").write_text('description = "secret"\n')
    (folder / "link.csv").symlink_to(tmp_path / "units.csv")
    (folder / "mine.toml").write_text(f"{line}\n{(ROOT / FIREFIGHT).read_text()}")
    workspace = Workspace(folder.resolve())
    assert not check(workspace, "mine.toml").errors
    confine(folder)
    try:
        assert "is outside the folder" in check(workspace, "mine.toml").errors[0]
    finally:
        confine(None)
    study = BackgroundCommand(tmp_path / "record")
    assert study.start(["check", "mine.toml"]).wait() == 2
    assert "is outside the folder" in study.log()[0]


def test_a_port_that_is_taken_and_a_file_for_a_folder(server, tmp_path):
    assert "choose another" in command("serve", tmp_path, "--port", server.port, status=2).stderr
    assert "from 1 to 65535" in command("serve", tmp_path, "--port", "70000", status=2).stderr
    assert "name a folder" in command("serve", FIREFIGHT, status=2).stderr
    assert not list(tmp_path.iterdir())


def test_without_the_extra_it_says_how_to_get_it(tmp_path):
    code = "import sys; sys.modules['nicegui'] = None; import sim.cli; sim.cli.main()"
    done = subprocess.run([sys.executable, "-c", code, "serve", tmp_path], capture_output=True, text=True)
    assert done.returncode == 2
    assert 'pip install ".[web]"' in done.stderr


@pytest.mark.parametrize(
    "arguments",
    [
        ["-m", "sim", "--help"],
        ["-m", "sim", "serve", "--help"],
        ["-m", "sim", "run", FIREFIGHT, "-n", "10"],
        ["-c", "import sim.batch.workers, sim.batch.tasks, sim.cli.background"],
    ],
)
def test_help_and_workers_do_not_import_it(arguments):
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, check=True, env=environment)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "sim.errors" in imported
    assert not imported & {"sim.web", "nicegui", "fastapi", "starlette", "uvicorn"}
