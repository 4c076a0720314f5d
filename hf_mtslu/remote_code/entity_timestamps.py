"""Parses a message's timestamp, in the same way for training and for prediction."""

from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from importlib import import_module
from typing import Any, SupportsFloat
from zoneinfo import ZoneInfo

from .errors import InputError

# 1973 to 2128. Any other number is something else, such as seconds into a call or a spreadsheet's serial date.
_MIN_UNIX_TIME, _MAX_UNIX_TIME = 1e8, 5e9
_MIN_SUBSECOND_TIME = 1e11  # as seconds, this would be the year 5138
_MAX_TIMESTAMP_LENGTH = 100
_FORMAT_HINT = "write it as 2027-03-01T12:00:00"


def is_empty_timestamp(timestamp: Any) -> bool:
    """Whether `timestamp` is None, blank, NaN or NaT."""
    if isinstance(timestamp, str):
        return not timestamp.strip()
    return timestamp is None or (isinstance(timestamp, float | date) and timestamp != timestamp)


def parse_optional_timestamp(timestamp: Any) -> date | None:
    """Like `parse_required_timestamp`, but gives None for an empty timestamp, and a `date` if it has no time."""
    if is_empty_timestamp(timestamp):
        return None
    return _parse_cached(timestamp) if isinstance(timestamp, str) else parse_required_timestamp(timestamp)


def parse_required_timestamp(timestamp: object) -> date:
    """Parses a date, a datetime, Unix time or unambiguous text. The time zone is kept, and is UTC for Unix time."""
    if isinstance(timestamp, date):
        return timestamp
    try:
        if isinstance(timestamp, str):
            text = timestamp.strip()
            # Eight digits are a date such as 20270301.
            return _parse_unix_time(float(text)) if len(text) > 8 and _is_number(text) else _parse_text(text)
        if isinstance(timestamp, SupportsFloat):
            return _parse_unix_time(float(timestamp))
    except InputError:
        raise
    except (ValueError, TypeError, ArithmeticError, LookupError, OSError, ImportError):  # dateutil may be absent
        pass
    raise InputError(
        f'the "timestamp" {timestamp!r:.60} is no whole date or Unix time; '
        f"{_FORMAT_HINT}, or rename the key if it holds something else"
    )


def add_elapsed_time(start_time: datetime, elapsed: timedelta) -> datetime:
    """Adds `elapsed` in UTC, since `+` on an aware datetime ignores a change of daylight saving time."""
    if start_time.utcoffset() is None:
        return start_time + elapsed
    return (start_time.astimezone(UTC) + elapsed).astimezone(start_time.tzinfo)


@lru_cache(maxsize=256)
def _parse_cached(timestamp: str) -> date:
    parsed = parse_required_timestamp(timestamp)
    # "In an hour" must not count from midnight if the timestamp has no time.
    is_date_only = isinstance(parsed, datetime) and parsed.tzinfo is None and ":" not in timestamp and not parsed.hour
    return date(parsed.year, parsed.month, parsed.day) if is_date_only else parsed


def _is_number(text: str) -> bool:
    return text.replace(".", "", 1).isdigit()


def _parse_unix_time(number: float) -> datetime:
    """Accepts seconds, milliseconds, microseconds and nanoseconds."""
    for _ in range(3):
        number = number / 1000 if number >= _MIN_SUBSECOND_TIME else number
    if not _MIN_UNIX_TIME <= number <= _MAX_UNIX_TIME:
        raise ValueError(number)
    return datetime.fromtimestamp(number, UTC)


def _parse_text(text: str) -> datetime:
    if text.endswith("]") and len(text) <= _MAX_TIMESTAMP_LENGTH:
        iso_text, _, zone_name = text[:-1].partition("[")  # RFC 9557: 2027-03-14T01:30:00-05:00[America/New_York]
        parsed, zone = datetime.fromisoformat(iso_text), ZoneInfo(zone_name)
        return parsed.astimezone(zone) if parsed.tzinfo else parsed.replace(tzinfo=zone)
    try:
        return datetime.fromisoformat(text.upper().replace(" UTC", "Z"))
    except ValueError:
        if len(text) > _MAX_TIMESTAMP_LENGTH or _is_number(text):
            raise
    return _parse_with_dateutil(text)


def _parse_with_dateutil(text: str) -> datetime:
    """Rejects text that lacks part of the date, or whose date depends on the order of its fields."""
    # With an import statement, transformers would make dateutil a requirement of every checkpoint.
    parser = import_module("dateutil.parser")

    def parse_text(default: datetime, day_first: bool = False, year_first: bool = False) -> datetime:
        return parser.parse(text, default=default, dayfirst=day_first, yearfirst=year_first, tzinfos=_get_utc_offset)

    parsed = parse_text(datetime(2000, 1, 1))
    if parsed != parse_text(datetime(2004, 3, 3)):
        raise ValueError(text)
    if not text[:4].isdigit():  # a leading year is always followed by the month
        for other in (parse_text(parsed, day_first=True), parse_text(parsed, year_first=True)):
            if other != parsed:
                raise InputError(f'the "timestamp" {text!r} could be {parsed.date()} or {other.date()}; {_FORMAT_HINT}')
    return parsed


def _get_utc_offset(zone_name: str | None, offset: int | None) -> int | None:
    """Ignores an ambiguous abbreviation such as "IST", since the local date does not depend on it."""
    return offset
