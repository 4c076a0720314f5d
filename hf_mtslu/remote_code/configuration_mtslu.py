"""The base class of every model family's config."""

from importlib import import_module
from typing import Any

from transformers import PreTrainedConfig

from .label_config import FORMAT_VERSION, LabelConfig, check_format
from .messages import HEADS


class MtsluConfig(PreTrainedConfig, LabelConfig):
    """The labels and the vocabulary size. A family adds its hyperparameters."""

    _auto_class = "AutoConfig"
    # `Trainer` gathers every other output as a prediction.
    keys_to_ignore_at_inference = ["memory_attention", "topic_attention", "attentions", "hidden_states"]  # noqa: RUF012

    preset: str = "fast"
    vocab_size: int = 1

    def __post_init__(self, **kwargs: Any) -> None:
        check_format(self.format_version)
        if self.format_version < FORMAT_VERSION:  # imported by name, so that new checkpoints do not carry it
            migrate_config = import_module(".migrations", __package__).migrate_config
            kwargs = migrate_config(kwargs | {"format_version": self.format_version})
        super().__post_init__(**kwargs)
        self.update_id2label()

    @property
    def main_head(self) -> str:
        """The head of `logits`, `labels` and `id2label`: the first of intent, topic, act, requests and slots."""
        heads = [*(name for name in (*HEADS, "slots") if name in self.labels), *["keywords"] * self.tags_keywords]
        return next(iter([*heads, *self.get_class_heads()]), "slots")

    def update_id2label(self) -> None:
        """Sets `id2label` and `label2id` from `labels`."""
        names = {**self.get_class_heads(), "slots": self.get_slot_tags(), "keywords": ["O", "B", "I"]}[self.main_head]
        self.id2label = dict(enumerate(names))
        self.label2id = {name: index for index, name in enumerate(names)}
