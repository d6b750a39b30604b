"""Puts entries and news into plain words, each with its reason."""

import json
from collections.abc import Iterator, Sequence
from statistics import median
from typing import Any, NamedTuple

from appliance.core.terminal import span
from appliance.journal.entries import Entry
from appliance.journal.reading import SettingsChange

_VERDICTS = {
    "words": "speech",
    "stop": "a stop word",
    "backchannel": "a backchannel",
    "mumble": "a voice with no words in it",
    "noise": "a noise",
    "bystander": "a bystander",
    "echo": "its own echo",
    "undecided": "an unclear sound",
}
_LISTED = 0.2  # under this score, a backchannel was not taken from the list
_MISSED = {
    "no voice": "the voice detector found no voice in it (interruption.vad_threshold)",
    "background": "it was no louder than talk that had just been put down to a bystander",
}
_ROUTES = {
    "emergency": "Taken for an emergency.",
    "guard": "Kept from the language model, which cannot know or do that (llm.guard).",
    "which": "Two topics fitted, so it asked which.",
    "small talk": "Small talk.",
    "goodbye": "A goodbye.",
    "timer": "About a timer.",
    "skill": "Taken by a skill.",
    "repeat": "A request to hear it again.",
    "replay": "A request to go on, or to hear it again.",
    "volume": "A request to change the volume.",
    "hand-over": "Handed over to a person.",
    "action": "Nothing fitted, so it went to the `unmatched` action.",
    "chat": "Answered by the language model.",
    "too late": "An objection to what was already committed.",
    "mumble": "No words could be made out.",
    "hush": "A lone stop word, which gets no reply.",
}
_CUES = {
    "button or phrase": "the button was pressed, or the wake phrase said",
    "same turn goes on": "the visitor had not finished, so both parts became one turn",
    "touch": "the visitor used the screen",
    "mute": "it was muted",
    "fault": "of a fault",
    "audio lost": "the sound card was lost or lent to a command",
    "hang-up": "the call ended",
}
_CUTS = {
    "stop word": "the visitor said a stop word",
    "answer": "the visitor answered before the question was over",
    "interruption": "the visitor spoke over it",
}
_TOOLS = {
    "open": "a draft is open",
    "frozen": "frozen: a yes commits nothing until it is read back again",
    "undone": "closed with no record",  # a look-up, or a draft that went with its turn
    "abandoned": "abandoned by the visitor",
    "unknown": "it is not known whether it was carried out",
    "refused": "the look-up refused the value",
}
_CALLS = {
    "connected": "A call through the browser began",
    "broke up": "The network lost a stretch of the caller's sound",
    "hung up": "The caller hung up",
    "lost": "The call was lost",
}
_NETWORK = (
    " The call had {jitter_ms} ms of jitter, {loss_percent:g} % loss, a round trip of "
    "{round_trip_ms} ms, and buffers of {buffer_ms} ms here and {far_buffer_ms} in the browser."
)
STAGES = {
    "turn over": "end-of-turn wait",
    "recognised": "recognition",
    "first text": "first sentence",
    "first audio": "first audio",
    "playing": "reply begins",
}


class Explanation(NamedTuple):
    who: str
    words: str
    why: str = ""


class Explainer:
    """Says in words what each entry of one visit was, and why it came out as it did."""

    def __init__(self, entries: Sequence[Entry], settings: dict[str, Any]) -> None:
        turns = (entry.fields for entry in entries if entry.kind == "turn")
        levels = [fields["level_db"] for fields in turns if not fields.get("typed")]
        self._visitor_db = median(levels) if levels else None
        self._settings = settings

    def tell(self, entry: Entry) -> Explanation:
        fields = entry.fields
        match entry.kind:
            case "turn":
                return Explanation("visitor", _quoted(entry), " ".join(self._turn(fields)))
            case "reply":
                return Explanation("agent", _quoted(entry), _reply(entry))
            case "overlap":
                return Explanation("overlap", _quoted(entry), self._overlap(fields))
            case "dismissed":
                return Explanation("ignored", _quoted(entry), f"Taken for {self._verdict(fields)}.")
            case "missed":
                cause = _MISSED[fields["verdict"]]
                return Explanation(
                    "ignored", _quoted(entry), f"Not read: {cause}; {self._level(fields)}."
                )
            case "tool":
                name = fields["form"] or fields["action"]
                done = "committed" if fields["state"] == "done" and "confirmed" in fields else ""
                return Explanation(
                    "action", f"{name}: {done or _TOOLS.get(fields['state'], fields['state'])}"
                )
            case "floor":
                return Explanation("floor", f"{fields['state']} ({fields['cue']})")
            case "hold":
                return Explanation(
                    "playback", "full volume" if fields["hold"] == "none" else fields["hold"]
                )
        return Explanation("", happening(entry.kind, fields))

    def _turn(self, fields: dict[str, Any]) -> Iterator[str]:
        if fields.get("retracted"):
            yield f"Taken as over after {_ms(fields['silence'])} of silence, but it went on."
            return
        if fields.get("typed"):
            yield "On the screen."
        yield self._route(fields)
        if fields.get("other_voice"):
            yield "It did not sound like the voice that had been talking."
        if corrected := fields.get("corrected"):
            yield f"It corrected: {', '.join(corrected)}."
        if fields.get("correction_missed"):
            yield "It sounded like a correction, and changed nothing."
        if stages := fields.get("stages"):
            times = (f"{STAGES[name]} {max(stages[name], 0)}" for name in STAGES if name in stages)
            yield f"In ms from the last word: {', '.join(times)}."

    def _route(self, fields: dict[str, Any]) -> str:
        topic = f'"{fields["topic"]}"' if "topic" in fields else ""
        match fields["route"]:
            case "answer":
                return f"Matched answer {fields.get('answer', '')} {topic}".strip() + "."
            case "document":
                source, sure = fields.get("topic", "the documents"), fields["score"]
                return f"Quoted from {source} ({sure:.0%} sure)."
            case "form":
                return f"For the {fields.get('form', 'open')} form."
            case "not understood":
                return f"Not understood in the {fields.get('form', 'open')} form."
            case "fallback" if "score" in fields:
                needed = self._settings.get("agent.match_threshold")
                return (
                    f"Unanswered. The nearest {topic and f'was {topic}, which '}scored "
                    f"{fields['score']}; agent.match_threshold is {needed}."
                )
            case "fallback":
                return "Unanswered, so the fallback was said."
        return str(_ROUTES.get(fields["route"], fields["route"]))

    def _overlap(self, fields: dict[str, Any]) -> str:
        match fields["outcome"]:
            case "resumed":
                what = f"The reply yielded for {fields['held_ms']} ms, and went on."
            case "ignored":
                what = "The reply did not yield."
            case _ if fields["audible"]:
                what = f"The reply ducked after {fields['yield_ms']} ms, and was silent after "
                what += f"{fields['silent_ms']}."
            case _:
                what = "The reply had not yet begun."
        network = _NETWORK.format_map(fields) if "jitter_ms" in fields else ""
        return f"Taken for {self._verdict(fields)}. {what}{network}"

    def _verdict(self, fields: dict[str, Any]) -> str:
        verdict, reasons = fields["verdict"], [self._level(fields)]
        name = _VERDICTS.get(verdict, verdict)
        if verdict == "bystander":
            reasons.append(f"nearness {fields['nearness']}")
        elif verdict == "backchannel" and fields[verdict] < _LISTED:
            name = "a mere reaction, by its meaning"
        elif verdict not in ("stop", "backchannel"):
            reasons.append(f"{fields['speech']:.0%} like speech")
        # Entries from before the overlap model have only the word lists' scores.
        if (chance := fields.get("chance", fields.get(verdict))) is not None:
            reasons.append(f"{chance:.0%} sure")
        again = ". The visitor then said it again" * bool(fields.get("said_again"))
        return f"{name} ({'; '.join(reasons)}){again}"

    def _level(self, fields: dict[str, Any]) -> str:
        under = 0 if self._visitor_db is None else self._visitor_db - fields["level_db"]
        return f"{fields['level_db']:.0f} dB" + f", {under:.0f} under the visitor" * (under >= 3)


def _quoted(entry: Entry) -> str:
    fields = entry.fields
    if entry.words:
        return f'"{entry.words}"' + " --|" * bool(fields.get("cut"))
    if entry.kind == "reply":
        return f"({fields.get('played', 'no')} words)"
    if fields.get("typed"):
        return "(typed or picked)"
    return f"({fields['seconds']:.1f} s of {'speech' if entry.kind == 'turn' else 'sound'})"


def _reply(entry: Entry) -> str:
    fields = entry.fields
    if "lasted" not in fields:
        return "Its end is not in the journal."
    if not fields["cut"]:
        return {"notice": "An announcement.", "replay": "Played again."}.get(fields["source"], "")
    cause = _CUES.get(fields["cue"]) or _CUTS.get(fields["cut"], fields["cut"])
    played = f"{fields['played']} of {fields['played'] + fields['unplayed']} words were played."
    unheard = f' Unheard: "{entry.unheard}"' if entry.unheard else ""
    return f"Stopped because {cause}. {played}{unheard}"


def _ms(seconds: float) -> str:
    return f"{1000 * seconds:.0f} ms"


def happening(kind: str, fields: dict[str, Any]) -> str:
    """For what is not a sound or a reply."""
    match kind:
        case "started" | "stopped":
            return f"The appliance {kind}"
        case "stopped abruptly":
            return "The appliance stopped abruptly: a power cut, a crash or a kill"
        case "service":
            return ": ".join(filter(None, (f"The appliance is {fields['state']}", fields["cause"])))
        case "mute":
            return "Muted" if fields["muted"] else "Unmuted"
        case "attention":
            state = "Listening" if fields["open"] else "Not listening"
            return ": ".join(filter(None, (state, fields["cause"])))
        case "volume":
            return f"Volume {fields['db']:+g} dB"
        case "call":
            return _CALLS[fields["state"]]
        case "xrun":
            return f"The sound broke up (xruns: {fields['count']})"
        case "late audio":
            return f"The voice fell {fields['ms']} ms behind playback"
        case "microphone" | "disk":
            return f"{kind.capitalize()}: {fields['condition']}"
        case "clock":
            return f"The clock is {'' if fields['trusted'] else 'not '}trusted: {fields['why']}"
        case "clock jumped":
            way = "forward" if fields["seconds"] > 0 else "back"
            return f"The clock jumped {way} by {span(abs(fields['seconds']))}"
        case "reload" if "error" in fields:
            return f"New settings were refused: {fields['error']}"
        case "notes lost":
            return f"The disk refused for so long that {fields['count']} entries were lost"
        case "reload":
            keys = ", ".join(fields["taken"] + fields["waiting"])
            return f"Settings reloaded: {keys or 'no change'}"
        case "devices":
            return f"The sound devices were opened: {fields['input']}, {fields['output']}"
    return ": ".join(map(str, (kind.capitalize(), *fields.values())))


def changed_settings(change: SettingsChange) -> str:
    def one(key: str, old: object, new: object) -> str:
        if isinstance(old, dict | list) or isinstance(new, dict | list):
            return f"{key} edited"
        return f"{key} {json.dumps(old)} -> {json.dumps(new)}"

    return "; ".join(one(key, *values) for key, values in change.changed.items())
