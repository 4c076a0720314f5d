"""Chen et al. (2016): a GRU tagger, guided by three kinds of knowledge. Equation numbers are the paper's."""

from math import log
from typing import Any, ClassVar

import torch
from torch import Tensor, nn
from transformers import initialization as init

from .configuration_mtslu import MtsluConfig
from .modeling_base import MtsluModel, Tensors
from .modeling_grouping import get_last_state
from .modeling_heads import Logits
from .modeling_history import History, WholeHistory

KNOWLEDGE = ("none", "current", "history", "memory")  # rows b to e of the paper's table


class ChenConfig(MtsluConfig):
    model_type = "mtslu-chen"

    preset: str = "memnet"
    encoding: str = "words"
    knowledge: str = "memory"
    embedding_size: int = 150
    memory_width: int = 150
    tagger_width: int = 100
    dropout: float = 0.5
    max_history_words: int = 128  # row d stores the last words of each earlier message, so a state has a fixed size

    def __post_init__(self, **kwargs: Any) -> None:
        self.normalizes_spans = bool(self.normalizes_spans)  # by default, carry no value grammar
        super().__post_init__(**kwargs)


class ChenModel(MtsluModel):
    config: ChenConfig
    word_loss_weights: ClassVar[dict[str, float]] = {"slots": 4.0}  # a message has one intent and many tags

    def __init__(self, config: ChenConfig) -> None:
        super().__init__(config)
        if config.knowledge not in KNOWLEDGE:
            raise ValueError(f"knowledge cannot be {config.knowledge!r}; use one of {', '.join(KNOWLEDGE)}")
        width = 0 if config.knowledge == "none" else config.memory_width
        self.table = nn.Embedding(config.vocab_size, config.embedding_size)
        if width:
            self.encoder = nn.GRU(config.embedding_size, width)
        if config.knowledge == "memory":
            self.knowledge = nn.Linear(width, width, bias=False)
        self.tagger = nn.GRU(config.embedding_size + width, config.tagger_width)
        self.dropout = nn.Dropout(config.dropout)
        self.classifier = nn.Linear(config.tagger_width, self.heads.size) if self.heads is not None else None
        self.slots = nn.Linear(config.tagger_width, len(config.get_slot_tags())) if "slots" in config.labels else None
        self.post_init()

    def embed_step(self, tokens: Tensor) -> Tensor:
        """Returns the word ids. Row d stores them, so `encode_message` looks them up."""
        return tokens[..., 0]

    def encode_message(self, vectors: Tensor, mask: Tensor | None) -> tuple[Tensors, Tensors]:
        words = self.table(vectors)
        if self.config.knowledge == "none":
            return (words,), ()
        if self.config.knowledge == "history":
            return (words,), (_get_last_word_ids(vectors, mask, self.config.max_history_words),)
        return (words,), (get_last_state(self.encoder(words)[0], mask),)  # equations 1 and 2

    def attend_to_history(self, memory: Tensors, history: History) -> tuple[Tensors, Tensor | None]:
        if self.config.knowledge == "history":
            return (self._encode_history(memory[0], history),), None
        if self.config.knowledge != "memory":
            return memory, None
        query = memory[0].float()
        # An extra feature of 1 distinguishes a stored memory from padding, which gets no attention.
        window = history.get_window(nn.functional.pad(query, (0, 1), value=1.0), self.config.memory_size)
        memories, is_stored = window[:, :, :-1], window[:, :, -1]
        attention = (self.score_memories(query, memories) + (is_stored - 1) * 1e4).softmax(1) * is_stored  # equation 3
        summary = (memories * attention.unsqueeze(2)).sum(1)  # equation 4
        return (self.knowledge((summary + query).to(memory[0].dtype)),), attention  # equation 5

    def score_memories(self, query: Tensor, memories: Tensor) -> Tensor:
        """Returns the inner products of `query` [messages, width] and `memories` [messages, memory_size, width]."""
        return (memories * query.unsqueeze(1)).sum(2)

    def compute_logits(self, words: Tensors, context: Tensors, mask: Tensor | None) -> Logits:
        inputs, knowledge = words[0], context[0] if context else None
        if self.config.knowledge == "history":  # the encoder continues from the history into this message
            knowledge = get_last_state(self.encoder(inputs, context[0].unsqueeze(0))[0], mask)
        if knowledge is not None:
            inputs = torch.cat([inputs, knowledge.expand(inputs.shape[0], -1, -1)], dim=2)
        states = self.dropout(self.tagger(inputs)[0])  # equation 14
        last_state = get_last_state(states, mask)
        return Logits(
            classes=None if self.classifier is None else self.classifier(last_state),
            slots=None if self.slots is None else self.slots(states),  # equation 8
            word_states=states,
            message_states=last_state,
        )

    def _encode_history(self, word_ids: Tensor, history: History) -> Tensor:
        """Returns the encoder's state after the concatenated words of the earlier messages."""
        texts = history.get_window(word_ids, self.config.memory_size).flatten(1).long()
        lengths = (texts > 0).long().sum(1)
        if isinstance(history, WholeHistory):
            # Until the window slides, each history is a prefix of the next one, so one pass encodes them all.
            longest = history.starts + (history.turns - 1).clamp(max=self.config.memory_size)
            sources = torch.maximum(history.index, longest[history.conversation_index])
            unique_sources, text_indices = sources.unique(return_inverse=True)
            # Rounded sizes recur, so a CPU does not compile a kernel for each batch.
            texts = nn.functional.pad(texts[unique_sources], (0, 0, 0, -len(unique_sources) % 4))
            states = self._encode_texts(texts, (lengths.max() // 32 + 1) * 32)
        else:
            states = self._encode_texts(texts, lengths.max().clamp(min=1))
            text_indices = torch.arange(texts.shape[0], device=texts.device)
        last_states = states.flatten(0, 1).index_select(0, (lengths - 1).clamp(min=0) * texts.shape[0] + text_indices)
        return last_states * (lengths > 0).unsqueeze(1)

    def _encode_texts(self, texts: Tensor, step_count: Tensor) -> Tensor:
        """Returns the encoder's first `step_count` states over stored word ids [texts, positions], skipping padding."""
        is_word = (texts > 0).long()
        # All padding is scattered to position 0, which is dropped.
        compact = nn.functional.pad(torch.zeros_like(texts), (0, 1)).scatter(1, is_word.cumsum(1) * is_word, texts)
        ids = compact[:, 1 : step_count + 1].T - 1
        return self.encoder(self.table(ids.clamp(0, self.config.vocab_size - 1)))[0]

    def _init_weights(self, module: nn.Module) -> None:
        """Biases the update gates toward keeping the state, and the tags toward O, which saves the first epochs."""
        if isinstance(module, nn.GRU):
            input_weight, recurrent_weight, input_bias, recurrent_bias = module.parameters()
            init.xavier_uniform_(input_weight)
            init.orthogonal_(recurrent_weight, gain=3**0.5)  # so that each gate's block preserves a vector's norm
            init.copy_(input_bias, torch.tensor([0.0, 2.0, 0.0]).repeat_interleave(module.hidden_size))
            init.zeros_(recurrent_bias)
            return
        super()._init_weights(module)
        if isinstance(module, nn.Linear) and module is self.slots:
            init.copy_(module.bias, (torch.arange(module.out_features) == 0) * (log(module.out_features) + 1.5))


def _get_last_word_ids(ids: Tensor, mask: Tensor | None, count: int) -> Tensor:
    """Returns each message's last word ids plus one, left-padded with zeros: [messages, count], as floats."""
    padded = nn.functional.pad(ids.T.float() + 1, (count, 0))
    if mask is None:
        return padded[:, -count:]
    return padded.gather(1, mask.sum(0) + torch.arange(count, device=ids.device))
