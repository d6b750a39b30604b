"""Digits and letters as they are dictated one at a time, and where they stand in a sentence."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from rapidfuzz import fuzz

from appliance.language.en.slots.mentions import CORRECTING
from appliance.language.en.text import search
from appliance.language.en.values.lexicon import letters
from appliance.language.en.values.spelling import LETTER_NAMES

SHORTEST_RUN = 3  # fewer symbols in a sentence may be a count, a time or initials
_ALIKE = 65  # percent, of a name and its spelling: "Ann, A N N"
_WORD = re.compile(r"(?i)\bI am\b|[a-z']+|\d+")
_USUAL_LEAD = (
    r"(?:.*\b(?:it'?s|that'?s|(?:name|number|it|that) is|spel(?:t|led))\b|"
    r"\W*(?:yes|yeah|no|sure|okay|ok|sorry|well)\b)\W*"
)
_USUAL_TAIL = r"\W*\b(?:please|thanks|thank you)\W*$"
# Other words next to a run may claim its first or last symbol: "at 7, 555 0142, 2 people".
_CLAIMING_LEAD = r"\b(?:at|for|of|by|till?|until|around|about|table|room|ext\w*|\w*day)$"
_CLAIMING_TAIL = r"^(?:'| +(?!please|thank)\w)"


class CarrierPhrase(NamedTuple):
    """The words around a run of symbols: "my number is" and "thanks"."""

    lead: str = ""
    tail: str = ""

    def within(self, text: str) -> str:
        return text.strip().removeprefix(self.lead).removesuffix(self.tail)

    def around(self, run: str) -> str:
        return (
            f"{self.lead} {run}{self.tail}" if self.lead else run[:1].upper() + run[1:] + self.tail
        )


@dataclass(frozen=True, eq=False)
class Alphabet:
    """The symbols that a kind of value is dictated in."""

    names: Mapping[str, tuple[str, ...]]  # what each symbol is called, the usual word first
    sound_alikes: Mapping[str, tuple[str, ...]]  # what recognisers write in its place
    joiner: str  # between two symbols in writing
    beyond: str  # a pattern for dictation that takes more than a word a symbol

    @property
    def symbols(self) -> list[str]:
        return list(self.names)

    def words_for(self, symbol: str) -> set[str]:
        return {symbol, *self.names[symbol], *self.sound_alikes.get(symbol, ())}

    def written(self, value: str, carrier: CarrierPhrase) -> str:
        return carrier.around(self.joiner.join(value.upper()))

    def longest_run(self, text: str) -> int:
        return max((count for count, _, _ in self._runs(text)), default=0)

    def most_symbols(self, text: str) -> int:
        """That the text may stand for, if its other words are symbols that were misheard."""
        return sum(self._count(word) or (len(word) + 1) // 2 for word in _WORD.findall(text))

    def is_all(self, text: str) -> bool:
        words = _WORD.findall(text)
        return bool(words) and all(map(self._count, words))

    def carriers(self, text: str) -> list[CarrierPhrase]:
        """First only the words that people do put around a value, and then all around its run."""
        count, start, end = max(self._runs(text), default=(0, 0, 0))
        if count < SHORTEST_RUN:
            start, end = len(text), 0
        lead, tail = text[:start].strip(), text[end:] if _WORD.search(text, end) else ""
        usual_lead, usual_tail = re.match(_USUAL_LEAD, lead, re.I), search(_USUAL_TAIL, tail)
        usual = CarrierPhrase(
            usual_lead[0].strip() if usual_lead else "", usual_tail[0] if usual_tail else ""
        )
        if count < SHORTEST_RUN:
            return [usual]
        if search(_CLAIMING_LEAD, lead) or search(_CLAIMING_TAIL, tail):
            return [usual]
        says_it_first = fuzz.partial_ratio(letters(lead), letters(text[start:end])) >= _ALIKE
        return list(
            dict.fromkeys([usual, CarrierPhrase(lead, tail)][says_it_first and "," in lead :])
        )

    def can_say(self, text: str) -> bool:
        """Not "double five", "B as in boy", or a run that is taken back half-way."""
        first = min((start for count, start, _ in self._runs(text) if count), default=len(text))
        return not (search(self.beyond, text) or search(CORRECTING, text[first:]))

    def _runs(self, text: str) -> list[tuple[int, int, int]]:
        """How many symbols each has, its start and its end. A sound-alike does not break one."""
        alike = {word for symbol in self.names for word in self.words_for(symbol)}
        runs, open_run = [], None
        for word in _WORD.finditer(text):
            if count := self._count(word[0]):
                earlier, start, _ = runs.pop() if open_run else (0, word.start(), 0)
                runs.append(open_run := (earlier + count, start, word.end()))
            elif word[0].lower() not in alike:
                open_run = None
        return runs

    def _count(self, word: str) -> int:
        if all(symbol in self.names for symbol in word.lower()) and word == word.upper():
            return len(word)  # "415", "LEE"
        return any(word.lower() in names for names in self.names.values())


def _by_symbol(words: str, symbols: str) -> dict[str, tuple[str, ...]]:
    pairs = list(zip(words.split(), symbols, strict=True))
    return {symbol: tuple(word for word, own in pairs if own == symbol) for symbol in symbols}


_ALL_LETTERS = "abcdefghijklmnopqrstuvwxyz"

DIGITS = Alphabet(
    names=_by_symbol("zero oh o one two three four five six seven eight nine", "000123456789"),
    sound_alikes=_by_symbol("won to too for by bye ate", "1224558"),
    joiner="",
    beyond=r"\b(?:double|triple|treble|hundred|thousand|ten|eleven|twelve|\w+teen|"
    r"(?:twen|thir|for|fif|six|seven|eigh|nine)ty)\b|\+|^\D*\d\d?:\d\d\D*$",
)
LETTERS = Alphabet(
    names=_by_symbol(" ".join(_ALL_LETTERS), _ALL_LETTERS),
    sound_alikes=_by_symbol(
        " ".join([*LETTER_NAMES, "hey the de he if am an and in or our as is yes we double"]),
        "".join([*LETTER_NAMES.values(), "addefmnnnrrsssvw"]),
    ),
    joiner="-",
    beyond=r"\b(?:double(?=\W+\w)(?!\W+(?:u|you)\b)|as i[nt]|capital|apostrophe|hyphen|dash|space|"
    r"with(?:out)?|(?<!')[b-hj-z],? (?:for|like))\b",
)
