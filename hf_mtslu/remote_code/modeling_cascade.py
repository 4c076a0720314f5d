"""A cascade: the `fast` network reads every message, and a transformer stage reads those that it is uncertain of."""

from dataclasses import field, fields
from typing import Any, ClassVar

import torch
from torch import Tensor, nn
from transformers import AutoConfig
from transformers.configuration_utils import SubConfigSpec

from .engine import BY_WORD, UNCERTAIN
from .label_config import LabelConfig
from .modeling_accurate import AccurateConfig, AccurateModel
from .modeling_base import Targets, Tensors
from .modeling_fast import FastConfig, FastModel
from .modeling_heads import Logits
from .modeling_history import History, LiveHistory, gather_rows
from .text_encoding import PIECE_COLUMNS
from .torch_engine import Outputs


class CascadeConfig(FastConfig):
    model_type = "mtslu-tandem"
    sub_configs_defaults: ClassVar[dict[str, SubConfigSpec]] = {"encoder_config": SubConfigSpec(AutoConfig, "bert")}
    attribute_map: ClassVar[dict[str, str]] = {"most_doubt": "uncertainty_threshold"}

    encoder_config: Any = None
    encoding: str = "tandem"
    cls_token_id: int = 0
    sep_token_id: int = 0
    transformer_stage_size: int = 0  # the width of the transformer stage, or 0 before it is added
    transformer_roles: list[str] = field(default_factory=list)  # the roles whose messages it may read
    transformer_weight: float = 0.5  # its weight in the logits of a message that it reads
    uncertainty_threshold: float = (
        0.1  # it reads a message above this, which is about twice the probability of an error
    )
    transformer_sample_rate: float = (
        0.5  # the share of the messages that it reads in training, doubled for uncertain ones
    )


class TransformerStageModel(AccurateModel):
    """The transformer stage. It takes one row per word, and averages the vectors of a word's first and last piece."""

    def __init__(self, config: CascadeConfig) -> None:
        window = min(AccurateConfig.window, config.encoder_config.max_position_embeddings - 4)
        super().__init__(
            AccurateConfig(
                **{item.name: getattr(config, item.name) for item in fields(LabelConfig)},
                vocab_size=config.vocab_size,
                encoder_config=config.encoder_config,
                cls_token_id=config.cls_token_id,
                sep_token_id=config.sep_token_id,
                hidden_size=config.transformer_stage_size,
                window=window,
            )
        )
        self.memory_projection = nn.Linear(config.hidden_size, config.transformer_stage_size)

    def embed_step(self, tokens: Tensor) -> Tensor:
        ids = tokens[:, :, :PIECE_COLUMNS].transpose(0, 1)
        is_piece = ids < self.config.vocab_size
        hidden = self.run_transformer(ids[is_piece].reshape(ids.shape[0], -1))
        words = _pool_pieces(hidden.flatten(0, 1), is_piece.sum(2).flatten())
        return self.add_feature_embeddings(words.reshape(ids.shape[0], ids.shape[1], -1).transpose(0, 1), tokens)

    def embed_packed(self, tokens: Tensor, lengths: Tensor) -> Tensor:
        is_piece = tokens[:, :PIECE_COLUMNS] < self.config.vocab_size
        hidden = self.run_transformer_packed(
            tokens[:, :PIECE_COLUMNS][is_piece], _sum_by_message(is_piece.sum(1), lengths)
        )
        return self.add_feature_embeddings(_pool_pieces(hidden, is_piece.sum(1)), tokens)

    def project_memory(self, first_memory: Tensors) -> Tensors:
        """Returns this stage's memory of messages that it skips, from the first stage's."""
        return self.memory_projection(first_memory[0]).tanh(), *(evidence.detach() for evidence in first_memory[1:])

    def run_second_stage(
        self, tokens: Tensor, lengths: Tensor, indices: Tensor, first_memory: Tensors, history: History
    ) -> Logits:
        """Returns the logits of the messages at `indices` in a batch. `tokens` and `lengths` hold only those."""

        def attend_to_history(memory: Tensors, history: History) -> tuple[Tensors, None]:
            pairs = zip(self.project_memory(first_memory), memory, strict=True)
            merged = tuple(projected.to(part.dtype).index_copy(0, indices, part) for projected, part in pairs)
            return tuple(gather_rows(part, indices) for part in self.attend_to_history(merged, history)[0]), None

        return self.run_stages(self.embed_packed(tokens, lengths), (), history, lengths, attend_to_history)[0]


class CascadeModel(FastModel):
    """Each stage has a memory. The first stage's, and so the uncertainty, never depends on the second stage."""

    config: CascadeConfig
    has_quick_step = True

    def __init__(self, config: CascadeConfig) -> None:
        super().__init__(config)
        if config.transformer_stage_size:
            self.transformer_stage = TransformerStageModel(config)
            self.post_init()

    def run_packed(
        self, input_ids: Tensor, lengths: Tensor, history: History, targets: Targets, keeps_states: bool
    ) -> tuple[Tensor | None, Logits, Tensor | None]:
        """Gives each stage a separate loss, so that their errors stay independent. States are the first stage's."""
        logits, attention, memory = self._run_first_stage(input_ids, history, lengths, keeps_states)
        loss = self.compute_loss(logits, targets)
        if (
            self.config.transformer_stage_size
            and (is_selected := self._select_messages(logits, input_ids, lengths)).any()
        ):
            indices, rows = is_selected.nonzero()[:, 0], is_selected.repeat_interleave(lengths).nonzero()[:, 0]
            second_logits = self.transformer_stage.run_second_stage(
                input_ids[rows], lengths[indices], indices, memory, history
            )
            pairs = zip(targets, (indices, rows, rows), strict=True)
            classes, slots, keywords = (None if part is None else part[selection] for part, selection in pairs)
            second_loss = self.transformer_stage.compute_loss(second_logits, (classes, slots, keywords))
            if loss is not None and second_loss is not None:
                loss = loss + second_loss
            logits = self._mix_logits(logits, second_logits, (indices, rows))
        return loss, logits, attention

    def step(self, tokens: Tensor, *state: Tensor, lengths: Tensor | None = None) -> Outputs:
        history = LiveHistory(state)
        logits, attention, _ = self._run_first_stage(tokens, history, lengths)
        vectors = (
            self.transformer_stage.embed_step(tokens)
            if lengths is None
            else self.transformer_stage.embed_packed(tokens, lengths)
        )
        second_logits, _ = self.transformer_stage.run_stages(vectors, (), history, lengths)
        return self.compute_outputs(self._mix_logits(logits, second_logits), attention), history.next_state

    def quick_step(self, tokens: Tensor, *state: Tensor, lengths: Tensor | None = None) -> Outputs:
        history = LiveHistory(state)
        logits, attention, memory = self._run_first_stage(tokens, history, lengths)
        self.transformer_stage.attend_to_history(self.transformer_stage.project_memory(memory), history)
        outputs = self.compute_outputs(logits, attention)
        is_uncertain = _compute_uncertainty(outputs, lengths) > self.config.uncertainty_threshold
        is_uncertain = is_uncertain & self.has_role(self.config.transformer_roles, tokens, lengths)
        return outputs | {UNCERTAIN: is_uncertain}, history.next_state

    def add_vocabulary_rows(self, count: int) -> None:
        super().add_vocabulary_rows(count)
        if self.config.transformer_stage_size:
            self.transformer_stage.add_vocabulary_rows(count)
            self.config.encoder_config.vocab_size = self.transformer_stage.config.encoder_config.vocab_size

    def _run_first_stage(
        self, tokens: Tensor, history: History, lengths: Tensor | None, keeps_states: bool = False
    ) -> tuple[Logits, Tensor | None, Tensors]:
        """Returns the first stage's logits, its attention, and its memory of each message."""
        memories = []

        def attend_to_history(memory: Tensors, history: History) -> tuple[Tensors, Tensor]:
            memories.append(memory)
            return self.attend_to_history(memory, history)

        outputs = self.run_stages(self.embed_step(tokens), (), history, lengths, attend_to_history, keeps_states)
        return *outputs, memories[0]

    @torch.no_grad()
    def _select_messages(self, logits: Logits, tokens: Tensor, lengths: Tensor) -> Tensor:
        """Returns whether the second stage reads each message of a packed batch."""
        uncertainty = _compute_uncertainty(self.compute_outputs(logits, None), lengths)
        is_selected = uncertainty > self.config.uncertainty_threshold
        if self.training:  # the first stage soon fits the training data, so too few messages would be uncertain
            rates = self.config.transformer_sample_rate * (1 + is_selected)
            is_selected = torch.rand(len(rates), device=rates.device) < rates
        is_selected &= self.has_role(self.config.transformer_roles, tokens, lengths)
        is_selected[0] |= self.training  # distributed training needs a gradient for every weight in every step
        return is_selected

    def _mix_logits(self, first: Logits, second: Logits, selection: tuple[Tensor, Tensor] | None = None) -> Logits:
        """Averages the stages. `selection` has the indices of the messages and rows in `second`, if it is a subset."""
        weight, mixed = self.config.transformer_weight, {}
        for name, first_part, second_part in zip(Logits._fields, first, second, strict=True):
            if first_part is None or second_part is None or name.endswith("_states"):
                continue
            if selection is None:
                mixed[name] = (1 - weight) * first_part + weight * second_part
            else:
                indices = selection[name in BY_WORD]
                average = first_part[indices].float().lerp(second_part.float(), weight)
                mixed[name] = first_part.float().index_copy(0, indices, average)
        return first._replace(**mixed)


def _compute_uncertainty(outputs: dict[str, Tensor], lengths: Tensor | None) -> Tensor:
    """Returns each message's Gini impurity: the sum of p (1 - p) over all its class and tag probabilities."""
    terms = []
    for name in ("classes", "slots", "keywords"):
        if name in outputs:
            impurity = (outputs[name] * (1 - outputs[name])).sum(-1)
            if name not in BY_WORD:
                terms.append(impurity.sum(1))
            else:
                terms.append(impurity.sum(0) if lengths is None else _sum_by_message(impurity, lengths))
    return sum(terms[1:], terms[0])


def _sum_by_message(row_values: Tensor, lengths: Tensor) -> Tensor:
    message_indices = torch.repeat_interleave(lengths, output_size=len(row_values))
    return row_values.new_zeros(len(lengths)).index_add(0, message_indices, row_values)


def _pool_pieces(pieces: Tensor, piece_counts: Tensor) -> Tensor:
    """Returns the mean of each word's first and last piece."""
    ends = piece_counts.cumsum(0)
    return (pieces.index_select(0, ends - piece_counts) + pieces.index_select(0, ends - 1)) / 2
