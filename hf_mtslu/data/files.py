"""Opens input files: standard input, compression, text encodings and the size limit."""

import io
import logging
import re
import sys
from collections.abc import Iterator
from compression import gzip, zlib, zstd
from contextlib import ExitStack, contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from ..remote_code.errors import InputError
from .read_context import format_value

logger = logging.getLogger(__name__)

# Compared by identity, so that `./-` still names a file.
STDIN = Path("standard input")
# Applies to formats that are loaded into memory. JSON Lines is streamed and has no size limit.
MAX_FILE_BYTES = 1 << 31
_BLOCK_BYTES = 1 << 20
# Candidates for detection: the encodings that editors and spreadsheet programs write.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp874", "cp932", "cp949"),
    *(f"cp{page}" for page in range(1250, 1259)),
    *("gb18030", "big5", "euc-jp", "koi8-r", "mac-roman", "cp850"),
)
_DEFAULT_LEGACY_ENCODING = "Windows-1252"
# Any other encoding needs this confidence. Every encoding must beat the best different decoding by the ratio.
_MIN_ENCODING_CONFIDENCE, _MIN_CONFIDENCE_RATIO = 0.15, 1.25
# What Turkish and Baltic letters become in the default encoding.
_RARE_DEFAULT_LETTERS = frozenset("ðþýÐÞÝ")
# Excludes Windows-1252's typographic punctuation and currency signs, which give chardet no evidence. £ is Polish Ł.
_NON_SYMBOL_BYTE = re.compile(rb"[^\x00-\x80\x85\x91-\x97\xa0\xa3\xb0]|\xa3[A-Za-z]")
_SAMPLE_LINES = 1000
_NON_ASCII_CONTEXT = re.compile(rb"[ @-~]{0,8}(?:[\x80-\xff][ @-~]{0,8})+")
COMPRESSION_SUFFIXES = (".gz", ".zst")
_DECOMPRESSORS: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"\x28\xb5\x2f\xfd": zstd.open}


def get_base_name(path: Path) -> Path:
    """Returns the file name in lower case, without a compression suffix."""
    name = Path(path.name.lower())
    return Path(name.stem) if name.suffix in COMPRESSION_SUFFIXES else name


def get_suffix(path: Path) -> str:
    return get_base_name(path).suffix


@contextmanager
def open_bytes(path: Path) -> Iterator[Any]:
    """Yields a decompressed binary stream that supports `peek`. Read errors become `InputError`s naming `path`."""
    try:
        with ExitStack() as stack:
            stream: Any = sys.stdin.buffer if path is STDIN else stack.enter_context(path.open("rb", _BLOCK_BYTES))
            if not hasattr(stream, "peek"):
                stream = io.BufferedReader(stream)
            head = stream.peek(4)[:4]
            yield next(
                (decompress(stream) for magic, decompress in _DECOMPRESSORS.items() if head.startswith(magic)), stream
            )
    except (gzip.BadGzipFile, EOFError, zlib.error, zstd.ZstdError) as error:
        raise InputError(f"{path}: the compressed file is damaged or cut short ({error}); get it again") from None
    except UnicodeError as error:
        raise InputError(f"{path}: {format_encoding_error(getattr(error, 'encoding', 'readable'))}") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from None


def format_encoding_error(encoding: str) -> str:
    return f"it is not {encoding} text; save it as UTF-8, or name its encoding, as in --encoding cp1252"


def read_all(stream: Any, path: Path) -> Any:
    """Reads a binary or text stream to its end, up to `MAX_FILE_BYTES`."""
    blocks, size = [], 0
    while block := stream.read(_BLOCK_BYTES):
        blocks.append(block)
        size += len(block)
        if size > MAX_FILE_BYTES:
            raise InputError(f"{path} is over the limit of {MAX_FILE_BYTES >> 30} GiB; split it, or use JSON Lines")
    return block.join(blocks)


def decode_text(data: bytes, path: Path, encoding: str | None, newline: str | None = None) -> io.TextIOWrapper:
    """Returns a text stream without a byte-order mark. `data` is validated first, so later reads cannot fail."""
    encoding = encoding or _detect_encoding(data, path)
    text = io.TextIOWrapper(io.BytesIO(data), encoding, newline=newline)
    try:
        while text.read(_BLOCK_BYTES):
            pass
    except UnicodeError:
        raise InputError(f"{path}: {format_encoding_error(encoding)}") from None
    return rewind_text(text)


def _detect_encoding(data: bytes, path: Path) -> str:
    """Returns chardet's encoding, or raises with the two most likely decodings if the evidence is weak."""
    import chardet

    # Only non-ASCII bytes and their neighbours distinguish encodings, except in UTF-16 and UTF-32.
    lines = islice((line for line in io.BytesIO(data) if not line.isascii()), _SAMPLE_LINES)
    fragments = [fragment for line in lines for fragment in _NON_ASCII_CONTEXT.findall(line[:_BLOCK_BYTES])]
    sample = data[:_BLOCK_BYTES] if b"\0" in data[:100] else b" ".join(fragments)
    if fragments and b"\0" not in sample and not _NON_SYMBOL_BYTE.search(sample):
        return _DEFAULT_LEGACY_ENCODING
    best, *others = chardet.detect_all(
        sample, ignore_threshold=True, max_bytes=len(sample) or 1, prefer_superset=True, include_encodings=_ENCODINGS
    )
    encoding = best["encoding"] or "utf-8"
    if encoding.lower().startswith("utf") or not fragments:
        return encoding
    text = sample.decode(encoding, "replace")
    rivals = [other for other in others if sample.decode(other["encoding"] or encoding, "replace") != text]
    is_close = bool(rivals) and best["confidence"] < _MIN_CONFIDENCE_RATIO * rivals[0]["confidence"]
    is_default = text == sample.decode(_DEFAULT_LEGACY_ENCODING, "replace")
    is_plausible_default = is_default and _RARE_DEFAULT_LETTERS.isdisjoint(text)
    if is_close or not (is_plausible_default or best["confidence"] >= _MIN_ENCODING_CONFIDENCE):
        alternative = str(rivals[0]["encoding"]) if rivals and (is_default or is_close) else _DEFAULT_LEGACY_ENCODING
        raise _make_ambiguous_encoding_error(path, fragments, (encoding, alternative))
    logger.info("Reading %s as %s text; --encoding overrides that.", path, encoding)
    return encoding


def _make_ambiguous_encoding_error(path: Path, fragments: list[bytes], encodings: tuple[str, str]) -> InputError:
    decodings = ([fragment.strip().decode(name, "replace") for name in encodings] for fragment in fragments)
    examples = next((texts for texts in decodings if texts[0] != texts[1]), ["", ""])
    options = (
        f"--encoding {name} if it says {format_value(text)}" for name, text in zip(encodings, examples, strict=True)
    )
    return InputError(
        f"{path} is not UTF-8, and its encoding is unclear; save it as UTF-8, or give {', or '.join(options)}"
    )


def rewind_text(text: io.TextIOWrapper) -> io.TextIOWrapper:
    text.seek(0)
    if text.read(1) != "\ufeff":
        text.seek(0)
    return text


def open_text(path: Path, encoding: str | None, newline: str | None = None) -> io.TextIOWrapper:
    with open_bytes(path) as stream:
        return decode_text(read_all(stream, path), path, encoding, newline)
