"""Embeds slot labels in text, so that phrases can be composed freely and spans are computed once, at the end."""

import re

from ..tracker.labels import Operation, SlotLabel

LABEL_START, FIELD_SEPARATOR, LABEL_END = "\x01", "\x02", "\x03"
_LABEL = re.compile("\x01([^\x03]*)\x03")
_REDUNDANT_PUNCTUATION = re.compile(r" +(?=[,.?!](?: |$))|(?<=[?!,.])[.,](?= |$)(?<!\.\.\.)(?<!\.\x03,)")
_SENTENCE_START = re.compile(r"(?<=[.?!] )(?<!\.\.\. )(?<!m\. )[a-z]")
_RELATIVE_DATE = re.compile(
    r"(?i)to(day|morrow|night)|tmrw|yesterday|(next|this|last|in|a|the day) |.* (ago|from \w+)$"
)
_PREPOSITION = re.compile(r"(?i)\b(on|at) $")
_ARTICLE = re.compile(r"\b([Aa]) $")


def mark_label(text: str, slot: str, operation: Operation, value: str | None = None, item_index: int = 0) -> str:
    """Returns `text` wrapped in a label. Empty `text` gives a label with no span."""
    return LABEL_START + FIELD_SEPARATOR.join((slot, operation, value or "", str(item_index), text)) + LABEL_END


def inflect_nouns(text: str, is_singular: bool) -> str:
    """Resolves each `~s` suffix in `text`. A suffix that directly follows a label becomes part of its span."""
    if is_singular:
        return text.replace("~s", "")
    return (
        text.replace(f"s{LABEL_END}~s", f"s{LABEL_END}").replace(f"{LABEL_END}~s", f"s{LABEL_END}").replace("~s", "s")
    )


def lowercase_initial(text: str) -> str:
    """Lowercases the first letter of a clause, unless it starts the pronoun "I" or an acronym."""
    return text if text[:2] in ("I ", "I'", "I,") or text[1:2].isupper() else text[:1].lower() + text[1:]


def parse_markup(markup: str) -> tuple[str, list[SlotLabel]]:
    """Returns the plain text and its labels, with punctuation, capitals, articles and prepositions corrected."""
    content, labels = "", []
    for index, segment in enumerate(_LABEL.split(markup)):
        if index % 2 == 0:
            segment = segment.removeprefix(".") if content.endswith((".", "?", "!")) else segment
            segment = _SENTENCE_START.sub(lambda match: match[0].upper(), _REDUNDANT_PUNCTUATION.sub("", segment))
            content += segment if content else segment[:1].upper() + segment[1:]
            continue
        slot, operation, value, item_index, text = segment.split(FIELD_SEPARATOR)
        if content[-3:].lower() in ("on ", "at ") and _RELATIVE_DATE.match(text):
            content = _PREPOSITION.sub("", content)
        elif text.startswith(tuple("aeioAEIO")) and not text.startswith("one"):
            content = _ARTICLE.sub(r"\1n ", content)
        span = (len(content), len(content) + len(text)) if text else None
        labels.append(SlotLabel(slot, operation, span, value or None, int(item_index)))  # type: ignore[arg-type]
        content += text
    return content.rstrip(), labels
