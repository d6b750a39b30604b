from collections import deque

import numpy as np
import pytest

from appliance.audio.capture import Capture
from appliance.audio.chime import start_sound
from appliance.audio.echo.delay import EchoTracker
from appliance.core.sound import BLOCK, silence
from appliance.engines.tts.piper.voice import PiperVoice
from appliance.models import locate
from appliance.simulate.room import Room


@pytest.fixture(scope="session")
def spoken():
    voices = {}

    def spoken(name, *sentences):
        if name not in voices:
            voices[name] = PiperVoice(locate(name))
        parts = []
        for sentence in sentences:
            parts += [speech.audio for speech in voices[name].speak(sentence)] + [silence(0.2)]
        return np.concatenate(parts[:-1])

    yield spoken
    voices.clear()


@pytest.fixture(scope="session")
def reply(spoken):
    """About ten seconds in the appliance's own voice."""
    return spoken(
        "ljspeech",
        "The ferry leaves from the north pier every half hour.",
        "Tickets are sold on board, and bicycles travel free.",
        "In rough weather, please stop at the gate and wait for the crew.",
    )


class FrontEnd:
    """Capture and its tracker in a room, just after the start-up sound."""

    def __init__(self, acoustics, background=None, cold=False):
        self.room = Room(acoustics, 7, background)
        self.capture, self.tracker = Capture(locate("silero-vad"), 0.5), EchoTracker()
        self._in_transit = deque([None] * 3)
        self.play(silence(0.3) if cold else np.concatenate([start_sound(), silence(0.8)]))

    def play(self, sound):
        """Afterwards `mic`, `clean`, `speaking` and `level_db` are those of this sound."""
        heard, mics = [], []
        for played in np.pad(sound, (0, -len(sound) % BLOCK)).reshape(-1, BLOCK):
            mics.append(self.room.step(played))
            heard.append(self.capture.process(mics[-1][:, None], played))
            self._in_transit.append(self.tracker.feed(mics[-1], played))
            if alignment := self._in_transit.popleft():
                self.capture.align(alignment)
        self.mic = np.concatenate(mics)
        self.clean = np.concatenate([block.clean for block in heard])
        self.speaking = np.array([block.speaking for block in heard])
        self.level_db = np.array([block.level_db for block in heard])
        return self


@pytest.fixture(scope="session")
def front_end():
    return FrontEnd
