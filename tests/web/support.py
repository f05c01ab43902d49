"""A real `sim serve`, and a real browser that visits it."""

import shlex
import shutil
import subprocess
from urllib.parse import urlencode, urlsplit

import numpy as np
from playwright.sync_api import expect

from sim.batch.background import BackgroundCommand
from tests.support import ROOT, SIM, command, wait_until

DESKTOP, PHONE = {"width": 1280, "height": 900}, {"width": 390, "height": 800}
PATIENCE = 180_000  # milliseconds: the machine may be busy, or a game may have to be compiled first

expect.set_options(timeout=PATIENCE)


class Server:
    def __init__(self, folder, options=("--no-browser",), **keywords):
        self.folder = folder
        arguments = [*SIM, "serve", folder, *options, "--port", "0"]
        self._errors = folder.with_name(f"{folder.name}-errors.txt")
        with self._errors.open("w") as errors:
            self.process = subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=errors, text=True, **keywords)
        assert self.process.stdout.readline(), self._errors.read_text()
        self.link = self.process.stdout.readline().strip()
        self.port, self.origin = urlsplit(self.link).port, self.link.partition("/?")[0]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        """Its studies are stopped too, unless the test has killed it to see them go on."""
        if self.process.poll() is None:
            self.kill()
            stop_studies(self.folder)
        assert "Traceback" not in self._errors.read_text(), self._errors.read_text()

    def kill(self):
        with self.process:
            self.process.kill()

    def add(self, source, name=None):
        """Copy in a file of the project, such as examples/firefight.toml. It gives the file's name there."""
        shutil.copy(ROOT / source, self.folder / (name := name or (ROOT / source).name))
        return name


def stop_studies(folder):
    processes = [BackgroundCommand(report.parent) for report in folder.rglob("report.json")]
    for process in processes:
        process.stop()
    wait_until(lambda: all(process.state() != "running" for process in processes))


class Visitor:
    """A browser that came by the server's link. At the end it must have had no error, and asked no other address."""

    def __init__(self, browser, server, viewport=DESKTOP):
        self.server, self.faults = server, []
        self.context = browser.new_context(viewport=viewport, has_touch=viewport == PHONE, base_url=server.origin)
        self.context.set_default_timeout(PATIENCE)
        self.context.on("console", lambda line: line.type in ("error", "warning") and self.faults.append(line.text))
        self.context.on("weberror", lambda error: self.faults.append(str(error.error)))
        self.context.on("request", self._note)
        self.context.request.get(server.link, max_redirects=0, timeout=PATIENCE)
        self.page = self.context.new_page()

    def _note(self, request):
        if not request.url.startswith((f"{self.server.origin}/", "data:", "blob:")):
            self.faults.append(f"a request for {request.url}")

    def __enter__(self):
        return self

    def __exit__(self, error, *_):
        faults = list(self.faults)
        self.context.close()
        assert error or not faults, faults

    def open(self, path, page=None, **query):
        page = page or self.page
        page.goto(f"{path}?{urlencode(query, doseq=True)}" if query else path)
        return ready(page)

    def second_tab(self, path, **query):
        return self.open(path, self.context.new_page(), **query)


def ready(page, path=None):
    """Wait until the page, which may be a new one at `path`, is connected to the server."""
    if path:
        page.wait_for_url(lambda url: urlsplit(url).path == path)
    page.wait_for_function("window.did_handshake")
    return page


def fits_the_width(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def assert_repeats(page, server, copy):
    """Wait for the result on this page. Its command, in a copy of the folder, must write the same bytes.

    It gives the copy's result folder.
    """
    expect(page.get_by_role("link", name="Download the page")).to_be_visible()
    _, *arguments = shlex.split(page.locator(".command").inner_text())
    shutil.copytree(server.folder, copy, ignore=shutil.ignore_patterns(".*", "results"))
    command(*arguments, cwd=copy)
    ours, theirs = (_contents(folder / arguments[-1]) for folder in (server.folder, copy))
    assert "report.html" in ours
    assert [name for name in {*ours, *theirs} if ours.get(name) != theirs.get(name)] == []
    return copy / arguments[-1]


def _contents(result):
    """Tallies are stored by the clock, in files with names of chance. So those of each cell are added up."""
    found = {file.name: file.read_bytes() for file in result.iterdir() if file.is_file()}
    sums = {}
    for file in result.rglob("*.npz"):
        with np.load(file) as part:
            for (cell, _, _), vector in zip(part["spans"], part["vectors"], strict=True):
                sums[file.parent.name, cell] = sums.get((file.parent.name, cell), 0) + vector
    return found | {key: vector.tobytes() for key, vector in sums.items()}
