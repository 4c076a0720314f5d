"""Learns the contents of values.json: how spans are normalized, and how reliable an entity without a span is."""

import logging
from typing import Any

from tokenizers import Tokenizer

from ..data.annotations import (
    Conversations,
    chain_original_messages,
)
from ..labeling.lexicon import list_vocabulary_words
from ..remote_code.domain_schema import DomainSchema, SlotSpec
from ..remote_code.entity_grammar import PARSED_TYPES, Grammar, get_grammar
from ..remote_code.entity_tokens import fold_text
from ..remote_code.values_reader import ValueNormalizer
from ..remote_code.values_rules import get_synonym_key
from ..runtime.cldr import load_locale
from .base import load_base_tokenizer
from .slot_types import infer_slot_type
from .span_statistics import SpanStatistics
from .synonyms import find_synonym_sources, learn_synonyms, redact_format_1_synonyms, redact_rare_synonyms
from .value_examples import SlotEvidence
from .value_styles import learn_styles

logger = logging.getLogger(__name__)

_INHERITED_KEYS = ("type", "style", "borrows", "listed")  # of a slot's rule, kept if new data does not set them


def derive_value_rules(
    conversations: Conversations, declarations: DomainSchema, language: str = "en", *, repairs_spans: bool = True
) -> dict[str, Any]:
    """Returns JSON-serializable rules for a `ValueNormalizer`. `declarations` take precedence over the labels.

    Without `repairs_spans`, the tagger's spans are never adjusted, and no type is inferred from spans.
    """
    evidence = SlotEvidence(conversations)
    rules: dict[str, Any] = {"declarations": declarations.to_json(), "repairs_spans": repairs_spans}
    if language != "en":
        rules["locale"] = load_locale(language)
    grammar = get_grammar(rules.get("locale"))
    specs = {slot: declarations.slots.get(slot, SlotSpec()) for slot in sorted({*evidence.slots, *declarations.slots})}
    slot_types = _resolve_slot_types(specs, evidence, grammar, repairs_spans)
    rules["slots"] = slot_rules = _learn_normalization(slot_types, declarations, evidence, grammar)
    synonyms = sorted(declarations.synonyms.items())
    rules["synonyms"] = {get_synonym_key(text): value for text, value in synonyms if text != value}
    if language == "en" and any(spec.choices or spec.lookups for spec in specs.values()):
        add_real_words(rules, load_base_tokenizer())

    statistics = SpanStatistics(
        [message for message in chain_original_messages(conversations) if message.slots is not None], rules
    )
    for slot, rule in slot_rules.items():
        is_declared = _declares_type(specs[slot]) or bool(specs[slot].lookups or rule["listed"])
        rule |= statistics.build_slot_rule(slot, is_declared)
    rules["negative_intents"] = statistics.find_negative_intents()
    rules["slots"] = {slot: _omit_defaults(slot_rules[slot]) for slot in specs}
    return rules


def _declares_type(spec: SlotSpec) -> bool:
    return bool(spec.type or spec.choices or spec.pattern)


def _omit_defaults(rule: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in rule.items() if value and value != "text"}


def _resolve_slot_types(
    specs: dict[str, SlotSpec], evidence: SlotEvidence, grammar: Grammar, use_spans: bool
) -> dict[str, str]:
    inferred = {
        slot: infer_slot_type(slot, evidence, grammar, use_spans)
        for slot, spec in specs.items()
        if not _declares_type(spec)
    }
    if summary := ", ".join(f"{slot}={slot_type}" for slot, slot_type in inferred.items() if slot_type != "text"):
        logger.info("Slot types that follow from the labels: %s. A schema or --slot-type can change them.", summary)
    return {slot: inferred.get(slot) or spec.type or "text" for slot, spec in specs.items()}


def _learn_normalization(
    slot_types: dict[str, str], declarations: DomainSchema, evidence: SlotEvidence, grammar: Grammar
) -> dict[str, dict[str, Any]]:
    """Returns each slot's type, parsing style and synonyms."""
    synonyms = {slot: learn_synonyms(evidence.examples[slot], slot_types[slot], grammar) for slot in slot_types}
    text_synonyms = {slot: synonyms[slot] for slot in slot_types if slot_types[slot] not in PARSED_TYPES}
    slot_rules: dict[str, dict[str, Any]] = {}
    for slot_type in sorted(set(slot_types.values())):
        slots = [slot for slot in slot_types if slot_types[slot] == slot_type]
        for slot, style in learn_styles(slot_type, slots, evidence, grammar).items():
            slot_rules[slot] = {
                "type": slot_type,
                "style": style,
                "synonyms": redact_rare_synonyms(synonyms[slot], evidence),
                "borrows": find_synonym_sources(slot, text_synonyms, evidence) if slot in text_synonyms else [],
                "listed": _select_global_synonyms(slot, declarations, evidence) if slot in text_synonyms else {},
            }
    return slot_rules


def _select_global_synonyms(slot: str, declarations: DomainSchema, evidence: SlotEvidence) -> dict[str, str]:
    """Rasa's synonyms name no slot, so each applies to the slots that are known to have its text or its value."""
    spec, synonyms = declarations.slots.get(slot, SlotSpec()), declarations.synonyms
    keys = {
        get_synonym_key(text) for text in (*evidence.spans[slot], *evidence.values[slot], *spec.lookups, *spec.choices)
    }
    values = {value for text, value in synonyms.items() if {get_synonym_key(text), get_synonym_key(value)} & keys}
    return {value: value for value in values} | {text: value for text, value in synonyms.items() if value in values}


def add_real_words(rules: dict[str, Any], tokenizer: Tokenizer) -> None:
    """Records the vocabulary words that fuzzy matching would take for typos of listed values, except plurals."""
    reader = ValueNormalizer(rules)
    if reader.listed_slots:
        fuzzy_matches = (
            (word, reader.gazetteer.find_spellings(word)) for word in map(fold_text, list_vocabulary_words(tokenizer))
        )
        real_words = {
            word
            for word, matches in fuzzy_matches
            if matches and all(word not in (listed, f"{listed}s") for listed, _ in matches)
        }
        rules["real_words"] = sorted(real_words.union(reader.rules.real_words))


def find_extractable_slots(rules: dict[str, Any]) -> list[str]:
    """Returns the declared slots whose values can be extracted without any example."""
    return [
        slot
        for slot, spec in DomainSchema.from_json(rules["declarations"]).slots.items()
        if spec.type not in (None, "text") or spec.choices or spec.pattern or spec.lookups
    ]


def merge_value_rules(old: dict[str, Any], new: dict[str, Any], slots: list[str]) -> dict[str, Any]:
    """Returns the `new` rules, with the declarations of `old` and its rules for `slots` wherever `new` has none."""
    domain = DomainSchema.from_json(old.get("declarations", {})).merged(
        DomainSchema.from_json(new.get("declarations", {}))
    )
    slot_rules = {slot: dict(rule) for slot, rule in new["slots"].items()}
    for slot in set(slots) & old.get("slots", {}).keys():
        slot_rules[slot] = _merge_slot_rule(old["slots"][slot], slot_rules.get(slot, {}), "repairs_spans" not in old)
        if (spec := domain.slots.get(slot)) and _declares_type(spec):
            slot_rules[slot] |= {"type": spec.type or "text", "is_certain": True}
    for rule in slot_rules.values():
        if "borrows" in rule:
            rule["borrows"] = [slot for slot in rule["borrows"] if slot in slot_rules]
    if "dialogue" in old and "dialogue" in new:
        new = new | {"dialogue": _merge_dialogue_rules(old["dialogue"], new["dialogue"])}
    synonyms = old.get("synonyms", {}) | new["synonyms"]
    return new | {"slots": slot_rules, "synonyms": synonyms, "declarations": domain.to_json()}


def _merge_slot_rule(old: dict[str, Any], new: dict[str, Any], is_format_1: bool) -> dict[str, Any]:
    synonyms = redact_format_1_synonyms(old.get("synonyms", {})) if is_format_1 else old.get("synonyms", {})
    inherited = {key: value for key, value in old.items() if key in _INHERITED_KEYS or not new}
    return inherited | new | {"synonyms": synonyms | new.get("synonyms", {})}


def _merge_dialogue_rules(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    """Keeps the old state tracker until state labels train a new one, unless a task has slots that it never saw."""
    tasks = {
        task: list(dict.fromkeys([*new["tasks"].get(task, ()), *old["tasks"].get(task, ())]))
        for task in old["tasks"] | new["tasks"]
    }
    covers_tasks = all(set(slots) <= set(old["tasks"].get(task, ())) for task, slots in new["tasks"].items())
    merged = {
        "tasks": tasks,
        "moves": old["moves"] | new["moves"],
        "given_by_user": sorted({*old["given_by_user"], *new["given_by_user"]}),
    }
    return (old if covers_tasks else {}) | new | merged
