"""The papers' word-level vocabulary and its initial embeddings: random, from a GloVe file, or from a checkpoint."""

import logging
from collections import Counter
from collections.abc import Container
from pathlib import Path

import numpy as np
import torch
from tokenizers import Tokenizer, models, normalizers
from torch import Tensor

from ...data.files import open_bytes
from ...remote_code.errors import InputError
from ...remote_code.text_encoding import get_lookup_text, hash_word
from ..arguments import BaselineArguments
from ..recipe import TrainingJob
from ..vocabulary import count_words, get_vocabulary_entry

logger = logging.getLogger(__name__)

_UNKNOWN_TOKEN = "[UNK]"


def build_word_embeddings(job: TrainingJob, dimension: int, arguments: BaselineArguments) -> tuple[Tokenizer, Tensor]:
    """Returns the tokenizer and its embeddings. A vector file or a checkpoint overrides `dimension` and the std."""
    counts, std = _count_normalized_words(job.corpus.get_texts()), arguments.embedding_std
    pretrained = read_vectors(Path(job.options.vectors), counts) if job.options.vectors else {}
    if pretrained:
        table = np.stack(list(pretrained.values()))
        dimension, std = table.shape[1], float(table.std())
        logger.info("%d of the %d words have a vector in the file.", len(pretrained), len(counts))
    if job.initial_model:
        token_ids, known = job.initial_model.tokenizer.get_vocab(), job.initial_model.table.weight.detach()
        std = float(known.std())
    else:
        token_ids, known = {_UNKNOWN_TOKEN: 0}, torch.zeros(1, dimension)
    # Words that occur once train the unknown token, unless they are too large a fraction of the text.
    singleton_count = sum(count == 1 for count in counts.values())
    min_count = 2 if singleton_count <= arguments.max_unknown_word_ratio * counts.total() else 1
    entries = {word: _resolve_entry(word, token_ids, job.corpus.frequent_words) for word in counts}
    for entry in sorted(entries[word] for word, count in counts.items() if count >= min_count or word in pretrained):
        token_ids.setdefault(entry, len(token_ids))
    vectors = torch.cat([known, std * torch.randn(len(token_ids) - len(known), known.shape[1])])
    for word, vector in pretrained.items():
        vectors[token_ids[entries[word]]] = torch.from_numpy(vector)
    return _build_word_tokenizer(token_ids), vectors


def _resolve_entry(word: str, token_ids: dict[str, int], frequent_words: set[str]) -> str:
    """A word of the initial checkpoint keeps its entry, whether that is hashed or in plain text."""
    existing = (entry for entry in (hash_word(word), word) if entry in token_ids)
    return next(existing, get_vocabulary_entry(word, word, frequent_words))


def _build_normalizer() -> normalizers.Normalizer:
    return normalizers.Sequence([normalizers.NFKC(), normalizers.Lowercase(), normalizers.Strip()])


def _build_word_tokenizer(token_ids: dict[str, int]) -> Tokenizer:
    tokenizer = Tokenizer(models.WordLevel(token_ids, unk_token=_UNKNOWN_TOKEN))
    tokenizer.normalizer = _build_normalizer()
    return tokenizer


def _count_normalized_words(texts: list[str]) -> Counter[str]:
    normalize = _build_normalizer().normalize_str
    counts: Counter[str] = Counter()
    for word, count in count_words(texts).items():
        counts[normalize(get_lookup_text(word))] += count
    del counts[""]
    return counts


def read_vectors(path: Path, vocabulary: Container[str]) -> dict[str, np.ndarray]:
    """Reads the vectors of the words in `vocabulary`. Of variants such as `Paris` and `paris`, the first is used."""
    if not path.is_file():
        raise InputError(f"there is no file {path}; vectors names a text file such as glove.6B.300d.txt")
    normalize = _build_normalizer().normalize_str
    vectors: dict[str, np.ndarray] = {}
    dimension = 0
    with open_bytes(path) as lines:
        for line_number, line in enumerate(lines, 1):
            if not line.strip() or (line_number == 1 and _is_size_header(line)):
                continue
            word = normalize(line.split(maxsplit=1)[0].decode("utf-8-sig", "replace"))
            if dimension and (word not in vocabulary or word in vectors):
                continue
            fields = line.split()[1:]
            dimension = dimension or len(fields)
            if len(fields) > dimension and _parse_vector(fields[: len(fields) - dimension]) is None:
                continue  # a few of GloVe's entries are phrases, such as ". . ."
            vector = _parse_vector(fields)
            if vector is None or not 0 < len(vector) == dimension:
                raise InputError(
                    f"{path}, line {line_number}: expected a word and {dimension or 'its'} numbers, separated by "
                    "spaces; give vectors in GloVe's text format"
                )
            if word in vocabulary:
                vectors[word] = vector
    if not vectors:
        raise InputError(f"{path} has a vector for none of the training data's words; check the file's language")
    return vectors


def _is_size_header(line: bytes) -> bool:
    """The files of word2vec and fastText start with the row count and the dimension."""
    fields = line.split()
    return len(fields) == 2 and all(field.isdigit() for field in fields)


def _parse_vector(fields: list[bytes]) -> np.ndarray | None:
    try:
        vector = np.array(fields, np.float32)
    except ValueError:
        return None
    return vector if np.isfinite(vector).all() else None
