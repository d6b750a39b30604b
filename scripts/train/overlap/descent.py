"""Gradient descent on the small perceptrons that the appliance runs."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
import torch
from torch import nn

from appliance.engines import Floats
from appliance.engines.overlap.classifiers import Perceptron

_BATCH = 128


def layers(*widths: int) -> nn.Sequential:
    linear = (nn.Linear(*pair) for pair in pairwise(widths))
    return nn.Sequential(*[part for layer in linear for part in (nn.ReLU(), layer)][1:])


def descend(
    network: nn.Module, loss: Callable[[torch.Tensor], torch.Tensor], examples: int, epochs: int
) -> None:
    """`loss` is given the indices of a batch."""
    batches = [batch for _ in range(epochs) for batch in torch.randperm(examples).split(_BATCH)]
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 5e-3, total_steps=len(batches))
    for batch in batches:
        optimiser.zero_grad()
        loss(batch).backward()
        optimiser.step()
        schedule.step()


def exported(network: nn.Sequential) -> Perceptron:
    linear = (layer for layer in network if isinstance(layer, nn.Linear))
    return Perceptron([torch.vstack([at.weight.T, at.bias]).detach().numpy() for at in linear])


def for_raw_inputs(network: Perceptron, mean: Floats, scale: Floats) -> Perceptron:
    """It was fitted on standardised inputs. That step is folded into its first layer."""
    weights, bias = network.layers[0][:-1] / scale[:, None], network.layers[0][-1]
    first = np.vstack([weights, bias - mean @ weights]).astype(np.float32)
    return Perceptron([first, *network.layers[1:]])
