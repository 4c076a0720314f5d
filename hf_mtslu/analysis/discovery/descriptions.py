"""Describes each cluster: its name, topic, keywords and examples."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ...data.conversations import normalize_for_comparison
from ...reports.masking import Masker
from ...reports.masking_patterns import mask_contacts
from .edits import MAX_EXAMPLE_LENGTH
from .intent_model import IntentModel
from .naming import find_stop_words, name_clusters

_EXAMPLE_COUNT, _TYPICAL_EXAMPLE_COUNT = 20, 5
_CORE_SHARE = 0.8  # examples come from this most typical share, since a cluster's errors lie at its boundary
_MAX_MASKED_TEXT_COUNT = 200  # of one cluster
_FREQUENCY_WEIGHT = 0.05  # of a text's log count in its typicality
_MIN_CLUSTERS_FOR_TOPICS = 4


@dataclass
class DiscoveredIntent:
    """`examples` start with the most typical. `messages` and `conversations` are counts over all the logs."""

    name: str
    topic: str | None
    keywords: list[str]
    examples: list[str]
    messages: int = 0
    conversations: int = 0
    description: str | None = None


def describe_clusters(model: IntentModel, reserved_names: Iterable[str], masker: Masker) -> dict[int, DiscoveredIntent]:
    """Returns each cluster that has a request, by its label, the largest first."""
    counts = model.request_counts
    labels = np.where(counts > 0, model.labels, -1)
    cluster_labels = np.unique(labels[labels >= 0])
    if model.clusters is None or not cluster_labels.size:
        return {}
    # A larger cluster has priority for a name.
    sizes = [counts[labels == label].sum() for label in cluster_labels]
    cluster_labels = cluster_labels[np.argsort(np.negative(sizes), kind="stable")]
    typicality = model.clusters.predict(model.vectors.weighted)[1] + _FREQUENCY_WEIGHT * np.log(np.maximum(counts, 1))
    order = np.argsort(-typicality, kind="stable")
    members = [_select_rows(order[labels[order] == label], _MAX_MASKED_TEXT_COUNT) for label in cluster_labels]
    masked = {
        row: masker.mask_text(model.sample.originals[row], MAX_EXAMPLE_LENGTH) for rows in members for row in rows
    }
    # A keyword must occur twice, which a repeated text satisfies. Contacts stay out of names even without masking.
    texts = [[mask_contacts(masked[row]) for row in rows.repeat(counts[rows].clip(max=2))] for rows in members]
    stop_words = find_stop_words(texts, model.encode_texts)
    names = name_clusters(texts, stop_words, reserved_names)
    topics = _name_topics(model.clusters.group_into_topics(cluster_labels), texts, stop_words)
    return {
        int(label): DiscoveredIntent(name, topic, keywords, _select_examples([masked[row] for row in rows]))
        for label, (name, keywords), topic, rows in zip(cluster_labels, names, topics, members, strict=True)
    }


def _select_rows(rows: np.ndarray, count: int) -> np.ndarray:
    """Returns at most `count` of `rows`: the first few, then evenly spaced ones."""
    first, rest = rows[:_TYPICAL_EXAMPLE_COUNT], rows[_TYPICAL_EXAMPLE_COUNT:]
    indices = np.linspace(0, len(rest), min(len(rest), count - _TYPICAL_EXAMPLE_COUNT), endpoint=False, dtype=int)
    return np.append(first, rest[indices])


def _name_topics(topic_indices: np.ndarray, texts: list[list[str]], stop_words: set[str]) -> list[str | None]:
    if len(texts) < _MIN_CLUSTERS_FOR_TOPICS:
        return [None] * len(texts)
    topic_texts = [
        [text for cluster in np.flatnonzero(topic_indices == topic) for text in texts[cluster]]
        for topic in range(topic_indices.max() + 1)
    ]
    names = name_clusters(topic_texts, stop_words, with_action=False)
    return [names[topic].name for topic in topic_indices]


def _select_examples(texts: list[str]) -> list[str]:
    """Returns the most typical `texts`, then a spread of the others, so that a model learns several phrasings."""
    distinct: dict[str, str] = {}
    for text in texts:
        distinct.setdefault(normalize_for_comparison(text), text)
    core = list(distinct.values())[: max(_TYPICAL_EXAMPLE_COUNT, round(_CORE_SHARE * len(distinct)))]
    untruncated = [text for text in core if not text.endswith("…")]
    core = untruncated if len(untruncated) >= min(_EXAMPLE_COUNT, len(core) / 2) else core
    return [core[index] for index in _select_rows(np.arange(len(core)), _EXAMPLE_COUNT)]
