"""Predicts an intent from a message's similarity to the training examples, by kernel ridge regression.

The kernel is the sum of a term for the sentence vectors and a term for the shared character trigrams.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from .text_encoding import MAX_MATCHED_WORDS, PIECE_COLUMNS, TRIGRAM_BUCKET_COUNT


class Match(NamedTuple):
    scores: Tensor  # [messages, intents + 2]: about 0 to 1 for each intent, for two requests, and for being in scope
    nearest: Tensor  # [messages]: the mean cosine of the three nearest examples in scope
    sentences: Tensor  # [messages, width]: unit vectors


def compute_kernel(cosines: Tensor) -> Tensor:
    return (2 * cosines - 2).exp()


def compute_trigram_features(tokens: Tensor) -> tuple[Tensor, Tensor]:
    """Returns each message's trigram ids, and weights that sum them to a unit presence vector."""
    ids = -tokens[:MAX_MATCHED_WORDS, :, PIECE_COLUMNS:-2].transpose(0, 1).flatten(1)
    is_trigram = (ids > 0).float()
    counts = is_trigram.new_zeros(ids.shape[0], TRIGRAM_BUCKET_COUNT).scatter_add(1, ids, is_trigram)
    weights = is_trigram / counts.gather(1, ids).clamp(min=1)
    return ids, weights / weights.sum(1, keepdim=True).clamp(min=1).sqrt()


def get_piece_ids(tokens: Tensor) -> Tensor:
    """Returns each message's piece ids in order, with blanks between them, [messages, positions]."""
    return tokens[:MAX_MATCHED_WORDS, :, :PIECE_COLUMNS].transpose(0, 1).flatten(1)


class StaticEncoder(nn.Module):
    """A sentence is the sum of its pieces' vectors. The last row, for all feature ids, is zeros."""

    def __init__(self, table: Tensor) -> None:
        super().__init__()
        self.table: Tensor  # a buffer, since the matcher's vectors were computed with it
        self.register_buffer("table", table)

    def forward(self, ids: Tensor, is_padded: bool) -> Tensor:
        return nn.functional.embedding(ids.clamp(max=len(self.table) - 1), self.table).sum(1)


class Matcher(nn.Module):
    """Holds a vector for each example, and no text."""

    def __init__(self, encoder: nn.Module, width: int, examples: int, intents: int) -> None:
        super().__init__()
        self.encoder = encoder
        self.vectors: Tensor = nn.Buffer(torch.zeros(examples, width))
        self.weights: Tensor = nn.Buffer(torch.zeros(examples, intents + 2))
        self.gram_weights: Tensor = nn.Buffer(torch.zeros(TRIGRAM_BUCKET_COUNT, intents + 2))
        self.in_scope: Tensor = nn.Buffer(torch.ones(examples))

    def forward(self, tokens: Tensor, is_padded: bool) -> Match:
        """Takes [length, messages, columns]. Unless `is_padded`, the messages have equally many pieces."""
        sentences = self.encoder(get_piece_ids(tokens), is_padded)
        # The weights are large and of both signs, so their sum needs single precision.
        with torch.autocast(tokens.device.type, enabled=False):
            return self.score_sentences(sentences, *compute_trigram_features(tokens))

    def compute_nearest_similarity(self, cosines: Tensor) -> Tensor:
        return (cosines * self.in_scope).topk(min(3, len(self.in_scope))).values.mean(1)

    def score_sentences(self, sentences: Tensor, trigram_ids: Tensor, trigram_weights: Tensor) -> Match:
        sentences = nn.functional.normalize(sentences.float())
        cosines = sentences @ self.vectors.float().T
        trigram_scores = (
            trigram_weights.unsqueeze(1) @ nn.functional.embedding(trigram_ids, self.gram_weights).float()
        ).squeeze(1)
        return Match(
            compute_kernel(cosines) @ self.weights.float() + trigram_scores,
            self.compute_nearest_similarity(cosines),
            sentences,
        )
