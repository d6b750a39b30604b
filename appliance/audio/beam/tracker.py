"""Decides which of the directions that sound comes from is the talker's.

The strongest direct sound wins, with three exceptions. Whoever has the beam keeps it through their
pauses. A direction that has been talking for a long while counts for less, since visitors stop and
televisions do not. And the place of this visitor's last turn counts for more.
"""

import math
from collections import deque

import numpy as np

from appliance.audio.bands import Powers
from appliance.audio.beam.doa import DoaGrid

# A step is 30 ms. Strengths are square roots of amplitudes, so a factor of 2 is 12 dB.
_ONE_PLACE = 0.68  # on the compass's disc: about 40 degrees of the horizon
_NEWEST = 0.28  # share of a step in what is heard lately
_HOLD, _BRIEF_HOLD = 0.982, 0.9  # of the talker's peak, a step
_ESTABLISHED = 8  # steps as the strongest; a clink or a knock has fewer
_MARGIN = 1.25  # by which a claim must beat the talker's
_PRESENT = 0.5  # of the strongest direction
_HEARD, _SETTLES = 0.3, 0.8  # of their peak: the talker is speaking; the beam moves with them
_HABIT_RATE, _HABIT_COST, _HABITUAL = 0.003, 30.0, 0.25  # three seconds of talk are a habit
_GOES_ON = 0.3  # of the talker's peak
_VISITOR_WEIGHT = 2.0
_RIVAL_HOLD, _BEFORE_HOLD = 0.9925, 0.963
_ONSET_STEPS, _WORD_GAP_STEPS = 13, 10


class TalkerTracker:
    def __init__(self, doa: DoaGrid):
        self.point = 0  # of the compass
        self.spot = doa.points[0]  # the same, more finely
        self.changes = 0  # of talker
        self.bearing = math.nan  # the talker's while they speak, and else that of whoever does
        self._doa = doa
        self._around: list[Powers] = list((doa.apart() < _ONE_PLACE).astype(np.float32))
        self._lately, self._habit, self._visitor = np.zeros((3, len(self._around)), np.float32)
        self._peak = 0.0  # of the talker's direct sound
        self._whole = self._loudness = self._rival_loudness = 0.0  # reverberation included
        self._before = deque([0.0], _ONSET_STEPS)  # its first is the room before a new voice
        self._tenure = self._rested = self._paused = self._last_point = 0

    @property
    def place(self) -> Powers:
        """1 for each point of the compass that counts as the talker's."""
        return self._around[self.point]

    @property
    def rivalry(self) -> float:
        """The strength of what has lately come from elsewhere, against the talker's."""
        return self._rival_loudness / (self._loudness + 1e-9) * _RIVAL_HOLD**self._rested

    def expect(self, bearing: float) -> None:
        self._visitor = self._doa.towards(bearing)
        self._habit *= 1 - self._visitor

    def rest(self) -> None:
        """A step with nothing to hear. The forgetting is made up for later."""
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
        self.bearing = self._doa.bearing(*spot.tolist())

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
        return np.asarray(weights.dot(self._doa.points) / sum(weights.tolist()))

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
