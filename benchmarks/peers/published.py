"""The published int8 graph of all-MiniLM-L6-v2, as a latency baseline.

It has no heads and decodes nothing, so any model that is built on it is slower.
"""

from collections import deque

import numpy as np
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from benchmarks.peers.fine_tuning import CLS_ID, SEP_ID, open_session
from hf_mtslu.checkpoint.encoders import load_tokenizer
from hf_mtslu.training.vocabulary import ENGLISH_ENCODER

HISTORY_LENGTH = 5  # messages
MAX_MESSAGE_LENGTH, MAX_WINDOW_LENGTH = 510, 128  # tokens; the history is truncated to fit the window


class PublishedMiniLm:
    """Implements the predictor calls that the timing benchmark makes, and returns hidden states."""

    def __init__(self) -> None:
        self.tokenizer: Tokenizer = load_tokenizer(ENGLISH_ENCODER)[0]
        self.session = open_session(hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model_quantized.onnx"))

    def __call__(self, text: str) -> np.ndarray:
        return self.encode_turn(self.tokenize_text(text), [])

    def conversation(self) -> Conversation:
        return Conversation(self)

    def tokenize_text(self, text: str) -> list[int]:
        return self.tokenizer.encode(text, add_special_tokens=False).ids

    def encode_turn(self, token_ids: list[int], history: list[list[int]]) -> np.ndarray:
        """The first segment is the message, and the second is the history, newest first."""
        first = [CLS_ID, *token_ids[:MAX_MESSAGE_LENGTH], SEP_ID]
        second = [token for message in reversed(history) for token in (*message, SEP_ID)]
        second = second[: max(0, MAX_WINDOW_LENGTH - len(first))]
        ids, segments = np.array([first + second]), np.array([[0] * len(first) + [1] * len(second)])
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": segments}
        return self.session.run(None, inputs)[0]


class Conversation:
    """Tokenizes each message once, and encodes each user message together with the history."""

    def __init__(self, model: PublishedMiniLm) -> None:
        self.model, self.history = model, deque[list[int]](maxlen=HISTORY_LENGTH)

    def add(self, text: str, role: str) -> None:
        token_ids = self.model.tokenize_text(text)
        if role == "user":
            self.model.encode_turn(token_ids, list(self.history))
        self.history.append(token_ids)
