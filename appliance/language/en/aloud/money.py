"""Prices, however their signs, codes and separators are written."""

import re
from typing import NamedTuple

from appliance.language.en.aloud import numerals
from appliance.language.en.aloud.tokens import Place


class Currency(NamedTuple):
    one: str
    many: str
    small_one: str = "cent"
    small_many: str = "cents"


def _dollars(whose: str) -> Currency:
    return Currency(f"{whose} dollar", f"{whose} dollars")


_SIGNS = {sign: Currency(*names) for sign, names in numerals.CURRENCIES.items()}
_CURRENCIES = _SIGNS | {
    written: currency
    for forms, currency in {
        "US$ USD USD$": _dollars("U S"),
        "A$ AU$ AUD AUD$": _dollars("Australian"),
        "C$ CA$ CAD CAD$": _dollars("Canadian"),
        "NZ$ NZD": _dollars("New Zealand"),
        "HK$ HKD": _dollars("Hong Kong"),
        "S$ SG$ SGD": _dollars("Singapore"),
        "EUR": _SIGNS["€"],
        "GBP GB£": _SIGNS["£"],
        "JPY JP¥": _SIGNS["¥"],
        "INR Rs Rs.": _SIGNS["₹"],
        "CHF": Currency("Swiss franc", "Swiss francs", "centime", "centimes"),
        "CNY RMB CN¥": Currency("yuan", "yuan", "fen", "fen"),
        "R$ BRL": Currency("real", "reais", "centavo", "centavos"),
        "MX$ MXN \u20b1": Currency("peso", "pesos", "centavo", "centavos"),
        "SEK": Currency("krona", "kronor"),
        "NOK DKK kr": Currency("krone", "kroner"),
        "PLN z\u0142": Currency("zloty", "zlotys"),
        "ZAR": Currency("rand", "rand"),
        "AED": Currency("dirham", "dirhams", "fils", "fils"),
        "KRW \u20a9": Currency("won", "won"),
    }.items()
    for written in forms.split()
}
_SCALES = {"k": "thousand", "m": "million", "mn": "million", "b": "billion", "bn": "billion"}
_EACH = {"pp": "per person", "pn": "per night", "pw": "per week", "pcm": "per month", "ea": "each"}
CURRENCY = "|".join(map(re.escape, sorted(_CURRENCIES, key=len, reverse=True)))
_AMOUNT = r"(?:\d{1,3}(?:[ ']\d{3})+|\d+(?:[.,]\d+)*?)(?:[.,]\d+)?|\.\d+"
_SCALE = r"(?i:k|mn?|bn?| (?:thousand|million|billion|trillion|lakh|crore|bn))"
_PRICE = re.compile(
    rf"(?P<minus>-)?(?:(?P<lead>{CURRENCY}) ?)?(?P<owed>-)?(?:(?P<least>{_AMOUNT})-)?"
    rf"(?P<amount>{_AMOUNT})(?:[.,]-+)?(?P<scale>{_SCALE})?(?: ?(?P<tail>{CURRENCY}))?"
    rf"(?: ?(?P<each>{'|'.join(_EACH)}))?"
)
_MOST_WORDS = 4  # "1 299 000 €"
_LONGEST = 40  # characters


def same_currency(one: str, other: str) -> bool:
    """ "$" may be anybody's dollar."""
    names = [_CURRENCIES[c].one.split()[-1] if c in _CURRENCIES else c for c in (one, other)]
    return names[0] == names[1]


def price_at(place: Place) -> tuple[str, int] | None:
    """The reading of a price that starts here, and how many written words it takes."""
    joined, readings = "", []
    for count in range(1, _MOST_WORDS + 1):
        word = place[count - 1]
        joined = f"{joined} {word.core}".lstrip()
        if not word.core or (count > 1 and word.qualifier):
            break
        # In "table 4 € 20" the sign belongs to the number after it.
        leads = word.core in _CURRENCIES and re.match(r"\d", place.moved(count - 1).following)
        if not leads and (said := price(joined)):
            readings.append((said, count))
        if word.trail and (word.core, word.trail) != ("Rs", "."):
            break
    return readings[-1] if readings else None


def price(written: str) -> str | None:
    if small := re.fullmatch(r"([1-9]\d?)p", written):
        return f"{numerals.number(small[1])} {'penny' if small[1] == '1' else 'pence'}"
    match = _PRICE.fullmatch(written) if len(written) <= _LONGEST else None
    if not match or not (match["lead"] or match["tail"]):
        return None
    currency = _CURRENCIES[match["tail"] or match["lead"]]
    amount = _with_point(match["amount"], currency)
    scale = (match["scale"] or "").strip().lower()
    said = _amount(amount, currency, _SCALES.get(scale, scale))
    if match["least"]:
        least = _with_point(match["least"], currency)
        plain = "." not in least or scale
        said = f"{_grouped(least) if plain else _amount(least, currency, '')} to {said}"
    minus = "minus " if match["minus"] or match["owed"] else ""
    return f"{minus}{said} {_EACH.get(match['each'], '')}".rstrip()


def _with_point(amount: str, currency: Currency) -> str:
    """With no separators between thousands: 1.299,00 and 1,299.00 are both 1299.00."""
    *groups, last = re.split(r"[.,' ]", amount)
    marks = re.findall(r"[.,' ]", amount)
    if not marks:
        return amount
    # A litre of petrol is $3.499, but a week's stay is €1.299.
    continental = "dollar" not in currency.one and currency.one != "pound" and groups[0] != "0"
    alike = len(set(marks)) == 1
    if len(last) == 3 and alike and (marks[0] != "." or len(marks) > 1 or continental):
        return "".join((*groups, last))
    return f"{''.join(groups)}.{last}"


def _grouped(amount: str) -> str:
    whole, point, fraction = amount.partition(".")
    return numerals.number(f"{int(whole or 0):,}{point}{fraction}")


def _amount(amount: str, currency: Currency, scale: str) -> str:
    whole, _, fraction = amount.partition(".")
    if scale or len(fraction) > 2:
        return " ".join(filter(None, (_grouped(amount), scale, currency.many)))
    cents = int(fraction.ljust(2, "0"))
    count = numerals.number(str(cents))
    small = f"{count} {currency.small_one if cents == 1 else currency.small_many}"
    if cents and not whole.strip("0"):
        return small
    said = f"{_grouped(whole)} {currency.one if whole == '1' else currency.many}"
    return f"{said} {count}" if cents >= 10 else f"{said} and {small}" if cents else said
