import shutil
import subprocess
import sys

import numpy as np
import pytest

from appliance.core.errors import ApplianceError
from appliance.core.sound import RATE, active_level, amplitude, decibels
from appliance.engines.tts.phonemes import phonemise
from appliance.engines.tts.piper import voice as piper
from appliance.engines.tts.piper.voice import Leveller, PiperVoice
from appliance.models import locate


@pytest.fixture(scope="module")
def voice():
    return PiperVoice(locate("ljspeech"))


def whole(voice, clause):
    chunks = list(voice.speak(clause))
    return np.concatenate([chunk.audio for chunk in chunks]), chunks[0].words


def level(audio):
    return decibels(float(np.mean(audio**2)))


def test_every_written_word_has_its_time(voice):
    clause = "- I am in for a while, Dr. Smith: **$4.50** \U0001f600"
    audio, words = whole(voice, clause)
    assert " ".join(word.text for word in words) == clause
    edges = [edge for word in words for edge in word[1:]]
    assert edges == sorted(edges)
    assert (edges[0], edges[-1]) == (0, len(audio))
    assert [word.text for word in words if word.start == word.end] == ["-", "\U0001f600"]
    assert max(words, key=lambda word: word.end - word.start).text == "**$4.50**"


def test_word_times_match_the_sound(voice):
    audio, words = whole(voice, "Monday morning. Nobody knew. Lemonade, madam?")
    margin = RATE // 20
    for before, after in ((words[1], words[2]), (words[3], words[4])):
        assert after.start - before.end > 2 * margin
        assert level(audio[before.end + margin : after.start - margin]) < -42
        assert level(audio[after.start : after.start + 2 * margin]) > -30


def test_words_that_espeak_joins_are_told_apart():
    phonemes, ranges = phonemise("en-us", ["I", "am", "in", "the", "room", "for", "a", "while"])
    assert len(phonemes.split()) < 8
    assert all(end > start for start, end in ranges)
    assert [phonemes[ranges[n][0]] for n in (3, 5, 7)] == ["ð", "f", "w"]


def test_speech_is_steady_trimmed_and_in_short_chunks(voice):
    clauses = ["Your table is booked for Friday.", "Would you like", "anything else today?"]
    chunks = [[chunk.audio for chunk in voice.speak(clause)] for clause in clauses]
    assert all(0 < len(audio) <= RATE for clause in chunks for audio in clause)
    assert all(level(clause[0][: RATE // 25]) > -50 for clause in chunks)
    audio = np.concatenate([audio for clause in chunks for audio in clause])
    assert decibels(active_level(audio) ** 2) == pytest.approx(-16, abs=2)
    assert np.abs(audio).max() < 1


@pytest.mark.parametrize("off_db", [-4, 4])
def test_a_loud_or_soft_clause_glides_to_the_level(off_db):
    leveller = Leveller(usual_gain=2)
    steady = np.full(RATE // 4, amplitude(-16 + off_db) / 2, np.float32)
    audio = np.concatenate([leveller(steady) for _ in range(10)])
    assert level(audio[-RATE // 4 :]) == pytest.approx(-16, abs=1.2)
    assert np.abs(np.diff(audio)).max() < 1e-4


def test_pieces_join_into_what_one_run_gives(voice, monkeypatch):
    clause = "The kitchen closes at ten."
    monkeypatch.setattr(voice, "_gain", None)
    pieces, _ = whole(voice, clause)
    monkeypatch.setattr(piper, "_CHUNK_FRAMES", (10_000,))
    at_once, _ = whole(voice, clause)
    assert level(pieces - at_once) < level(at_once) - 25


def test_a_cancelled_clause_leaves_no_trace(voice):
    first, _ = whole(voice, "Hello there.")
    next(voice.speak("Something else entirely."))
    assert np.array_equal(whole(voice, "Hello there.")[0], first)


def test_an_unfinished_clause_is_said_like_one_with_a_comma(voice):
    assert np.array_equal(whole(voice, "The shop")[0], whole(voice, "The shop,")[0])


@pytest.mark.parametrize("clause", ["", "...", "\U0001f600 ***", "\u4f60\u597d"])
def test_nothing_to_pronounce_yields_nothing(voice, clause):
    assert list(voice.speak(clause)) == []


def test_a_damaged_voice_is_named(tmp_path):
    model = tmp_path / "voice.onnx"
    model.write_bytes(b"not a model")
    with pytest.raises(ApplianceError, match=r"voice\.onnx\.json is missing"):
        PiperVoice(model)
    shutil.copy(f"{locate('ljspeech')}.json", f"{model}.json")
    with pytest.raises(ApplianceError, match=r"voice\.onnx is damaged"):
        PiperVoice(model)


def test_it_speaks_with_nowhere_to_write_and_without_loading_onnx(tmp_path, monkeypatch):
    model = locate("ljspeech")
    (tmp_path / "file").touch()
    monkeypatch.setenv("APPLIANCE_MODELS", str(tmp_path / "file/models"))
    monkeypatch.setenv("APPLIANCE_DATA", str(tmp_path / "file/data"))
    program = (
        "import sys, pathlib; from appliance.engines.tts.piper.voice import PiperVoice;"
        "voice = PiperVoice(pathlib.Path(sys.argv[1]));"
        "print(next(voice.speak('Hi.')).words[0].text, 'onnx' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program, model]) == b"Hi. False\n"
