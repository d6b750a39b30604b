"""Events for tests and benchmarks that care about only a few of the fields."""

from dataclasses import MISSING, fields
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin

from appliance.core.events import Event

E = TypeVar("E", bound=Event)


def made(kind: type[E], **given: object) -> E:
    """The fields that are not given are zero, empty, or the first value that they allow."""
    required = (field for field in fields(kind) if field.default is MISSING)
    return kind(**{field.name: _blank(field.type) for field in required} | given)


def _blank(hint: Any) -> object:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Literal:
        return arguments[0]
    if origin is Annotated:
        return _blank(arguments[0])
    if type(None) in arguments or hint is Any:
        return None
    return [] if origin else hint()
