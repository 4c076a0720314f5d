"""Runs the application on uvicorn."""

import asyncio
import ipaddress
import logging
import os
import signal
import socket
import time
from collections.abc import Iterable
from types import FrameType
from typing import cast, override

import uvicorn
from fastapi import FastAPI
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from ..remote_code.errors import InputError
from .app import bypass_middleware
from .connections import StallMonitor

logger = logging.getLogger(__name__)

# How long the server waits for a stalled client, normally and during shutdown.
CLIENT_TIMEOUT_SECONDS, SHUTDOWN_TIMEOUT_SECONDS = 30.0, 2.0
_POLL_INTERVAL_SECONDS = 0.25


def serve(app: FastAPI, host: str, port: int) -> None:
    """Serves `app` on `host` and `port`, until Ctrl-C or SIGTERM."""
    config = uvicorn.Config(
        bypass_middleware(app),
        http=HttpToolsProtocol,
        lifespan="off",
        access_log=False,  # a URL can hold a user's text
        ws="none",  # a handshake is logged with its URL
        log_level="warning",
        proxy_headers=False,
        server_header=False,
    )
    with _bind_socket(host, port) as listener:
        _Server(config).run([listener])


class _Server(uvicorn.Server):
    @override
    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self._monitor_task = asyncio.create_task(self._monitor_connections())
        for listener in sockets or ():
            _log_address(*listener.getsockname()[:2])

    async def _monitor_connections(self) -> None:
        monitor, connections = StallMonitor(), cast(Iterable[HttpToolsProtocol], self.server_state.connections)
        while True:
            timeout = SHUTDOWN_TIMEOUT_SECONDS if self.should_exit else CLIENT_TIMEOUT_SECONDS
            monitor.abort_stalled(connections, time.monotonic(), timeout)
            await asyncio.sleep(_POLL_INTERVAL_SECONDS)

    @override
    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        if self.should_exit and sig == signal.SIGINT:
            # There is no state to save. Uvicorn's forced exit prints a traceback per request and joins its threads.
            os._exit(130)
        super().handle_exit(sig, frame)


def _log_address(address: str, port: int) -> None:
    if not ipaddress.ip_address(address).is_loopback:
        logger.warning("anyone who can reach %s can use this server; it has no authentication", address)
    url = f"http://[{address}]:{port}" if ":" in address else f"http://{address}:{port}"
    logger.info("Serving on %s (the API is described at /docs). Ctrl-C stops it.", url)


def _bind_socket(host: str, port: int) -> socket.socket:
    """Returns a listening socket. Binding it here gives a failure one message, and reveals the port for port 0."""
    if not host:  # an unset shell variable would otherwise mean every interface
        raise InputError("the host is empty; name an address, or leave --host out")
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError, TypeError) as error:
        raise InputError(f"cannot listen on {host}, port {port}: {error}; choose another --port or --host") from None
    # asyncio does not set this on a socket that it did not create, so each response would wait for a delayed ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
