"""Every test runs with bounds checks on, so that a kernel that strays outside an array fails loudly."""

import os

import pytest
from hypothesis import settings

os.environ["NUMBA_BOUNDSCHECK"] = "1"
pytest.register_assert_rewrite("tests.support")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--require-tools", action="store_true", help="fail, not skip, without Dask, Slurm or Chromium")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    needs_a_tool = item.get_closest_marker("cluster") or item.get_closest_marker("browser")
    if report.skipped and needs_a_tool and item.config.getoption("--require-tools"):
        report.outcome, report.longrepr = "failed", f"this test may not be skipped. {report.longrepr[-1]}"
    return report
