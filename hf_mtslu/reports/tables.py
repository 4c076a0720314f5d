"""Tables of formatted numbers, for both the terminal and the HTML reports."""

import unicodedata
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple


class Figure(NamedTuple):
    text: str
    interval: str = ""
    # The filled fraction of the bar that an HTML report draws.
    fill: float | None = None


Rows = list[list[str | Figure]]


class Table(NamedTuple):
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str | Figure]]
    note: str = ""


SCORE_KEYS_BY_TITLE = {
    "Intent accuracy": ("intent", "accuracy"),
    "Intent macro F1": ("intent", "macro_f1"),
    "Topic accuracy": ("topic", "accuracy"),
    "Topic macro F1": ("topic", "macro_f1"),
    "Act accuracy": ("act", "accuracy"),
    "Act macro F1": ("act", "macro_f1"),
    "Slot F1": ("slots", "f1"),
    "Frame accuracy": ("frame", "accuracy"),
    "Semantic tag F1": ("semantic_tags", "f1"),
    "Value F1": ("values", "f1"),
    "Keyword F1": ("keywords", "f1"),
    "Joint goal accuracy": ("dialogue_state", "joint_goal_accuracy"),
    "State F1": ("dialogue_state", "f1"),
    "Request F1": ("requests", "f1"),
}
BLANK = Figure("-")


def truncate_text(text: object, length: int = 60) -> str:
    text = str(text)
    return text if len(text) <= length else text[: length - 1] + "…"


def format_count(number: int) -> Figure:
    return Figure(f"{number:,}")


def format_percent(share: float | None, interval: Sequence[float] = (), bar: bool = False) -> Figure:
    if share is None:
        return BLANK
    return Figure(f"{100 * share:.1f}%", "–".join(f"{100 * end:.1f}" for end in interval), share if bar else None)


def format_conversation_id(entry: dict[str, Any]) -> str:
    """Returns a conversation's id, or else its number in the data."""
    return f"no. {entry['number']}" if entry["id"] is None else truncate_text(entry["id"], 40)


def format_text_table(table: Table, escape: Callable[[str], str]) -> str:
    """Returns the table in aligned columns. `escape` makes users' text safe for a terminal."""
    if not table.rows:
        return f"{escape(table.title)}\n  {escape(table.note)}"
    lines = [[escape(_format_cell(cell)) for cell in row] for row in (table.header, *table.rows) if row]
    widths = [max(map(_measure_width, column)) for column in zip(*lines, strict=True)]
    right_aligned = [isinstance(cell, Figure) and bool(table.header) for cell in table.rows[0]]
    text = [escape(table.title)]
    for line in lines:
        gaps = [" " * (width - _measure_width(cell)) for cell, width in zip(line, widths, strict=True)]
        cells = [
            gap + cell if is_right_aligned else cell + gap
            for cell, gap, is_right_aligned in zip(line, gaps, right_aligned, strict=True)
        ]
        text.append(("  " + "  ".join(cells)).rstrip())
    return "\n".join([*text, f"  {escape(table.note)}"] if table.note else text)


def _format_cell(cell: str | Figure) -> str:
    return cell if isinstance(cell, str) else f"{cell.text} ({cell.interval})" if cell.interval else cell.text


def _measure_width(text: str) -> int:
    return sum(
        0 if unicodedata.combining(char) else 2 if unicodedata.east_asian_width(char) in "WF" else 1 for char in text
    )
