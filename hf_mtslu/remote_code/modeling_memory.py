"""The memory network: each message is encoded once, stored, and attended to by the later ones."""

from typing import ClassVar

import torch
from torch import Tensor, nn
from transformers import initialization as init

from .configuration_mtslu import MtsluConfig
from .messages import REQUESTS
from .modeling_base import MtsluModel, Tensors
from .modeling_heads import Logits
from .modeling_history import History
from .modeling_layers import run_bilstm
from .modeling_packing import Layout, MessageDropout, broadcast_to_words, log_sum_exp, max_pool, pack_messages

_MAX_TOPIC_DECAY = 0.9  # below 1, or a long conversation on one topic would outweigh any change of topic
_INITIAL_DECAY_BIAS = 1.5
_INITIAL_REQUEST_BIAS = -5.0  # few messages request any given slot


class MemoryConfig(MtsluConfig):
    hidden_size: int = 96
    attention_heads: int = 2
    dropout: float = 0.2


class MemoryAttention(nn.Module):
    """Chen's equations 3 and 4, with several heads and a learnt recency bias.

    Content alone cannot identify the last question. Empty memories are zeros and are not masked, which tells the model
    that the conversation has just started.
    """

    def __init__(self, config: MemoryConfig) -> None:
        super().__init__()
        self.shape = (config.attention_heads, config.hidden_size)
        self.query = nn.Linear(config.hidden_size, config.attention_heads * config.hidden_size)
        self.recency = nn.Parameter(torch.empty(config.attention_heads, config.memory_size))

    def forward(self, state: Tensor, memories: Tensor) -> tuple[Tensor, Tensor]:
        heads, width = self.shape
        scores = self.query(state).reshape(-1, heads, width) @ memories.transpose(1, 2) * width**-0.5
        weights = (scores + self.recency).softmax(2)
        return (weights @ memories).reshape(-1, heads * width), weights.mean(1)


class TopicAccumulator(nn.Module):
    """Sums the topic evidence of the messages so far, with a gate that decays it at a change of topic.

    Open-domain chat needs this direct path from words to topics.
    """

    def __init__(self, config: MemoryConfig) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.empty(1, config.hidden_size))
        self.bias = nn.Parameter(torch.empty(1))

    def forward(self, evidence: Tensor, context: Tensor, history: History) -> Tensor:
        decay = _MAX_TOPIC_DECAY * nn.functional.linear(context, self.weight, self.bias).sigmoid()
        return history.compute_decayed_sum(evidence, decay)


class MemoryModel(MtsluModel):
    """The memory and the heads. A subclass implements the encoder."""

    config: MemoryConfig
    arrange = staticmethod(pack_messages)
    word_loss_weights: ClassVar[dict[str, float]] = {"slots": 6.0, "keywords": 1.0}

    def __init__(self, config: MemoryConfig, word_width: int) -> None:
        super().__init__(config)
        width = config.hidden_size
        self.topics = len(config.labels.get("topic", []))
        self.word_dropout, self.dropout = MessageDropout(config.dropout), nn.Dropout(config.dropout)
        self.memory = nn.Linear(word_width, width)
        self.tracker = nn.GRU(width, width)
        self.attention = MemoryAttention(config)
        self.context = nn.Linear((2 + config.attention_heads) * width, width)
        self.guide = nn.Linear(width, word_width)
        self.tagger = nn.LSTM(word_width, width // 2, bidirectional=True, bias=False)
        self.classifier = nn.Linear(word_width + 3 * width, self.heads.size) if self.heads is not None else None
        self.slots = nn.Linear(width, len(config.get_slot_tags())) if "slots" in config.labels else None
        self.keywords = nn.Linear(width, 3) if config.tags_keywords else None
        # Requests are max-pooled over the words, since a word or two names a slot and a message may name several.
        request_count = len(config.labels.get(REQUESTS, []))
        self.requests = nn.Linear(word_width + width, request_count) if request_count else None
        if self.topics:
            self.salience = nn.Linear(word_width, self.topics, bias=False)
            self.topic_accumulator = TopicAccumulator(config)
        # The compatibility of each intent with each slot tag, from 0 to 1, counted before training.
        has_slot_prior = {"intent", "slots"} <= config.labels.keys() and "intent" not in config.multi_label
        shape = len(config.labels.get("intent", [])), len(config.get_slot_tags())
        self.slot_compatibility: Tensor | None = nn.Buffer(torch.ones(shape)) if has_slot_prior else None

    def encode_words(self, vectors: Tensor, mask: Layout) -> tuple[Tensor, Tensor]:
        """Returns the contextual word vectors, and the vectors that the topics attend to."""
        raise NotImplementedError

    def encode_message(self, vectors: Tensor, mask: Layout) -> tuple[Tensors, Tensors]:
        words, embeddings = self.encode_words(vectors, mask)
        pooled = max_pool(words, mask)
        memory = self.memory(self.dropout(pooled)).tanh()
        if not self.topics:
            return (words, pooled), (memory,)
        salience = self.salience(embeddings)
        # The gradient of this sum with respect to each word is ADAN's attention.
        return (words, pooled, salience), (memory, log_sum_exp(salience, mask))

    # These layers are small and their shapes never repeat, so a CPU would spend longer compiling them than it saves.
    @torch.autocast("cpu", enabled=False)
    def attend_to_history(self, memory: Tensors, history: History) -> tuple[Tensors, Tensor]:
        current, *evidence = (part.to(self.guide.weight.dtype) for part in memory)
        state = history.run_gru(self.tracker, current)
        attended, attention = self.attention(state, history.get_window(current, self.config.memory_size))
        context = self.context(self.dropout(torch.cat([current, state, attended], dim=1))).relu()
        if not evidence:
            return (context, state), attention
        return (context, state, *evidence, self.topic_accumulator(evidence[0], context, history)), attention

    def compute_tag_states(self, words: Tensor, mask: Layout) -> Tensor:
        """Returns the states that the tags are predicted from. `words` includes the context."""
        return run_bilstm(self.tagger, words, mask)

    def mix_match_logits(self, classes: Tensor, context: Tensors) -> Tensor:
        """Returns the class logits, combined with any logits that `match_examples` put in `context`."""
        return classes

    def compute_logits(self, words: Tensors, context: Tensors, mask: Layout) -> Logits:
        states = self.compute_tag_states(
            self.word_dropout(words[0] + broadcast_to_words(self.guide(context[0]), mask)), mask
        )
        classes, features = None, context[0]
        if self.classifier is not None and self.heads is not None:
            features = torch.cat([max_pool(states, mask), words[1], *context[:2]], dim=1)
            classes = self.mix_match_logits(self.classifier(self.dropout(features)), context)
            if self.topics:
                classes = classes + self.heads.pad_head("topic", context[3])
            if self.requests is not None:
                request_logits = max_pool(self.requests(torch.cat([words[0], states], dim=2)), mask)
                classes = classes + self.heads.pad_head(REQUESTS, request_logits)
        states = self.word_dropout(states)
        slots = None if self.slots is None else self.slots(states)
        if self.slot_compatibility is not None and slots is not None and classes is not None and self.heads is not None:
            intents = classes[:, self.heads.columns["intent"]].detach().softmax(1)
            slots = slots + broadcast_to_words(
                (intents.type_as(self.slot_compatibility) @ self.slot_compatibility).log(), mask
            )
        return Logits(
            classes=classes,
            slots=slots,
            keywords=None if self.keywords is None else self.keywords(states),
            salience=words[2] if self.topics else None,
            evidence=context[2] if self.topics else None,
            word_states=states,
            message_states=features,
        )

    def _init_weights(self, module: nn.Module) -> None:
        age = torch.arange(self.config.memory_size - 1, -1, -1.0)
        if isinstance(module, MemoryAttention):
            # The first head starts on the last message, and each further one looks further back.
            init.copy_(module.recency, -2 * age / 8 ** torch.arange(self.config.attention_heads)[:, None])
        elif isinstance(module, MemoryModel) and module.slot_compatibility is not None:
            init.ones_(module.slot_compatibility)
        elif isinstance(module, TopicAccumulator):
            init.zeros_(module.weight)
            init.constant_(module.bias, _INITIAL_DECAY_BIAS)
        else:
            super()._init_weights(module)
        if self.requests is not None and module is self.requests:
            init.constant_(self.requests.bias, _INITIAL_REQUEST_BIAS)
        if isinstance(module, nn.GRU):
            # Update gates start between half open and nearly closed, so an intent carries over from the first step.
            width = module.hidden_size
            init.copy_(
                module.get_parameter("bias_hh_l0"), nn.functional.pad(torch.linspace(0, 3, width), (width, width))
            )
