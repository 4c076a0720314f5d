from itertools import product

import numpy as np
import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from hf_mtslu.remote_code.text_spans import find_spans
from hf_mtslu.remote_code.text_words import SHAPE_COUNT, get_word_ends, get_word_shape, split_words, strip_word

UNUSUAL_TEXT = st.text(
    st.sampled_from("aZé7٣ \t\r\n\x1c.'-$明去ที่한\u0301\u200d\ufe0f\u00a0🙂👩💻🇳🇴\ud800") | st.characters()
)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Dr. Lee's", ["Dr", ".", "Lee", "'", "s"]),
        ("$40.50, at 7pm", ["$", "40", ".", "50", ",", "at", "7", "pm"]),
        ("Reno-Boise\n", ["Reno", "-", "Boise"]),
        ("去北京abc", ["去", "北", "京", "abc"]),
        ("cafe\u0301 в Москве", ["cafe\u0301", "в", "Москве"]),
        ("👩\u200d💻🇳🇴🇸🇪", ["👩\u200d💻", "🇳🇴", "🇸🇪"]),
        (" \t\u00a0", []),
    ],
)
def test_words(text, words):
    assert [strip_word(word) for word in split_words(text)] == words


@given(UNUSUAL_TEXT)
def test_word_offsets_are_correct_and_on_grapheme_boundaries(text):
    words = split_words(text)
    boundaries = {0, *(character.end() - 1 for character in regex.finditer(r"\X", " " + text))}
    for word, end in zip(words, get_word_ends(words)[1:], strict=True):
        start = end - len(strip_word(word))
        assert start < end
        assert text[start:end] == strip_word(word)
        assert {start, end} <= boundaries
        assert 0 <= get_word_shape(word) < SHAPE_COUNT


@given(st.text(st.characters(min_codepoint=32, max_codepoint=126)))
def test_the_ascii_fast_path_equals_the_general_path(text):
    assert split_words(text + " é")[:-1] == split_words(text)


@given(st.integers(0, 10_000), st.integers(1, 4))
def test_spans_come_from_the_most_probable_valid_tagging(seed, length):
    probabilities = np.random.default_rng(seed).dirichlet(np.ones(5), length)

    def is_valid_tagging(tags):
        return all(tag in (0, 1, 3) or before in (tag - 1, tag) for before, tag in zip((0, *tags), tags, strict=False))

    best = max(
        filter(is_valid_tagging, product(range(5), repeat=length)),
        key=lambda tags: probabilities[range(length), tags].prod(),
    )
    actual = [0] * length
    for label, first, last, probability in find_spans(probabilities.argmax(1).tolist(), probabilities):
        actual[first : last + 1] = [2 * label + 1] + [2 * label + 2] * (last - first)
        assert 0 <= probability <= 1
    assert tuple(actual) == best
