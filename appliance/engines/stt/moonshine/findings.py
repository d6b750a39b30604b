"""What Moonshine saw in a sound, and the numbers that the fitted classifiers take from it."""

from typing import NamedTuple

import numpy as np

from appliance.core.sound import RATE, Samples
from appliance.engines.stt.moonshine.model import Floats

STATE_SAMPLES = 384  # the encoder gives one state for this many


class Listed(NamedTuple):
    """How well a word list fits a sound."""

    score: float  # log-probability
    text: str  # the run of its phrases that fits best
    holds: bool  # the transcript itself is on the list


class Findings(NamedTuple):
    text: str
    score: float  # log-probability of the text, with the bonus for expected phrases
    steps: Floats  # log-probability of each token that spells something
    looped: bool
    empty: float  # log-probability of no text at all
    doubt: float  # entropy of the first token
    states: Floats  # the encoder's, summarised
    loud_seconds: float
    fall: float  # from the sound's peak to its last moment, in nats of power
    stop: Listed
    backchannel: Listed


def _power(audio: Samples) -> Floats:
    frames = audio[: len(audio) // STATE_SAMPLES * STATE_SAMPLES].reshape(-1, STATE_SAMPLES)
    return np.asarray(frames.var(axis=1) + 1e-10, np.float32)


def summarise(states: Floats, audio: Samples) -> Floats:
    """Their mean and spread over the loud part, so that silence around a word changes nothing."""
    power = _power(audio)[: len(states)]
    weights = np.minimum(power / power.max(), 0.03)
    weights /= weights.sum()
    mean = weights @ states[: len(weights)]
    return np.concatenate([mean, np.sqrt(weights @ np.square(states[: len(weights)] - mean))])


def outline(audio: Samples) -> tuple[float, float]:
    """`loud_seconds` and `fall`."""
    power = _power(audio)
    loud = int((power > power.max() / 30).sum())
    return loud * STATE_SAMPLES / RATE, float(np.log(power.max() / power[-2:].mean()))


def speech_evidence(found: Findings) -> Floats:
    words = len(found.text.split())
    listed = max(found.stop.score, found.backchannel.score)
    decoder = [
        max(found.steps.mean(), -4),
        max(found.steps.min(), -6) / 2,
        max(found.steps[0], -6) / 2,
        max(found.empty, -12) / 4,
        found.doubt / 2,
        max(listed, -8) / 4,
        np.log(np.exp(found.steps).sum() + 0.1),
        np.log(found.loud_seconds / (words + 0.5) + 0.05),
        found.looped,
    ]
    return np.concatenate([decoder, found.states], dtype=np.float32)


def list_evidence(found: Findings) -> Floats:
    """Nothing here knows a particular word, so it holds for any lists."""
    per_list = [
        (listed.score / 4, np.exp(listed.score / 2), min(listed.score - found.score, 2) / 4)
        for listed in (found.stop, found.backchannel)
    ]
    whole = [
        found.stop.holds,
        found.backchannel.holds,
        np.clip(found.score, -8, 0) / 4,
        min(len(found.text.split()), 4) / 2,
        min(found.loud_seconds, 1.2) * 2,
        min(found.fall, 5) / 3,
    ]
    return np.concatenate([*per_list, whole], dtype=np.float32)
