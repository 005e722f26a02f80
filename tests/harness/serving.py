"""An HTTP server for the stand-ins that nodes call."""

import ssl
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from .machine import HOST


class _HttpServer(ThreadingHTTPServer):
    request_queue_size = 512  # a webhook may open all its connections at once


@contextmanager
def serving(handler: type[BaseHTTPRequestHandler], port: int = 0,
            tls: ssl.SSLContext | None = None) -> Iterator[str]:
    """Serves HTTP on loopback, and gives the URL."""
    with _HttpServer((HOST, port), handler) as server:
        if tls is not None:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"{'https' if tls else 'http'}://{HOST}:{server.server_port}"
        finally:
            server.shutdown()
