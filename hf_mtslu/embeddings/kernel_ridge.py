"""Kernel ridge regression in closed form, which also yields leave-one-out predictions at no extra cost."""

from typing import Any

import numpy as np


def invert_kernel(kernel: np.ndarray, ridge: float) -> np.ndarray:
    """Returns the inverse of `kernel + ridge * I`, in the dtype of `kernel`."""
    return np.linalg.inv(kernel + ridge * np.eye(len(kernel), dtype=kernel.dtype))


def solve_kernel_ridge(inverse: Any, targets: Any) -> tuple[Any, Any]:
    """Returns the dual weights and the leave-one-out predictions, each of shape [examples, outputs].

    Args:
        inverse: The inverse of the regularized kernel matrix [examples, examples], as a NumPy array or a torch tensor.
        targets: The regression targets [examples, outputs], of the same type as `inverse`.
    """
    weights = inverse @ targets
    return weights, targets - weights / inverse.diagonal()[:, None]
