"""Direction of arrival (DOA): where an array hears sound from, and where the talker is."""

import math
from collections import deque
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from appliance.audio.bands import HERTZ, Powers
from appliance.audio.numerics import Spectra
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

# The tracker's step is 30 ms. Strengths are square roots of amplitudes, so twice is 12 dB.
_ONE_PLACE = 0.68  # on the grid's disc: about 40 degrees of the horizon
_NEWEST = 0.28  # weight of the newest step in the running average of strengths
_HOLD, _BRIEF_HOLD = 0.982, 0.9  # decay of the talker's peak at each step
_ESTABLISHED = 8  # steps as the strongest; a clink or a knock has fewer
_MARGIN = 1.25  # by which a claim must beat the talker's
_PRESENT = 0.5  # of the strongest direction: a weaker sound at the talker's is a reflection
_HEARD, _SETTLES = 0.3, 0.8  # shares of the peak that count as speech, and that move the beam
_HABIT_RATE, _HABIT_COST, _HABITUAL = 0.003, 30.0, 0.25  # penalises a direction after 3 s of talk
_GOES_ON = 0.3  # of the talker's peak
_VISITOR_WEIGHT = 2.0
_RIVAL_HOLD, _BEFORE_HOLD = 0.9925, 0.963
_ONSET_STEPS, _WORD_GAP_STEPS = 13, 10


def diffuse_coherence(positions: Sequence[Position], hertz: np.ndarray) -> NDArray[np.float64]:
    """How alike reverberation is at each pair of microphones, a matrix for each frequency."""
    places = np.array(positions)
    apart = np.linalg.norm(places[:, None] - places, axis=2)
    return np.asarray(np.sinc(2 * hertz[:, None, None] * apart / SOUND_MM_A_SECOND))


class DoaGrid:
    """The directions that an array can tell apart, and how well a sound fits each of them."""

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


class TalkerTracker:
    """Decides which of the directions that sound comes from is the talker's.

    The strongest direct sound wins, with three exceptions. Whoever has the beam keeps it through
    their pauses. A direction that has been talking for a long while counts for less, since visitors
    stop and televisions do not. And the place of this visitor's last turn counts for more.
    """

    def __init__(self, grid: DoaGrid):
        self.point = 0  # of the grid
        self.spot = grid.points[0]  # the same, more finely
        self.changes = 0  # of talker
        self.bearing = math.nan  # the talker's while they speak, and else that of whoever does
        self._grid = grid
        self._around: list[Powers] = list((grid.apart() < _ONE_PLACE).astype(np.float32))
        self._lately, self._habit, self._visitor = np.zeros((3, len(self._around)), np.float32)
        self._peak = 0.0  # of the talker's direct sound
        self._whole = self._loudness = self._rival_loudness = 0.0  # reverberation included
        self._before = deque([0.0], _ONSET_STEPS)  # the oldest is the level before a new voice
        self._tenure = self._rested = self._paused = self._last_point = 0

    @property
    def place(self) -> Powers:
        """1 for each point of the grid that counts as the talker's."""
        return self._around[self.point]

    @property
    def rivalry(self) -> float:
        """The strength of what has lately come from elsewhere, against the talker's."""
        return self._rival_loudness / (self._loudness + 1e-9) * _RIVAL_HOLD**self._rested

    def expect(self, bearing: float) -> None:
        self._visitor = self._grid.towards(bearing)
        self._habit *= 1 - self._visitor

    def rest(self) -> None:
        """A step with nothing to hear. Its decay is applied at the next `hear`."""
        self._rested += 1
        self._before.append(_BEFORE_HOLD * self._before[-1])
        self.bearing = math.nan

    def hear(self, sound: Powers, speaking: bool) -> None:
        """`sound` is this step's strength at each point."""
        self._forget(self._rested + 1)
        self._lately += _NEWEST * sound
        earlier, self._whole = self._whole, sum(self._lately.tolist())
        self._before.append(max(self._whole, _BEFORE_HOLD * self._before[-1]))
        if not speaking:
            self.bearing = math.nan
            return
        direct = self._lately - self._whole / len(sound)  # reverberation is even
        strongest = int(direct.argmax())
        self._habit += _HABIT_RATE * self._around[strongest]
        strength = self._follow(direct, strongest)
        # The talker's own reflections only die away.
        if self._whole > earlier and (not self.place[strongest] or self._is_talked_over(direct)):
            self._rival_loudness = max(self._rival_loudness, self._whole)
        if self._consider(direct):
            self.spot, self._paused = self._centre(direct, self.point), 0
        elif strength > _SETTLES * self._peak:
            self.spot = self.spot + _NEWEST * (self._centre(direct, self.point) - self.spot)
        # A rival who fills the gaps between words must not be taken for the turn's speaker.
        theirs = self._paused <= (_WORD_GAP_STEPS if self._tenure >= _ESTABLISHED else 0)
        spot = self.spot if theirs else self._centre(direct, strongest)
        self.bearing = self._grid.bearing(*spot.tolist())

    def _follow(self, direct: Powers, strongest: int) -> float:
        """Move with the talker, and give the strength of their voice."""
        own = direct * self.place
        nearest = int(own.argmax())
        strength = float(own[nearest])
        if strength > _PRESENT * direct[strongest]:
            self._peak = max(self._peak, strength)
        else:
            strength = 0.0  # it is somebody else's reflections
        if strength > _HEARD * self._peak:
            self._paused = 0
        if strength > _SETTLES * self._peak:
            self.point = nearest
        if self.place[strongest]:
            self._tenure += 1
            self._loudness = max(self._loudness, self._whole)
        return strength

    def _centre(self, direct: Powers, point: int) -> Powers:
        weights = np.maximum(direct * self._around[point], 1e-6)
        weights *= weights
        return np.asarray(weights.dot(self._grid.points) / sum(weights.tolist()))

    def _forget(self, steps: int) -> None:
        self._rested = 0
        self._paused += steps
        self._lately *= (1 - _NEWEST) ** steps
        self._habit *= (1 - _HABIT_RATE) ** steps
        self._peak *= (_HOLD if self._tenure >= _ESTABLISHED else _BRIEF_HOLD) ** steps
        self._loudness *= _HOLD**steps
        self._rival_loudness *= _RIVAL_HOLD**steps

    def _is_talked_over(self, direct: Powers) -> bool:
        """Whether the last talker has gone on. A partner in conversation would have stopped."""
        if self._tenure < _ESTABLISHED or self.place[self._last_point]:
            return False
        return bool(direct[self._last_point] > _GOES_ON * self._peak)

    def _consider(self, direct: Powers) -> bool:
        """Give the beam to whoever has the best claim, and say whether that is somebody new."""
        weights = 1 / (1 + _HABIT_COST * self._habit * self._habit)
        weights = np.maximum(weights, _VISITOR_WEIGHT * self._visitor)
        claims = direct * weights
        best = int(claims.argmax())
        if self.place[best] or claims[best] <= _MARGIN * self._peak * weights[self.point]:
            return False
        if self._visitor[self.point] and not self._visitor[best] and self._habit[best] > _HABITUAL:
            return False
        # Only a television is sure to go on. Two people take turns, and are best heard as they are.
        endless = self._habit.max() - self._habit[best] > _HABITUAL
        self._rival_loudness, self._loudness = self._before[0] * bool(endless), self._whole
        self._last_point = self.point
        self.point, self._peak, self._tenure = best, float(direct[best]), 0
        self.changes += 1
        return True
