"""The routes of the pages: `/`, and one for each object."""

from collections.abc import Callable
from contextlib import suppress

from aiohttp import web

from exporter.findings.model import Overview
from exporter.history.keeper import History, HistoryUnavailable
from exporter.signals.config_health import ConfigStatus
from exporter.web import api, layout, links, object_page, page


def add_routes(
    app: web.Application,
    is_ready: Callable[[], bool],
    overview: Callable[[], Overview],
    history: History,
    grant_command: str,
    config: ConfigStatus | None = None,
) -> None:
    async def front(request: web.Request) -> web.Response:
        try:
            wanted = api.filter_of(request.query.items())
        except api.BadParameter as error:
            return _bad_request(error)
        # Taking the reading brings the findings up to date, so it comes first.
        ready, reading, past = is_ready(), overview(), None
        with suppress(HistoryUnavailable):
            past = page.Past(await history.findings(wanted), await history.choices(), history.status)
        text = page.render(reading, ready=ready, grant_command=grant_command, wanted=wanted, past=past, config=config)
        return _html(text)

    async def one_object(request: web.Request) -> web.Response:
        name, ready, reading = api.object_of(request), is_ready(), overview()
        try:
            timeline = await history.timeline(name)
        except HistoryUnavailable:
            return _html(object_page.unavailable(name), 503)
        if timeline is None:
            return _html(object_page.unknown(name, reading, history.status, ready=ready), 404)
        return _html(object_page.render(timeline, reading, history.status))

    async def find_object(request: web.Request) -> web.Response:
        """For a dashboard's link, which cannot write `_` for a label that is empty."""
        name = api.object_named(request.query)
        if not (name.kind and name.name):
            return _bad_request(api.BadParameter("name" if name.kind else "kind", "is missing"))
        return web.Response(status=302, headers={"Location": links.to_object(name)})

    app.add_routes([web.get("/", front), web.get(api.OBJECT_PATH, one_object), web.get("/objects", find_object)])


def _bad_request(error: api.BadParameter) -> web.Response:
    return _html(layout.refusal("This address cannot be used", links.HERE, f"In it, {error}."), 400)


def _html(text: str, status: int = 200) -> web.Response:
    response = web.Response(text=text, status=status, content_type="text/html", headers=layout.HEADERS)
    response.enable_compression()
    return response
