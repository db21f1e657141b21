import logging

import pytest

from tests.unit.history.world import World


@pytest.fixture
def world(tmp_path, caplog):
    yield World(tmp_path)
    # The history survives its own bugs, and only logs them.
    assert [each.message for each in caplog.get_records("call") if each.exc_info and each.levelno > logging.INFO] == []
