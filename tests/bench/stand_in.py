"""Serves lists and watches on loopback. A real API server on a small machine cannot keep up a large cluster's pace."""

import asyncio
import contextlib
import json
from bisect import bisect_right
from collections import defaultdict
from operator import itemgetter

from aiohttp import web

from tests.bench.rig import encode
from tests.lab import free_port

_VERSION = "@version@"


class Template:
    """An object's JSON with gaps such as `@name@`. Filling them is far cheaper than encoding each object."""

    def __init__(self, kind, obj):
        self.kind = kind
        obj["metadata"] |= {"resourceVersion": _VERSION, "uid": f"{kind.name}/@name@"}
        self._text = encode(obj)

    def fill(self, values):
        text = self._text
        for gap, value in values.items():
            gap = f"@{gap}@".encode()
            # A number takes the place of the quotes too.
            text = (
                text.replace(b'"%s"' % gap, b"%d" % value) if type(value) is int else text.replace(gap, value.encode())
            )
        return text


class StandIn:
    """Holds each object as a template and its values. A kind that has none is served as empty."""

    def __init__(self):
        self.events = 0
        self._version = 1
        self._objects = defaultdict(dict)
        self._logs = defaultdict(list)
        self._news = defaultdict(asyncio.Event)

    def store(self, template, **values):
        """Before anybody watches."""
        self._objects[template.kind.path()][values["name"]] = template, values | {"version": str(self._version)}

    def write(self, event, template, **values):
        path, self._version, self.events = template.kind.path(), self._version + 1, self.events + 1
        self.store(template, **values)
        stored = self._objects[path].pop(values["name"]) if event == "DELETED" else self._objects[path][values["name"]]
        self._logs[path].append((self._version, event, *stored))
        self._news[path].set()

    @contextlib.asynccontextmanager
    async def serving(self, kubeconfig):
        """Writes a kubeconfig for itself to this path."""
        app, port = web.Application(), free_port()
        app.router.add_get("/{path:.*}", self._answer)
        runner = web.AppRunner(app, shutdown_timeout=0.1, handler_cancellation=True, access_log=None)
        await runner.setup()
        config = {
            "clusters": [{"name": "bench", "cluster": {"server": f"http://127.0.0.1:{port}"}}],
            "users": [{"name": "bench", "user": {}}],
            "contexts": [{"name": "bench", "context": {"cluster": "bench", "user": "bench"}}],
            "current-context": "bench",
        }
        kubeconfig.write_text(json.dumps(config))
        try:
            await web.TCPSite(runner, "127.0.0.1", port, backlog=2048).start()
            yield
        finally:
            await runner.cleanup()

    async def _answer(self, request):
        return await self._watch(request) if "watch" in request.query else self._page(request)

    def _page(self, request):
        objects, first = list(self._objects[request.path].values()), int(request.query.get("continue", 0))
        end = first + int(request.query.get("limit", len(objects)))
        metadata = {"resourceVersion": str(self._version), "continue": str(end) if end < len(objects) else ""}
        items = b",".join(template.fill(values) for template, values in objects[first:end])
        body = b'{"metadata":%s,"items":[%s]}' % (encode(metadata), items)
        return web.Response(body=body, content_type="application/json")

    async def _watch(self, request):
        response = web.StreamResponse(headers={"Content-Type": "application/json"})
        await response.prepare(request)
        log, news = self._logs[request.path], self._news[request.path]
        sent = bisect_right(log, int(request.query["resourceVersion"]), key=itemgetter(0))
        ends = asyncio.get_running_loop().time() + int(request.query["timeoutSeconds"])
        with contextlib.suppress(TimeoutError, ConnectionError):
            while True:
                while sent < len(log):
                    _, event, template, values = log[sent]
                    await response.write(b'{"type":"%s","object":%s}\n' % (event.encode(), template.fill(values)))
                    sent += 1
                news.clear()
                async with asyncio.timeout_at(ends):
                    await news.wait()
        return response
