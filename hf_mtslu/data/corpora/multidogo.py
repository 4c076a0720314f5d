"""MultiDoGO: customers' turns in six domains, as split for its paper."""

import csv
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from ...remote_code.errors import InputError
from ...remote_code.messages import Message
from ..files import open_text
from ..read_context import ReadContext, Reader, Record
from ..readers.iob import convert_tags_to_spans, split_labels
from .corpus import PublicCorpus, wrap_format_errors

_DOMAINS = ("airline", "fastfood", "finance", "insurance", "media", "software")
_DIRECTORY = "data/paper_splits/splits_annotated_at_turn_level"
_FILES = {"train": "train.tsv", "validation": "dev.tsv", "test": "test.tsv"}


def read_corpus(paths: Sequence[Path], context: ReadContext) -> Iterator[Record]:
    for path in paths:
        conversations: dict[str, list[tuple[float, Message]]] = {}
        rows = csv.DictReader(open_text(path, context.encoding, newline=""), delimiter="\t")
        try:
            for row in rows:
                with wrap_format_errors(f"{path}, line {rows.line_num}", "MultiDoGO"):
                    turn = float(row["turnNumber"]), _convert_row(row)
                    conversations.setdefault(row["conversationId"], []).append(turn)
        except csv.Error as error:
            raise InputError(f"{path}, line {rows.line_num}: {error}") from None
        for identifier, turns in conversations.items():
            turns.sort(key=lambda turn: turn[0])
            yield str(path), {"id": identifier, "messages": [message for _, message in turns]}


def _convert_row(row: dict[str, str]) -> Message:
    text, words, start = row["utterance"], [], 0
    # Only a single space separates tokens here: a tab is a token, and so is an empty utterance.
    for word in text.split(" "):
        words.append((start, start + len(word)))
        start += len(word) + 1
    slots = [
        span for span in convert_tags_to_spans(words, row["slot-labels"].split(" ")) if span["start"] < span["end"]
    ]
    return {"role": "user", "content": text, "intent": split_labels(row["intent"], "<div>") or None, "slots": slots}


def open_local_copy(paths: list[Path], head: str) -> dict[str, Reader] | None:
    domains = [domain for domain in sorted(paths[0].glob(f"{_DIRECTORY}/*")) if domain.is_dir()]
    if domains:
        return {split: partial(read_corpus, [domain / name for domain in domains]) for split, name in _FILES.items()}
    header = head.partition("\n")[0]
    return (
        {"train": partial(read_corpus, paths)} if "conversationId\t" in header and "\tslot-labels" in header else None
    )


_CHECKSUMS = {
    "airline/dev.tsv": "9127571445872970357b9b7100a207ee4fccccb113fbbc2eab2d0816a169c701",
    "airline/test.tsv": "eef0d39c592a7b785e87307e59d4386d0e42b5eb8fab0c8651c6d85befea0b3f",
    "airline/train.tsv": "a1fe5779dd81ed22da718e3981e4ec1ff3853d4313bf07b7404612422df743d5",
    "fastfood/dev.tsv": "90c0667a1f743070ac26dd9b77e267096936d499c6359ae2ce0a258d034cc06c",
    "fastfood/test.tsv": "252b69ca216f3c98a6feabdc43ca1024e8a1c13f1cbc3008e6d8d56c27acb76e",
    "fastfood/train.tsv": "1460d3096166fe756ea04033d4dd136389fdaf2de84e4ce8ee820990ae3c6bae",
    "finance/dev.tsv": "1091278fa9a33caa7847c18dd2d2de4a5ae6a875922f485659165e62aacf15f0",
    "finance/test.tsv": "2bc4e19bb11fee50c7d16d3810662addd9d5de463134518752052a8267b72e44",
    "finance/train.tsv": "88d17fe400fd859ea60686d771333f58af99811bbe108dfd40035f79d1f0cfa7",
    "media/dev.tsv": "b414afeea1f2427cbf026ef50d52abc2746743bcb555658e7d87ae242fd81b9e",
    "media/test.tsv": "ae6d37c6a9ebcdc64359e9a79245cc077daf1add125e762209b8940b9ff8374d",
    "media/train.tsv": "93336acb2840fa09dc0ebaebc168a526d1c665330c9b4e80087aa7c200fdd104",
}


def _describe_corpus(name: str, domains: Sequence[str]) -> PublicCorpus:
    return PublicCorpus(
        name=name,
        credit="MultiDoGO (Peskov et al. 2019).",
        licence="cdla-permissive-1.0",
        repository="awslabs/multi-domain-goal-oriented-dialogues-dataset",
        commit="baa30639c4b271f394b81443c842193407cdf26d",
        files={split: [f"{_DIRECTORY}/{domain}/{file}" for domain in domains] for split, file in _FILES.items()},
        read=read_corpus,
        checksums={f"{_DIRECTORY}/{file}": checksum for file, checksum in _CHECKSUMS.items()},
    )


CORPORA = [
    _describe_corpus("multidogo", _DOMAINS),
    *(_describe_corpus(f"multidogo-{domain}", [domain]) for domain in _DOMAINS),
]
