"""The class that `AutoTokenizer` and `AutoProcessor` load. It builds the inputs of `forward`."""

from typing import Any

import numpy as np
from transformers import BatchEncoding, TokenizersBackend

from .messages import SPEAKERS
from .predictor import is_single_input, parse_input
from .text_encoding import PADDED_FEATURE_OFFSET, MessageEncoder, tokenize_word
from .text_words import split_words


class MtsluTokenizer(TokenizersBackend):
    """It has no `__init__`, because `transformers` would then rebuild the backend instead of loading tokenizer.json."""

    model_input_names = ["input_ids", "lengths", "turns"]  # noqa: RUF012

    def __call__(
        self, text: Any, return_tensors: str | None = None, padding: object = True, truncation: object = False
    ) -> BatchEncoding:
        """Encodes anything that the pipeline takes. A batch is always padded, and a model has no maximum length."""
        parsed = [parse_input(item)[0] for item in ([text] if is_single_input(text) else text)]
        conversations = [[(role, result["content"]) for role, result in messages] for messages in parsed]
        arrays = pad_conversations(
            MessageEncoder(self.backend_tokenizer, self.init_kwargs["encoding"], PADDED_FEATURE_OFFSET), conversations
        )
        return BatchEncoding({name: array.tolist() for name, array in arrays.items()}, tensor_type=return_tensors)

    def __len__(self) -> int:
        """Returns the number of rows that the model's input embeddings need, for `resize_token_embeddings`."""
        return super().__len__() + self.init_kwargs["reserved_row_count"]

    def encode(self, text: str, *_: Any, **__: Any) -> list[int]:
        """Returns the vocabulary ids of the words in `text`."""
        return [piece for word in split_words(text) for piece in tokenize_word(self.backend_tokenizer, word)]

    def tokenize(self, text: str, *_: Any, **__: Any) -> list[str]:
        return [self.backend_tokenizer.id_to_token(piece) or "" for piece in self.encode(text)]


def pad_conversations(encoder: MessageEncoder, conversations: list[list[tuple[str, str]]]) -> dict[str, np.ndarray]:
    """Returns a padded batch of conversations, each a list of roles and texts.

    System, tool and empty messages keep their index and have length 0.
    """
    turns = np.array([len(messages) for messages in conversations], np.int64)
    lengths = np.zeros((len(conversations), turns.max(initial=1)), np.int64)
    rows = []
    for conversation_index, messages in enumerate(conversations):
        for message_index, (role, text) in enumerate(messages):
            if role in SPEAKERS and (encoded := encoder(role, text)).words:
                lengths[conversation_index, message_index] = encoded.length
                rows.append(encoded.rows)
    if conversations and not rows:  # a model needs at least one row
        lengths[0, 0], rows = 1, [encoder("user", "").rows]
    row_mask = np.arange(lengths.sum(1).max(initial=0)) < lengths.sum(1, keepdims=True)
    input_ids = np.zeros((*row_mask.shape, encoder.columns), np.int64)
    input_ids[row_mask] = np.frombuffer(b"".join(rows), np.int64).reshape(-1, encoder.columns)
    return {"input_ids": input_ids, "lengths": lengths, "turns": turns}
