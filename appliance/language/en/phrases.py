"""The word lists of phrases.toml."""

import re
import tomllib
from functools import cache
from importlib import resources

from appliance.language.en.text import words

_LISTS = tomllib.loads((resources.files(__package__) / "phrases.toml").read_text("utf-8"))


class Phrases:
    """One named list of phrases, to be looked for in a sentence."""

    def __init__(self, name: str) -> None:
        self.all = tuple(" ".join(phrase.split()) for phrase in _LISTS[name].split(","))
        self._set = frozenset(self.all)
        self._pattern = re.compile(rf"(?<!\S)(?:{'|'.join(map(re.escape, self.all))})(?!\S)")

    def __contains__(self, word: str) -> bool:
        return word in self._set

    def found_in(self, text: str) -> bool:
        return bool(self._pattern.search(" ".join(words(text))))

    def open(self, text: str) -> bool:
        return bool(self._pattern.match(" ".join(words(text))))

    def make_up(self, text: str) -> bool:
        return self._set.issuperset(words(text))


@cache
def __getattr__(name: str) -> Phrases:
    """`phrases.NEGATING` is the list `negating`."""
    if name.lower() not in _LISTS:
        raise AttributeError(name)
    return Phrases(name.lower())
