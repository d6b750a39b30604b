"""What all events share: how they declare their text, and their form in the journal and `watch`."""

import enum
import inspect
from dataclasses import KW_ONLY, dataclass, fields
from types import NoneType
from typing import (
    Annotated,
    Any,
    ClassVar,
    Literal,
    TypeVar,
    dataclass_transform,
    get_args,
    get_origin,
)


class Text(enum.Enum):
    """What a field's text is. The journal and the log can leave out all that is not safe."""

    HEARD = "what somebody said: secrets are masked in it, and whatever may be part of one"
    SPOKEN = "a reply's words: the secrets that it quotes are masked"
    PRIVATE = "it can give away what was said, though it is not masked"
    SAFE = "it never holds or reveals anybody's words"


_T = TypeVar("_T")
Heard = Annotated[str, Text.HEARD]
Spoken = Annotated[str, Text.SPOKEN]
Private = Annotated[str, Text.PRIVATE]
Safe = Annotated[_T, Text.SAFE]


@dataclass_transform(frozen_default=True)
class _Frozen:
    def __init_subclass__(cls) -> None:
        dataclass(frozen=True)(cls)


class Event(_Frozen):
    """Something that happened, for the log, the journal, `watch`, the light and benchmarks.

    Every subclass is a frozen dataclass. Its `kind` and the names of its fields are stored and
    streamed, so they must not change. A field that can hold text must be declared as `Heard`,
    `Spoken`, `Private` or `Safe`, or the class is refused.
    """

    kind: ClassVar[str]
    _texts: ClassVar[dict[str, Text]]  # of every field but the time, a subclass's before its base's

    _: KW_ONLY
    time: float = 0.0  # monotonic; it is set as the event is emitted
    secret: bool = False  # its words were masked, so the sound of them must not be kept

    def __init_subclass__(cls, kind: str = "") -> None:
        super().__init_subclass__()
        cls.kind = kind
        hints = {field.name: field.type for field in fields(cls) if field.name != "time"}
        names = (name for base in cls.__mro__ for name in inspect.get_annotations(base))
        cls._texts = {name: _text_of(name, hints[name]) for name in names if name in hints}

    def fields_marked(self, *wanted: Text) -> dict[str, Any]:
        """Numbers and listed values count as safe."""
        return {name: getattr(self, name) for name, text in self._texts.items() if text in wanted}

    def as_dict(self, words: bool = False) -> dict[str, Any]:
        """The fields as they are stored and streamed: with no default values or empty words."""
        said = self.fields_marked(Text.HEARD, Text.SPOKEN, Text.PRIVATE) if words else {}
        given = {
            name: value
            for name, value in self.fields_marked(Text.SAFE).items()
            if value != self.__dataclass_fields__[name].default
        }
        return given | {name: text for name, text in said.items() if text}


def _text_of(name: str, hint: Any) -> Text:
    for mark in getattr(hint, "__metadata__", ()):
        if isinstance(mark, Text):
            return mark
    if not _is_closed(hint):
        raise TypeError(f"{name} can hold text: declare it as Heard, Spoken, Private or Safe")
    return Text.SAFE


def _is_closed(hint: Any) -> bool:
    """Whether it allows only numbers and listed values."""
    if hint in (bool, int, float, NoneType) or get_origin(hint) is Literal:
        return True
    return bool(get_args(hint)) and all(map(_is_closed, get_args(hint)))
