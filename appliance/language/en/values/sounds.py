"""Finds listed phrases by their sound, since a recogniser writes "sore milk" for "soy milk"."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import jellyfish
from rapidfuzz import fuzz, process

from appliance.language.en.text import FUNCTION_WORDS, content_words, normalise, unaccented

ALIKE = 0.8
ALIKE_WHEN_ASKED = 0.68
_TIE = 0.02
_IN_FULL = {"oz": "ounce", "dr": "doctor", "mr": "mister", "prof": "professor"}
_VOICELESS = str.maketrans("BDGVZJ0", "PTKFSXT")


class Hit(NamedTuple):
    start: int
    end: int
    values: tuple[str, ...]
    likeness: float
    weight: float  # of two hits that overlap, the heavier explains more of the sentence


def _tokens(text: str) -> list[re.Match[str]]:
    return list(re.finditer(r"[\w']+|#+", text))


def _letters(words: Iterable[str]) -> str:
    return unaccented("".join(_IN_FULL.get(word, word) for word in words)).replace("'", "")


def _sound(letters: str) -> str:
    return jellyfish.metaphone(letters).translate(_VOICELESS)


def likeness(heard: str, listed: str) -> float:
    if heard in (listed, listed + "s", listed + "es"):
        return 1.0
    if re.sub(r"\D", "", heard) != re.sub(r"\D", "", listed):
        return 0.0
    spelling = fuzz.ratio(heard, listed) / 100
    sound = fuzz.ratio(_sound(heard), _sound(listed)) / 100
    # Short words have many neighbours: "team" is not "tea".
    short = 0.05 * max(0, 6 - len(listed))
    return min(0.97, (spelling + sound) / 2 - short)


def _only_pads(hit: Hit, exact: Hit, text: str) -> bool:
    """ "Some milk" is milk, however much it sounds like soy milk."""
    if hit.likeness == 1 or not hit.start <= exact.start < exact.end <= hit.end:
        return False
    return not content_words(f"{text[hit.start : exact.start]} {text[exact.end : hit.end]}")


class Phrasebook:
    def __init__(self, phrases: Mapping[str, Iterable[str]]) -> None:
        """`phrases` gives the values for which each phrase may stand."""
        self._values: dict[str, tuple[str, ...]] = {}
        self._longest = 0
        for phrase, values in phrases.items():
            words = [token[0].lower() for token in _tokens(normalise(phrase))]
            key = _letters(words)
            self._values[key] = tuple(dict.fromkeys((*self._values.get(key, ()), *values)))
            self._longest = max(self._longest, len(words))
        self._keys = list(self._values)

    def hits(self, text: str, least: float = ALIKE) -> list[Hit]:
        """Every stretch of words that sounds like a phrase. They may overlap."""
        tokens = _tokens(text)
        words = [token[0].lower() for token in tokens]
        hits = []
        for first in range(len(tokens)):
            for last in range(first, min(first + self._longest + 1, len(tokens))):
                if "#" in words[last]:
                    break
                span = tokens[first].start(), tokens[last].end()
                hit = self._best(words[first : last + 1], *span, exactly=least >= 1)
                if hit and hit.likeness >= least:
                    hits.append(hit)
        exact = [hit for hit in hits if hit.likeness == 1]
        return [hit for hit in hits if not any(_only_pads(hit, sure, text) for sure in exact)]

    def _best(self, words: list[str], start: int, end: int, exactly: bool) -> Hit | None:
        heard = _letters(words)
        if heard in self._values:
            return Hit(start, end, self._values[heard], 1.0, len(heard))
        if exactly or set(words) <= FUNCTION_WORDS or words[0] in ("no", "not", "and"):
            return None
        near = process.extract(heard, self._keys, scorer=fuzz.ratio, score_cutoff=50, limit=5)
        scored = sorted(((likeness(heard, key), key) for key, _, _ in near), reverse=True)
        if not scored:
            return None
        best, key = scored[0]
        values = [v for score, k in scored if score >= best - _TIE for v in self._values[k]]
        weight = min(len(key), len(heard)) * (2 * best - 1)
        return Hit(start, end, tuple(dict.fromkeys(values)), best, weight)
