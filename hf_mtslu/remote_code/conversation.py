"""A live conversation: each message is encoded once and remembered."""

from datetime import datetime
from typing import Any

from .errors import InputError
from .messages import SYSTEM_ACTION_KEYS, Message, create_blank_result, read_message
from .turn_processor import PredictionOptions, TurnProcessor

_DEFAULT_OPTIONS = PredictionOptions(clock=datetime.now)


class LiveConversation:
    """A conversation that takes one message at a time. Use it from one thread at a time."""

    def __init__(self, processor: TurnProcessor, state: bytes | None = None) -> None:
        self._processor = processor
        self._state = processor.create_state() if state is None else processor.unpack_state(state)

    def add(
        self,
        message: str | Message,
        role: str = "user",
        *,
        asks: str | list[str] | None = None,
        offers: dict[str, Any] | list[dict[str, Any]] | None = None,
        sets: dict[str, Any] | None = None,
        done: bool | None = None,
        remember: bool = True,
        explain: bool = False,
        top_k: int | None = None,
        topic_keywords: bool = False,
    ) -> Message:
        """Adds the next message to the conversation, and returns its result.

        Args:
            message: Its text, or a dict with `content` and any other keys, such as `timestamp`.
            role: Who speaks: `user`, `assistant`, `system` or `tool`.
            asks: The slot or slots that your program asks for in this message.
            offers: The values that it offers, as a dict of slots and values or as a list of such alternatives.
            sets: The values that it knows, by slot. None drops a value that it refuses.
            done: True ends the task, and clears its values.
            remember: False gives the result and leaves the conversation as it was, as for a partial transcript.
            explain: Whether to add `attention` and `state_sources`.
            top_k: How many of the most probable labels to add under `top_k`.
            topic_keywords: Whether `keywords` are the words that show the topic, even if the model has learnt keywords
                from labels.
        """
        message = {"role": role, **message} if isinstance(message, dict) else {"role": role, "content": message}
        if not (asks is offers is sets is done is None):
            arguments = zip(SYSTEM_ACTION_KEYS, (asks, offers, sets, done), strict=True)
            system_action = {key: value for key, value in arguments if value is not None}
            if duplicate_keys := [key for key in system_action if message.get(key) is not None]:
                raise InputError(f'"{duplicate_keys[0]}" is given both in the message and beside it; give it once')
            message |= system_action
        role, text = read_message(message)
        result = create_blank_result(message, text)
        options = _DEFAULT_OPTIONS
        if explain or topic_keywords or top_k is not None:
            options = PredictionOptions(explain, top_k, topic_keywords, options.clock)
        next_state = self._processor.process_message(role, result, self._state, options)
        if remember:
            self._state = next_state
        return result

    def state(self) -> bytes:
        """Returns all that `conversation(state=...)` needs to continue, on either runtime.

        The bytes hold values as they were said, so protect them like the conversation.
        """
        return self._processor.pack_state(self._state)
