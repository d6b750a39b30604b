"""Tells English words from people's names. scripts/train/lexicon.py makes the list."""

import gzip
import json
import re
from collections import defaultdict
from enum import IntEnum
from functools import cache
from pathlib import Path

from appliance.language.en.text import unaccented

PATH = Path(__file__).with_name("lexicon.json.gz")
_NOISE = r"[^aeiouy]{3,}|(?:[aeou]h+|u+m+|e+r+m*|hm+|mm+)+|.*(.)\1\1.*"


class Kind(IntEnum):
    """How much a word speaks for being somebody's name."""

    WORD = 0  # window
    SELDOM_NAME = 1  # matter
    OFTEN_NAME = 2  # hill
    UNKNOWN = 3  # no English word, as most of the world's names are not
    NAME = 4  # Sarah


class Lexicon:
    def __init__(self) -> None:
        lists = json.loads(gzip.decompress(PATH.read_bytes()))
        self._words: dict[str, str] = lists["words"]
        self._often = frozenset(lists["often_names"])
        self._seldom = frozenset(lists["seldom_names"])
        self.given_names: frozenset[str] = frozenset(lists["given_names"])
        self.names: frozenset[str] = self.given_names.union(lists["surnames"])
        self._homophones: dict[str, list[str]] = defaultdict(list)
        for group in lists["homophones"]:
            for name in group:
                self._homophones[name] += group

    def kind(self, word: str) -> Kind:
        word = word.lower()
        if re.search("'(?:ll|ve|re|.)$", word):
            return Kind.WORD
        if f" {word} " in self._words.get(word[:2], ""):
            if word in self._often:
                return Kind.OFTEN_NAME
            return Kind.SELDOM_NAME if word in self._seldom else Kind.WORD
        if letters(word) in self.names:
            return Kind.NAME
        return Kind.WORD if re.fullmatch(_NOISE, word) else Kind.UNKNOWN

    def words(self) -> list[str]:
        return " ".join(self._words.values()).split()

    def homophones(self, name: str) -> list[str]:
        return self._homophones.get(name, [])


@cache
def lexicon() -> Lexicon:
    return Lexicon()


def letters(name: str) -> str:
    return re.sub(r"[\W_]", "", unaccented(name).lower())
