"""Reads XLSX, XLS and ODS workbooks. Each visible sheet that has a text column is a table."""

import logging
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

from ...remote_code.errors import InputError
from ..binary_decoders import decode_workbook
from ..files import read_all
from ..read_context import SPLITS, ReadContext, Record, make_mixed_splits_error, normalize_split_name, wrap_parse_errors
from ..tables.layout import NoContentColumnError
from ..tables.rows import read_table
from .isolated_decoding import decode_in_subprocess
from .workbook_limits import check_workbook

logger = logging.getLogger(__name__)

# The sheet of drop-down items in the workbooks that `convert` and `label` write.
_CHOICES_SHEET = "choices"
_MAX_WORKBOOK_XML_BYTES = 1 << 22


def find_splits(path: Path) -> list[str]:
    """Returns the splits of an XLSX file whose sheets are named after at least two splits."""
    import zipfile
    from xml.etree import ElementTree

    try:
        with zipfile.ZipFile(path) as archive, archive.open("xl/workbook.xml") as file:
            root = ElementTree.fromstring(file.read(_MAX_WORKBOOK_XML_BYTES))
    except Exception:  # `read` reports what is wrong with the file
        return []
    names = {normalize_split_name(sheet.get("name", "")) for sheet in root.iterfind(".//{*}sheet")}
    splits = [split for split in SPLITS if split in names]
    return splits if len(splits) > 1 else []


def read(
    stream: Any, path: Path, context: ReadContext, split: str | None = None, default_split: str = "train"
) -> Iterator[Record]:
    """Reads all sheets, or those of `split`. Sheets that are not named after a split belong to `default_split`."""
    header_errors: dict[str, InputError] = {}
    seen_splits: set[str] = set()
    table_count = 0
    for (name, is_visible), rows in groupby(_decode_rows(stream, path), itemgetter(0, 1)):
        if split and (normalize_split_name(name) or default_split) != split:
            continue
        if not is_visible:
            if name != _CHOICES_SHEET:
                _report_skipped_sheet(path, name, "is hidden", context)
            continue
        seen_splits.update(filter(None, [normalize_split_name(name)]))
        if len(seen_splits) > 1:
            raise make_mixed_splits_error(path, seen_splits, "an XLSX file")
        location = f"{path}, sheet {name!r}" if table_count or header_errors else str(path)
        try:
            yield from read_table(map(itemgetter(2, 3), rows), location, context)
            table_count += 1
        except NoContentColumnError as error:
            header_errors[name] = error
    if not table_count:
        raise next(iter(header_errors.values()), InputError(f"{path} is empty"))
    for name in header_errors:
        _report_skipped_sheet(path, name, "has no header with a text column", context)


def _report_skipped_sheet(path: Path, name: str, reason: str, context: ReadContext) -> None:
    logger.warning("%s: the sheet %r %s, so it is not read.", path, name, reason)
    context.unused["sheets"] += 1


def _decode_rows(stream: Any, path: Path) -> Iterator[Any]:
    data = read_all(stream, path)
    if not data.startswith(b"PK"):
        yield from decode_in_subprocess(data, "XLS", path, None)
        return
    check_workbook(data, path)
    with wrap_parse_errors(path, "a spreadsheet"):
        yield from decode_workbook(data)
