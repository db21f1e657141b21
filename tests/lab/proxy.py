"""A loopback proxy in front of the API server that fails as networks do."""

import asyncio
import contextlib
import re
import ssl
import threading
from dataclasses import dataclass

from tests.lab.process import free_port

_REQUEST_LINE = re.compile(rb"([A-Z]+ /\S*) HTTP/1\.1\r\n")
_EVENT = re.compile(rb'\{"type":"[A-Z]+","object":[^\n]*')


@dataclass(eq=False)
class _Link:
    client: asyncio.StreamWriter
    server: asyncio.StreamWriter | None = None
    silent: bool = False

    def abort(self):
        for writer in filter(None, (self.client, self.server)):
            writer.transport.abort()


class Proxy:
    """Use it through `plane.kubeconfig(server=proxy.url)`.

    It ends TLS itself, because half a TLS record never reaches a reader as half a line. So bearer tokens pass
    through it and client certificates do not.
    """

    def __init__(self, plane):
        self._port = free_port()
        self.url = f"https://127.0.0.1:{self._port}"
        self.requests = []  # "GET /path?query", in order of arrival
        self.cuts = 0  # how many streams `cut_next_event` has cut
        self._upstream_port = plane.port
        self._client_tls = ssl.create_default_context(cafile=plane.authority.certificate)
        self._server_tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self._server_tls.load_cert_chain(*plane.serving)
        self._links = set()
        self._listener = None
        self._silent = False
        self._cut_marker = None

    def __enter__(self):
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="proxy", daemon=True)
        self._thread.start()
        self.restore()
        return self

    def __exit__(self, *_):
        self.refuse()
        self._call(self._finish())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def drop(self):
        """Break every open connection. New ones work."""
        self._call(self._drop())

    def refuse(self):
        """Break every open connection, and refuse new ones until `restore`."""
        self._call(self._refuse())

    def go_silent(self):
        """Open connections never deliver anything again, yet stay open. So do new ones, until `restore`."""
        self._call(self._go_silent())

    def cut_next_event(self, containing=""):
        """Deliver half of the next watch event that holds this text, then break its connection."""
        self._cut_marker = containing.encode()

    def restore(self):
        """Let new connections work."""
        self._call(self._restore())

    def _call(self, coroutine):
        asyncio.run_coroutine_threadsafe(coroutine, self._loop).result()

    async def _drop(self):
        for link in self._links:
            link.abort()

    async def _refuse(self):
        if self._listener:
            self._listener.close()
            self._listener = None
        await self._drop()

    async def _go_silent(self):
        self._silent = True
        for link in self._links:
            link.silent = True

    async def _restore(self):
        self._silent = False
        if not self._listener:
            self._listener = await asyncio.start_server(self._serve, "127.0.0.1", self._port, ssl=self._server_tls)

    async def _finish(self):
        if tasks := asyncio.all_tasks() - {asyncio.current_task()}:
            await asyncio.wait(tasks, timeout=5)

    async def _serve(self, from_client, to_client):
        link = _Link(to_client, silent=self._silent)
        self._links.add(link)
        try:
            with contextlib.suppress(OSError):
                if self._listener:  # A handshake can finish after `refuse`.
                    from_server, link.server = await asyncio.open_connection(
                        "127.0.0.1", self._upstream_port, ssl=self._client_tls
                    )
                    await asyncio.gather(self._requests(link, from_client), self._responses(link, from_server))
        finally:
            link.abort()
            self._links.remove(link)

    async def _requests(self, link, reader):
        with contextlib.suppress(OSError):
            while data := await reader.read(1 << 16):
                if line := _REQUEST_LINE.match(data):
                    self.requests.append(line[1].decode())
                if not link.silent:
                    link.server.write(data)
                    await link.server.drain()
        link.abort()

    async def _responses(self, link, reader):
        with contextlib.suppress(OSError):
            while data := await reader.read(1 << 16):
                if link.silent:
                    continue
                cut = self._cut_position(data)
                link.client.write(data[:cut])
                await link.client.drain()
                if cut is not None:
                    self._cut_marker = None
                    self.cuts += 1
                    break
        if not link.silent:
            link.client.close()

    def _cut_position(self, data):
        if self._cut_marker is not None:
            for event in _EVENT.finditer(data):
                if self._cut_marker in event[0]:
                    return (event.start() + event.end()) // 2
        return None
