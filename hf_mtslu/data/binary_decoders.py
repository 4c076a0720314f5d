"""Decodes Parquet files and workbooks to rows of JSON values. The module also runs as a memory-limited subprocess.

A Parquet or XLS file of a few kilobytes can expand to gigabytes inside a native library, which then aborts the process
instead of raising. `readers.isolated_decoding` therefore runs these decoders in a child process.
"""

import io
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from uuid import UUID

import orjson

from ..remote_code.errors import InputError
from .arrow_values import check_sets_struct, decode_bytes
from .features import convert_arrow_value
from .tables.cells import format_cell

EXIT_INVALID_VALUE, EXIT_OVER_LIMIT = 3, 4
_PARQUET_BATCH_ROWS = 256
# The child's heap holds the interpreter, the file, and one batch as Arrow arrays, Python objects and JSON.
_BASE_MEMORY_BYTES, _MEMORY_PER_DECODED_BYTE = 256 << 20, 3
# What holding a row costs the parent, in addition to its text.
_ROW_OVERHEAD_BYTES = 128


def decode_parquet(data: bytes, encoding: str | None = None) -> Iterator[dict[str, Any]]:
    """Yields each row as a dict."""
    from arro3.io import read_parquet

    reader: Any = read_parquet(data, batch_size=_PARQUET_BATCH_ROWS)
    features = orjson.loads(reader.schema.metadata.get(b"huggingface", b"{}")).get("info", {}).get("features", {})
    fields = list(reader.schema)
    names = [field.name for field in fields]
    for batch in reader:
        columns = [
            _decode_column(batch.column(index).to_pylist(), field, features.get(field.name), encoding)
            for index, field in enumerate(fields)
        ]
        for cells in zip(*columns, strict=True):
            yield dict(zip(names, cells, strict=True))


def _decode_column(cells: list[Any], field: Any, feature: Any, encoding: str | None) -> list[Any]:
    name, type_description = field.name, str(field.type)
    if field.metadata.get(b"ARROW:extension:name") == b"arrow.uuid":
        return [cell and str(UUID(bytes=cell)) for cell in cells]
    if "Binary" in type_description:
        cells = decode_bytes(cells, name, encoding)
    if name == "sets" or "sets" in type_description:
        check_sets_struct(cells, name)
    return [convert_arrow_value(cell, feature, True, name) for cell in cells]


def decode_workbook(data: bytes, encoding: str | None = None) -> Iterator[tuple[str, bool, int, list[str]]]:
    """Yields the sheet's name, whether the sheet is visible, the row number and the cells of each non-empty row."""
    from python_calamine import CalamineWorkbook, CellError, SheetVisibleEnum

    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    for metadata in workbook.sheets_metadata:
        sheet: Any = workbook.get_sheet_by_name(metadata.name, load_merged_cells=False)
        is_visible = metadata.visible == SheetVisibleEnum.Visible
        for number, row in enumerate(sheet.iter_rows(preserve_errors=True) if sheet.end else (), 1):
            if row.count("") < len(row):
                cells = [cell.value if isinstance(cell, CellError) else format_cell(cell) for cell in row]
                yield metadata.name, is_visible, number, cells


def _limit_memory(max_bytes: int) -> None:
    # Windows has no `resource` module, and a lower hard limit may already be in force.
    with suppress(ImportError, ValueError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (max_bytes, max_bytes))


def _run_decoder(format_name: str, max_decoded_bytes: int, encoding: str) -> int:
    """Decodes standard input to JSON Lines on standard output, and returns the exit status."""
    _limit_memory(_BASE_MEMORY_BYTES + _MEMORY_PER_DECODED_BYTE * max_decoded_bytes)
    decode = decode_parquet if format_name == "Parquet" else decode_workbook
    decoded_bytes = 0
    try:
        for row in decode(sys.stdin.buffer.read(), encoding or None):
            line = orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE)
            decoded_bytes += len(line) + _ROW_OVERHEAD_BYTES
            if decoded_bytes > max_decoded_bytes:
                return EXIT_OVER_LIMIT
            sys.stdout.buffer.write(line)
    except InputError as error:
        sys.stderr.buffer.write(str(error).encode(errors="replace"))
        return EXIT_INVALID_VALUE
    return 0


if __name__ == "__main__":
    sys.exit(_run_decoder(sys.argv[1], int(sys.argv[2]), sys.argv[3]))
