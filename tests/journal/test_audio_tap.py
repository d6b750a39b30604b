import numpy as np

from appliance.audio.messages import CapturedBlock, Frame, Hold
from appliance.core.sound import BLOCK
from appliance.journal.audio_tap import AudioTap
from appliance.session.ports import Note
from appliance.settings import Settings

AUDIO = Settings(journal={"audio": True})
QUIET, SPEECH = [-70] * 100, [-30, -35, -42, -33] * 25


class Listener:
    def __init__(self, settings):
        self.tap, self.now = AudioTap(settings), 0.0

    def hear(self, levels, speaking=False, voice=False):
        sound, notes = np.ones(BLOCK, np.float32), []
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
            notes.append(self.tap.hear(frame, self.now))
        return [note.facts.get("verdict") for note in notes if note]

    def turn(self, **facts):
        self.hear(SPEECH, True, True)
        facts |= {"seconds": 1.0, "silence": 0.0, "level_db": -33}
        return self.tap.observe(Note(self.now, "turn", facts))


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
    room.tap.observe(
        Note(room.now + 0.5, "reading", {"secret": True})
    )  # of a piece that is dropped
    assert room.turn() is None
