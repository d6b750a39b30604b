"""Random rooms, devices and visitors, with the truth about each block, to fit the detector on."""

from collections import deque
from dataclasses import replace

import numpy as np

from appliance.audio.chime import start_sound
from appliance.audio.echo.delay import EchoTracker
from appliance.audio.vad.features import FeatureExtractor
from appliance.core.sound import BLOCK, Samples, amplitude, block_power
from appliance.models import locate
from appliance.simulate.room import ROOMS, Acoustics, Room
from scripts.material.echo_material import (
    SPOKEN,
    Clip,
    Material,
    at_level,
    band_limited,
    coloured,
    made_up_background,
    made_up_noise,
    stretched,
)
from scripts.material.rooms import random_paths

SCENE_BLOCKS = 3000
QUIET, VOICE, NOISE, UPSET = range(4)  # what a block holds besides echo


class Player:
    """Loops a reply at a gain that is ramped over one block; it waits while the gain is zero."""

    def __init__(self, sound: Samples, at: int = 0):
        self._sound, self._at, self._gain = sound, at, 0.0

    def block(self, gain: float) -> Samples:
        ramp = np.linspace(self._gain, gain, BLOCK, dtype=np.float32)
        block = self._sound.take(np.arange(self._at, self._at + BLOCK), mode="wrap") * ramp
        self._at += BLOCK if gain or self._gain else 0
        self._gain = gain
        return block


class CheapDevice:
    """What the room leaves out: a limiter, a rattle, and a microphone with a mind of its own."""

    def __init__(self, rng: np.random.Generator):
        self._rng = rng
        self._limit = rng.choice([9, rng.uniform(0.04, 0.2)])
        self._clip = rng.choice([9, rng.uniform(0.15, 0.6)])
        self._rattle = rng.choice([0, rng.uniform(0.03, 0.5)])
        self._flutter = rng.choice([0, rng.uniform(0.02, 0.2)])
        self._gate = rng.choice([0, 0, rng.uniform(0.03, 0.3)])
        self._envelope = self._wander = self._loudest = 0.0
        self._gains = [1.0, 1.0]

    def loudspeaker(self, played: Samples) -> Samples:
        self._envelope = max(float(played.std()), 0.93 * self._envelope)
        self._wander = 0.9 * self._wander + self._flutter * self._rng.normal()
        gain = min(1, self._limit / (self._envelope + 1e-9)) * np.exp(self._wander)
        sound = self._ramped(0, played, gain).clip(-self._clip, self._clip * 1.5)
        return sound + self._rattle * np.abs(sound) * self._rng.standard_normal(BLOCK, np.float32)

    def microphone(self, mic: Samples) -> Samples:
        level = float(mic.std()) + 1e-9
        self._loudest = max(level, 0.998 * self._loudest)
        gain = min(1, level / (self._gate * self._loudest + 1e-12)) ** 2
        return self._ramped(1, mic, max(gain, 0.7 * self._gains[1]))

    def _ramped(self, side: int, block: Samples, gain: float) -> Samples:
        ramp = np.linspace(self._gains[side], gain, BLOCK, dtype=np.float32)
        self._gains[side] = gain
        return block * ramp


class Cast:
    def __init__(self, material: Material):
        self.words = material.clips("words", "backchannels")
        self.sentences = material.clips(*SPOKEN[1:4])
        self.noises = material.clips("noises")
        self.backgrounds = [clip.audio for clip in material.clips("backgrounds")]
        self.rooms = [clip.audio for clip in material.clips("rooms")]
        self.kitchen = material.kitchen()
        self.replies = material.replies()


class Scene:
    """Half a minute in which a reply plays, ducks and pauses, with and without a reason."""

    def __init__(self, cast: Cast, seed: int):
        self._cast, self._rng = cast, (rng := np.random.default_rng(seed))
        self._device = CheapDevice(rng) if rng.random() < 0.3 else None
        self._acoustics = self._random_acoustics()
        paths = random_paths(rng, cast.rooms) if rng.random() < 0.65 else None
        self._room = Room(self._acoustics, seed, self._random_background(), paths)
        self._chime = start_sound() if rng.random() < (0.4 if self._device else 0.9) else []
        self._player = Player(self._random_reply(), int(rng.integers(10**6)))
        size = SCENE_BLOCKS + 1500
        self._gain, self._weight = np.ones(size), np.ones(size, np.float32)
        self._truth = np.full(size, QUIET, np.int8)
        self._knob_db = 0.0

    def run(self) -> dict[str, np.ndarray]:
        extractor, tracker = FeatureExtractor(locate("silero-vad")), EchoTracker()
        in_transit, frames = deque([None] * 3), []
        chime_blocks = len(self._chime) // BLOCK
        first_reply = chime_blocks + int(self._rng.integers(20, 100))
        self._gain[:first_reply] = 0
        next_event = first_reply + int(self._rng.integers(30, 250))
        for now in range(SCENE_BLOCKS):
            if now == next_event:
                next_event += self._event(now) + int(self._rng.integers(15, 130))
            played = self._player.block(self._gain[now])
            if now < chime_blocks:
                played = self._chime[now * BLOCK : (now + 1) * BLOCK]
            mic = self._microphone(played)
            frames.append(extractor.observe(mic, played).features)
            in_transit.append(tracker.feed(mic, played))
            if alignment := in_transit.popleft():
                extractor.align(alignment)
        judged = [now for now, features in enumerate(frames) if features]
        return {
            "features": np.array([frames[now].vector for now in judged], np.float16),
            "truth": self._truth[judged],
            "weight": self._weight[judged],
            "block": np.array(judged),
        }

    def _microphone(self, played: Samples) -> Samples:
        if self._device is None:
            return self._room.step(played)
        return self._device.microphone(self._room.step(self._device.loudspeaker(played)))

    def _random_acoustics(self) -> Acoustics:
        rng = self._rng
        return replace(
            ROOMS["desk"],
            echo_db=None if rng.random() < 0.08 else rng.triangular(-15, 9, 17),
            saturation=rng.uniform(0.1, 2.2),
            rt60=rng.uniform(0.15, 0.7),
            user_direct_db=rng.uniform(2, 12),
            loudspeaker_direct_db=rng.uniform(6, 20),
            noise_db=rng.uniform(-45, -20),
            background_db=rng.uniform(-30, -13),
            mic_db=rng.uniform(-18, 16),
            delay_ms=rng.choice([rng.uniform(10, 160), rng.uniform(0, 500)], p=[0.8, 0.2]),
            drift_ppm=rng.choice([0, rng.uniform(-120, 120)], p=[0.85, 0.15]),
            lifelike=rng.random() < 0.65,
        )

    def _random_background(self) -> Samples | None:
        rng, cast = self._rng, self._cast
        kind = rng.choice(4, p=[0.4, 0.3, 0.1, 0.2])
        if kind in (0, 3):
            return made_up_background(rng) if kind else None
        sound = cast.kitchen if kind == 1 else self._pick(cast.backgrounds)
        sound = np.roll(sound, rng.integers(len(sound)))[: SCENE_BLOCKS * BLOCK]
        return coloured(stretched(sound, rng.choice([0.8, 0.9, 1, 1.125, 1.25])), rng, 3)

    def _random_reply(self) -> Samples:
        rng = self._rng
        if rng.random() < (0.3 if self._device else 0.75):
            sound = self._pick(self._cast.replies)
        else:
            parts = [at_level(self._pick(self._cast.sentences).audio, -20) for _ in range(8)]
            sound = np.concatenate(parts)
            sound += rng.standard_normal(len(sound), np.float32) * amplitude(rng.uniform(-80, -50))
        return at_level(sound, rng.triangular(-28, -16, -14))

    def _event(self, now: int) -> int:
        """Start something; give the blocks that it lasts."""
        rng = self._rng
        idle = rng.random() < 0.2
        lead = int(rng.integers(10, 120)) if idle else 0
        act = rng.choice([self._voice, self._noise, self._upset], p=[0.6, 0.24, 0.16])
        length = act(now, lead)
        back = now + lead + length + int(rng.integers(10, 70))
        if idle:
            self._gain[now:back] = 0
        elif rng.random() < (0.8 if act == self._voice else 0.5):
            duck = now + int(rng.integers(6, 30))
            self._gain[duck:back] = 0.1
            if rng.random() < 0.7:
                self._gain[duck + 14 : back] = 0
        return back - now

    def _voice(self, now: int, lead: int) -> int:
        rng = self._rng
        clip = self._pick(self._cast.words if rng.random() < 0.45 else self._cast.sentences)
        factor = rng.uniform(0.85, 1.18)
        first, last = max(0, clip.start - 5), clip.end + 15
        audio = stretched(clip.audio[first * BLOCK : last * BLOCK], factor)
        # Silero loses a strongly coloured voice, so the network must learn to do without it.
        audio = coloured(audio, rng, rng.choice([3, 7]))
        audio = band_limited(audio, rng) if rng.random() < 0.35 else audio
        start, end = round((clip.start - first) * factor), round((clip.end - first) * factor)
        if end > 220:  # cut in a lull: starts and ends teach more than middles
            end = 100 + int(np.convolve(block_power(audio), np.ones(4), "same")[100:220].argmin())
            audio = audio[: end * BLOCK]
        far = rng.random() < 0.1
        db = max(rng.uniform(-12, 5) - 5 * far, (self._acoustics.echo_db or -20) - 21)
        self._room.say(np.pad(audio, (lead * BLOCK, 0)), db, far)
        self._label(now + lead, Clip(clip.text, audio, start, end))
        return end

    def _label(self, now: int, clip: Clip) -> None:
        power = block_power(clip.audio)
        loud = clip.start + np.flatnonzero(power[clip.start : clip.end] > power.max() / 1000)
        first, last = now + loud[0], now + loud[-1]
        since = np.arange(loud[0], loud[-1] + 1)
        since -= loud[np.searchsorted(loud, since, "right") - 1]
        self._weight[now:first] = 0.2
        self._truth[first : last + 4] = VOICE
        self._truth[first : last + 1][since > 12] = QUIET
        self._weight[first : last + 1] = np.where(since > 4, 0.2, 1)
        self._weight[first : first + 18] *= np.r_[0, 0, 0.5, 1, np.full(14, 2)]
        self._weight[last + 1 : last + 8] = 0.2

    def _noise(self, now: int, lead: int) -> int:
        rng = self._rng
        if rng.random() < 0.65:
            sound = made_up_noise(rng)
        else:
            clip = self._pick(self._cast.noises)
            sound = clip.audio[clip.start * BLOCK : min(clip.end + 20, clip.start + 200) * BLOCK]
            sound = coloured(stretched(sound, rng.uniform(0.7, 1.5)), rng, 5)
        self._room.say(np.pad(sound, (lead * BLOCK, 0)), rng.uniform(-12, 6), rng.random() < 0.3)
        length = int(np.flatnonzero(block_power(sound) > block_power(sound).max() / 1000)[-1])
        self._truth[now + lead : now + lead + length + 10] = NOISE
        return length

    def _upset(self, now: int, _lead: int) -> int:
        rng = self._rng
        kind = rng.choice(5, p=[0.4, 0.2, 0.15, 0.1, 0.15])
        if kind == 0:
            db = rng.uniform(-10, 8) - self._knob_db
            self._room.turn_volume(db)
            self._knob_db += db
        elif kind == 1:
            self._room.jump_delay(rng.choice([-1, 1, 1]) * rng.uniform(2, 40))
        elif kind == 2:
            self._room.move()
        elif kind == 3:
            self._room.loop(made_up_background(rng), rng.uniform(-25, -8))
        self._truth[now : now + 100] = UPSET
        return int(rng.integers(20, 100))

    def _pick(self, choices: list):
        return choices[self._rng.integers(len(choices))]


class IdleScene(Scene):
    """Nothing plays, which is cheap to simulate: stiller rooms, and machines that start."""

    def __init__(self, cast: Cast, seed: int):
        super().__init__(cast, seed)
        self._chime, self._device = [], None
        self._gain[:] = 0

    def _random_acoustics(self) -> Acoustics:
        hiss = self._rng.choice([-200, self._rng.uniform(-60, -25)], p=[0.25, 0.75])
        return replace(super()._random_acoustics(), echo_db=None, noise_db=hiss)

    def _event(self, now: int) -> int:
        act = self._rng.choice([self._voice, self._noise, self._machine], p=[0.45, 0.3, 0.25])
        return act(now, 0) + 10

    def _machine(self, now: int, _lead: int) -> int:
        """A steady noise that sets in at once, and runs for a while."""
        rng = self._rng
        steady = self._pick(self._cast.backgrounds) if rng.random() < 0.2 else None
        sound = made_up_background(rng) if steady is None else coloured(steady, rng, 6)
        length = int(rng.integers(80, 250))
        self._room.say(sound[: length * BLOCK], rng.uniform(-20, 5))
        self._truth[now : now + length] = UPSET
        return length
