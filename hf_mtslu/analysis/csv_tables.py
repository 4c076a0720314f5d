"""Writes the tables of `mtslu analyze` as CSV files, with all rows and unformatted numbers."""

import csv
import logging
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from os import PathLike
from pathlib import Path
from typing import Any

from ..data.tables.cells import escape_formula
from ..remote_code.errors import InputError
from ..saving import replace_atomically
from .changes import FEATURE_KINDS, compute_share
from .failure_signals import CONVERSATION_SIGNALS, MESSAGE_SIGNALS, SIGNAL_WEIGHTS
from .metrics import METRICS
from .tables import Result, format_location, get_group_display_names, get_label_rows

logger = logging.getLogger(__name__)

type _Rows = Iterator[dict[str, Any]]

_SHARE_COLUMNS = ["conversations", "conversation_share", "low", "high"]
_LABEL_COLUMNS = [*_SHARE_COLUMNS, "messages", "share", "failing", *CONVERSATION_SIGNALS]
# Every file is always written, so that no table of an earlier run remains.
HEADERS = {
    "metrics.csv": ["group", "metric", "value", "low", "high"],
    "intents.csv": ["intent", *_LABEL_COLUMNS],
    "topics.csv": ["topic", *_LABEL_COLUMNS, "depth", *MESSAGE_SIGNALS, "keywords"],
    "timeline.csv": ["period", "kind", "name", *_SHARE_COLUMNS],
    "groups.csv": ["group", "kind", "name", *_SHARE_COLUMNS],
    "changes.csv": ["by", "kind", "name", "change", "first", "last", "other_share", "share", "p"],
    "examples.csv": ["kind", "name", "text", "count"],
    "worst.csv": ["conversation", "number", "trouble", "messages", *SIGNAL_WEIGHTS, "first"],
    "correlations.csv": ["level", "metric", "spearman", "low", "high", "pearson", "count"],
}


def check_csv_directory(directory: str | PathLike[str] | None) -> None:
    """Raises `InputError` if writing the tables to `directory` would replace a file that is not such a table."""
    if directory is None:
        return
    if Path(directory).suffix.lower() == ".csv" or Path(directory).is_file():
        raise InputError(f"each table is written to its own file; name a directory, not {str(directory)!r}")
    for name, header in HEADERS.items():
        if (path := Path(directory, name)).exists():
            with path.open(encoding="utf-8-sig", errors="replace") as file:
                if file.readline(1000).strip() != ",".join(header):
                    raise InputError(f"{path} is not a table of an earlier analysis; name another directory")


def write_tables(directory: str | PathLike[str], result: Result) -> None:
    """The files in `directory` are replaced only after all are written."""
    Path(directory).mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        for name, rows in _build_tables(result).items():
            temporary_path, header = stack.enter_context(replace_atomically(Path(directory, name))), HEADERS[name]
            # Excel reads UTF-8 only after a byte order mark.
            with temporary_path.open("w", encoding="utf-8-sig", newline="") as file:
                csv.writer(file).writerows([header, *([_format_cell(row.get(key)) for key in header] for row in rows)])
    logger.info("Wrote %s tables to %s.", len(HEADERS), directory)


def _format_cell(value: object) -> object:
    if isinstance(value, str):
        return escape_formula(value.encode(errors="replace").decode())
    return f"{value:.6g}" if isinstance(value, float) else value


def _split_interval(interval: list[float] | None) -> dict[str, float]:
    return dict(zip(("low", "high"), interval or (), strict=False))


def _build_tables(result: Result) -> dict[str, _Rows]:
    names = get_group_display_names(result)
    groups = {names[name]: group for name, group in result.get("groups", {}).items()}
    return {
        "metrics.csv": _build_metric_rows([("(all)", result), *groups.items()]),
        "intents.csv": _build_label_rows(result, "intents"),
        "topics.csv": _build_label_rows(result, "topics"),
        "timeline.csv": _build_share_rows("period", result.get("timeline", {}).get("periods", {})),
        "groups.csv": _build_share_rows("group", groups),
        "changes.csv": _build_change_rows(result, names),
        "examples.csv": _build_example_rows(result),
        "worst.csv": (
            entry | {"conversation": format_location(entry, result), "first": entry["first"]["text"]}
            for entry in result["worst"]
        ),
        "correlations.csv": _build_correlation_rows(result.get("rating", {})),
    }


def _build_metric_rows(groups: list[tuple[str, Result]]) -> _Rows:
    for group, metrics in groups:
        for name in ("conversations", "messages", *METRICS, "breadth", "keyword_coverage"):
            interval = _split_interval(metrics["intervals"].get(name))
            yield {"group": group, "metric": name, "value": metrics[name], **interval}


def _build_label_rows(result: Result, kind: str) -> _Rows:
    for name, row in (result[kind] | dict(get_label_rows(result, kind))).items():
        keywords = ", ".join(entry["keyword"] for entry in row.get("keywords", ()))
        yield row | {kind[:-1]: name, "keywords": keywords, **_split_interval(row["interval"])}


def _build_share_rows(group_column: str, groups: Mapping[str, Result]) -> _Rows:
    """A share of zero has a row too, which a chart of the table needs."""
    features = dict.fromkeys(
        (kind, name) for kind in FEATURE_KINDS for group in groups.values() for name in group[kind]
    )
    for group, shares in groups.items():
        zero_share = compute_share(0, shares["conversations"])
        for kind, name in features:
            row = shares[kind].get(name, zero_share)
            yield {group_column: group, "kind": kind, "name": name, **row, **_split_interval(row["interval"])}


def _build_change_rows(result: Result, group_names: dict[str, str]) -> _Rows:
    timeline = result.get("timeline", {})
    yield from (change | {"by": timeline["period"]} for change in timeline.get("changes", ()))
    if list(group_names) != list(timeline.get("periods", ())):
        for change in result.get("changes", ()):
            yield change | {"by": result["by"]} | {key: group_names[change[key]] for key in ("first", "last")}


def _build_example_rows(result: Result) -> _Rows:
    for kind in ("intents", "topics"):
        for name, row in get_label_rows(result, kind):
            yield from ({"kind": kind, "name": name, **example} for example in row["examples"])
    for name, examples in result["examples"].items():
        yield from ({"kind": "signs", "name": name, **example} for example in examples)


def _build_correlation_rows(rating: Result) -> _Rows:
    for level in ("conversation", "group"):
        for name, correlation in rating.get(f"by_{level}", {}).items():
            if correlation:
                yield {"level": level, "metric": name, **correlation, **_split_interval(correlation["interval"])}
