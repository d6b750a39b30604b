"""Finds dictated numbers, such as a telephone's."""

import re
from collections.abc import Iterator

from appliance.language.en.text import Found, scan

_SOUND_ALIKES = {"oh": "0", "o": "0", "nought": "0", "won": "1", "ate": "8"}
_SOUND_ALIKES_INSIDE = {"to": "2", "too": "2", "for": "4"}
_TIMES = {"double": 2, "triple": 3, "treble": 3}
_GAP = r"[ ,.-]*"
_PIECE = (
    rf"(?:(?:{'|'.join(_TIMES)}) )?"
    r"(?:\d++(?![a-z]|:\d| (?:am|pm|oclock|people|of us|guests|adults)\b)|"
    rf"\b(?:{'|'.join(_SOUND_ALIKES)})\b)"
)
# "For" is a 4 only between single digits.
_INSIDE = rf"(?<!\d\d){_GAP}\b(?:{'|'.join(_SOUND_ALIKES_INSIDE)})\b(?={_GAP}\d{_GAP}\d)"
_RUN = rf"(?<![\w:])\+?(?!oh?,){_PIECE}(?:{_INSIDE}|{_GAP}(?:dash )?{_PIECE})*"


def as_dictation(text: str) -> str:
    """Where digits were asked for, "for one five" begins with a 4."""
    opening = rf"(^|\bis |\bit's )({'|'.join(_SOUND_ALIKES_INSIDE)})\b(?=(?:{_GAP}{_PIECE}){{2}})"
    return re.sub(
        opening, lambda m: m[1] + _SOUND_ALIKES_INSIDE[m[2].lower()], text, flags=re.IGNORECASE
    )


def find_digits(text: str) -> Iterator[Found]:
    for run in scan(_RUN, text):
        if re.search(r"\d", run[0]):
            yield Found(*run.span(), (_figures(run[0]),))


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
