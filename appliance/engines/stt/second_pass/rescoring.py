"""Chooses by the sound between a turn's transcripts, and the listed names that are like them."""

from collections.abc import Iterator, Sequence

import numpy as np

from appliance.engines import Steps
from appliance.engines.stt.moonshine.bias import BONUS_PER_LETTER, WORD, likeness_of
from appliance.engines.stt.second_pass import Revision, Sought, Votes, ranked
from appliance.language.en.text import content_words
from appliance.language.en.wordlists import plain

_MOST_TRIED, _LEAST_LIKENESS, _LEAST_LENGTH = 6, 0.45, 0.7
# How much less likely a listed name may be than other words, in nats. Its spelling is often new to
# the recogniser. One word alone gets less, since it so easily fits somebody who is not listed.
_PER_LETTER, _WHOLE_NAME, _ONE_WORD = 1.3, 16.0, 5.0
_AROUND_A_NAME = {"name", "see", "meet", "meeting", "visit", "visiting", "appointment", "called"}


def rescored(votes: Votes, first_pass: str, sought: Sought) -> Steps[Revision | None]:
    heard = [*(turn.text for _, turn in votes), first_pass]
    if sought.kind == "name":
        bonuses = [*_with_names(heard, sought.listed), *((text, 0.0) for text in heard)]
    else:
        bonuses = [(text, _phrase_bonus(text, sought.listed)) for text in heard]
    distinct: dict[str, tuple[str, float]] = {}
    for text, bonus in bonuses:
        if words := " ".join(plain(text).split()):
            distinct.setdefault(words, (text, bonus))
    texts = [text for text, _ in distinct.values()]
    if len(texts) < 2:
        return Revision(texts[0]) if texts else None
    scores, earned = np.zeros(len(texts)), np.array([bonus for _, bonus in distinct.values()])
    for weight, turn in votes:
        scores += weight * ((yield from turn.score(texts)) + earned)
    return ranked(dict(zip(texts, scores.tolist(), strict=True)))


def _with_names(texts: list[str], names: Sequence[str]) -> Iterator[tuple[str, float]]:
    """The likeliest names, each in place of the words that are most like it, with its bonus."""
    spans = [(text, *span) for text in dict.fromkeys(texts) for span in _name_spans(text)]
    if not spans or not names:
        return
    said = [plain(text[start:end]) for text, start, end in spans]
    likeness = likeness_of(said, [plain(name) for name in names])
    best = likeness.max(axis=0)
    for at in np.argsort(-best)[: min(_MOST_TRIED, (best > _LEAST_LIKENESS).sum())]:
        (text, start, end), name = spans[likeness[:, at].argmax()], names[at]
        most = _WHOLE_NAME if " " in name else _ONE_WORD
        bonus = min(most, _PER_LETTER * sum(map(str.isalpha, name)))
        if _may_replace(plain(name).split(), plain(text[start:end]).split()):
            yield text[:start] + name + text[end:], bonus


def _may_replace(name: list[str], said: list[str]) -> bool:
    """Tony Kahn is neither Tony nor Tony Hill, though a lost word costs little in the score."""
    new = " ".join(word for word in name if word not in said)
    old = " ".join(word for word in said if word not in name)
    if not (new and old):
        return new == old
    is_long_enough = len("".join(name)) >= _LEAST_LENGTH * len("".join(said))
    return is_long_enough and bool(likeness_of([old], [new])[0, 0] > _LEAST_LIKENESS)


def _name_spans(text: str) -> Iterator[tuple[int, int]]:
    """A name must account for every telling word, or any part of a stranger's would match."""
    words = list(WORD.finditer(text))
    telling = [at for at, w in enumerate(words) if set(content_words(w[0])) - _AROUND_A_NAME]
    first, last = (telling[0], telling[-1]) if telling else (0, len(words) - 1)
    for start in words[max(0, first - 3) : first + 1]:
        yield from ((start.start(), end.end()) for end in words[last : last + 3])


def _phrase_bonus(text: str, phrases: Sequence[str]) -> float:
    words = f" {plain(text).strip()} "
    held = {word for p in phrases if f" {plain(p).strip()} " in words for word in plain(p).split()}
    return BONUS_PER_LETTER * sum(map(len, held))
