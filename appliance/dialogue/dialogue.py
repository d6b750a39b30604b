"""The dialogue's one entry point: `step(state, event)` gives a new state and its effects."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import datetime

from appliance.dialogue.expecting import expectation, fixed_sentences
from appliance.dialogue.forms.secrets import given_secrets, may_hold_secret, secret_slots
from appliance.dialogue.knowledge import Knowledge
from appliance.dialogue.move import Move
from appliance.dialogue.protocol import (
    ActionResult,
    Chat,
    Effect,
    Expectation,
    Input,
    Left,
    Persist,
    Played,
    Restored,
    Say,
    Tick,
    Turn,
    VisitEnded,
)
from appliance.dialogue.requests import about_reply
from appliance.dialogue.routing import on_turn
from appliance.dialogue.state import DialogueState, Visit
from appliance.dialogue.visits import end_visit, lapse, on_played, on_result, on_tick
from appliance.engines.protocols import Message
from appliance.language.en.text import LONGEST_TURN, Values
from appliance.language.parse import Act, Parse
from appliance.settings import Settings


class Dialogue:
    def __init__(self, settings: Settings, knowledge: Callable[[], Knowledge]) -> None:
        """`knowledge` is asked at each step, since the operator's CSV files may have changed."""
        self._settings = settings
        self._knowledge = knowledge
        self.secret_slots = secret_slots(settings)

    def start(self) -> DialogueState:
        return DialogueState()

    def step(self, state: DialogueState, event: Input) -> tuple[DialogueState, tuple[Effect, ...]]:
        move = Move(self._settings, self._knowledge(), state)
        match event:
            case Turn():
                move.state = replace(state, now=event.now)
                on_turn(move, replace(event, text=event.text[:LONGEST_TURN]))
                _add_what_is_owed(move)
            case Played():
                on_played(move, event)
            case Tick():
                on_tick(move, event)
            case ActionResult():
                on_result(move, event)
            case Left():
                end_visit(move)
            case Restored():
                move.state = replace(state, timers=event.timers, unknown_at=event.unknown_at)
        reply = _reply(move)
        # A commit comes before the Keep that no longer names its draft as open.
        return move.state, (*move.effects, *reply, *self._keep(move, state, event))

    def _keep(self, move: Move, before: DialogueState, event: Input) -> list[Persist]:
        """Every turn stores afresh, because the turn before it may have been undone."""
        drafts, timers = move.visit.drafts, move.state.timers
        changed = move.closed or drafts != before.visit.drafts or timers != before.timers
        if not self._settings.forms or not (changed or isinstance(event, Turn)):
            return []
        binding = [
            draft for draft in drafts if self._settings.binding(move.knowledge.forms[draft.form])
        ]
        return [Persist(tuple(move.record(d, "open") for d in binding), tuple(move.closed), timers)]

    def parse(self, text: str) -> Parse:
        return self._knowledge().parse(text[:LONGEST_TURN])

    def about_reply(self, state: DialogueState, text: str, other_voice: bool) -> Act | None:
        """Whether the last reply may simply be played on, played again, or turned up or down."""
        move = Move(self._settings, self._knowledge(), state)
        if other_voice and not state.visit.vouched:
            lapse(move)
        return about_reply(move.visit, self.parse(text))

    def expects(self, state: DialogueState) -> Expectation:
        return expectation(self._knowledge(), state.visit)

    def fixed_sentences(self) -> Iterable[str]:
        return list(dict.fromkeys(fixed_sentences(self._settings, self._knowledge())))

    def chat_context(self, state: DialogueState) -> tuple[Message, ...]:
        if not self._settings.chats:
            return ()
        return (Message("system", self._settings.agent.prompt), *state.visit.history)

    def may_hold_secret(self, state: DialogueState, said: str, now: datetime) -> bool:
        move = Move(self._settings, self._knowledge(), replace(state, now=now))
        return may_hold_secret(move, said[:LONGEST_TURN])

    def given_secrets(self, state: DialogueState) -> list[str]:
        return given_secrets(Move(self._settings, self._knowledge(), state))

    def slots(self, state: DialogueState) -> Values:
        """The values of the form being filled, unless they may be somebody else's."""
        move = Move(self._settings, self._knowledge(), state)
        return dict(move.draft.values) if state.visit.drafts and not move.withholding else {}


def _add_what_is_owed(move: Move) -> None:
    """An outcome that was cut off still matters, unlike the rest of a reply. It gets one retry."""
    owed = move.visit.owed
    if owed and move.sentences and not any(isinstance(effect, Chat) for effect in move.effects):
        if owed not in " ".join(move.sentences):
            move.sentences.insert(0, owed)
        move.note(owed="")


def _reply(move: Move) -> list[Say]:
    if not (text := " ".join(move.sentences)):
        return []
    if move.visit != Visit() or VisitEnded() not in move.effects:
        move.note(last_said=text)
    return [Say(text, move.guarded)]
