"""Sentences with {places} for values, and [parts] that are left out when a value is missing."""

import re
from collections.abc import Iterable

from pydantic_core import PydanticCustomError

PLACE = re.compile(r"\{(\w+)\}")
_OPTIONAL = re.compile(r"\[([^][]*\{\w+\}[^][]*)\]")


def places(template: str) -> list[str]:
    return PLACE.findall(template)


def fill(template: str, /, **values: object) -> str:
    """Values are put in last and once, so that a visitor's braces and brackets stay text."""

    def keep_if_known(part: re.Match[str]) -> str:
        return part[1] if all(values.get(name) for name in places(part[1])) else ""

    chosen = _OPTIONAL.sub(keep_if_known, template)
    return " ".join(PLACE.sub(lambda place: str(values.get(place[1], "")), chosen).split())


def fault(message: str, *at: str | int) -> PydanticCustomError:
    """An error that points at a key inside the table being validated."""
    return PydanticCustomError("agent", "{message}", {"message": message, "at": at})


def require_known_places(template: str, known: Iterable[str], *at: str | int) -> None:
    known = list(known)
    for name in places(template):
        if name not in known:
            cure = "use " + ", ".join(f"{{{k}}}" for k in known) if known else "remove it"
            raise fault(f"nothing fills {{{name}}} here: {cure}", *at)
