"""A simulated room: what is played comes back in the microphone, among people and noise."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from appliance.core.sound import BLOCK, RATE, USER_DBFS, Samples, active_level, amplitude
from appliance.hardware import Position

LOUDSPEAKER_DBFS = -16.0  # the playing level at which `Acoustics.echo_db` holds
LONGEST_DELAY = RATE
SINC_REACH = 16
DRIFT_SLACK = 2 * BLOCK  # two cards' buffers absorb this much drift, and then slip
DIRECT_SAMPLES = 48  # of an impulse response: what comes later is reverberation
# In a measured room, the direct sound of these against that of the user.
_FAR_DB, _LOUDSPEAKER_DB = -9.0, 15.0

Response = NDArray[np.float64]


@dataclass(frozen=True)
class Acoustics:
    echo_db: float | None = 0.0  # echo above a nominal user's voice; None for no echo
    saturation: float = 0.5  # the loudspeaker gives tanh(saturation * x) / saturation
    rt60: float = 0.35
    user_direct_db: float = 6.0  # direct sound above reverberation
    user_metres: float = 0.5  # the distance at which that holds
    far_direct_db: float = -3.0
    loudspeaker_direct_db: float = 15.0
    noise_db: float = -34.0  # the microphone's hiss, against a nominal user
    background_db: float = -20.0  # a background recording, where one is given
    mic_db: float = 0.0
    delay_ms: float = 80.0  # from handing a block to the device until its echo is captured
    drift_ppm: float = 0.0  # positive when the delay grows
    lifelike: bool = False  # early reflections, treble that dies first, a coloured loudspeaker


ROOMS = {
    "headset": Acoustics(echo_db=None, saturation=0.1, rt60=0.15),
    "desk": Acoustics(),
    "kiosk": Acoustics(echo_db=10.0, saturation=1.5, rt60=0.5),  # a scene adds a fan
}


def convolve(sound: Samples | Response, response: Response) -> Response:
    length = len(sound) + len(response) - 1
    size = 1 << length.bit_length()
    return np.fft.irfft(np.fft.rfft(sound, size) * np.fft.rfft(response, size))[:length]


def gain_for(sound: Samples, db: float) -> float:
    """What brings a sound to `db` above a nominal user."""
    return amplitude(USER_DBFS + db) / (active_level(sound) or 1)


def impulse_response(
    rng: np.random.Generator, rt60: float, direct_db: float, lifelike: bool = False
) -> Response:
    """A direct path and reverberation `direct_db` below it, of unit energy together."""
    seconds = np.arange(max(BLOCK, round(rt60 * RATE))) / RATE
    if lifelike:
        response = _lifelike_reverberation(rng, seconds, rt60)
    else:
        response = rng.standard_normal(len(seconds)) * 1000 ** (-seconds / rt60)
        response[seconds <= 0.002] = 0
    response *= amplitude(-direct_db) / np.linalg.norm(response)
    response[0] = 1
    return response / float(np.linalg.norm(response))


class RoomPaths(NamedTuple):
    """The impulse responses from each source to the microphone."""

    near: Response
    far: Response
    loudspeaker: Response


def measured_paths(recording: Samples) -> RoomPaths:
    """The user stands where the response was measured. The others differ in their direct sound."""
    response = recording[max(0, int(np.abs(recording).argmax()) - 8) :][:RATE].astype(np.float64)
    return RoomPaths(*(with_direct(response, db) for db in (0, _FAR_DB, _LOUDSPEAKER_DB)))


def with_direct(response: Response, change_db: float) -> Response:
    """As from another distance: a room's reverberation is much the same everywhere in it."""
    changed = response.copy()
    changed[:DIRECT_SAMPLES] *= amplitude(change_db)
    return changed / float(np.linalg.norm(changed))


def _lifelike_reverberation(rng: np.random.Generator, seconds: Response, rt60: float) -> Response:
    """A few distinct reflections, then a tail that builds up and loses its treble first."""
    spectrum = np.fft.rfft(rng.standard_normal(len(seconds)))
    band = np.digitize(np.fft.rfftfreq(len(seconds), 1 / RATE), [300, 1000, 2500, 5000])
    tail = np.zeros(len(seconds))
    for index, lasts in enumerate(np.array([1.2, 1.1, 1, 0.8, 0.6]) * rng.uniform(0.85, 1.15, 5)):
        part = np.fft.irfft(spectrum * (band == index), len(seconds))
        tail += part * 1000 ** (-seconds / (rt60 * lasts))
    tail *= np.clip((seconds - 0.003) / rng.uniform(0.005, 0.025), 0, 1)
    early = np.zeros(len(seconds))
    arrivals = rng.integers(RATE // 1000, min(len(seconds), RATE // 30), 8)
    early[arrivals] = rng.choice([-1, 1, 1], 8) / np.sqrt(arrivals)
    early = np.convolve(early, [0.2, 0.6, 0.2], "same")
    early *= rng.uniform(0.5, 1) / np.linalg.norm(early)
    return tail / float(np.linalg.norm(tail)) + early


def _small_loudspeaker(rng: np.random.Generator) -> Response:
    """No bass, and a resonance."""
    s = 1j * np.fft.rfftfreq(512, 1 / RATE)
    low, ring = s / rng.uniform(120, 400), s / rng.uniform(900, 4000)
    shape = low**2 / (low**2 + low + 1) * (ring**2 + 0.6 * ring + 1) / (ring**2 + 0.3 * ring + 1)
    return np.fft.irfft(shape)[:256]


class _EchoPath:
    """A long convolution, a block at a time."""

    def __init__(self, response: Response):
        parts = np.pad(response, (0, -len(response) % BLOCK)).reshape(-1, BLOCK)
        self.parts = np.fft.rfft(parts, 2 * BLOCK).astype(np.complex64)
        self._past = np.zeros_like(self.parts)
        self._window = np.zeros(2 * BLOCK, np.float32)
        self._ringing = 0

    def step(self, block: Samples) -> Samples:
        self._ringing = len(self.parts) + 2 if block.any() else max(0, self._ringing - 1)
        if not self._ringing:
            return block
        self._window[:BLOCK], self._window[BLOCK:] = self._window[BLOCK:], block
        self._past[1:] = self._past[:-1]
        self._past[0] = np.fft.rfft(self._window)
        return np.fft.irfft((self._past * self.parts).sum(axis=0))[BLOCK:].astype(np.float32)


class Room:
    """Mixes echo, people and noise into a microphone, for as long as it is stepped."""

    positions: tuple[Position, ...] = ()  # of an array's microphones

    def __init__(
        self,
        acoustics: Acoustics,
        seed: int = 0,
        background: Samples | None = None,
        paths: RoomPaths | None = None,  # in place of those made up from `acoustics`
    ):
        self.acoustics = acoustics
        self._rng = np.random.default_rng(seed)
        self._near = paths.near if paths else self._response(acoustics.user_direct_db)
        self._far = paths.far if paths else self._response(acoustics.far_direct_db)
        self._colour = _small_loudspeaker(self._rng) if acoustics.lifelike else np.ones(1)
        self._echo = _EchoPath(self._loudspeaker_response(paths))
        self._line = np.zeros(LONGEST_DELAY + DRIFT_SLACK + 2 * BLOCK, np.float32)
        self._delay = round(acoustics.delay_ms * RATE / 1000)
        self._drift = 0.0
        self._knob = 1.0
        self._air: Samples = np.zeros(0, np.float32)
        self.loop(background)

    def say(self, clip: Samples, db: float = 0.0, far: bool = False) -> None:
        """Start a sound now, `db` above a nominal user, at the device or across the room."""
        self.say_through(self.path(far), clip, db)

    def say_through(self, path: Response, clip: Samples, db: float) -> None:
        sound = convolve(clip, path).astype(np.float32)
        self.add(sound * gain_for(sound, db))

    def path(self, far: bool = False, metres: float | None = None) -> Response:
        if metres is None:
            return self._far if far else self._near
        return with_direct(self._near, 20 * np.log10(self.acoustics.user_metres / metres))

    def add(self, sound: Samples) -> None:
        """Start a sound now, as it is at the microphone."""
        self._air = np.pad(self._air, (0, max(0, len(sound) - len(self._air))))
        self._air[: len(sound)] += sound

    def loop(self, background: Samples | None, db: float | None = None) -> None:
        """Repeat a sound from now on, `db` above a nominal user. None ends it."""
        self._background = np.zeros(BLOCK, np.float32)
        self._looped = 0
        if background is not None and background.any():
            level = amplitude(USER_DBFS + (self.acoustics.background_db if db is None else db))
            self._background = background * (level / float(background.std()))

    def turn_volume(self, db: float) -> None:
        """Turn the amplifier's own knob, which the appliance cannot see, by `db`."""
        self._knob *= amplitude(db)

    def move(self) -> None:
        """Move the device: the direct path stays, every reflection and the user's path change."""
        self._near = self._response(self.acoustics.user_direct_db)
        self.echo_through(self._loudspeaker_response())

    def echo_through(self, response: Response) -> None:
        path = _EchoPath(response)
        if path.parts.shape == self._echo.parts.shape:
            self._echo.parts = path.parts  # the reverberation so far carries on
        else:
            self._echo = path

    def jump_delay(self, ms: float) -> None:
        """Lengthen the echo's delay at once, as an xrun does."""
        self._delay = min(max(0, self._delay + round(ms * RATE / 1000)), LONGEST_DELAY)

    def step(self, played: Samples) -> Samples:
        """Take the block handed to the loudspeaker; give the microphone's block."""
        mic = self._rng.standard_normal(BLOCK, np.float32)
        mic *= amplitude(USER_DBFS + self.acoustics.noise_db)
        mic += self._background.take(np.arange(self._looped, self._looped + BLOCK), mode="wrap")
        self._looped = (self._looped + BLOCK) % len(self._background)
        voices, self._air = self._air[:BLOCK], self._air[BLOCK:]
        mic[: len(voices)] += voices
        if self.acoustics.echo_db is not None:
            drive = max(self.acoustics.saturation, 1e-3)
            sound = np.tanh(drive * self._knob * self._delayed(played)) / drive
            coupling = amplitude(USER_DBFS + self.acoustics.echo_db - LOUDSPEAKER_DBFS)
            mic += coupling * self._echo.step(sound)
        mic *= amplitude(self.acoustics.mic_db)
        return mic.clip(-1, 1)

    def _delayed(self, played: Samples) -> Samples:
        self._line[:-BLOCK] = self._line[BLOCK:]
        self._line[-BLOCK:] = played
        if not self.acoustics.drift_ppm:
            return self._line[len(self._line) - self._delay - BLOCK :][:BLOCK]
        self._drift += self.acoustics.drift_ppm * BLOCK / 1e6
        if abs(self._drift) > DRIFT_SLACK:
            self._drift = 0.0
        whole, fraction = divmod(max(SINC_REACH, self._delay + self._drift), 1)
        taps = np.arange(-SINC_REACH, SINC_REACH + 1) - fraction
        kernel = np.sinc(taps) * np.cos(np.pi * taps / (2 * SINC_REACH + 2)) ** 2
        start = len(self._line) - int(whole) - BLOCK - SINC_REACH
        window = self._line[start : start + BLOCK + 2 * SINC_REACH]
        return np.convolve(window, kernel, "valid").astype(np.float32)

    def _response(self, direct_db: float) -> Response:
        return impulse_response(self._rng, self.acoustics.rt60, direct_db, self.acoustics.lifelike)

    def _loudspeaker_response(self, paths: RoomPaths | None = None) -> Response:
        plain = paths.loudspeaker if paths else self._response(self.acoustics.loudspeaker_direct_db)
        response = convolve(plain, self._colour)
        return response / float(np.linalg.norm(response))
