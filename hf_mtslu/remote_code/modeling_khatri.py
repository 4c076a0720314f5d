"""Khatri et al. (2018): three topic classifiers, with earlier turns and a predicted act as their context."""

from dataclasses import field
from typing import ClassVar

import torch
from torch import Tensor, nn

from .configuration_mtslu import MtsluConfig
from .messages import SPEAKERS
from .modeling_base import MtsluModel, Tensors
from .modeling_grouping import get_last_state
from .modeling_heads import Logits
from .modeling_history import History
from .modeling_layers import mask_scores, run_bilstm, zero_padding
from .text_encoding import FIRST_ROLE

# The context modes that each network supports.
CONTEXTS = {"dan": ("none", "mean"), "adan": ("none", "mean"), "bilstm": ("none", "mean", "sequence")}


class KhatriConfig(MtsluConfig):
    model_type = "mtslu-khatri"

    preset: str = "cdan"
    encoding: str = "words"
    network: str = "dan"
    context: str = "mean"
    context_turns: int = 5
    memory_size: int = 10  # messages: two per turn
    embedding_size: int = 300
    dense_width: int = 500
    lstm_width: int = 256
    dropout: float = 0.5
    # The labels of the embedded act classifier, if there is one, and whether it is multi-label.
    feature_acts: list[str] = field(default_factory=list)
    feature_multi_label: bool = False


class ActFeature(nn.Module):
    """A trained CDAN act classifier. Its weights are buffers, so that no trainer can change them."""

    table: Tensor
    hidden_weight: Tensor
    hidden_bias: Tensor
    classifier_weight: Tensor
    classifier_bias: Tensor

    def __init__(self, config: KhatriConfig) -> None:
        super().__init__()
        self.multi_label = config.feature_multi_label
        self.register_buffer("table", torch.zeros(config.vocab_size, config.embedding_size))
        sizes = {
            "hidden": (config.dense_width, 2 * config.embedding_size),
            "classifier": (len(config.feature_acts), config.dense_width),
        }
        for name, (outputs, inputs) in sizes.items():
            self.register_buffer(f"{name}_weight", torch.zeros(outputs, inputs))
            self.register_buffer(f"{name}_bias", torch.zeros(outputs))

    def forward(self, mean: Tensor, context: Tensor) -> Tensor:
        hidden = nn.functional.linear(torch.cat([mean, context], dim=1), self.hidden_weight, self.hidden_bias).relu()
        logits = nn.functional.linear(hidden, self.classifier_weight, self.classifier_bias)
        return logits.sigmoid() if self.multi_label else logits.softmax(1)


def compute_turn_vectors(messages: Tensor, turns: int) -> tuple[Tensor, Tensor]:
    """Returns the mean word vector of each of the last `turns` turns [messages, turns, width], and their number.

    `messages` [messages, window, width + 2] holds each earlier message's sum of word vectors, its word count, and 1 if
    it is a user's. A turn is a user's message and the replies to it. The newest is last.
    """
    is_user = messages[:, :, -1]
    age = is_user.sum(1, keepdim=True) - is_user.cumsum(1)
    is_in_turn = age.unsqueeze(1) == torch.arange(turns - 1, -1, -1, device=age.device).to(age.dtype).unsqueeze(1)
    membership = is_in_turn.to(messages.dtype)
    words = (membership * messages[:, :, -2].unsqueeze(1)).sum(2, keepdim=True)
    return ((membership / words.clamp(min=1)) @ messages)[:, :, :-2], (words > 0).long().sum(1)


class KhatriModel(MtsluModel):
    config: KhatriConfig
    vocabulary_tables: ClassVar[tuple[str, ...]] = ("table.weight", "attention.weight", "acts.table")

    def __init__(self, config: KhatriConfig) -> None:
        super().__init__(config)
        if config.context not in CONTEXTS.get(config.network, ()) or self.heads is None:
            raise ValueError(f"a model needs labels, and a network and a context from {CONTEXTS}")
        width, classes = config.embedding_size, self.heads.size
        context_width, acts = width * (config.context == "mean"), len(config.feature_acts)
        self.table = nn.Embedding(config.vocab_size, width)
        self.acts = ActFeature(config) if acts else None
        self.dropout = nn.Dropout(config.dropout)
        if config.network == "bilstm":
            self.lstm = nn.LSTM(width + context_width, config.lstm_width, bidirectional=True, bias=False)
            self.classifier = nn.Linear(2 * config.lstm_width + acts, classes)
        else:
            rows = classes if config.network == "adan" else 1
            self.hidden = nn.Linear(rows * width + context_width + acts, config.dense_width)
            self.classifier = nn.Linear(config.dense_width, classes)
        if config.network == "adan":
            self.attention = nn.Embedding(config.vocab_size, classes)  # the paper's w, with a row per word
        self.post_init()

    def embed_step(self, tokens: Tensor) -> Tensor:
        """Returns the rows unchanged: `encode_message` uses several tables, and needs the role."""
        return tokens

    def encode_message(self, vectors: Tensor, mask: Tensor | None) -> tuple[Tensors, Tensors]:
        ids = vectors[:, :, 0]
        words = zero_padding(self.table(ids), mask)
        count = zero_padding(torch.ones_like(words[:, :, :1]), mask).sum(0)
        is_user = vectors[0, :, -1:] == self.config.vocab_size + FIRST_ROLE + SPEAKERS.index("user")
        sums = [words.sum(0)]
        if self.acts is not None:
            sums.append(zero_padding(nn.functional.embedding(ids, self.acts.table), mask).sum(0))
        memory = (torch.cat([*sums, count, is_user.to(words.dtype)], dim=1),)
        if self.config.network == "dan":
            return (sums[0] / count, words), memory
        if self.config.network == "bilstm":
            return (words,), memory
        salience = self.attention(ids)
        by_class = mask_scores(salience, mask).softmax(0).permute(1, 2, 0) @ words.transpose(0, 1)
        return (by_class.flatten(1), words, salience), memory

    def attend_to_history(self, memory: Tensors, history: History) -> tuple[Tensors, None]:
        """Returns any context from the earlier turns, followed by any act probabilities."""
        config, width, (current,) = self.config, self.config.embedding_size, memory
        if config.context == "none" and self.acts is None:
            return (), None
        turns, count = compute_turn_vectors(history.get_window(current, config.memory_size), config.context_turns)
        mean = turns.sum(1) / count.clamp(min=1)
        context = {"none": (), "mean": (mean[:, :width],), "sequence": (turns[:, :, :width], count)}[config.context]
        if self.acts is None:
            return context, None
        return (*context, self.acts(current[:, width:-2] / current[:, -2:-1], mean[:, width:])), None

    def compute_logits(self, words: Tensors, context: Tensors, mask: Tensor | None) -> Logits:
        if self.config.network == "bilstm":
            acts = context[-1:] if self.acts is not None else ()
            states, final_states = self._run_bilstm(words[0], context, mask)
            classes = self.classifier(torch.cat([self.dropout(final_states), *acts], dim=1))
            return Logits(classes, word_states=states, message_states=final_states)
        # CADAN appends the context to each word. Attention sums to 1, so each class would get an equal copy.
        hidden = self.hidden(torch.cat([words[0], *context], dim=1)).relu()
        classes, salience = self.classifier(self.dropout(hidden)), words[2] if self.config.network == "adan" else None
        return Logits(classes, salience=salience, word_states=words[1], message_states=hidden)

    def _run_bilstm(self, words: Tensor, context: Tensors, mask: Tensor | None) -> tuple[Tensor, Tensor]:
        """Returns the states of the words, and the final states of both directions."""
        config, prefix_length = self.config, 0
        if config.context == "mean":
            words = torch.cat([words, zero_padding(context[0].expand(words.shape[0], -1, -1), mask)], dim=2)
        elif config.context == "sequence":
            words, prefix_length = torch.cat([context[0].transpose(0, 1), words]), config.context_turns
        steps = None if mask is None else nn.functional.pad(mask, (0, 0, 0, 0, prefix_length, 0), value=True)
        states = run_bilstm(self.lstm, words, steps)
        forward, backward = states.split(config.lstm_width, dim=2)
        if prefix_length:  # the backward direction ends at the first turn that exists
            first = backward.gather(0, (prefix_length - context[1]).expand(1, -1, config.lstm_width)).squeeze(0)
        else:
            first = backward[0]
        return states[prefix_length:], torch.cat([get_last_state(forward[prefix_length:], mask), first], dim=1)
