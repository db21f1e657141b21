"""Name lookups on daemon threads: a pool's threads are joined at exit, so a dead DNS server would delay it."""

import asyncio
import socket
import threading
from concurrent.futures import Future

from aiohttp.abc import AbstractResolver, ResolveResult


class DaemonResolver(AbstractResolver):
    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        answer: Future[list[ResolveResult]] = Future()
        threading.Thread(target=_look_up, args=(answer, host, port, family), daemon=True).start()
        return await asyncio.wrap_future(answer)

    async def close(self) -> None:
        """There is nothing to release."""


def _look_up(answer: Future[list[ResolveResult]], host: str, port: int, family: socket.AddressFamily) -> None:
    if not answer.set_running_or_notify_cancel():
        return
    try:
        found = socket.getaddrinfo(host, port, family, socket.SOCK_STREAM)
    except Exception as error:
        answer.set_exception(error)
        return
    flags = socket.AI_NUMERICHOST | socket.AI_NUMERICSERV
    answer.set_result(
        [
            ResolveResult(hostname=host, host=str(address[0]), port=port, family=kind, proto=protocol, flags=flags)
            for kind, _, protocol, _, address in found
        ]
    )
