"""Numbers, times and dates as a person says them."""

import re
from collections.abc import Callable

from num2words import num2words

from appliance.language.en.aloud.abbreviations import UNITS
from appliance.language.en.values.almanac import MONTHS

NUMBER = r"(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?|\.\d+"
CURRENCIES = {
    "$": ("dollar", "dollars", "cent", "cents"),
    "£": ("pound", "pounds", "penny", "pence"),
    "€": ("euro", "euros", "cent", "cents"),
    "¥": ("yen", "yen", "sen", "sen"),
    "₹": ("rupee", "rupees", "paisa", "paise"),
}
SIGN = f"[{''.join(CURRENCIES)}]"
_CLOCK = r"(\d{1,2})(?:[:.]([0-5]\d))?"
_UNIT = "|".join(map(re.escape, UNITS))


def _spell(value: int, kind: str = "cardinal") -> str:
    return str(num2words(value, to=kind)).replace(",", "")


def digits(text: str) -> str:
    """One by one, with a breath between groups."""
    groups = re.findall(r"\d+", text)
    return ", ".join(" ".join(_spell(int(digit)) for digit in group) for group in groups)


def number(text: str) -> str:
    whole, _, fraction = text.replace(",", "").partition(".")
    code = len(whole) > 1 and int(whole[0]) == 0
    if code or len(whole) > (15 if "," in text else 6):
        said = digits(re.sub(r"(\d{3})(?=\d\d)", r"\1 ", whole))
    else:
        said = _spell(int(whole)) if whole else ""
    return f"{said} point {digits(fraction)}".strip() if fraction else said


def ordinal(text: str) -> str:
    return _spell(int(text), "ordinal")


def year(text: str) -> str:
    return _spell(int(text), "year")


def unit(name: str, amount: str) -> str:
    return UNITS[name][amount != "1"]


def half_of_day(letter: str) -> str:
    return "ay em" if letter in "aA" else "pee em"


def clock(hours: str, minutes: str | None, half: str | None = None, full_day: bool = False) -> str:
    """`half` is "a" or "p", "" where that follows as a word of its own, or None.

    With `full_day`, an hour before noon is known to be on the 24-hour clock.
    """
    hour, minute = int(hours), int(minutes or 0)
    if half is None and hour in (0, 24) and not minute:
        return "midnight"
    if half is None and (hour > 12 or hour == 0 or full_day):
        hour, half = hour % 12 or 12, "p" if 12 <= hour < 24 else "a"
    past = f"oh {_spell(minute)}" if minute < 10 else _spell(minute)
    if not minute:
        past = "o'clock" if half is None else ""
    return " ".join(filter(None, (_spell(hour), past, half and half_of_day(half))))


def _date(years: str, month: str, day: str) -> str:
    return f"{MONTHS[int(month) - 1]} {ordinal(day)}, {year(years)}"


def _slashed_date(first: str, second: str, years: str) -> str:
    """3/4/2027 is March in one country and April in another, so it is read as it stands."""
    years = years if len(years) == 4 else f"20{years}"
    if int(first) > 12 >= int(second) > 0:
        return _date(years, second, first)
    if int(second) > 12 >= int(first) > 0:
        return _date(years, first, second)
    return f"{_spell(int(first))}, {_spell(int(second))}, {year(years)}"


def fraction(above: str, below: str) -> str:
    if int(above) >= int(below) or int(below) > 16:
        return f"{number(above)} out of {number(below)}"
    if (above, below) == ("1", "2"):
        return "a half"
    part = {"2": "half", "4": "quarter"}.get(below) or ordinal(below)
    return f"{number(above)} {part}{'' if above == '1' else 's'}"


def _plural(text: str) -> str:
    """A decade or an age: 1990s, under 5s."""
    said = year(text) if len(text) == 4 else "noughty" if text == "00" else number(text)
    return re.sub("x$", "xe", re.sub("y$", "ie", said)) + "s"


def _years(first: str, last: str) -> str:
    short = len(last) == 2
    return f"{year(first)} to {number(last).replace('zero', 'oh') if short else year(last)}"


def _size(sides: str, name: str | None) -> str:
    said = " by ".join(map(number, re.split("[x\u00d7]", sides)))
    return f"{said} {unit(name, '')}" if name else said


_MONTH, _DAY = r"(0?[1-9]|1[0-2])", r"(0?[1-9]|[12]\d|3[01])"
_FORMS: tuple[tuple[str, Callable[..., str]], ...] = (
    (rf"(\d{{4}})-{_MONTH}-{_DAY}", _date),
    (rf"{_DAY}[/.]{_DAY}[/.](\d{{4}})", _slashed_date),
    (rf"{_DAY}-{_DAY}-((?:19|20)\d\d)", _slashed_date),
    (rf"{_DAY}/{_DAY}/([2-4]\d)", _slashed_date),
    (r"([0-3]\d)\.([01]\d)\.([2-4]\d)", _slashed_date),
    (rf"{_MONTH}/(20\d\d)", lambda month, years: f"{MONTHS[int(month) - 1]} {year(years)}"),
    (r"(1[1-9]\d\d|20\d\d)", year),
    (r"(911|999)", digits),
    (rf"({NUMBER})", number),
    (r"-(\d.*)", lambda rest: f"minus {numeral(rest) or rest}"),
    (rf"{_CLOCK}(?i:([ap])\.?m)", clock),
    (r"([01]?\d|2[0-4]):([0-5]\d)(?::00)?", clock),
    (r"(\d{1,6})(?i:st|nd|rd|th)", ordinal),
    (r"(\d\d\d0|\d\d?)'?s", _plural),
    (r"((?:1[1-9]|20)\d\d)[-/]((?:1[1-9]|20)?\d\d)", _years),
    (r"([1-9]00)-([1-9]000)", lambda a, b: f"{number(a)} to {number(b)}"),
    (r"\+([\d().-]+)", lambda rest: f"plus {digits(rest)}"),
    (r"(\d{3,5}-\d{4,}|\d+\)?(?:[-)]\d{2,}){2,}|\d{3}\.\d{3}\.\d{4})", digits),
    (r"(\d+(?:\.\d+){2,})", lambda text: " point ".join(map(number, text.split(".")))),
    (r"(\d{1,2})/([1-9]\d?)", fraction),
    (rf"({NUMBER})-?({_UNIT})", lambda amount, name: f"{number(amount)} {unit(name, amount)}"),
    (r"(\d+),(\d\d?)", lambda whole, part: number(f"{whole}.{part}")),
    (rf"({NUMBER})in", lambda amount: f"{number(amount)} {'inch' if amount == '1' else 'inches'}"),
    (rf"({NUMBER})[kK]", lambda amount: f"{number(amount)} thousand"),
    (rf"((?:(?:{NUMBER})[x\u00d7]){{1,2}}(?:{NUMBER}))({_UNIT})?", _size),
    (r"(\d)(?:'|ft)(\d\d?)(?:in)?", lambda feet, inches: f"{number(feet)} foot {number(inches)}"),
    (r"#(\d+)", lambda text: f"number {number(text)}"),
)
_COMPILED = [(re.compile(pattern), say) for pattern, say in _FORMS]


def numeral(word: str) -> str | None:
    """The reading of a word that is one number, time or date."""
    for pattern, say in _COMPILED:
        if match := pattern.fullmatch(word):
            return say(*match.groups())
    return None
