"""Finds a change to a timer that is running: "add two minutes to the ten minute timer"."""

from typing import NamedTuple

from appliance.language.en.phrases import LENGTHENING, REQUESTING, RETIMING, SHORTENING, TIMER
from appliance.language.en.text import blank_all, content_words, search
from appliance.language.en.values.durations import find_durations


class TimerChange(NamedTuple):
    seconds: int  # to add, or to take off if negative
    anew: bool  # they are its new length instead
    of: int  # the length by which the timer was named, or 0
    other_words: tuple[str, ...]  # which may name it


def find_change(text: str) -> TimerChange | None:
    lengths = find_durations(text)
    if not all(len(length.options) == 1 for length in lengths):
        return None
    naming = [f for f in lengths if search(r"^ (?:timer|1\b)", text[f.end :])]
    amounts = [length for length in lengths if length not in naming]
    rest = blank_all(text, lengths)
    if len(amounts) != 1 or search(r"\b(?:an?|another|new|2nd|1 more) (?:[\w#]+ )?timer", rest):
        return None
    seconds, of = int(amounts[0].options[0]), int(naming[0].options[0]) if naming else 0
    lists = (LENGTHENING, SHORTENING, REQUESTING, TIMER)
    others = tuple(w for w in content_words(rest) if not any(w in listed for listed in lists))
    shortens = SHORTENING.found_in(text) and search(r"\b(?:off|from|by|less|fewer|shorter)\b", text)
    to_length = search(r"\bto $", text[: amounts[0].start])
    if not to_length and (shortens or LENGTHENING.found_in(text)):
        return TimerChange(-seconds if shortens else seconds, False, of, others)
    retimed = RETIMING.found_in(text) or SHORTENING.found_in(text) or LENGTHENING.found_in(text)
    running = retimed and search(r"\b(?:the|my)\b", text)
    return TimerChange(seconds, True, of, others) if running else None
