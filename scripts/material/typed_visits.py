"""Visits with no sound: the real dialogue and action runner, with the floor's events made up."""

from collections import deque
from collections.abc import Callable
from datetime import datetime

from appliance.actions import ActionRunner
from appliance.core import events
from appliance.dialogue.dialogue import Dialogue
from appliance.dialogue.protocol import Left, Played, Say, Turn
from appliance.session.conversation import Conversation
from appliance.session.ports import Ports
from appliance.settings import Settings
from scripts.material.booking_agent import booking_agent
from scripts.material.made_events import made

AGENT = booking_agent(
    parking="There is free parking behind the building, and more across the street.",
    request="Book a table",
    how_many="For how many?",
    confirm="A table for {people}, {place}. Is that correct?",
    done="Your table is booked.",
)
BOOKING = ("Book a table", "four", "inside", "yes")
_EVIDENCE = {
    "level_db": -36.0,
    "speech": 1.0,
    "stop": 0.0,
    "backchannel": 0.0,
    "nearness": 9.0,
    "chance": 1.0,
}


class Typist:
    """`now` is its virtual clock. Set `observe` before it speaks."""

    def __init__(self, settings: Settings, dialogue: Dialogue, rehearse: bool = True) -> None:
        self.now = 0.0
        self.observe: Callable[[events.Event], object] = print
        self._events = deque()
        self.runner = ActionRunner(settings, self._events.append, rehearse)
        ports = Ports(
            *[print] * 3,
            self.runner.carry_out,
            lambda event: self.observe(event),
            lambda: self.now,
            datetime.now,
        )
        self.conversation = Conversation(dialogue, ports, lambda: self.emit(events.VisitClosed()))
        self.emit = self.conversation.ports.emit
        self._replies, self._playing = 0, None

    def say(self, *turns: str, cut_after: int | None = None) -> str:
        """Returns the last reply. `cut_after` is how many of its words get played."""
        for text in turns[:-1]:
            self.say(text)
        self._hear(text := turns[-1])
        step = self.conversation.attempt(Turn(text, datetime.now()))
        self.emit(events.ReplyDrafted())
        self.now += 0.2
        self.emit(events.FloorChanged("thinking", "turn over"))
        times = {"seconds": 0.3 * len(text.split()), "silence": 0.2, "wait": 0.24}
        heard = {"words": text, "verdict": "words", "level_db": -36.0, "confidence": 1.0}
        self.emit(made(events.TurnEnded, **times, **heard))
        self.conversation.adopt(step)
        self.runner.settle()
        while self._events:
            self.conversation.tell(self._events.popleft())
        waiting = self.conversation.announcements
        speech = step.speech or (waiting.popleft() if waiting else None)
        if not isinstance(speech, Say):
            self.emit(events.FloorChanged("idle", "reply over"))
            return ""
        self._play(speech.text.split(), cut_after)
        return speech.text

    def ignore(self, text: str, verdict: str = "bystander") -> None:
        self.now += 2
        self.emit(events.SoundDismissed(verdict, "silence", seconds=1.0, words=text, **_EVIDENCE))

    def leave(self) -> None:
        self.conversation.tell(Left(datetime.now()))
        self.now += 60

    def _hear(self, text: str) -> None:
        words = text.split()
        self.now += 0.5 * (self._playing is None)
        onset = self.now
        for count in range(1, len(words) + 1):
            self.now += 0.3
            so_far = " ".join(words[:count])
            self.emit(events.SoundTranscribed(False, "words", words=so_far, **_EVIDENCE))
        if self._playing is None:
            self.emit(events.FloorChanged("listening", "voice"))
            return
        self.emit(events.FloorChanged("listening", "interruption"))
        times = {"yield_ms": 130, "silent_ms": 250, "held_ms": 400, "seconds": 0.6}
        heard = {"words": text, "verdict": "words", "over": "reply", **_EVIDENCE}
        self.emit(events.OverlapJudged(onset, "cut", self._replies, **times, **heard))
        self._end_reply("interruption")

    def _play(self, words: list[str], cut_after: int | None) -> None:
        self._replies += 1
        self.emit(events.ReplyStarted(self._replies, "dialogue", " ".join(words)))
        self.emit(events.FloorChanged("speaking", "first sound"))
        for index, word in enumerate(words[:cut_after]):
            self.emit(events.WordStarted(self._replies, index, word))
            self.now += 0.3
        self._playing = (words[:cut_after], words[len(words[:cut_after]) :])
        if cut_after is None:
            self.emit(events.FloorChanged("idle", "reply over"))
            self._end_reply(None)

    def _end_reply(self, cut: str | None) -> None:
        (heard, unheard), self._playing = self._playing, None
        seconds = (0.3 * len(heard), 0.3 * len(heard + unheard))
        texts, number = (" ".join(heard), " ".join(unheard)), self._replies
        self.emit(events.ReplyEnded(number, cut, *seconds, "dialogue", *texts))
        self.conversation.tell(Played(number, *texts, datetime.now(), cut))
