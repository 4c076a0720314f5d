"""Schedules requests by size, so that a large one does not delay small ones."""

import asyncio
import re
from collections.abc import Callable
from typing import Any

from starlette.requests import ClientDisconnect, Request

from .request_body import parse_body, read_body

# These exclude the state. For a small request, switching to a thread would cost as much as the prediction.
_MAX_INLINE_BYTES, _MAX_MEDIUM_BYTES = 1 << 10, 1 << 15
# How much a dialogue's values and offers may add to its state.
_MAX_STATE_GROWTH_BYTES = 1 << 18
_STATE_KEY_PATTERN = re.compile(rb'"state"\s*+:\s*+"')


class RequestScheduler:
    """Runs small requests on the event loop. Medium and large requests have a queue and a thread each.

    More threads would only contend with the event loop for the GIL, and multiply the peak memory.
    """

    def __init__(self, initial_state_size: int) -> None:
        """`initial_state_size` is the size of a new conversation's state, in bytes."""
        self._max_state_length = (initial_state_size + _MAX_STATE_GROWTH_BYTES) * 4 // 3  # as base64
        self._medium_lock, self._large_lock = asyncio.Lock(), asyncio.Lock()

    async def run_handler(self, request: Request, handler: Callable[[Any], bytes]) -> bytes:
        """Returns the result of `handler` for the request's JSON body."""
        body = await read_body(request)
        size = len(body) - min(_measure_state(body), self._max_state_length)
        if size > _MAX_INLINE_BYTES:
            # The body is queued unparsed, because its objects can be many times larger than its bytes.
            return await self.run_in_thread(request, size, lambda: handler(parse_body(body)))
        response = handler(parse_body(body))
        # All ready requests run before any response is sent, because sending evicts the model from the CPU's cache.
        await asyncio.sleep(0)
        return response

    async def run_in_thread[Result](self, request: Request, size: int, function: Callable[[], Result]) -> Result:
        """Returns the result of `function`, after waiting in the queue for requests of `size` bytes."""
        async with self._large_lock if size > _MAX_MEDIUM_BYTES else self._medium_lock:
            # Without this check, clients that time out and retry would grow the queue without bound.
            if await request.is_disconnected():
                raise ClientDisconnect
            return await asyncio.to_thread(function)


def _measure_state(body: bytes) -> int:
    """Returns the length of the string under "state" in the JSON `body`, or 0."""
    match = _STATE_KEY_PATTERN.search(body)
    return max(0, body.find(b'"', match.end()) - match.end()) if match else 0
