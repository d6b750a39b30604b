"""The directions that an array can tell apart, and how well a sound fits each of them."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from appliance.audio.bands import HERTZ, Powers, Spectra
from appliance.hardware import Position

SOUND_MM_A_SECOND = 343_000
LOCATED = int(np.searchsorted(HERTZ, 5000))  # bins; above these a voice has little to show

# A flat array sees a direction as its shadow on the board: the rim of this disc is the horizon,
# and its centre is straight above. Each ring is a radius and a number of points.
_RINGS = ((0.93, 16), (0.55, 8), (0.0, 1))
_POINTS_ON_A_LINE = 15
_OVERHEAD = 0.25  # nearer the centre than this, a bearing means nothing
_ONE_BEARING = math.radians(30)
_MISMATCH = 0.02  # of the power, by which real microphones differ
_DIRECT = 0.9  # of a bin that holds one voice's direct sound


def diffuse_coherence(positions: Sequence[Position], hertz: np.ndarray) -> NDArray[np.float64]:
    """How alike reverberation is at each pair of microphones, a matrix for each frequency."""
    places = np.array(positions)
    apart = np.linalg.norm(places[:, None] - places, axis=2)
    return np.asarray(np.sinc(2 * hertz[:, None, None] * apart / SOUND_MM_A_SECOND))


class DoaGrid:
    def __init__(self, positions: Sequence[Position]):
        places = np.array(positions, float)
        places -= places[0]
        axis = places[np.linalg.norm(places, axis=1).argmax()]
        axis = axis / np.linalg.norm(axis)
        # Microphones in a line cannot tell its two sides apart.
        self._axis = axis if np.abs(places @ [-axis[1], axis[0]]).max() < 3 else None
        self.points = _disc() if self._axis is None else _line(axis)
        self._radians = (2 * np.pi * HERTZ[:, None, None] * places / SOUND_MM_A_SECOND).astype(
            np.float32
        )
        self._probes = self._whitened_probes(diffuse_coherence(positions, HERTZ[:LOCATED]))
        self._microphones = len(places)

    def apart(self) -> Powers:
        """Between each two points. A right angle on the horizon is about 1.3."""
        return np.asarray(np.linalg.norm(self.points[:, None] - self.points, axis=2), np.float32)

    def steering(self, point: Powers) -> Spectra:
        """A far voice at each microphone against the first: [frequency, microphone]."""
        return np.asarray(np.exp(1j * self._radians.dot(point)), np.complex64)

    def bearing(self, x: float, y: float) -> float:
        """Of a point, in degrees anticlockwise from the profile's x axis."""
        if self._axis is not None:
            along = min(max(x * self._axis[0] + y * self._axis[1], -1), 1)
            return math.degrees(math.atan2(self._axis[1], self._axis[0]) + math.acos(along)) % 360
        return math.degrees(math.atan2(y, x)) % 360 if math.hypot(x, y) > _OVERHEAD else math.nan

    def towards(self, bearing: float) -> Powers:
        """1 for each point that a voice at this bearing may be at. NaN gives none."""
        way = np.array([math.cos(math.radians(bearing)), math.sin(math.radians(bearing))])
        if self._axis is not None:
            fits = np.abs((self.points - way) @ self._axis) < math.sin(_ONE_BEARING)
        else:
            fits = self.points @ way > math.cos(_ONE_BEARING) * np.linalg.norm(self.points, axis=1)
        return np.asarray(fits, np.float32)

    def likelihoods(self, spectra: Spectra) -> Powers:
        """For each located bin and direction, the odds of a voice from there against reverberation.

        `spectra` has a row for each microphone, and the result one for each direction. The model
        is the complex angular central Gaussian.
        """
        count = self._microphones
        seen = np.abs((self._probes * spectra[:, None, :LOCATED]).sum(axis=0))
        seen *= seen
        whole = seen[:count].sum(axis=0) + 1e-20
        misfit = power = 1 - seen[count:] * (_DIRECT / whole)
        for _ in range(count - 1):  # several times faster than `**`
            power = power * misfit
        return np.asarray((1 - _DIRECT) / power)

    def _whitened_probes(self, coherence: NDArray[np.float64]) -> Spectra:
        """Whitening takes out what reverberation has in common, which in the bass is nearly all."""
        values, vectors = np.linalg.eigh(coherence)
        whiten = vectors / np.sqrt(values + _MISMATCH)[:, None] @ vectors.mT
        ways = np.stack([self.steering(point)[:LOCATED] for point in self.points], 1) @ whiten
        ways /= np.linalg.norm(ways, axis=2, keepdims=True)
        probes = np.concatenate([whiten, ways.conj() @ whiten], axis=1)
        return np.ascontiguousarray(probes.T, np.complex64)


def _disc() -> Powers:
    turns = [(radius, 2 * np.pi * n / count) for radius, count in _RINGS for n in range(count)]
    return np.array([(r * np.cos(turn), r * np.sin(turn)) for r, turn in turns], np.float32)


def _line(axis: NDArray[np.float64]) -> Powers:
    return np.outer(np.linspace(-1, 1, _POINTS_ON_A_LINE), axis).astype(np.float32)
