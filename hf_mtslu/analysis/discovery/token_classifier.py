"""A linear classifier on tokens and hashed pairs of tokens, about a hundred times as fast as the encoder."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from ...remote_code.activations import softmax

_BUCKET_COUNT = 1 << 17
_EPOCH_COUNT, _BATCH_SIZE, _LEARNING_RATE = 4, 32, 0.8
_INITIAL_ACCUMULATOR, _FEATURE_NORM = 1e-3, 4


class TokenClassifier:
    """Softmax regression, fitted by Adagrad to the `labels` of texts with these `tokens`."""

    def __init__(self, tokens: Sequence[list[int]], labels: np.ndarray) -> None:
        self._labels, targets = np.unique(labels, return_inverse=True)
        # Only a feature that occurs twice has its own row. The others share row 0, which represents unseen features.
        is_frequent = np.bincount(_hash_features(tokens)[0], minlength=_BUCKET_COUNT) > 1
        self._rows = np.cumsum(is_frequent) * is_frequent
        self._weights = np.zeros((is_frequent.sum() + 1, len(self._labels)), np.float32)
        squared_gradients = np.full(len(self._weights), _INITIAL_ACCUMULATOR, np.float32)
        rng = np.random.default_rng(0)
        for _ in range(_EPOCH_COUNT):
            for batch in np.array_split(rng.permutation(len(tokens)), 1 + len(tokens) // _BATCH_SIZE):
                rows, counts = self._vectorize_texts([tokens[index] for index in batch.tolist()])
                errors = softmax(counts @ self._weights[rows])
                errors[np.arange(len(batch)), targets[batch]] -= 1
                gradient = counts.T @ errors
                squared_gradients[rows] += np.vecdot(gradient, gradient)
                self._weights[rows] -= _LEARNING_RATE * gradient / np.sqrt(squared_gradients[rows, None])

    def predict(self, tokens: Sequence[list[int]]) -> tuple[np.ndarray, np.ndarray]:
        """Returns each text's most likely label, and its probability."""
        batches = (
            self._vectorize_texts(tokens[start : start + _BATCH_SIZE]) for start in range(0, len(tokens), _BATCH_SIZE)
        )
        probabilities = np.concatenate([softmax(counts @ self._weights[rows]) for rows, counts in batches])
        return self._labels[probabilities.argmax(axis=1)], probabilities.max(axis=1)

    def _vectorize_texts(self, tokens: Sequence[list[int]]) -> tuple[np.ndarray, np.ndarray]:
        """Returns the weight rows that the texts use, and their feature values as (texts, rows)."""
        features, text_indices = _hash_features(tokens)
        rows, columns = np.unique(self._rows[features], return_inverse=True)
        counts = np.zeros((len(tokens), len(rows)), np.float32)
        counts[text_indices, columns] = 1
        return rows, counts * (_FEATURE_NORM / np.sqrt(counts.sum(axis=1, keepdims=True)))


def _hash_features(tokens: Sequence[list[int]]) -> tuple[np.ndarray, np.ndarray]:
    """Returns the hash bucket of each token and each bigram, and the index of its text."""
    ids = np.fromiter(chain.from_iterable(tokens), np.int64)
    text_indices = np.repeat(np.arange(len(tokens)), [len(text_tokens) for text_tokens in tokens])
    is_same_text = text_indices[1:] == text_indices[:-1]
    bigrams = ((ids[:-1] + 1) * 1_000_003 + ids[1:])[is_same_text]
    return np.append(ids, bigrams * 40_503 >> 5) % _BUCKET_COUNT, np.append(
        text_indices, text_indices[1:][is_same_text]
    )
