"""What English grammar says about whether a sentence can stop where it has stopped.

The recogniser puts a full stop after almost anything, so the words decide and not the marks.
"""

import re
from collections.abc import Sequence
from enum import Enum, auto


class Ending(Enum):
    WHOLE = auto()
    GREETING = auto()
    AMBIGUOUS = auto()  # "what can I pay with": it may be whole, so the melody decides
    HESITANT = auto()
    UNFINISHED = auto()


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


FILLERS = _words("um umm uhm uh uhh er erm ah hm hmm")
OPENERS = _words("well so actually also then now just maybe")
GREETINGS = _words("hello hi hey hiya")
CONJUNCTIONS = _words("and or but because cause if although unless whether plus nor whereas")
DETERMINERS = _words("a an the my your our their its every")
QUANTIFIERS = _words("some any another his her this these those next extra very such")
PREPOSITIONS = _words("of with for to at from about into onto than as until during between towards")
PARTICLES = _words("on in by without")
PHRASAL_VERBS = _words(
    "check checking checked log sign come go going hold hang carry move drop stop walk eat dine "
    "sit plug fill it them me us that this later so"
)
VERBS_BEFORE_OF = _words("made think thinking thought consist heard afraid capable out")
SUBJECTS = _words("i we you they he she it that there")
CONTRACTIONS = re.compile(r"(i|we|you|they|he|she|it|that|there|what|where|who|how|let)'\w+")
COPULAS = _words("is are am was were")
AUXILIARIES = COPULAS | _words("can could may might will would shall should do does did have has")
NEED_AN_OBJECT = _words("want need like have get make give bring take find prefer")
NEED_TWO_OBJECTS = _words("give get make tell show bring send book find")
NEED_A_VERB = _words("wanna gonna gotta gimme")
# These stand for an object that would otherwise have to follow: "what do you need".
FRONTED = _words(
    "what what's whatever which who who's whom where where's all anything something everything "
    "nothing anyone someone somebody anybody much many"
)
QUESTION_WORDS = _words("what which who where when why how")
ANSWERS = _words("yes yeah yep no nope sure")


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+(?:['-][^\W_]+)*", text.lower().replace("\u2019", "'"))


def ending_of(text: str) -> Ending:
    sentences = [words for part in re.split(r"[.?!]\s", text) if (words := words_of(part))]
    if not sentences:
        return Ending.AMBIGUOUS
    if _is_greeting(" ".join(words_of(text))):
        return Ending.GREETING
    if re.search(r"\w\s+A\W*$", text) and not re.search(r"(?i)\b(me|for|with|and)\s+a\W*$", text):
        return Ending.AMBIGUOUS  # "gate A"
    # A full stop before the last word or two is more often a hesitation than a sentence's end.
    words = sentences[-1] if len(sentences[-1]) > 2 else [w for s in sentences[-2:] for w in s]
    ending = _ending(words)
    if ending is Ending.WHOLE and text.rstrip().endswith(("...", "\u2026", "-")):
        return Ending.AMBIGUOUS
    return ending


def _is_greeting(said: str) -> bool:
    hello = r"(hello|hi|hey|hiya|excuse me|good (morning|afternoon|evening))( there)?"
    introduction = r"( (my name is|my name's|this is)( (?!and\b|uh\b|um\b)\S+){1,2})?"
    return re.fullmatch(rf"{hello}( {hello})*{introduction}", said) is not None


def _ending(words: Sequence[str]) -> Ending:
    *before, last = words
    if last in FILLERS:
        said = [word for word in before if word not in FILLERS]
        unfinished = said and _ending(said) is Ending.UNFINISHED
        return Ending.UNFINISHED if unfinished else Ending.HESITANT
    if last in CONJUNCTIONS or (last in OPENERS and (OPENERS | GREETINGS).issuperset(before)):
        return Ending.HESITANT
    if last in DETERMINERS or last in NEED_A_VERB or CONTRACTIONS.fullmatch(last):
        return Ending.UNFINISHED
    if last in ("it", "in") and before[-1:] == ["me"] and NEED_TWO_OBJECTS.intersection(before):
        return Ending.HESITANT  # how the recogniser often spells "get me a" and "get me an"
    clause = _last_clause(before)
    for family, rule in _RULES:
        if last in family:
            return rule(clause, last)
    return Ending.WHOLE


def _last_clause(words: Sequence[str]) -> list[str]:
    """Without the words that only lead into it."""
    clause: list[str] = []
    for word in words:
        if word in CONJUNCTIONS and len(clause) > 1 and word != "if":
            clause = [w for w in clause if w in FRONTED]
        elif word not in FILLERS and (clause or word not in OPENERS | GREETINGS | CONJUNCTIONS):
            clause.append(word)
    return clause


def _has_fronted_object(clause: list[str]) -> bool:
    """It needs a subject or a verb after it: "what about" and "something for" have neither."""
    fronted = [at for at, word in enumerate(clause) if word in FRONTED]
    return bool(fronted) and len(clause) - fronted[0] > 1


def _preposition(clause: list[str], last: str) -> Ending:
    if last == "to" and clause[-1:] in (["love"], ["not"]):
        return Ending.AMBIGUOUS
    if last == "of" and not VERBS_BEFORE_OF.intersection(clause[-1:]):
        return Ending.UNFINISHED
    if last in ("than", "as", "until", "during", "between") or not _has_fronted_object(clause):
        return Ending.UNFINISHED
    return Ending.AMBIGUOUS


def _particle(clause: list[str], last: str) -> Ending:
    if not clause:
        return Ending.AMBIGUOUS
    if clause[-1] in PHRASAL_VERBS or {"turn", "switch"}.intersection(clause[:-1]):
        return Ending.WHOLE if last != "without" else Ending.AMBIGUOUS
    if clause[0] in COPULAS or clause[-1] in COPULAS or QUESTION_WORDS.intersection(clause):
        return Ending.AMBIGUOUS  # "is the doctor in", "when must I pay by"
    if FRONTED.intersection(clause):
        return Ending.AMBIGUOUS  # "what's on"
    return Ending.UNFINISHED if len(clause) > 2 else Ending.HESITANT


def _quantifier(clause: list[str], last: str) -> Ending:
    if last in ("her", "this", "these", "those", "next", "extra"):
        return Ending.AMBIGUOUS if clause[-1:] in (["and"], ["for"], ["with"]) else Ending.WHOLE
    if not clause or clause[-1] in PREPOSITIONS or last in ("very", "such"):
        return Ending.UNFINISHED
    return Ending.HESITANT


def _auxiliary(clause: list[str], last: str) -> Ending:
    if not clause:
        return Ending.AMBIGUOUS  # May and Will are also answers
    if clause[-1] in QUESTION_WORDS or clause[-2:] in (["how", "much"], ["what", "time"]):
        return Ending.UNFINISHED
    if FRONTED.intersection(clause) or QUESTION_WORDS.intersection(clause):
        return Ending.WHOLE  # "tell me where it is"
    if clause[-1] in SUBJECTS:
        return Ending.WHOLE if clause[0] in ANSWERS and len(clause) == 2 else Ending.AMBIGUOUS
    # Without "I" before it, "am" is a time of day.
    return Ending.UNFINISHED if last in COPULAS - {"am"} else Ending.WHOLE


def _verb(clause: list[str], last: str) -> Ending:
    if last == "have" and not AUXILIARIES.intersection(clause):
        return _auxiliary(clause, last)
    if _has_fronted_object(clause) or QUESTION_WORDS.intersection(clause) or "if" in clause[-2:]:
        return Ending.WHOLE
    if clause and (clause[-1] in SUBJECTS | AUXILIARIES or clause[-1] in ("to", "also", "just")):
        return Ending.UNFINISHED
    return Ending.UNFINISHED if clause and CONTRACTIONS.fullmatch(clause[-1]) else Ending.AMBIGUOUS


def _subject(clause: list[str], last: str) -> Ending:
    inverted = bool(clause) and clause[-1] in AUXILIARIES - {"do", "have"}
    if inverted and clause[-1] in COPULAS and len(clause) > 1:
        return Ending.WHOLE  # "where am I", "what time is it"
    if last in ("i", "we", "they", "he", "she"):
        return Ending.HESITANT
    if clause == ["do"] and last == "you":
        return Ending.HESITANT
    opens = inverted and (len(clause) == 1 or clause[-2] in QUESTION_WORDS)
    return Ending.HESITANT if opens else Ending.WHOLE


def _first_object(clause: list[str], last: str) -> Ending:
    wants_more = bool(clause) and clause[-1] in NEED_TWO_OBJECTS
    return Ending.HESITANT if wants_more and not FRONTED.intersection(clause) else Ending.WHOLE


_RULES = (
    (PREPOSITIONS, _preposition),
    (PARTICLES, _particle),
    (QUANTIFIERS, _quantifier),
    (NEED_AN_OBJECT, _verb),
    (AUXILIARIES, _auxiliary),
    (SUBJECTS, _subject),
    (_words("me us"), _first_object),
)
