"""A date, a time or a duration is read whole or asked for again.

The finders read what they can. This looks at the words left on each side of what they read. If
one of them could change the value, the whole expression is unclear, so that wording which no
finder foresaw costs a question and never gives a part for the whole.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from appliance.language.en.text import Found, blank, blank_all
from appliance.language.en.values.almanac import MONTH, MONTHS, WEEKDAY
from appliance.language.en.values.lengths import UNIT

_NEAR = 60  # characters
_FEW = r"(?:an?|\d+(?:st|nd|rd|th)?|few|couple|several|some|bit|little|half|quarter|more|of)"
# Words that tie a telling word to a value, and tell nothing alone.
_TIE = (
    rf"(?:{_FEW}|the|this|that|next|last|following|previous|same|coming|and|or|plus|minus|less|"
    r"in|on|from|than|about|early|mid|late)"
)
_ORDER = r"(?:before|after|past|ago|earlier|later|sooner|prior(?: to)?|following|preceding)"
_OR_NEAR = rf",? or (?:{_FEW} |maybe |just |slightly )*(?:{_ORDER})\b(?! (?:at )?[\d#])"
_AND_A_BIT = (
    r",? (?:and|plus) (?:an? (?:little bit|bit|half|quarter|tad)\b(?! of)|"
    r"(?:a little|a few|some|change|then some)(?: more)?\b(?! (?!please|for|on|if|thank)[a-z]))"
)
_TIME_WORD = (
    rf"(?:{_TIE}|{_ORDER}|{UNIT}|{WEEKDAY}s?|{'|'.join(m for m in MONTHS if m != 'May')}|"
    r"weekends?|every|other|just|times|twice|so)"
)


@dataclass(frozen=True)
class Bearing:
    """The words that could change a value of one type."""

    before: re.Pattern[str]
    after: re.Pattern[str]
    ordinary: re.Pattern[str]  # neighbours that have such words and mean something else


def _bearing(units: str, before: str, after: str, ordinary: str) -> Bearing:
    patterns = (
        rf"\b(?:(?:{units})(?:'? time)?(?:,? (?:{_TIE}|{_ORDER}))*,? |{before})$",
        rf"(?:,? (?:{_TIE}|{_ORDER}))*,? (?:{units})\b|{_OR_NEAR}|{_AND_A_BIT}|{after}",
        rf"\b(?:{ordinary})\b",
    )
    return Bearing(*(re.compile(pattern, re.IGNORECASE) for pattern in patterns))


_PART_OF_A_DAY = (
    r"(?:(?:about|around|the|my|our|an?) )*(?:\d\d?(?!\d?(?:st|nd|rd|th))|\d{3,4}|half|quarter|#|"
    r"noon|midday|midnight|work|school|class|church|breakfast|brunch|lunch|tea|dinner|supper|dark|"
    r"sunset|closing|you|show|film|movie|cinema|theat(?:re|er)|play|concert|game|match|meeting|"
    r"gym|shift|rush|all|hours)"
)
_NOT_A_STEP = rf"(?! (?:{_ORDER}|time|hence|out|away|ahead)\b|')"

DATES = _bearing(
    units=(
        r"(?:day|wk|week|fortnight|month|year|weekend)s?|(?<=in )20\d\d|"
        rf"(?:(?<=in )|(?<=of )|(?<=next )|(?<=early )|(?<=mid )|(?<=late )){MONTH}"
    ),
    before=(
        r"(?:next|last|following|previous|preceding|subsequent|past|every|each|other|alternate|"
        r"another|before|after|prior to|ahead of|(?:earlier|later|sooner) than|eve of) "
        rf"(?:the |this )?|{WEEKDAY}s (?:from|on) "
    ),
    after=(
        # "Tomorrow after the party" is tomorrow, but "Friday after the party" is any Friday.
        r"(?:(?<=day)(?<!today)|(?<=days)|(?<=week)|(?<=weeks)|(?<=weekend)) (?:just |right )?"
        rf"(?:after|before|following|preceding|prior to|closest|nearest)\b(?! {_PART_OF_A_DAY})|"
        r" (?:after next|ago|but 1|or so|or \d(?=[.?!]|$))\b|"
        r" (?:of|in|during) (?:\w+ ){1,3}(?:week|weekend|month|holidays?)\b|"
        rf",? or (?:the )?(?:next|{MONTH})(?=[.,?!]|$)|"
        r" (?:next|last)(?=[.,?!]|$| (?:at|for|please)\b)|"
        r"(?:,? (?:but|no|or|sorry|i mean))*,? the (?:1 (?:after|before)|(?:next|following) 1)\b"
    ),
    ordinary=(
        rf"(?:for|stay|staying|lasting) (?:about )?(?:{_FEW} )+(?:day|week|month)s?\b{_NOT_A_STEP}"
        rf"(?: (?:from|on))?|(?<=, )\d+ days\b{_NOT_A_STEP}|"
        r"\d+ (?:year|month)s? (?:olds?|anniv\w+)|"
        rf"(?:the|that|good|nice|all|what|which|any|\w+'s) day\b{_NOT_A_STEP}|day (?:pass|trip)\w*"
    ),
)
TIMES = _bearing(
    units=r"(?:min|minute|hr|hour)s?|quarter|half",
    before=(
        r"(?:before|after|past|gone|prior to|ahead of|(?:short|shy) of|coming up (?:to|on)|"
        r"(?:earlier|later|sooner) than) (?:about |around )?"
    ),
    after=(
        r" (?:ago|at the (?:latest|earliest))\b| [1-5][05](?=[.?!]|$)|"
        r" (?:gmt|utc|bst|cet|[ecmp][sd]t|eastern|pacific|(?:central|mountain|my|uk) time)\b"
    ),
    ordinary=(
        rf"(?:for|lasting) (?:about )?(?:(?:{_FEW}|and|[\d.]+) )+(?:min|minute|hr|hour)s?\b"
        rf"{_NOT_A_STEP}(?: from)?|last minute|(?:happy|rush|lunch|on the) hour|"
        r"half (?:of|term|board|price)|(?:other|better) half"
    ),
)
DURATIONS = _bearing(
    units=rf"{UNIT}|nights|milliseconds?|half|quarters?",
    before=(
        r"(?:twice|thrice|double|triple|times|x|every|each|minus|negative|under|over|nearly|almost|"
        r"(?:more|less|longer|shorter) than|(?:short|shy) of|"
        r"(?:%|percent|3rds?|\d+ths?|/\d) of) |"
        r"(?<=\d)% of |(?<!for )(?<!at )(?<!room )(?<!table )(?<!from )(?<!the )"
        r"\d+(?:[ ,:./-]| (?:to|and|plus|point|lots of) | - )|\w+ -"
    ),
    after=(
        rf" (?:{_ORDER}|longer|shorter|less|fewer|minus|times|twice|x|divided)\b|"
        r" (?:more than|short of)\b|"
        r",?(?: and| plus| or| then| another)* \d+(?:/\d+)?(?=[.?!,](?!\d)|$| (?:please|for)\b)"
    ),
    ordinary=r"(?:the|that|good|nice|all|\w+'s) day|(?:this|next|last) (?:week|month|year)",
)

_RUN_BEFORE = re.compile(rf"(?<!\bfor )(?<!\bof )\b(?:{_TIME_WORD} )*$|$", re.IGNORECASE)
_RUN_AFTER = re.compile(rf"(?: {_TIME_WORD}\b)* (?:{UNIT}|{_ORDER}|next|last)\b|", re.IGNORECASE)


def whole_or_unclear(founds: Iterable[Found], text: str, bearing: Bearing) -> list[Found]:
    """In the order of the sentence. Whatever an unclear expression overlaps is part of it."""
    ordered = sorted(founds, key=lambda found: found.start)
    rest = bearing.ordinary.sub(lambda match: blank(match[0], 0, len(match[0])), text)
    rest = blank_all(rest, ordered)
    checked: list[Found] = []
    for found in ordered:
        own = rest[: found.start] + text[found.start : found.end] + rest[found.end :]
        found = _checked(found, own, bearing)
        last = checked[-1] if checked else None
        if last and (last.unclear or found.unclear) and _touch(last, found, text):
            start, end = min(last.start, found.start), max(last.end, found.end)
            checked[-1] = Found(start, end, (), unclear=True)
        else:
            checked.append(found)
    return checked


def _touch(first: Found, second: Found, text: str) -> bool:
    return bool(re.fullmatch(rf"(?i)(?: {_TIE})* ?", text[first.end : second.start]))


def _checked(found: Found, text: str, bearing: Bearing) -> Found:
    before = bearing.before.search(text, max(0, found.start - _NEAR), found.start)
    after = bearing.after.match(text, found.end)
    if not (before or after):
        return found
    start, end = found.start, found.end
    if before and (run := _RUN_BEFORE.search(text, max(0, before.start() - _NEAR), before.start())):
        start = run.start()
    if after and (run := _RUN_AFTER.match(text, after.end())):
        end = run.end()
    return Found(start, end, (), unclear=True)
