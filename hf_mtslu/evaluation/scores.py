"""Scores predictions against gold labels, for training, `mtslu evaluate` and the `evaluate` module alike."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from numbers import Real
from typing import Any

from ..remote_code.messages import CLASS_LABELS, HEADS, REQUESTS, STATE, Conversation, Message
from .alignment import Annotation, ScoredTurn, align_turns, pair_conversations
from .counts import CalibrationBins, LabelCounts
from .intervals import assign_groups
from .out_of_scope import OutOfScopeScorer

_MICRO_METRICS = ("f1", "precision", "recall")
_CLASS_METRICS = ("accuracy", "macro_f1", *_MICRO_METRICS)
# The primary metric comes first.
_METRICS_BY_LABEL = {
    "intent": _CLASS_METRICS,
    "topic": _CLASS_METRICS,
    "act": _CLASS_METRICS,
    "slots": _MICRO_METRICS,
    "frame": ("accuracy",),
    "semantic_tags": _MICRO_METRICS,
    "values": _MICRO_METRICS,
    "keywords": _MICRO_METRICS,
    STATE: ("joint_goal_accuracy", *_MICRO_METRICS),
    REQUESTS: (*_MICRO_METRICS, "accuracy"),
}
_JOINT_LABELS = ("frame", "semantic_tags")  # combinations of the intent and the slots
_LABELS_WITH_NAMES = (*HEADS, "slots", "values", STATE)

type _CountsKey = tuple[str, str, bool]  # label, role, whether the turn is the role's first


def compute_scores(
    gold: Iterable[Conversation],
    predicted: Iterable[Conversation],
    *,
    intervals: bool = True,
    known_names: Mapping[str, Iterable[str]] | None = None,
    on_conversation: Callable[[Conversation, Conversation, list[ScoredTurn]], None] | None = None,
) -> dict[str, Any]:
    """Returns the metrics of every label that `gold` has. `hf_mtslu.evaluate` documents the keys.

    Args:
        gold: The labelled conversations.
        predicted: The same conversations with results.
        intervals: Whether to compute 95% confidence intervals.
        known_names: The names that the model can predict, by label. Other gold names are listed under "unseen".
        on_conversation: Called with each gold conversation, its prediction and their aligned turns.
    """
    counts: defaultdict[_CountsKey, LabelCounts] = defaultdict(LabelCounts)
    calibrations: defaultdict[str, CalibrationBins] = defaultdict(CalibrationBins)
    result_keys: defaultdict[str, set[str]] = defaultdict(set)  # by role
    scope_scorer, conversation_count = OutOfScopeScorer(), 0
    for (expected, actual), group in zip(pair_conversations(gold, predicted), assign_groups(), strict=False):
        conversation_count += 1
        turns = list(align_turns(expected, actual))
        for turn in turns:
            result = actual["messages"][turn.message_index]
            if not result_keys[turn.role].issuperset(result):
                result_keys[turn.role].update([key for key, value in result.items() if value is not None])
            for label, gold_annotations, predicted_annotations in _list_comparisons(turn):
                counts[label, turn.role, turn.is_first].add(group, gold_annotations, predicted_annotations)
            scope_scorer.add(group, turn, expected["messages"][turn.message_index], result)
            for label, confidence, is_correct in _list_confidences(turn, result):
                if isinstance(confidence, (float, Real)) and 0 <= float(confidence) <= 1:
                    calibrations[label].add(float(confidence), is_correct)
        if on_conversation:
            on_conversation(expected, actual, turns)

    totals, totals_by_turn, unpredicted = _merge_counts(counts, result_keys)
    named_labels = [label for label in _METRICS_BY_LABEL if label in totals and label in _LABELS_WITH_NAMES]
    by_label = {label: totals[label].compute_metrics_by_name() for label in named_labels}
    return {
        **_compute_metrics(totals, intervals),
        **scope_scorer.compute_metrics(result_keys, intervals),
        "conversations": conversation_count,
        "by_turn": {name: _compute_metrics(subset, intervals) for name, subset in totals_by_turn.items()},
        "by_label": by_label,
        "calibration": {
            label: calibrations[label].compute_metrics() for label in _METRICS_BY_LABEL if label in calibrations
        },
        "no_head": unpredicted,
        "unseen": _count_unseen_names(by_label, known_names or {}),
    }


def _merge_counts(
    counts: Mapping[_CountsKey, LabelCounts], result_keys: Mapping[str, set[str]]
) -> tuple[Mapping[str, LabelCounts], Mapping[str, Mapping[str, LabelCounts]], dict[str, dict[str, int]]]:
    """Returns the counts by label, those of first and later turns, and turn counts of labels that are not predicted."""
    totals: defaultdict[str, LabelCounts] = defaultdict(LabelCounts)
    totals_by_turn = {name: defaultdict[str, LabelCounts](LabelCounts) for name in ("first", "later")}
    unpredicted: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for (label, role, is_first), label_counts in counts.items():
        if result_keys[role] >= ({"intent", "slots"} if label in _JOINT_LABELS else {label}):
            totals[label].merge(label_counts)
            totals_by_turn["first" if is_first else "later"][label].merge(label_counts)
        elif label not in _JOINT_LABELS:
            unpredicted[label][role] = unpredicted[label].get(role, 0) + sum(label_counts.turns.values())
    return totals, totals_by_turn, dict(unpredicted)


def _list_comparisons(turn: ScoredTurn) -> Iterator[tuple[str, set[Annotation], set[Annotation]]]:
    """Yields each label that `turn` is scored on, with its gold and predicted annotations."""
    for label, gold in turn.gold.items():
        yield label, gold, turn.predicted.get(label, set())
    if "intent" in turn.gold and "slots" in turn.gold:
        frames = [
            (frozenset(labels.get("intent", ())), frozenset(labels.get("slots", ())))
            for labels in (turn.gold, turn.predicted)
        ]
        yield "frame", {("frame", frames[0])}, {("frame", frames[1])}
        # A semantic tag (Chen et al.) is correct only if the intent, the slot's name and its span all are.
        gold_tags, predicted_tags = ({(*span, intent) for span in spans} for intent, spans in frames)
        yield "semantic_tags", gold_tags, predicted_tags


def _list_confidences(turn: ScoredTurn, result: Message) -> Iterator[tuple[str, object, bool]]:
    """Yields the label, the score and the correctness of each prediction that has a gold label."""
    scores = result.get("scores")
    for label in CLASS_LABELS if isinstance(scores, dict) else ():
        if label in turn.gold and label in turn.predicted:
            yield label, result["scores"].get(label), turn.gold[label] == turn.predicted[label]
    if "slots" in turn.gold:
        for span in result.get("slots") or ():
            yield "slots", span.get("score"), (span["slot"], span["start"], span["end"]) in turn.gold["slots"]
    if STATE in turn.gold and isinstance(state_scores := result.get("state_scores"), dict):
        for annotation in turn.predicted.get(STATE, ()):
            yield STATE, state_scores.get(annotation[0]), annotation in turn.gold[STATE]


def _compute_metrics(counts: Mapping[str, LabelCounts], with_intervals: bool) -> dict[str, Any]:
    return {
        label: counts[label].compute_metrics(metric_names, with_intervals)
        for label, metric_names in _METRICS_BY_LABEL.items()
        if label in counts
    }


def _count_unseen_names(
    by_label: Mapping[str, Any], known_names: Mapping[str, Iterable[str]]
) -> dict[str, dict[str, int]]:
    unseen: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for label, metrics_by_name in by_label.items():
        for name in sorted(metrics_by_name.keys() - known_names.get(label, metrics_by_name)):
            unseen[label][name] = metrics_by_name[name]["support"]
    return dict(unseen)
