"""Builds HTML pages. Any string that is not `Html` is escaped, so users' text cannot become markup."""

import html
import logging
import re
from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from ..remote_code.errors import InputError
from ..saving import replace_atomically
from .tables import Figure, Table

logger = logging.getLogger(__name__)

# The maximum shown of one conversation and of one message.
MAX_SHOWN_MESSAGES = 60
MAX_SHOWN_CHARACTERS = 600
# Control characters, direction overrides, and halves of surrogate pairs, which UTF-8 cannot hold.
_UNSAFE_CHARACTERS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class Html(str):
    """Markup that is already escaped."""


Part = str | Iterable["Part"] | None


def render_part(part: Part) -> str:
    if isinstance(part, Html):
        return part
    if isinstance(part, str):
        return html.escape(_UNSAFE_CHARACTERS.sub("\ufffd", part))
    return "".join(map(render_part, part or ()))


def render_tag(selector: str, *children: Part, **attributes: object) -> Html:
    """Returns an element, named by a CSS selector: `tag("p.note", "text")`."""
    name, *classes = selector.split(".")
    attributes["class"] = " ".join(classes) or None
    attribute_text = "".join(
        f' {key}="{render_part(str(value))}"' for key, value in attributes.items() if value is not None
    )
    return Html(f"<{name}{attribute_text}>{render_part(children)}</{name}>")


def render_note(text: str) -> Html | None:
    return render_tag("p.note", text) if text else None


def render_section(title: str, *children: Part) -> Html:
    return render_tag("section", render_tag("h2", title), children)


def render_bar(fill: float) -> Html:
    return render_tag("span.bar", render_tag("i", style=f"width:{100 * fill:.1f}%"))


def render_card(title: str, figure: Figure, caption: str) -> Html:
    return render_tag("div.card", render_tag("span", title), render_tag("b", figure.text), render_tag("small", caption))


def render_table(contents: Table) -> Part:
    header_selectors = ["th.figure" if isinstance(cell, Figure) else "th" for cell in contents.rows[0]]
    header = render_tag("tr", map(render_tag, header_selectors, contents.header, strict=True))
    rows = [render_tag("tr", map(_render_cell, row)) for row in contents.rows]
    return [
        render_tag("div.scroll", render_tag("table", render_tag("thead", header), render_tag("tbody", rows))),
        render_note(contents.note),
    ]


def _render_cell(cell: str | Figure) -> Html:
    if isinstance(cell, str):
        return render_tag("td", cell)
    bar_html = None if cell.fill is None else render_bar(cell.fill)
    return render_tag(
        "td.figure",
        bar_html,
        render_tag("span.value", cell.text),
        render_tag("small", cell.interval) if cell.interval else None,
    )


def select_window(size: int, focus: int) -> range:
    """Returns the indices to show of `size` messages, which include `focus` and the messages before it."""
    start = max(0, min(focus - MAX_SHOWN_MESSAGES // 3, size - MAX_SHOWN_MESSAGES))
    return range(start, min(size, start + MAX_SHOWN_MESSAGES))


def render_omission_note(count: int, description: str) -> Html | None:
    return render_note(f"{count:,} {description} left out." if count > 0 else "")


def check_report_path(path: str | PathLike[str] | None) -> None:
    """Raises `InputError` for an invalid report path. Requiring the suffix prevents overwriting a data file."""
    if path is None:
        return
    if Path(path).suffix.lower() not in (".html", ".htm") or Path(path).is_dir():
        raise InputError(f"the report must be a file whose name ends in .html, not {str(path)!r}")
    if not Path(path).parent.is_dir():
        raise InputError(f"the report's directory {Path(path).parent} does not exist; create it first")


def write_page(path: str | PathLike[str], title: str, subtitle: str, *body: Part) -> None:
    style = Html(Path(__file__).with_name("style.css").read_text(encoding="utf-8"))
    meta = Html(
        '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
        """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">"""
    )
    main = render_tag("main", render_tag("h1", title), render_tag("p.subtitle", subtitle), body)
    page = render_tag(
        "html",
        render_tag("head", meta, render_tag("title", title), render_tag("style", style)),
        render_tag("body", main),
        lang="en",
    )
    with replace_atomically(Path(path)) as temporary_path:
        temporary_path.write_text(f"<!doctype html>\n{page}\n", encoding="utf-8")
    logger.info("Wrote %s.", path)
