"""Infers a model's heads and label sets from the training data."""

import logging
from collections import defaultdict
from difflib import get_close_matches
from functools import reduce
from typing import Any, NamedTuple

from ..data.annotations import (
    Conversations,
    chain_messages,
)
from ..data.summary import group_similar_names
from ..remote_code.domain_schema import SLOT_TYPES, DomainSchema, SlotSpec
from ..remote_code.errors import InputError
from ..remote_code.label_config import LabelConfig
from ..remote_code.messages import CLASS_LABELS, LABELS, SPEAKERS, STATE
from ..runtime.cldr import load_locale
from ..runtime.language_detection import detect_language
from .categorical_slots import find_categorical_slots
from .corpus import AnnotatedCorpus
from .value_rules import derive_value_rules, find_extractable_slots

logger = logging.getLogger(__name__)

_TYPO_SIMILARITY = 0.8


class _ObservedLabels(NamedTuple):
    """What the data has for each kind of label, such as "intent" or "slots"."""

    names: dict[str, set[str]]
    roles: dict[str, set[str]]
    min_list_lengths: dict[str, int]  # 0 or 1, for the kinds whose labels are lists


def build_domain_schema(corpus: AnnotatedCorpus, slot_types: dict[str, str]) -> DomainSchema:
    """Merges the declarations of all sources, and then applies `slot_types`."""
    domain = reduce(DomainSchema.merged, (source.declarations for source in corpus.sources), DomainSchema())
    if not isinstance(slot_types, dict):
        raise InputError(f'slot_types must be a dict such as {{"when": "date"}}, not {type(slot_types).__name__}')
    known_slots = corpus.slot_names.union(domain.slots)
    for slot, slot_type in slot_types.items():
        if slot_type not in SLOT_TYPES:
            raise InputError(
                f"the type {slot_type!r} of the slot {slot!r} is unknown; use one of {', '.join(SLOT_TYPES)}"
            )
        # A slot needs no example, so an unknown name is an error only if it looks like a typo of a known one.
        matches = get_close_matches(str(slot), known_slots - slot_types.keys(), 1, _TYPO_SIMILARITY)
        if matches and slot not in known_slots:
            raise InputError(
                f"a type is given for {slot!r}, but the training data has no such slot; did you mean {matches[0]!r}? "
                "If it is a new slot, declare it in a schema"
            )
    typed_slots = {slot: SlotSpec(slot_type) for slot, slot_type in slot_types.items()}
    return domain.merged(DomainSchema(slots=typed_slots))


def learn_schema(
    corpus: AnnotatedCorpus, domain: DomainSchema, repairs_spans: bool
) -> tuple[LabelConfig, dict[str, Any]]:
    """Returns a schema with heads for the labels of `corpus.train` and the declared slots, and the value rules."""
    names, roles, min_list_lengths = _collect_labels(corpus.train)
    language = domain.language or detect_language(corpus.get_texts())
    rules = derive_value_rules(corpus.train, domain, language, repairs_spans=repairs_spans)
    categories = find_categorical_slots(corpus.train, rules)
    intent_slots = {slot for spec in domain.intents.values() for slot in spec.required + spec.optional}
    if repairs_spans and (declared_slots := intent_slots.union(find_extractable_slots(rules)) - categories.keys()):
        names["slots"] |= declared_slots
        roles["slots"] = roles["slots"] or roles["intent"] or {"user"}
    labels = {label: sorted(names[label]) for label in LABELS if names[label]}
    _warn_about_similar_names(labels)
    tags_keywords = bool(roles["keywords"])
    if not (labels or tags_keywords or categories):
        raise InputError("every label in the training data is empty; give some messages an intent, topic, act or slots")
    spans_have_values = bool(repairs_spans or domain.slots or domain.synonyms)
    schema = LabelConfig(
        language=load_locale(language)["language"].partition("-")[0],
        labels=labels,
        roles=_assign_output_roles(labels, roles, spans_have_values),
        multi_label={label: min_list_lengths[label] for label in labels if label in min_list_lengths},
        categorical_slots=categories,
        tags_keywords=tags_keywords,
        reads_history=any(len(conversation.messages) > 1 for conversation in corpus.train),
    )
    return schema, rules


def _collect_labels(conversations: Conversations) -> _ObservedLabels:
    observed = _ObservedLabels(defaultdict(set), defaultdict(set), {})
    for message in chain_messages(conversations):
        for head, label in message.classes.items():
            observed.names[head].update(label.texts)
            if label.texts or head in CLASS_LABELS:  # a role whose lists are always empty needs no output
                observed.roles[head].add(message.role)
            if label.is_list:
                observed.min_list_lengths[head] = min(observed.min_list_lengths.get(head, 1), len(label.texts))
        observed.names["slots"].update(span.slot for span in message.slots or ())
        for key, labels in (("slots", message.slots), ("keywords", message.keywords), ("values", message.values)):
            if labels:
                observed.roles[key].add(message.role)
    return observed


def _warn_about_similar_names(labels: dict[str, list[str]]) -> None:
    for label, names in labels.items():
        for group in group_similar_names(names):
            logger.warning("In %s, %s are learnt as different labels.", label, " and ".join(map(repr, group)))


def _assign_output_roles(
    labels: dict[str, list[str]], observed_roles: dict[str, set[str]], spans_have_values: bool
) -> dict[str, list[str]]:
    """Returns the roles whose results have each key."""
    roles = {label: observed_roles[label] for label in LABELS if label in labels or label in ("values", "keywords")}
    if spans_have_values:
        roles["values"] |= observed_roles["slots"]
    roles[STATE] = {"user"} if roles["values"] else set()
    roles["keywords"] = roles["keywords"] or observed_roles["topic"]
    return {label: [role for role in SPEAKERS if role in members] for label, members in roles.items() if members}
