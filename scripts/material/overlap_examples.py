"""Sounds as the listener would be given them, over many rooms, with what each really was."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import soxr

from appliance.audio.capture import Capture
from appliance.audio.chime import start_sound
from appliance.audio.echo.delay import EchoTracker
from appliance.audio.messages import CapturedBlock
from appliance.core.sound import BLOCK, RATE, Samples, amplitude, silence
from appliance.core.sound_files import read_recording
from appliance.language.en import wordlists
from appliance.models import locate
from appliance.settings.interruption import InterruptionSettings
from appliance.simulate.room import ROOMS, Room, active_level, convolve, impulse_response
from appliance.simulate.sounds import spoken
from scripts.material.made_noises import made_noise
from scripts.material.trials import Corpus

Random = np.random.Generator

FREE_LICENCES = ("CC BY 4.0", "CC BY 3.0", "Apache-2.0", "CC0")
VOICES = ("ljspeech", "john", "kristin", "norman")
LINES = """Stop.|Wait.|Wait!|No, no.|Hold on.|Hang on.|Stop, please.|Wait, wait.|Quiet.|Enough.
Mm-hm.|Mm-hmm?|Uh-huh.|Yeah.|Yeah, okay.|Okay.|Sure.|I see.|Got it.|That's right.|Yep.|Thursday.
Sunday.|Go on.|What?|Cancel.|Large.|Hello.|Louder.|Twelve.|Why?|Sorry?|Okay, but when?
No, Monday.|Thanks.|Say that again.|Where can I leave my bags?|Actually, make it half past seven.
Did you see the match last night?|Oh seven seven, four one two, nine.|Yes, but how much is it?"""
REPLY = """The ferry crosses twice a day in summer. Tickets are sold at the harbour office, and
children travel free. Bring a warm coat, because the upper deck is windy."""
SETTINGS = InterruptionSettings()
STOPS, BACKCHANNELS = wordlists.stop_words(SETTINGS), wordlists.backchannels(SETTINGS)


@dataclass(frozen=True)
class Sound:
    audio: Samples  # from just before its start
    kind: str  # stop, backchannel, word, sentence or noise
    text: str
    speaker: str
    free: bool = True  # its licence lets it into the coefficients

    @property
    def held_out(self) -> bool:
        return not self.free or zlib.crc32(self.speaker.encode()) % 4 == 0


class Example(NamedTuple):
    audio: Samples
    sound: Sound
    far: bool
    ended: bool
    room: str


def kind_of(text: str) -> str:
    if STOPS.holds(text) or BACKCHANNELS.holds(text):
        return "stop" if STOPS.holds(text) else "backchannel"
    return "sentence" if len(text.split()) > 2 else "word"


def recorded(folder: Path) -> Iterator[Sound]:
    for row in Corpus(folder, 0).rows:
        free = row["licence"].startswith(FREE_LICENCES)
        if row["kind"] in ("echo", "rooms") or row["label"] == "meeting_talk":
            continue
        start, end = float(row["speech_start"] or 0), float(row["speech_end"] or row["seconds"])
        audio = read_recording(folder / row["file"])
        audio = audio[round(max(0, start - 0.05) * RATE) : round((end + 0.1) * RATE)]
        kind = kind_of(row["text"]) if row["text"] else "noise"
        yield Sound(audio[: 4 * RATE], kind, row["text"] or row["label"], row["speaker"], free)


def synthesised(rng: Random) -> Iterator[Sound]:
    for voice in VOICES:
        for line in LINES.replace("\n", "|").split("|"):
            yield Sound(spoken(line, voice), kind_of(line), line, voice)
    for number in range(400):
        yield Sound(made_noise(rng), "noise", "made", f"made {number}")


def backgrounds(folder: Path) -> list[Samples]:
    rows = {row["label"]: row for row in Corpus(folder, 0).rows}
    return [read_recording(folder / rows[name]["file"]) for name in ("dishes", "exercise_bike")]


def varied(sound: Sound, rng: Random) -> Sound:
    """As if from a larger or smaller throat, through another microphone."""
    stretch = 0.3 if sound.kind == "noise" else 0.1
    audio = soxr.resample(
        sound.audio, RATE, round(RATE * np.exp(rng.uniform(-stretch, stretch)), -2)
    )
    size = 1 << len(audio).bit_length()
    hertz = np.fft.rfftfreq(size, 1 / RATE)
    shape = 10 ** (np.interp(hertz, [0, 300, 1000, 3000, 8000], rng.normal(0, 3, 5)) / 20)
    shape *= hertz / np.hypot(hertz, rng.uniform(40, 250))
    if rng.random() < 0.15:
        shape /= 1 + (hertz / 3600) ** 30
    audio = np.fft.irfft(np.fft.rfft(audio, size) * shape)[: len(audio)]
    return replace(sound, audio=audio.astype(np.float32))


def in_room(sound: Sound, far: bool, noises: list[Samples], rng: Random) -> Example:
    """With nothing playing the capture chain hardly changes a sound, so this leaves it out.

    Near and far voices stand equally far above the noise, or the noise would give their level away.
    """
    direct_db = rng.uniform(-6, -1.5) if far else rng.triangular(4, 6, 14)
    response = impulse_response(rng, rng.uniform(0.12, 0.7), direct_db, rng.random() < 0.4)
    audio = convolve(sound.audio, response)[: len(sound.audio) + rng.integers(RATE // 4)]
    audio = np.pad(audio / active_level(audio), (lead := rng.integers(RATE // 8, RATE // 3), 0))
    noise = rng.standard_normal(len(audio))
    if rng.random() < 0.5:
        recording = noises[rng.integers(len(noises))]
        noise = (
            0.1 * noise
            + recording[rng.integers(len(recording) - len(audio)) :][: len(audio)] / recording.std()
        )
    audio += noise * amplitude(-rng.uniform(8, 38))
    if rng.random() < 0.4:  # over a reply the chain turns everything down until the voice comes
        audio[: lead + rng.integers(RATE // 10)] *= amplitude(-rng.uniform(15, 30))
    return Example(audio.astype(np.float32), sound, far, True, "idle")


class Device:
    """The real capture chain in a room, playing a reply that ducks and pauses under a voice."""

    def __init__(self, name: str, kitchen: Samples, rng: Random) -> None:
        acoustics = replace(
            ROOMS[name],
            rt60=ROOMS[name].rt60 * rng.uniform(0.75, 1.3),
            user_direct_db=rng.triangular(4, 6, 10),
            far_direct_db=rng.uniform(-5, -2),
            mic_db=rng.uniform(-15, 12),
            lifelike=rng.random() < 0.3,
        )
        background = np.roll(kitchen, rng.integers(len(kitchen))) if name == "kiosk" else None
        self._name, self._rng = name, rng
        self._room = Room(acoustics, rng.integers(2**31), background)
        self._capture, self._tracker = Capture(locate("silero-vad"), 0.5), EchoTracker()
        self._reply, self._position = spoken(REPLY, VOICES[rng.integers(2)]), 0
        for block in start_sound().reshape(-1, BLOCK):
            self._step(block)
        for _ in range(200):
            self._play(1)

    def overhear(self, sound: Sound, far: bool) -> Iterator[Example]:
        """The sound part of the way through, and again at its end. Nothing if it is not noticed."""
        heard = [self._play(1) for _ in range(70)]
        audio = sound.audio[: 2 * RATE]
        db = self._rng.uniform(-14, -6) if far else self._rng.uniform(-10, 4)
        self._room.say(audio, db, far)
        voiced: list[int] = []
        for now in range(70, 100 + len(audio) // BLOCK):
            since = now - voiced[0] if voiced else -1
            heard.append(self._play(1 if since < 0 else 0.1 if since < 14 else 0))
            voiced += [now] * heard[-1].speaking
        if not voiced:
            return
        clean = np.concatenate([block.clean for block in heard])
        start, last = (voiced[0] - 30) * BLOCK, voiced[-1]
        if (cut := voiced[0] + self._rng.integers(18, 90)) < last:
            yield Example(clean[start : cut * BLOCK], sound, far, False, self._name)
        end = last + self._rng.choice([4, 4, 30])
        yield Example(clean[start : end * BLOCK], sound, far, True, self._name)

    def _play(self, gain: float) -> CapturedBlock:
        if not gain:
            return self._step(silence(BLOCK / RATE))
        self._position += BLOCK
        return self._step(
            gain * self._reply.take(range(self._position, self._position + BLOCK), mode="wrap")
        )

    def _step(self, played: Samples) -> CapturedBlock:
        mic = self._room.step(played)
        if alignment := self._tracker.feed(mic, played):
            self._capture.align(alignment)
        return self._capture.process(mic[:, None], played)


def over_replies(sounds: list[Sound], kitchen: Samples, rng: Random) -> Iterator[Example]:
    turns = [(sound, False) for sound in sounds]
    turns += [(sound, True) for sound in sounds if sound.kind == "sentence"]
    for number, at in enumerate(rng.permutation(len(turns))):
        if number % 25 == 0:
            name = ("desk", "kiosk", "desk", "kiosk", "headset")[number // 25 % 5]
            device = Device(name, kitchen, rng)
        yield from device.overhear(*turns[at])
