"""The tracker's network: a small transformer over a message's tokens, its prompt's tokens and one node per slot."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from .tracker_features import (
    ASSISTANT_ACTS,
    CANDIDATE_FEATURE_COUNT,
    CHOICE_FEATURE_COUNT,
    CHOICE_PAIR_FEATURE_COUNT,
    INTENT_FEATURE_COUNT,
    LIST_OPERATIONS,
    MESSAGE_FEATURE_COUNT,
    OPERATIONS,
    PAIR_FEATURE_COUNT,
    SIMILARITY_FEATURE_COUNT,
    SLOT_FEATURE_COUNT,
    TOKEN_FEATURE_COUNT,
    USER_ACTS,
)
from .tracker_text import COUNT_CLASS_COUNT

MASKED_LOGIT = -1e4
MAX_DISTANCE = 8  # in tokens; farther ones share an attention bias
HEAD_COUNT = 4
PAIR_WIDTH = 64
# A value's slot is often named just before or after it, as in "arrive by 9". These are ranges of token offsets.
CONTEXT_WINDOWS = ((-1, -1), (-2, -2), (-4, -3), (-8, -5), (1, 1), (2, 3))
SIMILARITY_SCALE = 4.0  # brings cosines to the size of the binary features


class TrackerOutput(NamedTuple):
    """Logits. B is the batch, S the slots, T the tokens, C the choices, M the candidates and K the intents.

    Attributes:
        acts: [B, user acts + assistant acts].
        intents: [B, K], independent.
        decisions: [B, S, operations + counts + C + M], one softmax per slot.
        spans: [B, S, T, 3], a span's logit is its start's, plus its end's, plus that of every token inside it.
        list_spans: [B, S, T, 3], the same for independent spans: list elements and the assistant's mentions.
        list_operations: [B, S, T, list operations + 1], read at a span's start; the last says that a record starts.
        requests: [B, S, 2], whether the message, and whether its prompt, asks for the slot.
    """

    acts: Tensor
    intents: Tensor
    decisions: Tensor
    spans: Tensor
    list_spans: Tensor
    list_operations: Tensor
    requests: Tensor


def _build_mlp(input_width: int, hidden_width: int, output_width: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(input_width, hidden_width), nn.ReLU(), nn.Linear(hidden_width, output_width))


def _mask_logits(logits: Tensor, mask: Tensor) -> Tensor:
    return logits.float() * mask + MASKED_LOGIT * (1 - mask)


def _pool_context(features: Tensor, is_current: Tensor) -> Tensor:
    """Returns [B, S, T, windows * features]: the mean of `features` over each window of neighbours in the same text."""
    positions = torch.arange(features.shape[2], device=features.device)
    offsets = positions[None] - positions[:, None]
    windows = torch.stack(
        [((offsets >= low) & (offsets <= high)) / (high - low + 1) ** 0.5 for low, high in CONTEXT_WINDOWS], 1
    )
    weights = windows * (is_current[:, :, None, None] == is_current[:, None, None])
    pooled = weights.flatten(1, 2) @ features.transpose(1, 2).flatten(2)
    return (
        pooled.reshape(features.shape[0], features.shape[2], len(CONTEXT_WINDOWS), features.shape[1], -1)
        .permute(0, 3, 1, 2, 4)
        .flatten(3)
    )


class _Layer(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.attention_norm, self.feedforward_norm = nn.LayerNorm(width), nn.LayerNorm(width)
        self.query_key_value, self.attention_output = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.feedforward = _build_mlp(width, 2 * width, width)

    def forward(self, nodes: Tensor, bias: Tensor) -> Tensor:
        """`nodes` is [B, N, width], and `bias` [B, heads, N, N]."""
        projected = self.query_key_value(self.attention_norm(nodes)).unflatten(2, (3 * HEAD_COUNT, -1)).transpose(1, 2)
        query, key, value = projected.split(HEAD_COUNT, 1)
        scale = (self.attention_output.in_features // HEAD_COUNT) ** -0.5
        weights = ((query * scale) @ key.transpose(2, 3) + bias).softmax(3)
        nodes = nodes + self.attention_output((weights @ value).transpose(1, 2).flatten(2))
        return nodes + self.feedforward(self.feedforward_norm(nodes))


class TrackerNetwork(nn.Module):
    def __init__(self, encoder_width: int, static_width: int, width: int, layer_count: int) -> None:
        super().__init__()
        self.encoder_scale = encoder_width**0.5 / 2
        self.message_input = nn.Linear(2 * encoder_width + MESSAGE_FEATURE_COUNT, width)
        self.sentence_input = nn.Linear(encoder_width, width, bias=False)
        self.token_input = nn.Linear(encoder_width + static_width + TOKEN_FEATURE_COUNT + PAIR_FEATURE_COUNT, width)
        self.slot_input = nn.Linear(2 * encoder_width + static_width, width)
        self.slot_feature_input = _build_mlp(SLOT_FEATURE_COUNT + 2 * PAIR_FEATURE_COUNT, width, width)
        self.pair_input = nn.Linear(2 * PAIR_FEATURE_COUNT + 1, PAIR_WIDTH // 2)
        self.context_input = nn.Linear(2 * SIMILARITY_FEATURE_COUNT * len(CONTEXT_WINDOWS), PAIR_WIDTH // 2, bias=False)
        self.pair_bias = nn.Linear(PAIR_WIDTH // 2, 2 * layer_count * HEAD_COUNT)
        self.distance_bias = nn.Embedding(2 * MAX_DISTANCE + 1, layer_count * HEAD_COUNT)
        self.layers = nn.ModuleList(_Layer(width) for _ in range(layer_count))
        self.output_norm = nn.LayerNorm(width)
        self.slot_pair, self.token_pair = nn.Linear(width, 2 * PAIR_WIDTH), nn.Linear(width, 2 * PAIR_WIDTH)
        self.feature_pair = nn.Linear(PAIR_WIDTH // 2, PAIR_WIDTH)
        self.pair_hidden, self.pair_rival = nn.Linear(PAIR_WIDTH, PAIR_WIDTH), nn.Linear(PAIR_WIDTH, PAIR_WIDTH)
        self.span_output = nn.Linear(PAIR_WIDTH, 6 + len(LIST_OPERATIONS) + 1)
        self.slot_summary = nn.Sequential(nn.Linear(2 * width + 2 * PAIR_WIDTH, width), nn.ReLU())
        self.operation_output = nn.Linear(width, len(OPERATIONS) + COUNT_CLASS_COUNT)
        self.request_output = nn.Linear(width, 2)
        self.choice_query, self.choice_key = nn.Linear(width, 2 * PAIR_WIDTH), nn.Linear(encoder_width, PAIR_WIDTH)
        self.choice_input = nn.Linear(CHOICE_FEATURE_COUNT + 3 * CHOICE_PAIR_FEATURE_COUNT, PAIR_WIDTH)
        self.candidate_query = nn.Linear(width, PAIR_WIDTH)
        self.candidate_input = nn.Linear(CANDIDATE_FEATURE_COUNT, PAIR_WIDTH)
        self.choice_output, self.candidate_output, self.intent_output = (
            _build_mlp(PAIR_WIDTH, PAIR_WIDTH, 1) for _ in range(3)
        )
        self.act_output = _build_mlp(2 * width, width, len(USER_ACTS) + len(ASSISTANT_ACTS))
        self.intent_query = nn.Linear(2 * width, PAIR_WIDTH)
        self.intent_input = nn.Linear(INTENT_FEATURE_COUNT, PAIR_WIDTH)
        self.intent_product = nn.Linear(encoder_width, PAIR_WIDTH, bias=False)
        # Each head starts with a preference for nearby tokens on one side.
        distances = torch.arange(-MAX_DISTANCE, MAX_DISTANCE + 1)[:, None]
        centers = torch.tensor([-1, 1, -3, 0]).repeat(layer_count)
        slopes = torch.tensor([1.0, 1.0, 0.4, 0.0]).repeat(layer_count)
        self.distance_bias.weight.data = slopes * (2 - (distances - centers).abs().clamp(max=4))

    def forward(self, inputs: dict[str, Tensor]) -> TrackerOutput:
        """`inputs` is a batch from `tracker_features.stack_features`, whose feature 0 of a token marks the message."""
        is_current, slot_mask = inputs["token_features"][:, :, 0], inputs["slot_mask"]
        pair_features = inputs["pair_features"]
        # What other slots make of a token tells a slot whether it has a rival for it.
        relative = pair_features - pair_features.amax(1, keepdim=True)
        flags = is_current[:, None, :, None].expand_as(pair_features[..., :1])
        similarities = [part[..., :SIMILARITY_FEATURE_COUNT] for part in (pair_features, relative)]
        context = self.context_input(SIMILARITY_SCALE * _pool_context(torch.cat(similarities, 3), is_current))
        pairs = (
            self.pair_input(torch.cat([2 * pair_features, SIMILARITY_SCALE * relative, flags], 3)) + context
        ).relu()
        nodes, bias = self._embed_nodes(inputs), self._build_attention_bias(pairs, inputs)
        for layer, layer_bias in zip(self.layers, bias.split(HEAD_COUNT, 1), strict=True):
            nodes = layer(nodes, layer_bias)
        nodes, token_count = self.output_norm(nodes), is_current.shape[1]
        message, tokens, slots = nodes[:, 0], nodes[:, 1 : 1 + token_count], nodes[:, 1 + token_count :]

        slot_sum, slot_product = self.slot_pair(slots)[:, :, None].split(PAIR_WIDTH, 3)
        token_sum, token_product = self.token_pair(tokens)[:, None].split(PAIR_WIDTH, 3)
        hidden = (slot_sum + token_sum + slot_product * token_product + self.feature_pair(pairs)).relu()
        rivals = (hidden * slot_mask[:, :, None, None]).amax(1, keepdim=True)
        hidden = hidden + (self.pair_hidden(hidden) + self.pair_rival(rivals)).relu()
        spans, list_spans, list_operations = self.span_output(hidden).float().split([3, 3, len(LIST_OPERATIONS) + 1], 3)

        pointer = _mask_logits(spans[..., 0] + spans[..., 2], is_current[:, None]).softmax(2)
        pointed = (pointer[:, :, None].to(hidden.dtype) @ hidden)[:, :, 0]
        strongest = (hidden * is_current[:, None, :, None]).amax(2)
        slots = self.slot_summary(torch.cat([slots, message[:, None].expand_as(slots), pointed, strongest], 2))
        candidate_features = inputs["candidate_features"]
        candidates = (self.candidate_query(slots)[:, :, None] + self.candidate_input(2 * candidate_features)).relu()
        decisions = [
            _mask_logits(self.operation_output(slots), inputs["operation_mask"]),
            self._score_choices(slots, pointer, inputs),
            _mask_logits(self.candidate_output(candidates)[..., 0], candidate_features[..., 0]),
        ]
        summary = torch.cat([message, (slots * slot_mask[..., None]).amax(1)], 1)
        return TrackerOutput(
            self.act_output(summary).float(),
            self._score_intents(summary, inputs),
            torch.cat(decisions, 2),
            spans,
            list_spans,
            list_operations,
            self.request_output(slots).float(),
        )

    def _embed_nodes(self, inputs: dict[str, Tensor]) -> Tensor:
        """Returns [B, 1 + T + S, width]: the message's node, the tokens and the slots."""
        sentences, token_vectors, slot_vectors = (
            inputs[name] * self.encoder_scale for name in ("message_vectors", "token_vectors", "slot_vectors")
        )
        pair_features, is_current = inputs["pair_features"], inputs["token_features"][:, :, :1]
        message = self.message_input(torch.cat([sentences.flatten(1), 4 * inputs["message_features"]], 1))
        tokens = torch.cat([token_vectors, 3 * inputs["token_features"], 3 * pair_features.amax(1)], 2)
        sentence_terms = torch.cat([1 - is_current, is_current], 2) @ self.sentence_input(sentences)
        current_pairs = pair_features * is_current[:, None]
        slot_features = [inputs["slot_features"], current_pairs.amax(2), (pair_features - current_pairs).amax(2)]
        slots = self.slot_input(slot_vectors) / 2 + self.slot_feature_input(3 * torch.cat(slot_features, 2))
        return torch.cat([message[:, None], self.token_input(tokens) + sentence_terms, slots], 1)

    def _build_attention_bias(self, pairs: Tensor, inputs: dict[str, Tensor]) -> Tensor:
        """Returns [B, layers * heads, N, N], from token distances and the features of (slot, token) pairs."""
        token_mask, slot_mask = inputs["token_mask"], inputs["slot_mask"]
        positions = torch.arange(token_mask.shape[1], device=token_mask.device)
        distances = (positions[None] - positions[:, None]).clamp(-MAX_DISTANCE, MAX_DISTANCE) + MAX_DISTANCE
        token_to_token = self.distance_bias(distances).permute(2, 0, 1).expand(token_mask.shape[0], -1, -1, -1)
        biases = self.pair_bias(pairs).permute(0, 3, 1, 2).float()
        slot_to_token, token_to_slot = biases.split(self.distance_bias.embedding_dim, 1)
        slot_to_slot = torch.zeros_like(slot_to_token[..., :1]).expand(-1, -1, -1, slot_mask.shape[1])
        rows = [
            torch.cat([token_to_token, token_to_slot.transpose(2, 3)], 3),
            torch.cat([slot_to_token, slot_to_slot], 3),
        ]
        mask = torch.cat([torch.ones_like(token_mask[:, :1]), token_mask, slot_mask], 1)
        return functional.pad(torch.cat(rows, 2), (1, 0, 1, 0)) + MASKED_LOGIT * (1 - mask[:, None, None])

    def _score_choices(self, slots: Tensor, pointer: Tensor, inputs: dict[str, Tensor]) -> Tensor:
        """Returns [B, S, C]. A choice scores by its similarity to the tokens that its slot points at."""
        owners, similarities = inputs["choice_slots"], inputs["choice_pair_features"]
        current = similarities * inputs["token_features"][:, None, :, :1]
        pointed = ((owners @ pointer)[:, :, None] @ similarities)[:, :, 0]
        features = torch.cat([inputs["choice_features"], pointed, current.amax(2), (similarities - current).amax(2)], 2)
        query_sum, query_product = (owners @ self.choice_query(slots)).split(PAIR_WIDTH, 2)
        keys = self.choice_key(inputs["choice_vectors"] * self.encoder_scale)
        hidden = (query_sum + query_product * keys + self.choice_input(SIMILARITY_SCALE * features)).relu()
        return _mask_logits(self.choice_output(hidden).transpose(1, 2), owners.transpose(1, 2))

    def _score_intents(self, summary: Tensor, inputs: dict[str, Tensor]) -> Tensor:
        product = inputs["intent_vectors"] * inputs["message_vectors"][:, 1:] * self.encoder_scale**2
        hidden = self.intent_input(SIMILARITY_SCALE * inputs["intent_features"]) + self.intent_query(summary)[:, None]
        return self.intent_output((hidden + self.intent_product(product)).relu())[..., 0].float()
