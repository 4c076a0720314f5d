"""The data of one run: the training, validation, holdout and unlabelled conversations."""

import logging
from collections import Counter
from collections.abc import Iterable
from copy import deepcopy
from dataclasses import dataclass, field, replace
from itertools import chain, compress, filterfalse

from ..analysis.discovery.edits import DISCOVERED_KEY, read_with_edits
from ..data.annotations import (
    AnnotatedConversation,
    AnnotatedMessage,
    Conversations,
    Messages,
    chain_messages,
    chain_original_messages,
)
from ..data.holdout import select_holdout
from ..data.labellers import MODEL, convert_result_to_labels, get_labeller, is_result
from ..data.source import Source
from ..remote_code.errors import InputError
from ..remote_code.label_config import SCOPE
from ..remote_code.messages import (
    LABELLED_BY,
    LABELS,
    SPEAKERS,
    Conversation,
    Message,
    iter_messages,
    read_messages,
)
from ..remote_code.text_encoding import fold_word
from ..remote_code.text_words import split_words
from .label_weights import assign_label_weights, find_min_trusted_labeller
from .value_examples import MIN_CONVERSATION_COUNT

logger = logging.getLogger(__name__)

_CONTEXT_KEYS = ("timestamp", "done", "sets")


@dataclass
class AnnotatedCorpus:
    sources: list[Source]
    train: Conversations = field(default_factory=list)
    validation: Conversations = field(default_factory=list)  # `validation_split` and the holdout
    validation_split: Conversations = field(default_factory=list)  # from the sources' validation splits
    holdout: Conversations = field(default_factory=list)  # from the train splits of the other sources
    unlabelled: Conversations = field(default_factory=list)
    unlabelled_source_names: list[str] = field(default_factory=list)
    # The case-folded words that occur in enough conversations for a checkpoint to store them in plain text.
    frequent_words: set[str] = field(default_factory=set)
    refit_corpus: AnnotatedCorpus | None = None  # the data of the refit stage, if there is one

    def merge_holdout(self) -> AnnotatedCorpus:
        """Returns a copy in which the holdout is training data."""
        train, unlabelled = deepcopy((self.train + self.holdout, self.unlabelled))
        return replace(self, train=train, validation=self.validation_split, holdout=[], unlabelled=unlabelled)

    def get_texts(self) -> list[str]:
        """Returns the text of every message that any stage trains on."""
        return [message.content for message in chain_messages((self.refit_corpus or self).train)]

    @property
    def slot_names(self) -> set[str]:
        """The slots that have a span or a value in the training or validation data."""
        messages = chain_original_messages(self.train + self.validation)
        return {slot for message in messages for slot in message.get_slot_names()}


def count_messages(conversations: Conversations) -> int:
    return sum(len(conversation.messages) for conversation in conversations)


def _has_label_key(message: Message) -> bool:
    return not message.keys().isdisjoint(LABELS)


def _is_out_of_scope(message: Message) -> bool:
    """Any label overrides the flag, which is then a model's, left on a prediction that someone corrected."""
    return bool(message.get(SCOPE)) and not any(map(message.get, LABELS))


def _is_rejected_pseudo_label(message: Message) -> bool:
    """Returns whether a model both labelled `message` and flagged it out of scope. Neither output is reliable."""
    is_flagged = bool(message.get(SCOPE)) and get_labeller(message) == MODEL
    return is_flagged and _has_label_key(message) and not is_result(message)


def _extract_targets(message: Message) -> Message:
    if _is_rejected_pseudo_label(message):
        return {}
    message = convert_result_to_labels(message)
    targets = {key: message[key] for key in (*LABELS, LABELLED_BY) if key in message}
    if message.get("unresolved"):  # a prediction that is reused as data has incomplete values
        targets.pop("values", None)
    return targets | {SCOPE: _is_out_of_scope(message)}


def normalize_training_messages(messages: list[Message]) -> Messages:
    """Converts validated messages. Only the non-empty ones of the user and the assistant are kept."""
    return [
        AnnotatedMessage.from_dict(
            {key: message.get(key) for key in _CONTEXT_KEYS}
            | {"role": role, "content": text}
            | _extract_targets(message)
        )
        for message, (role, text) in zip(messages, read_messages(messages), strict=True)
        if role in SPEAKERS and split_words(text)
    ]


def _normalize_conversations(conversations: Iterable[Conversation]) -> Conversations:
    return [
        AnnotatedConversation(messages, is_discovered=bool(conversation.get(DISCOVERED_KEY)))
        for conversation in conversations
        if (messages := normalize_training_messages(conversation["messages"]))
    ]


def has_training_target(conversation: AnnotatedConversation) -> bool:
    return any(message.has_training_target for message in conversation.messages)


def _keep_trusted_labels(conversations: Conversations, min_labeller: str) -> Conversations:
    """Removes the labels of labellers below `min_labeller`, and the conversations that then have none."""

    def filter_labels(message: AnnotatedMessage) -> AnnotatedMessage:
        is_trusted = message.has_trusted_labels(min_labeller)
        unlabelled = AnnotatedMessage(message.role, message.content, message.timestamp, is_done=message.is_done)
        return message if is_trusted else unlabelled

    filtered = (list(map(filter_labels, conversation.messages)) for conversation in conversations)
    return [AnnotatedConversation(messages) for messages in filtered if any(item.is_labelled for item in messages)]


def _read_train_splits(sources: list[Source]) -> list[list[Conversation]]:
    for source in sources:
        if "train" not in source.splits:
            raise InputError(
                f"{source.name} has no train split, only {', '.join(source.splits)}; name a file to train on"
            )
    splits = list(read_with_edits(sources))
    flagged = (message for message in iter_messages(chain.from_iterable(splits)) if message.get(SCOPE))
    if count := sum(not (_is_out_of_scope(message) or _is_rejected_pseudo_label(message)) for message in flagged):
        logger.info("%d messages marked out of scope have other labels, so count as in scope.", count)
    return splits


def _read_validation_splits(sources: list[Source]) -> Conversations:
    conversations = [item for source in sources if "validation" in source.splits for item in source.read("validation")]
    return _keep_trusted_labels(_normalize_conversations(conversations), find_min_trusted_labeller(conversations))


def _add_train_split(
    corpus: AnnotatedCorpus, name: str, conversations: list[Conversation], holdout_indices: set[int]
) -> None:
    remaining = _normalize_conversations(
        conversation for index, conversation in enumerate(conversations) if index not in holdout_indices
    )
    corpus.train += filter(has_training_target, remaining)
    corpus.unlabelled += filterfalse(has_training_target, remaining)
    if not any(map(has_training_target, remaining)):
        corpus.unlabelled_source_names.append(name)
    holdout = _normalize_conversations(conversations[index] for index in sorted(holdout_indices))
    corpus.holdout += filter(has_training_target, holdout)


def read_corpus(sources: list[Source], *, hold_out: bool = True) -> AnnotatedCorpus:
    """Reads and validates the train and validation splits of `sources`. A test split is never opened.

    With `hold_out`, a source that has no validation split contributes a holdout.
    """
    splits = _read_train_splits(sources)
    corpus = AnnotatedCorpus(sources, validation_split=_read_validation_splits(sources))
    holdout_mask = [hold_out and "validation" not in source.splits for source in sources]
    min_labeller = find_min_trusted_labeller(list(chain.from_iterable(compress(splits, holdout_mask))))
    for source, conversations, needs_holdout in zip(sources, splits, holdout_mask, strict=True):
        has_holdout = needs_holdout and any(map(_has_label_key, iter_messages(conversations)))
        holdout_indices = set(select_holdout(conversations, min_labeller) if has_holdout else ())
        _add_train_split(corpus, source.name, conversations, holdout_indices)
    corpus.validation = corpus.validation_split + _keep_trusted_labels(deepcopy(corpus.holdout), min_labeller)
    assign_label_weights(corpus.train + corpus.holdout)
    corpus.frequent_words = _find_frequent_words(corpus.train + corpus.holdout + corpus.unlabelled)
    return corpus


def _find_frequent_words(conversations: Conversations) -> set[str]:
    """Duplicates of a conversation count once, since they come from one person."""
    texts = {"\n".join(message.content for message in conversation.messages) for conversation in conversations}
    counts = Counter(word for text in texts for word in set(map(fold_word, set(split_words(text)))))
    return {word for word, count in counts.items() if count >= MIN_CONVERSATION_COUNT}
