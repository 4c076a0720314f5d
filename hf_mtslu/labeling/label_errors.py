"""Ranks labels by how likely they are to be wrong.

A model that was trained on a wrong label reproduces it. Each label is therefore checked against the leave-one-out
prediction of kernel ridge regression, which costs no more than one fit.
"""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

import numpy as np

from ..data.labellers import convert_result_to_labels
from ..embeddings.kernel_ridge import invert_kernel, solve_kernel_ridge
from ..embeddings.tfidf import compute_tfidf_vectors
from ..remote_code.messages import CLASS_LABELS, SPEAKERS, Conversation, Message, get_message_text, get_role
from ..runtime.loading import OnnxPredictor
from ..runtime.parallel import predict_all
from .label_set import get_label_names

ERROR_SCORE_KEY, SUGGESTION_KEY = "doubt", "suggestion"

_BLOCK_SIZE = 4000  # messages per regression, whose cost is cubic in this
_HASH_DIMENSION, _RIDGE_PENALTY = 2048, 1.0
_SUGGESTION_THRESHOLD = 0.5  # above this error score, another label is more likely than the given one
_CONTEXT_KERNEL_BIAS, _CONTEXT_LABEL_WEIGHT = 0.5, 0.5
_SCORE_SMOOTHING = 0.05
_SPAN_ERROR_WEIGHT = 0.8


class _Example(NamedTuple):
    message: Message
    context: list[Message]  # the previous two messages of the user or the assistant
    prediction: Message  # empty if there is no model


class _Suggestion(NamedTuple):
    error_score: float
    text: str


def rank_by_error_score(
    conversations: list[Conversation], nlu: OnnxPredictor | None, workers: int | None, seed: int
) -> list[Conversation]:
    """Returns copies of `conversations` by descending error score, with `doubt` and `suggestion` on likely errors.

    Args:
        conversations: Labelled conversations.
        nlu: A model, used only for spans. Its sentence vectors would conceal the wrong labels that it has learned.
        workers: The number of processes for prediction.
        seed: The seed for partitioning a large set into blocks.
    """
    copies = [item | {"messages": list(map(_strip_scores, item["messages"]))} for item in conversations]
    predictions = predict_all(nlu, copies, workers=workers) if nlu else [None] * len(copies)
    examples = [example for pair in zip(copies, predictions, strict=True) for example in _extract_examples(*pair)]
    suggestions = {id(example.message): list(_suggest_spans(example)) for example in examples}
    for role in SPEAKERS:
        labelled = [item for item in examples if get_role(item.message) == role and item.message.keys() & CLASS_LABELS]
        Random(seed).shuffle(labelled)
        block_count = -(-len(labelled) // _BLOCK_SIZE)
        for start in range(block_count):
            for example, suggestion in _suggest_class_labels(labelled[start::block_count]):
                suggestions[id(example.message)].append(suggestion)
    error_scores = {}
    for example in examples:
        error_score, text = max(suggestions[id(example.message)], default=(0.0, ""))
        error_scores[id(example.message)] = error_score
        if error_score > _SUGGESTION_THRESHOLD:
            example.message.update({ERROR_SCORE_KEY: round(error_score, 3), SUGGESTION_KEY: text})

    def get_max_error_score(conversation: Conversation) -> float:
        return max((error_scores.get(id(message), 0) for message in conversation["messages"]), default=0)

    return sorted(copies, key=get_max_error_score, reverse=True)


def _strip_scores(message: Message) -> Message:
    """Returns a copy without an earlier run's suggestion or a model's scores, which would reorder a table."""
    stale_keys = (ERROR_SCORE_KEY, SUGGESTION_KEY) if message.keys() >= {ERROR_SCORE_KEY, SUGGESTION_KEY} else ()
    copy = {
        key: value for key, value in convert_result_to_labels(message).items() if key not in (*stale_keys, "scores")
    }
    if "slots" in copy:
        copy["slots"] = [{key: value for key, value in span.items() if key != "score"} for span in copy["slots"]]
    return copy


def _extract_examples(conversation: Conversation, predicted: Conversation | None) -> Iterator[_Example]:
    context: list[Message] = []
    for index, message in enumerate(conversation["messages"]):
        if get_role(message) in SPEAKERS and get_message_text(message).strip():
            yield _Example(message, context, predicted["messages"][index] if predicted else {})
            context = [*context[-1:], message]


def _compute_kernel(block: list[_Example]) -> np.ndarray:
    vectors = compute_tfidf_vectors([get_message_text(example.message) for example in block], _HASH_DIMENSION)
    kernel = vectors @ vectors.T
    if any(example.context for example in block):
        # The label of a message such as "yes" depends on the previous texts and their labels.
        texts = [" ".join(map(get_message_text, example.context[::-1])) for example in block]
        context_vectors = compute_tfidf_vectors(texts, _HASH_DIMENSION)
        labels = [ascii([item.get(head) for item in example.context for head in CLASS_LABELS[:2]]) for example in block]
        label_ids = np.unique(labels, return_inverse=True)[1]
        context_kernel = context_vectors @ context_vectors.T + _CONTEXT_LABEL_WEIGHT * (label_ids[:, None] == label_ids)
        kernel += (_CONTEXT_KERNEL_BIAS + kernel) * context_kernel
    return kernel


def _suggest_class_labels(block: list[_Example]) -> Iterator[tuple[_Example, _Suggestion]]:
    kernel = _compute_kernel(block)
    inverses: dict[tuple[int, ...], np.ndarray] = {}
    for head in CLASS_LABELS:
        rows = tuple(row for row, example in enumerate(block) if head in example.message)
        names = sorted({name for row in rows for name in get_label_names(block[row].message, head)})
        if len(names) < 2:
            continue
        if rows not in inverses:
            inverses[rows] = invert_kernel(kernel[np.ix_(rows, rows)], _RIDGE_PENALTY)
        columns, targets = {name: index for index, name in enumerate(names)}, np.zeros((len(rows), len(names)), bool)
        for row, target in zip(rows, targets, strict=True):
            target[[columns[name] for name in get_label_names(block[row].message, head)]] = True
        _, leave_one_out = solve_kernel_ridge(inverses[rows], targets.astype(np.float32))
        score_label = _score_multi_label if (targets.sum(1) != 1).any() else _score_single_label
        for row, target, scores in zip(rows, targets, leave_one_out.clip(0, 1), strict=True):
            error_score, suggested = score_label(scores, target)
            text = f"{head}: {'; '.join(names[column] for column in suggested) or 'none'}"
            yield block[row], _Suggestion(error_score, text)


def _score_single_label(scores: np.ndarray, target: np.ndarray) -> tuple[float, list[int]]:
    """Returns the best alternative's smoothed share of its score and the given label's, and its column."""
    alternative = int(np.where(target, -1, scores).argmax())
    total = scores[alternative] + scores[target][0] + 2 * _SCORE_SMOOTHING
    return float((scores[alternative] + _SCORE_SMOOTHING) / total), [alternative]


def _score_multi_label(scores: np.ndarray, target: np.ndarray) -> tuple[float, list[int]]:
    """Returns the greatest error score of any label, and the columns of `target` with that label flipped."""
    errors = np.where(target, 1 - 2 * scores, scores)
    worst = int(errors.argmax())
    return float(errors[worst]), np.flatnonzero(target != (np.arange(len(target)) == worst)).tolist()


def _suggest_spans(example: _Example) -> Iterator[_Suggestion]:
    """Yields a suggestion for each predicted span that the labels lack, or have with other offsets or another slot."""
    if "slots" in example.message:
        labelled = {(span["slot"], span["start"], span["end"]) for span in example.message["slots"]}
        for span in example.prediction.get("slots", ()):
            if (span["slot"], span["start"], span["end"]) not in labelled:
                yield _Suggestion(_SPAN_ERROR_WEIGHT * span["score"], f"slots: {span['slot']}={span['value']}")
