import os
import sys
from unittest import mock

import pytest
from hypothesis import HealthCheck, settings

from support.user import User, sealed_environment

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True, optionalhook=True)
def pytest_xdist_auto_num_workers():
    """Give `-n auto` one more worker, since many tests wait for a time limit or a process."""
    return (yield) + 1


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "user" in getattr(item, "fixturenames", ()):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(autouse=True, scope="session")
def _no_way_to_the_real_site(tmp_path_factory):
    sealed = sealed_environment(tmp_path_factory.mktemp("sealed"))
    sealed["PYTEST_CURRENT_TEST"] = os.environ["PYTEST_CURRENT_TEST"]  # which pytest removes itself
    with mock.patch.dict(os.environ, sealed, clear=True):
        yield


@pytest.fixture
def user(tmp_path):
    user = User(tmp_path.resolve())
    yield user
    user.close()


@pytest.fixture
def site(user):
    """The stand-in, with the user logged in to it."""
    return user.log_in().site


@pytest.fixture
def terminal(user):
    """Opens a terminal that runs the given `aoc` arguments."""
    if sys.platform == "win32":
        pytest.skip("needs a POSIX pseudo-terminal")
    from support.terminal import Terminal

    opened = []

    def open_terminal(*arguments, **options):
        opened.append(Terminal(user, *arguments, **options))
        return opened[-1]

    yield open_terminal
    for each in opened:
        each.close()
