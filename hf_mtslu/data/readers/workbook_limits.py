"""Checks a workbook's size before it is loaded.

calamine allocates each sheet as a dense grid and copies a shared string into every cell that refers to it, so a file of
a few kilobytes with one distant cell would need gigabytes.
"""

import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO
from xml.parsers import expat

from ...remote_code.errors import InputError
from ..read_context import wrap_parse_errors

MAX_CELLS = 30_000_000
MAX_UNPACKED_BYTES = 1 << 30
# A grid over MAX_SPARSE_CELLS must have one filled cell per MAX_CELLS_PER_FILLED_CELL.
MAX_SPARSE_CELLS, MAX_CELLS_PER_FILLED_CELL = 1_000_000, 50

_BLOCK_BYTES = 1 << 22
_ROW = re.compile(rb"<(?:\w+:)?row\b([^<>]*)>")
_FILLED_CELL = re.compile(rb"<(?:\w+:)?c(?:\s([^<>]*[^<>/]))?>")
_ROW_NUMBER = re.compile(rb"""\br\s*=\s*["'](\d{1,10})""")
_CELL_REFERENCE = re.compile(rb"""r\s*=\s*["']\$?([A-Za-z]{1,7})\$?(\d{1,10})""")
_SHARED_STRING_INDEX = re.compile(rb"""<(?=[^<>]*?t\s*=\s*["']s["'])[^<>]*+>\s*<(?:\w+:)?v>\s*(\d{1,10})""")
_SHARED_STRING_TAG = re.compile(rb"<(?:\w+:)?si\b")


def check_workbook(data: bytes, path: Path) -> None:
    import zipfile

    with wrap_parse_errors(path, "a spreadsheet"), zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = [part for part in archive.infolist() if part.filename.lower().endswith(".xml")]
        _check_size(sum(part.file_size for part in parts), path)
        shared = b"".join(archive.read(part) for part in parts if "sharedstrings" in part.filename.lower())
        string_lengths = [len(item) for item in _SHARED_STRING_TAG.split(shared)[1:]]
        copied_bytes = 0
        for part in parts:
            with archive.open(part) as file:
                if part.filename == "content.xml":
                    _OdsSizeChecker(path).check(file)
                elif "sharedstrings" not in part.filename.lower():
                    copied_bytes += _check_sheet(file, string_lengths, path)
                    _check_size(copied_bytes, path)


def _check_extent(row_count: int, column_count: int, filled_count: int, path: Path) -> None:
    cells = row_count * column_count
    if cells > max(MAX_SPARSE_CELLS, MAX_CELLS_PER_FILLED_CELL * filled_count):
        raise InputError(
            f"{path}: a sheet reaches row {row_count:,} and column {_format_column_letters(column_count)}, but only "
            f"{filled_count:,} of its cells are filled; delete the stray cell (Ctrl+End finds it), or save it as CSV"
        )
    if cells > MAX_CELLS:
        raise InputError(f"{path}: a sheet has {cells:,} cells, and the limit is {MAX_CELLS:,}; save it as CSV")


def _check_size(size: int, path: Path) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise InputError(f"{path} unpacks to more than the limit of {MAX_UNPACKED_BYTES >> 30} GiB; save it as CSV")


def _format_column_letters(column: int) -> str:
    return _format_column_letters((column - 1) // 26) + chr(ord("A") + (column - 1) % 26) if column else ""


def _parse_column_letters(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(letters.upper())))


def _read_row_blocks(file: IO[bytes]) -> Iterator[bytes]:
    """Yields blocks of XML that end at row boundaries."""
    remainder = b""
    while block := file.read(max(_BLOCK_BYTES, len(remainder))):
        block = remainder + block
        end = max((row.start() for row in _ROW.finditer(block, len(block) // 2)), default=0)
        yield block[:end]
        remainder = block[end:]
    yield remainder


def _check_sheet(file: IO[bytes], string_lengths: list[int], path: Path) -> int:
    """Checks the sheet's extent and returns the size of the shared strings that it copies. Empty cells are ignored."""
    row_count = column_count = filled_count = copied_bytes = row_number = implicit_column_count = 0
    for block in _read_row_blocks(file):
        cells = _FILLED_CELL.findall(block)
        references = _CELL_REFERENCE.findall(b" ".join(cells))
        filled_count += len(cells)
        row_count = max([row_count, *map(int, {digits for _, digits in references})])
        column_count = max([column_count, *map(_parse_column_letters, {letters for letters, _ in references})])
        if len(references) < len(cells):
            # A row or cell without a reference follows the previous one.
            pieces = _ROW.split(block)
            for attributes in pieces[1::2]:
                row_number = int(number[1]) if (number := _ROW_NUMBER.search(attributes)) else row_number + 1
                row_count = max(row_count, row_number)
            implicit_column_count = max([implicit_column_count, *(row.count(b"<") for row in pieces[::2])])
        copied_bytes += sum(
            string_lengths[index]
            for index in map(int, _SHARED_STRING_INDEX.findall(block))
            if index < len(string_lengths)
        )
    _check_extent(row_count, column_count + implicit_column_count, filled_count, path)
    return copied_bytes


class _OdsSizeChecker:
    """Computes the extent of ODS sheets from the repeat counts of their rows and cells."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.row = self.column = self.row_count = self.column_count = self.filled_count = self.size = 0
        self.row_repeats = self.cell_repeats = 1

    def check(self, file: IO[bytes]) -> None:
        parser = expat.ParserCreate()
        parser.StartElementHandler, parser.EndElementHandler = self._start_element, self._end_element
        parser.CharacterDataHandler = lambda text: self._add_characters(len(text))
        parser.ParseFile(file)

    def _start_element(self, name: str, attributes: dict[str, str]) -> None:
        if name == "table:table-row":
            self.row_repeats = int(attributes.get("table:number-rows-repeated", 1))
            self.row, self.column = self.row + self.row_repeats, 0
        elif name.endswith("table-cell"):
            self.cell_repeats = int(attributes.get("table:number-columns-repeated", 1))
            self.column += self.cell_repeats
            if any(key.startswith("office:") for key in attributes):
                # A repeated cell counts once, so that a small file cannot pass as dense.
                self.row_count, self.column_count, self.filled_count = (
                    self.row,
                    max(self.column_count, self.column),
                    self.filled_count + 1,
                )
        elif name == "text:s":
            self._add_characters(int(attributes.get("text:c", 1)))

    def _add_characters(self, characters: int) -> None:
        self.size += characters * self.cell_repeats * self.row_repeats
        _check_size(self.size, self.path)

    def _end_element(self, name: str) -> None:
        if name.endswith("table-cell"):
            self.cell_repeats = 0
        elif name == "table:table":
            _check_extent(self.row_count, self.column_count, self.filled_count, self.path)
            self.row = self.row_count = self.column_count = self.filled_count = 0
