"""AdamW, with Muon for the weight matrices that the caller names."""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor

from .arguments import TRAINER

# From Jordan et al. 2024: five iterations bring every singular value close to 1.
_NEWTON_SCHULZ_COEFFICIENTS = (3.4445, -4.775, 2.0315)
_NEWTON_SCHULZ_STEPS = 5
_MIN_NORM = 1e-7


class MuonAdamW(torch.optim.AdamW):
    """One optimizer for both algorithms. Each parameter group has its learning rate multiplier under "factor".

    `torch.optim.Muon` would be a second optimizer, which Accelerate's loss scaling does not support. It also always
    computes in bf16, which many CPUs only emulate.
    """

    def __init__(
        self,
        model: torch.nn.Module,
        muon_prefixes: tuple[str, ...],
        weight_decay: float,
        lr_multipliers: Mapping[str, float],
        bf16: bool,
    ) -> None:
        """`muon_prefixes` and the keys of `lr_multipliers` are prefixes of parameter names."""
        groups: dict[tuple[float, float, bool], list[Tensor]] = {}
        for name, weight in model.named_parameters():
            if weight.requires_grad:
                multipliers = (value for prefix, value in lr_multipliers.items() if name.startswith(prefix))
                uses_muon = weight.dim() == 2 and name.startswith(muon_prefixes)
                key = (next(multipliers, 1.0), weight_decay * (weight.dim() > 1), uses_muon)
                groups.setdefault(key, []).append(weight)
        parameter_groups = [
            {"params": weights, "factor": multiplier, "weight_decay": decay, "muon": uses_muon}
            for (multiplier, decay, uses_muon), weights in groups.items()
        ]
        super().__init__(parameter_groups, fused=True)
        self._step_supports_amp_scaling = False  # makes the scaler skip the whole step after an overflow
        self.muon_dtype = torch.bfloat16 if bf16 else torch.float32

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            for weight in group["params"] if group["muon"] else ():
                state = self.state[weight]
                if not state:  # AdamW's `load_state_dict` requires the key "step"
                    state.update(momentum=torch.zeros_like(weight), step=torch.zeros(()))
                momentum = state["momentum"].lerp_(weight.grad, 1 - TRAINER.muon_momentum)
                update = _orthogonalize(weight.grad.lerp(momentum, TRAINER.muon_momentum).to(self.muon_dtype))
                scale = TRAINER.muon_update_rms * max(weight.shape) ** 0.5
                weight.mul_(1 - group["lr"] * group["weight_decay"]).add_(update, alpha=-group["lr"] * scale)
                weight.grad = None  # makes AdamW skip this parameter
        return super().step(closure)


def _orthogonalize(matrix: Tensor) -> Tensor:
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonalize(matrix.T).T
    linear, cubic, quintic = _NEWTON_SCHULZ_COEFFICIENTS
    matrix = matrix / matrix.norm().clamp(min=_MIN_NORM)
    for _ in range(_NEWTON_SCHULZ_STEPS):
        gram = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=cubic, alpha=quintic), matrix, beta=linear)
    return matrix
