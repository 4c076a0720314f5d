"""A frequency-ranked word list, derived from a tokenizer's vocabulary."""

from random import Random

from tokenizers import Tokenizer

_MAX_TOKEN_COUNT = 30_000
_ZIPF_OFFSET = 100


def list_vocabulary_words(tokenizer: Tokenizer) -> list[str]:
    """Returns the lower-case words that are single tokens, in vocabulary order, which is by descending frequency."""
    tokens = tokenizer.decode_batch([[index] for index in range(min(tokenizer.get_vocab_size(), _MAX_TOKEN_COUNT))])
    words = (token.strip().lower() for token in tokens)
    return list(dict.fromkeys(word for word in words if word.isalpha() and (len(word) > 1 or not word.isascii())))


def sample_word(words: list[str], rng: Random) -> str:
    """Samples one of the frequency-ranked `words` from a Zipf-Mandelbrot distribution."""
    return words[int(_ZIPF_OFFSET * (1 + len(words) / _ZIPF_OFFSET) ** rng.random()) - _ZIPF_OFFSET]
