"""Runs inside Dask's operator, in place of a cluster's DNS: every name is loopback, and no resolver is asked."""

import socket

_getaddrinfo = socket.getaddrinfo
socket.getaddrinfo = lambda _host, *arguments, **options: _getaddrinfo("127.0.0.1", *arguments, **options)
