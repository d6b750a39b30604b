"""Finds times of day."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta

from appliance.language.en.text import Found, blank, scan, search
from appliance.language.en.values.lengths import DAY, HOUR, UNIT, Length, find_lengths
from appliance.language.en.values.wholeness import TIMES, whole_or_unclear

_HOUR = r"(?P<hour>\d{1,2}|noon|midday|midnight)"
_DAY_PART = r"(?:in the (?:morning|afternoon|evening)|at night)"
_HALF = r"(?: ?(?P<half>am|pm)\b)"
_START = r"(?<![\w:.$/-])"
_NOT_A_COUNT = rf"(?![\d:]| ?(?:people|persons?|guests?|adults?|kids?|children|of us|%|{UNIT}\b))"
_EARLIER = "to|till?|until|before|of|(?:earlier|sooner) than|ahead of|prior to|(?:short|shy) of"
_LATER = "past|after|later than"
_HOURS = r" ?(?:hours|hrs?|h)\b"
# These look like lengths, and are on the 24-hour clock.
_FULL_DAY_PATTERNS = (
    rf"{_START}(?:oh? )?(?P<hour>[01]?\d|2[0-4])(?P<minute>[0-5]\d){_HOURS}",
    rf"{_START}(?P<hour>0\d|1[3-9]|2[0-3]|(?<=at )\d\d?|\d\d?(?=:))[:. ](?P<minute>\d\d){_HOURS}",
    rf"{_START}(?<!\d )(?:oh? |0)(?P<hour>\d)(?P<minute>[0-5][05])\b(?![ ,.-]*\d| ?[ap]m)",
    rf"{_START}(?P<hour>1[3-9]|2[0-3])h(?P<minute>[0-5]\d)?\b",
)
_PATTERNS = (
    rf"{_START}{_HOUR}(?:: ?|\.|h)(?P<minute>\d\d)(?::00)?\b(?![.-]\d)(?: oclock)?{_HALF}?",
    rf"{_START}(?:(?P<odd>5 and 20)|(?P<part>(?:a )?quarter|half|5|10|20|25|15(?= [pab])|"
    rf"\d\d?(?= past))) (?P<way>{_EARLIER}|{_LATER}) (?:12 (?=noon|mid))?{_HOUR}\b"
    rf"{_NOT_A_COUNT}(?! [1-5][05]\b(?! [b-oq-z]|(?<=\d) pe))(?: oclock)?{_HALF}?",
    rf"\b(?P<part>half) (?P<way>){_HOUR}\b{_NOT_A_COUNT}{_HALF}?",
    rf"{_START}{_HOUR}[ -]?(?:oh? )?(?P<minute>\d\d|(?<=oh )\d|(?<=o )\d)"
    rf"(?:(?: oclock)?{_HALF}|(?= {_DAY_PART}))",
    rf"{_START}(?<!\d ){_HOUR}[ -](?P<minute>[0-5][05]|oh? \d)\b"
    rf"(?!,? \d\b(?! [a-z])| \d){_NOT_A_COUNT}",
    # Recognisers put commas anywhere, and write "four to five" for "forty-five".
    rf"{_START}{_HOUR}[,.]? (?P<minute>15|30|45|40,? 5|4,? to 5)\b"
    rf"(?!,? \d){_NOT_A_COUNT}{_HALF}?",
    rf"^{_HOUR} (?P<minute>[1-5]\d)(?=(?:,? please)?[.?!]?$)",
    rf"{_START}{_HOUR}(?: oclock| ish)?{_HALF}",
    r"(?:\b12 (?:oclock )?)?\b(?P<hour>noon|midday|midnight)\b",
    rf"{_START}{_HOUR}(?: oclock| ish| sharp| ?h\b|(?= {_DAY_PART}))",
    rf"(?:(?<=\bat )|(?<=\baround )){_HOUR}[ ,]?(?P<minute>[0-5]\d)\b(?! \d){_NOT_A_COUNT}",
)
_BARE_HOUR = rf"{_START}(?P<hour>\d\d?)\b(?![./]\d){_NOT_A_COUNT}"
_WAY = rf" (?:(?P<earlier>{_EARLIER})|{_LATER}) $"
# What makes a bare number an hour, though not the time that is meant.
_NEAR_AN_HOUR = (
    r"\b(?:(?:just|shortly|slightly|soon|bit|little|right|well|mins?|minutes|hours|"
    r"quarters?|(?<!for )(?<!of )\d+) (?:before|after)|past|"
    r"(?:earlier|later|sooner) than|gone|minutes to) $"
)
_OPENS_A_TIME = r"(?:^|[,.?!] |\b(?:at|around|say|maybe|(?:how|what) about|between) )$"
_THAT_DAY = r"^ (?:toni(?:ght|te)|(?:this|tomorrow|\w+day) (?:morning|afternoon|evening|night))\b"


def find_times(text: str, now: datetime, sentence: str) -> Iterator[Found]:
    """`sentence` is the text with nothing taken out of it, for words such as "tonight"."""
    founds, rest = [], text
    for pattern in _FULL_DAY_PATTERNS:
        for match in scan(pattern, rest):
            if not search(r"\b(?:in|for) $", text[: match.start()]) or len(match[0]) > 8:
                minutes = int(match["hour"]) * 60 + int(match["minute"] or 0)
                founds.append(Found(*match.span(), (_clock(minutes),)))
                rest = blank(rest, *match.span())
    lengths = [length for length in find_lengths(rest) if not _is_a_clock(length, text)]
    for length in lengths:
        founds += _from_now(length, text, now)
        rest = blank(rest, length.start, length.end)
    for found in _clocks(rest, sentence, lengths):
        founds.append(_shifted(found, text, lengths))
    founds += [moved for length in lengths for moved in _moved(length, text, founds)]
    return iter(whole_or_unclear(founds, text, TIMES))


def _is_a_clock(length: Length, text: str) -> bool:
    written = search(r"^\d\d?h(?:\d\d)?$", text[length.start : length.end])
    return bool(written) and not search(r"\b(?:in|for) $", text[: length.start])


def _from_now(length: Length, text: str, now: datetime) -> list[Found]:
    lead = search(r"\bin (?:about |around )?$", text[: length.start])
    tail = search(r"^(?:(?:'s?)? time\b|(?P<now> from now\b))", text[length.end :])
    if length.months or not 0 <= length.seconds < DAY or not (lead or (tail and tail["now"])):
        return []
    end = length.end + (tail.end() if tail else 0)
    if search(r"^ (?:(?:or|and) \d+(?![\d ])|before|after|from|past)", text[end:]):
        return [Found(length.start, end, (), unclear=True)]
    return [Found(length.start, end, (f"{now + timedelta(seconds=int(length.seconds)):%H:%M}",))]


def _moved(length: Length, text: str, founds: list[Found]) -> list[Found]:
    """ "Half an hour earlier" and "an hour before closing" count from a time that is not given."""
    way = search(r"^ (?:earlier|later|sooner|before|after)\b", text[length.end :])
    if not way or length.unit >= DAY or any(f.start <= length.start < f.end for f in founds):
        return []
    return [Found(length.start, length.end + way.end(), (), unclear=True)]


def _clocks(text: str, sentence: str, lengths: list[Length]) -> Iterator[Found]:
    for pattern in (*_PATTERNS, _BARE_HOUR):
        for match in scan(pattern, text):
            if _is_a_change_of_number(match):
                continue
            if pattern == _BARE_HOUR and not _is_an_hour(match, sentence, lengths):
                continue
            part = search(rf"^ {_DAY_PART}", text[match.end() :])
            end = match.end() + (part.end() if part else 0)
            if _may_be_a_party(match):
                yield Found(match.start(), end, (), unclear=True)
            else:
                yield Found(match.start(), end, _read(match, part[0] if part else sentence))
            text = blank(text, match.start(), end)


def _is_an_hour(number: re.Match[str], sentence: str, lengths: list[Length]) -> bool:
    """Other bare numbers are left for the form to place, as a party or as a time."""
    before, after, hour = sentence[: number.start()], sentence[number.end() :], int(number[0])
    way = search(_WAY, before)
    if way and any(length.end == way.start() for length in lengths):
        return not search(r"\bfrom \S+ \S+ to $", before)
    if search(r"\bbetween $", before):
        return bool(search(r"^ and \d\d?(?:[:.]\d\d| [ap]m| oclock)", after))
    if search(_THAT_DAY, after) and search(_OPENS_A_TIME, before):
        return hour <= 6 or hour == 12 if search(r"^ \w+ afternoon", after) else 5 <= hour <= 11
    return bool(search(_NEAR_AN_HOUR, before))


def _is_a_change_of_number(match: re.Match[str]) -> bool:
    """As in "from 5 to 6"."""
    before = match.string[: match.start()]
    counted = search(r"^\d+ (?:to|till?|until) ", match[0])
    return bool(counted and search(r"\b(?:from|change|change the) $", before))


def _may_be_a_party(match: re.Match[str]) -> bool:
    """As in "a table for ten after seven"."""
    counted = search(r"^\d+ (?:after|before) ", match[0])
    return bool(counted and search(r"\b(?:for|of) $", match.string[: match.start()]))


def _shifted(found: Found, text: str, lengths: list[Length]) -> Found:
    """By the length in "twenty minutes past seven" or "an hour before noon"."""
    way = search(_WAY, text[: found.start])
    length = next((length for length in lengths if way and length.end == way.start()), None)
    if not way or not length or length.unit >= DAY:
        return found
    lasting = search(r"\bfor $", text[: length.start])
    if search(r"^(?:to|till?|until|of)$", way["earlier"] or "") and (
        length.seconds >= HOUR or (lasting and search("til", way[0]))
    ):
        return found  # "for two hours until 5 pm"
    if (lasting and length.seconds >= HOUR) or length.seconds % 60:
        return Found(length.start, found.end, (), unclear=True)
    shift = int(length.seconds) // 60 * (-1 if way["earlier"] else 1)
    clocks = [str(clock).split(":") for clock in found.options]
    options = tuple(_clock(int(hour) * 60 + int(minute) + shift) for hour, minute in clocks)
    return replace(found, start=length.start, options=options)


def _read(match: re.Match[str], setting: str) -> tuple[str, ...]:
    given = {key: value.lower() for key, value in match.groupdict().items() if value}
    minute = int(re.sub(r"^4.* 5$", "45", given.get("minute", "0")).split()[-1])
    if part := "25" if "odd" in given else given.get("part"):
        minute = 15 if "quarter" in part else 30 if part == "half" else int(part)
    shift = -minute if re.fullmatch(_EARLIER, given.get("way", "")) else minute
    if not given["hour"].isdigit():
        return (_clock((0 if given["hour"] == "midnight" else 720) + shift),)
    if minute > 59:
        return ()
    hour, half = int(given["hour"]), given.get("half") or day_half(setting)
    if hour == 12 and "half" not in given:
        # The morning ends at twelve, and so does the evening.
        ending = shift < 0 or search(rf" (?:{_EARLIER}) $", match.string[: match.start()])
        half = "night" if search("evening", setting) else "pm" if ending and half == "am" else half
    return clock_readings(hour, shift, half)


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
