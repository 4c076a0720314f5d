"""Closes the connections of stalled clients, for which uvicorn has no timeout."""

from collections.abc import Iterable

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol


class StallMonitor:
    """Tracks how long the server has waited for each client to send headers, send a body or read a response.

    Connections are polled, because a timer per request would add latency to every turn.
    """

    def __init__(self) -> None:
        self._wait_start_times: dict[tuple[HttpToolsProtocol, object], float] = {}

    def abort_stalled(self, connections: Iterable[HttpToolsProtocol], now: float, timeout: float) -> None:
        """Aborts the `connections` that, at the time `now`, have been stalled in one request for `timeout` seconds."""
        waiting = [(connection, connection.cycle) for connection in connections if not _is_processing(connection)]
        self._wait_start_times = {key: self._wait_start_times.get(key, now) for key in waiting}
        for (connection, _), start_time in self._wait_start_times.items():
            if now - start_time >= timeout:
                connection.transport.abort()  # `close` would wait for the client to read


def _is_processing(connection: HttpToolsProtocol) -> bool:
    cycle = connection.cycle
    return cycle is not None and not (cycle.more_body or cycle.response_complete or connection.flow.write_paused)
