"""Reads one written word, whatever figures and signs it has."""

import re

from appliance.language.en.aloud import abbreviations as short
from appliance.language.en.aloud import money, numerals
from appliance.language.en.aloud.tokens import QUALIFIERS
from appliance.language.en.values.almanac import MONTHS, WEEKDAYS

_ADDRESS = re.compile(
    r"(?:https?://|www\.)\S+|[\w.+-]+@[\w.-]+|[\w.-]+\.(?:com|org|net|edu|gov|io|uk)(?:/\S*)?",
    re.IGNORECASE,
)
_IN_ADDRESS = {".": "dot", "/": "slash", "@": "at", "-": "dash", "_": "underscore", "+": "plus"}
_SYMBOLS = {
    "&": "and",
    "+": "plus",
    "=": "equals",
    "@": "at",
    "%": "percent",
    "°": "degrees",
    "~": "about",
    "\u00d7": "times",
    "\u00f7": "divided by",
    "\u2192": "to",
}
_PER = {"mo": "month", "mth": "month", "wk": "week", "yr": "year", "l": "liter", "pp": "person"}


def _figure(core: str) -> str | None:
    return money.price(core) or numerals.numeral(core)


def say_word(core: str) -> str:
    if _ADDRESS.fullmatch(core):
        return _address(core)
    if re.fullmatch(r"[A-Z](?:-[A-Z])+", core):
        return ", ".join(map(short.letter, core.split("-")))
    if said := _figure(core) or _range(core) or _rate(core):
        return said
    if dialled := re.fullmatch(r"((?:\d-)?\d{3}(?:-\d{3})?)-([A-Z][A-Z-]{3,})", core):
        return f"{numerals.digits(dialled[1])}, {dialled[2].replace('-', ' ')}"
    if (led := re.fullmatch(r"([A-Za-z]+)-'?(\d.*)", core)) and (said := _figure(led[2])):
        return f"{led[1]} {said}"  # mid-1990s, under-5s
    if (open_ended := re.fullmatch(r"(.*\d.*)\+", core)) and (said := _figure(open_ended[1])):
        return f"{said} plus"
    if re.search(r"[ \u2014]", core):
        return ", ".join(" ".join(map(say_word, part.split())) for part in core.split("\u2014"))
    return _mixed(core)


def _range(core: str) -> str | None:
    ends = core.split("-")
    if len(ends) != 2:
        return None
    names = [(short.SHORT_WEEKDAYS | short.SHORT_MONTHS).get(end.rstrip("."), end) for end in ends]
    if set(names) <= {*WEEKDAYS} or set(names) <= {*MONTHS}:
        return " to ".join(names)
    readings = [end if end in ("noon", "midnight") else _figure(end) or "" for end in ends]
    return " to ".join(readings) if all(readings) else None


def _rate(core: str) -> str | None:
    """As in $12/hr and £2/100g."""
    amount, *units = core.split("/")
    said = units and (_figure(amount) or _range(amount))
    if said and len(units) == 1 and "°" in units[0] and (other := _figure(units[0])):
        return f"{said} or {other}"
    if not said or not all(re.fullmatch(r"\d*[A-Za-z]+", unit) for unit in units):
        return None
    names = (_PER.get(u) or short.UNITS.get(u, (numerals.numeral(u) or u,))[0] for u in units)
    return " per ".join((said, *names))


def _address(core: str) -> str:
    core = re.sub(r"^https?://|[?#].*", "", core, flags=re.IGNORECASE).rstrip("/")
    parts = re.findall(r"[^\W\d_]+|\d+|.", core.lower())
    names = _IN_ADDRESS | {"www": "W W W", "io": "I O", "uk": "U K", "edu": "E D U"}
    return " ".join(numerals.digits(part) or names.get(part, part) for part in parts)


def _mixed(core: str) -> str:
    """Letters, numbers and signs in one word, as in B12, 10-minute or R&D."""
    core = re.sub(r"(?<![^\W\d])A(?=[\d&])|(?<=[\d&])A\b", f" {short.letter('A')} ", core)
    core = re.sub(r"(?<=\d)\*(?=\d)", " times ", core)
    core = re.sub(r"([<>]=?|[\u2264\u2265±])(?=\W?\d)", lambda m: f" {QUALIFIERS[m[1]]} ", core)
    core = re.sub(
        rf"{numerals.SIGN}?({numerals.NUMBER})",
        lambda m: f" {money.price(m[0]) or numerals.number(m[1])} ",
        core,
    )
    return "".join(f" {_SYMBOLS[sign]} " if sign in _SYMBOLS else sign for sign in core)
