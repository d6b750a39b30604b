"""Trains the verifier on the cases."""

import numpy as np
import torch
from torch import nn

from appliance.engines.wake.verifier import VERIFIER
from scripts.train.wake.cases import Case
from scripts.train.wake.network import TrainableNetwork

WIDTH, STEPS, BATCH, DECAY = 32, 1000, 256, 0.3
NOISE = 0.2  # in standard deviations of each feature: there are few cases, so keep it smooth
# What an error costs on one case. These set where the default threshold lies.
WEIGHTS = {"call": 1.0, "near miss": 0.3, "unfinished": 0.8, "other call": 1.0, "talk": 1.5}


def trained_verifier(cases: list[Case]) -> TrainableNetwork:
    features = torch.from_numpy(np.stack([case.evidence.features for case in cases]))
    wanted = torch.tensor([float(case.kind == "call") for case in cases])
    weights = torch.tensor([WEIGHTS[case.kind] * case.stands_for for case in cases])
    network = TrainableNetwork(VERIFIER, features, WIDTH, 1)

    def loss(_: int) -> torch.Tensor:
        chosen = torch.randint(len(cases), (BATCH,))
        noisy = features[chosen] + NOISE * network.scale * torch.randn_like(features[chosen])
        odds = network(noisy[None]).ravel()
        return nn.functional.binary_cross_entropy_with_logits(odds, wanted[chosen], weights[chosen])

    network.fit(loss, STEPS, DECAY)
    return network
