"""Contextual biasing: favours the phrases that the dialogue expects, during the search and after.

A rare word's first token is often too unlikely to stay in any beam ("mocha" comes out as
"mocker"). So after the search, words that sound like an expected phrase are replaced by it, if
rescoring shows that the sound allows that.
"""

import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist
from text_to_num import alpha2digit

from appliance.engines import Steps
from appliance.engines.stt.moonshine.model import END, Decoding, Vocabulary
from appliance.language.en.wordlists import plain, sound_of

BONUS_PER_LETTER = 0.5  # nats
MOST_TRIED = 4
LEAST_LIKENESS = 0.55  # of the whole phrase
LEAST_CHANGE_LIKENESS = 0.45  # of the words that change
CLOSE_LIKENESS = 0.65  # what it takes to doubt words that the decoder was sure of
SURE = -0.4  # a token's log-probability
# How much less likely a repair may make the text. True ones cost up to 6 nats, false ones from 8.
NATS_PER_LETTER, MOST_NATS = 1.2, 7.0
WORD = re.compile(r"[\w']+")


class Match(NamedTuple):
    earned: int = 0  # letters of whole phrases so far
    partial: str = ""  # the start of a phrase that the text ends with, from its leading space

    @property
    def bonus(self) -> float:
        return BONUS_PER_LETTER * (self.earned + _letters(self.partial))


class Bias:
    """Gives a beam a bonus for spelling an expected phrase, unless it leaves it unfinished."""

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


class Repair(NamedTuple):
    likeness: float
    start: int  # in the text
    end: int
    words: str
    allowance: float

    def apply(self, text: str) -> str:
        words = self.words if text[: self.start].strip() else self.words.capitalize()
        before, after = text[: self.start], text[self.end :]
        return re.sub("-$", " ", before) + words + re.sub("^-", " ", after)

    def overlaps(self, other: "Repair") -> bool:
        return self.start < other.end and other.start < self.end


def as_wanted(text: str) -> str:
    """Where there is a menu, nobody has won a latte: the "t" of "want a" is seldom said."""
    return re.sub(r"\b(I|[Ww]e) won(?= an? )", r"\1 want", text)


def repaired(
    text: str, certainty: list[float], decoding: Decoding, vocabulary: Vocabulary, bias: Bias
) -> Steps[str]:
    """`certainty` gives each character of the text the log-probability of its token.

    It is infinite for what an earlier decoding has already tried to repair.
    """
    repairs = _worth_trying(text, certainty, bias) if bias else []
    if not repairs:
        return text
    yield
    texts = [text, *(repair.apply(text) for repair in repairs)]
    as_is, *scores = decoding.score([[*vocabulary.tokens(text), END] for text in texts])
    margins = [score + r.allowance - as_is for r, score in zip(repairs, scores, strict=True)]
    made: list[Repair] = []
    for margin, repair in sorted(zip(margins, repairs, strict=True), reverse=True):
        if margin > 0 and not any(map(repair.overlaps, made)):
            made.append(repair)
    for repair in sorted(made, key=lambda repair: -repair.start):
        text = repair.apply(text)
    return text


def _worth_trying(text: str, certainty: list[float], bias: Bias) -> list[Repair]:
    earned = bias.earned(text)
    chosen: dict[str, Repair] = {}
    for repair in sorted(set(_lookalikes(text, bias)), reverse=True):
        least = min(certainty[repair.start : repair.end], default=0)
        doubtful = least < (math.inf if repair.likeness > CLOSE_LIKENESS else SURE)
        if doubtful and bias.earned(changed := repair.apply(text)) > earned:
            chosen.setdefault(changed, repair)
        if len(chosen) == MOST_TRIED:
            break
    return list(chosen.values())


def _lookalikes(text: str, bias: Bias) -> Iterator[Repair]:
    words = list(WORD.finditer(text))
    said = [plain(word[0]) for word in words]
    spans = [
        (first, end)
        for first in range(len(words))
        for end in range(first + 1, min(len(words), first + bias.most_words + 2) + 1)
    ]
    likeness = likeness_of([" ".join(said[a:b]) for a, b in spans], bias.written)
    settled = {
        at
        for span, phrase in np.argwhere(likeness == 1)
        for at in range(*spans[span])
        if said[at] in bias.written[phrase].split()
    }
    for span, phrase in np.argwhere(likeness > LEAST_LIKENESS):
        (first, end), wanted = spans[span], bias.written[phrase].split()
        allowance = min(MOST_NATS, NATS_PER_LETTER * sum(map(len, wanted)))
        while wanted and first < end and said[first] == wanted[0]:
            first, wanted = first + 1, wanted[1:]
        while wanted and first < end and said[end - 1] == wanted[-1]:
            end, wanted = end - 1, wanted[:-1]
        if wanted and not settled.issuperset(range(first, end)):
            alike = float(likeness_of([" ".join(said[first:end])], [" ".join(wanted)])[0, 0])
            if alike > LEAST_CHANGE_LIKENESS:
                start, stop = words[first].start(), words[end - 1].end()
                yield Repair(alike, start, stop, " ".join(wanted), allowance)


def likeness_of(heard: list[str], wanted: list[str]) -> np.ndarray:
    """From 0 to 1 for each pair: half by spelling and half by sound."""
    by_letters, by_sound = (
        cdist(heard, wanted, scorer=Indel.normalized_similarity, processor=form)
        for form in (lambda text: text.replace(" ", ""), sound_of)
    )
    return np.asarray((by_letters + by_sound) / 2)
