"""Records a model's training conversations as hashes in a file that stays on the user's machine.

The hashes allow testing whether a given message was in the data, so they are stored outside the checkpoint and never
uploaded. The file is named after the weights' fingerprint, which survives moving or copying the checkpoint.
"""

import hashlib
import logging
import os
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self
from zipfile import BadZipFile

import numpy as np
import regex

from ..remote_code.messages import SPEAKERS, Conversation, read_messages
from ..remote_code.text_words import split_words
from ..saving import replace_atomically
from .labellers import LLM, has_labels

logger = logging.getLogger(__name__)

# Characters that retyping or a spreadsheet may change without changing the message.
_IGNORED_CHARACTERS = regex.compile(r"[\p{P}\p{Z}\p{Cc}\p{Cf}]+")


def _hash_text(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=8).digest())


def _hash_messages(conversation: Conversation) -> Iterator[tuple[int, int, int]]:
    """Yields each spoken message's index, the hash of the conversation up to it, and its hash as a first message."""
    prefix_hash = 0
    for index, (role, text) in enumerate(read_messages(conversation["messages"])):
        normalized = (
            _IGNORED_CHARACTERS.sub("", unicodedata.normalize("NFKC", text).casefold()) if role in SPEAKERS else None
        )
        if normalized == "" and split_words(text):  # punctuation alone; training skips a message with no words
            normalized = text.strip()
        if normalized:
            prefix_hash = _hash_text(f"{prefix_hash} {role} {normalized}")
            yield index, prefix_hash, _hash_text(f"0 {role} {normalized}")


def _get_record_path(fingerprint: str) -> Path:
    # Not the cache directory: users clear it, and the record cannot be regenerated.
    state = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local" / "state")
    return state / "hf_mtslu" / "trained-on" / f"{fingerprint}.npz"


@dataclass
class TrainingRecord:
    learnt: set[int] = field(default_factory=set)
    prefixes: set[int] = field(default_factory=set)  # all prefixes of the training conversations
    validated: set[int] = field(default_factory=set)
    trusted: set[int] = field(default_factory=set)  # training conversations labelled by a person or an LLM

    def add(self, learnt: Iterable[Conversation], validated: Iterable[Conversation]) -> None:
        for conversation in learnt:
            prefixes = [prefix for _, prefix, _ in _hash_messages(conversation)]
            self.prefixes.update(prefixes)
            self.learnt.update(prefixes[-1:])
            if any(has_labels(message, LLM) for message in conversation["messages"]):
                self.trusted.update(prefixes[-1:])
        for conversation in validated:
            self.validated.update(prefix for _, prefix, _ in list(_hash_messages(conversation))[-1:])

    def find_seen_indices(self, conversation: Conversation) -> set[int]:
        """Returns the indices of the messages that were in the training data.

        These are all messages if `conversation` is a prefix of a training conversation. Otherwise they are the longest
        training conversation that it extends, and any message that was a standalone training example.
        """
        hashes = list(_hash_messages(conversation))
        if hashes and hashes[-1][1] in self.prefixes:
            return set(range(len(conversation["messages"])))
        end = max((index for index, prefix, _ in hashes if prefix in self.learnt), default=-1)
        return {index for index, _, standalone_hash in hashes if index <= end or standalone_hash in self.learnt}

    def is_pseudo_labelled(self, conversation: Conversation) -> bool:
        """Returns whether the conversation was trained on with pseudo-labels only, such as discovered intents."""
        last = {prefix for _, prefix, _ in list(_hash_messages(conversation))[-1:]}
        return bool(last & self.learnt) and last.isdisjoint(self.trusted)

    def is_validation_data(self, conversation: Conversation) -> bool:
        return any(prefix in self.validated for _, prefix, _ in list(_hash_messages(conversation))[-1:])

    def save(self, fingerprint: str) -> None:
        """Writes the record. An unwritable home directory, as in some containers, only logs a warning."""
        try:
            path = _get_record_path(fingerprint)
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with replace_atomically(path) as temporary_path, temporary_path.open("wb") as file:
                arrays = {name: np.array(sorted(hashes), np.uint64) for name, hashes in vars(self).items()}
                np.savez(file, allow_pickle=False, **arrays)
        except (OSError, RuntimeError) as error:
            logger.warning(
                "No record of the training data could be kept (%s), so `evaluate` will not recognise it. "
                "Set XDG_STATE_HOME to a writable directory.",
                error,
            )

    @classmethod
    def find(cls, fingerprint: str) -> Self | None:
        """Loads the record for `fingerprint`, if this user trained those weights on this machine."""
        try:
            with _get_record_path(fingerprint).open("rb") as file, np.load(file) as arrays:
                return cls(**{name: set(array.tolist()) for name, array in arrays.items()})
        except OSError, RuntimeError, EOFError, ValueError, BadZipFile:
            return None
