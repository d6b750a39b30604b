"""Turns an array towards the talker, and away from whatever else is sounding.

It is a minimum-variance (MVDR) beam. What it minimises is learned from the bins that do not point
at the talker, so that it does not cancel them too.

With nothing to turn away from, the first microphone passes untouched. A beam takes reverberation
away, and that is how the scorer tells a voice across the room from one at the device.
"""

import math
from collections.abc import Sequence

import numpy as np

from appliance.audio.bands import HERTZ, TO_BINS, WINDOW, Framer, Powers
from appliance.audio.beam.doa import LOCATED, DoaGrid, TalkerTracker
from appliance.audio.numerics import Spectra, rfft
from appliance.audio.vad.features import ORDINARY_SNR, FrameFeatures
from appliance.core.sound import Samples
from appliance.hardware import Position

_STEP_BLOCKS, _STEER_BLOCKS = 3, 9  # it learns from one frame of each step
_DOA_WEIGHTS = np.interp(HERTZ[:LOCATED], [200, 800, 3000, 6000], [0, 1, 1, 0]).astype(np.float32)
_OFFSET = (
    np.fft.rfft(WINDOW) / WINDOW.sum()
)  # how a converter's steady offset spreads over the bins
_NOTHING = np.zeros(len(HERTZ), np.float32)
_MEMORY = 0.98  # of what is to be cancelled, a step
_LOADING = 0.01  # diagonal loading: the beam must not rely on the microphones being alike
_DIFFUSE_PRIOR = 0.5
_LEAST_KEPT = 0.4  # of a bin that is not the talker's
_MAKE_UP = 1.6  # keeps the talker's level, which is compared with that of earlier turns
_RIVALRY = 0.25  # sound from elsewhere, against the talker's, that turns the beam on
_CLEAR_DB, _CLARITY_RELEASE_DB = 20.0, 0.075  # a voice's peaks over the noise
_NOISY_STEPS = 330  # for which the beam stays on after a voice in noise
_FADE_IN, _FADE_OUT = 0.5, 0.1  # a step


class Beamformer:
    """Mixes an array's microphones into one beam, in the audio callback and with no delay."""

    def __init__(self, positions: Sequence[Position]):
        count = len(positions)
        self._grid = DoaGrid(positions)
        self._talker = TalkerTracker(self._grid)
        self._framer = Framer(count)
        self._even = np.ones(len(self._grid.points), np.float32)
        self._remembered = np.zeros((2, count, count, len(HERTZ)), np.complex64)
        self._unwanted, self._everything = self._remembered  # covariances
        self._weights = np.zeros((count, len(HERTZ)), np.complex64)
        self._loading = (_LOADING / count * np.eye(count, dtype=np.float32))[:, :, None]
        self._kept = np.ones(len(HERTZ), np.float32)
        self._share = 0.0  # of the beam in the output; the rest is the first microphone
        self._clarity_db = _CLEAR_DB + 4 * _CLARITY_RELEASE_DB  # a first voice begins faintly
        self._blocks = self._noisy_steps = 0
        self._stale = True

    @property
    def bearing(self) -> float:
        return self._talker.bearing

    def aim(self, bearing: float) -> None:
        self._talker.expect(bearing)

    def step(
        self, mics: Samples | Sequence[Samples], features: FrameFeatures | None, speaking: bool
    ) -> Spectra | None:
        """The spectrum of the beam, or None while that is the first microphone's.

        `mics` has a row for each microphone, without the echo.
        """
        frames = self._framer.step(mics)
        self._blocks += 1
        learns = self._blocks % _STEP_BLOCKS == 0
        if learns and features is None:
            self._talker.rest()
        if not (self._share or (learns and features)):
            return None
        spectra = rfft(frames)
        spectra -= spectra[:, :1] * _OFFSET
        if learns:
            self._learn(spectra, features, speaking)
        if not self._share:
            return None
        if self._stale or self._blocks % _STEER_BLOCKS == 1:
            self._steer()
        beam: Spectra = (self._weights * spectra).sum(axis=0) * self._kept
        return beam if self._share == 1 else spectra[0] + self._share * (beam - spectra[0])

    def _learn(self, spectra: Spectra, features: FrameFeatures | None, speaking: bool) -> None:
        changes = self._talker.changes
        theirs = self._locate(spectra, features, speaking) if features else _NOTHING
        if self._talker.changes != changes:  # whoever had the beam is unwanted from now on
            self._unwanted[:], self._stale = self._everything, True
        products = spectra[:, None] * spectra.conj()
        self._remembered *= _MEMORY
        self._everything += products
        self._unwanted += products * (1 - theirs) ** 2
        self._kept = np.maximum(np.sqrt(theirs), _LEAST_KEPT)
        self._stale |= not self._share
        needed = self._is_needed(features if speaking else None)
        self._share = min(max(self._share + (_FADE_IN if needed else -_FADE_OUT), 0.0), 1.0)

    def _locate(self, spectra: Spectra, features: FrameFeatures, speaking: bool) -> Powers:
        """How much of each bin is the talker's. Echo and steady noise have no say in it."""
        fresh: Powers = np.maximum(1 - ORDINARY_SNR / features.snr, 0).dot(TO_BINS)
        odds = self._grid.likelihoods(spectra)
        say = np.sqrt(np.abs(spectra[0, :LOCATED])) * fresh[:LOCATED] * _DOA_WEIGHTS
        sound = odds.dot(say / (self._even.dot(odds) + len(odds)))
        self._talker.hear(sound, speaking and not features.lost)
        # The whole frame says who is speaking, which a bin in the bass cannot tell by itself.
        prior = sound * sound
        own, whole = prior * self._talker.place, float(sound.dot(sound)) + 1e-20
        fresh[:LOCATED] *= own.dot(odds) / (prior.dot(odds) + _DIFFUSE_PRIOR * whole)
        fresh[LOCATED:] *= float(own.dot(self._even)) / whole
        return fresh

    def _is_needed(self, voice: FrameFeatures | None) -> bool:
        self._noisy_steps -= 1
        if voice:
            above = 10 * math.log10(sorted(voice.snr.tolist())[-5])
            self._clarity_db = max(above, self._clarity_db - _CLARITY_RELEASE_DB)
            self._noisy_steps = _NOISY_STEPS if self._clarity_db < _CLEAR_DB else 0
        return self._noisy_steps > 0 or self._talker.rivalry > _RIVALRY

    def _steer(self) -> None:
        self._stale, way = False, self._grid.steering(self._talker.spot)
        unwanted = self._unwanted / (self._unwanted.trace().real + 1e-12) + self._loading
        weights = np.linalg.solve(unwanted.transpose(2, 0, 1), way[:, :, None])[:, :, 0].conj()
        self._weights = (_MAKE_UP * weights / (weights * way).sum(axis=1, keepdims=True)).T.copy()
