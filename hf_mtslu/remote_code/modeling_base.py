"""The base class of the tagger families: `forward` over whole conversations, and `step` over the next message."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from importlib import import_module
from operator import or_
from pathlib import Path
from typing import Any, ClassVar, cast

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import initialization as init
from transformers.utils import ModelOutput, logging

from .label_config import TOKENIZER_CONFIG_FILE, TOKENIZER_FILE, VALUES_FILE, override_scope_threshold
from .messages import SPEAKERS
from .modeling_grouping import BatchLayout, group_by_length
from .modeling_heads import ROW_LEVEL_FIELDS, UNKNOWN, ClassHeads, Logits, compute_tag_loss
from .modeling_history import History, LiveHistory, WholeHistory, gather_rows
from .modeling_pretrained import MtsluPreTrainedModel
from .tagger_processor import TaggerProcessor
from .text_encoding import FIRST_ROLE, PADDED_FEATURE_OFFSET, TRIGRAM_BUCKET_COUNT
from .tokenization_mtslu import MtsluTokenizer
from .torch_engine import Outputs, TorchEngine

logger = logging.get_logger("transformers.mtslu")

Tensors = tuple[Tensor, ...]
Targets = tuple[Tensor | None, Tensor | None, Tensor | None]  # of the classes, the slots and the keywords
HistoryAttention = Callable[[Tensors, History], tuple[Tensors, Tensor | None]]

_EVIDENCE_LOSS_WEIGHT = 0.3


@dataclass
class MtsluOutput(ModelOutput):
    """A padded batch adds a first dimension of conversations. Its logits are padded with -100, and the rest with 0."""

    loss: Tensor | None = None
    logits: Tensor | None = None  # of `config.main_head`, whose classes are `config.id2label`
    class_logits: Tensor | None = None  # [messages, classes]: all of `config.class_heads()`, concatenated
    slot_logits: Tensor | None = None  # [rows, tags], for `config.slot_tags()`
    keyword_logits: Tensor | None = None  # [rows, 3]
    memory_attention: Tensor | None = None  # [messages, memory_size] over the earlier messages, the newest last
    topic_attention: Tensor | None = None  # [rows, classes], which sums to 1 over each message's rows
    hidden_states: Tensors | None = None  # the last states of the words [rows, width] and messages [messages, width]
    attentions: Tensors | None = None  # those of `memory_attention` and `topic_attention` that the model has


class MtsluModel(MtsluPreTrainedModel):
    """A family implements four stages: `embed_step`, `encode_message`, `attend_to_history` and `compute_logits`.

    Word tensors are [length, messages, width]. `mask` [length, messages, 1] is true on words, or None without padding.
    """

    _supports_sdpa = True
    _input_embed_layer = "table"
    word_loss_weights: ClassVar[dict[str, float]] = {"slots": 1.0, "keywords": 1.0}
    vocabulary_tables: ClassVar[tuple[str, ...]] = ("table.weight",)  # the weights with a row for each token
    arrange = staticmethod(group_by_length)
    has_quick_step = False

    def __init__(self, config: Any) -> None:
        super().__init__(config)
        self.heads = ClassHeads(config) if config.get_class_heads() else None
        # These are saved with the weights, so that saving or pushing the model gives a complete checkpoint.
        self.tokenizer: Tokenizer | None = None
        self.value_rules: dict[str, Any] = {}

    def embed_step(self, tokens: Tensor) -> Tensor:
        """Returns a vector for each row of `tokens` [length, messages, columns]."""
        raise NotImplementedError

    def embed_packed(self, tokens: Tensor, lengths: Tensor) -> Tensor:
        """Embeds concatenated messages [rows, columns]. A family whose embeddings are contextual overrides it."""
        return self.embed_step(tokens)

    def encode_message(self, vectors: Tensor, mask: Tensor | None) -> tuple[Tensors, Tensors]:
        """Returns the word tensors for `compute_logits`, and the memory tensors [messages, width] for the history."""
        raise NotImplementedError

    def attend_to_history(self, memory: Tensors, history: History) -> tuple[Tensors, Tensor | None]:
        """Returns the context tensors [messages, ...], and any attention [messages, memory_size]."""
        raise NotImplementedError

    def compute_logits(self, words: Tensors, context: Tensors, mask: Tensor | None) -> Logits:
        raise NotImplementedError

    def match_examples(self, tokens: Tensor, lengths: Tensor | None) -> Tensors:
        """Returns any sentence vectors and further context tensors. With `lengths`, `tokens` is packed."""
        return ()

    def forward(
        self,
        input_ids: Tensor,
        lengths: Tensor,
        turns: Tensor | None = None,
        labels: Tensor | None = None,
        class_labels: Tensor | None = None,
        slot_labels: Tensor | None = None,
        keyword_labels: Tensor | None = None,
        messages: None = None,
        output_attentions: bool | None = None,
        output_hidden_states: bool | None = None,
        return_dict: bool | None = None,
    ) -> Any:
        """Runs whole conversations, as the checkpoint's tokenizer or `hf_mtslu.Collator` encodes them.

        A packed batch concatenates the conversations, so its tensors lack the first dimension.

        Args:
            input_ids: [conversations, rows, columns]. A row is a word, and a conversation's messages are concatenated.
            lengths: [conversations, messages], the rows of each message. It is 0 for padding and unread messages.
            turns: [conversations], the messages of each. Only a packed batch needs it.
            labels: The classes of `config.main_head`, shaped like `logits` without its last dimension, or multi-hot
                for a multi-label head. It overrides that head's part of the three below. In all, -100 means unknown.
            class_labels: [conversations, messages, classes], probabilities.
            slot_labels, keyword_labels: [conversations, rows].
            messages: Unused. `Trainer` passes the collator only the dataset columns that are named here.
            output_attentions: Whether to return `attentions` and `topic_attention`.
            output_hidden_states: Whether to return `hidden_states`.
            return_dict: False returns a tuple.
        """
        config, layout = self.config, BatchLayout(input_ids, lengths)
        output_attentions = config.output_attentions if output_attentions is None else output_attentions
        output_hidden_states = config.output_hidden_states if output_hidden_states is None else output_hidden_states
        input_ids, lengths = layout.pack_rows(input_ids), layout.pack_messages(lengths)
        if layout.message_mask is not None:
            input_ids = input_ids + (input_ids < -TRIGRAM_BUCKET_COUNT) * (config.vocab_size - PADDED_FEATURE_OFFSET)
            message_counts = layout.message_mask.sum(1)
            turns = message_counts[message_counts > 0] if config.reads_history else torch.ones_like(lengths)
        if turns is None:
            raise ValueError("input_ids has two dimensions, so it is a packed batch and needs turns")
        targets = self._pack_targets(layout, labels, (class_labels, slot_labels, keyword_labels))
        keeps_states = bool(output_attentions or output_hidden_states)
        loss, logits, attention = self.run_packed(input_ids, lengths, WholeHistory(turns), targets, keeps_states)
        by_head = {
            "slots": layout.pad_rows(logits.slots, UNKNOWN),
            "keywords": layout.pad_rows(logits.keywords, UNKNOWN),
        }
        class_logits, attention = layout.pad_messages(logits.classes, UNKNOWN), layout.pad_messages(attention)
        if self.heads is not None and config.main_head in self.heads.columns:
            by_head[config.main_head] = class_logits[..., self.heads.columns[config.main_head]]
        extras: dict[str, Any] = {}
        if output_hidden_states:
            extras["hidden_states"] = layout.pad_rows(logits.word_states), layout.pad_messages(logits.message_states)
        if output_attentions:
            if logits.salience is not None:
                weights = torch.cat([scores.softmax(0) for scores in logits.salience.split(lengths.tolist())])
                extras["topic_attention"] = layout.pad_rows(weights)
            extras["attentions"] = tuple(
                part for part in (attention, extras.get("topic_attention")) if part is not None
            )
        output = MtsluOutput(
            loss, by_head[config.main_head], class_logits, by_head["slots"], by_head["keywords"], attention, **extras
        )
        return output if (config.return_dict if return_dict is None else return_dict) else output.to_tuple()

    def _pack_targets(self, layout: BatchLayout, labels: Tensor | None, targets: Targets) -> Targets:
        classes, slots, keywords = layout.pack_messages(targets[0]), *map(layout.pack_rows, targets[1:])
        if labels is None:
            return classes, slots, keywords
        head = self.config.main_head
        if self.heads is None or head not in self.heads.columns:
            tags = layout.pack_rows(labels)
            return (classes, tags, keywords) if head == "slots" else (classes, slots, tags)
        labels = labels.unsqueeze(1) if layout.has_single_messages(labels) else labels
        return self.heads.set_targets(classes, head, layout.pack_messages(labels)), slots, keywords

    def run_packed(
        self, input_ids: Tensor, lengths: Tensor, history: History, targets: Targets, keeps_states: bool
    ) -> tuple[Tensor | None, Logits, Tensor | None]:
        """Returns the loss, the logits and the memory attention of a packed batch."""
        vectors, match = self.embed_packed(input_ids, lengths), self.match_examples(input_ids, lengths)
        logits, attention = self.run_stages(vectors, match, history, lengths, keeps_states=keeps_states)
        return self.compute_loss(logits, targets), logits, attention

    def compute_loss(self, logits: Logits, targets: Targets) -> Tensor | None:
        class_targets, *tag_targets = targets
        losses = []
        if self.heads is not None and class_targets is not None and logits.classes is not None:
            losses.append(self.heads.loss(logits.classes, class_targets))
            if logits.evidence is not None:
                losses.append(_EVIDENCE_LOSS_WEIGHT * self.heads.compute_evidence_loss(logits.evidence, class_targets))
        for name, tags in zip(("slots", "keywords"), tag_targets, strict=True):
            if getattr(logits, name) is not None and tags is not None:
                losses.append(self.word_loss_weights[name] * compute_tag_loss(getattr(logits, name), tags))
        return torch.stack(losses).sum() if losses else None

    def run_stages(
        self,
        vectors: Tensor,
        match: Tensors,
        history: History,
        lengths: Tensor | None,
        attend_to_history: HistoryAttention | None = None,
        keeps_states: bool = False,
    ) -> tuple[Logits, Tensor | None]:
        """Returns the logits and any attention. With `lengths`, `vectors` and the word-level logits are packed."""
        attend_to_history = attend_to_history or self.attend_to_history
        if lengths is None:
            words, memory = self.encode_message(vectors, None)
            context, attention = attend_to_history(memory, history)
            return self.compute_logits(words, context + match, None), attention
        groups, message_indices, row_indices = self.arrange(lengths)
        encoded = [self.encode_message(gather_rows(vectors, rows), mask) for _, rows, mask in groups]
        memories = zip(*(memory for _, memory in encoded), strict=True)
        context, attention = attend_to_history(
            tuple(gather_rows(torch.cat(part), message_indices) for part in memories), history
        )
        group_logits = [
            self.compute_logits(words, tuple(gather_rows(part, members) for part in context + match), mask)
            for (words, _), (members, _, mask) in zip(encoded, groups, strict=True)
        ]
        packed = {}
        for name, parts in zip(Logits._fields, zip(*group_logits, strict=True), strict=True):
            if parts[0] is not None and (keeps_states or not name.endswith("_states")):
                indices = row_indices if name in ROW_LEVEL_FIELDS else message_indices
                packed[name] = gather_rows(torch.cat([part.flatten(0, -2) for part in parts]), indices)
        return Logits(**packed), attention

    def step(self, tokens: Tensor, *state: Tensor, lengths: Tensor | None = None) -> Outputs:
        """Runs the next message of each conversation. Without `lengths`, this is the ONNX graph.

        Args:
            tokens: [length, messages, columns], or packed [rows, columns]. Word-level outputs have the same layout.
            state: The state that the previous step returned, or nothing at the start.
            lengths: [messages], the rows of each message, if `tokens` is packed.
        """
        vectors = self.embed_step(tokens) if lengths is None else self.embed_packed(tokens, lengths)
        return self.finish_step(vectors, self.match_examples(tokens, lengths), state, lengths)

    def quick_step(self, tokens: Tensor, *state: Tensor, lengths: Tensor | None = None) -> Outputs:
        """A cheaper `step`, if `has_quick_step`. Its output `unsure` [messages] is true where `step` must run."""
        raise NotImplementedError

    def has_role(self, roles: list[str], tokens: Tensor, lengths: Tensor | None) -> Tensor:
        """Returns whether each message of a step has one of `roles`, [messages]."""
        role_ids = tokens[0, :, -1] if lengths is None else tokens[lengths.cumsum(0) - 1, -1]
        return reduce(or_, (role_ids == self.config.vocab_size + FIRST_ROLE + SPEAKERS.index(role) for role in roles))

    def finish_step(self, vectors: Tensor, match: Tensors, state: Tensors, lengths: Tensor | None) -> Outputs:
        history = LiveHistory(state)
        return self.compute_outputs(*self.run_stages(vectors, match, history, lengths), match), history.next_state

    def compute_outputs(self, logits: Logits, attention: Tensor | None, match: Tensors = ()) -> dict[str, Tensor]:
        """Returns the arrays that `Decoder` reads."""
        outputs = {
            "classes": None if self.heads is None else self.heads(logits.classes),
            "slots": None if logits.slots is None else logits.slots.float().softmax(-1),
            "keywords": None if logits.keywords is None else logits.keywords.float().softmax(-1),
            "salience": logits.salience,
            "attention": attention,
            "sentences": match[0] if match else None,
        }
        return {name: array for name, array in outputs.items() if array is not None}

    def _init_weights(self, module: nn.Module) -> None:
        if isinstance(module, nn.RNNBase):
            for weight in module.parameters():
                init.uniform_(weight, -(module.hidden_size**-0.5), module.hidden_size**-0.5)
        elif isinstance(module, nn.Linear):
            init.uniform_(module.weight, -(module.in_features**-0.5), module.in_features**-0.5)
            if module.bias is not None:
                init.zeros_(module.bias)
        elif isinstance(module, ClassHeads):
            init.ones_(module.inverse_temperature)
        else:
            super()._init_weights(module)

    def resize_token_embeddings(
        self, new_num_tokens: int | None = None, pad_to_multiple_of: int | None = None, mean_resizing: bool = True
    ) -> Any:
        """Grows the input embeddings to `new_num_tokens` rows, and every other vocabulary table by as many rows.

        New rows are the mean of the old ones, whatever `mean_resizing` is.
        """
        row_count, multiple = len(cast(Tensor, self.get_input_embeddings().weight)), pad_to_multiple_of or 1
        added_count = -(-(new_num_tokens or row_count) // multiple) * multiple - row_count
        if added_count < 0:
            raise ValueError(f"new_num_tokens is {new_num_tokens}, but the vocabulary needs at least {row_count} rows")
        self.add_vocabulary_rows(added_count)
        if self.tokenizer is not None and (missing := range(self.tokenizer.get_vocab_size(), self.config.vocab_size)):
            logger.warning(
                f"model.tokenizer has no tokens for {len(missing)} new rows, so it gets unused ones. If you added "
                "tokens to another tokenizer, set model.tokenizer = tokenizer.backend_tokenizer before resizing."
            )
            self.tokenizer.add_tokens([f"<unused {token_id}>" for token_id in missing])
        return self.get_input_embeddings()

    def add_vocabulary_rows(self, count: int) -> None:
        """Inserts `count` rows after the vocabulary, and so before any rows of feature ids."""
        size, weights = self.config.vocab_size, self.state_dict(keep_vars=True)
        for name in weights.keys() & self.vocabulary_tables:
            table, module = weights[name], self.get_submodule(name.rpartition(".")[0])
            grown = torch.cat([table[:size], table[:size].mean(0).expand(count, -1), table[size:]]).detach()
            grown = nn.Parameter(grown, table.requires_grad) if isinstance(table, nn.Parameter) else grown
            setattr(module, name.rpartition(".")[2], grown)
            if isinstance(module, nn.Embedding):
                module.num_embeddings += count
                if module.padding_idx is not None and module.padding_idx >= size:
                    module.padding_idx += count
        self.config.vocab_size += count

    def create_turn_processor(self, scope_threshold: float | None = None) -> TaggerProcessor:
        schema = override_scope_threshold(self.config, scope_threshold)
        return TaggerProcessor(schema, self.get_tokenizer(), self.value_rules, TorchEngine(self))

    def get_tokenizer(self) -> Tokenizer:
        if self.tokenizer is None:
            raise ValueError("model.tokenizer is None; set model.tokenizer before encoding, predicting or saving")
        if (size := self.tokenizer.get_vocab_size()) != self.config.vocab_size:
            raise ValueError(
                f"model.tokenizer has {size} tokens and config.vocab_size is {self.config.vocab_size}; "
                "call model.resize_token_embeddings after adding tokens"
            )
        return self.tokenizer

    def get_data_files(self) -> dict[str, bytes]:
        value_rules = json.dumps(self.value_rules, sort_keys=True)
        return {TOKENIZER_FILE: self.get_tokenizer().to_str().encode(), VALUES_FILE: value_rules.encode()}

    def load_data_files(self, read_file: Callable[[str], bytes]) -> None:
        self.tokenizer = Tokenizer.from_str(read_file(TOKENIZER_FILE).decode())
        self.value_rules = json.loads(read_file(VALUES_FILE))

    def write_torch_files(self, directory: Path) -> None:
        super().write_torch_files(directory)
        tokenizer_config = {
            "auto_map": {"AutoTokenizer": ["tokenization_mtslu.MtsluTokenizer", None]},
            "encoding": self.config.encoding,
            "reserved_row_count": len(cast(Tensor, self.get_input_embeddings().weight)) - self.config.vocab_size,
            "tokenizer_class": MtsluTokenizer.__name__,
        }
        (directory / TOKENIZER_CONFIG_FILE).write_text(json.dumps(tokenizer_config, indent=2), encoding="ascii")

    def get_optional_modules(self) -> list[str]:
        modules = ["value_processor", "tracker_tools"] if self.config.needs_value_processor else []
        return [*modules, "migrations"] if self.config.migrated_from else modules

    def get_original_weight_name(self, name: str) -> str:
        """Returns the name that a weight was first saved under. The fingerprint depends on the order of these names."""
        if not self.config.migrated_from:
            return name
        return import_module(".migrations", __package__).get_legacy_weight_name(name)
