"""The scratch pad of one step: the state so far, and what is to be said and done."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

from appliance.dialogue.knowledge import Knowledge
from appliance.dialogue.protocol import Effect, Record, Routed, Run, Status
from appliance.dialogue.state import DialogueState, Draft, Question, Visit, Waiting
from appliance.language.en.slots.mentions import Context
from appliance.language.parse import Parse
from appliance.settings import Settings
from appliance.settings.forms import RESTRICTIONS, Form, Slot
from appliance.settings.wording import Wording


@dataclass
class Move:
    settings: Settings
    knowledge: Knowledge
    state: DialogueState
    sentences: list[str] = field(default_factory=list)
    effects: list[Effect] = field(default_factory=list)
    closed: list[Record] = field(default_factory=list)
    guarded: bool = False
    parse: Parse = field(default_factory=lambda: Parse("", ()))  # of the turn
    secret_spoken: bool = False
    noted: str = ""  # the restrictions that the turn stated
    in_visit: bool = True  # the turn was no goodbye
    routed: Routed = field(default_factory=lambda: Routed("form"))

    @property
    def now(self) -> datetime:
        return self.state.now

    @property
    def visit(self) -> Visit:
        return self.state.visit

    @property
    def draft(self) -> Draft:
        return self.visit.drafts[-1]

    @property
    def form(self) -> Form:
        return self.knowledge.forms[self.draft.form]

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

    @property
    def personal(self) -> bool:
        """Whether reading an open draft back would tell something about its visitor."""
        forms = [(self.knowledge.forms[draft.form], draft) for draft in self.visit.drafts]
        return any(
            self.visit.restrictions or any(form.slot(name).personal for name in draft.values)
            for form, draft in forms
            if self.settings.binding(form) or not self.settings.actions[form.action or ""].timer
        )

    @property
    def withholding(self) -> bool:
        return self.visit.lapsed and self.personal

    def note(self, **changes: Any) -> None:
        self.state = replace(self.state, visit=replace(self.visit, **changes))

    def amend(self, **changes: Any) -> None:
        self.note(drafts=(*self.visit.drafts[:-1], replace(self.draft, **changes)))

    def account(self, **changes: Any) -> None:
        self.routed = replace(self.routed, **changes)

    def correct(self, slot: str) -> None:
        self.amend(corrections=(*self.draft.corrections, slot))
        self.account(corrected=(*self.routed.corrected, slot))

    def say(self, text: str) -> None:
        if text:
            self.sentences.append(text)

    @property
    def wording(self) -> Wording:
        return self.settings.wording

    def ask(self, question: Question) -> None:
        self.say(question.text)
        self.note(question=replace(question, heard=True))

    def new_id(self) -> str:
        self.state = replace(self.state, serial=self.state.serial + 1)
        return f"{self.now:%Y%m%d-%H%M%S-%f}-{self.state.serial}"

    def request(self, action: str, arguments: dict[str, Any]) -> Run:
        irreversible = self.settings.actions[action].effect != "read-only"
        return Run(self.new_id(), self.now, action, arguments, irreversible)

    def wait_for(self, waiting: Waiting) -> None:
        self.effects.append(waiting.request)
        self.note(waiting=waiting)

    def call(self, request: Run) -> None:
        """Summon somebody. Only a failure is told."""
        self.effects.append(request)
        self.note(calls=(*self.visit.calls, request))

    def arguments(self, draft: Draft) -> dict[str, Any]:
        stated = "; ".join(self.visit.restrictions)
        return {**draft.values, **({RESTRICTIONS: stated} if stated else {})}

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
        self.note(personal=self.visit.personal or self.personal)
        self.note(drafts=self.visit.drafts[:-1], question=None, misses=0)
        if self.visit.waiting and self.visit.waiting.purpose == "look-up":
            self.note(waiting=None)
