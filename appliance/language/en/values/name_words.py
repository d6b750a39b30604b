"""Decides whether the words at some place in a sentence could be a name, and where it ends."""

import re
from collections.abc import Container
from dataclasses import dataclass

from appliance.language.en.text import FUNCTION_WORDS, Found, search
from appliance.language.en.values.almanac import MONTHS, WEEKDAYS
from appliance.language.en.values.lexicon import Kind, letters, lexicon

WORD = r"[^\W\d_]+(?:['-][^\W\d_]+)*"
TITLES = frozenset({"mr", "mrs", "ms", "mx", "miss", "mister", "dr", "doctor", "prof", "professor"})
MONTH_NAMES = frozenset({"april", "may", "june", "august"})
_PARTICLES = frozenset("van von de der den del da di du dos la le bin ibn al el".split())  # noqa: SIM905
_SMALL_NAMES = frozenset({"will", "may", "an", "he", "do", "so", "oh", "good"})
# Words that stand next to names so often that they are never taken for part of one.
_BESIDE_NAMES = (
    FUNCTION_WORDS
    | {name.lower() for name in (*WEEKDAYS, *MONTHS)} - MONTH_NAMES - {"march"}
    | frozenset(
        """afternoon book booked booking breakfast called calling cancel change correct dinner
        evening incorrect last lunch meet meeting morning name names next night number oclock order
        pardon party people phone pm repeat reservation same see seeing speaking spell spelled
        spelling spelt stop surname table telephone time today tomorrow tonight try visit
        visiting""".split()  # noqa: SIM905
    )
)
_ORDERS = frozenset({"ask", "call", "contact", "find", "ring", "tell", "text", "write"})
_NEXT = re.compile(rf" *({WORD})(?![\w'])")
_MOST_WORDS = 5
CLOSES = (
    r"^ *(?:$|[^\w\s]|(?:please|thanks?|cheers|here|speaking|then|but|or|for|from|at|on|with|"
    r"spel\w+|that's|not|no|sorry|as in|like the|(?:and )?(?:i|we)|and (?:my|the|it|can)|"
    r"is (?:fine|good|ok|okay|my|the)|(?:will|would|should) (?:do|be)|works|\d+)\b)"
)


@dataclass(frozen=True)
class _Word:
    text: str
    end: int
    kind: Kind
    capital: bool  # and not just because a sentence begins with it
    leads: bool  # it could be the first of several

    @property
    def small(self) -> bool:
        return self.text.lower() in _SMALL_NAMES


def name_at(text: str, start: int, listed: Container[str] = ()) -> Found | None:
    """It is `unclear` if it may as well be no name. `listed` has the operator's own names."""
    words = _words_at(text, start, listed)
    while words and (_is_lead_in(words[-1]) or not _may_end(words, text)):
        words.pop()
    if not words or len("".join(word.text for word in words)) < 2:
        return None
    first, end = words[0], words[-1].end
    start = first.end - len(first.text)
    if _is_surely_name(words):
        return Found(start, end, (_written(words),))
    strong = any(word.kind >= Kind.UNKNOWN for word in words)
    if len(words) > 1 and not strong and min(word.kind for word in words) is Kind.WORD:
        return None
    # A word before a whole name is no part of it: "meeting Ada Byron".
    return None if len(words) > 2 and strong else Found(start, end, (), unclear=True)


def _is_surely_name(words: list[_Word]) -> bool:
    first, *others = words
    if first.text.lower() in TITLES or not others:
        return bool(others) or first.kind >= Kind.OFTEN_NAME
    if not any(word.kind >= Kind.UNKNOWN for word in words):
        return first.leads and all(word.kind >= Kind.OFTEN_NAME for word in others)
    if first.leads or first.capital or first.kind is Kind.OFTEN_NAME:
        return True
    # Any word can be a first name, as in "Comfort Okafor", but not in "Ask Okafor" or "Cool, Ada".
    surname = others[0].capital and others[0].text.lower() not in lexicon().given_names
    return surname and first.text.istitle() and first.text.lower() not in _ORDERS


def is_only_words(name: str) -> bool:
    """Whether a name could also be read as plain English, as "Will Long" can."""
    parts = name.lower().split()
    return parts[0] not in TITLES and all(lexicon().kind(part) < Kind.UNKNOWN for part in parts)


def _words_at(text: str, start: int, listed: Container[str]) -> list[_Word]:
    words: list[_Word] = []
    while len(words) < _MOST_WORDS and (match := _NEXT.match(text, start)):
        word = _word(match, listed)
        if not word or not (_joins(word, words) if words else _opens(word, text)):
            break
        words.append(word)
        dotted = _is_lead_in(word) or len(word.text) == 1
        start = word.end + (dotted and text[word.end : word.end + 1] == ".")
    return words


def _word(match: re.Match[str], listed: Container[str]) -> _Word | None:
    word, text = match[1], match.string
    low, before = word.lower(), text[: match.start(1)]
    opens = not search(r"[\w,#] +$|\b(?:mrs?|ms|dr)\. $", before)
    capital = word[0].isupper() and not opens and not text.isupper()
    if len(word) == 1:
        initial = word.isupper() and (word not in "AI" or text[match.end() :].startswith(". "))
        return _Word(word, match.end(), Kind.OFTEN_NAME, capital, True) if initial else None
    if low in MONTH_NAMES and _is_date(before, text[match.end() :]):
        return None
    kind = Kind.OFTEN_NAME if low in MONTH_NAMES else lexicon().kind(low)
    own = letters(low) in listed
    if low in _BESIDE_NAMES and low not in _SMALL_NAMES and not (own and capital):
        return None
    if own or low in _PARTICLES or (low in _SMALL_NAMES and capital):
        kind = max(kind, Kind.OFTEN_NAME)
    given = own or low in lexicon().given_names or low in TITLES | _PARTICLES | _SMALL_NAMES
    return _Word(word, match.end(), kind, capital, given or kind >= Kind.UNKNOWN)


def _is_date(before: str, after: str) -> bool:
    ahead = search(r"\b(?:in|of|on|for|next|this|until|early|late|\d+(?:st|nd|rd|th)?) $", before)
    return bool(ahead or search(r"^ (?:the )?\d", after))


def _opens(word: _Word, text: str) -> bool:
    """ "An Nguyen" and "will long" are names, "an apple" and "will you" are not."""
    if not word.small:
        return True
    after = text[word.end :]
    if word.text.lower() in ("will", "may"):
        return not search(r"^ (?:#|(?:i|we|you|it|do|be|that|this)\b)", after)
    named = word.text.istitle() and re.match(r" [A-Z][a-z]", after)
    return bool(named) and (word.capital or word.text in ("An", "He", "Do"))


def _joins(word: _Word, earlier: list[_Word]) -> bool:
    last = earlier[-1]
    if _is_lead_in(word):
        return word.text.lower() in _PARTICLES or _is_lead_in(last)
    if word.capital:
        return True
    # Whoever gives names capitals has ended the name. A sentence's first word shows nothing.
    if word.text.islower() and last.capital and not _is_lead_in(last):
        return False
    if word.small:
        return word.text.lower() in ("will", "may")
    if word.kind is Kind.SELDOM_NAME:
        return len(earlier) == 1 or _is_lead_in(last)
    return word.kind >= Kind.OFTEN_NAME


def _may_end(words: list[_Word], text: str) -> bool:
    """In "dana call me back", the name ends before "call"."""
    last, after = words[-1], text[words[-1].end :]
    if len(words) == 1 or last.capital or last.kind >= Kind.UNKNOWN:
        return True
    if last.small:
        return not search(r"^ (?!please|thank)\w", after)
    return (last.kind is Kind.OFTEN_NAME and len(words) == 2) or bool(search(CLOSES, after))


def _is_lead_in(word: _Word) -> bool:
    low = word.text.lower()
    return low in TITLES or (low in _PARTICLES and word.text.islower() and low not in ("al", "le"))


def _written(words: list[_Word]) -> str:
    parts = [_capitalised(word.text) for word in words]
    for index, word in enumerate(words[1:-1], 1):
        if word.text in _PARTICLES:
            parts[index] = word.text
    return " ".join(parts)


def _capitalised(word: str) -> str:
    """Capitals inside a word are the writer's own: McKay."""
    if word.islower() or word.isupper():
        return word.title()
    return re.sub(r"(?:^|(?<=-)|(?<=^.'))[a-z]", lambda first: first[0].upper(), word)
