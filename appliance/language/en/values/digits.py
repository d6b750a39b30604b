"""Finds dictated numbers, such as a telephone's."""

import re
from collections.abc import Iterator

from appliance.language.en.text import Found, scan, search

_SOUND_ALIKES = {"oh": "0", "o": "0", "nought": "0", "won": "1", "ate": "8"}
_SOUND_ALIKES_INSIDE = {"to": "2", "too": "2", "for": "4"}
_TIMES = {"double": 2, "triple": 3, "treble": 3}
_GAP = r"[ ,.-]*"
_COUNTED = (
    r"am|pm|oclock|people|persons|of (?:us|them|whom|which)|guests|adults|kids|children|"
    r"(?:minute|hour|day|night|week|year)s?|moment|2nd|sec"
)
_PIECE = (
    rf"(?:(?:{'|'.join(_TIMES)}) )?"
    rf"(?:\d++(?![a-z]|:\d| (?:{_COUNTED})\b)|"
    rf"\b(?:{'|'.join(_SOUND_ALIKES)})\b)"
)
# "For" is a 4 only between single digits.
_INSIDE = rf"(?<!\d\d){_GAP}\b(?:{'|'.join(_SOUND_ALIKES_INSIDE)})\b(?={_GAP}\d{_GAP}\d)"
_RUN = rf"(?<![\w:])\+?(?!oh?,){_PIECE}(?:{_INSIDE}|{_GAP}(?:dash )?{_PIECE})*"
# What stands before a number that names a thing, and counts nothing.
LABEL = (
    r"\b(?:ext(?:ension|n)?|x|press|option|table|room|seat|flat|apartment|unit|suite|floor|level|"
    r"gate|platform|bus|route)\.?(?: number)?(?: is)? $"
)


def as_dictation(text: str) -> str:
    """Where digits were asked for, "for one five" begins with a 4."""
    opening = rf"(^|\bis |\bit's )({'|'.join(_SOUND_ALIKES_INSIDE)})\b(?=(?:{_GAP}{_PIECE}){{2}})"
    return re.sub(
        opening, lambda m: m[1] + _SOUND_ALIKES_INSIDE[m[2].lower()], text, flags=re.IGNORECASE
    )


def find_digits(text: str) -> Iterator[Found]:
    for run in scan(_RUN, text):
        said = _without_tail(run[0], text[run.end() :])
        if re.search(r"\d", said):
            yield Found(run.start(), run.start() + len(said), (_figures(said),))


def _without_tail(run: str, after: str) -> str:
    """The number ends at the comma in "555 0142, 9 to 5" and in "555 0142, oh and one thing"."""
    if search(r"^ (?:to|till?|until|more|other|is|are)\b", after):
        run = re.sub(r"(?<=\d\d)[,.] \d\d?$", "", run)
    if search(r"^,? (?:and|no|wait|sorry|also|by|i|we|actually)\b", after):
        run = re.sub(r"(?i)(?<=\d\d)[,.]? oh$", "", run)
    return run


def _figures(run: str) -> str:
    figures, times = "", 1
    for piece in re.findall(r"\d+|[a-z]+", run.lower()):
        if piece in _TIMES:
            times = _TIMES[piece]
        elif piece != "dash":
            piece = (_SOUND_ALIKES | _SOUND_ALIKES_INSIDE).get(piece, piece)
            figures += piece[0] * times + piece[1:]
            times = 1
    return figures
