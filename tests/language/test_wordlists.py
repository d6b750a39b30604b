import pytest

from appliance.language.en.wordlists import backchannels, plain, sound_of, stop_words
from appliance.settings.interruption import InterruptionSettings

STOPS, BACKCHANNELS = stop_words(InterruptionSettings()), backchannels(InterruptionSettings())


@pytest.mark.parametrize("text", ["Stop.", "No, no!", "stop please", "Okay, hold on.", "Oh, wait"])
def test_runs_of_stop_words(text):
    assert STOPS.holds(text)
    assert not BACKCHANNELS.holds(text)


@pytest.mark.parametrize("text", ["Mm-hmm.", "Yeah, OK.", "All right", "That\u2019s right!", "Hmm"])
def test_runs_of_backchannels(text):
    assert BACKCHANNELS.holds(text)
    assert not STOPS.holds(text)


@pytest.mark.parametrize("text", ["", "please", "Okay, but", "No, Sunday", "nothing", "hold", "I"])
def test_anything_else_is_on_neither_list(text):
    assert not STOPS.holds(text)
    assert not BACKCHANNELS.holds(text)


def test_a_word_on_both_lists_stops():
    settings = InterruptionSettings(stop_words=("Okay",))
    assert stop_words(settings).holds("ok")
    assert not backchannels(settings).holds("ok")


def test_an_empty_list_holds_nothing():
    assert not stop_words(InterruptionSettings(stop_words=("", "!"))).holds("please")


def test_accents_and_case_do_not_matter():
    assert plain("Caf\u00e9-Cr\u00e8me") == plain("cafe\u0301 creme") == "cafe creme"


def test_words_that_sound_alike():
    assert sound_of("mocker") == sound_of("mocha") != sound_of("latte")
