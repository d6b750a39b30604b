"""With Moonshine alone, and beside Parakeet where that has been fetched."""

import numpy as np
import pytest

from appliance.core.sound import RATE, silence
from appliance.engines import finish
from appliance.engines.stt.parakeet.model import Parakeet
from appliance.engines.stt.second_pass import Sought
from appliance.engines.stt.second_pass.reviser import Reviser
from appliance.language.en.wordlists import plain
from appliance.simulate.sounds import spoken
from scripts.material import dictation

STAFF = ("Maria Lopez", "Tony Bourque", "Tony Hill", "Nina Patel")


@pytest.fixture(scope="module")
def parakeet(parakeet_folder):
    return Parakeet(parakeet_folder)


@pytest.fixture(scope="module", params=["moonshine", "parakeet"])
def reviser(request, moonshine):
    beside = request.getfixturevalue("parakeet") if request.param == "parakeet" else None
    return Reviser(moonshine, beside)


def revised(reviser, said, first_pass, *sought):
    audio = np.concatenate([silence(0.3), spoken(said), silence(0.3)])
    revision = finish(reviser.revise(audio, first_pass, Sought(*sought)))
    return revision.text if revision else first_pass


@pytest.mark.parametrize(
    ("said", "first_pass", "kind", "text"),
    [
        ("One, five, two, two, seven.", "One by two to seven.", "digits", "15227"),
        ("My number is four, one, five.", "My number is for 15", "digits", "My number is 415"),
        ("S, M, I, T, H.", "Yes, am I th.", "name", "S-M-I-T-H"),
    ],
)
def test_only_digits_or_letters_are_written(reviser, said, first_pass, kind, text):
    assert revised(reviser, said, first_pass, kind) == text


@pytest.mark.parametrize(
    ("said", "kind"),
    [
        ("I don't have one.", "digits"),
        ("Is a table free at eight?", "digits"),
        ("Why do you need that?", "name"),
        ("Peter Wilson.", "name"),
    ],
)
def test_other_words_are_not_forced_into_them(reviser, said, kind):
    text = revised(reviser, said, said, kind).replace("8", "eight")
    assert plain(text).split() == plain(said).split()


def test_a_listed_name_is_matched_against_the_sound(reviser):
    assert "Tony Bourque" in revised(reviser, "Tony Burke.", "Tony Burke.", "name", STAFF)
    assert "Tony Jackson" in revised(reviser, "Tony Jackson.", "Tony Jackson.", "name", STAFF)


def test_alternatives_come_in_order_of_their_chance(reviser):
    audio = np.concatenate([silence(0.3), spoken("B, A, N, E."), silence(0.3)])
    best, others = finish(reviser.revise(audio, "B A N E", Sought("name")))
    chances = [other.chance for other in others]
    assert others and best not in [other.text for other in others]
    assert chances == sorted(chances, reverse=True) and sum(chances) < 1 - chances[0]


@pytest.mark.parametrize("kind", ["digits", "name"])
def test_silence_is_left_alone(reviser, kind):
    assert finish(reviser.revise(np.zeros(RATE, np.float32), "One.", Sought(kind))) is None


def test_parakeet_keeps_repeated_digits_in_a_reverberant_room(parakeet, shared):
    """Sums that overflow in its 8-bit layers lose these first."""
    folder = shared / "audio"
    said = next(d for d in dictation.recordings(folder, "tuning") if d.value == "8843648")
    audio = dictation.in_room(folder, "mit_h025", said.audio)
    assert finish(Reviser(None, parakeet).revise(audio, "", Sought("digits"))).text == said.value
