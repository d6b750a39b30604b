"""Turns written text into the words that a person would say, one written word at a time.

Keeping the written words apart is what lets the voice give each its time. What comes out is only
letters and plain punctuation, so no markup can reach the phonemiser.
"""

import re
import unicodedata
from collections.abc import Mapping
from typing import NamedTuple

from appliance.language.en.aloud import abbreviations as short
from appliance.language.en.aloud import numerals

_PLAIN_MARKS = str.maketrans(
    dict.fromkeys("\u2018\u2019", "'")
    | dict.fromkeys("\u201c\u201d", '"')
    | dict.fromkeys("\u2010\u2011\u2012\u2013", "-")
    | dict.fromkeys("\u2122\u00ae\u00ad\u200b\ufeff", "")
    | {"\u2044": "/", "\u00ba": "°", "\u00b2": " squared", "\u00b3": " cubed"}
)
_MARKUP = re.compile(r"\]\([^)]*\)|</?[a-zA-Z][a-zA-Z0-9]*/?>|^[:;]-?[()DP]$|^#+(?!\d)|^>+$")
_EDGES = re.compile(r"""([\s"'(\[{<*_`]*)(.*?)([\s"')\]}>*_`~.,;:!?\u2014]*)""", re.DOTALL)
_ADDRESS = re.compile(
    r"(?:https?://|www\.)\S+|[\w.+-]+@[\w.-]+|[\w.-]+\.(?:com|org|net|edu|gov|io|uk)(?:/\S*)?",
    re.IGNORECASE,
)
_IN_ADDRESS = {".": "dot", "/": "slash", "@": "at", "-": "dash", "_": "underscore", "+": "plus"}
_SYMBOLS = {
    "&": "and",
    "+": "plus",
    "=": "equals",
    "@": "at",
    "%": "percent",
    "°": "degrees",
    "~": "about",
    "\u00d7": "times",
    "\u00f7": "divided by",
    "\u2212": "minus",
    "\u2192": "to",
}
_BETWEEN_NUMBERS = {"-": "to", "*": "times", "x": "times", "/": "over"}
_COMPARISONS = {"<": "less than", ">": "more than"}
_HALF_OF_DAY = re.compile(r"([ap])\.?m", re.IGNORECASE)
_AMOUNT = re.compile(rf"(?:\d*-)?(?:{numerals.NUMBER})")
_SCALES = ("thousand", "million", "billion", "trillion")
_LONGEST_WORD = 200  # characters; the rest of such a word is not said
_CODE_WORDS = ("code", "pin", "extension", "ext", "zip", "reference", "ending", "call", "dial")


class _Token(NamedTuple):
    lead: str
    core: str
    trail: str

    @property
    def numeric(self) -> bool:
        return any(letter.isdigit() for letter in self.core)


_NOTHING = _Token("", "", "")


class Speakable:
    def __init__(self, pronunciations: Mapping[str, str] | None = None) -> None:
        """A written form in small letters matches in any case; one with capitals only as it is."""
        own = {_key(written): said for written, said in (pronunciations or {}).items()}
        built_in = {_key(written): said for written, said in short.PRONUNCIATIONS.items()}
        self._tables = (own, built_in)
        self._longest = max(len(key) for key in own | built_in)

    def __call__(self, text: str) -> list[str]:
        """What to say for each word of `text.split()`: "" where nothing."""
        tokens = [_token(word) for word in text.split()]
        said: list[str] = []
        while len(said) < len(tokens):
            said += self._from_table(tokens, len(said)) or [_say(tokens, len(said))]
        return [_plain(words) for words in said]

    def _from_table(self, tokens: list[_Token], at: int) -> list[str]:
        for count in range(min(self._longest, len(tokens) - at), 0, -1):
            *first, last = (token.core for token in tokens[at : at + count])
            stem = last.removesuffix("'s")
            for ending, key in (("", (*first, last)), (last[len(stem) :], (*first, stem))):
                if (said := self._look_up(key)) is not None:
                    return _share(said + ending + _pause(tokens[at + count - 1].trail), count)
        return []

    def _look_up(self, key: tuple[str, ...]) -> str | None:
        forms = (key, tuple(word.lower() for word in key))
        found = (table[form] for table in self._tables for form in forms if form in table)
        return next(found, None) if any(key) else None


def _key(written: str) -> tuple[str, ...]:
    return tuple(_token(word).core for word in written.split())


def _share(said: str, count: int) -> list[str]:
    words = said.split()
    size = len(words)
    return [" ".join(words[size * n // count : size * (n + 1) // count]) for n in range(count)]


def _token(word: str) -> _Token:
    word = re.sub(r"(?<=\d)(?=[\u00bc-\u00be])", " and ", word[:_LONGEST_WORD])
    word = unicodedata.normalize("NFKC", word.translate(_PLAIN_MARKS)).replace("\u2044", "/")
    if word in _BETWEEN_NUMBERS or word in _COMPARISONS:
        return _Token("", word, "")
    word = "".join(" " if _is_picture(letter) else letter for letter in _MARKUP.sub(" ", word))
    match = _EDGES.fullmatch(word)
    assert match
    return _Token(*match.groups())


def _is_picture(letter: str) -> bool:
    kind = unicodedata.category(letter)
    return (kind in ("So", "Sk", "Me") and letter != "°") or kind[0] == "C" or letter == "\ufe0f"


def _pause(trail: str) -> str:
    marks = (mark for mark in "?!,;:." if mark in trail)
    return next(marks, "," if ")" in trail or "\u2014" in trail else "")


def _say(tokens: list[_Token], at: int) -> str:
    token = tokens[at]
    before = tokens[at - 1] if at else _NOTHING
    after = tokens[at + 1] if at + 1 < len(tokens) else _NOTHING
    if (said := _short_form(before, token, after)) is not None:
        last = after is _NOTHING
        return said + _pause(token.trail if last else token.trail.removeprefix("."))
    if token.core == "-" and before.numeric and any(other.core == "=" for other in tokens):
        return "minus"
    if token.numeric:
        said = _digit_group(tokens, at) or _number_in_context(before, token, after)
    else:
        said = _word_in_context(before, token, after)
    return (_word(token.core) if said is None else said) + _pause(token.trail)


def _short_form(before: _Token, token: _Token, after: _Token) -> str | None:
    """The reading of a word whose full stop, if it has one, is no pause."""
    core, dotted = token.core, token.trail.startswith(".")
    named = before.core[:1].isupper() or before.core[:1].isdigit()
    if core in short.STREETS and named and not before.trail:
        name_follows = after.core[:1].isupper() and token.trail in ("", ".")
        if not name_follows:
            return short.STREETS[core]
    if said := short.LEADING.get(core) or short.LEADING.get(core.lower()):
        return said
    if core in short.TRAILING:
        return short.TRAILING[core]
    if dotted and after.numeric and core in short.BEFORE_NUMBERS:
        return short.BEFORE_NUMBERS[core]
    if (half := _HALF_OF_DAY.fullmatch(core)) and (before.numeric or "." in core):
        return numerals.half_of_day(half[1])
    if token.numeric and core.lower().endswith(".m"):
        return _word(core)
    if core in short.UNITS and _AMOUNT.fullmatch(before.core) and not before.trail:
        size = core == "oz" and after.core.isalpha() and after.core not in ("of", "and", "or")
        return numerals.unit(core, "1" if size else before.core)  # a twelve ounce cup
    if re.fullmatch(r"(?:[A-Z]\.)*[A-Z]", core) and dotted:
        return " ".join(map(_letter, core.split(".")))
    return _calendar_name(before, token, after)


def _calendar_name(before: _Token, token: _Token, after: _Token) -> str | None:
    """Jan and Sun are also a name and a star, so they need a date or a range around them."""
    dated = any(
        near.numeric or near.core in ("-", "to", *short.SHORT_MONTHS, *short.SHORT_WEEKDAYS)
        for near in (before, after)
    )
    if token.core in short.SHORT_MONTHS and (before.numeric or after.numeric):
        return short.SHORT_MONTHS[token.core]
    if token.core in ("Sat", "Sun", "Wed") and (not dated or before.core.lower() == "the"):
        return None
    return short.SHORT_WEEKDAYS.get(token.core)


def _letter(letter: str) -> str:
    return "ay" if letter == "A" else letter  # alone, espeak takes it for the article


def _digit_group(tokens: list[_Token], at: int) -> str | None:
    """The reading of a part of a telephone number that is written with spaces."""

    def is_group(token: _Token) -> bool:
        return re.fullmatch(r"\+?\d[\d-]*", token.core) is not None

    first = last = at
    while first and is_group(tokens[first - 1]) and tokens[first - 1].trail in ("", ")"):
        first -= 1
    while last + 1 < len(tokens) and tokens[last].trail in ("", ")") and is_group(tokens[last + 1]):
        last += 1
    count = sum(letter.isdigit() for token in tokens[first : last + 1] for letter in token.core)
    core = tokens[at].core
    if first == last or count < 7 or not is_group(tokens[at]):
        return None
    breath = "," if at < last and len(core) > 1 and not tokens[at].trail else ""
    return ("plus " if core[0] == "+" else "") + numerals.digits(core) + breath


def _is_month(token: _Token) -> bool:
    return token.core in short.MONTHS or token.core in short.SHORT_MONTHS


def _number_in_context(before: _Token, token: _Token, after: _Token) -> str | None:
    core = token.core
    following = "" if token.trail else after.core
    time = re.fullmatch(r"(?:(\d[\d:]*)-)?(\d{1,2})(?:[:.](\d\d))?", core)
    if time and _HALF_OF_DAY.fullmatch(following):
        return (f"{_word(time[1])} to " if time[1] else "") + numerals.clock(time[2], time[3], "")
    if following in _SCALES and re.fullmatch(f"{numerals.SIGN}({numerals.NUMBER})", core):
        return numerals.number(core[1:])
    if re.fullmatch(r"0?[1-9]|[12]\d|3[01]", core):
        if _is_month(before) and (before.trail == "" or before.core in short.SHORT_MONTHS):
            return numerals.ordinal(core)
        if following and _is_month(after):
            return f"{'' if before.core.lower() == 'the' else 'the '}{numerals.ordinal(core)} of"
    if core.isdecimal() and len(core) > 2 and before.core.lower() in _CODE_WORDS:
        return numerals.digits(core)
    if re.fullmatch(r"\d/\d", core) and before.core.isdecimal() and not before.trail:
        return f"and {_word(core)}"
    counts = following in short.UNITS or re.fullmatch("[a-z]{3,}s|people", following)
    return numerals.number(core) if counts and core.isdecimal() else None


def _word_in_context(before: _Token, token: _Token, after: _Token) -> str | None:
    core = token.core
    if core in _COMPARISONS:
        return _COMPARISONS[core] if after.numeric else ""
    if core in _BETWEEN_NUMBERS:
        days = {*short.WEEKDAYS, *short.SHORT_WEEKDAYS}
        counted = (before.numeric or _HALF_OF_DAY.fullmatch(before.core)) and after.numeric
        if counted or (core == "-" and {before.core, after.core} <= days):
            return _BETWEEN_NUMBERS[core]
        return {"x": "x", "-": "," if before.core else ""}.get(core, "")
    if core in _SCALES and before.core[:1] in numerals.CURRENCIES and not before.trail:
        return f"{core} {numerals.CURRENCIES[before.core[0]][1]}"
    if core in numerals.CURRENCIES:
        return numerals.CURRENCIES[core][1]
    if core == "A" and (token.trail or (before.core and not before.trail) or len(after.core) == 1):
        return _letter(core)
    return None


def _word(core: str) -> str:
    if _ADDRESS.fullmatch(core):
        return _address(core)
    if re.fullmatch(r"[A-Z](?:-[A-Z])+", core):
        return ", ".join(map(_letter, core.split("-")))
    if said := numerals.numeral(core):
        return said
    ends = core.split("-")
    if len(ends) == 2:
        days = [short.SHORT_WEEKDAYS.get(end, end) for end in ends]
        if set(days) <= {*short.WEEKDAYS} or set(ends) <= {*short.MONTHS}:
            return " to ".join(days)
        if all(readings := [numerals.numeral(end) or "" for end in ends]):
            return " to ".join(readings)
    if (rate := re.fullmatch(r"(.*\d)/([a-z]+)", core)) and (said := numerals.numeral(rate[1])):
        return f"{said} per {short.UNITS.get(rate[2], (rate[2],))[0]}"
    if re.search(r"[ \u2014]", core):
        return ", ".join(" ".join(map(_word, part.split())) for part in core.split("\u2014"))
    return _mixed(core)


def _address(core: str) -> str:
    core = re.sub(r"^https?://|[?#].*", "", core, flags=re.IGNORECASE).rstrip("/")
    parts = re.findall(r"[^\W\d_]+|\d+|.", core.lower())
    names = _IN_ADDRESS | {"www": "W W W", "io": "I O", "uk": "U K", "edu": "E D U"}
    return " ".join(numerals.digits(part) or names.get(part, part) for part in parts)


def _mixed(core: str) -> str:
    """Letters, numbers and signs in one word, as in B12, 10-minute or R&D."""
    core = re.sub(r"(?<![^\W\d])A(?=[\d&])|(?<=[\d&])A\b", " ay ", core)
    core = re.sub(r"(?<=\d)\*(?=\d)", " times ", core)
    core = re.sub(
        rf"({numerals.SIGN})?({numerals.NUMBER})",
        lambda m: f" {numerals.price(m[1], m[2]) if m[1] else numerals.number(m[2])} ",
        core,
    )
    return "".join(f" {_SYMBOLS[sign]} " if sign in _SYMBOLS else sign for sign in core)


def _plain(said: str) -> str:
    """Latin letters, and marks only where they are pauses: espeak would name any other."""
    said = re.sub(r"\d+", lambda match: f" {numerals.number(match[0])} ", said)
    said = re.sub(r"[^A-Za-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u024f'.,;:!?-]", " ", said)
    said = re.sub(r"[.,;:!?]+(?=\S)|(?<!\w)[-']+|-+(?!\w)", " ", said)
    return re.sub(r" (?=[.,;:!?])", "", " ".join(said.split()))
