"""One thing that a check found."""

import re
from typing import Literal, NamedTuple

Level = Literal["ok", "skipped", "warning", "failure"]

_ASIDE = re.compile(r'"[^"]*"|`[^`]*`|\([^()]*\)')


class Finding(NamedTuple):
    level: Level
    text: str
    cure: str = ""


def ok(text: str) -> Finding:
    return Finding("ok", text)


def skipped(why: str) -> Finding:
    return Finding("skipped", why)


def from_message(level: Level, message: object, usual_cure: str = "") -> Finding:
    """Splits "cause: cure". A card's name or a library's complaint may hold a colon too."""
    text = str(message)
    at = _ASIDE.sub(lambda aside: "_" * len(aside[0]), text).rfind(": ")
    return Finding(level, text, usual_cure) if at < 0 else Finding(level, text[:at], text[at + 2 :])
