"""What a short form stands for where it is, and whether its full stop also ends the sentence."""

import re

from appliance.language.en.aloud import abbreviations as short
from appliance.language.en.aloud import numerals
from appliance.language.en.aloud.figures import HALF_OF_DAY, say_time
from appliance.language.en.aloud.tokens import Place, pause, word_set
from appliance.language.en.values.almanac import MONTHS, WEEKDAYS

_AMOUNT = re.compile(rf"(?:[\d.]*[-x]){{0,2}}(?:{numerals.NUMBER}|\d/\d|\d+,\d\d?)")
_DOTTED = re.compile(r"(?:\S*\d)?(?:[a-z]{1,2}\.)+[a-z]{1,2}", re.IGNORECASE)
_CALENDAR = {*MONTHS, *WEEKDAYS, *short.SHORT_MONTHS, *short.SHORT_WEEKDAYS}
_OPEN_A_SENTENCE = word_set(
    "a an the i i'm i'll we we're you he she it it's they this that there is are do does can "
    "would will shall what how please if but and so our your then for all no turn take go ask call"
)
_SAINTS = word_set(
    "albans andrew andrews ann anne anthony augustine austell barnabas bartholomew bernard "
    "catherine charles clair david davids edmunds francis george giles helens ives james john "
    "johns joseph jude kilda lawrence leonards louis lucia lucie luke margaret mark martin mary "
    "marys michael moritz nicholas pancras patrick paul peter petersburg stephen thomas vincent"
)
# After "Main St." these go on with the name.
_OF_A_STREET = word_set(
    "station bridge market entrance exit garage car branch store mall plaza north south east west "
    "n s e w ne nw se sw suite ste apt unit extension"
)
_NAME_NO_STREET = _OPEN_A_SENTENCE | word_set(
    "visit see near at to from in on by for of with follow find try enter behind opposite past "
    "beside outside inside historic old happy welcome explore tour discover join both"
)
_ALONG = word_set("on off along into onto down up via")


def say_short_form(place: Place) -> str | None:
    """With the pause after it, which its own full stop need not be."""
    said = _meaning(place)
    if said is None:
        return None
    trail = place[0].trail
    ends = not place[1].written or (not is_title(place) and _opens_a_sentence(place))
    return said + pause(trail if ends else trail.removeprefix("."))


def is_title(place: Place) -> bool:
    """Whether something must follow: "Dr. Smith", "No. 5"."""
    return _leading(place) is not None and not _is_a_street(place)


def may_be_short(place: Place) -> bool:
    """Whether it takes the next word to tell what this one's full stop does."""
    core = place[0].core
    tables = (short.TRAILING, short.STREETS, short.UNITS, short.SHORT_MONTHS, short.SHORT_WEEKDAYS)
    known = any(core in table for table in (*tables, short.BEFORE_WORDS, ("Co", "Rs")))
    return place[0].dotted and bool(known or re.fullmatch("[A-Z]", core) or _DOTTED.fullmatch(core))


def stop_ends_sentence(place: Place) -> bool:
    return not is_title(place) and (not may_be_short(place) or _opens_a_sentence(place))


def _opens_a_sentence(place: Place) -> bool:
    """Whether the word after a short form does."""
    core, after = place[0].core, place[1]
    if not after.capital or re.fullmatch(r"[A-Z]\.", after.written):
        return False
    if after.lower in _OPEN_A_SENTENCE:
        return True
    if after.core in _CALENDAR or after.core.isupper() or after.lower in _OF_A_STREET:
        return False
    clock = re.search(r"[ap]\.m$", core, re.IGNORECASE) and after.lower not in short.ZONES
    return bool(clock) or core in (*short.STREETS, *short.UNITS, *short.ROADS, "etc")


def _is_a_street(place: Place) -> bool:
    """ "Oak St." and "Elm Dr.", as against "St. Mary" and "Dr. Lee"."""
    core, name, after = place[0].core, place.preceding, place[1]
    if core not in short.STREETS or not (name[:1].isupper() or name[:1].isdigit()):
        return False
    if not after.capital or place[0].trail not in ("", ".") or after.lower in _OPEN_A_SENTENCE:
        return True
    if name[0].isdigit() or name in _CALENDAR:
        return bool(re.fullmatch(r"\d+(?:st|nd|rd|th)", name)) and core == "St"
    start = -1
    while place[start - 1].capital and not place[start - 1].trail and start > -3:
        start -= 1
    before = place[start - 1]
    if before.numeric and not before.trail:
        return True
    if core == "Dr":
        return before.lower in _ALONG or after.lower in _OF_A_STREET
    saint = after.lower.removesuffix("'s") in _SAINTS or after.core.endswith("'s")
    return not saint and name.lower() not in _NAME_NO_STREET


def _leading(place: Place) -> str | None:
    word, after = place[0], place[1]
    if said := short.LEADING.get(word.core) or short.LEADING.get(word.lower):
        return said
    label = after.numeric or re.fullmatch("[A-Z]", after.core)
    if word.trail in ("", ".", ":", ".:") and label and word.lower in short.BEFORE_NUMBERS:
        needs_stop = word.lower in ("no", "nos", "est", "ch", "p", "pp")
        refuses = word.core == "no" and place[-1].lower in ("is", "was", "say", "said", "or")
        if (word.dotted and after.numeric and not refuses) or not needs_stop:
            return short.BEFORE_NUMBERS[word.lower]
    if _AMOUNT.fullmatch(place.preceding) and word.lower in short.UNITS and word.core != "Ft":
        return None
    if word.core == "Ft" and after.capital:
        return "Fort"
    goes_on = after.numeric or (word.dotted and after.core[:1].islower())
    return short.BEFORE_WORDS.get(word.core) if goes_on and word.trail in ("", ".") else None


def _meaning(place: Place) -> str | None:
    word, before, after = place[0], place[-1], place[1]
    core = word.core
    if _is_a_street(place):
        return short.STREETS[core]
    if said := _leading(place) or short.TRAILING.get(core):
        return said
    if core == "Co" and before.lower in ("&", "and"):
        return "Company"
    if core in short.COMPASS and (said := _compass_point(place)):
        return said
    if (half := HALF_OF_DAY.fullmatch(core)) and (before.numeric or "." in core):
        return numerals.half_of_day(half[1])
    if core in ("hrs", "h") and place.preceding and say_time(place.moved(-1)):
        return ""  # "1400 hrs" has been read as two in the afternoon
    if core in short.UNITS and _AMOUNT.fullmatch(place.preceding):
        size = core == "oz" and after.core.isalpha() and after.core not in ("of", "and", "or")
        size = size or (place[-2].lower in ("a", "an") and place.following.isalpha())
        return numerals.unit(core, "1" if size or "/" in before.core else before.core)
    if re.fullmatch(r"(?:[A-Z]\.)*[A-Z]", core) and word.dotted:
        return " ".join(map(short.letter, core.split(".")))
    return _calendar_name(place)


def _compass_point(place: Place) -> str | None:
    """As in "200 N. Lake Ave." and "Oak St. NW"."""
    roads = (*short.STREETS, *short.ROADS, *short.STREETS.values(), *short.ROADS.values())
    leads = place.preceding.isdecimal() and any(place[at].core in roads for at in (2, 3))
    return short.COMPASS[place[0].core] if leads or place[-1].core in roads else None


def _calendar_name(place: Place) -> str | None:
    """Jan and Sun are also a name and a star, so they need a date or a range around them."""
    core, before, after = place[0].core, place[-1], place[1]
    dated = any(
        near.numeric or near.core in ("-", "to", "&", *short.SHORT_MONTHS, *short.SHORT_WEEKDAYS)
        for near in (before, after)
    )
    if core in short.SHORT_MONTHS and (before.numeric or after.numeric):
        return short.SHORT_MONTHS[core]
    if core in ("Sat", "Sun", "Wed") and (not dated or before.lower == "the"):
        return None
    return short.SHORT_WEEKDAYS.get(core)
