"""A bonus for spelling out an expected phrase, taken back if the phrase is left unfinished."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from text_to_num import alpha2digit

from appliance.engines.stt.moonshine.model import Vocabulary
from appliance.language.en.wordlists import plain

NATS_PER_LETTER = 0.5


class Match(NamedTuple):
    earned: int = 0  # letters of whole phrases so far
    partial: str = ""  # the start of a phrase that the text ends with, from its leading space

    @property
    def bonus(self) -> float:
        return NATS_PER_LETTER * (self.earned + _letters(self.partial))


class Bias:
    def __init__(self, vocabulary: Vocabulary, phrases: Sequence[str]) -> None:
        self._vocabulary = vocabulary
        written = {plain(phrase).strip() for phrase in phrases} - {""}
        self.written = sorted(written)
        self.most_words = max((len(phrase.split()) for phrase in written), default=0)
        # Moonshine writes most numbers in figures.
        written |= {alpha2digit(phrase, "en", threshold=0) for phrase in written}
        self._phrases = {f" {phrase} " for phrase in written}
        self._starts = {phrase[:n] for phrase in self._phrases for n in range(len(phrase) + 1)}
        self._next: dict[str, np.ndarray] = {}

    def __bool__(self) -> bool:
        return bool(self._phrases)

    def extend(self, match: Match, piece: str) -> Match:
        if not self._phrases:
            return match
        earned, text = match.earned, re.sub(" +", " ", match.partial + piece)
        while text not in self._starts:
            spaces = [at for at in range(1, len(text)) if text[at] == " "]
            whole = [at for at in spaces if text[: at + 1] in self._phrases]
            if whole:
                earned += _letters(text[: whole[-1]])
            text = text[whole[-1] if whole else spaces[0] if spaces else len(text) :]
        return Match(earned, text)

    def close(self, match: Match) -> Match:
        return Match(self.extend(match, " \n").earned)

    def earned(self, text: str) -> int:
        """How many letters of the text belong to expected phrases."""
        return self.close(self.extend(Match(), " " + plain(text))).earned

    def words_in(self, text: str) -> set[str]:
        """The words of the expected phrases that the text holds."""
        text = f" {plain(text).strip()} "
        return {word for phrase in self._phrases if phrase in text for word in phrase.split()}

    def next_tokens(self, match: Match) -> np.ndarray:
        """Tokens that go on with the phrase under way, or start one."""
        if match.partial not in self._next:
            tokens = self._continuing(match.partial)
            if match.partial:
                tokens.update(self.next_tokens(Match()))
            self._next[match.partial] = np.fromiter(tokens, int)
        return self._next[match.partial]

    def _continuing(self, partial: str) -> set[int]:
        rests = {phrase[len(partial) :] for phrase in self._phrases if phrase.startswith(partial)}
        words = {rest.split()[0] for rest in rests if rest.strip()}
        return {
            token
            for start in {word[:n] for word in words for n in range(1, len(word) + 1)}
            for token in self._vocabulary.spelling.get(start, ())
            if (partial + self._vocabulary.plain[token]).replace("  ", " ") in self._starts
        }


def _letters(text: str) -> int:
    """A figure stands for a word of about three letters."""
    return len(text) - text.count(" ") + 2 * sum(map(str.isdigit, text))
