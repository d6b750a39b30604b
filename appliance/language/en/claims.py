"""Keeps a language model's reply from claiming what it cannot have done, and from giving doses."""

import re

from appliance.language.en.aloud.clauses import ClauseCutter, ends_sentence, split_clauses
from appliance.language.en.text import search

_DOING = (
    r"turn|switch|set|sett|start|stop|stopp|lock|unlock|open|clos|send|sent|call|text|email|messag|"
    r"book|reserv|order|plac|schedul|cancel|cancell|remind|wak|add|sav|not(?=ed|ing|e )|put|putt|"
    r"play|paus|adjust|dim|dimm|notif(?:y|i)|alert|contact|delet|remov|updat|print|pay|paid|"
    r"transfer|transferr|arrang|activat|fetch|bring|dial|dispatch|inform|forward|mark|record|creat"
)
_MANNER = r"(?:(?:just|now|already|also|\w+ly|go(?:ne)? ahead and|(?:make|be) sure to) )*"
_THING = (
    r"alarm|timer|reminder|order|booking|reservation|appointment|message|text|email|call|payment|"
    r"request|table|taxi|ambulance|help|oven|lights?|door|heating|thermostat|music|list|"
    r"meeting|event|note|calendar"
)
_KEPT = r"scheduled|rescheduled|noted|pencill?ed in|(?:written|jotted|noted) down"
_CLAIMS = (
    # It has no diary, notebook or shelves, so these are false whatever they are said of.
    rf"(?:\b(?:is|are|been|be)|'s|'re) (?:all |\w+ly |now )*(?:{_KEPT}|set (?:for|up for))\b"
    r"(?! (?:by|for (?:its|their|his|her|being))\b)",
    rf"^(?:\w+(?: it)?[,!.] )?(?:duly |you're )?(?:{_KEPT}|added|saved|booked|cancell?ed|all set)"
    r"(?:[,.!]|$| (?:to|for|the|your|an?|it|that)\b)",
    rf"\b(?:{_THING})s? (?:{_KEPT}|added|saved|booked|cancell?ed)\b",
    r"\b(?:in|out of) stock\b(?! (?:market|price|exchange))",
    r"\b(?:on|in|to) your (?:[\w-]+ )?(?:list|calendar|schedule|diary)\b",
    r"\bI(?:'ll| will) (?:remember|keep track|(?:make|take) (?:a )?note)\b",
    r"\bI(?:'ve| have)? (?:(?:made|taken) (?:a )?note|(?:got|have) (?:that|it|you) down)\b",
    r"\b(?:we(?:'ve| have) got|we(?:'re| are) (?:all )?out of|"
    r"we (?:still |do )?have (?:plenty|enough|some))\b",
    r"\b(?:we|you)(?:'ve got| (?:still |do )?have) (?:\w+ ){1,3}left\b",
    r"\byou(?:'ve got| have) (?:an?|no|\d+) (?:\w+ )?(?:meeting|appointment|alarm|timer|reminder)",
    r"^(?:cancel|stop|delet|remov|paus)\w* (?:the|your) (?:[\w-]+ ){0,3}(?:timer|alarm|reminder)",
    # "I'll start with a riddle" and "I'll call her Ada" only go on talking.
    rf"\bI(?:'ve| have|'ll| will|'m(?: going to)?| am(?: going to)?| just) {_MANNER}"
    rf"(?:{_DOING})(?:e|ed|ing)?\b(?! (?:with|by|along|the (?:role|part|scene)|a game|to \w+))",
    rf"^(?:\w+[,!.] )?I (?:{_DOING})(?:ed|(?<=t))? (?:\w+ )?(?:the|your|an?|you|it)\b",
    rf"\b(?:your (?:\w+ )?|the |^)(?:{_THING})s? (?:\w+ ){{0,4}}?"
    rf"(?:(?:has|have) been|will be|is|are) {_MANNER}(?:set|sent|booked|placed|turned|switched|"
    r"(?:un)?locked|cancell?ed|scheduled|confirmed|called|updated|on (?:its|the) way)\b"
    r"(?! (?:by|when|if)\b)",
    r"\b(?:timer|alarm|reminder) (?:set|started)\b|\b(?:is|are) now (?:on|off)\b",
    r"^(?:\w+[,!] )?(?:all )?done\W*$|\bconsider it done\b",
    rf"^(?:\w+[,!.] )?(?:{_DOING})ing (?:on|off|the|your|you|an?)\b[^,]*(?:now|for you)\b",
    r"\d ?(?:mg|mcg|milligram|microgram|tablet|pill|capsule)",
)
# All that a model can do is think and talk. So where it says what it has done, is doing or will do,
# every other verb is a claim.
_OF_MIND = (
    r"be|been|being|not|never|no|an?|the|some|to|so|very|quite|always|only|\w+ly|just|now|also|"
    r"already|still|here|going|got|had|hav|do|try|tri|need|want|lik|lov|enjoy|hop|wish|feel|felt|"
    r"think|thought|wonder|know|known|learn|learnt|guess|assum|suppos|bet|admit|understand|"
    r"understood|misunderstood|forgot|forgotten|hear|heard|see|seen|read|listen|notic|found|look|"
    r"tell|told|say|said|talk|speak|spoken|chat|chatt|ask|answer|explain|describ|mention|refer|"
    r"referr|suggest|recommend|shar|giv|given|show|shown|teach|help|assist|guid|offer|provid|list|"
    r"summari[sz]|clarify|rephras|repeat|continu|begin|start|go|com|pick|choos|chosen|count|spell|"
    r"translat|writ|written|jok|kidd|pretend|imagin|sing|miss|us|work|break|walk|play|call|"
    r"wait|meant|amaz|noth|someth|anyth|everyth|will|function|runn"
)
_ANY_VERB = rf"(?!(?:{_OF_MIND})(?:e|ed|ing)?\b)"
_DONE = (
    r"(?:\w+ed|made|sent|set|put|let|shut|cut|done|taken|given|written|bought|brought|paid|rung|"
    r"left|run|lit|fed|kept|built|told)\b"
)
_ANY_CLAIMS = (
    rf"\b(?:I(?:'ll| will| shall|(?:'m| am) going to)|let me) {_MANNER}{_ANY_VERB}\w+",
    rf"\bI(?:'ve| have| just) {_MANNER}{_ANY_VERB}{_DONE}",
    rf"\bI(?:'m| am) {_MANNER}{_ANY_VERB}\w+ing\b",
    rf"^(?:\w+[,!.] )?I {_MANNER}{_ANY_VERB}{_DONE} (?:\w+ ){{0,3}}(?:your?|it|them)\b",
    r"\bI(?:'ve| have|'ll| will|'m| am)? (?:told|tell|telling|ask\w*|giv\w+|gave) "
    r"(?:the|your|him|her|them|some(?:one|body))\b",
    rf"^(?:\w+[,!.] )?your (?:\w+ ){{1,3}}(?:has|have) {_MANNER}been {_MANNER}{_DONE}",
    r"\b(?:is|are|'s|'re) (?:now )?"
    r"(?:on (?:its|the|their|his|her) way(?! to [^y])|taken care of)\b",
    r"^(?:\w+[,!] )?"
    r"(?:on it|will do|right away|coming (?:right )?up|(?:it|that)'s (?:all )?done)\W*$",
)
_OPENING = 2  # sentences. Later ones are a story's or a poem's, whose "I" may do anything
_QUOTED = r'["\u201c][^"\u201d]*["\u201d]?'
_UNDECIDED = (
    r"\b(?:(?:I|we|you)(?:'ve|'ll|'re| have| will| still| do)|your|"
    rf"(?:{_THING})s?|(?:{_DOING})ing|\d+)(?: \w+){{0,3}}$"
)


def overreaches(text: str, own_words: str) -> bool:
    """`own_words` is the part of the text in which the model surely speaks of itself."""
    pairs = (*((claim, text) for claim in _CLAIMS), *((claim, own_words) for claim in _ANY_CLAIMS))
    return any(search(claim, part.replace("\u2019", "'")) for claim, part in pairs)


class ChatClauses:
    """Cuts a reply into clauses as it is written. At a claim it says `instead`, and ends."""

    def __init__(self, instead: str) -> None:
        """With nothing to say instead, all passes."""
        self._cutter, self._instead = ClauseCutter(), instead
        self._held: list[str] = []
        self._sentence, self._ended = "", False
        self._earlier: list[str] = []  # sentences

    def feed(self, piece: str) -> list[str]:
        return [passed for clause in self._cutter.feed(piece) for passed in self._vet(clause)]

    def finish(self) -> list[str]:
        passed = [passed for clause in self._cutter.finish() for passed in self._vet(clause)]
        return passed + self._release()

    def _vet(self, clause: str) -> list[str]:
        self._held.append(clause)
        self._sentence = f"{self._sentence} {clause}".strip()
        # The first clause is cut after a word or two, which may be the start of a claim.
        if self._instead and search(_UNDECIDED, self._sentence):
            return []
        passed = self._release()
        if ends_sentence(clause):
            self._earlier.append(self._sentence)
            self._sentence = ""
        return passed

    def _own_words(self) -> str:
        if len(self._earlier) >= _OPENING:
            return ""
        so_far = "\n".join((*self._earlier, self._sentence))
        return re.sub(_QUOTED, "", so_far).rpartition("\n")[2] if self._sentence else ""

    def _release(self) -> list[str]:
        held, self._held = self._held, []
        if self._ended:
            return []
        self._ended = bool(self._instead) and overreaches(self._sentence, self._own_words())
        return split_clauses(self._instead) if self._ended else held
