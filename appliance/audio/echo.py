"""Linear echo cancellation that keeps what it has learned through an xrun."""

from typing import NamedTuple

import numpy as np

from appliance.audio.reference import Alignment, Reference
from appliance.audio.speex import EchoFilter, Suppressor
from appliance.sound import BLOCK, Samples

FILTER_BLOCKS = 22
LONGEST_HOLD = 80  # blocks of playing; the tracker needs about 45 to measure a jump
_SILENCE = np.zeros(BLOCK, np.float32)


class Cancelled(NamedTuple):
    mic: Samples  # without its lowest bass
    estimate: Samples  # of the echo in `mic`
    reference: Samples
    suppressed: Samples  # without echo and steady noise, at some cost to a voice; a block late


class EchoCanceller:
    """SpeexDSP on an aligned reference.

    After a jump in the delay Speex would unlearn the room in a third of a second, and need four
    to learn it again. So the filter is held, unused, until the tracker has measured the jump.
    """

    def __init__(self) -> None:
        self.path = 0  # of the alignment; 0 while no echo has been found
        self._reference = Reference()
        self._filter = EchoFilter(FILTER_BLOCKS)
        # With nothing to cancel, Speex gives the microphone as the real filter sees it.
        self._bass_cut = EchoFilter(1)
        self._suppressor = Suppressor(self._filter)
        self._delay = 0.0
        self._hold = 0
        self._trust = 0.0
        self._mic_power = self._estimate_power = self._overlap = 0.0

    @property
    def lost(self) -> bool:
        """The echo is not where the filter has it, and passes uncancelled."""
        return self._hold > 0

    def align(self, alignment: Alignment) -> None:
        self._reference.align(alignment)
        if alignment.path != self.path:
            self._filter.reset()
            self.path, self._hold, self._trust = alignment.path, 0, 0.0
        elif self.lost and abs(alignment.delay - self._delay) > 1:
            self._hold, self._trust = 0, 0.5
        self._delay = alignment.delay

    def cancel(self, mic: Samples, played: Samples) -> Cancelled:
        reference = self._reference.step(played)
        plain = self._bass_cut.cancel(mic, _SILENCE)
        if self.lost:
            self._hold -= bool(reference.any())
        # A muted microphone would teach the filter that there is no echo.
        if self.lost or not self.path or not mic.any():
            return Cancelled(plain, _SILENCE, reference, self._suppressor.suppress(plain))
        error = self._filter.cancel(mic, reference)
        estimate = plain - error
        self._watch(plain, estimate)
        return Cancelled(plain, estimate, reference, self._suppressor.suppress(error))

    def _watch(self, mic: Samples, estimate: Samples) -> None:
        """Hold a filter that was good and whose estimate is suddenly not in the microphone."""
        self._mic_power = heard = 0.6 * self._mic_power + float(mic @ mic)
        self._estimate_power = expected = 0.6 * self._estimate_power + float(estimate @ estimate)
        self._overlap = overlap = 0.6 * self._overlap + float(mic @ estimate)
        error = heard - 2 * overlap + expected
        if error < 0.1 * heard:
            self._trust += 0.03 * (1 - self._trust)
        elif error > 1.4 * heard:
            # A turned knob also makes the error large, but leaves the two alike.
            if self._trust > 0.7 and overlap < 0.5 * (heard * expected) ** 0.5:
                self._hold, self._trust = LONGEST_HOLD, 0.0
                self._mic_power = self._estimate_power = self._overlap = 0.0
            self._trust *= 0.97
