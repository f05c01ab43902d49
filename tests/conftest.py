"""Every test runs with bounds checks on, so that a kernel that strays outside an array fails loudly."""

import os
import shutil

import pytest
from hypothesis import settings

os.environ["NUMBA_BOUNDSCHECK"] = "1"
pytest.register_assert_rewrite("tests.support")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def few_rollouts():
    """Many tests tell a battle. Those that are about the chance to win give their own number of rollouts."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("sim.studies.common.win_chances.WORK", 20_000)
        yield


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if program is None:
        pytest.skip("Chromium is not on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-quic", "--disable-gpu"])


def pytest_addoption(parser):
    parser.addoption("--require-tools", action="store_true", help="fail any test that would be skipped")


def fail_if_skipped(report, config):
    if report.skipped and config.getoption("--require-tools"):
        reason = vars(report).pop("wasxfail", None) or report.longrepr
        report.outcome, report.longrepr = "failed", f"under --require-tools no test may be skipped: {reason}"
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(item):
    return fail_if_skipped((yield), item.config)


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report(collector):
    return fail_if_skipped((yield), collector.config)
