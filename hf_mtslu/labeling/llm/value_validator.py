"""Determines a slot's value from the span's text and the value that a language model proposed for it."""

import re
from contextlib import suppress

from ...remote_code.domain_schema import DomainSchema
from ...remote_code.entity_calendar import ResolutionContext
from ...remote_code.entity_timestamps import parse_optional_timestamp
from ...remote_code.errors import InputError
from ...remote_code.values_reader import ValueNormalizer
from ...remote_code.values_rules import get_synonym_key
from ...runtime.cldr import load_locale

_DATE, _TIME, _NUMBER = r"\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])", r"([01]\d|2[0-3]):[0-5]\d", r"-?\d+(\.\d+)?"
# The canonical format of each type whose value the model may infer. Values of other types must occur in the text.
_CANONICAL_PATTERNS = {
    "date": _DATE,
    "time": _TIME,
    "datetime": f"{_DATE}|{_TIME}",
    "period": f"{_DATE}/{_DATE}",
    "duration": r"P(?=.*\d)(\d+[YMWD])*(T(\d+[HMS])+)?",
    "number": _NUMBER,
    "money": _NUMBER,
}


class ValueValidator:
    def __init__(self, domain: DomainSchema) -> None:
        self._slots, language = domain.slots, domain.language or "en"
        self._reader = ValueNormalizer(
            {
                "declarations": domain.to_json(),
                "slots": {name: {"type": spec.type or "text"} for name, spec in domain.slots.items()},
                "synonyms": {get_synonym_key(synonym): value for synonym, value in domain.synonyms.items()},
                "repairs_spans": True,
            }
            | ({} if language == "en" else {"locale": load_locale(language)})
        )

    def resolve_value(self, slot: str, span_text: str, proposed: str | None, timestamp: str | None) -> str | None:
        """Returns the parsed value of `span_text`, or else `proposed` if that is valid for `slot`, or else None."""
        spec = self._slots[slot]
        if proposed == "dontcare":
            return proposed
        parsed = self._parse_value(slot, span_text, timestamp) if span_text else None
        if proposed is None or spec.choices:
            return parsed or (proposed and self._parse_value(slot, proposed, timestamp))
        if spec.type not in _CANONICAL_PATTERNS or not re.fullmatch(_CANONICAL_PATTERNS[spec.type], proposed, re.ASCII):
            return parsed
        if parsed is None:
            # Without a timestamp, a year that is not in the text is hallucinated.
            is_grounded = timestamp or not re.match(_DATE, proposed) or proposed[:4] in span_text
            return proposed if is_grounded and (span_text or spec.type == "number") else None
        # AM or PM in "at 8" depends on the conversation, which only the language model has read.
        are_times = re.fullmatch(_TIME, parsed) and re.fullmatch(_TIME, proposed)
        hours = (int(proposed[:2]),) if are_times else ()
        return self._parse_value(slot, span_text, timestamp, hours) or parsed

    def is_valid_span(self, slot: str, span_text: str) -> bool:
        """Returns whether `span_text` can be a span of `slot` despite having no value, as "tomorrow" can."""
        has_format = self._slots[slot].type in _CANONICAL_PATTERNS
        return has_format or self._reader.can_parse(self._reader.get_slot(slot), span_text)

    def _parse_value(self, slot: str, text: str, timestamp: str | None, hours: tuple[int, ...] = ()) -> str | None:
        with suppress(InputError):  # the timestamp is in an unknown format
            value = self._reader.normalize_value(
                slot, text, ResolutionContext(lambda: parse_optional_timestamp(timestamp), hours=hours)
            )
            return value and value.text
        return None
