"""The memory network on a light encoder. On little data it also matches each message to the examples."""

from typing import ClassVar

import torch
from torch import Tensor, nn

from .label_config import SCOPE
from .modeling_base import Tensors
from .modeling_grouping import group_by_length
from .modeling_heads import Logits
from .modeling_history import gather_rows
from .modeling_layers import run_bilstm
from .modeling_matching import Match, Matcher, StaticEncoder
from .modeling_memory import MemoryConfig, MemoryModel
from .modeling_packing import Layout
from .text_encoding import BLANK, FEATURE_ID_COUNT, PIECE_COLUMNS
from .torch_engine import Outputs

# These scale scores to logits. The best values hardly vary with the corpus or the number of intents.
_INTENT_SCALE, _MULTI_LABEL_SCALE, _SCOPE_SCALE = 14, 21, 20
_MULTI_LABEL_THRESHOLD = 0.31  # the score above which a multi-label intent is predicted
_TWO_INTENT_MARGIN, _MAX_TWO_INTENT_DISCOUNT = 0.3, 0.75
_RESIDUAL_WEIGHT = 0.25


class FastConfig(MemoryConfig):
    model_type = "mtslu-fast"

    examples: int = 0  # the number of examples that a message is matched to
    sentence_size: int = 0
    matcher_weight: float = 1.0  # the matcher's weight in the intent logits, against the memory network
    oos_similarity_threshold: float = 0.0  # the similarity below which a message is out of scope

    @property
    def only_matches(self) -> bool:
        """Whether the matcher predicts every label, so that the memory network is unused."""
        is_intent_only = self.matcher_weight == 1 and list(self.get_class_heads()) == ["intent", SCOPE]
        return is_intent_only and not (self.reads_history or self.tags_keywords or "slots" in self.labels)


class FastModel(MemoryModel):
    """A word is the sum of its pieces, its shape and its role. One BiLSTM reads the message."""

    config: FastConfig
    vocabulary_tables: ClassVar[tuple[str, ...]] = (
        "table.weight",
        "matcher.encoder.table",
        "quick_matcher.encoder.table",
    )

    def __init__(self, config: FastConfig) -> None:
        super().__init__(config, config.hidden_size)
        width = config.hidden_size
        self.table = nn.Embedding(config.vocab_size + FEATURE_ID_COUNT, width, padding_idx=config.vocab_size + BLANK)
        self.norm = nn.LayerNorm(width)
        self.encoder = nn.LSTM(width, width // 2, bidirectional=True, bias=False)
        self.matcher: Matcher | None = None
        if config.examples:
            intents = len(config.labels["intent"])
            self.matcher = Matcher(self.create_sentence_encoder(), config.sentence_size, config.examples, intents)
        self.post_init()

    def create_sentence_encoder(self) -> nn.Module:
        return StaticEncoder(torch.zeros(self.config.vocab_size + 1, self.config.sentence_size))

    def embed_step(self, tokens: Tensor) -> Tensor:
        if self.config.encoding != "bag":
            tokens = torch.cat([tokens[..., :PIECE_COLUMNS], tokens[..., -2:]], dim=-1)
        return self.norm(self.table(tokens).sum(-2))

    def encode_words(self, vectors: Tensor, mask: Layout) -> tuple[Tensor, Tensor]:
        vectors = self.word_dropout(vectors)
        return torch.add(run_bilstm(self.encoder, vectors, mask), vectors, alpha=_RESIDUAL_WEIGHT), vectors

    def match_examples(self, tokens: Tensor, lengths: Tensor | None) -> Tensors:
        return (
            ()
            if self.matcher is None
            else self.run_matcher(self.matcher, self.config.oos_similarity_threshold, tokens, lengths)
        )

    def run_matcher(
        self, matcher: Matcher, oos_similarity_threshold: float, tokens: Tensor, lengths: Tensor | None
    ) -> Tensors:
        if lengths is None:
            match = matcher(tokens, False)
        else:
            blank = torch.zeros_like(tokens[0])
            blank[:PIECE_COLUMNS] = self.config.vocab_size + BLANK
            groups, indices, _ = group_by_length(lengths)
            parts = [matcher(torch.where(mask, tokens[rows], blank), True) for _, rows, mask in groups]
            match = Match(*(gather_rows(torch.cat(part), indices) for part in zip(*parts, strict=True)))
        return match.sentences, self.compute_match_logits(match, oos_similarity_threshold)

    def finish_step(self, vectors: Tensor, match: Tensors, state: Tensors, lengths: Tensor | None) -> Outputs:
        if match and self.config.only_matches:
            return self.compute_outputs(Logits(match[-1]), None, match), []
        return super().finish_step(vectors, match, state, lengths)

    def compute_similarity(self, match: Match) -> Tensor:
        """Returns each message's similarity to the examples. For multi-label intents that is the in-scope score."""
        best = match.scores[:, -1] if "intent" in self.config.multi_label else match.scores[:, :-2].amax(1)
        return (best + match.nearest) / 2

    def compute_match_logits(self, match: Match, oos_similarity_threshold: float) -> Tensor:
        """Returns the logits of the intents, of in scope and of out of scope, [messages, intents + 2]."""
        scale = _MULTI_LABEL_SCALE if "intent" in self.config.multi_label else _INTENT_SCALE
        # If the message seems to have two requests, no intent may get a high probability.
        single_intent_factor = 1 - (2 * match.scores[:, -2:-1] - _TWO_INTENT_MARGIN).clamp(0, _MAX_TWO_INTENT_DISCOUNT)
        intents = scale * single_intent_factor * (match.scores[:, :-2] - _MULTI_LABEL_THRESHOLD)
        scope_logit = _SCOPE_SCALE * (oos_similarity_threshold - self.compute_similarity(match))
        return torch.cat([intents, scope_logit.unsqueeze(1) * scope_logit.new_tensor([0, 1])], dim=1)

    def mix_match_logits(self, classes: Tensor, context: Tensors) -> Tensor:
        if self.matcher is None or self.heads is None:
            return classes
        # The intents come first among the classes, and "in" and "out" last.
        intents, weight, matched = self.heads.columns["intent"].stop, self.config.matcher_weight, context[-1]
        intent_logits = (1 - weight) * classes[:, :intents] + weight * matched[:, :-2]
        scope_logits = (1 - weight) * classes[:, -2:] + weight * matched[:, -2:]
        return torch.cat([intent_logits, classes[:, intents:-2], scope_logits], dim=1)
