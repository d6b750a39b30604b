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
    "mute": "it was muted",
    "fault": "of a fault",
    "audio lost": "the sound card was lost, or lent to a command",
}
_CUTS = {
    "stop word": "the visitor said a stop word",
    "answer": "the visitor answered before the question was over",
    "interruption": "the visitor spoke over it",
}
_TOOLS = {
    "open": "a draft is open",
    "frozen": "frozen: a yes commits nothing until it is read back again",
    "undone": "taken back with the turn that began it",
    "abandoned": "abandoned by the visitor",
    "unknown": "it is not known whether it was carried out",
    "refused": "the look-up refused the value",
}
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
    def __init__(self, entries: Sequence[Entry], settings: dict[str, Any]) -> None:
        levels = [entry.facts["level_db"] for entry in entries if entry.kind == "turn"]
        self._visitor_db = median(levels) if levels else None
        self._settings = settings

    def tell(self, entry: Entry) -> Explanation:
        facts = entry.facts
        match entry.kind:
            case "turn":
                return Explanation("visitor", _quoted(entry), " ".join(self._turn(facts)))
            case "reply":
                return Explanation("agent", _quoted(entry), _reply(entry))
            case "overlap":
                return Explanation("overlap", _quoted(entry), self._overlap(facts))
            case "dismissed":
                return Explanation("ignored", _quoted(entry), f"Taken for {self._verdict(facts)}.")
            case "missed":
                cause = _MISSED[facts["verdict"]]
                return Explanation(
                    "ignored", _quoted(entry), f"Not read: {cause}; {self._level(facts)}."
                )
            case "tool":
                name = facts["form"] or facts["action"]
                done = "committed" if facts["state"] == "done" and "confirmed" in facts else ""
                return Explanation(
                    "action", f"{name}: {done or _TOOLS.get(facts['state'], facts['state'])}"
                )
            case "floor":
                return Explanation("floor", f"{facts['state']} ({facts['cue']})")
            case "hold":
                return Explanation(
                    "playback", "full volume" if facts["hold"] == "none" else facts["hold"]
                )
        return Explanation("", happening(entry.kind, facts))

    def _turn(self, facts: dict[str, Any]) -> Iterator[str]:
        if facts.get("retracted"):
            yield f"Taken as over after {_ms(facts['silence'])} of silence, but it went on."
            return
        yield self._route(facts)
        if facts.get("other_voice"):
            yield "It did not sound like the voice that had been talking."
        if corrected := facts.get("corrected"):
            yield f"It corrected: {', '.join(corrected)}."
        if facts.get("correction_missed"):
            yield "It sounded like a correction, and changed nothing."
        if stages := facts.get("stages"):
            times = (f"{STAGES[name]} {max(stages[name], 0)}" for name in STAGES if name in stages)
            yield f"In ms from the last word: {', '.join(times)}."

    def _route(self, facts: dict[str, Any]) -> str:
        topic = f'"{facts["topic"]}"' if "topic" in facts else ""
        match facts["route"]:
            case "answer":
                return f"Matched answer {facts.get('answer', '')} {topic}".strip() + "."
            case "form":
                return f"For the {facts.get('form', 'open')} form."
            case "not understood":
                return f"Not understood in the {facts.get('form', 'open')} form."
            case "fallback" if "score" in facts:
                needed = self._settings.get("agent.match_threshold")
                return (
                    f"Unanswered. The nearest {topic and f'was {topic}, which '}scored "
                    f"{facts['score']}; agent.match_threshold is {needed}."
                )
            case "fallback":
                return "Unanswered, so the fallback was said."
        return str(_ROUTES.get(facts["route"], facts["route"]))

    def _overlap(self, facts: dict[str, Any]) -> str:
        match facts["outcome"]:
            case "resumed":
                what = f"The reply yielded for {facts['held_ms']} ms, and went on."
            case "ignored":
                what = "The reply did not yield."
            case _ if facts["audible"]:
                what = f"The reply ducked after {facts['yield_ms']} ms, and was silent after "
                what += f"{facts['silent_ms']}."
            case _:
                what = "The reply had not yet begun."
        return f"Taken for {self._verdict(facts)}. {what}"

    def _verdict(self, facts: dict[str, Any]) -> str:
        verdict, reasons = facts["verdict"], [self._level(facts)]
        if verdict == "bystander":
            far = "from across the room" if facts["nearness"] < 0 else "near"
            reasons.append(f"by its reverberation {far}, nearness {facts['nearness']}")
        elif verdict in ("stop", "backchannel"):
            reasons.append(f"{facts[verdict]:.0%} sure")
        else:
            reasons.append(f"{facts['speech']:.0%} like speech")
        again = ". The visitor then said it again" * bool(facts.get("said_again"))
        return f"{_VERDICTS.get(verdict, verdict)} ({'; '.join(reasons)}){again}"

    def _level(self, facts: dict[str, Any]) -> str:
        under = 0 if self._visitor_db is None else self._visitor_db - facts["level_db"]
        return f"{facts['level_db']:.0f} dB" + f", {under:.0f} under the visitor" * (under >= 3)


def _quoted(entry: Entry) -> str:
    facts = entry.facts
    if entry.words:
        return f'"{entry.words}"' + " --|" * bool(facts.get("cut"))
    if entry.kind == "reply":
        return f"({facts.get('played', 'no')} words)"
    return f"({facts['seconds']:.1f} s of {'speech' if entry.kind == 'turn' else 'sound'})"


def _reply(entry: Entry) -> str:
    facts = entry.facts
    if "lasted" not in facts:
        return "Its end is not in the journal."
    if not facts["cut"]:
        return {"notice": "An announcement.", "replay": "Played again."}.get(facts["source"], "")
    cause = _CUES.get(facts["cue"]) or _CUTS.get(facts["cut"], facts["cut"])
    played = f"{facts['played']} of {facts['played'] + facts['unplayed']} words were played."
    unheard = f' Unheard: "{entry.unheard}"' if entry.unheard else ""
    return f"Stopped because {cause}. {played}{unheard}"


def _ms(seconds: float) -> str:
    return f"{1000 * seconds:.0f} ms"


def happening(kind: str, facts: dict[str, Any]) -> str:
    """For what is not a sound or a reply."""
    match kind:
        case "started" | "stopped":
            return f"The appliance {kind}"
        case "stopped abruptly":
            return "The appliance stopped abruptly: a power cut, a crash or a kill"
        case "service":
            return ": ".join(filter(None, (f"The appliance is {facts['state']}", facts["cause"])))
        case "mute":
            return "Muted" if facts["muted"] else "Unmuted"
        case "attention":
            state = "Listening" if facts["open"] else "Not listening"
            return ": ".join(filter(None, (state, facts["cause"])))
        case "volume":
            return f"Volume {facts['db']:+g} dB"
        case "xrun":
            return f"The sound broke up (xruns: {facts['count']})"
        case "late audio":
            return f"The voice fell {facts['ms']} ms behind playback"
        case "microphone" | "disk":
            return f"{kind.capitalize()}: {facts['condition']}"
        case "clock":
            return f"The clock is {'' if facts['trusted'] else 'not '}trusted: {facts['why']}"
        case "clock jumped":
            way = "forward" if facts["seconds"] > 0 else "back"
            return f"The clock jumped {way} by {span(abs(facts['seconds']))}"
        case "reload" if "error" in facts:
            return f"New settings were refused: {facts['error']}"
        case "notes lost":
            return f"The disk refused for so long that {facts['count']} entries were lost"
        case "reload":
            return (
                f"Settings reloaded: {', '.join(facts['taken'] + facts['waiting']) or 'no change'}"
            )
        case "devices":
            return f"The sound devices were opened: {facts['input']}, {facts['output']}"
    return ": ".join(map(str, (kind.capitalize(), *facts.values())))


def changed_settings(change: SettingsChange) -> str:
    def one(key: str, old: object, new: object) -> str:
        if isinstance(old, dict | list) or isinstance(new, dict | list):
            return f"{key} edited"
        return f"{key} {json.dumps(old)} -> {json.dumps(new)}"

    return "; ".join(one(key, *values) for key, values in change.changed.items())
