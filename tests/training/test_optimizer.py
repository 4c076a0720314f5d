import pytest
import torch

from hf_mtslu.training.optimizer import MuonAdamW


@pytest.mark.parametrize("shape", [(24, 8), (8, 24)])
def test_updates_match_torch_muon_and_adamw(shape):
    torch.manual_seed(0)
    layer, reference = torch.nn.Linear(*shape), torch.nn.Linear(*shape)
    reference.load_state_dict(layer.state_dict())
    optimizers = [
        MuonAdamW(layer, ("weight", "bias"), 0.1, {}, bf16=False),
        torch.optim.Muon([reference.weight], weight_decay=0.1, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW([reference.bias], weight_decay=0),
    ]
    before = layer.weight.detach().clone()
    for _ in range(5):
        for weight, reference_weight in zip(layer.parameters(), reference.parameters(), strict=True):
            weight.grad = torch.randn_like(weight)
            reference_weight.grad = weight.grad.clone()
        for optimizer in optimizers:
            optimizer.step()
    assert (layer.weight - reference.weight).norm() < 0.05 * (reference.weight - before).norm()
    torch.testing.assert_close(layer.bias, reference.bias)
