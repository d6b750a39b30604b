"""Tells a question about this place's opening hours from one about anything else that opens."""

from collections.abc import Iterable

from appliance.language.en.phrases import OF_HOURS
from appliance.language.en.text import content_words, search, words

_OPENING = (
    r"\b(?:(?:re)?open(?:s|ing)?|clos(?:e|es|ed|ing)|shuts?|(?:un)?lock(?:ed)?|staffed|manned|^hours|"
    r"start serving|"
    r"(?:your|the|\w+'s|\w+day|weekend|holiday|business|office|working|what) hours|"
    r"(?:when's|when is|what time is) (?:your )?lunch|(?:are you|anyone|anybody)(?: be)? "
    r"(?:here|in|working) (?:on|at|after|before|until|till|tomorrow|today|over))\b"
)
_DO_YOU_DO = r"\bdo you (?:do|work) (?:late |early )?(?:#|(?:even|morn)ings|nights|week\w+s)"
_OPEN_TO_BOOK = r"\b(?:anything|something|have|got|an|any|next|1st|what's) open"
_NOW = r"\b(?:now|still|yet|currently|moment|again|reopen|next|longer)\b"
_AT_WORK = r"\b(?:work(?:s|ing)?|in(?! the)|here|around|hours|on duty)\b"


def asks_hours(rest: str, names: Iterable[str]) -> bool:
    """`rest` is the question without its days and times."""
    if not search(f"{_OPENING}|{_DO_YOU_DO}", rest) or search(_OPEN_TO_BOOK, rest):
        return False
    return says_no_more(rest, names)


def may_be_of_another_place(text: str) -> bool:
    return bool(search(r"\b(?:they|their|its|(?:does|is|will) (?:it|that|he|she))\b", text))


def says_no_more(rest: str, names: Iterable[str] = ()) -> bool:
    own = set(words(" ".join(names)))
    return all(
        word.removesuffix("'s") in own or word in OF_HOURS or word[0].isdigit()
        for word in content_words(rest)
    )


def asks_who_works(rest: str) -> bool:
    return bool(search(_AT_WORK, rest)) and says_no_more(rest, ("dr", "doctor", "nurse"))


def is_about_the_same_day(text: str) -> bool:
    """As the last question, where this one names none."""
    goes_on = search(r"^\W*(?:and|but|so)\b|\b(?:then|that day)\b", text)
    return bool(goes_on) and not search(rf"{_NOW}|\b(?:usually|normally|every|holidays?)\b", text)


def is_about_now(text: str) -> bool:
    if search(_NOW, text):
        return True
    usual = search(
        r"\b(?:hours|times|days|usually|normally|every|\w+ings|morning|all week|\d+|any|"
        r"lunch\w*)\b",
        text,
    )
    return not usual and not search(r"\b(?:when|what time) (?:are|is|do|does)\b.* open\W*$", text)


def is_about_holidays(text: str) -> bool:
    return bool(search(r"\bholidays?\b", text))
