"""Linear echo cancellation that keeps what it has learned through an xrun."""

from typing import NamedTuple

import numpy as np

from appliance.audio.echo.reference import LONGEST_DELAY, Alignment, Reference
from appliance.audio.echo.speex import BassCut, EchoFilter, Suppressor
from appliance.audio.numerics import SILENCE, energy
from appliance.core.sound import BLOCK, Samples, amplitude

FILTER_BLOCKS = 22
_OTHERS_BLOCKS = 8  # the loudspeaker is near, so later echo is faint, and costly to cancel
LONGEST_HOLD = 80  # blocks of playing; the tracker needs about 45 to measure a jump
_RINGING = LONGEST_DELAY // BLOCK + FILTER_BLOCKS
_REFILL = 12  # blocks after a hold in which the filter still has stale sound in it
_BOOST = 4.0  # Speex works in 16 bits with fixed floors, and loses a weak microphone's words
_WEAK = BLOCK * amplitude(-58) ** 2  # a block's energy, when the echo is first found


class Cancelled(NamedTuple):
    mic: Samples  # without its lowest bass
    estimate: Samples  # of the echo in `mic`
    reference: Samples


class EchoCanceller:
    """Takes the loudspeaker's echo out of the microphone, with SpeexDSP on an aligned reference.

    After a jump in the delay Speex would unlearn the room in a third of a second, and need four
    to learn it again. So the filter is held, unused, until the tracker has measured the jump.
    The first microphone of an array decides that for the `others` too.
    """

    def __init__(self, others: int = 0) -> None:
        self.path = 0  # of the alignment; 0 while no echo has been found
        self._reference = Reference()
        self._filter = EchoFilter(FILTER_BLOCKS)
        self._bass_cut = BassCut()
        self._others = EchoFilter(_OTHERS_BLOCKS, others) if others else None
        self._suppressor = Suppressor(self._filter)
        self._given, self._error, self._filtered = SILENCE, SILENCE, False
        self._mic_gain, self._reference_gain, self._energy = _BOOST, 1.0, 0.0
        self._delay = 0.0
        self._hold = self._silent_blocks = 0
        self._trust = self._loudest = 0.0
        self._mic_power = self._estimate_power = self._overlap = 0.0

    @property
    def lost(self) -> bool:
        """The echo is not where the filter has it, and may pass uncancelled."""
        return self._hold > 0 and not self.resting

    @property
    def resting(self) -> bool:
        """Nothing has been played for so long that no echo is left."""
        return self._silent_blocks > _RINGING

    def align(self, alignment: Alignment) -> None:
        self._reference.align(alignment)
        if alignment.path != self.path:
            self._filter.reset()
            if self._others:
                self._others.reset()
            self._mic_gain, self._reference_gain = _BOOST if 0 < self._energy < _WEAK else 1.0, 1.0
            self.path, self._hold, self._trust = alignment.path, 0, 0.0
        elif self._hold and abs(alignment.delay - self._delay) > 1:
            self._hold, self._trust = min(self._hold, _REFILL), 0.5
        self._delay = alignment.delay

    def cancel(self, mic: Samples, played: Samples) -> Cancelled:
        reference = self._reference.step(played)
        plain = self._bass_cut.step(mic)
        heard = energy(mic)
        self._keep_headroom(mic, heard)
        self._silent_blocks = 0 if energy(reference) else self._silent_blocks + 1
        if self.lost and not self._silent_blocks:
            self._hold -= 1
        if 0 < self._silent_blocks - _RINGING <= 4:
            # Or a voice would freeze in Speex's state, and come out as a thump in the next reply.
            self._filter.cancel(SILENCE, SILENCE)
            if self._others:
                self._others.cancel(SILENCE, SILENCE)
        # A muted microphone would teach the filter that there is no echo.
        if self._hold > _REFILL or self.resting or not self.path or not heard:
            self._error, self._filtered = plain, False
            return Cancelled(plain, SILENCE, reference)
        self._given = reference if self._reference_gain == 1 else reference * self._reference_gain
        self._error = self._unboosted(self._filter.cancel(mic, self._given, self._mic_gain))
        self._filtered = True
        estimate = plain - self._error
        self._watch(plain, estimate)
        return Cancelled(plain, estimate, reference)

    def cancel_all(self, mics: Samples) -> Samples | list[Samples]:
        """After `cancel`, the same block at every microphone, a row each, without the echo."""
        if not (self._filtered and self._others):
            return mics
        others = self._others.cancel(mics[1:], self._given, self._mic_gain)
        return [self._error, *self._unboosted(others)]

    def suppressed(self) -> Samples:
        """The block before the last, without residual echo and noise, at some cost to a voice."""
        if self._filtered:
            return self._unboosted(self._suppressor.after_filter())
        return self._unboosted(self._suppressor.alone(self._error, self._mic_gain))

    def _unboosted(self, sound: Samples) -> Samples:
        return sound if self._mic_gain == 1 else sound / self._mic_gain

    def _keep_headroom(self, mic: Samples, heard: float) -> None:
        """Give up the boost before it clips. The reference drops too, so the filter still fits."""
        self._energy += 0.1 * (heard - self._energy)
        if self._mic_gain > 1 and heard * _BOOST**2 > 0.8 and np.abs(mic).max() * _BOOST > 0.9:
            self._mic_gain, self._reference_gain = 1.0, 1 / _BOOST

    def _watch(self, mic: Samples, estimate: Samples) -> None:
        """Hold a filter that was good and whose estimate is suddenly not in the microphone."""
        self._mic_power = heard = 0.6 * self._mic_power + energy(mic)
        self._estimate_power = expected = 0.6 * self._estimate_power + energy(estimate)
        self._overlap = overlap = 0.6 * self._overlap + float(mic.dot(estimate))
        self._loudest = max(expected, 0.99 * self._loudest)
        error = heard - 2 * overlap + expected
        if error < 0.1 * heard:
            self._trust += 0.03 * (1 - self._trust)
        elif error > 1.4 * heard and expected > 0.02 * self._loudest:  # tails fit poorly anyway
            # A turned knob also makes the error large, but leaves the two alike.
            if self._trust > 0.7 and overlap < 0.5 * (heard * expected) ** 0.5:
                self._hold, self._trust = LONGEST_HOLD + _REFILL, 0.0
                self._mic_power = self._estimate_power = self._overlap = 0.0
            self._trust *= 0.97
