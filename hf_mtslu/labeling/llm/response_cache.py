"""An append-only cache of responses, so that no request is paid for twice."""

import hashlib
import threading
from contextlib import suppress
from pathlib import Path

import orjson


def compute_cache_key(*request_parts: object) -> str:
    return hashlib.sha256(ascii(request_parts).encode()).hexdigest()[:32]


class ResponseCache:
    """Stores one JSON line per response, keyed by the request's hash. If `path` is None, it is in memory only."""

    def __init__(self, path: Path | None) -> None:
        self.path, self._lock = path, threading.Lock()
        self._responses: dict[str, str] = {}
        if path is not None and path.exists():
            with path.open("rb") as file:
                for line in file:
                    with suppress(ValueError, LookupError, TypeError):  # a killed process may leave a truncated line
                        record = orjson.loads(line)
                        self._responses[record["request"]] = str(record["answer"])

    def open(self) -> None:
        """Creates the file, so that an unwritable path fails early. Its mode is 600 because responses quote logs."""
        if self.path is not None:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self.path.touch(0o600)

    def close(self) -> None:
        """Deletes the file if it is empty."""
        with self._lock:
            if self.path is not None and not self.path.stat().st_size:
                self.path.unlink()

    def get(self, key: str) -> str | None:
        return self._responses.get(key)

    def add(self, key: str, response: str, *, persist: bool = True) -> str:
        """Stores `response`, on disk too if `persist` is set, and returns it with lone surrogates replaced."""
        response = response.encode(errors="replace").decode()
        with self._lock:
            self._responses[key] = response
            if persist and self.path is not None:
                with self.path.open("ab") as file:
                    file.write(b"\n" + orjson.dumps({"request": key, "answer": response}))
        return response
