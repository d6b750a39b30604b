"""Fits the networks that score a sound: speech or noise, which word list, and how near."""

from collections.abc import Sequence

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from torch.nn.functional import huber_loss

from appliance.engines import Floats
from appliance.engines.overlap.classifiers import Perceptron
from scripts.train.overlap.clips import Clip
from scripts.train.overlap.descent import descend, exported, for_raw_inputs, layers
from scripts.train.overlap.looks import Look

_SPEECH_PRIOR = 1.0  # in nats: the voice detector has already turned most noises away
_LISTS = {"stop": 0, "backchannel": 1, "hum": 1}  # anything else is the third output
_STATE_TRUST = 0.07
_MOST_FRAMES, _POOLED = 56, 24
_DIRECT_DB = (-12, 16)  # beyond either end, one voice sounds much like the next
_SCALE_DB = 5


def fit_scores(looks: Sequence[Look], clips: Sequence[Clip]) -> dict[str, Perceptron]:
    voices = [(look.frames, look.take.direct_db) for look in looks if look.spoken]
    voices += [(clip.frames, clip.direct_db) for clip in clips if clip.sound.kind != "noise"]
    return {"speech": _speech(looks, clips), **_lists(looks), **_nearness(voices)}


def _speech(looks: Sequence[Look], clips: Sequence[Clip]) -> Perceptron:
    examples = [(look.found, look.spoken) for look in looks if look.spoken or look.kind == "noise"]
    examples += [(clip.found, clip.sound.kind != "noise") for clip in clips if clip.found]
    inputs = np.array([found.speech_inputs for found, _ in examples])
    model = LogisticRegression(C=0.01, class_weight="balanced", max_iter=300)
    network = _logistic(model, inputs, [spoken for _, spoken in examples])
    network.layers[0][-1] += _SPEECH_PRIOR
    return network


def _lists(looks: Sequence[Look]) -> dict[str, Perceptron]:
    said = [look for look in looks if look.spoken and not look.take.far]
    labels = [_LISTS.get(look.kind, 2) for look in said]
    plain = np.array([look.found.list_inputs for look in said])
    with_states = np.array([look.found.default_list_inputs for look in said])
    trust = np.where(np.arange(with_states.shape[1]) < plain.shape[1], 1, _STATE_TRUST)
    model = LogisticRegression(C=0.5, max_iter=300)
    return {
        "lists": _logistic(model, plain, labels),
        "default_lists": _logistic(model, with_states, labels, trust),
    }


def _logistic(
    model: LogisticRegression, inputs: Floats, labels: Sequence[int], trust: Floats | float = 1
) -> Perceptron:
    """An input with less `trust` is regularised more."""
    mean, scale = inputs.mean(axis=0), (inputs.std(axis=0) + 1e-3) / trust
    model.fit((inputs - mean) / scale, labels)
    return for_raw_inputs(Perceptron([np.vstack([model.coef_.T, model.intercept_])]), mean, scale)


def _nearness(voices: Sequence[tuple[Floats, float]]) -> dict[str, Perceptron]:
    """Trained as `pooled_nearness` runs, but on a sample of each long sound's frames."""
    rng = np.random.default_rng(0)
    frames = np.stack(
        [np.resize(rng.permutation(at), (_MOST_FRAMES, at.shape[1])) for at, _ in voices]
    )
    some = frames[:, 0].astype(np.float32)
    mean, scale = some.mean(axis=0), some.std(axis=0) + 1e-3
    inputs = torch.from_numpy(((frames - mean) / scale).astype(np.float32))
    lengths = torch.tensor([[np.log(len(at)) - 3] for at, _ in voices], dtype=torch.float32)
    targets = torch.tensor([db for _, db in voices], dtype=torch.float32).clip(*_DIRECT_DB)
    frame, near = layers(frames.shape[2], 64, 1 + _POOLED), layers(_POOLED + 1, 32, 1)

    def loss(batch: torch.Tensor) -> torch.Tensor:
        outputs = frame(inputs[batch])
        pooled = (outputs[..., :1].softmax(dim=1) * outputs[..., 1:]).sum(dim=1)
        estimates = near(torch.hstack([pooled, lengths[batch]]))[:, 0]
        return huber_loss(estimates, targets[batch] / _SCALE_DB)

    descend(torch.nn.ModuleList([frame, near]), loss, len(voices), epochs=14)
    in_decibels = exported(near)
    in_decibels.layers[-1] *= _SCALE_DB
    return {"frame": for_raw_inputs(exported(frame), mean, scale), "near": in_decibels}
