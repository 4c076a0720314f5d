"""Terminal output, with control characters in users' text escaped."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

# Control characters, bidirectional overrides and isolates, and lone surrogates.
_UNSAFE_RANGES = [(0, 0x20), (0x7F, 0xA0), (0x202A, 0x202F), (0x2066, 0x206A), (0xD800, 0xE000)]
_ESCAPES = {code: ascii(chr(code))[1:-1] for start, end in _UNSAFE_RANGES for code in range(start, end)}


def escape_control_characters(text: str) -> str:
    """Returns `text` with its control characters escaped, newlines included."""
    return text.translate(_ESCAPES)


def escape_lines(text: str) -> str:
    """Returns `text` with its control characters escaped, except newlines."""
    return "\n".join(map(escape_control_characters, text.split("\n")))


class _StderrHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = "warning: " if record.levelno >= logging.WARNING else ""
        print(prefix + escape_lines(record.getMessage()), file=sys.stderr)


@contextmanager
def log_to_stderr() -> Iterator[None]:
    """Prints the package's log records of level INFO and above to stderr."""
    logger, handler = logging.getLogger("hf_mtslu"), _StderrHandler()
    previous_level = logger.level
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(previous_level)


@contextmanager
def log_to_stderr_by_default() -> Iterator[None]:
    """Prints the package's log records to stderr, unless the application has configured logging."""
    with nullcontext() if logging.getLogger("hf_mtslu").hasHandlers() else log_to_stderr():
        yield
