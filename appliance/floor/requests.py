"""Turns that are about the reply itself, and so need no new one."""

import re

GO_ON = ("go on", "carry on", "continue", "keep going", "go ahead")

_POLITE = r"(?:(?:ok|okay|oh|yes|yeah|alright|sorry|please|now|thanks|(?:can|could|would) you) )*"
_AFTER = r"(?: (?:please|then|now|for me))*"
_GO_ON = re.compile(rf"{_POLITE}(?:{'|'.join(GO_ON)}){_AFTER}")
_AGAIN = re.compile(
    rf"{_POLITE}(?:say (?:that |it )?again|repeat(?: that| it)?(?: again)?|come again"
    rf"|pardon(?: me)?|what did you (?:just )?say|what was that|one more time){_AFTER}"
)


def _words(text: str) -> list[str]:
    return re.findall(r"[a-z']+", text.lower())


def asks_to_go_on(text: str) -> bool:
    return _GO_ON.fullmatch(" ".join(_words(text))) is not None


def asks_to_repeat(text: str) -> bool:
    return _AGAIN.fullmatch(" ".join(_words(text))) is not None


def says_no(text: str) -> bool:
    """ "No" is a stop word over a statement, and an answer to a question."""
    return bool({"no", "nope", "know"}.intersection(_words(text)))
