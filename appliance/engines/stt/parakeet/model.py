"""Parakeet's features, networks and vocabulary."""

import json
import re
import zipfile
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from appliance.core.errors import ApplianceError
from appliance.core.sound import BLOCK, Samples
from appliance.engines import Floats, Steps
from appliance.engines.mel import mel_filters
from appliance.engines.stt.byte_pairs import byte_pair_encode
from appliance.engines.stt.parakeet import graphs

BLANK, LONGEST_DURATION = 8192, 4
_FFT, _WINDOW, _BANDS, _PRE_EMPHASIS = 512, 400, 128, 0.97
_FILTERS = mel_filters(_BANDS, _FFT)
_TAPER = np.pad(np.hanning(_WINDOW), (_FFT - _WINDOW) // 2).astype(np.float32)


def features(audio: Samples) -> Floats:
    """[10 ms, band]: log mel energies, each band scaled to the same mean and spread."""
    audio = np.append(audio[:1], audio[1:] - np.float32(_PRE_EMPHASIS) * audio[:-1])
    frames = sliding_window_view(np.pad(audio, _FFT // 2), _FFT)[:-1:BLOCK]
    bands = np.log(np.square(np.abs(np.fft.rfft(frames * _TAPER))) @ _FILTERS.T + 2.0**-24)
    return np.asarray((bands - bands.mean(axis=0)) / (bands.std(axis=0, ddof=1) + 1e-5), np.float32)


def relative_positions(count: int) -> dict[str, np.ndarray]:
    """A row for each distance between two frames, and where each pair finds its own score."""
    rates = 10_000.0 ** (-np.arange(0, graphs.WIDTH, 2) / graphs.WIDTH)
    angles = np.arange(count - 1, -count, -1)[:, None] * rates
    distances = np.stack([np.sin(angles), np.cos(angles)], axis=-1).reshape(len(angles), -1)
    asking, asked = np.ogrid[:count, :count]
    places = asking * len(angles) + count - 1 - asking + asked
    return {"distances": distances.astype(np.float32), "places": places}


class Parakeet:
    """The model, held to the tokens of English. It would write spelled letters in Cyrillic."""

    def __init__(self, folder: Path) -> None:
        try:
            self._load(folder)
        except (OSError, ValueError, LookupError, zipfile.BadZipFile) as error:
            raise ApplianceError(f"{folder} is damaged: run `appliance models fetch`") from error

    def _load(self, folder: Path) -> None:
        vocabulary = json.loads((folder / "tokenizer.json").read_bytes())["model"]["vocab"]
        texts = {token: piece.replace("\u2581", " ") for piece, token in vocabulary.items()}
        english = {t: text for t, text in texts.items() if text.isascii() and "<" not in text}
        self.pieces = [*english.values(), ""]  # the last is the blank
        self.ids = {piece: token for token, piece in enumerate(self.pieces)}
        self.silent = np.array([not re.search(r"[\w']", p) for p in self.pieces], np.float32)
        with np.load(folder / "rest.npz") as rest:
            self._subsampling, self._projector = graphs.subsampling(rest), graphs.projector(rest)
            self.predictor = graphs.predictor(rest)
            durations = list(range(BLANK + 1, BLANK + LONGEST_DURATION + 2))
            self.joint = graphs.joint(rest, [*english, BLANK], durations)
            self.embeddings = rest["decoder.embedding.weight"][[*english, BLANK]]
        self._layers = []
        for at in range(graphs.LAYERS):
            with np.load(folder / f"layer{at}.npz") as layer:
                self._layers.append(graphs.encoder_layer(layer))

    def tokens(self, text: str) -> list[int]:
        words = (list(f" {word}") for word in text.split())
        return [token for word in words for token in byte_pair_encode(word, self.ids)]

    def encode(self, audio: Samples) -> Steps[Floats]:
        """One row for each 80 ms."""
        (x,) = self._subsampling.run(None, {"x": features(audio)[None, None]})
        positions = relative_positions(len(x))
        for layer in self._layers:
            yield
            (x,) = layer.run(None, {"x": x} | positions)
        return np.asarray(self._projector.run(None, {"x": x})[0])
