"""The memory network on a pretrained transformer, which encodes each message once. It is the cascade's second stage."""

from typing import Any, ClassVar

import torch
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel
from transformers.configuration_utils import SubConfigSpec

from .modeling_grouping import group_by_length
from .modeling_history import gather_rows
from .modeling_memory import MemoryConfig, MemoryModel
from .modeling_packing import Layout, Packing, pack_messages
from .text_encoding import FEATURE_ID_COUNT

# These take positions and a mask over pairs of tokens, so training can put several messages in a row.
_PACKABLE_MODEL_TYPES = {"bert", "camembert", "electra", "roberta", "xlm-roberta"}
_FEATURE_EMBEDDING_SCALE = 4


class AccurateConfig(MemoryConfig):
    model_type = "mtslu-accurate"
    sub_configs_defaults: ClassVar[dict[str, SubConfigSpec]] = {"encoder_config": SubConfigSpec(AutoConfig, "bert")}

    encoder_config: Any = None
    encoding: str = "pieces"
    hidden_size: int = 192
    dropout: float = 0.1
    window: int = 254  # the most pieces in one transformer input; a longer message is split into equal windows
    cls_token_id: int = 0
    sep_token_id: int = 0


class AccurateModel(MemoryModel):
    config: AccurateConfig

    def __init__(self, config: AccurateConfig) -> None:
        super().__init__(config, config.encoder_config.hidden_size)
        self.encoder = AutoModel.from_config(config.encoder_config)
        if hasattr(self.encoder, "pooler"):
            self.encoder.pooler = None
        self.marks = nn.Embedding(FEATURE_ID_COUNT, config.encoder_config.hidden_size)
        self.shortcut = nn.Linear(config.encoder_config.hidden_size, config.hidden_size, bias=False)
        self.post_init()

    def embed_step(self, tokens: Tensor) -> Tensor:
        return self.add_feature_embeddings(self.run_transformer(tokens[:, :, 0].T).transpose(0, 1), tokens)

    def embed_packed(self, tokens: Tensor, lengths: Tensor) -> Tensor:
        return self.add_feature_embeddings(self.run_transformer_packed(tokens[:, 0], lengths), tokens)

    def run_transformer(self, pieces: Tensor) -> Tensor:
        """Returns the transformer's vector for each of `pieces` [messages, length]."""
        config, messages, length = self.config, pieces.shape[0], pieces.shape[1]
        window_count, size = self._split_into_windows(length)
        ids = nn.functional.pad(pieces, (0, config.window), value=config.sep_token_id)
        ids = nn.functional.pad(ids[:, : window_count * size].reshape(-1, size), (0, 1), value=config.sep_token_id)
        hidden = self.encoder(input_ids=nn.functional.pad(ids, (1, 0), value=config.cls_token_id)).last_hidden_state
        return hidden[:, 1:-1].reshape(messages, -1, config.encoder_config.hidden_size)[:, :length]

    def run_transformer_packed(self, pieces: Tensor, lengths: Tensor) -> Tensor:
        """Like `run_transformer`, for concatenated messages."""
        window_count, size = self._split_into_windows(lengths)
        sizes = (size + 2).repeat_interleave(window_count)
        positions, starts = _get_positions(sizes), sizes.cumsum(0) - sizes
        offsets, message_index = _get_positions(lengths), torch.repeat_interleave(lengths)
        indices = (
            starts[(window_count.cumsum(0) - window_count)[message_index] + offsets // size[message_index]]
            + 1
            + offsets % size[message_index]
        )
        ids = torch.where(positions == 0, self.config.cls_token_id, self.config.sep_token_id)
        ids[indices] = pieces
        is_packable = self.config.encoder_config.model_type in _PACKABLE_MODEL_TYPES
        groups, _, row_indices = pack_messages(sizes, gap=0) if is_packable else group_by_length(sizes)
        hidden = [self._run_transformer_group(ids[rows].T, positions[rows].T, mask) for _, rows, mask in groups]
        return gather_rows(torch.cat(hidden), row_indices[indices])

    def get_input_embeddings(self) -> Any:
        return self.encoder.get_input_embeddings()

    def set_input_embeddings(self, value: nn.Module) -> None:
        self.encoder.set_input_embeddings(value)

    def add_vocabulary_rows(self, count: int) -> None:
        row_count = len(self.get_input_embeddings().weight)
        super().add_vocabulary_rows(count)
        grow_encoder_vocabulary(self.encoder, self.config, row_count + count)

    def encode_words(self, vectors: Tensor, mask: Layout) -> tuple[Tensor, Tensor]:
        return vectors, vectors

    def compute_tag_states(self, words: Tensor, mask: Layout) -> Tensor:
        """Adds a shortcut, so that the pretrained word vectors need not pass through an untrained LSTM."""
        return super().compute_tag_states(words, mask) + self.shortcut(words)

    def _split_into_windows(self, length: Any) -> tuple[Any, Any]:
        """Returns the number of windows for a message of `length` pieces, and their size."""
        window_count = (length + self.config.window - 1) // self.config.window
        return window_count, (length + window_count - 1) // window_count

    def _run_transformer_group(self, ids: Tensor, positions: Tensor, mask: Any) -> Tensor:
        """Returns a group's vectors, in the order of its flattened rows."""
        if isinstance(mask, Packing):
            message_index = mask.message_index.T[:, None]
            first_position = getattr(self.encoder.embeddings, "padding_idx", -1) + 1  # as RoBERTa numbers them
            attention_mask = (message_index[..., None] != message_index[..., None, :]).to(self.dtype) * -1e4
            output = self.encoder(input_ids=ids, attention_mask=attention_mask, position_ids=positions + first_position)
        else:
            output = self.encoder(input_ids=ids, attention_mask=mask[:, :, 0].T.long())
        return output.last_hidden_state.transpose(0, 1).flatten(0, 1)

    def add_feature_embeddings(self, vectors: Tensor, tokens: Tensor) -> Tensor:
        return torch.add(
            vectors, self.marks(tokens[..., -2:] - self.config.vocab_size).sum(-2), alpha=_FEATURE_EMBEDDING_SCALE
        )


def grow_encoder_vocabulary(encoder: Any, config: Any, min_row_count: int = 0) -> None:
    """Gives the nested transformer `encoder` at least `min_row_count` rows, and a row for each token of `config`."""
    old_count = len(encoder.get_input_embeddings().weight)
    embeddings = encoder.resize_token_embeddings(max(old_count, min_row_count, config.vocab_size), mean_resizing=False)
    embeddings.weight.data[old_count:] = embeddings.weight.data[:old_count].mean(0)
    config.encoder_config.vocab_size = len(embeddings.weight)


def _get_positions(sizes: Tensor) -> Tensor:
    """Returns the concatenation of `arange(size)` for each of `sizes`."""
    starts = (sizes.cumsum(0) - sizes).repeat_interleave(sizes)
    return torch.arange(len(starts), device=sizes.device) - starts
