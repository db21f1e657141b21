"""A forward proxy on loopback that speaks HTTP CONNECT, with or without TLS, and SOCKS5."""

import base64
import contextlib
import select
import socket
import socketserver
import ssl
import threading


class Tunnel(socketserver.ThreadingTCPServer):
    """Notes each address that it is asked for in `asked`, and connects to `port` on loopback whatever that was.

    `login` is the `user:password` that it demands. With `serving`, a key pair, it is an https:// proxy.
    """

    daemon_threads = True
    request_queue_size = 128

    def __init__(self, port, scheme="http", *, login=None, serving=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.target, self.scheme, self.login, self.serving = port, scheme, login, serving
        self.url = f"{scheme}://{login + '@' if login else ''}127.0.0.1:{self.server_address[1]}"
        self.asked = []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(socketserver.BaseRequestHandler):
    def handle(self):
        with contextlib.suppress(OSError, EOFError):
            if self.server.scheme == "https":
                context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
                context.load_cert_chain(*self.server.serving)
                self.request = context.wrap_socket(self.request, server_side=True)
            with self.request:
                if self._socks() if self.server.scheme == "socks5" else self._connect():
                    self._relay()

    def _read(self, size):
        received = b""
        while len(received) < size:
            if not (chunk := self.request.recv(size - len(received))):
                raise EOFError
            received += chunk
        return received

    def _read_sized(self):
        return self._read(self._read(1)[0])

    def _connect(self):
        head = b""
        while not head.endswith(b"\r\n\r\n"):
            head += self._read(1)
        assert b"Bearer" not in head
        if self.server.login and base64.b64encode(self.server.login.encode()) not in head:
            self.request.sendall(b"HTTP/1.1 407 Log in\r\nContent-Length: 0\r\n\r\n")
            return False
        self.server.asked.append(head.split()[1].decode())
        self.request.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
        return True

    def _socks(self):
        self._read(1)
        wanted = 2 if self.server.login else 0
        if wanted not in self._read_sized():
            self.request.sendall(b"\x05\xff")
            return False
        self.request.sendall(bytes([5, wanted]))
        if self.server.login:
            self._read(1)
            right = self._read_sized() + b":" + self._read_sized() == self.server.login.encode()
            self.request.sendall(bytes([1, not right]))
            if not right:
                return False
        host = self._read_sized().decode() if self._read(4)[3] == 3 else socket.inet_ntoa(self._read(4))
        self.server.asked.append(f"{host}:{int.from_bytes(self._read(2))}")
        self.request.sendall(b"\x05\x00\x00\x01" + bytes(6))
        return True

    def _relay(self):
        with socket.create_connection(("127.0.0.1", self.server.target)) as server:
            other_end = {self.request: server, server: self.request}
            while True:
                for source in select.select(list(other_end), [], [])[0]:
                    # More than a TLS record holds, so that nothing waits unseen by `select`.
                    if not (data := source.recv(1 << 16)):
                        return
                    other_end[source].sendall(data)
