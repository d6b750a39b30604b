"""The simulated room as an array hears it. Direct sound has a bearing, and reverberation none."""

from collections.abc import Sequence

import numpy as np

from appliance.audio.beam.doa import SOUND_MM_A_SECOND, diffuse_coherence
from appliance.core.sound import RATE, Samples
from appliance.hardware import Position
from appliance.simulate.room import Acoustics, Response, Room, convolve, gain_for

USER_BEARING, FAR_BEARING, LOUDSPEAKER_BEARING = 90.0, 0.0, 225.0
_LEAD = 16  # samples: one microphone hears a sound before another


class ArrayRoom(Room):
    """A room with a microphone array: `step` gives a column for each microphone."""

    def __init__(
        self,
        acoustics: Acoustics,
        positions: Sequence[Position],
        seed: int = 0,
        background: Samples | None = None,
    ):
        self.positions = tuple(positions)
        self._mics = [Room(acoustics, seed * len(positions) + n) for n in range(len(positions))]
        self._responses: dict[tuple[float, float], Response] = {}
        super().__init__(acoustics, seed, background)
        self.move()

    def say(
        self, clip: Samples, db: float = 0.0, far: bool = False, bearing: float | None = None
    ) -> None:
        if bearing is None:
            bearing = FAR_BEARING if far else USER_BEARING
        direct_db = self.acoustics.far_direct_db if far else self.acoustics.user_direct_db
        sounds = [convolve(clip, way).astype(np.float32) for way in self._from(bearing, direct_db)]
        gain = gain_for(sounds[0], db)
        for mic, sound in zip(self._mics, sounds, strict=True):
            mic.add(sound * gain)

    def loop(self, background: Samples | None, db: float | None = None) -> None:
        """It comes from across the room."""
        for mic in self._mics:
            mic.loop(None)
        if background is not None:
            responses = self._from(FAR_BEARING, self.acoustics.far_direct_db)
            for mic, response in zip(self._mics, responses, strict=True):
                mic.loop(convolve(background, response)[: len(background)].astype(np.float32), db)

    def turn_volume(self, db: float) -> None:
        for mic in self._mics:
            mic.turn_volume(db)

    def move(self) -> None:
        self._responses.clear()
        responses = self._from(LOUDSPEAKER_BEARING, self.acoustics.loudspeaker_direct_db)
        for mic, response in zip(self._mics, responses, strict=True):
            mic.echo_through(response)

    def jump_delay(self, ms: float) -> None:
        for mic in self._mics:
            mic.jump_delay(ms)

    def step(self, played: Samples) -> Samples:
        return np.array([mic.step(played) for mic in self._mics]).T

    def _from(self, bearing: float, direct_db: float) -> Response:
        """An impulse response for each microphone, the same until the device is moved."""
        if (bearing, direct_db) not in self._responses:
            self._responses[bearing, direct_db] = self._new_responses(bearing, direct_db)
        return self._responses[bearing, direct_db]

    def _new_responses(self, bearing: float, direct_db: float) -> Response:
        alone = np.array([self._response(direct_db) for _ in self.positions])
        direct, alone[:, 0] = float(alone[0, 0]), 0
        length = alone.shape[1] + 2 * _LEAD
        hertz = np.fft.rfftfreq(length, 1 / RATE)
        values, vectors = np.linalg.eigh(diffuse_coherence(self.positions, hertz))
        mix = vectors * np.sqrt(values.clip(0))[:, None] @ vectors.mT
        spectra = np.einsum("fmn,nf->mf", mix, np.fft.rfft(alone, length))
        way = [np.cos(np.radians(bearing)), np.sin(np.radians(bearing))]
        early = np.array(self.positions) @ way / SOUND_MM_A_SECOND
        spectra += direct * np.exp(2j * np.pi * np.outer(early, hertz))
        return np.roll(np.fft.irfft(spectra, length), _LEAD, axis=1)
