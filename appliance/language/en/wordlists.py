"""Stop words and backchannels as a small language: any run of a list's phrases."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import cache, lru_cache

from appliance.settings.interruption import InterruptionSettings

# They change nothing beside a listed phrase ("stop please"), and mean nothing listed alone.
FILLERS = ("uh", "um", "oh", "please", "just", "now", "hey")
# Recognisers have no one spelling for these sounds.
SPELLINGS = (
    ("okay", "ok", "kay"),
    ("alright", "all right"),
    ("mm hm", "mm hmm", "mhm", "mmhmm", "mmhm", "um hum", "m hm"),
    ("uh huh", "aha", "ah huh"),
    ("mm", "mmm", "hmm", "hm"),
    ("yep", "yup"),
)
SOUNDS = [
    (re.compile(pattern), sound)
    for pattern, sound in (
        (r"c(?=[eiy])|z", "s"),
        (r"(?<=\w[^aeiou ])e(?=d?\b)|(?<=[aeiou])(r\b|gh|w)|h| ", ""),
        (r"[cgq]", "k"),
        (r"x", "ks"),
        (r"d", "t"),
        (r"[bfv]", "p"),
        (r"m", "n"),
        (r"[aeiouy]+", "a"),
        (r"(.)\1+", r"\1"),
    )
]

# Each way to read some text: its unfinished phrase, and whether a list's own phrase came before.
Parses = set[tuple[str, bool]]


def plain(text: str) -> str:
    """Lower case without accents or punctuation. Spaces at the ends are kept, as one."""
    text = unicodedata.normalize("NFKD", text.casefold())
    text = re.sub("['\u2019\u0300-\u036f]", "", text)
    return re.sub(r"[\W_]+", " ", text)


@lru_cache(maxsize=4096)
def sound_of(text: str) -> str:
    """Plain text as classes of sounds that are easily taken for each other."""
    for pattern, sound in SOUNDS:
        text = pattern.sub(sound, text)
    return text


def spelled(phrases: Iterable[str]) -> set[str]:
    """Every spelling of the phrases, plain."""
    found = {plain(phrase).strip() for phrase in phrases} - {""}
    return found.union(*(group for group in SPELLINGS if found.intersection(group)))


class WordList:
    """Runs of phrases with at least one of `own` among them, and otherwise only `beside`."""

    def __init__(self, own: Iterable[str], beside: Iterable[str]) -> None:
        self.own = spelled(own)
        self.phrases = self.own | spelled(beside)
        self._starts = {phrase[:n] for phrase in self.phrases for n in range(len(phrase) + 1)}
        self._own_starts = {phrase[: n + 1] for phrase in self.own for n in range(len(phrase))}

    def holds(self, text: str) -> bool:
        return ("", True) in self._parses(plain(text).strip() + " ")

    def continuations(self, text: str) -> Callable[[str], bool]:
        """A test of whether more plain text could follow this plain text."""
        parses = self._parses(text)
        at_start = not text or text.endswith(" ")
        return lambda more: bool(self._parses(more.lstrip() if at_start else more, parses))

    def is_under_way(self, text: str) -> bool:
        """Whether plain text has one of the list's own phrases, or the start of one."""
        return any(found or part in self._own_starts for part, found in self._parses(text))

    def _parses(self, text: str, before: Parses | None = None) -> Parses:
        parses = {("", False)} if before is None else before
        for letter in text:
            if not parses:
                break
            whole = {
                ("", found or part in self.own)
                for part, found in parses
                if letter == " " and part in self.phrases
            }
            parses = whole | {
                (part + letter, found) for part, found in parses if part + letter in self._starts
            }
        return parses


@cache
def stop_words(settings: InterruptionSettings) -> WordList:
    """A backchannel beside a stop word ("okay, stop") does not soften it."""
    return WordList(settings.stop_words, (*FILLERS, *settings.backchannels))


@cache
def backchannels(settings: InterruptionSettings) -> WordList:
    return WordList(spelled(settings.backchannels) - spelled(settings.stop_words), FILLERS)
