"""Trains the phone probe with the CTC loss. Moonshine's encoder stays as it is."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
from torch import nn

from appliance.core.sound import Samples
from appliance.engines import finish
from appliance.engines.stt.moonshine.model import Moonshine, levelled
from appliance.engines.wake.phones import BLANK, CLASSES, Phones, phones_of
from appliance.engines.wake.probe import PROBE
from scripts.material import wake_rooms as rooms
from scripts.material import wake_split as split
from scripts.material import wake_voices as voices
from scripts.material.trials import Corpus
from scripts.material.wake_split import Part
from scripts.train.wake.network import TrainableNetwork

WIDTH, EPOCHS, BATCH, DROPOUT = 144, 7, 12, 0.1
# How many rooms each recording is put in. `words` has few different words.
ROOMS = {"requests": 8, "turns": 10, "pauses": 6, "interruptions": 10, "dictation": 4, "words": 3}
# Voices, the lines that they share, and the rooms for each line.
SYNTHESISED = ((voices.PIPER, 560, 4), (voices.FLITE, 1600, 1), (voices.ESPEAK, 360, 1))


class EncodedSpeech(NamedTuple):
    states: torch.Tensor  # [state, feature]
    phones: Phones


def encoded_speech(corpus: Corpus, model: Moonshine) -> Iterator[EncodedSpeech]:
    rng, backgrounds = voices.seeded("probe"), split.backgrounds(corpus, Part.PROBE)
    for audio, text, times in _transcribed_speech(corpus):
        for _ in range(times if phones_of(text) else 0):
            sound = rooms.in_any_noise(rooms.from_any_talker(audio, rng), backgrounds, rng)
            stages = finish(model.encode_by_stage(levelled(sound)))
            yield EncodedSpeech(torch.from_numpy(np.hstack(stages)).half(), phones_of(text))


def _transcribed_speech(corpus: Corpus) -> Iterator[tuple[Samples, str, int]]:
    """Each dry sound, its text, and how many rooms to put it in."""
    for kind, times in ROOMS.items():
        for clip in split.recordings(corpus, Part.PROBE, kind):
            yield clip.audio, split.transcript(clip), times
    lines = _lines()
    for talkers, count, times in SYNTHESISED:
        for number, text in zip(range(count), lines, strict=False):
            yield voices.said(text, talkers[number % len(talkers)]), text, times


def _lines() -> Iterator[str]:
    """Sentences, and words at random, in which nothing can be guessed from context."""
    rng, sentences = voices.seeded("lines"), iter(split.sentences(Part.PROBE))
    while True:
        if rng.random() < 0.45:
            yield next(sentences)
            continue
        chosen = [
            voices.made_up_word(rng) if rng.random() < 0.3 else voices.common_word(rng)
            for _ in range(rng.integers(1, 4))
        ]
        yield " ".join(chosen) + rng.choice(list("..,?"))


def train_probe(speech: list[EncodedSpeech]) -> None:
    data = sorted(speech, key=lambda each: len(each.states))  # so that batches need little padding
    sample = torch.cat([each.states for each in data[::20]]).float()
    network = TrainableNetwork(PROBE, sample, WIDTH, CLASSES, DROPOUT)
    starts, rng = range(0, len(data), BATCH), voices.seeded("batches")
    order = np.concatenate([rng.permutation(starts) for _ in range(EPOCHS)])
    network.fit(lambda step: _ctc_loss(network, data[order[step] :][:BATCH]), len(order))
    network.save()


def _ctc_loss(network: TrainableNetwork, batch: list[EncodedSpeech]) -> torch.Tensor:
    states = nn.utils.rnn.pad_sequence([each.states for each in batch], batch_first=True)
    return nn.functional.ctc_loss(
        network(states.float()).log_softmax(dim=2).transpose(0, 1),
        torch.tensor([phone for each in batch for phone in each.phones]),
        [len(each.states) for each in batch],
        [len(each.phones) for each in batch],
        blank=BLANK,
        zero_infinity=True,
    )
