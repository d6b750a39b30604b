"""What English grammar says about whether a sentence can stop where it has stopped."""

import re
from enum import Enum, auto


class Ending(Enum):
    WHOLE = auto()
    GREETING = auto()
    DOUBTFUL = auto()  # a sentence can end so, but more often goes on
    HESITANT = auto()
    UNFINISHED = auto()


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


FILLERS = _words("um umm uh uhh er erm ah eh hm hmm")
CONJUNCTIONS = _words("and or but because if although unless whether plus")
DETERMINERS = _words("a an the my your our their its every")
PREPOSITIONS = _words("of with for to at from about into without in on by as than like")
GREETINGS = _words("hello hi hey good morning afternoon evening there excuse me")


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+(?:'[^\W_]+)?", text.lower().replace("\u2019", "'"))


def ending_of(text: str) -> Ending:
    words = words_of(text)
    if not words:
        return Ending.DOUBTFUL
    if GREETINGS.issuperset(words):
        return Ending.GREETING
    if words[-1] in DETERMINERS:
        return Ending.UNFINISHED
    if words[-1] in FILLERS | CONJUNCTIONS | PREPOSITIONS:
        return Ending.HESITANT
    return Ending.WHOLE
