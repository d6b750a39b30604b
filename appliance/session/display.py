"""Works out what the visitor's screen shows. Its words come from events, so secrets are masked."""

from dataclasses import replace
from datetime import datetime

from appliance.core import events
from appliance.dialogue import view
from appliance.dialogue.between_turns import LAPSE_SECONDS
from appliance.dialogue.forms.secrets import HIDDEN, SECRET
from appliance.dialogue.state import Visit
from appliance.dialogue.step_context import StepContext
from appliance.dialogue.view import Button, Shown
from appliance.language.en import buttons
from appliance.language.en.spoken import written_digits
from appliance.language.en.text import words
from appliance.session.session import Session
from appliance.turns.attention import Call
from appliance.turns.floor import AGENT_STATES, FloorState

# With no word and no touch for so long, even a visitor who was asked something is taken to be gone.
READING_SECONDS = 15.0
_WARNING_SECONDS = 20.0  # before a visit ends, as WCAG asks
_GLANCE_SECONDS, _SECONDS_A_WORD = 2.0, 0.4  # to read a reply that asks nothing


class Display:
    """Follows the session's events, and gives a view of it as plain data."""

    def __init__(self, session: Session) -> None:
        self.text_only = False  # as the visitor has chosen
        self.buttons: list[Button] = []  # those of the last view
        self.shown = ""  # names the last view's question, draft and buttons
        self._session, self._conversation = session, session.conversation
        self._heard = self._partial = self._unmasked_partial = ""
        self._reply: dict[int, str] = {}  # its words by their places
        self._reply_number, self._was_cut = 0, False
        self._hidden = False
        self._number = ""  # of the last order, once it has been told
        self._cleared = self._results = self._views = 0
        self._drawn_from: tuple[object, ...] = ()
        self._drawn: Shown = {}
        self._offered: list[Button] = []
        self._menu_from: tuple[object, datetime] | None = None
        self._menu: list[Shown] | None = None
        self._named: object = None

    @property
    def step(self) -> StepContext:
        """The dialogue as it is shown: a short silence hides nothing from a visitor who reads."""
        conversation = self._conversation
        now = conversation.ports.calendar()
        return conversation.dialogue.context(replace(conversation.before_silence, now=now))

    @property
    def is_being_read(self) -> bool:
        """Once the visitor's business is done, the next one may step up as soon as for a voice."""
        session, allowed = self._session, READING_SECONDS
        if not self._conversation.before_silence.visit.unfinished:
            as_text = session.player.text_only or not session.has_sound
            allowed = min(max(LAPSE_SECONDS, as_text * self._glance_seconds), allowed)
        return session.quiet_seconds < allowed

    @property
    def _glance_seconds(self) -> float:
        return _GLANCE_SECONDS + _SECONDS_A_WORD * len(self._reply)

    def observe(self, event: events.Event) -> None:
        match event:
            case events.TurnGrew():
                self._partial = event.words
            case events.TurnEnded():
                self._heard = event.words
            case events.TurnRouted(route=route) if route != "hush":
                self._hide_if_lapsed()
            case events.ReplyStarted() if event.number != self._reply_number:
                self._hide_if_lapsed()
                self._reply, self._reply_number = {}, event.number
            case events.WordStarted():
                # A reply that resumes or is repeated goes back to an earlier word.
                kept = {n: word for n, word in self._reply.items() if n < event.index}
                self._reply, self._was_cut = kept | {event.index: event.words}, False
            case events.ReplyEnded() if event.number == self._reply_number:
                self._reply = dict(enumerate(event.words.split()))
                self._was_cut = bool(event.cut and event.unheard)
            case events.ReplyRetracted():
                self._reply = {}
            case events.ToolChanged(state="running" | "done" | "failed" | "unknown"):
                self._results += 1
            case events.VisitClosed():
                self._clear()

    def view(self) -> Shown:
        session, step = self._session, self.step
        self._hide_if_lapsed()
        self._follow_speech()
        self._let_words_fade(step.visit)
        self._draw(step)
        replying = session.floor.state in AGENT_STATES
        self.buttons = [] if replying else self._buttons(step.visit)
        self._name_the_view()
        reply = " ".join(self._reply.values()) + "—" * (self._was_cut and bool(self._reply))
        number = view.order_number(step)
        self._number = number if number == self._number or number in words(reply) else ""
        ends_in = step.settings.agent.visit_ends_after_s - session.quiet_seconds
        return self._drawn | {
            "state": self._state(),
            "sound": session.has_sound,
            "phrase": session.wake_phrase,
            "greeting": step.settings.agent.greeting or step.wording.hello,
            "heard": _bulleted(self._partial or self._heard, step),
            "reply": _bulleted(written_digits(reply), step),
            "number": self._number,
            "replying": replying,
            "guarded": session.player.guarded,
            "choices": [
                {"label": button.label, "weighty": button.label == buttons.YES}
                for button in self.buttons
            ],
            "shown": self.shown,
            "menu": self._menu,
            "visiting": step.visit != Visit(),
            "ending": bool(step.visit.drafts)
            and ends_in < _WARNING_SECONDS
            and session.quiet_seconds > _GLANCE_SECONDS,
            "textOnly": self.text_only,
            "cleared": self._cleared,
            "results": self._results,  # the staff's page reads the records again when it changes
        }

    def outdate(self) -> None:
        """No touch on the last view counts any more."""
        self._named = None

    def _state(self) -> str:
        session, floor = self._session, self._session.floor.state
        if not session.has_sound:
            return "thinking" if floor is FloorState.THINKING else "soundless"
        if floor is FloorState.STARTING:
            return "starting"
        if floor in AGENT_STATES:
            return "thinking" if floor is FloorState.THINKING else "speaking"
        if session.muted:
            return "muted"
        if floor is FloorState.LISTENING or session.gate.attention.call is not Call.NONE:
            return "hearing"
        return "listening" if session.gate.is_open else "asleep"

    def _follow_speech(self) -> None:
        utterance = self._session.transcriber.utterance
        listening = self._session.floor.state is FloorState.LISTENING
        said = utterance.text_so_far() if utterance and listening else ""
        if said != self._unmasked_partial:
            self._unmasked_partial = said
            self._conversation.ports.emit(events.TurnGrew(said))

    def _hide_if_lapsed(self) -> None:
        """What was said before somebody else may have stepped up is not for them to read."""
        visit = self._conversation.before_silence.visit
        hidden = visit.lapsed and (visit.personal or self.step.personal)
        if hidden and not self._hidden:
            self._clear()
        self._hidden = hidden

    def _let_words_fade(self, visit: Visit) -> None:
        if not self.is_being_read:
            self._heard = ""
        if visit == Visit() and self._session.quiet_seconds >= self._glance_seconds:
            self._heard, self._reply = "", {}

    def _clear(self) -> None:
        self._heard, self._reply, self._was_cut = "", {}, False
        self._cleared += 1

    def _draw(self, step: StepContext) -> None:
        """The view is taken a hundred times a second, and the dialogue seldom changes."""
        minute = step.now.replace(second=0, microsecond=0)
        source = (step.visit, step.state.ringing, step.knowledge, minute)
        if source == self._drawn_from:
            return
        self._drawn_from, self._drawn, self._offered = source, {"draft": None, "asked": None}, []
        question = step.visit.question
        slot = step.form.slot(question.slot) if question and question.kind == "slot" else None
        asked = slot and view.field_shown(step, slot)
        self._drawn = {"draft": view.draft_shown(step), "asked": asked}
        self._offered = view.buttons_offered(step)
        if self._menu_from != (step.knowledge.card, minute):
            self._menu_from, self._menu = (step.knowledge.card, minute), view.menu_shown(step)

    def _buttons(self, visit: Visit) -> list[Button]:
        """Answers are offered only to a question that is on the screen."""
        question = visit.question
        unread = self._was_cut or not self._reply or (question is not None and not question.heard)
        if unread and (visit.drafts or self._was_cut) and not visit.waiting:
            return [Button(buttons.GO_ON)]
        return [] if unread and question else self._offered

    def _name_the_view(self) -> None:
        content = (self._drawn, self.buttons, self._reply_number)
        if content != self._named:
            self._named, self._views = content, self._views + 1
            # With the time, no view of an earlier run has the same name.
            self.shown = f"{self._conversation.ports.monotonic():.3f}-{self._views}"


def _bulleted(text: str, step: StepContext) -> str:
    if not any(slot.secret for form in step.settings.every_form for slot in form.slots):
        return text
    return text.replace(SECRET, view.MASK).replace(HIDDEN, "•")
