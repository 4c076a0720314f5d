"""Finds a message's enumeration, and applies its edits to a `multiple` slot's list, or to an `items` slot's records."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any, NamedTuple

from .tracker_outcomes import Span, SpanMatch

Record = dict[str, str]
SEPARATORS = {"AND", "COMMA"}
ARTICLES = {"A", "THE", "ANY"}


class ListEdit(NamedTuple):
    """One span's operation, one of `LIST_OPERATIONS`. `field` and `starts_record` apply to records only."""

    offset: int
    field: str
    operation: str
    value: Any
    starts_record: bool


def find_enumeration(matches: list[SpanMatch], text: str, list_categories: Callable[[str], set[str]]) -> list[Span]:
    """Returns the spans that form "a, b and c" with the likeliest of `matches`, which are in the order of `text`.

    Commas alone form no enumeration, since "Austin, Texas" is one value.
    """
    runs = [(matches[:1], set[str]())]
    for previous, match in pairwise(matches):
        words = [list_categories(word) for word in text[previous.span[1] : match.span[0]].split()]
        if words and words[0] & SEPARATORS and all(word & (SEPARATORS | ARTICLES) for word in words):
            runs[-1][0].append(match)
            runs[-1][1].update(*words)
        else:
            runs.append(([match], set()))
    run, categories = max(runs, key=lambda item: max((match.score for match in item[0]), default=0))
    return [match.span for match in run] if "AND" in categories else []


def edit_list(elements: list[str], edits: list[ListEdit], is_closed: bool = False) -> list[str] | None:
    """Returns the edited list, or None if an edit refers to an element that the list lacks.

    With `is_closed`, the values are choices. No element has another name then, so removing an absent one has no effect.
    """
    kept = [] if any(edit.operation == "set" for edit in edits) else elements
    removed = {edit.value.casefold() for edit in edits if edit.operation == "remove"}
    added = [edit.value for edit in edits if edit.operation in ("add", "set")]
    if not added and removed.isdisjoint(map(str.casefold, elements)) and elements and not is_closed:
        return None
    return [element for element in kept if element.casefold() not in removed] + added


def _group_edits(edits: list[ListEdit]) -> list[list[ListEdit]]:
    groups: list[list[ListEdit]] = []
    for edit in edits:
        is_repeated = bool(groups) and any(other[1:3] == edit[1:3] for other in groups[-1])
        if edit.starts_record or is_repeated or not groups:
            groups.append([])
        groups[-1].append(edit)
    return groups


def edit_records(records: list[Record], edits: list[ListEdit], is_correction: bool = False) -> list[Record] | None:
    """Returns the edited records, or None if an edit does not identify exactly one record.

    Fields that no `select` accompanies complete the first earlier record that lacks them all, or form a new record.
    A correction that has only one field, such as "no, small", changes the only record instead of forming one.
    """
    edited: list[Record | None] = list(records)
    for group in _group_edits(edits):
        fields = {edit.field: edit.value for edit in group if edit.operation in ("add", "set")}
        key = {edit.field: edit.value for edit in group if edit.operation in ("select", "remove")}
        if key:
            indices = [index for index, record in enumerate(edited) if record and key.items() <= record.items()]
            if len(indices) != 1:
                return None
        else:
            earlier = enumerate(edited[: len(records)])
            indices = [index for index, record in earlier if record and record.keys().isdisjoint(fields)]
            if is_correction and len(edits) == 1 and records and not indices:
                return [records[0] | fields] if len(records) == 1 else None
        if not indices:
            edited.append(fields)
        elif fields or all(edit.operation == "select" for edit in group):
            edited[indices[0]] = (edited[indices[0]] or {}) | fields
        else:
            edited[indices[0]] = None
    return [record for record in edited if record]
