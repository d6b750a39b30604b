"""Reads a menu's cells: prices, lists and ticks. Each raises ValueError, with the cure."""

import re
import unicodedata
from decimal import Decimal

from appliance.language.en.aloud.money import CURRENCY, same_currency

_PRICE = re.compile(
    rf"(?P<sign>[-+]?) ?(?P<lead>{CURRENCY})? ?(?P<sign2>[-+]?)(?P<amount>\d[\d.,' ]*?|[.,]\d+)"
    rf"(?:[.,]-+)? ?(?:(?P<tail>{CURRENCY})|(?P<small>p|c|¢))?(?: ?(?:each|ea\.?|extra))?"
)
_SIZED = re.compile(r"(?P<size>[^:=]*?[^\W\d_][^:=]*?)\s*[:= ]\s*(?P<price>\S*\d\S*(?: \D{1,3})?)")
_WHOLE_UNITS = ("¥", "JPY", "JP¥", "KRW", "\u20a9")
_BLANK = ("", "-", "\u2013", "\u2014", "n/a", "na", "?", "tbc", "tbd", "unknown")
_YES = ("yes", "y", "x", "true", "1", "\u2713", "\u2714", "\u2705")
_NO = ("no", "n", "false", "0", "\u2717", *_BLANK)
_NONE = ("none", "no allergens", "nil", "no", "nothing", "none known")
_SEE_ELSEWHERE = r"(?i)\b(?:ask|see|check|var(?:y|ies|ious)|depends|unsure|unknown|tbc)\b|\?"
_NO_ALLERGEN = (
    r"(?i)^\W*\w{0,2}\W*$|^[\d\W]+$|\b(?:free|no|none|vegan|vegetarian)\b"  # a code, or a claim
)
_MOST = Decimal(10_000_000)


def is_blank(cell: str) -> bool:
    return cell.casefold() in _BLANK


def names(cell: str) -> tuple[str, ...]:
    parts = (" ".join(part.split()) for part in re.split(r"[|;\n\r]|,(?!\d)", cell))
    return tuple(dict.fromkeys(part for part in parts if not is_blank(part)))


def allergens(cell: str) -> tuple[str, ...] | None:
    """A dash may mean "none" or "not filled in", so it is unknown. So is "ask the staff"."""
    if cell.casefold().rstrip(".") in _NONE:
        return ()
    if re.search(_SEE_ELSEWHERE, cell):
        return None
    listed = names(re.sub(r"(?i)^contains:? |/| and | & ", "|", cell.rstrip(".")))
    if any(re.search(_NO_ALLERGEN, name) or name.casefold() in _YES for name in listed):
        raise ValueError('name in full what it contains, or write "none"')
    return listed or None


def tick(cell: str, yes: tuple[str, ...] = (), no: tuple[str, ...] = ()) -> bool:
    if cell.casefold() not in (*_YES, *yes, *_NO, *no):
        raise ValueError('write "yes" or "no"')
    return cell.casefold() in (*_YES, *yes)


class Prices:
    """Reads prices, and sees that they are all in one currency."""

    def __init__(self, currency: str) -> None:
        self.currency = currency

    def note(self, currency: str | None) -> None:
        if currency and self.currency and not same_currency(currency, self.currency):
            raise ValueError(f"the menu's currency is {self.currency}: use only that")
        self.currency = self.currency or currency or ""

    def one(self, cell: str) -> Decimal | None:
        cell = " ".join(unicodedata.normalize("NFKC", cell).replace("\u2212", "-").split())
        if is_blank(cell):
            return None
        if cell.casefold() in ("free", "included", "no charge"):
            return Decimal(0)
        if not (match := _PRICE.fullmatch(cell)):
            raise ValueError("write a price such as 3.50")
        self.note(match["lead"] or match["tail"])
        amount = self._amount(match["amount"].strip()) / (100 if match["small"] else 1)
        cents = amount.quantize(Decimal("0.01")) if amount < _MOST else _MOST
        # A spreadsheet's formula may leave 3.3000000000000003.
        if abs(cents - amount) > Decimal("1e-6") or amount >= _MOST:
            raise ValueError("write a price with at most two decimals, such as 3.50")
        return -cents if "-" in match["sign"] + match["sign2"] else cents

    def by_size(self, cell: str) -> dict[str, Decimal] | None:
        """For a cell such as "small 3.00 / large 3.80". None if it is no such cell."""
        parts = [_SIZED.fullmatch(part.strip()) for part in re.split(r"[|;/\n]|, ", cell)]
        if _PRICE.fullmatch(cell) or len(parts) < 2 or not all(parts):
            return None
        return {part["size"]: self.one(part["price"]) or Decimal(0) for part in parts if part}

    def _amount(self, text: str) -> Decimal:
        text = re.sub(r"(?<=\d)[' ](?=\d{3}(?!\d))", "", text)
        if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", text) and self.currency not in _WHOLE_UNITS:
            raise ValueError(
                "its last three digits may be thousands or decimals: write 1200 or 1.20"
            )
        for group, point in (",", "."), (".", ","):
            if re.fullmatch(rf"[1-9]\d{{0,2}}(?:\{group}\d{{3}})+(?:\{point}\d+)?", text):
                return Decimal(text.replace(group, "").replace(point, "."))
        if not re.fullmatch(r"\d*[.,]?\d+", text):
            raise ValueError("write a price such as 3.50")
        return Decimal(text.replace(",", "."))
