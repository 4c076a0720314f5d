"""Detects `in.jsonl >> in.jsonl`, which would make a streaming command run until the disk is full."""

import os
import stat
import sys
from contextlib import suppress
from pathlib import Path

from ..data.files import get_suffix
from ..data.readers import READERS_BY_SUFFIX
from ..remote_code.errors import InputError


def check_output_is_not_input(data: str) -> None:
    """Raises if standard output is a file that the DATA argument `data` names or contains."""
    with suppress(OSError):  # the output has no descriptor, or DATA is not a file
        output, path = os.fstat(sys.stdout.fileno()), Path(os.path.expanduser(data))  # noqa: PTH111
        if not stat.S_ISREG(output.st_mode):
            return
        if data == "-":
            inputs = [os.fstat(sys.stdin.fileno())]
        elif path.is_dir():
            inputs = [
                file.stat() for file in path.rglob("*") if get_suffix(file) in READERS_BY_SUFFIX and file.exists()
            ]
        else:
            inputs = [path.stat()]
        if any(os.path.samestat(output, input_stat) for input_stat in inputs):
            raise InputError(
                "the output is part of the input, so it would be read again indefinitely; redirect it to another file"
            )
