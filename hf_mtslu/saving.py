"""Replaces a file atomically."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replace_atomically(path: Path) -> Iterator[Path]:
    """Yields a temporary path to write, which replaces `path` and takes its permissions unless the block raises.

    A symbolic link is preserved, and a device or a pipe is written directly.
    """
    if path.exists() and not path.is_file():
        yield path
        return
    target = path.resolve()
    temporary_path = target.with_name(f".{secrets.token_hex(4)}{target.suffix}")
    try:
        temporary_path.touch(0o600 if target.exists() else 0o666, exist_ok=False)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    try:
        yield temporary_path
        if target.exists():
            shutil.copymode(target, temporary_path)
        temporary_path.replace(target)
    finally:
        temporary_path.unlink(missing_ok=True)
