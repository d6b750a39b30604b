"""Phrases to train the verifier with, and texts that nearly match them."""

from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from appliance.engines.wake.phones import phones_of
from appliance.settings.wake_rule import objection
from scripts.material import wake_voices as voices
from scripts.material.wake_voices import Random

GREETINGS = ("hey", "hi", "hello", "okay", "good morning", "wake up", "listen")
ENDINGS = ("er", "ter", "ing", "a", "ly", "us", "ble", "on", "ia", "dra", "tion", "is")
FEWEST_PHONES, MOST_PHONES = 5, 14


def is_usable(phrase: str) -> bool:
    return FEWEST_PHONES <= len(phones_of(phrase)) <= MOST_PHONES and not objection(phrase)


def random_phrase(rng: Random) -> str:
    """One word or two, real or made up, at times after a greeting."""
    while True:
        name = voices.made_up_word(rng) if rng.random() < 0.25 else voices.common_word(rng)
        number = str(rng.integers(2, 100))
        forms = [name, f"{rng.choice(GREETINGS)} {name}", f"{voices.common_word(rng)} {name}"]
        phrase = str(rng.choice([*forms, f"{name} {number}"], p=[0.4, 0.3, 0.25, 0.05]))
        if is_usable(phrase):
            return phrase


def near_miss(said: str, rng: Random) -> str:
    """A phrase that differs from what was said by a like-sounding word, or by one word more."""
    words = said.split()
    if rng.random() < 0.2:
        return f"{rng.choice(GREETINGS)} {said}"
    at = rng.integers(len(words))
    own = bytes(phones_of(words[at]))
    near = process.extract(own, _lexicon(), scorer=Levenshtein.distance, limit=8)
    # A word that is a part of the one said is truly there.
    others = [word for phones, _, word in near if phones not in bytes(phones_of(said))]
    words[at] = str(rng.choice(others[:4] or [voices.common_word(rng)]))
    return " ".join(words)


def carried_on(said: str, rng: Random) -> str:
    """A phrase of which what was said is only the start."""
    return (
        f"{said} {voices.common_word(rng)}" if rng.random() < 0.25 else said + rng.choice(ENDINGS)
    )


def holds(text: str, phrase: str) -> bool:
    """Also where one sound differs in a long phrase, since that may be only espeak's doing."""
    spoken, wanted = phones_of(text), phones_of(phrase)
    runs = (spoken[start : start + len(wanted)] for start in range(len(spoken)))
    return any(Levenshtein.distance(run, wanted) <= len(wanted) // 8 for run in runs)


@cache
def _lexicon() -> dict[str, bytes]:
    return {word: bytes(phones_of(word)) for word in voices.common_words()}
