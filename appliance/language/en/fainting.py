"""Tells whether somebody has just fainted, which the tagger misses beside talk of a booking."""

import re

from appliance.language.en.patterns import LONG_AGO
from appliance.language.en.text import search
from appliance.language.en.values.heads import RELATION
from appliance.language.en.values.name_words import TITLES

_TITLED = rf"\b(?:{'|'.join(sorted(TITLES))})\.? \w+"
_STRANGER = r"\b(?:an?|the|this|that) (?:\w+ )?(?:man|woman|lady|child|boy|girl|kids?|children)"
_PERSON = rf"(?:\b(?:s?he|someone|somebody)|{RELATION}|{_TITLED}|{_STRANGER})"
# A screen blacks out and a tent collapses, but whatever opens a sentence and faints is a person.
_DOUBTING = r"(?:i|you|we|they|if|who|has|have|nearly|almost|never|not|nobody|no|ever)\b"
_NAME = rf"^\W*(?!{_DOUBTING})\w+(?: (?!{_DOUBTING})\w+)?"
_JUST = r"(?:'s| has| have)?(?: just)? "

_A_WHILE_AGO = r"(?:\w+ (?:few |couple of )?)?\w+ ago"
_WHEN = rf"{_A_WHILE_AGO}|as|afterwards|all of a sudden|this (?:morning|afternoon|evening)"
_WHERE = r"(?:up|down)stairs|(?:in|out)doors|across"
# With an object, as in "passed out the leaflets", the verb means something else.
_NO_OBJECT = rf"\b(?! (?!(?:{_WHEN}|{_WHERE})\b)(?:the|an?|some|all|of|\w+s)\b)"
_FAINTED = (
    rf"{_PERSON}{_JUST}(?:collapsed|keeled over|blacked out{_NO_OBJECT})"
    rf"|(?:{_PERSON}|{_NAME}){_JUST}(?:fainted|passed out{_NO_OBJECT})"
)


def tells_of_fainting(text: str) -> bool:
    """In "my wife fainted, we booked yesterday", it is the booking that is old."""
    parts = re.split(r"(?i),? (?=we |i )", text)
    return any(search(_FAINTED, part) and not search(LONG_AGO, part) for part in parts)
