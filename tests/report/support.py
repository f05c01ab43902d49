"""Pages, opened from a file in headless Chromium."""

import contextlib
import shutil

from sim.report.page import as_page

PHONE, LAPTOP = {"width": 390, "height": 664}, {"width": 1280, "height": 720}


@contextlib.contextmanager
def opened(browser, folder, viewport=PHONE, **options):
    """The page alone, as a friend would get it. It must log nothing and ask for nothing."""
    copy = shutil.copy(folder / "report.html", folder.parent / "sent.html")
    page, faults = browser.new_page(viewport=viewport, offline=True, reduced_motion="reduce", **options), []
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("request", lambda request: request.url.startswith((copy.as_uri(), "data:")) or faults.append(request.url))
    page.goto(copy.as_uri())
    yield page
    page.context.close()
    assert faults == []


def without_figures(document, parent, playbacks=None):
    """A folder with the document's page, less the figures, which take most of the time."""
    (folder := parent / "result").mkdir(exist_ok=True)
    (folder / "report.html").write_text(as_page(document, {}, playbacks or document.playbacks()), "utf-8")
    return folder
