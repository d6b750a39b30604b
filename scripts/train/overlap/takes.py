"""Sounds through the real capture chain, while a reply ducks, pauses and resumes under them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from appliance.audio.capture import Capture
from appliance.audio.chime import start_sound
from appliance.audio.echo.delay import EchoTracker
from appliance.audio.echo.room_meter import RoomMeter, RoomResponse
from appliance.audio.messages import CapturedBlock, ReflexPolicy
from appliance.audio.reflex import Reflex
from appliance.core.sound import BLOCK, RATE, Samples, amplitude, silence
from appliance.engines.tts.piper.voice import PiperVoice
from appliance.language.en.aloud.clauses import split_clauses
from appliance.models import locate
from appliance.simulate.room import Acoustics, Room, RoomPaths, with_direct
from scripts.material.rooms import Random, direct_db
from scripts.train.overlap.sounds import Sound, Sounds, varied

REPLY = """The ferry crosses twice a day in summer. Tickets are sold at the harbour office, and
children travel free. Bring a warm coat, because the upper deck is windy. No bicycles can be taken
on Sundays. The first stop is the lighthouse, right beside the beach. You may have to wait there."""
TAKES_A_DEVICE = 28

# Kind, whether it is recorded, whether a bystander says it, and its share of the takes.
MIX = (
    ("sentence", True, False, 19),
    ("sentence", False, False, 4),
    ("sentence", True, True, 17),
    ("sentence", False, True, 3),
    ("stop", True, False, 12),
    ("stop", False, False, 3),
    ("backchannel", True, False, 12),
    ("backchannel", False, False, 4),
    ("backchannel", True, True, 2),
    ("backchannel", False, True, 1),
    ("hum", False, False, 1),
    ("reaction", False, False, 12),
    ("word", True, False, 3),
    ("word", False, False, 11),
    ("word", False, True, 1),
    ("noise", True, False, 7),
    ("noise", False, False, 10),
    ("fragment", True, False, 2),
    ("echo", False, False, 14),
)
_ARMED = ReflexPolicy(3, 12, amplitude(-20))
_LEAD, _TRAIL = 60, 50  # blocks


@dataclass(frozen=True)
class Take:
    sound: Sound  # without its audio
    far: bool
    over_reply: bool
    direct_db: float
    start: int  # blocks
    end: int
    blocks: list[CapturedBlock]
    words: dict[int, str]  # that the loudspeaker began


@dataclass(frozen=True)
class Sitting:
    """The takes of one device in one room."""

    room: RoomResponse | None
    takes: list[Take]


@cache
def _reply(voice: str) -> tuple[Samples, dict[int, str]]:
    piper, parts, words = PiperVoice(locate(voice)), [], {}
    for clause in split_clauses(" ".join(REPLY.split())):
        at = sum(map(len, parts))
        for speech in piper.speak(clause):
            words |= {(at + word.start) // BLOCK: word.text for word in speech.words}
            parts.append(speech.audio)
        parts.append(silence(0.15))
    audio = np.concatenate(parts)
    return audio[: len(audio) // BLOCK * BLOCK].reshape(-1, BLOCK), words


def _acoustics(rng: Random) -> Acoustics:
    """Most microphones are near the level that `appliance calibrate` advises."""
    echo_db = None if rng.random() < 0.08 else rng.uniform(-4, 12)
    return Acoustics(
        echo_db=echo_db,
        saturation=float(np.interp((echo_db or 0) + rng.normal(0, 2), [0, 10], [0.5, 1.5])),
        noise_db=rng.uniform(-44, -27),
        background_db=rng.uniform(-30, -16),
        mic_db=rng.normal(0, 2.5) if rng.random() < 0.75 else rng.uniform(-16, 12),
        delay_ms=rng.uniform(40, 140),
        lifelike=rng.random() < 0.4,
    )


class Device:
    def __init__(self, paths: RoomPaths, noises: Sequence[Samples], rng: Random) -> None:
        noise = noises[rng.integers(len(noises))]
        background = np.roll(noise, rng.integers(len(noise))) if rng.random() < 0.45 else None
        self._paths, self._rng = paths, rng
        self._room = Room(_acoustics(rng), rng.integers(2**31), background, paths)
        self._capture, self._tracker = Capture(locate("silero-vad"), 0.5), EchoTracker()
        self._reply, self._words = _reply("john" if rng.random() < 0.25 else "ljspeech")
        self._position = rng.integers(len(self._reply))
        self.meter = RoomMeter()
        for block in np.concatenate([start_sound(), silence(0.6)]).reshape(-1, BLOCK):
            self.meter.feed(self._step(block)[0], block)

    def take(self, sound: Sound, far: bool, over_reply: bool) -> Take:
        rng, reflex = self._rng, Reflex()
        path = with_direct(self._paths.far if far else self._paths.near, rng.normal(0, 1.5))
        start = _LEAD + (0 if over_reply else 30)
        end = start + len(sound.audio) // BLOCK
        # Whatever the sound is, so that playback says nothing about it.
        resume_after = rng.integers(25, 60) if rng.random() < 0.33 else np.inf
        resume_silent = rng.integers(12, 40)
        blocks, words, voiced = [], {}, []
        for now in range(end + _TRAIL):
            if now == start - 30 and over_reply:
                reflex.set_policy(_ARMED)
            if now == start:
                self._begin(sound, path, far)
            if voiced and now - voiced[0] == resume_after:
                reflex.set_policy(ReflexPolicy())
            if voiced and now - voiced[-1] == resume_silent:
                reflex.resume(reflex.overlap)
            gain = reflex.gain * over_reply
            self._position = (self._position + (gain > 0)) % len(self._reply)
            if gain and self._position in self._words:
                words[now] = self._words[self._position]
            heard = self._step(np.float32(gain) * self._reply[self._position])[1]
            voiced += [now] * (reflex.hear(heard, True) and now >= start - 30)
            blocks.append(heard._replace(clean=heard.clean.astype(np.float16)))
        if sound.kind == "echo":
            self._room.turn_volume(-self._knob_db)
            self._room.echo_through(self._paths.loudspeaker)
        truth = replace(sound, audio=silence(0)), far, over_reply, direct_db(path), start, end
        return Take(*truth, blocks, words)

    def _begin(self, sound: Sound, path: np.ndarray, far: bool) -> None:
        rng = self._rng
        if sound.kind == "echo":  # somebody turns the knob, or leans over the device
            self._knob_db = rng.uniform(3, 14)
            self._room.turn_volume(self._knob_db)
            self._room.echo_through(with_direct(self._paths.loudspeaker, rng.uniform(-8, 8)))
        elif far:
            db = rng.normal(-12, 1.8) if rng.random() < 0.85 else rng.uniform(-18, -5)
            self._room.say_through(path, sound.audio, db)
        else:
            db = rng.normal(0, 2.8) if rng.random() < 0.82 else rng.uniform(-10, -6)
            self._room.say_through(path, sound.audio, db)

    def _step(self, played: Samples) -> tuple[Samples, CapturedBlock]:
        mic = self._room.step(played)
        if alignment := self._tracker.feed(mic, played):
            self._capture.align(alignment)
        return mic, self._capture.process(mic[:, None], played)


def draw(sounds: Sounds, rng: Random) -> tuple[Sound, bool]:
    shares = np.array([share for *_, share in MIX])
    kind, recorded, far, _ = MIX[rng.choice(len(MIX), p=shares / shares.sum())]
    if kind == "echo":
        return Sound(silence(1), kind, "", "loudspeaker"), False
    pool = sounds["sentence" if kind == "fragment" else kind, recorded]
    sound = pool[rng.integers(len(pool))]
    sound = varied(sound, rng) if rng.random() < 0.7 else sound
    if kind in ("sentence", "noise"):  # the verdict on a long sound is in long before its end
        sound = replace(sound, audio=sound.audio[: round(rng.uniform(1.5, 2.6) * RATE)])
    if kind == "fragment":  # half a word, and then nothing
        audio = sound.audio[: round(rng.uniform(0.13, 0.25) * RATE)]
        sound = replace(sound, audio=audio, kind=kind)
    return sound, far


def sitting(paths: RoomPaths, sounds: Sounds, noises: list[Samples], rng: Random) -> Sitting:
    device = Device(paths, noises, rng)
    return Sitting(device.meter.response, list(_takes(device, sounds, rng)))


def _takes(device: Device, sounds: Sounds, rng: Random) -> Iterator[Take]:
    """The first quarter are said to a silent appliance, as a visit's first turns are."""
    for number in range(TAKES_A_DEVICE):
        sound, far = draw(sounds, rng)
        yield device.take(sound, far, sound.kind == "echo" or number >= TAKES_A_DEVICE // 4)
