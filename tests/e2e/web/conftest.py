import pytest

from tests.lab.browser import chromium


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def complaints():
    """What Chromium writes to its console, as it does when the policy stops something."""
    messages = []
    yield messages
    assert messages == []


@pytest.fixture
def tab(browser, complaints):
    with browser.new_page() as opened:
        opened.on("console", lambda message: complaints.append(message.text))
        yield opened
