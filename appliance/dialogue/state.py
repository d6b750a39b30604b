"""Everything that the dialogue remembers. Nothing in it is ever changed in place."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from typing import Literal

from appliance.dialogue.bookings.diary import Miss
from appliance.dialogue.bookings.search import BookingSearch
from appliance.dialogue.history import History
from appliance.dialogue.orders.order import Offer, Order
from appliance.dialogue.protocol import Commit, Run, Timer
from appliance.dialogue.skills.agenda import EMPTY, Agenda
from appliance.dialogue.skills.memory import Errand, Focus, Ringing
from appliance.language.en.text import Value, Values

YesOrNo = Literal["confirm", "go back", "cancel", "anyway", "more", "instead", "new order", "wipe"]
OfBookings = Literal["which booking", "heard right"]
OfForms = Literal["slot", "which slot", "change", "which answer", "whose"]
OfOrders = Literal["order", "offer", "which line"]
OfSkills = Literal["errand"]


@dataclass(frozen=True)
class Question:
    """Something that the appliance asks, and against which the next turn is read."""

    kind: OfForms | OfBookings | OfOrders | OfSkills | YesOrNo
    text: str
    slot: str = ""
    options: tuple[Value, ...] = ()
    about: str = ""  # the words that were unclear, or that wait for the answer
    heard: bool = True
    if_declined: "Question | None" = None  # its option is a guess, and this follows a no
    preface: str = ""  # with which its text begins, and which is not said again after an aside


@dataclass(frozen=True)
class ReadBack:
    """The draft's values, said aloud for the visitor to confirm."""

    text: str
    essential: str  # all of it but the closing question
    heard: bool = False
    frozen: bool = False


@dataclass(frozen=True)
class NextBest:
    """The recogniser's second choice for a value."""

    instead_of: str
    value: str
    chance: float


@dataclass(frozen=True)
class Draft:
    """A form being filled."""

    id: str
    form: str
    values: Values = field(default_factory=dict)
    order: Order = field(default_factory=Order)  # its lines, if the form is the menu's
    search: BookingSearch = field(default_factory=BookingSearch)  # if the form has a diary
    recent: tuple[str, ...] = ()  # the slots that were given last
    skipped: frozenset[str] = frozenset()
    clarifications: tuple[Question, ...] = ()  # yet to be asked
    untaken: tuple[str, ...] = ()  # words that gave no value, until the visitor has heard so
    unproven: frozenset[str] = frozenset()  # slots that were answered while it was withheld
    partial_digits: str = ""
    next_best: Mapping[str, NextBest] = field(default_factory=dict)  # by slot
    offered: frozenset[str] = frozenset()  # values that are not to be guessed again
    corrections: tuple[str, ...] = ()  # a slot's name for each time that it was corrected
    looked_up: frozenset[tuple[tuple[str, Value], ...]] = frozenset()
    read_back: ReadBack | None = None  # of the present values, and of no others
    reply_number: int | None = None
    cut: str | None = None
    visitor_said: tuple[str, ...] = ()
    visitor_heard: tuple[str, ...] = ()

    def clear_about(self, slot: str) -> "Draft":
        others = tuple(question for question in self.clarifications if question.slot != slot)
        return replace(self, clarifications=others)


@dataclass(frozen=True)
class PendingAction:
    """An action is running."""

    request: Commit | Run
    purpose: Literal["commit", "look-up", "say"]
    template: str = ""  # what to say of it; for a look-up, what was held back meanwhile
    values: Mapping[str, str] = field(default_factory=dict)
    otherwise: str = ""  # if that comes to nothing
    then_chat: str = ""  # the turn, for the language model if the action fails
    guarded: bool = False
    announced: bool = False
    draft: Draft | None = None  # that is being committed


@dataclass(frozen=True)
class ActionConversation:
    """A conversation that an action keeps at its own end."""

    action: str
    id: str
    asked: str = ""  # its question, if its last reply was one


@dataclass(frozen=True)
class Alert:
    """Words that were taken for an emergency, and have been answered."""

    complaint: frozenset[str]  # those that tell
    repeats: int  # how many more turns may get the same reply, though they tell of none themselves
    denied: bool = False  # the visitor has said that it was none


@dataclass(frozen=True)
class Visit:
    """All that is known of one visitor. It is dropped whole when they leave."""

    history: History = ()
    drafts: tuple[Draft, ...] = ()  # the last is being filled; the others were put aside for it
    question: Question | None = None
    waiting: PendingAction | None = None
    conversation: ActionConversation | None = None
    last_said: str = ""
    last_asked: str = ""  # the visitor's last question, for a follow-up
    last_answer: str = ""
    spoken_of: Offer | None = None  # on the menu, by the last reply
    last_enquiry: str = ""  # the question about the menu that it answered
    owed: str = ""  # an outcome that the visitor has yet to hear
    committed_form: str = ""  # while the commit is the last thing that happened
    errand: Errand | None = None
    focus: Focus | None = None
    calls: tuple[Run, ...] = ()  # for a person or for help, unless they have failed
    emergency: str = ""  # what was said to one, until the visitor turns to something else
    alert: Alert | None = None  # the last emergency of this visit, even after that
    restrictions: tuple[str, ...] = ()  # allergies and diets, in the visitor's words
    restricting: bool = False  # the last turn stated one
    restrictions_dropped: bool = False  # they may have been somebody else's
    known: Values = field(default_factory=dict)  # the facts that find their booking
    as_it_was: Values = field(default_factory=dict)  # the booking that they have just altered
    backed_out: bool = False  # of the last form, which would have altered their booking
    failed_finds: int = 0
    misses: int = 0
    interruptions: int = 0  # in a row, and with no new value
    told_of_clock: bool = False  # that it may be wrong
    patient: bool = False  # they asked for time
    personal: bool = False  # a name, a number or the like has been given, and may have been said
    lapsed: bool = False  # somebody else may be standing there by now
    verified: bool = False  # they have just shown that the draft is theirs, whatever their voice

    @property
    def unfinished(self) -> bool:
        return bool(self.drafts or self.question or self.waiting)


@dataclass(frozen=True)
class DialogueState:
    """The present visit, and the little that outlasts one."""

    visit: Visit = Visit()
    timers: tuple[Timer, ...] = ()
    agenda: Agenda = EMPTY
    ringing: Ringing | None = None
    last_order: tuple[date, int] = (date.min, 0)  # its day and number
    misses: tuple[Miss, ...] = ()
    unknown_at: datetime | None = None
    now: datetime = datetime.min  # of the last turn
    clock_trusted: bool = True
    serial: int = 0
    played: int | None = None
