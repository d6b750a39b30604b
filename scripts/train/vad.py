#!/usr/bin/env python3
"""Fits the small recurrent network of appliance/audio/vad/detector.py on simulated scenes."""

import argparse
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from appliance.audio.bands import BANDS
from appliance.audio.vad.features import FEATURES
from scripts.material.echo_material import Material
from scripts.material.echo_scenes import NOISE, QUIET, UPSET, VOICE, Cast, IdleScene, Scene

UNITS = 32
SPAN, BATCH = 60, 64
DECAY = 0.5
SHAKE, SHIFT = 0.3, 0.6  # spread of the noise added to each block, and to each span
# What a mistake costs in each kind of block: the appliance's own voice must never pass.
# A noise that passes only ducks the reply until the overlap model has judged it.
COSTS = {QUIET: 4.0, VOICE: 1.0, NOISE: 0.25, UPSET: 5.0}

Weights = dict[str, np.ndarray]


def scenes(corpus: Path, cache: Path, count: int) -> list[dict[str, np.ndarray]]:
    cast, data = Cast(Material(corpus, True, cache)), []
    idle = [(IdleScene, 10_000 + index) for index in range(count // 5)]
    for kind, seed in idle + [(Scene, index) for index in range(count)]:
        file = cache / f"scene-{seed}.npz"
        if not file.exists():
            np.savez(file, **kind(cast, seed).run())
        data.append(dict(np.load(file)))
    return data


def sigmoid(x: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(0.5 * x)


def first_weights(rng: np.random.Generator) -> Weights:
    shapes = {"sense": (FEATURES, UNITS), "enter": (UNITS, 3 * UNITS), "recur": (UNITS, 3 * UNITS)}
    weights = {name: rng.normal(0, shape[0] ** -0.5, shape) for name, shape in shapes.items()}
    weights |= {"sense_bias": np.zeros(UNITS), "enter_bias": np.zeros(3 * UNITS)}
    weights |= {"decide": rng.normal(0, 0.2, UNITS), "decide_bias": np.full(1, -1)}
    return {name: value.astype(np.float32) for name, value in weights.items()}


def forward(w: Weights, x: np.ndarray, state: np.ndarray) -> tuple[np.ndarray, tuple]:
    """A dense layer, then a gated recurrent unit, over [time, batch, features]."""
    sensed = np.tanh(x @ w["sense"] + w["sense_bias"])
    entering = sensed @ w["enter"] + w["enter_bias"]
    states, steps = [state], []
    for entry in entering:
        recurring = state @ w["recur"]
        gates = sigmoid(entry[:, : 2 * UNITS] + recurring[:, : 2 * UNITS])
        update, reset, recalled = gates[:, :UNITS], gates[:, UNITS:], recurring[:, 2 * UNITS :]
        proposal = np.tanh(entry[:, 2 * UNITS :] + reset * recalled)
        state = state + update * (proposal - state)
        states.append(state)
        steps.append((update, reset, recalled, proposal))
    history = np.array(states)
    return sigmoid(history[1:] @ w["decide"] + w["decide_bias"]), (x, sensed, history, steps)


def backward(w: Weights, trace: tuple, error: np.ndarray) -> Weights:
    """Gradients, given the loss's slope at each logit."""
    x, sensed, history, steps = trace
    d_entering = np.zeros((*error.shape, 3 * UNITS), np.float32)
    d_recurring, d_state = d_entering.copy(), np.zeros_like(history[0])
    for t in reversed(range(len(steps))):
        update, reset, recalled, proposal = steps[t]
        d_state = d_state + error[t, :, None] * w["decide"]
        d_proposal = d_state * update * (1 - proposal**2)
        d_update = d_state * (proposal - history[t]) * update * (1 - update)
        d_reset = d_proposal * recalled * reset * (1 - reset)
        d_entering[t] = np.hstack([d_update, d_reset, d_proposal])
        d_recurring[t] = np.hstack([d_update, d_reset, d_proposal * reset])
        d_state = d_state * (1 - update) + d_recurring[t] @ w["recur"].T
    d_sensed = d_entering @ w["enter"].T * (1 - sensed**2)
    both = ((0, 1), (0, 1))
    return {
        "sense": np.tensordot(x, d_sensed, both),
        "sense_bias": d_sensed.sum((0, 1)),
        "enter": np.tensordot(sensed, d_entering, both),
        "enter_bias": d_entering.sum((0, 1)),
        "recur": np.tensordot(history[:-1], d_recurring, both),
        "decide": np.tensordot(history[1:], error, both),
        "decide_bias": error.sum()[None],
    }


def shifts(rng: np.random.Generator) -> np.ndarray:
    """Offsets that hide a room's own colours, which would be learned by heart otherwise."""
    spread = np.repeat(np.array([0.4, 1, 1, 0.7, 0.4], np.float32), [BANDS] * 4 + [8])
    return SHIFT * spread * rng.standard_normal((BATCH, FEATURES), np.float32)


def fit(data: list[dict[str, np.ndarray]], steps: int) -> Weights:
    """Adam with weight decay, on spans that follow on from each other."""
    rng = np.random.default_rng(0)
    keys = ("features", "truth", "weight")
    x, truth, weight = (np.concatenate([scene[key] for scene in data]) for key in keys)
    cost = weight * np.array([COSTS[kind] for kind in range(4)], np.float32)[truth]
    x = x.astype(np.float32)
    mean, scale = x.mean(axis=0), np.maximum(x.std(axis=0), 0.1)
    x = (x - mean) / scale
    jitter = SHAKE * rng.standard_normal((4 * SPAN, BATCH, FEATURES), np.float32)
    w = first_weights(rng)
    moments = {name: np.zeros((2, *value.shape), np.float32) for name, value in w.items()}
    at, state = rng.integers(len(x), size=BATCH), np.zeros((BATCH, UNITS), np.float32)
    for step in range(steps):
        fresh = rng.random(BATCH) < 0.15
        at[fresh], state[fresh] = rng.integers(len(x), size=fresh.sum()), 0
        span = (at + np.arange(SPAN)[:, None]) % len(x)
        shaken = x[span] + jitter[rng.integers(3 * SPAN) :][:SPAN] + shifts(rng)
        probability, trace = forward(w, shaken, state)
        error = (probability - (truth[span] == VOICE)) * cost[span] / span.size
        error[:15, fresh] = 0
        rate = 0.008 * min((step + 1) / 50, 1 - step / steps)
        for name, gradient in backward(w, trace, error).items():
            first, second = moments[name]
            first += 0.1 * (gradient - first)
            second += max(0.01, 1 / (step + 1)) * (gradient**2 - second)
            w[name] -= rate * (first / (np.sqrt(second) + 1e-8) + DECAY * w[name])
        at, state = at + SPAN, trace[2][-1].copy()
    w["sense"] /= scale[:, None]
    w["sense_bias"] -= mean @ w["sense"]
    return w


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("cache", type=Path, help="for scenes; empty it when the evidence changes")
    parser.add_argument("--scenes", type=int, default=180)
    parser.add_argument("--steps", type=int, default=3000)
    args = parser.parse_args()
    threadpool_limits(1)  # on matrices this small, threads only wait for each other
    weights = fit(scenes(args.corpus, args.cache, args.scenes), args.steps)

    file = Path(__file__).parents[2] / "appliance/audio/vad/detector.npz"
    np.savez_compressed(file, **{name: value.astype(np.float16) for name, value in weights.items()})


if __name__ == "__main__":
    main()
