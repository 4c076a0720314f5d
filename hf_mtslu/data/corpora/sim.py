"""Sim-M and Sim-R, the simulated dialogues about films and restaurants."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from ...remote_code.messages import Message
from ..read_context import ReadContext, Reader, Record
from .corpus import PublicCorpus, has_keys, iterate_json_items, wrap_format_errors


def read_corpus(paths: Sequence[Path], context: ReadContext) -> Iterator[Record]:
    for location, dialogue in iterate_json_items(paths, context):
        with wrap_format_errors(location, "Sim-M"):
            yield location, {"id": dialogue["dialogue_id"], "messages": list(_convert_turns(dialogue["turns"]))}


def _convert_turns(turns: list[dict[str, Any]]) -> Iterator[Message]:
    intents: list[str] = []
    for turn in turns:
        if "system_utterance" in turn:
            yield {
                "role": "assistant",
                "content": turn["system_utterance"]["text"],
                "act": _join_acts(turn, "system_acts"),
            }
        # An intent is labelled once, and applies to all later turns.
        intents = turn.get("user_intents") or intents
        yield {
            "role": "user",
            "content": turn["user_utterance"]["text"],
            "intent": intents[0] if len(intents) == 1 else intents or None,
            "act": _join_acts(turn, "user_acts"),
            "slots": _convert_spans(turn["user_utterance"]),
        }


def _join_acts(turn: dict[str, Any], key: str) -> str | None:
    return "+".join(sorted({act["type"] for act in turn.get(key, [])})) or None


def _convert_spans(utterance: dict[str, Any]) -> list[dict[str, Any]]:
    """Returns the slot spans, with token indices converted to character offsets."""
    offsets, end = [], 0
    for token in utterance["tokens"]:
        start = utterance["text"].index(token, end)
        end = start + len(token)
        offsets.append((start, end))
    return [
        {"slot": span["slot"], "start": offsets[span["start"]][0], "end": offsets[span["exclusive_end"] - 1][1]}
        for span in utterance["slots"]
    ]


def open_local_copy(paths: list[Path], head: str) -> dict[str, Reader] | None:
    return {"train": partial(read_corpus, paths)} if has_keys(head, "user_utterance", "tokens") else None


_CHECKSUMS = {
    "sim-M/dev.json": "5afd669f6049c658f5abcc2e1c192d54565dfb2f639a16196e0176e0af28b2c8",
    "sim-M/test.json": "ec663a1f94b005d4f0a83fd7b83b242785b976bf9613a3eea2b6e10ac1a6b894",
    "sim-M/train.json": "241086da5a732de470a7b7f899cd27a84648fd31d9d33159ef00ef3c3c831ea9",
    "sim-R/dev.json": "4677890f70056a05349161f4bcf2621259553dd65d9985df059cf74ad1b765b5",
}
CORPORA = [
    PublicCorpus(
        name=directory.lower(),
        credit="Simulated dialogues (Shah et al. 2018).",
        licence=None,
        repository="google-research-datasets/simulated-dialogue",
        commit="9c5752ffa60d00c58efe52ce2ec6a29f2c2bb47b",
        files={
            "train": [f"{directory}/train.json"],
            "validation": [f"{directory}/dev.json"],
            "test": [f"{directory}/test.json"],
        },
        read=read_corpus,
        checksums=_CHECKSUMS,
    )
    for directory in ("sim-M", "sim-R")
]
