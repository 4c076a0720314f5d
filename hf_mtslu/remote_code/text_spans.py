"""Converts BIO tags to spans. Tag 0 is O, an odd tag is B, and the next even tag is its I."""

from itertools import pairwise

import numpy as np

Span = tuple[int, int, int, float]  # label, first word, last word, probability


def find_spans(tags: list[int], probabilities: np.ndarray) -> list[Span]:
    """Returns the spans of the most probable valid tagging, given the argmax `tags` and `probabilities` [words, tags].

    A span's probability is that of its tags, times that of the next word not continuing it.
    """
    spans: list[Span] = []
    get_probability = probabilities.item
    index, count = 0, len(tags)
    while index < count:
        tag = tags[index]
        index += 1
        if not tag:
            continue
        if not tag & 1:
            return find_spans(_decode_viterbi(probabilities), probabilities)
        first, span_probability = index - 1, get_probability(index - 1, tag)
        while index < count and tags[index] == tag + 1:
            span_probability *= get_probability(index, tag + 1)
            index += 1
        if index < count:
            span_probability *= 1 - get_probability(index, tag + 1)
        spans.append((tag >> 1, first, index - 1, span_probability))
    return spans


def _decode_viterbi(probabilities: np.ndarray) -> list[int]:
    """Returns the best valid tagging. Any tag may precede O or B, so a step is linear in the number of tags."""
    scores = np.log(probabilities.astype(np.float64) + 1e-30)
    scores[0, 2::2] = -np.inf
    for previous_row, row in pairwise(scores):
        maximum = previous_row.max()
        row[2::2] += np.maximum(previous_row[1::2], previous_row[2::2]) - maximum
    tags = [int(scores[-1].argmax())]
    for row in scores[-2::-1]:
        next_tag = tags[-1]
        continues = next_tag and not next_tag & 1
        tags.append(next_tag - int(row[next_tag - 1] >= row[next_tag]) if continues else int(row.argmax()))
    return tags[::-1]
