"""Learns how the loudspeaker saturates, which no linear filter can cancel."""

import numpy as np

from appliance.audio.echo.reference import distortions
from appliance.core.sound import RATE, Samples

FRAME = 2048
_WINDOW = np.hanning(FRAME).astype(np.float32)
_BINS = slice(FRAME * 200 // RATE, FRAME * 5000 // RATE)
_RADIANS = 2 * np.pi * np.fft.rfftfreq(FRAME)[_BINS]
_MEMORY = 0.99  # of each frame's statistics: about eight seconds of playing
_FRAMES_BEFORE_FIT = 8
_CAUTION = np.diag([300.0, 30.0])  # a bend must earn this much likelihood; the gentle one less


class Saturation:
    """Fits microphone = room * (played + bend . distortions), with the room free in every bin."""

    def __init__(self) -> None:
        self.bend = np.zeros(2)
        self._frames = 0
        self._weight = 0.0
        # Cross-spectra among the played sound, its two distortions and the microphone.
        self._cross = np.zeros((4, 4, len(_RADIANS)), np.complex128)
        self._room = np.zeros(len(_RADIANS), np.complex128)

    def learn(self, mic: Samples, played: Samples, late: float) -> None:
        """Take a frame of each, lined up but for the microphone being `late` by under a sample."""
        spectra = np.fft.rfft(np.vstack([played, distortions(played), mic]) * _WINDOW)[:, _BINS]
        spectra[3] *= np.exp(1j * _RADIANS * late)
        # What the model leaves unexplained is mostly somebody talking: such frames count little.
        echo = self._room * (spectra[0] + self.bend @ spectra[1:3])
        missed = np.mean(np.abs(spectra[3] - echo) ** 2) + 0.03 * np.mean(np.abs(echo) ** 2)
        self._cross *= _MEMORY
        self._cross += spectra.conj()[:, None] * (spectra / (float(missed) + 1e-12))
        self._weight = _MEMORY * self._weight + 1
        self._frames += 1
        self._fit_room()
        if self._frames >= _FRAMES_BEFORE_FIT:
            self._fit_bend()

    def _fit_room(self) -> None:
        mix = np.array([1, *self.bend])
        power = np.einsum("i,ijf,j->f", mix, self._cross[:3, :3].real, mix)
        self._room = mix @ self._cross[:3, 3] / (power + 1e-4 * power.mean() + 1e-12)

    def _fit_bend(self) -> None:
        cross = self._cross
        # Only what the played sound itself cannot explain says anything about the bend.
        rest = cross[1:, 1:] - cross[1:, :1] * (cross[:1, 1:] / (cross[0, 0].real + 1e-12))
        trust = self._weight / (rest[2, 2].real + 1e-9)
        normal = rest[:2, :2].real @ (trust * np.abs(self._room) ** 2)
        target = (rest[:2, 2] * self._room.conj()).real @ trust
        self.bend += 0.5 * (np.linalg.solve(normal + _CAUTION, target).clip(-1, 1) - self.bend)
