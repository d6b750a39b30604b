"""Finds times of day and lengths of time."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta

from appliance.language.en.text import Found, blank, scan, search

_HOUR = r"(?P<hour>\d{1,2}|noon|midday|midnight)"
_HALF = r"(?: ?(?P<half>am|pm)\b)"
_START = r"(?<![\w:.$/-])"
_NOT_A_COUNT = r"(?![\d:]| ?(?:people|persons?|guests?|adults?|kids?|children|of us|%))"
_DAY_PART = r"(?:in the (?:morning|afternoon|evening)|at night)"
_PATTERNS = (
    rf"\b(?P<part>(?:a )?quarter|half|5|10|20|25|\d\d?(?= min))(?: minutes?)? "
    rf"(?P<way>past|after|to|till?|before) {_HOUR}\b{_NOT_A_COUNT}(?: oclock)?{_HALF}?",
    rf"\b(?P<part>half) (?P<way>){_HOUR}\b{_NOT_A_COUNT}{_HALF}?",
    rf"{_START}{_HOUR}(?:: ?|\.)(?P<minute>\d\d)(?::00)?\b(?![.-]\d)(?: oclock)?{_HALF}?",
    rf"{_START}{_HOUR}[ -]?(?:oh? )?(?P<minute>\d\d|(?<=oh )\d)(?: oclock)?{_HALF}",
    rf"{_START}(?<!\d ){_HOUR}[ -](?P<minute>[0-5][05]|oh? \d)\b"
    rf"(?!,? \d\b(?! [a-z])| \d){_NOT_A_COUNT}",
    # Recognisers put commas anywhere, and write "four to five" for "forty-five".
    rf"{_START}{_HOUR}[,.]? (?P<minute>15|30|45|40,? 5|4,? to 5)\b"
    rf"(?!,? \d){_NOT_A_COUNT}{_HALF}?",
    rf"{_START}{_HOUR}(?: oclock| ish)?{_HALF}",
    r"(?:\b12 )?\b(?P<hour>noon|midday|midnight)\b",
    rf"{_START}{_HOUR}(?: oclock| ish| sharp| ?h\b|(?= {_DAY_PART}))",
    rf"(?:(?<=\bat )|(?<=\baround )){_HOUR}[ ,]?(?P<minute>[0-5]\d)\b(?! \d)",
)
_SECONDS = {"h": 3600, "m": 60, "s": 1}
_LENGTH = (
    r"\b(?:(?P<half>half (?:an? )?)|(?P<quarters>(?:a |3 )?quarters? (?:of )?(?:an )?)|"
    r"(?P<count>\d+(?:\.\d+)?|an?|a couple of)(?P<more> and a half)? (?:more )?)"
    r"(?P<unit>hours?|hrs?|minutes?|mins?|seconds?|secs?|(?<=\d )2nd)\b(?P<after> and a half)?"
)
_SLIP = r"\b\d+,? (?:(?:no|sorry|wait|actually|i mean|make (?:it|that)),? )+$"  # "2, no, 3 minutes"
_SMALLER = r"^ (?:and )?([1-5]\d)(?=[.?!]|,? please|$)"  # "an hour thirty"


def find_times(text: str, now: datetime, sentence: str) -> Iterator[Found]:
    """`sentence` is the text with nothing taken out of it, for words such as "tonight"."""
    for length in find_durations(text):
        if search(r"\bin (?:about )?$", text[: length.start]) and int(length.options[0]) < 86400:
            later = now + timedelta(seconds=int(length.options[0]))
            yield Found(length.start, length.end, (f"{later:%H:%M}",))
        text = blank(text, length.start, length.end)
    for pattern in _PATTERNS:
        for match in scan(pattern, text):
            if _is_a_change_of_number(match):
                continue
            yield Found(*match.span(), _read(match, sentence))
            text = blank(text, *match.span())


def _is_a_change_of_number(match: re.Match[str]) -> bool:
    """As in "from 5 to 6"."""
    before = match.string[: match.start()]
    counted = search(r"^\d+ to", match[0])
    return bool(counted and search(r"\b(?:from|change|change the) $", before))


def _read(match: re.Match[str], sentence: str) -> tuple[str, ...]:
    given = {key: value.lower() for key, value in match.groupdict().items() if value}
    minute = int(re.sub(r"^4.* 5$", "45", given.get("minute", "0")).split()[-1])
    if part := given.get("part"):
        minute = 15 if "quarter" in part else 30 if part == "half" else int(part)
    shift = -minute if given.get("way") in ("to", "til", "till", "before") else minute
    if not given["hour"].isdigit():
        return (_clock((0 if given["hour"] == "midnight" else 720) + shift),)
    if minute > 59:
        return ()
    return clock_readings(int(given["hour"]), shift, given.get("half") or day_half(sentence))


def clock_readings(hour: int, minutes: int, half: str | None) -> tuple[str, ...]:
    if hour > 24:
        return ()
    if hour > 12 or hour == 0:
        return (_clock(hour * 60 + minutes),)
    if half == "night":
        half = "am" if hour in (12, 1, 2, 3) else "pm"
    elif half == "day":
        half = "am" if 9 <= hour < 12 else "pm"
    halves = {"am": (0,), "pm": (12,), None: (0, 12)}[half]
    return tuple(_clock((hour % 12 + offset) * 60 + minutes) for offset in halves)


def day_half(sentence: str) -> str | None:
    for pattern, half in (
        (r"(?<!good )\b(?:morning|breakfast)\b", "am"),
        (r"(?<!good )\b(?:afternoon|evening|dinner|supper)\b", "pm"),
        (r"\b(?:to)?night\b", "night"),
        (r"\b(?:lunch|brunch)", "day"),
    ):
        if search(pattern, sentence):
            return half
    return None


def _clock(minutes: int) -> str:
    return "{:02}:{:02}".format(*divmod(minutes % 1440, 60))


def find_durations(text: str) -> list[Found]:
    """In seconds. "An hour and ten minutes" is one length."""
    found: list[Found] = []
    last_unit = 0
    for match in scan(_LENGTH, text):
        unit = _SECONDS.get(match["unit"][0].lower(), 1)
        start, seconds = match.start(), round(_count(match) * unit)
        if unit < last_unit and text[found[-1].end : start].strip(", ").lower() in ("", "and"):
            larger = found.pop()
            start, seconds = larger.start, seconds + int(larger.options[0])
        elif slip := search(_SLIP, text[:start]):
            start = slip.start()
        end = match.end()
        if unit > 1 and (smaller := search(_SMALLER, text[end:])):
            end, seconds = end + smaller.end(), seconds + int(smaller[1]) * unit // 60
        found.append(Found(start, end, (seconds,)))
        last_unit = unit
    return found


def _count(match: re.Match[str]) -> float:
    if match["half"]:
        return 0.5
    if match["quarters"]:
        return 0.75 if "3" in match["quarters"] else 0.25
    word = match["count"].lower()
    whole = {"a": 1, "an": 1, "a couple of": 2}.get(word) or float(word)
    return whole + 0.5 * bool(match["more"] or match["after"])
