"""Example lines of schema files and Rasa data, and their conversion to messages."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping

from ...remote_code.label_config import SCOPE
from ...remote_code.messages import Message
from ..read_context import format_value
from .markup import MarkedEntity
from .yaml_text import Node

_LIST_ITEM = re.compile(r"( *- +)(\S.*)")
_EXAMPLES_KEY = re.compile(r"( *(?:- +)?)examples: *(?:#.*)?")
_YAML_SYNTAX = re.compile(r"""(text|metadata):( .*)?|[|>][-+\d]*|\*\w+|[{&].*|'.*'|".*"|-( .*)?""")
_COMMENT = re.compile(r"(^|\s)#(\s.*)?$")
# A YAML writer wraps no line that is shorter than this.
_MIN_WRAPPED_LENGTH = 40


def quote_examples(text: str) -> str:
    """Returns the YAML `text` with each item of an `examples` list in quotes.

    Without quotes, YAML parses `- [Ann](to) please`, `- time: now` and `- order #12` as a list, a mapping and a
    comment.
    """
    lines = text.split("\n")
    key_column = item_column = -1
    for index, line in enumerate(lines):
        if line.lstrip()[:1] in ("", "#"):
            continue
        item, column = _LIST_ITEM.match(line), _measure_indentation(line)
        if key_column >= 0 and item and column >= key_column and item_column in (-1, column):
            item_column = column
            example = _COMMENT.sub("", item[2]).rstrip()
            if example and not (_YAML_SYNTAX.fullmatch(example) or _is_continued(lines, index)):
                lines[index] = item[1] + "'" + example.replace("'", "''") + "'"
        elif not 0 <= item_column < column:
            key = _EXAMPLES_KEY.fullmatch(line)
            key_column, item_column = len(key[1]) if key else -1, -1
    return "\n".join(lines)


def _is_continued(lines: list[str], index: int) -> bool:
    """Returns whether the item at `index` continues on the next line. A dash below a short item does not."""
    next_line = next((lines[later] for later in range(index + 1, len(lines)) if lines[later].strip()), "")
    if _measure_indentation(next_line) <= _measure_indentation(lines[index]):
        return False
    if lines[index].lstrip("- ").startswith(("'", '"')):
        return True
    return not next_line.lstrip().startswith(("#", "- ") if len(lines[index]) < _MIN_WRAPPED_LENGTH else "#")


def _measure_indentation(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def iterate_examples(examples: Node) -> Iterator[tuple[str, str]]:
    """Yields each example's location and text, from a list or from a block of lines that start with a dash."""
    if isinstance(examples.value, str) and (examples.style == "|" or examples.as_text().startswith("- ")):
        for offset, line in enumerate(map(str.strip, examples.value.split("\n")), 1):
            node = Node(line, examples.path, examples.line + offset * (examples.style == "|"))
            if line and not line.startswith(("-", "#")):
                raise node.make_error(f'the example {format_value(line)} must start with "- "')
            if line.startswith("-") and line != "-":
                yield node.location, line[1:].strip()
        return
    for item in examples.as_list():
        if text := item.unwrap("text").as_text():
            yield item.location, text


def list_example_texts(examples: Node) -> list[str]:
    return [text for _, text in iterate_examples(examples)]


def build_example_message(
    text: str, entities: list[MarkedEntity], intent: str | list[str] | None, has_slots: bool
) -> Message:
    """Returns a labelled user message. The intent `out_of_scope` sets that flag in place of an intent."""
    if isinstance(intent, str) and intent.partition("/")[0] == SCOPE:
        return {"role": "user", "content": text, SCOPE: True}
    message: Message = {"role": "user", "content": text}
    if intent is not None:
        message["intent"] = intent
    if has_slots or entities:
        message["slots"] = [{"slot": entity.slot, "start": entity.start, "end": entity.end} for entity in entities]
    return message


def collect_marked_synonyms(text: str, entities: list[MarkedEntity]) -> dict[str, str]:
    """Maps each marked text to its value where they differ, as in `[NYC](city:New York)`."""
    pairs = ((text[entity.start : entity.end], entity.value) for entity in entities)
    return {surface: value for surface, value in pairs if value is not None and value != surface}


def resolve_values(
    text: str,
    entities: list[MarkedEntity],
    synonyms: Mapping[str, str],
    list_slots: Collection[str],
    unused: Counter[str],
) -> dict[str, str | list[str]]:
    """Returns each slot's value as Rasa does: the marked value, or the case-folded text's synonym, or the text."""
    values_by_slot: dict[str, list[str]] = {}
    for entity in entities:
        surface = text[entity.start : entity.end]
        values_by_slot.setdefault(entity.slot, []).append(entity.value or synonyms.get(surface.casefold(), surface))
    scalar_values = (values for slot, values in values_by_slot.items() if slot not in list_slots)
    unused.update("second values of one slot in a message" for values in scalar_values if len(set(values)) > 1)
    return {slot: values if slot in list_slots else values[0] for slot, values in values_by_slot.items()}
