"""Topical-Chat, and `topical`, our subset of its four small files. A turn's topic is that of the facts it used."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from ...remote_code.errors import InputError
from ...remote_code.messages import Message
from ..read_context import ReadContext, Reader, Record
from .corpus import PublicCorpus, build_rating_label, has_keys, iterate_json_items, wrap_format_errors
from .sgd import compute_bucket

_TOPICS_FILE = "src/entity_to_topic.json"
_FILE_STEMS = {"train": ["train"], "validation": ["valid_freq", "valid_rare"], "test": ["test_freq", "test_rare"]}
_RATINGS = {"Poor": 1, "Not Good": 2, "Passable": 3, "Good": 4, "Excellent": 5}


def read_corpus(paths: Sequence[Path], context: ReadContext, buckets: range | None = None) -> Iterator[Record]:
    """With `buckets`, reads only the conversations in those hash buckets, and no labels except topics."""
    for path in paths:
        if path.parent.name == "pre-build" or path.name == Path(_TOPICS_FILE).name:
            continue
        root = path.absolute().parent.parent
        sources = [root / "reading_sets/pre-build" / path.name, root / _TOPICS_FILE]
        dialogues = _load_object(path, context)
        reading_sets, topics = (
            [_load_object(file, context) for file in sources] if all(map(Path.exists, sources)) else [{}, {}]
        )
        for identifier, dialogue in dialogues.items():
            if buckets is not None and compute_bucket(identifier) not in buckets:
                continue
            with wrap_format_errors(f"{path}, conversation {identifier}", "Topical-Chat"):
                if identifier not in reading_sets:
                    context.unused["conversations' topics, because their reading sets are missing"] += 1
                facts = reading_sets.get(identifier, {})
                messages = [
                    _convert_turn(turn, facts.get(turn["agent"], {}), topics, buckets is None)
                    for turn in dialogue["content"]
                ]
                ratings = map(_RATINGS.get, dialogue["conversation_rating"].values()) if buckets is None else []
                yield str(path), {"id": identifier, "messages": messages, **build_rating_label(ratings)}


def _load_object(path: Path, context: ReadContext) -> dict[str, Any]:
    items = [item for _, item in iterate_json_items([path], context)]
    if len(items) != 1 or not isinstance(items[0], dict):
        raise InputError(
            f"{path}: this is not in the format of Topical-Chat (one JSON object); download the file again"
        )
    return items[0]


def _convert_turn(
    turn: dict[str, Any], facts: dict[str, Any], topics: dict[str, str], with_all_labels: bool
) -> Message:
    message = {"role": "user" if turn["agent"] == "agent_1" else "assistant", "content": turn["message"]}
    used_topics = {topics.get(facts[source]["entity"]) for source in turn["knowledge_source"] if source in facts} - {
        None
    }
    if len(used_topics) == 1:
        message["topic"] = used_topics.pop()
    return message | {key: turn[key] for key in ("sentiment", "turn_rating") if with_all_labels and turn.get(key)}


def open_local_copy(paths: list[Path], head: str) -> dict[str, Reader] | None:
    if has_keys(head, "knowledge_source", "agent", "message"):
        return {"train": partial(read_corpus, paths)}
    directory = paths[0] / "conversations" if (paths[0] / "conversations").is_dir() else paths[0]
    files_by_split = {
        split: [file for stem in stems for file in directory.glob(f"{stem}.json")]
        for split, stems in _FILE_STEMS.items()
    }
    if not (files_by_split["validation"] or files_by_split["test"]):
        return None
    return {split: partial(read_corpus, files) for split, files in files_by_split.items() if files}


def _list_files(split: str) -> list[str]:
    directories = ("conversations", "reading_sets/pre-build")
    return [*(f"{directory}/{stem}.json" for directory in directories for stem in _FILE_STEMS[split]), _TOPICS_FILE]


_describe_corpus = partial(
    PublicCorpus,
    credit="Topical-Chat (Gopalakrishnan et al. 2019).",
    licence="cdla-sharing-1.0",
    repository="alexa/Topical-Chat",
    commit="7c939229cbcf6f55f6977b341a5a2f2fe982d53f",
    checksums={
        "conversations/test_freq.json": "3c65693d59e40a1fb58ead35dcfe85fbcc88ea93a4d74557df620996f72c8f08",
        "conversations/test_rare.json": "4f21a18be16e310840280678e7bb4646852573b239b69183ddf8898f40119567",
        "conversations/valid_freq.json": "d14e8bde94fa5556d4aad8fd3fb666df674e4fef8b4193c8c3c06c72822a366b",
        "conversations/valid_rare.json": "b0f3c59584ea4ed61e368dc94feade6ba499a207a6437573b028d1f3ff918714",
        "reading_sets/pre-build/test_freq.json": "9fca4e9f4bebf26ffb2231d2de0614dd2e2026912f9dd4478b6f7a59c08e19ac",
        "reading_sets/pre-build/test_rare.json": "1c7ce89668cd23ee105871edfadcfce6a2d1940f1ded6cab44b3561ead84b842",
        "reading_sets/pre-build/valid_freq.json": "64eddf122c1ce8006b7f9bb7355a2c2fefe20b8458bdb6ee6c4fa970b3b6ad95",
        "reading_sets/pre-build/valid_rare.json": "cfcde139c57f2181ef2ed633d05be6cb70117281cbf49dd9bafb07f9e29941fa",
        "src/entity_to_topic.json": "14e1296cbcff3fb00842748b3e7afceda9cd139bf1f2a51d35fa0cc508c25219",
    },
)
CORPORA = [
    _describe_corpus("topical-chat", files={split: _list_files(split) for split in _FILE_STEMS}, read=read_corpus),
    _describe_corpus(
        "topical",
        files={
            "train": _list_files("validation"),
            "validation": _list_files("validation"),
            "test": _list_files("test"),
        },
        read={
            "train": partial(read_corpus, buckets=range(88)),
            "validation": partial(read_corpus, buckets=range(88, 100)),
            "test": partial(read_corpus, buckets=range(100)),
        },
    ),
]
