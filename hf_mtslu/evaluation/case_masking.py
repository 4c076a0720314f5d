"""Masks personal data in one conversation of the evaluation report, while keeping its span offsets usable."""

import re
from collections.abc import Sequence
from datetime import date

from ..remote_code.messages import SYSTEM_ACTION_KEYS, Message, get_message_text
from ..reports.masking import Masker
from ..reports.masking_patterns import PrivateSpan, replace_spans

_MAX_SEARCHED_MESSAGES = 200
_WORD_PATTERN = re.compile(r"\[[a-z]+\]|\w+")  # matches a placeholder as a whole, so that it is not masked again


class MaskedConversation:
    """Gives masked access to the texts of `messages`, and masks values that derive from them."""

    def __init__(self, messages: Sequence[Message], masker: Masker) -> None:
        self._messages, self._masker = messages, masker
        self._spans_by_index: dict[int, list[PrivateSpan]] = {}
        # A word may be private only because of its context, as in "my password is sunshine".
        self._kinds_by_word = {
            word.casefold(): span.kind
            for index in range(len(messages))[-_MAX_SEARCHED_MESSAGES:]
            for span in self._find_spans(index)
            for word in _WORD_PATTERN.findall(get_message_text(messages[index])[span.start : span.end])
        }
        # If no private date can have entered the state, a date in it comes from words such as "tomorrow".
        self._are_dates_public = (
            len(messages) <= _MAX_SEARCHED_MESSAGES
            and "date" not in self._kinds_by_word.values()
            and not any(key in message for message in messages for key in SYSTEM_ACTION_KEYS)
        )

    def get_text(self, index: int, start: int, end: int) -> str:
        """Returns `text[start:end]` of the message at `index`, with a placeholder for each private part of it."""
        spans = [
            PrivateSpan(max(span.start, start) - start, min(span.end, end) - start, span.kind)
            for span in self._find_spans(index)
            if max(span.start, start) < min(span.end, end)
        ]
        return replace_spans(get_message_text(self._messages[index])[start:end], spans)

    def mask_value(self, value: str) -> str:
        """Returns a slot's normalized `value` without its private parts."""
        if self._are_dates_public and _is_iso_date(value):
            return value

        def mask_word(match: re.Match[str]) -> str:
            kind = self._kinds_by_word.get(match[0].casefold())
            return f"[{kind}]" if kind else match[0]

        return _WORD_PATTERN.sub(mask_word, self._masker.mask_text(value))

    def _find_spans(self, index: int) -> list[PrivateSpan]:
        if index not in self._spans_by_index:
            self._spans_by_index[index] = self._masker.find_spans(get_message_text(self._messages[index]))
        return self._spans_by_index[index]


def _is_iso_date(value: str) -> bool:
    try:
        return date.fromisoformat(value).isoformat() == value
    except ValueError:
        return False
