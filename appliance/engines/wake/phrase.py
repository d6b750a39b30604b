"""The ways that a typed wake phrase may be said and written, and where a text holds it."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import Indel
from text_to_num import alpha2digit

from appliance.language.en.aloud import numerals
from appliance.language.en.aloud.speakable import Speakable
from appliance.language.en.wordlists import plain, sound_of

_speakable = Speakable()


class WordSpan(NamedTuple):
    """Some words in a row, and how like the phrase they are, from 0 to 1."""

    similarity: float
    first: int
    end: int


@lru_cache(maxsize=32)
def sayings(phrase: str) -> tuple[str, ...]:
    """In words alone. "101" is said in several ways, and "AI" or "HAL" in two."""
    phrase = " ".join(re.sub(r"[^\w'\u2019&+.]|_|\.(?!\d)", " ", phrase).split())
    by_digit = re.sub(r"\d+", lambda run: f" {numerals.digits(run[0])} ", phrase)
    in_pairs = re.sub(r"\b[1-9]\d\d\d?\b", lambda run: numerals.year(run[0]), phrase)
    forms = [phrase.lower(), phrase, in_pairs, by_digit, by_digit.replace("zero", "oh")]
    said = (" ".join(" ".join(_speakable(form)).replace(",", " ").split()) for form in forms)
    return tuple(dict.fromkeys(filter(None, said)))


@lru_cache(maxsize=32)
def spellings(phrase: str) -> tuple[str, ...]:
    forms = [plain(form).strip() for form in (phrase, *sayings(phrase))]
    return tuple(dict.fromkeys(forms + [alpha2digit(form, "en", threshold=0) for form in forms]))


def closest(words: list[str], wanted: Iterable[str], latest_first: int | None = None) -> WordSpan:
    """The run of words that is most like any of some plain spellings."""
    said = [plain(word).strip() for word in words]
    runs = (
        WordSpan(_similarity(" ".join(said[first:end]), spelling), first, end)
        for spelling in wanted
        for first in range(len(said))[: None if latest_first is None else latest_first + 1]
        for end in range(first + 1, min(len(said), first + len(spelling.split()) + 3) + 1)
    )
    return max(runs, key=lambda run: run.similarity, default=WordSpan(0.0, 0, 0))


def _similarity(heard: str, wanted: str) -> float:
    """Half by spelling and half by sound."""
    by_letters = Indel.normalized_similarity(heard.replace(" ", ""), wanted.replace(" ", ""))
    return (by_letters + Indel.normalized_similarity(sound_of(heard), sound_of(wanted))) / 2
