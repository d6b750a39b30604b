"""The conductor's only ways out. The service gives it queues, and the simulator lists."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from appliance.audio.core import Command
from appliance.audio.messages import AudioChunk, Frame
from appliance.session.jobs import Engine, Order


@dataclass(frozen=True)
class Note:
    """Something that happened, for the log, the journal, the light and benchmarks.

    The conductor's kinds, with their facts:

    ready        the echo is learned
    floor        state, cue
    hold         hold: none, ducked or paused
    attention    open: whether a voice would be listened to; cause: wake phrase, press, tap, ...
    mute         muted
    volume       db
    reading      whole, verdict, level_db, speech, stop, backchannel, nearness, and with an array
                 bearing; words so far
    dismissed    a sound that was no turn: verdict, over, seconds and the reading's facts; words
    overlap      once for a sound over a reply: onset (a time), outcome (cut, joined, resumed or
                 ignored), reply, yield_ms, silent_ms, held_ms, all that dismissed has, and
                 remark where a reply was cut for no more than "okay" or "wait"
    turn         verdict, over, seconds, level_db, confidence, silence, wait and its longest pause
                 (in seconds), request (dialogue, replay or volume), joined (it replaces the last
                 turn), other_voice; words
    routed       what the dialogue made of that turn: the fields of `Routed`; the topic as words
    tool         id, form, action, state, and for a commit confirmed (its read-back was heard)
    draft, first text, first audio    milestones of a reply, which may yet be discarded
    saying       a reply begins: number, source (dialogue, notice, aside or replay); words so far
    word         the loudspeaker has begun one: number, index; words
    reply        it is over: number, cut, seconds played, of_seconds made, source; words, unheard
    retracted    the same, for a reply that is taken back because its turn goes on
    remembered   after a cut: number, count (of its words that the history holds)
    late audio   the voice fell behind playback: ms
    fault        cause
    visit ended

    Secret slots are already masked. A note that held one has the fact `secret`.
    """

    time: float
    kind: str
    facts: dict[str, Any] = field(default_factory=dict)
    words: str = ""  # kept apart from the facts, so that a log can leave out what people said
    unheard: str = ""  # the words of a reply that were not played


@dataclass(frozen=True)
class Ports:
    command: Callable[[Command], object]
    play: Callable[[AudioChunk], object]
    order: Callable[[Engine, Order], object]
    carry_out: Callable[[Any], object]  # a dialogue's effect, for the clerk
    observe: Callable[[Note], object]
    monotonic: Callable[[], float]
    calendar: Callable[[], datetime]
    keep_sound: Callable[[Frame], object] = lambda _: None  # gets the frames that may be stored

    def note(self, kind: str, words: str = "", unheard: str = "", **facts: Any) -> None:
        self.observe(Note(self.monotonic(), kind, facts, words, unheard))
