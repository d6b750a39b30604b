"""Turns touches on the visitor's screen into turns of the session."""

from collections.abc import Mapping
from typing import Any

from appliance.core.terminal import printable
from appliance.dialogue.orders.order import Line, line_in_words
from appliance.dialogue.protocol import Left, PickedLine, PickedValue
from appliance.dialogue.state import Visit
from appliance.language.en import buttons
from appliance.language.en.orders.wants import Pick
from appliance.language.en.wordlists import stop_words
from appliance.language.parse import Act
from appliance.session.display import READING_SECONDS, Display
from appliance.session.session import Session
from appliance.session.turn_events import typed_turn
from appliance.turns.floor import Cue, FloorState
from appliance.turns.utterance import Over, Said
from appliance.turns.verdict import Verdict

LONGEST_TYPED = 300  # characters
_MOST = 100_000  # of an item. The menu's own limit is for the dialogue to tell


class TouchScreen:
    """Checks each touch against what the screen shows now, since a page may be behind."""

    def __init__(self, session: Session, display: Display) -> None:
        self._session, self._display = session, display
        self._conversation = session.conversation

    def take(self, touch: Mapping[str, Any]) -> bool:
        """Returns whether it was taken. Its `shown` names the view that the page had."""
        session, display = self._session, self._display
        display.view()
        current = touch.get("shown") == display.shown
        self._conversation.overlook_silence()
        session.idle_tasks.time_the_quiet(broken=True, notice=False)
        match touch:
            case {"touch": "here"}:
                return True
            case {"touch": "talk"} if session.has_sound and not session.muted:
                now = self._conversation.ports.monotonic()
                session.press(now)
                session.release(now)
                return True
            case {"touch": "text only", "on": bool(on)}:
                display.text_only = on
                session.player.choose_text(on)
                return True
            case {"touch": "stop"} if session.player.playing:
                return self._turn(buttons.STOP)
            case {"touch": "leave"}:
                return self._leave()
            case {"touch": "choice", "choice": int(n)} if current and 0 <= n < len(display.buttons):
                return self._turn(*display.buttons[n])
            case {"touch": "words", "text": str(text)}:
                return self._words(text, touch.get("slot"), current)
            case {"touch": "line", "item": str(item), "quantity": int(count)} if 0 <= count < _MOST:
                names = (_names(touch.get(key)) for key in ("add", "drop", "leaveOut", "leaveIn"))
                return self._line(PickedLine(item, int(count), touch.get("line"), *names))
        return False

    def advance(self) -> None:
        """Call it several times a second."""
        session, conversation = self._session, self._conversation
        if conversation.state.visit.personal and not self._display.is_being_read:
            conversation.heed_silence()
        if session.quiet_seconds < READING_SECONDS:
            return
        session.player.text_only = False  # what is announced now is for anybody
        if conversation.state.visit == Visit():
            self._display.text_only = False
            if not session.has_sound:  # what is due is kept until it can be heard
                session.cue(Cue.AUDIO_LOST)
        elif session.floor.state is FloorState.STARTING:  # in which nothing else ends a visit
            conversation.tell(Left(conversation.ports.calendar()))

    def _make_way(self, verdict: Verdict = Verdict.WORDS) -> bool:
        """Frees the floor. False while the room's echo is being learned."""
        if self._session.floor.state is FloorState.STARTING and self._session.has_sound:
            return False
        self._session.cue(Cue.TOUCH, verdict)
        return True

    def _turn(self, text: str, picked: PickedLine | PickedValue | None = None) -> bool:
        """It cuts a reply as a voice would. False if it may not."""
        self._display.outdate()
        interruption = self._session.responder.settings.interruption
        stops = not picked and stop_words(interruption).holds(text)
        urgent = stops or self._conversation.parse(text).has(Act.EMERGENCY)
        verdict = Verdict.STOP if stops else Verdict.WORDS
        if (self._session.player.guarded and not urgent) or not self._make_way(verdict):
            return False
        self._answer(Said(text, verdict, confidence=1, level_db=0, last_voice=0, picked=picked))
        return True

    def _answer(self, said: Said) -> None:
        session, responder = self._session, self._session.responder
        session.player.text_only = self._display.text_only
        session.cue(Cue.TYPED)
        responder.draft(said, Over.SILENCE)  # the redactor goes by what it made of the words
        secrets = [slot.name for slot in self._conversation.dialogue.secret_slots]
        self._conversation.ports.emit(typed_turn(said, responder.kind_of(said), secrets))
        responder.answer(said, Over.SILENCE)
        session.idle_tasks.apology.waive()

    def _leave(self) -> bool:
        if not self._make_way():
            return False
        self._conversation.tell(Left(self._conversation.ports.calendar()))
        self._display.text_only = self._session.player.text_only = False
        return True

    def _words(self, text: str, slot: object, current: bool) -> bool:
        text, step = " ".join(printable(text[:LONGEST_TYPED]).split()), self._display.step
        slots = [slot.name for slot in step.form.slots] if step.visit.drafts else []
        if not text or (slot is not None and slot not in slots):
            return False
        # They may be a yes to what the page showed before.
        if not (current or self._session.player.guarded) and self._make_way():
            self._conversation.freeze_confirmation()
        return self._turn(text, None if slot is None else PickedValue(str(slot)))

    def _line(self, picked: PickedLine) -> bool:
        step = self._display.step
        menu = step.knowledge.card
        if menu is None or picked.item not in menu.items:
            return False
        lines = step.order.lines if step.ordering and not step.withholding else ()
        old = [line for line in lines if line.id == picked.line and picked.item in line.items]
        options = menu.options_of(picked.item)
        if not (old or (picked.line is None and picked.quantity)):
            return False
        if not set(options) >= {*picked.add, *picked.drop, *picked.leave_out}:
            return False
        # "Large" takes the place of "medium" by itself.
        replaced = {options[name].kind for name in picked.add if options[name].exclusive}
        drop = tuple(name for name in picked.drop if options[name].kind not in replaced)
        picks = [Pick((name,)) for name in picked.add]
        picks += [Pick((name,), "without") for name in dict.fromkeys((*drop, *picked.leave_out))]
        line = Line(0, 0, (picked.item,), picked.quantity, tuple(picks))
        said = line_in_words(menu, line) if picked.quantity else f"{buttons.NO} {picked.item}"
        return self._turn(said, picked._replace(drop=drop))


def _names(given: object) -> tuple[str, ...]:
    return tuple(map(str, given)) if isinstance(given, list) else ()
