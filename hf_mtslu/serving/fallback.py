"""Forwards a chat completion request to another OpenAI-compatible server, and relays its response."""

import asyncio
import math
import os
import re
from collections.abc import AsyncIterator
from contextlib import suppress
from uuid import uuid4

import httpx2
import orjson
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse

from ..remote_code.errors import InputError

KEY_VARIABLE = "MTSLU_FALLBACK_KEY"
_RELAYED_HEADERS = ("content-type", "retry-after", "retry-after-ms", "x-request-id", "x-should-retry")


def build_error_body(status: int, message: str) -> bytes:
    """Returns an error in OpenAI's format."""
    error_type = "invalid_request_error" if status < 500 else "server_error"
    return orjson.dumps({"error": {"message": message, "type": error_type, "param": None, "code": None}})


class FallbackClient:
    """Sends the request's body and the configured key. None of the client's credentials or cookies are sent."""

    def __init__(self, base_url: str, timeout_seconds: float) -> None:
        """`timeout_seconds` limits the wait for a whole response, or for each chunk of a streamed one."""
        if not 0 < timeout_seconds < math.inf:
            raise InputError(f"--fallback-timeout must be a positive number of seconds, not {timeout_seconds!r}")
        self._url, self._timeout_seconds = _build_endpoint_url(base_url), timeout_seconds
        self._api_key = os.environ.get(KEY_VARIABLE, "").strip()
        if not re.fullmatch(r"[!-~]*", self._api_key):
            raise InputError(f"the API key contains a space or a non-ASCII character; set {KEY_VARIABLE} again")
        # The name omits the password, path and query, which may hold a key.
        self.name = f"{self._url.scheme}://{self._url.netloc.decode()}"
        self._via_token = f"1.1 mtslu-{uuid4().hex}"
        self._client = httpx2.AsyncClient(timeout=None, limits=httpx2.Limits(max_connections=None))

    async def forward_request(self, request: Request, body: bytes) -> Response:
        """Returns the fallback's response to `body`. Raises a 502 if it cannot be reached, and a 504 if it is slow."""
        via = request.headers.get("via", "")
        if self._via_token in via:
            raise HTTPException(508, "--fallback-url leads back to this server; name a language model's server")
        earlier_tokens = re.findall(r"1\.1 mtslu-[0-9a-f]{32}", via)
        headers = {"content-type": "application/json", "via": ", ".join([*earlier_tokens, self._via_token])}
        headers |= {"authorization": f"Bearer {self._api_key}"} if self._api_key else {}
        try:
            async with asyncio.timeout(self._timeout_seconds):
                # A request that is built without the client has none of the cookies of earlier responses.
                outgoing = httpx2.Request("POST", self._url, content=body, headers=headers)
                return await self._relay_response(await self._client.send(outgoing, stream=True))
        except (TimeoutError, httpx2.RequestError) as error:
            raise HTTPException(*self._describe_error(error)) from None

    async def _relay_response(self, response: httpx2.Response) -> Response:
        headers = {name: response.headers[name] for name in _RELAYED_HEADERS if name in response.headers}
        if response.is_success and headers.get("content-type", "").startswith("text/event-stream"):
            return StreamingResponse(self._relay_events(response), response.status_code, headers)
        try:
            content = await response.aread()
        finally:
            await response.aclose()
        if 300 <= response.status_code < 400:
            raise HTTPException(502, f"the fallback {self.name} redirects; give --fallback-url the final URL")
        if response.status_code == 407:
            raise HTTPException(
                502, f"a proxy refused the request to {self.name}; check HTTP_PROXY and its credentials"
            )
        if self._api_key and not response.is_success:
            content = content.replace(self._api_key.encode(), b"[key]")
        return Response(content, response.status_code, headers)

    async def _relay_events(self, response: httpx2.Response) -> AsyncIterator[bytes]:
        """Yields the stream's lines as they arrive. A failure ends the stream with an error event."""
        chunks, partial_line = response.aiter_bytes(), b""
        try:
            while (chunk := await asyncio.wait_for(anext(chunks, None), self._timeout_seconds)) is not None:
                # An incomplete line is held back, so that an error event never follows truncated JSON.
                lines, newline, partial_line = (partial_line + chunk).rpartition(b"\n")
                yield lines + newline
            yield partial_line
        except (TimeoutError, httpx2.RequestError) as error:
            yield b"\ndata: " + build_error_body(*self._describe_error(error)) + b"\n\n"
        finally:
            await asyncio.shield(response.aclose())

    def _describe_error(self, error: Exception) -> tuple[int, str]:
        if isinstance(error, TimeoutError):
            return 504, (
                f"the fallback {self.name} did not respond within {self._timeout_seconds:g} s; "
                "check that server, or raise --fallback-timeout"
            )
        return 502, (
            f"the connection to the fallback {self.name} failed ({str(error) or type(error).__name__}); "
            "check --fallback-url, and that the server is running"
        )


def _build_endpoint_url(base_url: str) -> httpx2.URL:
    with suppress(httpx2.InvalidURL, ValueError):
        url = httpx2.URL(base_url.strip())
        if url.scheme in ("http", "https") and url.host and (url.port is None or 0 < url.port < 1 << 16):
            path = url.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
            return url.copy_with(path=f"{path}/chat/completions")
    raise InputError(
        "--fallback-url must be the base URL of an OpenAI-compatible server, as in http://localhost:8080/v1"
    )
