"""Reads ConvLab-3's unified format, in which DailyDialog and KVRET are published."""

import io
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from ...remote_code.messages import REQUESTS, STATE, Conversation, Message
from ..conversations import normalize_for_comparison
from ..files import open_bytes, read_all
from ..read_context import SPLITS, ReadContext, Reader, Record, normalize_split_name, wrap_parse_errors
from .corpus import PublicCorpus, has_keys, wrap_format_errors

_ARCHIVE_MEMBER = "data/dialogues.json"


class _ParsedCorpus(NamedTuple):
    conversations: dict[str, list[bytes]]
    unused: dict[str, Counter[str]]


def read_corpus(paths: Sequence[Path], context: ReadContext, split: str) -> Iterator[Record]:
    parsed = _load_corpus(paths[0])
    context.unused.update(parsed.unused.get(split, {}))
    for serialized in parsed.conversations.get(split, []):
        yield str(paths[0]), orjson.loads(serialized)


def _read_unseen(paths: Sequence[Path], context: ReadContext) -> Iterator[Record]:
    """Reads the test split, except the conversations that share at least half of their messages with train."""
    training = map(orjson.loads, _load_corpus(paths[0]).conversations["train"])
    seen = {
        normalize_for_comparison(message["content"])
        for conversation in training
        for message in conversation["messages"]
    }
    for serialized in _load_corpus(paths[0]).conversations["test"]:
        conversation = orjson.loads(serialized)
        is_shared = [normalize_for_comparison(message["content"]) in seen for message in conversation["messages"]]
        if 2 * sum(is_shared) < len(is_shared):
            yield str(paths[0]), conversation


def _load_corpus(path: Path) -> _ParsedCorpus:
    """One file holds every split, so the last result is cached until the file's content changes."""
    with open_bytes(path) as stream:
        return _parse_corpus(read_all(stream, path), path)


@lru_cache(maxsize=1)
def _parse_corpus(data: bytes, path: Path) -> _ParsedCorpus:
    import zipfile

    with wrap_parse_errors(path, "a ConvLab corpus"):
        if data.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(data)) as archive, archive.open(_ARCHIVE_MEMBER) as member:
                data = read_all(member, path)
        dialogues = orjson.loads(data)
    parsed = _ParsedCorpus({}, {})
    with wrap_format_errors(path, "ConvLab"):
        converted = []
        for dialogue in dialogues:
            split = normalize_split_name(dialogue["data_split"])
            unused = parsed.unused.setdefault(split or "train", Counter())
            if split is None:
                unused[f"conversations of the split {dialogue['data_split']}"] += 1
            else:
                converted.append((split, _convert_dialogue(dialogue, unused)))
        _drop_unused_labels([message for _, conversation in converted for message in conversation["messages"]])
        for split, conversation in converted:
            parsed.conversations.setdefault(split, []).append(orjson.dumps(conversation))
    return parsed


def _drop_unused_labels(messages: list[Message]) -> None:
    """Deletes null labels, and the labels that the corpus never sets for a role, since those are unknown."""
    used_labels = {(message["role"], key) for message in messages for key, label in message.items() if label}
    for message in messages:
        for key, label in list(message.items()):
            if key != "content" and (label is None or (message["role"], key) not in used_labels):
                del message[key]


def _convert_dialogue(dialogue: dict[str, Any], unused: Counter[str]) -> Conversation:
    domains = dialogue.get("domains", [])
    messages = []
    reducer = _StateReducer()
    for turn in dialogue["turns"]:
        acts = [act for act_list in turn.get("dialogue_acts", {}).values() for act in act_list]
        mentioned_domains = (
            domains if len(domains) == 1 else {act["domain"] for act in acts if act["domain"] in domains}
        )
        message: Message = {
            "role": "user" if turn["speaker"] == "user" else "assistant",
            "content": turn["utterance"],
            # KVRET's domains (weather, schedule, navigate) are its users' intents.
            "intent": domains[0] if dialogue.get("dataset") == "kvret" and turn["speaker"] == "user" else None,
            "topic": next(iter(mentioned_domains)) if len(mentioned_domains) == 1 else None,
            "act": "+".join(sorted({act["intent"] for act in acts})) or None,
            "emotion": turn.get("emotion"),
            REQUESTS: sorted({act["slot"] for act in acts if act["intent"].lower() == "request" and act["slot"]}),
            STATE: reducer.reduce_state(turn["state"], mentioned_domains) if "state" in turn else None,
        }
        messages.append(message | _convert_acts(turn, unused))
        unused.update(["database results"] * bool(turn.get("db_results")))
    return {"id": dialogue["dialogue_id"], "messages": messages}


class _StateReducer:
    """Reduces ConvLab's state of every domain to that of the active one, which last changed or was mentioned."""

    def __init__(self) -> None:
        self._domain = ""
        self._previous_state: dict[str, dict[str, str]] = {}

    def reduce_state(
        self, state: dict[str, dict[str, str]], mentioned_domains: Collection[str]
    ) -> dict[str, str | list[str]]:
        current_state = {
            domain: {slot: str(value) for slot, value in slot_values.items() if value}
            for domain, slot_values in state.items()
        }
        changed = [
            domain
            for domain, slot_values in current_state.items()
            if slot_values != self._previous_state.get(domain, {})
        ]
        active_domains = [domain for domain in current_state if domain in (changed or mentioned_domains)]
        # A turn that involves two domains switches to the new one.
        self._domain = min(active_domains, key=lambda domain: domain == self._domain, default=self._domain)
        self._previous_state = current_state
        return {
            slot: value.split("|") if "|" in value else value
            for slot, value in current_state.get(self._domain, {}).items()
        }


def _convert_acts(turn: dict[str, Any], unused: Counter[str]) -> dict[str, Any]:
    slots = []
    values: dict[str, str] = {}
    acts = turn.get("dialogue_acts", {})
    for act in (act for kind in ("non-categorical", "categorical") for act in acts.get(kind, []) if act.get("value")):
        name = act["slot"] or act["intent"]
        if "start" in act:
            slots.append({"slot": name, "start": act["start"], "end": act["end"]})
        if values.setdefault(name, str(act["value"])) != str(act["value"]):
            unused["second values of one slot in a message"] += 1
    return {"slots": slots, "values": values}


def open_local_copy(paths: list[Path], head: str) -> dict[str, Reader] | None:
    path = paths[0]
    if not has_keys(head, "data_split", "turns"):
        unpacked = [file.with_name("dialogues.json") for file in path.glob("ontology.json")]
        unpacked += [file.with_name("dialogues.json") for file in path.glob("data/ontology.json")]
        candidates = [*filter(Path.is_file, unpacked), *filter(_is_archive, [path, path / "data.zip"])]
        if not candidates:
            return None
        path = candidates[0]
    return {split: partial(read_corpus, [path], split=split) for split in _load_corpus(path).conversations}


def _is_archive(path: Path) -> bool:
    import zipfile

    if not zipfile.is_zipfile(path):
        return False
    with wrap_parse_errors(path, "a zip file"), zipfile.ZipFile(path) as archive:
        return _ARCHIVE_MEMBER in archive.namelist()


_CHECKSUMS = {
    "dailydialog/data.zip": "b1f38f3bf5431f9384107011a943f1a3446027721292e3a248a894b7766fa9d3",
    "kvret/data.zip": "e894d800242dac27f53172fcadf100ca28d7bf94e8586ecd108895787e806f3d",
}


def _describe_corpus(name: str, directory: str, credit: str, licence: str | None, **readers: Any) -> PublicCorpus:
    file = f"data/unified_datasets/{directory}/data.zip"
    return PublicCorpus(
        name=name,
        credit=f"{credit}, as converted for ConvLab-3.",
        licence=licence,
        repository="ConvLab/ConvLab-3",
        commit="2a168fc9843e54a468ddec71e001b7559c36aff4",
        files={split: [file] for split in SPLITS},
        read={split: partial(read_corpus, split=split) for split in SPLITS} | readers,
        checksums={file: _CHECKSUMS[f"{directory}/data.zip"]},
    )


CORPORA = [
    _describe_corpus("dailydialog", "dailydialog", "DailyDialog (Li et al. 2017)", "cc-by-nc-sa-4.0"),
    _describe_corpus(
        "dailydialog-unseen", "dailydialog", "DailyDialog (Li et al. 2017)", "cc-by-nc-sa-4.0", test=_read_unseen
    ),
    _describe_corpus("kvret", "kvret", "KVRET (Eric et al. 2017)", None),
]
