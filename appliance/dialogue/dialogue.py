"""The dialogue's one entry point."""

from collections.abc import Iterable
from dataclasses import replace

from appliance.dialogue.history import with_reply, with_turn
from appliance.dialogue.protocol import Chat, Effect, Event, Expectation, Played, Say, Turn
from appliance.dialogue.state import State
from appliance.engines.protocols import Message
from appliance.settings import Settings


class Dialogue:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def start(self) -> State:
        return State()

    def step(self, state: State, event: Event) -> tuple[State, tuple[Effect, ...]]:
        if isinstance(event, Played):
            again = event.number == state.played
            history = with_reply(state.history, event.heard, cut=bool(event.cut), replaces=again)
            return State(history, event.number), ()
        if isinstance(event, Turn) and event.text:
            state = replace(state, history=with_turn(state.history, event.text))
            fallback = self._settings.agent.fallback
            context = self.chat_context(state)
            return state, (Chat(context, fallback) if context else Say(fallback),)
        return state, ()

    def expects(self, state: State) -> Expectation:
        return Expectation()

    def fixed_sentences(self) -> Iterable[str]:
        return [self._settings.agent.fallback]

    def chat_context(self, state: State) -> tuple[Message, ...]:
        if not self._settings.chats:
            return ()
        return (Message("system", self._settings.agent.prompt), *state.history)

    def slots(self, state: State) -> dict[str, object]:
        return {}
