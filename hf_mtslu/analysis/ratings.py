"""Correlates the metrics with a rating in the logs."""

import math
import random
from collections.abc import Mapping
from typing import Any

import numpy as np

from .metrics import METRICS, Counts, compute_metrics

# Ranking needs all values in memory, so larger logs are reservoir-sampled.
MAX_SAMPLE_SIZE = 50_000
_MIN_SAMPLE_SIZE = 4
_Z_95 = 1.96
_MAX_CORRELATION = 0.999999  # keeps Fisher's transformation finite


def parse_rating(value: object) -> float | None:
    """Parses a number, a numeric string or a boolean. A list gives its mean, and any other value gives None."""
    if isinstance(value, list):
        ratings = [rating for rating in map(parse_rating, value) if rating is not None]
        return sum(ratings) / len(ratings) if ratings else None
    if isinstance(value, str):
        value = {"true": 1, "false": 0}.get(value.strip().lower(), value.replace(",", "."))
    try:
        rating = float(value)  # type: ignore[arg-type]
    except TypeError, ValueError, OverflowError:
        return None
    return rating if math.isfinite(rating) else None


def _compute_ranks(values: np.ndarray) -> np.ndarray:
    """Ties get their mean rank."""
    _, inverse, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(counts) - (counts - 1) / 2)[inverse]


def _compute_correlation(values: np.ndarray, ratings: np.ndarray) -> dict[str, Any] | None:
    """Returns Spearman's correlation with its Bonett-Wright 95% interval, and Pearson's. None if a side is constant."""
    values, ratings = values[~np.isnan(values)], ratings[~np.isnan(values)]
    if len(values) < _MIN_SAMPLE_SIZE or np.ptp(values) == 0 or np.ptp(ratings) == 0:
        return None
    spearman = float(np.corrcoef(_compute_ranks(values), _compute_ranks(ratings))[0, 1])
    center = math.atanh(max(-_MAX_CORRELATION, min(_MAX_CORRELATION, spearman)))
    margin = _Z_95 * math.sqrt((1 + spearman**2 / 2) / (len(values) - 3))
    return {
        "spearman": spearman,
        "interval": [min(spearman, math.tanh(center - margin)), max(spearman, math.tanh(center + margin))],
        "pearson": float(np.corrcoef(values, ratings)[0, 1]),
        "count": len(values),
    }


class RatingCorrelator:
    def __init__(self) -> None:
        self.rated_count = 0
        self._sample = np.zeros((MAX_SAMPLE_SIZE, 1 + len(Counts._fields)))
        self._rng = random.Random(0)
        self._group_totals: dict[str, tuple[float, int]] = {}

    def add_conversation(self, rating: float, counts: Counts, group: str | None) -> None:
        row = self.rated_count if self.rated_count < MAX_SAMPLE_SIZE else self._rng.randrange(self.rated_count + 1)
        if row < MAX_SAMPLE_SIZE:
            self._sample[row] = (rating, *counts)
        self.rated_count += 1
        if group is not None:
            total, count = self._group_totals.get(group, (0.0, 0))
            self._group_totals[group] = total + rating, count + 1

    def compute_result(self, groups: Mapping[str, Mapping[str, Any]]) -> dict[str, Any]:
        """Returns the correlations over conversations, and over `groups`, which maps a group to its metrics."""
        sample = self._sample[: self.rated_count]
        metrics = compute_metrics(sample[:, 1:])
        result = {
            "rated": self.rated_count,
            "correlated": len(sample),
            "by_conversation": {name: _compute_correlation(metrics[name], sample[:, 0]) for name in METRICS},
        }
        means = {group: total / count for group, (total, count) in self._group_totals.items()}
        if not means:
            return result
        ratings = np.array(list(means.values()))
        by_group = {
            name: _compute_correlation(np.array([groups[group][name] for group in means], dtype=float), ratings)
            for name in METRICS
        }
        return result | {"by_group": by_group, "group_means": means}
