"""What a question wants to know of its subject, and where in a sentence the question is."""

import re
from collections.abc import Sequence
from itertools import pairwise

_PLACE = r"where\w*|(?:which|what) (?:way|floor|aisle|room)|directions?|get to|looking for|find the"
_TIME = r"when|times?|hours|(?:what|which) da(?:y|te)|how (?:late|early|soon)|until|open|closed?"
_PRICE = r"how much|costs?|prices?|charges?|fees?|expensive|cheap|free|rates?"
_MEASURE = r"how (?:long|far|many|big|deep|old|often)"
_ASKED = [
    re.compile(rf"\b(?:{pattern})\b")
    for pattern in (_PLACE, _TIME, _PRICE, _MEASURE, "how (?:do|can|to)", "why", "who")
]
_TOLD = [
    re.compile(pattern)
    for pattern in (
        r"\b(?:floor|left|right|\w+stairs|behind|beside|opposite|next to|(?:by|at|in) the)\b",
        r"\b(?:[ap]m|oclock|noon|open\w*|close\w*|until|(?:at|from) \d+|\w+days?)\b",
        r"\b(?:pounds?|dollars?|euros?|pence|cents?|free|costs?)\b",
    )
]
_OPENS = re.compile(
    r"(?:where|when|what|which|how|who|why)\b|(?:can|could|may|do|does|is|are|have|am) "
    r"(?:i|we|you|the|there|it|your|my)$"
)
_CLAUSE = re.compile(r"(?:i|we|it|because|since|as)\b")

ARTICLES = frozenset({"the", "a", "an", "any", "some"})
POSSESSIVES = frozenset({"my", "our"})
PREPOSITIONS = frozenset({"in", "at", "on", "for", "with", "from", "to", "of"})


def aspects_asked(said: Sequence[str]) -> list[bool]:
    """A place, a time, a price, a measure, a way, a reason, a person."""
    return [bool(pattern.search(" ".join(said))) for pattern in _ASKED]


def aspects_told(said: Sequence[str]) -> list[bool]:
    """The first three of those, in a reply."""
    return [bool(pattern.search(" ".join(said))) for pattern in _TOLD]


def question_span(said: Sequence[str]) -> range:
    """The words of the question itself, less what leads up to it and what is added after it."""
    pairs = [" ".join(pair) for pair in pairwise([*said, ""])]
    starts = [at for at, pair in enumerate(pairs) if _OPENS.match(pair)]
    if not starts:
        return range(len(said))
    ends = (at for at in range(starts[-1] + 4, len(said)) if _CLAUSE.match(pairs[at]))
    return range(starts[0], next(ends, len(said)))
