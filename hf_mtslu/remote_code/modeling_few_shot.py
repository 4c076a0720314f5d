"""The light memory network, with a sentence transformer that matches each message to the examples of the intents.

Static vectors match each message first, and the transformer runs only where the intent or the scope is uncertain.
"""

from typing import Any, ClassVar

import torch
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel, PreTrainedModel
from transformers.configuration_utils import SubConfigSpec

from .engine import UNCERTAIN
from .modeling_accurate import grow_encoder_vocabulary
from .modeling_fast import FastConfig, FastModel
from .modeling_matching import Matcher, StaticEncoder
from .torch_engine import Outputs

# Multiples of `uncertainty_threshold`, for the probabilities of out of scope and of an error in a multi-label intent.
_SCOPE_THRESHOLD_FACTOR, _MULTI_LABEL_THRESHOLD_FACTOR = 3, 5


class FewShotConfig(FastConfig):
    model_type = "mtslu-few-shot"
    sub_configs_defaults: ClassVar[dict[str, SubConfigSpec]] = {"encoder_config": SubConfigSpec(AutoConfig, "bert")}
    attribute_map: ClassVar[dict[str, str]] = {"most_doubt": "uncertainty_threshold"}

    encoder_config: Any = None
    cls_token_id: int = 0
    sep_token_id: int = 0
    quick_size: int = 0  # the width of the static vectors, once they are fitted
    quick_oos_similarity_threshold: float = 0.0
    uncertainty_threshold: float = 0.02  # for the ratio of the second intent's probability to the first's


class TransformerEncoder(nn.Module):
    """A sentence is the sum of a transformer's outputs."""

    def __init__(self, transformer: PreTrainedModel, config: FewShotConfig) -> None:
        super().__init__()
        self.transformer, self.config = transformer, config
        self.special_ids = config.cls_token_id, config.sep_token_id
        self.max_length = config.encoder_config.max_position_embeddings - 4
        if hasattr(transformer, "pooler"):
            transformer.pooler = None  # type: ignore[assignment]

    @property
    def marks(self) -> int:
        """The first feature id. Ids from it on are not pieces, and are skipped."""
        return self.config.vocab_size

    def forward(self, ids: Tensor, is_padded: bool) -> Tensor:
        ids = nn.functional.pad(
            nn.functional.pad(ids, (1, 0), value=self.special_ids[0]), (0, 1), value=self.special_ids[1]
        )
        is_piece = ids < self.marks
        if not is_padded:
            ids = ids[is_piece].reshape(ids.shape[0], -1)[:, : self.max_length]
            return self.transformer(input_ids=ids).last_hidden_state.sum(1)
        # Rounded lengths recur, so a CPU does not compile a kernel for each batch.
        length = min(-(-int(is_piece.sum(1).max()) // 4) * 4, self.max_length)
        order = torch.argsort(~is_piece, dim=1, stable=True)[:, :length]
        is_piece = is_piece.gather(1, order)
        hidden = self.transformer(
            input_ids=ids.gather(1, order) * is_piece, attention_mask=is_piece.long()
        ).last_hidden_state
        return (hidden * is_piece.unsqueeze(2)).sum(1)


class FewShotModel(FastModel):
    config: FewShotConfig

    def __init__(self, config: FewShotConfig) -> None:
        super().__init__(config)
        self.quick_matcher: Matcher | None = None
        if config.quick_size:
            encoder = StaticEncoder(torch.zeros(config.vocab_size + 1, config.quick_size))
            self.quick_matcher = Matcher(encoder, config.quick_size, config.examples, len(config.labels["intent"]))

    @property
    def has_quick_step(self) -> bool:  # type: ignore[override]
        return self.quick_matcher is not None

    def quick_step(self, tokens: Tensor, *state: Tensor, lengths: Tensor | None = None) -> Outputs:
        assert self.quick_matcher is not None
        match = self.run_matcher(self.quick_matcher, self.config.quick_oos_similarity_threshold, tokens, lengths)
        outputs, next_state = self.finish_step(self.embed_step(tokens), match, state, lengths)
        del outputs["sentences"]  # the model's sentence vectors are the transformer's
        is_uncertain = self._is_uncertain(outputs["classes"]) & self.has_role(
            self.config.roles["intent"], tokens, lengths
        )
        return outputs | {UNCERTAIN: is_uncertain}, next_state

    def _is_uncertain(self, classes: Tensor) -> Tensor:
        """Takes probabilities [messages, heads, classes], with the intent head first and the scope head last."""
        threshold = (
            self.config.uncertainty_threshold / self.config.matcher_weight
        )  # a matcher with less weight changes fewer results
        may_be_out = classes[:, -1, 1] > _SCOPE_THRESHOLD_FACTOR * threshold
        if "intent" in self.config.multi_label:
            return may_be_out | (
                torch.minimum(classes[:, 0], 1 - classes[:, 0]).amax(1) > _MULTI_LABEL_THRESHOLD_FACTOR * threshold
            )
        first, second = classes[:, 0].topk(2).values.unbind(1)
        return may_be_out | (second > threshold * first)

    def add_vocabulary_rows(self, count: int) -> None:
        super().add_vocabulary_rows(count)
        if self.matcher is not None:
            grow_encoder_vocabulary(self.matcher.encoder.get_submodule("transformer"), self.config)

    def create_sentence_encoder(self) -> nn.Module:
        return TransformerEncoder(AutoModel.from_config(self.config.encoder_config), self.config)
