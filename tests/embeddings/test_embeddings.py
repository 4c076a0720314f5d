import numpy as np
import pytest

from hf_mtslu.embeddings.kernel_ridge import invert_kernel, solve_kernel_ridge
from hf_mtslu.embeddings.tfidf import compute_tfidf_vectors


def test_leave_one_out_predictions_equal_refitting_without_each_example():
    generator = np.random.default_rng(0)
    features, targets = generator.normal(size=(9, 4)), generator.normal(size=(9, 2))
    kernel = features @ features.T
    _, predictions = solve_kernel_ridge(invert_kernel(kernel, 0.5), targets)
    for index, prediction in enumerate(predictions):
        others = np.arange(9) != index
        weights = np.linalg.solve(kernel[others][:, others] + 0.5 * np.eye(8), targets[others])
        assert prediction == pytest.approx(kernel[index, others] @ weights)


def test_tfidf_similarity_follows_spelling():
    texts = ["Cancel my booking", "cancel my BOOKING!", "cancelled bookings", "weather tomorrow", "?"]
    vectors = compute_tfidf_vectors(texts, 2048)
    _, recased, inflected, unrelated, punctuation = vectors @ vectors[0]
    assert (recased, punctuation) == pytest.approx((1, 0))
    assert inflected > 0.25 > 0.1 > abs(unrelated)
