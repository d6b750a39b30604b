"""Takes secret slots out of events, before the log, the journal or a watcher can see them.

The dialogue knows a secret only once a whole turn has been understood. So wherever an agent has
a secret slot, all else that was heard is treated as if it might be part of one.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import accumulate, islice
from typing import Any, Protocol

from appliance.core import events
from appliance.core.events import Event, Text
from appliance.dialogue.dialogue import Dialogue
from appliance.dialogue.forms.secrets import HIDDEN, SECRET, TELLING, long_numbers, without_figures
from appliance.dialogue.state import DialogueState

_END_OF_A_CARD = 4


class Talk(Protocol):
    """What the redactor needs of the conversation."""

    dialogue: Dialogue
    state: DialogueState

    def understands(self, said: str) -> bool: ...

    def may_hold_secret(self, said: str) -> bool: ...


class Redactor:
    """Masks the fields that an event declares as `Heard` or `Spoken`, and sets its `secret`."""

    def __init__(self, talk: Talk) -> None:
        self._talk = talk
        self._known: set[str] = set()  # as `_letters` gives them
        self._of_last_visit = False
        self._saying: list[str] = []  # the masked words of the reply that is playing

    def learn(self) -> None:
        """Call it after each step. A value that was corrected stays a secret."""
        self._known.update(map(_letters, self._talk.dialogue.given_secrets(self._talk.state)))

    def mask(self, event: Event) -> Event:
        if isinstance(event, events.VisitClosed):
            self._of_last_visit = True  # the goodbye is still to come
        if not self._talk.dialogue.secret_slots:
            return event
        match event:
            case events.WordStarted():
                return self._word(event)
            case events.TurnEnded():
                event = self._heard(event, self._turn, whole=True)
            case events.SoundDismissed() | events.OverlapJudged(outcome="resumed" | "ignored"):
                event = self._heard(event, self._scrap, whole=True)
            case _:
                event = self._heard(event, self._scrap, whole=False)
        event = self._spoken(event)
        if isinstance(event, events.ReplyStarted):
            self._saying = event.words.split()
        return event

    def _turn(self, said: str) -> str:
        if self._of_last_visit:
            self._known, self._of_last_visit = set(), False
            self.learn()  # the turn that ended it may have begun this one, with a secret
        harmless = self._talk.understands(said) and not (self._known or long_numbers(said))
        masked = SECRET if self._is_secret(said) else said if harmless else without_figures(said)
        # A reply may quote them: as a value that fits no slot, or as free text.
        if numbers := long_numbers(said):
            self._known.update(numbers, (n[-_END_OF_A_CARD:] for n in numbers), [_letters(said)])
        return masked

    def _scrap(self, said: str) -> str:
        return SECRET if self._is_secret(said) else without_figures(said)

    def _is_secret(self, said: str) -> bool:
        repeated = any(len(known) >= TELLING and known in _letters(said) for known in self._known)
        return repeated or self._talk.may_hold_secret(said)

    def _heard(self, event: Event, mask: Callable[[str], str], whole: bool) -> Event:
        # Half a sentence does not show whether a name or a password is in it. Its turn will.
        in_words = any(s.type not in ("digits", "number") for s in self._talk.dialogue.secret_slots)
        changes: dict[str, Any] = {}
        for name, said in event.fields_marked(Text.HEARD).items():
            if (masked := mask(said)) != said:
                changes |= {name: said and masked, "secret": True}
            elif in_words and not whole:
                changes[name] = ""
        return replace(event, **changes)

    def _spoken(self, event: Event) -> Event:
        """The fields are masked as one text, since a reply can be cut within a secret."""
        parts = {name: text.split() for name, text in event.fields_marked(Text.SPOKEN).items()}
        whole = [word for part in parts.values() for word in part]
        if (masked := _without(whole, self._known)) == whole:
            return event
        words = iter(masked)
        changes: dict[str, Any] = {n: " ".join(islice(words, len(p))) for n, p in parts.items()}
        return replace(event, secret=True, **changes)

    def _word(self, word: events.WordStarted) -> Event:
        if word.index < len(self._saying):
            hidden = self._saying[word.index].startswith(HIDDEN)
        else:  # the language model had not written it when the reply began
            hidden = bool(self._known) and without_figures(word.words) != word.words
        return replace(word, words=HIDDEN, secret=True) if hidden else word


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())


def _without(words: list[str], secrets: Iterable[str]) -> list[str]:
    """Word for word, however a secret is spaced. A short one must be whole words."""
    letters = [_letters(word) for word in words]
    edges, text = [0, *accumulate(map(len, letters))], "".join(letters)
    masked = list(words)
    for secret in filter(None, secrets):
        for found in re.finditer(f"(?=({re.escape(secret)}))", text):
            start, end = found.span(1)
            if len(secret) > TELLING or (start in edges and end in edges):
                for index, word in enumerate(words):
                    if edges[index] < end and edges[index + 1] > start:
                        masked[index] = HIDDEN + word[len(word.rstrip(".,;:?!")) :]
    return masked
