"""Keeps the dialogue's state, and lets a turn be tried early and taken back."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from appliance.dialogue.dialogue import Dialogue
from appliance.dialogue.forms.secrets import has_password
from appliance.dialogue.protocol import (
    ActionResult,
    Chat,
    Disrupted,
    Effect,
    Expectation,
    Input,
    Played,
    Reconfigured,
    Routed,
    Say,
    Tick,
    Turn,
    VisitEnded,
)
from appliance.dialogue.state import DialogueState
from appliance.language.parse import Parse
from appliance.session.dialogue_events import DialogueEvents
from appliance.session.ports import Ports
from appliance.session.redactor import Redactor

_UNDERSTOOD = ("answer", "document", "form", "timer", "skill")


class DialogueStep(NamedTuple):
    """A step of the dialogue that has changed nothing yet."""

    event: Input
    before: DialogueState
    after: DialogueState
    effects: tuple[Effect, ...]

    @property
    def speech(self) -> Say | Chat | None:
        return next((effect for effect in self.effects if isinstance(effect, Say | Chat)), None)

    @property
    def irreversible(self) -> bool:
        return any(getattr(effect, "irreversible", False) for effect in self.effects)


def _found_place(effects: tuple[Effect, ...]) -> bool:
    return any(isinstance(effect, Routed) and effect.route in _UNDERSTOOD for effect in effects)


class Conversation:
    """Holds the dialogue's state, and carries out the effects of each step that is adopted."""

    def __init__(self, dialogue: Dialogue, ports: Ports, on_new_visit: Callable[[], None]) -> None:
        self.dialogue = dialogue
        self.state = dialogue.start()
        self.announcements: deque[Say | Chat] = deque()
        self._redactor = redactor = Redactor(self)
        # Whoever emits words must do it through these, which mask the secret slots.
        self.ports = replace(ports, observe=lambda event: ports.observe(redactor.mask(event)))
        self._accounts, self._on_new_visit = DialogueEvents(self.ports), on_new_visit
        self._last: DialogueStep | None = None
        self._tried: DialogueStep | None = None
        self._lapse: DialogueStep | None = None  # the tick in which a silence lapsed the visit
        self._expectation = (self.state, dialogue.expects(self.state))

    @property
    def expectation(self) -> Expectation:
        if self._expectation[0] is not self.state:
            self._expectation = (self.state, self.dialogue.expects(self.state))
        return self._expectation[1]

    @property
    def can_retract(self) -> bool:
        last = self._last
        if last is None or not isinstance(last.event, Turn) or last.after is not self.state:
            return False
        return not last.irreversible and VisitEnded() not in last.effects

    @property
    def confirming(self) -> bool:
        question = self.state.visit.question
        return question is not None and question.kind == "confirm"

    @property
    def is_ringing(self) -> bool:
        ringing = self.state.ringing
        return bool(ringing and not ringing.silent)

    @property
    def before_silence(self) -> DialogueState:
        """The state without its lapse, if only a silence made that and nothing has come since."""
        if self._lapse is None or self._lapse.after.visit is not self.state.visit:
            return self.state
        return replace(self.state, visit=self._lapse.before.visit)

    def overlook_silence(self) -> None:
        """The visitor was only reading the screen."""
        self.state, self._lapse = self.before_silence, None

    def heed_silence(self) -> None:
        self._lapse = None

    def freeze_confirmation(self) -> None:
        step = DialogueStep(Disrupted(), self.state, *self.dialogue.step(self.state, Disrupted()))
        if step.after is not self.state:  # or the last turn could no longer be taken back
            self.adopt(step)

    def replace_dialogue(self, dialogue: Dialogue) -> None:
        self.dialogue = dialogue
        self.tell(Reconfigured())
        self._expectation = (self.state, dialogue.expects(self.state))

    def parse(self, said: str) -> Parse:
        return self.dialogue.parse(said)

    def attempt(self, event: Input) -> DialogueStep:
        self._tried = DialogueStep(event, self.state, *self.dialogue.step(self.state, event))
        return self._tried

    def understands(self, said: str) -> bool:
        """Whether these words were the last to be tried, and found their place."""
        step = self._trial_of(said)
        return step is not None and _found_place(step.effects)

    def _trial_of(self, said: str) -> DialogueStep | None:
        step = self._tried
        return step if step and isinstance(step.event, Turn) and step.event.text == said else None

    def has_place_for(self, said: str) -> bool:
        """Whether these words would reach an answer, a form or a skill."""
        return _found_place(self.dialogue.step(self.state, Turn(said, self.ports.calendar()))[1])

    def may_hold_secret(self, said: str) -> bool:
        step = self._trial_of(said)
        if step and has_password(self.dialogue.context(step.after)):
            return True  # the words that open such a form
        return self.dialogue.may_hold_secret(self.state, said, self.ports.calendar())

    def adopt(self, step: DialogueStep) -> None:
        """Make the step real. Its speech is the caller's to play."""
        self.state, self._last = step.after, step
        self._redactor.learn()
        if isinstance(step.event, Tick) and step.after.visit.lapsed > step.before.visit.lapsed:
            self._lapse = None if step.speech else step
        if isinstance(step.event, ActionResult):
            self._accounts.result(step.event)
        elif isinstance(step.event, Played):
            self._accounts.played(step.event, step.before.visit.history, step.after.visit.history)
        for effect in step.effects:
            self._accounts.effect(effect)
            if isinstance(effect, VisitEnded):
                self.announcements.clear()
                self._on_new_visit()
            elif not isinstance(effect, Say | Chat | Routed):
                self.ports.carry_out(effect)

    def tell(self, event: Input) -> None:
        """Step the dialogue; whatever it says waits until the floor is free."""
        step = self.attempt(event)
        self.adopt(step)
        if step.speech is not None:
            self.announcements.append(step.speech)

    def retract(self) -> None:
        if self._last is not None:
            self.state, self._last = self._last.before, None
