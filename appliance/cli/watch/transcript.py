"""Turns the stream of events into the lines of `appliance watch`."""

from dataclasses import replace
from typing import NamedTuple

from appliance.core import events
from appliance.service.control.client import Message

_VERDICTS = {"stop": "stop word", "words": "speech", "undecided": "unclear sound"}
_OUTCOMES = {
    "cut": "the reply was cut",
    "joined": "the same turn goes on",
    "resumed": "the reply went on",
    "ignored": "the reply did not yield",
}
_METER_DB = (-70, -10)
_METER_CELLS = 20
_Judged = events.TurnEnded | events.SoundTranscribed | events.SoundDismissed | events.OverlapJudged


class TranscriptLine(NamedTuple):
    time: float
    who: str  # visitor, agent, sound, fault, or empty for the appliance's own news
    text: str


class Transcript:
    """The conversation as lines: `take` gives finished ones, `unfinished` and `gauge` the rest."""

    def __init__(self) -> None:
        self._status: Message = {}
        self._levels: events.Levels | None = None
        self._reading: TranscriptLine | None = None
        self._began: float | None = None  # the reply that is playing
        self._played: dict[int, str] = {}
        self._over_reply: list[TranscriptLine] = []  # kept until the reply's own line is finished

    def take(self, event: events.Event) -> list[TranscriptLine]:
        self._follow(event)
        match event:
            case events.OverlapJudged() if self._began is not None:
                self._over_reply += _lines(event)
                return []
            case events.PlayedReply():
                return self._end_reply(_reply(event), event.time)
            case events.Disconnected():
                return self.leave(event.time) + _lines(event)
        return _lines(event)

    def leave(self, now: float) -> list[TranscriptLine]:
        """What there is of a reply whose end will not be seen."""
        return self._end_reply(self._played_text and f"{self._played_text} ...", now)

    def unfinished(self) -> list[TranscriptLine]:
        playing = (
            [] if self._began is None else [TranscriptLine(self._began, "agent", self._played_text)]
        )
        return playing + self._over_reply + ([self._reading] if self._reading else [])

    def gauge(self) -> str:
        status = self._status
        if not status:
            return "waiting for the appliance"
        state: str = status["floor"] if status["state"] == "listening" else status["state"]
        if status["muted"] or self._levels is None:
            return f"{state}, muted" if status["muted"] else state
        level, (low, high) = self._levels.microphone_db, _METER_DB
        filled = round(_METER_CELLS * min(max((level - low) / (high - low), 0), 1))
        meter = f"[{'#' * filled:<{_METER_CELLS}}] {level:4.0f} dB"
        return f"{state:<10} microphone {meter}" + "  voice" * self._levels.voice

    @property
    def _played_text(self) -> str:
        return " ".join(self._played.values())

    def _follow(self, event: events.Event) -> None:
        match event:
            case events.Connected() | events.Disconnected():
                self._status = event.status if isinstance(event, events.Connected) else {}
                self._levels = self._reading = None
            case events.ServiceChanged():
                self._status["state"], self._levels = event.state, None
            case events.FloorChanged():
                self._status["floor"] = event.state
                self._reading = None if event.state == "idle" else self._reading
            case events.MuteChanged():
                self._status["muted"] = event.muted
            case events.Levels():
                self._levels = event
            case events.SoundTranscribed():
                self._reading = TranscriptLine(event.time, "hearing", _heard(event))
            case events.TurnEnded() | events.SoundDismissed():
                self._reading = None
            case events.ReplyStarted():
                self._began, self._played = event.time, {}
            case events.WordStarted():
                # A paused reply resumes at an earlier word.
                kept = {n: word for n, word in self._played.items() if n < event.index}
                self._played = kept | {event.index: event.words}
                self._began = self._began or event.time

    def _end_reply(self, text: str, now: float) -> list[TranscriptLine]:
        own = [TranscriptLine(self._began or now, "agent", text)] if text else []
        over, self._over_reply, self._began, self._played = self._over_reply, [], None, {}
        return own + over


def _reply(reply: events.PlayedReply) -> str:
    words, unheard = reply.words, len(reply.unheard.split())
    if not (reply.cut and (words or unheard)):
        return words
    cause = "the turn going on" if isinstance(reply, events.ReplyRetracted) else reply.cut
    lost = f", {unheard} word{'s' * (unheard > 1)} unheard" if unheard else ""
    return f"{words} --| cut by {cause}{lost}".lstrip()


def _heard(sound: _Judged, *more: str) -> str:
    """The words, and in brackets what was made of them."""
    verdict = _VERDICTS.get(sound.verdict, sound.verdict)
    level = "" if sound.level_db is None else f", {sound.level_db:.0f} dB"  # JSON has no infinity
    return f"{sound.words} [{': '.join((verdict + level, *more))}]".lstrip()


def _lines(event: events.Event) -> list[TranscriptLine]:
    who, text = _sound(event) or ("fault", _fault(event))
    if not text:
        who, text = "", _news(event)
    return [TranscriptLine(event.time, who, text)] if text else []


def _sound(event: events.Event) -> tuple[str, str] | None:
    match event:
        case events.TurnEnded(typed=True):
            return "visitor", f"{event.words} [on the screen]"
        case events.TurnEnded(joined=True):
            return "visitor", _heard(event, "replaces the last turn")
        case events.TurnEnded():
            return "visitor", _heard(event)
        case events.SoundDismissed(over="silence"):  # over a reply, the overlap tells it
            return "sound", _heard(event, "ignored")
        case events.OverlapJudged(outcome=outcome):
            told = _OUTCOMES.get(outcome, outcome)
            if outcome == "cut" and event.silent_ms is not None:
                told += f", silent in {event.silent_ms} ms"
            # The words of a sound that took the floor follow whole, as its turn.
            shown = replace(event, words="") if outcome in ("cut", "joined") else event
            return "sound", _heard(shown, told)
    return None


def _fault(event: events.Event) -> str:
    match event:
        case events.AudioLost() | events.WorkerLost():
            return f"{event.kind}: {event.cause}"
        case events.Problem():
            return event.cause
        case events.Xrun():
            return f"the sound broke up (xruns: {event.count})"
        case events.AudioLate():
            return f"the voice came {event.ms} ms late"
        case events.ReloadRefused():
            return f"settings refused: {event.error}"
        case events.ClockTrust(trusted=False):
            return event.why
    return ""


def _news(event: events.Event) -> str:
    match event:
        case events.Connected(status=status):
            problems = [problem["text"] for problem in status["problems"]]
            state = status["state"] + ", muted" * status["muted"]
            return "; ".join([f"Connected. The appliance is {state}", *problems])
        case events.CallChanged(state=state):
            return f"Call: {state}"
        case events.Disconnected():
            return "The appliance is gone. Waiting for it"
        case events.ServiceChanged():
            return ": ".join(filter(None, (f"The appliance is {event.state}", event.cause)))
        case events.MuteChanged():
            return "Muted" if event.muted else "Unmuted"
        case events.VolumeChanged():
            return f"Volume {event.db:+g} dB"
        case events.AttentionChanged(cause="wake phrase" | "press" | "tap"):
            return f"Listening, after the {event.cause}"
        case events.AttentionChanged(open=False, cause="nothing said" | "no follow-up"):
            return f"No longer listening: {event.cause}"
        case events.Reloaded():
            return f"Settings reloaded: {', '.join(event.taken + event.waiting) or 'no change'}"
        case events.TurnRouted(route="fallback" | "not understood"):
            return "Nothing in the settings answers that"
        case events.ToolChanged() if event.state not in ("open", "running"):
            return f"{event.form or event.action}: {event.state}"
        case events.VisitClosed():
            return "The visit has ended"
    return ""
