"""Codes and names that are spelled out one character at a time."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import cached_property
from typing import NamedTuple

from .entity_lexicon import Lexicon
from .entity_tokens import fold_text

_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*")
_SEPARATOR = re.compile(r"(?!(?<=\d)[,./]\d)[ ,./_-]{1,3}")  # but not the mark within a number or a date
_MAX_CHUNK_LENGTH = 3  # of letters that a speech recognizer writes as one word: "kd four eight"
_MIN_NAME_LENGTH = 3
_MAX_INITIALS = 3  # as in "J R R Tolkien"
_MAX_NAME_LENGTH = 200
_MIN_SIMILARITY = 0.6  # from which a spelling corrects the word before it


class Symbol(NamedTuple):
    """Characters of a code at `text[start:end]`. "oh" has two `options`: the digit and the letter."""

    start: int
    end: int
    options: tuple[str, ...]
    may_be_word: bool  # true for "a" and "un", which may precede a code without being part of it


class SpelledCodes:
    """Converts "k d four eight" to the characters of a code."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon

    @cached_property
    def _spoken_characters(self) -> dict[str, tuple[str, ...]]:
        numbers = {word: number for word, number in self._lexicon.get_meanings("CARDINAL").items() if number < 100}
        spoken = self._lexicon.get_meanings("SIGN") | numbers
        options: dict[str, tuple[str, ...]] = {word: (str(characters),) for word, characters in spoken.items()}
        options = {word: characters for word, characters in options.items() if characters != ("@",)}
        return options | {word: ("o", "0") if word == "o" else ("0", "o") for word in self._lexicon.get_meanings("OH")}

    @cached_property
    def _repeat_counts(self) -> dict[str, int]:
        return self._lexicon.get_meanings("REPEAT")

    @cached_property
    def _common_words(self) -> frozenset[str]:
        return frozenset(self._lexicon.get_word_list("COMMON_WORD"))

    def find_runs(self, text: str) -> Iterator[list[Symbol]]:
        """Yields each maximal run of symbols in `text`."""
        run: list[Symbol] = []
        repeat: tuple[int, int] | None = None  # the start and the count of a preceding "double"
        previous_end = 0
        for match in _WORD.finditer(text):
            word = fold_text(match[0])
            options = self._get_options(match[0], word)
            separator = _SEPARATOR.match(text, previous_end)
            is_adjacent = separator and separator.end() == match.start()
            is_repeat = word in self._repeat_counts
            if not (options or is_repeat) or not is_adjacent:
                if run:
                    yield run
                run, repeat = [], None
            previous_end = match.end()
            if is_repeat:
                repeat = match.start(), self._repeat_counts[word]
            elif options:
                start, count = repeat or (match.start(), 1)
                may_be_word = word in self._common_words or (
                    len(word) > 1 and options == (match[0],) and word.isalpha()
                )
                symbol = Symbol(start, match.end(), tuple(option * count for option in options), may_be_word)
                _append_symbol(run, symbol, text)
                repeat = None
        if run:
            yield run

    def _get_options(self, typed: str, word: str) -> tuple[str, ...]:
        if word in self._spoken_characters:
            return self._spoken_characters[word]
        if len(word) == 1 or not word.replace("'", "").isalpha():
            return (typed,)
        is_word = word in self._common_words or (word,) in self._lexicon.phrases or "'" in word
        return (typed,) if len(word) <= _MAX_CHUNK_LENGTH and (not is_word or typed.isupper()) else ()


def _append_symbol(run: list[Symbol], symbol: Symbol, text: str) -> None:
    """Appends `symbol`, merging "forty" and "eight" into 48."""
    if run and re.fullmatch("[2-9]0 [1-9]", f"{run[-1].options[0]} {symbol.options[0]}"):
        tens = run[-1]
        if text[tens.start].isalpha() and text[symbol.start].isalpha():
            run[-1] = Symbol(tens.start, symbol.end, (tens.options[0][0] + symbol.options[0],), False)
            return
    run.append(symbol)


class SpelledNames:
    """Converts "a o i f e" to a name."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon

    @cached_property
    def _repeat_counts(self) -> dict[str, int]:
        return self._lexicon.get_meanings("REPEAT")

    @cached_property
    def _run_pattern(self) -> re.Pattern[str]:
        repeat = "|".join(self._repeat_counts) or "(?!)"
        letter = rf"(?:(?:{repeat}) )?[^\W\d_](?![\w'’])"
        return re.compile(rf"(?<![\w'’]){letter}(?:(?:[,.-] ?| (?:- )?){letter})+", re.IGNORECASE)

    @cached_property
    def _previous_word_pattern(self) -> re.Pattern[str]:
        cues = "|".join(cue.replace(" ", "[ '’-]") for cue in self._lexicon.get_meanings("SPELLED")) or "(?!)"
        return re.compile(rf"(?<![\w'’])([^\W\d_]+)[,.:;]? (?:- )?((?:{cues}):? )?\Z", re.IGNORECASE)

    def find(self, text: str) -> Iterator[tuple[int, int]]:
        """Yields the span of each spelled name, including the word that the spelling repeats."""
        return ((start, end) for start, end, _ in self._find_names(text))

    def join(self, text: str) -> str:
        """Returns `text` with each spelled name as one word. "Jon, j o h n" gives "John"."""
        for start, end, name in reversed(list(self._find_names(text))) if len(text) <= _MAX_NAME_LENGTH else ():
            text = text[:start] + name + ("" if text[end:] == "." else text[end:])
        return text

    def _find_names(self, text: str) -> Iterator[tuple[int, int, str]]:
        previous_end = 0
        for match in self._run_pattern.finditer(text):
            name = self._join_letters(match[0])
            start, end = match.span()
            are_initials = len(name) <= _MAX_INITIALS and re.match(r"\.? [^\W\d_a-z]", text[end : end + 3])
            if are_initials or not _MIN_NAME_LENGTH <= len(name) <= _MAX_NAME_LENGTH:
                continue
            previous = self._previous_word_pattern.search(text, max(start - _MAX_NAME_LENGTH, previous_end), start)
            if previous and (previous[2] or _are_similar(previous[1], name)):
                start = previous.start()
                if previous[1].casefold() == name.casefold():
                    name = previous[1]
                elif previous[1].istitle():
                    name = name.capitalize()
            previous_end = end
            yield start, end, name

    def _join_letters(self, run: str) -> str:
        name, count = "", 1
        for word in re.findall(r"\w+", run):
            if len(word) > 1:
                count = self._repeat_counts.get(fold_text(word), 1)
            else:
                name, count = name + word * count, 1
        return name.capitalize() if name.isupper() else name


def _are_similar(first: str, second: str) -> bool:
    return SequenceMatcher(None, fold_text(first), fold_text(second)).ratio() >= _MIN_SIMILARITY
