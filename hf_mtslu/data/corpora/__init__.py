"""The public corpora: by name, and as local copies in their authors' formats.

Each module has `CORPORA`, a list of `PublicCorpus`, and `open_local_copy(paths, head)`. Add a new one to `_MODULES`.
"""

import re
from pathlib import Path

from ..files import get_suffix, open_bytes
from ..read_context import Reader
from . import atis_snips, conture, convlab, dstc9, multidogo, sgd, sim, topical_chat
from .corpus import PublicCorpus

_MODULES = (sgd, sim, multidogo, convlab, topical_chat, atis_snips, conture, dstc9)
_HEAD_BYTES = 1 << 18


def get_corpora() -> dict[str, PublicCorpus]:
    """Returns every public corpus by name."""
    return {corpus.name: corpus for module in _MODULES for corpus in module.CORPORA}


def find_corpus(name: str) -> PublicCorpus | None:
    """Returns the corpus `name`, ignoring case and separators, as in `sgd16`, `SGD-16` or `sgd_16`."""

    def normalize_name(text: str) -> str:
        return re.sub(r"[-_ ]", "", text.lower())

    return next(
        (
            corpus
            for corpus_name, corpus in get_corpora().items()
            if normalize_name(corpus_name) == normalize_name(name)
        ),
        None,
    )


def open_local_copy(paths: list[Path]) -> dict[str, Reader] | None:
    """Returns the splits of a directory, or of files of one type, if they are in a corpus's native format."""
    head = ""
    if paths[0].is_dir():
        if any(paths[0].glob("*.jsonl")):
            return None
    elif get_suffix(paths[0]) in (".json", ".tsv", ".zip"):
        with open_bytes(paths[0]) as stream:
            head = stream.read(_HEAD_BYTES).decode("utf-8", "ignore")
        if '"messages"' in head:
            return None
    else:
        return None
    return next(filter(None, (module.open_local_copy(paths, head) for module in _MODULES)), None)
