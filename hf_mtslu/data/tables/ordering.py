"""Parses row timestamps and sorts the rows of a conversation."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from itertools import pairwise, repeat
from typing import Any

from ...remote_code.entity_timestamps import parse_required_timestamp
from ...remote_code.errors import InputError
from .cells import Row, format_cell
from .header import normalize_name

# Aliases of the timestamp column, best first. Such a column is used only if its cells parse as timestamps.
_TIMESTAMP_ALIASES = (
    *("sentat", "createdat", "createtime", "createdtime", "creationtime", "created", "createdon", "createdutc"),
    *("createddate", "datecreated", "datesent", "sent", "messagetime", "eventtime", "starttime", "datetime", "ts"),
)
_START_TIMESTAMP = re.compile(
    r"(start|message|event|created|sent|unix)?(timestamp|time(?=.))(ms|millis|utc|unix|epoch)?"
)
_NUMERIC_DATE = re.compile(r"(\d\d?)([./-])(\d\d?)\2(?:(\d{4}|\d\d)\b,?(.*))?", re.DOTALL)
_TIME_OF_DAY = re.compile(r"\d\d?:\d\d.{0,20}")
_TWITTER_TIMESTAMP = re.compile(r"\w{3} \w{3} \d\d [\d:]{8} [-+]\d{4} \d{4}")
_SAMPLE_ROW_COUNT = 20


def normalize_id(cell: object) -> str:
    """Returns an id as text. pandas writes 7 as 7.0 in a column that has empty cells."""
    return format_cell(cell).strip().removesuffix(".0").removesuffix(",0")


def find_thread_roots(parent_ids: dict[str, str]) -> dict[str, str]:
    """Returns the id of each message's thread root, which may be absent from the file."""
    root_ids: dict[str, str] = {}
    for message_id in parent_ids:
        path: dict[str, None] = {}
        while (
            message_id not in root_ids
            and message_id not in path
            and parent_ids.get(message_id) not in (None, "", "0", "-1")
        ):
            path[message_id] = None
            message_id = parent_ids[message_id]
        root_ids |= dict.fromkeys([*path, message_id], root_ids.get(message_id, message_id))
    return root_ids


class RowSorter:
    def __init__(
        self,
        names: list[str],
        extra_columns: dict[int, str],
        matches: dict[str, list[tuple[int, int]]],
        *,
        reorder: bool,
    ) -> None:
        indices = {normalize_name(name): index for index, name in extra_columns.items()}
        self._is_explicit = "timestamp" in names
        # Each candidate is one column, or a date column and a time column.
        self._candidate_sources: list[tuple[int, ...]]
        self._candidate_sources = (
            [(names.index("timestamp"),)]
            if self._is_explicit
            else [(indices[alias],) for alias in _TIMESTAMP_ALIASES if alias in indices]
        )
        if not self._is_explicit:
            self._candidate_sources += [(index,) for name, index in indices.items() if _START_TIMESTAMP.fullmatch(name)]
        # In a table with slots, a bare `date` column may be a slot.
        if not (self._is_explicit or "slots" in names or "values" in names):
            date_time_indices = [indices[name] for name in ("date", "time") if name in indices]
            self._candidate_sources += [tuple(date_time_indices)] * (len(date_time_indices) == 2) + [
                (index,) for index in reversed(date_time_indices)
            ]
        self._cell_prefixes: dict[int, set[str]] = {source[0]: set() for source in self._candidate_sources}
        self._source: tuple[int, ...] = ()
        self._day_first: bool | None = None
        self._reorder, self._newest_first = reorder, False
        has_links = "parent" in matches and "message_id" in matches
        self.link_indices = (matches["message_id"][0][1], matches["parent"][0][1]) if has_links else None

    def observe_row(self, cells: Sequence[Any]) -> None:
        for index, prefixes in self._cell_prefixes.items():
            prefixes.add(format_cell(cells[index]).lstrip()[:6])

    def fit(self, sample: list[list[Row]]) -> None:
        """Selects the timestamp columns, their day and month order, and whether the file is sorted newest first."""
        rows = [cells for conversation in sample for _, cells in conversation]
        for cells in rows:
            self.observe_row(cells)
        for source in self._candidate_sources:
            self._source = source
            dates = list(filter(None, map(_NUMERIC_DATE.match, self._cell_prefixes[source[0]])))
            has_day_first, has_month_first = (any(int(date[part]) > 12 for date in dates) for part in (1, 3))
            self._day_first = has_day_first if has_day_first != has_month_first else None
            texts = [self._get_timestamp_text(cells) for cells in rows[:_SAMPLE_ROW_COUNT]]
            if self._is_explicit or 2 * sum(
                bool(_parse_timestamp(text, has_day_first or not has_month_first)) for text in texts
            ) > len(texts):
                break
        else:
            self._source = ()
            return
        if self._reorder:
            times = (
                self._parse_times([self._get_timestamp_text(cells) for _, cells in rows], self._day_first)
                for rows in sample
            )
            self._newest_first = sum(map(_get_sort_direction, times)) < 0

    def sort_rows(self, rows: list[Row]) -> Iterable[tuple[Row, str | None]]:
        """Returns `rows` in chronological order, each with its ISO timestamp if the cell needed conversion."""
        if self.link_indices and self._reorder:
            rows = self._sort_parents_first(rows, *self.link_indices)
        if not self._source:
            return zip(rows, repeat(None))
        texts = [self._get_timestamp_text(cells) for _, cells in rows]
        if self._is_explicit and all(text[:4].isdigit() for text in texts) and not (self._reorder and rows[1:]):
            return zip(rows, repeat(None))
        timestamps = [_parse_timestamp(text, self._day_first) for text in texts]
        iso_timestamps = [
            timestamp.isoformat() if timestamp and not (self._is_explicit and text[:4].isdigit()) else None
            for timestamp, text in zip(timestamps, texts, strict=True)
        ]
        if not self._reorder or len(rows) == 1:
            return zip(rows, iso_timestamps, strict=True)
        order = self._argsort(_to_epoch_seconds(timestamps))
        if not any(timestamps):
            # An ambiguous date such as 04.03.2027 can still be sorted if both interpretations give the same order.
            day_first_order, month_first_order = (
                self._argsort(self._parse_times(texts, day_first)) for day_first in (True, False)
            )
            order = day_first_order if day_first_order == month_first_order else order
        return [(rows[index], iso_timestamps[index]) for index in order]

    def _get_timestamp_text(self, cells: Sequence[Any]) -> str:
        text = format_cell(cells[self._source[0]]).strip()
        return f"{text} {format_cell(cells[self._source[1]])}".strip() if self._source[1:] else text

    def _parse_times(self, texts: list[str], day_first: bool | None) -> list[float | None]:
        return _to_epoch_seconds([_parse_timestamp(text, day_first) for text in texts])

    def _argsort(self, times: list[float | None]) -> list[int]:
        """Sorts indices by time. Ties keep the file's direction, and a row without a time follows its predecessor."""
        is_reversed = (_get_sort_direction(times) or -self._newest_first) < 0 and not self.link_indices
        indices = range(len(times))[:: -1 if is_reversed else 1]
        latest, keys = float("-inf"), {}
        for index in indices:
            keys[index] = latest = times[index] or latest
        return sorted(indices, key=keys.__getitem__)

    def _sort_parents_first(self, rows: list[Row], id_index: int, parent_index: int) -> list[Row]:
        rows_by_id = {normalize_id(row[1][id_index]): row for row in rows}
        sorted_rows: dict[int, Row] = {}
        for row in rows:
            ancestors: dict[int, Row] = {}
            while row[0] not in sorted_rows and row[0] not in ancestors:
                ancestors[row[0]] = row
                row = rows_by_id.get(normalize_id(row[1][parent_index]) or "\0", row)
            sorted_rows |= reversed(ancestors.items())
        return list(sorted_rows.values())


def _parse_timestamp(text: str, day_first: bool | None) -> datetime | None:
    if text[4:5] == "-":
        try:
            return datetime.fromisoformat(text)
        except ValueError:
            pass
    if not text or _TIME_OF_DAY.fullmatch(text):
        return None
    with suppress(InputError, ValueError):
        if day_first is not None and (date := _NUMERIC_DATE.match(text)) and date[4]:
            day, month = (date[1], date[3]) if day_first else (date[3], date[1])
            year = date[4] if len(date[4]) == 4 else f"20{date[4]}"
            text = f"{year}-{month:0>2}-{day:0>2}{date[5]}"
        # The general parser is much slower, and these logs have millions of rows.
        timestamp = (
            datetime.strptime(text, "%a %b %d %H:%M:%S %z %Y")
            if _TWITTER_TIMESTAMP.fullmatch(text)
            else parse_required_timestamp(text)
        )
        return (
            timestamp if isinstance(timestamp, datetime) else datetime(timestamp.year, timestamp.month, timestamp.day)
        )
    return None


def _to_epoch_seconds(timestamps: list[datetime | None]) -> list[float | None]:
    return [
        (timestamp if timestamp.tzinfo else timestamp.replace(tzinfo=UTC)).timestamp() if timestamp else None
        for timestamp in timestamps
    ]


def _get_sort_direction(times: list[float | None]) -> int:
    """Returns -1 if `times` only decrease, 0 if they are all equal, and otherwise 1."""
    steps = {later > earlier for earlier, later in pairwise(filter(None, times)) if later != earlier}
    return 0 if not steps else -1 if steps == {False} else 1
