"""Average linkage under cosine distance, without a full distance matrix."""

from typing import NamedTuple

import numpy as np

from .vectors import iterate_similarities


class Dendrogram(NamedTuple):
    """Merge `i` joins the clusters of the two points `pairs[i]`. `distances` are in increasing order."""

    pairs: np.ndarray
    distances: np.ndarray

    def cut(self, count: int) -> np.ndarray:
        """Returns each point's label, from 0, when `count` clusters remain."""
        parents = np.arange(len(self.pairs) + 1)
        targets, sources = self.pairs[: max(0, len(parents) - count)].T
        parents[sources] = targets
        while not np.array_equal(parents, grandparents := parents[parents]):
            parents = grandparents
        return np.unique(parents, return_inverse=True)[1]


def compute_average_linkage(vectors: np.ndarray) -> Dendrogram:
    """Returns the dendrogram of the unit `vectors`.

    The mean cosine between two clusters is the dot product of their means. A merge brings no third cluster nearer, so
    all mutual nearest neighbours merge in one round, and only the clusters that pointed to them are recomputed.
    """
    means, points = vectors.copy(), np.arange(len(vectors))
    sizes, heights, cosines = np.ones(len(points), np.float32), np.zeros(len(points)), np.zeros(len(points))
    nearest, stale_rows = np.zeros(len(points), int), np.arange(len(points))
    pairs, distances = [np.empty((0, 2), int)], [np.empty(0)]
    while len(points) > 1:
        for block, products in iterate_similarities(means, stale_rows):
            nearest[block], cosines[block] = products.argmax(axis=1), products.max(axis=1)
        rows = np.arange(len(points))
        targets = rows[(nearest[nearest] == rows) & (rows < nearest)]
        if not len(targets):  # ties and rounding can leave only cycles
            targets = cosines.argmax(keepdims=True)
        sources = nearest[targets]
        # Rounding must not sort a merge before those of its parts.
        heights[targets] = np.maximum.reduce([1 - cosines[targets], heights[targets], heights[sources]])
        pairs.append(np.column_stack([points[targets], points[sources]]))
        distances.append(heights[targets])
        share = sizes[sources] / (sizes[targets] + sizes[sources])
        means[targets] += share[:, None] * (means[sources] - means[targets])
        sizes[targets] += sizes[sources]
        is_remaining = ~np.isin(rows, sources)
        stale_rows = np.flatnonzero(np.isin(nearest, [targets, sources])[is_remaining])
        nearest = (np.cumsum(is_remaining) - 1)[nearest[is_remaining]]
        means, points, sizes, heights, cosines = (
            means[is_remaining],
            points[is_remaining],
            sizes[is_remaining],
            heights[is_remaining],
            cosines[is_remaining],
        )
    order = np.argsort(np.concatenate(distances), kind="stable")
    return Dendrogram(np.concatenate(pairs)[order], np.concatenate(distances)[order])
