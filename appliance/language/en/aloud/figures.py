"""Figures that only the words around them make a time, a date, a rating or a price."""

import re

from appliance.language.en.aloud import numerals
from appliance.language.en.aloud.abbreviations import SHORT_MONTHS, SHORT_WEEKDAYS, UNITS
from appliance.language.en.aloud.tokens import Place, Token, word_set
from appliance.language.en.values.almanac import MONTHS, WEEKDAYS

HALF_OF_DAY = re.compile(r"([ap])\.?m", re.IGNORECASE)

_CLOCK = r"([01]?\d|2[0-4])(?:[:.h]([0-5]\d))"
_END = re.compile(r"(\d\d?)(?:[:.h]([0-5]\d))?(?:([ap])\.?m\.?)?", re.IGNORECASE)
_DAY = r"(0?[1-9]|[12]\d|3[01])"
_JOINTS = word_set("- to until till and or")
_DAYS = frozenset(day.lower() for day in (*WEEKDAYS, *SHORT_WEEKDAYS))
_WHEN = word_set("at from until till til by before after between around")
_TIME_WORDS = _DAYS | word_set(
    "open opens opening close closes closed closing shuts hours daily weekdays weekends start "
    "starts begins ends finishes departs leaves arrives last check-in check-out checkout served "
    "time times"
)
_MONEY_WORDS = word_set(
    "cost costs price prices priced fee fees fare fares pay charge each only total balance rate "
    "euros dollars pounds"
)
_DATE_WORDS = _DAYS | word_set(
    "on from until till by before after between since due closed closes open opens reopen reopens "
    "starts ends expires date dated deadline"
)
_LABELS = word_set("flat unit apartment room size")
_RATING_WORDS = word_set(
    "rated rating ratings rate rates score scores scored scoring star stars review reviews marks"
)


def say_time(place: Place) -> str | None:
    core = place[0].core
    if re.fullmatch(r"([01]\d|2[0-3])[:.]?([0-5]\d)", core) and place.following in ("hrs", "h"):
        return numerals.clock(core[:2], core[-2:], full_day=True)
    if (
        re.fullmatch(r"(?:(?:[01]\d|2[0-4])[0-5][05]-?){2}", core)
        and core[0] == "0"
        and "-" in core
    ):
        core = f"{core[:2]}:{core[2:7]}:{core[7:]}"
    ends = [_END.fullmatch(end) for end in re.sub(r"(?<=\d\d)(?:hrs|h)$", "", core).split("-")]
    times = [end for end in ends if end and int(end[1]) <= 24]
    if len(times) != len(ends) or len(ends) > 2:
        return None
    if HALF_OF_DAY.fullmatch(place.following) or any(time[3] for time in times):
        return " to ".join(numerals.clock(time[1], time[2], time[3] or "") for time in times)
    if not all(time[2] for time in times):
        return None
    partner = _partner(place)
    if "." in core and not _is_a_time(place, times, partner):
        return None
    clocks = [*times, *([partner] if partner else [])]
    full_day = len(clocks) > 1 and any(int(c[1]) > 12 or c[1][0] == "0" for c in clocks)
    return " to ".join(numerals.clock(time[1], time[2], full_day=full_day) for time in times)


def _partner(place: Place) -> re.Match[str] | None:
    """The other end of a range that is written with spaces."""
    ends = (place[2 * way].core for way in (1, -1) if place[way].lower in _JOINTS)
    return next(filter(None, (re.fullmatch(_CLOCK, end) for end in ends)), None)


def _is_a_time(place: Place, times: list[re.Match[str]], partner: re.Match[str] | None) -> bool:
    """With a full stop it may as well be a price or a measure."""
    around = {part for word in place.words_around() for part in (word, *word.split("-"))}
    last = place.moved(2) if partner and place[1].lower in _JOINTS else place
    measures = last.following in UNITS or re.fullmatch("[a-z]{3,}s|percent", last.following)
    if (measures and last.following.lower() not in _TIME_WORDS | {"hrs"}) or around & (
        _MONEY_WORDS | {"version"}
    ):
        return False
    ranged = len(times) > 1 or partner is not None
    clocks = [*times, *([partner] if partner else [])]
    if around & _TIME_WORDS or any(re.match(r"0\d", clock[0]) for clock in clocks):
        return ranged or place[-1].lower in _WHEN or times[0][2][1] in "05"
    if ranged:
        return all(clock[2] in ("00", "15", "30", "45") for clock in clocks)
    return place[-1].lower in _WHEN - {"from"} and times[0][2][1] in "05"


def say_bare_price(place: Place) -> str | None:
    """As in "tea costs 2.50"."""
    price = re.fullmatch(r"([1-9]\d{0,2})\.([1-9]\d)", place[0].core)
    if not price or place.following in UNITS or not place.words_around() & _MONEY_WORDS:
        return None
    plural = re.fullmatch("[a-z]{3,}s|percent", place.following)
    return None if plural else f"{numerals.number(price[1])} {numerals.number(price[2])}"


def _is_month(word: Token) -> bool:
    return word.core in MONTHS or word.core in SHORT_MONTHS


def say_date(place: Place) -> str | None:
    core, the = place[0].core, "" if place[-1].lower == "the" else "the "
    if re.fullmatch(rf"{_DAY}(?:-{_DAY})?", core):
        days = [numerals.ordinal(day) for day in core.split("-")]
        month = place[-1].core.rpartition("-")[2]
        if month in SHORT_MONTHS or (month in MONTHS and place.preceding):
            return " to ".join(days)
        if place.following and _is_month(place[1]):
            return f"{the}{' to the '.join(days)} of"
    if (until := re.fullmatch(rf"{_DAY}-(\w+)", core)) and _is_month(place[-1]):
        month = SHORT_MONTHS.get(until[2], until[2])  # "Dec 24-Jan 2"
        return f"{numerals.ordinal(until[1])} to {month}" if month in MONTHS else None
    ends = [re.fullmatch(rf"{_DAY}/{_DAY}", end) for end in core.split("-")]
    pairs = [end for end in ends if end and min(int(end[1]), int(end[2])) <= 12]
    if len(pairs) != len(ends) or len(ends) > 2 or not _is_a_date(place, pairs):
        return None
    # One end of a range, or another date nearby, may show which number is the month.
    nearby = [re.match(r"(\d\d?)/(\d\d?)\b", word) for word in place.words_around()]
    known = [pair for pair in (*pairs, *nearby) if pair and pair[0] != "24/7"]
    day_first = any(int(pair[1]) > 12 >= int(pair[2]) for pair in known)
    month_first = any(int(pair[2]) > 12 >= int(pair[1]) for pair in known)
    order = day_first if day_first != month_first else None
    return " to ".join(_day_and_month(pair[1], pair[2], order, the) for pair in pairs)


def _is_a_date(place: Place, pairs: list[re.Match[str]]) -> bool:
    if _is_a_rating(place) or place.following in (*UNITS, "inch", "of", "price", "off"):
        return False
    if place[-1].lower in _LABELS:
        return False
    if any(re.search(r"\b0|1[3-9]|[23]\d", pair[0]) for pair in pairs):
        return True
    joined = place[-1].lower in _JOINTS and "/" in place[-2].core
    cued = place[-1].lower in _DATE_WORDS or joined
    return cued and not re.fullmatch("hour|mile|day|cup|pint|a|an", place.following)


def _is_a_rating(place: Place) -> bool:
    scale = place[0].core.rpartition("/")[2] in ("4", "5", "6", "10", "20", "100")
    return scale and bool(place.words_around() & _RATING_WORDS) and place[-1].lower != "on"


def _day_and_month(first: str, second: str, day_first: bool | None, the: str) -> str:
    if int(first) > 12 or (int(second) <= 12 and (day_first or int(first) == int(second))):
        return f"{the}{numerals.ordinal(first)} of {MONTHS[int(second) - 1]}"
    if int(second) > 12 or day_first is False:
        return f"{MONTHS[int(first) - 1]} {numerals.ordinal(second)}"
    return f"{numerals.number(str(int(first)))}, {numerals.number(str(int(second)))}"


def say_rating(place: Place) -> str | None:
    """And the fractions whose wording depends on their neighbours."""
    pair = re.fullmatch(r"(\d{1,3}(?:[.,]\d\d?)?)/(\d{1,3})", place[0].core)
    if not pair:
        return None
    above, below = pair[1].replace(",", "."), pair[2]
    if place[-1].lower in _LABELS:
        return f"{numerals.number(above)}, {numerals.number(below)}"
    if len(pair[0]) == 3 and place.preceding.isdecimal() and not _is_a_rating(place):
        return f"and {numerals.fraction(above, below)}" if int(below) else None
    tenths = below in ("5", "10", "100") and place.following not in (*UNITS, "of")
    if above == below and int(below) > 12 and not tenths:
        return f"{numerals.number(above)} {numerals.number(below)}"
    if _is_a_rating(place) or "." in above or (tenths and float(above) <= int(below)):
        return f"{numerals.number(above)} out of {numerals.number(below)}"
    if pair[0] == "1/2" and re.fullmatch("[a-z]+", noun := place.following):
        measure = re.fullmatch("(hour|inch|ounce)|mile|cup|pint|teaspoon|pound|lit(?:re|er)", noun)
        article = measure and place[-1].lower not in ("a", "the", "every", "per")
        return "half" + ((" an" if measure[1] else " a") if measure and article else "")
    return None
