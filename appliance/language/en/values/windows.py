"""Finds when somebody could come, short of an exact time: "Thursday afternoon", "after three"."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from typing import Literal

from appliance.language.en.text import blank, scan, search
from appliance.language.en.values.almanac import WEEKDAY, days_in_month_of, weekday_number
from appliance.language.en.values.dates import find_dates
from appliance.language.en.values.lengths import WEEK, find_lengths
from appliance.language.en.values.periods import find_periods
from appliance.language.en.values.times import clock_readings, day_half, find_times

Shift = Literal["", "earlier", "later", "other time", "other day"]
Choose = Callable[[Sequence[str]], str]  # the likelier of a clock time's two readings

_HOUR = 60
WHOLE_DAY = (0, 48 * _HOUR)  # minutes from midnight; a night's hours go on past 24
_MONTH_OR_SO = 45  # days, in "any time after the 10th"
_PARTS_OF_A_DAY = {
    r"(?:late|mid) mornings?": (10, 12),
    r"early mornings?|1st thing(?: in the morning)?|before (?:work|school)": (0, 9.5),
    r"late afternoons?|after school|(?:the )?end of the day|late in the day|last thing": (15.5, 48),
    r"after work": (17, 48),
    r"after lunch(?:time)?|(?<!good )afternoons?": (12.5, 18),
    r"before lunch(?:time)?|(?<!good )mornings?": (0, 12),
    r"lunch(?: ?time| break| hour)?|middle of the day": (11.75, 14.25),
    r"(?<!good )evenings?|(?:to)?night": (17, 48),
}
_PARTS_OF_A_WEEK = {
    r"(?:early|start|beginning)(?: in| of)?(?: the)?": range(2),
    r"(?:mid|middle of)(?: the)?": range(1, 4),
    r"(?:later?|end)(?: in| of| on)?(?: the)?": range(3, 7),
}
_CLOCK = (
    r"(?:(?:half|quarter)(?: past| to)? )?(?:\d\d?(?:[:. ][0-5]\d)?|noon|midday)"
    r"(?: oclock)?(?: ?[ap]m)?\b(?! (?:people|days?|weeks?|of)\b)"
)
_FROM = (
    r"after|from|past|(?:no|not) (?:earlier than|before|until)|later than|"
    r"(?:finish|get off|get out of|leave)(?: work| school)? at|(?:work|school|busy) (?:until|till?)"
)
_UNTIL = r"(?:no|not) (?:later than|after)|before|by|earlier than|(?:until|till)(?: after)?"
_BOUND = rf"\b(?:(?P<until>{_UNTIL})|{_FROM}) (?:about |around )?"
_UNABLE = (
    r"\b(?:not|no(?= \w+s\b)|can't|cannot|couldn't|won't|don't|doesn't|isn't|except|apart from|"
    r"other than|(?:any\w*|any \w+) but|(?:i|we)(?:'m|'re| am| are)? (?:at )?work(?:ing)?|"
    r"busy|away|on holiday|(?:have|got) (?:an? )?(?:meeting|class|exam|shift|work|school))\b"
)
_UNABLE_AFTER = r"^(?:'s)? (?:\w+ )?(?:no good|not|isn't|aren't|doesn't|don't|won't|out|bad|too)\b"
_OF_THE_PAST = r"\b(?:since|(?:had|been)\b[^,.]* (?:all|over))(?: the)? $"  # "ill since Friday"
_NOT_A_REFUSAL = r"\b(?:don't (?:mind|care|suppose)|why not|not (?:fussed|bothered)|if not)\b"
_CLAUSE_END = r"[,.;?!]|\b(?:so|(?<!thing )(?<!day )(?<!time )but)\b"
_SHIFTS: dict[Shift, str] = {
    "other day": r"(?:another|different|other) (?:day|date)s?|(?:can't|not) (?:\w+ )?that day",
    "later": r"(?:too|bit|rather) (?:early|soon)|later(?: on)?|after that|put it back|push it back|"
    r"back(?= (?:by )?(?:an?|half|\d+) )",
    "earlier": r"(?:too|bit|rather) late|earlier|sooner|before (?:that|then)|bring it forward|"
    r"forward(?= (?:by )?(?:an?|half|\d+) )",
    "other time": r"(?:another|different|other) (?:time|slot|option)s?|(?:what|\w+thing) else|"
    r"n(?:one|either) of (?:those|them|these)",
}
_SOONEST = (
    r"\b(?:earliest|soonest|asap|as (?:soon|early|quickly) as|(?:next|1st) (?:available|free|"
    r"possible|slot|opening|appointment|1)|urgent(?:ly)?|right (?:now|away)|straight away|"
    r"wh(?:en|at|ich)ever(?:'s)?|any ?time|any day|any of (?:those|them)|either(?=\W*$| is)|"
    r"(?:don't|doesn't) (?:mind|matter|care)|not (?:fussed|bothered)|"
    r"flexible|you (?:pick|choose))(?: 1)?\b"
)
_LAST = r"\b(?:latest|as late as|last (?:available|slot|appointment|1))(?: 1)?\b"
_BROWSING = (
    r"\b(?:what(?: \w+)?(?: do| have| are| is|'s|'ve)(?: you| there)? (?:got|have|free|available|"
    r"open|left)|availability|anything (?:free|available|left)|any (?:free )?(?:slots|openings)|"
    r"(?<=got |ave )anything|when(?:'s| is| are| can| could| do| have))\b"
)


@dataclass(frozen=True)
class TimeWindow:
    days: tuple[date, ...] = ()  # none for any day
    minutes: tuple[int, int] = WHOLE_DAY  # from the first, and before the second
    unwanted: frozenset[date] = frozenset()
    end: Literal["", "first", "last"] = ""  # they ask for just one time
    shift: Shift = ""  # from the time that was last spoken of
    by: int = 0  # minutes, as in "an hour later"
    same: Literal["", "day", "time"] = ""  # as that

    def then(self, newer: "TimeWindow") -> "TimeWindow":
        """What the newer one leaves unsaid still holds."""
        kept = tuple(day for day in self.days if day not in newer.unwanted)
        minutes = self.minutes if newer.minutes == WHOLE_DAY else newer.minutes
        unwanted = (self.unwanted | newer.unwanted) - set(newer.days)
        return replace(newer, days=newer.days or kept, minutes=minutes, unwanted=unwanted)


def asks_what_is_free(text: str) -> bool:
    """ "Do you have availability?" does not: it asks for a booking."""
    return bool(search(_BROWSING, text.replace("availability", "")))


class WindowReader:
    """`window` is None if the words give none. `taken` are the stretches that gave it."""

    def __init__(self, text: str, now: datetime, current: date | None, choose: Choose) -> None:
        """`text` is normalised, and `current` is the day that was last spoken of."""
        self.window: TimeWindow | None = None
        self.taken: list[tuple[int, int]] = []
        self._text = self._rest = text
        self._now, self._today, self._choose = now, now.date(), choose
        self._bounds()
        self._busy_times()
        self._dates(current)
        self._periods()
        self._parts_of_day()
        self._wishes()

    @property
    def _so_far(self) -> TimeWindow:
        return self.window or TimeWindow()

    def _take(self, start: int, end: int, window: TimeWindow) -> None:
        self.window, self._rest = window, blank(self._rest, start, end)
        self.taken.append((start, end))

    def _is_unable(self, start: int, end: int) -> bool:
        before = re.split(_CLAUSE_END, self._text[:start])[-1]
        before = re.sub(_NOT_A_REFUSAL, "", before, flags=re.IGNORECASE)
        after = re.split(_CLAUSE_END, self._text[end:])[0]
        return bool(search(_UNABLE, before) or search(_UNABLE_AFTER, after))

    def _within(self, first: float, last: float) -> TimeWindow:
        least, most = self._so_far.minutes
        shared = max(least, int(first)), min(most, int(last))
        either = min(least, int(first)), max(most, int(last))
        return replace(self._so_far, minutes=shared if shared[0] < shared[1] else either)

    def _minute(self, said: str) -> int | None:
        readings = next((found.options for found in find_times(said, self._now, self._text)), ())
        if not readings and said.isdigit():
            readings = clock_readings(int(said), 0, day_half(self._text))
        if not readings:
            return None
        hour, minute = self._choose(list(map(str, readings))).split(":")
        return int(hour) * _HOUR + int(minute)

    def _bounds(self) -> None:
        for match in scan(rf"\bbetween ({_CLOCK}) and ({_CLOCK})", self._rest):
            first, last = self._minute(match[1]), self._minute(match[2])
            if first is not None and last is not None:
                self._take(*match.span(), self._within(first, last + 1))
        for match in scan(rf"(?<!\d )(?<!half )(?<!quarter ){_BOUND}(?P<at>{_CLOCK})", self._rest):
            is_range = search(r"^ (?:to|till?|until) \d", self._rest[match.end() :])
            if (minute := self._minute(match["at"])) is not None and not is_range:
                unable = self._is_unable(*match.span()) and not search(
                    "^(?:no|work|school|busy)", match[0]
                )
                span = (0, minute) if bool(match["until"]) != unable else (minute, WHOLE_DAY[1])
                self._take(*match.span(), self._within(*span))

    def _busy_times(self) -> None:
        """ "I have a meeting at nine" asks for no booking at nine."""
        for match in scan(rf"\bat {_CLOCK}", self._rest):
            if self._is_unable(*match.span()):
                self._take(*match.span(), self._so_far)

    def _dates(self, current: date | None) -> None:
        bounds = [
            match
            for match in scan(rf"{_BOUND}(?=the \d|\d+[a-z]|{WEEKDAY}|tomorrow)", self._rest)
            if not search(r"\b(?:days?|weeks?|fortnight|\w+day) $", self._rest[: match.start()])
            or search(r"\bany day $", self._rest[: match.start()])
        ]
        text = self._rest
        for match in bounds:
            text = text[: match.start()] + " " * len(match[0]) + text[match.end() :]
        for found in find_dates(text, self._today, current):
            said, days = text[found.start : found.end], [*map(_day, found.options)]
            bound = next((match for match in bounds if match.end() == found.start), None)
            if len(days) != 1 and not search("weekend", said):
                self._rest = blank(self._rest, found.start, found.end)  # the form asks which
                continue
            if bound:
                days = self._beyond(days[0], bound)
            elif plural := search(rf"^({WEEKDAY})s$", said):
                days = self._weekdays([weekday_number(plural[1])], self._coming())
            elif search(r"^in (?:about )?\S+ (?:week|month)s", said):
                days = [days[0] + timedelta(ahead) for ahead in range(7)]
            self._add_days(bound.start() if bound else found.start, found.end, days)

    def _beyond(self, day: date, bound: re.Match[str]) -> list[date]:
        itself = bool(search(r"^(?:from|by|no)", bound[0]))
        if bound["until"]:
            return [other for other in self._coming() if other < day + timedelta(itself)]
        return [day + timedelta(ahead) for ahead in range(not itself, _MONTH_OR_SO)]

    def _coming(self) -> list[date]:
        return [self._today + timedelta(ahead) for ahead in range(_MONTH_OR_SO)]

    @staticmethod
    def _weekdays(numbers: Iterable[int], days: Iterable[date]) -> list[date]:
        return [day for day in days if day.weekday() in numbers]

    def _add_days(self, start: int, end: int, days: Sequence[date]) -> None:
        window = self._so_far
        if search(_OF_THE_PAST, self._text[:start]):
            self.taken.append((start, end))
            self._rest = blank(self._rest, start, end)
            return
        if self._is_unable(start, end):
            if search(f"^{self._today:%A}", self._text[start:end]):
                days = [*days, self._today]
            # "Not Tuesday morning" may leave the afternoon, but the other days are surer.
            self._take(start, end, replace(window, unwanted=window.unwanted | set(days)))
            return
        corrects = search(r"#\W*(?:no|sorry|i mean|actually|wait)\b[^#]*$", self._rest[:start])
        wanted = {*days, *(() if corrects else window.days)}
        self._take(start, end, replace(window, days=tuple(sorted(wanted))))

    def _periods(self) -> None:
        for match in scan(r"(?<=\b(?:in|of) )the week\b(?! after)", self._rest):
            self._add_period(*match.span(), self._week(self._today))
        for period in find_periods(self._rest, self._today):
            # After "Friday" it has been read with that day, wherever it stands.
            if period.grain != "year" and not (self._so_far.days and period.grain == "week"):
                week = period.grain == "week"
                days = self._week(period.day) if week else days_in_month_of(period.day)
                self._add_period(period.start, period.end, days)
        for match in scan(r"\bweek(?:day|end)s?\b", self._rest):
            numbers = (5, 6) if "end" in match[0] else range(5)
            self._add_days(*match.span(), self._weekdays(numbers, self._coming()))

    @staticmethod
    def _week(day: date) -> list[date]:
        return [day + timedelta(number - day.weekday()) for number in range(7)]

    def _add_period(self, start: int, end: int, days: list[date]) -> None:
        for pattern, numbers in _PARTS_OF_A_WEEK.items():
            if len(days) == 7 and (part := search(rf"\b{pattern} $", self._rest[:start])):
                start, days = part.start(), self._weekdays(numbers, days)
        self._add_days(start, end, [day for day in days if day >= self._today])

    def _parts_of_day(self) -> None:
        """They are left in the text, where they tell "at three" from three in the night."""
        text = self._text
        for pattern, (first, last) in _PARTS_OF_A_DAY.items():
            for match in scan(rf"\b(?:{pattern})\b", text):
                text = blank(text, *match.span())
                self._rest = blank(self._rest, *match.span())
                self.taken += [match.span()] * (" " in match[0])
                if not self._is_unable(*match.span()):
                    self.window = self._within(first * _HOUR, last * _HOUR)
                elif not self._rest[: match.start()].endswith("# "):  # as after "not Tuesday"
                    rest = (last * _HOUR, WHOLE_DAY[1]) if first < 12 else (0, first * _HOUR)
                    self.window = self._within(*rest)

    def _wishes(self) -> None:
        for shift, pattern in _SHIFTS.items():
            if match := search(rf"\b(?:{pattern})(?: 1)?\b", self._rest):
                self._take(*match.span(), replace(self._so_far, shift=self._so_far.shift or shift))
        for length in find_lengths(self._rest) if self._so_far.shift else ():
            # A month is four weeks, so that the weekday stays.
            if by := int(length.seconds + length.months * 4 * WEEK) // 60:
                self._take(length.start, length.end, replace(self._so_far, by=by))
        if match := search(r"\bthe (?:week after|following week)\b", self._rest):
            self._take(*match.span(), replace(self._so_far, shift="later", by=WEEK // 60))
        if match := search(r"\b(?:same time|(?P<day>(?:same|that) day))\b", self._rest):
            self._take(*match.span(), replace(self._so_far, same="day" if match["day"] else "time"))
        if match := search(_LAST, self._rest):
            self._take(*match.span(), replace(self._so_far, end="last"))
        for match in scan(_SOONEST, self._rest):
            self._take(*match.span(), replace(self._so_far, end=self._so_far.end or "first"))
        if match := search(_BROWSING, self._rest):
            self._take(*match.span(), self._so_far)


def _day(value: object) -> date:
    return date.fromisoformat(str(value))
