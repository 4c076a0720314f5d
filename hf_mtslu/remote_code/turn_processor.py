"""The interface between `Predictor` and a model family."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

from .domain_schema import DomainSchema
from .errors import InputError
from .label_config import LabelConfig
from .messages import Message

PendingConversation = list[tuple[str, Message]]  # each message's normalized role, and its result to fill


@dataclass(frozen=True)
class PredictionOptions:
    """The options of one call. `clock` returns the current time in a live conversation, and is None in a batch."""

    explain: bool = False
    top_k: int | None = None
    topic_keywords: bool = False
    clock: Callable[[], object] | None = None

    def __post_init__(self) -> None:
        if self.top_k is not None and (not isinstance(self.top_k, int) or self.top_k < 1):
            raise InputError(f"top_k must be a whole number from 1, not {self.top_k!r}")


class TurnProcessor(Protocol):
    """Predicts the labels of messages. It is thread-safe, and a conversation's state is opaque and immutable.

    A role is `user`, `assistant`, `system` or `tool`. A result starts as the validated input message, with its text
    in `content` and without stale result keys, and is filled in place.
    """

    @property
    def schema(self) -> LabelConfig: ...

    @property
    def declarations(self) -> DomainSchema: ...

    @property
    def fingerprint(self) -> str:
        """Identifies the weights in 32 hexadecimal digits, which are equal on both runtimes."""

    def create_state(self) -> Any:
        """Returns the state of a conversation before its first message."""

    def process_message(self, role: str, result: Message, state: Any, options: PredictionOptions) -> Any:
        """Fills `result` for the next message of a conversation, and returns the next state."""

    def predict_batch(self, conversations: list[PendingConversation], options: PredictionOptions) -> None:
        """Fills every result as `process_message` would, starting each conversation from `create_state()`."""

    def pack_state(self, state: Any) -> bytes: ...

    def unpack_state(self, data: object) -> Any:
        """Inverts `pack_state`. Raises `InputError` for any other `data`."""
