"""Detects words around a value that negate it, correct it, make it a bound or give its part of the day."""

import re
from functools import lru_cache

from .entity_chart import Item
from .entity_grammar import TEMPORAL_TYPES
from .entity_tokens import Token
from .values_alternatives import NUMBER_CATEGORIES, VALUE_CATEGORIES, find_alternative_span
from .values_mentions import Mention, find_overlapping
from .values_reader import PreparedSlot, ValueNormalizer

_WINDOW_LENGTH = 60  # characters on each side of a value that are searched for cues
_MAX_MESSAGE_LENGTH = 1200  # characters that are searched for cues which apply to a whole message
# Categories that may stand between a cue and its value: "not at 7", "anything but the Italian".
_SKIPPED_CATEGORIES = {"A", "THE", "AT", "ON", "IN", "FOR", "TO", "FROM", "OF", "FILLER", "ANY"}
_MAX_SKIPPED_WORDS = 3
_ORDERED_TYPES = (*TEMPORAL_TYPES, "duration", "number", "money")
_OBJECT_CATEGORIES = VALUE_CATEGORIES | {"THE", "A", "WHICH", "MONTH", "SHORT_MONTH", "SHORT_WEEKDAY", "HOLIDAY"}
_OPERATOR_CATEGORIES = {"OR", "DASH", "TO", "COMMA"}  # one of these adjoins a value that has an alternative
_match_location_name = re.compile(r"(?: [A-Z]\w+){1,3} ([a-z]+)").match

_Span = tuple[int, int]
_CueOffsets = dict[str, int]  # by category, the start of a cue before a value or the end of one after it


class CueDetector:
    def __init__(self, normalizer: ValueNormalizer) -> None:
        self._normalizer = normalizer
        self._find_terminals = lru_cache(maxsize=2048)(normalizer.grammar.lexicon.find_terminals)
        types = [rule.type for rule in normalizer.rules.slots.values()]
        self._shared_types = {kind for kind in types if types.count(kind) > 1}

    def mark_mentions(self, mentions: list[Mention], text: str, can_negate: bool) -> None:
        """Sets `is_rejected` and `bound` on `mentions`, which are in text order."""
        previous_by_slot: dict[str, Mention] = {}
        last_by_slot = {mention.slot: mention for mention in mentions}
        for index, mention in enumerate(mentions):
            window_start, window_end = _get_window(mentions, index, len(text))
            before = self._find_leading_cues(text, window_start, mention.value_start)
            after = self._find_trailing_cues(text, mention.value_end, window_end)
            earlier, previous_by_slot[mention.slot] = previous_by_slot.get(mention.slot), mention
            mention.bound = self._find_bound(mentions, index, before, after, text)
            if mention.bound:  # "not before 6" is no negation
                continue
            is_first, has_later = earlier is None, mention is not last_by_slot[mention.slot]
            is_untyped = not self._normalizer.get_slot(mention.slot).kind
            if can_negate and _is_negated(before, after, text, is_first, has_later, is_untyped):
                mention.is_rejected = True
            elif earlier and earlier.is_rejected and "OR" in before and window_start == earlier.value_end:
                mention.is_rejected = not text[window_start : before["OR"]].strip(" ,")  # "no onions or leeks"
            elif earlier:
                gap = text[max(earlier.value_end, mention.value_start - 2 * _WINDOW_LENGTH) : mention.value_start]
                earlier.is_rejected |= self._has_category(gap, "CORRECTION", "NO")

    def is_negated(self, text: str, span: _Span, is_untyped: bool) -> bool:
        """Whether `text` rules out the only value at `span`. A leading "no" does that only if it `is_untyped`."""
        before = self._find_leading_cues(text, max(span[0] - _WINDOW_LENGTH, 0), span[0])
        after = self._find_trailing_cues(text, span[1], span[1] + _WINDOW_LENGTH)
        return "BOUND" not in before and _is_negated(before, after, text, True, False, is_untyped)

    def find_alternatives(self, text: str, start: int, end: int) -> _Span | None:
        """Returns the span of "3 or 4", "3-4" or "3 to 4" if `text[start:end]` is one of its two values."""
        offset = max(start - _WINDOW_LENGTH // 2, 0)
        tokens, items = self._find_terminals(text[offset : end + _WINDOW_LENGTH // 2])
        span = find_alternative_span(tokens, items, start - offset, end - offset)
        return span and (span[0] + offset, span[1] + offset)

    def is_range(self, gap: str) -> bool:
        """Whether `gap`, the text between two values, is only "to" or a dash."""
        if not 0 < len(gap) < _WINDOW_LENGTH:
            return False
        tokens, items = self._find_terminals(gap)
        ends = {len(tokens)} | {item.start for item in items if item.category == "THE" and item.end == len(tokens)}
        return any(item.category in ("TO", "DASH") and not item.start and item.end in ends for item in items)

    def is_end_slot(self, name: str) -> bool:
        """Whether the slot's name marks the end of a range, as "return_date" and "check_out" do."""
        return "LAST_END" in self._normalizer.get_slot(name).name_categories

    def find_week_offsets(self, text: str) -> set[int]:
        """Returns a set with 1 if `text` has "next week", and with -1 if it has "last week"."""
        items = self._find_terminals(text[:_MAX_MESSAGE_LENGTH])[1]
        weeks = [item for item in items if item.category == "ONE_UNIT" and item.meaning == "week"]
        return {
            min(item.meaning, 1)
            for week in weeks
            for item in items
            if (item.category == "WHICH" and item.end == week.start)
            or (item.category == "WHICH_AFTER" and item.start == week.end)
        } - {0}

    def has_past_tense(self, text: str) -> bool:
        """Whether `text` has a past-tense cue such as "did I"."""
        return self._has_category(text[:_MAX_MESSAGE_LENGTH], "PAST_TENSE")

    def get_part_of_day(self, text: str, time: Mention, mentions: list[Mention]) -> int | None:
        """Returns the part of the day for `time`, if `text` names only one outside its other mentions."""
        tokens, items = self._find_terminals(text[:_MAX_MESSAGE_LENGTH])
        others = [
            mention
            for mention in find_overlapping(mentions, 0, _MAX_MESSAGE_LENGTH)
            if mention is not time and self._normalizer.get_slot(mention.slot).kind != "date"
        ]
        # "Good morning" and "for 1 night" name no part of the day.
        excluded_starts = {item.end for item in items if item.category in {"GREETING", "A", *NUMBER_CATEGORIES}}
        parts = {
            item.meaning
            for item in items
            if item.category == "DAY_HINT" or (item.category == "PART_OF_DAY" and item.start not in excluded_starts)
            if not any(mention.overlaps(*tokens[item.start][1:]) for mention in others)
        }
        # "Dinner tonight" names two parts that agree.
        return max(parts) if parts and (min(parts) >= 12 or len(parts) == 1) else None

    def _has_category(self, text: str, *categories: str) -> bool:
        return any(item.category in categories for item in self._find_terminals(text)[1])

    def _find_bound(
        self, mentions: list[Mention], index: int, before: _CueOffsets, after: _CueOffsets, text: str
    ) -> _Span | None:
        """Returns the span of the bound, alternative or foreign time that `mentions[index]` is part of."""
        mention = mentions[index]
        slot, span = self._normalizer.get_slot(mention.slot), mention.bound
        if slot.kind in _ORDERED_TYPES and not slot.rule.is_bound:
            span = _find_explicit_bound(
                mention, before, after, has_other_end=slot.kind in self._shared_types
            ) or self._find_time_bound(mention, slot, before, after, text)
            if not span and not _OPERATOR_CATEGORIES.isdisjoint((*before, *after)):
                span = self._find_untagged_alternative(mentions, index, text)
        if not span and slot.kind in ("time", "datetime"):
            location = _match_location_name(text, mention.value_end)
            if location and self._has_category(location[1], "TIME_WORD"):  # "7 pm London time"
                return mention.value_start, location.end()
        return span

    def _find_time_bound(
        self, mention: Mention, slot: PreparedSlot, before: _CueOffsets, after: _CueOffsets, text: str
    ) -> _Span | None:
        """Returns the span of "by 8 pm" or "from 6 pm on", unless the slot's name says that it holds that bound."""
        if slot.kind not in TEMPORAL_TYPES:
            return None
        range_ends = slot.name_categories if slot.kind == "date" else ()
        if "TIME_BOUND" in before and "DEADLINE" not in slot.name_categories and "LAST_END" not in range_ends:
            return before["TIME_BOUND"], mention.value_end
        if "FROM" in before and "ONWARD" in after and "FIRST_END" not in range_ends:
            # In "from 6 pm on Friday", "on" is a preposition.
            items = self._find_terminals(text[after["ONWARD"] : after["ONWARD"] + _WINDOW_LENGTH])[1]
            if not any(item.start == 0 and item.category in _OBJECT_CATEGORIES for item in items):
                return before["FROM"], after["ONWARD"]
        return None

    def _find_untagged_alternative(self, mentions: list[Mention], index: int, text: str) -> _Span | None:
        """Like `find_alternatives`, but ignores the slot's other mentions, which are compared by value."""
        mention = mentions[index]
        if (span := self.find_alternatives(text, mention.value_start, mention.value_end)) is None:
            return None
        for other in mentions[max(index - 1, 0) : index] + mentions[index + 1 : index + 2]:
            gap = text[min(other.value_end, mention.value_end) : max(other.value_start, mention.value_start)]
            # The two ends of a range may fill two slots.
            if other.overlaps(*span) and (other.slot == mention.slot or self.is_range(gap)):
                return None
        return span

    def _find_leading_cues(self, text: str, window_start: int, value_start: int) -> _CueOffsets:
        """Returns the cues before a value. The key ADJACENT marks a "no" directly before it: 1 if a word precedes."""
        tokens, items = self._find_terminals(text[window_start:value_start])
        cues: _CueOffsets = {}
        end = len(tokens)
        for skipped_count in range(_MAX_SKIPPED_WORDS + 1):
            candidates = sorted((item for item in items if item.end == end), key=lambda item: -item.start)
            for item in candidates:
                cues[item.category] = window_start + tokens[item.start].start
                if item.category == "NO" and not skipped_count:
                    cues["ADJACENT"] = any(token.text.isalpha() for token in tokens[: item.start])
                elif item.category == "BOUND":  # "no more than $5" must not be reported as "more than $5"
                    first = max(_list_preceding_starts(item, items, "NO", "NOT"), default=item.start)
                    cues["BOUND"] = window_start + tokens[first].start
                elif item.category == "NOT" and _list_preceding_starts(item, items, "UNLESS"):
                    cues["UNLESS"] = window_start
            skippable_starts = [item.start for item in candidates if item.category in _SKIPPED_CATEGORIES]
            if not skippable_starts or cues.keys() & {"NOT", "NO", "BOUND"}:
                break
            end = min(skippable_starts)
        if cues.keys().isdisjoint(("NOT", "NO")):
            start = _find_verb_negation(tokens, items, is_message_start=not window_start)
            if start is not None:
                cues["NOT"] = window_start + start
        return cues

    def _find_trailing_cues(self, text: str, value_end: int, window_end: int) -> _CueOffsets:
        """Returns the cues directly after a value. The key ALTERNATIVE marks a second value that has no mention."""
        tokens, items = self._find_terminals(text[value_end:window_end])
        starts = {0} | {item.end for item in items if item.start == 0 and item.category == "COUNTED"}
        cues = {item.category: value_end + tokens[item.end - 1].end for item in items if item.start in starts}
        if cues.keys() & {"OR", "DASH", "TO"} and len(tokens) <= _MAX_SKIPPED_WORDS:
            for item in items:
                if item.start == 1 and item.category in NUMBER_CATEGORIES:
                    cues["ALTERNATIVE"] = value_end + tokens[item.end - 1].end
        if (correction_end := _find_bare_correction(tokens, items)) is not None:
            cues["ALTERNATIVE"] = value_end + correction_end
        return cues


def _get_window(mentions: list[Mention], index: int, text_length: int) -> _Span:
    """Returns the span around `mentions[index]` that is searched for cues, which stops at other mentions."""
    previous_end = mentions[index - 1].value_end if index else 0
    next_start = mentions[index + 1].value_start if index + 1 < len(mentions) else text_length
    mention = mentions[index]
    return max(previous_end, mention.value_start - _WINDOW_LENGTH), min(next_start, mention.value_end + _WINDOW_LENGTH)


def _list_preceding_starts(item: Item, items: list[Item], *categories: str) -> list[int]:
    return [other.start for other in items if other.category in categories and other.end == item.start]


def _find_explicit_bound(
    mention: Mention, before: _CueOffsets, after: _CueOffsets, has_other_end: bool
) -> _Span | None:
    """`has_other_end` says that a second slot has this type, so that "until" may mark the end of a range."""
    start = before.get("BOUND", before.get("RECURRING", None if has_other_end else before.get("END_BOUND")))
    end = after.get("BOUND_AFTER") or after.get("ALTERNATIVE")
    if start is None and end is None:
        return None
    return mention.value_start if start is None else start, end or mention.value_end


def _is_negated(
    before: _CueOffsets, after: _CueOffsets, text: str, is_first: bool, has_later: bool, is_untyped: bool
) -> bool:
    """`is_first` and `has_later` give the mention's position among those of its slot."""
    if "NOT_AFTER" in after:
        return True
    if "UNLESS" in before:  # "why not Friday"
        return False
    if "NO" not in before or before.get("NOT", before["NO"]) < before["NO"]:
        return "NOT" in before
    # Transcripts lack commas, so "no 8 pm" is an answer and "7 no 8" a correction, unless "no" also means "not".
    if is_untyped and "ADJACENT" in before and (is_first or before["ADJACENT"]):  # "no onions"
        return True
    if not text[: min(before["NO"], _WINDOW_LENGTH)].strip():
        return has_later
    return "NOT" in before or (is_first and has_later and "ADJACENT" in before)


def _find_verb_negation(tokens: list[Token], items: list[Item], is_message_start: bool) -> int | None:
    """Returns the start of "don't want", or of a clause-initial "don't", within a few words before the value."""
    for item in items:
        if item.category in ("NOT_WANTED", "DO_NOT") and len(tokens) - item.end <= _MAX_SKIPPED_WORDS:
            starts_clause = not tokens[item.start - 1].text.isalpha() if item.start else is_message_start
            is_interrupted = any(not token.text.isalpha() for token in tokens[item.end :]) or any(
                other.start >= item.end and other.category in ("KEEPS", "AND", "CORRECTION") for other in items
            )
            if (starts_clause or item.category == "NOT_WANTED") and not is_interrupted:
                return tokens[item.start].start
    return None


def _find_bare_correction(tokens: list[Token], items: list[Item]) -> int | None:
    """Returns the end of the 8 in "7 pm, actually 8": a number after a correction that no word follows."""
    reachable_starts, has_correction = {0}, False
    for item in items:
        if item.start not in reachable_starts:
            continue
        if has_correction and item.category in NUMBER_CATEGORIES:
            is_bare = item.end == len(tokens) or not tokens[item.end].text.isalpha()
            return tokens[item.end - 1].end if is_bare else None
        if item.category in ("CORRECTION", "NO", "OR", "COMMA", "STOP", "DASH", "AT", "THE"):
            reachable_starts.add(item.end)
            has_correction |= item.category in ("CORRECTION", "NO")
    return None
