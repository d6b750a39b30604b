"""`ResidualNetwork` in torch, and the loop that trains it."""

from collections.abc import Callable

import numpy as np
import torch
from torch import nn

from appliance.engines.wake.network import NetworkShape

PEAK_RATE = 3e-3


class TrainableNetwork(nn.Module):
    """Standardises its inputs by a `sample` of them, and drops a share of them in training."""

    def __init__(
        self,
        shape: NetworkShape,
        sample: torch.Tensor,
        width: int,
        outputs: int,
        dropout: float = 0,
    ) -> None:
        super().__init__()
        torch.manual_seed(0)
        self.shape, self.dropout = shape, dropout
        self.mean, self.scale = sample.mean(dim=0), sample.std(dim=0)
        self.first = nn.Linear(len(self.mean), width)
        self.blocks = nn.ModuleList(nn.Linear(len(taps) * width, width) for taps in shape.taps)
        self.last = nn.Linear(width, outputs)

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        """From [example, time, feature]."""
        hidden = self.first(self._thinned((rows - self.mean).div_(self.scale)))
        for taps, block in zip(self.shape.taps, self.blocks, strict=True):
            reach = max(taps)
            padded = nn.functional.pad(self._thinned(hidden.relu()), (0, 0, reach, reach))
            around = [padded.narrow(1, reach + tap, hidden.shape[1]) for tap in taps]
            hidden = hidden + block(torch.cat(around, dim=2))
        return self.last(hidden.relu())

    def _thinned(self, rows: torch.Tensor) -> torch.Tensor:
        """Drops the same features throughout an example, since its rows are much alike."""
        if not self.dropout or not self.training:
            return rows
        return rows * nn.functional.dropout(torch.ones_like(rows[:, :1]), self.dropout)

    def fit(self, loss: Callable[[int], torch.Tensor], steps: int, decay: float = 0.1) -> None:
        optimiser = torch.optim.AdamW(self.parameters(), weight_decay=decay, fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, PEAK_RATE, steps, pct_start=0.15)
        losses = []
        for step in range(steps):
            optimiser.zero_grad()
            (value := loss(step)).backward()
            nn.utils.clip_grad_norm_(self.parameters(), 1.0)
            optimiser.step()
            schedule.step()
            losses.append(value.item())
        tenths = (f"{part.mean():.3f}" for part in np.array_split(np.array(losses), 10))
        print(f"{self.shape.name}'s loss:", *tenths, flush=True)

    def save(self) -> None:
        """Into the package, with the standardising folded into the first layer."""
        first, *others = (
            torch.vstack([layer.weight.T, layer.bias]).detach()
            for layer in (self.first, *self.blocks, self.last)
        )
        first[:-1] /= self.scale[:, None]
        first[-1] -= self.mean @ first[:-1]
        np.savez(self.shape.file, *(layer.half().numpy() for layer in (first, *others)))
