"""Shares of conversations by group and by period, and the statistically significant differences among them."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from datetime import date
from statistics import median
from typing import Any

import numpy as np

from ..evaluation.intervals import compute_proportion_interval
from .metadata import PERIODS, format_period

# A binary property of a conversation: ("intents", name), ("topics", name) or ("signs", name).
type Feature = tuple[str, str]
FEATURE_KINDS = ("intents", "topics", "signs")
# Every conversation has this feature, so its count is the total.
TOTAL: Feature = ("", "")
# Abandonment has no validated rate, so a change in it is not reported.
_UNTESTED_FEATURES = {TOTAL, ("signs", "abandoned")}

_FAMILY_WISE_ERROR_RATE = 0.05
# In large logs, even a negligible difference is significant.
_MIN_SHARE_RATIO = 1.1
_MAX_PERIOD_COUNT, _MIN_MEDIAN_PERIOD_SIZE = 36, 30
_NO_SAMPLES = np.empty(0)


def compute_share(count: int, total: int) -> dict[str, Any]:
    share = count / max(1, total)
    return {
        "conversations": count,
        "conversation_share": share,
        "interval": compute_proportion_interval(_NO_SAMPLES, share, total),
    }


def compute_shares(counts: Counter[Feature]) -> dict[str, dict[str, Any]]:
    shares: dict[str, dict[str, Any]] = {kind: {} for kind in FEATURE_KINDS}
    for (kind, name), count in sorted(counts.items(), key=lambda item: (-item[1], item[0])):
        if kind:
            shares[kind][name] = compute_share(count, counts[TOTAL])
    return shares


class Timeline:
    """Counts features by day, so that the period can be chosen after the logs are read."""

    def __init__(self) -> None:
        self.counts_by_day: defaultdict[date, Counter[Feature]] = defaultdict(Counter)
        self.undated_count = 0

    def add_conversation(self, day: date | None, features: Iterable[Feature]) -> None:
        if day is None:
            self.undated_count += 1
        else:
            self.counts_by_day[day].update(features)

    def compute_result(self, period: str | None) -> dict[str, Any]:
        period = period or self._choose_period()
        counts_by_period: defaultdict[str, Counter[Feature]] = defaultdict(Counter)
        for day in sorted(self.counts_by_day):
            counts_by_period[format_period(day, period)].update(self.counts_by_day[day])
        return {
            "period": period,
            "first_day": min(self.counts_by_day).isoformat(),
            "last_day": max(self.counts_by_day).isoformat(),
            "undated": self.undated_count,
            "periods": {
                name: {"conversations": counts[TOTAL], **compute_shares(counts)}
                for name, counts in counts_by_period.items()
            },
            "changes": find_changes(counts_by_period, is_ordered=True),
        }

    def _choose_period(self) -> str:
        """Returns the shortest period with enough conversations, or else the longest that occurs twice."""
        fallback = "day"
        for period in PERIODS:
            sizes: Counter[str] = Counter()
            for day, counts in self.counts_by_day.items():
                sizes[format_period(day, period)] += counts[TOTAL]
            fallback = period if len(sizes) > 1 else fallback
            if len(sizes) <= _MAX_PERIOD_COUNT and median(sizes.values()) >= _MIN_MEDIAN_PERIOD_SIZE:
                break
        return fallback


class _Comparisons:
    """The ranges of groups to test. Arrays have one entry for each range."""

    def __init__(self, groups: Mapping[str, Counter[Feature]], is_ordered: bool) -> None:
        self._groups, self._is_ordered, self._names = groups, is_ordered, list(groups)
        last_index = len(groups) - 1
        ranges = [(index, index) for index in range(is_ordered, len(groups))]
        ranges += [(index, last_index) for index in range(1, last_index) if is_ordered]
        self._starts, self._ends = np.array(ranges).T
        self._baseline_sizes, self._sizes = self._count_feature(TOTAL)

    def find_change(self, feature: Feature, feature_count: int) -> dict[str, Any] | None:
        """Returns the most likely difference in `feature`, if it is significant among `feature_count` features."""
        baseline_counts, counts = self._count_feature(feature)
        for index in self._select_candidates(baseline_counts, counts):
            count, size = int(counts[index]), int(self._sizes[index])
            baseline_count, baseline_size = int(baseline_counts[index]), int(self._baseline_sizes[index])
            share, baseline_share = count / size, baseline_count / baseline_size
            if max(share, baseline_share) < _MIN_SHARE_RATIO * min(share, baseline_share):
                continue
            p_value = _compute_fisher_p_value(count, size, baseline_count, baseline_size)
            if p_value * feature_count * len(counts) < _FAMILY_WISE_ERROR_RATE:
                rise, fall = ("rose" if baseline_count else "new", "fell") if self._is_ordered else ("higher", "lower")
                return {
                    "kind": feature[0],
                    "name": feature[1],
                    "change": rise if share > baseline_share else fall,
                    "first": self._names[self._starts[index]],
                    "last": self._names[self._ends[index]],
                    "share": share,
                    "other_share": baseline_share,
                    "p": p_value,
                }
        return None

    def _count_feature(self, feature: Feature) -> tuple[np.ndarray, np.ndarray]:
        """Returns the counts in each range's baseline, and in the range."""
        cumulative = np.cumsum([0, *(counts[feature] for counts in self._groups.values())])
        counts = cumulative[self._ends + 1] - cumulative[self._starts]
        return cumulative[self._starts] if self._is_ordered else cumulative[-1] - counts, counts

    def _select_candidates(self, baseline_counts: np.ndarray, counts: np.ndarray) -> list[int]:
        """Returns the range with the highest likelihood ratio, after any range in which the feature first occurs."""
        sizes, baseline_sizes = self._sizes, self._baseline_sizes
        if not self._is_ordered and len(sizes) == 2:  # one group's rise is the other's fall
            return [int((counts / sizes).argmax())]
        log_ratios = _compute_log_likelihood(baseline_counts, baseline_sizes) + _compute_log_likelihood(counts, sizes)
        best = int((log_ratios - _compute_log_likelihood(baseline_counts + counts, baseline_sizes + sizes)).argmax())
        is_rise = counts[best] * baseline_sizes[best] > baseline_counts[best] * sizes[best]
        if not (self._is_ordered and is_rise and baseline_counts[best]):
            return [best]
        # A feature that appears in the middle of a period is most significant from the next period on.
        starts_earlier = (self._ends == self._ends[best]) & (self._starts == self._starts[best] - 1)
        return [*np.flatnonzero(starts_earlier & (baseline_counts == 0)), best]


def find_changes(groups: Mapping[str, Counter[Feature]], is_ordered: bool) -> list[dict[str, Any]]:
    """Returns at most one significant difference for each feature, the largest first.

    Ordered groups are compared with all earlier ones, both alone and from each to the end. Unordered groups are
    compared with the rest. The test is Fisher's exact test, with a Bonferroni correction.
    """
    if len(groups) < 2:
        return []
    features = sorted({feature for counts in groups.values() for feature in counts} - _UNTESTED_FEATURES)
    comparisons = _Comparisons(groups, is_ordered)
    changes = [change for feature in features if (change := comparisons.find_change(feature, len(features)))]
    return sorted(changes, key=lambda change: -abs(change["share"] - change["other_share"]))


def _compute_log_likelihood(successes: np.ndarray, trials: np.ndarray) -> np.ndarray:
    """Returns the maximum binomial log likelihood."""
    counts = np.stack([successes, trials - successes])
    return (counts * np.log(np.maximum(counts, 1) / trials)).sum(0)


def _compute_fisher_p_value(successes: int, trials: int, other_successes: int, other_trials: int) -> float:
    """Returns twice the hypergeometric tail on the observed side."""
    if successes * other_trials < other_successes * trials:
        return _compute_fisher_p_value(other_successes, other_trials, successes, trials)
    total = successes + other_successes
    probabilities = []
    for count in range(successes, min(trials, total) + 1):
        log_count = _compute_log_binomial(trials, count) + _compute_log_binomial(other_trials, total - count)
        if not (probability := math.exp(log_count - _compute_log_binomial(trials + other_trials, total))):
            break
        probabilities.append(probability)
    return min(1.0, 2 * sum(probabilities))


def _compute_log_binomial(n: int, k: int) -> float:
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)
