import logging

import pytest


@pytest.fixture(autouse=True)
def logging_as_it_was(monkeypatch):
    """The command sets up the log of the process that it runs in."""
    root = logging.getLogger()
    levels = {logger: logger.level for logger in (root, logging.getLogger("exporter"))}
    monkeypatch.setattr(root, "handlers", [])
    yield
    logging.captureWarnings(False)
    for logger, level in levels.items():
        logger.setLevel(level)
