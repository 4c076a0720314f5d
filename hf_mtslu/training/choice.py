"""Chooses the default preset from the data."""

import logging

from ..data.annotations import (
    AnnotatedMessage,
    chain_messages,
)
from ..runtime.schema_loading import find_unsupported_reason, list_example_lines
from .arguments import MATCHER
from .corpus import AnnotatedCorpus
from .matcher.examples import select_labelled_messages
from .options import TRACKER_PRESET, Options
from .schema_learning import build_domain_schema
from .tracker.domain_inference import group_slots_by_domain

logger = logging.getLogger(__name__)


def _count_intent_examples(corpus: AnnotatedCorpus) -> int:
    return sum(bool(message.intents) for message in select_labelled_messages(corpus.train + corpus.holdout))


def has_few_examples(corpus: AnnotatedCorpus) -> bool:
    """Returns whether `corpus` has messages with an intent, and few enough of them for the matcher."""
    has_history = any(
        len(conversation.messages) > 1 and not conversation.is_synthetic
        for conversation in corpus.train + corpus.holdout
    )
    max_count = MATCHER.max_conversation_example_count if has_history else MATCHER.max_example_count
    return 0 < _count_intent_examples(corpus) <= max_count


def _needs_tagger(message: AnnotatedMessage) -> bool:
    """Returns whether `message` has a label that the tracker does not predict."""
    is_multi_label = "intent" in message.classes and message.classes["intent"].is_list
    return is_multi_label or bool(message.get_classes("topic") or message.get_classes("act"))


def _is_schema_only(corpus: AnnotatedCorpus, options: Options) -> bool:
    """Returns whether the data is an English schema with tasks, and has no label that the tracker cannot use."""
    conversations, schema = corpus.train + corpus.holdout, build_domain_schema(corpus, {})
    return (
        (not conversations or any(intent.required or intent.optional for intent in schema.intents.values()))
        and not (options.encoder or options.init or options.teacher or options.epochs or schema.topics)
        and all(len(conversation.messages) == 1 for conversation in conversations)
        and not any(map(_needs_tagger, chain_messages(conversations)))
        and find_unsupported_reason(schema, [line.text for line in list_example_lines(conversations)]) is None
    )


def _has_only_domain_states(corpus: AnnotatedCorpus, options: Options) -> bool:
    """Returns whether the data is English, and its only labels are states over the slots of several domains."""
    messages = list(chain_messages(corpus.train + corpus.holdout))
    if not group_slots_by_domain({slot for message in messages for slot in message.state or ()}):
        return False
    schema = build_domain_schema(corpus, {})
    return (
        not (options.encoder or options.init or options.teacher or schema.topics)
        and not any(message.intents or message.slots or _needs_tagger(message) for message in messages)
        and find_unsupported_reason(schema, [message.content for message in messages]) is None
    )


def choose_preset(corpus: AnnotatedCorpus, options: Options) -> str:
    count = _count_intent_examples(corpus)
    if _is_schema_only(corpus, options):
        preset, reason = TRACKER_PRESET, "the data is a schema with no labelled conversations"
    elif _has_only_domain_states(corpus, options):
        preset, reason = TRACKER_PRESET, "the data has only states, over several domains"
    elif options.encoder == "none":
        preset, reason = "fast", "it needs no pretrained encoder"
    elif options.teacher:
        preset, reason = "fast", "a teacher is distilled into the fastest model"
    elif not count:
        preset, reason = "fast", "the data has no intents, which is where a transformer would add most"
    elif has_few_examples(corpus):
        preset, reason = "few-shot", f"it is the most accurate on {count:,} messages with an intent (fast is quicker)"
    else:
        preset, reason = "fast", f"on {count:,} messages with an intent it comes near a transformer, at far less cost"
    logger.info("The preset is %s, since %s.", preset, reason)
    return preset
