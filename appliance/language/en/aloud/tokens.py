"""Written words with their marks set apart, and each one's place in its sentence."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

LONGEST_WORD = 200  # characters; the rest of such a word is not said
QUALIFIERS = {
    "<=": "at most",
    ">=": "at least",
    "\u2264": "at most",
    "\u2265": "at least",
    "<": "under",
    ">": "over",
    "~": "about",
    "\u2248": "about",
    "±": "plus or minus",
    "+/-": "plus or minus",
}
BETWEEN_NUMBERS = {"-": "to", "*": "times", "x": "times", "/": "over"}

_REACH = 12  # words that a reading may depend on, each way
_PLAIN_MARKS = str.maketrans(
    dict.fromkeys("\u2018\u2019\u2032", "'")
    | dict.fromkeys("\u201c\u201d\u2033", '"')
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2212", "-")
    | dict.fromkeys("\u2122\u00ae\u00ad\u200b\ufeff", "")
    | {"\u2044": "/", "\u00ba": "°", "\u00b2": " squared", "\u00b3": " cubed"}
)
_MARKUP = re.compile(r"\]\([^)]*\)|</?[a-zA-Z][a-zA-Z0-9]*/?>|^[:;]-?[()DP]$|^#+(?!\d)|^>+$")
_QUALIFIER = "|".join(map(re.escape, QUALIFIERS))
_EDGES = re.compile(
    rf"""((?:[\s"'(\[{{*_`]|<(?![=\d$£€]))*)((?:{_QUALIFIER})(?=-?\D{{0,3}}\d))?"""
    r"""(.*?)([\s"')\]}>*_`~.,;:!?\u2014]*)""",
    re.DOTALL,
)


class Token(NamedTuple):
    written: str = ""
    core: str = ""
    trail: str = ""
    qualifier: str = ""  # the sign in "<12"

    @property
    def numeric(self) -> bool:
        return any(letter.isdigit() for letter in self.core)

    @property
    def lower(self) -> str:
        return self.core.lower()

    @property
    def capital(self) -> bool:
        return self.core[:1].isupper()

    @property
    def dotted(self) -> bool:
        return self.trail.startswith(".")


@lru_cache(maxsize=512)  # streamed text is looked at again with each new piece
def token(word: str) -> Token:
    written = word[:LONGEST_WORD]
    word = re.sub(r"(?<=\d)(?=[\u00bc-\u00be])", " and ", written)
    word = re.sub(r"(?<![a-z])(k?m|ft)\u00b2", r"sq\1", word).translate(_PLAIN_MARKS)
    word = unicodedata.normalize("NFKC", word).replace("\u2044", "/")
    if word in BETWEEN_NUMBERS or word in QUALIFIERS:
        return Token(written, word)
    word = "".join(" " if _is_picture(letter) else letter for letter in _MARKUP.sub(" ", word))
    match = _EDGES.fullmatch(word)
    assert match
    return Token(written, match[3], match[4], match[2] or "")


def _is_picture(letter: str) -> bool:
    kind = unicodedata.category(letter)
    return (kind in ("So", "Sk", "Me") and letter != "°") or kind[0] == "C" or letter == "\ufe0f"


def pause(trail: str) -> str:
    marks = (mark for mark in "?!,;:." if mark in trail)
    return next(marks, "," if ")" in trail or "\u2014" in trail else "")


@dataclass(frozen=True)
class Place:
    """`place[0]` is a word, `place[-1]` the one before it, and beyond the text they are empty."""

    tokens: Sequence[Token]
    at: int

    def __getitem__(self, offset: int) -> Token:
        index = self.at + offset
        return self.tokens[index] if 0 <= index < len(self.tokens) else Token()

    def moved(self, offset: int) -> "Place":
        return Place(self.tokens, self.at + offset)

    @property
    def preceding(self) -> str:
        """The word before, unless a mark comes between."""
        return "" if self[-1].trail else self[-1].core

    @property
    def following(self) -> str:
        return "" if self[0].trail else self[1].core

    def words_before(self) -> list[str]:
        """In small letters, back to the last full stop, the nearest first."""
        words = []
        for offset in range(-1, -_REACH, -1):
            if _stops(self[offset]) and offset < -1:
                break
            words.append(self[offset].lower)
        return [] if _stops(self[-1]) and len(self[-1].core) > 3 else words

    def words_around(self) -> set[str]:
        words = set(self.words_before())
        for offset in range(1, _REACH):
            if _stops(self[offset - 1]):
                break
            words.add(self[offset].lower)
        return words


def _stops(word: Token) -> bool:
    return any(mark in word.trail for mark in ".!?")


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())
