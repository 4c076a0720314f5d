"""Reads a request's body within the size limit, and parses it as JSON that can be serialized again unchanged."""

import json
import math
from typing import Any

import orjson
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request

from ..data.readers.json_text import describe_exceeded_limit

# The longest message fits, even with every character escaped as a surrogate pair.
MAX_BODY_BYTES = 2 << 20

_TOO_LARGE_MESSAGE = f"the request is over the limit of {MAX_BODY_BYTES:,} bytes; split it, or use `mtslu predict`"


async def read_body(request: Request) -> bytes:
    """Returns the body. Raises a 413 as soon as its declared or received length exceeds `MAX_BODY_BYTES`."""
    if int(dict(request.scope["headers"]).get(b"content-length", 0)) > MAX_BODY_BYTES:
        raise HTTPException(413, _TOO_LARGE_MESSAGE)
    chunks, size, has_more = [], 0, True
    while has_more:
        event = await request.receive()
        if event["type"] == "http.disconnect":
            raise ClientDisconnect
        chunks.append(event.get("body", b""))
        size, has_more = size + len(chunks[-1]), event.get("more_body", False)
        if size > MAX_BODY_BYTES:
            raise HTTPException(413, _TOO_LARGE_MESSAGE)
    return b"".join(chunks)


def _parse_finite_float(text: str) -> float:
    number = float(text)
    if not math.isfinite(number):
        raise HTTPException(400, f"the body has {text[:20]}, which is not a finite number; write null")
    return number


# orjson would silently round an integer of more than 64 bits.
_DECODER = json.JSONDecoder(parse_float=_parse_finite_float, parse_constant=_parse_finite_float)


def parse_body(body: bytes) -> Any:
    try:
        value = _DECODER.decode(body.decode("utf-8-sig"))
        orjson.dumps(value)
    except UnicodeDecodeError as error:
        raise HTTPException(400, f"the body is not UTF-8 at byte {error.start:,}; send UTF-8, uncompressed") from None
    except json.JSONDecodeError as error:
        raise HTTPException(400, f"the body is not valid JSON: {error}") from None
    except (RecursionError, ValueError, orjson.JSONEncodeError) as error:
        raise HTTPException(400, f"the body {describe_exceeded_limit(error)}") from None
    return value
