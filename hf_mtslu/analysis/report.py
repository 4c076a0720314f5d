"""The HTML report of `mtslu analyze`: label shares, changes, failures, and then the details."""

from collections.abc import Iterable, Iterator
from os import PathLike

from ..reports.charts import render_trend_chart
from ..reports.page import (
    MAX_SHOWN_CHARACTERS,
    Html,
    Part,
    render_card,
    render_note,
    render_omission_note,
    render_section,
    render_table,
    render_tag,
    write_page,
)
from ..reports.tables import Figure, Table, format_count, format_percent, truncate_text
from . import tables
from .changes import compute_share
from .examples import Excerpt, ExcerptCollector
from .failure_signals import HEADLINE_SIGNALS
from .tables import METRIC_TITLES, Result
from .turns import Turn

type LabelStyles = dict[str | None, str]

_MAX_ROW_COUNT, _EXPANDED_ROW_COUNT, _CHART_COUNT, _EXPANDED_CONVERSATION_COUNT = 100, 8, 8, 2
_MAX_QUOTE_LENGTH = 140
# Distinguishable hues for the most frequent labels. Further labels reuse them at another lightness.
_HUES = (215, 28, 145, 330, 265, 52, 185, 0, 95, 295)
_EXAMPLE_TITLES = {
    "not_understood": "What the bot did not understand",
    "asked_for_person": "Requests for a person",
    "frustrated": "Frustration",
    "abandoned": "Last messages that got no response",
    "user_repeats": "What users said twice",
    "bot_repeats": "What made the bot repeat itself",
}


def write_report(path: str | PathLike[str], result: Result, excerpts: ExcerptCollector, label_source: str) -> None:
    kinds = tables.get_label_kinds(result)
    styles: LabelStyles = {
        name: f"--topic:hsl({_HUES[index % len(_HUES)]} 65% {36 if index // len(_HUES) % 2 else 55}%)"
        for index, name in enumerate(result["topics"] or result["intents"])
    }
    worst, others = excerpts.get_worst(), excerpts.get_random()
    masking_note = "Personal data and rare words are masked. " * result["masked"]
    write_page(
        path,
        f"Analysis of {result['data']}",
        f"{tables.format_headline(result)}. Intents and topics come from {label_source}.",
        [render_tag("p.warning", text) for text in result["warnings"]],
        render_tag("div.cards", _render_summary_cards(result, kinds)),
        _render_labels(result, kinds),
        _render_changes(result, kinds),
        _render_failures(result, kinds),
        _render_excerpts("Worst conversations", worst, result, styles, _EXPANDED_CONVERSATION_COUNT),
        _render_tables(tables.build_group_tables(result, _MAX_ROW_COUNT, label_limit=6)),
        _render_tables(tables.build_rating_tables(result)),
        _render_depth(result),
        _render_excerpts("Others, at random", others, result, styles, expanded_count=0),
        render_omission_note(result["conversations"] - len(worst) - len(others), "other conversations are"),
        render_note(
            f"{masking_note}Messages are cut at {MAX_SHOWN_CHARACTERS} characters. "
            "`--csv DIR` writes the tables in full."
        ),
    )


def _render_tables(contents: Iterable[Table]) -> Part:
    return [render_section(content.title, render_table(content)) for content in contents]


def _render_summary_cards(result: Result, kinds: list[str]) -> Iterator[Html]:
    yield render_card(
        "Conversations", format_count(result["conversations"]), tables.pluralize_count(result["messages"], "message")
    )
    for kind in kinds[:1]:
        name, row = next(iter(result[kind].items()))
        yield render_card(f"Most frequent {kind[:-1]}", tables.format_share(row), tables.format_label(name))
    for name in ("failing", "asked_for_person"):
        rate = tables.format_metric(result, name)
        yield render_card(
            METRIC_TITLES[name], rate, f"95% interval {rate.interval}" if rate.interval else "of conversations"
        )


def _render_quotes(examples: list[Result]) -> Html:
    items = [
        render_tag(
            "li",
            render_tag("bdi", truncate_text(example["text"], _MAX_QUOTE_LENGTH)),
            render_tag("small", f" × {example['count']:,}") if example["count"] > 1 else None,
        )
        for example in examples
    ]
    return render_tag("ul.quotes", items)


def _render_labels(result: Result, kinds: list[str]) -> Iterator[Html]:
    if not kinds:
        quotes = _render_quotes(result["unknown"]["examples"])
        yield render_section("What people want", render_note("No intent or topic is known. People open with:"), quotes)
    for kind in kinds:
        content = tables.build_label_table(result, kind, _MAX_ROW_COUNT)
        label_rows = tables.get_label_rows(result, kind, _MAX_ROW_COUNT)
        max_share = max(row["conversation_share"] for _, row in label_rows[:_EXPANDED_ROW_COUNT])
        rows = [_render_label_row(name, row, max_share) for name, row in label_rows]
        # The row of unlabelled conversations may be the largest, so it is never collapsed.
        label_count = len(rows) - (label_rows[-1][0] not in result[kind])
        expanded_count = min(label_count, _EXPANDED_ROW_COUNT if kind == kinds[0] else _EXPANDED_ROW_COUNT // 2)
        collapsed = rows[expanded_count:label_count]
        details = (
            render_tag("details", render_tag("summary", f"{len(collapsed):,} more"), collapsed) if collapsed else None
        )
        yield render_section(
            content.title, rows[:expanded_count], rows[label_count:], details, render_note(content.note)
        )


def _render_label_row(name: str, row: Result, max_share: float) -> Html:
    share = tables.format_share(row)
    return render_tag(
        "div.share-row",
        render_tag("b", render_tag("bdi", truncate_text(name))),
        render_tag(
            "span.bar", render_tag("i", style=f"width:{100 * min(1, row['conversation_share'] / max_share):.1f}%")
        ),
        render_tag("span.figure", render_tag("b", share.text), render_tag("small", share.interval)),
        _render_quotes(row["examples"][:2]),
        render_tag(
            "small.figure",
            render_tag("p", tables.pluralize_count(row["conversations"], "conversation")),
            render_tag("p", f"{format_percent(row['failing']).text} failing"),
        ),
    )


def _render_changes(result: Result, kinds: list[str]) -> Iterator[Part]:
    change_tables = list(tables.build_change_tables(result, limit=20))
    timeline = result.get("timeline", {})
    if len(timeline.get("periods", ())) > 1:
        undated_note = f" {timeline['undated']:,} conversations have no date." if timeline["undated"] else ""
        yield render_section(
            f"How that moved, by {timeline['period']}",
            _render_charts(result, kinds, timeline["periods"], timeline["changes"]),
            render_note(f"Shares of each {timeline['period']}'s conversations, with 95% intervals.{undated_note}"),
            _render_change_list(change_tables.pop(0)),
        )
    elif not timeline:
        yield render_note("The logs have no dates under `timestamp`, so nothing is shown over time.")
    yield [render_section(content.title, _render_change_list(content)) for content in change_tables]


def _render_change_list(content: Table) -> Part:
    """Renders lines that wrap, since a table would hide its last columns on a narrow screen."""
    baseline_name = "before" if content.header[-2] == "Before" else "elsewhere"
    lines = [
        render_tag(
            "p.change",
            render_tag("b", str(name)),
            render_tag("span.chip.moved", str(change)),
            f" {share.text} in {group}, against {baseline.text} {baseline_name}",
        )
        for name, change, group, baseline, share in content.rows
        if isinstance(baseline, Figure) and isinstance(share, Figure)
    ]
    return [lines, render_note(content.note)]


def _render_charts(result: Result, kinds: list[str], periods: dict[str, Result], changes: list[Result]) -> Html:
    """Charts the features that changed, then the most frequent labels, and last the failure rate."""
    directions = {(change["kind"], change["name"]): change["change"] for change in changes}
    labels = [(kind, name) for kind in kinds[:1] for name in result[kind]]
    failing = ("signs", "failing")
    features = [feature for feature in dict.fromkeys([*directions, *labels]) if feature != failing]
    charts = []
    for kind, name in [*features[: _CHART_COUNT - 1], failing]:
        rows = {
            period: shares[kind].get(name) or compute_share(0, shares["conversations"])
            for period, shares in periods.items()
        }
        points = [(period, row["conversation_share"], row["interval"]) for period, row in rows.items()]
        charts.append(render_trend_chart(tables.format_feature(kind, name), points, directions.get((kind, name), "")))
    return render_tag("div.trends", charts)


def _render_failures(result: Result, kinds: list[str]) -> Iterator[Html]:
    signal_table = tables.build_signal_table(result)
    failure_tables = [tables.build_failure_table(result, kind, limit=10) for kind in kinds[:1]]
    quotes = {
        signal: render_tag("div", render_tag("h3", title), _render_quotes(result["examples"][signal]))
        for signal, title in _EXAMPLE_TITLES.items()
        if result["examples"][signal]
    }
    yield render_section(
        signal_table.title,
        _render_metric_cards(signal_table),
        render_note(signal_table.note + " With 95% intervals, for five conversations or more."),
        [[render_tag("h3", content.title), render_table(content)] for content in failure_tables if content.rows],
        render_tag("div.columns", [quotes.pop(signal) for signal in HEADLINE_SIGNALS if signal in quotes]),
    )
    if quotes:
        yield render_section(
            "Possible problems",
            render_note("Successful conversations have these signals too, so they have no rate here."),
            render_tag("div.columns", quotes.values()),
        )


def _render_metric_cards(content: Table) -> Html:
    cards = [
        render_tag(
            "div.card",
            render_tag("span", str(title)),
            render_tag("p", render_tag("b", figure.text), " ", render_tag("small.range", figure.interval)),
            render_tag("small", str(caption)),
        )
        for title, figure, caption in content.rows
        if isinstance(figure, Figure)
    ]
    return render_tag("div.cards.metrics", cards)


def _render_depth(result: Result) -> Html | None:
    overall = tables.build_depth_table(result)
    by_topic = tables.build_topic_table(result, _MAX_ROW_COUNT, keyword_limit=6)
    return (
        render_section(overall.title, _render_metric_cards(overall), render_table(by_topic)) if by_topic.rows else None
    )


def _render_excerpts(
    title: str, excerpts: list[Excerpt], result: Result, styles: LabelStyles, expanded_count: int
) -> Html | None:
    parts = [_render_excerpt(excerpt, result, styles, index < expanded_count) for index, excerpt in enumerate(excerpts)]
    return render_section(title, parts) if parts else None


def _render_excerpt(excerpt: Excerpt, result: Result, styles: LabelStyles, is_expanded: bool) -> Html:
    summary = excerpt.summary
    copies = render_tag("span.chip", f"and {excerpt.copy_count - 1:,} the same") if excerpt.copy_count > 1 else None
    chips = [[" ", render_tag("span.chip.bad", text)] for text in tables.format_signals(summary)]
    return render_tag(
        "details.conversation",
        render_tag("summary", tables.format_location(summary, result), copies, chips),
        render_omission_note(excerpt.turn_range.start, "earlier messages are"),
        _render_turns(excerpt.turns, styles),
        render_omission_note(summary["messages"] - excerpt.turn_range.stop, "later messages are"),
        open="" if is_expanded else None,
    )


def _render_turns(turns: list[Turn], styles: LabelStyles) -> Iterator[Part]:
    """Consecutive copies of a message or an exchange are rendered once, with their count."""
    keys = [(turn.role, turn.text) for turn in turns]
    start = 0
    while start < len(turns):
        size = 1 if keys[start : start + 1] == keys[start + 1 : start + 2] else 2
        copy_count = 1
        while keys[start : start + size] == keys[start + copy_count * size : start + (copy_count + 1) * size]:
            copy_count += 1
        size = size if copy_count > 1 else 1
        end = start + copy_count * size
        for index in range(start, start + size):
            signals = [signal for turn in turns[index:end:size] for signal in turn.signals]
            yield _render_turn(turns[index], signals, styles)
        if copy_count > 1:
            subject = "This message" if size == 1 else "This exchange"
            yield render_tag("p.note.again", f"{subject} comes {copy_count} times in a row.")
        start = end


def _render_turn(turn: Turn, signals: list[str], styles: LabelStyles) -> Html:
    labels = [*turn.intents, *filter(None, [turn.topic])]
    return render_tag(
        f"div.message.coloured.{turn.role}",
        render_tag("span.who", f"{turn.index + 1} {turn.role}"),
        render_tag("div.said", render_tag("p.text", turn.text, dir="auto")),
        render_tag(
            "span.tags",
            [[render_tag("span.chip.bad", METRIC_TITLES[name].lower()), " "] for name in dict.fromkeys(signals)],
            render_tag("bdi.label", truncate_text(" · ".join(labels), 50)) if labels else None,
        ),
        style=styles.get(turn.topic or next(iter(turn.intents), None)),
    )
