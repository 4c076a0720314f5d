"""Learns mappings from span texts to values, and redacts the rare ones, which may be personal data."""

import re
from collections import Counter, defaultdict

from ..remote_code.entity_grammar import CATEGORIES_BY_TYPE, Grammar
from ..remote_code.values_rules import get_synonym_key, hash_word
from .slot_types import has_digit
from .value_examples import CALENDAR_PATTERN, ExampleCounts, SlotEvidence

# A date, time or number in any notation that labels are likely to use.
_NUMERIC_PATTERN = re.compile(r"[-+$€£]?\d[-+\d\s:/.,TZ]*(?:[ap]m)?", re.IGNORECASE)
_MAX_CASE_MASK_BITS = 52  # that a JSON number holds exactly

StoredSynonyms = dict[str, str | int]  # an int is a bit mask of the key's capitals


def learn_synonyms(examples: ExampleCounts, slot_type: str, grammar: Grammar) -> dict[str, str]:
    """Maps each text to its majority value, if that is the label more often than the text itself is."""
    value_counts: dict[str, Counter[str]] = defaultdict(Counter)
    identity_counts: Counter[str] = Counter()
    for (text, value, _), count in examples.items():
        value_counts[get_synonym_key(text)][value] += count
        identity_counts[get_synonym_key(text)] += count * (text == value)
    synonyms = {}
    for key, counts in sorted(value_counts.items()):
        value, count = counts.most_common(1)[0]
        # A single label may be an error, unless the text and the value are similar.
        is_similar = key[:1] == value[:1].casefold() or set(key.split()) & set(get_synonym_key(value).split())
        is_majority = count > identity_counts[key] and 2 * count > counts.total()
        if is_majority and (count > 1 or is_similar) and not _is_computed_value(key, value, slot_type, grammar):
            synonyms[key] = value
    return synonyms


def _is_computed_value(text: str, value: str, slot_type: str, grammar: Grammar) -> bool:
    """Returns whether this is a date, time or number. Those must not be memorized: "tomorrow" changes daily."""
    if _NUMERIC_PATTERN.fullmatch(value) or CALENDAR_PATTERN.search(value):
        return True
    if slot_type in CATEGORIES_BY_TYPE:
        return has_digit(value) or bool(grammar.parse_meanings(text, slot_type))
    return has_digit(value) and bool(grammar.parse_meanings(text, "date"))


def redact_rare_synonyms(synonyms: dict[str, str], evidence: SlotEvidence) -> StoredSynonyms:
    """Hashes each rare text, and drops each rare value unless it differs from its text only in case."""
    stored: StoredSynonyms = {}
    for key, value in synonyms.items():
        if stored_value := value if evidence.is_frequent(value) else _encode_case_mask(key, value):
            stored[evidence.hash_if_rare(key)] = stored_value
    return stored


def redact_format_1_synonyms(synonyms: dict[str, str]) -> StoredSynonyms:
    """Format 1 stores no counts, so a value counts as frequent only if several texts map to it."""
    text_counts = Counter(synonyms.values())
    stored = {
        key: value if text_counts[value] > 1 else _encode_case_mask(key, value) for key, value in synonyms.items()
    }
    return {hash_word(key): value for key, value in stored.items() if value}


def _encode_case_mask(key: str, value: str) -> int:
    """Returns a bit mask of the capitals in `value`, or 0 if it differs from `key` in more than case."""
    if value.lower() != key or len(key) != len(value) or len(key) > _MAX_CASE_MASK_BITS:
        return 0
    return sum(character.isupper() << index for index, character in enumerate(value))


def find_synonym_sources(slot: str, synonyms: dict[str, dict[str, str]], evidence: SlotEvidence) -> list[str]:
    """Returns the slots whose values overlap those of `slot`, and whose synonyms contradict none of its examples."""
    values = {name: {example.value for example in evidence.examples[name]} for name in synonyms}
    overlaps = {}
    for source, source_synonyms in synonyms.items():
        overlap, smaller_size = len(values[slot] & values[source]), min(len(values[slot]), len(values[source]))
        if source != slot and source_synonyms and overlap >= max(1, min(2, smaller_size), smaller_size / 4):
            pairs = ((get_synonym_key(text), value) for text, value, _ in evidence.examples[slot])
            if all(key in synonyms[slot] or source_synonyms.get(key, value) == value for key, value in pairs):
                overlaps[source] = overlap
    return sorted(overlaps, key=lambda source: -overlaps[source])
