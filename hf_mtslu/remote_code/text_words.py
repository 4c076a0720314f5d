"""Splits text into words, the units that spans are made of.

A word is a run of letters, a run of digits, or one other character (a grapheme cluster). In scripts that are written
without spaces each character is a word. Every word carries the whitespace before it, so lengths add up to offsets.
"""

import re
from functools import cache
from itertools import accumulate
from typing import Any

_ASCII_WORDS = re.compile(r"\s*+(?:[A-Za-z]+|[0-9]+|.)", re.ASCII).findall
_UNSPACED_SCRIPTS = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Line_Break=Complex_Context}\p{Tibetan}\u30fc"
_SPACE = r"(?:(?=\s)\X)*+"
# Flags are paired here because \X looks back over every flag before it, which takes quadratic time.
_FLAG = r"\p{Regional_Indicator}{2}(?=\p{Regional_Indicator})"

SHAPE_COUNT = 22


@cache
def _compile_unicode_patterns() -> tuple[Any, Any]:
    import regex  # slow to import, and plain ASCII has no need of it

    word = rf"(?:(?![{_UNSPACED_SCRIPTS}])(?=\p{{L}})\X)++|(?:(?=\p{{Nd}})\X)++|{_FLAG}|\X|\Z"
    return regex.compile(rf"{_SPACE}(?:{word})"), regex.compile(_SPACE)


def split_words(text: str) -> list[str]:
    """Returns the words of `text`. The first gets a leading space, so that it is encoded like any other."""
    if text.isascii():
        return _ASCII_WORDS(" " + text.rstrip()) if text and not text.isspace() else []
    words = _compile_unicode_patterns()[0].findall(" " + text)
    while words and not strip_word(words[-1]):
        words.pop()
    return words


def strip_word(word: str) -> str:
    """Returns `word` without its leading whitespace."""
    if word.isascii():
        return word.lstrip(" \t\n\r\f\v")
    return word[_compile_unicode_patterns()[1].match(word).end() :]


def get_word_ends(words: list[str]) -> list[int]:
    """Returns the end offset of each word in the text. Word i is at index i + 1."""
    return list(accumulate(map(len, words), initial=-1))


def get_word_shape(word: str) -> int:
    """Returns an id below `SHAPE_COUNT` for the case, the digit count and the leading space of `word`."""
    text = strip_word(word)
    if text.isdigit():
        kind = min(len(text), 5) - 1
    elif not text[:1].isalpha():
        kind = 5
    elif text.islower():
        kind = 6
    elif text.istitle():
        kind = 7
    elif text.isupper():
        kind = 8
    else:
        kind = 9 if text.lower() != text else 10
    return 2 * kind + (text != word)
