"""Visits with no sound: the real dialogue and clerk, with the floor's notes made up around them."""

from collections import deque
from collections.abc import Callable
from datetime import datetime

from appliance.actions import ActionRunner
from appliance.dialogue.dialogue import Dialogue
from appliance.dialogue.protocol import Left, Played, Say, Turn
from appliance.session.conversation import Conversation
from appliance.session.ports import Note, Ports
from appliance.settings import Settings

AGENT = """
[[answer]]
ask = ["Where can I park?", "Is there a car park?"]
say = "There is free parking behind the building, and more across the street."

[[form]]
name = "booking"
ask = ["Book a table", "A table for two, please"]
confirm = "A table for {people}, {place}. Is that correct?"
done = "Your table is booked."
slot = [
    { name = "people", type = "number", units = ["people"], question = "For how many?" },
    { name = "place", type = "choice", choices = ["inside", "outside"], question = "Where?" },
]
"""
BOOKING = ("Book a table", "four", "inside", "yes")
_EVIDENCE = {"level_db": -36.0, "speech": 1.0, "stop": 0.0, "backchannel": 0.0, "nearness": 9.0}


class Typist:
    """`now` is its virtual clock. Set `observe` before it speaks."""

    def __init__(self, settings: Settings, dialogue: Dialogue, rehearse: bool = True) -> None:
        self.now = 0.0
        self.observe: Callable[[Note], object] = print
        self._events = deque()
        self.runner = ActionRunner(settings, self._events.append, rehearse)
        ports = Ports(
            *[print] * 3,
            self.runner.carry_out,
            lambda note: self.observe(note),
            lambda: self.now,
            datetime.now,
        )
        self.conversation = Conversation(dialogue, ports, lambda: self.note("visit ended"))
        self.note = self.conversation.ports.note
        self._replies, self._playing = 0, None

    def say(self, *turns: str, cut_after: int | None = None) -> str:
        """Returns the last reply. `cut_after` is how many of its words get played."""
        for text in turns[:-1]:
            self.say(text)
        self._hear(text := turns[-1])
        step = self.conversation.attempt(Turn(text, datetime.now()))
        self.note("draft")
        self.now += 0.2
        self.note("floor", state="thinking", cue="turn over")
        facts = {"seconds": 0.3 * len(text.split()), "silence": 0.2, "wait": 0.24, "pause": 0.0}
        facts |= {"verdict": "words", "over": "silence", "request": "dialogue", "joined": False}
        self.note("turn", text, level_db=-36.0, confidence=1.0, **facts)
        self.conversation.adopt(step)
        self.runner.settle()
        while self._events:
            self.conversation.tell(self._events.popleft())
        waiting = self.conversation.announcements
        speech = step.speech or (waiting.popleft() if waiting else None)
        if not isinstance(speech, Say):
            self.note("floor", state="idle", cue="reply over")
            return ""
        self._play(speech.text.split(), cut_after)
        return speech.text

    def ignore(self, text: str, verdict: str = "bystander") -> None:
        self.now += 2
        self.note("dismissed", text, verdict=verdict, over="silence", seconds=1.0, **_EVIDENCE)

    def leave(self) -> None:
        self.conversation.tell(Left(datetime.now()))
        self.now += 60

    def _hear(self, text: str) -> None:
        words = text.split()
        self.now += 0.5 * (self._playing is None)
        onset = self.now
        for count in range(1, len(words) + 1):
            self.now += 0.3
            self.note("reading", " ".join(words[:count]), whole=False, verdict="words")
        if self._playing is None:
            self.note("floor", state="listening", cue="voice")
            return
        self.note("floor", state="listening", cue="interruption")
        facts = {
            "onset": onset,
            "outcome": "cut",
            "yield_ms": 130,
            "silent_ms": 250,
            "held_ms": 400,
        }
        self.note("overlap", text, verdict="words", over="reply", seconds=0.6, **facts, **_EVIDENCE)
        self._end_reply("interruption")

    def _play(self, words: list[str], cut_after: int | None) -> None:
        self._replies += 1
        self.note("saying", " ".join(words), number=self._replies, source="dialogue")
        self.note("floor", state="speaking", cue="first sound")
        for index, word in enumerate(words[:cut_after]):
            self.note("word", word, number=self._replies, index=index)
            self.now += 0.3
        self._playing = (words[:cut_after], words[len(words[:cut_after]) :])
        if cut_after is None:
            self.note("floor", state="idle", cue="reply over")
            self._end_reply(None)

    def _end_reply(self, cut: str | None) -> None:
        (heard, unheard), self._playing = self._playing, None
        seconds = {"seconds": 0.3 * len(heard), "of_seconds": 0.3 * len(heard + unheard)}
        texts, number = (" ".join(heard), " ".join(unheard)), self._replies
        self.note("reply", *texts, number=number, cut=cut, source="dialogue", **seconds)
        self.conversation.tell(Played(number, *texts, datetime.now(), cut))
