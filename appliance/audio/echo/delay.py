"""Finds how late the echo is, and follows it. Too slow to run in the audio thread."""

from collections import deque
from statistics import median
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from appliance.audio.echo.reference import LONGEST_DELAY, Alignment
from appliance.audio.echo.saturation import FRAME, Saturation
from appliance.core.sound import BLOCK, RATE, Samples, amplitude

HOP = 8 * BLOCK
WINDOW = 30 * BLOCK
AUDIBLE = amplitude(-55)
_LOUD_ENOUGH = amplitude(-45)  # playback loud enough to prove a jump
CLEAR_PEAK = 9.0  # standard deviations of the correlation; unrelated voices seldom reach it
JUMP = 2.0  # samples; a smaller step is drift or noise
LEAST_DRIFT = 4e-6  # Speex follows a slower one by itself
SLACK = 0.2  # samples of error that cost less than a correction would

_SIZE = 16384
_EARLY = 64  # lags before zero are searched too, so that a peak at zero has two sides
_HERTZ = np.fft.rfftfreq(_SIZE, 1 / RATE).astype(np.float32)
_RADIANS = _HERTZ * np.float32(2 * np.pi / RATE)
_BAND = np.interp(_HERTZ, [100, 300, 4000, 7000], [0, 1, 1, 0]).astype(np.float32)
_TAPER = np.sqrt(np.hanning(WINDOW)).astype(np.float32)
_FADE_IN = np.minimum(np.arange(WINDOW + LONGEST_DELAY, dtype=np.float32) / BLOCK, 1)
_EDGES = _FADE_IN * _FADE_IN[::-1]
_SIGNATURE_SPAN = np.abs(np.fft.fftfreq(_SIZE, 1 / _SIZE) - 100) < 200

Spectrum = NDArray[np.complex64]


class _Peak(NamedTuple):
    delay: float
    height: float  # in standard deviations


class EchoTracker:
    """Measures the echo's delay, by whitened cross-correlation (GCC-PHAT) a few times a second.

    The correlation is matched against the path's own signature, not searched for its highest
    point. A jump or a drift is thus measured to a fraction of a sample, however many peaks the
    path has, and the echo filter stays valid once the reference has moved by as much.
    """

    def __init__(self) -> None:
        self.alignment: Alignment | None = None
        self._mic = np.zeros(WINDOW, np.float32)
        self._played = np.zeros(WINDOW + LONGEST_DELAY, np.float32)
        self._waiting: list[tuple[Samples, Samples]] = []
        self._now = self._analysed_at = self._aligned_at = 0
        self._signature: Spectrum | None = None
        self._matches = 0
        self._track: deque[tuple[float, float]] = deque(maxlen=100)  # (sample, delay)
        self._unconfirmed: list[float] = []
        self._recent: Spectrum = np.zeros(len(_HERTZ), np.complex64)
        self._saturation = Saturation()
        self._path = 0

    def feed(self, mic: Samples, played: Samples) -> Alignment | None:
        """Take the next raw blocks; give a new alignment when the last one no longer fits."""
        self._waiting.append((mic.copy(), played.copy()))
        self._now += len(mic)
        if self._now - self._analysed_at < HOP:
            return None
        self._analysed_at = self._now
        mics, plays = zip(*self._waiting, strict=True)
        self._waiting.clear()
        self._mic = np.concatenate([self._mic, *mics])[-WINDOW:]
        self._played = np.concatenate([self._played, *plays])[-WINDOW - LONGEST_DELAY :]
        if self._now < WINDOW or np.abs(self._played).max() < AUDIBLE or not self._mic.any():
            return None
        cross = self._whitened_cross_spectrum()
        if not (self._follow(cross) or self._search(cross)):
            return None
        return self._realign()

    def _whitened_cross_spectrum(self) -> Spectrum:
        mic = np.zeros(_SIZE, np.float32)
        mic[LONGEST_DELAY : LONGEST_DELAY + WINDOW] = self._mic * _TAPER
        cross = np.fft.rfft(mic) * np.fft.rfft(self._played * _EDGES, _SIZE).conj()
        return np.asarray(cross * (_BAND / (np.abs(cross) + 1e-20)), np.complex64)

    def _follow(self, cross: Spectrum) -> bool:
        """Look for the known path, where it was or after a jump."""
        if self._signature is None:
            return False
        peak = _highest(np.fft.irfft(cross * self._signature.conj()))
        if peak.height < CLEAR_PEAK:
            return False
        step = peak.delay - self._expected(self._now - WINDOW / 2)
        if abs(step) > JUMP:
            if not self._both_playing(peak.delay) or not self._confirmed(peak.delay, 2):
                return False
            self._track.clear()
        elif self._track and self._now - self._track[-1][0] > 2 * RATE and abs(step) > 3 * SLACK:
            self._track.clear()  # the clocks wandered during a silence
        self._record(cross, peak.delay)
        return True

    def _search(self, cross: Spectrum) -> bool:
        """Look for any path at all. A faint echo stands out only in the sum of several windows."""
        self._recent = 0.8 * self._recent + cross
        peak = _highest(np.abs(np.fft.irfft(self._recent)))
        if peak.height < CLEAR_PEAK:
            return False
        latest = np.abs(np.fft.irfft(cross))
        if latest[round(peak.delay)] < 4 * np.sqrt(np.mean(latest[:LONGEST_DELAY] ** 2)):
            return False  # one old coincidence, still in the sum
        if self.alignment and abs(peak.delay - self._expected(self._now)) < JUMP:
            return False
        # The better a path is established, the more it takes to give it up.
        if not self._confirmed(peak.delay, min(3 + self._matches // 4, 12)):
            return False
        self._path += 1
        self._signature, self._matches, self._saturation = None, 0, Saturation()
        self._track.clear()
        self._record(self._recent, round(peak.delay))
        self._track[0] = (self._now - WINDOW / 2, round(peak.delay))
        return True

    def _both_playing(self, delay: float) -> bool:
        """Whether the window would hold echo at the known delay as well as at this one.

        When playback stops under a voice, its last scrap can match the voice by chance, while the
        known delay has nothing left to match. That is no sign of a jump.
        """
        known, new = (
            self._played[LONGEST_DELAY - min(max(round(lag), 0), LONGEST_DELAY) :][:WINDOW] * _TAPER
            for lag in (self._expected(self._now), delay)
        )
        least = max(0.1 * float(new @ new), WINDOW * _LOUD_ENOUGH**2)
        return bool(known @ known > least and new @ new > least)

    def _confirmed(self, delay: float, times: int) -> bool:
        self._unconfirmed = [*(d for d in self._unconfirmed if abs(d - delay) < JUMP), delay]
        return len(self._unconfirmed) >= times

    def _record(self, cross: Spectrum, delay: float) -> None:
        power = self._mic**2 * _TAPER
        centre = float(power @ np.arange(WINDOW, dtype=np.float32) / (power.sum() + 1e-20))
        self._track.append((self._now - WINDOW + centre, delay))
        self._refine_signature(cross, delay)
        self._unconfirmed.clear()
        self._recent = np.zeros_like(self._recent)
        whole = min(max(round(delay), 0), LONGEST_DELAY)
        played = self._played[len(self._played) - whole - FRAME :][:FRAME]
        self._saturation.learn(self._mic[-FRAME:], played, delay - whole)

    def _refine_signature(self, cross: Spectrum, delay: float) -> None:
        self._matches += 1
        if self._matches > 8 and self._matches % 4:
            return
        turn = _RADIANS * np.float32(delay)
        response = np.fft.irfft(cross * (np.cos(turn) + 1j * np.sin(turn)))
        latest = np.fft.rfft(response * _SIGNATURE_SPAN).astype(np.complex64)
        latest /= np.linalg.norm(latest)
        if self._signature is None:
            self._signature = latest
        self._signature += max(1 / self._matches, 0.04) * (latest - self._signature)

    def _expected(self, sample: float) -> float:
        if self.alignment is None:
            return 0.0
        return self.alignment.delay + self.alignment.drift * (sample - self._aligned_at)

    def _realign(self) -> Alignment | None:
        last = self.alignment
        same_path = last is not None and last.path == self._path
        delay, drift = self._fit_line(last.drift if last and same_path else 0.0)
        bend = self._saturation.bend
        if last and same_path and abs(delay - self._expected(self._now)) < SLACK:
            if abs(drift - last.drift) < LEAST_DRIFT and np.abs(bend - last.bend).max() < 0.02:
                return None
            if not drift:
                delay = self._expected(self._now)
        self._aligned_at = self._now
        self.alignment = Alignment(delay, drift, tuple(bend.tolist()), self._path)
        return self.alignment

    def _fit_line(self, drift: float) -> tuple[float, float]:
        """The delay now, and its drift. Until the track shows the drift, the given one stands."""
        samples, delays = np.array(self._track).T
        samples -= self._now
        if len(samples) >= 6:
            spread = samples - samples.mean()
            slope = float(spread @ delays / (spread @ spread))
            scatter = max(float(np.std(delays - slope * spread)), 0.02)
            doubt = 6 * scatter / float(np.linalg.norm(spread))  # wide: the windows overlap
            if abs(slope - drift) > doubt or doubt < LEAST_DRIFT:
                drift = slope if abs(slope) > LEAST_DRIFT else 0.0
        return float(median((delays - drift * samples)[-25:])), drift


def _highest(correlation: NDArray[np.floating]) -> _Peak:
    lags = np.concatenate([correlation[-_EARLY:], correlation[:LONGEST_DELAY]])
    index = int(lags[1:-1].argmax()) + 1
    before, top, after = lags[index - 1 : index + 2].tolist()
    between = 0.5 * (before - after) / (before - 2 * top + after - 1e-20)
    spread = float(np.sqrt(lags @ lags / len(lags))) + 1e-20
    return _Peak(index - _EARLY + min(max(between, -0.5), 0.5), top / spread)
