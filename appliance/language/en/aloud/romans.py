"""Roman numerals: a monarch's is an ordinal, and a chapter's is a plain number."""

import re

from appliance.language.en.aloud import numerals
from appliance.language.en.aloud.tokens import Place, word_set

_ROMAN = re.compile(r"(?=[IVX])(X{0,3})(IX|IV|V?I{0,3})('s)?")
_ONES = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
_TITLES = word_set("king queen pope emperor empress tsar czar prince pharaoh sultan kaiser duke")
_REIGNING = word_set(
    "Henry Edward George William Charles James Richard Elizabeth Mary Louis Philip Philippe Felipe "
    "Francis Frederick Ferdinand Napoleon Alexander Nicholas Peter Catherine Ivan Wilhelm Ludwig "
    "Leopold Otto Gustav Christian Harold Alfonso Carlos Isabella Ramesses Ramses Thutmose "
    "Cleopatra Constantine Darius Paul Pius Leo Benedict Gregory Clement Innocent Urban John David"
)
_COUNTED = word_set(
    "war grade hall part chapter act scene phase stage level class type volume vol book section "
    "article title appendix schedule tier division category gallery room wing mark mk unit zone "
    "bowl vatican"
)
_AFTER_THE_PRONOUN = word_set("am have will would can need think want said sent called know do")
_TOLD = word_set("tell told ask asked thanks hi hello sorry yes no")


def say_roman(place: Place) -> str | None:
    match = _ROMAN.fullmatch(place[0].core)
    if not match:
        return None
    value, owns = str(len(match[1]) * 10 + _ONES.index(match[2])), match[3] or ""
    numeral, name = match[1] + match[2], place.preceding
    titled = place[-1].capital and not _TITLES.isdisjoint(place.words_before()[1:3])
    if numeral == "I" and not owns and _may_be_the_pronoun(place, titled):
        return None
    if place[-1].lower in _COUNTED and (name or place[-1].dotted):
        letter = numeral in ("X", "V", "I") and place[-1].lower in ("zone", "wing", "room", "hall")
        return None if letter else numerals.number(value) + owns
    heir = numeral in ("II", "III") and place[-1].capital and place[-2].capital
    if name and (name in _REIGNING or titled or heir) and not _is_an_initial(place, titled):
        return f"the {numerals.ordinal(value)}{owns}"
    if numeral in ("IV", "XX", "XXX"):  # espeak would put "roman" before these
        return " ".join(numeral) + owns
    return numerals.number(value) + owns if len(numeral) > 1 else None


def _may_be_the_pronoun(place: Place, titled: bool) -> bool:
    if not place[-1].capital or place.following in _AFTER_THE_PRONOUN:
        return True
    return bool(place.following) and place[-2].lower in _TOLD and not titled


def _is_an_initial(place: Place, titled: bool) -> bool:
    """As in "John V. Smith"."""
    alone = len(place[0].core) == 1 and place[0].dotted and place[1].capital
    return alone and not titled and not place[2].core[:1].islower()
