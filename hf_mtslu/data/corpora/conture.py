"""ConTurE: chats with bots, rated as a whole and reply by reply."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from ..read_context import ReadContext, Reader, Record
from .corpus import PublicCorpus, build_rating_label, has_keys, iterate_json_items, wrap_format_errors


def read_corpus(paths: Sequence[Path], context: ReadContext) -> Iterator[Record]:
    for location, dialogue in iterate_json_items(paths, context):
        with wrap_format_errors(location, "ConTurE"):
            messages = []
            for turn in dialogue["turns"]:
                reply = turn["chatbot"].removeprefix("Chatbot:").strip()
                messages.append({"role": "user", "content": turn["user"].removeprefix("User:").strip()})
                messages.append({"role": "assistant", "content": reply, "turn_rating": turn["overall impression"]})
            rating = build_rating_label(rater["human (overall)"] for rater in dialogue["dialog_ratings"])
            yield location, {"id": str(dialogue["dialog_id"]), "messages": messages, **rating}


def open_local_copy(paths: list[Path], head: str) -> dict[str, Reader] | None:
    return {"train": partial(read_corpus, paths)} if has_keys(head, "chatbot", "overall impression") else None


CORPORA = [
    PublicCorpus(
        name="conture",
        credit="ConTurE (Ghazarian et al. 2022).",
        licence="cc-by-4.0",
        repository="alexa/conture",
        commit="fab26235f33db54d0b2b5dcb1793d04fd12f512e",
        files={"train": ["data/data.json"]},
        read=read_corpus,
        checksums={
            "data/data.json": "694e47de0abcffab6a4032171f2d493a5bf7d7b5d45876e1685c2819622853b8",
        },
    )
]
