"""Chooses a pretrained vocabulary that covers the training text, or builds one from that text."""

import logging
import string
from collections import Counter
from pathlib import Path

from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

from ..remote_code.text_encoding import fold_word, hash_word, tokenize_word
from ..remote_code.text_words import split_words, strip_word
from .arguments import VOCABULARY
from .base import load_base_tokenizer

logger = logging.getLogger(__name__)

ENGLISH_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_SAMPLE_WORD_COUNT = 5000
_LAST_LATIN_CHARACTER = "\u024f"
_MAX_ENTRY_LENGTH = 48


def count_words(texts: list[str]) -> Counter[str]:
    return Counter(word for text in texts for word in split_words(text))


def get_hub_id(name: str | None) -> str | None:
    """Returns `name` unless it is a local path."""
    return None if name is None or Path(name).exists() else name


def resolve_encoder_name(requested: str | None, texts: list[str]) -> str:
    """Returns `requested`, or by default the English encoder, unless it fragments `texts` or they are not Latin."""
    if requested:
        return requested
    tokenizer = load_base_tokenizer()
    sample = {
        word: count
        for word, count in count_words(texts).most_common(_SAMPLE_WORD_COUNT)
        if strip_word(word)[0].isalpha()
    }
    total = sum(sample.values())
    split_count = sum(count for word, count in sample.items() if len(tokenize_word(tokenizer, word)) > 1)
    non_latin_count = sum(count for word, count in sample.items() if strip_word(word)[0] > _LAST_LATIN_CHARACTER)
    is_covered = (
        split_count <= VOCABULARY.max_split_word_ratio * total
        and non_latin_count <= VOCABULARY.max_non_latin_word_ratio * total
    )
    return ENGLISH_ENCODER if is_covered else MULTILINGUAL_ENCODER


def get_vocabulary_entry(word: str, plain_entry: str, frequent_words: set[str]) -> str:
    """Returns `plain_entry`, or the hash of `word` if it is rare, since a rare word may be personal data."""
    return plain_entry if len(plain_entry) == 1 or fold_word(word) in frequent_words else hash_word(word)


def add_missing_words(tokenizer: Tokenizer, word_counts: Counter[str], frequent_words: set[str]) -> None:
    """Adds to `tokenizer` the words that it would encode with the unknown token."""
    unknown_ids = {tokenizer.token_to_id(token) for token in ("[UNK]", "<unk>")}
    missing = (word for word in word_counts if not unknown_ids.isdisjoint(tokenize_word(tokenizer, word)))
    entries = {get_vocabulary_entry(word, strip_word(word)[:_MAX_ENTRY_LENGTH], frequent_words) for word in missing}
    if added_count := tokenizer.add_tokens(sorted(filter(str.isprintable, entries))):
        logger.info("Added %d missing words and symbols to the vocabulary.", added_count)


def list_words_by_frequency(word_counts: Counter[str]) -> list[str]:
    """Returns the case-folded alphabetic words, the most frequent first."""
    words = (fold_word(word) for word, _ in word_counts.most_common(VOCABULARY.max_word_count))
    return list(dict.fromkeys(word for word in words if word.isalpha() and (len(word) > 1 or not word.isascii())))


def build_tokenizer(word_counts: Counter[str], frequent_words: set[str]) -> Tokenizer:
    """Returns a WordPiece tokenizer with the training words, and their characters as a fallback for new words."""
    words = (word for word, _ in word_counts.most_common(VOCABULARY.max_word_count))
    entries = {get_vocabulary_entry(word, fold_word(word), frequent_words) for word in words}
    characters = sorted({*"".join(map(fold_word, word_counts)), *string.ascii_lowercase, *string.digits})
    # The entries are sorted, since their order of occurrence would reveal the training sentences.
    pieces = dict.fromkeys(["[UNK]", *sorted(entries), *characters, *(f"##{character}" for character in characters)])
    tokenizer = Tokenizer(models.WordPiece({piece: index for index, piece in enumerate(pieces)}, unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.Sequence([normalizers.NFKC(), normalizers.Lowercase()])
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    return tokenizer
