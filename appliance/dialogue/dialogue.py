"""The dialogue's one entry point: `step(state, event)` gives a new state and its effects."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import datetime
from typing import Any

from appliance.dialogue.between_turns import end_visit, lapse, on_played, on_result, on_tick
from appliance.dialogue.clock_doubt import warn_of_the_clock
from appliance.dialogue.expecting import expectation, fixed_sentences
from appliance.dialogue.forms.confirming import freeze
from appliance.dialogue.forms.secrets import (
    given_secrets,
    has_password,
    may_hold_secret,
    secret_slots,
)
from appliance.dialogue.knowledge import Knowledge
from appliance.dialogue.protocol import (
    ActionResult,
    Chat,
    ClockJudged,
    Disrupted,
    Effect,
    Erased,
    Expectation,
    Input,
    Left,
    Persist,
    Played,
    Reconfigured,
    Restored,
    Say,
    Tick,
    Turn,
    VisitEnded,
)
from appliance.dialogue.requests import about_reply
from appliance.dialogue.routing import on_turn
from appliance.dialogue.seeking import sought
from appliance.dialogue.skills.keeping import erase, restore
from appliance.dialogue.state import DialogueState, Visit
from appliance.dialogue.step_context import StepContext
from appliance.dialogue.touches import on_touch
from appliance.engines.llm import Message
from appliance.engines.stt.second_pass import Sought
from appliance.language.en.text import LONGEST_TURN
from appliance.language.parse import Act, Parse
from appliance.settings import Settings


class Dialogue:
    """The dialogue manager: it decides what to say and do, and holds no state and does no I/O."""

    def __init__(self, settings: Settings, knowledge: Callable[[], Knowledge]) -> None:
        """`knowledge` is asked at each step, since the operator's CSV files may have changed."""
        self._settings = settings
        self._knowledge = knowledge
        self.secret_slots = secret_slots(settings)

    def start(self) -> DialogueState:
        return DialogueState()

    def step(self, state: DialogueState, event: Input) -> tuple[DialogueState, tuple[Effect, ...]]:
        step = StepContext(self._settings, self._knowledge(), state)
        match event:
            case Turn():
                step.state = replace(state, now=event.now)
                handle = on_touch if event.picked else on_turn
                handle(step, replace(event, text=event.text[:LONGEST_TURN]))
                _add_what_is_owed(step)
            case Played():
                on_played(step, event)
            case Tick():
                on_tick(step, event)
            case ActionResult():
                on_result(step, event)
            case Left():
                end_visit(step)
            case Restored():
                last_order = max(state.last_order, event.last_order)
                misses = (*event.misses, *state.misses)
                step.state = replace(
                    state, unknown_at=event.unknown_at, last_order=last_order, misses=misses
                )
                restore(step, event)
            case Erased():
                erase(step, event)
            case ClockJudged():
                step.state = replace(state, clock_trusted=event.trusted)
            case Disrupted() if state.visit.drafts:
                freeze(step)
            case Reconfigured() if state.visit.committed_form not in step.knowledge.forms:
                step.visit = replace(step.visit, committed_form="")
        warn_of_the_clock(step, state)
        reply = _reply(step)
        # A commit comes before the Persist that no longer names its draft as open.
        return step.state, (*step.effects, *reply, *self._persist(step, state, event))

    def _persist(self, step: StepContext, before: DialogueState, event: Input) -> list[Persist]:
        """Every turn stores afresh, because the turn before it may have been undone."""
        drafts = step.visit.drafts
        kept, was_kept = ((s.timers, s.agenda, s.misses) for s in (step.state, before))
        changed = step.closed or drafts != before.visit.drafts or kept != was_kept
        if not (changed or (isinstance(event, Turn) and self._settings.keeps_things)):
            return []
        binding = [
            draft for draft in drafts if self._settings.binding(step.knowledge.forms[draft.form])
        ]
        return [Persist(tuple(step.record(d, "open") for d in binding), tuple(step.closed), *kept)]

    def context(self, state: DialogueState) -> StepContext:
        """For looking at a state with the settings and the operator's files."""
        return StepContext(self._settings, self._knowledge(), state)

    def parse(self, text: str) -> Parse:
        return self._knowledge().parse(text)

    def about_reply(self, state: DialogueState, text: str, other_voice: bool) -> Act | None:
        """Whether the last reply may simply be played on, played again, or turned up or down."""
        step = StepContext(self._settings, self._knowledge(), state)
        if other_voice and not state.visit.verified:
            lapse(step)
        return about_reply(step.visit, self.parse(text))

    def expects(self, state: DialogueState) -> Expectation:
        return expectation(self._knowledge(), state.visit)

    def seeks(self, state: DialogueState, text: str, every_turn: bool) -> Sought | None:
        """What a second pass should look for in a turn that was first heard as `text`."""
        return sought(self._knowledge(), state.visit, self.parse(text), every_turn)

    def fixed_sentences(self) -> Iterable[str]:
        return list(dict.fromkeys(fixed_sentences(self._settings, self._knowledge())))

    def chat_context(self, state: DialogueState) -> tuple[Message, ...]:
        if not self._settings.chats:
            return ()
        return (Message("system", self._settings.agent.prompt), *state.visit.history)

    def may_hold_secret(self, state: DialogueState, said: str, now: datetime) -> bool:
        step = StepContext(self._settings, self._knowledge(), replace(state, now=now))
        return has_password(step) or may_hold_secret(step, said[:LONGEST_TURN])

    def given_secrets(self, state: DialogueState) -> list[str]:
        return given_secrets(StepContext(self._settings, self._knowledge(), state))

    def slots(self, state: DialogueState) -> dict[str, Any]:
        """The values of the form being filled, unless they may be somebody else's."""
        step = StepContext(self._settings, self._knowledge(), state)
        return step.values(step.draft) if state.visit.drafts and not step.withholding else {}


def _add_what_is_owed(step: StepContext) -> None:
    """An outcome that was cut off still matters, unlike the rest of a reply. It gets one retry."""
    owed = step.visit.owed
    if owed and step.sentences and not any(isinstance(effect, Chat) for effect in step.effects):
        if owed not in " ".join(step.sentences):
            step.sentences.insert(0, owed)
        step.visit = replace(step.visit, owed="")


def _reply(step: StepContext) -> list[Say]:
    if not (text := " ".join(step.sentences)):
        return []
    if step.visit != Visit() or VisitEnded() not in step.effects:
        step.visit = replace(step.visit, last_said=text)
    return [Say(text, step.guarded, step.bell)]
