"""Counts of correct and incorrect annotations, and the metrics that are computed from them."""

from collections import defaultdict
from typing import Any

import numpy as np

from .alignment import Annotation
from .intervals import compute_proportion_interval, divide_or_nan, get_resample_weights

_TRUE_POSITIVE, _FALSE_POSITIVE, _FALSE_NEGATIVE = range(3)
_CALIBRATION_BIN_COUNT = 10


class LabelCounts:
    """The outcomes of one label over some turns, kept by resampling group."""

    def __init__(self) -> None:
        self.turns: defaultdict[tuple[int, bool], int] = defaultdict(int)  # by (group, is exact match)
        self.annotations: defaultdict[tuple[int, str, int], int] = defaultdict(int)  # by (group, name, outcome)

    def add(self, group: int, gold: set[Annotation], predicted: set[Annotation]) -> None:
        self.turns[group, gold == predicted] += 1
        for annotation in gold:
            self.annotations[group, annotation[0], _TRUE_POSITIVE if annotation in predicted else _FALSE_NEGATIVE] += 1
        for annotation in predicted - gold:
            self.annotations[group, annotation[0], _FALSE_POSITIVE] += 1

    def merge(self, other: LabelCounts) -> None:
        for turn_key, count in other.turns.items():
            self.turns[turn_key] += count
        for annotation_key, count in other.annotations.items():
            self.annotations[annotation_key] += count

    def compute_metrics(self, metric_names: tuple[str, ...], with_intervals: bool) -> dict[str, Any]:
        """Returns the named metrics, with the `count` of turns and the `support` of gold annotations."""
        _, turns, annotations = self._to_arrays()
        estimates = _compute_weighted_metrics(np.ones((1, len(turns))), turns, annotations, metric_names)
        # An undefined ratio counts as 1 if there are neither gold nor predicted annotations, and otherwise as 0.
        undefined = 0.0 if self.annotations else 1.0
        metrics: dict[str, Any] = {name: float(np.nan_to_num(row[0], nan=undefined)) for name, row in estimates.items()}
        tp, fp, fn = map(int, annotations.sum((0, 1)))
        metrics |= {"count": int(turns.sum()), "support": tp + fn}
        if with_intervals:
            trial_counts = {"precision": tp + fp, "recall": tp + fn, "f1": tp + (fp + fn) / 2}
            resampled = _compute_weighted_metrics(get_resample_weights(len(turns)), turns, annotations, metric_names)
            metrics["intervals"] = {
                name: compute_proportion_interval(samples, metrics[name], trial_counts.get(name, metrics["count"]))
                for name, samples in resampled.items()
            }
        return metrics

    def compute_metrics_by_name(self) -> dict[str, dict[str, float]]:
        names, _, annotations = self._to_arrays()
        return {
            name: {
                "precision": tp / max(1, tp + fp),
                "recall": tp / max(1, tp + fn),
                "f1": 2 * tp / (2 * tp + fp + fn),
                "support": tp + fn,
                "predicted": tp + fp,
            }
            for name, (tp, fp, fn) in zip(names, annotations.sum(0).tolist(), strict=True)
        }

    def _to_arrays(self) -> tuple[list[str], np.ndarray, np.ndarray]:
        """Returns the names, turn counts of shape [group, is exact match], and counts of [group, name, outcome]."""
        rows = {group: row for row, group in enumerate(sorted({group for group, _ in self.turns}))}
        columns = {name: column for column, name in enumerate(sorted({name for _, name, _ in self.annotations}))}
        turns, annotations = np.zeros((len(rows), 2), np.int32), np.zeros((len(rows), len(columns), 3), np.int32)
        for (group, is_correct), count in self.turns.items():
            turns[rows[group], int(is_correct)] = count
        for (group, name, outcome), count in self.annotations.items():
            annotations[rows[group], columns[name], outcome] = count
        return list(columns), turns, annotations


def _compute_weighted_metrics(
    weights: np.ndarray, turns: np.ndarray, annotations: np.ndarray, metric_names: tuple[str, ...]
) -> dict[str, np.ndarray]:
    """Returns each named metric for each row of `weights`, which has shape [resample, group]."""
    incorrect, correct = (weights @ turns).T
    tp, fp, fn = (weights @ annotations.sum(1)).T
    metrics = {
        "accuracy": divide_or_nan(correct, correct + incorrect),
        "precision": divide_or_nan(tp, tp + fp),
        "recall": divide_or_nan(tp, tp + fn),
        "f1": divide_or_nan(2 * tp, 2 * tp + fp + fn),
    }
    metrics["joint_goal_accuracy"] = metrics["accuracy"]  # the standard name for exact match of a dialogue state
    if "macro_f1" in metric_names:
        twice_tp = 2 * weights @ annotations[..., _TRUE_POSITIVE]
        errors = weights @ (annotations[..., _FALSE_POSITIVE] + annotations[..., _FALSE_NEGATIVE])
        f1_by_name = divide_or_nan(twice_tp, twice_tp + errors)
        metrics["macro_f1"] = divide_or_nan(np.nansum(f1_by_name, 1), (~np.isnan(f1_by_name)).sum(1))
    return {name: metrics[name] for name in metric_names}


class CalibrationBins:
    """The accuracy of predictions, in equal-width bins of their scores."""

    def __init__(self) -> None:
        self._bins = [[0, 0, 0.0] for _ in range(_CALIBRATION_BIN_COUNT)]  # count, correct count, sum of scores

    def add(self, score: float, is_correct: bool) -> None:
        sums = self._bins[min(int(score * _CALIBRATION_BIN_COUNT), _CALIBRATION_BIN_COUNT - 1)]
        sums[0] += 1
        sums[1] += is_correct
        sums[2] += float(score)

    def compute_metrics(self) -> dict[str, Any]:
        total = sum(count for count, _, _ in self._bins)
        return {
            "ece": sum(abs(correct - score_sum) for _, correct, score_sum in self._bins) / total,
            "count": total,
            "bins": [
                {
                    "from": index / len(self._bins),
                    "count": count,
                    "score": score_sum / count,
                    "accuracy": correct / count,
                }
                for index, (count, correct, score_sum) in enumerate(self._bins)
                if count
            ],
        }
