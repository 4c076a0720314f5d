"""The labels of a model: the part of its config that both runtimes read."""

from copy import copy
from dataclasses import dataclass, field, fields
from typing import Any

from .errors import InputError
from .messages import HEADS

FORMAT_VERSION = 3
TOKENIZER_FILE = "tokenizer.json"
TOKENIZER_CONFIG_FILE = "tokenizer_config.json"
VALUES_FILE = "values.json"
GRAPH_FILE = "model.onnx"

SCOPE, SCOPE_SCORE = "out_of_scope", "out_of_scope_score"
VALUE_PREFIX = "values."


@dataclass(kw_only=True)
class LabelConfig:
    format_version: int = FORMAT_VERSION
    # The format that the weights were first saved in, if it is an older one.
    migrated_from: int | None = None
    # The language code of the training text, such as "es".
    language: str = "en"
    # The class names of `intent`, `topic`, `act`, `requests` and `slots`, for those that the model has.
    labels: dict[str, list[str]] = field(default_factory=dict)
    # For each predicted label, including `keywords` and `values`, the roles that get it.
    roles: dict[str, list[str]] = field(default_factory=dict)
    # For each multi-label head, the minimum number of predicted labels: 0 or 1.
    multi_label: dict[str, int] = field(default_factory=dict)
    # For each intent, the indices of the topics that it occurs with. An empty list allows all.
    intent_topics: list[list[int]] = field(default_factory=list)
    # The choices of each slot that is predicted by classification, without a span.
    categorical_slots: dict[str, list[str]] = field(default_factory=dict)
    # Whether keywords come from a trained tagger. Otherwise they come from the topic attention.
    tags_keywords: bool = False
    # False if the training data had no multi-turn conversations.
    reads_history: bool = True
    memory_size: int = 20
    encoding: str = "bag"
    # The probability above which a message is out of scope, or None if the model has no such head.
    scope_threshold: float | None = None
    # The slope and offset that calibrate a span's log odds.
    span_calibration: list[float] = field(default_factory=lambda: [1.0, 0.0])
    # Whether spans get `canonical` values if the model predicts no `values`. None is the family's default.
    normalizes_spans: bool | None = None
    # By the fingerprint of each training file, the held-out conversations. Only migrated checkpoints have any.
    held_out: dict[str, list[int]] = field(default_factory=dict)

    @property
    def needs_value_processor(self) -> bool:
        """Whether prediction normalizes values or tracks the dialogue state."""
        return "values" in self.roles or ("slots" in self.roles and self.normalizes_spans is not False)

    def get_class_heads(self) -> dict[str, list[str]]:
        """Returns the classes of each message-level head, in the logits' order. A slot's first class means unset."""
        heads = {name: self.labels[name] for name in HEADS if name in self.labels}
        heads |= {VALUE_PREFIX + name: ["", *self.categorical_slots[name]] for name in sorted(self.categorical_slots)}
        if self.scope_threshold is not None:
            heads[SCOPE] = ["in", "out"]
        return heads

    def get_slot_tags(self) -> list[str]:
        """Returns the BIO tags: O, then B and I for each slot. So a B tag has an odd index."""
        return ["O", *(f"{prefix}-{slot}" for slot in self.labels.get("slots", []) for prefix in "BI")]


def override_scope_threshold(schema: LabelConfig, threshold: float | None) -> LabelConfig:
    """Returns `schema` with its out-of-scope threshold replaced, unless `threshold` is None."""
    if threshold is None:
        return schema
    if not (isinstance(threshold, int | float) and 0 <= threshold <= 1):
        raise InputError(f"the scope threshold must be a number from 0 to 1, not {threshold!r}")
    if schema.scope_threshold is None:
        raise InputError("this model gives no out-of-scope score, so it takes no scope threshold; leave that out")
    schema = copy(schema)
    schema.scope_threshold = threshold
    return schema


def check_format(version: object) -> None:
    if version not in range(1, FORMAT_VERSION + 1):
        raise InputError(
            f"this checkpoint has format version {version!r}, and this hf_mtslu reads up to {FORMAT_VERSION}; "
            "upgrade hf_mtslu to load it"
        )


def parse_label_config(config: dict[str, Any]) -> LabelConfig:
    """Returns the label fields of a config that is in the current format."""
    return LabelConfig(**{item.name: config[item.name] for item in fields(LabelConfig) if item.name in config})
