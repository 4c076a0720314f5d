"""A checkpoint's model card. It names labels and data, but holds no training text and no local path."""

import re
from pathlib import Path
from typing import Any

from huggingface_hub import ModelCardData

from .. import __version__
from ..remote_code.label_config import parse_label_config
from ..remote_code.values_rules import ValueRules, parse_value_rules
from ..runtime.checkpoint import CARD_FILE, read_config, read_value_rules
from .card_edits import add_checksums, merge_edits

_CARD_TEMPLATE = """---
{metadata}
---

# Multi-turn language understanding: `{preset}`

This model labels each message of a conversation, from {reads}. It was made with
`hf_mtslu` {version}.

## Use

```python
checkpoint = "."  # this directory
messages = [
    {{"role": "user", "content": "Put your first message here"}},
    {{"role": "assistant", "content": "Then the reply to it"}},
    {{"role": "user", "content": "And the message after that"}},
]

# On ONNX Runtime, with hf_mtslu installed. No code from the checkpoint runs.
import hf_mtslu

print(hf_mtslu.load(checkpoint)(messages)[-1])

# Or with torch and transformers alone.
from transformers import pipeline

print(pipeline(model=checkpoint, revision="main", trust_remote_code=True)(messages)[-1])
```

## Labels

{labels}

{tasks}{training}

## Before you share it

`config.json` holds the labels and the choices of each value. `tokenizer.json` and `values.json` may hold words and
values that recur in the training conversations, and those that a schema lists. The weights carry traces of the text,
as those of any trained model do.
"""
_UNKNOWN_TRAINING = (
    "## Training\n\nThe weights were saved outside `mtslu train`, so their data and scores are not known."
)


def add_missing_card(directory: Path) -> None:
    """Writes a card from the config, for a checkpoint that `Trainer` or `save_pretrained` wrote."""
    if not (directory / CARD_FILE).exists():
        write_card(directory, _UNKNOWN_TRAINING)


def set_repository_name(card: bytes, repository: str) -> bytes:
    """Returns `card` with its example loading the model from `repository`."""
    return re.sub(rb'checkpoint = "\."  # this \w+', f'checkpoint = "{repository}"'.encode(), card, count=1)


def write_card(directory: Path, training: str, **metadata: Any) -> None:
    """`training` is the Markdown on data, scores and settings, and `metadata` goes to `ModelCardData`."""
    config = read_config(directory)
    schema = parse_label_config(config)
    tags = ["hf_mtslu", "spoken-language-understanding", "multi-turn", "dialogue"]
    names = {**schema.labels, "values": sorted({*schema.labels.get("slots", []), *schema.categorical_slots})}
    labels = [
        f"- **{label}**, for {' and '.join(roles)} messages: "
        + (", ".join(map(format_code_span, names[label])) if names.get(label) else "taken from the message")
        for label, roles in schema.roles.items()
    ]
    card = _CARD_TEMPLATE.format(
        metadata=ModelCardData(library_name="transformers", tags=tags, **metadata).to_yaml(),
        preset=config["preset"],
        version=__version__,
        reads="its text and the messages before it" if schema.reads_history else "its own text alone",
        labels="\n".join(labels),
        tasks=_format_tasks(parse_value_rules(read_value_rules(directory, schema))),
        training=training,
    )
    (directory / CARD_FILE).write_text(add_checksums(card), encoding="utf-8")


def _format_tasks(rules: ValueRules) -> str:
    """Returns the section on each intent's slots, or an empty string if no intent has any."""
    lines = []
    for task, slots in sorted(rules.dialogue.get("tasks", {}).items()):
        required = rules.declarations.intents[task].required if task in rules.declarations.intents else []
        required_names = ", ".join(map(format_code_span, required))
        optional_names = ", ".join(format_code_span(slot) for slot in slots if slot not in required)
        if parts := [
            f"{verb} {names}" for verb, names in (("needs", required_names), ("takes", optional_names)) if names
        ]:
            lines.append(f"- {format_code_span(task)} {'; '.join(parts)}")
    return "## Each intent's slots\n\n" + "\n".join(lines) + "\n\n" if lines else ""


def merge_card_edits(old_directory: Path, new_directory: Path) -> bool:
    """Merges a user's edits of the old card into the new one, and returns whether all of them were kept."""
    cards = [
        (directory / CARD_FILE).read_text("utf-8-sig", "surrogateescape")
        for directory in (new_directory, old_directory)
    ]
    card, is_complete = merge_edits(*cards)
    (new_directory / CARD_FILE).write_text(card, "utf-8", "surrogateescape")
    return is_complete


def format_code_span(value: object) -> str:
    """Returns `value` as a Markdown code span, in which Markdown and HTML are not interpreted."""
    text = "".join(character if character.isprintable() else ascii(character)[1:-1] for character in str(value))
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text or not text else f"`{text}`"
