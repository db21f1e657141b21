"""The routes of the main address: /metrics, the page, the runbooks and the two probes."""

from collections.abc import Callable
from importlib.resources import files

from aiohttp import hdrs, web
from prometheus_client.exposition import CONTENT_TYPE_PLAIN_0_0_4

from exporter.findings.model import Overview
from exporter.web import page
from exporter.web.exposition import Registry
from exporter.web.scrapers import Scraper

# In the repository, a link to alerts/runbooks.
_RUNBOOKS = files(__package__) / "runbooks"
_FOR_BROWSERS = {
    "Content-Security-Policy": page.CONTENT_SECURITY_POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


def build_app(
    registry: Registry, is_ready: Callable[[], bool], overview: Callable[[], Overview], grant_command: str
) -> web.Application:
    async def metrics(request: web.Request) -> web.Response:
        # On the event loop, so that a scrape never sees an event half taken in.
        scraper = Scraper(request.remote, request.headers.get(hdrs.USER_AGENT), request.transport)
        response = web.Response(body=registry.render(scraper), headers={"Content-Type": CONTENT_TYPE_PLAIN_0_0_4})
        response.enable_compression()
        return response

    async def healthz(_: web.Request) -> web.Response:
        return web.Response(text="ok\n")

    async def readyz(_: web.Request) -> web.Response:
        if is_ready():
            return web.Response(text="ready\n")
        return web.Response(status=503, text="the first lists are still running\n")

    async def root(_: web.Request) -> web.Response:
        ready = is_ready()
        text = page.render(overview(), ready=ready, grant_command=grant_command)
        response = web.Response(text=text, content_type="text/html", headers=_FOR_BROWSERS)
        response.enable_compression()
        return response

    async def runbook(request: web.Request) -> web.Response:
        file = _RUNBOOKS / f"{request.match_info['alert']}.md"
        if not file.is_file():
            raise web.HTTPNotFound(text="no alert has that name\n")
        # Some browsers would download text/markdown instead of showing it.
        return web.Response(text=file.read_text(encoding="utf-8"), headers=_FOR_BROWSERS)

    app = web.Application()
    app.add_routes(
        [web.get("/metrics", metrics), web.get("/healthz", healthz), web.get("/readyz", readyz), web.get("/", root)]
    )
    app.router.add_get("/runbooks/{alert:[A-Za-z]{1,64}}.md", runbook)
    return app
