import numpy as np
import pytest

from appliance.core.sound import RATE
from appliance.engines.tts import Speech, TimedWord
from appliance.engines.tts import cache as voice_cache
from appliance.engines.tts.cache import CachedVoice
from appliance.language.en.aloud.speakable import Speakable

TONE = (0.5 * np.sin(np.arange(RATE * 3 // 2) / 9)).astype(np.float32)
WORDS = (TimedWord("Good", 0, 9000), TimedWord("day.", 9000, len(TONE)))


class CountingVoice:
    calls = 0

    def speak(self, clause):
        self.calls += 1
        yield Speech(TONE[:9000], WORDS)
        yield Speech(TONE[9000:])


def assert_speaks(cached):
    chunks = list(cached.speak("Good day."))
    assert [chunk.words for chunk in chunks] == [WORDS, ()]
    assert np.concatenate([chunk.audio for chunk in chunks]) == pytest.approx(TONE, abs=1e-4)


def test_a_kept_clause_is_not_synthesised_after_a_restart(tmp_path):
    list(CachedVoice(CountingVoice(), tmp_path, "a").keep("Good day."))
    cached = CachedVoice(voice := CountingVoice(), tmp_path, "a")
    list(cached.keep("Good day."))
    assert_speaks(cached)
    assert voice.calls == 0
    assert_speaks(CachedVoice(voice, tmp_path, "another voice"))
    assert voice.calls == 1


def test_sound_kept_under_another_spoken_form_is_not_played(tmp_path, monkeypatch):
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr(voice_cache, "_speakable", Speakable({"day": "die"}))
        list(CachedVoice(CountingVoice(), tmp_path, "a").keep("Good day."))
    assert_speaks(CachedVoice(voice := CountingVoice(), tmp_path, "a"))
    assert voice.calls == 1


def test_speaking_and_a_cancelled_keep_store_nothing(tmp_path):
    cached = CachedVoice(CountingVoice(), tmp_path, "a")
    assert_speaks(cached)
    job = cached.keep("Good day.")
    next(job)
    job.close()
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:9000],
        lambda data: data[:9000] + bytes(4096) + data[13096:],
        lambda data: bytes(len(data)),
    ],
)
def test_a_damaged_entry_is_passed_over_and_replaced(tmp_path, damage):
    cached = CachedVoice(voice := CountingVoice(), tmp_path, "a")
    list(cached.keep("Good day."))
    (entry,) = tmp_path.iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert_speaks(cached)
    list(cached.keep("Good day."))
    assert_speaks(cached)
    assert voice.calls == 3


def test_it_speaks_where_nothing_can_be_written(tmp_path):
    (tmp_path / "file").touch()
    cached = CachedVoice(CountingVoice(), tmp_path / "file/speech", "a")
    list(cached.keep("Good day."))
    assert_speaks(cached)


def test_entries_that_are_no_longer_wanted_make_room(tmp_path, monkeypatch):
    monkeypatch.setattr(voice_cache, "SPARE_BYTES", 110_000)  # two entries
    earlier = CachedVoice(CountingVoice(), tmp_path, "a")
    for clause in ("Good day.", "Old one.", "Old two.", "Old three.", "Old four."):
        list(earlier.keep(clause))
    cached = CachedVoice(voice := CountingVoice(), tmp_path, "a")
    list(cached.keep("Good day."))
    list(cached.keep("New one."))
    assert len(list(tmp_path.iterdir())) == 4
    assert_speaks(cached)
    assert voice.calls == 1
