"""Counts where the values of labelled states came from, which determines the state network's candidates."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from ...labeling.state_values import get_common_prefix_length
from ...remote_code.dialogue_candidates import CURRENT, NetworkInput, format_source, truncate_words
from ...remote_code.dialogue_cues import CANCEL_CATEGORIES
from ...remote_code.dialogue_state import ASSISTANT, USER, Changes, Entry
from ...remote_code.values_rules import hash_word
from ..value_examples import MIN_CONVERSATION_COUNT
from .replay import Replay, Target, list_accepted_keys

_MAX_PLAIN_VALUE_COUNT, _MAX_VALUE_COUNT, _MAX_IMPLIED_COUNT = 300, 3000, 12  # for each slot
_MIN_COUNT = 3  # of a source, a suffix or an implied value
_MIN_SOURCE_SHARE, _MIN_IMPLIED_SHARE = 0.005, 0.01  # of a slot's new values
_MIN_ASSOCIATION_SHARE = 0.2  # of a word's messages that must introduce the value
_ASSOCIATION_LEVEL_COUNT = 5


class _Statistics:
    """Counts over the new values of labelled states.

    Attributes:
        sources: By frame name and slot, the count of each source, and the total under "".
        values: By slot, the count of each value.
        conversations: By value, the keys of the conversations that have it.
        unmentioned: By slot, the count of each value that no message mentions.
        suffixes: By slot, the count of each pair of a span's suffix and its value's.
        words: The number of messages with each word prefix.
        associations: The count of each word prefix with a slot and a value that the message does not contain.
        cancellations: The number of bare cancellations, by whether the state kept any value.
    """

    def __init__(self) -> None:
        self.sources: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
        self.values: dict[str, Counter[str]] = defaultdict(Counter)
        self.conversations: dict[str, set[int]] = defaultdict(set)
        self.unmentioned: dict[str, Counter[str]] = defaultdict(Counter)
        self.suffixes: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
        self.words, self.associations = Counter[str](), Counter[tuple[str, str, str]]()
        self.cancellations = Counter[bool]()

    def count_message(self, inputs: NetworkInput, target: Target) -> Changes:
        """Counts a user message, and returns the changes that its label implies."""
        state, frame, text = target.state, inputs.dialogue.frame, inputs.text
        if state is None:
            return {}
        if text.has_cue(*CANCEL_CATEGORIES) and not text.content and frame:
            self.cancellations[bool(state)] += 1
        words = set(truncate_words([text.words[index] for index in text.content]))
        self.words.update(words)
        changes: Changes = dict.fromkeys(frame.keys() - state.keys())
        for slot, label in state.items():
            keys = list_accepted_keys(state, slot)
            if not any(label.texts) or (slot in frame and str(frame[slot].value).lower() in keys):
                continue
            matches = {source: value for source, value in _list_sources(inputs) if str(value).lower() in keys}
            is_same_slot = any(format_source(origin, True, slot) in matches for origin in (CURRENT, USER, ASSISTANT))
            self.sources[inputs.dialogue.frame_name][slot].update(["", *(() if is_same_slot else matches)])
            value = next(iter(matches.values()), label.text)
            changes[slot] = Entry(value, inputs.message_index)
            if isinstance(value, str):
                self.conversations[value].add(target.conversation_key)
                self._count_value(inputs, slot, value, set(matches), words)
        return changes

    def _count_value(self, inputs: NetworkInput, slot: str, value: str, sources: set[str], words: set[str]) -> None:
        self.values[slot][value] += 1
        is_literal, current = value.lower() in inputs.result["content"].lower(), format_source(CURRENT, True, slot)
        if not is_literal and sources <= {current}:
            self.associations.update((word, slot, value) for word in words)
        spans = [span["value"] for span in inputs.result.get("slots", ()) if span["slot"] == slot]
        self.unmentioned[slot][value] += not (is_literal or spans or (sources and current not in sources))
        self.suffixes[slot].update(_list_suffix_pairs(spans, value))


def learn_tables(replay: Replay) -> tuple[dict[str, Any], dict[str, Counter[str]]]:
    """Returns the tables of `CandidateGenerator` with `obeys_cancelling`, and the count of each slot's new values."""
    counts = _Statistics()
    replay.run(counts.count_message)
    untyped = [slot for slot in counts.values if not replay.normalizer.get_slot(slot).kind]
    # A checkpoint stores in plain text only the choices, and the values that several conversations have.
    common = {value for value, keys in counts.conversations.items() if len(keys) >= MIN_CONVERSATION_COUNT}
    common.update(*replay.schema.categorical_slots.values())
    known = {
        slot: sorted(value if value in common else hash_word(value.lower()) for value in values)
        for slot, values in counts.values.items()
        if slot in untyped or slot in replay.schema.categorical_slots
        if len(common.intersection(values)) <= _MAX_PLAIN_VALUE_COUNT and len(values) <= _MAX_VALUE_COUNT
    }
    implied = {
        slot: _select_implied(counts.unmentioned[slot], values.total(), common, slot not in untyped)
        for slot, values in counts.values.items()
    }
    associations = defaultdict(list)
    for (word, slot, value), count in sorted(counts.associations.items()):
        share = count / (counts.words[word] + 1)
        if count > 1 and share >= _MIN_ASSOCIATION_SHARE and value in known.get(slot, ()):
            associations[hash_word(word)].append((slot, value, int(share * _ASSOCIATION_LEVEL_COUNT)))
    tables = {
        "signs": dict(associations),
        "sources": {
            name: {slot: _select_sources(sources) for slot, sources in slots.items()}
            for name, slots in counts.sources.items()
        },
        "implied": {slot: values for slot, values in implied.items() if values},
        "known": known,
        "endings": {
            slot: dict(pair for pair, count in counts.suffixes[slot].most_common()[::-1] if count >= _MIN_COUNT)
            for slot in untyped
        },
        "obeys_cancelling": counts.cancellations[True] < _MIN_COUNT + counts.cancellations[False],
    }
    return tables, counts.values


def _list_sources(inputs: NetworkInput) -> Iterator[tuple[str, Any]]:
    for slot, value in inputs.result.get("values", {}).items():
        yield format_source(CURRENT, True, slot), value
    for (origin, frame_name, slot), entry in inputs.dialogue.history.items():
        yield format_source(origin, frame_name == inputs.dialogue.frame_name, slot), entry.value


def _select_implied(unmentioned: Counter[str], total: int, common: set[str], is_typed: bool) -> list[str]:
    """An unmentioned date or number is a tagger error, and not a value to guess."""
    min_count = max(_MIN_COUNT, _MIN_IMPLIED_SHARE * total)
    return [
        value
        for value, count in unmentioned.most_common(_MAX_IMPLIED_COUNT)
        if count >= min_count and value in common and not (is_typed and any(map(str.isdecimal, value)))
    ]


def _select_sources(counts: Counter[str]) -> list[str]:
    min_count = max(min(max(_MIN_COUNT, _MIN_SOURCE_SHARE * counts[""]), counts[""] / 4), 2)
    return sorted(source for source, count in counts.items() if source and count >= min_count)


def _list_suffix_pairs(spans: list[str], value: str) -> Iterator[tuple[str, str]]:
    """Yields the suffixes of each inflected span and of `value`, both starting at their last common letter."""
    for span in map(str.lower, spans):
        prefix_length = get_common_prefix_length(span, value.lower())
        if span != value.lower() and prefix_length >= max(4, len(span) - 3, len(value) - 3):
            yield span[prefix_length - 1 :], value.lower()[prefix_length - 1 :]
