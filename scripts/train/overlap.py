#!/usr/bin/env python3
"""Train the overlap classifiers: speech or noise, which word list, near or far.

Each is first fitted without a quarter of the speakers and judged on those, in rooms of their own.
The coefficients that are written are then fitted on all speakers. Recordings whose licence is not
free are only ever judged.
"""

import argparse
import warnings
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from appliance.core.sound import RATE, Samples
from appliance.engines import finish
from appliance.engines.overlap import classifiers
from appliance.engines.overlap.classifiers import Perceptron, pool
from appliance.engines.overlap.moonshine import (
    Findings,
    MoonshineScorer,
    list_evidence,
    speech_evidence,
)
from appliance.engines.stt.moonshine.recognizer import MoonshineRecognizer
from appliance.models import locate
from scripts.material import overlap_examples as examples
from scripts.material.overlap_examples import Example, Random, Sound

LISTS = ("stop", "backchannel", "other")
SPEECH_PRIOR = 1.0  # in nats: the voice detector has already turned most noises away
Read = tuple[Example, Findings]


def idle_examples(sounds: list[Sound], noises: list[Samples], rng: Random) -> Iterator[Example]:
    """The kinds of which there are few recordings come several times."""
    for sound in sounds:
        scarce = sound.free and sound.kind == "noise" and sound.text != "made"
        for _ in range(5 if scarce else 1):
            take = examples.varied(sound, rng) if sound.free else sound
            if sound.kind in ("noise", "sentence"):
                take = replace(take, audio=take.audio[: round(rng.uniform(0.4, 3) * RATE)])
            yield examples.in_room(take, rng.random() < 0.15, noises, rng)


def near_and_far(sounds: list[Sound], noises: list[Samples], rng: Random) -> Iterator[Example]:
    for sound in sounds:
        for _ in range({"noise": 0, "sentence": 5}.get(sound.kind, 1)):
            take = examples.varied(sound, rng)
            take = replace(take, audio=take.audio[: round(rng.uniform(0.6, 2.7) * RATE)])
            yield from (examples.in_room(take, far, noises, rng) for far in (False, True))


def examine(scorer: MoonshineScorer, example: Example) -> Read:
    return example, finish(scorer.examine(example.audio, "", ()))


def fit(model, inputs: np.ndarray, labels: list) -> Perceptron:
    """Fit on standardised inputs, and fold the standardising into the first layer."""
    mean, scale = inputs.mean(axis=0), inputs.std(axis=0) + 1e-3
    with warnings.catch_warnings(category=ConvergenceWarning, action="ignore"):
        model.fit((inputs - mean) / scale, labels)
    linear = isinstance(model, LogisticRegression)
    weights = [model.coef_.T] if linear else list(model.coefs_)
    biases = [model.intercept_] if linear else list(model.intercepts_)
    weights[0] = weights[0] / scale[:, None]
    biases[0] = biases[0] - mean @ weights[0]
    return Perceptron(
        [np.vstack(layer).astype(np.float32) for layer in zip(weights, biases, strict=True)]
    )


def fit_speech(readings: list[Read]) -> Perceptron:
    inputs = np.array([speech_evidence(found) for _, found in readings])
    labels = [example.sound.kind != "noise" for example, _ in readings]
    network = fit(LogisticRegression(C=0.03, class_weight="balanced", max_iter=300), inputs, labels)
    network.layers[0][-1] += SPEECH_PRIOR
    return network


def list_of(example: Example) -> int:
    return LISTS.index(example.sound.kind) if example.sound.kind in LISTS else LISTS.index("other")


def fit_lists(readings: list[Read]) -> Perceptron:
    said = [(e, found) for e, found in readings if e.sound.kind != "noise" and not e.far]
    inputs = np.array([list_evidence(found) for _, found in said])
    return fit(LogisticRegression(C=0.5, max_iter=300), inputs, [list_of(e) for e, _ in said])


def fit_nearness(framed: list[tuple[Example, np.ndarray]]) -> dict[str, Perceptron]:
    rng = np.random.default_rng(0)
    some = [rng.permutation(frames)[:60] for _, frames in framed]  # long sounds must not rule
    near = np.array([not example.far for example, _ in framed])
    model = MLPClassifier((32,), alpha=0.01, batch_size=512, max_iter=25, random_state=0)
    model.set_params(learning_rate_init=0.002)
    frame = fit(model, np.concatenate(some), np.repeat(near, list(map(len, some))))
    pooled = np.array([pool(frame(frames)) for _, frames in framed])
    return {"frame": frame, "near": fit(LogisticRegression(class_weight="balanced"), pooled, near)}


def fit_all(readings: list[Read], framed: list, keep) -> dict[str, Perceptron]:
    readings = [pair for pair in readings if keep(pair[0].sound)]
    nearness = fit_nearness([pair for pair in framed if keep(pair[0].sound)])
    return nearness | {"speech": fit_speech(readings), "lists": fit_lists(readings)}


def report(networks: dict[str, Perceptron], readings: list[Read], framed: list) -> None:
    right = defaultdict(list)
    for example, found in readings:
        kind = example.sound.kind
        if example.sound.held_out and example.ended and example.sound.text != "made":
            spoken = networks["speech"](speech_evidence(found))[0] > 0
            right["speech or noise", kind].append(spoken == (kind != "noise"))
            if kind != "noise" and not example.far:
                chosen = networks["lists"](list_evidence(found)).argmax()
                right["which list", kind].append(chosen == list_of(example))
                if kind in LISTS:
                    right["on the list by best guess", kind].append(getattr(found, kind).holds)
    for example, frames in framed:
        if example.sound.held_out and example.ended:
            far = networks["near"](pool(networks["frame"](frames)))[0] < 0
            length = "sentence" if example.sound.kind == "sentence" else "word"
            case = f"{'far' if example.far else 'near'} {length}, "
            case += "idle" if example.room == "idle" else "over a reply"
            right["near or far", case].append(far == example.far)
    for (task, case), results in sorted(right.items()):
        print(f"{task:26} {case:28} {sum(results):4}/{len(results):<4} {np.mean(results):4.0%}")


def fit_and_write(readings: list[Read], voices: list[Example]) -> None:
    voices = voices + [e for e, _ in readings if e.room != "idle" and e.sound.kind != "noise"]
    framed = [(example, classifiers.reverberation_features(example.audio)) for example in voices]
    report(fit_all(readings, framed, lambda sound: not sound.held_out), readings, framed)
    layers = {
        f"{name}{index}": layer.astype(np.float16)
        for name, network in fit_all(readings, framed, lambda sound: sound.free).items()
        for index, layer in enumerate(network.layers)
    }
    np.savez_compressed(Path(classifiers.__file__).with_name(classifiers.FILE), **layers)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    corpus, rng = parser.parse_args().corpus, np.random.default_rng(0)
    sounds = [*examples.recorded(corpus), *examples.synthesised(rng)]
    noises = examples.backgrounds(corpus)
    scorer = MoonshineScorer(MoonshineRecognizer(locate("moonshine-tiny")), examples.SETTINGS)
    played_over = [sound for at, sound in enumerate(sounds) if sound.text != "made" or at % 3 == 0]
    heard = [
        *idle_examples(sounds, noises, rng),
        *examples.over_replies(played_over, noises[0], rng),
    ]
    readings = [examine(scorer, example) for example in heard]
    fit_and_write(readings, list(near_and_far(sounds, noises, rng)))


if __name__ == "__main__":
    main()
