"""A real Chromium that can reach nothing but loopback."""

import contextlib

from playwright.sync_api import sync_playwright

from tests.lab import programs

_FLAGS = (
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--disable-gpu",
)


@contextlib.contextmanager
def chromium():
    """Yields Playwright's `Browser`."""
    program = programs.find_chromium()
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=program, args=_FLAGS) as browser:
        yield browser
