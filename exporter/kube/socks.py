"""Connects through a SOCKS5 proxy, such as `ssh -D` to a bastion, which kubectl can use and aiohttp cannot."""

import asyncio
import ipaddress
import socket
from typing import Any

import aiohappyeyeballs
import aiohttp
from yarl import URL

from exporter.kube.failures import Failure, Reason

_DEFAULT_PORT = 1080
# The numbers of RFC 1928, and of RFC 1929 for the password.
_VERSION, _PASSWORD_VERSION = 5, 1
_NO_LOGIN, _PASSWORD_LOGIN = 0, 2
_CONNECT = 1
_IPV4, _NAME, _IPV6 = 1, 3, 4
_MAX_FIELD_BYTES = 255


class SocksConnector(aiohttp.TCPConnector):
    """An aiohttp connector whose connections all go through one SOCKS5 proxy, which also resolves the names."""

    def __init__(self, proxy: URL, **options: Any) -> None:
        super().__init__(**options)
        self._proxy = proxy
        self._proxy_host, self._proxy_port = proxy.raw_host or "", proxy.port or _DEFAULT_PORT

    async def _resolve_host(self, host: str, port: int, traces: Any = None) -> Any:
        try:
            return await super()._resolve_host(self._proxy_host, self._proxy_port, traces)
        except OSError:
            raise Failure(Reason.UNREACHABLE, f"cannot resolve the proxy {self._proxy_host}") from None

    async def _wrap_create_connection(self, *arguments: Any, addr_infos: Any, req: Any, **options: Any) -> Any:
        try:
            tunnel = await aiohappyeyeballs.start_connection(addr_infos)
        except OSError:
            where = f"{self._proxy_host}:{self._proxy_port}"
            raise Failure(Reason.UNREACHABLE, f"cannot connect to the proxy {where}") from None
        try:
            await _log_in(tunnel, self._proxy)
            await _connect(tunnel, req.url)
        except BaseException:
            tunnel.close()
            raise
        return await self._wrap_existing_connection(*arguments, req=req, sock=tunnel, **options)


async def _log_in(tunnel: socket.socket, proxy: URL) -> None:
    methods = bytes([_NO_LOGIN, _PASSWORD_LOGIN] if proxy.user else [_NO_LOGIN])
    version, method = await _ask(tunnel, bytes([_VERSION]) + _sized(methods), 2)
    if version != _VERSION:
        raise _failure("does not speak SOCKS5")
    if method not in methods:
        raise _failure("wants a login")
    if method == _PASSWORD_LOGIN:
        login = b"".join(_sized((text or "").encode()) for text in (proxy.user, proxy.password))
        _, refused = await _ask(tunnel, bytes([_PASSWORD_VERSION]) + login, 2)
        if refused:
            raise _failure("refused the user name or password")


async def _connect(tunnel: socket.socket, target: URL) -> None:
    host, port = target.raw_host or "", target.port or 0
    try:
        ip = ipaddress.ip_address(host)
        address = bytes([_IPV4 if ip.version == 4 else _IPV6]) + ip.packed
    except ValueError:
        address = bytes([_NAME]) + _sized(host.encode())
    _, error, _, form = await _ask(tunnel, bytes([_VERSION, _CONNECT, 0]) + address + port.to_bytes(2), 4)
    if error:
        raise _failure(f"cannot reach {host}:{port} (SOCKS error {error})")
    # The rest of the reply is the proxy's own address and port.
    length = {_IPV4: 4, _IPV6: 16}.get(form) or (await _receive(tunnel, 1))[0]
    await _receive(tunnel, length + 2)


async def _ask(tunnel: socket.socket, request: bytes, answer_size: int) -> bytes:
    await asyncio.get_running_loop().sock_sendall(tunnel, request)
    return await _receive(tunnel, answer_size)


async def _receive(tunnel: socket.socket, size: int) -> bytes:
    received = b""
    while len(received) < size:
        if not (chunk := await asyncio.get_running_loop().sock_recv(tunnel, size - len(received))):
            raise _failure("closed the connection")
        received += chunk
    return received


def _sized(field: bytes) -> bytes:
    if len(field) > _MAX_FIELD_BYTES:
        raise _failure(f"takes no name or password longer than {_MAX_FIELD_BYTES} bytes")
    return bytes([len(field)]) + field


def _failure(what: str) -> Failure:
    return Failure(Reason.UNREACHABLE, f"the proxy {what}")
