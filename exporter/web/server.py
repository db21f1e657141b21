"""The app of the main address, with /metrics, the runbooks and the two probes. `page_routes` and `api` add to it."""

from collections.abc import Callable
from importlib.resources import files

from aiohttp import hdrs, web
from prometheus_client.exposition import CONTENT_TYPE_PLAIN_0_0_4

from exporter.web import layout
from exporter.web.exposition import Registry
from exporter.web.scrapers import Scraper

# In the repository, a link to alerts/runbooks.
_RUNBOOKS = files(__package__) / "runbooks"


def build_app(registry: Registry, is_ready: Callable[[], bool]) -> web.Application:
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

    async def runbook(request: web.Request) -> web.Response:
        file = _RUNBOOKS / f"{request.match_info['alert']}.md"
        if not file.is_file():
            raise web.HTTPNotFound(text="no alert has that name\n")
        # Some browsers would download text/markdown instead of showing it.
        return web.Response(text=file.read_text(encoding="utf-8"), headers=layout.HEADERS)

    app = web.Application()
    app.add_routes([web.get("/metrics", metrics), web.get("/healthz", healthz), web.get("/readyz", readyz)])
    app.router.add_get("/runbooks/{alert:[A-Za-z]{1,64}}.md", runbook)
    return app
