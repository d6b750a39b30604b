"""One spelling for what recognisers and typists spell in many ways."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import reduce

from text_to_num import alpha2digit

Value = str | int | bool
Values = Mapping[str, Value]

LONGEST_TURN = 1000  # characters: more than anyone says in the longest turn
TAKEN = "#"  # stands for each character of a value that has been read

_DIGIT = "(?:zero|oh|one|two|three|four|five|six|seven|eight|nine)"
_OPERATOR = r"(?:[-+*/x^\u00d7\u00f7]|plus|minus|times|over|divided by|multiplied by)"
_BRACKETED = rf"\([^()]*\w ?{_OPERATOR} ?[\w(][^()]*\)"
_SUM_IN_BRACKETS = (
    rf"(?:(?:[\d)] ?{_OPERATOR}|\u221a|root of|% of) ?|[\d)])\((?=[\d(])[^)]*\d ?{_OPERATOR}|"
    rf"(?=\(\d){_BRACKETED} ?(?:{_OPERATOR} ?[\d(]|[\u00b2\u00b3(]|squared|cubed|to the)"
)
# Unicode's own folding would run these into the figure before them: 1½ would be 11/2.
_BEFORE_FOLDING = (
    (r"(?<=\d)(?=[\u00bc-\u00be\u2150-\u215e])", " "),
    (r"(?<=[\d ])\u00b2", " squared"),
    (r"(?<=[\d ])\u00b3", " cubed"),
)
_BEFORE_FIGURES = (
    (r"[\u2018\u2019`]", "'"),
    (r"\u2044", "/"),
    (r"\u2212|(?<=\d)\u2013(?=\d)", "-"),
    (r"(?:(?<=\d)|(?<=bracket)) *(?:\^|\*\*) *(?=-?\d)", " to the power of "),
    (r"(?:(?<=\d)|(?<=bracket)) *\* *(?=-?\d|open bracket)|\u00d7", " times "),
    (r"\u00f7", " divided by "),
    (r"\u221a", " square root of "),
    (r"[\u2013\u2014]|\.\.\.|--", ", "),
    (r"&", " and "),
    (r"\b(can|don|won|isn|didn|doesn|wasn|couldn|wouldn|haven)t\b", r"\1't"),  # as people type
    (r"^no\. 1\b", "No"),  # how a recogniser completes a lone "No."
    (r"[^\w\s'.,:;?!/+$%@-]|_", " "),
    (r"(?<=[a-z])-(?=\w)|(?<=\d)-(?=[a-z])", " "),
    (r"(?<![a-z'])([ap])\.? ?m\b\.?", r" \1m"),
    (r"(?<=\d)(?!(?:st|nd|rd|th)\b)(?=[a-z]{2})", " "),
    (rf"\b({_DIGIT}|ten|eleven|twelve|thirty)ish\b", r"\1 ish"),
    (r"\bo'? ?clock\b", "oclock"),
    (r"\ba (hundred|thousand|million|billion)\b", r"one \1"),
    # A "thirty second timer" is not the 32nd.
    (r"(?<=ty) second(?= (?:timer|countdown|alarm|break|rest|interval|delay)s?\b)", " seconds"),
    (r"\bhalf a dozen\b", "six"),
    (r"\ba dozen\b", "twelve"),
    (r"^(?:just )?a (?:couple|pair)\b(?! of)", "two"),
    # "eight hundred five five five" is dictation, and not 805.
    (rf"\b(hundred|thousand)(?= {_DIGIT} {_DIGIT}\b)", r"\1,"),
)

FUNCTION_WORDS = frozenset(
    """a about actually after again ah all also alright am an and any anything are around as at be
    because been before but by can can't cheers could did didn't do does doesn't don't er erm fine
    for from get give go going good got great had has have having he hello her here hey hi him his
    hmm how huh i i'd i'll i'm i've if in instead into is isn't it it'll it's its just know let
    let's like make maybe me mean meant mhm might mm much must my need no nope not nothing now of oh
    ok okay on only oops or our out please put rather really right said say shall she should so some
    something sorry sure than thank thanks that that's the their them then there there's these they
    think this those to too trouble uh um under up us use very wait want was we we'd we'll we're
    well were what what's when where which who why will with would wrong yeah yep yes you you're
    your""".split()  # noqa: SIM905
)


@dataclass(frozen=True)
class Found:
    """Words that give a value: several options if ambiguous, none if impossible."""

    start: int
    end: int
    options: tuple[Value, ...]
    unclear: bool = False  # it has no options, and yet may be possible


def normalise(text: str) -> str:
    """Numbers become figures. Capitals are kept, since they mark names."""
    text = text[:LONGEST_TURN]
    if "(" in text and search(_SUM_IN_BRACKETS, text):
        text = text.replace("(", " open bracket ").replace(")", " close bracket ")
    text = unicodedata.normalize("NFKC", _respelled(text, _BEFORE_FOLDING))
    text = _respelled(text, _BEFORE_FIGURES)
    text = alpha2digit(" ".join(text.split()), "en", threshold=0)
    return re.sub(r"\d{40,}", " ", text)


def _respelled(text: str, table: Iterable[tuple[str, str]]) -> str:
    for pattern, replacement in table:
        text = re.sub(pattern, replacement, text, flags=re.IGNORECASE)
    return text


def words(text: str) -> list[str]:
    return re.findall(r"[\w']+", text.lower())


def content_words(text: str) -> list[str]:
    return [word for word in words(text) if word not in FUNCTION_WORDS]


def first_words(sentences: Iterable[str]) -> set[str]:
    return {word for sentence in sentences for word in words(sentence)[:1]}


def unaccented(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))


def blank(text: str, start: int, end: int) -> str:
    return text[:start] + TAKEN * (end - start) + text[end:]


def blank_all(text: str, founds: Iterable[Found]) -> str:
    return reduce(lambda rest, found: blank(rest, found.start, found.end), founds, text)


def search(pattern: str, text: str) -> re.Match[str] | None:
    return re.search(pattern, text, re.IGNORECASE)


def scan(pattern: str, text: str) -> Iterator[re.Match[str]]:
    return re.finditer(pattern, text, re.IGNORECASE)
