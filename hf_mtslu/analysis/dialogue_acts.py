"""Detects closings and requests in English messages, with a logistic regression on word n-grams.

`python -m benchmarks.train_dialogue_acts` fits the weights.
"""

import math
import re
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Literal

type DialogueAct = Literal["closing", "request"]

ACTS: tuple[DialogueAct, ...] = ("closing", "request")
WEIGHTS_PATH = Path(__file__).with_name("dialogue_acts.tsv")
BIAS_FEATURE = "<bias>"
_MAX_TEXT_LENGTH = 600
_MAX_LENGTH_BUCKET = 6
_find_tokens = re.compile(r"[^\W\d_]+|\d+|[.?!,]").findall


def extract_features(text: str) -> set[str]:
    """Returns the unigrams, the bigrams and the length bucket. Punctuation only marks a clause boundary."""
    tokens = _find_tokens(text[:_MAX_TEXT_LENGTH].lower().replace("'", "").replace("’", ""))
    tokens = ["|" if token in ".?!," else "0" if token.isdecimal() else token for token in tokens]
    length_bucket = min(len(tokens).bit_length(), _MAX_LENGTH_BUCKET)
    bigrams = map(" ".join, pairwise(["|", *tokens, "|"]))
    return {BIAS_FEATURE, f"<length {length_bucket}>", *tokens, *bigrams} - {"|", "| |"}


@cache
def _load_weights() -> dict[str, dict[str, float]]:
    weights: dict[str, dict[str, float]] = {act: {} for act in ACTS}
    for line in WEIGHTS_PATH.read_text(encoding="utf-8").splitlines()[1:]:
        act, feature, weight = line.split("\t")
        weights[act][feature] = float(weight)
    return weights


def predict_act_probability(text: str, act: DialogueAct) -> float:
    """Returns the probability that `text` ends a conversation (`closing`) or states a new goal (`request`)."""
    weights = _load_weights()[act]
    logit = math.fsum([weights[feature] for feature in weights.keys() & extract_features(text)])
    return (1 + math.tanh(logit / 2)) / 2
