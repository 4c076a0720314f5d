"""Reads CSV and TSV. The delimiter is inferred from the header."""

import csv
import logging
from collections.abc import Iterator
from io import TextIOWrapper
from itertools import islice
from pathlib import Path
from typing import Any

from ...remote_code.errors import InputError
from ..files import decode_text, read_all, rewind_text
from ..read_context import ReadContext, Record
from ..tables.cells import Row
from ..tables.header import HEADER_SEARCH_ROW_COUNT, count_known_columns
from ..tables.rows import read_table

logger = logging.getLogger(__name__)

# A single-column table has no delimiter, so its commas are text.
_NO_DELIMITER = "\x1f"
_DELIMITERS = (_NO_DELIMITER, ",", ";", "\t", "|")
_MAX_CELL_CHARACTERS = 1 << 26


def read(stream: Any, path: Path, context: ReadContext) -> Iterator[Record]:
    # No generator and no variable holds the text, so it is freed as soon as its rows are consumed.
    rows = _parse_rows(decode_text(read_all(stream, path), path, context.encoding, newline=""), path, context)
    return read_table(rows, str(path), context)


def _parse_rows(text: TextIOWrapper, path: Path, context: ReadContext) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), _MAX_CELL_CHARACTERS))
    dialect = _detect_dialect([line[:100_000] for line in islice(text, HEADER_SEARCH_ROW_COUNT)], context.columns)
    if dialect["delimiter"] in ("\t", _NO_DELIMITER) and not _is_quoted_properly(rewind_text(text), dialect):
        logger.info("%s does not quote cells as CSV does, so its quotation marks are read as text.", path)
        dialect["quoting"] = csv.QUOTE_NONE
    rows, number = csv.reader(rewind_text(text), strict=True, **dialect), 0
    try:
        for number, cells in enumerate(rows, 1):
            yield number, cells
    except csv.Error as error:
        raise InputError(
            f"{path}, row {number + 1}: a quotation mark is out of place or never closed ({error}); "
            'put the whole cell in quotes and double those inside it, as in "say ""hi"" twice"'
        ) from None


def _detect_dialect(lines: list[str], columns: dict[str, str]) -> dict[str, Any]:
    """Selects the delimiter that yields the most known column names. The earliest line wins a tie."""
    candidates = [
        (count_known_columns([cell.strip(' "') for cell in cells], columns), -number, len(cells), -rank, cells)
        for number, line in enumerate(lines)
        for rank, delimiter in enumerate(_DELIMITERS)
        for cells in csv.reader([line], delimiter=delimiter)
    ]
    known_count, _, _, rank, cells = max(candidates, default=(0, 0, 0, 0, []))
    if not known_count:
        return {"delimiter": max(_DELIMITERS[1:], key="".join(lines[:1]).count)}
    has_leading_spaces = len(cells) > 1 and all(cell.startswith(" ") for cell in cells[1:])
    return {"delimiter": _DELIMITERS[-rank], "skipinitialspace": has_leading_spaces}


def _is_quoted_properly(text: TextIOWrapper, dialect: dict[str, Any]) -> bool:
    try:
        for _ in csv.reader(text, strict=True, **dialect):
            pass
    except csv.Error:
        return False
    return True
