"""Out-of-scope detection metrics, and accuracy against coverage."""

from collections.abc import Mapping
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from ..remote_code.label_config import SCOPE, SCOPE_SCORE
from ..remote_code.messages import Message
from .alignment import ScoredTurn
from .counts import LabelCounts

_COVERAGE_LEVELS = (1.0, 0.98, 0.95, 0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2)


class _Outcome(NamedTuple):
    group: int
    role: str
    is_out_of_scope: bool  # according to the gold label
    is_correct: bool
    is_flagged: bool  # predicted to be out of scope
    confidence: float  # the class label's score, or NaN
    out_of_scope_score: float  # or NaN


class OutOfScopeScorer:
    """Scores the messages that have a gold intent or are out of scope. Topics are used if there are no intents."""

    def __init__(self) -> None:
        self._outcomes: dict[str, list[_Outcome]] = {"intent": [], "topic": []}
        self._has_flags = False

    def add(self, group: int, turn: ScoredTurn, message: Message, result: Message) -> None:
        # As in training, any gold label overrides the flag, which is then left over from a corrected prediction.
        is_out_of_scope = bool(message.get(SCOPE)) and not any(turn.gold.values())
        scores = result["scores"] if isinstance(result.get("scores"), dict) else {}
        self._has_flags |= result.get(SCOPE) is not None
        for label, outcomes in self._outcomes.items():
            if is_out_of_scope or label in turn.gold:
                is_correct = not is_out_of_scope and turn.gold[label] == turn.predicted.get(label, set())
                probabilities = _to_probability(scores.get(label)), _to_probability(result.get(SCOPE_SCORE))
                is_flagged = bool(result.get(SCOPE))
                outcomes.append(_Outcome(group, turn.role, is_out_of_scope, is_correct, is_flagged, *probabilities))

    def compute_metrics(self, result_keys: Mapping[str, set[str]], with_intervals: bool) -> dict[str, Any]:
        """Returns `coverage` and `out_of_scope`. Roles whose `result_keys` lack the class label are excluded."""
        scorable = {
            label: [outcome for outcome in outcomes if outcome.is_out_of_scope or label in result_keys[outcome.role]]
            for label, outcomes in self._outcomes.items()
        }
        label = next((name for name in scorable if not all(item.is_out_of_scope for item in scorable[name])), "intent")
        outcomes = scorable[label]
        if not outcomes:
            return {"coverage": {}}
        _, _, is_out_of_scope, is_correct, _, confidences, scope_scores = map(np.array, zip(*outcomes, strict=True))
        # An empty message has a NaN score, so it is declined at every threshold.
        curves = {
            name: _compute_coverage_curve(sign * scores, is_out_of_scope, is_correct, sign)
            for name, scores, sign in ((SCOPE, scope_scores, 1), (label, confidences, -1))
            if not np.isnan(scores).all()
        }
        detection = {SCOPE: _compute_detection_metrics(outcomes, with_intervals)} if self._has_flags else {}
        return {"coverage": curves} | detection


def _to_probability(score: object) -> float:
    return float(score) if isinstance(score, (float, Real)) and 0 <= float(score) <= 1 else np.nan


def _compute_detection_metrics(outcomes: list[_Outcome], with_intervals: bool) -> dict[str, Any]:
    """Returns the overall accuracy, the recall (`caught`) and the false-positive rate (`flagged`)."""
    trials_by_metric = {
        "accuracy": [
            (item.group, item.is_flagged if item.is_out_of_scope else item.is_correct and not item.is_flagged)
            for item in outcomes
        ],
        "caught": [(item.group, item.is_flagged) for item in outcomes if item.is_out_of_scope],
        "flagged": [(item.group, item.is_flagged) for item in outcomes if not item.is_out_of_scope],
    }
    metrics: dict[str, Any] = dict.fromkeys(trials_by_metric)
    metrics |= {"count": len(outcomes), "support": len(trials_by_metric["caught"])}
    for name, trials in trials_by_metric.items():
        if trials:
            counts = LabelCounts()
            for trial in trials:
                counts.turns[trial] += 1
            rate = counts.compute_metrics(("accuracy",), with_intervals)
            metrics[name] = rate["accuracy"]
            if with_intervals:
                metrics.setdefault("intervals", {})[name] = rate["intervals"]["accuracy"]
    return metrics


def _compute_coverage_curve(
    risks: np.ndarray, is_out_of_scope: np.ndarray, is_correct: np.ndarray, sign: int
) -> list[dict[str, float | None]]:
    """Returns a row for each coverage level. A message is accepted if its risk is at most the threshold."""
    rows = []
    for threshold in dict.fromkeys(np.nanquantile(risks, _COVERAGE_LEVELS, method="inverted_cdf").tolist()):
        is_accepted = risks <= threshold
        rows.append(
            {
                "threshold": sign * threshold,
                "coverage": _compute_rate(is_accepted),
                "accuracy": _compute_rate(is_correct[is_accepted]),
                "caught": _compute_rate(~is_accepted[is_out_of_scope]),
                "flagged": _compute_rate(~is_accepted[~is_out_of_scope]),
                "overall": _compute_rate(np.where(is_out_of_scope, ~is_accepted, is_correct & is_accepted)),
            }
        )
    return rows


def _compute_rate(trials: np.ndarray) -> float | None:
    return float(trials.mean()) if len(trials) else None
