"""What the phonemiser makes of the readings, and the times that the written words get."""

import csv
from pathlib import Path

import pytest

from appliance.engines.tts.phonemes import phonemise
from appliance.engines.tts.piper.voice import PiperVoice
from appliance.language.en.aloud.speakable import Speakable
from appliance.models import locate


def sounds(words):
    return phonemise("en-us", words)[0].replace("\u02c8", "").replace("\u02cc", "")


@pytest.mark.parametrize("written", ["9 am", "Gate A", "code 7A7", "FAQ", "4A"])
def test_the_letter_a_is_not_said_as_the_letter_i(written):
    said = (
        sounds(Speakable()(written)).removeprefix(sounds(["nine"])).removeprefix(sounds(["Gate"]))
    )
    assert sounds(["A,"]).rstrip(",") in said
    assert sounds(["eye"]) not in said


def test_each_word_of_a_sign_has_its_own_phonemes_and_none_is_named_as_a_numeral():
    with (Path(__file__).parent / "signs.csv").open(encoding="utf-8") as file:
        signs = [row["written"] for row in csv.DictReader(file)]
    for sign in signs:
        words = Speakable()(sign)
        _, ranges = phonemise("en-us", words)
        assert [end > start for start, end in ranges] == [bool(w.strip(".,")) for w in words], sign
        assert sounds(["roman"]) not in sounds(words), sign


def test_a_word_that_is_spelled_out_has_the_time_that_it_takes():
    clause = "For USD 25 the password is Blue_Fox#27! at St. Mary's."
    words = next(PiperVoice(locate("ljspeech")).speak(clause)).words
    assert [word.text for word in words] == clause.split()
    assert all(word.start < word.end for word in words)
    edges = [edge for word in words for edge in word[1:]]
    assert edges == sorted(edges)
    assert words[6].end - words[6].start > edges[-1] / 2
