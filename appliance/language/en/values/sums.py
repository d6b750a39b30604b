"""Works out a turn that is plain arithmetic, exactly."""

import re
from collections.abc import Callable
from decimal import Decimal, localcontext
from fractions import Fraction

from appliance.language.en.text import search

_MOST_TOKENS = 40
_LARGEST = 10**15  # nobody can take in a longer number by ear
_HIGHEST_POWER = 64
_FINEST = 10**200  # bounds the work on a fraction

_OPENING = (
    r"^(?:(?:ok|okay|hey|hi|so|um|uh|and|now|please|quick question|(?:can|could|would) you|"
    r"do you know|tell me|i (?:need|want) to know|what(?:'?s| is| are| does| do)?|how much(?: is)?|"
    r"calculate|compute|work out|solve|the (?:answer to|result of|value of))\b[,.:]? )*"
)
_CLOSING = (
    r"(?:[,.?!]? (?:is|equals?|makes?|comes? to|what|please|thanks|thank you|for me))*[ .?]*$"
)
_N = r"(-?\d[\d,]*(?:\.\d+)?)"
_REWORDED: tuple[tuple[str, str | Callable[[re.Match[str]], str]], ...] = (
    (r"(\d) point (\d)", r"\1.\2"),
    (r"(\d[\d.]*) (1(?:000)+)\b", r"( \1 x \2 )"),  # "2.5 million", once in figures
    (rf"^(?:add(?: up)?|the sum of|the total of) {_N} (?:and|to) {_N}$", r"\1 + \2"),
    (rf"^(?:subtract|take(?: away)?) {_N} (?:away )?from {_N}$", r"\2 - \1"),
    (rf"^(?:multiply|the product of) {_N} (?:by|and|with) {_N}$", r"\1 times \2"),
    (rf"^divide {_N} by {_N}$", r"\1 / \2"),
    (rf"^{_N} and {_N}$", r"\1 + \2"),
    (rf"^{_N} ?(?:%|per ?cent) off {_N}$", r"\2 - \1 % of \2"),
    (rf"^{_N} (plus|minus|\+|-) {_N} ?(?:%|per ?cent)$", r"\1 \2 \3 % of \1"),
    (r"(\d+) and (?:a|1) half\b", r"\1.5"),
    (r"\bto the (\d+)(?:st|nd|rd|th)(?: power)?", r"to the power of \1"),
    (r"\b(?:a |1 )?half(?: of)?(?= \d| the)", "0.5 of"),
    (r"\b(?:(?:a|1) )?quarter of\b", "0.25 of"),
    (r"\b3 quarters of\b", "0.75 of"),
    (r"\b(?:a|(\d)) (\d+)(?:rd|th)s? of\b", lambda m: f"( {m[1] or 1} / {m[2]} ) of"),
    (r"\b(?:twice|double)\b", "2 of"),
    (r"\btriple\b", "3 of"),
)
_SIGNS = {
    "+": r"\+|plus|add|added to",
    "-": r"-|minus|take away|subtract|less|negative",
    "*": r"times|multiplied by|x",
    "/": r"/|divided by|over",
    "of": "of",
    "%": r"%|per ?cent",
    "^": r"(?:raised )?to the power(?: of)?",
    "squared": "squared",
    "cubed": "cubed",
    "square root": r"(?:the )?(?:square )?root(?: of)?",
    "cube root": r"(?:the )?cubed? root(?: of)?",
    "square": r"(?:the )?square of",
    "cube": r"(?:the )?cube of",
    "(": r"\(|open (?:bracket|parenthesis)",
    ")": r"\)|close (?:bracket|parenthesis)",
}
_NUMBER = r"\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d*\.\d+|\d+"
_TOKEN = re.compile(rf" ?({_NUMBER}|(?:{'|'.join(reversed(_SIGNS.values()))})(?![a-z]))")
_POWERS = {"squared": 2, "cubed": 3, "square": 2, "cube": 3}
_ROOTS = {"square root": 2, "cube root": 3}


def find_sum(text: str) -> str | None:
    """The result, if the whole of a normalised turn is a sum that has one."""
    text = re.sub(_CLOSING, "", re.sub(_OPENING, "", text.lower()))
    # A date, a telephone number or "24/7" is no sum, and neither is "two of three".
    if search(r"^\+|^[\d -]*\d-\d{3}[\d -]*$|^\d+([/-])\d+\1\d+$|^24/7$|(?<![/\d])\d+ of\b", text):
        return None
    for pattern, replacement in _REWORDED:
        text = re.sub(pattern, replacement, text)
    tokens = _tokens(text)
    if not 1 < len(tokens) <= _MOST_TOKENS or (len(tokens) == 2 and {"-", "%"} & set(tokens)):
        return None
    try:
        return _written(_Sum(tokens).whole())
    except (ArithmeticError, ValueError):
        return None


def _tokens(text: str) -> list[str]:
    tokens, at = [], 0
    while at < len(text):
        if not (match := _TOKEN.match(text, at)):
            return []
        signs = (sign for sign, words in _SIGNS.items() if re.fullmatch(words, match[1]))
        tokens.append(next(signs, match[1].replace(",", "")))
        at = match.end()
    return tokens


class _Sum:
    """Recursive descent, with the usual order of operations."""

    def __init__(self, tokens: list[str]) -> None:
        self.tokens = tokens

    def whole(self) -> Fraction:
        value = self._terms()
        if self.tokens:
            raise ValueError("words are left over")
        return value

    def _take(self, *signs: str) -> str:
        return self.tokens.pop(0) if self.tokens and self.tokens[0] in signs else ""

    def _chain(self, operand: Callable[[], Fraction], *signs: str) -> Fraction:
        value = operand()
        while sign := self._take(*signs):
            value = _bounded(_OPERATIONS[sign](value, operand()))
        return value

    def _terms(self) -> Fraction:
        return self._chain(self._factors, "+", "-")

    def _factors(self) -> Fraction:
        return self._chain(lambda: self._chain(self._signed, "of"), "*", "/")

    def _signed(self) -> Fraction:
        if self._take("-"):
            return -self._signed()
        if sign := self._take(*_ROOTS):
            return _root(self._signed(), _ROOTS[sign])
        if sign := self._take("square", "cube"):
            return _power(self._signed(), Fraction(_POWERS[sign]))
        value = self._number()
        if self._take("%"):
            if self.tokens[:1] not in (["of"], ["*"]):
                raise ValueError("a percentage of what?")
            return value / 100
        if sign := self._take("squared", "cubed"):
            return _power(value, Fraction(_POWERS[sign]))
        return _power(value, self._signed()) if self._take("^") else value

    def _number(self) -> Fraction:
        if not self._take("("):
            return _bounded(Fraction(self.tokens.pop(0) if self.tokens else ""))
        value = self._terms()
        if not self._take(")"):
            raise ValueError("a bracket is not closed")
        return value


_OPERATIONS: dict[str, Callable[[Fraction, Fraction], Fraction]] = {
    "+": Fraction.__add__,
    "-": Fraction.__sub__,
    "*": Fraction.__mul__,
    "of": Fraction.__mul__,
    "/": Fraction.__truediv__,
}


def _bounded(value: Fraction) -> Fraction:
    if abs(value) >= _LARGEST or value.denominator > _FINEST:
        raise OverflowError
    return value


def _power(base: Fraction, exponent: Fraction) -> Fraction:
    if exponent.denominator != 1 or abs(exponent) > _HIGHEST_POWER:
        raise OverflowError
    return _bounded(base ** int(exponent))


def _root(value: Fraction, degree: int) -> Fraction:
    """Exact where the root is a fraction, and otherwise to 40 figures."""
    if value < 0:
        if degree == 2:
            raise ValueError("no real root")
        return -_root(-value, degree)
    with localcontext(prec=40):
        near = Fraction((Decimal(value.numerator) / value.denominator) ** (Decimal(1) / degree))
    simple = near.limit_denominator(10**6)
    return simple if simple**degree == value else near


def _written(value: Fraction) -> str:
    """In full up to six decimal places, and otherwise rounded to two that tell something."""
    exact = (value * 10**6).denominator == 1
    places = 6 if exact else next((n for n in range(2, 12) if abs(value) * 10**n >= 10), 12)
    figures = f"{Decimal(round(abs(value) * 10**places)).scaleb(-places):f}".rstrip("0").rstrip(".")
    return f"{'' if exact else 'about '}{'minus ' * (value < 0 and figures != '0')}{figures}"
