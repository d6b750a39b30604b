"""Takes secret slots out of notes, before the log, the journal or a watcher can see them.

The dialogue knows a secret only once a whole turn has been understood. So wherever an agent has
a secret slot, all else that was heard is treated as if it might be part of one.
"""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import accumulate
from typing import Protocol

from appliance.dialogue.dialogue import Dialogue
from appliance.dialogue.forms.secrets import HIDDEN, SECRET, TELLING, long_numbers, without_figures
from appliance.dialogue.state import DialogueState
from appliance.session.ports import Note

_END_OF_A_CARD = 4


class Talk(Protocol):
    dialogue: Dialogue
    state: DialogueState

    def understands(self, said: str) -> bool: ...

    def may_hold_secret(self, said: str) -> bool: ...


class Redactor:
    """A note that it has changed has the fact `secret`, and the sound of it is not to be kept."""

    def __init__(self, talk: Talk) -> None:
        self._talk = talk
        self._known: set[str] = set()  # as `_letters` gives them
        self._of_last_visit = False
        self._saying: list[str] = []

    def learn(self) -> None:
        """Call it after each step. A value that was corrected stays a secret."""
        self._known.update(map(_letters, self._talk.dialogue.given_secrets(self._talk.state)))

    def mask(self, note: Note) -> Note:
        if note.kind == "visit ended":
            self._of_last_visit = True  # the goodbye is still to come
        if not self._talk.dialogue.secret_slots:
            return note
        match note.kind:
            case "turn":
                return self._heard(note, self._turn(note.words))
            case "reading" | "overlap" | "dismissed":
                return self._heard(note, self._scrap(note.words))
            case "saying" | "reply" | "retracted":
                return self._spoken(note)
            case "word":
                return self._word(note)
        return note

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

    def _heard(self, note: Note, masked: str) -> Note:
        if masked != note.words:
            return _marked(note, note.words and masked)
        # Half a sentence does not show whether a name or a password is in it. Its turn will.
        partial = note.kind == "reading" or note.facts.get("outcome") in ("cut", "joined")
        slots = self._talk.dialogue.secret_slots
        in_words = any(slot.type not in ("digits", "number") for slot in slots)
        return replace(note, words="") if partial and in_words else note

    def _spoken(self, note: Note) -> Note:
        heard = note.words.split()
        whole = heard + note.unheard.split()
        masked = _without(whole, self._known)
        if note.kind == "saying":
            self._saying = masked
        if masked == whole:
            return note
        return _marked(note, " ".join(masked[: len(heard)]), " ".join(masked[len(heard) :]))

    def _word(self, note: Note) -> Note:
        index = note.facts["index"]
        if index < len(self._saying):
            hidden = self._saying[index].startswith(HIDDEN)
        else:  # the language model had not written it when the reply began
            hidden = bool(self._known) and without_figures(note.words) != note.words
        return _marked(note, HIDDEN) if hidden else note


def _marked(note: Note, words: str, unheard: str = "") -> Note:
    return replace(note, facts=note.facts | {"secret": True}, words=words, unheard=unheard)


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
