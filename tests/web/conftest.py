import pytest

from tests.web.support import Server, Visitor


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """One for a whole file of tests, since it takes seconds to start. Each test uses files of its own."""
    with Server(tmp_path_factory.mktemp("served")) as running:
        yield running


@pytest.fixture
def visitor(browser, server):
    with Visitor(browser, server) as opened:
        yield opened
