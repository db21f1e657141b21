"""Helpers for tests that look at the pages."""

import contextlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PREFIX = "/api/v1/namespaces/monitoring/services/reconcile-exporter:9741/proxy"


def follow(page, link_text):
    with page.expect_navigation():
        page.get_by_role("link", name=link_text).click()


def assert_fits(page):
    """Nothing scrolls sideways, on a desk, a tablet or a phone."""
    scrolling = """[...document.querySelectorAll('html, .card, pre')]
        .filter(each => each.scrollWidth > each.clientWidth).map(each => each.outerHTML.slice(0, 80))"""
    for width in (1280, 980, 360):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate(scrolling) == [], width


@contextlib.contextmanager
def behind_a_prefix(exporter):
    """Yields an address like `kubectl proxy`'s, which cannot itself reach a Service on loopback."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if not self.path.startswith(f"{PREFIX}/"):
                self.send_error(502)
                return
            answer = exporter.get(self.path.removeprefix(PREFIX))
            self.send_response(answer.status)
            for name, value in answer.headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(answer.data)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}{PREFIX}"
        finally:
            server.shutdown()
