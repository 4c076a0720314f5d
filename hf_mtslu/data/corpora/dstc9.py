"""The interactive evaluation of DSTC9: rated chats with eleven bots, with one file per bot and one row per rater."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from ...remote_code.messages import Message
from ..read_context import ReadContext, Reader, Record
from .corpus import PublicCorpus, build_rating_label, has_keys, iterate_json_items, wrap_format_errors

# A line without a speaker continues the turn before it.
_SPEAKER = re.compile(r"^(User|System):", re.MULTILINE)


def read_corpus(paths: Sequence[Path], context: ReadContext) -> Iterator[Record]:
    for path in paths:
        ratings: dict[str, list[object]] = {}
        for location, row in iterate_json_items([path], context):
            with wrap_format_errors(location, "DSTC9"):
                ratings.setdefault(row["context"].strip(), []).append(row["human (overall)"])
        bot = path.name.partition(".")[0]
        for number, (transcript, scores) in enumerate(ratings.items(), 1):
            yield (
                str(path),
                {
                    "id": f"{bot}-{number}",
                    "messages": _parse_transcript(transcript),
                    "bot": bot,
                    **build_rating_label(scores),
                },
            )


def _parse_transcript(transcript: str) -> list[Message]:
    leading_text, *parts = _SPEAKER.split(transcript)
    turns = [("User", leading_text)] * bool(leading_text) + list(zip(parts[::2], parts[1::2], strict=True))
    return [{"role": "user" if speaker == "User" else "assistant", "content": text.strip()} for speaker, text in turns]


def open_local_copy(paths: list[Path], head: str) -> dict[str, Reader] | None:
    return {"train": partial(read_corpus, paths)} if has_keys(head, "context", "human (overall)") else None


_CHECKSUMS = {
    "FlowScore/data/chatbot1.json": "1106454ac56344e86da4cc072fdee12bfa7c515b3a991c0e90da6e54a092085c",
    "FlowScore/data/chatbot10.json": "676216cefccfdf34c79f2a5d67dc3670541d3d869486cdc56f5e7dfd43fc7858",
    "FlowScore/data/chatbot11.json": "8bbc99aecb1471b49f56298148ab85da5f592dc2998ef6eeb9c1e471c1350571",
    "FlowScore/data/chatbot2.json": "eff39594dd2d895f76604f368d48c72c08a1e72c618f727dc4668270733ee6bb",
    "FlowScore/data/chatbot3.json": "96604aed90fdb548bedf50ab7b81c382bf9431ac42a3d6cef0f1fa776c5379c5",
    "FlowScore/data/chatbot4.json": "d4946a53a84790567a1ac3dba40157a2e9a5246167a3ed1778dd126fcc8c0bf0",
    "FlowScore/data/chatbot5.json": "1cfc061bb9b5e2144ade3ffa546735b5b2a42618cbeb04c1464bb5165fc43c61",
    "FlowScore/data/chatbot6.json": "3cb78055481bfe3db5306fd324e841045409efe664e830466462e5984108a9e1",
    "FlowScore/data/chatbot7.json": "9d90e73ba360cba845172b0a1d4dca1d028c91167a9bdd58054a06027ad57b3b",
    "FlowScore/data/chatbot8.json": "c59ae66ecf34354bcc36c001e75c87cf3967d4f639cf83fafdaf5884b0f38bb3",
    "FlowScore/data/chatbot9.json": "ece5688b18e23d2f0577dfb4dd85f915b04e1477e32e382fcf7e201499342c37",
}
CORPORA = [
    PublicCorpus(
        name="dstc9",
        credit="The interactive evaluation track of DSTC9 (Gunasekara et al. 2020), as published with DialoFlow.",
        licence=None,
        repository="ictnlp/DialoFlow",
        commit="a86140824890ad5a09b764181d305a1d97eb1dd3",
        files={"train": [f"FlowScore/data/chatbot{number}.json" for number in range(1, 12)]},
        read=read_corpus,
        checksums=_CHECKSUMS,
    )
]
