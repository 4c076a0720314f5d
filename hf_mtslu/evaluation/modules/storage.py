"""Serializes conversations as JSON text for an `evaluate` module, which stores its inputs in typed columns."""

from collections.abc import Iterable
from typing import Any

import datasets
import orjson

from .inputs import normalize_conversations


def build_features(*names: str) -> datasets.Features:
    """Returns a string column for each of `names`."""
    return datasets.Features({name: datasets.Value("string") for name in names})


def deserialize_conversations(column: Iterable[str]) -> Iterable[dict[str, Any]]:
    """Deserializes the conversations in `column`."""
    return map(orjson.loads, column)


def _serialize_conversations(conversations: Any) -> list[str]:
    options = orjson.OPT_SERIALIZE_NUMPY
    return [orjson.dumps(item, default=str, option=options).decode() for item in normalize_conversations(conversations)]


class ConversationInputMixin:
    """A mixin that makes an `evaluate` module accept conversations."""

    def add_batch(self, **inputs: Any) -> None:
        """Adds a list of conversations for each input."""
        serialized = {name: _serialize_conversations(value) for name, value in inputs.items() if value is not None}
        super().add_batch(**serialized)  # type: ignore[misc]

    def add(self, **inputs: Any) -> None:
        """Adds one conversation for each input."""
        plural_names = {"prediction": "predictions", "reference": "references", "conversation": "conversations"}
        self.add_batch(**{plural_names.get(name, name): [value] for name, value in inputs.items()})
