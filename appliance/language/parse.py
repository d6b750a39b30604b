"""One reading of a turn: its clauses, and what each of them does."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from statistics import fmean


class Act(StrEnum):
    """What a clause does, whatever its grammar. The order is that of the tagger's outputs."""

    WISH = "wish"  # wants something, or gives a value: "could I get a latte?", "Friday"
    QUESTION = "question"
    AVAILABILITY = "availability"  # "do you have oat milk?", "is seven free?"
    CHECK = "check"  # asks what was noted: "did you say five?"
    RESTRICTION = "restriction"  # an allergy or a diet
    REPORT = "report"  # of something past or existing: "I have a table booked"
    ASIDE = "aside"
    EMERGENCY = "emergency"
    YES = "yes"
    NO = "no"
    UNSURE = "unsure"
    WAIT = "wait"
    REPEAT = "repeat"
    GO_ON = "go_on"
    LOUDER = "louder"
    QUIETER = "quieter"
    CANCEL = "cancel"
    START_OVER = "start_over"
    SKIP = "skip"
    FINISHED = "finished"  # "that's all"
    GREETING = "greeting"
    THANKS = "thanks"
    GOODBYE = "goodbye"
    REACTION = "reaction"  # "nice", "I see"
    FILLER = "filler"  # "um", "well", "please"
    ABILITIES = "abilities"  # "what can you do?"
    PERSON = "person"  # asks for a human
    ANGER = "anger"
    DISPUTE = "dispute"  # "that's not what I said"


class Scope(StrEnum):
    """What it would take to answer. A language model can know only what is general."""

    GENERAL = "general"
    ACTION = "action"
    HERE = "here"
    NOW = "now"
    CLOCK = "clock"
    MINE = "mine"
    HEALTH = "health"
    PRIVACY = "privacy"
    SUM = "sum"


class Stance(StrEnum):
    """How words bear on what the appliance has just asked, read back or done."""

    AGREES = "agrees"
    IDLE = "idle"  # has no bearing: "I'll tell the others"
    KEEPS = "keeps"  # is for the thing, and so against cancelling it: "leave it in"
    DROPS = "drops"  # the reverse: "I don't need it any more"
    OBJECTS = "objects"  # "I'm away that day", "if it's free"
    OFFERS = "offers"  # gives a value, if only by a remark: "the recipe says fifty minutes"
    OTHER = "other"  # raises something else, or is said to somebody else


ASKING = frozenset({Act.QUESTION, Act.AVAILABILITY, Act.CHECK})
COURTESY = frozenset({Act.FILLER, Act.THANKS, Act.REACTION})
# What a turn is about, as against the words that steer the conversation or oil it.
SUBSTANCE = ASKING | {Act.WISH, Act.RESTRICTION, Act.REPORT, Act.ASIDE, Act.EMERGENCY}


@dataclass(frozen=True)
class Clause:
    """A stretch of a turn that does one thing."""

    text: str  # as it was written, with the marks that follow it
    act: Act
    chances: Mapping[Act, float]
    scope: Scope
    stances: tuple[Mapping[Stance, float], ...]  # the chances for each word

    def mostly(self, *stances: Stance) -> bool:
        return fmean(self._chances_of(stances)) >= 0.5

    def wholly(self, *stances: Stance) -> float:
        """The chance at its least likely word, since one is enough: "yes please decaf"."""
        return min(self._chances_of(stances))

    def _chances_of(self, stances: Collection[Stance]) -> list[float]:
        return [sum(word[stance] for stance in stances) for word in self.stances]


@dataclass(frozen=True)
class Parse:
    """A form's values and the leftover words are read from it by `understand`."""

    text: str
    clauses: tuple[Clause, ...]

    def of(self, *acts: Act) -> tuple[Clause, ...]:
        return tuple(clause for clause in self.clauses if clause.act in acts)

    def has(self, *acts: Act) -> bool:
        return bool(self.of(*acts))

    def only(self, *acts: Act, beside: Collection[Act] = ()) -> bool:
        """It does one of these, and nothing else but courtesy and what is allowed beside them."""
        allowed = {*acts, *beside, *COURTESY}
        return self.has(*acts) and all(clause.act in allowed for clause in self.clauses)

    def does(self, *acts: Act) -> bool:
        """It does one of these, with no request or question to go before it. Chatter may."""
        return self.has(*acts) and not self.has(Act.WISH, Act.EMERGENCY, *ASKING)

    def sure_of(self, act: Act, least: float = 0.8) -> bool:
        return any(clause.chances[act] >= least for clause in self.clauses)

    def taken_as(self, act: Act) -> "Parse":
        """One clause, where what was just said or asked leaves no doubt of its act."""
        chances = {other: float(other is act) for other in Act}
        whole = replace(self.clauses[0], text=self.text, act=act, chances=chances)
        return Parse(self.text, (whole,))

    def keeping(self, clauses: Collection[Clause]) -> "Parse":
        """A full stop stands for each other clause, so that no value is read across the gap."""
        text = "".join(clause.text if clause in clauses else ". " for clause in self.clauses)
        kept = tuple(clause for clause in self.clauses if clause in clauses)
        return self if len(kept) == len(self.clauses) else Parse(text.strip(". "), kept)

    @property
    def scope(self) -> Scope:
        """One clause that a model must not get keeps the whole turn from it."""
        asking = self.of(Act.WISH, *ASKING) or self.of(*SUBSTANCE)
        scopes = {clause.scope for clause in asking} - {Scope.GENERAL}
        health = any(clause.scope is Scope.HEALTH for clause in self.of(*SUBSTANCE))
        return Scope.HEALTH if health else next((s for s in Scope if s in scopes), Scope.GENERAL)
