"""Converts between the strings of a dialogue state and the JSON values of a tool call."""

import json
import re
from datetime import UTC, datetime, tzinfo
from decimal import Decimal
from typing import Any

from .tool_schema import JsonSchema

# The slot type for each value of the keyword `format`.
FORMAT_TYPES = {
    **{"date": "date", "time": "time", "date-time": "datetime", "duration": "duration"},
    **{"email": "email", "uri": "url", "url": "url", "phone": "phone"},
}
_NUMBER = re.compile(r"[-+]?[0-9]{1,30}(?:\.[0-9]{1,30})?")
_DATE_TEMPLATE = r"YYYY[-/.]MM[-/.]DD|(?:MM[-/.]DD|DD[-/.]MM)[-/.]YYYY"
_TIME_TEMPLATE = r"HH:MM(?::SS)?"
_TEMPLATE = re.compile(
    rf"(?<![\w:/.-])(?:(?:{_DATE_TEMPLATE})(?:[T ]{_TIME_TEMPLATE}Z?)?|{_TIME_TEMPLATE})(?![\w:/+±-]|\.\w| HH)", re.I
)
_TWELVE_HOUR_CLOCK = re.compile(r"\b(?:AM/PM|12[- ]hour)|:(?:MM|SS|\d\d) ?[AP]M\b", re.I)
# A description with one of these words gives the format of a part of the value, or of a duration.
_COMPOSITE_VALUE = re.compile(r"\b(?:duration|length|elapsed|separated|list of|formats? (?:string|in which))\b", re.I)
_ISO_FORMAT = re.compile(r"\bISO[- ]?(?:8601|dates?\b|format)|\bRFC[- ]?3339", re.I)
_STRFTIME_CODES = {"HH:MM": "%H:%M", "SS": "%S", "YYYY": "%Y", "MM": "%m", "DD": "%d"}
_DATETIME_FORMAT = "%Y-%m-%dT%H:%M:%S%:z"
_STATE_FORMATS = {"date": "%Y-%m-%d", "time": "%H:%M", "datetime": "%Y-%m-%dT%H:%M"}


def parse_number(text: str) -> int | float | None:
    """Returns the decimal number in `text`, as an `int` if it is whole, or None if `text` is not a number."""
    if not _NUMBER.fullmatch(text):
        return None
    number = Decimal(text)
    return int(number) if number == int(number) else float(number)


def format_state_value(value: str | float | bool) -> str:
    """Returns a JSON scalar as the string that a dialogue state holds."""
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else format(Decimal(str(value)), "f")
    return value if isinstance(value, str) else json.dumps(value)


def find_time_format(name: str, schema: JsonSchema) -> tuple[str, str] | None:
    """Returns the slot type and `strftime` format that a string parameter's name or description states, if any."""
    if schema.get("format") == "date-time":
        return "datetime", _DATETIME_FORMAT
    description = str(schema.get("description", ""))
    if "format" in schema or _COMPOSITE_VALUE.search(description):
        return None
    templates = _TEMPLATE.findall(description)
    if len(templates) == 1:
        time_format = re.sub("|".join(_STRFTIME_CODES), lambda code: _STRFTIME_CODES[code[0]], templates[0].upper())
        if "%H" not in time_format:
            return "date", time_format
        if _TWELVE_HOUR_CLOCK.search(description):
            return None
        return "datetime" if "%Y" in time_format else "time", time_format
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[_.-]", " ", name).lower()
    if templates or not _ISO_FORMAT.search(f"{words} {description}"):
        return None
    if re.search(r"timestamp|date(?: and |[- ])?time|\dT\d", f"{words} {description}", re.I):
        return "datetime", _DATETIME_FORMAT
    return ("date", _STATE_FORMATS["date"]) if re.search(r"\bdate\b", f"{words} {description}", re.I) else None


def _format_time(text: str, slot_type: str, time_format: str, timezone: tzinfo | None) -> str | None:
    state_format = _STATE_FORMATS[slot_type] + ":%S" * (text.count(":") == 2)
    try:
        moment = datetime.strptime(text, state_format).replace(tzinfo=timezone)
        if time_format == _DATETIME_FORMAT:
            return moment.isoformat()
        if time_format.endswith("Z"):
            return moment.astimezone(UTC).strftime(time_format) if timezone else None
        return moment.strftime(time_format)
    except (ValueError, OverflowError):
        return None


def convert_scalar(text: Any, name: str, schema: JsonSchema, timezone: tzinfo | None = None) -> Any:
    """Returns the JSON value that the state value `text` has under the simplified `schema`, or None if it has none."""
    if not isinstance(text, str):
        return None
    if "enum" in schema:
        members = {format_state_value(member): member for member in schema["enum"] if member is not None}
        number = parse_number(text)
        return members.get(text, None if number is None else members.get(format_state_value(number)))
    if schema.get("type") in ("integer", "number"):
        return parse_number(text)
    if schema.get("type") == "boolean":
        return {"true": True, "false": False}.get(text)
    if time_format := find_time_format(name, schema):
        return _format_time(text, *time_format, timezone)
    if schema.get("format") == "uri" and not re.match(r"[A-Za-z][A-Za-z0-9+-]*:(?![0-9])", text):
        return f"https://{text}"
    return text
