"""Normalizes the span that the network selected for a slot, and applies relative changes to a value."""

import re
from collections.abc import Callable, Iterator
from datetime import date, datetime, timedelta
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from .domain_schema import DomainSchema, SlotSpec
from .entity_calendar import ResolutionContext
from .entity_date_fields import DateFields
from .entity_dates import is_bare_weekday
from .entity_grammar import MAX_PARSED_LENGTH, PARSED_TYPES, Value, get_grammar
from .entity_measures import Unit, convert_duration, convert_quantity, find_unit, list_units
from .tracker_outcomes import Span, SpanMatch, is_overlapping
from .tracker_schema import split_identifier
from .tracker_state import DialogueState, SlotValue
from .tracker_text import Entity, TokenizedMessage
from .values_cues import CueDetector
from .values_mentions import Mention
from .values_reader import ValueNormalizer

_ISO_DURATION = re.compile(r"P(?:(\d+)W)?(?:(\d+)D)?(?:T(?:(\d+)H)?(?:(\d+)M)?(?:(\d+)S)?)?").fullmatch
_CLOCK_TIME = re.compile(r"(?<![\d:])(\d\d?):\d\d").search
_match_digits = re.compile(r"[\d.,]*\d").match
_TIME_FORMATS = {"time": "%H:%M", "date": "%Y-%m-%d", "datetime": "%Y-%m-%dT%H:%M"}
_BOUND_CATEGORIES = ("TIME_BOUND", "BOUND")  # in a slot's name
_LIMIT_CATEGORIES = (*_BOUND_CATEGORIES, "END_BOUND", "DEADLINE", "EXTREME", "LIMIT")  # in its whole definition
_QUOTES = {'""', "''", "“”", "‘’", "``"}

GetTime = Callable[[], date | None]  # returns the time that relative dates count from


class SpanContext(NamedTuple):
    """A message, the time at which it was sent, and the state before it."""

    message: TokenizedMessage
    get_time: GetTime
    state: DialogueState = DialogueState()


class SlotNormalizer:
    """Reads values for the slots of one task."""

    def __init__(self, specs: dict[str, SlotSpec], value_rules: dict[str, Any]) -> None:
        """`value_rules` may have the `locale`, the `synonyms`, and under `slots` what example lines showed of each."""
        self._specs, self.grammar = specs, get_grammar(value_rules.get("locale"))
        self.lexicon = self.grammar.lexicon
        self._definitions = {
            name: " ".join([split_identifier(name), spec.description or "", *spec.ask]).lower()
            for name, spec in specs.items()
        }
        slots = {
            name: {"is_bound": not self.list_categories(self._definitions[name]).isdisjoint(_LIMIT_CATEGORIES)}
            | value_rules.get("slots", {}).get(name, {})
            | {"type": spec.type or "text"}
            for name, spec in specs.items()
        }
        self._reader = ValueNormalizer(
            value_rules | {"slots": slots, "declarations": DomainSchema(slots=specs).to_json()}
        )
        self.cues = CueDetector(self._reader)
        # Two dates of a task are taken for the ends of a range.
        self._date_slots = sorted((name for name in specs if specs[name].type == "date"), key=self.cues.is_end_slot)

    @cached_property
    def bound_slots(self) -> set[str]:
        """The slots of a parsed type whose names make them a bound, such as `arrive_by` or `max_price`."""
        return {
            name
            for name, spec in self._specs.items()
            if spec.type in PARSED_TYPES
            and not self.list_categories(split_identifier(name)).isdisjoint(_BOUND_CATEGORIES)
        }

    @cached_property
    def _units(self) -> dict[str, set[Unit]]:
        """The units that the definition of each number slot names."""
        numbers = (name for name, spec in self._specs.items() if spec.type == "number")
        return {name: list_units(self._definitions[name][: 2 * MAX_PARSED_LENGTH], self.grammar) for name in numbers}

    def normalize_span(self, slot: str, start: int, end: int, context: SpanContext) -> Value | None:
        """Returns the slot's value for a character span, or None if the span is not exactly one such value."""
        spec, text = self._specs[slot], context.message.text
        if self._units.get(slot) and (quantity := self._parse_quantity(slot, (start, end), context.message)):
            number = convert_quantity(quantity, self._units[slot])
            return Value(number) if number else None
        for first, last in self._list_readable_spans(slot, start, end, context.message):
            words = text[first:last]
            words = words[1:-1] if len(words) > 2 and words[0] + words[-1] in _QUOTES else words
            if value := self._reader.normalize_value(slot, words, self.build_resolution_context(slot, words, context)):
                return value
        is_article = spec.type == "number" and "A" in self.list_categories(text[start:end])
        return Value("1") if is_article and len(text[start:end].split()) == 1 else None

    def _list_readable_spans(
        self, slot: str, start: int, end: int, message: TokenizedMessage
    ) -> Iterator[tuple[int, int]]:
        """Yields the whole entity that the span cuts; otherwise the span, and then the one entity inside it."""
        kind, pattern = self._specs[slot].type or "", self._reader.patterns.get(slot)
        spans = [entity[:2] for entity in message.entities if kind in entity.types]
        spans += pattern.find(message.read_text) if pattern else []
        overlapping = [(first, last) for first, last in spans if first < end and start < last]
        enclosing = [(first, last) for first, last in overlapping if first <= start and end <= last]
        if enclosing:
            yield enclosing[0] if kind == "datetime" else enclosing[-1]
            return
        yield min([start, *(first for first, _ in overlapping)]), max([end, *(last for _, last in overlapping)])
        if len(overlapping) == 1 and kind != "datetime":
            yield overlapping[0]

    def _parse_quantity(self, slot: str, span: Span, message: TokenizedMessage) -> Unit | None:
        """Returns the quantity at `span`, or None if it is a plain number."""
        entities, units = [item for item in message.entities if is_overlapping(item[:2], span)], self._units[slot]
        if not entities and (digits := _match_digits(message.text, span[0])):  # "2.5kg" is one word, and no entity
            entities = [Entity(*digits.span(), {"number": True})]
        for start, end, types in entities:
            words = message.text[start:end]
            if "duration" in types and len(durations := self.grammar.parse_meanings(words, "duration")) == 1:
                is_plain = len(units) > 1 and list_units(words.lower(), self.grammar) <= units
                return None if is_plain else convert_duration(durations[0])
            if "number" in types and (unit := find_unit(message.text, end)):
                number = self.grammar.parse(words, "number", ResolutionContext())
                is_plain = len(units) > 1 and unit in units
                return None if is_plain or not number else unit._replace(size=unit.size * Fraction(number.text))
        return None

    def is_negated(self, slot: str, span: Span, text: str, is_filled: bool) -> bool:
        """Returns whether `text` rules out the value at `span`. "No Paris" corrects a slot that `is_filled`."""
        spec = self._specs[slot]
        return spec.type != "text" and self.cues.is_negated(text, span, spec.type not in PARSED_TYPES and not is_filled)

    def create_mention(self, match: SpanMatch, message: TokenizedMessage) -> Mention:
        """Returns `match` in the form that `cues` reads, extended to the entity that it cuts."""
        start, end = next(self._list_readable_spans(match.slot, *match.span, message))
        return Mention(match.slot, *match.span, match.score, start, end, value=match.value)

    def follows_bound(self, slot: str, span: Span, message: TokenizedMessage) -> bool:
        """Returns whether the value at `span` follows a word such as "under", although the slot is no bound."""
        mention = self.create_mention(SpanMatch(slot, span, None, 1.0), message)
        self.cues.mark_mentions([mention], message.text, can_negate=False)
        return mention.bound is not None and mention.bound[0] < mention.value_start

    def list_categories(self, text: str) -> set[str]:
        return {item.category for item in self.lexicon.find_terminals(text[: 2 * MAX_PARSED_LENGTH])[1]}

    def build_resolution_context(self, slot: str, words: str, context: SpanContext) -> ResolutionContext:
        resolution, kind = (
            ResolutionContext(context.get_time, **self._reader.get_slot(slot).context_options),
            self._specs[slot].type,
        )
        if kind in ("date", "datetime", "period"):
            definition = self._definitions[slot]
            if "PAST_TENSE" in self.list_categories(f"{definition} . {context.message.text}"):
                resolution = resolution._replace(direction=-1)
        if kind == "date" and (anchor := self._find_anchor_date(slot, words, resolution, context.state)):
            resolution = resolution.with_reference_date(anchor, 1)
        if kind in ("time", "datetime"):
            resolution = resolution._replace(get_part_of_day=lambda: self._find_part_of_day(context.message))
            if match := _CLOCK_TIME(words):
                # "10:30" has the form of "09:30" and "19:30".
                is_padded = len(match[1]) == 2 and all(hour % 12 != int(match[1]) % 12 for hour in resolution.hours)
                if is_padded or self._reader.get_slot(slot).rule.style.get("clock") == 24:
                    resolution = resolution._replace(hours=(int(match[1]),))
        return resolution

    def _find_anchor_date(
        self, slot: str, words: str, resolution: ResolutionContext, state: DialogueState
    ) -> date | None:
        """Returns the date that "the 21st" or "Friday" counts from, if that is not today.

        It is an offered date that the words describe, the start of the current value's month, or the range's start.
        """
        meanings = self.grammar.parse_meanings(words, "date")
        is_day = len(meanings) == 1 and isinstance(meanings[0], DateFields) and meanings[0].month is None
        if not (is_day or (len(meanings) == 1 and is_bare_weekday(meanings[0]))):
            return None
        offered = {_parse_date(offer.value) for offer in state.offers if offer.slot == slot}
        described = [
            day
            for day in filter(None, offered)
            if self.grammar.parse(words, "date", resolution.with_reference_date(day, 1)) == Value(day.isoformat())
        ]
        if len(described) == 1:
            return described[0]
        anchors = [day.replace(day=1) for day in [_parse_date(state.values.get(slot))] if day and is_day]
        if self._date_slots[1:] == [slot] and (start := _parse_date(state.values.get(self._date_slots[0]))):
            anchors.append(start + timedelta(not is_day))
        if not anchors or resolution.direction < 0 or resolution.get_reference_time() is None:
            return None
        return max(*anchors, resolution.get_today())

    def _find_part_of_day(self, message: TokenizedMessage) -> int | None:
        """Returns the hour at which the part of the day begins, if the message names exactly one."""
        items = self.lexicon.find_terminals(message.read_text)[1]
        other_uses = {item.end for item in items if item.category in ("GREETING", "A", "DIGITS", "CARDINAL")}
        parts = {
            item.meaning
            for item in items
            if item.category == "DAY_HINT" or (item.category == "PART_OF_DAY" and item.start not in other_uses)
        }
        return max(parts) if parts and (min(parts) > 11 or len(parts) == 1) else None

    def find_ordinal(self, message: TokenizedMessage) -> int | None:
        """Returns the message's only ordinal word, as 2 for "the second one"; -1 for "the last"."""
        tokens, items = self.lexicon.find_terminals(message.read_text)
        ordinals = [item.meaning for item in items if item.category == "ORDINAL" and tokens[item.start].text.isalpha()]
        ordinals += [-1 for item in items if item.category == "FINAL"]
        return ordinals[0] if len(ordinals) == 1 else None

    def find_extreme(self, message: TokenizedMessage) -> int | None:
        """Returns 0 for "the earlier one", -1 for "the later one", and otherwise None."""
        items = self.lexicon.find_terminals(message.read_text)[1]
        articles = {item.end for item in items if item.category == "THE"}
        indices = {item.meaning for item in items if item.category == "EXTREME" and item.start in articles}
        return indices.pop() if len(indices) == 1 else None

    def refine_value(self, slot: str, unresolved_text: str, words: str, context: SpanContext) -> Value | None:
        """Returns the value of `unresolved_text` given the clarifying `words`, as "8:15" is given "evening"."""
        texts = (f"{unresolved_text} {words}", unresolved_text)
        values = (
            self._reader.normalize_value(slot, text, self.build_resolution_context(slot, text, context))
            for text in texts
        )
        return next(filter(None, values), None)

    def is_canonical(self, slot: str, value: str) -> bool:
        """Returns whether `value`, which another slot holds, is a value of `slot` as it stands."""
        normalized = self._reader.normalize_value(slot, value, ResolutionContext(hours=tuple(range(1, 13))))
        return normalized is not None and normalized.text == value

    def shift_value(self, slot: str, value: SlotValue, amount_text: str, sign: int) -> Value | None:
        """Returns `value` plus `sign` times the amount, or None if either cannot be read."""
        kind, current = self._specs[slot].type or "", str(value.value)
        amount = self.grammar.parse(amount_text, "duration" if kind in _TIME_FORMATS else kind, ResolutionContext())
        try:
            if amount and kind in ("number", "money") and amount.currency in (None, value.currency):
                total = Decimal(current) + sign * Decimal(amount.text)
                return Value(f"{total:f}", value.currency) if total >= 0 or current.startswith("-") else None
            if amount and kind in _TIME_FORMATS and (match := _ISO_DURATION(amount.text)):
                weeks, days, hours, minutes, seconds = (sign * int(part or 0) for part in match.groups())
                start = datetime.strptime(current, _TIME_FORMATS[kind])
                shifted = start + timedelta(days, seconds, minutes=minutes, hours=hours, weeks=weeks)
                # A time cannot cross midnight, and a date cannot move by hours.
                is_exact = (
                    datetime.strptime(text := shifted.strftime(_TIME_FORMATS[kind]), _TIME_FORMATS[kind]) == shifted
                )
                return Value(text) if is_exact else None
        except (ArithmeticError, ValueError):
            return None
        return None


def _parse_date(value: SlotValue | None) -> date | None:
    """Returns None for `dontcare`, and for any other text that a program may have set."""
    try:
        return value and datetime.strptime(str(value.value), _TIME_FORMATS["date"]).date()
    except ValueError:
        return None
