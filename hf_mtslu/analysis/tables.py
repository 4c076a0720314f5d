"""The tables of `mtslu analyze`, for both the terminal and the HTML report."""

from collections.abc import Iterator, Sequence
from typing import Any

from ..reports.masking import Masker
from ..reports.tables import (
    BLANK,
    Figure,
    Rows,
    Table,
    format_conversation_id,
    format_count,
    format_percent,
    truncate_text,
)
from .failure_signals import HEADLINE_SIGNALS, MESSAGE_SIGNALS, SIGNAL_WEIGHTS
from .metrics import METRICS, RATE_METRICS

type Result = dict[str, Any]

METRIC_TITLES = {
    "trouble": "Trouble",
    "failing": "Failing",
    "not_understood": "Not understood",
    "asked_for_person": "Asked for a person",
    "frustrated": "Frustrated",
    "abandoned": "Left midway",
    "off_topic": "Bot off topic",
    "bot_repeats": "Bot repeats",
    "user_repeats": "User repeats",
    "depth": "Depth",
    "mean_breadth": "Topics a conversation",
    "mean_keywords": "Keywords a conversation",
    "length": "Length",
}
MAX_LABEL_LENGTH = 40
_MAX_HEADER_LENGTH = 24
_UNLABELLED_KEYS = {"intents": "no_intent", "topics": "unknown"}


def format_metric(metrics: Result, name: str) -> Figure:
    value, interval = metrics[name], metrics.get("intervals", {}).get(name, ())
    if name in RATE_METRICS or value is None:
        return format_percent(value, interval)
    return Figure(f"{value:.2f}", "–".join(f"{bound:.2f}" for bound in interval))


def format_share(row: Result) -> Figure:
    return format_percent(row["conversation_share"], row["interval"], bar=True)


def pluralize_count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def format_label(name: str) -> str:
    return truncate_text(name, MAX_LABEL_LENGTH)


def format_feature(kind: str, name: str) -> str:
    return METRIC_TITLES[name] if kind == "signs" else format_label(name)


def format_headline(result: Result) -> str:
    parts = [pluralize_count(result["conversations"], "conversation"), pluralize_count(result["messages"], "message")]
    if "timeline" in result:
        parts.append(" to ".join(dict.fromkeys([result["timeline"]["first_day"], result["timeline"]["last_day"]])))
    if result["where"]:
        parts.append("where " + " and ".join(result["where"]))
    skipped = f"; {pluralize_count(result['skipped'], 'invalid record')} skipped" if result["skipped"] else ""
    return ", ".join(parts) + skipped


def format_location(entry: Result, result: Result) -> str:
    """Returns a conversation's id, or its number if the id is private, such as a messenger user's phone number."""
    is_private = Masker(result["masked"]).is_private_id(entry["id"])
    name = format_conversation_id(entry | {"id": None} if is_private else entry)
    return f"{format_label(entry['file'])}: {name}" if result["inputs"] > 1 else name


def format_signals(entry: Result) -> list[str]:
    return [
        METRIC_TITLES[name].lower() + f" × {entry[name]}" * (entry[name] > 1) for name in SIGNAL_WEIGHTS if entry[name]
    ]


def get_label_kinds(result: Result) -> list[str]:
    """Returns those of `intents` and `topics` that the users' messages have."""
    return [kind for kind in _UNLABELLED_KEYS if any(row["conversations"] for row in result[kind].values())]


def get_label_rows(result: Result, kind: str, limit: int | None = None) -> list[tuple[str, Result]]:
    """Returns the `limit` most frequent intents or topics, then the row of the conversations that have none."""
    rows = [*list(result[kind].items())[:limit], ("(unknown)", result[_UNLABELLED_KEYS[kind]])]
    return [(name, row) for name, row in rows if row["conversations"]]


def get_group_display_names(result: Result) -> dict[str, str]:
    """A private name is replaced with a number, since masked names would not be distinct."""
    masker = Masker(result["masked"])
    return {
        name: f"[group {number}]" if masker.is_private_id(name, group["conversations"]) else name
        for number, (name, group) in enumerate(result.get("groups", {}).items(), 1)
    }


def build_label_table(result: Result, kind: str, limit: int) -> Table:
    rows: Rows = [
        [format_label(name), format_count(row["conversations"]), format_share(row), format_percent(row["failing"])]
        for name, row in get_label_rows(result, kind, limit)
    ]
    footnote = f"With 95% intervals. A conversation may have several {kind}."
    if (omitted_count := len(result[kind]) - limit) > 0:
        footnote += f" --json and --csv have {omitted_count:,} more."
    header = [kind[:-1].title(), "Conversations", "Share", METRIC_TITLES["failing"]]
    return Table(f"What people want: {kind}", header, rows, footnote)


def build_change_tables(result: Result, limit: int) -> Iterator[Table]:
    """Yields the changes over time, then the differences among groups. A table has no rows if nothing differs."""
    timeline = result.get("timeline", {})
    if len(timeline.get("periods", ())) > 1:
        names = {name: name for name in timeline["periods"]}
        yield _build_change_table(f"What changed, by {timeline['period']}", timeline["changes"], names, limit)
    if len(result.get("groups", ())) > 1 and list(result["groups"]) != list(timeline.get("periods", ())):
        names = get_group_display_names(result)
        yield _build_change_table(f"What differs, by {truncate_text(result['by'])}", result["changes"], names, limit)


def _build_change_table(title: str, changes: Sequence[Result], names: dict[str, str], limit: int) -> Table:
    rows: Rows = [
        [
            f"{format_feature(change['kind'], change['name'])} ({change['kind'][:-1]})",
            change["change"],
            " to ".join(dict.fromkeys(format_label(names[change[key]]) for key in ("first", "last"))),
            format_percent(change["other_share"]),
            format_percent(change["share"]),
        ]
        for change in changes[:limit]
    ]
    footnote = "Only significant differences are listed." if rows else "No share differs significantly."
    footnote += f" {len(changes) - limit:,} smaller ones are left out." if len(changes) > limit else ""
    share_titles = ["Elsewhere", "There"] if rows and rows[0][1] in ("higher", "lower") else ["Before", "Then"]
    return Table(title, ["", "Change", "In", *share_titles], rows, footnote)


def build_signal_table(result: Result) -> Table:
    rows: Rows = [
        [METRIC_TITLES[name], format_metric(result, name), "of conversations"]
        for name in ("failing", *HEADLINE_SIGNALS)
    ]
    footnote = (
        "A failing conversation has one of these signals or a repeated exchange. One request to repeat is allowed."
    )
    return Table("Where it fails", ["Signal", "Rate", ""], rows, footnote)


def build_failure_table(result: Result, kind: str, limit: int) -> Table:
    entries = [(round(row["failing"] * row["conversations"]), name, row) for name, row in get_label_rows(result, kind)]
    rows: Rows = [
        [format_label(name), format_count(failing_count), *(format_percent(row[signal]) for signal in HEADLINE_SIGNALS)]
        for failing_count, name, row in sorted(entries, key=lambda entry: -entry[0])[:limit]
        if failing_count
    ]
    header = [kind[:-1].title(), "Failing conversations", *(METRIC_TITLES[name] for name in HEADLINE_SIGNALS)]
    return Table(f"The {kind} that fail most", header, rows, f"Rates are of the {kind[:-1]}'s conversations.")


def build_group_tables(result: Result, group_limit: int, label_limit: int) -> Iterator[Table]:
    """Yields the metrics of the largest groups, then their shares of intents and of topics."""
    if "groups" not in result:
        return
    names = get_group_display_names(result)
    largest = set(sorted(names, key=lambda name: -result["groups"][name]["conversations"])[:group_limit])
    groups = [(name, format_label(names[name]), group) for name, group in result["groups"].items() if name in largest]
    mean_ratings = result.get("rating", {}).get("group_means")
    columns = ["failing", *HEADLINE_SIGNALS, *["depth"] * bool(result["depth"])]
    rows: Rows = [
        [
            title,
            format_count(group["conversations"]),
            *(format_metric(group, column) for column in columns),
            *([format_metric({"rating": mean_ratings.get(name)}, "rating")] if mean_ratings else []),
        ]
        for name, title, group in groups
    ]
    header = ["", "Conversations", *(METRIC_TITLES[column] for column in columns), *["Rating"] * bool(mean_ratings)]
    omitted_count = len(names) - len(groups)
    footnote = f"The {omitted_count:,} smallest are left out; --json and --csv have all. " if omitted_count else ""
    footnote += "With 95% intervals, for five conversations or more."
    yield Table(f"By {truncate_text(result['by'])}", header, rows, footnote)
    for kind in get_label_kinds(result):
        yield _build_group_share_table(result, kind, [(title, group) for _, title, group in groups], label_limit)


def _build_group_share_table(result: Result, kind: str, groups: list[tuple[str, Result]], limit: int) -> Table:
    """The columns are the labels that differ among the groups, then the most frequent ones."""
    changed = [change["name"] for change in result["changes"] if change["kind"] == kind]
    labels = list(dict.fromkeys([*changed, *(name for name, row in result[kind].items() if row["conversations"])]))
    rows: Rows = [
        [title, *(_format_group_share(group[kind].get(label)) for label in labels[:limit])] for title, group in groups
    ]
    header = ["", *(truncate_text(label, _MAX_HEADER_LENGTH) for label in labels[:limit])]
    footnote = f"{len(labels) - limit:,} more {kind} are in --json and --csv." if len(labels) > limit else ""
    return Table(f"Shares of {kind}, by {truncate_text(result['by'])}", header, rows, footnote)


def _format_group_share(row: Result | None) -> Figure:
    return format_percent(row["conversation_share"], row["interval"]) if row else format_percent(0)


def build_depth_table(result: Result) -> Table:
    coverage = Figure(f"{'' if result['keyword_coverage_is_exact'] else 'about '}{result['keyword_coverage']:,}")
    rows: Rows = [
        [METRIC_TITLES["depth"], format_metric(result, "depth"), "exchanges in a row on one topic"],
        ["Breadth", format_count(result["breadth"]), f"topics held; {result['mean_breadth']:.2f} a conversation"],
        ["Keyword coverage", coverage if result["keyword_coverage"] else BLANK, "distinct keywords"],
    ]
    return Table("Depth and breadth", [], rows if result["off_topic"] is not None else [])


def build_topic_table(result: Result, topic_limit: int, keyword_limit: int) -> Table:
    columns = ("depth", *MESSAGE_SIGNALS)
    rows: Rows = [
        [
            format_label(topic),
            *(format_metric(row, name) for name in columns),
            ", ".join(truncate_text(entry["keyword"], _MAX_HEADER_LENGTH) for entry in row["keywords"][:keyword_limit]),
        ]
        for topic, row in list(result["topics"].items())[:topic_limit]
        if result["off_topic"] is not None or row["keywords"]
    ]
    return Table("How each topic is held", ["Topic", *(METRIC_TITLES[name] for name in columns), "Top keywords"], rows)


def build_rating_tables(result: Result) -> Iterator[Table]:
    if not (rating := result.get("rating")):
        return
    columns = {"By conversation": rating["by_conversation"]}
    if any(rating.get("by_group", {}).values()):
        columns[f"By {truncate_text(result['by'])}"] = rating["by_group"]
    rows: Rows = [
        [METRIC_TITLES[name], *(_format_correlation(column[name]) for column in columns.values())] for name in METRICS
    ]
    footnote = "Spearman's, with 95% intervals. "
    footnote += f"{rating['rated']:,} of {result['conversations']:,} conversations are rated"
    footnote += f"; a sample of {rating['correlated']:,} is used." if rating["correlated"] < rating["rated"] else "."
    yield Table(f"Correlation with {truncate_text(rating['key'])}", ["", *columns], rows, footnote)


def _format_correlation(correlation: Result | None) -> Figure:
    if not correlation:
        return BLANK
    return Figure(f"{correlation['spearman']:+.2f}", "{:+.2f} to {:+.2f}".format(*correlation["interval"]))


def _build_worst_table(result: Result, limit: int) -> Table:
    rows: Rows = [
        [format_location(entry, result), format_label(entry["first"]["text"]), ", ".join(format_signals(entry))]
        for entry in result["worst"][:limit]
    ]
    return Table("Worst conversations", ["", "Starting at", "Signals"], rows)


def build_terminal_tables(result: Result) -> list[Table]:
    return [
        *(build_label_table(result, kind, limit=15) for kind in get_label_kinds(result)),
        *build_change_tables(result, limit=10),
        build_signal_table(result),
        _build_worst_table(result, limit=5),
        *build_group_tables(result, group_limit=40, label_limit=4),
        *build_rating_tables(result),
        build_depth_table(result),
        build_topic_table(result, topic_limit=15, keyword_limit=4),
    ]
