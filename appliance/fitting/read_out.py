"""Fits the read-out from the encoder's states to phones."""

import numpy as np

from appliance.engines.wake.phones import BLANK, CLASSES, SPAN, Phones, neighbours
from appliance.fitting.examples import Example
from appliance.fitting.variety import Random

_HIDDEN, _EPOCHS, _BATCH = 64, 16, 24


def occupancy(chances: np.ndarray, lengths: list[int], labels: list[Phones]) -> np.ndarray:
    """CTC's forward and backward passes: each [example, state, phone]'s share of all alignments."""
    path = np.full((len(labels), 2 * max(map(len, labels)) + 1), CLASSES)
    for row, phones in zip(path, labels, strict=True):
        row[: 2 * len(phones) + 1], row[1 : 2 * len(phones) : 2] = BLANK, phones
    member = path[:, :, None] == np.arange(CLASSES)
    emitted = chances.astype(float) @ member.transpose(0, 2, 1)
    skips = path[:, 2:] != path[:, :-2]
    ends = np.array([2 * len(phones) for phones in labels])[:, None] - np.arange(path.shape[1])
    forward, now = np.zeros_like(emitted), np.zeros(path.shape)
    now[:, :2] = 1
    for at in range(chances.shape[1]):
        here = now * emitted[:, at]
        forward[:, at] = here = here / (here.sum(axis=1, keepdims=True) + 1e-300)
        now = here.copy()
        now[:, 1:] += here[:, :-1]
        now[:, 2:] += here[:, :-2] * skips
    now, last = np.zeros(path.shape), np.array(lengths) - 1
    for at in reversed(range(chances.shape[1])):
        now[last == at] = ((ends == 0) | (ends == 1))[last == at]
        forward[:, at] *= now
        here = now * emitted[:, at]
        here /= here.sum(axis=1, keepdims=True) + 1e-300
        now = here.copy()
        now[:, :-1] += here[:, 1:]
        now[:, :-2] += here[:, 2:] * skips
    shares = forward / (forward.sum(axis=2, keepdims=True) + 1e-300)
    return np.asarray(shares @ member, np.float32)


def gradients(layers: list[np.ndarray], batch: list[Example]) -> list[np.ndarray]:
    lengths = [len(states) for states, _ in batch]
    padded = np.zeros((len(batch), max(lengths) + SPAN, len(layers[0])), np.float32)
    for row, (states, _) in zip(padded, batch, strict=True):
        row[: len(states), :-1], row[: len(states), -1] = states, 1
    shape, inputs = padded.shape[:2], padded.reshape(-1, padded.shape[2])
    hidden = np.maximum(inputs @ layers[0], 0)
    around = neighbours(hidden)
    odds = np.exp(around @ layers[1][:-1] + layers[1][-1]).reshape(*shape, CLASSES)
    chances = odds / odds.sum(axis=2, keepdims=True)
    wanted = occupancy(chances + 1e-8, lengths, [phones for _, phones in batch])
    error = (chances * wanted.sum(axis=2, keepdims=True) - wanted).reshape(-1, CLASSES)
    back = (error @ layers[1][:-1].T).reshape(len(error), SPAN, -1)
    back = sum(np.roll(back[:, at], at - SPAN // 2, axis=0) for at in range(SPAN))
    return [inputs.T @ (back * (hidden > 0)), np.vstack([around.T @ error, error.sum(axis=0)])]


def fitted(data: list[Example], rng: Random) -> list[np.ndarray]:
    """By Adam, on standardised states with some dropped. The standardising is then folded in."""
    sample = np.concatenate([states for states, _ in data[::10]], dtype=np.float32)
    mean, scale = sample.mean(axis=0), sample.std(axis=0)
    data = sorted(data, key=lambda example: len(example[0]))
    data = [((states - mean) / scale, phones) for states, phones in data]
    shapes = (len(mean) + 1, _HIDDEN), (SPAN * _HIDDEN + 1, CLASSES)
    layers = [rng.normal(0, 0.03, shape).astype(np.float32) for shape in shapes]
    layers[1][-1, BLANK] = 3
    speeds, sizes = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
    starts = np.concatenate([rng.permutation(range(0, len(data), _BATCH)) for _ in range(_EPOCHS)])
    for step, start in enumerate(starts):
        rate = 0.004 * min(step / 50, 1 - step / len(starts))
        batch = [(_thinned(states, rng), phones) for states, phones in data[start : start + _BATCH]]
        slopes = gradients(layers, batch)
        for layer, slope, speed, size in zip(layers, slopes, speeds, sizes, strict=True):
            speed += 0.1 * (slope - speed)
            size += 0.02 * (slope**2 - size)
            layer -= rate * (speed / (np.sqrt(size) + 1e-6) + 0.05 * layer)
    layers[0][:-1] /= scale[:, None]
    layers[0][-1] -= mean @ layers[0][:-1]
    return layers


def _thinned(states: np.ndarray, rng: Random) -> np.ndarray:
    kept = (rng.random(states.shape[1]) > 0.1) / np.float32(0.9)
    return np.asarray(states * kept, np.float32)
