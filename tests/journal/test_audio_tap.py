import numpy as np

from appliance.audio.messages import CapturedBlock, Frame, Hold
from appliance.core import events
from appliance.core.sound import BLOCK
from appliance.journal.audio_tap import AudioTap
from appliance.settings import Settings
from scripts.material.made_events import made

AUDIO = Settings(journal={"audio": True})
QUIET, SPEECH = [-70] * 100, [-30, -35, -42, -33] * 25


class Listener:
    def __init__(self, settings):
        self.tap, self.now = AudioTap(settings), 0.0

    def hear(self, levels, speaking=False, voice=False):
        sound, noticed = np.ones(BLOCK, np.float32), []
        for level in levels:
            self.now += 0.01
            frame = Frame(
                CapturedBlock(sound, speaking, level),
                voice,
                sound,
                sound * 0,
                0,
                0,
                0,
                Hold.NONE,
                0,
            )
            noticed.append(self.tap.hear(frame, self.now))
        return [event.verdict for event in noticed if isinstance(event, events.SoundMissed)]

    def turn(self, secret=False):
        self.hear(SPEECH, True, True)
        turn = made(events.TurnEnded, seconds=1.0, level_db=-33, time=self.now, secret=secret)
        return self.tap.observe(turn)


def test_it_notices_speech_that_was_passed_over_but_not_a_fan():
    room = Listener(Settings())
    assert room.hear(QUIET + SPEECH + QUIET) == ["no voice"]
    assert room.hear(SPEECH, speaking=True) + room.hear(QUIET) == ["background"]
    assert room.hear([-45] * 3000) == []


def test_no_sound_is_held_unless_audio_is_on():
    assert Listener(Settings()).turn() is None
    assert len(Listener(AUDIO).turn().pcm()) == 2 * 100 * BLOCK


def test_no_clip_holds_any_of_a_secret():
    room = Listener(AUDIO)
    room.hear(QUIET)
    assert room.turn(secret=True) is None
    secret_ended = room.now
    room.hear(QUIET[:10])
    assert room.turn().time >= secret_ended - 0.001
    never_a_turn = made(events.SoundTranscribed, time=room.now + 0.5, secret=True)
    room.tap.observe(never_a_turn)
    assert room.turn() is None
