"""The discovered intents as a terminal table and as an HTML report."""

from itertools import groupby
from pathlib import Path
from typing import Any

from ...reports.page import Part, render_bar, render_card, render_note, render_section, render_tag, write_page
from ...reports.tables import Figure, Table, format_count, format_percent, truncate_text

_LARGEST_GROUP_COUNT, _EXAMPLE_COUNT = 15, 8


def build_group_table(result: dict[str, Any], limit: int) -> Table:
    rows = [
        [
            group["name"],
            format_count(group["messages"]),
            _format_share(group, result),
            truncate_text(group["examples"][0], 70),
        ]
        for group in result["groups"][:limit]
    ]
    header = ["Intent", "Messages", "Share", "Typical message"]
    return Table("What people want", header, rows, _describe_limit(result, limit))


def _describe_limit(result: dict[str, Any], limit: int) -> str:
    group_count = len(result["groups"])
    return f"These are the largest {limit} of {group_count:,} groups." if group_count > limit else ""


def _format_share(group: dict[str, Any], result: dict[str, Any]) -> Figure:
    """Returns the group's share of all requests. Its bar is relative to the largest group."""
    fill = group["messages"] / result["groups"][0]["messages"]
    return format_percent(group["messages"] / result["wants"])._replace(fill=fill)


def write_report(path: Path, result: dict[str, Any]) -> None:
    groups, request_count = result["groups"], result["wants"]
    cards = [
        render_card(
            "Users' messages", format_count(result["messages"]), f"in {result['conversations']:,} conversations"
        ),
        render_card(
            "Requests",
            format_count(request_count),
            f"{format_percent(request_count / result['messages']).text} of them",
        ),
        None
        if result["known"] is None
        else render_card("Known to the model", format_count(result["known"]), "left out below"),
        render_card(
            "Groups", format_count(len(groups)), f"under {len(result['topics'])} topics" if result["topics"] else ""
        ),
        render_card("In no group", format_count(result["ungrouped"]), "requests that are like no others"),
    ]
    is_sampled = result["sampled"] < result["messages"]
    groups_by_topic = groupby(
        sorted(groups, key=lambda group: (-result["topics"].get(group["topic"], 0), group["topic"] or "")),
        lambda group: group["topic"],
    )
    write_page(
        path,
        "What people want" if result["known"] is None else "What the model does not know",
        result["data"],
        render_tag("div.cards", cards),
        _render_largest_groups(result) if groups else render_note("No group was found."),
        [_render_topic(topic, list(members), result) for topic, members in groups_by_topic],
        render_note(f"The groups were found in a sample of {result['sampled']:,} messages." if is_sampled else ""),
        render_note("To rename, merge or delete groups, edit schema.yml in the same directory as this page."),
    )


def _render_largest_groups(result: dict[str, Any]) -> Part:
    """Renders rows that wrap, since a table would hide its last columns on a narrow screen."""
    rows = [
        render_tag(
            "div.share-row",
            render_tag("b", render_tag("bdi", group["name"])),
            render_bar(share.fill or 0),
            render_tag("span.figure", render_tag("b", share.text)),
            render_tag("ul.quotes", render_tag("li", render_tag("bdi", truncate_text(group["examples"][0], 140)))),
            render_tag("small.figure", f"{group['messages']:,} messages"),
        )
        for group in result["groups"][:_LARGEST_GROUP_COUNT]
        for share in [_format_share(group, result)]
    ]
    return render_section("The largest groups", rows, render_note(_describe_limit(result, _LARGEST_GROUP_COUNT)))


def _render_topic(topic: str | None, groups: list[dict[str, Any]], result: dict[str, Any]) -> Part:
    share = format_percent(sum(group["messages"] for group in groups) / result["wants"])
    title = f"{topic} · {share.text}" if topic else "All groups"
    return render_section(title, [_render_group(group, result) for group in groups])


def _render_group(group: dict[str, Any], result: dict[str, Any]) -> Part:
    share = _format_share(group, result)
    size = render_tag("small", f"{group['messages']:,} · {share.text}")
    keywords = f"Keywords: {', '.join(group['keywords'])}. " if group["keywords"] else ""
    return render_tag(
        "details",
        render_tag("summary", render_bar(share.fill or 0), group["name"], " ", size),
        render_note(group["description"] or ""),
        render_note(f"{keywords}Conversations: {group['conversations']:,}."),
        [
            render_tag("div.message.coloured", render_tag("p.said.text", text, dir="auto"))
            for text in group["examples"][:_EXAMPLE_COUNT]
        ],
    )
