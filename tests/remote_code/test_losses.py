"""The fused class loss equals torch's loss functions."""

import pytest
import torch
from torch.nn import functional

from hf_mtslu.remote_code.label_config import LabelConfig
from hf_mtslu.remote_code.modeling_heads import UNKNOWN, ClassHeads


@pytest.mark.parametrize("scale", [1, 300])
def test_the_class_loss_is_each_heads_mean_where_it_is_known(scale):
    torch.manual_seed(0)
    labels = {"intent": list("abcde"), "act": list("xy"), "requests": list("pqr")}
    heads = ClassHeads(LabelConfig(labels=labels, multi_label={"requests": 0}, categorical_slots={"size": ["2"]}))
    logits = (scale * torch.randn(6, heads.size)).requires_grad_()
    targets = torch.full((6, heads.size), float(UNKNOWN))  # no message has an act
    expected = torch.zeros(())
    for name, rows, weight in [("intent", slice(4), 1), ("requests", slice(2, 5), 2), ("values.size", slice(6), 2)]:
        head_logits = logits[rows, heads.columns[name]]
        head_targets = targets[rows, heads.columns[name]] = torch.randn_like(head_logits).softmax(1)
        loss = functional.binary_cross_entropy_with_logits if name == "requests" else functional.cross_entropy
        expected = expected + weight * loss(head_logits, head_targets, reduction="sum") / len(head_logits)
    actual = heads.loss(logits, targets)
    torch.testing.assert_close(actual, expected)
    torch.testing.assert_close(*(torch.autograd.grad(loss, logits) for loss in (actual, expected)))
