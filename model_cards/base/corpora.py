"""The conversations that the base learns from."""

import json
from collections import defaultdict
from pathlib import Path
from random import Random

from hf_mtslu.remote_code.lang_en_training import COMMON_INTENTS
from hf_mtslu.remote_code.messages import Conversation
from model_cards.base.generated import TemplateGenerator

# The maximum number of conversations from each file, and the labels that are kept.
CORPORA = {
    "hwu": (None, ("intent", "slots")),
    "snips": (9000, ("intent", "slots")),
    **{f"multidogo-{domain}": (900, ("intent", "slots")) for domain in ("airline", "fastfood", "finance", "media")},
    "star": (600, ("topic",)),
}
_GENERATED_COUNT, _SENTENCES_PER_CORPUS = 14_000, 5000


def read_sample(path: Path, max_count: int | None, labels: tuple[str, ...], random: Random) -> list[Conversation]:
    lines = path.read_text(encoding="utf-8").splitlines()
    keys = {"role", "content", *labels}
    return [
        {
            "messages": [
                {key: message[key] for key in message if key in keys} for message in json.loads(line)["messages"]
            ]
        }
        for line in random.sample(lines, min(max_count or len(lines), len(lines)))
    ]


def insert_questions(conversations: list[Conversation], generator: TemplateGenerator) -> None:
    """These corpora have only the user's side. Some slots are asked for here, so that answers follow questions."""
    random, values = generator.random, defaultdict(list)
    for message in (message for conversation in conversations for message in conversation["messages"]):
        for span in message.get("slots", ()):
            values[str(message.get("intent"))].append((span["slot"], message["content"][span["start"] : span["end"]]))
    for conversation in conversations:
        first, *others = conversation["messages"]
        messages = [first]
        for message in others:
            if message.get("slots") and random.random() < 0.5:
                messages.append(generator.create_question(message["slots"][0]["slot"]))
            messages.append(message)
        if not others and values[str(first.get("intent"))] and random.random() < 0.25:
            slot, value = random.choice(values[str(first["intent"])])
            messages += [
                generator.create_question(slot),
                generator.create_answer(slot, value) | {"intent": first["intent"]},
            ]
        conversation["messages"] = messages


def build_pretraining_conversations(directory: Path, names: dict[str, list[str]]) -> list[Conversation]:
    random = Random(0)
    generator = TemplateGenerator(names, random)
    conversations = list(generator.generate_conversations(_GENERATED_COUNT))
    for name, (max_count, labels) in CORPORA.items():
        sample = read_sample(directory / f"{name}.jsonl", max_count, labels, random)
        if all(message["role"] == "user" for conversation in sample for message in conversation["messages"]):
            insert_questions(sample, generator)
        conversations += sample
    for intent, lines in COMMON_INTENTS.items():
        conversations += [{"messages": [{"role": "user", "content": line, "intent": intent}]} for line in lines * 3]
    return conversations


def sample_pretraining_sentences(directory: Path) -> list[str]:
    """Returns distinct messages, equally many from each corpus."""
    random, sentences = Random(0), []
    for name in CORPORA:
        conversations = read_sample(directory / f"{name}.jsonl", None, (), random)
        texts = sorted(
            {message["content"].lower() for conversation in conversations for message in conversation["messages"]}
        )
        sentences += random.sample(texts, min(len(texts), _SENTENCES_PER_CORPUS))
    return sentences
