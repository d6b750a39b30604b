"""Turns the stream of events into the lines of `appliance watch`."""

from typing import NamedTuple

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


class TranscriptLine(NamedTuple):
    time: float
    who: str  # visitor, agent, sound, fault, or empty for the appliance's own news
    text: str


class Transcript:
    """Finished lines come from `take`. What is still changing is in `unfinished` and `gauge`."""

    def __init__(self) -> None:
        self._status: Message = {}
        self._levels: Message | None = None
        self._reading: TranscriptLine | None = None
        self._began: float | None = None  # the reply that is playing
        self._played: dict[int, str] = {}
        self._over_reply: list[TranscriptLine] = []  # kept until the reply's own line is finished

    def take(self, event: Message) -> list[TranscriptLine]:
        self._follow(event)
        match event["event"]:
            case "overlap" if self._began is not None:
                self._over_reply += _lines(event)
                return []
            case "reply" | "retracted":
                return self._end_reply(_reply(event), event["time"])
            case "disconnected":
                return self.leave(event["time"]) + _lines(event)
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
        level, (low, high) = self._levels["microphone_db"], _METER_DB
        filled = round(_METER_CELLS * min(max((level - low) / (high - low), 0), 1))
        meter = f"[{'#' * filled:<{_METER_CELLS}}] {level:4.0f} dB"
        return f"{state:<10} microphone {meter}" + "  voice" * bool(self._levels["voice"])

    @property
    def _played_text(self) -> str:
        return " ".join(self._played.values())

    def _follow(self, event: Message) -> None:
        match event["event"]:
            case "connected" | "disconnected":
                self._status, self._levels, self._reading = event.get("status", {}), None, None
            case "service":
                self._status["state"], self._levels = event["state"], None
            case "floor":
                self._status["floor"] = event["state"]
                self._reading = None if event["state"] == "idle" else self._reading
            case "mute":
                self._status["muted"] = event["muted"]
            case "levels":
                self._levels = event
            case "reading":
                self._reading = TranscriptLine(event["time"], "hearing", _heard(event))
            case "turn" | "dismissed":
                self._reading = None
            case "saying":
                self._began, self._played = event["time"], {}
            case "word":
                # A paused reply resumes at an earlier word.
                kept = {n: word for n, word in self._played.items() if n < event["index"]}
                self._played = kept | {event["index"]: event.get("words", "")}
                self._began = self._began or event["time"]

    def _end_reply(self, text: str, now: float) -> list[TranscriptLine]:
        own = [TranscriptLine(self._began or now, "agent", text)] if text else []
        over, self._over_reply, self._began, self._played = self._over_reply, [], None, {}
        return own + over


def _reply(event: Message) -> str:
    words, unheard = event.get("words", ""), len(event.get("unheard", "").split())
    if not (event.get("cut") and (words or unheard)):
        return str(words)
    cause = "the turn going on" if event["event"] == "retracted" else event["cut"]
    lost = f", {unheard} word{'s' * (unheard > 1)} unheard" if unheard else ""
    return f"{words} --| cut by {cause}{lost}".lstrip()


def _heard(event: Message, *more: str) -> str:
    """The words, and in brackets what was made of them."""
    verdict = _VERDICTS.get(event["verdict"], str(event["verdict"]))
    level = "" if event.get("level_db") is None else f", {event['level_db']:.0f} dB"
    return f"{event.get('words', '')} [{': '.join((verdict + level, *more))}]".lstrip()


def _lines(event: Message) -> list[TranscriptLine]:
    who, text = _sound(event) or ("fault", _fault(event))
    if not text:
        who, text = "", _news(event)
    return [TranscriptLine(event["time"], who, text)] if text else []


def _sound(event: Message) -> tuple[str, str] | None:
    match event:
        case {"event": "turn", "joined": True}:
            return "visitor", _heard(event, "replaces the last turn")
        case {"event": "turn"}:
            return "visitor", _heard(event)
        case {"event": "dismissed", "over": "silence"}:  # over a reply, the overlap tells it
            return "sound", _heard(event, "ignored")
        case {"event": "overlap", "outcome": outcome}:
            told, silent = _OUTCOMES.get(outcome, str(outcome)), event.get("silent_ms")
            if outcome == "cut" and silent is not None:
                told += f", silent in {silent} ms"
            # The words of a sound that took the floor follow whole, as its turn.
            shown = event | {"words": ""} if outcome in ("cut", "joined") else event
            return "sound", _heard(shown, told)
    return None


def _fault(event: Message) -> str:
    match event:
        case {"event": "fault" | "warning", "cause": cause}:
            return str(cause)
        case {"event": "audio lost" | "worker lost" as kind, "cause": cause}:
            return f"{kind}: {cause}"
        case {"event": "xrun"}:
            return f"the sound broke up (xruns: {event['count']})"
        case {"event": "late audio"}:
            return f"the voice came {event['ms']} ms late"
        case {"event": "reload", "error": error}:
            return f"settings refused: {error}"
        case {"event": "clock", "trusted": False}:
            return str(event["why"])
    return ""


def _news(event: Message) -> str:
    match event:
        case {"event": "connected", "status": status}:
            problems = [problem["text"] for problem in status["problems"]]
            state = status["state"] + ", muted" * status["muted"]
            return "; ".join([f"Connected. The appliance is {state}", *problems])
        case {"event": "disconnected"}:
            return "The appliance is gone. Waiting for it"
        case {"event": "service", "state": state}:
            return ": ".join(filter(None, (f"The appliance is {state}", event.get("cause"))))
        case {"event": "mute", "muted": muted}:
            return "Muted" if muted else "Unmuted"
        case {"event": "volume", "db": db}:
            return f"Volume {db:+g} dB"
        case {"event": "attention", "cause": "wake phrase" | "press" | "tap" as cause}:
            return f"Listening, after the {cause}"
        case {"event": "attention", "open": False, "cause": "nothing said" | "no follow-up"}:
            return f"No longer listening: {event['cause']}"
        case {"event": "reload", "taken": taken, "waiting": waiting}:
            return f"Settings reloaded: {', '.join(taken + waiting) or 'no change'}"
        case {"event": "routed", "route": "fallback" | "not understood"}:
            return "Nothing in the settings answers that"
        case {"event": "tool", "state": state} if state not in ("open", "running"):
            return f"{event.get('form') or event.get('action')}: {state}"
        case {"event": "visit ended"}:
            return "The visit has ended"
    return ""
