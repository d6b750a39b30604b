"""Passwords, codes and numbers to dial: what a listener must copy, symbol by symbol."""

import re

from appliance.language.en.aloud import numerals
from appliance.language.en.aloud.abbreviations import UNITS, letter
from appliance.language.en.aloud.tokens import Place, Token, pause, word_set

PASSWORD_WORDS = word_set("password passwords passphrase passcode passkey pw pwd username login")
CODE_WORDS = word_set(
    "code codes pin extension ext zip postcode reference ref ending combination voucher coupon "
    "promo keycode serial plate registration id"
)
_DIAL_WORDS = word_set("call dial ring phone tel telephone text press enter type key")
_LINKS = word_set("is are it's was now in to number no =")
_NAMES = {
    "_": "underscore",
    "#": "hash",
    "*": "star",
    "!": "exclamation mark",
    "?": "question mark",
    "@": "at sign",
    "$": "dollar sign",
    "£": "pound sign",
    "€": "euro sign",
    "%": "percent sign",
    "&": "ampersand",
    "^": "caret",
    "+": "plus",
    "=": "equals",
    "-": "dash",
    ".": "dot",
    ",": "comma",
    ":": "colon",
    ";": "semicolon",
    "/": "slash",
    "\\": "backslash",
    "|": "vertical bar",
    "~": "tilde",
    "'": "apostrophe",
    '"': "quotation mark",
    "`": "backtick",
    "(": "open bracket",
    ")": "close bracket",
    "[": "open square bracket",
    "]": "close square bracket",
    "{": "open brace",
    "}": "close brace",
    "<": "less than sign",
    ">": "greater than sign",
}
_WRAPPED = re.compile(
    r"""(\*\*|[*`"'\u201c\u2018(\[])(.+?)(?:\1|[\u201d\u2019)\]])([.,;:!?]*)""", re.DOTALL
)
_LONGEST = 64  # characters, as of a Wi-Fi password


def say_code(place: Place) -> str | None:
    """With the pause after it, since a password's last mark may be part of it."""
    code, trail, quoted = _unwrapped(place[0].written)
    if not 0 < len(code) <= _LONGEST:
        return None
    if said := _password(place, code, trail, quoted):
        return said
    said = _dial_string(place, code) or _code(place, code) or _digit_group(place)
    return said and said + pause(trail)


def _unwrapped(written: str) -> tuple[str, str, bool]:
    """Without quotation marks, emphasis or the sentence's own marks."""
    if wrapped := _WRAPPED.fullmatch(written):
        return wrapped[2], wrapped[3] or ")" * (wrapped[1] == "("), wrapped[1] not in "(["
    code = written.rstrip(".,;:!?" + ")" * ("(" not in written))
    return code, written[len(code) :], False


def _is_announced(place: Place, cues: frozenset[str]) -> bool:
    """As in "code 4821", "code: 4821" and "the code for the shed is 4821"."""
    words = place.words_before()
    if not words or "," in place[-1].trail:
        return False
    linked = words[0] in _LINKS - {"in", "to"} or ":" in place[-1].trail
    nearest = next((word for word in words if word and word not in _LINKS), "")
    return nearest in cues or (linked and not cues.isdisjoint(words))


def _password(place: Place, code: str, trail: str, quoted: bool) -> str | None:
    announced = _is_announced(place, PASSWORD_WORDS)
    if re.fullmatch(r"[A-Z]?[a-z]+(?:[-'][a-z]+)*|[A-Z]+", code):
        labelled = ":" in place[-1].trail and (trail or not place[1].core)
        if not (announced and (quoted or labelled)):
            return None
        return f"{code}, spelled {_spelled(code, cased=True)}{pause(trail)}"
    if announced:
        counts = code.isdecimal() and _counts(place)
        if (
            counts
            or not re.search(r"\w", code)
            or re.search(r"://|@\w+\.\w|\.(?:com|org|net)\b", code)
        ):
            return None
    elif not re.fullmatch(r"(?=.*\d)(?=.*[A-Za-z]{2})\w+[_#!^][\w#!^$@%&*]*\w", code):
        return None
    if not quoted and not code.isdecimal() and (marks := re.match(r"!+|[!?]+(?=[.,;])", trail)):
        code, trail = code + marks[0], trail[marks.end() :] or ("," if place.following else ".")
    return _spelled(code, cased=True) + pause(trail)


def _counts(place: Place) -> bool:
    """As in "the code is 100 characters long"."""
    noun = re.fullmatch(r"(?!\w*(?:ss|us|ens|ves|cks|orks|ets|ways)$)[a-z]{3,}s", place.following)
    return bool(noun) or place.following in UNITS


def _dial_string(place: Place, code: str) -> str | None:
    if not re.fullmatch(r"[\d*#]+", code):
        return None
    told = not _DIAL_WORDS.isdisjoint(place.words_before())
    if code in ("*", "#"):
        key = place[1].lower in ("key", "button") or (told and place[-1].core)
        return _NAMES[code] if key else None
    keyed = re.fullmatch(r"\*+#?\d+|[\d*#]*\d[\d*#]*#|\*\d+(?:\*\d+)+", code)
    announced = _is_announced(place, CODE_WORDS | _DIAL_WORDS) and len(code) > 2
    texted = place[-1].lower in ("to", "on") and told and len(code) > 2 and code[-2:] != "00"
    texted = texted or (place[-1].lower == "to" and "text" in place.words_before())
    numbered = place[-1].lower in ("number", "is") and "number" in place.words_before()[:2]
    if keyed or ((announced or texted or (numbered and len(code) > 3)) and not _counts(place)):
        return _digit_group(place) or " ".join(_NAMES.get(k) or numerals.digits(k) for k in code)
    return None


def _code(place: Place, code: str) -> str | None:
    if not re.fullmatch(r"(?=.*\d)#?[A-Za-z\d][A-Za-z\d_-]{2,}", code) or _counts(place):
        return None
    if re.fullmatch(r"\d+-?(?:[ap]m|st|nd|rd|th|[a-z]{3,})", code):
        return None
    second_half = code.isupper() and place.preceding.isupper() and place[-1].numeric
    if not _is_announced(place.moved(-1) if second_half else place, CODE_WORDS):
        return None
    if re.fullmatch(r"[\d-]+", code):
        return _digit_group(place) or numerals.digits(code)
    return _spelled(code, cased=False)


def _spelled(code: str, cased: bool) -> str:
    def name(sign: str) -> str:
        if sign.isalpha():
            return ("capital " if cased and sign.isupper() else "") + letter(sign.upper())
        return _NAMES.get(sign) or numerals.digits(sign)

    return ", ".join(filter(None, map(name, code)))


def _digit_group(place: Place) -> str | None:
    """The reading of a part of a telephone number that is written with spaces."""

    def is_group(word: Token) -> bool:
        return re.fullmatch(r"\+?\d[\d-]*", word.core) is not None

    first = last = 0
    while is_group(place[first - 1]) and place[first - 1].trail in ("", ")"):
        first -= 1
    while place[last].trail in ("", ")") and is_group(place[last + 1]):
        last += 1
    count = sum(sign.isdigit() for at in range(first, last + 1) for sign in place[at].core)
    core = place[0].core
    if first == last or count < 7 or not is_group(place[0]):
        return None
    breath = "," if last and len(core) > 1 and not place[0].trail else ""
    return ("plus " if core[0] == "+" else "") + numerals.digits(core) + breath
