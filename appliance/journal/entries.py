"""A visit as a list of entries, and what can be told from them."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

# A visit's outcomes are listed in this order, the most important first.
OUTCOMES = (
    *("committed", "failed", "handed-over", "abandoned", "cancelled", "fault"),
    *("ignored", "unanswered", "answered", "interrupted", "announcement", "noise"),
)
SOUNDS = ("turn", "overlap", "dismissed", "missed")
UNANSWERED = ("fallback", "not understood")
FAULTS = ("fault", "audio lost", "worker lost", "stopped abruptly")

_OF_TOOLS = {
    "failed": "failed",
    "unknown": "failed",
    "abandoned": "abandoned",
    "cancelled": "cancelled",
}
_LONG_AS_WORDS = 0.8  # seconds


@dataclass
class Entry:
    """One row of a visit. Its `fields` are JSON, folded together from one or more events."""

    at: float  # seconds into the visit; of a sound or a reply, its beginning
    kind: str
    fields: dict[str, Any] = field(default_factory=dict)
    words: str = ""
    unheard: str = ""
    number: int = 0

    @property
    def end(self) -> float:
        lasts = self.fields.get("lasted", self.fields.get("seconds", 0))
        return self.at + float(lasts)

    @property
    def is_turn(self) -> bool:
        """One that stood, and was not taken back to be joined with what followed."""
        return self.kind == "turn" and not self.fields.get("retracted")

    @property
    def cuts(self) -> bool:
        return self.kind == "overlap" and self.fields["outcome"] in ("cut", "joined")

    @property
    def is_ignored_speech(self) -> bool:
        """It came to nothing, and may have been meant for the appliance."""
        if self.kind not in SOUNDS or self.kind == "turn" or self.cuts:
            return False
        verdict = self.fields["verdict"]
        if verdict in ("noise", "no voice"):
            return self.kind != "overlap" and self.fields["seconds"] >= _LONG_AS_WORDS
        return verdict not in ("backchannel", "echo")


def outcomes(entries: Sequence[Entry]) -> list[str]:
    found = {outcome for entry in entries for outcome in _outcomes_of(entry)}
    return [outcome for outcome in OUTCOMES if outcome in found] or ["noise"]


def _outcomes_of(entry: Entry) -> Iterator[str]:
    fields = entry.fields
    if entry.is_ignored_speech or fields.get("cause") == "nothing said":
        yield "ignored"
    elif entry.is_turn:
        route = fields.get("route")
        by_route = {"hand-over": "handed-over", "mumble": "ignored", "hush": "interrupted"}
        yield "unanswered" if route in UNANSWERED else by_route.get(route or "", "answered")
    elif entry.kind == "tool" and fields["state"] in _OF_TOOLS:
        yield _OF_TOOLS[fields["state"]]
    elif entry.kind == "tool" and fields["state"] == "done" and "confirmed" in fields:
        yield "committed"
    elif entry.kind in FAULTS:
        yield "fault"
    elif entry.kind == "reply":
        if fields.get("cut") in ("interruption", "stop word") and not fields.get("retracted"):
            yield "interrupted"
        if fields["source"] == "notice" or fields.get("unprompted"):
            yield "announcement"


def opening(entries: Sequence[Entry]) -> str:
    """The words by which to know the visit in a list."""
    turns = (entry for entry in entries if entry.is_turn)
    ignored = (entry for entry in entries if entry.is_ignored_speech)
    replies = (entry for entry in entries if entry.kind == "reply")
    return next((entry.words for entry in chain(turns, ignored, replies) if entry.words), "")


def searchable(text: str) -> str:
    """No capitals, accents or punctuation, none of which an operator can know."""
    bare = re.sub("[\u0300-\u036f'\u2019]", "", unicodedata.normalize("NFKD", text).casefold())
    return " ".join(re.findall(r"\w+", bare))
