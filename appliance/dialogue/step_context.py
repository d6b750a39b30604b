"""What every handler of an input reads from and writes to."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

from appliance.core.events import Route
from appliance.dialogue.bookings.diary import DiaryQuery
from appliance.dialogue.bookings.search import BookingSearch
from appliance.dialogue.knowledge import Knowledge
from appliance.dialogue.orders.menu import MenuCard
from appliance.dialogue.orders.order import Order, order_values
from appliance.dialogue.protocol import Effect, Record, Routed, Run, Status
from appliance.dialogue.state import DialogueState, Draft, PendingAction, Question, Visit
from appliance.language.en.skills.requests import Request
from appliance.language.en.slots.meant import meant
from appliance.language.en.slots.mentions import Context
from appliance.language.en.slots.understanding import Understanding
from appliance.language.en.text import Value, Values
from appliance.language.parse import Parse
from appliance.settings import Settings
from appliance.settings.forms import BOOKING_ID, MINUTES, RESTRICTIONS, Form, Slot
from appliance.settings.menu import MenuSettings, OrderWording
from appliance.settings.skills import SkillWording
from appliance.settings.wording import Wording

_DIARY = "(diary)"  # stands for an action, where the device is asked


@dataclass
class StepContext:
    """Collects the new state, the reply and the effects while one input is handled.

    The state that it was given is never changed: `visit` and `draft` are set to changed copies.
    """

    settings: Settings
    knowledge: Knowledge
    state: DialogueState
    sentences: list[str] = field(default_factory=list)
    effects: list[Effect] = field(default_factory=list)
    closed: list[Record] = field(default_factory=list)
    guarded: bool = False
    bell: bool = False
    declined: Request | None = None  # to a skill, and not wholly understood
    parse: Parse = field(default_factory=lambda: Parse("", ()))  # of the turn
    secret_spoken: bool = False
    noted: str = ""  # the restrictions that the turn stated
    in_visit: bool = True  # the turn was no goodbye
    routed: Routed = field(default_factory=lambda: Routed("form"))
    raised: Question | None = None  # by a change to an order, and to be asked before any other
    _meant: tuple[tuple[Parse, Context], Understanding] | None = None

    @property
    def now(self) -> datetime:
        return self.state.now

    @property
    def knows_the_time(self) -> bool:
        return self.state.clock_trusted or self.settings.agent.trust_clock

    @property
    def visit(self) -> Visit:
        return self.state.visit

    @visit.setter
    def visit(self, visit: Visit) -> None:
        self.state = replace(self.state, visit=visit)

    @property
    def draft(self) -> Draft:
        return self.visit.drafts[-1]

    @draft.setter
    def draft(self, draft: Draft) -> None:
        self.visit = replace(self.visit, drafts=(*self.visit.drafts[:-1], draft))

    @property
    def form(self) -> Form:
        return self.knowledge.forms[self.draft.form]

    @property
    def ordering(self) -> bool:
        """Whether the open draft is an order from the menu."""
        return bool(self.visit.drafts) and self.is_order(self.draft)

    def is_order(self, draft: Draft) -> bool:
        return self.settings.menu is not None and draft.form == self.settings.menu.name

    @property
    def order(self) -> Order:
        return self.draft.order

    @order.setter
    def order(self, order: Order) -> None:
        self.draft = replace(self.draft, order=order)

    @property
    def search(self) -> BookingSearch:
        return self.draft.search

    @search.setter
    def search(self, search: BookingSearch) -> None:
        self.draft = replace(self.draft, search=search)

    @property
    def menu(self) -> MenuCard:
        assert self.knowledge.card is not None
        return self.knowledge.card

    @property
    def menu_settings(self) -> MenuSettings:
        assert self.settings.menu is not None
        return self.settings.menu

    @property
    def order_wording(self) -> OrderWording:
        return self.menu_settings.wording

    @property
    def asked_slot(self) -> Slot | None:
        question = self.visit.question
        heard = question and question.slot and question.heard
        return self.form.slot(question.slot) if question and heard else None

    def context(self, asked: str = "", draft: Draft | None = None) -> Context:
        """What a turn is read against: by default the open draft, and the slot that was asked."""
        slot, question = None if draft else self.asked_slot, self.visit.question
        draft, asked = draft or self.draft, asked or (slot.name if slot else "")
        form, menus = self.knowledge.forms[draft.form], self.knowledge.menus[draft.form]
        broke_in = question is not None and not question.heard
        return Context(form, menus, self.now, draft.values, asked, draft.recent, broke_in)

    def fresh_context(self, form: Form) -> Context:
        return Context(form, self.knowledge.menus[form.name], self.now)

    def meant(self) -> Understanding:
        """What the turn says about the open draft. It is read again only if that has changed."""
        reading = (self.parse, self.context())
        if self._meant is None or self._meant[0] != reading:
            self._meant = (reading, meant(*reading))
        return self._meant[1]

    @property
    def personal(self) -> bool:
        """Whether reading an open draft back would tell something about its visitor."""
        forms = [(self.knowledge.forms[draft.form], draft) for draft in self.visit.drafts]
        return any(
            self.visit.restrictions
            or any(
                form.slot(name).personal for name in draft.values.keys() - {form.booking.resource}
            )
            for form, draft in forms
            if self.settings.binding(form) or not self.settings.actions[form.action or ""].timer
        )

    @property
    def withholding(self) -> bool:
        return self.visit.lapsed and self.personal

    def route(self, route: Route) -> None:
        self.routed = replace(self.routed, route=route)

    def clear_question(self) -> None:
        self.visit = replace(self.visit, question=None)

    def correct(self, slot: str) -> None:
        self.draft = replace(self.draft, corrections=(*self.draft.corrections, slot))
        self.routed = replace(self.routed, corrected=(*self.routed.corrected, slot))

    def say(self, text: str) -> None:
        if text:
            self.sentences.append(text)

    @property
    def wording(self) -> Wording:
        return self.settings.wording

    @property
    def skill_wording(self) -> SkillWording:
        return self.settings.skills.wording

    def ask(self, question: Question) -> None:
        self.say(question.text)
        self.visit = replace(self.visit, question=replace(question, heard=True))

    def new_id(self) -> str:
        self.state = replace(self.state, serial=self.state.serial + 1)
        return f"{self.now:%Y%m%d-%H%M%S-%f}-{self.state.serial}"

    def request(self, action: str, arguments: dict[str, Any]) -> Run:
        irreversible = self.settings.actions[action].effect != "read-only"
        known = self.visit.conversation
        going_on = known.id if known and known.action == action else ""
        return Run(self.new_id(), self.now, action, arguments, irreversible, "", going_on)

    def wait_for(self, waiting: PendingAction) -> None:
        self.effects.append(waiting.request)
        self.visit = replace(self.visit, waiting=waiting)

    def look_up(self, request: Run, slot: str = "") -> None:
        """What was to be said waits for the result."""
        held, self.sentences = " ".join(self.sentences), []
        self.clear_question()
        self.wait_for(PendingAction(request, "look-up", held, {"slot": slot}))

    def consult(self, action: str, arguments: Values, query: DiaryQuery) -> None:
        self.look_up(Run(self.new_id(), self.now, action or _DIARY, arguments, False, query=query))

    def call(self, request: Run) -> None:
        """Summon somebody. Only a failure is told."""
        self.effects.append(request)
        self.visit = replace(self.visit, calls=(*self.visit.calls, request))

    def values(self, draft: Draft) -> dict[str, Any]:
        lines = order_values(self.menu, draft.order) if self.is_order(draft) else {}
        return {**lines, **draft.values}

    def details(self, draft: Draft) -> dict[str, str]:
        """The other columns of each value that comes from a file, as in `host_email`."""
        form, chosen = self.knowledge.forms[draft.form], draft.search.chosen
        values = {**(chosen.values if chosen else {}), **draft.values}
        return {
            f"{slot}_{column}": cell
            for slot, menu in self.knowledge.menus[form.diary].items()
            for column, cell in menu.details.get(str(values.get(slot)), {}).items()
        }

    def arguments(self, draft: Draft) -> dict[str, Any]:
        form, chosen, stay = (
            self.knowledge.forms[draft.form],
            draft.search.chosen,
            draft.search.settled,
        )
        beside: dict[str, Value] = {**self.details(draft)} if form.action else {}
        if chosen:
            secret = [slot.name for slot in self.knowledge.forms[form.diary].slots if slot.secret]
            beside |= {name: value for name, value in chosen.values.items() if name not in secret}
            beside |= {BOOKING_ID: chosen.id} if form.action else {}
        if stay and form.action:
            beside[MINUTES] = int((stay.ends - stay.starts).total_seconds()) // 60
        earlier = [str(beside[RESTRICTIONS])] if RESTRICTIONS in beside else []
        stated = "; ".join(dict.fromkeys((*earlier, *self.visit.restrictions)))
        values = self.values(draft)
        return {**values, **beside, **values, **({RESTRICTIONS: stated} if stated else {})}

    def record(self, draft: Draft, status: Status) -> Record:
        form, read_back = self.knowledge.forms[draft.form], draft.read_back
        if status in ("open", "abandoned") and read_back and read_back.frozen:
            status = "frozen"
        transcripts = self.settings.journal.transcripts
        return Record(
            id=draft.id,
            at=self.now,
            form=form.name,
            action=form.action or "",
            status=status,
            arguments=self.arguments(draft),
            secrets=tuple(slot.name for slot in form.slots if slot.secret),
            visitor_said=draft.visitor_said if transcripts else (),
            visitor_heard=draft.visitor_heard if transcripts else (),
            reply_number=draft.reply_number,
            cut=draft.cut,
            confirmation=read_back.text if read_back else "",
            confirmation_heard=bool(read_back and read_back.heard),
        )

    def close(self, status: Status | None) -> None:
        """Leave the draft. With no status, its record is somebody else's business."""
        if status and self.settings.binding(self.form):
            self.closed.append(self.record(self.draft, status))
        self.visit = replace(self.visit, personal=self.visit.personal or self.personal)
        self.visit = replace(self.visit, drafts=self.visit.drafts[:-1], question=None, misses=0)
        if self.visit.waiting and self.visit.waiting.purpose == "look-up":
            self.visit = replace(self.visit, waiting=None)
