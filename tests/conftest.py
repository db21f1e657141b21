import os

import pytest
from hypothesis import HealthCheck, settings

from exporter.common import bugs

# The same examples on every run, and no verdict that depends on how busy the machine is.
settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow])
settings.load_profile("seeded")

# Their tests share a fixture that takes long to set up.
_SHARING_DIRECTORIES = ("deploy",)
# These play rows against real time. They take turns on one worker, and the other workers give way to it.
_PLAYING_ROWS = ("tests/e2e/oncall/", "tests/e2e/test_incidents.py", "tests/e2e/test_real_operators.py")
_GIVING_WAY = 10


@pytest.fixture(autouse=True)
def nothing_logged_yet(monkeypatch):
    """What the exporter logs only once, it logs again in each test."""
    monkeypatch.setattr(bugs, "_logged", set())


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Keeps a file's tests on one worker, so that its fixtures are set up once."""
    for item in items:
        directory = item.path.parent
        together = directory if directory.name in _SHARING_DIRECTORIES else item.path
        group = "rows" if item.nodeid.startswith(_PLAYING_ROWS) else str(together.relative_to(item.config.rootpath))
        item.add_marker(pytest.mark.xdist_group(group))


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    if hasattr(item.config, "workerinput") and not item.nodeid.startswith(_PLAYING_ROWS):
        os.nice(max(_GIVING_WAY - os.nice(0), 0))
