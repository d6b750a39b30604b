"""Words that embed almost alike and yet need different answers: Saturday and Sunday."""

import re
from collections.abc import Mapping, Sequence
from datetime import date

from appliance.language.en.text import FUNCTION_WORDS, normalise, words
from appliance.language.en.values.almanac import MONTHS, WEEKDAYS

Specifics = Mapping[str, frozenset[str]]

_DAYS = tuple(day.lower() for day in WEEKDAYS)
_KINDS = {
    "day": (*_DAYS, "christmas", "easter", "thanksgiving", "holiday"),
    "season": (
        *(month.lower() for month in MONTHS),
        *("spring", "summer", "autumn fall", "winter"),
    ),
    "when": ("today tonight", "tomorrow", "yesterday"),
    "meal": ("breakfast", "brunch", "lunch lunchtime", "dinner supper"),
    "age": ("adult", "child children kid", "student", "senior pensioner"),
    "sex": ("men man gent male", "women woman ladies female"),
    "compass": ("north", "south", "east", "west"),
    "stay": ("checkin", "checkout"),
    "journey": ("arrival", "departure"),
    "diet": ("vegan", "vegetarian", "gluten", "halal", "kosher", "dairy lactose", "nut peanut"),
}
_MEMBERS = {
    word: (kind, frozenset({member.split()[0]}))
    for kind, members in _KINDS.items()
    for member in members
    for word in member.split()
} | {"weekend": ("day", frozenset(_DAYS[5:])), "weekday": ("day", frozenset(_DAYS[:5]))}
_FROM_TODAY = {"today": 0, "tonight": 0, "tomorrow": 1}
_DAY = "|".join(_DAYS)


def _member(word: str) -> tuple[str, frozenset[str]] | None:
    return _MEMBERS.get(word) or _MEMBERS.get(word.removesuffix("s").removesuffix("'"))


def is_calendar_word(word: str) -> bool:
    member = _member(word)
    return member is not None and member[0] in ("day", "when", "season") and word != "may"


def _span_of_days(match: re.Match[str]) -> str:
    first, last = _DAYS.index(match[1]), _DAYS.index(match[2])
    return " ".join(_DAYS[(first + step) % 7] for step in range((last - first) % 7 + 1))


def specifics(text: str, today: date | None = None) -> Specifics:
    text = normalise(text)
    plain = re.sub(rf"({_DAY})s? (?:to|through|till|until) ({_DAY})", _span_of_days, text.lower())
    plain = re.sub(r"\bcheck(?:ing)? (in|out)\b", r"check\1", plain)
    plain = re.sub(r"\bmay (?=i|we|be)\b|\b(?:the|this|that|which|no) 1\b|\b1 of\b", " ", plain)
    found: dict[str, frozenset[str]] = {}
    for word in words(plain):
        if today and word in _FROM_TODAY:
            day = _DAYS[(today.weekday() + _FROM_TODAY[word]) % 7]
            found["day"] = found.get("day", frozenset()) | {day}
        number = re.fullmatch(r"(\d+)(?:st|nd|rd|th)?", word)
        if member := ("number", frozenset({number[1]})) if number else _member(word):
            found[member[0]] = found.get(member[0], frozenset()) | member[1]
    capitals = words(" ".join(re.findall(r"(?<=[\w,] )[A-Z][a-z]+", text)))
    if names := {word for word in capitals if not _member(word) and word not in FUNCTION_WORDS}:
        found["name"] = frozenset(names)
    return found


def subject_of(wordings: Sequence[str], reply: str) -> Specifics:
    """What an answer is tied to, as against what its wordings merely use as examples."""
    asked, said = [specifics(wording) for wording in wordings], specifics(reply)
    subject = {}
    for kind in {kind for found in asked for kind in found}:
        named = [found[kind] for found in asked if kind in found]
        anywhere, shared = frozenset.union(*named), frozenset.intersection(*named)
        if kind in ("name", "number", "season"):
            if shared and (len(named) == len(asked) or shared & said.get(kind, frozenset())):
                subject[kind] = anywhere if kind == "season" else shared
        elif (shared and 2 * len(named) >= len(asked)) or anywhere & said.get(kind, frozenset()):
            subject[kind] = anywhere
    return subject


def without(text: str, kinds: Specifics) -> str:
    """Take out the words that a follow-up replaces."""
    kept: list[str] = []
    for word in normalise(text).split():
        kind = specifics(f"of {word}" if kept else word, date.min)
        if not kind.keys() & kinds.keys():
            kept.append(word)
    return " ".join(kept)
