"""Adds labels that the data lacks: from a teacher, the dialogue state, the schema, or example lines of topics."""

import logging
from typing import Any

from ..data.annotations import (
    AnnotatedConversation,
    AnnotatedMessage,
    Label,
    chain_messages,
    chain_original_messages,
    convert_to_dicts,
)
from ..data.labellers import MODEL
from ..labeling.conversation_generator import ConversationGenerator
from ..labeling.declared_values import DeclaredValueAnnotator
from ..labeling.generated_values import augment_slot_values
from ..labeling.pseudo_labels import extract_pseudo_labels, merge_pseudo_labels
from ..labeling.state_values import StateSpanAnnotator, has_only_state, list_state_changes
from ..labeling.topic_lines import are_topic_lines, build_topic_conversations
from ..remote_code.domain_schema import DomainSchema
from ..remote_code.errors import InputError
from ..remote_code.label_config import SCOPE, LabelConfig
from ..remote_code.messages import Message
from ..runtime.language_detection import detect_language
from ..runtime.loading import load
from ..runtime.parallel import predict_all
from .corpus import AnnotatedCorpus, has_training_target, normalize_training_messages
from .dialogue.task_learning import learn_tasks
from .options import BASELINES, PRESETS, Options
from .schema_learning import build_domain_schema, learn_schema
from .value_rules import derive_value_rules, find_extractable_slots, merge_value_rules
from .vocabulary import resolve_encoder_name

logger = logging.getLogger(__name__)


def add_pseudo_labels(corpus: AnnotatedCorpus, options: Options) -> tuple[LabelConfig, dict[str, Any]]:
    """Adds pseudo-labelled data to `corpus.train`, and returns the schema and the value rules of the result."""
    if options.teacher:
        return _distil_teacher(corpus, options)
    labelled = [
        conversation for conversation in corpus.train if any(item.is_labelled for item in conversation.messages)
    ]
    if options.preset in ("fast", "accurate") and options.encoder != "none" and are_topic_lines(labelled):
        encoder_name = resolve_encoder_name(options.encoder, corpus.get_texts())
        corpus.train += build_topic_conversations(labelled, corpus.unlabelled, encoder_name)
    elif corpus.unlabelled_source_names:
        raise InputError(
            f"{corpus.unlabelled_source_names[0]} has no labelled message to learn from; give messages an intent, "
            "topic, act or slots, name a table's label column as in --column Reason=intent, or name a model with "
            "--teacher"
        )
    elif corpus.unlabelled:
        logger.info("%d conversations have no labels and are left out.", len(corpus.unlabelled))
    return _apply_domain_schema(corpus, options)


def _apply_domain_schema(corpus: AnnotatedCorpus, options: Options) -> tuple[LabelConfig, dict[str, Any]]:
    """Learns the schema and the rules from the user's labels, and then adds the labels that declarations imply."""
    domain = build_domain_schema(corpus, options.slot_types or {})
    repairs_spans = PRESETS.get(str(options.preset)) not in BASELINES
    _label_from_state(corpus, domain)
    schema, rules = learn_schema(corpus, domain, repairs_spans)
    if repairs_spans:
        _label_declared_slots(corpus, schema, rules, domain, options.seed)
    if "values" in schema.roles:
        rules["dialogue"] = learn_tasks(corpus.train, domain, schema.language)
    if repairs_spans and "slots" in schema.labels and not rules["dialogue"]["trusts_intents"]:
        _add_composed_conversations(corpus, schema, domain, options.seed)
    _remove_list_values(corpus)
    return schema, rules


def _label_declared_slots(
    corpus: AnnotatedCorpus, schema: LabelConfig, rules: dict[str, Any], domain: DomainSchema, seed: int
) -> None:
    """Labels the values of declared slots that the examples leave unlabelled, and adds copies with other values."""
    if slots := [slot for slot in find_extractable_slots(rules) if slot in schema.labels.get("slots", ())]:
        labeller = DeclaredValueAnnotator(rules, slots, schema.roles["slots"])
        if added_count := labeller.label(corpus.train):
            logger.info("%d values of declared slots have no label in the examples, and are given one.", added_count)
        labeller.remove_incomplete_labels(corpus.validation)
        corpus.train += augment_slot_values(corpus.train, domain.slots, schema.language, seed)


def _remove_list_values(corpus: AnnotatedCorpus) -> None:
    """A head predicts one value, so training keeps a list's first item, and validation drops such a label."""
    for message in chain_messages(corpus.train):
        if message.values is not None:
            message.values = {slot: Label((text,)) for slot, text in reversed(message.get_value_pairs())}
    for message in chain_messages(corpus.validation):
        if any(value.is_list for value in (message.values or {}).values()):
            message.values = None


def _label_from_state(corpus: AnnotatedCorpus, domain: DomainSchema) -> None:
    """Derives each message's values from the changes of its dialogue state, in training and validation data."""
    if not any(map(has_only_state, chain_messages(corpus.train))):
        return
    changes = list(map(_convert_state_changes, corpus.train))
    language = domain.language or detect_language(corpus.get_texts())
    rules = derive_value_rules(changes, domain, language, repairs_spans=False)
    StateSpanAnnotator(rules).label(corpus.train + corpus.validation)


def _convert_state_changes(conversation: AnnotatedConversation) -> AnnotatedConversation:
    """Returns a conversation with an empty message for each state change, labelled with the changed values."""
    return AnnotatedConversation(
        [
            AnnotatedMessage("user", "", values={slot: Label(variants[:1]) for slot, variants in changed.items()})
            for _, changed in list_state_changes(conversation)
        ]
    )


def _add_composed_conversations(corpus: AnnotatedCorpus, schema: LabelConfig, domain: DomainSchema, seed: int) -> None:
    utterances = list(chain_original_messages([item for item in corpus.train if len(item.messages) == 1]))
    if composed := ConversationGenerator(utterances, domain, schema.language, seed)():
        logger.info("%d conversations are composed from the schema's questions, to teach short answers.", len(composed))
        corpus.train += composed
        schema.reads_history = True


def _distil_teacher(corpus: AnnotatedCorpus, options: Options) -> tuple[LabelConfig, dict[str, Any]]:
    teacher, conversations = load(str(options.teacher)), convert_to_dicts(corpus.train + corpus.unlabelled)
    logger.info("The teacher is filling in the missing labels of %d conversations.", len(conversations))
    corpus.train, oos_flags = [], []
    for conversation, prediction in zip(conversations, predict_all(teacher, conversations), strict=True):
        pseudo_labels = {
            index: _keep_classified_values(labels, teacher.schema)
            for index, labels in extract_pseudo_labels(prediction, teacher).items()
        }
        messages = normalize_training_messages(merge_pseudo_labels(conversation, pseudo_labels, MODEL)["messages"])
        pairs = zip(conversation["messages"], prediction["messages"], strict=True)
        oos_flags += [result[SCOPE] for message, result in pairs if SCOPE in result and SCOPE not in message]
        if has_training_target(labelled := AnnotatedConversation(messages)):
            corpus.train.append(labelled)
    if 2 * sum(oos_flags) > len(oos_flags):
        raise InputError(
            f"the teacher finds {sum(oos_flags) / len(oos_flags):.0%} of the messages out of scope; "
            "name one that was trained on this kind of conversation"
        )
    schema, rules = _apply_domain_schema(corpus, options)
    if "values" in teacher.schema.roles:
        schema.roles.setdefault("values", teacher.schema.roles["values"])
    return schema, merge_value_rules(teacher.value_rules, rules, schema.labels.get("slots", []))


def _keep_classified_values(labels: Message, schema: LabelConfig) -> Message:
    """Drops the values that no head predicted. Those come from the value rules, which the student inherits."""
    labels = {key: label for key, label in labels.items() if key != "unresolved"}
    if "values" in labels:
        labels["values"] = {name: value for name, value in labels["values"].items() if name in schema.categorical_slots}
    return labels
