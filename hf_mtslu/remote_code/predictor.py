"""The prediction interface, which is the same on both runtimes."""

from collections.abc import Iterable, Iterator, Mapping
from importlib import import_module
from itertools import count
from typing import Any

from .conversation import LiveConversation
from .domain_schema import DomainSchema
from .errors import InputError
from .messages import Message, create_blank_result, read_message, read_messages
from .turn_processor import PendingConversation, PredictionOptions, TurnProcessor

# The limits of one batch. More conversations give larger steps, and the other two limits bound the memory.
_MAX_BATCH_CONVERSATIONS, _MAX_BATCH_MESSAGES, _MAX_BATCH_CHARACTERS = 512, 16_384, 2_000_000


class Predictor:
    """A loaded model. It is safe to share between threads.

    Attributes:
        schema: What the model answers with. `schema.labels` has the names of its intents, topics, acts and slots, and
            `schema.roles` says which speakers get each label.
    """

    def __init__(self, processor: TurnProcessor) -> None:
        self.schema = processor.schema
        self._processor = processor

    def __call__(
        self, inputs: Any, *, explain: bool = False, top_k: int | None = None, topic_keywords: bool = False
    ) -> Any:
        """Labels texts or whole conversations.

        Args:
            inputs: A text, a message, a conversation (a list of messages, or a dict with `messages`), or any iterable
                of texts or conversations.
            explain: Whether to add `attention` and `state_sources`.
            top_k: How many of the most probable labels to add under `top_k`.
            topic_keywords: Whether `keywords` are the words that show the topic, even if the model has learnt keywords
                from labels.

        Returns:
            A text or a message gives one result, and a conversation gives a list of them. A list of texts or
            conversations gives a list of those, and any other iterable gives an iterator. A result is the message, with
            the keys below that the model has for its role.

        Keys of a result:
            role, content: The speaker, and the text that was read. The message's other keys pass through too.
            intent: The speaker's intent. It is a list where the training data had lists.
            topic: What the message is about.
            act: The dialog act, which says what the message does. It is a list where the training data had lists.
            scores: The probability that each of `intent`, `topic` and `act` is correct.
            out_of_scope: True for an empty message, gibberish, or text unlike the training data.
            out_of_scope_score: From 0 to 1, and higher for a message less like the training data. The papers' presets
                do not give it.
            slots: The spans of the text in which a slot's value is said.
            values: What this message sets, as a string for each slot. A `multiple` slot has a list.
            unresolved: The names in `values` that a program must not act on.
            keywords: The spans that show what the message is about.
            task: The intent whose slots are being collected, or None.
            dialogue_state: Every settled value that is in force, whoever said it and whenever.
            state_scores: For each slot of `dialogue_state`, the probability that its value is correct.
            turn_score: The probability that the requested intents and the whole state are correct. Only the
                pretrained tracker gives it.
            currencies: For each `money` slot of `dialogue_state` whose currency was named, its ISO 4217 code.
            tool_calls: The calls that a user's message completes, each with `name` and `arguments`.
            missing: The task's required slots that have no value yet, in the schema's order.
            confirmation: "yes", "no" or "cancel" where the user answers so, and otherwise None. A yes that changes
                a value is None. Only a user's message has it, and only if the schema has required or optional slots.
            requests: The slots that the speaker asks about.
            state_sources: With `explain`, the index of the message that each value of the state came from, from 0.
            attention: With `explain`, the index (`message`) and `weight` of each earlier message in memory. The weights
                add up to 1.
            top_k: With `top_k`, the `label` and `score` of the most probable intents, topics and acts.

        Keys of a span:
            slot: The slot's name. A keyword has none.
            value: The words as they were said, which are `content[start:end]`.
            start, end: Offsets in characters, with the end excluded.
            score: The probability that the name and both ends are correct. A keyword's score is not calibrated.
            canonical: The span's own value in standard form, or None if it could not be read.
            currency: The ISO 4217 code of an amount of money, where a currency was named.
            rejected: True where the speaker takes the value back or rules it out. The span then sets nothing.
        """
        options = PredictionOptions(explain, top_k, topic_keywords)
        if is_single_input(inputs):
            conversation, is_message = parse_input(inputs)
            self._processor.predict_batch([conversation], options)
            return _get_results(conversation, is_message)
        is_iterable = isinstance(inputs, Iterable) or hasattr(inputs, "__getitem__")  # a KeyDataset has only indices
        # A DataFrame would iterate over its column names.
        if isinstance(inputs, bytes | bytearray) or not is_iterable or getattr(inputs, "ndim", 1) != 1:
            raise _create_type_error(inputs)
        results = self._stream_results(iter(inputs), options)
        return list(results) if isinstance(inputs, list | tuple) else results

    @property
    def fingerprint(self) -> str:
        """Identifies the model's weights. It is equal on both runtimes."""
        return self._processor.fingerprint

    @property
    def declarations(self) -> DomainSchema:
        """The schema that it was trained on, less the examples. `declarations.slots["card"].ask` has the questions."""
        return self._processor.declarations

    def to_tools(self) -> list[dict[str, Any]]:
        """Returns the schema's intents as tool definitions, in the form of OpenAI's Chat Completions API."""
        if not self.declarations.intents:
            return []
        # Imported by name, so that checkpoints without a schema do not carry it.
        return import_module(".tracker_tools", __package__).to_tools(self.declarations)

    def conversation(self, state: bytes | None = None) -> LiveConversation:
        """Starts a live conversation, or continues one.

        Args:
            state: The bytes that a conversation's `state()` gave. By default the conversation is a new one.
        """
        return LiveConversation(self._processor, state)

    def _stream_results(self, items: Iterator[Any], options: PredictionOptions) -> Iterator[Any]:
        numbered = zip(count(1), items)
        while batch := _read_batch(numbered):
            self._processor.predict_batch([conversation for conversation, _ in batch], options)
            yield from (_get_results(*item) for item in batch)


def _read_batch(items: Iterator[tuple[int, Any]]) -> list[tuple[PendingConversation, bool]]:
    batch: list[tuple[PendingConversation, bool]] = []
    message_count = character_count = 0
    for number, item in items:
        try:
            conversation, is_message = parse_input(item)
        except InputError as error:
            raise InputError(f"input {number}: {error}") from None
        batch.append((conversation, is_message))
        message_count += len(conversation)
        character_count += sum([len(result["content"]) for _, result in conversation])
        if (
            len(batch) >= _MAX_BATCH_CONVERSATIONS
            or message_count >= _MAX_BATCH_MESSAGES
            or character_count >= _MAX_BATCH_CHARACTERS
        ):
            break
    return batch


def is_single_input(inputs: object) -> bool:
    """Returns whether `inputs` is one text, message or conversation, and not a collection of them."""
    return isinstance(inputs, str | Mapping) or (
        isinstance(inputs, list | tuple) and bool(inputs) and _is_message(inputs[0])
    )


def _is_message(item: object) -> bool:
    return isinstance(item, Mapping) and "messages" not in item


def parse_input(item: Any) -> tuple[PendingConversation, bool]:
    """Returns the blank results of one input, and whether it is a single message."""
    if isinstance(item, str) or _is_message(item):
        message = {"role": "user", "content": item} if isinstance(item, str) else {"role": "user", **item}
        role, text = read_message(message)
        return [(role, create_blank_result(message, text))], True
    if not isinstance(item, Mapping | list | tuple):
        raise _create_type_error(item)
    messages = item["messages"] if isinstance(item, Mapping) else item
    parsed = read_messages(messages)
    return [
        (role, create_blank_result(message, text)) for message, (role, text) in zip(messages, parsed, strict=True)
    ], False


def _get_results(conversation: PendingConversation, is_message: bool) -> Message | list[Message]:
    return conversation[0][1] if is_message else [result for _, result in conversation]


def _create_type_error(item: object) -> InputError:
    return InputError(
        f"expected a text, a message, a conversation or a list of those, got {type(item).__name__}; "
        'try nlu("Hello") or nlu([{"role": "user", "content": "Hello"}])'
    )
