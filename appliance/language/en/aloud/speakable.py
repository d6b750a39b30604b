"""Turns written text into the words that a person would say, one written word at a time.

Keeping the written words apart is what lets the voice give each its time. What comes out is only
letters and plain punctuation, so no markup can reach the phonemiser.
"""

import re
from collections.abc import Mapping

from appliance.language.en.aloud import abbreviations as short
from appliance.language.en.aloud import figures, numerals
from appliance.language.en.aloud.codes import say_code
from appliance.language.en.aloud.money import price_at
from appliance.language.en.aloud.romans import say_roman
from appliance.language.en.aloud.short_forms import say_short_form, stop_ends_sentence
from appliance.language.en.aloud.tokens import (
    BETWEEN_NUMBERS,
    QUALIFIERS,
    Place,
    Token,
    pause,
    token,
)
from appliance.language.en.aloud.words import say_word
from appliance.language.en.values.almanac import MONTHS, WEEKDAYS

_COMPARISONS = {"<": "less than", ">": "more than"}


class Speakable:
    def __init__(self, pronunciations: Mapping[str, str] | None = None) -> None:
        """A written form in small letters matches in any case; one with capitals only as it is."""
        own = {_key(written): said for written, said in (pronunciations or {}).items()}
        built_in = {_key(written): said for written, said in short.PRONUNCIATIONS.items()}
        self._tables = (own, built_in)
        self._longest = max(len(key) for key in own | built_in)

    def __call__(self, text: str) -> list[str]:
        """What to say for each word of `text.split()`: "" where nothing."""
        tokens = [token(word) for word in text.split()]
        said: list[str] = []
        while len(said) < len(tokens):
            said += self._from_table(tokens, len(said)) or _say(Place(tokens, len(said)))
        return [_plain(words) for words in said]

    def _from_table(self, tokens: list[Token], at: int) -> list[str]:
        for count in range(min(self._longest, len(tokens) - at), 0, -1):
            *first, last = (word.core for word in tokens[at : at + count])
            stem = last.removesuffix("'s")
            for ending, key in (("", (*first, last)), (last[len(stem) :], (*first, stem))):
                if (said := self._look_up(key)) is not None:
                    return _share(said + ending + pause(tokens[at + count - 1].trail), count)
        return []

    def _look_up(self, key: tuple[str, ...]) -> str | None:
        forms = (key, tuple(word.lower() for word in key))
        found = (table[form] for table in self._tables for form in forms if form in table)
        return next(found, None) if any(key) else None


def _key(written: str) -> tuple[str, ...]:
    return tuple(token(word).core for word in written.split())


def _share(said: str, count: int) -> list[str]:
    words = said.split()
    size = len(words)
    return [" ".join(words[size * n // count : size * (n + 1) // count]) for n in range(count)]


def _say(place: Place) -> list[str]:
    """For the word here, and for any after it that are read with it."""
    qualifier = QUALIFIERS.get(place[0].qualifier, "")
    if priced := price_at(place):
        said, count = priced
        return _share(f"{qualifier} {said}{pause(place[count - 1].trail)}", count)
    if code := say_code(place):
        return [code]
    if place[0].numeric:
        return [f"{qualifier} {_figures(place)}{pause(_trail_of_figures(place))}"]
    if roman := say_roman(place):
        return [roman + pause(place[0].trail)]
    if (form := say_short_form(place)) is not None:
        return [form]
    sign = _sign(place)
    return [(say_word(place[0].core) if sign is None else sign) + pause(place[0].trail)]


def _trail_of_figures(place: Place) -> str:
    """The last full stop of "9a.m." may be no pause."""
    goes_on = place[0].lower.endswith(".m") and place[1].written and not stop_ends_sentence(place)
    return place[0].trail.removeprefix(".") if goes_on else place[0].trail


def _figures(place: Place) -> str:
    core, following = place[0].core, place.following
    readers = figures.say_time, figures.say_date, figures.say_rating, figures.say_bare_price
    if said := next(filter(None, (read(place) for read in readers)), None):
        return said
    quoting = any('"' in word.written[:1] for word in place.tokens[: place.at + 1])
    if place[0].trail.startswith('"') and not quoting and re.fullmatch(numerals.NUMBER, core):
        return f"{numerals.number(core)} {'inch' if place[1].core.islower() else 'inches'}"
    measure = re.fullmatch(rf"({numerals.NUMBER})-?([a-zA-Z]+)", core)
    describes = following and (place[-1].lower in ("a", "an") or place.preceding.isdecimal())
    if measure and measure[2] in short.UNITS and describes:
        return f"{numerals.number(measure[1])} {numerals.unit(measure[2], '1')}"  # a 5kg bag
    counts = following in short.UNITS or re.fullmatch("[a-z]{3,}s|people", following)
    return numerals.number(core) if counts and core.isdecimal() else say_word(core)


def _sign(place: Place) -> str | None:
    core, before, after = place[0].core, place[-1], place[1]
    if core in QUALIFIERS:
        between = _COMPARISONS.get(core) if before.numeric else None
        return between or QUALIFIERS[core] if after.numeric else "," * bool(before.core)
    if core == "-" and before.numeric and any(other.core == "=" for other in place.tokens):
        return "minus"
    if core in BETWEEN_NUMBERS:
        days = {*WEEKDAYS, *short.SHORT_WEEKDAYS, *MONTHS, *short.SHORT_MONTHS}
        counted = (
            before.numeric or figures.HALF_OF_DAY.fullmatch(before.core) or before.core == "noon"
        )
        ends = after.numeric or after.core in ("noon", "midnight")
        if (counted and ends) or (core == "-" and {before.core, after.core} <= days):
            return BETWEEN_NUMBERS[core]
        return {"x": "x", "-": "," if before.core else ""}.get(core, "")
    if core in numerals.CURRENCIES:
        return numerals.CURRENCIES[core][1]
    if core == "A" and (place[0].trail or place.preceding or len(after.core) == 1):
        return short.letter(core)
    return None


def _plain(said: str) -> str:
    """Latin letters, and marks only where they are pauses: espeak would name any other."""
    said = re.sub(r"\d+", lambda match: f" {numerals.number(match[0])} ", said)
    said = re.sub(r"[^A-Za-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u024f'.,;:!?-]", " ", said)
    said = re.sub(r"[.,;:!?]+(?=\S)|(?<!\w)[-']+|-+(?!\w)", " ", said)
    return re.sub(r" (?=[.,;:!?])", "", " ".join(said.split()))
