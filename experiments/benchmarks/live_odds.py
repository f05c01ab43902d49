"""How soon changed odds show in a real browser, against the time of one `sim check` of the same scenario.

    python experiments/benchmarks/live_odds.py [SCENARIO ...]

It gives one new range after another, and times each change until its odds and their charts have been drawn. Each
figure is a median. If the odds take longer than the check, it exits with status 1.
"""

import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.parse import urlencode

from playwright.sync_api import Page, sync_playwright
from targets import at_most

import sim
from sim import games

SIM = [sys.executable, "-m", "sim"]
ASHFALL = Path(__file__).parents[2] / "examples" / "ashfall"
ROUNDS = 7
TIMED_CHANGE = """async ([field, range]) => {
  const frame = () => new Promise(requestAnimationFrame), started = performance.now();
  const isShown = () => new RegExp(`at range ${range}(?![0-9])`).test(document.querySelector(".answer").textContent)
    && [...document.querySelectorAll(".odds .nicegui-echart")].every(chart => chart.querySelector("svg path"));
  field.value = range;
  field.dispatchEvent(new Event("input"));
  while (!isShown()) {
    if (performance.now() > started + 30000) throw new Error("the odds did not change");
    await frame();
  }
  await frame();
  return (performance.now() - started) / 1000;
}"""


def ratio(page: Page, origin: str, file: Path) -> float:
    page.goto(f"{origin}/ask?{urlencode({'scenario': file.name, 'question': 'odds'})}")
    page.locator(".odds svg").first.wait_for()
    field, odds, checks = page.get_by_label("Range", exact=True).element_handle(), [], []
    for number in range(ROUNDS):
        odds.append(page.evaluate(TIMED_CHANGE, [field, str(2 + number)]))
        started = time.perf_counter()
        subprocess.run([*SIM, "check", file], check=True, capture_output=True)
        checks.append(time.perf_counter() - started)
    shown, checked = statistics.median(odds), statistics.median(checks)
    times = f"{shown:.2f} s against {checked:.2f} s"
    print(f"{file.stem}: {shown / checked:.2f} of a check ({times}); {at_most(shown / checked, 1)}", flush=True)
    return shown / checked


def main(scenarios: list[str]) -> int:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        shutil.copytree(ASHFALL, folder, dirs_exist_ok=True)
        files = [sim.new(name, Path(folder, f"{name.replace('/', '-')}.toml")) for name in scenarios or games.BUILT_IN]
        files += [] if scenarios else [Path(folder, "ashfall.toml")]
        arguments = [*SIM, "serve", folder, "--no-browser", "--port", "0"]
        with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout
                link = [server.stdout.readline() for _ in range(2)][1].strip()
                page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
                page.goto(link)
                ratios = [ratio(page, link.partition("/?")[0], file) for file in files]
            finally:
                server.terminate()
    return int(max(ratios) > 1)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
