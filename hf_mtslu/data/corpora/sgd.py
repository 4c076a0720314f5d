"""The Schema-Guided Dialogue corpus, and SGD-16, our subset with one service per domain."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from ...remote_code.messages import REQUESTS, STATE, Conversation, Message
from ..read_context import ReadContext, Reader, Record
from .corpus import PublicCorpus, has_keys, iterate_json_items, wrap_format_errors

_TODAY = "2019-03-01T00:00:00"
_VALUE_ACTS = ("INFORM", "SELECT", "OFFER", "CONFIRM")
_NORMALIZED_VALUE = re.compile(r"[\d:.-]+")
_SGD16_SERVICES = frozenset(
    [
        *("Banks_1", "Buses_2", "Calendar_1", "Events_2", "Flights_1", "Homes_1", "Hotels_3", "Media_1", "Movies_1"),
        *("Music_2", "RentalCars_1", "Restaurants_1", "RideSharing_2", "Services_3", "Travel_1", "Weather_1"),
    ]
)
_SGD16_SKIPPED_SHARDS = {37, *range(52, 57), 58, 60, 66, 68, *range(70, 86), 93, 94, 104, 117, 118}


def compute_bucket(identifier: str) -> int:
    """Returns the hash bucket of a conversation, from 0 to 99, which decides its split in our subsets."""
    return int(hashlib.sha1(identifier.encode(), usedforsecurity=False).hexdigest(), 16) % 100


def read_corpus(paths: Sequence[Path], context: ReadContext, sgd16_buckets: range | None = None) -> Iterator[Record]:
    for location, dialogue in iterate_json_items(paths, context):
        with wrap_format_errors(location, "SGD"):
            if sgd16_buckets is None or (
                _SGD16_SERVICES.issuperset(dialogue["services"])
                and compute_bucket(dialogue["dialogue_id"]) in sgd16_buckets
            ):
                yield location, _convert_dialogue(dialogue, context)


def _convert_dialogue(dialogue: dict[str, Any], context: ReadContext) -> Conversation:
    turns = dialogue["turns"]
    messages = []
    canonical: dict[str, str] = {}  # by surface form; a state may take a value from another service's slot
    for index, turn in enumerate(turns):
        # A user's turn may close one service and open the next. Its main frame is the one that gets the reply.
        replying_services = [frame["service"] for reply in turns[index + 1 : index + 2] for frame in reply["frames"]]
        frames = sorted(turn["frames"], key=lambda frame: frame["service"] not in replying_services)
        actions = [action for frame in frames for action in frame["actions"]]
        for action in actions:
            canonical.update(zip(action["values"], action["canonical_values"], strict=True))
        message = _convert_turn(turn, frames, actions, context)
        if message["role"] == "user":
            state = frames[0]["state"]
            spellings = {
                slot: _list_spellings(surface_forms, canonical) for slot, surface_forms in state["slot_values"].items()
            }
            message |= {"intent": state["active_intent"], STATE: spellings}
        messages.append(message)
    return {"id": dialogue["dialogue_id"], "messages": messages}


def _convert_turn(
    turn: dict[str, Any], frames: list[dict[str, Any]], actions: list[dict[str, Any]], context: ReadContext
) -> Message:
    slots = _collect_spans(frames, context)
    values: dict[str, str] = {}
    for action in actions:
        if action["act"] in _VALUE_ACTS and action["slot"] and action["canonical_values"]:
            values.setdefault(action["slot"], action["canonical_values"][0])
    return {
        "role": "user" if turn["speaker"] == "USER" else "assistant",
        "content": turn["utterance"],
        "timestamp": _TODAY,
        "slots": slots,
        "values": values,
        "topic": frames[0]["service"].partition("_")[0],
        "act": "+".join(sorted({action["act"] for action in actions})) or None,
        "keywords": [{"start": span["start"], "end": span["end"]} for span in slots],
        REQUESTS: sorted({action["slot"] for action in actions if action["act"] == "REQUEST"}),
    }


def _list_spellings(surface_forms: list[str], canonical: dict[str, str]) -> str | list[str]:
    """Returns the accepted forms of a state value. A date, a time or a number has only its canonical form."""
    first = canonical.get(surface_forms[0], surface_forms[0])
    spellings = [first] if _NORMALIZED_VALUE.fullmatch(first) else list(dict.fromkeys([first, *surface_forms]))
    return spellings if len(spellings) > 1 else first


def _collect_spans(frames: list[dict[str, Any]], context: ReadContext) -> list[dict[str, Any]]:
    """Returns the spans of `frames`. Where frames overlap, the span of the first, which is the main frame, is kept."""
    slots: list[dict[str, Any]] = []
    for span in (span for frame in frames for span in frame["slots"]):
        start, end = span["start"], span["exclusive_end"]
        if any(start < kept["end"] and kept["start"] < end for kept in slots):
            context.unused["SGD spans over words that another span already names"] += 1
        else:
            slots.append({"slot": span["slot"], "start": start, "end": end})
    return sorted(slots, key=lambda span: span["start"])


def open_local_copy(paths: list[Path], head: str) -> dict[str, Reader] | None:
    return {"train": partial(read_corpus, paths)} if has_keys(head, "frames", "utterance", "service") else None


def _list_shards(directory: str, numbers: Sequence[int]) -> list[str]:
    return [f"{directory}/dialogues_{number:03}.json" for number in numbers]


_describe_corpus = partial(
    PublicCorpus,
    credit="The Schema-Guided Dialogue corpus (Rastogi et al. 2020).",
    licence="cc-by-sa-4.0",
    repository="google-research-datasets/dstc8-schema-guided-dialogue",
    commit="e852981ae34990f4358979625854259302feaa78",
    checksums={
        "dev/dialogues_001.json": "fe3a8ed9e160c15e20e7cfd16d03734b4473df0d3864f2ad687ea9eeee5eea52",
        "dev/dialogues_008.json": "986264c54cfabb8c70ace72e209ff0cd000523daecde226b19b3dbd6f44ea09b",
        "test/dialogues_001.json": "1fa13b0fe607100bc66ed15e0490df9c52a2cec087ca9733e0f506755eef0ada",
    },
)


def _describe_sgd16(name: str, **buckets: range) -> PublicCorpus:
    shards = _list_shards("train", [number for number in range(1, 128) if number not in _SGD16_SKIPPED_SHARDS])
    readers = {split: partial(read_corpus, sgd16_buckets=bucket_range) for split, bucket_range in buckets.items()}
    return _describe_corpus(name, files=dict.fromkeys(buckets, shards), read=readers)


CORPORA = [
    _describe_corpus(
        "sgd",
        files={
            "train": _list_shards("train", range(1, 128)),
            "validation": _list_shards("dev", range(1, 21)),
            "test": _list_shards("test", range(1, 35)),
        },
        read=read_corpus,
    ),
    _describe_sgd16("sgd16", train=range(30), validation=range(30, 35), test=range(35, 50)),
    _describe_sgd16("sgd16-extra", train=range(50, 70)),
]
